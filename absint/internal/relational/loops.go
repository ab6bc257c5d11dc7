package relational

import (
	"slices"

	"bicorn/absint/internal/relational/cases"
	"bicorn/frontend/cfg"
	"bicorn/logic/linear"
	"bicorn/logic/term"
)

const (
	maxLoopNodes = 64 // that are searched for conditions
	maxLoopHints = 64
)

// Guards is the number of conditions by which the analysis Phases tells the states of a loop apart.
const Guards = 6

// A loop is what the conditions near a widening point suggest about its invariant.
type loop struct {
	hints  []linear.Constraint // bounds to try before dropping one
	guards []cases.Guard       // where a phase may end
}

// loops remembers the loop of each widening point.
type loops map[*cfg.Node]*loop

func (ls loops) at(d *convex, head *cfg.Node) *loop {
	if head == nil || d.program == nil {
		return &loop{}
	}
	if ls[head] == nil {
		ls[head] = d.survey(head)
	}
	return ls[head]
}

// survey reads the conditions that follow head, nearest first. Only those on the way back to it give guards.
func (d *convex) survey(head *cfg.Node) *loop {
	l, seen := &loop{}, map[string]bool{}
	ahead := nearby(head, func(n *cfg.Node) []*cfg.Edge { return n.Out }, func(e *cfg.Edge) *cfg.Node { return e.To })
	behind := nearby(head, func(n *cfg.Node) []*cfg.Edge { return n.In }, func(e *cfg.Edge) *cfg.Node { return e.From })
	var signature []*term.Term
	for _, v := range d.program.Signature(head) {
		signature = append(signature, v.Term)
	}
	live := among(signature)
	for _, n := range ahead {
		for i, cond := range conditions(n) {
			if !slices.ContainsFunc(term.Vars(cond), func(v *term.Term) bool { return live(number(v)) }) {
				continue
			}
			d.split(d.top, cond, cases.Options{Trial: true, Tested: func(c linear.Constraint) {
				g := cases.GuardOf(c)
				if g == nil || slices.ContainsFunc(c.Expr.Summands, func(s linear.Summand) bool { return !live(s.Var) }) || seen[g[0].Key()] {
					return
				}
				seen[g[0].Key()] = true
				if len(l.hints) < maxLoopHints {
					l.hints = append(l.hints, g.Hints()...)
				}
				if i >= len(n.Checks) && len(l.guards) < Guards && !g.IsOverflow() && slices.Contains(behind, n) {
					l.guards = append(l.guards, g)
				}
			}})
		}
	}
	return l
}

// conditions returns the conditions of the checks of n, then those of its edges.
func conditions(n *cfg.Node) []*term.Term {
	var conds []*term.Term
	for _, c := range n.Checks {
		conds = append(conds, c.Cond)
	}
	for _, e := range n.Out {
		if e.Kind == cfg.Assume {
			conds = append(conds, e.Expr)
		}
	}
	return conds
}

// nearby returns the first nodes of a breadth-first search.
func nearby(start *cfg.Node, edges func(*cfg.Node) []*cfg.Edge, end func(*cfg.Edge) *cfg.Node) []*cfg.Node {
	nodes, seen := []*cfg.Node{start}, map[*cfg.Node]bool{start: true}
	for i := 0; i < len(nodes) && len(nodes) < maxLoopNodes; i++ {
		for _, e := range edges(nodes[i]) {
			if n := end(e); !seen[n] {
				nodes, seen[n] = append(nodes, n), true
			}
		}
	}
	return nodes
}
