package c

import (
	"fmt"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

const (
	// A mask with more runs of ones than maxRuns stays a bit operation, and does not become arithmetic.
	maxRuns = 3
	// With unbounded integers, shifts are defined for amounts below mathWidth.
	mathWidth = 128
)

// shift returns the exact a shifted by the exact amount.
func (f *function) shift(e *syntax.Expr, a, amount value) value {
	width, rule := int64(a.typ.Bits), "every shift is by less than the width of its type, and by no negative amount"
	if f.Math {
		width, rule = mathWidth, fmt.Sprintf("every shift is by 0 to %d bits", mathWidth-1)
	}
	first, last := num.Int{}, num.Of(width-1)
	inRange := term.And(f.atLeast(amount, first), f.atMost(amount, last))
	if f.demand(cfg.ValidShift, e, inRange, nil); inRange != term.True && !f.quiet && !f.checks(cfg.ValidShift) {
		f.assumption(rule)
	}
	if !f.Math || amount.term.IsConst() {
		first, last = num.Min(num.Max(first, amount.lo), last), num.Max(num.Min(last, amount.hi), first)
	}
	var cases func(lo, hi int64) value
	cases = func(lo, hi int64) value {
		factor := num.Pow2(uint(lo))
		switch middle := (lo + hi) / 2; {
		case lo < hi:
			return choose(term.Le(amount.term, term.Num(middle)), cases(lo, middle), cases(middle+1, hi))
		case e.Token == "<<":
			return product(a, constant(factor, a.typ))
		}
		return bounded(term.Div(a.term, term.Const(factor)), a.typ, a.lo.Div(factor), a.hi.Div(factor))
	}
	lo, _ := first.Int64()
	hi, _ := last.Int64()
	if e.Token == ">>" {
		return cases(lo, hi)
	}
	return f.shiftedLeft(e, a, cases(lo, hi))
}

// shiftedLeft takes the mathematical result of shifting a. A signed one wraps, as gcc documents, unless overflow is checked.
func (f *function) shiftedLeft(e *syntax.Expr, a, shifted value) value {
	natural := f.atLeast(a, num.Int{})
	if f.Math || a.typ.Unsigned || f.checksOverflow() && !f.quiet {
		return f.resultIf(e, shifted, natural)
	}
	if term.And(natural, f.fits(shifted)) != term.True {
		// A shift that may wrap has a step of its own, which stored schedules and stems count.
		f.guards = append(f.guards, &cfg.Guard{Kind: checked, When: term.True, Cond: term.True})
	}
	return shifted
}

// bitwise applies &, | or ^ to two values of one type.
func (l *lowering) bitwise(op string, a, b value) value {
	if a.term.Sort == term.Bool && b.term.Sort == term.Bool {
		return l.convert(truth(connective(op, a.term, b.term)), a.typ)
	}
	if a.term.IsConst() {
		a, b = b, a
	}
	b = l.exact(b)
	if mask := b.term.Val; b.term.IsConst() && op == "&" && mask.Sign() >= 0 && len(edges(mask)) <= 2*maxRuns {
		return l.masked(a, mask) // a wrap changes no bit that the mask keeps
	}
	a = l.exact(a)
	var x *term.Term
	switch mask := b.term.Val; {
	case !b.term.IsConst() || len(edges(mask)) > 2*maxRuns:
		x = term.Make(map[string]term.Op{"&": term.OpBitAnd, "|": term.OpBitOr, "^": term.OpBitXor}[op], a.term, b.term)
	case op == "&":
		x = l.masked(a, mask).term
	case op == "|":
		x = term.Add(l.masked(a, complement(mask)).term, b.term)
	default:
		x = term.Add(l.masked(a, complement(mask)).term, term.Sub(b.term, l.masked(a, mask).term))
	}
	switch {
	case !l.isNatural(a) || !l.isNatural(b):
		return anyOf(x, a.typ)
	case op == "&":
		return bounded(x, a.typ, num.Int{}, num.Min(a.hi, b.hi))
	}
	return bounded(x, a.typ, num.Int{}, ones(uint(num.Max(a.hi, b.hi).BitLen())))
}

func connective(op string, a, b *term.Term) *term.Term {
	switch op {
	case "&":
		return term.And(a, b)
	case "|":
		return term.Or(a, b)
	}
	return term.Ne(a, b)
}

func complement(v num.Int) num.Int { return v.Neg().Sub(num.Of(1)) }

func ones(n uint) num.Int { return num.Pow2(n).Sub(num.Of(1)) }

// edges lists the bits at which the runs of ones in mask start and end. The last run of a negative mask has no end.
func edges(mask num.Int) []uint {
	var list []uint
	bits := mask.Big()
	for i := range mask.BitLen() + 1 {
		if bits.Bit(i) != uint(len(list)%2) {
			list = append(list, uint(i))
		}
	}
	return list
}

// masked returns the bits of the term of v that are set in mask, as a sum of fields.
func (l *lowering) masked(v value, mask num.Int) value {
	total := constant(num.Int{}, v.typ)
	for at := edges(mask); len(at) > 0; at = at[min(2, len(at)):] {
		weight := num.Pow2(at[0])
		part := bounded(term.Div(v.number(), term.Const(weight)), v.typ, v.lo.Div(weight), v.hi.Div(weight))
		if len(at) > 1 {
			part = l.lowBits(part, at[1]-at[0])
		}
		total = sum(total, product(part, constant(weight, v.typ)))
	}
	return total
}

// lowBits returns the term of v modulo 2^n.
func (l *lowering) lowBits(v value, n uint) value {
	if l.isNatural(v) && l.atMost(v, ones(n)) == term.True {
		return v
	}
	return bounded(term.Mod(v.number(), term.Const(num.Pow2(n))), v.typ, num.Int{}, ones(n))
}
