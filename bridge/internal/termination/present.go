package termination

import (
	"slices"

	"bicorn/bridge/internal/termination/ranking"
	"bicorn/logic/term"
)

// ranks returns the ranking at the heads for a reader: without the cases in which the cycle ends, the
// places that are the same constant in all others, and the tests that do not tell those others apart.
func (p *partition) ranks(r ranking.Ranking) (ranks []Rank) {
	shown := slices.DeleteFunc(slices.Clone(p.cases), func(c *stateCase) bool {
		return !c.Head || !slices.ContainsFunc(p.edges, func(e *ranking.Edge) bool { return e.From == &c.Node })
	})
	for _, c := range shown {
		rank := Rank{At: p.Node(c.point), When: p.distinguishing(c, shown)}
		for i, f := range r[&c.Node] {
			if f.Term.IsConst() && !slices.ContainsFunc(shown, func(d *stateCase) bool { return !term.Equal(r[&d.Node][i].Term, f.Term) }) {
				continue
			}
			if len(shown) == 1 {
				f.Term = term.Neg(ranking.Rounded(term.Linearize(term.Neg(f.Term))).Term())
			}
			if f.Because == nil && len(shown) == len(p.cycle.Heads) {
				f.Because = p.boundsWithin(r, i)
			}
			rank.Tuple = append(rank.Tuple, p.function(f))
		}
		ranks = append(ranks, rank)
	}
	return ranks
}

// boundsWithin returns what bounds a place of the tuple at the points other than the heads.
func (p *partition) boundsWithin(r ranking.Ranking, place int) (facts []*term.Term) {
	for _, c := range p.cases {
		if !c.Head {
			facts = append(facts, r[&c.Node][place].Because...)
		}
	}
	return facts
}

// function returns f with its positive summands first, and only the weakest of the reasons for its bound.
func (s *search) function(f ranking.Function) Function {
	form := term.Linearize(f.Term)
	slices.SortStableFunc(form.Summands, func(a, b term.Summand) int { return b.Coeff.Sign() - a.Coeff.Sign() })
	shown := Function{Term: form.Term(), Phase: f.Phase}
	if all := term.Or(f.Because...); f.Because != nil && all != term.True && !f.Term.IsConst() {
		shown.Bound = term.Not(pruned(term.Not(all), func(none *term.Term) bool { return s.solver.Valid(term.Implies(all, term.Not(none))) }))
		shown.Bound = term.Or(term.Disjuncts(shown.Bound)...)
	}
	return shown
}

// distinguishing returns enough of the condition of c to tell it from the other cases at its point.
func (p *partition) distinguishing(c *stateCase, shown []*stateCase) *term.Term {
	var others []*term.Term
	for _, other := range shown {
		if other != c && other.point == c.point {
			others = append(others, other.when)
		}
	}
	return pruned(c.when, func(when *term.Term) bool {
		return others == nil || p.solver.Valid(term.Not(term.And(when, term.Or(others...))))
	})
}

// pruned drops each conjunct of formula, last first, that is not needed to pass the test.
func pruned(formula *term.Term, passes func(*term.Term) bool) *term.Term {
	kept := term.Conjuncts(formula)
	for i := len(kept) - 1; i >= 0; i-- {
		if rest := slices.Delete(slices.Clone(kept), i, i+1); passes(term.And(rest...)) {
			kept = rest
		}
	}
	return term.And(kept...)
}
