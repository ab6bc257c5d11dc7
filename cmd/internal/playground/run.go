package playground

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bicorn/cmd/internal/report"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/internal/source"
	"bicorn/logic/num"
)

// The bounds on what a run shows: steps at each of its ends, inputs, and variables at a step.
const (
	endSteps  = 500
	maxInputs = 100
	maxValues = 100
)

// A run is a counterexample, statement by statement. A long one lacks its middle.
type run struct {
	Initial []value   `json:"initial"`
	Inputs  []num.Int `json:"inputs"` // the first hundred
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
}

type value struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// runOf returns the counterexample of c, or nil if it cannot be followed before ctx ends.
func runOf(ctx context.Context, p *cfg.Program, c report.Check) *run {
	switch x := c.Counterexample; {
	case p.Threads:
		return interleaving(x)
	case x.Inputs == nil:
		return nil
	case c.Termination != nil:
		return stepThrough(ctx, p, x.Options(p), c.Pos, "never ends: stays within "+c.Termination.Recurrence.Set)
	default:
		return stepThrough(ctx, p, x.Options(p), c.Pos, "fails: "+c.Condition)
	}
}

// interleaving returns the trace of c as a run whose steps show what they read or set.
func interleaving(c *report.Counterexample) *run {
	r := newRun(c.Choices())
	r.Effects = true
	for i, s := range frontend.Shorten(c.Trace, 2*endSteps) {
		shown := step{Pos: s.Pos, Number: i + 1, Text: s.Text, Stack: []string{}, Values: []value{}}
		if s.Thread > 0 {
			thread := fmt.Sprint("thread ", s.Thread)
			shown.Text, shown.Stack = thread+": "+s.Text, []string{thread}
		}
		for _, v := range s.Values {
			shown.Values = append(shown.Values, value{v.Name, v.String()})
		}
		r.Steps = append(r.Steps, shown)
	}
	return r
}

// stepThrough returns the run of o with a last step at pos, or nil if it ends other than by o.Until, by o.MaxSteps or at a guard.
func stepThrough(ctx context.Context, p *cfg.Program, o frontend.RunOptions, pos source.Pos, last string) *run {
	machine, total, choices := frontend.NewMachine(p), 0, o.Choices
	each := func(visit func(number int)) bool {
		total = 0
		o.Observe = func(*cfg.Edge, *frontend.Machine) bool {
			if machine.Node().Is(cfg.Statement | cfg.SourceLoop) {
				total++
				visit(total)
			}
			return true
		}
		end := machine.Run(ctx, o).End
		return end == frontend.Stopped || end == frontend.OutOfSteps || end == frontend.Halted
	}
	if !each(func(int) {}) {
		return nil
	}
	r := newRun(choices)
	tail := total - endSteps
	if !each(func(number int) {
		if pos := machine.Node().Pos; number <= endSteps || number > tail {
			r.Steps = append(r.Steps, stepAt(p, machine, number, pos, statementAt(p.File, pos)))
		}
	}) {
		return nil
	}
	r.Steps = append(r.Steps, stepAt(p, machine, total+1, pos, last))
	return r
}

func newRun(choices cfg.Choices) *run {
	r := &run{Initial: []value{}, Inputs: append([]num.Int{}, choices.Inputs[:min(len(choices.Inputs), maxInputs)]...)}
	for _, name := range slices.Sorted(maps.Keys(choices.Initial)) {
		r.Initial = append(r.Initial, value{name, choices.Initial[name].String()})
	}
	return r
}

func stepAt(p *cfg.Program, m *frontend.Machine, number int, pos source.Pos, text string) step {
	const maxStack = 12
	calls, n := m.Calls(), m.Node()
	s := step{Pos: pos, Number: number, Text: text, Depth: len(calls), Values: []value{}}
	for _, call := range calls[max(len(calls)-maxStack, 0):] {
		s.Stack = append(s.Stack, call.From.Proc.Name)
	}
	s.Stack = append(s.Stack, n.Proc.Name)
	vars := slices.Concat(n.Proc.Locals, p.Globals)
	if len(vars) > maxValues {
		vars = p.Live(n)
	}
	for _, v := range vars {
		if !v.Hidden && !v.IsObject && len(s.Values) < maxValues {
			s.Values = append(s.Values, value{v.Name, m.Show(v)})
		}
	}
	return s
}

// statementAt returns the source text from pos to the end of the statement, of its header or of the line.
func statementAt(f *source.File, pos source.Pos) string {
	const maxLength = 120
	var text strings.Builder
	column, depth := 0, 0
	for _, r := range f.Line(pos.Line) {
		if column++; column < pos.Column {
			continue
		}
		if r == '{' || text.Len() > maxLength {
			break
		}
		text.WriteRune(r)
		switch r {
		case '(':
			depth++
		case ')':
			depth--
		}
		if r == ';' && depth <= 0 {
			break
		}
	}
	statement, _, _ := strings.Cut(text.String(), "//")
	return strings.TrimSpace(statement)
}
