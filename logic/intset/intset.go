// Package intset holds the sets of integers that bounds and a residue describe, such as the odd numbers from 1 to 99.
package intset

import (
	"slices"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Set is the integers between two bounds that have a residue. The zero value is all integers.
type Set struct {
	Lo, Hi       num.Int
	HasLo, HasHi bool
	// Modulus is 0 if no residue is known. Else it is at least 2, and 0 <= Residue < Modulus.
	Modulus, Residue num.Int
}

// Exactly returns the set of n alone.
func Exactly(n num.Int) Set { return Between(n, n) }

// Between returns the integers from lo to hi.
func Between(lo, hi num.Int) Set { return Set{Lo: lo, Hi: hi, HasLo: true, HasHi: true} }

// AtLeast returns the integers from lo up.
func AtLeast(lo num.Int) Set { return Set{Lo: lo, HasLo: true} }

// AtMost returns the integers from hi down.
func AtMost(hi num.Int) Set { return Set{Hi: hi, HasHi: true} }

// Congruent returns the integers that differ from residue by a multiple of modulus, which may be 0.
func Congruent(residue, modulus num.Int) Set {
	switch modulus = modulus.Abs(); {
	case modulus.IsZero():
		return Exactly(residue)
	case modulus.Is(1):
		return Set{}
	}
	return Set{Modulus: modulus, Residue: residue.Mod(modulus)}
}

// Impossible returns the empty set.
func Impossible() Set { return Between(num.Of(1), num.Of(0)) }

// IsEmpty reports whether the bounds of s cross.
func (s Set) IsEmpty() bool { return s.HasLo && s.HasHi && s.Hi.Less(s.Lo) }

// Constant returns the one member of s, if it has exactly one.
func (s Set) Constant() (num.Int, bool) { return s.Lo, s.HasLo && s.HasHi && s.Lo.Eq(s.Hi) }

// Has reports whether n is a member of s.
func (s Set) Has(n num.Int) bool {
	return (!s.HasLo || !n.Less(s.Lo)) && (!s.HasHi || !s.Hi.Less(n)) &&
		(s.Modulus.IsZero() || n.Mod(s.Modulus).Eq(s.Residue))
}

// Leq reports whether s, which is not empty and whose bounds are members, is contained in t.
func (s Set) Leq(t Set) bool {
	if t.HasLo && (!s.HasLo || s.Lo.Less(t.Lo)) || t.HasHi && (!s.HasHi || t.Hi.Less(s.Hi)) {
		return false
	}
	if t.Modulus.IsZero() {
		return true
	}
	residue, modulus := s.Class()
	return modulus.Rem(t.Modulus).IsZero() && residue.Mod(t.Modulus).Eq(t.Residue)
}

// Meet returns the members of both sets, with the bounds moved inward to members.
// If fewer than two remain, the result has no residue.
func (s Set) Meet(t Set) Set {
	if t.HasLo && (!s.HasLo || s.Lo.Less(t.Lo)) {
		s.Lo, s.HasLo = t.Lo, true
	}
	if t.HasHi && (!s.HasHi || t.Hi.Less(s.Hi)) {
		s.Hi, s.HasHi = t.Hi, true
	}
	switch {
	case t.Modulus.IsZero():
	case s.Modulus.IsZero():
		s.Modulus, s.Residue = t.Modulus, t.Residue
	default:
		var ok bool
		if s.Residue, s.Modulus, ok = commonResidue(s.Residue, s.Modulus, t.Residue, t.Modulus); !ok {
			return Impossible()
		}
	}
	if s.HasLo && !s.Modulus.IsZero() {
		s.Lo = s.Lo.Add(s.Residue.Sub(s.Lo).Mod(s.Modulus))
	}
	if s.HasHi && !s.Modulus.IsZero() {
		s.Hi = s.Hi.Sub(s.Hi.Sub(s.Residue).Mod(s.Modulus))
	}
	if s.HasLo && s.HasHi && !s.Lo.Less(s.Hi) {
		return Between(s.Lo, s.Hi)
	}
	return s
}

// Widened returns s with each bound that has grown since prev moved on to the nearest of the ascending stops, or to infinity.
func (s Set) Widened(prev Set, stops []num.Int) Set {
	if s.HasLo && s.Lo.Less(prev.Lo) {
		i, found := slices.BinarySearchFunc(stops, s.Lo, num.Int.Cmp)
		if s.HasLo = found || i > 0; !found && i > 0 {
			s.Lo = stops[i-1]
		}
	}
	if s.HasHi && prev.Hi.Less(s.Hi) {
		i, _ := slices.BinarySearchFunc(stops, s.Hi, num.Int.Cmp)
		if s.HasHi = i < len(stops); s.HasHi {
			s.Hi = stops[i]
		}
	}
	return s
}

// Bounds returns s without its residue.
func (s Set) Bounds() Set { return Set{Lo: s.Lo, Hi: s.Hi, HasLo: s.HasLo, HasHi: s.HasHi} }

// Class returns the smallest residue class that s is known to lie in.
// The modulus is 0 for a constant and 1 if nothing is known.
func (s Set) Class() (residue, modulus num.Int) {
	if c, ok := s.Constant(); ok {
		return c, modulus
	}
	if s.Modulus.IsZero() {
		return residue, num.Of(1)
	}
	return s.Residue, s.Modulus
}

// commonResidue solves x ≡ a (mod m) and x ≡ b (mod n) by the Chinese remainder theorem.
func commonResidue(a, m, b, n num.Int) (residue, modulus num.Int, ok bool) {
	gcd, inverse := num.Bezout(m, n)
	if !b.Sub(a).Rem(gcd).IsZero() {
		return residue, modulus, false
	}
	modulus = num.LCM(m, n)
	return a.Add(m.Mul(inverse).Mul(b.Sub(a).Quo(gcd))).Mod(modulus), modulus, true
}

// Formula returns the condition that x is a member of s.
func (s Set) Formula(x *term.Term) *term.Term {
	if c, ok := s.Constant(); ok && s.Has(c) {
		return term.Eq(x, term.Const(c))
	}
	parts := make([]*term.Term, 0, 3)
	if s.HasLo {
		parts = append(parts, term.Le(term.Const(s.Lo), x))
	}
	if s.HasHi {
		parts = append(parts, term.Le(x, term.Const(s.Hi)))
	}
	if !s.Modulus.IsZero() {
		parts = append(parts, term.Eq(term.Mod(x, term.Const(s.Modulus)), term.Const(s.Residue)))
	}
	return term.And(parts...)
}
