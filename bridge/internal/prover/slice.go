package prover

import (
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// slice returns queries with the rules of the nearest predicates that they depend on, at most limit
// of them. In place of any other predicate stands what is known of it, so a model of the slice holds
// in the whole system, but a refutation does only if exact is true.
func (v *Prover) slice(queries []*chc.Clause, limit int) (system *chc.System, exact bool) {
	system, exact = &chc.System{}, true
	inside := map[*chc.Pred]bool{}
	for work := slices.Clone(queries); len(work) > 0; work = work[1:] {
		c := work[0]
		var body []chc.Atom
		outside := []*term.Term{c.Constraint}
		for _, a := range c.Body {
			if !inside[a.Pred] && len(inside) < limit {
				inside[a.Pred], system.Preds, work = true, append(system.Preds, a.Pred), append(work, v.Into(a.Pred)...)
			}
			if inside[a.Pred] {
				body = append(body, a)
			} else {
				outside = append(outside, v.Known().At(a))
			}
		}
		if len(body) < len(c.Body) {
			c, exact = &chc.Clause{Body: body, Constraint: term.And(outside...), Head: c.Head, Note: c.Note}, false
		}
		system.Clauses = append(system.Clauses, c)
	}
	// The order of the program suits the engines better than that of this search.
	slices.SortFunc(system.Preds, func(a, b *chc.Pred) int { return v.Encoding.Node(a).ID - v.Encoding.Node(b).ID })
	rank := func(c *chc.Clause) int {
		if c.IsQuery() {
			return len(v.Encoding.Program.Nodes)
		}
		return v.Encoding.Node(c.Head.Pred).ID
	}
	slices.SortStableFunc(system.Clauses, func(a, b *chc.Clause) int { return rank(a) - rank(b) })
	return system, exact
}
