package houdini

import (
	"slices"

	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Limits on the search for polynomial equalities.
const (
	maxMonomials = 40 // that are searched
	maxDegree    = 3
	spareStates  = 4 // beyond the number of monomials, which any states would fit
	// An equality with a longer coefficient or more monomials is taken for an accident of the sample.
	maxCoefficientBits = 6
	maxEqualityTerms   = 8
)

// addProducts lets equalities mention those products of parameters that take part in an equality of the states
// (Nguyen, Kapur, Weimer and Forrest, "Using dynamic analysis to discover polynomial and array invariants", 2012).
func (s *space) addProducts(states []linear.Vec) {
	if len(states) == 0 || len(s.pred.Params) > maxHullColumns {
		return
	}
	for degree := 2; degree <= maxDegree; degree++ {
		found := s.relatedProducts(states, degree)
		for _, product := range found {
			if !slices.ContainsFunc(s.columns, func(c *term.Term) bool { return term.Equal(c, product) }) {
				s.derived, s.columns = append(s.derived, len(s.columns)), append(s.columns, product)
			}
		}
		if len(found) > 0 {
			return
		}
	}
}

// relatedProducts returns the products up to a degree that occur in an equality with small coefficients.
// It multiplies only parameters that no linear equality determines, since the others add nothing.
func (s *space) relatedProducts(states []linear.Vec, degree int) []*term.Term {
	integers := slices.DeleteFunc(slices.Clone(s.pred.Params), func(x *term.Term) bool { return x.Sort != term.Int })
	free := slices.Clone(integers)
	for _, e := range equalitiesOf(s.pred.Params, integers, states) {
		free[e.Pivot] = nil
	}
	free = slices.DeleteFunc(free, func(x *term.Term) bool { return x == nil })
	columns := slices.Clone(free)
	for d := 2; d <= degree && len(columns) <= maxMonomials; d++ {
		columns = append(columns, monomials(free, d)...)
	}
	if len(columns) > maxMonomials || len(states) < len(columns)+spareStates {
		return nil
	}
	var products term.Set
	for _, e := range equalitiesOf(s.pred.Params, columns, states) {
		// Over few states, products fit by accident: with large coefficients, or as the roots of one variable.
		if e.Row[len(free):].BitLen() > maxCoefficientBits || e.Row.Support() > maxEqualityTerms || len(term.Vars(e.Row.Linear(columns, num.Int{}).Term())) < 2 {
			continue
		}
		for i := len(free); i < len(columns); i++ {
			if !e.Row[i].IsZero() {
				products.Add(columns[i])
			}
		}
	}
	return products.Terms
}

func equalitiesOf(params, columns []*term.Term, states []linear.Vec) []linear.Equality {
	s := space{columns: columns, evaluate: compile(params, columns)}
	sample := s.sample(spread(states, 3*maxMonomials))
	if len(sample) == 0 {
		return nil
	}
	all := make([]int, len(columns))
	for i := range all {
		all[i] = i
	}
	return linear.AffineHull(sample, all).Equalities
}

func monomials(vars []*term.Term, degree int) []*term.Term {
	if degree == 1 {
		return vars
	}
	var products []*term.Term
	for i, x := range vars {
		for _, rest := range monomials(vars[i:], degree-1) {
			products = append(products, term.Mul(x, rest))
		}
	}
	return products
}
