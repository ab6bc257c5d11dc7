package explore

import (
	"cmp"
	"container/heap"
	"maps"
	"slices"

	"bicorn/kernel"
)

// A point is a node within certain calls. It keeps states apart that differ in their pointers' objects or in some constant.
// Whenever that makes too many, it ignores more classes of cells.
type point struct {
	partitions map[uint64][]*partition
	count      int
	limit      int
	ignored    map[class]bool
}

func (at *point) isCoarse() bool { return at != nil && len(at.ignored) > 0 }

// A partition is the summary of the states that have one key at a point.
type partition struct {
	*kernel.Summary
	rounds int // how often it has been resumed
}

// file adds a summary to its point. It has perhaps come round a loop.
func (t *attempt) file(u *kernel.Summary, again bool) {
	at := t.points[pointOf(u.State())]
	if at == nil {
		at = &point{partitions: map[uint64][]*partition{}, limit: t.width, ignored: map[class]bool{}}
		t.points[pointOf(u.State())] = at
	}
	t.held -= at.count
	if t.place(at, &partition{Summary: u}, again, false); at.count > at.limit {
		t.coarsen(at)
	}
	t.held += at.count
}

// place has a partition of the same key absorb p, or else adds p. Then it sees to it that the new runs are followed.
func (t *attempt) place(at *point, p *partition, again, isQueued bool) {
	key := t.relevance.key(p.State(), at.ignored)
	for _, into := range at.partitions[key] {
		wasPending := into.IsPending()
		if grew, ok := t.Absorb(into.Summary, p.Summary, t.widening(into, again)); ok {
			if grew && !wasPending {
				t.enqueue(into, again)
			}
			return
		}
	}
	at.partitions[key], at.count = append(at.partitions[key], p), at.count+1
	if !isQueued {
		t.enqueue(p, again)
	}
}

func (t *attempt) enqueue(p *partition, again bool) {
	t.serial++
	heap.Push(&t.queue, &task{p, append(t.order.position(p.State(), again), -1, t.serial)})
}

// thrift divides the summaries of a point that cannot keep a cursor. What else it could keep apart seldom pays.
const thrift = 4

// coarsen goes over the classes, the most relevant first, and ignores each that would leave a point more than half full.
func (t *attempt) coarsen(at *point) {
	var all []*partition
	for _, key := range slices.Sorted(maps.Keys(at.partitions)) {
		all = append(all, at.partitions[key]...)
	}
	keys, columns := make([]uint64, len(all)), map[class][]uint64{}
	for i, p := range all {
		keys[i] = t.relevance.cells(p.State(), at.ignored, func(c class, hash uint64) {
			if columns[c] == nil {
				columns[c] = make([]uint64, len(all))
			}
			columns[c][i] += hash
		})
	}
	variety, classes := map[class]int{}, slices.Collect(maps.Keys(columns))
	for c, column := range columns {
		variety[c] = distinct(column)
	}
	proc := all[0].State().Node.Proc
	slices.SortFunc(classes, func(a, b class) int {
		w, gap := t.relevance.at(proc, a), variety[a]-variety[b]
		if w == cursor {
			gap = -gap
		}
		return cmp.Or(cmp.Compare(t.relevance.at(proc, b), w), gap, a.compare(b))
	})
	for _, c := range classes {
		finer := slices.Clone(keys)
		for i, hash := range columns[c] {
			finer[i] += hash
		}
		if distinct(finer) <= max(at.limit/2, distinct(keys)) {
			keys = finer
		} else if at.ignored[c] = true; t.relevance.at(proc, c) == cursor {
			at.limit = min(at.limit, t.width/thrift)
		}
	}
	at.partitions, at.count, t.wasCoarse = map[uint64][]*partition{}, 0, true
	for _, p := range all {
		t.place(at, p, false, true)
	}
	at.limit = max(at.limit, 2*at.count)
}

func distinct(hashes []uint64) int { return len(slices.Compact(slices.Sorted(slices.Values(hashes)))) }
