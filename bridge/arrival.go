package bridge

import (
	"slices"

	"bicorn/bridge/internal/prover"
	"bicorn/frontend/cfg"
	"bicorn/horn"
)

// announcing has s tell CheckOptions.Found of each of checks as soon as it is decided, until the returned function is called.
// It tells only what the report will not take back: where something is unsupported, proofs wait for the end.
func (s *session) announcing(checks []*cfg.Check) (finish func()) {
	if s.options.Found == nil {
		return func() {}
	}
	waiting := slices.DeleteFunc(slices.Clone(checks), func(c *cfg.Check) bool { return c.Kind == cfg.Unsupported })
	proofsStand := len(waiting) == len(checks)
	isFinal := func(q *prover.Question) bool { return q.Run != nil || q.Never && proofsStand }
	s.BetweenSteps = func() {
		waiting = slices.DeleteFunc(waiting, func(c *cfg.Check) bool {
			final := isFinal(s.Ask(c, horn.Fails)) || proofsStand && s.Ask(c, horn.Reached).Never
			if final {
				s.options.Found(s.Program, s.finding(c))
			}
			return final
		})
	}
	return s.BetweenSteps
}
