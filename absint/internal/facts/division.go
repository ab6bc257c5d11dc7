package facts

import (
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

func positive(f intset.Set) intset.Set { return f.Meet(intset.AtLeast(num.Of(1))) }

// quotient divides by the positive, negative and zero members of b in turn.
// Both kinds of quotient change sign with the divisor.
func quotient(op term.Op, a, b intset.Set) intset.Set {
	f := intset.Impossible()
	if b.Has(num.Int{}) {
		if op == term.OpDiv {
			return intset.Set{}
		}
		f = intset.Exactly(num.Int{})
	}
	if d := positive(b); !d.IsEmpty() {
		f = Join(f, quotientByPositive(op, a, d))
	}
	if d := positive(Neg(b)); !d.IsEmpty() {
		f = Join(f, Neg(quotientByPositive(op, a, d)))
	}
	return f
}

func quotientByPositive(op term.Op, a, b intset.Set) intset.Set {
	divide := func(x, d bound) bound {
		switch {
		case x.infinite != 0:
			return x
		case d.infinite == 0:
			q, _ := term.Apply(op, x.n, d.n)
			return bound{n: q}
		case op == term.OpDiv && x.sign() < 0:
			return finite(-1)
		}
		return finite(0)
	}
	f := between(
		divide(lower(a), lower(b)).min(divide(lower(a), upper(b))),
		divide(upper(a), lower(b)).max(divide(upper(a), upper(b))))
	k, ok := b.Constant()
	if !ok || a.Modulus.IsZero() || !a.Modulus.Rem(k).IsZero() {
		return f
	}
	// The divisor divides the modulus, so the residue survives if all members round the same way.
	switch {
	case op == term.OpDiv || lower(a).sign() >= 0 || a.Residue.Rem(k).IsZero():
		return f.Meet(intset.Congruent(a.Residue.Quo(k), a.Modulus.Quo(k)))
	case upper(a).sign() <= 0:
		return f.Meet(intset.Congruent(a.Residue.Sub(a.Modulus).Quo(k), a.Modulus.Quo(k)))
	}
	return f
}

// remainder is exact where the divisor is a constant and the dividend lies within one of its periods.
func remainder(op term.Op, a, b intset.Set) intset.Set {
	mayBeZero := b.Has(num.Int{})
	if mayBeZero && op == term.OpMod {
		return intset.Set{}
	}
	size := Join(positive(b), positive(Neg(b)))
	if size.IsEmpty() {
		return a
	}
	if offset, ok := offset(op, a, size); ok && (!mayBeZero || offset.IsZero()) {
		return Add(a, intset.Exactly(offset.Neg()))
	}
	most := upper(size).plus(finite(-1))
	f := between(finite(0), most)
	if op == term.OpRem || lower(a).sign() >= 0 {
		f = between(lower(a).min(finite(0)).max(most.neg()), upper(a).max(finite(0)).min(most))
	}
	// The remainder differs from the dividend by a multiple of the divisor.
	ra, ma := a.Class()
	rb, mb := b.Class()
	f = f.Meet(intset.Congruent(ra, num.GCD(ma, num.GCD(rb, mb))))
	if mayBeZero {
		return Join(f, a)
	}
	return f
}

// quotientOf returns the quotient that belongs to a remainder operator.
func quotientOf(op term.Op) term.Op {
	if op == term.OpMod {
		return term.OpDiv
	}
	return term.OpQuo
}

// offset returns dividend minus remainder, if that is the same for all members of a and the positive size.
func offset(op term.Op, a, size intset.Set) (num.Int, bool) {
	q, sameQuotient := quotientByPositive(quotientOf(op), a, size).Constant()
	k, sameSize := size.Constant()
	return q.Mul(k), sameQuotient && (sameSize || q.IsZero())
}

// Dividends returns a set that holds each member of a for which one of the four division
// operators, with the divisor k, gives a member of result. It may be empty; k is not 0.
func Dividends(op term.Op, a intset.Set, k num.Int, result intset.Set) intset.Set {
	size := intset.Exactly(k.Abs())
	if op == term.OpQuo || op == term.OpDiv {
		if k.Sign() < 0 {
			result = Neg(result)
		}
		f, slack := Mul(size, result), bound{n: k.Abs().Sub(num.Of(1))}
		lo, hi := lower(f), upper(f)
		if op == term.OpQuo && lo.sign() <= 0 {
			lo = lo.plus(slack.neg())
		}
		if op == term.OpDiv || hi.sign() >= 0 {
			hi = hi.plus(slack)
		}
		return between(lo, hi)
	}
	if offset, ok := offset(op, a, size); ok {
		return Add(result, intset.Exactly(offset))
	}
	residue, modulus := result.Class()
	f := intset.Congruent(residue, num.GCD(modulus, k))
	switch {
	case op == term.OpRem && lower(result).sign() > 0:
		return f.Meet(intset.AtLeast(result.Lo))
	case op == term.OpRem && upper(result).sign() < 0:
		return f.Meet(intset.AtMost(result.Hi))
	}
	return f
}
