package explore

import (
	"math"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/kernel/symex"
)

// An order ranks the nodes of each procedure so that edges lead forward, and each loop is done with before what follows it.
type order map[*cfg.Proc]map[arrival]int

// An arrival is a node. A loop head that is come to again ranks after the loop's body, so that a state waits there for the others.
type arrival struct {
	node  *cfg.Node
	again bool
}

// position returns the ranks of the calls in progress, and of the point.
func (o order) position(s *symex.State, again bool) []int {
	position := make([]int, s.Frame.Depth+1)
	position[s.Frame.Depth] = o.rank(arrival{s.Node, again})
	for f := s.Frame; f.Call != nil; f = f.Caller {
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

// A queue is a heap, whose least ranking goes first.
type queue[T interface{ ranking() []int }] []T

func (q queue[T]) Len() int           { return len(q) }
func (q queue[T]) Less(i, j int) bool { return slices.Compare(q[i].ranking(), q[j].ranking()) < 0 }
func (q queue[T]) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue[T]) Push(it any)       { *q = append(*q, it.(T)) }

func (q *queue[T]) Pop() any {
	last := len(*q) - 1
	it := (*q)[last]
	clear((*q)[last:])
	*q = (*q)[:last]
	return it
}
