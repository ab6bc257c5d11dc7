package report

import (
	"context"
	"fmt"

	"bicorn/cmd/internal/compare/results"
	"bicorn/cmd/internal/compare/table"
	"bicorn/logic/smt"
)

// A Strength compares the invariants of two native configurations, over the points that both have recorded.
type Strength struct {
	First          string `json:"first"`
	Second         string `json:"second"`
	FirstStronger  int    `json:"first_stronger"`
	SecondStronger int    `json:"second_stronger"`
	Equal          int    `json:"equal"`
	Incomparable   int    `json:"incomparable"`
	Undecided      int    `json:"undecided"`

	points [][]string // the rows of pointTable
}

// CompareInvariants fills in Strengths. It asks for a solver only if two invariants differ in their text.
func (r *Report) CompareInvariants(ctx context.Context, find func() (*smt.Z3, error)) {
	o := &oracle{ctx: ctx, find: find, known: map[[2]string]smt.Result{}}
	defer o.close()
	for i := range r.Columns {
		for k := i + 1; k < len(r.Columns); k++ {
			s := Strength{First: r.Columns[i].Name, Second: r.Columns[k].Name}
			for _, row := range r.Rows {
				s.addTask(o, row.Name, row.Cells[i].Run, row.Cells[k].Run)
			}
			if len(s.points) > 0 {
				r.Strengths = append(r.Strengths, s)
			}
		}
	}
	if o.err != nil {
		r.Notes = append(r.Notes, fmt.Sprintf("Some invariants were not compared: %v.", o.err))
	}
}

func (s *Strength) addTask(o *oracle, task string, first, second *results.Record) {
	if first == nil || second == nil || len(first.Invariants) == 0 {
		return
	}
	theirs := map[string]results.Invariant{}
	for _, b := range second.Invariants {
		theirs[b.Point] = b
	}
	for _, a := range first.Invariants {
		b, ok := theirs[a.Point]
		if !ok {
			continue
		}
		count, finding := &s.Undecided, "undecided"
		switch [2]smt.Result{o.exceeds(a, b), o.exceeds(b, a)} {
		case [2]smt.Result{smt.Unsat, smt.Unsat}:
			count, finding = &s.Equal, "equal"
		case [2]smt.Result{smt.Unsat, smt.Sat}:
			count, finding = &s.FirstStronger, s.First+" is stronger"
		case [2]smt.Result{smt.Sat, smt.Unsat}:
			count, finding = &s.SecondStronger, s.Second+" is stronger"
		case [2]smt.Result{smt.Sat, smt.Sat}:
			count, finding = &s.Incomparable, "incomparable"
		}
		*count++
		s.points = append(s.points, []string{task, a.Point, s.First, s.Second, finding, a.Formula, b.Formula})
	}
}

func (r *Report) strengthTable() *table.Table {
	t := &table.Table{Title: "Whose invariant is stronger, in points", Text: 2,
		Header: []string{"First", "Second", "First is", "Second is", "Equal", "Incomparable", "Undecided"}}
	for _, s := range r.Strengths {
		t.Rows = append(t.Rows, withNumbers([]string{s.First, s.Second}, s.FirstStronger, s.SecondStronger, s.Equal, s.Incomparable, s.Undecided))
	}
	return t
}

func (r *Report) pointTable() *table.Table {
	t := &table.Table{Title: "Invariants, point by point", Text: 7, Long: true,
		Header: []string{"Task", "Point", "First", "Second", "Finding", "First's invariant", "Second's invariant"}}
	for _, s := range r.Strengths {
		t.Rows = append(t.Rows, s.points...)
	}
	return t
}
