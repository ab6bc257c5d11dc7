package domain

import (
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Facts is a set of integers given by bounds and a residue: the language in which
// analyses answer each other. The zero value is all integers.
type Facts struct {
	Lo, Hi       num.Int
	HasLo, HasHi bool
	// Modulus is 0 if no residue is known. Else it is at least 2, and 0 <= Residue < Modulus.
	Modulus, Residue num.Int
}

// Exactly returns the set of n alone.
func Exactly(n num.Int) Facts { return Between(n, n) }

// Between returns the integers from lo to hi.
func Between(lo, hi num.Int) Facts { return Facts{Lo: lo, Hi: hi, HasLo: true, HasHi: true} }

// AtLeast returns the integers from lo up.
func AtLeast(lo num.Int) Facts { return Facts{Lo: lo, HasLo: true} }

// AtMost returns the integers from hi down.
func AtMost(hi num.Int) Facts { return Facts{Hi: hi, HasHi: true} }

// Congruent returns the integers that differ from residue by a multiple of modulus, which may be 0.
func Congruent(residue, modulus num.Int) Facts {
	switch modulus = modulus.Abs(); {
	case modulus.IsZero():
		return Exactly(residue)
	case modulus.Is(1):
		return Facts{}
	}
	return Facts{Modulus: modulus, Residue: residue.Mod(modulus)}
}

// Impossible returns the empty set.
func Impossible() Facts { return Between(num.Of(1), num.Of(0)) }

// IsEmpty reports whether the bounds of f cross.
func (f Facts) IsEmpty() bool { return f.HasLo && f.HasHi && f.Hi.Less(f.Lo) }

// Constant returns the one member of f, if it has exactly one.
func (f Facts) Constant() (num.Int, bool) { return f.Lo, f.HasLo && f.HasHi && f.Lo.Eq(f.Hi) }

// Has reports whether n is a member of f.
func (f Facts) Has(n num.Int) bool {
	return (!f.HasLo || !n.Less(f.Lo)) && (!f.HasHi || !f.Hi.Less(n)) &&
		(f.Modulus.IsZero() || n.Mod(f.Modulus).Eq(f.Residue))
}

// Meet returns the members of both sets, with the bounds moved inward to members.
// If fewer than two remain, the result has no residue.
func (f Facts) Meet(g Facts) Facts {
	if g.HasLo && (!f.HasLo || f.Lo.Less(g.Lo)) {
		f.Lo, f.HasLo = g.Lo, true
	}
	if g.HasHi && (!f.HasHi || g.Hi.Less(f.Hi)) {
		f.Hi, f.HasHi = g.Hi, true
	}
	switch {
	case g.Modulus.IsZero():
	case f.Modulus.IsZero():
		f.Modulus, f.Residue = g.Modulus, g.Residue
	default:
		var ok bool
		if f.Residue, f.Modulus, ok = commonResidue(f.Residue, f.Modulus, g.Residue, g.Modulus); !ok {
			return Impossible()
		}
	}
	if f.HasLo && !f.Modulus.IsZero() {
		f.Lo = f.Lo.Add(f.Residue.Sub(f.Lo).Mod(f.Modulus))
	}
	if f.HasHi && !f.Modulus.IsZero() {
		f.Hi = f.Hi.Sub(f.Hi.Sub(f.Residue).Mod(f.Modulus))
	}
	if f.HasLo && f.HasHi && !f.Lo.Less(f.Hi) {
		return Between(f.Lo, f.Hi)
	}
	return f
}

// Bounds returns f without its residue.
func (f Facts) Bounds() Facts { return Facts{Lo: f.Lo, Hi: f.Hi, HasLo: f.HasLo, HasHi: f.HasHi} }

// Class returns the smallest residue class that f is known to lie in.
// The modulus is 0 for a constant and 1 if nothing is known.
func (f Facts) Class() (residue, modulus num.Int) {
	if c, ok := f.Constant(); ok {
		return c, modulus
	}
	if f.Modulus.IsZero() {
		return residue, num.Of(1)
	}
	return f.Residue, f.Modulus
}

// commonResidue solves x ≡ a (mod m) and x ≡ b (mod n) by the Chinese remainder theorem.
func commonResidue(a, m, b, n num.Int) (residue, modulus num.Int, ok bool) {
	gcd, inverse := Bezout(m, n)
	if !b.Sub(a).Rem(gcd).IsZero() {
		return residue, modulus, false
	}
	modulus = m.Quo(gcd).Mul(n)
	return a.Add(m.Mul(inverse).Mul(b.Sub(a).Quo(gcd))).Mod(modulus), modulus, true
}

// Bezout returns the greatest common divisor of the positive a and m, and an x with a*x ≡ gcd (mod m).
func Bezout(a, m num.Int) (gcd, x num.Int) {
	x, next := num.Of(1), num.Of(0)
	for !m.IsZero() {
		q := a.Quo(m)
		a, m, x, next = m, a.Sub(q.Mul(m)), next, x.Sub(q.Mul(next))
	}
	return a, x
}

// Formula returns the condition that t is a member of f.
func (f Facts) Formula(t *term.Term) *term.Term {
	if c, ok := f.Constant(); ok && f.Has(c) {
		return term.Eq(t, term.Const(c))
	}
	var parts []*term.Term
	if f.HasLo {
		parts = append(parts, term.Le(term.Const(f.Lo), t))
	}
	if f.HasHi {
		parts = append(parts, term.Le(t, term.Const(f.Hi)))
	}
	if !f.Modulus.IsZero() {
		parts = append(parts, term.Eq(term.Mod(t, term.Const(f.Modulus)), term.Const(f.Residue)))
	}
	return term.And(parts...)
}
