// Package regress compares verdicts with the expectations that a regression file has in its comments.
package regress

import (
	"regexp"
	"slices"
	"strings"

	"bicorn/frontend/verdict"
	"bicorn/internal/source"
)

// reachable is the mark for any verdict but DEAD.
const reachable verdict.Verdict = "reachable"

// Marks are the expectations of one file.
type Marks struct {
	file     *source.File
	verdicts map[int]verdict.Verdict // by line
	// divisors has, by line, the diagnostics to expect. It is nil unless the file says EXPECT-ARITHMETIC.
	divisors map[int][]diagnostic
	// Complete says that a mark is VIOLATED or DEAD, which ask for both engines.
	Complete bool
}

type diagnostic struct{ severity, operation string }

func (d diagnostic) String() string { return d.severity + " " + d.operation + "-by-zero" }

var (
	verdictMark = regexp.MustCompile(`//\s*(PROVED|REFUTED|UNKNOWN|NOWARN|VIOLATED|DEAD|reachable)\b`)
	divisorMark = regexp.MustCompile(`//\s*ARITH:([^/]*)`)
	divisorItem = regexp.MustCompile(`^(WARN|ERROR)\s+(division|remainder)-by-zero$`)
	divisorsOn  = regexp.MustCompile(`^\s*//\s*EXPECT-ARITHMETIC\b`)
)

// Read returns the marks of f. A comment on a line of its own is prose, and no mark.
func Read(f *source.File) (*Marks, error) {
	m := &Marks{file: f, verdicts: map[int]verdict.Verdict{}}
	for i, line := range strings.Split(f.Text, "\n") {
		if m.divisors == nil && divisorsOn.MatchString(line) {
			m.divisors = map[int][]diagnostic{}
		}
		if !strings.Contains(line, "//") || strings.HasPrefix(strings.TrimSpace(line), "//") {
			continue
		}
		if mark := verdictMark.FindStringSubmatch(line); mark != nil {
			v := verdict.Verdict(strings.Replace(mark[1], "NOWARN", "DEAD", 1))
			m.verdicts[i+1], m.Complete = v, m.Complete || v == verdict.Violated || mark[1] == "DEAD"
		}
		if mark := divisorMark.FindStringSubmatchIndex(line); mark != nil {
			pos := source.Pos{Line: i + 1, Column: 1}.After(line[:mark[0]])
			if err := m.readDivisors(pos, line[mark[2]:mark[3]]); err != nil {
				return nil, err
			}
		}
	}
	return m, nil
}

func (m *Marks) readDivisors(pos source.Pos, list string) error {
	if m.divisors == nil {
		return m.file.Syntaxf(pos, "an ARITH mark needs a line '// EXPECT-ARITHMETIC' before it")
	}
	m.divisors[pos.Line] = nil
	for item := range strings.SplitSeq(list, ";") {
		item = strings.TrimSpace(item)
		if parts := divisorItem.FindStringSubmatch(item); parts != nil {
			m.divisors[pos.Line] = append(m.divisors[pos.Line], diagnostic{parts[1], parts[2]})
		} else if item != "NONE" {
			return m.file.Syntaxf(pos, "expected NONE, or WARN or ERROR and then division-by-zero or remainder-by-zero, found %q", item)
		}
	}
	return nil
}

// IsEmpty reports whether the file expects nothing.
func (m *Marks) IsEmpty() bool { return len(m.verdicts) == 0 && m.divisors == nil }

// under reports whether a folder in the path of the file has the given name.
func under(path, folder string) bool { return slices.Contains(strings.Split(path, "/"), folder) }
