package termination

import (
	"context"
	"slices"
	"time"

	"bicorn/bridge/internal/explore"
	"bicorn/frontend/cfg"
	"bicorn/kernel"
	"bicorn/logic/smt"
)

// byPaths follows all paths of the program to their ends, which decides all cycles at once. It needs no ranking, and knows all of memory.
type byPaths struct {
	strategy explore.Strategy
	limit    time.Duration
}

func (byPaths) String() string { return "following paths" }

func (m byPaths) apply(ctx context.Context, s *search, _ *task) {
	if m.strategy == explore.Merging && !slices.ContainsFunc(s.Program.Vars, func(v *cfg.Var) bool { return v.Range != nil && !v.Hidden }) && s.isExact() {
		return // it pays where the width of a word or the size of an array bounds the rounds
	}
	ctx, cancel := context.WithTimeout(ctx, m.limit)
	defer cancel()
	solver := s.options.Z3.StartOrFail(ctx)
	defer solver.Close()
	x := explore.New(s.Image.Source, m.strategy, explore.Options{
		Solver: func() *smt.Solver { return solver }, Wanted: func(*cfg.Check) bool { return false }, Ran: func(*kernel.Execution) {}, ToTheEnd: true,
	})
	if x == nil || x.Run(ctx) || !x.IsComplete() {
		return
	}
	for _, f := range s.open() {
		f.checked = f.ProveExplored(x.Exploration)
		s.decide(f, "paths")
	}
}
