package claims

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bicorn/frontend/verdict"
	"bicorn/internal/source"
)

const (
	divisorsTitle = "Arithmetic diagnostics"
	checksTitle   = "Assertion checks"
)

var (
	rowPattern     = regexp.MustCompile(`^(\d{1,9}):(\d{1,9})\s+\S+\s+(.*)$`)
	checkPattern   = regexp.MustCompile(`^(.*?)\s+(PROVED|REFUTED|UNKNOWN|DEAD|VIOLATED)(?:\s+[\w-]+:.*)?$`)
	divisorPattern = regexp.MustCompile(`^(WARNING|ERROR)\s+(.*)$`)
	messagePattern = regexp.MustCompile(`\b(division|remainder) by zero[^:]*(?::\s*(.*))?$`)
	colourPattern  = regexp.MustCompile("\x1b\\[[0-9;]*m")
	headingPattern = regexp.MustCompile(`^(None|Location\s.*|[-\s]+)$`)
)

// readText reads the tables of a Voblint report. A blank line ends one, and what stands outside them is skipped.
func (r *Report) readText() error {
	title, filled := "", false
	for i, line := range strings.Split(r.file.Text, "\n") {
		var err error
		switch line = strings.Join(strings.Fields(colourPattern.ReplaceAllString(line, "")), " "); {
		case line == divisorsTitle || line == checksTitle:
			title, filled = line, false
			r.everyDivisor, r.everyCheck = r.everyDivisor || line == divisorsTitle, r.everyCheck || line == checksTitle
		case line == "" || title == "":
			if filled {
				title = ""
			}
		case headingPattern.MatchString(line):
			filled = line == "None"
		default:
			filled, err = true, r.readRow(title, line, source.Pos{Line: i + 1, Column: 1})
		}
		if err != nil {
			return err
		}
	}
	if !r.everyCheck {
		return r.file.Syntaxf(source.Pos{Line: 1, Column: 1}, "expected JSON, SARIF, the output of Eva, or a report with the table %q", checksTitle)
	}
	return nil
}

func (r *Report) readRow(title, line string, at source.Pos) error {
	row := rowPattern.FindStringSubmatch(line)
	if row == nil {
		return r.file.Syntaxf(at, "expected a row that starts with LINE:COLUMN and a point")
	}
	e := entry{at: at}
	e.pos.Line, _ = strconv.Atoi(row[1]) // the pattern admits only small numbers
	e.pos.Column, _ = strconv.Atoi(row[2])
	if title == divisorsTitle {
		cells := divisorPattern.FindStringSubmatch(row[3])
		if cells == nil {
			return r.file.Syntaxf(at, "expected the severity WARNING or ERROR, and a message")
		}
		if !messagePattern.MatchString(cells[2]) {
			return r.addDiagnostic(e, item{Kind: cells[2]})
		}
		return r.addDivisor(e, cells[1], "", cells[2])
	}
	cells := checkPattern.FindStringSubmatch(row[3])
	if cells == nil {
		return r.file.Syntaxf(at, "expected a condition, and the verdict PROVED, REFUTED, DEAD or UNKNOWN")
	}
	e.text, e.verdict = cells[1], verdict.Verdict(cells[2])
	r.checks = append(r.checks, e)
	return nil
}

// addDivisor adds a finding. A warning claims nothing, and an error that the divisor is zero whenever it is evaluated.
func (r *Report) addDivisor(e entry, severity, operation, message string) error {
	if said := messagePattern.FindStringSubmatch(message); said != nil {
		operation, e.text = cmp.Or(operation, said[1]), said[2]
	}
	e.verdict = map[string]verdict.Verdict{"warning": verdict.Unknown, "error": verdict.Refuted}[strings.ToLower(severity)]
	e.operation = strings.ToLower(operation)
	switch {
	case e.verdict == "":
		return r.file.Syntaxf(e.at, "the severity must be warning or error, not %q", severity)
	case !slices.Contains([]string{"", "division", "remainder"}, e.operation):
		return r.file.Syntaxf(e.at, `the "operation" must be division or remainder, not %q`, operation)
	}
	r.divisors = append(r.divisors, e)
	return nil
}
