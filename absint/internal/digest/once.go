package digest

import "bicorn/frontend/cfg"

// onces is the once controls whose routine a thread is running, and those that it knows to be complete.
type onces struct{ running, complete set }

// Runs reports whether the thread is within the routine of a once control.
func (h *History) Runs(once *cfg.Lock) bool { return h.running.has(once.ID) }

// Passed reports whether the thread knows that a once control is complete.
func (h *History) Passed(once *cfg.Lock) bool { return h.complete.has(once.ID) }

// One thread at most runs the routine of a once control, and none after it is complete.
type onceDigest struct{}

func (onceDigest) step(h, _ *History, e Event) {
	if e.Other != nil {
		h.complete = h.complete.union(e.Other.complete)
	}
	switch e.Kind {
	case Start, End:
		h.running = ""
	case EnterOnce:
		h.running = h.running.with(e.Lock.ID)
	case PassOnce:
		h.running, h.complete = h.running.without(e.Lock.ID), h.complete.with(e.Lock.ID)
	}
}

func (onceDigest) admits(h *History, e Event) bool {
	if e.Kind == EnterOnce {
		return !h.Runs(e.Lock) && !h.Passed(e.Lock)
	}
	if e.Kind == PassOnce && e.Other != nil && h.Thread != nil && h.Thread.IsUnique() && e.Other.Thread == h.Thread {
		return h.Passed(e.Lock)
	}
	return e.Other == nil || !h.running.meets(e.Other.complete)
}

func (onceDigest) excludes(a, b *History) bool {
	return a.running.meets(b.running) || a.running.meets(b.complete)
}
