package report

import (
	"cmp"
	"fmt"
	"strings"

	"bicorn/cmd/internal/analysis"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
	"bicorn/internal/source"
)

const unreadAdvice = "mend that, or do without the unit by --exclude"

// Print writes the report for people. Its last line sums it up.
func (r *Verification) Print(out terminal.Printer) {
	routine, advised := analysis.Routine{}, map[string]bool{}
	for _, c := range r.Checks {
		if c.IsRoutine(c.Verdict) && !r.ListAll {
			routine[c.Kind]++
			continue
		}
		if _, isOperation := c.Fault(); isOperation && advised[c.advice] { // one loop is often in the way of many
			c.Reason, c.advice = strings.TrimSuffix(c.Reason, "; "+c.advice), ""
		}
		advised[c.advice] = true
		r.printCheck(out, c, paint(out, c.Verdict), c.Phrase(c.Verdict, c.Condition))
	}
	for _, d := range r.Diagnostics {
		r.printCheck(out, d.Check, out.Paint(terminal.Open, d.Severity), d.Message)
	}
	printWarnings(out, r.Warnings)
	for _, u := range r.Unread {
		headline(out, u.File, u.Pos, out.Paint(terminal.Bad, "error"), u.Message)
		out.Printf("%s%s is left out, so the result cannot be safe; %s\n", indent, u.Unit, unreadAdvice)
	}
	for _, h := range r.Hints {
		if !h.Proved {
			r.printLine(out, h.Pos, analysis.Place{}, out.Paint(terminal.Open, "warning"), h.Warning(), "")
		}
	}
	for _, i := range r.Invariants {
		out.Printf("%s: invariant at the %s: %s %s\n", i.From(r.File), i.At, i.Condition, out.Paint(terminal.Faint, "["+i.Engine+"]"))
	}
	printEach(out, "assumed", r.Assumptions)
	printEach(out, "note", r.Notes)
	if a := r.Answer; a != nil {
		out.Printf("the answer %s is %s; model: %s\n", a.Claimed, a.Status, a.Model)
	}
	if len(routine) > 0 {
		out.Printf("%s\n", routine)
	}
	out.Printf("%s: %s\n", r.File, r.summary(out))
}

// Warning says that h was not proved.
func (h Hint) Warning() string {
	if h.TimedOut {
		return fmt.Sprintf("this %s hint was not proved in time, and was not used: %s", h.Kind, h.Condition)
	}
	return fmt.Sprintf("this %s hint is not inductive, and was not used: %s", h.Kind, h.Condition)
}

// paint returns a verdict in its colour.
func paint(out terminal.Printer, v verdict.Verdict) string {
	switch {
	case v.Holds():
		return out.Paint(terminal.Good, string(v))
	case v == verdict.Violated:
		return out.Paint(terminal.Bad, string(v))
	}
	return out.Paint(terminal.Open, string(v))
}

// Title returns what to say after the verdict of c, where no heading names the property.
func (c Check) Title() string {
	if c.Property == property.NoOverflow && c.Kind == "overflow" {
		return "no overflow in " + c.Condition
	}
	return c.Phrase(c.Verdict, c.Condition)
}

// Evidence returns the sentences on the ranking of a loop, or on the accesses to a variable.
func (c Check) Evidence() []string {
	switch {
	case c.Termination != nil:
		return c.Termination.Summary
	case c.Temporal != nil:
		return c.Temporal.Summary
	case c.Variable != nil:
		return c.Variable.sentences()
	}
	return nil
}

// headline starts what is said of a position, in the form that editors jump to.
func headline(out terminal.Printer, file string, pos source.Pos, label, text string) {
	out.Printf("%s: %s: %s\n", pos.From(file), label, text)
}

func printWarnings(out terminal.Printer, warnings []analysis.Warning) {
	for _, w := range warnings {
		headline(out, w.File, w.Pos, out.Paint(terminal.Open, "warning"), w.Message)
	}
}

func printEach(out terminal.Printer, label string, sentences []string) {
	for _, sentence := range sentences {
		out.Printf("%s: %s\n", label, sentence)
	}
}

func (r *Verification) printCheck(out terminal.Printer, c Check, label, text string) {
	why, reason, remark := c.Engine, strings.TrimSuffix(c.Reason, "; "+c.advice), c.advice
	if c.Verdict == verdict.Dead {
		reason, remark = "", reason
	}
	if why != "" && reason != "" {
		why += "; whether it is reached: "
	}
	if len(r.Properties) > 1 && c.Kind == "overflow" && c.Property == property.NoOverflow {
		text = "no overflow in " + text
	}
	if s := c.Suppression; s != nil {
		if at := c.Shown(); s.Kind == ByWaiver {
			headline(out, at.File, at.Pos, "waived", terminal.Plain(text)+" "+out.Paint(terminal.Faint, "["+terminal.Plain(s.Reason)+"]"))
		}
		return
	}
	if r.printLine(out, c.Pos, c.Origin, label, text, why+reason); remark != "" {
		out.Printf("%s%s\n", indent, remark)
	}
	if r.printCalls(out, c); c.Callers != "" {
		out.Printf("%sfrom %s, %s\n", indent, c.Entry, terminal.Plain(c.CallersReason))
	}
	for _, line := range c.Evidence() {
		out.Printf("%s%s\n", indent, line)
	}
	if c.Counterexample != nil {
		c.Counterexample.Print(out)
	}
}

// printLine tells of pos, and quotes its line. What comes from a header is shown at its origin.
func (r *Verification) printLine(out terminal.Printer, pos source.Pos, origin analysis.Place, label, text, why string) {
	if why != "" {
		why = " " + out.Paint(terminal.Faint, "["+why+"]")
	}
	shown := cmp.Or(origin, analysis.Place{File: r.File, Pos: pos})
	headline(out, shown.File, shown.Pos, label, terminal.Plain(text)+why)
	out.Quote(r.source, pos)
}

func (r *Verification) summary(out terminal.Printer) string {
	counts := map[verdict.Verdict]int{}
	for _, c := range r.Checks {
		counts[c.Verdict]++
	}
	var parts []string
	for _, v := range []verdict.Verdict{verdict.Proved, verdict.Dead, verdict.Violated, verdict.Refuted, verdict.Unknown} {
		if counts[v] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[v], strings.ToLower(string(v))))
		}
	}
	if parts == nil {
		parts = []string{"there is nothing to check"}
	}
	text := strings.Join(parts, ", ")
	divisors, undefined := 0, 0
	for _, d := range r.Diagnostics {
		if d.stops {
			undefined++
		} else {
			divisors++
		}
	}
	if undefined > 0 {
		text += "; " + terminal.Count(undefined, "operation") + " undefined whenever reached"
	}
	if divisors > 0 {
		text += "; " + terminal.Count(divisors, "divisor") + " may be zero"
	}
	if n := len(r.SafeDivisors); n > 0 {
		text += "; " + terminal.Count(n, "divisor") + " shown safe"
	}
	if n := len(r.Unread); n > 0 {
		text += "; " + terminal.Count(n, "unit") + " not read"
	}
	colour := map[verdict.Result]terminal.Colour{verdict.Safe: terminal.Good, verdict.Unsafe: terminal.Bad, verdict.Undecided: terminal.Open}
	return out.Paint(colour[r.Result], string(r.Result)) + ": " + text + r.suppressions()
}
