package bmc

import (
	"math/bits"
	"time"

	"bicorn/horn/internal/sim"
	"bicorn/logic/chc"
)

const (
	shortRun   = 256     // facts that the shortest runs expand
	maxValues  = 1 << 22 // that one run may hold
	shortLeap  = 8       // the fewest rounds that are worth a leap
	longLeap   = 20_000  // the same, in runs that keep their facts for calls to return to
	maxEndless = 2       // leaps into endless loops, after which a run abandons such loops
)

// The styles of runs recur with coprime periods, so that all their combinations occur.
const (
	unsteadyEvery     = 3 // choose anew at each step
	largeEvery        = 5 // two of these runs also guess the constants of the clauses
	breadthFirstEvery = 7
	solverEvery       = 64 // ask the solver again where it had been of no use
	smallRuns         = 8  // after the first, that guess no constant
)

// factOverhead is the memory of a fact without its values, counted in values.
const factOverhead = 16

// A simulation is a sequence of runs, most of them short, in changing styles.
type simulation struct {
	*search
	machine *sim.Machine
	runs    uint
	barren  int // runs in a row that made no choice and ran out of facts
	current *walk
}

// A walk is a run with the facts that it has yet to expand.
type walk struct {
	*sim.Run
	work         []*sim.Fact
	breadthFirst bool
	gathers      bool // it draws more initial facts when it runs out, since a clause may need several
	minLeap      int64
	fuel         int // facts left to expand, if the run has made a choice
	values       int
	steps, look  int // steps since the last leap, and when to look for the next
	endless      int
}

func (w *walk) isOver() bool {
	if w.Guessed {
		return w.values > maxValues || w.fuel <= 0 || len(w.work) == 0 && !w.gathers
	}
	return w.values > maxValues || len(w.work) == 0
}

// exhausted reports whether more runs would only repeat the earlier ones.
func (s *simulation) exhausted() bool { return s.barren >= 2 }

// share returns how much of a turn the runs deserve. Guessing succeeds early or hardly ever.
func (s *simulation) share(turn time.Duration) time.Duration {
	if s.current == nil || !s.current.Guessed {
		return turn
	}
	return min(turn, 2*firstTurn+turn/3)
}

// advance simulates until the deadline, and returns a refutation if it finds one.
func (s *simulation) advance(deadline time.Time) *chc.Derivation {
	for !s.exhausted() && s.ctx.Err() == nil && time.Now().Before(deadline) {
		var found []*sim.Fact
		switch w := s.current; {
		case w == nil || w.isOver():
			s.restart()
			found = s.current.Initial()
		case len(w.work) == 0:
			w.fuel -= shortLeap
			found = w.Initial()
		default:
			found = s.step(w)
		}
		for _, f := range found {
			if f.Pred == nil {
				return s.segments.derivation(f)
			}
			s.current.values += factOverhead + len(f.Args) + len(f.Values)
		}
		s.current.work = append(s.current.work, found...)
	}
	return nil
}

// restart gives each length of run, in powers of four, an equal share of the work.
func (s *simulation) restart() {
	if s.barren++; s.current == nil || s.current.Guessed {
		s.barren = 0
	}
	n := s.runs
	s.runs++
	if n%solverEvery == solverEvery-1 {
		s.machine.RetrySolver()
	}
	s.current = &walk{
		Run:          s.machine.Start(sim.Style{Seed: uint64(n), Steady: n%unsteadyEvery != 1, Large: n > smallRuns && n%largeEvery < 2}),
		breadthFirst: n%breadthFirstEvery == breadthFirstEvery-1,
		gathers:      n%unsteadyEvery == 1 && !s.linear,
		minLeap:      shortLeap,
		fuel:         shortRun << (bits.TrailingZeros(s.runs) &^ 1),
	}
	if bits.OnesCount(n)%2 == 1 && !s.linear {
		s.current.minLeap = longLeap
	}
}

// step expands one fact, or leaps from it, and returns the new facts.
func (s *simulation) step(w *walk) []*sim.Fact {
	var f *sim.Fact
	if w.breadthFirst {
		f, w.work = w.work[0], w.work[1:]
	} else {
		f, w.work = w.work[len(w.work)-1], w.work[:len(w.work)-1]
	}
	w.fuel--
	if w.steps++; w.steps <= w.look {
		return w.Successors(f)
	}
	w.look += 1 + w.look/4
	target, endless := s.leap(f, w.minLeap)
	if target == nil {
		return w.Successors(f)
	}
	if endless {
		w.endless++
	}
	w.steps, w.look, w.fuel = 0, 0, w.fuel-shortLeap
	if endless && w.endless > maxEndless || w.Add(target) != target {
		return nil
	}
	return []*sim.Fact{target}
}
