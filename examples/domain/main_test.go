package main

func Example() {
	main()
	// Output:
	// constant: k=3
	// PROVED by constant certified: true
}
