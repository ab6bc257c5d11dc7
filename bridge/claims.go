package bridge

import (
	"context"

	"bicorn/bridge/internal/claims"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
)

type (
	// A Claim is an analyzer's verdict on a check.
	Claim = claims.Claim
	// Claims is another analyzer's report. Parse the program with its Probes, and Fit gives the claims to [Judge].
	Claims = claims.Report
)

// ReadClaims reads a report in Voblint's text or in JSON, a witness of SV-COMP, or [Alarms] from Eva or in SARIF.
func ReadClaims(f *frontend.File) (*Claims, error) { return claims.Read(f) }

// Falsify returns a claim that one of a few short random runs contradicts, or nil. It needs no solver.
func Falsify(ctx context.Context, p *cfg.Program, claims []Claim) *Claim {
	const runs, steps = 50, 5000
	machine, random := frontend.NewMachine(p), frontend.Random(p)
	for seed := range uint64(runs) {
		outcome := machine.Run(ctx, frontend.RunOptions{Draw: random(seed), MaxSteps: steps})
		for i, claim := range claims {
			if claim.Unread != nil {
				continue
			}
			t := outcome.Checks[claim.Check.ID]
			if map[verdict.Verdict]int64{verdict.Proved: t.Failed, verdict.Refuted: t.Reached - t.Failed, verdict.Dead: t.Reached}[claim.Verdict] > 0 {
				return &claims[i]
			}
		}
	}
	return nil
}
