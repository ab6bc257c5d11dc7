package forest

import (
	"context"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/kernel/symex"
	"bicorn/logic/term"
)

const (
	// maxRounds is how many rounds of loops are made without stopping, as long as they leave no choice. So a loop to a constant stays exact.
	maxRounds = 100
	// Past these sizes a walk is taken to diverge.
	maxSteps  = 50_000
	maxStrays = 4
	maxSplit  = 32 // values of an offset or a length
)

// An Oracle reasons about numbers.
type Oracle interface {
	// Refutes reports that cond holds in no state of h. It may always say no.
	Refutes(h *Heap, cond *term.Term) bool
	// Bounds returns values among which are those that t has in h.
	Bounds(h *Heap, t *term.Term) Number
}

// An Invariant is a set of forests.
type Invariant interface {
	// Find returns one that stands for all states of h.
	Find(h *Heap) (*Forest, error)
	// Exits returns those at the end of the calls that start in an entry.
	Exits(entry *Forest) []*Forest
}

// A Walk follows the runs of a program from one loop head to the next.
type Walk struct {
	// Start is the state in which the program starts.
	Start *symex.State
	// Doubted has the checks that may fail on the way so far.
	Doubted map[*cfg.Check]bool
	// ForgetsArrays has it forget, wherever it stops, what arrays of numbers hold.
	ForgetsArrays bool

	alphabet  *alphabet
	oracle    Oracle
	invariant Invariant
	origins   map[origin]*cfg.Site
	compared  map[*cfg.Node][][]*term.Term // the object variables of each equation that has several
}

// NewWalk returns one that believes an oracle, and whose classes have the given tags.
// Unless it keeps dead variables, they do not save a block from being lost.
func NewWalk(p *cfg.Program, oracle Oracle, tag func(Block) int, keepsDead bool) (*Walk, error) {
	start, err := symex.Start(p)
	if err != nil {
		return nil, err
	}
	start.CountsBlocks = keepsDead
	return &Walk{start, map[*cfg.Check]bool{}, false, &alphabet{tag, map[string]*Rule{}, map[string]*Class{}}, oracle, nil, map[origin]*cfg.Site{}, map[*cfg.Node][][]*term.Term{}}, nil
}

// Builder returns one without rules.
func (w *Walk) Builder() *Builder { return &Builder{alphabet: w.alphabet} }

// Follow makes all steps from a forest, or for nil from the start, up to those of an invariant. It returns how many it has made.
// If ctx ends first, the error is its own, and the forest must be followed again.
func (w *Walk) Follow(ctx context.Context, f *Forest, invariant Invariant) (steps int, _ error) {
	first, err := w.heapOf(f)
	w.invariant = invariant
	for work := []*Heap{first}; len(work) > 0 && err == nil; steps++ {
		select {
		case <-ctx.Done():
			return steps, ctx.Err()
		default:
		}
		var next []*Heap
		if next, err = w.step(work[len(work)-1]); steps > maxSteps {
			err = ErrOpen
		}
		if work = work[:len(work)-1]; err == nil && len(next) == 1 && next[0].hasRecursed() {
			next, err = w.call(next[0])
		}
		for _, h := range next {
			if len(next) > 1 {
				h.rounds = maxRounds
			}
			if h.Node.Is(cfg.LoopHead) {
				h.rounds++
			}
			if !h.isReturning() && (!h.Node.Is(cfg.LoopHead) || h.rounds <= maxRounds) {
				work = append(work, h)
			} else if err == nil {
				err = w.stop(h, maxStrays, func(*Forest) error { return nil })
			}
		}
	}
	return steps, err
}

// stop hands to found the forests of the invariant that stand for a heap. It first unfolds the stray trees:
// those that are reached only from below, and so have no place in a forest.
func (w *Walk) stop(h *Heap, strays int, found func(*Forest) error) error {
	h.Tidy()
	if h.connect(false); w.ForgetsArrays {
		w.forgetArrays(h)
	}
	stray := h.stray()
	switch {
	case stray == 0:
		f, err := w.invariant.Find(h)
		if err != nil {
			return err
		}
		return found(f)
	case strays == 0:
		return ErrOpen
	}
	cases, err := w.unfold(h, stray)
	for ; len(cases) > 0 && err == nil; cases = cases[1:] {
		err = w.stop(cases[0], strays-1, found)
	}
	return err
}

func (h *Heap) stray() int {
	if len(h.Holes) == 0 {
		return 0
	}
	reached := h.Reach(h.Pinned())
	for _, number := range reached {
		if t := h.Trees[number]; t.Class != nil && (!slices.Contains(reached, t.parent) || !h.pointsTo(t.parent, number)) {
			return number
		}
	}
	return 0
}

// Pinned returns the objects that must be roots if they are alive: those of variables, in their order, then all but the blocks, and the cutpoints.
func (h *Heap) Pinned() (pinned []int) {
	for v, value := range h.Variables {
		if number := symex.ObjectOf(v, value); number != 0 {
			pinned = append(pinned, number)
		}
	}
	first := len(pinned)
	for number, o := range h.Objects {
		if !IsBlock(o.Site) {
			pinned = append(pinned, number)
		}
	}
	slices.Sort(pinned[first:])
	for _, number := range pinned[first:] {
		for _, p := range h.Objects[number].Pieces {
			if h.Objects[number].Site == callers {
				pinned = append(pinned, p.Object)
			}
		}
	}
	return pinned
}
