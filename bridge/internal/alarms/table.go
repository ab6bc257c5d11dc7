package alarms

import (
	"encoding/csv"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/internal/source"
)

// Despite its name, Frama-C's -report-csv parts its columns by tabs and quotes nothing. A spreadsheet saves it in other ways.

// tableColumns are those that are read, under their headings.
var tableColumns = []string{"directory", "file", "line", "property kind", "status", "property"}

var (
	// tablePattern matches a line of headings, and in it what parts them.
	tablePattern = regexp.MustCompile(`(?i)^[^\n]*?([\t,;])[^\n]*?property kind|^"?property kind"? *([\t,;])`)
	// settled matches the statuses that are no alarm.
	settled = regexp.MustCompile(`^(Valid|Considered valid|Partially proven|Dead|Unreachable)`)
)

// cellsOf returns those of one row, without the spaces around them.
func cellsOf(row, separator string) []string {
	reader := csv.NewReader(strings.NewReader(row))
	reader.Comma = rune(separator[0])
	cells, err := reader.Read()
	if err != nil { // the quotes are part of the text
		cells = strings.Split(row, separator)
	}
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells
}

func (r *Report) readEvaTable() error {
	text := strings.TrimSpace(r.file.Text)
	heading, _, _ := strings.Cut(text, "\n")
	separator := strings.Join(tablePattern.FindStringSubmatch(text)[1:], "")
	headings := cellsOf(strings.ToLower(heading), separator)
	for _, name := range tableColumns {
		if !slices.Contains(headings, name) {
			return r.file.Syntaxf(fileStart, "the table lacks the column %q of Frama-C's -report-csv", name)
		}
	}
	r.Sound = true
	for i, row := range strings.Split(r.file.Text, "\n") {
		if strings.Trim(row, " \t\""+separator) == "" || strings.TrimSpace(row) == strings.TrimSpace(heading) {
			continue
		}
		cells, at := cellsOf(row, separator), source.Pos{Line: i + 1, Column: 1}
		if len(cells) < len(headings)-1 { // an editor drops the last if it is empty
			return r.file.Syntaxf(at, "the row has %d columns, and the table of Frama-C's -report-csv has %d", len(cells), len(headings))
		}
		cell := func(name string) string { return append(cells, "")[slices.Index(headings, name)] }
		line, err := strconv.Atoi(cell("line"))
		if err != nil {
			return r.file.Syntaxf(at, "expected the number of a line in the column \"line\", not %.20q", cell("line"))
		} else if cell("status") == "" {
			return r.file.Syntaxf(at, "the row has no status, so it is none of Frama-C's")
		}
		if strings.HasPrefix(cell("directory"), "FRAMAC_SHARE") {
			continue // a precondition has a row at each call too
		}
		// The clauses that Frama-C makes up for a function without a body are what it assumes, not what it doubts.
		kind, predicate := cell("property kind"), cell("property")
		isAlarm := !settled.MatchString(cell("status")) && kind != "assigns clause" && kind != "from clause"
		a := Alarm{Message: kind + ": " + predicate, wholeStatement: true}
		a.File, a.Start.Line = filepath.Join(cell("directory"), cell("file")), line
		if r.mentioned = append(r.mentioned, a.File); isAlarm {
			r.Alarms = append(r.Alarms, a.tabled(kind, predicate))
		}
	}
	return nil
}

// tabled returns a with the fault that a row of the table names.
func (a Alarm) tabled(kind, predicate string) Alarm {
	if function, ok := strings.CutPrefix(kind, "precondition of "); ok {
		a.Fault = preconditionFault(function, predicate)
		return a
	}
	if kind == "user assertion" && strings.HasPrefix(predicate, "0 < sizeof(") {
		kind = "alloca_bounds"
	}
	for _, f := range evaFaults {
		// Of the two alarms on shifts, only that on the amount has an upper bound.
		if f.name == kind && (kind != "shift" || strings.Contains(predicate, " < ") == (f.Kinds[0] == cfg.ValidShift)) {
			a.Fault = f.Fault
		}
	}
	if kind != "user assertion" {
		a.predicate = predicate
	}
	return a
}
