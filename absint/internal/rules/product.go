package rules

import (
	"cmp"
	"slices"

	"bicorn/absint/internal/domain"
	"bicorn/logic/intset"
	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A product is a state of any list of analyses, seen as a region. The nil product is empty.
type product struct {
	*space
	state domain.State
	vars  []int // ascending: those that state may mention
}

// A space gives numbered variables their terms.
type space struct {
	domain *domain.Product
	terms  []*term.Term // variable v at 2v, and at 2v+1 a temporary for its next value
}

func productTop(analyses []domain.Analysis) *product {
	d := domain.NewProduct(analyses, &domain.Setting{})
	return &product{space: &space{domain: d}, state: d.Top()}
}

func (s *space) at(index int) *term.Term {
	for len(s.terms) <= index {
		s.terms = append(s.terms, term.NewIndexedVar("v", term.Int, len(s.terms)))
	}
	return s.terms[index]
}

func (s *space) current(v int) *term.Term { return s.at(2 * v) }

func (s *space) temporary(v int) *term.Term { return s.at(2*v + 1) }

func termsOf(vars []int, name func(v int) *term.Term) []*term.Term {
	terms := make([]*term.Term, len(vars))
	for i, v := range vars {
		terms[i] = name(v)
	}
	return terms
}

func (s *space) region(state domain.State, vars ...[]int) *product {
	if state == nil {
		return nil
	}
	return &product{s, state, slices.Compact(slices.Sorted(slices.Values(slices.Concat(vars...))))}
}

func (p *product) Meet(constraints ...linear.Constraint) *product {
	if p == nil {
		return nil
	}
	state, vars := p.state, []int(nil)
	for _, c := range constraints {
		state = p.domain.Assume(state, c.Formula(p.current), domain.Alone{})
		for _, s := range c.Expr.Summands {
			vars = append(vars, s.Var)
		}
	}
	return p.region(state, p.vars, vars)
}

func (p *product) Join(q *product) *product {
	if p == nil || q == nil {
		return cmp.Or(p, q)
	}
	return p.region(p.domain.Join(p.state, q.state), p.vars, q.vars)
}

func (p *product) Intersect(q *product) *product {
	return p.region(p.domain.Meet(p.state, q.state), p.vars, q.vars)
}

func (p *product) Leq(q *product) bool { return p == nil || q != nil && p.domain.Leq(p.state, q.state) }

// Widen offers the hints about single variables as thresholds.
func (p *product) Widen(q *product, round int, hints []linear.Constraint) *product {
	thresholds := func(v *term.Term) (stops []num.Int) {
		for _, c := range hints {
			if s := c.Expr.Summands; len(s) == 1 && p.current(s[0].Var) == v {
				stops = append(stops, c.Expr.Const.Neg().Quo(s[0].Coeff))
			}
		}
		return num.Ascending(stops)
	}
	return p.region(p.domain.Widen(p.state, q.state, domain.Widening{Round: round, Thresholds: thresholds}), p.vars, q.vars)
}

func (p *product) Range(e linear.Expr) intset.Set {
	return p.domain.Facts(p.state, e.Linear(p.current).Term())
}

func (p *product) Forget(drop func(v int) bool) *product {
	kept := slices.DeleteFunc(slices.Clone(p.vars), drop)
	return p.region(p.domain.Project(p.state, termsOf(kept, p.current)), kept)
}

// Image returns the state in which variable i has the value of outputs[i].
func (p *product) Image(outputs []linear.Expr) *product {
	state, vars := p.state, make([]int, len(outputs))
	for i, e := range outputs {
		state, vars[i] = p.domain.Assign(state, p.temporary(i), e.Linear(p.current).Term(), domain.Alone{}), i
	}
	next := termsOf(vars, p.temporary)
	return p.region(p.domain.Rename(p.domain.Project(state, next), next, termsOf(vars, p.current)), vars)
}

func (p *product) Rename(name func(v int) int) *product {
	vars := make([]int, len(p.vars))
	for i, v := range p.vars {
		vars[i] = name(v)
	}
	between := termsOf(p.vars, p.temporary)
	state := p.domain.Rename(p.state, termsOf(p.vars, p.current), between)
	return p.region(p.domain.Rename(state, between, termsOf(vars, p.current)), vars)
}

func (p *product) Formula(name func(v int) *term.Term) *term.Term {
	own := termsOf(p.vars, p.current)
	return term.Bind(own, termsOf(p.vars, name)).Apply(p.domain.Formula(p.state, own))
}
