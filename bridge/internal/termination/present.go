package termination

import (
	"slices"

	"bicorn/bridge/internal/termination/ranking"
	"bicorn/kernel"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// presentations returns forms of r, the most readable first. That one lacks the cases in which the cycle ends at a head, the
// tests that do not tell the others apart, and common factors. Each of those can spoil a ranking, so the last form is r as it was found.
func (p *partition) presentations(r ranking.Ranking) []kernel.Ranking {
	shown := slices.DeleteFunc(slices.Clone(p.cases), func(c *stateCase) bool {
		return !c.Head || !slices.ContainsFunc(p.edges, func(e *ranking.Edge) bool { return e.From == &c.Node })
	})
	found := p.ranking(r)
	var exact, short kernel.Ranking
	for k, c := range p.cases {
		rank := found[k]
		if !slices.Contains(shown, c) {
			if !c.Head {
				exact, short = append(exact, rank), append(short, rank)
			}
			continue
		}
		for i, f := range r[&c.Node] {
			if f.Because == nil && len(shown) == len(p.cycle.Heads) {
				f.Because = p.boundsWithin(r, i)
			}
			rank.Tuple[i] = p.function(f)
		}
		rank.When = pruned(c.when, func(when *term.Term) bool { return p.solver.Valid(term.Implies(when, c.when)) })
		exact, short = append(exact, rank), append(short, kernel.Rank{At: rank.At, When: p.distinguishing(c, shown), Tuple: rank.Tuple})
	}
	if len(shown) == 1 {
		return []kernel.Ranking{divided(short), short, exact, found}
	}
	return []kernel.Ranking{short, exact, found}
}

// divided splits each place whose coefficients have a common factor into its quotient by that, and the constant remainder.
func divided(r kernel.Ranking) kernel.Ranking {
	split := slices.Clone(r)
	for k := range split {
		split[k].Tuple = nil
	}
	for i := range r[0].Tuple {
		var factor num.Int
		for _, rank := range r {
			for _, s := range term.Linearize(rank.Tuple[i].Term).Summands {
				factor = num.GCD(factor, s.Coeff)
			}
		}
		for k, rank := range r {
			places := []kernel.Function{rank.Tuple[i]}
			if form := term.Linearize(places[0].Term); num.Of(1).Less(factor) {
				for j, s := range form.Summands {
					form.Summands[j].Coeff = s.Coeff.Quo(factor)
				}
				places[0].Term = positiveFirst(term.Linear{Const: form.Const.Div(factor), Summands: form.Summands})
				places = append(places, kernel.Function{Term: term.Const(form.Const.Mod(factor))})
			}
			split[k].Tuple = append(split[k].Tuple, places...)
		}
	}
	return split
}

func positiveFirst(form term.Linear) *term.Term {
	slices.SortStableFunc(form.Summands, func(a, b term.Summand) int { return b.Coeff.Sign() - a.Coeff.Sign() })
	return form.Term()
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
func (s *search) function(f ranking.Function) kernel.Function {
	shown := kernel.Function{Term: positiveFirst(term.Linearize(f.Term)), Phase: f.Phase}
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
