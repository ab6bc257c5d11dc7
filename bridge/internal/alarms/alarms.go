// Package alarms reads the alarms that analyzers of C raise, and finds the checks that each is about.
//
// An alarm says that a fault of some kind may happen at some place. Neither the kinds nor the places of another tool are
// quite ours. So an alarm is fitted to every check that it could mean, and is false only if all of those hold.
package alarms

import (
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/internal/source"
)

// An Alarm is one entry of a report.
type Alarm struct {
	// The File of Span is spelled as in the report. Its columns are 0 where the report has none.
	source.Span
	Message string
	Fault

	// predicate is what Eva could not prove, in ACSL. If wholeStatement is set, the line is where the statement starts.
	predicate      string
	wholeStatement bool
	// Allocations has the lines from which, by the report, a leaked block comes.
	Allocations []int
}

// A Fault says which of our checks an alarm can be about. It has no Kinds if we do not check such faults.
type Fault struct {
	Kinds []cfg.CheckKind
	// Wider, if set, says what the alarm covers beyond those checks. A run can then show it real, but no proof false.
	Wider string
}

// Property returns that which has the checks of f, or "" if there are none.
func (f Fault) Property() string {
	switch {
	case f.Kinds == nil:
		return ""
	case f.Kinds[0] == cfg.Assertion:
		return property.Assertions
	case f.Kinds[0] == cfg.NoneLost:
		return property.MemSafety
	}
	return property.NoUB
}

func of(kinds ...cfg.CheckKind) Fault { return Fault{Kinds: kinds} }

func (f Fault) and(wider string) Fault { return Fault{f.Kinds, wider} }

// A Report is the alarms of one run of an analyzer.
type Report struct {
	Alarms []Alarm
	// Sound says that the analyzer claims to miss nothing, so that a line without an alarm is a claim too.
	Sound bool
	// Entry is the function from which it has analysed, if the report says so.
	Entry string

	file      *source.File
	units     []string // all that were analysed, if the report says so
	mentioned []string // other files, with or without alarms
}

// Read reads Eva's log or table, or SARIF. It returns nil if f is in none of these formats.
func Read(f *source.File) (*Report, error) {
	r := &Report{file: f}
	switch text := strings.TrimSpace(f.Text); {
	case strings.HasPrefix(text, "{"):
		if !isSARIF(text) {
			return nil, nil
		}
		return r, r.readSARIF()
	case tablePattern.MatchString(text):
		return r, r.readEvaTable()
	case logPattern.MatchString(text):
		return r, r.readEvaLog()
	}
	return nil, nil
}

// Include adds to r the alarms of a report in SARIF on further files.
func (r *Report) Include(other *Report) {
	r.Alarms, r.mentioned = append(r.Alarms, other.Alarms...), append(r.mentioned, other.mentioned...)
}

var fileStart = source.Pos{Line: 1, Column: 1}
