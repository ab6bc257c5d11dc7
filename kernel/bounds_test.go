package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"bicorn/internal/testenv"
	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// formulas makes random ones over a few variables, whose constants are so close that bounds often just meet.
type formulas struct {
	*rand.Rand
	vars []*term.Term
	flag *term.Term
}

func (f formulas) number(depth int) *term.Term {
	k := term.Num(f.Int64N(9) - 4)
	if depth == 0 {
		return append(f.vars[:len(f.vars):len(f.vars)], k)[f.IntN(len(f.vars)+1)]
	}
	a := f.number(f.IntN(depth))
	switch f.IntN(5) {
	case 0:
		return term.Add(a, k)
	case 1:
		return term.Add(a, f.number(depth-1))
	case 2:
		return term.Mul(k, a)
	case 3:
		return term.Ite(f.truth(depth-1), a, f.number(depth-1))
	}
	return term.Make([]term.Op{term.OpDiv, term.OpMod, term.OpQuo, term.OpRem}[f.IntN(4)], a, term.Num([]int64{-3, 2, 3, 5}[f.IntN(4)]))
}

func (f formulas) truth(depth int) *term.Term {
	switch choice := f.IntN(8); {
	case choice == 0:
		return f.flag
	case depth == 0 || choice < 4:
		return term.Make([]term.Op{term.OpLe, term.OpLt, term.OpEq}[f.IntN(3)], f.number(depth), f.number(0))
	case choice < 6:
		return term.Not(f.truth(depth))
	}
	return term.Make([]term.Op{term.OpAnd, term.OpOr}[f.IntN(2)], f.truth(depth-1), f.truth(depth-1))
}

func TestWhatBoundsRefuteIsUnsatisfiable(t *testing.T) {
	f := formulas{rand.New(rand.NewPCG(1, 2)), []*term.Term{term.NewVar("x", term.Int), term.NewVar("y", term.Int)}, term.NewVar("b", term.Bool)}
	var r propagator
	var refuted []*term.Term
	pred := &chc.Pred{Name: "p", Params: append(slices.Clone(f.vars), f.flag)}
	atom := func() chc.Atom {
		return chc.Atom{Pred: pred, Args: []*term.Term{f.number(f.IntN(2)), f.number(0), f.truth(0)}}
	}
	for len(refuted) < 2000 {
		var bounds []*term.Term
		for _, v := range f.vars {
			bounds = append(bounds, []*term.Term{term.Le(term.Num(-f.Int64N(5)), v), term.Lt(v, term.Num(1+f.Int64N(7)))}[f.IntN(2):]...)
		}
		known, m := chc.Model{pred: term.And(bounds...)}, chc.Model{pred: f.truth(2)}
		c := &chc.Clause{Body: []chc.Atom{atom()}, Constraint: f.truth(2), Head: new(atom())}
		if formula := term.And(m.Violation(c), known.At(c.Body[0])); formula != term.False && r.refutesViolation(c, known, m) {
			refuted = append(refuted, formula)
		}
	}
	for i, result := range (&Checker{Solver: testenv.Solver(t)}).solveEach(refuted) {
		if result != smt.Unsat {
			t.Fatalf("%s is %s", refuted[i], result)
		}
	}
}

func TestBoundsGiveUpOnAHugeTree(t *testing.T) {
	x := term.NewVar("x", term.Int)
	sum := x
	for range 200 {
		sum = term.Ite(term.Lt(sum, x), term.Add(sum, sum), sum)
	}
	if new(propagator).refutesViolation(&chc.Clause{Constraint: term.Eq(sum, term.Num(1))}, nil, nil) {
		t.Error("x = 1 satisfies it")
	}
}
