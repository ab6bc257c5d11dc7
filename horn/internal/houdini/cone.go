package houdini

import (
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// manyParams is the number of parameters from which it pays to try a predicate with fewer.
const manyParams = 20

// A cone of influence is the arguments whose values flow into a query. Unlike a slice, it ignores the conjuncts that only
// test the body. Encodings of synchronous programs use those to restate the definitions of dozens of intermediate signals.
type cone struct {
	kept map[*term.Term]bool // parameters
	grew bool
}

// proveInCone returns a model of a system with wide predicates that mentions few of their parameters, or nil.
// It serves clauses from Lustre; docs/internals/houdini.md gives its worth.
func proveInCone(o *oracle, p *chc.Problem) chc.Model {
	small, given := coneOfInfluence(p.System)
	if small == nil {
		return nil
	}
	s := newSearch(o, small, &chc.Lemmas{})
	for _, c := range small.Clauses {
		if !c.IsQuery() {
			v := s.text.of[c.Head.Pred]
			v.unconstrained = append(v.unconstrained, brokenAssumptions(c)...)
		}
	}
	if model, err := s.prove(); err == nil {
		return renamed(model, given)
	}
	if invariant, _ := s.lemmas.Invariant(); invariant != nil {
		p.Lemmas.AddInvariant(renamed(invariant, given))
	}
	return nil
}

// brokenAssumptions returns the negation of each Boolean parameter that a loop keeps false once it is false.
// Such a parameter mostly says that the inputs have been legal so far, and nothing is claimed without it.
// That is how Lustre models state their assumptions; docs/internals/houdini.md gives its worth.
func brokenAssumptions(c *chc.Clause) []*term.Term {
	if len(c.Body) != 1 || c.Body[0].Pred != c.Head.Pred {
		return nil
	}
	var regions []*term.Term
	for i, next := range c.Head.Args {
		if next.Op == term.OpAnd && slices.Contains(term.Conjuncts(next), c.Body[0].Args[i]) {
			regions = append(regions, term.Not(c.Head.Pred.Params[i]))
		}
	}
	return regions
}

// coneOfInfluence returns an over-approximation of system, and the given predicate for each of its own.
// It returns nil unless that halves some wide predicate. Parameters keep their variables, so definitions carry over.
func coneOfInfluence(system *chc.System) (*chc.System, map[*chc.Pred]*chc.Pred) {
	if !slices.ContainsFunc(system.Preds, func(p *chc.Pred) bool { return len(p.Params) >= manyParams }) {
		return nil, nil
	}
	f := &cone{kept: map[*term.Term]bool{}, grew: true}
	constraints := map[*chc.Clause]*term.Term{}
	for f.grew {
		f.grew = false
		for _, c := range slices.Backward(system.Clauses) {
			constraints[c] = f.trace(c)
		}
	}
	small, pays := &chc.System{}, false
	narrow, given := map[*chc.Pred]*chc.Pred{}, map[*chc.Pred]*chc.Pred{}
	for _, p := range system.Preds {
		q := &chc.Pred{Name: p.Name, Params: f.args(chc.Atom{Pred: p, Args: p.Params})}
		narrow[p], given[q], small.Preds = q, p, append(small.Preds, q)
		pays = pays || len(p.Params) >= max(manyParams, 2*len(q.Params))
	}
	if !pays {
		return nil, nil
	}
	for _, c := range system.Clauses {
		d := &chc.Clause{Constraint: constraints[c]}
		for _, b := range c.Body {
			d.Body = append(d.Body, chc.Atom{Pred: narrow[b.Pred], Args: f.args(b)})
		}
		if !c.IsQuery() {
			d.Head = &chc.Atom{Pred: narrow[c.Head.Pred], Args: f.args(*c.Head)}
		}
		small.Clauses = append(small.Clauses, d)
	}
	return small, given
}

func (f *cone) args(a chc.Atom) []*term.Term {
	var args []*term.Term
	for i, x := range a.Pred.Params {
		if f.kept[x] {
			args = append(args, a.Args[i])
		}
	}
	return args
}

// trace keeps the arguments of the body that flow into the kept ones of the head. It returns the conjuncts
// that they flow through, and those that test nothing else.
func (f *cone) trace(c *chc.Clause) *term.Term {
	conjuncts := term.Conjuncts(c.Constraint)
	vars, through := make([][]*term.Term, len(conjuncts)), map[*term.Term][]int{}
	for i, conjunct := range conjuncts {
		vars[i] = term.Vars(conjunct)
		for _, x := range vars[i] {
			through[x] = append(through[x], i)
		}
	}
	for _, b := range c.Body {
		for _, x := range term.Vars(b.Args...) {
			delete(through, x)
		}
	}
	work, reached := term.Vars(c.Constraint), map[*term.Term]bool{}
	if !c.IsQuery() {
		work = term.Vars(f.args(*c.Head)...)
	}
	for ; len(work) > 0; work = work[1:] {
		if x := work[0]; !reached[x] {
			reached[x] = true
			for _, i := range through[x] {
				work = append(work, vars[i]...)
			}
		}
	}
	for _, b := range c.Body {
		for i, x := range b.Pred.Params {
			if !f.kept[x] && slices.ContainsFunc(term.Vars(b.Args[i]), func(y *term.Term) bool { return reached[y] }) {
				f.kept[x], f.grew = true, true
			}
		}
	}
	var needed []*term.Term
	for i, conjunct := range conjuncts {
		if !slices.ContainsFunc(vars[i], func(x *term.Term) bool { return !reached[x] }) {
			needed = append(needed, conjunct)
		}
	}
	return term.And(needed...)
}

// renamed returns m as a model of the given predicates.
func renamed(m chc.Model, given map[*chc.Pred]*chc.Pred) chc.Model {
	back := make(chc.Model, len(m))
	for p, def := range m {
		back[given[p]] = def
	}
	return back
}
