package digest

import "bicorn/frontend/cfg"

// maxInstances is how many of the threads that one thread creates at one site are told apart.
const maxInstances = 2

// A Thread stands for the threads with one history of creation. A unique one stands for at most one in each run.
// The descendants of a thread that is not unique all count as its children, which keeps the number finite.
type Thread struct {
	ID     int
	Parent *Thread   // nil for the first thread
	Site   *cfg.Edge // at which it is created
	// Instance counts the threads that its parent has created at the site before, as long as it is unique.
	Instance int
}

// IsUnique reports whether t stands for at most one thread of a run.
func (t *Thread) IsUnique() bool { return t.Instance < maxInstances }

// thread returns the one pointer for the Parent, Site and Instance of t.
func (p *Product) thread(t Thread) *Thread {
	if p.children[t] == nil {
		p.children[t] = &Thread{len(p.threads), t.Parent, t.Site, t.Instance}
		p.threads = append(p.threads, p.children[t])
	}
	return p.children[t]
}

// Thread returns the thread with an ID.
func (p *Product) Thread(id int) *Thread { return p.threads[id] }

// child returns the thread that is created next at a site.
func (p *Product) child(h *History, site *cfg.Edge) *Thread {
	t := Thread{Parent: h.Thread, Site: site}
	for up := h.Thread; up != nil; up = up.Parent {
		if !up.IsUnique() {
			t.Parent = up
		}
		if !up.IsUnique() || up.Site == site {
			t.Instance = maxInstances
		}
	}
	for t.IsUnique() && h.created.has(p.thread(t).ID) {
		t.Instance++
	}
	return p.thread(t)
}

// An identity is which thread this is, and which threads it knows to have been created.
type identity struct {
	Thread *Thread // nil unless thread ids are kept
	// created has children of unique threads. It has all those of this thread and of each one in joined,
	// and all that an ancestor had created by the time it created this branch.
	created set
}

// A unique thread does not run beside itself, or beside one that it has yet to create.
// Nor do two threads run together that their common ancestor creates on different paths.
type identityDigest struct{ p *Product }

func (identityDigest) step(h, before *History, e Event) {
	switch e.Kind {
	case Create, Start:
		if before.Thread.IsUnique() {
			h.created = h.created.with(e.child.ID)
		}
		if e.Kind == Start {
			h.Thread = e.child
		}
	case Join:
		h.created = h.created.union(e.Other.created)
	}
}

// admits refuses to learn from a thread that knows of a child which this one has not created.
func (d identityDigest) admits(h *History, e Event) bool {
	if e.Other == nil || !h.Thread.IsUnique() {
		return true
	}
	for id := range e.Other.created.all() {
		if d.p.threads[id].Parent == h.Thread && !h.created.has(id) {
			return false
		}
	}
	return true
}

func (identityDigest) excludes(a, b *History) bool {
	ancestor, toA, toB := fork(a.Thread, b.Thread)
	switch {
	case !ancestor.IsUnique():
		return false
	case toB == nil:
		return toA == nil
	}
	return !a.created.has(toB.ID) && (toA == nil || !b.created.has(toA.ID))
}

// fork returns the last ancestor that a and b share, which may be one of them, and its children on the way to each.
func fork(a, b *Thread) (ancestor, toA, toB *Thread) {
	for a != b {
		if a.ID > b.ID { // a parent has a lower ID than its children
			a, toA = a.Parent, a
		} else {
			b, toB = b.Parent, b
		}
	}
	return a, toA, toB
}
