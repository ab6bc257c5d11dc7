package frontend

import (
	"context"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/trace"
)

// A Step is one line of a trace: a call, a branch, a value, or the folded iterations of a loop.
type Step = trace.Step

// Trace is Run that also tells the run in source terms, with long loops folded.
func Trace(ctx context.Context, p *cfg.Program, o RunOptions) ([]Step, *Outcome) {
	return trace.Record(ctx, p, o)
}

// Shorten returns at most limit steps of a trace, with one that stands for its middle.
func Shorten(steps []Step, limit int) []Step { return trace.Shorten(steps, limit) }
