package houdini

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"bicorn/horn/internal/sim"
	"bicorn/logic/chc"
	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// Limits on concrete runs, in facts whose successors are computed.
const (
	sampleRuns    = 40
	runLength     = 50
	longRunLength = 250
	onwardSteps   = 24
	onwardIdle    = 6 // of these, facts that changed no candidate
	maxSample     = 400
	sampleQueries = 40
	earlySteps    = 6
	maxEarly      = 24 // states of one predicate that come early in some run, unless there is only one run
)

// Limits on concrete runs, in operations evaluated.
const (
	sampleEffort = 400_000
	onwardEffort = 10_000
)

// One in so many sample runs has each unusual style.
const (
	steadyEvery = 4
	largeEvery  = 8
	longEvery   = 16
)

var errUnsafe = errors.New("a concrete run reaches a query")

// Observations are derivable facts of each predicate.
type observations struct {
	samples map[*chc.Pred][]linear.Vec
	early   map[*chc.Pred][]linear.Vec // the starts of the runs if they are few, or the whole of the only run if it is short
}

// observe runs the clauses, and adds the forms that their states suggest.
func (s *search) observe() (err error) {
	s.watch(func() { s.observations, err = sample(s.ctx, s.machine) })
	for _, p := range s.system.Preds {
		if err = cmp.Or(err, s.ctx.Err()); err != nil {
			break
		}
		v := s.text.of[p]
		for _, f := range facets(s.samples[p], v.integers()) {
			v.form(f)
		}
	}
	return err
}

// lend gives the solver to the first runs, for the steps that they cannot guess. Later it holds a clause.
func (s *search) lend() *smt.Solver {
	if s.samples != nil || s.lent == sampleQueries {
		return nil
	}
	s.lent++
	s.load(nil)
	return s.solver
}

// sample makes runs in several styles, until it has enough or sees that there is only one.
func sample(ctx context.Context, m *sim.Machine) (observations, error) {
	o := observations{map[*chc.Pred][]linear.Vec{}, map[*chc.Pred][]linear.Vec{}}
	all := m.Start(sim.Style{})
	for i := range uint64(sampleRuns) {
		run := m.Start(sim.Style{Seed: i, Steady: i%steadyEvery == steadyEvery/2, Large: i%largeEvery == largeEvery-1})
		facts, ended := follow(run, i)
		for n, f := range facts {
			if f.Pred == nil {
				return o, errUnsafe
			}
			if row := (&sim.Fact{Pred: f.Pred, Args: f.Args}); all.Add(row) == row {
				if o.samples[f.Pred] = append(o.samples[f.Pred], f.Args); n < earlySteps {
					o.early[f.Pred] = append(o.early[f.Pred], f.Args)
				}
			}
		}
		if ended && !run.Guessed && !slices.ContainsFunc(facts, isHuge) {
			return observations{o.samples, o.samples}, nil
		}
		if ctx.Err() != nil || m.Effort > sampleEffort || !run.Guessed && i > 0 {
			break
		}
	}
	for p := range o.samples {
		if o.samples[p] = spread(o.samples[p], maxSample); len(o.early[p]) > maxEarly {
			delete(o.early, p)
		}
	}
	return o, ctx.Err()
}

// hugeBits is the size from which one more product could pass the limit of the simulator.
const hugeBits = 128

// isHuge reports whether a run may have ended at f only because its numbers grew too large.
func isHuge(f *sim.Fact) bool { return linear.Vec(f.Args).BitLen() > hugeBits }

// follow returns the first facts of the i-th run, depth first and breadth first by turns, and whether there are no more.
func follow(run *sim.Run, i uint64) (facts []*sim.Fact, ended bool) {
	work := run.Initial()
	limit := run.Effort + sampleEffort/4
	for len(work) > 0 && run.Effort < limit && (len(facts) < runLength || (i%longEvery == 0 || !run.Guessed) && len(facts) < longRunLength) {
		var f *sim.Fact
		if i%2 == 0 {
			f, work = work[len(work)-1], work[:len(work)-1]
		} else {
			f, work = work[0], work[1:]
		}
		if facts = append(facts, f); f.Pred == nil {
			return facts, false
		}
		work = append(work, run.Successors(f)...)
	}
	return facts, len(work) == 0
}

// simulateFrom adds some successors of a state that the candidates have just let in. They must be let in
// as well, and evaluation finds them sooner than the solver. It reports whether one reached a query.
func (a *attempt) simulateFrom(p *chc.Pred, state []num.Int) (bad bool) {
	work := []*sim.Fact{a.reached.Add(&sim.Fact{Pred: p, Args: state})}
	limit := a.reached.Effort + onwardEffort
	for n, idle := 0, 0; n < onwardSteps && len(work) > 0 && a.reached.Effort < limit; n++ {
		for _, f := range a.reached.Successors(work[0]) {
			if f.Pred == nil {
				bad = true
			} else if _, changed := a.add(f.Pred, f.Args); changed {
				work = append(work, f)
			} else if idle++; idle <= onwardIdle {
				work = append(work, f)
			}
		}
		work = work[1:]
	}
	return bad
}

// compile returns a function from values of vars to the values of terms. A formula without
// a value, as after a division by zero, counts as false. If an integer has none, the function returns nil.
func compile(vars, terms []*term.Term) func([]num.Int) linear.Vec {
	program := sim.Compile(vars, terms...)
	return func(state []num.Int) linear.Vec {
		program.Set(state)
		values := make(linear.Vec, len(terms))
		for i := range values {
			var ok bool
			if values[i], ok = program.Value(i); !ok && terms[i].Sort == term.Bool {
				values[i] = num.Int{}
			} else if !ok {
				return nil
			}
		}
		return values
	}
}
