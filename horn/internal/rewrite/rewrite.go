// Package rewrite simplifies systems of clauses and carries evidence back to the system that it was given.
//
// Each new clause has an origin, which turns a step of it into steps of older clauses, and each pass
// leaves a function that extends a model. A new predicate only ever has fewer parameters than the one
// that it replaces, and they are the same variables. Nothing here is trusted: evidence is checked afterwards.
package rewrite

import (
	"context"
	"maps"
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// A Rewriting is a system together with its way back. Its passes replace System and never change one.
// Once they have run, the ways back are safe for concurrent use.
type Rewriting struct {
	System *chc.System

	z3      *smt.Z3
	given   map[*chc.Pred]*chc.Pred // for each new predicate, the given one that it stands for
	origins map[*chc.Clause]*origin
	undo    []func(*session, chc.Model) error
	isTidy  map[*chc.Clause]bool
	inlined int
}

// An origin says how a step of a clause becomes a step of an older one, whose variables keep their values by default.
type origin struct {
	clause *chc.Clause
	values term.Binding // of old variables, over the new ones

	// The variables at the positions that dropped names take their values from the premises.
	dropped map[*chc.Pred][]int

	// The atom at position at was resolved with inner, whose variables got the new ones of renaming.
	inner    *chc.Clause
	at       int
	renaming term.Binding
}

// New returns a rewriting that has not yet changed system.
func New(system *chc.System, z3 *smt.Z3) *Rewriting {
	return &Rewriting{System: system, z3: z3,
		given: map[*chc.Pred]*chc.Pred{}, origins: map[*chc.Clause]*origin{}, isTidy: map[*chc.Clause]bool{}}
}

// Fork returns a rewriting that starts where r stands, and goes on without it.
func (r *Rewriting) Fork() *Rewriting {
	return &Rewriting{r.System, r.z3, maps.Clone(r.given), maps.Clone(r.origins), slices.Clip(r.undo), maps.Clone(r.isTidy), r.inlined}
}

// Simplify runs the passes that make a tidy system smaller. It does not inline the given predicates that are pinned.
func (r *Rewriting) Simplify(ctx context.Context, pinned func(*chc.Pred) bool) {
	r.Inline(ctx, pinned)
	r.PropagateConstants(ctx)
	r.DropUnused()
	r.Inline(ctx, pinned)
}

// Inlined returns the number of predicates that were inlined.
func (r *Rewriting) Inlined() int { return r.inlined }

// Model turns a model of the rewritten system into one of the given system.
func (r *Rewriting) Model(ctx context.Context, m chc.Model) (chc.Model, error) {
	return r.extend(&session{ctx: ctx, z3: r.z3}, m)
}

// Invariant is Model for a model of all clauses but the queries.
func (r *Rewriting) Invariant(ctx context.Context, m chc.Model) (chc.Model, error) {
	return r.extend(&session{ctx: ctx, z3: r.z3, rulesOnly: true}, m)
}

func (r *Rewriting) extend(s *session, m chc.Model) (chc.Model, error) {
	defer s.close()
	back := make(chc.Model, len(m))
	for _, p := range r.System.Preds {
		back[p] = m.Def(p)
	}
	for _, undo := range slices.Backward(r.undo) {
		if err := s.ctx.Err(); err != nil {
			return nil, err
		}
		if err := undo(s, back); err != nil {
			return nil, err
		}
	}
	maps.DeleteFunc(back, func(p *chc.Pred, def *term.Term) bool { return r.given[p] != nil || def == term.True })
	return back, nil
}

// Back turns an answer about the rewritten system into one about the given system.
func (r *Rewriting) Back(ctx context.Context, a chc.Answer) (chc.Answer, error) {
	var err error
	switch a.Status {
	case chc.Sat:
		a.Model, err = r.Model(ctx, a.Model)
	case chc.Unsat:
		a.Refutation, err = r.Derivation(ctx, a.Refutation)
	}
	return a, err
}

// onModel records a way back for models that needs no solver.
func (r *Rewriting) onModel(undo func(chc.Model)) {
	r.undo = append(r.undo, func(_ *session, m chc.Model) error { undo(m); return nil })
}

// derived records that c comes from o.
func (r *Rewriting) derived(c *chc.Clause, o *origin) *chc.Clause {
	c.Note, r.origins[c] = o.clause.Note, o
	return c
}

// constrained returns c with another constraint, which must imply its own.
func (r *Rewriting) constrained(c *chc.Clause, constraint *term.Term) *chc.Clause {
	if constraint == c.Constraint {
		return c
	}
	return r.derived(&chc.Clause{Body: c.Body, Constraint: constraint, Head: c.Head}, &origin{clause: c})
}

// narrowed returns a predicate that stands for p, with the parameters at whose positions keep is true.
func (r *Rewriting) narrowed(p *chc.Pred, name string, keep []bool) *chc.Pred {
	q := &chc.Pred{Name: name, Params: pick(p.Params, keep), Note: p.Note}
	r.given[q] = r.Given(p)
	return q
}

// Given returns the predicate of the given system that p stands for.
func (r *Rewriting) Given(p *chc.Pred) *chc.Pred {
	if given, ok := r.given[p]; ok {
		return given
	}
	return p
}

func pick(terms []*term.Term, keep []bool) []*term.Term {
	var kept []*term.Term
	for i, t := range terms {
		if keep[i] {
			kept = append(kept, t)
		}
	}
	return kept
}

// mapClauses replaces each clause by f of it, and drops it if that is nil.
func (r *Rewriting) mapClauses(f func(*chc.Clause) *chc.Clause) {
	next := &chc.System{Preds: r.System.Preds}
	for _, c := range r.System.Clauses {
		if d := f(c); d != nil {
			next.Clauses = append(next.Clauses, d)
		}
	}
	r.System = next
}

// A session starts a solver when it is first needed.
type session struct {
	ctx       context.Context
	z3        *smt.Z3
	started   *smt.Solver
	rulesOnly bool // the model need not satisfy the queries
}

func (s *session) solver() (*smt.Solver, error) {
	var err error
	if s.started == nil {
		s.started, err = s.z3.Start(s.ctx)
	}
	return s.started, err
}

func (s *session) close() {
	if s.started != nil {
		s.started.Close()
	}
}
