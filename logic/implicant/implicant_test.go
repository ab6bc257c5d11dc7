package implicant

import (
	"testing"

	"pgregory.net/rapid"

	"bicorn/internal/testenv"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

var x, y, flag = term.NewVar("x", term.Int), term.NewVar("y", term.Int), term.NewVar("flag", term.Bool)

func integer(t *rapid.T, depth int) *term.Term {
	constant := term.Num(rapid.SampledFrom([]int64{-3, -1, 2, 3, 5}).Draw(t, "constant"))
	switch kind := rapid.IntRange(0, 2+3*depth).Draw(t, "kind"); {
	case kind < 3:
		return [...]*term.Term{x, y, constant}[kind]
	case kind == 3:
		return term.Ite(formula(t, depth-1), integer(t, depth-1), integer(t, depth-1))
	case kind%2 == 0:
		return term.Make(rapid.SampledFrom([]term.Op{term.OpQuo, term.OpRem, term.OpDiv, term.OpMod}).Draw(t, "op"), integer(t, depth-1), constant)
	}
	return term.Make(rapid.SampledFrom([]term.Op{term.OpAdd, term.OpMul, term.OpQuo, term.OpBitAnd}).Draw(t, "op"), integer(t, depth-1), integer(t, depth-1))
}

func formula(t *rapid.T, depth int) *term.Term {
	switch kind := rapid.IntRange(0, 3+2*depth).Draw(t, "kind"); {
	case kind == 3:
		return flag
	case kind < 3:
		return term.Make([...]term.Op{term.OpEq, term.OpLe, term.OpLt}[kind], integer(t, depth), integer(t, depth))
	}
	return term.Make(rapid.SampledFrom([]term.Op{term.OpAnd, term.OpOr, term.OpEq}).Draw(t, "op"), term.Not(formula(t, depth-1)), formula(t, depth-1))
}

func TestCubeHasTheModelAndImpliesTheFormula(t *testing.T) {
	at := func(a, b, c int64) term.Env {
		return term.Env{x: term.Value{Int: num.Of(a)}, y: term.Value{Int: num.Of(b)}, flag: term.Value{Int: num.Of(c)}}
	}
	testenv.Check(t, func(t *rapid.T) {
		f, pin := formula(t, 2), rapid.Bool().Draw(t, "pin")
		model := at(rapid.Int64Range(-6, 6).Draw(t, "x"), rapid.Int64Range(-6, 6).Draw(t, "y"), rapid.Int64Range(0, 1).Draw(t, "flag"))
		if !model.Holds(f) {
			f = term.Not(f)
		}
		var finder Finder
		cube := finder.Find(f, model, func(*term.Term) bool { return pin }).Term()
		if cube = finder.Quotients.Apply(cube); !model.Holds(cube) {
			t.Fatalf("%s lacks the model of %s", cube, f)
		}
		for i := range int64(15 * 15 * 2) {
			if env := at(i%15-7, i/15%15-7, i/225); env.Holds(cube) && !env.Holds(f) {
				t.Fatalf("%s does not imply %s", cube, f)
			}
		}
	})
}
