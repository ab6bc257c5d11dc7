package report_test

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bicorn/cmd/internal/compare/report"
	"bicorn/cmd/internal/compare/results"
	"bicorn/frontend/verdict"
	"bicorn/internal/testenv"
	"bicorn/logic/smt"
)

// stored reads a file as version 1 was written. It must stay readable, so never write it again.
func stored(t testing.TB) []*results.Record {
	t.Helper()
	records, err := results.Read("testdata/version1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func TestVersion1StillReads(t *testing.T) {
	r := report.New(stored(t))
	r.CompareInvariants(t.Context(), func() (*smt.Z3, error) { return testenv.Z3(t), nil })
	summary := r.Summary()
	var got []string
	for _, c := range append(summary.Configs, summary.VirtualBest) {
		got = append(got, fmt.Sprint(c.Name, " ", []int{c.Proved, c.Refuted, c.Unknown, c.Empty, c.Wrong, c.Unique, c.Checks}))
	}
	want := []string{"intervals [0 0 3 1 0 0 0]", "native [2 0 1 1 0 0 1]", "hybrid [2 1 0 1 0 1 2]", "liar [2 0 0 1 1 0 0]"}
	if !slices.Equal(got[:4], want) || summary.VirtualBest.Solved != 3 {
		t.Errorf("got %q, want %q and a virtual best of 3", got, want)
	}
	if d := summary.Disagreements; len(d) != 1 || d[0].Claims != "liar: proved; but hybrid: refuted (certified)" {
		t.Errorf("the disagreements are %v", d)
	}
	if s := summary.Invariants; len(s) != 1 || s[0].SecondStronger != 2 || s[0].Equal != 1 || s[0].FirstStronger+s[0].Incomparable+s[0].Undecided > 0 {
		t.Errorf("the invariants compare as %+v", s)
	}
}

func TestFilesAreWellFormedAndNamesStayText(t *testing.T) {
	const markup = "</script><b>&"
	records := stored(t)
	for _, r := range records {
		r.Config.Name += markup
	}
	var names []string
	for name, write := range report.New(records).Files() {
		var text bytes.Buffer
		if err := write(&text); err != nil {
			t.Fatal(err)
		}
		names = append(names, name)
		switch _, kind, _ := strings.Cut(name, "."); {
		case kind == "svg" && xml.Unmarshal(text.Bytes(), new(struct{})) != nil, kind == "pdf" && !bytes.HasPrefix(text.Bytes(), []byte("%PDF-")):
			t.Errorf("%s is malformed", name)
		case slices.Contains([]string{"html", "svg", "tex", "md"}, kind) && strings.Contains(text.String(), "<b>"):
			t.Errorf("%s has a name as markup", name)
		}
	}
	for _, name := range []string{"index.html", "cactus.svg", "cactus.pdf", "scatter-native__script__b__.pdf", "summary.tex", "tasks.csv"} {
		if !slices.Contains(names, name) {
			t.Errorf("%s is not among %q", name, names)
		}
	}
}

func run(task, config string, status results.Status) *results.Record {
	return &results.Record{Task: results.Task{Name: task}, Config: results.Config{Name: config}, Status: status, Repeat: 1}
}

func TestVerdictsOfOneCheckDisagree(t *testing.T) {
	for v, want := range map[verdict.Verdict]int{verdict.Proved: 1, verdict.Dead: 1, verdict.Refuted: 0, verdict.Unknown: 0} {
		a, b := run("t", "a", results.Refuted), run("t", "b", results.Unknown)
		a.Checks, b.Checks = []results.Check{{Verdict: verdict.Violated}}, []results.Check{{Verdict: v}}
		if got := report.New([]*results.Record{a, b}).Disagreements; len(got) != want {
			t.Errorf("VIOLATED and %s give %v", v, got)
		}
	}
}

func TestEachTaskCountsOnce(t *testing.T) {
	statuses := rapid.SampledFrom([]results.Status{results.Proved, results.Refuted, results.Unknown, results.Timeout, results.Crash})
	testenv.Check(t, func(t *rapid.T) {
		var records []*results.Record
		labels := rapid.SliceOfN(rapid.SampledFrom([]results.Status{"", results.Proved, results.Refuted}), 1, 5).Draw(t, "labels")
		for task, label := range labels {
			for i := range 6 {
				r := run(fmt.Sprint(task), fmt.Sprint(i%2), statuses.Draw(t, "status"))
				r.Task.Expected, r.Repeat = label, i/2
				records = append(records, r)
			}
		}
		r := report.New(slices.Concat(records, records))
		columns, best := r.Totals()
		for _, c := range columns {
			if c.Solved+c.Unknown+c.Timeouts+c.Crashes+c.Wrong+c.Disputed != len(labels) || c.Solved > best.Solved || c.Wrong+c.Disputed > 0 && r.Disagreements == nil {
				t.Fatalf("%+v does not add up to %d tasks, beside %+v and %v", c, len(labels), best, r.Disagreements)
			}
		}
	})
}

func BenchmarkFilesOf100000Results(b *testing.B) {
	var records []*results.Record
	for i := range 100_000 {
		r := run(fmt.Sprint(i/4), fmt.Sprint(i%4), results.Proved)
		r.CPU = float64(1+i*7919%1000) / 100
		records = append(records, r)
	}
	for b.Loop() {
		for _, write := range report.New(records).Files() {
			if err := write(io.Discard); err != nil {
				b.Fatal(err)
			}
		}
	}
}
