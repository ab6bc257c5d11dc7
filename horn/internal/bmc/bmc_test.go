package bmc

import (
	"context"
	"strings"
	"testing"
	"time"

	"bicorn/frontend"
	"bicorn/internal/source"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/kernel/encode"
	"bicorn/logic/chc"
	"bicorn/logic/chcio"
)

func solve(t *testing.T, system *chc.System) chc.Answer {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	return Engine{}.Solve(ctx, &chc.Problem{System: system, Z3: testenv.Z3(t), Lemmas: &chc.Lemmas{}})
}

func refute(t *testing.T, system *chc.System) {
	t.Helper()
	answer := solve(t, system)
	if answer.Status != chc.Unsat {
		t.Fatalf("no refutation: %s", answer.Reason)
	}
	if err := kernel.CheckRefutation(t.Context(), testenv.Z3(t), system, answer.Refutation); err != nil {
		t.Fatal(err)
	}
}

func clausesOf(t *testing.T, program string) *chc.System {
	t.Helper()
	text := strings.NewReplacer(" check(", " __voblint_check(", "input()", "__voblint_nondet_int()").Replace(program)
	p, err := frontend.Parse(&source.File{Name: "p.vimp", Text: text}, frontend.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return encode.New(frontend.Flatten(p, true), false, false).System(p.Obligations()...)
}

func TestFindsDeepBugs(t *testing.T) {
	for name, program := range map[string]string{
		"inside a loop": `fun main() { i = 0; while (i < 2000000000) { i = i + 1; check(i != 1500000000); } }`,
		"endless loop":  `fun main() { i = 0; while (1) { i = i + 3; check(i < 1000000000000); } }`,
		"phases": `fun main() { i = 0; y = 0;
			while (i < 90000000) { if (i >= 40000000) { y = y + 2; } i = i + 1; } check(y != 100000000); }`,
		"period": `fun main() { i = 0; y = 0;
			while (i < 70000000) { if (i % 7 == 3) { y = y + 1; } i = i + 1; } check(y != 10000000); }`,
		"quadratic": `fun main() { i = 0; s = 0; while (s < 1000000000000000) { i = i + 1; s = s + i; } check(i < 1000); }`,
		"cubic": `fun main() { i = 0; s = 0; t = 0;
			while (i < 10000000) { i = i + 1; s = s + i; t = t + s; } check(t < 1000); }`,
		"wrap-around": `fun main() { x = 10; while (x >= 10) { x = (x + 2) % 4294967296; } check(x != 0); }`,
		"three levels": `fun main() { c = 0; i = 0;
			while (i < 100000) { j = 0; while (j < 100000) { k = 0; while (k < 100000) { k = k + 1; c = c + 1; } j = j + 1; } i = i + 1; }
			__voblint_check(c != 1000000000000000); }`,
		"inside a nest": `fun main() { c = 0; i = 0;
			while (i < 100000) { j = 0; while (j < 100000) { c = c + 1; check(c != 7654321987); j = j + 1; } i = i + 1; } }`,
		"triangle": `fun main() { c = 0; i = 0;
			while (i < 10000000) { j = 0; while (j < i) { j = j + 1; c = c + 1; } i = i + 1; } check(c < 1000); }`,
		"calls":          `fun next(a) { return a + 2; } fun main() { i = 0; while (i < 100000000) { i = next(i); } check(i != 100000000); }`,
		"input as bound": `fun main() { i = 0; y = 0; while (i < n) { i = i + 1; y = y + 3; } check(y != 370370367); }`,
		"free exits": `fun main() { x = 0; y = 0; c = input(); while (c) { x = x + 1; c = input(); }
			c = input(); while (c) { y = y + 1; c = input(); } check(x != 12345678 || y != 2 * x); }`,
		"descent":   `fun f(n) { check(n != 50000000); f(n + 1); } fun main() { f(0); }`,
		"recursion": `fun fib(n) { if (n < 2) { return n; } a = fib(n - 1); b = fib(n - 2); return a + b; } fun main() { r = fib(40); check(r != 102334155); }`,
		"return":    `fun id(n) { if (n == 0) { return 0; } r = id(n - 1); return r + 1; } fun main() { r = id(3000); check(r != 3000); }`,
		"needle":    `fun f(a) { return 3 * a + 1; } fun main() { x = f(n); y = f(x); check(y != 111111106); }`,
	} {
		t.Run(name, func(t *testing.T) { refute(t, clausesOf(t, program)) })
	}
}

func TestGathersBaseCases(t *testing.T) {
	script, err := chcio.ReadScript(&source.File{Text: `(declare-fun fib (Int Int) Bool)
		(assert (forall ((n Int)) (=> (and (<= 0 n) (< n 2)) (fib n n))))
		(assert (forall ((n Int) (a Int) (b Int)) (=> (and (fib (- n 1) a) (fib (- n 2) b)) (fib n (+ a b)))))
		(assert (not (fib 30 832040)))`})
	if err != nil {
		t.Fatal(err)
	}
	refute(t, script.System)
}

func TestGivesUpWhenAllDerivationsAreShort(t *testing.T) {
	answer := solve(t, clausesOf(t, `fun f(a) { return a + 1; } fun main() { x = f(n); check(x > n); }`))
	if answer.Status != chc.Unknown || !strings.Contains(answer.Reason, "no refutation") {
		t.Errorf("got %s: %s", answer.Status, answer.Reason)
	}
}

func TestEveryRefutationChecks(t *testing.T) {
	for seed := range uint64(12) {
		system := clausesOf(t, frontend.Generate(seed))
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond) // whatever is found by then must be right
		answer := Engine{}.Solve(ctx, &chc.Problem{System: system, Z3: testenv.Z3(t), Lemmas: &chc.Lemmas{}})
		if cancel(); answer.Status != chc.Unsat {
			continue
		}
		if err := kernel.CheckRefutation(t.Context(), testenv.Z3(t), system, answer.Refutation); err != nil {
			t.Errorf("program %d: %v", seed, err)
		}
	}
}
