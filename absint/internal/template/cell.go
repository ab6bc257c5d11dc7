package template

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/intset"
	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A cell is a convex set of valuations of some variables. Its expressions are over their IDs.
type cell struct {
	vars   []*cfg.Var
	ranges []intset.Set
	// equations has for each variable, if those before determine it, an expression that is 0.
	equations   []linear.Expr
	rows        []linear.Expr // none is negative
	congruences []congruence

	start *state // has just these valuations
	// steps has what a round of the loop has been seen to leave unchanged, such as p + n where p++ goes with n--.
	steps              []linear.Expr
	growths, widenings int
}

// image returns e, which is over IDs, in terms of the symbols of s.
func (a *analysis) image(s *state, e linear.Expr) linear.Expr {
	if len(e.Summands) == 1 && e.Summands[0].Coeff.Is(1) {
		return s.get(a.byID[e.Summands[0].Var].Term).Shift(e.Const)
	}
	value, _ := e.Map(func(id int) (linear.Expr, bool) { return s.get(a.byID[id].Term), true })
	return value
}

// enter gives the variables of c new values in s, within c. It returns the rows that this needed.
func (a *analysis) enter(s *state, c *cell) (needed []linear.Expr) {
	for i, v := range c.vars {
		e := c.equations[i]
		if isConstant(e) {
			s.set(v.Term, s.fresh(c.ranges[i]))
			continue
		}
		own := e.Summands[slices.IndexFunc(e.Summands, func(t linear.Summand) bool { return t.Var == v.ID })]
		others := a.image(s, e.Substitute(own, linear.Expr{}))
		value, rest := split(others, own.Coeff.Neg())
		if value.Const = rest.Const.Quo(own.Coeff.Neg()); !isConstant(rest) {
			value = s.fresh(c.ranges[i])
			s.equate(others.Plus(own.Coeff, value))
		}
		s.set(v.Term, value)
		s.confine(value, c.ranges[i])
	}
	for _, row := range c.rows {
		if e := a.image(s, row); !s.entails(e) {
			if s.require(e); isRate(row) {
				s.steep = append(s.steep, e)
			}
			needed = append(needed, row)
		}
	}
	return needed
}

// includes reports whether c is known to hold all of s.
func (a *analysis) includes(c *cell, s *state) bool {
	for i, v := range c.vars {
		value, f := s.get(v.Term), c.ranges[i]
		if f.HasLo && !s.entails(value.Shift(f.Lo.Neg())) || f.HasHi && !s.entails(value.Neg().Shift(f.Hi)) ||
			!f.Modulus.IsZero() && !s.rangeOf(value).Leq(intset.Congruent(f.Residue, f.Modulus)) {
			return false
		}
		if e := a.image(s, c.equations[i]); !s.entails(e) || !s.entails(e.Neg()) {
			return false
		}
	}
	return !slices.ContainsFunc(c.rows, func(row linear.Expr) bool { return !s.entails(a.image(s, row)) }) &&
		!slices.ContainsFunc(c.congruences, func(g congruence) bool { return !a.isCongruent(s, g) })
}

// conjuncts returns those of c, over the terms that name gives its variables.
func (c *cell) conjuncts(name func(id int) *term.Term) (parts []*term.Term) {
	for i, v := range c.vars {
		if parts = append(parts, term.Conjuncts(c.ranges[i].Formula(name(v.ID)))...); !isConstant(c.equations[i]) {
			parts = append(parts, linear.Constraint{Expr: c.equations[i]}.Formula(name))
		}
	}
	for _, row := range c.rows {
		parts = append(parts, linear.Constraint{Expr: row, Test: linear.NonNegative()}.Formula(name))
	}
	for _, g := range c.congruences {
		parts = append(parts, g.formula(name))
	}
	return parts
}

// A span is a set of vectors in echelon form, each with the combination of variables that it stands for.
type span map[int]combination

type combination struct{ vector, of linear.Expr }

// reduce takes from c all that the span can make.
func (p span) reduce(c combination) combination {
	for !isConstant(c.vector) {
		lead := c.vector.Summands[len(c.vector.Summands)-1]
		pivot, ok := p[lead.Var]
		if !ok {
			break
		}
		k := pivot.vector.Summands[len(pivot.vector.Summands)-1].Coeff
		g := num.GCD(k, lead.Coeff)
		own, other := k.Abs().Quo(g), lead.Coeff.Quo(g).Mul(num.Of(int64(-k.Sign())))
		c = combination{scaled(own, c.vector).Plus(other, pivot.vector), scaled(own, c.of).Plus(other, pivot.of)}
	}
	return c
}

// add returns an expression over variables that is 0 if the span can make the vector of v, which it otherwise gains.
func (p span) add(v *cfg.Var, vector linear.Expr) linear.Expr {
	c := p.reduce(combination{vector, linear.Var(v.ID)})
	if !isConstant(c.vector) {
		p[c.vector.Summands[len(c.vector.Summands)-1].Var] = c
		return linear.Expr{}
	}
	return linear.Constraint{Expr: c.of.Shift(c.vector.Const.Neg())}.Normal().Expr
}

// formsOver returns the forms that s bounds and that are combinations of several of vars, over their IDs. Each is bounded from above.
func formsOver(s *state, vars []*cfg.Var) (forms []linear.Expr) {
	p, bounded := span{}, slices.Concat(s.rows, s.steep)
	for _, v := range vars {
		value := s.get(v.Term)
		if isConstant(value) {
			continue
		}
		if p.add(v, value); len(value.Summands) > 1 {
			for _, t := range value.Summands {
				bounded = append(bounded, linear.Var(t.Var), linear.Var(t.Var).Neg())
			}
		}
	}
	for _, e := range bounded {
		if c := p.reduce(combination{vector: s.resolve(e)}); isConstant(c.vector) && len(c.of.Summands) > 1 {
			forms = append(forms, c.of)
		}
	}
	return forms
}
