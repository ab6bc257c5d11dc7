package prover

import (
	"context"
	"slices"
	"time"

	"bicorn/bridge/internal/explore"
	"bicorn/frontend/verdict"
	"bicorn/horn"
	"bicorn/kernel"
)

// turnsPerHunt is how many turns abstract paths have for each of guided runs. A check that fails would keep them busy to the end.
const turnsPerHunt = 4

// Abstract lets abstract paths go on within the time limit, beside guided runs, while at least so many questions are open and they promise to answer most.
// From then on they take turns with all other searches. Their proofs have no certificate, so the first call should come late.
func (v *Prover) Abstract(questions []*Question, limit time.Duration, least int) {
	s := v.want(questions)
	if s.abstraction == nil {
		s.abstraction = explore.NewAbstraction(v.Program, explore.Options{Solver: v.searchSolver, Wanted: v.isWanted})
		s.waiting = append(s.waiting, searcher{abstractPaths, 1, func(ctx context.Context) bool { return s.abstraction.Run(ctx, v.adoptAbstraction) }})
	}
	turns := append(slices.Repeat([]string{abstractPaths}, turnsPerHunt), guidedRuns)
	v.alone(limit, func(s *searches) bool { return len(Open(questions)) >= least && s.abstraction.Promises() }, turns...)
}

// adoptAbstraction takes the answers of a complete exploration, but not its verdicts: no query shows what ranges have decided.
func (v *Prover) adoptAbstraction(x *kernel.Exploration) {
	for _, q := range Open(v.AskEach(v.Program.Checks, horn.Fails)) {
		says := x.Verdict(q.Check).Says()
		if says.Holds() {
			q.Never, q.Engine = true, abstractPaths
		}
		if reached := v.Ask(q.Check, horn.Reached); says == verdict.Dead && reached.IsOpen() {
			reached.Never, reached.Engine = true, abstractPaths
		}
	}
}
