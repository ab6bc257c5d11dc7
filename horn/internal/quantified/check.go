package quantified

import (
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/inductive"
	"bicorn/logic/instances"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// inductive returns those guesses that the rules preserve together.
func (s *search) inductive(guesses map[*chc.Pred][]*term.Term) chc.Model {
	return inductive.Sift(s.system.Clauses, guesses, s.sieve)
}

// broken returns the condition that a guess fails at the head of c, at the shared indices.
func broken(c *chc.Clause, guess *term.Term) *term.Term {
	if guess = c.Head.Of(guess); guess.Op == term.OpForall {
		guess = guess.Instance(guess.Bound()...)
	}
	return term.Not(guess)
}

// sieve returns the goals that premises at the body of c imply at its head. Each model of the solver rules out all that it breaks.
func (s *search) sieve(c *chc.Clause, premises chc.Model, goals []*term.Term) []*term.Term {
	doubts := term.Map(func(goal *term.Term) *term.Term { return broken(c, goal) }, goals)
	s.solver.Push()
	defer s.solver.Pop()
	s.solver.Assert(instances.Weaken(premises.And(s.known).Premise(c), slices.Clone(doubts)...))
	for len(goals) > 0 {
		result, env := s.solver.Solve(term.Or(doubts...), doubts...)
		if result == smt.Unsat {
			break
		}
		if !slices.ContainsFunc(doubts, func(doubt *term.Term) bool { return env[doubt].IsTrue() }) {
			return nil
		}
		var kept, open []*term.Term
		for i, doubt := range doubts {
			if !env[doubt].IsTrue() {
				kept, open = append(kept, goals[i]), append(open, doubt)
			}
		}
		goals, doubts = kept, open
	}
	return goals
}

// proof returns the part of the invariant m that it takes to exclude the queries, or nil if all of it does not.
func (s *search) proof(m chc.Model) chc.Model {
	type obligation struct {
		clause *chc.Clause
		doubt  *term.Term
	}
	var work []obligation
	byHead, needed, part := s.system.ByHead(), map[*chc.Pred]*term.Set{}, chc.Model{}
	for _, c := range byHead[nil] {
		work = append(work, obligation{c, term.True})
	}
	for ; len(work) > 0; work = work[1:] {
		used, ok := s.core(work[0].clause, m, work[0].doubt)
		if !ok && work[0].clause.IsQuery() {
			return nil
		} else if !ok {
			return m // this step took matches with another goal
		}
		for _, u := range used {
			if needed[u.pred] == nil {
				needed[u.pred] = &term.Set{}
			}
			if _, isNew := needed[u.pred].Add(u.formula); isNew {
				part[u.pred] = term.And(part.Def(u.pred), u.formula)
				for _, c := range byHead[u.pred] {
					work = append(work, obligation{c, broken(c, u.formula)})
				}
			}
		}
	}
	return part
}

// A premise is a conjunct of the definition of a predicate.
type premise struct {
	pred    *chc.Pred
	formula *term.Term
}

// core returns conjuncts of m that contradict doubt at the body of c, and whether there are such.
func (s *search) core(c *chc.Clause, m chc.Model, doubt *term.Term) (used []premise, ok bool) {
	var switches []*term.Term
	meanings, parts := map[*term.Term]premise{}, []*term.Term{s.known.Premise(c), doubt}
	for _, a := range c.Body {
		for _, conjunct := range term.Conjuncts(m.Def(a.Pred)) {
			on := term.NewVar("on", term.Bool)
			switches, meanings[on], parts = append(switches, on), premise{a.Pred, conjunct}, append(parts, term.Implies(on, a.Of(conjunct)))
		}
	}
	s.solver.Push()
	defer s.solver.Pop()
	s.solver.Assert(instances.Weaken(term.And(parts...)))
	if s.solver.Check(switches...) != smt.Unsat {
		return nil, false
	}
	for _, on := range s.solver.Core() {
		used = append(used, meanings[on])
	}
	return used, true
}
