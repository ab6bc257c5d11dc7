package linear

import (
	"testing"

	"pgregory.net/rapid"

	"bicorn/internal/testenv"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

func drawVector(t *rapid.T, n int) Vec {
	v := make(Vec, n)
	for i := range v {
		v[i] = num.Of(rapid.Int64Range(-12, 12).Draw(t, "entry"))
	}
	return v
}

// A grid must hold of its points and of their integer combinations, must never get stronger,
// and must report a change exactly when a point lay outside it.
func TestGridLaws(t *testing.T) {
	vars := []*term.Term{term.NewVar("x", term.Int), term.NewVar("y", term.Int), term.NewVar("z", term.Int)}
	holds := func(g *Grid, point Vec) bool {
		return term.Env{vars[0]: term.Value{Int: point[0]}, vars[1]: term.Value{Int: point[1]}, vars[2]: term.Value{Int: point[2]}}.Holds(term.And(g.Formulas(vars)...))
	}
	testenv.Check(t, func(t *rapid.T) {
		keep := rapid.SampledFrom([]func(num.Int) num.Int{num.Int.Abs, nil, func(m num.Int) num.Int { return num.GCD(m, num.Of(12)) }}).Draw(t, "keep")
		inside := []Vec{drawVector(t, len(vars))}
		g := NewGrid(inside[0], []int{0, 1, 2})
		for range 6 {
			point := drawVector(t, len(vars))
			if before := holds(g, point); g.Add(point, keep) == before {
				t.Fatalf("%v was inside: %v, but add says otherwise", point, before)
			}
			times := rapid.Int64Range(-3, 3).Draw(t, "times")
			inside = append(inside, point, inside[len(inside)-1].Plus(num.Of(times), point.Minus(inside[0])))
			for _, p := range inside {
				if !holds(g, p) {
					t.Fatalf("%v violates %v", p, g.Formulas(vars))
				}
			}
		}
	})
}
