package report

import (
	"cmp"
	"fmt"

	"bicorn/bridge"
	"bicorn/cmd/internal/analysis"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend/verdict"
)

// The kinds of claim in a triage.
const (
	alarm   = "alarm"
	silence = "silence" // a sound analyzer's, about an operation
)

// NewTriage lays out t as a review.
func NewTriage(t *bridge.TriageReport, command Replayer) *Review {
	file := t.Graphs[0].File
	out := &Review{Version: 1, File: file.Name, Claims: []Claim{}, Assumptions: analysis.Assumptions(t.Graphs...), source: file, isTriage: true}
	for _, r := range t.Rulings {
		c := Claim{Pos: r.Start, File: r.File, Kind: alarm, Alarms: r.Messages, Claimed: verdict.Unknown, Status: r.Status, Reason: r.Reason}
		if r.Messages == nil {
			c.Kind, c.Claimed = silence, verdict.Proved
		}
		if r.Program != nil {
			check := NewCheck(r.Program, r.Finding, command(r.Program))
			c.Fault, c.Condition, c.Actual, c.Engine, c.Counterexample = check.Kind, check.Condition, check.Verdict, check.Engine, check.Counterexample
			c.phrase = check.Phrase(check.Verdict, check.Condition)
		}
		out.add(c)
	}
	return out
}

// printTriage writes each alarm with its ruling, the silences that are not confirmed, and one line that sums up.
func (r *Review) printTriage(out terminal.Printer) {
	counts := map[string]map[bridge.Status]int{alarm: {}, silence: {}}
	for _, c := range r.Claims {
		if counts[c.Kind][c.Status]++; c.Status == bridge.Confirmed {
			continue
		}
		label, at := out.Paint(colours[c.Status], string(c.Status)), fmt.Sprintf("%s:%d", terminal.Plain(cmp.Or(c.File, r.File)), c.Line)
		if c.Column > 0 {
			at += fmt.Sprint(":", c.Column)
		}
		for _, message := range c.Alarms {
			out.Printf("%s: %s: %s\n", at, label, terminal.Plain(message))
		}
		if c.Kind == silence {
			out.Printf("%s: %s: the line has no alarm\n", at, label)
		}
		if why := cmp.Or(c.Reason, c.Engine); c.Actual != "" {
			out.Printf("%s%s: %s %s\n", indent, c.Actual, terminal.Plain(c.phrase), out.Paint(terminal.Faint, "["+why+"]"))
		} else {
			out.Printf("%s%s\n", indent, why)
		}
		if c.Counterexample != nil {
			c.Counterexample.Print(out)
		}
	}
	printEach(out, "assumed", r.Assumptions)
	a, s := counts[alarm], counts[silence]
	out.Printf("%s: alarms: %d real, %d false, %d open", r.File, a[bridge.Real], a[bridge.False], a[bridge.Open])
	if len(s) > 0 {
		out.Printf("; checks without an alarm: %d confirmed, %d open, %d contradicted", s[bridge.Confirmed], s[bridge.Open], s[bridge.Contradicted])
	}
	out.Printf("\n")
}
