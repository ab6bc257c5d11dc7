package words

import (
	"bicorn/logic/intset"
	"bicorn/logic/term"
)

// Ranges returns the bounds that the conjuncts of a formula put on its variables, directly or by equations.
func Ranges(formula *term.Term) map[*term.Term]Range {
	sets := map[*term.Term]intset.Set{}
	var equations []term.Linear
	for _, c := range term.Conjuncts(formula) {
		if !c.IsComparison() {
			continue
		}
		l := term.Linearize(term.Sub(c.Args[0], c.Args[1]))
		if c.Op == term.OpLt {
			l.Const = above(l.Const)
		}
		switch {
		case c.Op == term.OpEq:
			equations = append(equations, l)
		case len(l.Summands) == 1 && l.Summands[0].Coeff.Is(1):
			sets[l.Summands[0].Atom] = sets[l.Summands[0].Atom].Meet(intset.AtMost(l.Const.Neg()))
		case len(l.Summands) == 1 && l.Summands[0].Coeff.Is(-1):
			sets[l.Summands[0].Atom] = sets[l.Summands[0].Atom].Meet(intset.AtLeast(l.Const))
		}
	}
	found := map[*term.Term]Range{}
	for v, s := range sets {
		if v.Op == term.OpVar && s.HasLo && s.HasHi && !s.IsEmpty() && (Range{s.Lo, s.Hi}).Type().Width <= term.MaxWidth {
			found[v] = Range{s.Lo, s.Hi}
		}
	}
	for before := -1; before < len(found); {
		before = len(found)
		known := bounds{}
		for v, r := range found {
			known[v] = &r
		}
		for _, l := range equations {
			if v, r := known.solve(l); r != nil && r.Type().Width <= term.MaxWidth {
				found[v], known[v] = *r, r
			}
		}
	}
	return found
}

// solve returns the range that l = 0 gives to its one variable that has none.
func (b bounds) solve(l term.Linear) (*term.Term, *Range) {
	for _, s := range l.Summands {
		if s.Atom.Op == term.OpVar && b[s.Atom] == nil && s.Coeff.Abs().Is(1) {
			return s.Atom, b.of(term.Linearize(term.Sub(s.Atom, term.Mul(term.Const(s.Coeff), l.Term()))).Term())
		}
	}
	return nil, nil
}
