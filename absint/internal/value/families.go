package value

import (
	"bicorn/logic/intset"
	"bicorn/logic/num"
)

// Intervals is the family of lower and upper bounds (Cousot and Cousot, 1976).
func Intervals() *Family { return &Family{Round: intset.Set.Bounds, Text: intervalText} }

func intervalText(f intset.Set) string {
	lo, hi := "-∞", "+∞"
	if f.HasLo {
		lo = f.Lo.String()
	}
	if f.HasHi {
		hi = f.Hi.String()
	}
	return "[" + lo + "," + hi + "]"
}

// Signs is the family of negative, zero, positive and their convex unions.
func Signs() *Family {
	return &Family{Round: roundToSigns, Text: signText, Stops: []num.Int{num.Of(-1), num.Of(0), num.Of(1)}}
}

func roundToSigns(f intset.Set) (signs intset.Set) {
	if f.HasLo && f.Lo.Sign() >= 0 {
		signs.Lo, signs.HasLo = num.Of(int64(f.Lo.Sign())), true
	}
	if f.HasHi && f.Hi.Sign() <= 0 {
		signs.Hi, signs.HasHi = num.Of(int64(f.Hi.Sign())), true
	}
	return signs
}

func signText(f intset.Set) string {
	switch {
	case f.HasLo && f.HasHi:
		return "0"
	case f.HasLo:
		return [...]string{"≥0", "+"}[f.Lo.Sign()]
	case f.HasHi:
		return [...]string{"≤0", "-"}[-f.Hi.Sign()]
	}
	return "⊤"
}

// Parities is the family of even and odd.
func Parities() *Family { return &Family{Round: roundToParity, Text: classText} }

func roundToParity(f intset.Set) intset.Set {
	residue, modulus := f.Class()
	return intset.Congruent(residue, num.GCD(modulus, num.Of(2)))
}

// Congruences is the family of constants and residue classes (Granger, 1989).
func Congruences() *Family {
	return &Family{Round: func(f intset.Set) intset.Set { return intset.Congruent(f.Class()) }, Text: classText}
}

// classText prints the residue class of f, as in -7, 1+3ℤ, 2ℤ or ℤ.
func classText(f intset.Set) string {
	switch residue, modulus := f.Class(); {
	case modulus.IsZero():
		return residue.String()
	case modulus.Is(1):
		return "ℤ"
	case residue.IsZero():
		return modulus.String() + "ℤ"
	default:
		return residue.String() + "+" + modulus.String() + "ℤ"
	}
}
