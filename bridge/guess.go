package bridge

import (
	"context"
	"time"

	"bicorn/absint"
	"bicorn/bridge/internal/prover"
	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

const (
	// templates is the name under which reports credit [absint.Guess].
	templates = "templates"
	// guessShare is the part of the time for finding the invariants, and then again for checking them.
	guessShare = 3
)

// guessCases lists how many cases an invariant may have at each attempt. That is also how far a loop is unrolled.
var guessCases = []int{2, 10}

// guess relates offsets, lengths and counters, on which most accesses of a program with memory depend.
func (s *session) guess(wanted []*prover.Question) {
	if !s.Program.UsesMemory && !s.isReduced || !s.integers || !s.choosesFreely() {
		return
	}
	isCut := func(n *cfg.Node) bool { return s.Encoding.Pred(n) != nil }
	for i, cases := range guessCases {
		if i > 0 && s.isReduced && len(prover.Open(wanted)) > 0 {
			s.Narrow(wanted)
		}
		limit, start := s.Left()/guessShare, time.Now()
		s.Guess(templates, limit, wanted, func(ctx context.Context) (func(*cfg.Node) *term.Term, error) {
			return absint.Guess(ctx, s.Encoding.Program, isCut, cases)
		})
		if time.Since(start) > limit { // the next attempt takes several times as long
			return
		}
	}
}
