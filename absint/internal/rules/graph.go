package rules

import (
	"context"
	"slices"

	"bicorn/absint/internal/relational/cases"
	"bicorn/internal/scc"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// A graph is a system in the form that the solver works on.
type graph struct {
	preds   []*predicate
	rules   []*rule // queries included
	queries []*rule
}

// A predicate's variable i is its parameter i.
type predicate struct {
	*chc.Pred
	rules     []*rule // that derive it
	uses      []*rule // that have it in their body
	component int     // from 1, and no lower than that of a predicate that it depends on

	guards []cases.Guard
	hints  constraints
}

// A rule numbers the parameters of its body's predicates one after another.
type rule struct {
	clause  *chc.Clause
	body    []*predicate
	offsets []int // of each atom's first variable
	head    *predicate
	problem *cases.Problem // its outputs are the head's arguments
	merges  bool           // it has had too many cases to keep apart
}

func compile[S region[S]](ctx context.Context, system *chc.System, top S) (*graph, error) {
	g, of := &graph{}, map[*chc.Pred]*predicate{}
	for _, p := range system.Preds {
		of[p] = &predicate{Pred: p}
		g.preds = append(g.preds, of[p])
	}
	for _, c := range system.Clauses {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		r := &rule{clause: c}
		for _, a := range c.Body {
			p := of[a.Pred]
			if !slices.Contains(r.body, p) {
				p.uses = append(p.uses, r)
			}
			r.body = append(r.body, p)
		}
		if lower(r, c.Map(term.Share()), top); c.IsQuery() {
			g.queries = append(g.queries, r)
		} else {
			r.head = of[c.Head.Pred]
			r.head.rules = append(r.head.rules, r)
		}
		g.rules = append(g.rules, r)
	}
	return g, nil
}

func lower[S region[S]](r *rule, c *chc.Clause, top S) {
	var args []*term.Term
	for _, a := range c.Body {
		r.offsets, args = append(r.offsets, len(args)), append(args, a.Args...)
	}
	numbers := map[*term.Term]int{}
	for i, t := range slices.Backward(args) {
		numbers[t] = i + 1
	}
	r.problem = cases.New(top, len(args), func(v *term.Term) int { return numbers[v] - 1 })
	for i, t := range args {
		r.problem.Equate(i, t)
	}
	r.problem.Require(c.Constraint)
	if c.Head != nil {
		for _, t := range c.Head.Args {
			r.problem.Output(t)
		}
	}
}

// components numbers the strongly connected components and returns them, each after those that it depends on.
func (g *graph) components() [][]*predicate {
	all := scc.Of(g.preds, func(p *predicate) (premises []*predicate) {
		for _, r := range p.rules {
			premises = append(premises, r.body...)
		}
		return premises
	})
	for i, members := range all {
		for _, p := range members {
			p.component = i + 1
		}
	}
	return all
}
