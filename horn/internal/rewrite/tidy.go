package rewrite

import (
	"context"
	"slices"

	"bicorn/horn/internal/logic"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// Tidy makes the arguments of each body distinct variables, substitutes away the other variables
// that a clause defines, and drops the clauses that can derive nothing new.
func (r *Rewriting) Tidy(ctx context.Context) {
	r.Slice()
	r.mapClauses(func(c *chc.Clause) *chc.Clause {
		if ctx.Err() != nil {
			return c
		}
		return r.tidy(c)
	})
	r.Slice()
}

// tidy returns a tidy clause equivalent to c, or nil if c is valid.
func (r *Rewriting) tidy(c *chc.Clause) *chc.Clause {
	if r.isTidy[c] {
		return c
	}
	d := &chc.Clause{}
	keep, parts := logic.VarSet{}, []*term.Term{c.Constraint}
	var order []*term.Term
	for _, a := range c.Body {
		args := slices.Clone(a.Args)
		for i, t := range args {
			if t.Op != term.OpVar || keep[t] {
				args[i] = term.NewVar(a.Pred.Params[i].Name, t.Sort)
				parts = append(parts, term.Eq(args[i], t))
			}
			keep[args[i]], order = true, append(order, args[i])
		}
		d.Body = append(d.Body, chc.Atom{Pred: a.Pred, Args: args})
	}
	n := logic.NewNormalizer(order...)
	constraint, values := n.Eliminate(term.And(parts...), keep)
	if d.Constraint = constraint; constraint == term.False {
		return nil
	}
	if c.Head != nil {
		substitute := n.Replacer(func(t *term.Term) *term.Term { return values[t] })
		head := c.Head.Map(substitute)
		d.Head = &head
		if slices.ContainsFunc(d.Body, func(a chc.Atom) bool {
			return a.Pred == head.Pred && slices.Equal(a.Map(substitute).Args, head.Args)
		}) {
			return nil
		}
	}
	r.isTidy[d] = true
	return r.derived(d, &origin{clause: c, values: values})
}

// Strengthen adds what invariant says of each body to its constraint. The invariant speaks of the given predicates,
// and must satisfy all their clauses but the queries. A model is then one of the given system only together with it.
// It must come before the passes that remove predicates which some query depends on.
func (r *Rewriting) Strengthen(invariant chc.Model) {
	known := chc.Model{}
	for _, p := range r.System.Preds {
		known[p] = Restrict(p, invariant.Def(r.Given(p)))
	}
	r.mapClauses(func(c *chc.Clause) *chc.Clause { return r.constrained(c, known.Premise(c)) })
}

// Assume makes an invariant of the current system part of each model. It must come before the passes that rely on it.
func (r *Rewriting) Assume(invariant chc.Model) {
	preds := r.System.Preds
	r.onModel(func(m chc.Model) {
		for _, p := range preds {
			m[p] = term.And(m.Def(p), invariant.Def(p))
		}
	})
}

// Restrict returns what a formula about the given predicate behind p says of the parameters of p.
func Restrict(p *chc.Pred, formula *term.Term) *term.Term {
	return logic.Weaken(formula, logic.SetOf(p.Params))
}
