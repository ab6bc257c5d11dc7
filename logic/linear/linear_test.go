package linear

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"bicorn/internal/testenv"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

func TestEchelonIsCanonicalAndSpansItsVectors(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		vecs := []Vec{drawVector(t, 5), drawVector(t, 5), drawVector(t, 5)}
		for _, v := range vecs {
			v[0] = num.Int{}
		}
		basis := Echelon(vecs)
		if other := Echelon([]Vec{vecs[2].Neg(), vecs[1].Plus(num.Of(3), vecs[0]), vecs[0]}); !slices.EqualFunc(basis, other, Vec.Equal) {
			t.Fatalf("%v and %v span the same space", basis, other)
		}
		for _, v := range vecs {
			if v.Reduce(basis).First() >= 0 {
				t.Fatalf("%v does not span %v", basis, v)
			}
		}
	})
}

func TestNormalConstraintHasTheSameSolutions(t *testing.T) {
	vars := []*term.Term{term.NewVar("x", term.Int), term.NewVar("y", term.Int)}
	name := func(v int) *term.Term { return vars[v] }
	testenv.Check(t, func(t *rapid.T) {
		test := rapid.SampledFrom([]Test{{}, NonNegative(), {Modulus: num.Of(4)}}).Draw(t, "test")
		form, point, env := drawVector(t, 3), drawVector(t, 3), term.Env{}
		point[0] = num.Of(1)
		env.Set(vars[0], point[1])
		env.Set(vars[1], point[2])
		c := Constraint{Sparse(form, []int{0, 1}), test}
		if want := test.Passing().Has(form.Dot(point)); env.Holds(c.Formula(name)) != want || env.Holds(c.Normal().Formula(name)) != want {
			t.Fatalf("%s or %s is wrong at %v", c.Formula(name), c.Normal().Formula(name), point)
		}
	})
}
