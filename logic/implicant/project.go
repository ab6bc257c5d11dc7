package implicant

import (
	"slices"

	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Project returns a conjunction over the kept variables that holds in env, and that implies that formula holds for
// some values of the others. Env must satisfy formula, and kept reports whether all variables of a term are kept.
// For linear formulas only finitely many results exist; a non-linear term is projected by fixing its variables.
//
// This is model-based projection (Komuravelli, Gurfinkel and Chaki, CAV 2014) over Cooper's method.
func Project(formula *term.Term, kept func(*term.Term) bool, env term.Env) *term.Term {
	f := Finder{stays: kept}
	cube := f.Find(formula, env, func(operand *term.Term) bool { return !kept(operand) })
	p, eval := &projection{}, env.IntEvaluator()
	for _, l := range cube.Literals {
		p.rows = append(p.rows, linear.Constraint{Expr: p.number(l.Expr).Neg(), Test: linear.Test{Inequality: !l.Equation}})
	}
	for _, atom := range p.atoms.Terms {
		value, _ := eval(f.Quotients.Apply(atom)) // if it has none the result may be useless, which its users find out
		p.values, p.kept = append(p.values, value), append(p.kept, kept(atom))
	}
	for v := p.nextVariable(); v >= 0; v = p.nextVariable() {
		p.eliminate(v)
	}
	literals := slices.DeleteFunc(cube.Bools, func(b *term.Term) bool { return !kept(b) })
	for _, r := range p.rows {
		for i, s := range r.Expr.Summands {
			r.Expr.Summands[i].Coeff = s.Coeff.Mod(r.Modulus) // which leaves all but congruences alone
		}
		literals = append(literals, r.Formula(func(v int) *term.Term { return p.atoms.Terms[v] }))
	}
	return term.And(literals...)
}

// A projection is constraints over numbered atoms, which hold of the atoms' values.
type projection struct {
	atoms  term.Set
	values []num.Int
	kept   []bool
	rows   []linear.Constraint
}

func (p *projection) number(t *term.Term) linear.Expr {
	l := term.Linearize(t)
	e := linear.Expr{Const: l.Const}
	for _, s := range l.Summands {
		v, _ := p.atoms.Add(s.Atom)
		e = e.Plus(s.Coeff, linear.Var(v))
	}
	return e
}

func (p *projection) value(e linear.Expr) num.Int {
	sum := e.Const
	for _, s := range e.Summands {
		sum = sum.Add(s.Coeff.Mul(p.values[s.Var]))
	}
	return sum
}

// nextVariable returns a variable that must go, from an equation if there is one, or -1.
func (p *projection) nextVariable() int {
	next := -1
	for _, r := range p.rows {
		for _, s := range r.Expr.Summands {
			switch {
			case p.kept[s.Var]:
			case r.IsEquality() && s.Coeff.Abs().Is(1):
				return s.Var
			case next < 0:
				next = s.Var
			}
		}
	}
	return next
}

// An occurrence is a row with its coefficient of the variable that is being eliminated.
type occurrence struct {
	linear.Constraint
	coeff num.Int
}

// eliminate replaces v by an expression that satisfies its rows at the values.
func (p *projection) eliminate(v int) {
	var with []occurrence
	p.rows = slices.DeleteFunc(p.rows, func(r linear.Constraint) bool {
		coeff := r.Expr.Dense([]int{v})[1]
		if !coeff.IsZero() {
			with = append(with, occurrence{r, coeff})
		}
		return !coeff.IsZero()
	})
	scale, image, bounded := p.witness(v, with)
	if !scale.Is(1) {
		p.rows = append(p.rows, linear.Constraint{Expr: image, Test: linear.Test{Modulus: scale}})
	}
	for _, r := range with {
		others := r.Expr.Plus(r.coeff.Neg(), linear.Var(v))
		r.Expr, r.Modulus = linear.Expr{}.Plus(scale, others).Plus(r.coeff, image), r.Modulus.Mul(scale)
		if len(r.Expr.Summands) > 0 && (bounded || !r.Inequality) {
			p.rows = append(p.rows, r.Constraint)
		}
	}
}

// witness returns a positive scale and an expression for scale * v. Unless v is bounded on both sides,
// its inequalities hold far enough out, and the expression only gives its residue.
func (p *projection) witness(v int, rows []occurrence) (scale num.Int, image linear.Expr, bounded bool) {
	var equations, lower, upper []occurrence
	period := num.Of(1)
	for _, r := range rows {
		switch {
		case r.IsEquality():
			equations = append(equations, r)
		case !r.Inequality:
			period = num.LCM(period, r.Modulus)
		case r.coeff.Sign() > 0:
			lower = append(lower, r)
		default:
			upper = append(upper, r)
		}
	}
	scaled := func(r occurrence) bool { return !r.coeff.Abs().Is(1) }
	var tightest occurrence
	switch {
	case len(equations) > 0:
		tightest = slices.MinFunc(equations, func(a, b occurrence) int { return a.coeff.Abs().Cmp(b.coeff.Abs()) })
	case len(lower) == 0 || len(upper) == 0:
		return num.Of(1), linear.Expr{Const: p.values[v].Mod(period)}, false
	default:
		if slices.ContainsFunc(lower, scaled) && !slices.ContainsFunc(upper, scaled) {
			lower = upper
		}
		tightest = slices.MinFunc(lower, func(a, b occurrence) int {
			return p.value(a.Expr).Mul(b.coeff.Abs()).Cmp(p.value(b.Expr).Mul(a.coeff.Abs()))
		})
	}
	// Move v towards its tightest bound in steps of the period, which keeps every row true.
	scale = tightest.coeff.Abs()
	slack, sign := p.value(tightest.Expr).Mod(period.Mul(scale)), num.Of(int64(tightest.coeff.Sign()))
	return scale, linear.Expr{}.Plus(scale, linear.Var(v)).Plus(sign.Neg(), tightest.Expr.Shift(slack.Neg())), true
}
