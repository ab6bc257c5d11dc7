package bridge_test

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"bicorn/bridge"
	"bicorn/frontend"
	"bicorn/frontend/verdict"
	"bicorn/internal/testenv"
)

func ExampleExplain() {
	file := &frontend.File{Name: "p.vimp", Text: "fun main() {\n  y = x + 1;\n  y = y + 2;\n  __voblint_check(x < y);\n}"}
	program, _ := frontend.Parse(file, frontend.Options{})
	report, _ := bridge.Check(context.Background(), program, bridge.CheckOptions{})
	points, _ := bridge.Explain(context.Background(), report, bridge.ExplainOptions{Line: 4})
	for _, fact := range points[0].Paths[0].Facts {
		fmt.Println(fact.Text)
	}
	sequent := points[0].Checks[0].Sequents[0]
	fmt.Println("⊢", sequent.Claim, "is", sequent.Status)
	// Output:
	// y@2:3 == x + 1
	// y == y@2:3 + 2
	// ⊢ x < y is valid
}

// explained checks a program for at most the given time, and explains it without a limit.
func explained(t *testing.T, name, text string, limit time.Duration) []bridge.Point {
	t.Helper()
	p, err := frontend.Parse(&frontend.File{Name: name, Text: text}, frontend.Options{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	defer cancel()
	report, err := bridge.Check(ctx, p, bridge.CheckOptions{})
	if err != nil {
		t.Fatal(err)
	}
	points, err := bridge.Explain(t.Context(), report, bridge.ExplainOptions{EveryLine: true})
	if err != nil {
		t.Fatal(err)
	}
	return points
}

var explainedPrograms = map[string]string{
	"globals.vimp": `global calls, idle;
fun down(n) { calls = calls + 1; if (n <= 0) { return 0; } n = n - 1; r = down(n); return r + 2; }
fun never(n) { __voblint_check(n == 1); }
fun main() { idle = 4; __voblint_assume(k >= 0); y = down(k); __voblint_check(y == 2 * k && calls > 0 && idle == 4); }`,
	"merged.vimp": `fun main() { x = 0;
if (a) { x = x + 1; } if (b) { x = x + 1; } else { y = 1; } if (c) { x = x + 1; } if (d) { x = x - 1; }
__voblint_check(x <= 3); if (x > 3) { __voblint_check(y == 9); } }`,
	"nested.vimp": `fun main() { i = 0; s = 0;
while (i < n) { j = 0; while (j < 2) { j = j + 1; s = s + 1; __voblint_check(j <= 2); } i = i + 1; }
__voblint_check(s == 2 * i); }`,
	"jumps.c": `#include <assert.h>
int __VERIFIER_nondet_int(void);
int step(int v) { static int used; used++; return v + used; }
int main(void) {
  int i = 0;
  if (__VERIFIER_nondet_int()) goto inside;
  while (i < 10) { i++; inside: assert(i <= 10); }
  unsigned char c = 250 + i;
  assert(c == 4);
  for (int i = 0; i < 3; i++) { if (i == 1) continue; assert(step(i) > i); }
  switch (c) { case 4: i = 1; break; default: i = 2; }
  assert(i == 1);
}`,
}

// Each sequent of a proof must be valid as it is printed: its query for two solvers, and its text when read back.
func TestSequentsOfProofsAreValid(t *testing.T) {
	var queries, readBack strings.Builder
	confirm := func(name string, points []bridge.Point) (proofs int) {
		for _, point := range points {
			for _, c := range point.Checks {
				if c.Verdict.Holds() || c.Verdict == verdict.Refuted {
					proofs++
					confirmSequents(t, name, point.Paths, c, &queries, &readBack)
				}
			}
		}
		return proofs
	}
	for name, text := range explainedPrograms {
		if proofs, checks := confirm(name, explained(t, name, text, time.Minute)), strings.Count(text, "check(")+strings.Count(text, "assert("); proofs != checks {
			t.Errorf("%s: %d of %d checks have a proof", name, proofs, checks)
		}
	}
	for seed := range uint64(12) {
		name := fmt.Sprintf("seed%d.vimp", seed)
		confirm(name, explained(t, name, frontend.Generate(seed), time.Second/2))
	}
	testenv.Recheck(t, "(set-logic ALL)\n"+queries.String())
	requireSafe(t, "#include <assert.h>\nint __VERIFIER_nondet_int(void);\nint main(void) {\n"+readBack.String()+"}")
}

var (
	commandsWithOutput = strings.NewReplacer("(get-unsat-core)", "", "(set-logic ALL)", "", "(set-option :produce-unsat-cores true)", "")
	versionName        = regexp.MustCompile(`[A-Za-z_][\w.]*(\(\))?(@(\d+:\d+|entry))*'*`)
)

func confirmSequents(t *testing.T, name string, paths []bridge.Path, c bridge.Obligation, queries, readBack *strings.Builder) {
	t.Helper()
	for i, s := range c.Sequents {
		nonlinear := strings.Contains(s.SMT, "; lemma")
		if s.Status != "valid" {
			// The search for lemmas is limited by the clock.
			if s.Status == "invalid" || !nonlinear {
				t.Errorf("%s:%s: a sequent of a check that is %s is %s:\n%s", name, c.Pos, c.Verdict, s.Status, s.SMT)
			}
			continue
		}
		queries.WriteString(commandsWithOutput.Replace(s.SMT))
		if !nonlinear {
			var needed []bridge.Fact
			for _, j := range s.Needed {
				needed = append(needed, paths[i].Facts[j])
			}
			readBack.WriteString(asStatement(conjunction(needed), s.Claim))
		}
	}
}

func conjunction(facts []bridge.Fact) string {
	parts := []string{"true"}
	for _, f := range facts {
		cases := []string{f.Text}
		if f.Cases != nil {
			cases = nil
			for _, c := range f.Cases {
				cases = append(cases, conjunction(c))
			}
		}
		parts = append(parts, "("+strings.Join(cases, " || ")+")")
	}
	return strings.Join(parts, " && ")
}

// asStatement returns C that asserts a claim for all values of which the facts hold.
func asStatement(facts, claim string) string {
	var names []string
	var declarations strings.Builder
	body := versionName.ReplaceAllStringFunc("!("+facts+") || ("+claim+")", func(name string) string {
		if constant, ok := map[string]string{"true": "1", "false": "0"}[name]; ok {
			return constant
		}
		if !slices.Contains(names, name) {
			fmt.Fprintf(&declarations, "int v%d = __VERIFIER_nondet_int(); ", len(names))
			names = append(names, name)
		}
		return fmt.Sprint("v", slices.Index(names, name))
	})
	return fmt.Sprintf("if (__VERIFIER_nondet_int()) { %sassert(%s); return 0; }\n", declarations.String(), body)
}

func requireSafe(t *testing.T, text string) {
	t.Helper()
	file := &frontend.File{Name: "sequents.c", Text: text}
	p, err := frontend.Parse(file, frontend.Options{MathIntegers: true})
	if err != nil {
		t.Fatal(err)
	}
	report, err := bridge.Check(t.Context(), p, bridge.CheckOptions{Checks: p.Obligations()})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range report.Findings {
		if !f.Verdict.Holds() {
			t.Errorf("a printed sequent is %s: %s", f.Verdict, file.Line(f.Check.Pos.Line))
		}
	}
}
