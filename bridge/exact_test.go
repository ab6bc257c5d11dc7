package bridge_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bicorn/bridge"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
)

func TestBitsAndFloatsAreExact(t *testing.T) {
	files, _ := filepath.Glob("testdata/exact/*.c")
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			p, err := frontend.Parse(&frontend.File{Name: file, Text: string(text)}, frontend.Options{})
			if err != nil {
				t.Fatal(err)
			}
			report, lines := check(t.Context(), t, p, bridge.CheckOptions{}, patience), strings.Split(string(text), "\n")
			for _, f := range report.Findings {
				want := map[bool]verdict.Verdict{false: verdict.Proved, true: verdict.Violated}[strings.HasSuffix(lines[f.Check.Pos.Line-1], "FAILS")]
				if f.Check.Kind == cfg.Assertion && f.Verdict != want {
					t.Errorf("%s: %s is %s", f.Check.Pos, f.Check.Text, f.Verdict)
				}
			}
			replayAll(t, report)
			var d dossier
			d.add(t, report)
			d.recheck(t)
		})
	}
}
