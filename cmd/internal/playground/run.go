package playground

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bicorn/cmd/internal/analysis"
	"bicorn/cmd/internal/report"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/internal/source"
	"bicorn/logic/num"
)

// The bounds on what a run shows: steps at each of its ends, inputs, and variables and cells at a step.
const (
	endSteps  = 500
	maxInputs = 100
	maxValues = 100
	maxCells  = 40
)

// A run is a counterexample, statement by statement. A long one lacks its middle.
type run struct {
	Initial []value   `json:"initial"`
	Inputs  []num.Int `json:"inputs"` // the first hundred
	Reads   []input   `json:"reads"`  // those of them that the program names, with their places
	Steps   []step    `json:"steps"`
	// Effects says that a step has the values that it reads or sets, and not the state before it.
	Effects bool `json:"effects,omitempty"`
}

// A step is a statement that a run executes, with the state before it. The last is the failing check.
type step struct {
	source.Pos
	Number int      `json:"number"` // from 1
	Text   string   `json:"text"`
	Stack  []string `json:"stack"` // the innermost procedures, outermost first
	Depth  int      `json:"depth"` // the calls in progress
	Values []value  `json:"values"`
	Memory []value  `json:"memory,omitempty"` // the cells that the run has set and that are still alive
}

// An input is a value that a run chooses, and where the program takes it.
type input struct {
	source.Pos
	value
}

type value struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// runOf returns the counterexample of c, or nil if it cannot be followed before ctx ends.
func runOf(ctx context.Context, p *cfg.Program, c report.Check) *run {
	x := c.Counterexample
	switch {
	case p.Threads:
		return interleaving(p, x)
	case x.Inputs == nil:
		return nil
	case c.Temporal != nil:
		last := map[string]string{"ends": "the last state lasts for ever", "prefix": "whatever follows", "endless": "the run goes round for ever"}[c.Temporal.Run]
		return stepThrough(ctx, p, x.Options(p), source.Pos{}, "breaks the formula: "+last)
	case c.Termination != nil:
		return stepThrough(ctx, p, x.Options(p), c.Pos, "never ends: stays within "+c.Termination.Recurrence.Set)
	}
	last := c.Condition
	if _, isOperation := c.Fault(); isOperation && len(x.Trace) > 0 {
		last = x.Trace[len(x.Trace)-1].Text // which tells the cause
	}
	return stepThrough(ctx, p, x.Options(p), c.Pos, "fails: "+last)
}

// interleaving returns the trace of c as a run whose steps show what they read or set.
func interleaving(p *cfg.Program, c *report.Counterexample) *run {
	names := analysis.SourceNames(p)
	r := newRun(c.Choices(), names)
	r.Effects = true
	for i, s := range frontend.Shorten(c.Trace, 2*endSteps) {
		shown := step{Pos: s.Pos, Number: i + 1, Text: names.Replace(s.Text), Stack: []string{}, Values: []value{}}
		if s.Thread > 0 {
			thread := fmt.Sprint("thread ", s.Thread)
			shown.Text, shown.Stack = thread+": "+shown.Text, []string{thread}
		}
		for _, v := range s.Values {
			shown.Values = append(shown.Values, value{names.Replace(v.Name), v.String()})
		}
		if s.Kind == "input" && len(shown.Values) > 0 {
			r.Reads = append(r.Reads, input{s.Pos, shown.Values[0]})
		}
		r.Steps = append(r.Steps, shown)
	}
	return r
}

// stepThrough returns the run of o with a last step at pos, or where the run is if that is no place. It returns nil if the run is cut short.
func stepThrough(ctx context.Context, p *cfg.Program, o frontend.RunOptions, pos source.Pos, last string) *run {
	w := &watcher{program: p, machine: frontend.NewMachine(p), names: analysis.SourceNames(p)}
	total := 0
	each := func(observe func(taken *cfg.Edge, startsStep bool)) bool {
		total = 0
		o.Observe = func(taken *cfg.Edge, m *frontend.Machine) bool {
			startsStep := m.Node().Is(cfg.Statement|cfg.SourceLoop) && !m.Node().Proc.Model
			if startsStep {
				total++
			}
			observe(taken, startsStep)
			return true
		}
		end := w.machine.Run(ctx, o).End
		return end == frontend.Stopped || end == frontend.OutOfSteps || end == frontend.Halted || end == frontend.Finished
	}
	if !each(func(*cfg.Edge, bool) {}) {
		return nil
	}
	r, tail := newRun(o.Choices, w.names), total-endSteps
	if !each(func(taken *cfg.Edge, startsStep bool) {
		shown := total <= endSteps || total > tail
		if w.note(taken, shown); shown && startsStep {
			at := w.machine.Node().Pos
			r.Steps = append(r.Steps, w.step(total, at, statementAt(p.File, at)))
		}
	}) {
		return nil
	}
	pos = cmp.Or(pos, w.machine.Node().Pos)
	r.Reads, r.Steps = append(r.Reads, w.inputs...), append(r.Steps, w.step(total+1, pos, w.names.Replace(last)))
	return r
}

func newRun(choices cfg.Choices, names *strings.Replacer) *run {
	r := &run{Initial: []value{}, Reads: []input{}, Inputs: append([]num.Int{}, choices.Inputs[:min(len(choices.Inputs), maxInputs)]...)}
	for _, name := range slices.Sorted(maps.Keys(choices.Initial)) {
		r.Initial = append(r.Initial, value{names.Replace(name), choices.Initial[name].String()})
	}
	return r
}

// statementAt returns the source text from pos to the end of the statement, of its header or of the line.
func statementAt(f *source.File, pos source.Pos) string {
	text := f.Phrase(pos)
	if strings.HasPrefix(f.Phrase(pos.After(text)), ";") {
		text += ";"
	}
	return terminal.Plain(text)
}
