package cfg

import "slices"

// A large block is cut at a join that more than maxSources cut points reach, and after
// maxBlock steps. Without that, a row of conditional calls would need a clause for each
// pair of them, and each check of a long block would repeat all that precedes it.
const (
	maxSources = 8
	maxBlock   = 512
)

// usualDepth is as long as the paths in most procedures are.
const usualDepth = 64

// order computes f.Order, a reverse postorder, and marks the targets of back edges.
func (f *Proc) order() {
	type frame struct {
		node *Node
		left int // edges not yet followed; the last goes first, so that loop bodies precede their exits
	}
	f.Order = make([]*Node, 0, len(f.Nodes))
	f.Entry.Marks |= Reachable | onPath
	for stack := append(make([]frame, 0, usualDepth), frame{f.Entry, len(f.Entry.Out)}); len(stack) > 0; {
		top := &stack[len(stack)-1]
		if top.left == 0 {
			top.node.Marks &^= onPath
			f.Order, stack = append(f.Order, top.node), stack[:len(stack)-1]
			continue
		}
		top.left--
		if next := top.node.Out[top.left].To; !next.Is(Reachable) {
			next.Marks |= Reachable | onPath
			stack = append(stack, frame{next, len(next.Out)})
		} else if next.Is(onPath) {
			next.Marks |= LoopHead
		}
	}
	slices.Reverse(f.Order)
}

// markCuts marks loop heads, calls, and the two ends of a procedure that can be called.
func (f *Proc) markCuts(isMain bool) {
	type block struct {
		sources []*Node
		length  int
	}
	if !isMain {
		f.Entry.Marks |= Cut
		f.Exit.Marks |= Cut
	}
	pending := map[*Node]block{}
	for _, n := range f.Order {
		b := pending[n]
		delete(pending, n)
		// A cut inside a branch would repeat the block for each arm, so it waits a while for a join.
		isLong := b.length > maxBlock && len(n.In) > 1 || b.length > 2*maxBlock
		if n.Is(LoopHead) || n.Call() != nil || n.Hints != nil || len(b.sources) > maxSources || isLong {
			n.Marks |= Cut
		}
		if n.Is(Cut) || n == f.Entry {
			b = block{sources: []*Node{n}}
		}
		for _, e := range n.Out {
			next := pending[e.To]
			next.length = max(next.length, b.length+1)
			if next.sources == nil {
				next.sources = slices.Clip(b.sources)
			}
			for _, s := range b.sources {
				if len(next.sources) <= maxSources && !slices.Contains(next.sources, s) {
					next.sources = append(next.sources, s)
				}
			}
			pending[e.To] = next
		}
	}
}
