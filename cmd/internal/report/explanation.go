package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"bicorn/bridge"
	"bicorn/cmd/internal/analysis"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
)

// maxColumn keeps a long formula from pushing the others' remarks to the right.
const maxColumn = 56

// An Explanation is what "bicorn explain" found.
type Explanation struct {
	Version     int                `json:"version"`
	File        string             `json:"file"`
	Result      verdict.Result     `json:"result"`
	Points      []bridge.Point     `json:"points"`
	Cycles      []Check            `json:"cycles,omitempty"` // for termination, or the one formula
	Hints       []Hint             `json:"hints,omitempty"`
	Undefined   []Diagnostic       `json:"diagnostics,omitempty"` // what is undefined whenever it is reached
	Warnings    []analysis.Warning `json:"warnings,omitempty"`
	Assumptions []string           `json:"assumptions,omitempty"`
	Incomplete  bool               `json:"incomplete,omitempty"` // the time ran out before the last point
	// SMT adds the query of each sequent to the text.
	SMT bool `json:"-"`
	// WithoutRuns leaves counterexamples out of the text.
	WithoutRuns bool `json:"-"`

	program *cfg.Program
	command []string
	found   *Verification
}

// NewExplanation lays out the points behind r, with the loops and recursions that start on a line, or all for line 0.
func NewExplanation(r *bridge.Report, points []bridge.Point, line int, command []string) *Explanation {
	p, found := r.Program, layOut(r, command)
	return &Explanation{
		Version: 1, File: found.File, Result: r.Result, Points: points, Hints: found.Hints, Warnings: append(analysis.Warnings(p), vacuityWarnings(r)...), Assumptions: p.Assumptions,
		Cycles: slices.DeleteFunc(found.Checks, func(c Check) bool {
			return c.Temporal == nil && (c.Termination == nil || line != 0 && line != c.OwnLine())
		}),
		Undefined: slices.DeleteFunc(found.Diagnostics, func(d Diagnostic) bool { return !d.stops }),
		program:   p, command: command, found: found,
	}
}

// PrintPoints writes the cycles and the points, each followed by an empty line.
func (x *Explanation) PrintPoints(out terminal.Printer) {
	for _, c := range x.Cycles {
		x.found.printCheck(out, c, paint(out, c.Verdict), c.Condition)
		out.Printf("\n")
	}
	w := &writer{Explanation: x, out: out}
	for _, point := range x.Points {
		if len(point.Checks) == 0 {
			out.Printf("%s: facts in %s\n", point.From(x.File), point.Procedure)
			w.paths(point.Paths, nil)
		}
		for _, c := range point.Checks {
			w.obligation(point, c)
		}
	}
}

// Print writes the cycles and the points, and then what holds of them all.
func (x *Explanation) Print(out terminal.Printer) {
	x.PrintPoints(out)
	for _, h := range x.Hints {
		if !h.Proved {
			headline(out, x.File, h.Pos, out.Paint(terminal.Open, "warning"), terminal.Plain(h.Warning()))
		}
	}
	for _, d := range x.Undefined {
		headline(out, x.File, d.Pos, out.Paint(terminal.Open, d.Severity), terminal.Plain(d.Message))
	}
	printWarnings(out, x.Warnings)
	printEach(out, "assumed", x.Assumptions)
	switch {
	case x.Incomplete:
		out.Printf("The time ran out, so some points are left out: raise --timeout, or name a line.\n")
	case len(x.Points)+len(x.Cycles) == 0 && len(x.program.Obligations()) > 0:
		out.Printf("All checks hold. Name a line, as in %s:3, to see why its own do.\n", x.File)
	case len(x.Points)+len(x.Cycles) == 0:
		out.Printf("%s has no checks. Name a line, as in %[1]s:3, to see the facts known there.\n", x.File)
	}
	out.Printf("%s: %s\n", x.File, x.Result)
}

// A writer collects rows of a text and a remark, and aligns the remarks of each paragraph.
type writer struct {
	*Explanation
	out  terminal.Printer
	rows [][2]string
}

func (w *writer) row(text, remark string) { w.rows = append(w.rows, [2]string{text, remark}) }

func (w *writer) endParagraph() {
	width := 0
	for _, row := range w.rows {
		if n := utf8.RuneCountInString(row[0]); row[1] != "" && n <= maxColumn {
			width = max(width, n)
		}
	}
	for _, row := range w.rows {
		if row[1] == "" {
			w.out.Printf("%s\n", row[0])
		} else {
			w.out.Printf("%-*s   %s\n", width, row[0], w.out.Paint(terminal.Faint, row[1]))
		}
	}
	w.out.Printf("\n")
	w.rows = nil
}

func joinPresent(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), separator)
}

func (w *writer) obligation(point bridge.Point, c bridge.Obligation) {
	if w.WithoutRuns {
		c.Counterexample = nil
	}
	label, remark := "hint", point.When
	if c.Verdict != "" {
		label, remark = paint(w.out, c.Verdict), joinPresent(": ", point.When, c.Engine, c.Reason)
	}
	if remark != "" {
		remark = "  (" + remark + ")"
	}
	w.out.Printf("%s: %s %s%s\n", c.From(w.File), label, terminal.Plain(w.phrase(c)), remark)
	w.paths(point.Paths, &c)
	isOpen := func(s bridge.Sequent) bool { return s.Status != "valid" }
	if w.program.UsesMemory && c.Verdict.Holds() && slices.ContainsFunc(c.Sequents, isOpen) {
		w.out.Printf("  The proof knows more of memory than these facts say.\n\n")
	} else if slices.Contains(byCases, c.Engine) && c.Verdict.Holds() && slices.ContainsFunc(c.Sequents, isOpen) {
		w.out.Printf("  The proof keeps apart cases that these facts merge. Its certificate has them.\n\n")
	}
	if c.Counterexample != nil {
		w.out.Printf("  A run that violates it:\n")
		newCounterexample(w.program, c.Counterexample, w.command, c.Place).Print(w.out)
		w.out.Printf("\n")
	}
}

// phrase names the fault if c is the check of an operation.
func (w *writer) phrase(c bridge.Obligation) string {
	for _, check := range w.program.Checks {
		if check.Pos == c.Pos && w.program.Place(check) == c.Place && property.Named(w.program.Property).Pervasive {
			return analysis.QuestionOf(w.program, check).Phrase(c.Verdict, check.Text)
		}
	}
	return c.Condition
}

func (w *writer) paths(paths []bridge.Path, c *bridge.Obligation) {
	if len(paths) == 0 {
		w.row("    No path leads here.", "")
		w.endParagraph()
	}
	for i, path := range paths {
		w.caption(i, paths)
		for j, f := range path.Facts {
			mark := "    "
			if c != nil && slices.Contains(c.Sequents[i].Needed, j) {
				mark = "  * "
			}
			w.fact(mark, "    ", f)
		}
		if c != nil {
			w.sequent(c.Sequents[i], c.Counterexample == nil)
		} else if len(path.Facts) == 0 {
			w.row("    Nothing is known.", "")
		}
		w.endParagraph()
	}
}

func (w *writer) caption(i int, paths []bridge.Path) {
	var number, infeasible string
	if len(paths) > 1 {
		number = fmt.Sprintf("Path %d of %d.", i+1, len(paths))
	}
	if paths[i].Infeasible {
		infeasible = "No run takes this path."
	}
	if caption := joinPresent(" ", number, infeasible); caption != "" {
		w.row("  "+caption, "")
	}
}

// fact starts its first row with lead, and any others with indent.
func (w *writer) fact(lead, indent string, f bridge.Fact) {
	remark := fmt.Sprintf("%-6s %s", f.Pos, joinPresent(" of ", f.Kind, f.Callee))
	if f.Engine != "" {
		remark += " [" + f.Engine + "]"
	}
	if f.Cases == nil {
		w.row(lead+f.Text, remark)
		return
	}
	w.row(lead+"one of", remark)
	for _, facts := range f.Cases {
		if len(facts) == 0 {
			w.row(indent+"| true", "")
		}
		bar := "| "
		for _, inner := range facts {
			w.fact(indent+bar, indent+"  ", inner)
			bar = "  "
		}
	}
}

func (w *writer) sequent(s bridge.Sequent, withState bool) {
	outcome := map[string]string{"valid": "valid", "invalid": "does not follow", "unknown": "undecided"}[string(s.Status)]
	if len(s.Needed) > 0 {
		outcome += ", by the facts marked *"
	}
	w.row("  ⊢ "+s.Claim, outcome)
	if len(s.State) > 0 && withState {
		var values []string
		for _, v := range s.State {
			values = append(values, v.Name+" = "+v.Value.String())
		}
		w.row("  A state that the facts allow and the claim forbids:", "")
		w.row("    "+strings.Join(values, ", "), "")
	}
	if w.SMT {
		w.row("\n"+strings.TrimSpace(s.SMT), "")
	}
}

// byCases lists the engines whose proofs leave no invariants at the cut points of the source.
var byCases = []string{"control states", "paths", "merged paths", "the only run"}
