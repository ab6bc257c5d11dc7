package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"bicorn/cmd/internal/compare/results"
	"bicorn/frontend/verdict"
	"bicorn/internal/source"
)

// A Disagreement is a set of claims on one task that cannot all be true.
type Disagreement struct {
	Task   string `json:"task"`
	Check  string `json:"check,omitempty"` // the position and condition, if it is about one check
	Claims string `json:"claims"`
}

func (r *Report) judge(row *Row) {
	var runs []*results.Record
	for i := range row.Cells {
		cell := &row.Cells[i]
		cell.Runs = slices.DeleteFunc(cell.Runs, func(run *results.Record) bool { return !run.Task.SameText(row.Task) })
		runs = append(runs, cell.Runs...)
	}
	row.Truth = cmp.Or(row.Task.Expected, certifiedAnswer(runs))
	found := slices.Concat(taskDisagreement(row, runs), checkDisagreements(row, runs))
	row.Disputed, r.Disagreements = len(found) > 0, append(r.Disagreements, found...)
	for i := range row.Cells {
		row.Cells[i].judge(row)
	}
}

// certifiedAnswer returns the answer whose evidence we have checked, unless there are two.
func certifiedAnswer(runs []*results.Record) (answer results.Status) {
	for _, run := range runs {
		if run.Certified || run.Status == results.Empty {
			if answer != "" && answer != claim(run) {
				return ""
			}
			answer = claim(run)
		}
	}
	return answer
}

// claim returns Proved, Refuted or "". With nothing to check nothing can fail, though that earns no credit.
func claim(run *results.Record) results.Status {
	switch {
	case run.Status == results.Empty:
		return results.Proved
	case run.Status.Decided():
		return run.Status
	}
	return ""
}

func (c *Cell) judge(row *Row) {
	if len(c.Runs) == 0 {
		return
	}
	rank := func(run *results.Record) float64 {
		if run.Status.Decided() {
			return run.CPU
		}
		return math.Inf(1)
	}
	slices.SortStableFunc(c.Runs, func(a, b *results.Record) int { return cmp.Compare(rank(a), rank(b)) })
	c.Run = c.Runs[len(c.Runs)/2]
	for _, run := range c.Runs {
		if run.Status.Decided() && row.Truth != "" && run.Status != row.Truth {
			c.Run, c.Wrong = run, true
		}
	}
	// Where the answers conflict and nothing settles it, none of them counts.
	c.Solved = c.Run.Status.Decided() && !c.Wrong && (row.Truth != "" || !row.Disputed)
}

// sides collects who claims what, for one question.
type sides struct{ holds, fails []string }

func (s *sides) add(holds bool, who, what string, certified bool) {
	side := &s.fails
	if holds {
		side = &s.holds
	}
	if certified {
		what += " (certified)"
	}
	if text := who + ": " + what; !slices.Contains(*side, text) {
		*side = append(*side, text)
	}
}

func (s *sides) conflict() bool { return len(s.holds) > 0 && len(s.fails) > 0 }

func (s *sides) String() string {
	return strings.Join(s.holds, ", ") + "; but " + strings.Join(s.fails, ", ")
}

func taskDisagreement(row *Row, runs []*results.Record) (found []Disagreement) {
	var s sides
	if label := row.Task.Expected; label != "" {
		s.add(label == results.Proved, "the label", row.Task.Label(), false)
	}
	for _, run := range runs {
		if c := claim(run); c != "" {
			s.add(c == results.Proved, run.Config.Name, string(run.Status), run.Certified)
		}
		if run.Contradicted {
			found = append(found, Disagreement{Task: row.Name, Claims: run.Config.Name + " contradicts itself: " + run.Reason})
		}
	}
	if s.conflict() {
		found = append(found, Disagreement{Task: row.Name, Claims: s.String()})
	}
	return slices.Compact(found)
}

// checkDisagreements finds checks that one run holds and another has violated. No other verdicts conflict.
func checkDisagreements(row *Row, runs []*results.Record) (found []Disagreement) {
	type place struct {
		pos       source.Pos
		condition string
		nth       int // a macro may put equal checks in one place
	}
	var places []place
	claims := map[place]*sides{}
	for _, run := range runs {
		seen := map[place]int{}
		for _, c := range run.Checks {
			p := place{pos: c.Pos, condition: c.Condition}
			seen[p]++
			if p.nth = seen[p]; c.Verdict.Holds() || c.Verdict == verdict.Violated {
				if claims[p] == nil {
					claims[p], places = &sides{}, append(places, p)
				}
				claims[p].add(c.Verdict.Holds(), run.Config.Name, string(c.Verdict), c.Certified)
			}
		}
	}
	for _, p := range places {
		if claims[p].conflict() {
			found = append(found, Disagreement{row.Name, p.pos.String() + " " + p.condition, claims[p].String()})
		}
	}
	return found
}
