// Package houdini proves Horn clauses safe by guessing and checking.
//
// The guesses come from the text of the clauses, from concrete runs and from other engines.
// They are linear and polynomial equalities, congruences, bounds and plain formulas, each for a whole
// predicate or for one of its phases. A solver then weakens them until they are inductive. For
//
//	L(0, 0).
//	L(x+1, x < 5000 ? y : y+1) :- L(x, y).
//
// runs only ever show y = 0. The guard x < 5000 marks off a phase, the solver finds the step from
// (4999, 0) that leaves it, and a short run from there yields y = x - 5000 for the second phase.
//
// The engine never refutes a system.
package houdini

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bicorn/horn/internal/sim"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// Engine is the guess-and-check engine.
type Engine struct{}

// Name returns "houdini".
func (Engine) Name() string { return "houdini" }

// totalBudget is the work after which no further attempt starts, in units of oracle.spent.
const totalBudget = 4000

// A search is what all attempts on one problem share.
type search struct {
	*oracle
	observations
	system      *chc.System
	lemmas      *chc.Lemmas
	users       map[*chc.Pred][]*chc.Clause // the clauses with the predicate in their body
	text        *text
	machine     *sim.Machine
	lent        int // queries of the first runs
	tried       map[string]bool
	plainModuli bool // others have proved too hard for the solver, so congruences keep to the divisors of the text
	slopeWork   int  // the part of spent that went into finding slopes
}

// Solve makes attempts with ever richer candidates, until one proves the system safe.
func (Engine) Solve(ctx context.Context, p *chc.Problem) chc.Answer {
	o, err := newOracle(ctx, p.Z3)
	if err != nil {
		return chc.GiveUp(err.Error())
	}
	defer o.close()
	if model := proveInCone(o, p); model != nil {
		return chc.Answer{Status: chc.Sat, Model: model}
	}
	model, err := newSearch(o, p.System, p.Lemmas).prove()
	if err != nil {
		return chc.GiveUp(err.Error())
	}
	return chc.Answer{Status: chc.Sat, Model: model}
}

func newSearch(o *oracle, system *chc.System, lemmas *chc.Lemmas) *search {
	s := &search{oracle: o, system: system, lemmas: lemmas, users: map[*chc.Pred][]*chc.Clause{}, tried: map[string]bool{}}
	for p, users := range system.ByBody() {
		s.users[p] = slices.Compact(users)
	}
	for _, c := range system.Clauses {
		o.coarse[c] = len(term.Collect((*term.Term).IsBitwise, c.Terms()...)) > 0
	}
	s.text = readText(o.ctx, system)
	s.machine = sim.New(system, s.lend)
	return s
}

func (s *search) prove() (chc.Model, error) {
	if err := s.observe(); err != nil {
		return nil, err
	}
	if model := s.tryFormulas(s.hints()); model != nil {
		return model, nil
	}
	tooFine := mention // splits of this rank make more cells than the budget covers
	all := plans(s.system)
	for i, pl := range all {
		if slices.Index(all, pl) < i || pl.splits >= tooFine || s.spent > totalBudget {
			continue
		}
		model, err := s.try(pl)
		if errors.Is(err, errUndecided) && !s.plainModuli && !pl.products {
			s.plainModuli = true
			model, err = s.try(pl)
		}
		if err == nil || errors.Is(err, errUndecided) && pl.share {
			return model, err // the plainest candidates are the easiest to decide
		}
		if errors.Is(err, errBudget) && pl.isPlain() {
			tooFine = max(pl.splits, origin)
		}
		if err := cmp.Or(s.ctx.Err(), s.solver.Err()); err != nil {
			return nil, err
		}
	}
	return nil, errTooWeak
}

// try makes one attempt, and returns a model if it succeeds.
func (s *search) try(pl plan) (chc.Model, error) {
	spaces := s.spaces(pl)
	if spaces == nil {
		return nil, errTooWeak
	}
	a := s.newAttempt(spaces, pl)
	err := a.run()
	switch {
	case err == nil && pl.counter > 0 && a.cells > maxPrunedTable:
		return a.model(), nil
	case err == nil:
		return a.pruned(), nil
	case pl.share && errors.Is(err, errTooWeak):
		s.lemmas.AddInvariant(a.found())
	}
	return nil, err
}

// spaces returns the candidates of a plan, or nil if an earlier attempt had the same.
func (s *search) spaces(pl plan) map[*chc.Pred]*space {
	known, _ := s.lemmas.Invariant()
	spaces := map[*chc.Pred]*space{}
	var shape strings.Builder
	fmt.Fprintln(&shape, s.plainModuli, pl.lean, pl.fine)
	for _, p := range s.system.Preds {
		if s.ctx.Err() != nil {
			return nil
		}
		sp := s.space(p, pl)
		sp.known, spaces[p] = term.Conjuncts(known.Def(p)), sp
		fmt.Fprintln(&shape, sp.splits, sp.hull, sp.derived, len(sp.peeled), len(sp.directions), len(sp.guesses))
	}
	if s.tried[shape.String()] {
		return nil
	}
	s.tried[shape.String()] = true
	return spaces
}
