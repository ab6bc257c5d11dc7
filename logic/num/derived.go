package num

import "slices"

// LCM returns the least common multiple of two integers other than 0. It is positive.
func LCM(a, b Int) Int { return a.Quo(GCD(a, b)).Mul(b).Abs() }

// Bezout returns the greatest common divisor of the positive a and m, and an x with a*x ≡ gcd (mod m).
func Bezout(a, m Int) (gcd, x Int) {
	x, next := Of(1), Of(0)
	for !m.IsZero() {
		q := a.Quo(m)
		a, m, x, next = m, a.Sub(q.Mul(m)), next, x.Sub(q.Mul(next))
	}
	return a, x
}

// Ascending sorts values in place, and returns them without repeats.
func Ascending(values []Int) []Int {
	slices.SortFunc(values, Int.Cmp)
	return slices.CompactFunc(values, Int.Eq)
}

// Bisect returns the least i in (lo, hi] that passes a monotone test, which hi does.
func Bisect(lo, hi Int, passes func(Int) bool) Int {
	for lo.Add(Of(1)).Less(hi) {
		if mid := lo.Add(hi).Div(Of(2)); passes(mid) {
			hi = mid
		} else {
			lo = mid
		}
	}
	return hi
}
