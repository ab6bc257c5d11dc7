package explore

import (
	"container/heap"
	"slices"

	"bicorn/frontend/cfg"
)

const (
	// maxPartners is how many states at one point another is tried with.
	maxPartners = 6
	// firstBound is how often a loop with forks goes round before the rest of the program has its turn. It then doubles.
	firstBound = 12
	// Every round of a loop is checked for being feasible up to this one, and ever fewer later.
	checkedRounds = 16
)

// popMerged takes the states at the least position, merges those that it can, and returns one.
func (s *Search) popMerged() *item {
	first := heap.Pop(&s.queue).(*item)
	if first.handed || first.split {
		return first
	}
	group := []*item{first}
	for len(s.queue) > 0 && slices.Equal(s.queue[0].rank, first.rank) && !s.queue[0].split {
		group = append(group, heap.Pop(&s.queue).(*item))
	}
	// The longest paths go first, so that the arms of an inner branch meet before those of an outer one.
	slices.SortStableFunc(group, func(a, b *item) int { return b.Path.Length - a.Path.Length })
	var merged []*item
	for _, it := range group {
		if !slices.ContainsFunc(merged[max(len(merged)-maxPartners, 0):], func(into *item) bool { return s.absorb(into, it) }) {
			merged = append(merged, it)
		}
	}
	for _, it := range merged[1:] {
		it.handed = true
		heap.Push(&s.queue, it)
	}
	return merged[0]
}

func (s *Search) absorb(into, it *item) bool {
	both := s.Merge(into.State, it.State)
	if both != nil {
		into.State, into.forks, into.doubtful = both, max(into.forks, it.forks), into.doubtful && it.doubtful
	}
	return both != nil
}

// A bound puts off the states that have gone round a loop, or into a recursion, too often.
type bound struct {
	limit  int
	rounds map[*cfg.Node]int // with forks, since the loop was entered
	parked []*item
}

func newBound() bound { return bound{limit: firstBound, rounds: map[*cfg.Node]int{}} }

func (s *Search) admitsMerged(it *item) bool {
	var rounds int
	switch n := it.Node; {
	case it.split, it.again && it.forks > it.covers:
		s.bound.rounds[n]++
		rounds = s.bound.rounds[n]
	case it.again:
		return !s.isCovered(it)
	case n == n.Proc.Entry && it.forks > it.covers && isRecursive(it):
		rounds = it.Frame.Depth
	case n.Is(cfg.LoopHead):
		s.bound.rounds[n] = 0
		return true
	default:
		return true
	}
	if it.doubtful && rounds%(rounds/checkedRounds+1) == 0 && !s.isFeasible(it) {
		return false
	}
	if rounds > s.bound.limit {
		s.bound.parked = append(s.bound.parked, it)
		return false
	}
	it.covers = it.forks
	return true
}

func isRecursive(it *item) bool {
	for f := it.Frame; f.Call != nil; f = f.Caller {
		if f.Call.From.Proc == it.Node.Proc {
			return true
		}
	}
	return false
}

// resume raises the bound, and reports whether any state was waiting for that.
func (s *Search) resume() bool {
	parked := s.bound.parked
	if len(parked) > 0 {
		s.examine()
	}
	s.bound.limit, s.bound.parked = 2*s.bound.limit, nil
	clear(s.bound.rounds)
	for _, it := range parked {
		s.push(it)
	}
	return len(parked) > 0
}
