package analysis

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxColumn bounds the width to which a column is padded, so one huge cell does not blow up every row.
const maxColumn = 240

// WriteText writes the tables to a writer that keeps its own errors, such as a bufio.Writer.
func (r *Report) WriteText(w io.Writer) {
	fmt.Fprintf(w, "%s [%s]\n", r.File, strings.Join(r.Analysis, ","))
	table(w, "Arithmetic diagnostics", []string{"Location", "Point", "Severity", "Message"}, r.Diagnostics, func(d Diagnostic) []string {
		return []string{d.String(), d.Point, strings.ToUpper(d.Severity), d.Message}
	})
	routine := Routine{}
	listed := slices.DeleteFunc(slices.Clone(r.Checks), func(c Check) bool {
		if c.IsRoutine(c.Verdict) {
			routine[c.Kind]++
		}
		return c.IsRoutine(c.Verdict)
	})
	table(w, "Assertion checks", []string{"Location", "Point", "Condition", "Verdict", "State"}, listed, func(c Check) []string {
		place := c.String()
		if c.Origin.File != "" {
			place = c.Origin.File + ":" + c.Origin.String()
		}
		return []string{place, c.Point, c.Condition, string(c.Verdict), c.State}
	})
	if len(routine) > 0 {
		fmt.Fprintln(w, routine)
	}
	if r.Invariants != nil {
		table(w, "Invariants", []string{"Location", "Point", "Procedure", "Kind", "State"}, r.Invariants, func(i Invariant) []string {
			if !i.Reachable {
				i.State = "unreachable"
			}
			return []string{i.String(), i.Point, i.Procedure, i.Kind, i.State}
		})
	}
	var warnings []string
	for _, warning := range r.Warnings {
		warnings = append(warnings, fmt.Sprintf("%s:%s: %s", warning.File, warning.Pos, warning.Message))
	}
	for _, c := range r.Checks {
		if c.Reason != "" {
			warnings = append(warnings, fmt.Sprintf("%s: %s", c.From(r.File), c.Reason))
		}
	}
	if warnings != nil {
		fmt.Fprintf(w, "\nWarnings\n%s\n", strings.Join(warnings, "\n"))
	}
	if len(r.Assumptions) > 0 {
		fmt.Fprintf(w, "\nAssumptions\n%s\n", strings.Join(r.Assumptions, "\n"))
	}
}

func table[T any](w io.Writer, title string, header []string, items []T, cells func(T) []string) {
	fmt.Fprintf(w, "\n%s\n", title)
	if len(items) == 0 {
		fmt.Fprintln(w, "None")
		return
	}
	rule, widths := make([]string, len(header)), make([]int, len(header))
	rows := [][]string{header, rule}
	for _, item := range items {
		rows = append(rows, cells(item))
	}
	for i := range header {
		for _, row := range rows {
			widths[i] = max(widths[i], min(utf8.RuneCountInString(row[i]), maxColumn))
		}
		rule[i] = strings.Repeat("-", widths[i])
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			fmt.Fprintf(&line, "%-*s  ", widths[i], cell)
		}
		fmt.Fprintln(w, strings.TrimRight(line.String(), " "))
	}
}
