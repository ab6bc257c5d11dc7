package playground

import (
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
		"recursion.vimp": "PROVED",
		"race.c":         "PROVED VIOLATED",
		"sum.vimp":       "PROVED PROVED VIOLATED",
		"widening.vimp":  "PROVED",
		"wrap.c":         "PROVED VIOLATED",
	}
	files, _ := filepath.Glob("web/examples/*")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		settings := map[string]string{}
		if filepath.Base(file) == "race.c" {
			settings["property"] = "no-data-race"
		}
		v := verified(t, filepath.Ext(file)[1:], string(text), settings)
		var verdicts []string
		for _, c := range v.Checks {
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
