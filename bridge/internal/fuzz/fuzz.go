// Package fuzz looks for failing runs by changing those that came closest.
//
// A run is kept if it takes a branch that none has, or takes one a new number of times, as in AFL. It is also kept if it
// brings a comparison nearer to the outcome that no run has had, as in Korel's search for test data. Nothing here is trusted.
package fuzz

import (
	"context"
	"math/bits"
	"math/rand/v2"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/kernel"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

const (
	// shortRun bounds the steps of a guided run, and longRun those of a run that is only let go on.
	shortRun = 20_000
	longRun  = 30_000_000
	// maxLongRuns is how many of those are made.
	maxLongRuns = 6
	// firstRuns is how many runs are random, before any is changed.
	firstRuns = 24
	// patience is how many runs may bring nothing new before the search gives up.
	patience = 20_000
	// measured is the number of visits to a branch at which distances are taken. Later only the powers of two count.
	measured = 8
)

// A Fuzzer works on one program, a while at a time.
type Fuzzer struct {
	program *cfg.Program
	wanted  func(*cfg.Check) bool
	ran     func(*kernel.Execution)
	// Long runs have a machine of their own, on which the one that draws with paused waits for its next turn.
	run, runLong func(context.Context, frontend.RunOptions) *kernel.Execution
	paused       func(*cfg.Var) num.Int
	mutator

	hunted []bool    // by Check.ID: what wanted said at the start of the turn, or since
	goals  [][]*goal // by Node.ID, made at the first visit
	open   []*goal   // those with a champion
	corpus []*genome
	long   []*genome // whose runs were cut short

	runs, lastNews, longRuns int
	done, someEnded          bool
	// These are of the run at hand.
	visits  []int
	visited []*cfg.Node
}

// A goal is a condition at a point: that of a branch, or the negation of a part of a check, such as one of the two bounds on an index.
type goal struct {
	ruler
	edge  *cfg.Edge
	check *cfg.Check
	// counts has a bit for each magnitude of the number of times that a run has taken the edge.
	counts uint64
	taken  int // by the run at hand

	best     distance
	champion *genome
}

// New returns a fuzzer that tells ran of each run that fails a wanted check, or is the only one.
func New(p *cfg.Program, wanted func(*cfg.Check) bool, ran func(*kernel.Execution)) *Fuzzer {
	return &Fuzzer{program: p, wanted: wanted, ran: ran, run: kernel.Runner(p), runLong: kernel.Runner(p),
		hunted: make([]bool, len(p.Checks)), goals: make([][]*goal, len(p.Nodes)), visits: make([]int, len(p.Nodes)),
		mutator: mutator{rng: rand.New(rand.NewPCG(1, 1)), random: frontend.Random(p)}}
}

// Run goes on until ctx ends or no check is wanted. It reports whether more time may help.
func (f *Fuzzer) Run(ctx context.Context) (unfinished bool) {
	defer func() { f.done = !unfinished }()
	for id, c := range f.program.Checks {
		f.hunted[id] = f.wanted(c)
	}
	for ; ctx.Err() == nil; f.runs++ {
		g := f.next()
		x := f.guided(ctx, g)
		outcome := x.Outcome()
		f.someEnded = f.someEnded || outcome.End != frontend.OutOfSteps && outcome.End != frontend.Interrupted
		switch {
		case f.report(x), f.runs > f.lastNews+patience:
			return false
		case outcome.End == frontend.OutOfSteps && len(f.long) < maxLongRuns:
			f.long = append(f.long, g)
		}
		if len(g.order) == 0 && x.Outcome().End != frontend.Interrupted {
			return false // there is no other run
		}
	}
	return true
}

// IsAlwaysLong reports whether each run so far was cut short.
func (f *Fuzzer) IsAlwaysLong() bool { return len(f.long) > 0 && !f.someEnded }

// RunLong lets the runs go on that were cut short, with the same result as Run. Every other run repeats one value.
func (f *Fuzzer) RunLong(ctx context.Context) (unfinished bool) {
	for ; f.longRuns < len(f.long); f.longRuns++ {
		g := f.long[f.longRuns]
		if f.paused == nil {
			if g = g.clone(); f.longRuns%2 == 1 {
				g.holdAll(num.Of(int64(1 - f.longRuns/2)))
			}
			f.paused = f.draw(g)
		}
		o := frontend.RunOptions{Draw: f.paused, MaxSteps: longRun, Leap: true, Resume: true}
		if len(g.order) == 0 {
			o.MaxSteps = 0 // it may be the only run
		}
		x := f.runLong(ctx, o)
		if satisfied := f.report(x); satisfied || x.Outcome().End == frontend.Interrupted {
			return !satisfied
		}
		if f.paused = nil; len(x.Outcome().Choices.Inputs) == 0 && len(g.order) == 0 {
			break
		}
	}
	return f.runs < firstRuns && len(f.long) == 0 && !f.done
}

// report passes on a run that fails a wanted check, and reports whether none is wanted any more.
func (f *Fuzzer) report(x *kernel.Execution) (satisfied bool) {
	if satisfied = true; x.Outcome().IsOnly {
		f.ran(x)
	}
	for id, tally := range x.Outcome().Checks {
		c := f.program.Checks[id]
		if tally.Failed > 0 && f.wanted(c) {
			f.ran(x)
			f.hunted[id] = f.wanted(c)
		}
		satisfied = satisfied && !f.wanted(c)
	}
	return satisfied
}

func (f *Fuzzer) next() *genome {
	if f.runs < firstRuns || len(f.corpus) == 0 || f.rng.IntN(firstRuns) == 0 {
		return &genome{seed: uint64(f.runs)}
	}
	for len(f.open) > 0 && f.rng.IntN(3) > 0 {
		i := f.rng.IntN(len(f.open))
		if j := f.rng.IntN(len(f.open)); f.open[j].check != nil && (f.open[i].check == nil || f.open[j].best.size.Less(f.open[i].best.size)) {
			i = j // a check that nearly fails goes first
		}
		if g := f.open[i]; f.isOpen(g) {
			return f.mutate(g.champion, g.best.lack)
		}
		f.open[i], f.open = f.open[len(f.open)-1], f.open[:len(f.open)-1]
	}
	// The later a run was kept, the further it has come.
	return f.mutate(f.corpus[max(f.rng.IntN(len(f.corpus)), f.rng.IntN(len(f.corpus)))], lack{})
}

func (f *Fuzzer) isOpen(g *goal) bool {
	return g.counts == 0 && (g.check == nil || f.hunted[g.check.ID])
}

// steps returns how many the next guided run may make. Some get more, for the bugs that lie at the end of a long computation.
func (f *Fuzzer) steps() int64 {
	const seldom = 8
	steps := int64(shortRun)
	for n := f.runs + 1; n%seldom == 0 && steps < longRun/seldom/seldom; n /= seldom {
		steps *= seldom
	}
	return steps
}

// guided makes the run of a genome, and keeps that if the run did something new.
func (f *Fuzzer) guided(ctx context.Context, g *genome) *kernel.Execution {
	x := f.run(ctx, frontend.RunOptions{Draw: f.draw(g), MaxSteps: f.steps(), Observe: func(taken *cfg.Edge, m *frontend.Machine) bool {
		if taken != nil && len(taken.From.Out) > 1 {
			for _, goal := range f.goals[taken.From.ID] {
				if goal.edge == taken {
					goal.taken++
				}
			}
		}
		if n := m.Node(); len(n.Out) > 1 || len(n.Checks) > 0 {
			f.visit(n, m, g)
		}
		return true
	}})
	isNew := false
	for _, n := range f.visited {
		for _, goal := range f.goals[n.ID] {
			if magnitude := uint64(1) << bits.Len(uint(goal.taken)); goal.taken > 0 && goal.counts&magnitude == 0 {
				goal.counts, isNew = goal.counts|magnitude, true
			}
			goal.taken = 0
		}
		f.visits[n.ID] = 0
	}
	if f.visited = f.visited[:0]; isNew {
		f.corpus, f.lastNews = append(f.corpus, g), f.runs
	}
	return x
}

func (f *Fuzzer) visit(n *cfg.Node, m *frontend.Machine, g *genome) {
	if f.visits[n.ID]++; f.visits[n.ID] == 1 {
		f.visited = append(f.visited, n)
	}
	if f.goals[n.ID] == nil {
		f.goals[n.ID] = goalsAt(n)
	}
	visits := f.visits[n.ID]
	isDue := visits <= measured || visits&(visits-1) == 0
	for _, goal := range f.goals[n.ID] {
		if !isDue && goal.check == nil || goal.taken > 0 || goal.cond.IsConst() || !f.isOpen(goal) {
			continue
		}
		d := goal.measure(m)
		if goal.champion == nil {
			f.open = append(f.open, goal)
		} else if !d.size.Less(goal.best.size) {
			continue
		}
		goal.best, goal.champion, f.lastNews = d, g, f.runs
	}
}

func goalsAt(n *cfg.Node) (goals []*goal) {
	for _, c := range n.Checks {
		for _, part := range term.Conjuncts(c.Cond) {
			goals = append(goals, &goal{ruler: newRuler(term.Not(part), maxNesting), check: c})
		}
	}
	for _, e := range n.Out {
		if len(n.Out) > 1 {
			goals = append(goals, &goal{ruler: newRuler(e.Expr, maxNesting), edge: e})
		}
	}
	return goals
}
