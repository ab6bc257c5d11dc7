package interp

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/logic/num"
)

// The further ends of a run with threads.
const (
	Raced      End = "raced"           // see Outcome.Race
	OutOfTurns End = "out of schedule" // and not at a race
)

// A Watcher is told each step of a run with threads, as World.Step returns it.
type Watcher func(thread int, taken *cfg.Edge, w *World)

type interleaving struct {
	run
	world  *World
	watch  Watcher
	ctx    context.Context
	random *rand.Rand // nil unless the turns are drawn
	last   int        // the thread that made the last step
}

// Interleave makes one run of a program with threads. It follows the schedule of o and ends with it.
// Without one, a thread runs until it must wait, or with o.Draw until chance picks another,
// and a run ends at its first race if the property is no-data-race.
func Interleave(ctx context.Context, p *cfg.Program, o Options, watch Watcher) *Outcome {
	r := &interleaving{run: run{Machine: New(p), Options: o}, world: NewWorld(p), watch: watch, ctx: ctx, last: 1}
	r.begin()
	for _, v := range r.world.Arbitrary() {
		r.world.Set(v, r.cells[v.ID])
		r.out.Choices.Initial[v.Name] = r.cells[v.ID]
	}
	if len(o.Choices.Schedule) > 0 {
		r.replay()
	} else {
		r.improvise()
	}
	r.out.Node = r.world.Node(r.last)
	r.out.Broken = brokenGuard(p, r.out.Node, func(v *cfg.Var) num.Int { return r.world.Value(r.last, v) })
	return &r.out
}

func (r *interleaving) replay() {
	for i, turn := range r.Choices.Schedule {
		for k := int64(0); k < turn.Steps && r.out.End == ""; k++ {
			if (turn.Thread < 1 || turn.Thread > r.world.Threads() || !r.advance(turn.Thread)) && r.out.End == "" {
				r.fails(fmt.Errorf("the schedule does not fit: in turn %d, thread %d cannot make step %d", i+1, turn.Thread, k+1))
			}
		}
	}
	if r.out.End == "" && !r.raced() && !r.finished() {
		r.out.End = OutOfTurns
	}
}

func (r *interleaving) improvise() {
	if r.Draw != nil {
		r.random = rand.New(rand.NewPCG(r.Seed, 2))
	}
	for r.out.End == "" && (r.program.Property != property.NoDataRace || !r.raced()) && !r.finished() {
		n, first := r.world.Threads(), r.last-1
		if r.random != nil && !r.world.IsPrivate(r.last) {
			first = r.random.IntN(n)
		}
		moved := false
		for i := 0; i < n && !moved && r.out.End == ""; i++ {
			moved = r.advance((first+i)%n + 1)
		}
		if !moved && r.out.End == "" {
			r.out.End = Halted
		}
	}
}

func (r *interleaving) raced() bool {
	if r.out.Race = r.world.Race(r.last); r.out.Race != nil {
		r.out.End = Raced
	}
	return r.out.Race != nil
}

func (r *interleaving) finished() bool {
	if r.world.Node(1) == r.program.Main.Exit || !slices.ContainsFunc(r.world.threads, func(t *thread) bool { return !t.ended }) {
		r.out.End = Finished
	}
	return r.out.End != ""
}

// advance reports whether the thread made a step.
func (r *interleaving) advance(number int) bool {
	w, inputs := r.world, len(r.out.Choices.Inputs)
	var input num.Int
	switch e := w.Next(number); {
	case r.out.Steps%1024 == 0 && r.ctx.Err() != nil:
		r.out.End = Interrupted
	case r.out.Steps == r.MaxSteps && r.MaxSteps > 0:
		r.out.End = OutOfSteps
	case e != nil && e.Kind == cfg.Havoc && !r.succeeds(e):
		r.havoc(e.Var)
		input = r.cells[e.Var.ID]
	}
	if r.out.End != "" {
		return false
	}
	taken, ok := w.Step(number, input)
	if !ok {
		r.out.Choices.Inputs = r.out.Choices.Inputs[:inputs]
		return false
	}
	r.out.Steps++
	r.last, r.out.Choices.Schedule = number, cfg.Extend(r.out.Choices.Schedule, number, 1)
	if r.memory = w.memory; taken != nil && taken.Print != nil && taken.Kind != cfg.Memory {
		r.node = taken.From
		for _, id := range r.block(r.node).print.vars {
			r.cells[id] = w.Value(number, r.program.Vars[id])
		}
		r.print(taken.Print)
	}
	if r.watch != nil {
		r.watch(number, taken, w)
	}
	if r.node = w.Node(number); taken != nil && len(r.node.Checks) > 0 {
		b := r.block(r.node)
		for _, id := range b.checks.vars {
			r.cells[id] = w.Value(number, r.program.Vars[id])
		}
		r.check(b)
	}
	return true
}
