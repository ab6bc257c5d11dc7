package facts

import (
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// MaxBits bounds the size of a computed bound or modulus. A larger one is weakened.
const MaxBits = 1024

// Apply returns a set that holds the result of an integer operator on all members of a and b.
func Apply(op term.Op, a, b intset.Set) intset.Set {
	switch op {
	case term.OpAdd:
		return limited(Add(a, b))
	case term.OpMul:
		return Mul(a, b)
	case term.OpQuo, term.OpDiv:
		return quotient(op, a, b)
	case term.OpRem, term.OpMod:
		return remainder(op, a, b)
	}
	return bitwise(op, a, b)
}

// Add returns the sums of members of a and b.
func Add(a, b intset.Set) intset.Set {
	sum := between(lower(a).plus(lower(b)), upper(a).plus(upper(b)))
	if a.Modulus.IsZero() && b.Modulus.IsZero() {
		return sum
	}
	ra, ma := a.Class()
	rb, mb := b.Class()
	return sum.Meet(intset.Congruent(ra.Add(rb), num.GCD(ma, mb)))
}

// Neg returns the negated members of a.
func Neg(a intset.Set) intset.Set {
	f := between(upper(a).neg(), lower(a).neg())
	if !a.Modulus.IsZero() {
		f.Modulus, f.Residue = a.Modulus, a.Residue.Neg().Mod(a.Modulus)
	}
	return f
}

// Mul returns a set that holds the products of members of a and b.
func Mul(a, b intset.Set) intset.Set {
	if c, ok := a.Constant(); ok && c.Is(1) {
		return b
	} else if ok && c.Is(-1) {
		return Neg(b)
	}
	p, q := lower(a).times(lower(b)), lower(a).times(upper(b))
	r, s := upper(a).times(lower(b)), upper(a).times(upper(b))
	ra, ma := a.Class()
	rb, mb := b.Class()
	modulus := num.GCD(num.GCD(ra.Mul(mb), rb.Mul(ma)), ma.Mul(mb))
	return limited(between(p.min(q).min(r.min(s)), p.max(q).max(r.max(s))).Meet(intset.Congruent(ra.Mul(rb), modulus)))
}

// limited weakens what has outgrown MaxBits, and keeps its sign and parity.
func limited(f intset.Set) intset.Set {
	if max(f.Lo.BitLen(), f.Hi.BitLen(), f.Modulus.BitLen()) <= MaxBits {
		return f
	}
	residue, modulus := f.Class()
	if modulus.IsZero() || modulus.BitLen() > MaxBits {
		modulus = num.GCD(modulus, num.Of(2))
	}
	return between(limitedBelow(lower(f)), limitedBelow(upper(f).neg()).neg()).Meet(intset.Congruent(residue, modulus))
}

func limitedBelow(lo bound) bound {
	switch {
	case lo.n.BitLen() <= MaxBits:
		return lo
	case lo.sign() > 0:
		return finite(1)
	}
	return bound{infinite: -1}
}

// Divide returns a set that holds each x for which k*x is a member of f. It may be empty; k is not 0.
func Divide(f intset.Set, k num.Int) intset.Set {
	if k.Sign() < 0 {
		f, k = Neg(f), k.Neg()
	}
	if k.Is(1) {
		return f
	}
	if f = f.Meet(intset.Congruent(num.Int{}, k)); f.IsEmpty() {
		return f
	}
	residue, modulus := f.Class()
	f.Lo, f.Hi = f.Lo.Quo(k), f.Hi.Quo(k)
	return f.Bounds().Meet(intset.Congruent(residue.Quo(k), modulus.Quo(k)))
}
