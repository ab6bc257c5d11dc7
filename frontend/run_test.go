package frontend_test

import (
	"errors"
	"strings"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

func TestMeaning(t *testing.T) {
	p := mustParse(t, `global g;
		fun swap(a, b, n) { __voblint_check(fresh == 0); fresh = 1; if (n == 0) { return a - b; } r = swap(b, a, n - 1); return r * fresh; }
		fun set() { g = 5; return 6; }
		fun main() {
			__voblint_check(g == 0 && n == 4);
			m = -7; zero = 0;
			__voblint_check(m / 2 == -3 && m % 2 == -1 && 7 / -2 == -3 && m / zero == 0 && m % zero == m);
			__voblint_check((m < 0) + (m && 3) + !m == 2);
			x = swap(1, 10, 3);
			__voblint_check(x == 9);
			g = set();
			__voblint_check(g == 6);
			lo = min(m, n); hi = max(m, n); in = __voblint_nondet_int();
			__voblint_check(lo == m && hi == n && in * in * 4 == 340282366920938463463374607431768211456);
		}`)
	choices := frontend.Choices{Initial: map[string]num.Int{"n": num.Of(4)}, Inputs: []num.Int{num.Pow2(63)}}
	out := frontend.Run(t.Context(), p, frontend.RunOptions{Choices: choices})
	if out.End != frontend.Finished || len(out.Choices.Initial) != 1 {
		t.Fatalf("got %+v", out)
	}
	for i, c := range p.Checks {
		if tally := out.Checks[i]; !c.Kind.IsDivisor() && (tally.Reached == 0 || tally.Failed > 0) {
			t.Errorf("%s: %+v", c.Text, tally)
		}
	}
}

func TestEnds(t *testing.T) {
	for text, want := range map[string]string{
		inMain("__voblint_check(false); skip;"):             string(frontend.Finished),
		inMain("__voblint_assume(x > 0);"):                  string(frontend.Halted),
		inMain("x = __voblint_nondet_int();"):               string(frontend.OutOfInputs),
		inMain("f();") + "fun f() { f(); }":                 string(frontend.OutOfSteps),
		inMain("x = 2;" + strings.Repeat("x = x * x;", 60)): string(frontend.Failed),
	} {
		out := frontend.Run(t.Context(), mustParse(t, text), frontend.RunOptions{MaxSteps: 100_000})
		if string(out.End) != want || out.End == frontend.Failed && !errors.Is(out.Err, term.ErrTooLarge) {
			t.Errorf("%.40s: got %s (%v), want %s", text, out.End, out.Err, want)
		}
	}
}

func TestGeneratedProgramsAreWellFormedAndEnd(t *testing.T) {
	for seed := range uint64(300) {
		text := frontend.Generate(seed)
		out := frontend.Run(t.Context(), mustParse(t, text), frontend.RunOptions{Draw: func(*cfg.Var) num.Int { return num.Of(int64(seed % 9)) }})
		if out.End != frontend.Finished && !errors.Is(out.Err, term.ErrTooLarge) || text != frontend.Generate(seed) {
			t.Fatalf("seed %d: the run ended as %q, or the text changed\n%s", seed, out.End, text)
		}
	}
}
