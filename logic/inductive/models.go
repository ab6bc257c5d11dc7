package inductive

import (
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// ByModels is Subset for many candidates that can be evaluated: each model that the solver finds for a rule
// drops all those that it breaks. Known is an invariant that may be assumed. The solver holds no assertions.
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
		head := rule.Head
		for premises = premises.And(nil); len(goals) > 0; {
			premises[head.Pred] = term.And(goals...)
			result, values := s.Solve(premises.Violation(&chc.Clause{Body: rule.Body, Constraint: term.True, Head: head}), head.Args...)
			if result == smt.Unsat {
				proved[rule] = premises.Premise(rule)
				break
			}
			state := term.Env{}
			for i, v := range head.Pred.Params {
				state[v] = values[head.Args[i]]
			}
			eval, before := state.Evaluator(), len(goals)
			goals = slices.DeleteFunc(goals, func(goal *term.Term) bool {
				if result != smt.Sat {
					return true
				}
				holds, err := eval(goal)
				return err != nil || !holds.IsTrue()
			})
			if len(goals) == before { // the solver and the evaluator differ, as they may on bit operations
				return nil
			}
		}
		return goals
	})
}
