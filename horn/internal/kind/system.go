package kind

import (
	"slices"

	"bicorn/horn/internal/logic"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// A transitions is a system with one predicate, the state, and one clause that steps from a state to the next.
type transitions struct {
	state          *chc.Pred
	starts, errors []*chc.Clause
	step           *chc.Clause
}

// asTransitions returns nil if system has another shape.
func asTransitions(system *chc.System) *transitions {
	if len(system.Preds) != 1 || !system.IsLinear() {
		return nil
	}
	t := &transitions{state: system.Preds[0]}
	for _, c := range system.Clauses {
		switch {
		case len(c.Body) == 0 && !c.IsQuery():
			t.starts = append(t.starts, c)
		case len(c.Body) == 0 || !c.IsQuery() && t.step != nil:
			return nil
		case c.IsQuery():
			t.errors = append(t.errors, c)
		default:
			t.step = c
		}
	}
	if t.step == nil {
		return nil
	}
	return t
}

func (t *transitions) rules() []*chc.Clause { return append(slices.Clip(t.starts), t.step) }

// An instance is a clause with terms for its variables.
type instance struct {
	clause *chc.Clause
	values term.Binding
	holds  *term.Term
	next   []*term.Term // the arguments of its head
}

// anchored returns c with the arguments of its atom a at state. Its other variables are what fresh makes of them.
func anchored(c *chc.Clause, a chc.Atom, state []*term.Term, fresh func(*term.Term) *term.Term) instance {
	in := instance{clause: c, values: term.Binding{}}
	for i, v := range a.Args {
		if v.Op == term.OpVar && in.values[v] == nil {
			in.values[v] = state[i]
		}
	}
	for _, v := range c.Vars() {
		if in.values[v] == nil {
			in.values[v] = fresh(v)
		}
	}
	at := in.values.Substituter()
	in.holds = term.And(term.AllEq(term.Map(at, a.Args), state), at(c.Constraint))
	if c.Head != nil {
		in.next = term.Map(at, c.Head.Args)
	}
	return in
}

func newVar(v *term.Term) *term.Term { return term.NewVar(v.Name, v.Sort) }

// from returns a new instance of a step or an error at state.
func from(c *chc.Clause, state []*term.Term) instance { return anchored(c, c.Body[0], state, newVar) }

// all returns what holds of the state if every way to apply c to it ends in then, a formula over the next state.
// It quantifies over the variables of c themselves, which tells the checker at which terms it is meant.
func (t *transitions) all(c *chc.Clause, then *term.Term) *term.Term {
	var bound []*term.Term
	in := anchored(c, c.Body[0], t.state.Params, func(v *term.Term) *term.Term {
		bound = append(bound, v)
		return v
	})
	if c.Head != nil {
		then = term.Bind(t.state.Params, in.next).Apply(then)
	}
	return term.Forall(bound, term.Implies(in.holds, then))
}

// safe says of a state that it is no error.
func (t *transitions) safe() *term.Term {
	each := make([]*term.Term, len(t.errors))
	for i, c := range t.errors {
		each[i] = t.all(c, term.False)
	}
	return term.And(each...)
}

// candidates returns guesses at invariants: what holds at the start, with the two bounds that an equation gives.
func (t *transitions) candidates() []*term.Term {
	var set term.Set
	covers := logic.SetOf(t.state.Params).Coverer()
	for _, c := range t.starts {
		for _, fact := range term.Conjuncts(anchored(c, *c.Head, t.state.Params, newVar).holds) {
			if !covers(fact) {
				continue
			}
			if set.Add(fact); fact.Op == term.OpEq && fact.Args[0].Sort.Theory().Has(term.Ints|term.Reals) {
				set.Add(term.Le(fact.Args[0], fact.Args[1]))
				set.Add(term.Le(fact.Args[1], fact.Args[0]))
			}
		}
	}
	return set.Terms
}
