package explore

import (
	"container/heap"
	"math"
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

// An order ranks the nodes of each procedure so that edges lead forward, and each loop is done with before what follows it.
type order map[*cfg.Proc]map[arrival]int

// An arrival is a node. A loop head that is come to again ranks after the loop's body, so that a state waits there for the others.
type arrival struct {
	node  *cfg.Node
	again bool
}

// position returns the ranks of the calls in progress, and of the point.
func (o order) position(it *item) []int {
	position := make([]int, it.Frame.Depth+1)
	position[it.Frame.Depth] = o.rank(arrival{it.Node, it.again})
	for f := it.Frame; f.Call != nil; f = f.Caller {
		position[f.Depth-1] = o.rank(arrival{node: f.Call.From})
	}
	return position
}

func (o order) isBackward(from, to *cfg.Node) bool {
	return o.rank(arrival{node: from}) >= o.rank(arrival{node: to})
}

func (o order) rank(a arrival) int {
	f := a.node.Proc
	if o[f] == nil {
		o[f] = ranks(f)
	}
	return o[f][a]
}

func ranks(f *cfg.Proc) map[arrival]int {
	index := map[*cfg.Node]int{}
	for i, n := range f.Order {
		index[n] = i
	}
	// The key of a node is the heads of the loops around it, the outermost first, and then the node itself.
	keys, all := map[arrival][]int{}, []arrival{}
	for i, n := range f.Order {
		own := arrival{node: n}
		if n.Is(cfg.LoopHead) {
			for _, member := range loop(n, index) {
				keys[arrival{node: member}] = append(keys[arrival{node: member}], i)
			}
			keys[arrival{n, true}], all = append(slices.Clone(keys[own]), math.MaxInt), append(all, arrival{n, true})
		}
		keys[own], all = append(keys[own], i), append(all, own)
	}
	slices.SortFunc(all, func(a, b arrival) int { return slices.Compare(keys[a], keys[b]) })
	rank := map[arrival]int{}
	for i, a := range all {
		rank[a] = i
	}
	return rank
}

// loop returns a head and the later nodes that lead back to it.
func loop(head *cfg.Node, index map[*cfg.Node]int) []*cfg.Node {
	members, seen := []*cfg.Node{head}, map[*cfg.Node]bool{head: true}
	for i := 0; i < len(members); i++ {
		for _, e := range members[i].In {
			if !seen[e.From] && index[e.From] > index[head] {
				seen[e.From], members = true, append(members, e.From)
			}
		}
	}
	return members
}
