package box

import (
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// invert narrows the operands of an integer sum, of a multiple, and of a quotient or a remainder by a positive constant.
func (n *narrowing) invert(t *term.Term, want Range) bool {
	switch {
	case t.Op == term.OpAdd:
		return n.summands(t.Args, want)
	case len(t.Args) != 2 || !want.isBounded():
		return true
	case t.Op == term.OpMul && t.Args[0].IsConst() && !t.Args[0].Is(0):
		return n.narrow(view(t.Args[1]), want.DividedBy(t.Args[0].Val))
	case !t.Args[1].IsConst() || t.Args[1].Val.Sign() <= 0:
		return true
	}
	switch x, k := n.Of(t.Args[0]), t.Args[1].Val; {
	case t.Op == term.OpDiv || t.Op == term.OpQuo && x.HasLo && x.Lo.Sign() >= 0:
		return n.narrow(view(t.Args[0]), between(want.Lo.Mul(k), want.Hi.Mul(k).Add(k).Sub(num.Of(1))))
	case t.Op == term.OpMod && x.isBounded():
		return n.narrow(view(t.Args[0]), between(firstWith(x.Lo, want, k), firstWith(x.Hi.Neg(), want.negated(), k).Neg()))
	}
	return true
}

// summands narrows each to what the others leave of want.
func (n *narrowing) summands(terms []*term.Term, want Range) bool {
	for i, t := range terms {
		left := want
		for j, other := range terms {
			if j != i {
				left = left.minus(n.Of(other))
			}
		}
		if !t.IsConst() && !n.narrow(view(t), left) {
			return false
		}
	}
	return true
}

// firstWith returns the least integer, from some on, that is congruent to a member of want modulo k.
func firstWith(from num.Int, want Range, k num.Int) num.Int {
	if past := from.Sub(want.Lo).Mod(k); want.Hi.Sub(want.Lo).Less(past) {
		return from.Sub(past).Add(k)
	}
	return from
}

func (r Range) minus(s Range) Range {
	return Range{Set: intset.Set{Lo: r.Lo.Sub(s.Hi), Hi: r.Hi.Sub(s.Lo), HasLo: r.HasLo && s.HasHi, HasHi: r.HasHi && s.HasLo}}
}

// DividedBy returns the integers whose product with k lies between the bounds of r. k is not 0.
func (r Range) DividedBy(k num.Int) Range {
	if k.Sign() < 0 {
		r, k = r.negated(), k.Neg()
	}
	return Range{Set: intset.Set{Lo: r.Lo.Neg().Div(k).Neg(), Hi: r.Hi.Div(k), HasLo: r.HasLo, HasHi: r.HasHi}}
}
