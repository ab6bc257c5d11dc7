package report

import (
	"cmp"
	"fmt"
	"slices"
	"text/tabwriter"

	"bicorn/cmd/internal/terminal"
	"bicorn/frontend/verdict"
)

// A Summary counts the checks of any number of reports by file and kind.
type Summary struct {
	Version int    `json:"version"`
	Rows    []*Row `json:"summary"`

	index map[[2]string]*Row
}

// A Row counts the checks of one kind that are written in one file. Each is in one of the first three
// numbers, and each that does not hold is also in one of the last three.
type Row struct {
	File      string `json:"file"`
	Kind      string `json:"kind"`
	Hold      int    `json:"hold"`
	Violated  int    `json:"violated"`
	Open      int    `json:"open"`
	Waived    int    `json:"waived"`
	Baselined int    `json:"baselined"`
	New       int    `json:"new"`
}

// NewSummary returns an empty summary.
func NewSummary() *Summary { return &Summary{Version: 1, Rows: []*Row{}, index: map[[2]string]*Row{}} }

// Add counts the checks and the diagnostics of r.
func (s *Summary) Add(r *Verification) {
	for _, checks := range [][]Check{r.Checks, r.SafeDivisors} {
		for i := range checks {
			s.row(&checks[i]).count(&checks[i])
		}
	}
	for _, d := range r.Diagnostics {
		s.row(&d.Check).count(&d.Check)
	}
	slices.SortFunc(s.Rows, func(a, b *Row) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Kind, b.Kind)) })
}

func (s *Summary) row(c *Check) *Row {
	key := [2]string{c.Shown().File, c.Kind}
	if s.index[key] == nil {
		s.index[key] = &Row{File: key[0], Kind: key[1]}
		s.Rows = append(s.Rows, s.index[key])
	}
	return s.index[key]
}

func (r *Row) count(c *Check) {
	switch {
	case c.Verdict.Holds():
		r.Hold++
		return
	case c.Verdict == verdict.Violated:
		r.Violated++
	default:
		r.Open++
	}
	switch {
	case c.Suppression == nil:
		r.New++
	case c.Suppression.Kind == ByWaiver:
		r.Waived++
	default:
		r.Baselined++
	}
}

// Print writes the summary as a table, with the totals last.
func (s *Summary) Print(out terminal.Printer) {
	table, totals := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0), [6]int{}
	line := func(file, kind string, n [6]int) {
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%d\t%d\t%d\t%d\n", terminal.Plain(file), kind, n[0], n[1], n[2], n[3], n[4], n[5])
	}
	fmt.Fprint(table, "\nFile\tKind\tHold\tViolated\tOpen\tWaived\tBaselined\tNew\n")
	for _, r := range s.Rows {
		counts := [6]int{r.Hold, r.Violated, r.Open, r.Waived, r.Baselined, r.New}
		for i, n := range counts {
			totals[i] += n
		}
		line(r.File, r.Kind, counts)
	}
	line("total", "", totals)
	_ = table.Flush() // the printer keeps its own errors
}
