package template

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/linear"
	"bicorn/logic/term"
)

// A loop may end on an equation of three variables, as s[i] ends a string where s + i == nul. Until then it passes no bound
// that a join could keep. So the sides of such an equation are templates from the start.

// maxEnds bounds those of one join.
const maxEnds = 4

// endsOf returns the difference of the sides of each such equation in p.
func endsOf(p *cfg.Program) (ends []linear.Expr) {
	var terms []*term.Term
	for _, n := range p.Nodes {
		terms = append(terms, n.Terms()...)
	}
	for _, eq := range term.Collect(func(t *term.Term) bool { return t.Op == term.OpEq && t.IsComparison() }, terms...) {
		parts, end := term.Linearize(term.Sub(eq.Args[0], eq.Args[1])).Summands, linear.Expr{}
		for _, part := range parts {
			if part.Atom.Op == term.OpVar {
				end = end.Plus(part.Coeff, linear.Var(int(part.Atom.Index)))
			}
		}
		if len(parts) == 3 && len(end.Summands) == 3 && !slices.ContainsFunc(ends, func(e linear.Expr) bool { return equal(e, end) }) {
			ends = append(ends, end)
		}
	}
	return ends
}

// endsWithin returns both signs of those whose variables the cell has.
func (j *joining) endsWithin() (templates []linear.Expr) {
	isForeign := func(t linear.Summand) bool { return !slices.Contains(j.vars, j.byID[t.Var]) }
	for _, end := range j.ends {
		if len(templates) < 2*maxEnds && !slices.ContainsFunc(end.Summands, isForeign) {
			templates = append(templates, end, end.Neg())
		}
	}
	return templates
}
