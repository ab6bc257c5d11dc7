package encode

import (
	"slices"

	"bicorn/logic/term"
)

// A path is a conjunction of branch conditions, as a node in the tree of all those of a
// block. The nil path is true. The tree lets a join find what its arms have in common.
type path struct {
	parent *path
	cond   *term.Term
	depth  int
}

func (p *path) length() int {
	if p == nil {
		return 0
	}
	return p.depth
}

func (p *path) and(cond *term.Term) *path {
	if cond == term.True {
		return p
	}
	return &path{parent: p, cond: cond, depth: p.length() + 1}
}

// since returns the conditions that p adds to its ancestor.
func (p *path) since(ancestor *path) *term.Term {
	var conds []*term.Term
	for ; p != ancestor; p = p.parent {
		conds = append(conds, p.cond)
	}
	slices.Reverse(conds)
	return term.And(conds...)
}

func commonAncestor(a, b *path) *path {
	for a != b {
		if a.length() < b.length() {
			a, b = b, a
		}
		a = a.parent
	}
	return a
}

// complementary reports whether a and b are the two arms of one branch.
func complementary(a, b *path) bool {
	return a != nil && b != nil && a.parent == b.parent && term.Equal(a.cond, term.Not(b.cond))
}

// A state is the condition under which a block reaches a node, and the values of the variables live there.
type state struct {
	path   *path
	values []*term.Term
}

// join merges the states that arrive at a node. At most one of their paths holds, because
// the graph is deterministic. Each value becomes one if-then-else, so sizes add and never multiply.
func join(arrivals []state) state {
	var stack []state
	for _, s := range arrivals {
		for len(stack) > 0 && complementary(stack[len(stack)-1].path, s.path) {
			s, stack = merge(stack[len(stack)-1], s), stack[:len(stack)-1]
		}
		stack = append(stack, s)
	}
	joined := stack[len(stack)-1]
	for _, s := range slices.Backward(stack[:len(stack)-1]) {
		joined = merge(s, joined)
	}
	return joined
}

func merge(a, b state) state {
	common := commonAncestor(a.path, b.path)
	inA := a.path.since(common)
	merged := state{path: common, values: make([]*term.Term, len(a.values))}
	if !complementary(a.path, b.path) {
		merged.path = common.and(term.Or(inA, b.path.since(common)))
	}
	for i := range merged.values {
		merged.values[i] = term.Ite(inA, a.values[i], b.values[i])
	}
	return merged
}
