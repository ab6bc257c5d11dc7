// Package facts computes with sets of integers that bounds and a residue describe. It holds the
// interval arithmetic of Cousot and Cousot (1976) and the congruence arithmetic of Granger (1989),
// from which each value domain takes its part.
//
// Operands are not empty, and their bounds are members: what [intset.Set.Meet] returns.
package facts

import (
	"slices"

	"bicorn/logic/intset"
	"bicorn/logic/num"
)

// IsAll reports whether f is the set of all integers.
func IsAll(f intset.Set) bool { return !f.HasLo && !f.HasHi && f.Modulus.IsZero() }

// Join returns the smallest set that contains a and b, either of which may be empty.
func Join(a, b intset.Set) intset.Set {
	switch {
	case a.IsEmpty():
		return b
	case b.IsEmpty():
		return a
	}
	ra, ma := a.Class()
	rb, mb := b.Class()
	return between(lower(a).min(lower(b)), upper(a).max(upper(b))).
		Meet(intset.Congruent(ra, num.GCD(num.GCD(ma, mb), ra.Sub(rb))))
}

// Widen returns a set above prev and next. Residues need no widening: a modulus has finitely many divisors.
func Widen(prev, next intset.Set, stops []num.Int) intset.Set {
	return intset.Set{}.Meet(Join(prev, next).Widened(prev, stops))
}

// Narrow returns next, but for the finite bounds of prev that are not among stops.
func Narrow(prev, next intset.Set, stops []num.Int) intset.Set {
	f := intset.Set{Modulus: next.Modulus, Residue: next.Residue}
	if _, ok := next.Constant(); ok {
		f.Modulus, f.Residue = prev.Modulus, prev.Residue
	}
	lo, hi := lower(next), upper(next)
	if prev.HasLo && !slices.ContainsFunc(stops, prev.Lo.Eq) {
		lo = lower(prev)
	}
	if prev.HasHi && !slices.ContainsFunc(stops, prev.Hi.Eq) {
		hi = upper(prev)
	}
	return between(lo, hi).Meet(f)
}

// A bound is an integer, or an infinity of the sign of infinite.
type bound struct {
	n        num.Int
	infinite int
}

func finite(n int64) bound { return bound{n: num.Of(n)} }

func lower(f intset.Set) bound {
	if !f.HasLo {
		return bound{infinite: -1}
	}
	return bound{n: f.Lo}
}

func upper(f intset.Set) bound {
	if !f.HasHi {
		return bound{infinite: 1}
	}
	return bound{n: f.Hi}
}

func between(lo, hi bound) intset.Set {
	return intset.Set{Lo: lo.n, Hi: hi.n, HasLo: lo.infinite == 0, HasHi: hi.infinite == 0}
}

func (a bound) sign() int {
	if a.infinite != 0 {
		return a.infinite
	}
	return a.n.Sign()
}

func (a bound) less(b bound) bool {
	return a.infinite < b.infinite || a.infinite == 0 && b.infinite == 0 && a.n.Less(b.n)
}

func (a bound) min(b bound) bound {
	if b.less(a) {
		return b
	}
	return a
}

func (a bound) max(b bound) bound {
	if a.less(b) {
		return b
	}
	return a
}

func (a bound) neg() bound { return bound{a.n.Neg(), -a.infinite} }

// plus adds two bounds that are not opposite infinities.
func (a bound) plus(b bound) bound {
	if a.infinite != 0 || b.infinite != 0 {
		return bound{infinite: a.infinite | b.infinite}
	}
	return bound{n: a.n.Add(b.n)}
}

// times takes 0 times infinity to be 0, since an infinite bound is no member.
func (a bound) times(b bound) bound {
	if a.infinite != 0 || b.infinite != 0 {
		return bound{infinite: a.sign() * b.sign()}
	}
	return bound{n: a.n.Mul(b.n)}
}
