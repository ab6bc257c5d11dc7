// Package explicit is the engine for state machines: explicit-value analysis (Beyer and Löwe, FASE 2013).
// It lists the reachable values of the arguments that look like control, and leaves the others open.
// It tracks more of them each time that a query is reached. It takes linear clauses of every sort.
package explicit

import (
	"context"
	"errors"
	"slices"

	"bicorn/horn/internal/driver"
	"bicorn/logic/chc"
	"bicorn/logic/lemma"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

const (
	maxStates = 3000      // in one exploration
	maxValues = 200       // of one parameter, beyond which it is data, and is left open
	maxWork   = 1_000_000 // for the successors of one state, in nodes rewritten
)

// Engine is the engine "explicit".
type Engine struct{}

// Name implements chc.Engine.
func (Engine) Name() string { return "explicit" }

// Takes implements chc.Specialist.
func (Engine) Takes() term.Theory { return ^term.Functions }

// Solve implements chc.Engine.
func (Engine) Solve(ctx context.Context, p *chc.Problem) chc.Answer {
	if !p.System.IsLinear() {
		return chc.GiveUp("the clauses are not linear")
	}
	solver, err := p.Z3.Start(ctx)
	if err != nil {
		return chc.GiveUp(err.Error())
	}
	defer solver.Close()
	ranks, classes := rank(p.System), 0
	for _, each := range ranks {
		classes = max(classes, slices.Max(append(each, -1))+1)
	}
	for precision := 1; ; precision *= 2 {
		e := newExploration(ctx, p.System, solver, ranks, precision)
		failure, err := e.run()
		switch {
		case err != nil:
			return chc.GiveUp(err.Error())
		case failure == nil:
			return chc.Answer{Status: chc.Sat, Model: e.model()}
		case precision < classes:
			continue
		}
		refutation, err := driver.Follow(solver, p.System, e.facts(failure))
		if err != nil {
			return chc.GiveUp("the values of the control arguments do not exclude the queries")
		}
		return chc.Answer{Status: chc.Unsat, Refutation: refutation}
	}
}

// A state stands for the facts of a predicate with some given values.
type state struct {
	pred   *chc.Pred
	values []int // for each parameter its position among the values seen, from 1, or 0 if it is open
	parent *state
}

type exploration struct {
	ctx       context.Context
	system    *chc.System
	solver    *smt.Solver
	ranks     map[*chc.Pred][]int
	precision int
	values    map[*chc.Pred][]term.Set
	roots     map[*chc.Pred]*trie
	states    []*state
}

func newExploration(ctx context.Context, system *chc.System, solver *smt.Solver, ranks map[*chc.Pred][]int, precision int) *exploration {
	e := &exploration{ctx: ctx, system: system, solver: solver, ranks: ranks, precision: precision,
		values: map[*chc.Pred][]term.Set{}, roots: map[*chc.Pred]*trie{}}
	for _, p := range system.Preds {
		e.values[p], e.roots[p] = make([]term.Set, len(p.Params)), &trie{}
	}
	return e
}

// run explores breadth first. It returns a state without a predicate if it reaches a query, and else nil.
func (e *exploration) run() (*state, error) {
	users := e.system.ByBody()
	clauses, from := slices.DeleteFunc(slices.Clone(e.system.Clauses), func(c *chc.Clause) bool { return len(c.Body) > 0 }), (*state)(nil)
	for next := 0; ; next++ {
		for _, c := range clauses {
			constraint, head := e.instance(c, from)
			if c.IsQuery() {
				if result, _ := lemma.Solve(e.solver, constraint); result != smt.Unsat {
					return &state{parent: from}, e.solver.Err()
				}
				continue
			}
			s := splitter{budget: maxWork, found: func(args []*term.Term) bool {
				e.add(c.Head.Pred, args, from)
				return len(e.states) <= maxStates
			}}
			if !s.cases(constraint, head) {
				return nil, errors.New("there are too many states")
			}
		}
		if next == len(e.states) || e.ctx.Err() != nil {
			return nil, e.ctx.Err()
		}
		from = e.states[next]
		clauses = users[from.pred]
	}
}

func (e *exploration) tracks(p *chc.Pred, i int) bool {
	return e.ranks[p][i] >= 0 && e.ranks[p][i] < e.precision
}

// instance returns the constraint of c at a state, and the arguments of its head with false for those not tracked.
func (e *exploration) instance(c *chc.Clause, from *state) (*term.Term, []*term.Term) {
	known, constraint := term.Binding{}, c.Constraint
	if from != nil {
		for i, value := range e.args(from) {
			switch arg := c.Body[0].Args[i]; {
			case value == nil:
			case arg.Op == term.OpVar && known[arg] == nil:
				known[arg] = value
			default:
				constraint = term.And(term.Eq(arg, value), constraint)
			}
		}
	}
	at := known.Substituter()
	if constraint = at(constraint); c.IsQuery() || constraint == term.False {
		return constraint, nil
	}
	head := make([]*term.Term, len(c.Head.Args))
	for i, arg := range c.Head.Args {
		if head[i] = term.False; e.tracks(c.Head.Pred, i) {
			head[i] = at(arg)
		}
	}
	return constraint, head
}

// args returns the value of each parameter in s, or nil where it is open.
func (e *exploration) args(s *state) []*term.Term {
	args := make([]*term.Term, len(s.values))
	for i, at := range s.values {
		if at > 0 {
			args[i] = e.values[s.pred][i].Terms[at-1]
		}
	}
	return args
}

func (e *exploration) add(p *chc.Pred, args []*term.Term, parent *state) {
	s := &state{p, make([]int, len(args)), parent}
	for i, arg := range args {
		if seen := &e.values[p][i]; e.tracks(p, i) && arg.IsConst() {
			if len(seen.Terms) < maxValues {
				seen.Add(arg)
			}
			s.values[i] = seen.Find(arg) + 1
		}
	}
	if !e.roots[p].covers(s.values) {
		e.roots[p].insert(s.values)
		e.states = append(e.states, s)
	}
}

// facts returns the path to s, with variables for the values that are open.
func (e *exploration) facts(s *state) *driver.Fact {
	root := &driver.Fact{}
	for f, s := root, s.parent; s != nil; f, s = f.Premises[0], s.parent {
		args := term.Copies(s.pred.Params)
		for i, value := range e.args(s) {
			if value != nil {
				args[i] = value
			}
		}
		f.Premises = []*driver.Fact{{Atom: &chc.Atom{Pred: s.pred, Args: args}}}
	}
	return root
}

func (e *exploration) model() chc.Model {
	m, share := chc.Model{}, term.Share()
	for p, root := range e.roots {
		m[p] = share(root.formula(p.Params, e.values[p]))
	}
	return m
}
