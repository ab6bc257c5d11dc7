package explore

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"bicorn/frontend/cfg"
	"bicorn/kernel"
)

// An Abstraction proves checks by explorations in which states are summarised where paths meet, as in trace partitioning
// (Mauborgne and Rival, 2005). Several attempts share the time, each of which keeps more states apart than the one before.
type Abstraction struct {
	Options
	program   *cfg.Program
	relevance *relevance
	order     order
	attempts  []*attempt
	begun     int
}

// widths lists how many summaries one point may have at each attempt.
var widths = []int{4, 512, 4096, 1 << 17}

// slice is how long an attempt runs before the next is chosen.
const slice = 20 * time.Millisecond

// NewAbstraction returns one for p.
func NewAbstraction(p *cfg.Program, o Options) *Abstraction {
	return &Abstraction{Options: o, program: p, order: order{}}
}

// Run goes on until ctx ends or the solver fails, and hands each complete exploration to adopt. It reports whether more time may help.
func (a *Abstraction) Run(ctx context.Context, adopt func(*kernel.Exploration)) (unfinished bool) {
	if a.begun == 0 {
		a.relevance = newRelevance(a.program)
		a.begin()
	}
	for len(a.attempts) > 0 && slices.ContainsFunc(a.program.Checks, a.Wanted) {
		t, start := slices.MinFunc(a.attempts, func(t, u *attempt) int { return cmp.Compare(t.cost(), u.cost()) }), time.Now()
		ended := t.run(ctx, start.Add(slice))
		if t.spent += time.Since(start); t.wasCoarse && t.level == a.begun-1 {
			a.begin()
		}
		switch {
		case ended && t.IsComplete():
			adopt(t.Exploration)
			a.attempts = slices.DeleteFunc(a.attempts, func(u *attempt) bool { return u.level <= t.level })
		case ended:
			a.attempts = slices.DeleteFunc(a.attempts, func(u *attempt) bool { return u == t })
		case t.isOver():
			return true
		}
	}
	return false
}

// Promises reports whether some attempt may yet prove most of the checks that are wanted.
func (a *Abstraction) Promises() bool {
	return a.begun == 0 || slices.ContainsFunc(a.attempts, func(t *attempt) bool { t.count(); return t.doubtful < 0.5 })
}

// begin adds the next attempt, if there is one.
func (a *Abstraction) begin() {
	if a.begun < len(widths) {
		if t := newAttempt(a, a.begun); t != nil {
			a.attempts = append(a.attempts, t)
		}
		a.begun++
	}
}

// cost is the time that an attempt has had. It counts more for a wide one, and for one that can no longer prove much.
func (t *attempt) cost() float64 {
	const steepness = 2
	return math.Ldexp(t.spent.Seconds(), t.level) / math.Pow(1-t.doubtful, steepness)
}
