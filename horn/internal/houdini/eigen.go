package houdini

import (
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/linear"
	"bicorn/logic/term"
)

// addEigenforms adds the forms f that a loop maps to k*f + c, for each factor k by which it multiplies a parameter.
// Once such a form is past its fixed point it keeps or alternates its sign, however its parts grow
// (Tiwari, "Termination of linear programs", 2004). Only parameters with a linear update take part.
func (v *vocabulary) addEigenforms(loop *chc.Clause) {
	n := len(v.pred.Params)
	// weights[j][i] is the coefficient of parameter j in the update of parameter i.
	weights, updated := make([]linear.Vec, n), []int(nil)
	for j := range weights {
		weights[j] = make(linear.Vec, n)
	}
	for _, i := range v.integers() {
		summands := term.Linearize(loop.Head.Args[i]).Summands
		if slices.ContainsFunc(summands, func(s term.Summand) bool { return !slices.Contains(loop.Body[0].Args, s.Atom) }) {
			continue
		}
		updated = append(updated, i)
		for _, s := range summands {
			weights[slices.Index(loop.Body[0].Args, s.Atom)][i] = s.Coeff
		}
	}
	for _, i := range updated {
		// The forms are orthogonal to each row of weights - k.
		points := []linear.Vec{make(linear.Vec, n)}
		for j, row := range weights {
			points = append(points, row.Plus(weights[i][i].Neg(), linear.Unit(n, j)))
		}
		for _, e := range linear.AffineHull(points, updated).Equalities {
			v.form(e.Row)
		}
	}
}
