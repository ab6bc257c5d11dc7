package logic

import (
	"slices"

	"bicorn/logic/term"
)

// The limits of Exists: the formulas that it may visit, and the pairs of bounds of one variable.
const (
	existsSteps = 200
	maxPairs    = 16
)

// Exists returns a formula that is satisfiable for the same values of the kept variables as the given one.
// It removes the other variables where that is exact and cheap: by substitution, by cases, and by
// Fourier-Motzkin elimination of those whose coefficients are all 1 or -1.
func (n *Normalizer) Exists(formula *term.Term, keep VarSet) *term.Term {
	e := &existential{Normalizer: n, keep: keep, covers: keep.Coverer(), steps: existsSteps}
	rest, _ := n.Eliminate(formula, keep)
	if free := e.remove(rest); free != nil {
		return free
	}
	return rest
}

type existential struct {
	*Normalizer
	keep   VarSet
	covers func(*term.Term) bool
	steps  int
}

// remove returns a normal formula without its other variables, or nil.
func (e *existential) remove(formula *term.Term) *term.Term {
	if e.covers(formula) {
		return formula
	}
	if e.steps--; e.steps < 0 {
		return nil
	}
	var free, bound []*term.Term
	for _, c := range conjunctsOf(formula) {
		if e.covers(c) {
			free = append(free, c)
		} else {
			bound = append(bound, c)
		}
	}
	var cases []*term.Term
	for _, next := range e.cases(bound) {
		next, _ = e.Eliminate(next, e.keep)
		if next = e.remove(next); next == nil {
			return nil
		}
		cases = append(cases, next)
	}
	if cases == nil {
		return nil
	}
	return e.Normal(term.And(append(free, term.Or(cases...))...))
}

// cases returns simpler formulas whose disjunction stands for that conjunction, or nil.
func (e *existential) cases(conjuncts []*term.Term) []*term.Term {
	for _, v := range term.Vars(conjuncts...) {
		if !e.keep[v] {
			if shadow := shadow(conjuncts, v); shadow != nil {
				return []*term.Term{shadow}
			}
		}
	}
	i := slices.IndexFunc(conjuncts, func(c *term.Term) bool { return c.Op == term.OpOr })
	if i < 0 {
		return nil
	}
	// The disjuncts over kept variables stay together, so that they share one copy of the rest.
	others := term.And(slices.Concat(conjuncts[:i], conjuncts[i+1:])...)
	free := term.False
	var cases []*term.Term
	for _, d := range conjuncts[i].Args {
		if e.covers(d) {
			free = term.Or(free, d)
		} else {
			cases = append(cases, term.And(d, others))
		}
	}
	return append(cases, term.And(free, others))
}

// shadow combines each lower bound on v with each upper bound, or returns nil if v occurs in any other way.
func shadow(conjuncts []*term.Term, v *term.Term) *term.Term {
	mentions := func(t *term.Term) bool { return slices.Contains(term.Vars(t), v) }
	var rest, lower, upper []*term.Term
	for _, c := range conjuncts {
		if !mentions(c) {
			rest = append(rest, c)
			continue
		}
		if c.Op != term.OpLe {
			return nil
		}
		sum := term.Linearize(term.Sub(c.Args[0], c.Args[1]))
		switch {
		case slices.ContainsFunc(sum.Summands, func(s term.Summand) bool { return s.Atom != v && mentions(s.Atom) }):
			return nil
		case sum.Coeff(v).Is(1):
			upper = append(upper, sum.Term())
		case sum.Coeff(v).Is(-1):
			lower = append(lower, sum.Term())
		default:
			return nil
		}
	}
	if len(lower)*len(upper) > maxPairs {
		return nil
	}
	for _, l := range lower {
		for _, u := range upper {
			rest = append(rest, term.Linearize(term.Add(l, u)).Compare(term.OpLe))
		}
	}
	return term.And(rest...)
}
