// Package sequents writes what "bicorn explain" found, for a terminal.
package sequents

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"bicorn/bridge"
	"bicorn/cmd/internal/findings"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend/cfg"
)

// maxColumn keeps a long formula from pushing the others' remarks to the right.
const maxColumn = 56

// Style says what to write besides facts and sequents.
type Style struct {
	File    string
	Program *cfg.Program
	SMT     bool     // the query of each sequent
	Replay  []string // the start of a command that runs the program
}

// A writer collects rows of a text and a remark, and aligns the remarks of each paragraph.
type writer struct {
	Style
	out  terminal.Printer
	rows [][2]string
}

// Print writes points, each followed by an empty line.
func Print(out terminal.Printer, points []bridge.Point, style Style) {
	w := &writer{Style: style, out: out}
	for _, point := range points {
		if len(point.Checks) == 0 {
			out.Printf("%s:%s: facts in %s\n", style.File, point.Pos, point.Procedure)
			w.paths(point.Paths, nil)
		}
		for _, c := range point.Checks {
			w.obligation(point, c)
		}
	}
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
	label, remark := "hint", point.When
	if point.When == "" {
		label, remark = findings.Paint(w.out, c.Verdict), joinPresent(": ", c.Engine, c.Reason)
	}
	if remark != "" {
		remark = "  (" + remark + ")"
	}
	w.out.Printf("%s:%s: %s %s%s\n", w.File, c.Pos, label, terminal.Plain(c.Condition), remark)
	w.paths(point.Paths, &c)
	if c.Counterexample != nil {
		w.out.Printf("  A run that violates it:\n")
		findings.NewCounterexample(w.Program, c.Counterexample, w.Replay, c.Place).Print(w.out)
		w.out.Printf("\n")
	}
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
