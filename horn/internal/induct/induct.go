// Package induct is the Horn engine for clauses that spell out a functional program and a theorem about it.
//
// It reads each predicate as the graph of a recursive function, so that
//
//	append(nil, y, y).
//	append(cons(h, x), y, cons(h, z)) :- append(x, y, z).
//
// has the model z = f(x, y). What the queries claim of those functions it proves by induction. The lemmas that this
// needs are equations between small terms, found by testing, as in HipSpec (Claessen, Johansson, Rosén and
// Smallbone, CADE 2013). The engine never refutes a system.
package induct

import (
	"context"
	"slices"
	"time"

	"bicorn/horn/internal/logic"
	"bicorn/logic/chc"
	"bicorn/logic/term"
	"bicorn/logic/unfold"
)

// The effort spent on one proof.
var (
	ruleEffort  = unfold.Effort{Instances: 200, Depth: 4}
	lemmaEffort = unfold.Effort{Instances: 40, Depth: 2}
	goalEffort  = unfold.Effort{Instances: 80, Depth: 3}
)

const queryTime = 300 * time.Millisecond

// Engine is the engine "induct".
type Engine struct{}

// Name returns "induct".
func (Engine) Name() string { return "induct" }

// Takes implements chc.Specialist.
func (Engine) Takes() term.Theory { return term.Integers | term.Datatypes }

// Solve recovers the functions, and proves the clauses that do not hold by their definitions alone.
func (Engine) Solve(ctx context.Context, p *chc.Problem) chc.Answer {
	solver, err := p.Z3.Start(ctx)
	if err != nil {
		return chc.GiveUp(err.Error())
	}
	defer solver.Close()
	solver.SetTimeout(queryTime)
	t := &theory{ctx: ctx, prover: unfold.Prover{Solver: solver}, tester: newTester(), readings: map[*chc.Pred]*reading{}}
	model := t.recover(p.System)
	for _, c := range p.System.Clauses {
		if c.IsQuery() || model[c.Head.Pred] == term.False {
			if rest, _ := logic.NewNormalizer().Eliminate(model.Violation(c), nil); rest != term.False {
				t.goals = append(t.goals, lawOf(term.Not(rest)))
			}
		}
	}
	if slices.ContainsFunc(t.goals, t.tester.refutes) {
		return chc.GiveUp("the queries do not hold of the functions that it recovered")
	}
	goals := slices.Clone(t.goals)
	if !t.proveGoals() && !t.explore() {
		return chc.GiveUp("it found no proof by induction")
	}
	for _, goal := range goals {
		for _, call := range term.Collect((*term.Term).IsCall, goal.Claim) {
			call.Func.Laws = append(call.Func.Laws, goal)
		}
	}
	return chc.Answer{Status: chc.Sat, Model: model}
}

// A theory is the functions of one system, with what has been proved of them and what is still to be.
type theory struct {
	ctx      context.Context
	prover   unfold.Prover
	tester   *tester
	readings map[*chc.Pred]*reading
	goals    []*term.Law
}

// proveGoals tries the open goals, and reports whether none is left.
func (t *theory) proveGoals() bool {
	t.goals = slices.DeleteFunc(t.goals, func(goal *term.Law) bool { return t.prove(goal, goalEffort) })
	return len(t.goals) == 0
}

// prove tries an induction that starts from each variable on which a function recurs.
func (t *theory) prove(law *term.Law, effort unfold.Effort) bool {
	vars := law.Vars
	for i, v := range vars {
		if i > 0 && !controls(v, law.Claim) || t.ctx.Err() != nil {
			break
		}
		if law.Vars = slices.Concat(vars[i:i+1], vars[:i], vars[i+1:]); t.prover.Prove(effort, law) {
			return true
		}
	}
	law.Vars = vars
	return false
}

// lawOf returns claim as a law, whose first variables are those on which functions recur.
func lawOf(claim *term.Term) *term.Law {
	var first, last []*term.Term
	for _, v := range term.Vars(claim) {
		if controls(v, claim) {
			first = append(first, v)
		} else {
			last = append(last, v)
		}
	}
	return &term.Law{Vars: append(first, last...), Claim: claim}
}

// controls reports whether v is the first argument of a call in t.
func controls(v, t *term.Term) bool {
	return term.Collect(func(u *term.Term) bool { return u.IsCall() && u.Args[0] == v }, t) != nil
}
