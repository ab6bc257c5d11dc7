package regress

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"bicorn/cmd/internal/analysis"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/internal/source"
)

// A Status says how an answer compares with its mark.
type Status string

// The statuses.
const (
	Passed    Status = "passed"
	Improved  Status = "improved"  // sharper than the mark, which allows it
	Imprecise Status = "imprecise" // weaker than the mark
	Unsound   Status = "unsound"   // contradicts the mark
)

// An Outcome is the fate of one mark.
type Outcome struct {
	Line     int    `json:"line"`
	Status   Status `json:"status"`
	Expected string `json:"expected"`
	Found    string `json:"found"`
}

// Judge compares the marks with the verdicts on p. A mark is about each assertion of its line.
func (m *Marks) Judge(p *cfg.Program, verdictOf func(*cfg.Check) verdict.Verdict) ([]Outcome, error) {
	path, err := filepath.Abs(m.file.Name)
	if err != nil {
		return nil, err
	}
	path = filepath.ToSlash(path)
	outcomes, unused, found := []Outcome{}, maps.Clone(m.verdicts), map[int][]diagnostic{}
	for _, c := range p.Checks {
		line, got := c.Pos.Line, verdictOf(c)
		if d, ok := diagnose(c, got); ok {
			found[line] = append(found[line], d)
		} else if want, marked := m.verdicts[line]; marked && !c.Kind.IsDivisor() {
			outcomes = append(outcomes, Outcome{line, judge(want, got, under(path, "soundness")), string(want), string(got)})
			delete(unused, line)
		}
	}
	if len(unused) > 0 {
		pos := source.Pos{Line: slices.Min(slices.Collect(maps.Keys(unused))), Column: 1}
		return nil, m.file.Rejectf(pos, "this line is marked, but no check starts on it")
	}
	if m.divisors != nil {
		lines := maps.Clone(found)
		maps.Copy(lines, m.divisors)
		for line := range lines {
			want, got := m.divisors[line], found[line]
			outcomes = append(outcomes, Outcome{line, judgeDivisors(want, got, under(path, "known-imprecision")), list(want), list(got)})
		}
	}
	slices.SortStableFunc(outcomes, func(a, b Outcome) int { return a.Line - b.Line })
	return outcomes, nil
}

// judge compares a verdict with a mark. bothWays says that runs find an UNKNOWN check true and false.
func judge(want, got verdict.Verdict, bothWays bool) Status {
	switch {
	case got == want:
		return Passed
	case want == reachable && got == verdict.Dead:
		return Unsound
	case want == reachable || got == verdict.Violated && (want == verdict.Refuted || want == verdict.Unknown && bothWays):
		return Passed
	case want == verdict.Unknown && !bothWays, got == verdict.Dead && (want == verdict.Proved || want == verdict.Refuted):
		return Improved
	case got == verdict.Unknown, want == verdict.Violated && got == verdict.Refuted, want == verdict.Dead && got != verdict.Violated:
		return Imprecise
	}
	return Unsound
}

func diagnose(c *cfg.Check, v verdict.Verdict) (diagnostic, bool) {
	d, found := analysis.Diagnose(c, v)
	return diagnostic{map[string]string{"warning": "WARN", "error": "ERROR"}[d.Severity], d.Operation}, found && c.Kind.IsDivisor()
}

// judgeDivisors compares the diagnostics of a line. A missing one, or an ERROR for a WARN, claims more than the mark.
func judgeDivisors(want, got []diagnostic, mayImprove bool) Status {
	var sharper, weaker bool
	for _, operation := range []string{"division", "remainder"} {
		surplus := func(severity string) int {
			d := diagnostic{severity, operation}
			return count(got, d) - count(want, d)
		}
		warnings, errors := surplus("WARN"), surplus("ERROR")
		sharper = sharper || errors > 0 || warnings+errors < 0
		weaker = weaker || warnings > 0
	}
	switch {
	case sharper && !mayImprove:
		return Unsound
	case weaker:
		return Imprecise
	case sharper:
		return Improved
	}
	return Passed
}

func count(all []diagnostic, d diagnostic) (n int) {
	for _, other := range all {
		if other == d {
			n++
		}
	}
	return n
}

func list(all []diagnostic) string {
	texts := make([]string, len(all))
	for i, d := range all {
		texts[i] = d.String()
	}
	return "ARITH: " + cmp.Or(strings.Join(texts, "; "), "NONE")
}
