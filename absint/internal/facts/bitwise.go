package facts

import (
	"bicorn/absint/internal/domain"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// bitwise knows constants, the lowest bit, the width of the operands and what their signs imply.
func bitwise(op term.Op, a, b domain.Facts) domain.Facts {
	if x, ok := a.Constant(); ok {
		if y, ok := b.Constant(); ok {
			z, _ := term.Apply(op, x, y)
			return limited(domain.Exactly(z))
		}
	}
	var f domain.Facts
	switch op {
	case term.OpBitAnd:
		f = conjunction(a, b)
	case term.OpBitOr:
		f = complement(conjunction(complement(a), complement(b)))
	default:
		f = difference(a, b)
	}
	return limited(f.Meet(width(a, b)).Meet(lowestBit(op, a, b)))
}

// complement returns the members of f with all bits flipped.
func complement(f domain.Facts) domain.Facts { return Add(Neg(f), domain.Exactly(num.Of(-1))) }

func natural(f domain.Facts) bool  { return lower(f).sign() >= 0 }
func negative(f domain.Facts) bool { return upper(f).sign() < 0 }

// conjunction bounds a & b. Clearing bits makes a number smaller, unless it clears the sign.
func conjunction(a, b domain.Facts) (f domain.Facts) {
	if negative(a) && negative(b) {
		return between(lower(a).plus(lower(b)).plus(finite(1)), upper(a).min(upper(b)))
	}
	for _, x := range []domain.Facts{a, b} {
		if natural(x) {
			f = f.Meet(between(finite(0), upper(x)))
		}
	}
	return f
}

// difference bounds a ^ b. Flipping all bits of an operand flips those of the result.
func difference(a, b domain.Facts) domain.Facts {
	switch {
	case negative(a):
		return complement(difference(complement(a), b))
	case negative(b):
		return complement(difference(a, complement(b)))
	case natural(a) && natural(b):
		return between(finite(0), upper(a).plus(upper(b)))
	}
	return domain.Facts{}
}

// width returns the integers that need no more bits than the members of a and b do.
func width(a, b domain.Facts) domain.Facts {
	if !a.HasLo || !a.HasHi || !b.HasLo || !b.HasHi {
		return domain.Facts{}
	}
	most := num.Max(num.Max(a.Hi, b.Hi), num.Min(a.Lo, b.Lo).Add(num.Of(1)).Neg())
	size := num.Pow2(uint(most.BitLen()))
	return domain.Between(size.Neg(), size.Sub(num.Of(1)))
}

// lowestBit returns the parity of the result, if all parities of the operands give the same.
func lowestBit(op term.Op, a, b domain.Facts) domain.Facts {
	f, two := domain.Impossible(), num.Of(2)
	for i := range int64(4) {
		x, y := num.Of(i/2), num.Of(i%2)
		if !a.Meet(domain.Congruent(x, two)).IsEmpty() && !b.Meet(domain.Congruent(y, two)).IsEmpty() {
			z, _ := term.Apply(op, x, y)
			f = Join(f, domain.Congruent(z, two))
		}
	}
	return f
}
