package smt

import (
	"slices"
	"time"

	"bicorn/logic/term"
)

const (
	wholeTime = 150 * time.Millisecond // for which a query over the reals is tried in one piece
	fewCases  = 4                      // below which a split only repeats work
)

// ForReals returns the same solver, set up for linear real arithmetic with much Boolean structure. On that, Z3's older
// simplex is up to ten times faster than its default, and a conjunction is proved much sooner one conjunct at a time.
func (z *Z3) ForReals() *Z3 { return &Z3{Path: z.Path, plain: z} }

// solveByCases is Solve for a session over the reals. It splits the last conjunct of a hard formula into its disjuncts.
func (s *Solver) solveByCases(formula *term.Term, wanted []*term.Term) (Result, term.Env) {
	conjuncts, limit := term.Conjuncts(formula), s.timeout
	if len(conjuncts) == 0 {
		return s.solve(formula, wanted)
	}
	last := len(conjuncts) - 1
	cases := term.Disjuncts(conjuncts[last])
	if len(cases) < fewCases || limit != 0 || term.TheoryOf(formula).Has(term.Quantifiers) {
		return s.solve(formula, wanted)
	}
	s.SetTimeout(wholeTime)
	result, env := s.solve(formula, wanted)
	if s.SetTimeout(limit); result != Unknown {
		return result, env
	}
	s.Push()
	defer s.Pop()
	s.Assert(conjuncts[:last]...)
	for _, c := range slices.Backward(cases) {
		if result, env := s.solve(c, wanted); result != Unsat {
			return result, env
		}
	}
	return Unsat, nil
}
