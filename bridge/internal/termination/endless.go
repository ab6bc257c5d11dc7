package termination

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

const (
	maxStates   = 24            // at one point, that a recurrent set may list
	stemLength  = 3000          // steps of a random stem
	longStem    = 1 << 27       // steps of one that must be found or replayed
	trialLength = 60_000        // steps for which a run must stay in a cycle to be worth a proof
	trialRounds = 3000          // or visits of its head
	leastRounds = 3             // that it must make in any case
	earlySeeds  = 32            // their trials start at the first visit of the head, and the first half choose only constants
	patientStem = longStem / 32 // steps for the last of those, in case the cycle comes late
)

// A suspect is a run that comes to a head of a cycle and seems to stay there.
type suspect struct {
	head     *cfg.Node
	stem     cfg.Choices
	steps    int64
	state    term.Env
	strategy *strategy
	ahead    []num.Int               // the first inputs after the stem
	seen     map[*cfg.Node]*term.Set // the first states at each cut point
}

// note records the state of a mark, as far as it steers c, unless there are too many.
func (run *suspect) note(c *task, point *chc.Pred, at mark) {
	if run.seen[at.node] == nil {
		run.seen[at.node] = &term.Set{}
	}
	if set := run.seen[at.node]; len(set.Terms) <= maxStates {
		var same []*term.Term
		for _, v := range point.Params {
			if value, ok := at.state[v]; ok && (!c.Contains(point) || slices.Contains(c.steering[point], v)) {
				same = append(same, term.Eq(v, term.Const(value.Int)))
			}
		}
		set.Add(term.And(same...))
	}
}

// A trial is a run that follows a stem until it has arrived at a head, and a strategy from there.
type trial struct {
	*search
	suspect
	cycle   *task
	given   []num.Int // the first inputs of the stem
	draw    func(*cfg.Var) num.Int
	arrived func(*frontend.Machine) bool
	limit   int64 // on the steps so far

	follow        *follower // nil during the stem
	taken         int64
	depth, visits int
	left          bool
}

// try makes the trial whose stem o describes. It returns nil if the run does not come to the head, or then leaves c.
func (s *search) try(ctx context.Context, c *task, head *cfg.Node, o frontend.RunOptions, st *strategy, arrived func(*frontend.Machine) bool) *suspect {
	t := &trial{search: s, cycle: c, given: o.Choices.Inputs, draw: o.Draw, arrived: arrived, limit: o.MaxSteps,
		suspect: suspect{head: head, stem: cfg.Choices{Inputs: []num.Int{}}, strategy: st, seen: map[*cfg.Node]*term.Set{}}}
	outcome := s.machine.Run(ctx, frontend.RunOptions{Choices: cfg.Choices{Initial: o.Choices.Initial}, Draw: t.input, Observe: t.observe})
	if t.left || t.visits < leastRounds || outcome.End != frontend.Stopped && !errors.Is(outcome.Err, term.ErrTooLarge) {
		return nil
	}
	t.stem.Initial = outcome.Choices.Initial
	return &t.suspect
}

func (t *trial) input(v *cfg.Var) num.Int {
	inputs := &t.stem.Inputs
	switch {
	case t.follow != nil:
		value := t.follow.draw()
		if len(t.ahead) < stemLength {
			t.ahead = append(t.ahead, value)
		}
		return value
	case t.taken == 0: // an initial value
		return t.draw(v)
	case len(*inputs) < len(t.given):
		*inputs = append(*inputs, t.given[len(*inputs)])
	default:
		*inputs = append(*inputs, t.draw(v))
	}
	return (*inputs)[len(*inputs)-1]
}

func (t *trial) observe(_ *cfg.Edge, m *frontend.Machine) bool {
	n, depth := m.Node(), len(m.Calls())
	if t.follow == nil && n == t.head && t.arrived(m) {
		t.steps, t.state, t.depth, t.limit = t.taken, kernel.StateOf(t.Program, m), depth, t.taken+trialLength
		t.follow = &follower{program: t.Program, choice: t.strategy.choice, isCut: t.isCut, passed: map[int]mark{}}
	}
	if t.taken++; t.follow == nil {
		return t.taken < t.limit
	}
	if t.follow.observe(m); t.isCut(n) && t.visits < 4*maxStates {
		t.note(t.cycle, t.Pred(n), t.follow.passed[depth])
	}
	if n == t.head && (depth == t.depth) == t.cycle.IsLoop() {
		t.visits++
	}
	t.left = depth < t.depth || t.cycle.IsLoop() && depth == t.depth && t.isCut(n) && !t.cycle.Contains(t.Pred(n))
	return !t.left && t.taken < t.limit && t.visits < trialRounds
}

func (s *search) isCut(n *cfg.Node) bool { return s.Pred(n) != nil }

func (s *search) newStrategy(seed uint64) *strategy {
	st := &strategy{search: s, choices: map[kernel.Site]*term.Term{}, draw: s.random(seed)}
	if seed%2 == 1 && seed > earlySeeds/2 {
		st.random = rand.New(rand.NewPCG(seed, 0))
	}
	return st
}

// byRuns makes random runs, and tries to prove the first few that seem to stay in the cycle endless.
// Each later try starts after more rounds, when the run may have settled.
type byRuns struct{ runs, suspects int }

func (byRuns) String() string { return "running" }

func (m byRuns) apply(ctx context.Context, s *search, f *task) {
	for runs, tries := m.runs, 0; runs > 0 && s.isExact() && tries < m.suspects && f.isOpen() && ctx.Err() == nil; runs-- {
		seed, wait := f.seeds, [...]int{0, 0, 2, 12}[(f.seeds/2+f.suspects)%4]
		if f.seeds++; f.suspects == 0 && seed < earlySeeds {
			wait = 0
		}
		o := frontend.RunOptions{Draw: s.random(seed), MaxSteps: stemLength}
		if seed == earlySeeds-1 {
			o.MaxSteps = patientStem
		}
		found := s.try(ctx, f, f.Heads[seed%uint64(len(f.Heads))], o, s.newStrategy(seed), func(*frontend.Machine) bool { wait--; return wait < 0 })
		if found != nil {
			part, cancel := context.WithTimeout(ctx, s.Left()/8)
			s.proveEndless(part, f, found)
			cancel()
			tries, f.suspects = tries+1, f.suspects+1
		}
	}
}
