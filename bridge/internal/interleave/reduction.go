package interleave

import (
	"slices"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// Partial-order reduction, after Godefroid, "Partial-Order Methods for the Verification of Concurrent Systems" (1996).
//
// An access that conflicts with nothing that another thread may still do is a persistent set by itself, so no switch
// comes before it. A move is bounded, and all threads get their turn after it, so none is ignored for ever.
// And a thread whose move has been tried sleeps in the other successors, until a move is made that does not commute with it.

// A threadSet has the threads up to its width. No further one ever sleeps.
type threadSet uint64

const setWidth = 64

func (s threadSet) has(thread int) bool       { return s>>(thread-1)&1 != 0 }
func (s threadSet) with(thread int) threadSet { return s | 1<<(thread-1) }

// commuting returns those of s whose next step commutes with that of a thread.
func (s threadSet) commuting(w *frontend.World, thread int) (kept threadSet) {
	for other := 1; other <= min(w.Threads(), setWidth); other++ {
		if s.has(other) && w.Commute(other, thread) {
			kept = kept.with(other)
		}
	}
	return kept
}

// A place is a shared variable. In memory it may be narrowed to an object that exists from the start.
type place struct {
	variable *cfg.Var
	object   int64
}

// A footprint is what may be accessed from a point on: by its activation, its callees and the threads that they create.
type footprint struct {
	stores map[place]bool // whether each may be stored
	memory [2]bool        // whether some of it may be accessed, and stored
}

// futures remembers the footprints of a program.
type futures struct {
	program *cfg.Program
	known   map[*cfg.Node]*footprint
}

// touches yields the places of e, and whether it stores them. The end of a variable counts, and so does a wait.
func (f futures) touches(e *cfg.Edge, yield func(place, bool)) {
	inMemory := func(object *term.Term, stores bool) {
		number, _ := object.Val.Int64()
		if !object.IsConst() {
			number = 0
		}
		yield(place{f.program.AllMemory, number}, stores)
	}
	switch v, stores := f.program.Access(e); {
	case e.Kind == cfg.Sync && (e.Action.Op == cfg.Await || e.Action.Lock != nil && e.Action.Lock.InMemory):
		inMemory(e.Args[1], false)
	case e.Kind == cfg.Memory && (e.Mem.Op == cfg.Free || e.Mem.Op == cfg.Format):
		inMemory(term.Num(0), true)
	case e.Kind == cfg.Memory:
		for _, s := range e.Mem.Spans() {
			inMemory(s.At.Object, s.Writes)
		}
	case v != nil:
		yield(place{variable: v}, stores)
	}
}

func (f futures) from(start *cfg.Node) *footprint {
	if known := f.known[start]; known != nil {
		return known
	}
	all, seen := &footprint{stores: map[place]bool{}}, map[*cfg.Node]bool{}
	for work := []*cfg.Node{start}; len(work) > 0; work = work[1:] {
		if seen[work[0]] {
			continue
		}
		seen[work[0]] = true
		for _, e := range work[0].Out {
			if work = append(work, e.To); e.Callee != nil {
				work = append(work, e.Callee.Entry)
			}
			f.touches(e, func(p place, stores bool) {
				if all.stores[p] = all.stores[p] || stores; p.variable == f.program.AllMemory {
					all.memory = [2]bool{true, all.memory[1] || stores}
				}
			})
		}
	}
	f.known[start] = all
	return all
}

func (f futures) conflicts(all *footprint, p place, stores bool) bool {
	if p.variable == f.program.AllMemory && p.object == 0 {
		return all.memory[1] || stores && all.memory[0]
	}
	return slices.ContainsFunc([]place{p, {variable: p.variable}}, func(q place) bool {
		stored, accessed := all.stores[q]
		return stored || stores && accessed
	})
}

// isAlone reports whether the next step of a thread is an access that conflicts with no future step of another.
func (f futures) isAlone(w *frontend.World, thread int) bool {
	e := w.Next(thread)
	if e == nil || e.Kind == cfg.Sync || e.Kind == cfg.Havoc || w.Threads() > setWidth {
		return false
	}
	alone := true
	f.touches(e, func(p place, stores bool) {
		for other := 1; other <= w.Threads() && alone; other++ {
			if other != thread && !w.HasEnded(other) {
				for n := range w.Points(other) {
					alone = alone && !f.conflicts(f.from(n), p, stores)
				}
			}
		}
	})
	return alone
}
