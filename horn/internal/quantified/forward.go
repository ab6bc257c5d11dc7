package quantified

import (
	"slices"

	"bicorn/horn/internal/logic"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// maxFacts bounds the guesses that travel forward to one place.
const maxFacts = 12

// goForward returns guesses from what the clauses assume of all elements, and from what the past rounds of each loop did.
// They serve where a query is about numbers that depend on the elements, such as their sum.
func (s *search) goForward() map[*chc.Pred][]*term.Term {
	sets, facts := map[*place]*term.Set{}, map[*chc.Pred][]*term.Term{}
	var add func(at *place, fact *term.Term)
	add = func(at *place, fact *term.Term) {
		if sets[at] == nil {
			sets[at] = &term.Set{}
		}
		if fact == nil || len(sets[at].Terms) == maxFacts {
			return
		}
		if _, isNew := sets[at].Add(at.Normal(fact)); isNew {
			facts[at.pred] = append(facts[at.pred], term.Forall(indices, at.Normal(fact)))
			for _, e := range at.outOf {
				add(e.to, e.carry(fact))
			}
		}
	}
	for _, p := range s.system.Preds {
		at := s.places[p]
		for _, e := range at.into {
			for _, l := range term.Conjuncts(e.guard) {
				if l.Op == term.OpForall && len(l.Bound()) <= len(indices) && !slices.ContainsFunc(l.Bound(), func(v *term.Term) bool { return v.Sort != term.Int }) {
					add(at, e.carry(l.Instance(indices[:len(l.Bound())]...)))
				}
			}
		}
		for _, e := range at.loops {
			for _, fact := range e.pastRounds() {
				add(at, fact)
			}
		}
	}
	return facts
}

// pastRounds returns guesses over one index: that each round so far has left the element that it wrote or tested as it was then.
func (e *edge) pastRounds() (facts []*term.Term) {
	at, k := e.from, indices[0]
	left, stored := term.Conjuncts(e.guard), term.Binding{}
	for _, access := range e.frontiers {
		if access.Op == term.OpStore && arrayOf(access).Sort == access.Sort {
			element, value := term.Select(arrayOf(access), access.Args[1]), access.Args[2]
			if value.Op == term.OpVar && !at.params[value] {
				stored[value] = element
			} else {
				left = append(left, term.Eq(element, value))
			}
		}
	}
	for _, l := range term.Map(stored.Substituter(), left) {
		counters := term.Collect(e.isCounter, term.Collect(isRead, l)...)
		if counters == nil || !at.params.Coverer()(l) {
			continue
		}
		i := counters[0]
		for _, first := range at.firstValues(i) {
			past := term.And(e.leadsTo(i, first, k), term.Not(e.leadsTo(i, i, k)))
			facts = append(facts, term.Implies(past, e.inRound(i, k).Apply(l)))
		}
	}
	return facts
}

// carry returns a guess about the end of e from a fact at its start, or nil. A variable that e does not pass on,
// such as the counter of a loop that has ended, is taken to be at a bound that e tests.
func (e *edge) carry(fact *term.Term) *term.Term {
	bounds := term.Binding{}
	for _, l := range logic.Atoms(logic.NewNormalizer().Normal(e.guard)) {
		if !l.IsComparison() || mentions(l, isRead) {
			continue
		}
		gap := term.Linearize(term.Sub(l.Args[0], l.Args[1]))
		for _, s := range gap.Summands {
			if v := s.Atom; v.Op == term.OpVar && s.Coeff.Abs().Is(1) && bounds[v] == nil && !slices.Contains(e.next, v) {
				bounds[v] = term.Linearize(term.Sub(v, term.Mul(term.Const(s.Coeff), gap.Term()))).Term()
			}
		}
	}
	return e.asParams(bounds.Apply(fact), nil)
}

// asParams returns t over the parameters at the end of e, other than one, or nil if e does not pass on all its variables.
func (e *edge) asParams(t, except *term.Term) *term.Term {
	names := term.Binding{}
	for i, v := range e.to.pred.Params {
		if v != except && e.next[i].Op == term.OpVar {
			names[e.next[i]] = v
		}
	}
	if slices.ContainsFunc(term.Vars(t), func(v *term.Term) bool { return names[v] == nil && !isIndex(v) }) {
		return nil
	}
	return names.Apply(t)
}
