package bridge

import (
	"context"
	"slices"

	"bicorn/absint"
	"bicorn/bridge/internal/prover"
	"bicorn/bridge/internal/shape"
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

const (
	coarseShare = 16 // of the time for a first search, and then for the engines on integers
	arraysShare = 4  // for a first turn of the engines on arrays, which mostly answer at once or never
)

// rangesEngine proves most of what loops do to arrays, and takes five times as long when it shares a core with the other engines.
const rangesEngine = "quantified"

func (s *session) solveCoarsely(checks []*cfg.Check, wanted, others []*prover.Question) {
	if s.choosesFreely() {
		s.Search(wanted, min(s.Left()/coarseShare, maxGamble))
	}
	s.solve(others, s.Left()/coarseShare)
	s.sharpen(checks, wanted)
}

func (s *session) solveWithArrays(wanted, others, divisors []*prover.Question) {
	if shape.IsLinked(s.Program) { // arrays say little of lists and trees
		s.search(wanted, s.Left()/searchShare)
	}
	open := prover.Open(slices.Concat(others, divisors))
	if len(open) == 0 || s.Left() == 0 {
		return
	}
	if !s.Refine() {
		return
	}
	s.Recall(open, s.Left()/stepShare)
	if len(s.options.Engines) == 0 {
		s.Conclude("smt", open, s.Left()/stepShare)
	}
	if s.choosesFreely() && !shape.IsLinked(s.Program) {
		s.SolveBy(rangesEngine, others, min(s.Left()/arraysShare, maxGamble))
		s.RunLong(wanted, s.Left()/searchShare)
		s.solve(others, s.Left()/arraysShare)
		s.mopUp(wanted)
		s.search(wanted, s.Left()/searchShare)
	}
	s.solveInOrder(others, divisors, s.Left())
}
