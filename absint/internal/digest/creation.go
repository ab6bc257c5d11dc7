package digest

import "bicorn/frontend/cfg"

// A span is a thread c and a lock that c's unique parent holds exclusively from before it first creates c
// until it gives the lock up. Spans are numbered by both.
type creation struct {
	open    set // the spans that this thread has begun and not ended
	awaited set // those of its ancestors that may be open, and whose lock it has not taken
	over    set // those whose lock was taken by it or by a thread before it, within c or its descendants
}

// A lock that is held across the creation of a thread protects in two ways. What a descendant does after
// it has taken the lock follows all of the span. And a thread that lives only while an ancestor holds a
// lock, or keeps a span open, has that protection too.
type creationDigest struct {
	admitsAll
	p         *Product
	histories map[*Thread][]*History // nil before the survey
	covers    map[*Thread][]cover
}

// A cover is what an ancestor holds throughout the life of a thread.
type cover struct {
	ancestor    *Thread
	locks, open set
}

func (d *creationDigest) span(child *Thread, lock int) int {
	return child.ID*len(d.p.program.Locks) + lock
}

// spansOf returns those of spans that belong to a lock, and the others.
func (d *creationDigest) spansOf(spans set, l *cfg.Lock) (of, others set) {
	for s := range spans.all() {
		if s%len(d.p.program.Locks) == l.ID {
			of = of.with(s)
		} else {
			others = others.with(s)
		}
	}
	return of, others
}

func (d *creationDigest) step(h, before *History, e Event) {
	switch e.Kind {
	case Create:
		if before.Thread.IsUnique() && !before.created.has(e.child.ID) {
			for l := range before.exclusive.all() {
				h.open = h.open.with(d.span(e.child, l))
			}
		}
	case Start:
		h.open = ""
		for l := range before.exclusive.all() {
			h.awaited = h.awaited.with(d.span(e.child, l))
		}
	case End:
		h.open, h.awaited = "", ""
	case Join:
		h.over = h.over.union(e.Other.over)
	case Acquire:
		var taken set
		taken, h.awaited = d.spansOf(h.awaited, e.Lock)
		h.over = h.over.union(taken)
	case Release:
		if !h.exclusive.has(e.Lock.ID) {
			_, h.open = d.spansOf(h.open, e.Lock)
		}
	}
}

func (d *creationDigest) survey(reachable []*History) {
	d.histories, d.covers = map[*Thread][]*History{}, map[*Thread][]cover{}
	for _, h := range reachable {
		d.histories[h.Thread] = append(d.histories[h.Thread], h)
	}
}

// coversOf intersects, for each unique ancestor of t, the histories that it can have while t lives.
// An ancestor that has ended keeps its last history, which holds nothing.
func (d *creationDigest) coversOf(t *Thread) []cover {
	covers, known := d.covers[t]
	if known || d.histories == nil {
		return covers
	}
	for up := t.Parent; up != nil; up = up.Parent {
		var c cover
		for _, h := range d.histories[up] {
			switch {
			case !up.IsUnique() || !h.allows(t):
			case c.ancestor == nil:
				c = cover{up, h.exclusive, h.open}
			default:
				c = cover{up, c.locks.common(h.exclusive), c.open.common(h.open)}
			}
		}
		if c.locks != "" {
			covers = append(covers, c)
		}
	}
	d.covers[t] = covers
	return covers
}

func (d *creationDigest) excludes(a, b *History) bool {
	for _, mine := range d.coversOf(a.Thread) {
		if mine.open.meets(b.over) || mine.ancestor != b.Thread && mine.locks.meets(b.held[0]) {
			return true
		}
		for _, theirs := range d.coversOf(b.Thread) {
			if mine.ancestor != theirs.ancestor && mine.locks.meets(theirs.locks) {
				return true
			}
		}
	}
	return a.open.meets(b.over)
}
