package schedule

import (
	"context"
	"maps"
	"slices"
	"time"

	"bicorn/horn/internal/logic"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// manyInlined is the number of inlined predicates from which it pays to simplify a model before its way back.
const manyInlined = 8

// check carries the answer of a slot back to the given system, and checks it there.
func (s *scheduler) check(ctx context.Context, slot Slot, answer chc.Answer) chc.Answer {
	defer s.spend("check", time.Now())
	view := s.view(ctx, slot)
	if answer.Status == chc.Sat && view.Inlined() >= manyInlined {
		answer.Model = s.withoutResidues(ctx, view.System, answer.Model)
	}
	answer, err := view.back(ctx, answer)
	switch {
	case err != nil:
	case answer.Status == chc.Sat:
		answer.Model = answer.Model.And(s.known)
		err = s.checkModel(ctx, s.system.Clauses, answer.Model)
	default:
		err = kernel.CheckRefutation(ctx, s.Z3, s.system, answer.Refutation)
	}
	if err != nil {
		return chc.GiveUp("its evidence was rejected: " + err.Error())
	}
	return answer
}

// withoutResidues drops the congruences of m if it can do without them. The way back gives each
// inlined predicate a shifted copy, and Z3 is slow to relate those.
func (s *scheduler) withoutResidues(ctx context.Context, system *chc.System, m chc.Model) chc.Model {
	isFree := func(t *term.Term) bool {
		return term.Collect(func(u *term.Term) bool { return u.Op == term.OpMod || u.Op == term.OpRem }, t) == nil
	}
	weaker := maps.Clone(m)
	for p, def := range m {
		if !isFree(def) {
			weaker[p] = logic.Retain(def, isFree)
		}
	}
	if maps.Equal(weaker, m) || s.checkModel(ctx, system.Clauses, weaker) != nil {
		return m
	}
	return weaker
}

func (s *scheduler) checkModel(ctx context.Context, clauses []*chc.Clause, m chc.Model) error {
	solver, err := s.Z3.Start(ctx)
	if err != nil {
		return err
	}
	defer solver.Close()
	return kernel.CheckModel(solver, &chc.System{Clauses: clauses}, m)
}

// invariant returns what the engines have shared as a checked model of the given rules, or nil.
func (s *scheduler) invariant(ctx context.Context) chc.Model {
	defer s.spend("check", time.Now())
	m, version := s.simple.lemmas.Invariant()
	if version == 0 {
		return nil
	}
	var err error
	for v := s.simple; v != nil && err == nil; v = v.source {
		m, err = v.toSource(ctx, m)
	}
	if m = m.And(s.known); err != nil || s.checkModel(ctx, slices.DeleteFunc(slices.Clone(s.system.Clauses), (*chc.Clause).IsQuery), m) != nil {
		return nil
	}
	return m
}
