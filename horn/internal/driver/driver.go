// Package driver makes an engine of a solver that knows nothing of shared invariants, bit operations or our
// derivations. It hands the solver strengthened and relaxed clauses, turns the ground facts of its refutation
// into a derivation, and runs it again when that was spurious or a stronger invariant is known.
package driver

import (
	"context"
	"errors"
	"time"

	"bicorn/horn/internal/rewrite"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// An Outcome is a model, or else the facts that derive false.
type Outcome struct {
	Model      chc.Model
	Refutation *Fact
}

// A Solver decides a system over the predicates of a problem.
type Solver struct {
	Attempt func(ctx context.Context, system *chc.System) (Outcome, error)
	// Exact leaves products and wrap-around to the solver. Otherwise it gets linear clauses.
	Exact bool
	// Patience is how long the first attempt goes on although a stronger invariant is known. It doubles with each restart.
	Patience time.Duration
}

// Solve runs attempts on p until one succeeds or no further one could.
func (s Solver) Solve(ctx context.Context, p *chc.Problem) chc.Answer {
	relaxed := relax(p.System, s.Exact)
	for patience := s.Patience; ; {
		invariant, version := p.Lemmas.Invariant()
		current, stop := untilOutdated(ctx, p.Lemmas, version, patience)
		strong := rewrite.New(invariant.Strengthen(relaxed.system()), p.Z3)
		if version > 0 {
			strong.Unwrap(current)
		}
		outcome, err := s.Attempt(current, instantiated(relaxed.wraps(strong.System)))
		outdated := current.Err() != nil
		stop()
		answer := chc.Answer{Status: chc.Sat, Model: outcome.Model.And(invariant)}
		if err == nil && outcome.Refutation != nil {
			answer, err = refute(ctx, p, relaxed, outcome.Refutation)
		}
		switch {
		case err == nil:
			return answer
		case ctx.Err() != nil:
			return chc.GiveUp(ctx.Err().Error())
		case outdated:
			patience *= 2
		case !errors.Is(err, errNoClause) || !relaxed.tighten():
			return chc.GiveUp(err.Error())
		}
	}
}

// untilOutdated returns a context that ends, after patience at the earliest, once lemmas has a newer invariant than version.
func untilOutdated(ctx context.Context, lemmas *chc.Lemmas, version int, patience time.Duration) (context.Context, func()) {
	ctx, stop := context.WithCancel(ctx)
	go func() {
		defer stop()
		select {
		case <-ctx.Done():
			return
		case <-time.After(patience):
		}
		select {
		case <-ctx.Done():
		case <-lemmas.Newer(version):
		}
	}()
	return ctx, stop
}

func refute(ctx context.Context, p *chc.Problem, relaxed *relaxation, root *Fact) (chc.Answer, error) {
	solver, err := p.Z3.Start(ctx)
	if err != nil {
		return chc.Answer{}, err
	}
	defer solver.Close()
	if err := ground(solver, p.System, root); err != nil {
		return chc.Answer{}, err
	}
	refutation, err := derive(p.System, root, relaxed.decider(solver))
	if err != nil && p.System.Theory().Has(term.Arrays|term.Datatypes) {
		// Z3 can print such values that do not fit, for steps that do.
		for _, f := range postorder(root) {
			if f.Atom != nil {
				f.Atom = &chc.Atom{Pred: f.Atom.Pred, Args: term.Copies(f.Atom.Pred.Params)}
			}
		}
		if ground(solver, p.System, root) == nil {
			refutation, err = derive(p.System, root, relaxed.decider(solver))
		}
	}
	return chc.Answer{Status: chc.Unsat, Refutation: refutation}, err
}
