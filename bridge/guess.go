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
// Only real code gets the last.
var guessCases = []int{2, 10, 40}

// guess relates offsets, lengths and counters, on which most accesses of a program with memory depend.
// It returns the attempts that are worth another try, since it was most that cut the first of them short.
func (s *session) guess(wanted []*prover.Question, attempts []int, most time.Duration) (slow []int) {
	if !s.Program.UsesMemory && !s.isReduced || !s.integers || !s.choosesFreely() {
		return nil
	}
	isCut := func(n *cfg.Node) bool { return s.Encoding.Pred(n) != nil }
	for i, cases := range attempts {
		if len(prover.Open(wanted)) == 0 {
			break
		}
		if s.isReduced {
			s.Narrow(wanted)
		}
		limit, start, hurried := min(s.Left()/guessShare, most), time.Now(), false
		s.Guess(templates, limit, wanted, func(ctx context.Context) (func(*cfg.Node) *term.Term, error) {
			defer func() { hurried = time.Since(start) > limit/2 }() // from when the analysis gives up precision
			return absint.Guess(ctx, s.Encoding.Program, isCut, cases)
		})
		if isLate := time.Since(start) > limit; limit == most && (hurried || isLate) {
			return attempts[i:]
		} else if isLate { // the next attempt takes several times as long
			break
		}
	}
	return nil
}
