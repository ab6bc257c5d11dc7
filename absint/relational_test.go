package absint_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"bicorn/absint"
	"bicorn/frontend/verdict"
	"bicorn/horn"
	"bicorn/internal/testenv"
	"bicorn/kernel"
)

// Each program has one check, which holds. The analyses listed prove it, and the other relational ones cannot.
var relationalPrograms = []struct{ name, provers, text string }{
	{"a counter stays below its limit", "octagon polyhedra phases",
		"fun main() { if (n >= 0) { i = 0; while (i < n) { i = i + 1; } __voblint_check(i == n); } }"},
	{"an equality of three", "affine polyhedra phases",
		`fun main() { x = 0; y = 0; z = 0;
		   while (go != 0) { go = __voblint_nondet_int(); c = __voblint_nondet_int(); if (c > 0) { x = x + 1; z = z + 3; } else { y = y + 1; z = z + 7; } }
		   __voblint_check(z == 3 * x + 7 * y); }`},
	{"a congruence of two", "affine phases",
		`fun main() { y = x; while (go != 0) { go = __voblint_nondet_int(); c = __voblint_nondet_int(); if (c > 0) { x = x + 4; } else { y = y - 8; } }
		   __voblint_check(x != y + 1002); }`},
	{"a slope", "polyhedra phases",
		`fun main() { x = 0; y = 0; while (go != 0) { go = __voblint_nondet_int(); x = x + 1; c = __voblint_nondet_int(); if (c > 0) { y = y + 3; } }
		   __voblint_check(y <= 3 * x); }`},
	{"two phases", "phases",
		`fun main() { x = 0; y = 5000; while (x < 10000) { if (x >= 5000) { y = y + 1; } x = x + 1; }
		   __voblint_check(y == 10000); }`},
	{"three phases around an inner loop", "phases",
		`fun main() { x = 0; y = 0;
		   while (x < 3000) { j = 0; while (j < 7) { j = j + 1; } if (x < 1000) { y = y + 2; } else { if (x >= 2000) { y = y - 2; } } x = x + 1; }
		   __voblint_check(y == 0); }`},
	{"a recursive summary", "affine polyhedra phases",
		`fun add(m, n) { if (n == 0) { return m; } r = add(m + 1, n - 1); return r; }
		 fun main() { s = add(a, b); __voblint_check(s == a + b); }`},
	{"a summary with a global", "octagon affine polyhedra phases",
		"global g; fun tick() { g = g + 1; } fun main() { g = a; tick(); tick(); __voblint_check(g == a + 2); }"},
}

func TestWhatEachRelationalAnalysisProves(t *testing.T) {
	s := testenv.Solver(t)
	for _, p := range relationalPrograms {
		for _, name := range []string{"octagon", "affine", "polyhedra", "phases"} {
			t.Run(p.name+"/"+name, func(t *testing.T) {
				want, names := slices.Contains(strings.Fields(p.provers), name), []string{name}
				r := analyze(t, parse(t, p.text), absint.Config{Analyses: names})
				if got := r.Verdict(r.Program.Checks[0]); (got == verdict.Proved) != want {
					t.Errorf("on the program: %s in %s", got, r.StateOf(r.Program.Checks[0]))
				}
				if err := certify(s, r, horn.EncodeOptions{}); err != nil {
					t.Error(err)
				}
				open := solveRules(t, &kernel.Checker{Solver: s}, clauses(r.Program), absint.RuleConfig{Analyses: names})
				if (len(open) == 0) != want {
					t.Errorf("on the clauses: %d queries are open", len(open))
				}
			})
		}
	}
}

// Kept exactly, this loop has 2^40 paths, and its state is a cube with as many vertices.
func TestWideLoopStaysBounded(t *testing.T) {
	var start, body strings.Builder
	for i := range 40 {
		fmt.Fprintf(&start, "x%d = 0; ", i)
		fmt.Fprintf(&body, "c = __voblint_nondet_int(); if (c > 0) { x%d = x%d + 1; } ", i, (i+1)%40)
	}
	text := "fun main() { " + start.String() + "i = 0; while (i < 9) { " + body.String() + "i = i + 1; } __voblint_check(i == 9 && x0 >= 0); }"
	s, names := testenv.Solver(t), []string{"polyhedra"}
	r := analyze(t, parse(t, text), absint.Config{Analyses: names})
	if got := r.Verdict(r.Program.Checks[0]); got != verdict.Proved {
		t.Errorf("got %s", got)
	}
	if open := solveRules(t, &kernel.Checker{Solver: s}, clauses(r.Program), absint.RuleConfig{Analyses: names}); len(open) > 0 {
		t.Errorf("%d queries are open", len(open))
	}
}
