package bridge

import (
	"fmt"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// maxLookBack bounds the points before a check that are searched for what makes it hard.
const maxLookBack = 2000

// obstacles are the nearest things of each kind, on the way to a point, that make proofs hard.
type obstacles struct {
	loop               *cfg.Node
	recursion          *cfg.Proc
	nonlinear, bitwise string // where, and what
}

func obstaclesBefore(start *cfg.Node, c *cfg.Check) (o obstacles) {
	inspect := func(what string, terms ...*term.Term) {
		if o.bitwise == "" && term.Collect((*term.Term).IsBitwise, terms...) != nil {
			o.bitwise = what
		}
		if o.nonlinear == "" && term.Collect(func(t *term.Term) bool { return t.IsNonlinear() && !t.IsBitwise() }, terms...) != nil {
			o.nonlinear = what
		}
	}
	if c != nil {
		inspect("of the check", c.Cond)
	}
	seen := map[*cfg.Node]bool{}
	for queue := []*cfg.Node{start}; len(queue) > 0 && len(seen) < maxLookBack; queue = queue[1:] {
		n := queue[0]
		if seen[n] {
			continue
		}
		if seen[n] = true; o.loop == nil && n.Is(cfg.LoopHead) {
			o.loop = n
		}
		for _, e := range n.In {
			inspect("at "+e.Pos.String(), e.Reads()...)
			if queue = append(queue, e.From); e.Kind == cfg.Call {
				queue = append(queue, e.Callee.Exit)
			}
		}
		for _, call := range n.Proc.Callers {
			if call.From.Proc == n.Proc && o.recursion == nil {
				o.recursion = n.Proc
			}
			if n == n.Proc.Entry {
				queue = append(queue, call.From)
			}
		}
	}
	return o
}

// advise gives all that r leaves undecided its advice.
func (r *Report) advise(o CheckOptions) {
	// Each piece of advice may walk the whole graph, when time is already up. So a large graph gets few.
	const mostVisits = 250_000
	left := max(mostVisits/len(r.Program.Nodes), 1)
	for i, f := range r.Findings[:min(len(r.Findings), manyChecks)] {
		if f.Reason != "" && left > 0 {
			left--
			r.Findings[i].Advice = advice(f.Reason, f.Check.Node, f.Check, o)
		}
	}
	for _, c := range r.Cycles {
		if c.Reason != "" {
			c.Advice = advice(c.Reason, c.Heads[0], nil, o)
		}
	}
}

// advice says what stands in the way of deciding the point n, and what the user can try.
// The check is nil if the question is whether a loop or a recursion ends.
func advice(reason string, n *cfg.Node, c *cfg.Check, o CheckOptions) string {
	if reason == "interrupted" {
		return ""
	}
	var hard, remedies []string
	if strings.Contains(reason, "timeout") {
		remedies = append(remedies, "a longer --timeout")
	}
	if len(o.Engines) > 0 || len(o.Analysis.Analyses) > 0 {
		remedies = append(remedies, "leaving out --engine and --analysis")
	}
	found := obstaclesBefore(n, c)
	if found.loop != nil {
		hard, remedies = append(hard, "the loop at "+found.loop.Pos.String()), append(remedies, "stating the loop's invariant with __voblint_invariant")
	}
	if f := found.recursion; f != nil {
		hard, remedies = append(hard, "the recursion of "+f.Name), append(remedies, "stating what "+f.Name+" ensures with __voblint_ensures")
	}
	if found.nonlinear != "" {
		hard = append(hard, "the non-linear arithmetic "+found.nonlinear)
	}
	if found.bitwise != "" {
		hard = append(hard, "the bit operation "+found.bitwise)
	}
	if found.nonlinear+found.bitwise != "" {
		remedies = append(remedies, "assuming narrow bounds on the inputs")
	}
	if hard == nil {
		hard, remedies = []string{"the number of paths to it"}, append(remedies, "checking a part with --entry or --check")
	}
	return fmt.Sprintf("in the way: %s; try %s", strings.Join(hard, ", "), strings.Join(remedies, ", or "))
}
