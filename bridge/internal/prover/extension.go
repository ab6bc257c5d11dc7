package prover

import (
	"context"
	"io"
	"slices"
	"time"

	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// An Extension is further clauses, whose heads are new predicates, with a model of those predicates.
// Its bodies may use the predicates of the program.
type Extension struct {
	chc.System
	Model chc.Model
	// Candidates holds guesses about the new predicates.
	Candidates map[*chc.Pred][]*term.Term
}

// Known returns the prover's model, which the caller must not change.
func (v *Prover) Known() chc.Model { return v.known }

// Confirm returns nil if the model of e, with the prover's, satisfies the clauses of e.
func (v *Prover) Confirm(e *Extension, limit time.Duration) error {
	return v.checking(limit, func() error { return v.checker.Check(e.Clauses, v.known, e.Model) })
}

// Extend solves the clauses of e together with the program's rules, starting from the invariant that the model of e is.
// After a Sat, e has a confirmed model, and the prover's own model has what that needs.
func (v *Prover) Extend(ctx context.Context, e *Extension) chc.Answer {
	o := v.options.SolveOptions
	o.Invariant, o.Candidates = v.known.And(e.Model), e.Candidates
	done := v.phase("solve")
	answer := v.options.Solve(ctx, v.extended(e), o)
	if done(); answer.Status != chc.Sat {
		return answer
	}
	own := chc.Model{}
	e.Model = chc.Model{}
	for p, def := range answer.Model {
		if v.Encoding.Node(p) != nil {
			own[p] = def
		} else {
			e.Model[p] = def
		}
	}
	_ = v.Propose(answer.Engine, own, v.Left()) // if a part that is needed is lost, Confirm fails
	if err := v.Confirm(e, v.Left()); err != nil {
		return chc.GiveUp(err.Error())
	}
	return answer
}

func (v *Prover) extended(extensions ...*Extension) *chc.System {
	all := &chc.System{Preds: slices.Clone(v.Encoding.Rules.Preds), Clauses: slices.Clone(v.Encoding.Rules.Clauses)}
	for _, e := range extensions {
		all.Preds, all.Clauses = append(all.Preds, e.Preds...), append(all.Clauses, e.Clauses...)
	}
	return all
}

// WriteExtensions writes the certificate of confirmed extensions.
func (v *Prover) WriteExtensions(w io.Writer, about []string, extensions []*Extension) error {
	m := v.known.And(nil)
	for _, e := range extensions {
		for _, p := range e.Preds {
			m[p] = e.Model.Def(p)
		}
	}
	return v.checker.Write(w, about, v.extended(extensions...), m)
}
