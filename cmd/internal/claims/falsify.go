package claims

import (
	"context"

	"bicorn/bridge"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
)

// Falsify returns a claim that one of a few short random runs contradicts, or nil. It needs no solver.
func Falsify(ctx context.Context, p *cfg.Program, claims []bridge.Claim) *bridge.Claim {
	const runs, steps = 50, 5000
	machine, random := frontend.NewMachine(p), frontend.Random(p)
	for seed := range uint64(runs) {
		outcome := machine.Run(ctx, frontend.RunOptions{Draw: random(seed), MaxSteps: steps})
		for i, claim := range claims {
			t := outcome.Checks[claim.Check.ID]
			if map[verdict.Verdict]int64{verdict.Proved: t.Failed, verdict.Refuted: t.Reached - t.Failed, verdict.Dead: t.Reached}[claim.Verdict] > 0 {
				return &claims[i]
			}
		}
	}
	return nil
}
