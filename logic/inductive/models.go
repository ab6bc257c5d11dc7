package inductive

import (
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// ByModels is Subset for many candidates that can be evaluated: each model that the solver finds for a rule
// drops all those that it breaks. Known is an invariant that may be assumed. The solver holds no assertions.
// Where it runs out of time, it is asked for each candidate alone.
func ByModels(s *smt.Solver, clauses []*chc.Clause, known chc.Model, candidates map[*chc.Pred][]*term.Term) chc.Model {
	proved := map[*chc.Clause]*term.Term{} // the premise under which each rule was last sifted
	unchanged := func(rules []*chc.Clause, premises, _ chc.Model) (done []bool) {
		for _, rule := range rules {
			done = append(done, proved[rule] != nil && term.Equal(proved[rule], premises.Premise(rule)))
		}
		return done
	}
	return subset(clauses, candidates, unchanged, func(rule *chc.Clause, premises chc.Model, goals []*term.Term) []*term.Term {
		s.Push()
		defer s.Pop()
		s.Assert(known.Premise(rule))
		premises = premises.And(nil)
		broken := func(goal *term.Term) (smt.Result, term.Env) {
			premises[rule.Head.Pred] = term.And(goals...)
			body := premises.Premise(&chc.Clause{Body: rule.Body, Constraint: term.True})
			return s.Solve(term.And(body, term.Not(rule.Head.Of(goal))), rule.Head.Args...)
		}
		for before := len(goals) + 1; len(goals) < before; {
			before = len(goals)
			switch result, values := broken(term.And(goals...)); result {
			case smt.Sat:
				if goals = holdingAt(*rule.Head, values, goals); len(goals) == before {
					return nil // the solver and the evaluator differ, as they may on bit operations
				}
			case smt.Unknown:
				goals = slices.DeleteFunc(slices.Clone(goals), func(goal *term.Term) bool {
					result, _ := broken(goal)
					return result != smt.Unsat
				})
			}
		}
		proved[rule] = premises.Premise(rule)
		return goals
	})
}

// holdingAt returns the goals that are true of an atom whose arguments have these values.
func holdingAt(a chc.Atom, values term.Env, goals []*term.Term) []*term.Term {
	state := term.Env{}
	for i, v := range a.Pred.Params {
		state[v] = values[a.Args[i]]
	}
	eval := state.Evaluator()
	return slices.DeleteFunc(goals, func(goal *term.Term) bool {
		holds, err := eval(goal)
		return err != nil || !holds.IsTrue()
	})
}
