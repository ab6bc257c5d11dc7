package termination

import (
	"cmp"
	"context"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/chc"
	"bicorn/logic/inductive"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// byAge looks for a ranking over the numbers of objects, which tell their age. It splits states by which pointers are null,
// and keeps of a step only how those numbers compare, as size-change termination does (Lee, Jones and Ben-Amram, POPL 2001).
type byAge struct{}

func (byAge) String() string { return "ranking lists" }

func (byAge) apply(ctx context.Context, s *search, f *task) {
	if s.Image.Counter() == nil {
		return
	}
	s.proposeLists(ctx)
	ts := tests{}
	for point, vars := range f.steering {
		for _, v := range vars {
			if s.original(v).IsObject {
				ts.add(point, term.Le(v, term.Num(0)))
			}
		}
	}
	p := s.newPartition(f, ts)
	p.onlyAges = true
	p.rankCases(ctx, 1)
}

// original returns the variable of a term of a signature, or the one of which that is the entry copy.
func (s *search) original(v *term.Term) *cfg.Var {
	x := s.Program.VarOf(v)
	return cmp.Or(x.CopyOf, x)
}

// proposeLists offers those of the image's guesses that are inductive together. Once that is done, it does nothing.
func (s *search) proposeLists(ctx context.Context) {
	if s.knowsLists {
		return
	}
	candidates := map[*chc.Pred][]*term.Term{}
	for _, p := range s.Rules.Preds {
		candidates[p] = s.Image.Guesses(s.Node(p))
	}
	m := inductive.Sift(s.Rules.Clauses, candidates, func(rule *chc.Clause, premises chc.Model, goals []*term.Term) []*term.Term {
		s.solver.Push()
		defer s.solver.Pop()
		s.solver.Assert(linearized(s.Known().And(premises).Premise(rule)))
		return s.implied(ctx, goals, func(goal *term.Term) *term.Term { return linearized(rule.Head.Of(goal)) })
	})
	s.knowsLists = ctx.Err() == nil
	_ = s.Propose("lists", m, s.Left()/4) // if that fails, no ranking is found
}

// implied returns those of goals whose meaning follows from what the solver holds.
func (s *search) implied(ctx context.Context, goals []*term.Term, meaning func(*term.Term) *term.Term) []*term.Term {
	meanings := term.Bind(goals, term.Map(meaning, goals))
	for len(goals) > 0 && ctx.Err() == nil {
		all := term.And(term.Map(func(goal *term.Term) *term.Term { return meanings[goal] }, goals)...)
		result, env := s.solver.Solve(term.Not(all), term.Vars(all)...)
		if result == smt.Unsat {
			return goals
		} else if result != smt.Sat {
			break
		}
		goals = slices.DeleteFunc(goals, func(goal *term.Term) bool { return !env.Holds(meanings[goal]) })
	}
	return nil
}

// ages returns how the numbers of objects compare, before and after a rule, under a condition and what the solver holds.
func (p *partition) ages(ctx context.Context, rule *chc.Clause, after []*term.Term, condition *term.Term) *term.Term {
	numbers := []*term.Term{term.Num(0)}
	add := func(point *chc.Pred, values []*term.Term) {
		for i, v := range p.cycle.steering[point] {
			if x := p.original(v); x.IsObject || x == p.Image.Counter() {
				numbers = append(numbers, values[i])
			}
		}
	}
	add(rule.Body[0].Pred, p.cycle.steered(rule.Body[0]))
	add(rule.Head.Pred, after)
	var comparisons []*term.Term
	for i, a := range numbers {
		for _, b := range numbers[:i] {
			comparisons = append(comparisons, term.Le(a, b), term.Lt(a, b), term.Le(b, a), term.Lt(b, a))
		}
	}
	p.solver.Push()
	defer p.solver.Pop()
	p.solver.Assert(condition)
	return term.And(p.implied(ctx, comparisons, func(t *term.Term) *term.Term { return t })...)
}
