package relational

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"bicorn/absint/internal/facts"
	"bicorn/absint/internal/relational/shape"
	"bicorn/internal/testenv"
	"bicorn/logic/intset"
	"bicorn/logic/linear"
	"bicorn/logic/num"
)

// hull joins random points, which it returns too.
func hull(t *rapid.T, name string, n int) (joined shape.Shape, points []linear.Vec) {
	family, _ := Family(name)
	for range rapid.IntRange(1, 5).Draw(t, "points") {
		point, single := drawVec(t, n, 9), family.Top(n)
		point[0] = num.Of(1)
		for i := 1; i <= n; i++ {
			single = single.Meet(shape.Row{Vec: linear.Unit(n+1, i).Shift(point[i].Neg())})
		}
		if points = append(points, point); joined == nil {
			joined = single
		}
		joined = joined.Join(single)
	}
	return joined, points
}

func drawVec(t *rapid.T, n int, size int64) linear.Vec {
	return rapid.SliceOfN(rapid.Map(rapid.Int64Range(-size, size), num.Of), n+1, n+1).Draw(t, "vector")
}

// Soundness alone would let a domain forget everything.
func TestHullsAreTheBest(t *testing.T) {
	for _, name := range []string{Octagon, Affine, Polyhedra} {
		t.Run(name, func(t *testing.T) {
			testenv.Check(t, func(t *rapid.T) {
				n := rapid.IntRange(2, 4).Draw(t, "variables")
				joined, points := hull(t, name, n)
				e := drawVec(t, n, 5)
				if name == Octagon {
					e = drawVec(t, 2, 1).Pad(0, n-2)
				}
				want := intset.Impossible()
				for _, p := range points {
					want = facts.Join(want, intset.Exactly(e.Dot(p)))
					if slices.ContainsFunc(joined.Rows(), func(r shape.Row) bool { return !r.Passing().Has(r.Vec.Dot(p)) }) {
						t.Fatalf("%v lacks %v", joined.Rows(), p)
					}
				}
				if _, isConstant := want.Constant(); name != Affine {
					want = intset.Between(want.Lo, want.Hi)
				} else if !isConstant {
					want = intset.Set{Modulus: want.Modulus, Residue: want.Residue}
				}
				if got := joined.Range(e); !got.Leq(want) || !want.Leq(got) {
					t.Fatalf("%v is %+v, not %+v", e, got, want)
				}
			})
		})
	}
}
