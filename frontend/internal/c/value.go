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
//
// Of a pointer the term is the offset, and of a floating-point number its bits. A struct or a union is a pointer to its bytes.
type value struct {
	term   *term.Term // of either sort
	object *term.Term // of a pointer
	typ    syntax.Type
	lo, hi num.Int
}

func constant(v num.Int, t syntax.Type) value { return value{term.Const(v), nil, t, v, v} }

// zero returns 0 or null.
func zero(t syntax.Type) value {
	v := constant(num.Int{}, t)
	if isPair(t) {
		v.object = v.term
	}
	return v
}

// isPair reports whether a value of t has an object.
func isPair(t syntax.Type) bool { return !t.IsInteger() && !t.IsFloat() }

func integer(v int64) value { return constant(num.Of(v), syntax.Int()) }

func truth(cond *term.Term) value { return value{cond, nil, syntax.Int(), num.Int{}, num.Of(1)} }

// anyOf returns x as a value of which only the type is known.
func anyOf(x *term.Term, t syntax.Type) value {
	lo, hi := t.Bounds()
	return bounded(x, t, lo, hi)
}

func bounded(x *term.Term, t syntax.Type, lo, hi num.Int) value {
	if x.IsConst() {
		lo, hi = x.Val, x.Val
	}
	return value{x, nil, t, lo, hi}
}

func held(v *cfg.Var, t syntax.Type) value {
	switch {
	case t.IsInteger():
		return anyOf(v.Term, t)
	case t.IsFloat():
		return value{term: v.Term, typ: t}
	}
	return value{term: v.Term, object: v.Object.Term, typ: t}
}

// number returns the term of v as an integer, which may still have to wrap.
func (v value) number() *term.Term { return term.AsInt(v.term) }

// exact returns v with an integer term that equals the result.
func (l *lowering) exact(v value) value {
	if !v.typ.IsInteger() {
		return v
	}
	if v = bounded(v.number(), v.typ, v.lo, v.hi); l.Math || v.typ.Holds(v.lo) && v.typ.Holds(v.hi) {
		return v
	}
	least, _ := v.typ.Bounds()
	modulus := num.Pow2(v.typ.Bits)
	if turns := v.lo.Sub(least).Div(modulus); turns.Eq(v.hi.Sub(least).Div(modulus)) {
		by := turns.Mul(modulus).Neg()
		return value{term.Add(v.term, term.Const(by)), nil, v.typ, v.lo.Add(by), v.hi.Add(by)}
	}
	wrapped := term.Mod(term.Add(v.term, term.Const(least.Neg())), term.Const(modulus))
	return anyOf(term.Add(wrapped, term.Const(least)), v.typ)
}

// holds returns the condition that v is not zero.
func (l *lowering) holds(v value) *term.Term {
	switch {
	case v.term.Sort == term.Bool:
		return v.term
	case v.object != nil:
		return term.Not(isNull(v.pointer()))
	case v.typ.IsFloat():
		return term.Not(term.Make(term.OpFloatEq, v.float(), zero(v.typ).float()))
	}
	return term.AsBool(l.exact(v).term)
}

// convert returns v as a value of the integer type t.
func (l *lowering) convert(v value, t syntax.Type) value {
	switch {
	case t.IsBool() && !v.typ.IsBool():
		v = truth(l.holds(v))
	case t.Bits > v.typ.Bits && (v.term.Sort == term.Int || !v.typ.Holds(v.hi)):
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
	v := bounded(term.Ite(cond, a.term, b.term), a.typ, num.Min(a.lo, b.lo), num.Max(a.hi, b.hi))
	if a.object != nil {
		v.object = term.Ite(cond, a.object, b.object)
	}
	return v
}
