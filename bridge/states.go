package bridge

import (
	"context"
	"slices"
	"time"

	"bicorn/absint"
	"bicorn/bridge/internal/prover"
	"bicorn/frontend/cfg"
	"bicorn/horn"
)

// A state machine is a program with many branches. The Horn engines face all of them in each query, whereas methods
// that follow paths see few at a time. So those go first.

// manyBranches is the number from which a program counts as a state machine.
const manyBranches = 30

// largestMachine is the number of nodes past which a program is better sliced for each check than inlined as a whole.
const largestMachine = 20_000

// The shares of the time that is left, for a first look at the paths, for the control states, and for more paths.
const (
	lookShare   = 40
	statesShare = 12
	pathsShare  = 5
)

const statesEngine = "control states"

// followMachine is for a state machine over integers. Its proofs bring no invariants of the source's own
// cut points, so where those are asked for, the Horn engines have a turn before it.
func (s *session) followMachine(wanted []*prover.Question) {
	if s.Encoding.Program != s.Program || !s.choosesFreely() || !s.isMachine() {
		return
	}
	if s.options.KeepInvariant {
		s.solve(wanted, s.Left()/firstShare)
	}
	s.SolveBy(nativeEngine, wanted, s.Left()/searchShare) // which takes a fifth of that
	s.Search(wanted, min(s.Left()/lookShare, maxGamble))
	s.separateStates(wanted, s.Left()/statesShare)
	s.Search(wanted, s.Left()/pathsShare)
}

func (s *session) isMachine() bool {
	branches := 0
	for _, n := range s.Program.Nodes {
		if len(n.Out) > 1 {
			branches++
		}
	}
	return branches >= manyBranches && len(s.Program.Nodes) <= largestMachine
}

// separateStates analyses the program by its control states, with all calls inlined.
func (s *session) separateStates(wanted []*prover.Question, limit time.Duration) {
	open := slices.DeleteFunc(prover.Open(wanted), func(q *prover.Question) bool { return q.Goal != horn.Fails })
	if len(open) == 0 {
		return
	}
	isWanted := map[*cfg.Check]bool{}
	var checks []*cfg.Check
	for _, q := range open {
		isWanted[q.Check], checks = true, append(checks, q.Check)
	}
	s.Inlined(func() {
		var states *absint.Partition
		_, err := s.Analyze(prover.Analyzer{Name: statesEngine, Analyze: func(ctx context.Context) (_ prover.Analysis, err error) {
			states, err = absint.AnalyzeStates(ctx, s.Encoding.Image, func(c *cfg.Check) bool { return isWanted[c] })
			return states, err
		}}, limit)
		if err != nil {
			return
		}
		for _, q := range open {
			for _, path := range states.Suspects(q.Check) {
				if q.IsOpen() {
					s.Follow(statesEngine, q, path, limit)
				}
			}
		}
		if slices.ContainsFunc(prover.Open(open), func(q *prover.Question) bool { return s.supports(states, q) }) {
			s.Certify(statesEngine, states, checks, s.Left()/firstShare)
			s.Conclude(statesEngine, s.implied(open), limit)
		}
	})
}
