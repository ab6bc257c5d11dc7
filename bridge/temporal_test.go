package bridge_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bicorn/bridge"
	"bicorn/frontend"
	"bicorn/frontend/verdict"
	"bicorn/internal/testenv"
	"bicorn/logic/ltl"
	"bicorn/logic/ltl/ltltest"
)

// formulaOf decides the formula in the first comment of a program. It requires that a violation replays, and breaks the formula.
func formulaOf(t *testing.T, file *frontend.File, limit time.Duration) *bridge.Report {
	t.Helper()
	specs, err := ltl.InComments(file)
	if err != nil {
		t.Fatal(err)
	}
	p, err := frontend.Parse(file, frontend.Options{Formula: specs[0]})
	if err != nil {
		t.Fatalf("%v\n%s", err, file.Text)
	}
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	defer cancel()
	r, err := bridge.Check(ctx, p, bridge.CheckOptions{SolveOptions: bridge.SolveOptions{Z3: testenv.Z3(t)}})
	if err != nil {
		t.Fatal(err)
	}
	if f := r.Formula; f.Certified() == (f.Verdict == verdict.Unknown) {
		t.Errorf("%s, and certified is %v", f.Verdict, f.Certified())
	} else if v := f.Violation; v != nil {
		if outcome := frontend.Run(t.Context(), p, frontend.RunOptions{Choices: v.Run.Choices(), MaxSteps: v.Steps}); outcome.Steps != v.Steps {
			t.Errorf("the counterexample is %s after %d of %d steps\n%s", outcome.End, outcome.Steps, v.Steps, file.Text)
		}
		if word, back, isWhole := wordOf(f); isWhole && ltltest.Holds(p.Formula.Formula, word, back) {
			t.Errorf("the formula holds of the states %v, back to %d\n%s", word, back, file.Text)
		}
	}
	return r
}

// wordOf returns the states of a violation as a lasso, if they are all of its run.
func wordOf(f *bridge.FormulaFinding) (word []ltltest.Letter, back int, isWhole bool) {
	v := f.Violation
	isWhole = f.Endless == nil || f.Endless.Endless.Period > 0
	for _, s := range append(v.Stem[:len(v.Stem):len(v.Stem)], v.Loop...) {
		var letter ltltest.Letter
		for i, holds := range s.Atoms {
			if holds {
				letter |= 1 << i
			}
		}
		word, isWhole = append(word, letter), isWhole && s.Skipped == 0
	}
	return word, min(len(v.Stem), len(word)-1), isWhole
}

func TestFormulasOfControllers(t *testing.T) {
	paths, _ := filepath.Glob("testdata/temporal/*/*")
	if len(paths) < 40 {
		t.Fatalf("there are only %d programs", len(paths))
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			r := formulaOf(t, &frontend.File{Name: path, Text: string(text)}, time.Minute)
			want := map[string]verdict.Verdict{"true": verdict.Proved, "false": verdict.Violated}[filepath.Base(filepath.Dir(path))]
			if r.Formula.Verdict != want {
				t.Fatalf("%s, not %s: %s", r.Formula.Verdict, want, r.Formula.Reason)
			}
			var certificate strings.Builder
			if err := r.WriteCertificate(&certificate); err != nil {
				t.Fatal(err)
			}
			if want == verdict.Proved {
				testenv.Recheck(t, certificate.String())
			}
		})
	}
}

func TestWhichRunsCount(t *testing.T) {
	const input = "__VERIFIER_nondet_int()"
	for name, c := range map[string]struct{ want, formula, program string }{
		"an assumption takes a run back":  {"PROVED", `G "x == 0"`, `int x; int main() { if (` + input + `) { x = 1; __VERIFIER_assume(0); } }`},
		"also from a loop":                {"PROVED", `G "x < 5"`, `int x; int main() { if (` + input + `) for (;;) { x++; __VERIFIER_assume(x < 9); } }`},
		"no run counts":                   {"PROVED vacuous", `F "x"`, `int x; int main() { __VERIFIER_assume(x); }`},
		"never asked":                     {"PROVED vacuous", `G ("x" -> F "y")`, `int x, y; int main() { for (;;) y = 0; }`},
		"abort ends a run":                {"VIOLATED", `F "x"`, `int x; int main() { if (` + input + `) abort(); x = 1; }`},
		"so does an assertion":            {"VIOLATED", `F "x"`, `int x; int main() { assert(` + input + `); x = 1; }`},
		"overflow takes nothing back":     {"VIOLATED", `G "x < 9"`, `int x; int main() { for (;;) x++; }`},
		"not even before an assumption":   {"VIOLATED", `G "x < 9"`, `int x; int main() { for (;;) { x += 1 << 28; __VERIFIER_assume(x > 0); } }`},
		"and breaks nothing":              {"PROVED", `G F "x"`, `int x; int main() { for (int n = 0;; n++) x = !x; }`},
		"nor does it prove anything":      {"UNKNOWN", `F "x"`, `int x; int main() { for (int tries = 0; !x; tries++) x = ` + input + `; }`},
		"the first state counts":          {"VIOLATED", `G "x"`, `int x; int main() { x = 1; }`},
		"each write is a state":           {"VIOLATED", `G "x == y"`, `int x, y; int main() { x = 1; y = 1; }`},
		"operands go in either order":     {"VIOLATED", `G "x >= y"`, `int x, y; int f() { return x = 1; } int g() { return y = 1; } int main() { int z = f() + g(); }`},
		"a pointer is written at once":    {"PROVED", `G "p == &a[1] || p == &b[0]"`, `int a[2], b[2], *p = &a[1]; int main() { p = &b[0]; }`},
		"a write through a pointer":       {"VIOLATED", `G "x == 0"`, `int x; void f(int *p) { *p = 1; *p = 0; } int main() { f(&x); }`},
		"an undefined atom is false":      {"PROVED", `!"*p == 0" U "*p == 7"`, `int x = 7, *p; int main() { p = &x; }`},
		"a result is a write":             {"VIOLATED", `G !"x"`, `int x; int f(int n) { return n > 0 ? f(n - 1) : 1; } int main() { x = f(3); x = 0; }`},
		"a recursion that writes no more": {"VIOLATED", `F "x"`, `int x; void f() { f(); } int main() { f(); x = 1; }`},
		"floats":                          {"VIOLATED", `G "t < 2.5"`, `double t; int main() { for (int i = 0; i < 9; i++) t += 0.5; }`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := formulaOf(t, &frontend.File{Name: "p.c", Text: "// ltl: " + c.formula + "\n" + c.program}, time.Minute).Formula
			if !strings.HasPrefix(c.want, string(f.Verdict)) || strings.HasSuffix(c.want, "vacuous") != (f.Vacuity != "") {
				t.Errorf("%s %s %s, not %s", f.Verdict, f.Reason, f.Vacuity, c.want)
			}
		})
	}
}
