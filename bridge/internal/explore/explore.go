// Package explore steers a [kernel.Exploration]: it chooses which state goes on, which are merged, and when to ask the solver.
// None of that is trusted. A failure that it finds is made again on the interpreter.
package explore

import (
	"container/heap"
	"context"
	"errors"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/kernel"
	"bicorn/kernel/symex"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// A Strategy is an order in which to explore.
type Strategy uint8

// The strategies. Each decides programs on which the other is hopeless.
const (
	// Paths keeps paths apart, takes those with the fewest forks first, and ends one at a state that it has seen.
	// It suits heaps, and machines with few states.
	Paths Strategy = iota
	// Merging joins states wherever paths meet, as a bounded model checker does. It suits branches on data.
	Merging
)

const (
	// maxSteps and maxStates keep a search within about a gigabyte.
	maxSteps  = 20_000_000
	maxStates = 100_000
	maxDepth  = 5000 // of calls
	// fewStates is the most that a narrow search has open.
	fewStates = 8
	// stride is how many steps a state makes before others get their turn.
	stride = 500
	// stridesPerFork is how many of them count as much as a fork, so that an endless path starves no other.
	stridesPerFork = 100
	// workPerStep is how much of the work of Cover a step pays for, so that large states are looked up seldom.
	workPerStep = 100
)

// Options says what a search is for.
type Options struct {
	// Solver returns one that holds no assertions.
	Solver func() *smt.Solver
	// Wanted reports whether a check is still open.
	Wanted func(*cfg.Check) bool
	// Ran is told of each run that the search has the interpreter make.
	Ran func(*kernel.Execution)
	// ToTheEnd closes no state for having been seen, so that a complete search shows that every run ends.
	ToTheEnd bool
}

// A Search explores one program, a while at a time.
type Search struct {
	Options
	strategy Strategy
	run      func(context.Context, frontend.RunOptions) *kernel.Execution
	asking
	hard     []*kernel.Suspect // that the solver has not decided quickly
	examined int               // the steps at the last examination

	queue  queue[*item]
	order  order
	bound  bound
	next   []*symex.State
	steps  int
	credit int // toward the next Cover
	serial int
}

// An item is an open state, with what the search knows of it.
type item struct {
	*symex.State
	rank    []int // the least goes first
	forks   int   // on its path
	covers  int   // forks at the last Cover
	strides int
	turns   int // loop heads since its last fork
	// doubtful says that it has taken a branch that perhaps no run takes.
	doubtful bool
	again    bool // it has just gone round a loop
	split    bool // it is what a split has left, and has not moved since
	handed   bool // Merging has seen to it at this point
}

func (it *item) ranking() []int { return it.rank }

// New returns a search of p, or nil if there can be none.
func New(p *cfg.Program, strategy Strategy, o Options) *Search {
	x, start, err := kernel.Explore(p)
	if err != nil {
		return nil
	}
	s := &Search{Options: o, strategy: strategy, run: kernel.Runner(p), order: order{}, bound: newBound()}
	s.asking = asking{Exploration: x, machine: start.Machine, start: o.Solver, wanted: o.Wanted}
	s.fail = func(x *kernel.Suspect, model term.Env) { s.replay(x.Trail, x.Fails, model, x.Check) }
	s.push(&item{State: start})
	return s
}

// Run goes on until ctx ends or the solver fails, or no check is wanted. It reports whether more time may help.
func (s *Search) Run(ctx context.Context) (unfinished bool) {
	for s.ctx, s.session = ctx, nil; s.steps < maxSteps && len(s.queue) < maxStates; {
		switch {
		case s.isOver():
			return true
		case s.satisfied:
			return false
		case s.isDue():
			s.examine()
		case len(s.queue) > 0:
			s.advance(s.pop())
		case s.resume():
		default:
			return !s.conclude()
		}
	}
	s.examine()
	return false
}

// IsNarrow reports whether the search has so few states open that the program seems to take next to no input.
func (s *Search) IsNarrow() bool { return len(s.queue) <= fewStates }

func (s *Search) push(it *item) {
	if s.serial++; s.strategy == Merging {
		it.rank = s.order.position(it.State, it.again)
	} else {
		it.rank = []int{it.forks, s.serial}
	}
	heap.Push(&s.queue, it)
}

func (s *Search) pop() *item {
	if s.strategy == Merging {
		return s.popMerged()
	}
	return heap.Pop(&s.queue).(*item)
}

// advance makes the steps of a state until it forks, ends, or must wait for others.
func (s *Search) advance(it *item) {
	for range stride {
		if !s.admits(it) {
			return
		}
		from, before := it.Node, it.Path
		if it.Node == it.Node.Proc.Exit && it.Frame.Call != nil {
			from = it.Frame.Call.From
		}
		var err error
		if s.next, err = s.Step(it.State, s.next[:0], s.suspect); err != nil {
			if !s.recover(it, err) {
				return
			}
			continue
		}
		s.steps, s.credit = s.steps+1, s.credit+workPerStep
		if len(s.next) != 1 {
			s.fork(it, from, before)
			return
		}
		if s.arrive(it, from); s.strategy == Merging && len(it.Node.In) > 1 && len(s.queue) > 0 {
			s.push(it)
			return
		}
	}
	if it.strides++; it.strides%stridesPerFork == 0 {
		it.forks++
	}
	it.handed = true
	s.push(it)
}

func (s *Search) arrive(it *item, from *cfg.Node) {
	it.split, it.handed, it.again = false, false, it.Node.Is(cfg.LoopHead) && s.order.isBackward(from, it.Node)
}

func (s *Search) fork(parent *item, from *cfg.Node, before *symex.Path) {
	for _, state := range s.next {
		it := *parent
		it.State, it.forks, it.turns = state, it.forks+1, 0
		it.doubtful = it.doubtful || !isFree(state.Path.Last, before)
		s.arrive(&it, from)
		s.push(&it)
	}
}

// admits reports whether a state is to go on now. If not, it is closed, put off or given up.
func (s *Search) admits(it *item) bool {
	switch {
	case it.Frame.Depth > maxDepth:
		s.giveUp(it)
		return false
	case s.strategy == Merging:
		return s.admitsMerged(it)
	case it.doubtful && !s.isFeasible(it):
		return false
	case it.Node.Is(cfg.LoopHead) || len(it.Node.In) > 1 && it.forks > it.covers:
		return s.ToTheEnd || !s.isCovered(it)
	}
	return true
}

// isCovered looks a state up among those seen, if the steps so far have paid for that. In a long loop without forks it seldom does.
func (s *Search) isCovered(it *item) bool {
	const often = 64
	if it.turns++; s.credit < 0 || it.turns > often && it.turns%often != 0 {
		return false
	}
	if s.strategy == Paths {
		s.Forget(it.State)
	}
	closed, work := s.Cover(it.State)
	s.credit, it.covers = s.credit-work, it.forks
	return closed
}

// recover deals with a step that failed, and reports whether it can be tried again.
func (s *Search) recover(it *item, err error) bool {
	var varying symex.Varying
	if !errors.As(err, &varying) {
		s.giveUp(it)
		return false
	}
	value, result := s.valueOf(it, varying.Term)
	switch {
	case result == smt.Unknown && s.isOver():
		s.push(it)
	case result == smt.Sat:
		it.forks, it.doubtful = it.forks+1, false
		others := *it
		others.State, others.doubtful, others.split, others.again, others.handed = s.Split(it.State, varying.Term, value), true, true, false, false
		s.push(&others)
	}
	return result == smt.Sat
}

// giveUp closes a state if no run gets there. Otherwise there will be no proof, and the interpreter goes on from there.
func (s *Search) giveUp(it *item) {
	result, _ := s.Prune(s.solver(quick), it.State)
	switch {
	case result == smt.Unknown && s.isOver():
		s.push(it)
	case result == smt.Sat:
		s.replay(it.Trail, term.True, nil, nil)
	}
}
