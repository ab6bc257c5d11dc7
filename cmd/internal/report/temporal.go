package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"bicorn/bridge"
	"bicorn/cmd/internal/analysis"
	"bicorn/cmd/internal/replay"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/internal/source"
	"bicorn/logic/num"
)

// maxStates bounds those of a stem or a loop in text.
const maxStates = 12

// A Temporal is the evidence on a formula.
type Temporal struct {
	Atoms []string `json:"atoms"`
	// Cycles has, for a proof, each loop or recursion that a run which breaks the formula would have to stay in.
	Cycles []Refuted `json:"cycles,omitempty"`
	// Run is "ends", "prefix" or "endless" for a violation. Stem has the states of the counterexample, and Loop those of the round that follows.
	Run        string         `json:"run,omitempty"`
	Stem       []bridge.State `json:"stem,omitempty"`
	Loop       []bridge.State `json:"loop,omitempty"`
	Recurrence *Recurrence    `json:"recurrence,omitempty"`
	DependsOn  []Dependence   `json:"depends_on,omitempty"`
	Vacuous    bool           `json:"vacuous,omitempty"`
	// Summary says all that in sentences.
	Summary []string `json:"summary"`
}

// A Refuted is a cycle in which no run stays for ever and satisfies While.
type Refuted struct {
	source.Pos
	While string `json:"while"`
	*Termination
}

// A Dependence is a value that a run chooses.
type Dependence struct {
	source.Pos
	Kind string `json:"kind"` // "input" or "uninitialised"
	Text string `json:"text"`
}

// formulaPos returns where the formula of p stands in its file, or else where its runs start.
func formulaPos(p *cfg.Program) source.Pos {
	if at := p.Formula.Span; at.File == p.File.Name {
		return at.Start
	}
	return p.Main.Pos
}

// vacuityWarnings returns those of reports.
func vacuityWarnings(reports ...*bridge.Report) (all []analysis.Warning) {
	for _, r := range reports {
		if p := r.Program; r.Formula != nil && r.Formula.Vacuity != "" {
			all = append(all, analysis.Warning{File: p.File.Name, Pos: formulaPos(p), Message: p.Formula.Text + " holds vacuously: " + r.Formula.Vacuity})
		}
	}
	return all
}

// newFormula lays out the verdict on a formula as a check. The words of command start one that runs the program.
func newFormula(p *cfg.Program, f *bridge.FormulaFinding, command []string) Check {
	t := &Temporal{Atoms: []string{}, Vacuous: f.Vacuity != "", Summary: []string{}}
	for _, atom := range p.Formula.Atoms {
		t.Atoms = append(t.Atoms, atom.Text)
	}
	out := Check{Pos: formulaPos(p), Question: analysis.QuestionIn(p, "temporal", formulaPos(p)), Condition: p.Formula.Text, Verdict: f.Verdict, Engine: f.Engine,
		Certified: f.Certified(), Reason: f.Reason, Temporal: t}.advised(f.Advice)
	switch v := f.Violation; f.Verdict {
	case verdict.Proved:
		t.addProof(f)
	case verdict.Violated:
		t.addViolation(p, f)
		out.Counterexample = newCounterexample(p, v.Run, append(slices.Clone(command), "--max-steps", strconv.FormatInt(v.Steps, 10)), "")
		out.Counterexample.Steps, out.Counterexample.Formula = v.Steps, p.Formula.Text
	}
	return out
}

func (t *Temporal) addProof(f *bridge.FormulaFinding) {
	said := map[string]bool{}
	for _, c := range f.Cycles {
		if c.Verdict != verdict.Proved || len(c.Ranks) == 0 && c.Engine != "paths" {
			continue
		}
		part := Refuted{c.Pos(), f.Product.State(c.Source(c.Heads[0])).Text, newTermination(c)}
		part.addRanks(c)
		lines := []string{fmt.Sprintf("no run stays in the %s at %s with %s:", part.Kind, part.Pos, part.While)}
		for _, line := range part.Summary {
			lines = append(lines, "  "+line)
		}
		if key := strings.Join(lines, "\n"); !said[key] {
			said[key], t.Cycles, t.Summary = true, append(t.Cycles, part), append(t.Summary, lines...)
		}
	}
	if t.Cycles == nil {
		t.Summary = append(t.Summary, "invariants alone show it")
	} else if strings.Contains(strings.Join(t.Summary, ""), f.Product.Patience.Name) {
		t.Summary = append(t.Summary, f.Product.Patience.Name+" counts down the rounds until the run has met each F once more")
	}
}

func (t *Temporal) addViolation(p *cfg.Program, f *bridge.FormulaFinding) {
	v := f.Violation
	t.Stem, t.Loop = v.Stem, v.Loop
	t.addStates(v.Stem)
	switch {
	case f.Endless != nil:
		t.Run, t.Recurrence = "endless", newRecurrence(f.Endless, f.Product.Patience)
		t.Recurrence.At = newTermination(f.Endless).Kind + " at " + f.Endless.Pos().String()
		t.addLoop(f, v.Inputs)
	case v.Ends != source.Pos{}:
		t.Run, t.Summary = "ends", append(t.Summary, "then the run ends at "+v.Ends.String()+", so that state lasts for ever")
	default:
		t.Run, t.Summary = "prefix", append(t.Summary, "that breaks the formula, whatever follows")
	}
	t.addDependences(p, v)
}

func (t *Temporal) addLoop(f *bridge.FormulaFinding, inputs []num.Int) {
	r, e := t.Recurrence, f.Endless.Endless
	r.Inputs, r.Choices = inputs, slices.DeleteFunc(r.Choices, func(c Choice) bool { return f.Product.Step(c.havoc) == nil })
	text := "then the run comes back to the " + r.At + " for ever"
	if r.Set != "true" {
		text += ", each time with " + r.Set
	}
	t.Summary = append(t.Summary, text)
	if t.Summary = append(t.Summary, r.conditions(e.Period > 0)...); len(t.Loop) == 0 {
		t.Summary = append(t.Summary, "no atom changes in its first round")
	} else {
		t.Summary = append(t.Summary, "its first round goes through these states:")
		t.addStates(t.Loop)
	}
}

func (t *Temporal) addStates(states []bridge.State) {
	var rows [][2]string
	width, skipped := 0, 0
	for i, s := range states {
		if skipped += s.Skipped; i >= maxStates/2 && i < len(states)-maxStates/2 {
			skipped++
			continue
		}
		if skipped > 0 {
			rows, skipped = append(rows, [2]string{"...", terminal.Count(skipped, "more state")}), 0
		}
		var values []string
		for k, holds := range s.Atoms {
			values = append(values, fmt.Sprintf(`"%s" %t`, t.Atoms[k], holds))
		}
		label := "at the start"
		if s.After != "" {
			label = "after " + s.String() + " " + s.After
		}
		rows, width = append(rows, [2]string{label, strings.Join(values, ", ")}), max(width, min(len(label), maxColumn))
	}
	for _, row := range rows {
		t.Summary = append(t.Summary, terminal.Plain(fmt.Sprintf("  %-*s   %s", width, row[0], row[1])))
	}
}

func (t *Temporal) addDependences(p *cfg.Program, v *bridge.Violation) {
	for _, name := range slices.Sorted(maps.Keys(v.Run.Initial)) {
		x := p.Vars[slices.IndexFunc(p.Vars, func(x *cfg.Var) bool { return x.Arbitrary && x.Name == name })]
		t.DependsOn = append(t.DependsOn, Dependence{x.Pos, "uninitialised", name})
		if x.Proc == nil || x.Declared != nil && x.Pos.Line == p.Main.Pos.Line { // defined elsewhere, or an argument
			t.DependsOn[len(t.DependsOn)-1].Kind = "input"
		}
	}
	for _, e := range v.Chosen {
		_, text, _ := strings.Cut(e.Text, " := ")
		d := Dependence{e.Pos, "input", cmp.Or(text, e.Text)}
		if e.Kind == cfg.Memory {
			d.Kind = "uninitialised"
		} else if p.Language == "c" && e.Input == nil && !e.Var.Hidden {
			d.Kind, d.Text = "uninitialised", e.Var.Name
		}
		t.DependsOn = append(t.DependsOn, d)
	}
	var parts []string
	for _, d := range t.DependsOn[:min(len(t.DependsOn), maxStates)] {
		parts = append(parts, fmt.Sprintf("the %s %s at %s", d.Kind, d.Text, d.Pos))
	}
	if parts != nil {
		t.Summary = append(t.Summary, "the run depends on what is chosen for "+terminal.Plain(strings.Join(parts, ", ")))
	}
}

// conditions says which inputs keep a run in the set of r.
func (r *Recurrence) conditions(isLasso bool) (lines []string) {
	if isLasso && len(r.Inputs) > 0 {
		lines = append(lines, "if each round takes the inputs "+replay.FormatInputs(r.Inputs))
	}
	for _, c := range r.Choices {
		text := "if the input at " + c.String() + " is " + c.Value
		if c.isLocal {
			text += ", coming from " + c.From.String() + " and with the values there"
		}
		if !slices.Contains(lines, text) {
			lines = append(lines, text)
		}
	}
	return lines
}
