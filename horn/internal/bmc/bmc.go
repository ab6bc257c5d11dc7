// Package bmc is the Horn engine that looks for refutations, and never finds a model.
//
// It takes turns at two searches. One runs the clauses on concrete values, and leaps over
// a loop once its last rounds follow a polynomial trend. The other unrolls the clauses for
// an SMT solver, together with a shortcut for each linear trend that the runs have met,
// so that the solver picks inputs and numbers of rounds at once. The second is close to
// "Integrating Loop Acceleration into Bounded Model Checking" (Frohn and Giesl, FM 2024),
// but takes its loops from concrete runs, and its closed forms from their values.
package bmc

import (
	"context"
	"slices"
	"time"

	"bicorn/horn/internal/sim"
	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

const (
	firstTurn    = 10 * time.Millisecond
	longTurn     = time.Second            // of an unrolling that has the engine to itself
	helperTime   = 500 * time.Millisecond // for a query on behalf of a run
	maxShortcuts = 12                     // in one unrolling
	alikeBits    = 4                      // shortcuts whose lengths agree to so many bits keep their order, which spares restarts
)

// Runs seldom guess their way through a system with a predicate of manyArguments, so its plain unrolling gets longer turns.
const (
	manyArguments = 12
	wideTurns     = 4
)

// Engine is the engine "bmc".
type Engine struct{}

// Name returns "bmc".
func (Engine) Name() string { return "bmc" }

// Takes implements chc.Specialist. Beyond the integers, only the unrolling runs.
func (Engine) Takes() term.Theory { return ^term.Functions }

// Solve searches until it has a refutation, has nothing left to try, or is cancelled.
func (Engine) Solve(ctx context.Context, p *chc.Problem) chc.Answer {
	s := newSearch(ctx, p)
	defer s.close()
	if !p.System.Theory().Within(term.Integers) {
		return s.unrollOnly()
	}
	runs := &simulation{search: s, machine: sim.New(p.System, s.solver)}
	for turn := firstTurn; ctx.Err() == nil; turn += turn / 2 {
		found := runs.advance(time.Now().Add(runs.share(turn)))
		if found == nil {
			if err := s.refresh(); err != nil {
				return chc.GiveUp(err.Error())
			}
			found = s.advance(turn)
		}
		if found != nil {
			return chc.Answer{Status: chc.Unsat, Refutation: found}
		}
		if s.plain.exhausted && (s.plain.size <= maxUnrolled || runs.exhausted()) {
			return chc.GiveUp("bounded search found no refutation")
		}
	}
	return chc.GiveUp(ctx.Err().Error())
}

func (s *search) unrollOnly() chc.Answer {
	if err := s.refresh(); err != nil {
		return chc.GiveUp(err.Error())
	}
	for turn := longTurn; s.ctx.Err() == nil && !s.plain.exhausted; turn *= 2 {
		if found := s.advance(turn); found != nil {
			return chc.Answer{Status: chc.Unsat, Refutation: found}
		}
	}
	return chc.GiveUp("bounded search found no refutation")
}

// A search is what the runs and the unrollings of one problem share.
type search struct {
	ctx     context.Context
	problem *chc.Problem
	linear  bool
	queries map[*chc.Pred][]*chc.Clause // those with one atom
	helper  *smt.Solver                 // holds no assertions

	rounds    map[string]*round // by shape
	segments  segments
	shortcuts []*segment

	plain, accelerated *unrolling
	plainTurns         time.Duration // for each turn of the other searches
	unrolled           []*chc.Clause // the shortcuts of accelerated
}

func newSearch(ctx context.Context, p *chc.Problem) *search {
	s := &search{
		ctx: ctx, problem: p, linear: p.System.IsLinear(),
		queries: map[*chc.Pred][]*chc.Clause{}, rounds: map[string]*round{}, segments: segments{},
	}
	if s.plainTurns = 1; slices.ContainsFunc(p.System.Preds, func(p *chc.Pred) bool { return len(p.Params) >= manyArguments }) {
		s.plainTurns = wideTurns
	}
	for _, c := range p.System.Clauses {
		if c.IsQuery() && len(c.Body) == 1 {
			s.queries[c.Body[0].Pred] = append(s.queries[c.Body[0].Pred], c)
		}
	}
	return s
}

// solver returns the helper, or nil if it cannot be started. Runs do without it.
func (s *search) solver() *smt.Solver {
	if s.helper == nil {
		if s.helper, _ = s.problem.Z3.Start(s.ctx); s.helper != nil {
			s.helper.SetTimeout(helperTime)
		}
	}
	return s.helper
}

// refresh starts the unrollings, and starts the accelerated one again if there are better shortcuts now.
func (s *search) refresh() (err error) {
	if s.plain == nil {
		if s.plain, err = s.unroll(nil); err != nil {
			return err
		}
	}
	slices.SortStableFunc(s.shortcuts, func(a, b *segment) int { return b.longest.BitLen()/alikeBits - a.longest.BitLen()/alikeBits })
	var best []*chc.Clause
	for _, short := range s.shortcuts[:min(len(s.shortcuts), maxShortcuts)] {
		best = append(best, short.clause)
	}
	if slices.ContainsFunc(best, func(c *chc.Clause) bool { return !slices.Contains(s.unrolled, c) }) {
		s.accelerated.close()
		s.unrolled = best
		s.accelerated, err = s.unroll(best)
	}
	return err
}

// advance gives each unrolling a turn. Shortcuts slow the search for a bug that needs none, so the plain one stays.
func (s *search) advance(turn time.Duration) *chc.Derivation {
	found := s.plain.advance(time.Now().Add(s.plainTurns * turn))
	if found == nil && s.accelerated != nil {
		found = s.accelerated.advance(time.Now().Add(turn))
	}
	return found
}

func (s *search) close() {
	s.plain.close()
	s.accelerated.close()
	if s.helper != nil {
		s.helper.Close()
	}
}
