package bridge

import (
	"cmp"
	"context"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"bicorn/bridge/internal/alarms"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
	"bicorn/internal/source"
)

// Alarms is the report of an analyzer of C, which [Triage] rules on.
type Alarms = alarms.Report

// What becomes of an alarm, if it does not stay Open.
const (
	Real  Status = "real"  // a replayed run has the fault
	False Status = "false" // a checked proof says that no run has it
)

// A Triaged is what became of the alarms about one fault of an operation, or of a sound analyzer's silence about one.
type Triaged struct {
	source.Span
	// Messages has that of each alarm, and is empty for a silence.
	Messages []string
	Status   Status
	// Reason says why it is open.
	Reason string
	// Finding is that which settles the status, or keeps it open. It is on a check of Program, unless there is none.
	Finding Finding
	Program *cfg.Program
}

// A TriageReport holds the rulings on the alarms about one program, in order of position.
type TriageReport struct {
	Rulings []Triaged
	Graphs  []*cfg.Program

	reports []*Report
}

// WriteCertificate writes an SMT-LIB script with the proofs that the rulings rest on.
func (t *TriageReport) WriteCertificate(w io.Writer) error { return WriteCertificates(w, t.reports) }

// TriageProperties returns those under which a program must be read for a report.
func TriageProperties(r *Alarms) []string {
	names := []string{property.NoUB}
	if r.Sound {
		names = append(names, property.Assertions)
	}
	for _, a := range r.Alarms {
		if name := a.Property(); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Triage rules on each alarm of r, and on each check of which a sound analyzer says nothing.
// The graphs are those of one program under the TriageProperties, from any number of entries.
func Triage(ctx context.Context, graphs []*cfg.Program, r *Alarms, o VerifyOptions) (*TriageReport, error) {
	fitted, silent, err := r.Fit(graphs)
	if err != nil {
		return nil, err
	}
	t, wanted := &triage{fitted: fitted, found: map[*cfg.Check]Triaged{}, subjects: map[*cfg.Check][]string{}}, setOf(silent)
	for _, a := range fitted {
		for _, c := range a.Checks {
			wanted[c] = true
			if !slices.Contains(t.subjects[c], a.Subject()) {
				t.subjects[c] = append(t.subjects[c], a.Subject())
			}
		}
	}
	var asked []*cfg.Program
	for _, p := range graphs {
		if checks := slices.DeleteFunc(slices.Clone(p.Checks), func(c *cfg.Check) bool { return !wanted[c] }); len(checks) > 0 {
			asked, o.Checks = append(asked, p), append(o.Checks, checks...)
		}
	}
	reports, err := Verify(ctx, asked, o)
	if err != nil {
		return nil, err
	}
	for _, report := range reports {
		for _, f := range report.Findings {
			t.found[f.Check] = Triaged{Span: alarms.Written(report.Program, f.Check), Finding: f, Program: report.Program}
		}
	}
	rulings := append(t.ruleAlarms(), t.ruleSilences(silent)...)
	slices.SortStableFunc(rulings, func(a, b Triaged) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Start.Line-b.Start.Line) })
	return &TriageReport{Rulings: rulings, Graphs: graphs, reports: reports}, nil
}

type triage struct {
	fitted   []alarms.Fitted
	found    map[*cfg.Check]Triaged
	subjects map[*cfg.Check][]string // of the alarms that could mean each check
}

// gravest returns the finding that tells most against checks, with the given status if it has a run or all of them hold.
func (t *triage) gravest(checks []*cfg.Check, violated, holds Status) Triaged {
	r := t.found[slices.MaxFunc(checks, func(a, b *cfg.Check) int {
		return t.found[a].Finding.Verdict.Gravity() - t.found[b].Finding.Verdict.Gravity()
	})]
	switch f := r.Finding; {
	case f.Verdict == verdict.Violated:
		r.Status = violated
	case f.Verdict.Holds() && len(r.Program.Unread) > 0:
		r.Status, r.Reason = Open, "the proof leaves out a unit that could not be read: "+r.Program.Unread[0].Fault.Error()
	case f.Verdict.Holds():
		r.Status = holds
	default:
		r.Status, r.Reason = Open, f.Reason
	}
	return r
}

// ruleAlarms rules once on alarms that mean the same checks, such as those on the two bounds of a sum.
func (t *triage) ruleAlarms() (rulings []Triaged) {
	first := map[line][]int{} // the alarms that have a ruling of their own
	place := map[int]int{}    // of that ruling
	for i, a := range t.fitted {
		here := line{a.File, a.Start.Line}
		k := slices.IndexFunc(first[here], func(j int) bool {
			b := t.fitted[j]
			return slices.Equal(a.Checks, b.Checks) && a.Wider == b.Wider && slices.Equal(a.Allocations, b.Allocations) && (a.Checks != nil || a.Message == b.Message)
		})
		if k < 0 {
			first[here], place[i], rulings = append(first[here], i), len(rulings), append(rulings, t.ruleAlarm(a))
		} else if r := &rulings[place[first[here][k]]]; !slices.Contains(r.Messages, a.Message) {
			r.Messages = append(r.Messages, a.Message)
		}
	}
	return rulings
}

type line struct {
	file   string
	number int
}

func (t *triage) ruleAlarm(a alarms.Fitted) Triaged {
	r, checks := Triaged{Status: Open, Reason: a.Why}, a.Checks
	if a.Property() == property.MemSafety {
		checks = slices.DeleteFunc(slices.Clone(checks), func(c *cfg.Check) bool { return losesOther(t.found[c], a.Allocations) })
	}
	if len(checks) > 0 {
		r = t.gravest(checks, Real, False)
	}
	switch {
	case r.Status != Real && len(checks) < len(a.Checks):
		r = Triaged{Status: Open, Reason: "a run loses another block first"}
	case r.Status == Real && a.Property() != property.MemSafety && len(t.subjects[r.Finding.Check]) > 1 && !t.allViolated(checks):
		r.Status, r.Reason = Open, "a run has this fault here, but the report does not say which of its alarms means this operation"
	case r.Status == False && a.Wider != "":
		r.Status, r.Reason = Open, "Bicorn's checks hold, but the alarm also covers "+a.Wider
	}
	r.Span, r.Messages = a.Span, []string{a.Message}
	return r
}

// allViolated reports whether each operation among checks has a run.
func (t *triage) allViolated(checks []*cfg.Check) bool {
	violated := map[operation]bool{}
	for _, c := range checks {
		key := operation{Span: t.found[c].Span, text: c.Text}
		violated[key] = violated[key] || t.found[c].Finding.Verdict == verdict.Violated
	}
	return !slices.Contains(slices.Collect(maps.Values(violated)), false)
}

// An operation is what checks from several entries, or within one call of the library, have in common.
type operation struct {
	source.Span
	kind cfg.CheckKind
	text string
}

// allocationPattern finds the line in what the interpreter says of a lost block.
var allocationPattern = regexp.MustCompile(`allocated at (?:\S+:)?(\d+):\d+`)

// losesOther reports whether r has a run, and none of the blocks that it loses comes from one of lines.
func losesOther(r Triaged, lines []int) bool {
	run := r.Finding.Counterexample
	if run == nil {
		return false
	}
	if len(run.Trace) > 0 {
		for _, m := range allocationPattern.FindAllStringSubmatch(run.Trace[len(run.Trace)-1].Text, -1) {
			if n, _ := strconv.Atoi(m[1]); slices.Contains(lines, n) {
				return false
			}
		}
	}
	return true
}

// ruleSilences rules once on the checks that read alike, such as those of one operation from several entries.
func (t *triage) ruleSilences(silent []*cfg.Check) (rulings []Triaged) {
	var order []operation
	checks := map[operation][]*cfg.Check{}
	for _, c := range silent {
		key := operation{t.found[c].Span, c.Kind, c.Text}
		if checks[key] = append(checks[key], c); len(checks[key]) == 1 {
			order = append(order, key)
		}
	}
	for _, key := range order {
		r := t.gravest(checks[key], Contradicted, Confirmed)
		if r.Status == Contradicted {
			if a := t.excuse(r); a != nil {
				r.Status, r.Reason = Open, "a run violates it, but may have met the alarm on line "+strconv.Itoa(a.Start.Line)+" before"
			}
		}
		rulings = append(rulings, r)
	}
	return rulings
}

// excuse returns an alarm that the run of r may meet, and at which only the analyzer would end that run.
// Its silence about what follows claims nothing of such a run.
func (t *triage) excuse(r Triaged) *alarms.Fitted {
	passed := map[line]bool{}
	frontend.Run(context.Background(), r.Program, frontend.RunOptions{
		Choices: r.Finding.Counterexample.Choices(), Until: r.Finding.Check, MaxSteps: excuseSteps,
		Observe: func(e *cfg.Edge, _ *frontend.Machine) bool {
			if e != nil {
				file, at := e.Pos.Shown(r.Program.File.Name)
				passed[line{file, at.Line}] = true
			}
			return true
		},
	})
	for i, a := range t.fitted {
		if a.Wider == "" && a.Checks != nil && a.Property() == property.Named(r.Program.Property).Name || a.LastLine == 0 {
			continue // the run would have ended there for us too, or it is not in the program
		}
		for n := a.Start.Line; n <= a.LastLine; n++ {
			if passed[line{a.File, n}] {
				return &t.fitted[i]
			}
		}
	}
	return nil
}

// excuseSteps is more than any run has that was replayed.
const excuseSteps = 10_000_000
