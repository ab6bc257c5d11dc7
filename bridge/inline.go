package bridge

import (
	"slices"
	"time"

	"bicorn/bridge/internal/prover"
	"bicorn/frontend/cfg"
)

// The summary of a procedure with a loop must suit all its calls, and is often harder to find than an invariant for each.
// So the engines have a last turn on clauses in which such calls are inlined.

const inlineShare = 12

// inliningTime returns how much time that turn should get, which is none if it could not help.
func (s *session) inliningTime() time.Duration {
	hasLoop := func(f *cfg.Proc) bool {
		return f != s.Program.Main && slices.ContainsFunc(f.Order, func(n *cfg.Node) bool { return n.Is(cfg.LoopHead) })
	}
	if s.Encoding.Program != s.Program || !s.choosesFreely() || s.options.Answer != nil || !slices.ContainsFunc(s.Program.Procs, hasLoop) {
		return 0
	}
	return s.Left() / inlineShare
}

func (s *session) solveInlined(questions []*prover.Question) {
	if s.inliningTime() > 0 && len(prover.Open(questions)) > 0 {
		s.Inlined(func() { s.solve(questions, s.Left()) })
	}
}
