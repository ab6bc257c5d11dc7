package digest

import "bicorn/frontend/cfg"

// maxDepth is how often a thread is seen to hold one lock. Beyond that, it seems to give the lock up too early.
const maxDepth = 4

// A lockset is the locks that a thread holds.
type lockset struct {
	held      [maxDepth]set // held[i] is those that it holds more than i times
	exclusive set           // not as a reader
}

// Holds reports whether the thread holds l, and if so whether it keeps readers out too.
func (h *History) Holds(l *cfg.Lock) (held, exclusive bool) {
	return h.held[0].has(l.ID), h.exclusive.has(l.ID)
}

// Two threads hold no lock at once, unless both are readers.
type locksetDigest struct{ admitsAll }

func (locksetDigest) step(h, _ *History, e Event) {
	switch e.Kind {
	case Start, End:
		h.lockset = lockset{}
	case Acquire:
		if depth := h.depth(e.Lock); depth < maxDepth {
			h.held[depth] = h.held[depth].with(e.Lock.ID)
		}
		if !e.Reader {
			h.exclusive = h.exclusive.with(e.Lock.ID)
		}
	case Release:
		depth := h.depth(e.Lock) - 1
		if h.held[depth] = h.held[depth].without(e.Lock.ID); depth == 0 {
			h.exclusive = h.exclusive.without(e.Lock.ID)
		}
	}
}

func (s *lockset) depth(l *cfg.Lock) (n int) {
	for n < maxDepth && s.held[n].has(l.ID) {
		n++
	}
	return n
}

func (locksetDigest) excludes(a, b *History) bool { return a.exclusive.meets(b.held[0]) }
