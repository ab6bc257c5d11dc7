package c

import (
	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// operate applies the binary operator of e, which may be a compound assignment.
func (f *function) operate(e *syntax.Expr, a, b value) value {
	switch {
	case a.object != nil || b.object != nil:
		return f.operatePointers(e, a, b)
	case a.typ.IsFloat() || b.typ.IsFloat():
		return f.operateFloats(e, a, b)
	}
	t := f.unit.ResultType(e.Token, a.typ, b.typ)
	if a = f.convert(a, t); e.Token == "<<" || e.Token == ">>" {
		return f.shift(e, f.exact(a), f.exact(b))
	}
	b = f.convert(b, t)
	switch e.Token {
	case "+":
		return f.result(e, sum(f.operand(a), f.operand(b)))
	case "-":
		return f.result(e, sum(f.operand(a), negation(f.operand(b))))
	case "*":
		return f.result(e, product(f.operand(a), f.operand(b)))
	case "/", "%":
		return f.divide(e, a, f.exact(b))
	case "&", "|", "^":
		return f.bitwise(e.Token, a, b)
	}
	return truth(compare(e.Token, f.exact(a).term, f.exact(b).term))
}

func compare(op string, a, b *term.Term) *term.Term {
	switch op {
	case "<":
		return term.Lt(a, b)
	case "<=":
		return term.Le(a, b)
	case ">":
		return term.Gt(a, b)
	case ">=":
		return term.Ge(a, b)
	case "==":
		return term.Eq(a, b)
	}
	return term.Ne(a, b)
}

func (f *function) unary(e *syntax.Expr, a value) value {
	if e.Token == "!" {
		return truth(term.Not(f.holds(a)))
	}
	if a = f.cast(e, a, e.Type); e.Type.IsFloat() && e.Token == "-" {
		return f.negated(a)
	}
	switch e.Token {
	case "-":
		return f.result(e, negation(f.operand(a)))
	case "~":
		return sum(negation(a), integer(-1))
	}
	return a
}

// maxLooseBits bounds the size of a term that has yet to wrap.
const maxLooseBits = 256

// operand prepares v for a sum or a product. Only an unsigned one can put off its wrap.
func (l *lowering) operand(v value) value {
	if !v.typ.Unsigned || max(v.lo.BitLen(), v.hi.BitLen()) > maxLooseBits {
		return l.exact(v)
	}
	return v
}

func sum(a, b value) value {
	return bounded(term.Add(a.number(), b.number()), a.typ, a.lo.Add(b.lo), a.hi.Add(b.hi))
}

func negation(a value) value { return bounded(term.Neg(a.number()), a.typ, a.hi.Neg(), a.lo.Neg()) }

func product(a, b value) value {
	p, q, r, s := a.lo.Mul(b.lo), a.lo.Mul(b.hi), a.hi.Mul(b.lo), a.hi.Mul(b.hi)
	return bounded(term.Mul(a.number(), b.number()), a.typ, num.Min(num.Min(p, q), num.Min(r, s)), num.Max(num.Max(p, q), num.Max(r, s)))
}

// result takes the mathematical result of the operation e. A signed one must fit its type.
func (f *function) result(e *syntax.Expr, v value) value { return f.resultIf(e, v, term.True) }

// resultIf is result for an operation that also overflows unless ok holds.
func (f *function) resultIf(e *syntax.Expr, v value, ok *term.Term) value {
	if f.Math {
		return anyOf(v.term, v.typ)
	}
	if v.typ.Unsigned || f.decl.Wraps {
		return v
	}
	lo, hi := v.typ.Bounds()
	f.noOverflow(e, term.And(ok, f.fits(v)))
	switch {
	case f.variant == cfg.Lifted:
		return v
	case hi.Less(v.lo) || v.hi.Less(lo):
		return constant(num.Int{}, v.typ) // no run gets past the operation
	}
	return bounded(v.term, v.typ, num.Max(v.lo, lo), num.Min(v.hi, hi))
}

// fits returns the condition that the term of v lies within its type.
func (l *lowering) fits(v value) *term.Term {
	lo, hi := v.typ.Bounds()
	return term.And(l.atLeast(v, lo), l.atMost(v, hi))
}

func (f *function) noOverflow(e *syntax.Expr, ok *term.Term) {
	if f.caller != nil { // a model has none
		return
	}
	isNegated := e.Op == syntax.Unary && e.Args[0].Op == syntax.Const && ok == term.True
	kind := cfg.NoOverflow
	if f.checksOverflow() && !f.quiet && !isNegated {
		f.check(cfg.Overflow, e.Pos, ok, e.Brief(), e)
		kind = checked
	}
	f.require(kind, e, ok)
}

// divide returns the quotient or remainder of a by the exact b.
func (f *function) divide(e *syntax.Expr, a, b value) value {
	isQuotient, isPositive := e.Token == "/", b.term.IsConst() && b.term.Val.Sign() > 0
	if isPositive && !isQuotient && !f.Math && a.typ.Unsigned && num.Pow2(a.typ.Bits).Mod(b.lo).IsZero() {
		return f.lowBits(a, uint(b.lo.BitLen()-1)) // the wrap changes none of these bits
	}
	a = f.exact(a)
	f.requireQuotient(e, a, b)
	quotient, remainder := term.Quo, term.Rem
	if isPositive && f.isNatural(a) {
		quotient, remainder = term.Div, term.Mod
	}
	var zero num.Int
	switch {
	case !isQuotient:
		most := num.Max(num.Max(b.lo.Abs(), b.hi.Abs()).Sub(num.Of(1)), zero)
		return bounded(remainder(a.term, b.term), a.typ, num.Max(num.Min(a.lo, zero), most.Neg()), num.Min(num.Max(a.hi, zero), most))
	case isPositive:
		return bounded(quotient(a.term, b.term), a.typ, a.lo.Quo(b.lo), a.hi.Quo(b.lo))
	}
	return anyOf(quotient(a.term, b.term), a.typ)
}

// requireQuotient excludes a zero divisor, and the one quotient that overflows.
func (f *function) requireQuotient(e *syntax.Expr, a, b value) {
	if nonzero := term.AsBool(b.term); nonzero != term.True && f.caller == nil {
		if kind := cfg.DivisionDivisor; !f.quiet && !f.checks(cfg.ValidDivisor) {
			if e.Token == "%" {
				kind = cfg.RemainderDivisor
			}
			f.check(kind, e.Pos, nonzero, e.Brief(), e)
		}
		f.demand(cfg.ValidDivisor, e, nonzero, nil)
	}
	if least, _ := a.typ.Bounds(); !f.Math && !a.typ.Unsigned {
		f.noOverflow(e, term.Or(f.differs(a, least), f.differs(b, num.Of(-1))))
	}
}
