// Package schedule rewrites a system, runs engines on it together, and returns the first answer whose evidence checks.
package schedule

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"bicorn/horn/internal/rewrite"
	"bicorn/horn/internal/translate"
	"bicorn/internal/deadline"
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
	// Via, if set, asks for the image of the clauses under a translation. The slot runs only if that applies.
	Via *translate.Translation
	// When, if set, says for which theories of the simplified clauses the slot runs. The engine must also take what it gets.
	// The slot then replaces any earlier one for the same engine on the same clauses.
	When func(term.Theory) bool
}

// doubts reports whether such an answer about the image of a slot often fails to carry over to its source.
func (slot Slot) doubts(status chc.Status) bool {
	return slot.Via != nil && (status == chc.Unsat || status == chc.Sat && slot.Via.Guesses)
}

// Options says how to solve a system. horn.SolveOptions describes the fields.
type Options struct {
	Z3            *smt.Z3
	Slots         []Slot
	Invariant     chc.Model
	Candidates    map[*chc.Pred][]*term.Term
	NoInvariants  bool
	KeepInvariant bool
	PlainModel    bool
	Jobs          int
	Phase         func(name string, took time.Duration)
}

// Solve returns a checked answer.
func Solve(ctx context.Context, system *chc.System, o Options) chc.Answer {
	if isLinearReal(system) {
		o.Z3 = o.Z3.ForReals()
	}
	s := &scheduler{Options: o, system: system, known: chc.Model{}, spent: map[string]time.Duration{}}
	for _, p := range rewrite.Cone(system).Preds {
		if def, ok := o.Invariant[p]; ok && !o.NoInvariants {
			s.known[p] = def
		}
	}
	search, stop := s.searchContext(ctx)
	defer stop()
	began := time.Now()
	_, err := deadline.Run(search, func() (any, error) { s.rewrite(search); return nil, nil })
	if s.spend("rewrite", began); err != nil {
		s.report(time.Since(began))
		return chc.GiveUp(deadline.Reason(err))
	}
	answer := s.race(search)
	if answer.Status == chc.Unknown && o.KeepInvariant {
		answer.Model = s.invariant(ctx)
	}
	if answer.Status == chc.Sat && o.PlainModel {
		answer = s.withoutQuantifiers(ctx, answer)
	}
	s.report(time.Since(began))
	return answer
}

// isLinearReal reports whether system has reals, and else nothing but linear arithmetic.
func isLinearReal(system *chc.System) bool {
	isProduct := func(t *term.Term) bool {
		return t.IsNonlinear() || t.Op == term.OpRealDiv || t.Op == term.OpRealMul && !t.Args[0].IsConst()
	}
	theory := system.Theory()
	return theory.Has(term.Reals) && theory.Within(term.Integers|term.Reals) &&
		!slices.ContainsFunc(system.Clauses, func(c *chc.Clause) bool { return term.Collect(isProduct, c.Terms()...) != nil })
}

type scheduler struct {
	Options
	system        *chc.System
	known         chc.Model // the part of Invariant that some query depends on
	plain, simple *view
	views         sync.Map // for each translation, the function that returns its view

	mu    sync.Mutex
	spent map[string]time.Duration
}

// searchContext ends early enough to leave time for checking an invariant, if one is wanted.
func (s *scheduler) searchContext(ctx context.Context) (context.Context, func()) {
	if end, ok := ctx.Deadline(); ok && s.KeepInvariant {
		return context.WithDeadline(ctx, end.Add(-min(time.Until(end)/10, time.Second)))
	}
	return context.WithCancel(ctx)
}

// forRewriting returns a context with the third of the time that one simplification may take.
func forRewriting(ctx context.Context) (context.Context, func()) {
	if end, ok := ctx.Deadline(); ok {
		return context.WithTimeout(ctx, time.Until(end)/3)
	}
	return context.WithCancel(ctx)
}

// rewrite makes the plain and the simple view.
func (s *scheduler) rewrite(ctx context.Context) {
	ctx, cancel := forRewriting(ctx)
	defer cancel()
	plain := rewrite.New(s.system, s.Z3)
	plain.Slice()
	simple := plain.Fork()
	simple.Tidy(ctx)
	simple.DropUnused()
	if len(s.known) > 0 {
		plain.Strengthen(s.known)
		simple.Strengthen(s.known)
		simple.Tidy(ctx)
	}
	simplify(ctx, simple, func(p *chc.Pred) bool { return len(s.Candidates[p]) > 0 })
	s.plain, s.simple = newView(plain), newView(simple)
	s.suggest(s.simple.lemmas)
	s.simple = cmp.Or(s.translated(ctx, s.simple, translate.Records), s.simple)
}

// suggest adds the caller's candidates to lemmas about the simple view.
func (s *scheduler) suggest(lemmas *chc.Lemmas) {
	for _, p := range s.simple.System.Preds {
		for _, guess := range s.Candidates[s.simple.Given(p)] {
			lemmas.Suggest(p, rewrite.Restrict(p, guess))
		}
	}
}

// applicable returns the slots to run.
func (s *scheduler) applicable() (slots []Slot) {
	for _, slot := range s.Slots {
		if s.applies(slot) {
			slots = append(slices.DeleteFunc(slots, func(earlier Slot) bool {
				return slot.When != nil && earlier.Engine.Name() == slot.Engine.Name() && earlier.Via == slot.Via && earlier.Plain == slot.Plain
			}), slot)
		}
	}
	return slots
}

// applies reports whether a slot may have something to do, as far as that is known before its view is made.
func (s *scheduler) applies(slot Slot) bool {
	switch {
	case slot.When != nil && !slot.When(s.simple.theory):
		return false
	case slot.Via != nil:
		return s.simple.theory.Has(slot.Via.From) || slot.Via.After != nil && !s.simple.theory.Within(term.Integers)
	case slot.Plain:
		return takes(slot.Engine, s.plain)
	}
	return takes(slot.Engine, s.simple)
}

func takes(e chc.Engine, v *view) bool {
	if specialist, ok := e.(chc.Specialist); ok {
		return v.theory.Within(specialist.Takes())
	}
	return v.theory.Within(term.Integers)
}

func (s *scheduler) view(ctx context.Context, slot Slot) *view {
	if slot.Plain {
		return s.plain
	}
	return s.via(ctx, slot.Via)
}

// run lets the engine of a slot work on v.
func (s *scheduler) run(ctx context.Context, slot Slot, v *view) chc.Answer {
	if v == nil || !takes(slot.Engine, v) {
		return chc.GiveUp("")
	}
	p := &chc.Problem{System: v.System, Z3: s.Z3, Lemmas: v.lemmas}
	if slot.Plain || s.NoInvariants {
		if p.Lemmas = (&chc.Lemmas{}); v == s.simple {
			s.suggest(p.Lemmas)
		}
	}
	answer := slot.Engine.Solve(ctx, p)
	if slot.doubts(answer.Status) {
		return s.confirm(ctx, v, answer)
	}
	return answer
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
