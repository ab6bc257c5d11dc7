// Package interleave searches the interleavings of a program with threads, on the concrete interpreter.
// It leaves out those that only reorder independent steps: see reduction.go. What it finds is a claim, to be replayed.
package interleave

import (
	"context"
	"slices"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/logic/num"
)

// The bounds of a search, which docs/races.md states.
const (
	fewStates  = 5_000
	manyStates = 150_000
	fewMoves   = 10_000 // of random runs
	manyMoves  = 1_500_000
	maxPairs   = 8    // races that are kept for one variable
	maxBurst   = 4096 // private steps in one move
)

// Goals is what to look for.
type Goals struct {
	Races  map[*cfg.Var]bool   // a data race on each
	Checks map[*cfg.Check]bool // a run that finds each false
}

// Findings has a run for each goal that was met.
type Findings struct {
	// Races has runs that end at different pairs of accesses.
	Races  map[*cfg.Var][]cfg.Choices
	Checks map[*cfg.Check]cfg.Choices
}

type search struct {
	ctx     context.Context
	program *cfg.Program
	goals   Goals
	found   Findings
	pairs   map[[2]*cfg.Edge]bool
	futures futures
}

func newSearch(ctx context.Context, p *cfg.Program, goals Goals) *search {
	found := Findings{map[*cfg.Var][]cfg.Choices{}, map[*cfg.Check]cfg.Choices{}}
	return &search{ctx, p, goals, found, map[[2]*cfg.Edge]bool{}, futures{p, map[*cfg.Node]*footprint{}}}
}

// Glance tries the simplest runs, and a few random ones. It goes on after it has met all goals, and so may show several races on a variable.
func Glance(ctx context.Context, p *cfg.Program, goals Goals) Findings {
	s := newSearch(ctx, p, goals)
	if s.isOver() {
		return s.found
	}
	e := newExplorer(s, frontend.NewWorld(p))
	if e.explore(fewStates, func() bool { return ctx.Err() != nil || len(goals.Races) == 0 && s.isOver() }); !e.isComplete() {
		s.sample(fewMoves)
	}
	return s.found
}

// Sample makes random runs, until it has met all goals or ctx ends.
func Sample(ctx context.Context, p *cfg.Program, goals Goals) Findings {
	s := newSearch(ctx, p, goals)
	s.sample(manyMoves)
	return s.found
}

// Search tries many of the simplest runs, until it has met all goals or ctx ends.
func Search(ctx context.Context, p *cfg.Program, goals Goals) Findings {
	s := newSearch(ctx, p, goals)
	newExplorer(s, frontend.NewWorld(p)).explore(manyStates, s.isOver)
	return s.found
}

// Exhaust tries to see all runs, and reports whether it has. No run then meets a goal that the findings lack.
// It gives up at the first input with too many values. A schedule that it finds may not replay.
func Exhaust(ctx context.Context, p *cfg.Program, goals Goals) (_ Findings, complete bool) {
	s, w := newSearch(ctx, p, goals), frontend.NewWorld(p)
	w.Eager()
	e := newExplorer(s, w)
	e.explore(manyStates, func() bool { return s.isOver() || e.guessed || w.Doubt() != nil })
	return s.found, e.isComplete() && w.Doubt() == nil
}

func (s *search) isOver() bool {
	return len(s.found.Races) == len(s.goals.Races) && len(s.found.Checks) == len(s.goals.Checks) || s.ctx.Err() != nil
}

// A trail is the moves of a run, the last first. A move of no thread sets an initial value.
type trail struct {
	before *trail
	thread int
	steps  int64
	chosen *cfg.Var // the variable that got the value, or nil
	value  num.Int
}

func (t *trail) choices() cfg.Choices {
	var moves []*trail
	for ; t != nil; t = t.before {
		moves = append(moves, t)
	}
	c := cfg.Choices{Initial: map[string]num.Int{}}
	for _, m := range slices.Backward(moves) {
		if m.thread == 0 {
			c.Initial[m.chosen.Name] = m.value
			continue
		}
		if c.Schedule = cfg.Extend(c.Schedule, m.thread, m.steps); m.chosen != nil {
			c.Inputs = append(c.Inputs, m.value)
		}
	}
	return c
}

// wanted returns the variable for which the next step of a thread takes an input, or nil.
func wanted(w *frontend.World, thread int) *cfg.Var {
	if e := w.Next(thread); e != nil && e.Kind == cfg.Havoc {
		return e.Var
	}
	return nil
}

// move has a thread make one step, and the private ones after it. It returns nil if the thread cannot.
func (s *search) move(w *frontend.World, before *trail, thread int, input num.Int) *trail {
	t := &trail{before: before, thread: thread, chosen: wanted(w, thread), value: input}
	for t.steps == 0 || t.steps < maxBurst && (w.IsPrivate(thread) || s.futures.isAlone(w, thread)) {
		if _, ok := w.Step(thread, input); !ok {
			break
		}
		t.steps++
		for _, c := range w.Failing(thread) {
			if _, known := s.found.Checks[c]; s.goals.Checks[c] && !known {
				s.found.Checks[c] = t.choices()
			}
		}
	}
	if t.steps == 0 {
		return nil
	}
	s.noteRace(w, t)
	return t
}

func (s *search) noteRace(w *frontend.World, t *trail) {
	v := s.suspect(w, t.thread)
	if v == nil || len(s.found.Races[v]) >= maxPairs {
		return
	}
	if race := w.Race(t.thread); race != nil && !s.pairs[race.Edges] {
		s.pairs[race.Edges], s.pairs[[2]*cfg.Edge{race.Edges[1], race.Edges[0]}] = true, true
		s.found.Races[v] = append(s.found.Races[v], t.choices())
	}
}

// suspect returns the variable that a thread is about to access, if a race on it is a goal.
func (s *search) suspect(w *frontend.World, thread int) *cfg.Var {
	if e := w.Next(thread); e != nil {
		if v, _ := s.program.Access(e); s.goals.Races[v] {
			return v
		}
	}
	return nil
}
