package main

func Example() {
	main()
	// Output:
	// 2:3 i becomes 0
	// 3:3 loop over [i]
	// 3:20 i becomes i + 2
	// 4:3 check i == 10
}
