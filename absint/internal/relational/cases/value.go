package cases

import (
	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A value is a term as an expression, with the definitions of the auxiliary variables in it.
type value struct {
	expr    linear.Expr
	defined *formula
}

// maxSummands bounds an expression. A longer sum could not be kept in a pack, so its value is taken as unknown.
const maxSummands = 256

func (p *Problem) fresh() linear.Expr {
	p.next++
	return linear.Var(p.next - 1)
}

func (p *Problem) value(t *term.Term) value {
	x, ok := p.values[t]
	if !ok {
		x = p.evaluate(t)
		p.values[t] = x
	}
	return x
}

func (p *Problem) evaluate(t *term.Term) value {
	switch {
	case t.IsConst():
		return value{linear.Expr{Const: t.Val}, p.yes}
	case t.Op == term.OpVar:
		if v := p.number(t); v >= 0 {
			return value{linear.Var(v), p.yes}
		}
		return value{p.fresh(), p.yes}
	case t.Sort == term.Bool:
		return p.conditional(t, term.Num(1), term.Num(0))
	case t.IsConversion():
		return value{p.fresh(), p.yes}
	case t.Op == term.OpIte:
		return p.conditional(t.Args[0], t.Args[1], t.Args[2])
	case t.Op == term.OpAdd:
		return p.sum(t.Args)
	case t.IsNonlinear():
		result := p.fresh()
		return value{result, p.and(p.value(t.Args[0]).defined, p.value(t.Args[1]).defined, p.apply(t, result))}
	case t.Op == term.OpMul:
		x := p.value(t.Args[1])
		return value{linear.Expr{}.Plus(t.Args[0].Val, x.expr), x.defined}
	}
	return p.division(t)
}

func (p *Problem) sum(terms []*term.Term) value {
	var sum linear.Expr
	defined := make([]*formula, len(terms))
	for i, t := range terms {
		x := p.value(t)
		if sum, defined[i] = sum.Plus(num.Of(1), x.expr), x.defined; len(sum.Summands) > maxSummands {
			return value{p.fresh(), p.yes}
		}
	}
	return value{sum, p.and(defined...)}
}

func (p *Problem) conditional(cond, then, otherwise *term.Term) value {
	a, b := p.value(then), p.value(otherwise)
	result := p.fresh()
	return value{result, p.choice(cond, p.and(a.defined, p.equal(result, a.expr)), p.and(b.defined, p.equal(result, b.expr)))}
}

func (p *Problem) apply(t *term.Term, result linear.Expr) *formula {
	return p.node(formula{kind: operation, operation: &application{t, result, p.value(t.Args[0]).expr, p.value(t.Args[1]).expr}})
}

// division defines a quotient or a remainder by a constant other than 0.
func (p *Problem) division(t *term.Term) value {
	a, k := p.value(t.Args[0]), t.Args[1].Val
	quotient, remainder := p.fresh(), p.fresh()
	below := func(r linear.Expr) *formula { return p.and(p.nonNegative(r), p.positive(r.Neg().Shift(k.Abs()))) }
	bounded := below(remainder)
	switch {
	case !p.ordered:
		bounded = p.yes
	case t.Op == term.OpQuo || t.Op == term.OpRem:
		bounded = p.or(p.and(p.nonNegative(a.expr), bounded), p.and(p.positive(a.expr.Neg()), below(remainder.Neg())))
	}
	result := remainder
	if t.Op == term.OpQuo || t.Op == term.OpDiv {
		result = quotient
	}
	exact := p.and(p.equal(a.expr, remainder.Plus(k, quotient)), bounded, p.apply(t, result))
	if p.ordered && t.Op == term.OpMod && k.BitLen() > wordBits && k.Eq(num.Pow2(uint(k.BitLen()-1))) {
		exact = p.wrap(a.expr, remainder, k, exact)
	}
	return value{result, p.and(a.defined, exact)}
}

// wordBits is the least width of a machine integer.
const wordBits = 8

// wrap defines a remainder by 2^n. Machine arithmetic seldom wraps more than once, and up to
// there each case is linear, with no quotient to add a dimension and steep faces.
func (p *Problem) wrap(a, remainder linear.Expr, modulus num.Int, general *formula) *formula {
	var alternatives []*formula
	for _, turns := range []int64{0, 1, -1} {
		back := a.Shift(modulus.Mul(num.Of(-turns)))
		alternatives = append(alternatives, p.and(p.nonNegative(back), p.positive(back.Neg().Shift(modulus)), p.equal(remainder, back)))
	}
	far := p.or(p.nonNegative(a.Shift(modulus.Mul(num.Of(-2)))), p.positive(a.Neg().Shift(modulus.Neg())))
	return p.or(append(alternatives, p.and(far, general))...)
}
