package c

import (
	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A value is the result of an expression.
//
// With machine integers, the term is congruent to the result modulo 2^typ.Bits and lies between
// lo and hi, which follow from types and constants alone. So a chain of unsigned operations wraps
// once, and not at all if the bounds show that it cannot. With unbounded integers the term is the
// result, and the bounds mean nothing.
type value struct {
	term   *term.Term // of either sort
	typ    syntax.Type
	lo, hi num.Int
}

func constant(v num.Int, t syntax.Type) value { return value{term.Const(v), t, v, v} }

func integer(v int64) value { return constant(num.Of(v), syntax.Int()) }

func truth(cond *term.Term) value { return value{cond, syntax.Int(), num.Int{}, num.Of(1)} }

// anyOf returns x as a value of which only the type is known.
func anyOf(x *term.Term, t syntax.Type) value {
	lo, hi := t.Bounds()
	return bounded(x, t, lo, hi)
}

func bounded(x *term.Term, t syntax.Type, lo, hi num.Int) value {
	if x.IsConst() {
		lo, hi = x.Val, x.Val
	}
	return value{x, t, lo, hi}
}

func held(v *cfg.Var, t syntax.Type) value { return anyOf(v.Term, t) }

// number returns the term of v as an integer, which may still have to wrap.
func (v value) number() *term.Term { return term.AsInt(v.term) }

// exact returns v with an integer term that equals the result.
func (l *lowering) exact(v value) value {
	if v = bounded(v.number(), v.typ, v.lo, v.hi); l.Math || v.typ.Holds(v.lo) && v.typ.Holds(v.hi) {
		return v
	}
	least, _ := v.typ.Bounds()
	modulus := num.Pow2(v.typ.Bits)
	if turns := v.lo.Sub(least).Div(modulus); turns.Eq(v.hi.Sub(least).Div(modulus)) {
		by := turns.Mul(modulus).Neg()
		return value{term.Add(v.term, term.Const(by)), v.typ, v.lo.Add(by), v.hi.Add(by)}
	}
	wrapped := term.Mod(term.Add(v.term, term.Const(least.Neg())), term.Const(modulus))
	return anyOf(term.Add(wrapped, term.Const(least)), v.typ)
}

// holds returns the condition that v is not zero.
func (l *lowering) holds(v value) *term.Term {
	if v.term.Sort == term.Bool {
		return v.term
	}
	return term.AsBool(l.exact(v).term)
}

// convert returns v as a value of the integer type t.
func (l *lowering) convert(v value, t syntax.Type) value {
	switch {
	case t.IsBool() && !v.typ.IsBool():
		v = truth(l.holds(v))
	case t.Bits > v.typ.Bits && v.term.Sort == term.Int:
		v = l.exact(v)
	}
	v.typ = t
	return v
}

// atLeast returns the condition that the term of v is not below bound, or true if its bounds say so.
func (l *lowering) atLeast(v value, bound num.Int) *term.Term {
	if !l.Math && !v.lo.Less(bound) {
		return term.True
	}
	return term.Le(term.Const(bound), v.number())
}

// atMost is the mirror image of atLeast.
func (l *lowering) atMost(v value, bound num.Int) *term.Term {
	if !l.Math && !bound.Less(v.hi) {
		return term.True
	}
	return term.Le(v.number(), term.Const(bound))
}

// differs returns the condition that the exact v is not k, or true if its bounds say so.
func (l *lowering) differs(v value, k num.Int) *term.Term {
	if !l.Math && (k.Less(v.lo) || v.hi.Less(k)) {
		return term.True
	}
	return term.Ne(v.term, term.Const(k))
}

func (l *lowering) isNatural(v value) bool { return l.atLeast(v, num.Int{}) == term.True }

// choose returns a if cond holds and else b, which have one type.
func choose(cond *term.Term, a, b value) value {
	if a.term.Sort != b.term.Sort {
		a.term, b.term = a.number(), b.number()
	}
	return bounded(term.Ite(cond, a.term, b.term), a.typ, num.Min(a.lo, b.lo), num.Max(a.hi, b.hi))
}
