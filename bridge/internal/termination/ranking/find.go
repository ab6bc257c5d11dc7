package ranking

import (
	"context"
	"slices"

	"bicorn/internal/scc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// A Ranking gives the nodes tuples of one length.
type Ranking map[*Node][]Function

// A Function is one place of a tuple.
type Function struct {
	Term *term.Term // over the variables of the node
	// Because has, for each edge on which the function must fall, the facts that show Term >= 0 there.
	Because []*term.Term
	// Phase says instead that it falls until it is negative.
	Phase bool
}

// A Search looks for rankings with at most Phases phases in a row. It trusts nothing to the
// solver but finding them: whoever uses a ranking checks it.
type Search struct {
	Solver *smt.Solver
	Phases int
}

// Find returns nil if it finds no ranking before ctx ends.
func (s Search) Find(ctx context.Context, nodes []*Node, edges []*Edge) Ranking {
	r := Ranking{}
	if !s.rank(ctx, r, nodes, edges) {
		return nil
	}
	length := 0
	for _, tuple := range r {
		length = max(length, len(tuple))
	}
	for _, n := range nodes {
		for len(r[n]) < length {
			r[n] = append(r[n], Function{Term: term.Num(0)})
		}
	}
	return r
}

// rank extends the tuples of nodes, first by the position of their components, and then within each.
func (s Search) rank(ctx context.Context, r Ranking, nodes []*Node, edges []*Edge) bool {
	successors, component := map[*Node][]*Node{}, map[*Node]int{}
	for _, e := range edges {
		successors[e.From] = append(successors[e.From], e.To)
	}
	components := scc.Of(nodes, func(n *Node) []*Node { return successors[n] })
	for i, members := range components {
		for _, n := range members {
			if component[n] = i; len(components) > 1 {
				r[n] = append(r[n], Function{Term: term.Num(int64(i))})
			}
		}
	}
	inside := make([][]*Edge, len(components))
	for _, e := range edges {
		if i := component[e.From]; i == component[e.To] {
			inside[i] = append(inside[i], e)
		}
	}
	for i, members := range components {
		if !slices.ContainsFunc(inside[i], func(e *Edge) bool { return e.From.Head }) {
			continue
		}
		if rest, ok := s.peel(ctx, r, members, inside[i]); !ok || !s.rank(ctx, r, members, rest) {
			return false
		}
	}
	return true
}

// peel extends the tuples by functions that no edge raises, and returns the edges that do not lower them.
func (s Search) peel(ctx context.Context, r Ranking, nodes []*Node, edges []*Edge) ([]*Edge, bool) {
	for phases := 1; phases <= s.Phases; phases++ {
		for _, shared := range []bool{true, false} {
			if ctx.Err() != nil || !shared && len(nodes) == 1 {
				break
			}
			t := newTemplate(nodes, edges, phases, shared)
			if values := t.solve(ctx, s.Solver); values != nil {
				return t.read(values, r), true
			}
		}
	}
	return nil, false
}
