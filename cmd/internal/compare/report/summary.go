package report

import (
	"cmp"

	"bicorn/cmd/internal/compare/results"
	"bicorn/frontend/verdict"
)

// virtualBest names the column that takes, on each task, the fastest answer that counts.
const virtualBest = "virtual best"

// A Total sums up a column. Each task with a run is in exactly one of the counts from Proved to Disputed.
type Total struct {
	Name        string  `json:"name"`
	Solved      int     `json:"solved"` // Proved and Refuted together
	Proved      int     `json:"proved"`
	Refuted     int     `json:"refuted"`
	Unknown     int     `json:"unknown"`
	Timeouts    int     `json:"timeouts"`
	OutOfMemory int     `json:"out_of_memory"`
	Crashes     int     `json:"crashes"`
	Rejected    int     `json:"rejected"`
	Empty       int     `json:"nothing_to_check"`
	Wrong       int     `json:"wrong"`
	Disputed    int     `json:"disputed"`
	Unique      int     `json:"unique"`         // solved by no other column
	Checks      int     `json:"checks_decided"` // single checks in programs
	CPU         float64 `json:"cpu_seconds"`    // on the solved tasks
}

// Totals returns the total of each column, and that of the virtual best.
func (r *Report) Totals() (columns []Total, best Total) {
	columns, best = make([]Total, len(r.Columns)), Total{Name: virtualBest}
	for i, c := range r.Columns {
		columns[i].Name = c.Name
	}
	for _, row := range r.Rows {
		solvers, last := 0, 0
		for i := range row.Cells {
			if columns[i].add(&row.Cells[i]); row.Cells[i].Solved {
				solvers, last = solvers+1, i
			}
		}
		if solvers == 1 {
			columns[last].Unique++
		}
		if solvers > 0 {
			best.add(row.best())
		}
	}
	return columns, best
}

// best returns the fastest cell that solves the task, or an empty one.
func (row *Row) best() *Cell {
	best := &Cell{}
	for i := range row.Cells {
		if c := &row.Cells[i]; c.Solved && (!best.Solved || c.Run.CPU < best.Run.CPU) {
			best = c
		}
	}
	return best
}

func (t *Total) add(c *Cell) {
	if c.Run == nil {
		return
	}
	for _, check := range c.Run.Checks {
		if check.Verdict.Holds() || check.Verdict == verdict.Violated {
			t.Checks++
		}
	}
	if c.Solved {
		t.Solved, t.CPU = t.Solved+1, t.CPU+c.Run.CPU
	}
	*t.count(c)++
}

func (t *Total) count(c *Cell) *int {
	switch {
	case c.Wrong:
		return &t.Wrong
	case c.Run.Status.Decided() && !c.Solved:
		return &t.Disputed
	}
	return cmp.Or(map[results.Status]*int{
		results.Proved: &t.Proved, results.Refuted: &t.Refuted, results.Timeout: &t.Timeouts, results.OutOfMemory: &t.OutOfMemory,
		results.Crash: &t.Crashes, results.Rejected: &t.Rejected, results.Empty: &t.Empty,
	}[c.Run.Status], &t.Unknown)
}

// A Summary is the report as --json prints it.
type Summary struct {
	Version       int            `json:"version"`
	Tasks         int            `json:"tasks"`
	Disagreements []Disagreement `json:"disagreements"`
	Configs       []Total        `json:"configs"`
	VirtualBest   Total          `json:"virtual_best"`
	Invariants    []Strength     `json:"invariants"`
	Notes         []string       `json:"notes"`
}

// Summary returns the totals as data.
func (r *Report) Summary() Summary {
	columns, best := r.Totals()
	return Summary{
		Version: 1, Tasks: len(r.Rows), Configs: columns, VirtualBest: best, Notes: append([]string{}, r.Notes...),
		Disagreements: append([]Disagreement{}, r.Disagreements...), Invariants: append([]Strength{}, r.Strengths...),
	}
}
