// Package induct is the Horn engine for clauses that spell out a functional program and a theorem about it.
//
// It reads each predicate as the graph of a recursive function, so that
//
//	append(nil, y, y).
//	append(cons(h, x), y, cons(h, z)) :- append(x, y, z).
//
// has the model z = f(x, y). What the queries claim of those functions it proves by induction. The lemmas that this
// needs are equations between small terms, found by testing, as in HipSpec (Claessen, Johansson, Rosén and
// Smallbone, CADE 2013). A test that breaks a query is replayed as a derivation.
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
	quickEffort = unfold.Effort{Instances: 20, Depth: 2} // most lemmas need few instances, and a failure uses all
	lemmaEffort = unfold.Effort{Instances: 60, Depth: 3}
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
	t := &theory{ctx: ctx, prover: unfold.Prover{Solver: solver}, tester: newTester(ctx), readings: map[*chc.Pred]*reading{},
		failed: map[attempt]int{}}
	model := t.recover(p.System)
	for _, c := range p.System.Clauses {
		if !c.IsQuery() && model[c.Head.Pred] != term.False {
			continue
		}
		rest, defined := logic.NewNormalizer().Eliminate(model.Violation(c), nil)
		goal := lawOf(term.Not(rest))
		if values := t.tester.counterexample(goal, testRounds); values != nil {
			if d := t.refutation(p.System, c, func(v *term.Term) *term.Term { return values.Apply(defined.Apply(v)) }); d != nil {
				return chc.Answer{Status: chc.Unsat, Refutation: d}
			}
			return chc.GiveUp("the queries do not hold of the functions that it recovered")
		}
		if rest != term.False {
			t.goals = append(t.goals, goal)
		}
	}
	goals := slices.Clone(t.goals)
	if !t.proveGoals(goalEffort) && !t.explore() {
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
	ctx         context.Context
	prover      unfold.Prover
	tester      *tester
	readings    map[*chc.Pred]*reading
	goals       []*term.Law
	conjectures []*term.Law     // nil once proved
	failed      map[attempt]int // how many known laws bore on it then
}

type attempt struct {
	law    *term.Law
	effort unfold.Effort
}

// proveGoals tries the open goals, and reports whether none is left.
func (t *theory) proveGoals(effort unfold.Effort) bool {
	t.goals = slices.DeleteFunc(t.goals, func(goal *term.Law) bool { return t.prove(goal, effort) })
	return len(t.goals) == 0
}

// prove tries an induction that starts from each variable on which a function recurs.
func (t *theory) prove(law *term.Law, effort unfold.Effort) bool {
	bearing := t.bearingOn(law)
	if before, ok := t.failed[attempt{law, effort}]; ok && before == bearing {
		return false
	}
	vars := law.Vars
	if len(vars) == 0 && t.prover.Prove(effort, law) {
		return true
	}
	for i, v := range vars {
		if i > 0 && !controls(v, law.Claim) || t.ctx.Err() != nil {
			break
		}
		if law.Vars = slices.Concat(vars[i:i+1], vars[:i], vars[i+1:]); t.prover.Prove(effort, law) {
			return true
		}
	}
	law.Vars, t.failed[attempt{law, effort}] = vars, bearing
	return false
}

// bearingOn counts the known laws that have a side about nothing but the functions on which law rests.
func (t *theory) bearingOn(law *term.Law) (count int) {
	own := term.Callees(law.Claim)
	isAbout := func(side *term.Term) bool {
		called := term.Callees(side)
		return called != nil && !slices.ContainsFunc(called, func(f *term.Function) bool { return !slices.Contains(own, f) })
	}
	for _, known := range t.prover.Known {
		if isAbout(known.Claim) || slices.ContainsFunc(known.Claim.Args, isAbout) {
			count++
		}
	}
	return count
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

// explore proves equations between ever larger terms, until the goals follow.
func (t *theory) explore() bool {
	e := &enumeration{theory: t, classes: map[string]*class{}}
	e.addSignature()
	for size := 2; size <= maxTermSize && t.ctx.Err() == nil; size++ {
		smaller := len(t.conjectures)
		t.conjectures = append(t.conjectures, e.equations(size)...)
		if t.advance(quickEffort, len(t.conjectures)) || size >= maxTermSize-1 && t.advance(lemmaEffort, smaller) {
			return true
		}
	}
	return t.advance(lemmaEffort, len(t.conjectures))
}

// advance tries the first so many conjectures until none gives a further lemma, and reports whether the goals follow.
// It keeps a conjecture as a lemma only if its proof took induction.
func (t *theory) advance(effort unfold.Effort, count int) bool {
	for before := -1; before != len(t.prover.Known); {
		before = len(t.prover.Known)
		for i, law := range t.conjectures[:count] {
			if law == nil || !t.prove(law, effort) {
				continue
			}
			if t.conjectures[i] = nil; !slices.ContainsFunc(law.Proof, func(c term.Citation) bool { return c.Law == law }) {
				t.prover.Known = t.prover.Known[:len(t.prover.Known)-1]
			} else if t.proveGoals(quickEffort) {
				return true
			}
		}
	}
	return t.proveGoals(goalEffort)
}
