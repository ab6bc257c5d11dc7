package trace

import (
	"cmp"
	"context"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/interp"
	"bicorn/frontend/internal/memory"
)

// The further kinds of step in a run with threads.
const (
	Sync     Kind = "sync"
	Conflict Kind = "conflict" // one of the two accesses that end the run, neither of which is made
)

// recordThreads is Record for a program with threads. It folds no loops.
func recordThreads(ctx context.Context, p *cfg.Program, o interp.Options) ([]Step, *interp.Outcome) {
	var steps []Step
	var last int
	outcome := interp.Interleave(ctx, p, o, func(thread int, taken *cfg.Edge, w *interp.World) {
		if len(steps) >= maxEvents {
			steps = Shorten(steps, maxEvents/4)
		}
		if s, shown := threadStep(p, thread, taken, w); shown {
			steps = append(steps, s)
		}
		last = thread
	})
	if c := o.Until; c != nil && outcome.End == interp.Stopped {
		steps = append(steps, Step{Pos: c.Pos, Kind: Failure, Thread: last, Text: c.Breach()})
	}
	for i := 0; outcome.Race != nil && i < 2; i++ {
		e, verb := outcome.Race.Edges[i], "is about to read "
		v, stores := p.Access(e)
		if stores {
			verb = "is about to write "
		}
		steps = append(steps, Step{Pos: e.Pos, Kind: Conflict, Thread: outcome.Race.Threads[i], Text: verb + cmp.Or(outcome.Race.Place, v.Name)})
	}
	return steps, outcome
}

func threadStep(p *cfg.Program, thread int, taken *cfg.Edge, w *interp.World) (s Step, shown bool) {
	if taken == nil {
		return Step{Pos: w.Node(thread).Pos, Kind: Sync, Thread: thread, Text: "end"}, true
	}
	e := eventOf(p, taken, w.Node(thread), w.Depth(thread))
	if shared, _ := p.Access(taken); shared != nil && shared == p.AllMemory {
		e.kind, e.vars, e.at = Write, nil, w.Operation().At
		e.values = append(e.values, w.Operation().Value)
	} else if shared != nil {
		if e.kind, e.vars = Assign, nil; !shared.Hidden {
			e.vars = []*cfg.Var{shared}
		}
	}
	for _, v := range e.vars {
		value := memory.Pointer{Offset: w.Value(thread, v)}
		if v.Object != nil && v.Object.Proc == v.Proc {
			number, _ := w.Value(thread, v.Object).Int64()
			value.Object = int(number)
		}
		e.values = append(e.values, value)
	}
	s = e.step(w)
	s.Thread = thread
	return s, s.Kind != ""
}
