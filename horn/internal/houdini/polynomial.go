package houdini

import (
	"slices"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

// maxMonomials bounds the number of products that are searched for equalities.
const maxMonomials = 40

// addProducts lets equalities mention those products of parameters that take part in an equality of the states
// (Nguyen, Kapur, Weimer and Forrest, "Using dynamic analysis to discover polynomial and array invariants", 2012).
func (s *space) addProducts(states [][]num.Int) {
	if len(states) == 0 || len(s.pred.Params) > maxHullColumns {
		return
	}
	for degree := 2; degree <= 3; degree++ {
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
func (s *space) relatedProducts(states [][]num.Int, degree int) []*term.Term {
	integers := slices.DeleteFunc(slices.Clone(s.pred.Params), func(x *term.Term) bool { return x.Sort != term.Int })
	free := slices.Clone(integers)
	for _, e := range equalitiesOf(s.pred.Params, integers, states) {
		free[e.pivot] = nil
	}
	free = slices.DeleteFunc(free, func(x *term.Term) bool { return x == nil })
	columns := slices.Clone(free)
	for d := 2; d <= degree && len(columns) <= maxMonomials; d++ {
		columns = append(columns, monomials(free, d)...)
	}
	if len(columns) > maxMonomials || len(states) < len(columns)+4 {
		return nil
	}
	var products term.Set
	for _, e := range equalitiesOf(s.pred.Params, columns, states) {
		// Over few states, products fit by accident: with large coefficients, or as the roots of one variable.
		if e.row[len(free):].bits() > 6 || e.row.support() > 8 || len(term.Vars(e.row.minus(num.Int{}, columns).Term())) < 2 {
			continue
		}
		for i := len(free); i < len(columns); i++ {
			if !e.row[i].IsZero() {
				products.Add(columns[i])
			}
		}
	}
	return products.Terms
}

func equalitiesOf(params, columns []*term.Term, states [][]num.Int) []equality {
	s := space{columns: columns, evaluate: compile(params, columns)}
	sample := s.sample(spread(states, 3*maxMonomials))
	if len(sample) == 0 {
		return nil
	}
	all := make([]int, len(columns))
	for i := range all {
		all[i] = i
	}
	return affineHull(sample, all).equalities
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
