package main

func Example() {
	main()
	// Output:
	// 10 true
	// 11 false
}
