package symbolic

import (
	"slices"

	"bicorn/logic/term"
)

// A tidier splits the invariants of one point into facts that are easy to read. Together they say the same.
type tidier struct{ seen term.Set }

// Tidy splits a formula into facts that are easy to read.
func Tidy(t *term.Term) []*term.Term { return new(tidier).facts(t) }

// facts returns the conjuncts of t that no earlier one repeats. A clause loses the literals
// that earlier ones refute, and two bounds in a row on one variable make one fact.
func (d *tidier) facts(t *term.Term) []*term.Term {
	var facts []*term.Term
	for _, c := range d.conjuncts(t) {
		if last := len(facts) - 1; last >= 0 && bounded(c) != nil && bounded(c) == bounded(facts[last]) {
			facts[last] = term.And(facts[last], c)
		} else {
			facts = append(facts, c)
		}
	}
	return facts
}

func (d *tidier) conjuncts(t *term.Term) (all []*term.Term) {
	for _, c := range term.Conjuncts(t) {
		cases := slices.DeleteFunc(term.Map(balanced, term.Disjuncts(c)), func(a *term.Term) bool { return d.seen.Find(weakBound(term.Not(a))) >= 0 })
		if c = term.Or(cases...); c.Op == term.OpAnd {
			all = append(all, d.conjuncts(c)...)
		} else if _, isNew := d.seen.Add(weakBound(c)); isNew && c != term.True {
			all = append(all, c)
		}
	}
	return all
}

// weakBound gives a comparison with a constant one spelling: "a < 1" becomes "a <= 0".
func weakBound(t *term.Term) *term.Term {
	switch {
	case t.Op == term.OpLt && t.Args[0].IsConst():
		return term.Le(term.Add(t.Args[0], term.Num(1)), t.Args[1])
	case t.Op == term.OpLt && t.Args[1].IsConst():
		return term.Le(t.Args[0], term.Add(t.Args[1], term.Num(-1)))
	}
	return t
}

// balanced turns "a - b == 0" into "a == b", and likewise other comparisons of a sum with a constant.
func balanced(t *term.Term) *term.Term {
	switch {
	case t.Op == term.OpNot && t.Args[0].IsComparison():
		return term.Not(balanced(t.Args[0]))
	case !t.IsComparison() || !t.Args[0].IsConst() && !t.Args[1].IsConst() || bounded(t) != nil:
		return t
	}
	return term.Linearize(term.Sub(t.Args[0], t.Args[1])).Compare(t.Op)
}

// bounded returns the variable that t bounds by a constant, or nil.
func bounded(t *term.Term) *term.Term {
	if t.Op == term.OpLe || t.Op == term.OpLt {
		for i, a := range t.Args {
			if a.Op == term.OpVar && t.Args[1-i].IsConst() {
				return a
			}
		}
	}
	return nil
}
