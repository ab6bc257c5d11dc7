package frontend

import (
	"context"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/trace"
)

// A Step is one line of a trace: a call, a branch, a value, or the folded iterations of a loop.
type Step = trace.Step

// A Value is that of a variable or of a place in memory.
type Value = trace.Value

// Trace is Run that also tells the run in source terms, with long loops folded.
func Trace(ctx context.Context, p *cfg.Program, o RunOptions) ([]Step, *Outcome) {
	return trace.Record(ctx, p, o)
}

// Shorten returns at most limit steps of a trace, with one that stands for its middle.
func Shorten(steps []Step, limit int) []Step { return trace.Shorten(steps, limit) }

// ValueOf returns the present value of a variable, as a trace spells it.
func ValueOf(m *Machine, v *cfg.Var) Value { return trace.ValueOf(m, v) }

// Accessed returns the place that the Load or Store which m has just taken is about, with its value.
func Accessed(m *Machine, taken *cfg.Edge) Value { return trace.Accessed(m, taken) }

// A Frame is a call in the source.
type Frame = trace.Frame

// Frames returns the calls in the source for a chain of edges.
func Frames(calls []*cfg.Edge) []Frame { return trace.Frames(calls) }
