package horn_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"bicorn/horn"
	"bicorn/internal/source"
	"bicorn/internal/testenv"
	"bicorn/logic/chc"
)

func read(t testing.TB, text string) *chc.System {
	t.Helper()
	system, err := horn.Read(&source.File{Name: "t.smt2", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return system
}

// machine returns a transition system over two reals x and y, whose next values are u and v.
func machine(start, step, bad string) string {
	return fmt.Sprintf(`(declare-fun S (Real Real) Bool)
		(assert (forall ((x Real) (y Real)) (=> %s (S x y))))
		(assert (forall ((x Real) (y Real) (u Real) (v Real) (input Real)) (=> (and (S x y) %s) (S u v))))
		(assert (forall ((x Real) (y Real)) (=> (and (S x y) %s) false)))`, start, step, bad)
}

func TestEnginesOnReals(t *testing.T) {
	for _, c := range []struct {
		name, engine, text string
		want               chc.Status
	}{
		{"two steps of induction", "k-induction", machine("(and (< 1 x 2) (< 2 y 3))", "(and (= u y) (<= x v input))", "(< x 1)"), chc.Sat},
		{"a bug at depth 3", "k-induction", machine("(= x y 0)", "(and (= u (+ x 0.5)) (<= y v (+ y 1)))", "(and (= x 1.5) (> y 2.5))"), chc.Unsat},
		{"a state machine", "explicit", machine("(= x y 0)", "(or (and (= x 0) (= u 7) (= v 1)) (and (= x 7) (= u 0.5) (= v y)) (and (= x 0.5) (= u v 0)))",
			"(and (= x 0.5) (= y 0))"), chc.Sat},
		{"a bug in a state machine", "explicit", machine("(= x 0)", "(or (and (= x 0) (= u 7) (> v y)) (and (= x 7) (= u 3) (= v y)))", "(and (= x 3) (> y 9))"), chc.Unsat},
		{"a relation over the rationals", "houdini", machine("(= x y 0)", "(and (= u (+ x 0.5)) (= v (+ y 1.5)))", "(distinct y (* 3 x))"), chc.Sat},
		{"a strict bound", "houdini", machine("(and (< 0 x 1) (= y 0))", "(and (= u (/ (+ x 1) 2)) (= v (+ y x)))", "(or (>= x 1) (< y 0))"), chc.Sat},
	} {
		t.Run(c.name, func(t *testing.T) {
			answer := solve(t, read(t, c.text), horn.SolveOptions{Engines: []string{c.engine}})
			if answer.Status != c.want {
				t.Fatalf("got %s (%s), want %s", answer.Status, answer.Reason, c.want)
			}
			var certificate strings.Builder
			if err := answer.Certify(t.Context(), &certificate); err != nil {
				t.Fatal(err)
			}
			testenv.Recheck(t, certificate.String())
		})
	}
}

func TestExplicitValuesFollowArithmetic(t *testing.T) {
	system := read(t, `(declare-fun S (Int Int) Bool) (assert (S 0 1))
		(assert (forall ((i Int) (x Int) (j Int) (y Int)) (=> (and (S i x) (< i 6) (= (- j i) 1) (or (= (- y x x) 0) (= (- y x) i))) (S j y))))
		(assert (forall ((i Int) (x Int)) (=> (and (S i x) (> x 64)) false)))`)
	if answer := solve(t, system, horn.SolveOptions{Engines: []string{"explicit"}}); answer.Status != chc.Sat {
		t.Errorf("got %s (%s)", answer.Status, answer.Reason)
	}
}

func TestEnginesAgreeOnRandomRealSystems(t *testing.T) {
	for seed := range 8 {
		text := rapid.Custom(func(t *rapid.T) string {
			pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "choice") }
			number := func() string { return pick("0", "1", "0.5", "2", "(- 1.5)") }
			value := func() string { return pick(number(), "x", "y", "(+ x "+number()+")", "(* 0.5 y)", "(- x y)") }
			test := func() string { return "(" + pick("<", "<=", "=", ">") + " " + pick("x", "y") + " " + value() + ")" }
			move := func() string {
				return "(and " + test() + " (= u " + value() + ") (" + pick("=", "=", "<") + " v " + value() + "))"
			}
			return machine("(and (= x "+number()+") (<= 0 y "+pick("0", "1")+"))", "(or "+move()+" "+move()+")", "(and "+test()+" "+test()+")")
		}).Example(seed)
		said := map[chc.Status]string{}
		for _, engine := range []string{"spacer", "k-induction", "explicit", "houdini", "bmc"} {
			ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
			answer := horn.Solve(ctx, read(t, text), horn.SolveOptions{Engines: []string{engine}})
			cancel()
			if said[answer.Status] = engine; strings.Contains(answer.Reason, "internal error") {
				t.Errorf("%s on %s", answer.Reason, text)
			}
		}
		if said[chc.Sat] != "" && said[chc.Unsat] != "" {
			t.Errorf("%s says sat and %s unsat of %s", said[chc.Sat], said[chc.Unsat], text)
		}
	}
}
