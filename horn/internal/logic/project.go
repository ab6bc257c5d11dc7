package logic

import (
	"slices"

	"bicorn/logic/num"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// Project returns literals over the kept variables that hold in env, and that imply that formula
// holds for some values of the others. Env must satisfy formula. For linear formulas only finitely
// many results exist; a non-linear term is projected by fixing its variables.
//
// This is model-based projection (Komuravelli, Gurfinkel and Chaki, CAV 2014) over Cooper's method.
func Project(formula *term.Term, keep VarSet, env term.Env) []*term.Term {
	p := &projection{keep: keep, covers: keep.Coverer(), env: env, eval: env.IntEvaluator(),
		justified: map[*term.Term]bool{}, purified: map[*term.Term]*term.Term{}}
	p.justify(formula)
	for {
		v := p.nextVariable()
		if v == nil {
			break
		}
		p.eliminate(v)
	}
	for _, r := range p.rows {
		p.literals = append(p.literals, r.formula())
	}
	n := NewNormalizer()
	return conjunctsOf(n.propagate(conjunctsOf(n.Normal(term.And(p.literals...)))))
}

type projection struct {
	keep      VarSet
	covers    func(*term.Term) bool
	env       term.Env
	eval      func(*term.Term) (num.Int, error)
	justified map[*term.Term]bool
	purified  map[*term.Term]*term.Term
	literals  []*term.Term
	rows      []row
}

// A row says that a sum is at most zero (OpLe), is zero (OpEq), or is a multiple of modulus (OpMod).
type row struct {
	op      term.Op
	sum     term.Linear
	modulus num.Int
}

func (r row) formula() *term.Term {
	if r.op != term.OpMod {
		return r.sum.Compare(r.op)
	}
	reduced := term.Linear{}
	for _, s := range r.sum.Summands {
		reduced.Summands = append(reduced.Summands, term.Summand{Coeff: s.Coeff.Mod(r.modulus), Atom: s.Atom})
	}
	return term.Eq(term.Mod(reduced.Term(), term.Const(r.modulus)), term.Const(r.sum.Const.Neg().Mod(r.modulus)))
}

// value takes what has no value to be 0. The result may then be useless, which its users find out.
func (p *projection) value(t *term.Term) num.Int {
	v, _ := p.eval(t)
	return v
}

func (p *projection) holds(t *term.Term) bool { return !p.value(t).IsZero() }

func (p *projection) add(op term.Op, sum *term.Term) {
	p.rows = append(p.rows, row{op: op, sum: term.Linearize(sum)})
}

// justify records literals that force t to have the value that it has in env.
func (p *projection) justify(t *term.Term) {
	if p.justified[t] || t.IsConst() {
		return
	}
	p.justified[t] = true
	holds := p.holds(t)
	switch {
	case t.Op == term.OpVar:
		if p.keep[t] {
			p.literals = append(p.literals, term.Eq(t, term.Truth(holds)))
		}
	case t.IsComparison():
		p.compare(t, holds)
	case t.Op == term.OpIte:
		p.justify(p.branch(t))
	case t.Op == term.OpAnd && !holds, t.Op == term.OpOr && holds:
		decides := func(a *term.Term) bool { return p.holds(a) == holds }
		if !slices.ContainsFunc(t.Args, func(a *term.Term) bool { return p.justified[a] && decides(a) }) {
			p.justify(t.Args[max(0, slices.IndexFunc(t.Args, decides))])
		}
	default:
		for _, a := range t.Args {
			p.justify(a)
		}
	}
}

func (p *projection) branch(ite *term.Term) *term.Term {
	if p.justify(ite.Args[0]); p.holds(ite.Args[0]) {
		return ite.Args[1]
	}
	return ite.Args[2]
}

func (p *projection) compare(t *term.Term, holds bool) {
	d := term.Sub(p.purify(t.Args[0]), p.purify(t.Args[1]))
	switch sign := p.value(d).Sign(); {
	case t.Op == term.OpEq && holds:
		p.add(term.OpEq, d)
	case t.Op == term.OpLe && holds:
		p.add(term.OpLe, d)
	case t.Op == term.OpLt && !holds:
		p.add(term.OpLe, term.Neg(d))
	default:
		p.add(term.OpLe, term.Add(term.Mul(term.Num(int64(-sign)), d), term.Num(1)))
	}
}

// purify returns a term that equals t under the rows, and is linear in the variables that must go.
func (p *projection) purify(t *term.Term) *term.Term {
	r, ok := p.purified[t]
	switch {
	case ok:
		return r
	case len(t.Args) == 0:
		return t
	case t.Op == term.OpIte:
		r = p.purify(p.branch(t))
	case isSum(t) || p.covers(t):
		r = t.With(term.Map(p.purify, t.Args)...)
	case t.IsNonlinear():
		r = t.With(term.Map(p.fix, t.Args)...)
	case t.Op == term.OpQuo || t.Op == term.OpRem:
		r = p.purify(smtlib.Euclidean(t))
	default:
		r = p.divide(t)
	}
	p.purified[t] = r
	return r
}

// fix returns t over the kept variables, as a constant if need be.
func (p *projection) fix(t *term.Term) *term.Term {
	if t = p.purify(t); p.covers(t) {
		return t
	}
	value := term.Const(p.value(t))
	p.add(term.OpEq, term.Sub(t, value))
	return value
}

// divide names the quotient of a div or mod by a constant.
func (p *projection) divide(t *term.Term) *term.Term {
	dividend, divisor := p.purify(t.Args[0]), t.Args[1]
	quotient := term.NewVar("q", term.Int)
	p.env.Set(quotient, p.value(dividend).Div(divisor.Val))
	remainder := term.Sub(dividend, term.Mul(divisor, quotient))
	p.add(term.OpLe, term.Neg(remainder))
	p.add(term.OpLe, term.Sub(remainder, term.Const(divisor.Val.Abs().Sub(num.Of(1)))))
	if t.Op == term.OpDiv {
		return quotient
	}
	return remainder
}

// nextVariable returns a variable that must go, from an equation if there is one.
func (p *projection) nextVariable() (next *term.Term) {
	for _, r := range p.rows {
		for _, s := range r.sum.Summands {
			if s.Atom.Op != term.OpVar || p.keep[s.Atom] {
				continue
			}
			if r.op == term.OpEq && s.Coeff.Abs().Is(1) {
				return s.Atom
			}
			if next == nil {
				next = s.Atom
			}
		}
	}
	return next
}

// eliminate replaces v by a term that satisfies its rows in env.
func (p *projection) eliminate(v *term.Term) {
	var with []row
	p.rows = slices.DeleteFunc(p.rows, func(r row) bool {
		has := !r.sum.Coeff(v).IsZero()
		if has {
			with = append(with, r)
		}
		return has
	})
	scale, image := p.witness(v, with)
	if image == nil {
		return
	}
	if !scale.Is(1) {
		p.rows = append(p.rows, row{term.OpMod, term.Linearize(image), scale})
	}
	for _, r := range with {
		c := term.Const(r.sum.Coeff(v))
		others := term.Sub(r.sum.Term(), term.Mul(c, v))
		sum := term.Linearize(term.Add(term.Mul(term.Const(scale), others), term.Mul(c, image)))
		if len(sum.Summands) > 0 {
			p.rows = append(p.rows, row{r.op, sum, r.modulus.Mul(scale)})
		}
	}
}

// witness returns a positive scale and a term for scale * v, or a nil term if the rows can always be met.
func (p *projection) witness(v *term.Term, rows []row) (num.Int, *term.Term) {
	var equations, lower, upper []row
	period := num.Of(1)
	for _, r := range rows {
		switch {
		case r.op == term.OpEq:
			equations = append(equations, r)
		case r.op == term.OpMod:
			period = period.Mul(r.modulus).Quo(num.GCD(period, r.modulus))
		case r.sum.Coeff(v).Sign() < 0:
			lower = append(lower, r)
		default:
			upper = append(upper, r)
		}
	}
	weight := func(r row) num.Int { return r.sum.Coeff(v).Abs() }
	scaled := func(r row) bool { return !weight(r).Is(1) }
	var tightest row
	switch {
	case len(equations) > 0:
		tightest = slices.MinFunc(equations, func(a, b row) int { return weight(a).Cmp(weight(b)) })
	case len(lower) == 0 || len(upper) == 0:
		if period.Is(1) {
			return period, nil
		}
		// Far enough out, only the residue of v matters.
		for _, r := range rows {
			if r.op == term.OpMod {
				r.sum = term.Linearize(term.Binding{v: term.Const(p.value(v).Mod(period))}.Apply(r.sum.Term()))
				p.rows = append(p.rows, r)
			}
		}
		return period, nil
	default:
		if slices.ContainsFunc(lower, scaled) && !slices.ContainsFunc(upper, scaled) {
			lower = upper
		}
		tightest = slices.MaxFunc(lower, func(a, b row) int {
			return p.value(a.sum.Term()).Mul(weight(b)).Cmp(p.value(b.sum.Term()).Mul(weight(a)))
		})
	}
	// Move v towards its tightest bound in steps of the period, which keeps every row true.
	scale, sum := weight(tightest), tightest.sum.Term()
	slack := p.value(sum).Neg().Mod(period.Mul(scale))
	sign := term.Num(int64(tightest.sum.Coeff(v).Sign()))
	image := term.Sub(term.Mul(term.Const(scale), v), term.Mul(sign, term.Add(sum, term.Const(slack))))
	return scale, term.Linearize(image).Term()
}
