// Package rules finds an inductive invariant of Horn clauses by abstract interpretation.
//
// It works bottom-up, one strongly connected component of predicates after another, so a
// procedure's predicate becomes its summary. The facts of a predicate can be partitioned by guards
// into cells, each with a state of its own: the invariant is then a disjunction.
package rules

import (
	"context"

	"bicorn/absint/internal/analyses"
	"bicorn/absint/internal/relational"
	"bicorn/absint/internal/relational/cases"
	"bicorn/absint/internal/relational/pack"
	"bicorn/logic/chc"
	"bicorn/logic/linear"
	"bicorn/logic/term"
)

// Options say how finely facts are kept apart.
type Options struct {
	// Guards is the number of the clauses' conditions by which a predicate is partitioned, beside its Booleans.
	Guards int
	// Unroll is the number of first steps of a recursion whose facts are kept apart.
	Unroll int
}

// A Result is an invariant of a system.
type Result struct {
	Model chc.Model     // satisfies every clause but the queries
	Open  []*chc.Clause // the queries that it does not visibly satisfy
}

// A region is what the solver needs of an abstract state. Leq and Widen accept the empty one too.
type region[S any] interface {
	cases.Region[S]
	Leq(other S) bool
	Widen(next S, round int, hints []linear.Constraint) S
	Intersect(other S) S
	Image(outputs []linear.Expr) S
	Rename(name func(v int) int) S
	Formula(name func(v int) *term.Term) *term.Term
}

// Solve runs the named analyses together. It fails only on a wrong name, or when ctx ends.
func Solve(ctx context.Context, system *chc.System, names []string, o Options) (Result, error) {
	if family, ok := relational.Family(names...); ok {
		return solve(ctx, system, pack.Top(family), o)
	}
	chosen, err := analyses.All().Find(names...)
	if err != nil {
		return Result{}, err
	}
	return solve(ctx, system, productTop(chosen), o)
}

func solve[S region[S]](ctx context.Context, system *chc.System, top S, o Options) (Result, error) {
	g, err := compile(ctx, system, top)
	if err != nil {
		return Result{}, err
	}
	components := g.components()
	for _, p := range g.preds {
		p.splitByFlags()
	}
	if o.Guards > 0 || cases.KeepsBounds(top) {
		g.survey(ctx, o.Guards)
	}
	s := &solver[S]{ctx: ctx, top: top, cells: map[*predicate][]*cell[S]{}}
	result := Result{Model: chc.Model{}}
	for _, component := range components {
		if s.solve(component, o.Unroll); ctx.Err() != nil {
			return Result{}, ctx.Err()
		}
		for _, p := range component {
			result.Model[p.Pred] = s.formula(p)
		}
	}
	for _, r := range g.queries {
		if s.fires(r) {
			result.Open = append(result.Open, r.clause)
		}
	}
	return result, nil
}

// formula returns the union of the cells of p.
func (s *solver[S]) formula(p *predicate) *term.Term {
	name := func(v int) *term.Term { return term.AsInt(p.Params[v]) }
	var cells []*term.Term
	for _, c := range s.cells[p] {
		parts := []*term.Term{c.state.Formula(name)}
		for _, chosen := range cases.Chosen(p.guards, c.key) {
			if !chosen.Always(c.state.Range(chosen.Expr)) {
				parts = append(parts, chosen.Formula(name))
			}
		}
		cells = append(cells, term.And(parts...))
	}
	return term.Or(cells...)
}
