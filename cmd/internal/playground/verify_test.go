package playground

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bicorn/cmd/internal/playground/native"
	"bicorn/internal/testenv"
)

func verified(t *testing.T, language, text string, settings map[string]string) *verification {
	t.Helper()
	settings["timeout"] = "120"
	v := Playground{Jobs: 1}.verify(t.Context(), native.Program{Source: text, Language: language, Settings: settings})
	if v.Error != nil {
		t.Fatal(v.Error.Message)
	}
	return v
}

func TestExamples(t *testing.T) {
	want := map[string]string{
		"branches.vimp":  "PROVED PROVED",
		"contexts.vimp":  "PROVED PROVED",
		"contract.vimp":  "PROVED PROVED PROVED",
		"memory.c":       "VIOLATED VIOLATED",
		"temporal.vimp":  "VIOLATED PROVED",
		"recursion.vimp": "PROVED",
		"race.c":         "PROVED VIOLATED",
		"sum.vimp":       "PROVED PROVED VIOLATED",
		"widening.vimp":  "PROVED",
		"wrap.c":         "PROVED VIOLATED",
	}
	properties := map[string]string{"race.c": "no-data-race", "memory.c": "no-ub,valid-memcleanup"}
	files, _ := filepath.Glob("web/examples/*")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		settings := map[string]string{}
		if names, given := properties[filepath.Base(file)]; given {
			settings["property"] = names
		}
		v := verified(t, filepath.Ext(file)[1:], string(text), settings)
		var verdicts []string
		for _, c := range slices.DeleteFunc(v.Checks, func(c finding) bool { return c.Routine }) {
			// Whether a dead check is called PROVED or DEAD depends on the clock.
			verdicts = append(verdicts, strings.Replace(string(c.Verdict), "DEAD", "PROVED", 1))
		}
		if got := strings.Join(verdicts, " "); got != want[filepath.Base(file)] {
			t.Errorf("%s: %s", file, got)
		}
		testenv.Recheck(t, v.Certificate)
	}
	if len(files) != len(want) {
		t.Errorf("the examples are %v", files)
	}
}

func TestDigestsAreASetting(t *testing.T) {
	text, err := os.ReadFile("web/examples/race.c")
	if err != nil {
		t.Fatal(err)
	}
	v := verified(t, "c", string(text), map[string]string{"property": "no-data-race", "digests": "none"})
	if got := v.Checks[0].Verdict; got != "UNKNOWN" {
		t.Errorf("without digests, the protected variable is %s", got)
	}
}

func TestALongRunKeepsItsEnds(t *testing.T) {
	v := verified(t, "vimp", "fun main() { i = 0; while (i < 5000) { i = i + 1; } __voblint_check(i < 5000); }", map[string]string{})
	steps := v.Checks[0].Run.Steps
	first, last := steps[0], steps[len(steps)-1]
	if len(steps) != 2*endSteps+1 || first.Text != "i = 0;" || last.Number != 10_004 || last.Values[0].Value != "5000" {
		t.Errorf("%d steps, from %+v to %+v", len(steps), first, last)
	}
}

func TestAZeroDivisorHasARun(t *testing.T) {
	v := verified(t, "vimp", "fun main() { y = 7 / (x - 3); }", map[string]string{})
	if !slices.ContainsFunc(v.Diagnostics, func(d diagnostic) bool { return d.Run != nil && d.Run.Initial[0].Value == "3" }) {
		t.Errorf("diagnostics %+v", v.Diagnostics)
	}
}

func TestAScriptPastTheLimitNamesItsCommand(t *testing.T) {
	got := scriptOf("bicorn export", func(w io.Writer) error {
		_, err := w.Write(make([]byte, maxScriptBytes+1))
		return err
	})
	if !strings.HasSuffix(got, "16 MiB. Use bicorn export.\n") {
		t.Errorf("got %.100q", got)
	}
}

func TestARunShowsWhatTheSourceCanName(t *testing.T) {
	for language, c := range map[string]struct{ text, reads, states string }{
		"vimp": {"fun main() {\n a = __voblint_nondet_int();\n b = a + 1;\n __voblint_check(b != 4);\n}", "[2:2 a=3]", "|a=3|a=3 b=4|a=3 b=4"},
		"c": {
			"#include <assert.h>\nint __VERIFIER_nondet_int(void);\nint main(void) {\n int i = 1;\n {\n  int i = __VERIFIER_nondet_int();\n  assert(i != 7);\n }\n int late = 2;\n}",
			"[6:11 i=7]", "|i=1|i=7|i=7",
		},
	} {
		r := verified(t, language, c.text, map[string]string{}).Checks[0].Run
		var reads, states []string
		for _, in := range r.Reads {
			reads = append(reads, in.String()+" "+spelled(in.value))
		}
		for _, s := range r.Steps {
			states = append(states, spelled(s.Values...))
		}
		if fmt.Sprint(reads) != c.reads || strings.Join(states, "|") != c.states {
			t.Errorf("%s: the run reads %v, and has the states %q", language, reads, states)
		}
	}
}

func spelled(values ...value) string {
	var parts []string
	for _, v := range values {
		parts = append(parts, v.Name+"="+v.Value)
	}
	return strings.Join(parts, " ")
}

func TestARunShowsPointersFloatsAndMemory(t *testing.T) {
	text := "#include <assert.h>\nint main(void) {\n double half = 0.5, copied = half;\n int a[2];\n int *p = a + 1;\n *p = 7;\n assert(a[1] > 0);\n return p[1];\n}"
	v := verified(t, "c", text, map[string]string{"property": "assertions,no-ub"})
	bug := v.Checks[slices.IndexFunc(v.Checks, func(c finding) bool { return c.Run != nil })]
	last := bug.Run.Steps[len(bug.Run.Steps)-1]
	if got := spelled(append(last.Values, last.Memory...)...); !strings.HasPrefix(got, "half=0.5 ") || !strings.HasSuffix(got, "p=&a[1] a[1]=7") || !strings.Contains(last.Text, "invalid access: ") {
		t.Errorf("the run ends at %q, with %s", last.Text, got)
	}
	if !slices.ContainsFunc(v.Checks, func(c finding) bool { return c.Condition == "a[1] > 0" && c.Verdict.Holds() }) {
		t.Errorf("the assertion is not proved: %+v", v.Checks)
	}
}

func TestAFormulaIsASetting(t *testing.T) {
	const text = "global x;\nfun main() {\n x = 1;\n x = 2;\n}"
	for formula, ending := range map[string]string{`G "x < 2"`: "whatever follows", `F "x == 3"`: "lasts for ever"} {
		c := verified(t, "vimp", text, map[string]string{"ltl": formula}).Checks[0]
		if last := c.Run.Steps[len(c.Run.Steps)-1]; c.Verdict != "VIOLATED" || !strings.HasSuffix(last.Text, ending) || spelled(last.Values...) != "x=2" {
			t.Errorf("%s is %s, and its run ends in %+v", formula, c.Verdict, last)
		}
	}
	v := Playground{}.verify(t.Context(), native.Program{Source: text, Language: "vimp", Settings: map[string]string{"ltl": "G ("}})
	if v.Error == nil || v.Error.Line != 0 || !strings.HasPrefix(v.Error.Message, "--ltl:1:") {
		t.Errorf("a bad formula gives %+v", v.Error)
	}
}
