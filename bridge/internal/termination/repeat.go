package termination

import (
	"context"
	"hash/maphash"
	"math/rand/v2"
	"slices"
	"time"

	"bicorn/bridge/internal/prover"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/kernel"
	"bicorn/logic/num"
)

const (
	shortRun  = 4000    // steps, of most runs that look for a state twice
	longRun   = 400_000 // and of one in longEvery
	longEvery = 64
	// A lasso that is found makes way for a shorter one.
	shorteningRuns, shorteningTime = 200, 20 * time.Millisecond
	smallest                       = -3 // the least of the small inputs, which make short arrays and lists
	smallSpan                      = 9
	steadiness                     = 32 // a steady run changes an input once in so many times
	// endlessPatience outlasts any such run.
	endlessPatience = 1 << 30
)

// byStates makes random runs of the program itself, until one comes back to a state. It works for all open cycles at once.
type byStates struct{ runs int }

func (byStates) String() string { return "running" }

func (m byStates) apply(ctx context.Context, s *search, _ *task) {
	ctx, cancel := context.WithTimeout(ctx, gamble)
	defer cancel()
	for runs := m.runs; runs > 0 && !s.hasOneRun && len(s.open()) > 0 && ctx.Err() == nil; runs-- {
		s.watched++
		if w := s.watch(ctx, s.watched, frontend.RunOptions{MaxSteps: length(s.watched)}, nil); w.found != nil {
			s.proveLasso(ctx, w)
		}
	}
}

func length(seed uint64) int64 {
	if seed%longEvery == 1 {
		return longRun
	}
	return shortRun
}

// proveLasso has the kernel check the lasso of w, or a shorter one that some more runs find.
func (s *search) proveLasso(ctx context.Context, w *watcher) {
	ctx, cancel := context.WithTimeout(ctx, shorteningTime)
	defer cancel()
	for seed := uint64(0); seed < shorteningRuns && !s.hasOneRun && ctx.Err() == nil; seed++ {
		if other := s.watch(ctx, seed, frontend.RunOptions{MaxSteps: w.steps - 1}, nil); other.found == w.found {
			w = other
		}
	}
	f := w.found
	v, endless, err := f.ProveLasso(context.WithoutCancel(ctx), w.lasso) // it has just been made
	if err == nil {
		f.checked, f.Endless, f.Values, s.hasOneRun = v, endless, s.valuesOf(endless), false
		s.decide(f, "lasso")
		prover.Shorten(endless.Stem)
	}
}

// A watcher follows one run, and remembers its states at the heads of open cycles.
type watcher struct {
	*search
	heads   map[*cfg.Node]*task // by the node of the source
	node    *cfg.Node
	steps   int64
	stack   []activation
	entries states
	text    []byte
	hashing maphash.Seed

	found *task
	lasso kernel.Lasso
}

// states says, by the hash of a state, when a run was last in it.
type states map[uint64]arrival

type arrival struct {
	steps int64
	depth int
}

type activation struct {
	began int64
	loops []loop // outermost first
}

type loop struct {
	head *cfg.Node
	seen states
}

// watch makes the run of a seed. Where given has a value for the node at hand, that is the input.
func (s *search) watch(ctx context.Context, seed uint64, o frontend.RunOptions, given func(*cfg.Node) (num.Int, bool)) *watcher {
	w := &watcher{search: s, heads: map[*cfg.Node]*task{}, entries: states{}, steps: -1, hashing: maphash.MakeSeed()}
	for _, f := range s.open() {
		for _, head := range f.Heads {
			w.heads[f.Source(head)] = f
		}
	}
	draw := s.habit(seed)
	o.Observe, o.Draw = w.observe, func(v *cfg.Var) num.Int {
		if given != nil && w.node != nil && !s.isPatience(v) {
			if value, ok := given(w.node); ok && v.Range.Has(value) {
				return value
			}
		}
		return draw(v)
	}
	outcome := s.machine.Run(ctx, o)
	w.lasso.Choices = outcome.Choices
	s.hasOneRun = len(outcome.Choices.Inputs)+len(outcome.Choices.Initial) == 0 && (outcome.End != frontend.OutOfSteps || o.MaxSteps == longRun)
	return w
}

// habit returns how the run of a seed chooses: from all values or from small ones, and anew each time or mostly as before.
func (s *search) habit(seed uint64) func(*cfg.Var) num.Int {
	random, draw, last := rand.New(rand.NewPCG(seed, 0)), s.random(seed), map[*cfg.Var]num.Int{}
	isSmall, isSteady := seed%2 == 1, seed%6 >= 4
	return func(v *cfg.Var) num.Int {
		old, hasOld := last[v]
		switch small := num.Of(smallest + random.Int64N(smallSpan)); {
		case s.isPatience(v):
			return num.Of(endlessPatience)
		case s.options.Product != nil && s.options.Product.IsCoin(v):
			last[v] = draw(v)
		case hasOld && isSteady && random.IntN(steadiness) > 0:
			return old
		case isSmall && v.Range.Has(small):
			last[v] = small
		default:
			last[v] = draw(v)
		}
		return last[v]
	}
}

func (w *watcher) observe(_ *cfg.Edge, m *frontend.Machine) bool {
	n, depth := m.Node(), len(m.Calls())
	if w.node, w.steps = n, w.steps+1; depth == len(w.stack) {
		w.stack = append(w.stack, activation{began: w.steps})
	}
	w.stack = w.stack[:depth+1]
	seen := w.entries
	if n.Is(cfg.LoopHead) {
		seen = w.stack[depth].enter(n, w.rank)
	}
	if w.heads[n] == nil {
		return true
	}
	w.text = w.steering.State(w.text[:0], m)
	state := maphash.Bytes(w.hashing, w.text)
	old, repeats := seen[state]
	if seen[state] = (arrival{w.steps, depth}); !repeats || n == n.Proc.Entry && (old.depth >= depth || w.stack[old.depth].began != old.steps) {
		return true
	}
	w.found, w.lasso = w.heads[n], kernel.Lasso{Stem: old.steps, Period: w.steps - old.steps}
	return false
}

// enter returns the states so far at a loop head. It forgets those at later heads, whose loops the run has left.
func (a *activation) enter(head *cfg.Node, rank map[*cfg.Node]int) states {
	a.loops = slices.DeleteFunc(a.loops, func(l loop) bool { return rank[l.head] > rank[head] })
	if len(a.loops) == 0 || a.loops[len(a.loops)-1].head != head {
		a.loops = append(a.loops, loop{head, states{}})
	}
	return a.loops[len(a.loops)-1].seen
}
