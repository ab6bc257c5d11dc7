package rewrite

import (
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// Slice keeps the clauses that could take part in a refutation, going by their predicates alone.
// On the way back, a predicate that nothing derives is false, and one that no query needs is true.
func (r *Rewriting) Slice() {
	needed := Cone(r.System)
	derivable := derivablePreds(needed)
	if len(derivable) == len(needed.Preds) {
		r.System = needed
		return
	}
	isEmpty := func(a chc.Atom) bool { return !derivable[a.Pred] }
	r.System = Cone(&chc.System{Preds: needed.Preds, Clauses: slices.DeleteFunc(needed.Clauses, func(c *chc.Clause) bool {
		return slices.ContainsFunc(c.Body, isEmpty)
	})})
	r.onModel(func(m chc.Model) {
		for _, p := range needed.Preds {
			if !derivable[p] {
				m[p] = term.False
			}
		}
	})
}

// Cone returns the queries of s and all that they depend on, in the order of s.
func Cone(s *chc.System) *chc.System {
	byHead, needed := s.ByHead(), map[*chc.Pred]bool{}
	for work := []*chc.Pred{nil}; len(work) > 0; work = work[1:] {
		for _, c := range byHead[work[0]] {
			for _, a := range c.Body {
				if !needed[a.Pred] {
					needed[a.Pred], work = true, append(work, a.Pred)
				}
			}
		}
	}
	part := &chc.System{}
	for _, p := range s.Preds {
		if needed[p] {
			part.Preds = append(part.Preds, p)
		}
	}
	for _, c := range s.Clauses {
		if c.IsQuery() || needed[c.Head.Pred] {
			part.Clauses = append(part.Clauses, c)
		}
	}
	return part
}

func derivablePreds(s *chc.System) map[*chc.Pred]bool {
	users, derivable, found := s.ByBody(), map[*chc.Pred]bool{}, map[*chc.Clause]int{}
	work := slices.DeleteFunc(slices.Clone(s.Clauses), func(c *chc.Clause) bool { return len(c.Body) > 0 })
	for ; len(work) > 0; work = work[1:] {
		head := work[0].Head
		if head == nil || derivable[head.Pred] {
			continue
		}
		derivable[head.Pred] = true
		for _, c := range users[head.Pred] {
			if found[c]++; found[c] == len(c.Body) {
				work = append(work, c)
			}
		}
	}
	return derivable
}
