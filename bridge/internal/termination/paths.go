package termination

import (
	"context"

	"bicorn/bridge/internal/explore"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/kernel"
	"bicorn/logic/smt"
)

// byPaths follows all paths of the program to their ends, which decides all cycles at once. It needs no ranking, and knows all of memory.
type byPaths struct{ strategy explore.Strategy }

func (byPaths) String() string { return "following paths" }

func (m byPaths) apply(ctx context.Context, s *search, _ *task) {
	if m.strategy == explore.Merging && s.Program.Language == frontend.VIMP {
		return // it pays where the width of a word bounds the rounds
	}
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
