package cegar

import (
	"cmp"
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// A fact is the conjunction of those predicates of a relation that follow by one clause from other facts.
type fact struct {
	clause   *chc.Clause
	premises []*fact
	holds    []*term.Term
	subsumed bool
}

// implies reports whether f has all the predicates of g.
func (f *fact) implies(g *fact) bool {
	return !slices.ContainsFunc(g.holds, func(p *term.Term) bool { return !slices.Contains(f.holds, p) })
}

type inference struct {
	*abstraction
	solver  *smt.Solver
	facts   map[*chc.Pred][]*fact // none implies another
	used    map[*chc.Pred][]*fact // those that have left the queue
	queue   []*fact
	failure *fact // of a query
	err     error
}

// infer returns the least abstract model of system, or the first abstract fact of a query. It works breadth first.
func (a *abstraction) infer(solver *smt.Solver, system *chc.System) (chc.Model, *fact, error) {
	in := &inference{abstraction: a, solver: solver, facts: map[*chc.Pred][]*fact{}, used: map[*chc.Pred][]*fact{}}
	for _, c := range system.Clauses {
		if len(c.Body) == 0 {
			in.combine(c, nil, -1, nil)
		}
	}
	users := system.ByBody()
	for ; len(in.queue) > 0 && !in.stopped(); in.queue = in.queue[1:] {
		f := in.queue[0]
		if f.subsumed {
			continue
		}
		p := f.clause.Head.Pred
		in.used[p] = append(in.used[p], f)
		for _, c := range slices.Compact(slices.Clone(users[p])) {
			for at, atom := range c.Body {
				if atom.Pred == p {
					in.combine(c, nil, at, f)
				}
			}
		}
	}
	model := chc.Model{}
	for _, p := range system.Preds {
		var cases []*term.Term
		for _, f := range in.facts[p] {
			cases = append(cases, term.And(f.holds...))
		}
		model[p] = term.Or(cases...)
	}
	return model, in.failure, in.err
}

func (in *inference) stopped() bool { return in.failure != nil || in.err != nil }

// combine applies c to each extension of premises in which newest first occurs at the given position.
func (in *inference) combine(c *chc.Clause, premises []*fact, at int, newest *fact) {
	switch i := len(premises); {
	case in.stopped():
	case i == len(c.Body):
		in.apply(c, slices.Clone(premises))
	case i == at:
		in.combine(c, append(premises, newest), at, newest)
	default:
		for _, f := range in.used[c.Body[i].Pred] {
			if !f.subsumed && (f != newest || i > at) {
				in.combine(c, append(premises, f), at, newest)
			}
		}
	}
}

// apply infers the fact that c yields from premises, if any. Each model of the body strikes out the predicates that it breaks.
func (in *inference) apply(c *chc.Clause, premises []*fact) {
	in.solver.Push()
	defer in.solver.Pop()
	in.solver.Assert(c.Constraint)
	for i, premise := range premises {
		in.solver.Assert(c.Body[i].Of(term.And(premise.holds...)))
	}
	f, reached := &fact{clause: c, premises: premises}, false
	var head chc.Atom
	if c.Head != nil {
		head = *c.Head
		f.holds = slices.Clone(in.predicates[head.Pred].Terms)
	}
	for escape := term.True; ; reached = true {
		result, env := in.solver.Solve(escape, head.Args...)
		switch {
		case result == smt.Unknown:
			in.err = cmp.Or(in.solver.Err(), errUndecided)
			return
		case result == smt.Unsat:
			if reached {
				in.record(f)
			}
			return
		case c.IsQuery():
			in.failure = f
			return
		}
		state, before := term.Env{}, len(f.holds)
		for i, v := range head.Pred.Params {
			state[v] = env[head.Args[i]]
		}
		if f.holds = slices.DeleteFunc(f.holds, func(p *term.Term) bool { return !state.Holds(p) }); reached && len(f.holds) == before {
			in.err = errUndecided
			return
		}
		escape = term.Not(head.Of(term.And(f.holds...)))
	}
}

func (in *inference) record(f *fact) {
	p := f.clause.Head.Pred
	if slices.ContainsFunc(in.facts[p], f.implies) {
		return
	}
	in.facts[p] = append(slices.DeleteFunc(in.facts[p], func(old *fact) bool {
		old.subsumed = old.implies(f)
		return old.subsumed
	}), f)
	in.queue = append(in.queue, f)
}
