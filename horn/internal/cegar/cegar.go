// Package cegar solves clauses by predicate abstraction, after "HSF(C): A Software Verifier Based on Horn Clauses"
// (Grebenshchikov, Gupta, Lopes, Popeea and Rybalchenko, TACAS 2012). It infers abstract facts under the current
// predicates. If they reach a query it solves their inference tree without abstraction, and either returns
// that as the error or takes new predicates from its interpolants.
//
// Interpolants come from model-based projection rather than from Farkas' lemma, and
// the comparisons in the clauses are predicates from the start.
package cegar

import (
	"context"
	"errors"
	"time"

	"bicorn/horn/internal/driver"
	"bicorn/horn/internal/logic"
	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// maxSeeds bounds the comparisons that one relation starts with.
const maxSeeds = 24

// patience is short, since the predicates survive a restart.
const patience = 100 * time.Millisecond

var errUndecided = errors.New("the solver could not decide a query")

// Engine is the engine "cegar".
type Engine struct{}

// Name implements chc.Engine.
func (Engine) Name() string { return "cegar" }

// Solve implements chc.Engine.
func (Engine) Solve(ctx context.Context, p *chc.Problem) chc.Answer {
	a := &abstraction{z3: p.Z3, predicates: map[*chc.Pred]*term.Set{}, normal: logic.NewNormalizer()}
	a.seed(p)
	return driver.Solver{Attempt: a.attempt, Patience: patience}.Solve(ctx, p)
}

// An abstraction gives each relation the formulas, over its parameters, that abstract facts are made of.
type abstraction struct {
	z3         *smt.Z3
	predicates map[*chc.Pred]*term.Set
	normal     *logic.Normalizer
}

// add reports whether formula is a new predicate of p.
func (a *abstraction) add(p *chc.Pred, formula *term.Term) bool {
	if formula = a.normal.Normal(formula); formula.IsConst() || !logic.IsLinear(formula) {
		return false
	}
	_, isNew := a.predicates[p].Add(formula)
	return isNew
}

func (a *abstraction) seed(p *chc.Problem) {
	for _, pred := range p.System.Preds {
		a.predicates[pred] = &term.Set{}
		for _, guess := range p.Lemmas.Candidates(pred) {
			if len(a.predicates[pred].Terms) < maxSeeds {
				a.add(pred, guess)
			}
		}
	}
	for _, c := range p.System.Clauses {
		atoms := logic.Atoms(c.Constraint)
		for _, use := range c.Body {
			covers, rename := logic.SetOf(use.Args).Coverer(), term.Bind(use.Args, use.Pred.Params).Substituter()
			for _, atom := range atoms {
				if atom.IsComparison() && covers(atom) && len(a.predicates[use.Pred].Terms) < maxSeeds {
					for _, bound := range logic.Inequalities([]*term.Term{rename(atom)}) {
						a.add(use.Pred, bound)
						a.add(use.Pred, term.Not(bound))
					}
				}
			}
		}
	}
}

func (a *abstraction) attempt(ctx context.Context, system *chc.System) (driver.Outcome, error) {
	solver, err := a.z3.Start(ctx)
	if err != nil {
		return driver.Outcome{}, err
	}
	defer solver.Close()
	for {
		model, failure, err := a.infer(solver, system)
		if failure == nil {
			return driver.Outcome{Model: model}, err
		}
		if refutation, err := a.refine(solver, failure); refutation != nil || err != nil {
			return driver.Outcome{Refutation: refutation}, err
		}
	}
}
