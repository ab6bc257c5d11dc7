package driver

import (
	"context"
	"errors"
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/lemma"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// maxOpenFacts bounds a refutation whose values one query has to find.
const maxOpenFacts = 5000

// ErrSpurious says that no values fit the steps of a refutation.
var ErrSpurious = errors.New("the refutation is spurious")

// Realise returns a refutation of system with the shape of d, which refutes an abstraction of it.
// Source gives the predicate of system for each one of the abstraction.
func Realise(ctx context.Context, z3 *smt.Z3, system *chc.System, d *chc.Derivation, source func(*chc.Pred) *chc.Pred) (*chc.Derivation, error) {
	o := &outliner{source: source, budget: maxOpenFacts}
	root := o.outline(d, &rounds{})
	if o.budget < 0 {
		return nil, errors.New("the refutation of the abstraction is too long to follow")
	}
	solver, err := z3.Start(ctx)
	if err != nil {
		return nil, err
	}
	defer solver.Close()
	return Follow(solver, system, root)
}

// Follow returns a refutation of system through the given facts, with values for the variables among their arguments.
func Follow(solver *smt.Solver, system *chc.System, root *Fact) (*chc.Derivation, error) {
	if err := ground(solver, system, root); err != nil {
		return nil, err
	}
	return derive(system, root, func(c *chc.Clause, condition *term.Term) (smt.Result, term.Env) {
		return lemma.Solve(solver, term.And(c.Constraint, condition), c.Vars()...)
	})
}

// An outliner turns a derivation into facts without values, and spells out its segments.
type outliner struct {
	source func(*chc.Pred) *chc.Pred
	budget int
}

// rounds says which round of each enclosing segment is meant.
type rounds struct {
	outer  *rounds
	repeat *chc.Repeat
	index  *term.Term
	state  *Fact
	done   map[*chc.Derivation]*Fact
}

func (o *outliner) outline(d *chc.Derivation, in *rounds) *Fact {
	if f := in.done[d]; f != nil {
		return f
	}
	f := &Fact{}
	switch o.budget--; {
	case o.budget < 0:
	case d.Hole != nil:
		for in.repeat != d.Hole {
			in = in.outer
		}
		return in.state
	case d.Repeat != nil:
		count := d.Repeat.Count
		for r := in; r.repeat != nil; r = r.outer {
			count = term.Binding{r.repeat.Index: r.index}.Apply(count)
		}
		f = o.outline(d.Repeat.Start, in)
		for i := int64(0); term.Lt(term.Num(i), count) == term.True && o.budget >= 0; i++ {
			f = o.outline(d.Repeat.Body, &rounds{outer: in, repeat: d.Repeat, index: term.Num(i), state: f})
		}
	default:
		if head := d.Clause.Head; head != nil {
			f.Atom = &chc.Atom{Pred: o.source(head.Pred), Args: term.Copies(o.source(head.Pred).Params)}
		}
		for _, premise := range d.Premises {
			f.Premises = append(f.Premises, o.outline(premise, in))
		}
	}
	if in.done == nil {
		in.done = map[*chc.Derivation]*Fact{}
	}
	in.done[d] = f
	return f
}

// ground gives values to the variables among the arguments of the facts, such that each follows from its premises.
func ground(solver *smt.Solver, system *chc.System, root *Fact) error {
	facts, byHead := postorder(root), system.ByHead()
	var open, steps []*term.Term
	for _, f := range facts {
		if f.Atom != nil {
			open = append(open, term.Vars(f.Atom.Args...)...)
		}
	}
	if len(open) == 0 {
		return nil
	}
	for _, f := range facts {
		var ways []*term.Term
		for _, c := range byHead[f.pred()] {
			if condition(c, f) != term.False {
				fresh, _ := c.Fresh()
				ways = append(ways, term.And(condition(fresh, f), fresh.Constraint))
			}
		}
		steps = append(steps, term.Or(ways...))
	}
	result, env := lemma.Solve(solver, term.And(steps...), open...)
	if result != smt.Sat {
		return ErrSpurious
	}
	values := env.Binding().Substituter()
	for _, f := range slices.DeleteFunc(facts, func(f *Fact) bool { return f.Atom == nil }) {
		f.Atom = new(f.Atom.Map(values))
	}
	return nil
}
