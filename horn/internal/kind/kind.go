// Package kind is the engine for large transition systems: k-induction (Sheeran, Singh and Stålmarck, FMCAD 2000),
// strengthened by invariants. It never looks into a formula, so it takes every sort.
//
// If no k safe states in a row lead to an error, then "the next k-1 steps meet no error" is an ordinary
// inductive invariant. That is the model, with one quantifier for each step.
package kind

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"bicorn/logic/chc"
	"bicorn/logic/inductive"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// A round finds invariants, and then tries induction up to a depth, which also bounds the quantifiers of a model.
// The first gives up on each invariant that is hard to prove, since few properties need those.
var rounds = []struct {
	patience time.Duration // for one query; zero is for ever
	depth    int
}{{100 * time.Millisecond, 3}, {0, 31}}

// Engine is the engine "k-induction".
type Engine struct{}

// Name implements chc.Engine.
func (Engine) Name() string { return "k-induction" }

// Takes implements chc.Specialist.
func (Engine) Takes() term.Theory { return ^(term.Functions | term.Quantifiers) }

// Solve implements chc.Engine.
func (Engine) Solve(ctx context.Context, p *chc.Problem) chc.Answer {
	t := asTransitions(p.System)
	if t == nil {
		return chc.GiveUp("the clauses are no transition system")
	}
	for _, round := range rounds {
		if answer, err := t.induce(ctx, p.Z3, round.patience, round.depth); err != nil {
			return chc.GiveUp(err.Error())
		} else if answer.Status != chc.Unknown {
			return answer
		}
	}
	return chc.GiveUp("no depth of induction excludes the queries")
}

func (t *transitions) induce(ctx context.Context, z3 *smt.Z3, patience time.Duration, depth int) (chc.Answer, error) {
	base, err := z3.Start(ctx)
	if err != nil {
		return chc.Answer{}, err
	}
	defer base.Close()
	step, err := z3.Start(ctx)
	if err != nil {
		return chc.Answer{}, err
	}
	defer step.Close()
	step.SetTimeout(patience)
	invariant := inductive.ByModels(step, t.rules(), nil, map[*chc.Pred][]*term.Term{t.state: t.candidates()}).Def(t.state)
	step.SetTimeout(0)
	runs, paths := newPath(t, base, term.True), newPath(t, step, invariant)
	runs.start()
	for k := range depth + 1 {
		// What is k-inductive is so for all greater k, and a failed step costs as much as a proof. So k doubles.
		if k&(k+1) == 0 && paths.fails() == smt.Unsat {
			return chc.Answer{Status: chc.Sat, Model: chc.Model{t.state: t.safeFor(k, invariant)}}, nil
		}
		switch runs.fails() {
		case smt.Sat:
			return runs.refutation(), nil
		case smt.Unknown:
			return chc.Answer{}, cmp.Or(base.Err(), errors.New("the solver gave up"))
		}
		runs.extend()
		paths.extend()
	}
	return chc.GiveUp(""), nil
}

// safeFor says that the invariant holds, and that no run from here meets an error in its first k states.
func (t *transitions) safeFor(k int, invariant *term.Term) *term.Term {
	safe, ahead := t.safe(), term.True
	for i := range k {
		if i > 0 {
			ahead = t.all(t.step, term.Implies(invariant, ahead))
		}
		ahead = term.And(safe, ahead)
	}
	return term.And(invariant, ahead)
}

// A path is a row of states in a solver, of which all but the last are safe.
type path struct {
	*transitions
	solver    *smt.Solver
	invariant *term.Term
	first     []instance // the ways to start, if the path does
	steps     []instance
	last      []*term.Term
	bad       []instance // the ways in which the last state is an error
}

func newPath(t *transitions, solver *smt.Solver, invariant *term.Term) *path {
	p := &path{transitions: t, solver: solver, invariant: invariant}
	p.arrive(term.Copies(t.state.Params))
	return p
}

func (p *path) arrive(state []*term.Term) {
	p.last, p.bad = state, nil
	for _, c := range p.errors {
		p.bad = append(p.bad, from(c, state))
	}
	p.solver.Assert(term.Bind(p.state.Params, state).Apply(p.invariant))
}

func (p *path) start() {
	for _, c := range p.starts {
		p.first = append(p.first, anchored(c, *c.Head, p.last, newVar))
	}
	p.solver.Assert(some(p.first))
}

func some(ways []instance) *term.Term {
	each := make([]*term.Term, len(ways))
	for i, way := range ways {
		each[i] = way.holds
	}
	return term.Or(each...)
}

func (p *path) extend() {
	in := from(p.step, p.last)
	p.steps = append(p.steps, in)
	p.solver.Assert(term.Not(some(p.bad)), in.holds)
	p.arrive(in.next)
}

// fails decides whether the last state can be an error.
func (p *path) fails() smt.Result {
	asked := term.NewVar("asked", term.Bool)
	p.solver.Assert(term.Implies(asked, some(p.bad)))
	return p.solver.Check(asked)
}

// refutation reads the run that fails has found.
func (p *path) refutation() chc.Answer {
	var wanted []*term.Term
	for _, in := range slices.Concat(p.first, p.steps, p.bad) {
		wanted = append(append(wanted, in.holds), term.Map(in.values.Substituter(), in.clause.Vars())...)
	}
	env := p.solver.Values(term.Vars(wanted...)...)
	var premises []*chc.Derivation
	for _, ways := range slices.Concat([][]instance{p.first}, slices.Collect(slices.Chunk(p.steps, 1)), [][]instance{p.bad}) {
		i := slices.IndexFunc(ways, func(in instance) bool { return env.Holds(in.holds) })
		if i < 0 {
			return chc.GiveUp("the solver's run does not evaluate")
		}
		values, at := term.Binding{}, env.Binding().Substituter()
		for v, value := range ways[i].values {
			values[v] = at(value)
		}
		premises = []*chc.Derivation{{Clause: ways[i].clause, Values: values, Premises: premises}}
	}
	return chc.Answer{Status: chc.Unsat, Refutation: premises[0]}
}
