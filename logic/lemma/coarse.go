package lemma

import (
	"slices"
	"time"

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

// coarsely decides formula with any word in place of each that wraps a product, a shift or a bit operation.
func (a *Abstraction) coarsely(s *smt.Solver, formula *term.Term, vars []*term.Term) (smt.Result, term.Env) {
	whole, isStirred := term.And(formula, a.Lemmas()), map[*term.Term]bool{}
	for _, o := range a.Operations {
		isStirred[o.Var] = o.Op == term.OpBitAnd
	}
	var parts []*term.Term
	loose := term.Rewriter(func(t *term.Term) *term.Term {
		if t.Sort != term.Int {
			return t
		}
		if t.Op == term.OpMul && t.Args[0].Val.BitLen() >= stirringBits || slices.ContainsFunc(t.Args, func(a *term.Term) bool { return isStirred[a] }) {
			isStirred[t] = true
		}
		if !isStirred[t] || !term.IsWrap(t) {
			return t
		}
		word := term.NewVar("stirred", term.Int)
		isStirred[word], parts = true, append(parts, term.Le(zero, word), term.Lt(word, t.Args[1]))
		return word
	})(term.Share()(whole))
	loose = term.And(append(parts, loose)...)
	result, env := s.SolveBy(smt.Core, s.Within(coarseTime), loose, vars...)
	if result != smt.Unsat {
		return a.confirmed(env, formula)
	}
	if parts != nil {
		a.Instances = append(a.Instances, Instance{Lemma: "stirred words left to chance", Formula: term.Not(whole), Proof: loose})
	}
	return result, nil
}
