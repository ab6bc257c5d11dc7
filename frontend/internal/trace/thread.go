package trace

import (
	"context"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/interp"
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
		steps = append(steps, Step{Pos: c.Pos, Kind: Failure, Thread: last, Text: failureText(c)})
	}
	for i := 0; outcome.Race != nil && i < 2; i++ {
		e, verb := outcome.Race.Edges[i], "is about to read "
		v, stores := p.Access(e)
		if stores {
			verb = "is about to write "
		}
		steps = append(steps, Step{Pos: e.Pos, Kind: Conflict, Thread: outcome.Race.Threads[i], Text: verb + v.Name})
	}
	return steps, outcome
}

func threadStep(p *cfg.Program, thread int, taken *cfg.Edge, w *interp.World) (s Step, shown bool) {
	if taken == nil {
		return Step{Pos: w.Node(thread).Pos, Kind: Sync, Thread: thread, Text: "end"}, true
	}
	s = Step{Pos: taken.Pos, Thread: thread, Depth: w.Depth(thread), Text: taken.Text}
	show := func(vars ...*cfg.Var) {
		for _, v := range vars {
			if v != nil && (!v.Hidden || taken.Kind == cfg.Havoc) {
				s.Values = append(s.Values, Value{Name: v.Name, Value: w.Value(thread, v)})
			}
		}
	}
	switch shared, _ := p.Access(taken); {
	case taken.Kind == cfg.Call && w.Node(thread) == taken.Callee.Entry:
		s.Kind, s.Depth = Call, s.Depth-1
		show(taken.Callee.Params...)
	case taken.Kind == cfg.Call:
		s.Kind, s.Text = Return, "return from "+taken.Callee.Name
		show(taken.Var)
	case taken.Kind == cfg.Sync:
		s.Kind = Sync
	case taken.Kind == cfg.Havoc:
		s.Kind = Input
		show(taken.Var)
	case taken.Kind == cfg.Assume && !taken.Implicit && len(taken.From.Out) > 1:
		s.Kind = Branch
	case shared != nil:
		s.Kind = Assign
		show(shared)
	case taken.Kind == cfg.Assign && !taken.Var.Hidden:
		s.Kind = Assign
		show(taken.Var)
	}
	return s, s.Kind != ""
}
