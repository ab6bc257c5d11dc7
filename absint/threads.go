package absint

import (
	"context"

	"bicorn/absint/internal/digest"
	"bicorn/absint/internal/threads"
	"bicorn/frontend/cfg"
)

type (
	// A ThreadResult has the verdicts on the checks of a program with threads, and its shared variables.
	ThreadResult = threads.Result
	// A SharedVariable has the accesses to a variable, and says whether any two may race.
	SharedVariable = threads.Variable
	// A SharedAccess is one of those.
	SharedAccess = threads.Access
)

// Digests returns the digests that names selects, where "all" and "none" are names too.
func Digests(names ...string) ([]string, error) { return digest.Select(names) }

// AnalyzeThreads analyses each thread of p on its own, with the named digests. The fixpoint is
// rechecked against the equations, but by no SMT solver. It fails if a name is unknown,
// if the program has too many digests, or with the error of ctx when that ends first.
func AnalyzeThreads(ctx context.Context, p *cfg.Program, digests ...string) (*ThreadResult, error) {
	selected, err := digest.Select(digests)
	if err != nil {
		return nil, err
	}
	if p.UsesMemory {
		return nil, cfg.ErrMemory
	}
	if err := p.CheckAccesses(); err != nil {
		return nil, err
	}
	return threads.Analyze(ctx, p, selected)
}
