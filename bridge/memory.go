package bridge

import (
	"context"
	"slices"

	"bicorn/absint"
	"bicorn/bridge/internal/prover"
	"bicorn/frontend/cfg"
)

// A program with memory is first decided on an image of integers alone, which is cheap and settles most accesses.
// What that leaves open goes to an image with arrays.

// analyzeImage runs the native analysis on the graph that the clauses come from.
func (s *session) analyzeImage(ctx context.Context, config absint.Config) (prover.Analysis, error) {
	if !s.integers {
		return nil, cfg.ErrMemory // another solver's answer is to clauses with arrays
	}
	return absint.AnalyzeImage(ctx, s.Encoding.Image, config)
}

// refines reports whether an image with arrays follows.
func (s *session) refines() bool { return s.Encoding.Image.Summarises && !s.options.NoArrays }

func (s *session) solveWithArrays(others, divisors []*prover.Question) {
	open := prover.Open(slices.Concat(others, divisors))
	if !s.refines() || len(open) == 0 || s.Left() == 0 {
		return
	}
	s.Refine()
	s.Recall(open, s.Left()/stepShare)
	if len(s.options.Engines) == 0 {
		s.Conclude("smt", open, s.Left()/stepShare)
	}
	s.solveInOrder(others, divisors)
}
