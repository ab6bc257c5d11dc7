package cases_test

import (
	"testing"

	"pgregory.net/rapid"

	"bicorn/absint/internal/relational"
	"bicorn/absint/internal/relational/cases"
	"bicorn/absint/internal/relational/pack"
	"bicorn/internal/testenv"
	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A world is variables with values, from which terms are drawn.
type world struct {
	*rapid.T
	ints, flags []*term.Term
	env         term.Env
}

func (w *world) below(n int) int { return rapid.IntRange(0, n-1).Draw(w.T, "choice") }

func (w *world) integer(depth int) *term.Term {
	v, k := w.ints[w.below(len(w.ints))], term.Num([]int64{-3, 2, 5, 256}[w.below(4)])
	switch choice := w.below(8); {
	case depth == 0 || choice == 0:
		return term.Add(v, term.Num(int64(w.below(3))))
	case choice <= 2:
		return term.Add(term.Mul(k, v), w.integer(depth-1))
	case choice == 3:
		return term.Ite(w.boolean(depth-1), v, w.integer(depth-1))
	case choice == 4:
		return term.Mul(v, w.integer(depth-1))
	}
	return term.Make([]term.Op{term.OpQuo, term.OpRem, term.OpDiv, term.OpMod}[w.below(4)], w.integer(depth-1), k)
}

func (w *world) boolean(depth int) *term.Term {
	switch choice := w.below(7); {
	case choice == 0:
		return w.flags[w.below(len(w.flags))]
	case choice == 1:
		// An equality that holds, since a random one seldom does.
		a, b := w.integer(0), w.integer(depth)
		gap, _ := w.env.Eval(term.Sub(a, b))
		return term.Eq(a, term.Add(b, term.Const(gap.Int)))
	case choice == 2:
		return term.Eq(w.integer(depth), term.Num(int64(w.below(3))))
	case depth == 0 || choice == 3:
		return term.Le(w.integer(depth), w.integer(0))
	}
	return term.Make([]term.Op{term.OpAnd, term.OpOr, term.OpEq}[w.below(3)], w.boolean(depth-1), term.Not(w.boolean(depth-1)))
}

// Small packs and few branches make the searches merge and the packs overflow.
func TestCasesCoverEverySolution(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		w := &world{T: t, env: term.Env{}}
		for i := range 8 {
			v, b := term.NewIndexedVar(string(rune('a'+i)), term.Int, i), term.NewIndexedVar(string(rune('A'+i)), term.Bool, 8+i)
			w.ints, w.flags = append(w.ints, v), append(w.flags, b)
			w.env[v], w.env[b] = term.Value{Int: num.Of(rapid.Int64Range(-300, 300).Draw(t, v.Name))}, term.Value{Int: num.Of(int64(w.below(2)))}
		}
		for _, names := range [][]string{{"octagon"}, {"affine"}, {"polyhedra"}, {"affine", "octagon"}, {"phases"}} {
			family, _ := relational.Family(names...)
			family.Pack = 1 + w.below(4)
			requireCovered(w, pack.Top(family))
		}
	})
}

func requireCovered(w *world, top *pack.State) {
	known := w.below(8)
	p := cases.New(top, known, func(v *term.Term) int {
		if int(v.Index) < known {
			return int(v.Index)
		}
		return -1
	})
	for range 1 + w.below(6) {
		cond := w.boolean(2)
		if !w.env.Holds(cond) {
			cond = term.Not(cond)
		}
		w.Log(cond)
		p.Require(cond)
	}
	outputs := []*term.Term{w.integer(2), w.integer(1), w.ints[0], w.ints[7], w.boolean(1)}
	for _, e := range outputs {
		p.Output(e)
	}
	start := top
	for i, v := range w.ints[:known] {
		start = start.Meet(linear.Constraint{Expr: linear.Var(i).Shift(w.env[v].Int.Neg()), Test: linear.Test{Inequality: w.below(2) == 0}})
	}
	found, _ := cases.Split(p, start, cases.Options{Branches: []int{0, 4, 64}[w.below(3)], Merges: w.below(100)})
	for _, c := range found {
		if w.env.Holds(c.State.Image(c.Outputs).Formula(func(v int) *term.Term { return term.AsInt(outputs[v]) })) {
			return
		}
	}
	w.Fatalf("no case has the values of %v", outputs)
}
