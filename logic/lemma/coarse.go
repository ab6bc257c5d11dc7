package lemma

import (
	"slices"
	"time"

	"bicorn/logic/box"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// Hashes and ciphers stir bits that no index depends on. A query about such code is first asked without the stirring.

const (
	// coarseSize is the size from which that is worth a query of its own, and coarseTime the time for it.
	coarseSize = 200
	coarseTime = 2 * time.Second
	// stirringBits is the size from which a constant factor is no stride.
	stirringBits = 17
)

// coarsely decides formula without the goals that intervals refute, and with any value in place of each word that is stirred or comes from a table.
func (a *Abstraction) coarsely(s *smt.Solver, formula *term.Term, vars []*term.Term) (smt.Result, term.Env) {
	given, goals := widestDisjunction(term.Share()(term.And(formula, a.Lemmas())))
	c := coarsening{images: term.Binding{}, isStirred: map[*term.Term]bool{}}
	if !c.Assume(given) {
		a.Instances = append(a.Instances, byIntervals(given))
		return smt.Unsat, nil
	}
	for _, o := range a.Operations {
		c.isStirred[o.Var] = o.Op == term.OpBitAnd
	}
	var open []*term.Term
	for _, goal := range goals {
		if c.Of(goal).Has(num.Of(1)) {
			open = append(open, goal)
		} else {
			c.facts = append(c.facts, term.Not(goal))
		}
	}
	rest := term.And(given, term.Or(open...))
	loose := c.image(rest)
	loose = term.And(append(c.ranges, loose)...)
	result, env := s.SolveBy(smt.Core, s.Within(coarseTime), loose, vars...)
	if result != smt.Unsat {
		return a.confirmed(env, formula)
	}
	facts := term.And(c.facts...)
	a.Instances = append(a.Instances, byIntervals(term.And(given, term.Not(facts))),
		Instance{Lemma: "stirred words left to chance", Formula: term.Not(term.And(rest, facts)), Proof: loose})
	return result, nil
}

// A coarsening rewrites a formula by the intervals that follow from it.
type coarsening struct {
	box.Box
	images    term.Binding
	isStirred map[*term.Term]bool
	// facts are what the images rest on, and ranges bound their new variables.
	facts, ranges []*term.Term
}

func (c *coarsening) image(t *term.Term) *term.Term {
	if c.images[t] == nil {
		c.images[t] = c.rewrite(t)
	}
	return c.images[t]
}

func (c *coarsening) rewrite(t *term.Term) *term.Term {
	if len(t.Args) == 0 {
		return t
	}
	if r := c.Of(t); isTable(t) && r.HasLo && r.HasHi {
		c.facts = append(c.facts, r.Set.Formula(t))
		return c.anyOf(r.Set)
	}
	args := term.Map(c.image, t.Args)
	isStirred := t.Op == term.OpMul && t.Args[0].Val.BitLen() >= stirringBits || slices.ContainsFunc(args, func(a *term.Term) bool { return c.isStirred[a] })
	if term.IsWrap(t) {
		period := intset.Between(num.Int{}, t.Args[1].Val.Sub(num.Of(1)))
		if c.Of(t.Args[0]).Within(box.Range{Set: period}) {
			c.facts = append(c.facts, period.Formula(t.Args[0]))
			return args[0]
		}
		if isStirred {
			return c.anyOf(period)
		}
	}
	image := t.With(args...)
	c.isStirred[image] = c.isStirred[image] || isStirred && t.Sort == term.Int
	return image
}

func (c *coarsening) anyOf(values intset.Set) *term.Term {
	word := term.NewVar("stirred", term.Int)
	c.isStirred[word], c.ranges = true, append(c.ranges, values.Formula(word))
	return word
}

// isTable reports whether t chooses among many constants.
func isTable(t *term.Term) bool {
	const many = 12
	for range many {
		if t.Op != term.OpIte || !t.Args[1].IsConst() {
			return false
		}
		t = t.Args[2]
	}
	return t.Sort == term.Int
}
