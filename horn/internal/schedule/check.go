package schedule

import (
	"context"
	"io"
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
	if slot.doubts(answer.Status) {
		view = view.source
	}
	if answer.Status == chc.Sat && view.Inlined() >= manyInlined {
		answer.Model = s.withoutResidues(ctx, view.System, answer.Model)
	}
	answer, err := view.back(ctx, answer)
	if err == nil && answer.Status == chc.Sat {
		answer.Model = answer.Model.And(s.known)
	}
	if err == nil {
		err = s.certify(ctx, &answer)
	}
	if err != nil {
		return chc.GiveUp("its evidence was rejected: " + err.Error())
	}
	return answer
}

// certify has the kernel check an answer about the given system, and sets its Certify.
func (s *scheduler) certify(ctx context.Context, a *chc.Answer) error {
	model, refutation := a.Model, a.Refutation
	if a.Status == chc.Unsat {
		a.Certify = func(ctx context.Context, w io.Writer, about ...string) error {
			return kernel.WriteRefutation(ctx, w, s.Z3, about, s.system, refutation)
		}
		return kernel.CheckRefutation(ctx, s.Z3, s.system, refutation)
	}
	checker, err := s.checkModel(ctx, s.system.Clauses, model)
	a.Certify = func(_ context.Context, w io.Writer, about ...string) error {
		return checker.Write(w, about, s.system, model)
	}
	return err
}

// confirm turns a doubtful answer about an image into one about its source, while the other engines go on.
// A model that falls short there is shared as an invariant.
func (s *scheduler) confirm(ctx context.Context, guess *view, answer chc.Answer) chc.Answer {
	answer, err := guess.answerToSource(ctx, answer)
	if err == nil && answer.Status == chc.Sat {
		if _, err = s.checkModel(ctx, guess.source.System.ByHead()[nil], answer.Model); err != nil && !s.NoInvariants {
			guess.source.lemmas.AddInvariant(answer.Model)
		}
	}
	if err != nil {
		return chc.GiveUp("its answer for an image of the clauses does not carry over")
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
	if maps.Equal(weaker, m) || !s.satisfies(ctx, system.Clauses, weaker) {
		return m
	}
	return weaker
}

// checkModel returns the checker too, which knows the lemmas that a certificate needs.
func (s *scheduler) checkModel(ctx context.Context, clauses []*chc.Clause, m chc.Model) (*kernel.Checker, error) {
	solver, err := s.Z3.Start(ctx)
	if err != nil {
		return nil, err
	}
	defer solver.Close()
	checker := &kernel.Checker{Solver: solver}
	return checker, checker.Check(clauses, nil, m)
}

func (s *scheduler) satisfies(ctx context.Context, clauses []*chc.Clause, m chc.Model) bool {
	_, err := s.checkModel(ctx, clauses, m)
	return err == nil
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
	if m = m.And(s.known); err != nil || !s.satisfies(ctx, slices.DeleteFunc(slices.Clone(s.system.Clauses), (*chc.Clause).IsQuery), m) {
		return nil
	}
	return m
}
