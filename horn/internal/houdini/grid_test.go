package houdini

import (
	"testing"

	"pgregory.net/rapid"

	"bicorn/internal/testenv"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

func drawVector(t *rapid.T, n int) vector {
	v := make(vector, n)
	for i := range v {
		v[i] = num.Of(rapid.Int64Range(-12, 12).Draw(t, "entry"))
	}
	return v
}

// A grid must hold of its points and of their integer combinations, must never get stronger,
// and must report a change exactly when a point lay outside it.
func TestGridLaws(t *testing.T) {
	vars := []*term.Term{term.NewVar("x", term.Int), term.NewVar("y", term.Int), term.NewVar("z", term.Int)}
	holds := func(g *grid, point vector) bool {
		return term.Env{vars[0]: term.Value{Int: point[0]}, vars[1]: term.Value{Int: point[1]}, vars[2]: term.Value{Int: point[2]}}.Holds(term.And(g.facts(vars)...))
	}
	testenv.Check(t, func(t *rapid.T) {
		keep := rapid.SampledFrom([]func(num.Int) num.Int{num.Int.Abs, noModulus, (&text{}).modulus}).Draw(t, "keep")
		inside := []vector{drawVector(t, len(vars))}
		g := newGrid(inside[0], []int{0, 1, 2})
		for range 6 {
			point := drawVector(t, len(vars))
			if before := holds(g, point); g.add(point, keep) == before {
				t.Fatalf("%v was inside: %v, but add says otherwise", point, before)
			}
			times := rapid.Int64Range(-3, 3).Draw(t, "times")
			inside = append(inside, point, inside[len(inside)-1].plus(times, point.plus(-1, inside[0])))
			for _, p := range inside {
				if !holds(g, p) {
					t.Fatalf("%v violates %v", p, g.facts(vars))
				}
			}
		}
	})
}
