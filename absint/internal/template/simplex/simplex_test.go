package simplex_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"bicorn/absint/internal/template/simplex"
	"bicorn/internal/testenv"
)

// Bounds on differences have whole vertices, so the best point of a grid is the maximum.
func TestMaxAgreesWithAGrid(t *testing.T) {
	const vars, side = 3, 6
	testenv.Check(t, func(t *rapid.T) {
		tableau := &simplex.Tableau{}
		var points [][vars]float64
		for i := range side * side * side {
			points = append(points, [vars]float64{float64(i % side), float64(i / side % side), float64(i / side / side)})
		}
		for range vars {
			tableau.NewVar(0, side-1)
		}
		draw := func(most int) int { return rapid.IntRange(-most, most).Draw(t, "number") }
		for range 6 {
			order, least := rapid.Permutation([]int{0, 1, 2}).Draw(t, "order"), float64(draw(3)-1)
			tableau = tableau.Clone()
			tableau.Require([]simplex.Term{{Var: order[0], Coeff: 1}, {Var: order[1], Coeff: -1}}, least)
			objective, best := []simplex.Term{{Var: 0, Coeff: float64(draw(4))}, {Var: 1, Coeff: float64(draw(4))}, {Var: 2, Coeff: float64(draw(4))}}, math.Inf(-1)
			all := points
			points = nil
			for _, p := range all {
				if p[order[0]]-p[order[1]] >= least {
					points, best = append(points, p), max(best, p[0]*objective[0].Coeff+p[1]*objective[1].Coeff+p[2]*objective[2].Coeff)
				}
			}
			if tableau.Repair() != (points != nil) {
				t.Fatalf("Repair is wrong about %d points", len(points))
			}
			if points == nil {
				return
			}
			if got := tableau.Max(objective, math.Inf(1)); math.Abs(got-best) > simplex.Slack {
				t.Fatalf("the maximum of %v is %v, not %v", objective, best, got)
			}
		}
	})
}
