package lemma

import (
	"testing"

	"pgregory.net/rapid"

	"bicorn/internal/testenv"
	"bicorn/logic/lemma/internal/refine"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

var x, y, z = term.NewVar("x", term.Int), term.NewVar("y", term.Int), term.NewVar("z", term.Int)

func TestEveryLemmaHoldsAndAbstractionKeepsValues(t *testing.T) {
	number := rapid.Map(rapid.OneOf(rapid.Int64Range(-9, 9), rapid.Int64()), num.Of)
	modulus := rapid.Map(rapid.Int64Range(-1, 12), num.Of)
	testenv.Check(t, func(t *rapid.T) {
		var a Abstraction
		abstract := map[*term.Term]*term.Term{}
		for op := term.OpMul; op <= term.OpBitXor; op++ {
			for _, exact := range []*term.Term{term.Make(op, x, y), term.Make(op, y, x)} {
				abstract[exact] = a.Abstract(exact)
			}
		}
		instances := append([]Instance{definitions(&a)}, a.Instances...)
		// Whatever a search names, fitting or not, must come out true.
		for of := -1; of <= len(a.Operations); of++ {
			c := refine.Choice{Of: of, P: number.Draw(t, "p"), Q: number.Draw(t, "q"), M: modulus.Draw(t, "m"), N: modulus.Draw(t, "n")}
			for c.Lemma = range refine.Function + 1 {
				c.K = rapid.IntRange(-1, len(a.Operations)).Draw(t, "k")
				instances = append(instances, a.instance(c))
			}
		}
		for range 40 {
			env := term.Env{x: term.Value{Int: number.Draw(t, "x")}, y: term.Value{Int: number.Draw(t, "y")}}
			a.Complete(env)
			for _, instance := range instances {
				if v, err := env.Eval(instance.Formula); err == nil && v.Int.IsZero() {
					t.Fatalf("%s fails: %s", instance.Lemma, instance.Formula)
				}
			}
			for exact, linear := range abstract {
				want, err := env.Eval(exact)
				if got, _ := env.Eval(linear); Needed(linear) || err == nil && !got.Eq(want) {
					t.Fatalf("%s became %s, which is %s and not %s", exact, linear, got, want)
				}
			}
		}
	})
}

func TestLemmasCoverWhatDomainsKnow(t *testing.T) {
	n := term.Num
	in := func(v *term.Term, lo, hi int64) *term.Term { return between(n(lo), v, n(hi)) }
	is := func(v *term.Term, r, m int64) *term.Term { return congruent(v, num.Of(r), num.Of(m)) }
	product, s := term.Mul(x, y), testenv.Solver(t)
	for _, c := range [][3]*term.Term{
		{is(x, 1, 2), is(y, 1, 2), is(product, 1, 2)},
		{is(x, 0, 4), is(y, 0, 6), is(product, 0, 24)},
		{is(x, 2, 6), is(y, 3, 9), is(product, 6, 18)},
		{is(x, 1, 3), is(y, 0, 3), is(term.Rem(x, y), 1, 3)},
		{in(x, -70, 1000), in(y, -3, 50000), in(product, -3_500_000, 50_000_000)},
		{term.Le(n(300), x), term.Le(y, n(-700)), term.Le(product, n(-210_000))},
		{in(x, -90, 100), term.True, in(term.Mul(x, x), 0, 10_000)},
		{in(x, 400, 1000), in(y, 3, 17), in(term.Quo(x, y), 23, 333)},
		{term.Le(n(0), x), in(y, 1, 17), in(term.Rem(x, y), 0, 16)},
		{term.Eq(z, x), term.True, term.Eq(product, term.Mul(y, z))},
		{in(x, 0, 200), in(y, 0, 77), in(term.Make(term.OpBitXor, x, y), 0, 255)},
		{is(x, 1, 2), term.True, is(term.Make(term.OpBitOr, x, y), 1, 2)},
	} {
		var a Abstraction
		result, _ := a.Decide(s, a.Abstract(term.And(c[0], c[1], term.Not(c[2]))))
		if result != smt.Unsat || a.Instances[len(a.Instances)-1].Lemma == "definition" {
			t.Errorf("%v: %s after %d instances", c, result, len(a.Instances))
		}
	}
}

func TestModelsAreExact(t *testing.T) {
	formula := term.And(term.Eq(term.Mul(x, y), term.Num(91)), term.Lt(term.Num(1), x), term.Lt(x, y), term.Eq(z, term.Make(term.OpBitAnd, x, y)))
	if result, env := Solve(testenv.Solver(t), formula, z); result != smt.Sat || !env[z].Int.Is(7&13) {
		t.Errorf("got %s, %v", result, env)
	}
}

func TestExpansionKeepsValues(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		small := rapid.Int64Range(-5, 5)
		pool := []*term.Term{x, y, z, term.Num(small.Draw(t, "constant"))}
		for range 6 {
			op := rapid.SampledFrom([]term.Op{term.OpAdd, term.OpMul, term.OpMul, term.OpQuo}).Draw(t, "op")
			pool = append(pool, term.Make(op, rapid.SampledFrom(pool).Draw(t, "a"), rapid.SampledFrom(pool).Draw(t, "b")))
		}
		e := &expander{Abstraction: &Abstraction{}, meaning: map[*term.Term]polynomial{}}
		term.Map(e.Abstract, pool)
		for _, o := range e.Operations {
			e.expand(o)
		}
		env := term.Env{x: term.Value{Int: num.Of(small.Draw(t, "x"))}, y: term.Value{Int: num.Of(small.Draw(t, "y"))}, z: term.Value{Int: num.Of(small.Draw(t, "z"))}}
		if e.Complete(env); !env.Holds(e.Lemmas()) {
			t.Fatalf("some instance fails: %s", e.Lemmas())
		}
	})
}

func TestPolynomialIdentitiesNeedOnlyLinearReasoning(t *testing.T) {
	next := term.Add(x, term.Num(1))
	cube := func(v *term.Term) *term.Term { return term.Mul(v, term.Mul(v, v)) }
	step := term.Add(term.Mul(term.Mul(term.Num(3), x), next), term.Num(1))
	// The products of a clause are abstracted before those of an invariant join them.
	for _, abstracted := range []bool{false, true} {
		var a Abstraction
		left := cube(next)
		if abstracted {
			left = a.Abstract(left)
		}
		if result, _ := a.expanded(testenv.Solver(t), term.Ne(left, term.Add(cube(x), step)), nil); result != smt.Unsat {
			t.Errorf("abstracted %v: got %s", abstracted, result)
		}
		env := term.Env{x: term.Value{Int: num.Of(7)}}
		if a.Complete(env); !env.Holds(a.Lemmas()) {
			t.Errorf("some instance fails: %s", a.Lemmas())
		}
	}
}
