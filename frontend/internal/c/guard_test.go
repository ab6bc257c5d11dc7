package c_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/logic/num"
)

func TestSignedShiftWrapsUnlessOverflowIsChecked(t *testing.T) {
	const shift = "int x = unknown(), y = unknown(), want = unknown(); assert(x << y == want);"
	play(t, frontend.Options{},
		when(shift, finishes, 1, 31, intMin), when(shift, finishes, -1, 4, -16), when(shift, finishes, 0x60000001, 2, intMin+4),
		when("unsigned flags = 1 << 31; long wide = 1 << 31; assert(flags == 0x80000000 && wide == -2147483648L && (1 << 31) >> 31 == -1);", finishes))
	play(t, frontend.Options{Property: "no-overflow"},
		when(shift, finishes, 1, 30, 1<<30), when(shift, fails, 1, 31, 0), when(shift, fails, -1, 4, 0),
		when("unsigned g = 1 << 31; int main() { assert(g == 0x80000000); }", finishes))
}

func TestOtherToolsAnnotations(t *testing.T) {
	for _, check := range []string{`__CPROVER_assert(x, "why")`, "__goblint_check(x)", "sassert(x)", "klee_assert(x)"} {
		text := "int x = unknown(); " + check + ";"
		play(t, frontend.Options{}, when(text, finishes, 1), when(text, fails, 0))
	}
	for _, assume := range []string{"__CPROVER_assume", "__goblint_assume", "klee_assume"} {
		text := "int x = unknown(); " + assume + "(x);"
		play(t, frontend.Options{}, when(text, finishes, 1), when(text, halts, 0))
	}
	// These two do not end a run, so they must hide nothing that follows.
	goesOn := `int x = unknown(); __CPROVER_assert(x < 9, "small"); __goblint_check(x < 9); x++;`
	play(t, frontend.Options{Property: "no-overflow"}, when(goesOn, fails, intMax), when(goesOn, finishes, 9))
	play(t, frontend.Options{}, when("void __goblint_check(int c) {} int main() { __goblint_check(0); }", fails))
}

func TestWhatIsNotCheckedIsNamed(t *testing.T) {
	p := lower(t, `void my_Assert(int); void assume_that(int); void log_it(int);
void __VERIFIER_assert(int c) { if (!c) reach_error(); }
void unused(int x) { __VERIFIER_assert(x); }
void plain(void) { assume_that(1); }
int main() { my_Assert(0); my_Assert(1); log_it(2); }`, frontend.Options{})
	if len(p.Warnings) != 1 || !strings.HasPrefix(p.Warnings[0].String(), "p.c:5:14: my_Assert has no body") {
		t.Errorf("the warnings are %v", p.Warnings)
	}
	if len(p.LeftOut) != 1 || p.LeftOut[0].Name != "unused" {
		t.Errorf("left out are %v", p.LeftOut)
	}
}

func TestContractOfTheEntry(t *testing.T) {
	p := lower(t, `int down(int n) { __voblint_requires(n >= 0); __voblint_ensures(result == 0); return n > 5 ? down(n - 9) : n; } int main() {}`, frontend.Options{Entry: "down"})
	for n, want := range map[int64]string{-1: "halted []", 0: "finished []", 3: "finished [down ensures result == 0]", 6: "finished [down requires n >= 0 down ensures result == 0]"} {
		out := frontend.Run(t.Context(), p, frontend.RunOptions{Choices: frontend.Choices{Initial: map[string]num.Int{"n": num.Of(n)}}})
		failed := []string{}
		for _, c := range slices.Backward(p.Checks) {
			if out.Checks[c.ID].Failed > 0 {
				failed = append(failed, c.Text)
			}
		}
		if got := fmt.Sprint(out.End, " ", failed); got != want {
			t.Errorf("from %d: %s, want %s", n, got, want)
		}
	}
}

// The observed variant must make the very runs of the graph, since its counterexamples are replayed there.
func TestVariants(t *testing.T) {
	p := lower(t, "int x = unknown(); __VERIFIER_assume(x != 7); int y = x > 0 && x + 1 < x; if (y) assert(0); x = 10 / x;", frontend.Options{})
	observed, _ := p.Variant(cfg.Observed)
	lifted, _ := p.Variant(cfg.Lifted)
	for x, want := range map[int64]string{1: "", 7: "x != 7 is false", intMax: "x + 1 overflows", 0: "10 / x has a zero divisor"} {
		o := frontend.RunOptions{Choices: frontend.Choices{Inputs: numbers(x)}}
		own, seen, broken := frontend.Run(t.Context(), p, o), frontend.Run(t.Context(), observed, o), ""
		for _, g := range observed.Guards {
			if seen.Checks[g.Broken.ID].Failed > 0 {
				broken += g.Breach()
			}
		}
		if broken != want || own.Steps != seen.Steps || own.End != seen.End {
			t.Errorf("on %d: %q after %d steps, want %q after %d", x, broken, seen.Steps, want, own.Steps)
		}
	}
	out := frontend.Run(t.Context(), lifted, frontend.RunOptions{Choices: frontend.Choices{Inputs: numbers(intMax)}})
	if i := slices.IndexFunc(lifted.Checks, func(c *cfg.Check) bool { return c.Kind == cfg.Assertion }); out.Checks[i].Failed == 0 {
		t.Error("with a sum that wraps, the run does not reach the assertion")
	}
}
