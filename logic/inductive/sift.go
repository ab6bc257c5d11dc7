package inductive

import (
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// Sift is Subset for a caller that tests all the goals at the head of a rule at once, and returns those that it has proved.
func Sift(clauses []*chc.Clause, candidates map[*chc.Pred][]*term.Term, sift func(rule *chc.Clause, premises chc.Model, goals []*term.Term) []*term.Term) chc.Model {
	never := func(rules []*chc.Clause, _, _ chc.Model) []bool { return make([]bool, len(rules)) }
	last := map[*chc.Clause][]*term.Term{} // the premises under which each rule was sifted
	return subset(clauses, candidates, never, func(rule *chc.Clause, premises chc.Model, goals []*term.Term) []*term.Term {
		var body []*term.Term
		for _, a := range rule.Body {
			body = append(body, premises.Def(a.Pred))
		}
		if before, ok := last[rule]; len(goals) == 0 || ok && slices.Equal(before, body) {
			return goals
		}
		last[rule] = body
		return sift(rule, premises, goals)
	})
}
