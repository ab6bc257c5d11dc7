package box_test

import (
	"testing"

	"pgregory.net/rapid"

	"bicorn/internal/testenv"
	"bicorn/logic/box"
	"bicorn/logic/ieee"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// The formats are so small that random numbers are often zero, subnormal, infinite or NaN.
var tiny, small = term.Float(ieee.Format{Exponent: 2, Precision: 3}), term.Float(ieee.Format{Exponent: 3, Precision: 5})

// A drawing makes terms over two integers, which hold the bits of tiny numbers.
type drawing struct {
	*rapid.T
	vars []*term.Term
}

func pick[T any](d drawing, from ...T) T {
	return from[rapid.IntRange(0, len(from)-1).Draw(d.T, "pick")]
}

func (d drawing) float(sort term.Sort, depth int) *term.Term {
	r, other := pick(d, ieee.NearestEven, ieee.NearestAway, ieee.Up, ieee.Down, ieee.TowardZero), map[term.Sort]term.Sort{tiny: small, small: tiny}[sort]
	operand := func() *term.Term { return d.float(sort, depth-1) }
	switch kind := rapid.IntRange(0, 1+8*min(depth, 1)).Draw(d.T, "kind"); {
	case kind == 0:
		return term.Literal(sort, term.Value{Int: num.Of(rapid.Int64Range(0, 255).Draw(d.T, "bits"))})
	case kind == 1 && sort == tiny:
		return term.FloatOf(pick(d, d.vars...), tiny)
	case kind <= 2:
		return term.Rounded(term.OpFloatConvert, r, sort, d.float(other, max(depth-1, 0)))
	case kind == 3:
		return term.Make(pick(d, term.OpFloatNeg, term.OpFloatAbs), operand())
	case kind == 4:
		return term.Rounded(pick(d, term.OpFloatSqrt, term.OpFloatRound), r, sort, operand())
	case kind == 5:
		return term.Ite(d.formula(depth-1), operand(), operand())
	case kind == 6:
		return pick(d, term.FloatOf(d.integer(depth-1), sort), term.Rounded(term.OpSignedToFloat, r, sort, term.Resize(term.OpIntToBV, d.integer(depth-1), 4)))
	}
	x := operand()
	return term.Rounded(pick(d, term.OpFloatAdd, term.OpFloatSub, term.OpFloatMul, term.OpFloatDiv), r, sort, x, pick(d, x, operand(), operand()))
}

func (d drawing) integer(depth int) *term.Term {
	switch rapid.IntRange(0, 1+4*min(depth, 1)).Draw(d.T, "kind") {
	case 0:
		return term.Num(rapid.Int64Range(-9, 40).Draw(d.T, "number"))
	case 1:
		return pick(d, d.vars...)
	case 2:
		return term.FloatBits(d.float(tiny, depth-1))
	case 3:
		word := term.Rounded(term.OpFloatToSigned, ieee.TowardZero, term.BitVec(4), d.float(pick(d, tiny, small), depth-1))
		return term.Add(term.Mod(term.Add(term.Make(term.OpBVToInt, word), term.Num(8)), term.Num(pick[int64](d, 16, 8, 32, 7))), term.Num(-8))
	case 4:
		return term.Ite(d.formula(depth-1), d.integer(depth-1), d.integer(depth-1))
	}
	return term.Make(pick(d, term.OpAdd, term.OpMul, term.OpQuo, term.OpBitAnd, term.OpDiv, term.OpMod), d.integer(depth-1), d.integer(depth-1))
}

func (d drawing) formula(depth int) *term.Term {
	sort := pick(d, tiny, tiny, small)
	switch rapid.IntRange(0, 3+3*min(depth, 1)).Draw(d.T, "kind") {
	case 0, 1:
		return term.Make(pick(d, term.OpFloatLt, term.OpFloatLe, term.OpFloatEq, term.OpEq), d.float(sort, depth), d.float(sort, depth))
	case 2:
		return term.Make(pick(d, term.OpFloatIsNaN, term.OpFloatIsInfinite, term.OpFloatIsNegative), d.float(sort, depth))
	case 3:
		return term.Make(pick(d, term.OpLt, term.OpLe, term.OpEq), d.integer(depth), d.integer(depth))
	case 4:
		return term.Not(d.formula(depth - 1))
	}
	return term.Make(pick(d, term.OpAnd, term.OpOr, term.OpEq), d.formula(depth-1), d.formula(depth-1))
}

func TestNoFormulaThatHoldsSomewhereIsRefuted(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		d, env, holding := drawing{t, []*term.Term{term.NewVar("x", term.Int), term.NewVar("y", term.Int)}}, term.Env{}, term.True
		for _, v := range d.vars {
			env.Set(v, num.Of(rapid.Int64Range(0, 31).Draw(t, v.Name)))
		}
		for range 12 {
			if f := d.formula(pick(d, 0, 1, 2, 3)); env.Holds(f) {
				holding = term.And(holding, f)
			} else if env.Holds(term.Not(f)) {
				holding = term.And(holding, term.Not(f))
			}
		}
		boxes := 0
		if refuted, _ := box.Decide(term.Share()(holding), func() bool { boxes++; return boxes < 100 }); refuted {
			t.Fatalf("%s holds of %v", holding, env)
		}
	})
}

func TestARangeHoldsTheValueOfItsTerm(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		d, env, given := drawing{t, []*term.Term{term.NewVar("x", term.Int), term.NewVar("y", term.Int)}}, term.Env{}, map[box.View]box.Range{}
		number := func() ieee.Number {
			return ieee.Number{Format: tiny.Format(), Bits: num.Of(rapid.Int64Range(0, 31).Draw(t, "bits"))}
		}
		for _, v := range d.vars {
			x := number()
			env.Set(v, x.Bits)
			r := box.Only(x).Join(box.Only(number())).Join(box.Only(pick(d, x, number())))
			if given[box.View{Term: v, Format: x.Format}] = r; !env.Holds(r.Formula(term.FloatOf(v, tiny))) {
				t.Fatalf("%s lacks %s", r.Formula(term.FloatOf(v, tiny)), x)
			}
		}
		b := box.Box{Given: func(v box.View) (box.Range, bool) { r, ok := given[v]; return r, ok }}
		for range 12 {
			f := d.float(pick(d, tiny, small), pick(d, 1, 2, 3))
			if value, err := env.Eval(f); err == nil && !box.Only(ieee.Number{Format: f.Sort.Format(), Bits: value.Int}).Within(b.Of(f)) {
				t.Fatalf("%s is %v at %v, outside %s", f, value, env, b.Of(f).Text(f.Sort.Format()))
			}
		}
	})
}

func TestSplittingBoundsAPolynomial(t *testing.T) {
	single := term.Float(ieee.Single)
	x := term.FloatOf(term.NewVar("x", term.Int), single)
	hundredths := func(n int64) *term.Term {
		return term.Literal(single, term.Value{Int: ieee.Up.Div(ieee.Up.OfInt(num.Of(n), ieee.Single), ieee.Up.OfInt(num.Of(100), ieee.Single)).Bits})
	}
	parabola := term.Make(term.OpFloatSub, x, term.Make(term.OpFloatMul, x, x))
	for bound, isMaximum := range map[int64]bool{24: false, 26: true} {
		exceeds := term.And(term.Make(term.OpFloatLe, hundredths(0), x), term.Make(term.OpFloatLe, x, hundredths(100)), term.Make(term.OpFloatLt, hundredths(bound), parabola))
		if refuted, guess := box.Decide(exceeds, func() bool { return true }); refuted != isMaximum || !refuted && !guess.Holds(exceeds) {
			t.Errorf("%s: refuted is %t, with %v", exceeds, refuted, guess)
		}
	}
}
