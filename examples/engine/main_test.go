package main

func Example() {
	main()
	// Output:
	// i = i + 1 PROVED certified: true
	// i = i - 1 UNKNOWN certified: false
}
