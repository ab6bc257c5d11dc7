// Package words converts between terms over bit-vectors and terms over bounded integers, exactly and in both directions.
//
//	bvsle(x + y, z), on 8 bits           as integers   (x + y + 128) mod 256 - 128 <= z
//	x + y <= z, each from -128 to 127    as words      bvsle(sign_extend(x) + sign_extend(y), sign_extend(z)), on 9 bits
//
// Arithmetic is easy over integers and bit operations are easy over words, so each side lends the other its solvers.
package words

import (
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// maxBits is the size from which a bound counts as none, so that nested products cost little.
const maxBits = 4 * term.MaxWidth

// A Range is the integers from Lo to Hi.
type Range struct{ Lo, Hi num.Int }

// A Type is a way to read a word as an integer.
type Type struct {
	Width  int
	Signed bool
}

func pow2(n int) num.Int { return num.Pow2(uint(n)) }

func below(n num.Int) num.Int { return n.Sub(num.Of(1)) }
func above(n num.Int) num.Int { return n.Add(num.Of(1)) }

// Range returns the values of the type.
func (t Type) Range() Range {
	if t.Signed {
		return Range{pow2(t.Width - 1).Neg(), below(pow2(t.Width - 1))}
	}
	return Range{Hi: below(pow2(t.Width))}
}

// wrap returns the value of the type that is congruent to n.
func (t Type) wrap(n num.Int) num.Int {
	lo := t.Range().Lo
	return n.Sub(lo).Mod(pow2(t.Width)).Add(lo)
}

// Wrap returns the value of the type that is congruent to the integer x.
func (t Type) Wrap(x *term.Term) *term.Term {
	lo := term.Const(t.Range().Lo)
	return term.Add(term.Mod(term.Sub(x, lo), term.Const(pow2(t.Width))), lo)
}

// Type returns the narrowest type that holds r.
func (r Range) Type() Type {
	if r.Lo.Sign() >= 0 {
		return Type{Width: max(r.Hi.BitLen(), 1)}
	}
	return Type{1 + max(below(r.Lo.Neg()).BitLen(), num.Max(r.Hi, num.Int{}).BitLen()), true}
}

// Hull returns the least range that holds both.
func (r Range) Hull(s Range) Range { return Range{num.Min(r.Lo, s.Lo), num.Max(r.Hi, s.Hi)} }

// Holds returns the condition that x lies in r.
func (r Range) Holds(x *term.Term) *term.Term {
	return term.And(term.Le(term.Const(r.Lo), x), term.Le(x, term.Const(r.Hi)))
}

func (r Range) within(s Range) bool { return !r.Lo.Less(s.Lo) && !s.Hi.Less(r.Hi) }
func (r Range) magnitude() num.Int  { return num.Max(r.Lo.Abs(), r.Hi.Abs()) }
func (r Range) isNatural() bool     { return r.Lo.Sign() >= 0 }

func only(n num.Int) Range { return Range{n, n} }

// bounds holds the range of each integer term that was asked for, or nil if it has none. Its user enters those of the variables.
type bounds map[*term.Term]*Range

func (b bounds) of(t *term.Term) *Range {
	r, ok := b[t]
	if !ok {
		r = RangeOf(t, b.of)
		b[t] = r
	}
	return r
}

// RangeOf returns bounds on the integer t, given those of its operands. Nil stands for none.
func RangeOf(t *term.Term, of func(operand *term.Term) *Range) *Range {
	operands := t.Args
	switch {
	case t.IsConst():
		return new(only(t.Val))
	case t.Op == term.OpBVToInt:
		return new(Type{Width: t.Args[0].Sort.Width()}.Range())
	case t.Op == term.OpIte:
		operands = t.Args[1:]
	case t.Op == term.OpDiv || t.Op == term.OpMod:
		if d := of(t.Args[1]); d == nil || only(num.Int{}).within(*d) {
			return nil // it may be unspecified
		}
	case t.Op != term.OpAdd && t.Op != term.OpMul && t.Op != term.OpQuo && t.Op != term.OpRem && !t.IsBitwise():
		return nil
	}
	r := of(operands[0])
	for _, a := range operands[1:] {
		if r == nil || of(a) == nil {
			return nil
		}
		if r = new(combine(t.Op, *r, *of(a))); r.magnitude().BitLen() > maxBits {
			return nil
		}
	}
	return r
}

// combine returns a range that holds op of any members of a and b.
func combine(op term.Op, a, b Range) Range {
	corners := func(f func(x, y num.Int) num.Int) Range {
		return only(f(a.Lo, b.Lo)).Hull(only(f(a.Lo, b.Hi))).Hull(only(f(a.Hi, b.Lo))).Hull(only(f(a.Hi, b.Hi)))
	}
	switch {
	case op == term.OpAdd:
		return Range{a.Lo.Add(b.Lo), a.Hi.Add(b.Hi)}
	case op == term.OpMul:
		return corners(num.Int.Mul)
	case op == term.OpIte:
		return a.Hull(b)
	case op == term.OpDiv:
		return corners(num.Int.Div)
	case op == term.OpQuo && b.Lo.Sign() > 0:
		return corners(num.Int.Quo)
	case op == term.OpMod:
		return Range{Hi: below(b.magnitude())}
	case op == term.OpQuo && b.isNatural(), op == term.OpRem && only(num.Int{}).within(b):
		return a.Hull(Range{})
	case op == term.OpQuo:
		return Range{a.magnitude().Neg(), a.magnitude()}
	case op == term.OpRem:
		most := below(b.magnitude())
		return Range{num.Max(a.Lo, most.Neg()), num.Min(a.Hi, most)}.Hull(Range{})
	case op == term.OpBitAnd && a.isNatural() && (!b.isNatural() || a.Hi.Less(b.Hi)):
		return Range{Hi: a.Hi}
	case op == term.OpBitAnd && b.isNatural():
		return Range{Hi: b.Hi}
	}
	return a.Hull(b).Type().Range()
}

// IsShift reports whether t divides an integer by a power of two, rounding down.
func IsShift(t *term.Term) bool {
	if t.Op != term.OpDiv {
		return false
	}
	_, ok := exponent(t.Args[1])
	return ok
}

// exponent returns k if t is the constant 2^k.
func exponent(t *term.Term) (k int, ok bool) {
	k = t.Val.BitLen() - 1
	return k, t.IsConst() && t.Val.Sign() > 0 && t.Val.Eq(pow2(k))
}
