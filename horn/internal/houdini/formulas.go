package houdini

import (
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/inductive"
	"bicorn/logic/term"
)

// formulaBudget bounds the work on one set of formulas, in units of oracle.spent, on top of unitsPerClause.
const formulaBudget = 1000

// hints returns what users and other engines have suggested, without what the sampled states refute.
// It is a source of candidates for [search.tryFormulas].
func (s *search) hints() map[*chc.Pred][]*term.Term {
	candidates := map[*chc.Pred][]*term.Term{}
	for _, p := range s.system.Preds {
		hints := term.Conjuncts(term.And(s.lemmas.Candidates(p)...))
		evaluate, refuted := compile(p.Params, hints), map[*term.Term]bool{}
		for _, state := range s.samples[p] {
			for i, holds := range evaluate(state) {
				refuted[hints[i]] = refuted[hints[i]] || holds.IsZero()
			}
		}
		if len(hints) > 0 {
			candidates[p] = slices.DeleteFunc(hints, func(hint *term.Term) bool { return refuted[hint] })
		}
	}
	return candidates
}

// tryFormulas keeps those candidates that are inductive together, and returns them as a model if they exclude the
// queries. Otherwise it shares them. Only the solver looks into a candidate, so they may be of any theory.
func (s *search) tryFormulas(candidates map[*chc.Pred][]*term.Term) chc.Model {
	if len(candidates) == 0 {
		return nil
	}
	for _, p := range s.system.Preds {
		if len(s.samples[p]) == 0 {
			candidates[p] = append(candidates[p], term.False) // no run reaches it
		}
	}
	known, _ := s.lemmas.Invariant()
	limit := s.spent + formulaBudget + unitsPerClause*len(s.system.Clauses)
	leadsTo := func(c *chc.Clause, premises chc.Model, goal *term.Term) bool {
		doubt := term.Not(goal)
		for _, b := range c.Body {
			doubt = term.And(premises.At(b), known.At(b), doubt)
		}
		return doubt == term.False || s.ctx.Err() == nil && s.spent <= limit && s.refutes(query{c, doubt})
	}
	m := inductive.Subset(s.system.Clauses, candidates, func(rules []*chc.Clause, premises, goals chc.Model) (proved []bool) {
		for _, c := range rules {
			proved = append(proved, leadsTo(c, premises, goals.At(*c.Head)))
		}
		return proved
	})
	if slices.ContainsFunc(s.system.Clauses, func(c *chc.Clause) bool { return c.IsQuery() && !leadsTo(c, m, term.False) }) {
		s.lemmas.AddInvariant(m)
		return nil
	}
	return m.And(known)
}
