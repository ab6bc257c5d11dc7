// Package report turns the records of a comparison into tables, plots and a page. It runs no tool again.
package report

import (
	"cmp"
	"slices"
	"strings"

	"bicorn/cmd/internal/compare/results"
)

// A Report is a grid of tasks and configurations, judged.
type Report struct {
	Columns       []*Column
	Rows          []*Row
	Disagreements []Disagreement
	Strengths     []Strength
	// Notes say what makes the columns less comparable than they look.
	Notes []string
	// Sources names the results files, beside which the logs may lie.
	Sources []string

	baseline string
}

// A Column is one configuration.
type Column struct {
	Name   string
	Latest *results.Record // its last record, which tells how it was run
}

// A Row is one task.
type Row struct {
	Name   string // without the folders that all tasks share
	Family string // the first folder in Name
	Track  string // of CHC-COMP, or ""
	Task   *results.Task
	Cells  []Cell // one for each column
	// Truth is the label or else our certified answer, and "" if there is neither.
	Truth results.Status
	// Disputed is set if there is a disagreement on the task.
	Disputed bool
}

// A Cell is the repeats of one configuration on one task.
type Cell struct {
	Runs []*results.Record
	// Run stands for them: the median, with unsolved runs ranked last, or a wrong one if there is any.
	// It is nil if there are none.
	Run    *results.Record
	Wrong  bool // the answer contradicts the row's truth
	Solved bool // the answer counts
}

// New arranges records, oldest first. Where a task was run again with another text or set-up, the later runs count.
func New(records []*results.Record) *Report {
	r := &Report{}
	columns := r.addColumns(records)
	rows := map[string]*Row{}
	for _, record := range records {
		id := record.Task.ID()
		row := rows[id]
		if row == nil {
			row = &Row{Cells: make([]Cell, len(r.Columns))}
			rows[id], r.Rows = row, append(r.Rows, row)
		}
		row.Task, row.Track = &record.Task, cmp.Or(record.Track, row.Track)
		row.Cells[columns[record.Config.Name]].add(record)
	}
	slices.SortFunc(r.Rows, func(a, b *Row) int {
		return cmp.Or(cmp.Compare(a.Task.Name, b.Task.Name), slices.Compare(a.Task.Flags, b.Task.Flags))
	})
	r.nameRows()
	for _, row := range r.Rows {
		r.judge(row)
	}
	r.addNotes()
	return r
}

// addColumns returns the index of each column's name.
func (r *Report) addColumns(records []*results.Record) map[string]int {
	index := map[string]int{}
	for _, record := range records {
		name := record.Config.Name
		if _, ok := index[name]; !ok {
			index[name], r.Columns = len(r.Columns), append(r.Columns, &Column{Name: name})
		}
		r.Columns[index[name]].Latest = record
	}
	slices.SortStableFunc(r.Columns, func(a, b *Column) int { return a.Latest.Config.Place - b.Latest.Config.Place })
	for i, c := range r.Columns {
		index[c.Name] = i
	}
	return index
}

func (c *Cell) add(record *results.Record) {
	c.Runs = append(slices.DeleteFunc(c.Runs, func(old *results.Record) bool {
		return old.Repeat == record.Repeat || !old.SameSetup(record) || !old.Task.SameText(&record.Task)
	}), record)
}

// nameRows shows flags only where they tell two tasks apart.
func (r *Report) nameRows() {
	if len(r.Rows) == 0 {
		return
	}
	shared := results.SharedFolder(r.Rows[0].Task.Name, r.Rows[len(r.Rows)-1].Task.Name)
	for i, row := range r.Rows {
		row.Name, row.Family = row.Task.Name[len(shared):], "."
		if family, _, ok := strings.Cut(strings.TrimPrefix(row.Name, "/"), "/"); ok {
			row.Family = family
		}
		twin := func(k int) bool { return k >= 0 && k < len(r.Rows) && r.Rows[k].Task.Name == row.Task.Name }
		if len(row.Task.Flags) > 0 && (twin(i-1) || twin(i+1)) {
			row.Name += " (" + strings.Join(row.Task.Flags, " ") + ")"
		}
	}
}

func (r *Report) addNotes() {
	var missing, mixed, unsteady []string
	limits, processors := map[results.Limits]bool{}, map[string]bool{}
	for i, column := range r.Columns {
		var lacks, mixes, varies bool
		for _, row := range r.Rows {
			cell := row.Cells[i]
			lacks = lacks || cell.Run == nil
			for _, run := range cell.Runs {
				mixes, varies = mixes || !run.SameSetup(column.Latest), varies || run.Status != cell.Run.Status
				limits[run.Limits], processors[run.Machine.CPU] = true, true
			}
		}
		missing, mixed, unsteady = appendIf(lacks, missing, column.Name), appendIf(mixes, mixed, column.Name), appendIf(varies, unsteady, column.Name)
	}
	r.Notes = appendIf(len(r.Rows) == 0, r.Notes, "There are no results.")
	r.Notes = appendIf(missing != nil, r.Notes, "Some tasks have not been run with: "+strings.Join(missing, ", ")+".")
	r.Notes = appendIf(mixed != nil, r.Notes, "Runs with different flags, limits or builds are mixed in: "+strings.Join(mixed, ", ")+".")
	r.Notes = appendIf(unsteady != nil, r.Notes, "Some repeats ended differently from each other in: "+strings.Join(unsteady, ", ")+".")
	r.Notes = appendIf(len(limits) > 1, r.Notes, "Not all runs had the same limits.")
	r.Notes = appendIf(len(processors) > 1, r.Notes, "Not all runs had the same kind of processor.")
}

func appendIf(condition bool, list []string, item string) []string {
	if condition {
		return append(list, item)
	}
	return list
}
