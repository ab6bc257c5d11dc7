package facts

import (
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// bitwise knows constants, the lowest bit, the width of the operands, what their signs imply, and their known bits.
func bitwise(op term.Op, a, b intset.Set) intset.Set {
	if x, ok := a.Constant(); ok {
		if y, ok := b.Constant(); ok {
			z, _ := term.Apply(op, x, y)
			return limited(intset.Exactly(z))
		}
	}
	var f intset.Set
	switch op {
	case term.OpBitAnd:
		f = conjunction(a, b)
	case term.OpBitOr:
		f = complement(conjunction(complement(a), complement(b)))
	default:
		f = difference(a, b)
	}
	return limited(f.Meet(width(a, b)).Meet(lowestBit(op, a, b)).Meet(byKnownBits(op, a, b)))
}

// complement returns the members of f with all bits flipped.
func complement(f intset.Set) intset.Set { return Add(Neg(f), intset.Exactly(num.Of(-1))) }

func natural(f intset.Set) bool  { return lower(f).sign() >= 0 }
func negative(f intset.Set) bool { return upper(f).sign() < 0 }

// conjunction bounds a & b. Clearing bits makes a number smaller, unless it clears the sign.
func conjunction(a, b intset.Set) (f intset.Set) {
	if negative(a) && negative(b) {
		return between(lower(a).plus(lower(b)).plus(finite(1)), upper(a).min(upper(b)))
	}
	for _, x := range []intset.Set{a, b} {
		if natural(x) {
			f = f.Meet(between(finite(0), upper(x)))
		}
	}
	return f
}

// difference bounds a ^ b. Flipping all bits of an operand flips those of the result.
func difference(a, b intset.Set) intset.Set {
	switch {
	case negative(a):
		return complement(difference(complement(a), b))
	case negative(b):
		return complement(difference(a, complement(b)))
	case natural(a) && natural(b):
		return between(finite(0), upper(a).plus(upper(b)))
	}
	return intset.Set{}
}

// width returns the integers that need no more bits than the members of a and b do.
func width(a, b intset.Set) intset.Set {
	if !a.HasLo || !a.HasHi || !b.HasLo || !b.HasHi {
		return intset.Set{}
	}
	most := num.Max(num.Max(a.Hi, b.Hi), num.Min(a.Lo, b.Lo).Add(num.Of(1)).Neg())
	size := num.Pow2(uint(most.BitLen()))
	return intset.Between(size.Neg(), size.Sub(num.Of(1)))
}

// lowestBit returns the parity of the result, if all parities of the operands give the same.
func lowestBit(op term.Op, a, b intset.Set) intset.Set {
	f, two := intset.Impossible(), num.Of(2)
	for i := range int64(4) {
		x, y := num.Of(i/2), num.Of(i%2)
		if !a.Meet(intset.Congruent(x, two)).IsEmpty() && !b.Meet(intset.Congruent(y, two)).IsEmpty() {
			z, _ := term.Apply(op, x, y)
			f = Join(f, intset.Congruent(z, two))
		}
	}
	return f
}
