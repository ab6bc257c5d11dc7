package facts

import (
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// knownBits are the natural numbers that have all the bits of must, and none outside may.
type knownBits struct{ must, may num.Int }

// bitsOf reads the high bits of a set of natural numbers from its bounds, and the low ones from its residue.
func bitsOf(f intset.Set) knownBits {
	open := ones(f.Lo.Xor(f.Hi).BitLen())
	high := f.Lo.Sub(f.Lo.And(open))
	if !f.Modulus.IsZero() {
		low := open.And(lowestOne(f.Modulus).Sub(num.Of(1)))
		high, open = high.Or(f.Residue.And(low)), open.Sub(low)
	}
	return knownBits{high, high.Or(open)}
}

// OfWord returns the numbers that a word of some width stands for.
func OfWord(width int) intset.Set { return intset.Between(num.Int{}, ones(width)) }

func ones(n int) num.Int { return num.Pow2(uint(n)).Sub(num.Of(1)) }

func lowestOne(n num.Int) num.Int { return n.And(n.Neg()) }

// byKnownBits bounds a bit operation on bounded natural numbers, one bit at a time.
func byKnownBits(op term.Op, a, b intset.Set) intset.Set {
	if !natural(a) || !natural(b) || !a.HasHi || !b.HasHi || a.IsEmpty() || b.IsEmpty() {
		return intset.Set{}
	}
	x, y := bitsOf(a), bitsOf(b)
	z := knownBits{x.must.And(y.must), x.may.And(y.may)}
	switch op {
	case term.OpBitOr:
		z = knownBits{x.must.Or(y.must), x.may.Or(y.may)}
	case term.OpBitXor:
		open := x.may.Sub(x.must).Or(y.may.Sub(y.must))
		z.may = x.must.Xor(y.must).Or(open)
		z.must = z.may.Sub(open)
	}
	return intset.Between(z.must, z.may).Meet(intset.Congruent(z.must, lowestOne(z.may.Sub(z.must))))
}
