package houdini

import (
	"slices"
	"sort"

	"bicorn/logic/chc"
	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// Limits on the search for slopes.
const (
	maxSlopeColumns = 8
	slopeBudget     = 300 // in units of oracle.spent, for the whole system
)

// addSlopes adds each loop's eigenforms, and forms that relate the rates at which two parameters change. If an iteration
// adds at least 1 to i and at most 255 to s, then s - 255*i never grows. Runs seldom touch such a bound.
func (s *search) addSlopes(v *vocabulary) {
	integers := v.integers()
	if len(integers) < 2 || len(integers) > maxSlopeColumns {
		return
	}
	for _, c := range s.users[v.pred] {
		if c.IsQuery() || c.Head.Pred != v.pred || len(c.Body) > 1 {
			continue
		}
		v.addEigenforms(c)
		rates := map[int][]num.Int{}
		for k, i := range integers {
			rates[i] = s.rates(c, i)
			for _, j := range integers[:k] {
				v.addRatios(i, j, rates[i], rates[j])
			}
		}
	}
}

// addRatios adds the forms that stay the same while column i changes by one of ofI, and column j by one of ofJ.
func (v *vocabulary) addRatios(i, j int, ofI, ofJ []num.Int) {
	n := len(v.pred.Params)
	for _, di := range ofI {
		for _, dj := range ofJ {
			v.form(linear.Combine(dj, linear.Unit(n, i), di.Neg(), linear.Unit(n, j)))
		}
	}
}

// rates returns the least and the largest change of a parameter in one step of a loop, rounded outwards
// to about a constant of the text. It leaves out those that are zero or that it cannot bound.
func (s *search) rates(loop *chc.Clause, param int) []num.Int {
	change := term.Linearize(term.Sub(loop.Head.Args[param], loop.Body[0].Args[param]))
	rates := []num.Int{change.Const}
	if len(change.Summands) > 0 {
		rates = []num.Int{s.largest(loop, change.Term()), s.largest(loop, term.Neg(change.Term())).Neg()}
	}
	return slices.DeleteFunc(rates, num.Int.IsZero)
}

// largest returns the least value near a constant of the text that t does not exceed in a step of c, or zero.
func (s *search) largest(c *chc.Clause, t *term.Term) num.Int {
	limits := s.text.nearConstants()
	known, _ := s.lemmas.Invariant()
	holds := func(i int) bool {
		if s.slopeWork >= slopeBudget {
			return false
		}
		before := s.spent
		result, _ := s.solve(query{c, term.And(known.At(c.Body[0]), term.Lt(term.Const(limits[i]), t))})
		s.slopeWork += s.spent - before
		return result == smt.Unsat
	}
	if last := len(limits) - 1; holds(last) {
		return limits[sort.Search(last, holds)]
	}
	return num.Int{}
}
