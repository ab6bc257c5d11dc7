package interleave

import (
	"container/heap"
	"hash/maphash"
	"slices"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Most bugs need few preemptions: Musuvathi and Qadeer, "Iterative Context Bounding for Systematic
// Testing of Multithreaded Programs" (2007). So the explorer visits each state once, cheapest first,
// where a move costs 1, and a preemption or an unusual input as much as a detour of some moves.
const (
	detour    = 8
	maxInputs = 12      // values that are tried for one input
	maxKept   = 1 << 24 // values in all states, which bounds the memory
	maxQueued = 1 << 20 // moves, beyond which the detours are dropped
)

// An option is a move that has yet to be made.
type option struct {
	world       *frontend.World // before it
	trail       *trail
	thread      int // or 0, to set the next initial value
	value       num.Int
	unset       []*cfg.Var // the initial values that are missing before it
	asleep      threadSet  // after it
	cost, order int
}

// options is a heap: the cheapest first, and of those the oldest.
type options []*option

func (q options) Len() int      { return len(q) }
func (q options) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *options) Push(x any)   { *q = append(*q, x.(*option)) }

func (q options) Less(i, j int) bool {
	return q[i].cost < q[j].cost || q[i].cost == q[j].cost && q[i].order < q[j].order
}

func (q *options) Pop() any {
	last := len(*q) - 1
	o := (*q)[last]
	(*q)[last], *q = nil, (*q)[:last]
	return o
}

type explorer struct {
	*search
	queue   options
	offered int
	kept    int // the sizes of the states seen
	seed    maphash.Seed
	seen    map[uint64]threadSet // for each state, the threads that have not been tried there
	inputs  []num.Int
	guessed bool // some input had more values than were tried
	dropped bool // some move was not queued
}

func newExplorer(s *search, w *frontend.World) *explorer {
	e := &explorer{search: s, seed: maphash.MakeSeed(), seen: map[uint64]threadSet{}, inputs: likelyInputs(s.program)}
	e.expand(&option{world: w, unset: w.Arbitrary()}, nil)
	return e
}

// likelyInputs returns some small numbers, and the constants of the program's conditions with their neighbours.
func likelyInputs(p *cfg.Program) []num.Int {
	inputs := []num.Int{{}, num.Of(1), num.Of(2), num.Of(-1), num.Of(3)}
	constants := term.Collect((*term.Term).IsConst, p.Conditions()...)
	for _, offset := range []int64{0, 1, -1} {
		for _, c := range constants {
			if v := c.Val.Add(num.Of(offset)); len(inputs) < maxInputs && !slices.ContainsFunc(inputs, v.Eq) {
				inputs = append(inputs, v)
			}
		}
	}
	return inputs
}

// explore goes on until it has seen so many states, or all, or is told to stop.
func (e *explorer) explore(states int, stop func() bool) {
	for len(e.queue) > 0 && len(e.seen) < states && e.kept < maxKept && !stop() {
		o := *heap.Pop(&e.queue).(*option)
		if o.world = o.world.Clone(); o.thread == 0 {
			o.world.Set(o.unset[0], o.value)
			o.trail, o.unset = &trail{before: o.trail, chosen: o.unset[0], value: o.value}, o.unset[1:]
		} else if o.trail = e.move(o.world, o.trail, o.thread, o.value); o.trail == nil {
			continue
		}
		key := o.world.Hash(e.seed) + uint64(len(o.unset))
		if untried, seen := e.seen[key]; !seen {
			e.seen[key] = o.asleep
			e.kept += o.world.Size()
			e.expand(&o, nil)
		} else if woken := untried &^ o.asleep; woken != 0 {
			o.asleep &= untried
			e.seen[key] = o.asleep
			e.expand(&o, &woken)
		}
	}
}

// isComplete reports whether e has seen all that its first world can come to.
func (e *explorer) isComplete() bool { return len(e.queue) == 0 && !e.guessed && !e.dropped }

// expand offers the moves that can follow o, whose world and trail are now those after it: of all threads
// that are not asleep, or of only some.
func (e *explorer) expand(o *option, only *threadSet) {
	if len(o.unset) > 0 {
		e.offer(*o, 0, o.unset[0], 0)
		return
	}
	threads, preemption := make([]int, 0, o.world.Threads()), 0
	if o.thread != 0 && e.canMove(o.world, o.thread) {
		threads, preemption = append(threads, o.thread), detour
	}
	for thread := 1; thread <= o.world.Threads(); thread++ {
		if thread != o.thread && !o.world.HasEnded(thread) {
			threads = append(threads, thread)
		}
	}
	asleep := o.asleep
	for _, thread := range threads {
		if o.asleep.has(thread) || only != nil && !only.has(thread) {
			continue
		}
		next, extra := *o, preemption
		if next.asleep = asleep.commuting(o.world, thread); thread == o.thread {
			extra = 0
		}
		e.offer(next, thread, wanted(o.world, thread), extra)
		asleep = asleep.with(thread)
	}
}

func (e *explorer) canMove(w *frontend.World, thread int) bool {
	if next := w.Next(thread); next != nil && next.Kind != cfg.Sync {
		return true
	}
	_, ok := w.Clone().Step(thread, num.Int{})
	return ok
}

// offer queues the move of a thread, once for each value to try if it takes an input for v.
func (e *explorer) offer(o option, thread int, v *cfg.Var, extra int) {
	values := e.inputs[:1]
	if v != nil {
		values = slices.DeleteFunc(slices.Clone(e.inputs), func(value num.Int) bool { return !v.Range.Has(value) })
		if thread != 0 && len(values) > 0 && !e.program.IsLive(o.world.Next(thread).To, v) {
			values = values[:1]
		} else if v.Range == nil || !v.Range.Hi.Sub(v.Range.Lo).Less(num.Of(int64(len(values)))) {
			e.guessed = true
		}
	}
	for i, value := range values {
		next, cost := o, extra+min(i, 2)*detour
		if cost > 0 && len(e.queue) >= maxQueued {
			e.dropped = true
			return
		}
		e.offered++
		next.thread, next.value, next.cost, next.order = thread, value, o.cost+1+cost, e.offered
		heap.Push(&e.queue, &next)
	}
}
