package bridge_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"bicorn/absint"
	"bicorn/bridge"
	"bicorn/frontend/verdict"
	"bicorn/horn"
	"bicorn/logic/intset"
	"bicorn/logic/num"
)

// Each kind trips some verifier. A check's line ends in its verdict.
var kinds = map[string]string{
	"a false check neither stops nor refines a run": `
fun inner() {
  __voblint_check(unset == 0); // PROVED
}
fun main() {
  __voblint_check(k < 5); // VIOLATED
  inner();
  __voblint_check(k < 5); // VIOLATED
  if (k != k) {
    __voblint_check(k == 1); // DEAD
  }
}`,
	"division truncates and is total": `
fun main() {
  if (a < 0) {
    __voblint_check(a % 3 <= 0); // PROVED
    __voblint_check(a / 2 * 2 <= a); // VIOLATED
  }
  __voblint_check(a / 0 == 0 && a % 0 == a); // PROVED
  if (b < 0 && a > 0) {
    __voblint_check(a % b < -b); // PROVED
    __voblint_check(a / b < 0); // VIOLATED
  }
}`,
	"no path leads to the exit": `
fun down(n) {
  __voblint_check(n <= 3); // PROVED
  __voblint_check(n > -40); // VIOLATED
  down(n - 1);
}
fun main() {
  down(3);
  __voblint_check(0); // DEAD
}`,
	"names mean something to a solver": `
global or, Bool;
fun exists(mod, xor) {
  or = mod - xor;
  return or;
}
fun main() {
  not = exists(distinct, 36893488147419103232);
  __voblint_check(distinct - not == 36893488147419103232 + Bool); // PROVED
  __voblint_check(or != 77); // VIOLATED
}`,
	"recursion needs a summary": `
global calls;
fun triple(n) {
  calls = calls + 1;
  if (n <= 0) { return 0; }
  r = triple(n - 1);
  return r + 3;
}
fun main() {
  __voblint_assume(n >= 0);
  t = triple(n);
  __voblint_check(t == 3 * n); // PROVED
  __voblint_check(calls == n + 1); // PROVED
  __voblint_check(t != 12); // VIOLATED
  if (t == 7) {
    __voblint_check(n > 0); // DEAD
  }
}`,
	"inputs are drawn in callees and loops": `
fun draw(bound) {
  v = __voblint_nondet_int();
  __voblint_assume(v > bound * 1000 + 17);
  return v;
}
fun main() {
  a = draw(1);
  i = 0;
  while (i < 2) { b = draw(a); i = i + 1; }
  __voblint_check(b != a + 123456789); // VIOLATED
}`,
}

func init() {
	kinds["sixty branches stand in a row"] = "fun main() { x = 0; y = 0;\n" +
		strings.Repeat("c = __voblint_nondet_int(); if (c) { x = x + 1; y = y + 2; } else { x = x - 1; y = y - 2; }\n", 60) + `
  __voblint_check(y == 2 * x); // PROVED
  __voblint_check(x != 7); // PROVED
  __voblint_check(x != 60); // VIOLATED
}`
	kinds["sixty squarings stand in a row"] = "fun main() { x = 2 * n + 1;\n" + strings.Repeat("x = x * x;\n", 60) + `
  __voblint_check(x % 2 == 1); // PROVED
  __voblint_check(x > 1); // VIOLATED
}`
}

var settings = map[string]bridge.CheckOptions{
	"default":     {},
	"small-block": {EncodeOptions: horn.EncodeOptions{SmallBlock: true}},
}

func wantMarks(t *testing.T, r *bridge.Report) {
	t.Helper()
	for _, f := range r.Findings {
		line := r.Program.File.Line(f.Check.Pos.Line)
		// Whether a check that holds is dead as well gets only a moment, which a busy machine may not have.
		lenient := f.Verdict == verdict.Proved && f.Engine != "interval" && strings.HasSuffix(line, "DEAD")
		if !f.Check.Kind.IsDivisor() && !strings.HasSuffix(line, string(f.Verdict)) && !lenient {
			t.Errorf("%s is %s %s: %s", f.Check.Pos, f.Verdict, f.Reason, line)
		}
	}
	replayAll(t, r)
}

func TestKinds(t *testing.T) {
	var proofs dossier
	for name, text := range kinds {
		for setting, o := range settings {
			t.Run(name+"/"+setting, func(t *testing.T) {
				report := check(t.Context(), t, lower(t, text), o, patience)
				wantMarks(t, report)
				proofs.add(t, report)
			})
		}
	}
	proofs.recheck(t)
}

func TestSpacerGainsFromIntervals(t *testing.T) {
	p := lower(t, `
fun main() {
  sum = 1; gain = 0; go = 1;
  while (go) { sum = sum + gain; gain = gain + 1; go = __voblint_nondet_int(); }
  __voblint_check(sum >= gain); // PROVED
}`)
	report := check(t.Context(), t, p, bridge.CheckOptions{SolveOptions: bridge.SolveOptions{Engines: []string{"spacer"}}}, patience)
	if wantMarks(t, report); report.Findings[0].Engine != "spacer" {
		t.Errorf("the engine is %q", report.Findings[0].Engine)
	}
	var proofs dossier
	proofs.add(t, report)
	proofs.recheck(t)
}

func TestDeepBugs(t *testing.T) {
	for _, depth := range []int64{3_000_000, 5_000_000_000_000} {
		p := lower(t, fmt.Sprintf(`fun main() { i = 0; while (i < %d) { i = i + 1; } __voblint_check(i != %[1]d); }`, depth))
		f := check(t.Context(), t, p, bridge.CheckOptions{}, patience).Findings[0]
		if f.Verdict != verdict.Violated {
			t.Fatalf("at depth %d the check is %s: %s", depth, f.Verdict, f.Reason)
		}
		if replayed := f.Counterexample.Segments == nil; replayed != (depth < 1e9) {
			t.Errorf("at depth %d the segments are %v", depth, f.Counterexample.Segments)
		}
	}
}

// The first check is the Collatz problem.
const stubborn = `
fun main() {
  __voblint_assume(n > 1);
  m = n; steps = 0;
  while (m != 1) {
    if (m % 2 == 0) { m = m / 2; } else { m = 3 * m + 1; }
    __voblint_check(m != n);
  }
  a = 0; b = 0;
  while (a < k) { a = a + 1; b = b + 2; }
  __voblint_check(b == 2 * a);
  __voblint_check(k != 3);
}`

func TestAHardCheckStarvesNoOther(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	solving := 0
	o := bridge.CheckOptions{Progress: func(status string) {
		// The hard check comes round again once the other has had its turn.
		if strings.HasPrefix(status, "solving 7:") {
			if solving++; solving == 2 {
				cancel()
			}
		}
	}}
	var got []verdict.Verdict
	for _, f := range check(ctx, t, lower(t, stubborn), o, 8*time.Second).Findings {
		if !f.Check.Kind.IsDivisor() {
			got = append(got, f.Verdict)
		}
	}
	if want := []verdict.Verdict{verdict.Unknown, verdict.Proved, verdict.Violated}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLargeProgramsAreProvedFromNearbyClauses(t *testing.T) {
	var text strings.Builder
	text.WriteString("fun main() {\n")
	for i := range 150 {
		fmt.Fprintf(&text, "  i = 0; s = 0; while (i < %d) { i = i + 1; s = s + 3; }\n", 1000+i)
	}
	text.WriteString("  __voblint_check(s == 3 * i); // PROVED\n}")
	o := bridge.CheckOptions{SolveOptions: bridge.SolveOptions{Engines: []string{"houdini"}}}
	report := check(t.Context(), t, lower(t, text.String()), o, patience)
	wantMarks(t, report)
	for _, n := range report.Program.Nodes[:100] {
		if len(report.Invariants(n)) > 1 {
			t.Fatalf("the engines worked on the distant point %s", n.Pos)
		}
	}
}

const counting = `
fun main() {
  i = 0;
  while (i < n) { i = i + 1; }
  __voblint_check(i < 3); // VIOLATED
}`

// allZero is an unsound analysis, for which each value that a program computes is 0.
func allZero() absint.Config {
	round := func(intset.Set) intset.Set { return intset.Exactly(num.Of(0)) }
	return absint.Config{Domains: []absint.ValueDomain{{Name: "zero", Round: round, Text: func(intset.Set) string { return "0" }}}}
}

func TestAnUnsoundTransferFunctionIsCaught(t *testing.T) {
	ctx, p := t.Context(), lower(t, counting)
	native, err := absint.Analyze(ctx, p, allZero())
	if err != nil || native.Verdict(p.Checks[0]) != verdict.Proved {
		t.Fatalf("the fault has no effect: %v", err)
	}

	report := check(ctx, t, p, bridge.CheckOptions{Analysis: allZero()}, patience)
	if wantMarks(t, report); len(report.Notes) == 0 || !strings.Contains(report.Notes[0], "failed their check") {
		t.Errorf("the check of the certificate noticed nothing: %q", report.Notes)
	}

	review, err := bridge.Crosscheck(t.Context(), native, bridge.SolveOptions{})
	if err != nil || len(review.Rulings) != 2 {
		t.Fatalf("want a ruling on the invariant and one on the verdict: %v, %v", review, err)
	}
	for _, r := range review.Rulings {
		if r.Status != bridge.Contradicted || r.Run == nil || r.Run.Initial["n"].Sign() <= 0 {
			t.Errorf("the claim at %s is %s, with the run %v", r.Pos(), r.Status, r.Run)
		}
	}
}

func TestAWrongSummaryIsContradictedByARun(t *testing.T) {
	p := lower(t, `
global g;
fun bump(by) { by = by + 1; g = g + by; }
fun main() { bump(0); bump(g); x = g; __voblint_check(x >= 0); }`)
	native, err := absint.Analyze(t.Context(), p, allZero())
	if err != nil {
		t.Fatal(err)
	}
	review, err := bridge.Crosscheck(t.Context(), native, bridge.SolveOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if !slices.ContainsFunc(review.Rulings, func(r bridge.Ruling) bool { return r.Node == p.Procs[0].Exit && r.Run != nil }) {
		t.Errorf("the summary stands: %+v", review.Rulings)
	}
}
