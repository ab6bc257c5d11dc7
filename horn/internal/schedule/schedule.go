// Package schedule rewrites a system, runs engines on it together, and returns the first answer whose evidence checks.
package schedule

import (
	"context"
	"sync"
	"time"

	"bicorn/horn/internal/rewrite"
	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// A Slot is an engine with its place in the schedule.
type Slot struct {
	Engine chc.Engine
	// Start is how long the slot waits while every core is busy.
	Start time.Duration
	// Turn, unless it is zero, is how long the slot may run while there are more engines than cores.
	// It then waits, and starts afresh with a longer turn.
	Turn time.Duration
	// Plain asks for the clauses merely sliced. Such an engine shares no lemmas.
	Plain bool
}

// Options says how to solve a system. horn.SolveOptions describes the fields.
type Options struct {
	Z3            *smt.Z3
	Slots         []Slot
	Invariant     chc.Model
	Candidates    map[*chc.Pred][]*term.Term
	NoInvariants  bool
	KeepInvariant bool
	Jobs          int
	Phase         func(name string, took time.Duration)
}

// Solve returns a checked answer.
func Solve(ctx context.Context, system *chc.System, o Options) chc.Answer {
	s := &scheduler{Options: o, system: system, plain: rewrite.New(system, o.Z3), spent: map[string]time.Duration{}}
	s.plain.Slice()
	s.known = chc.Model{}
	for _, p := range rewrite.Cone(system).Preds {
		if def, ok := o.Invariant[p]; ok && !o.NoInvariants {
			s.known[p] = def
		}
	}
	search, stop := s.searchContext(ctx)
	defer stop()
	began := time.Now()
	s.rewrite(search)
	s.spend("rewrite", began)
	answer := s.race(search)
	if answer.Status == chc.Unknown && o.KeepInvariant {
		answer.Model = s.invariant(ctx)
	}
	s.report(time.Since(began))
	return answer
}

type scheduler struct {
	Options
	system        *chc.System
	known         chc.Model // the part of Invariant that some query depends on
	plain, simple *rewrite.Rewriting
	lemmas        *chc.Lemmas // about simple

	mu    sync.Mutex
	spent map[string]time.Duration
}

// searchContext ends early enough to leave time for checking an invariant, if one is wanted.
func (s *scheduler) searchContext(ctx context.Context) (context.Context, func()) {
	if deadline, ok := ctx.Deadline(); ok && s.KeepInvariant {
		return context.WithDeadline(ctx, deadline.Add(-min(time.Until(deadline)/10, time.Second)))
	}
	return context.WithCancel(ctx)
}

// rewrite simplifies the system, for at most a third of the time.
func (s *scheduler) rewrite(ctx context.Context) {
	if deadline, ok := ctx.Deadline(); ok {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/3)
		defer cancel()
	}
	s.simple = s.plain.Fork()
	s.simple.Tidy(ctx)
	s.simple.DropUnused()
	if len(s.known) > 0 {
		s.plain.Strengthen(s.known)
		s.simple.Strengthen(s.known)
		s.simple.Tidy(ctx)
	}
	hinted := func(p *chc.Pred) bool { return len(s.Candidates[p]) > 0 }
	s.simple.Simplify(ctx, hinted)
	if s.simple.SplitControl(ctx) {
		s.simple.Simplify(ctx, hinted)
	}
	s.simple.Unwrap(ctx)
	s.simple.Tidy(ctx)
	s.lemmas = s.newLemmas()
}

func (s *scheduler) newLemmas() *chc.Lemmas {
	lemmas := &chc.Lemmas{}
	for _, p := range s.simple.System.Preds {
		for _, guess := range s.Candidates[s.simple.Given(p)] {
			lemmas.Suggest(p, rewrite.Restrict(p, guess))
		}
	}
	return lemmas
}

func (s *scheduler) view(slot Slot) *rewrite.Rewriting {
	if slot.Plain {
		return s.plain
	}
	return s.simple
}

func (s *scheduler) problem(slot Slot) *chc.Problem {
	p := &chc.Problem{System: s.view(slot).System, Z3: s.Z3, Lemmas: s.lemmas}
	switch {
	case slot.Plain:
		p.Lemmas = &chc.Lemmas{}
	case s.NoInvariants:
		p.Lemmas = s.newLemmas()
	}
	return p
}

func (s *scheduler) spend(phase string, since time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.spent[phase] += time.Since(since)
}

func (s *scheduler) report(total time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Phase != nil {
		s.Phase("rewrite", s.spent["rewrite"])
		s.Phase("solve", max(0, total-s.spent["rewrite"]-s.spent["check"]))
		s.Phase("check", s.spent["check"])
	}
}
