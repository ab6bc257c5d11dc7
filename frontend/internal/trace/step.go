package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/interp"
	"bicorn/frontend/internal/memory"
	"bicorn/internal/source"
	"bicorn/logic/num"
)

// A Kind says what a step stands for.
type Kind string

// The kinds of step.
const (
	Assign  Kind = "assign"
	Write   Kind = "write" // a change to memory; Values is the place that a store sets, or the size of a new block
	Input   Kind = "input"
	Branch  Kind = "branch"
	Call    Kind = "call"    // Values are the parameters
	Return  Kind = "return"  // Values is the target
	Fold    Kind = "fold"    // Count iterations of a loop; Values are those after them
	Gap     Kind = "gap"     // Count steps that are left out; it has no position
	Failure Kind = "failure" // the check that ends the run
)

// A Step is one line of a trace.
type Step struct {
	source.Pos
	Kind   Kind    `json:"kind"`
	Thread int     `json:"thread,omitempty"` // in a program with threads
	Depth  int     `json:"depth"`            // the number of calls in progress
	Text   string  `json:"text"`
	Values []Value `json:"values,omitempty"`
	Count  int64   `json:"count,omitempty"`
	Calls  []Frame `json:"-"` // of a Failure: those in progress
}

// A Frame is a call in the source.
type Frame struct {
	source.Pos
	Caller string `json:"caller"`
	Callee string `json:"callee"`
}

// maxFrames keeps a deep recursion from filling a report.
const maxFrames = 32

// Frames returns the innermost of some calls in progress, but for those that the source does not have.
func Frames(calls []*cfg.Edge) []Frame {
	frames := []Frame{}
	for _, call := range calls[max(len(calls)-maxFrames, 0):] {
		if !call.Callee.Model && call.Pos != call.Callee.Pos {
			frames = append(frames, Frame{call.Pos, call.From.Proc.SourceName(), call.Callee.SourceName()})
		}
	}
	return frames
}

// A Value is that of a variable after a step.
type Value struct {
	Name  string  `json:"name"`
	Value num.Int `json:"value"`
	// Text spells a pointer, of which Value is the offset, or a floating-point number, of which it is the bits.
	Text string `json:"text,omitempty"`
}

// A state is a machine or a world.
type state interface{ Memory() *memory.Memory }

func valueOf(m state, name string, v memory.Pointer, t *cfg.Type) Value {
	if t == nil {
		return Value{Name: name, Value: v.Offset}
	}
	return Value{name, v.Offset, m.Memory().Show(v, t)}
}

// ValueOf returns the present value of a variable.
func ValueOf(m *interp.Machine, v *cfg.Var) Value { return valueOf(m, v.Name, m.Datum(v), v.Type) }

// Accessed returns the place that the Load or Store which m has just taken is about, with its value.
func Accessed(m *interp.Machine, taken *cfg.Edge) Value {
	done := m.Operation()
	return (&event{edge: taken, at: done.At, values: []memory.Pointer{done.Value}}).effect(m)[0]
}

// String returns the value alone.
func (v Value) String() string { return cmp.Or(v.Text, v.Value.String()) }

// Effect returns the values of s as "x = 1, y = 2".
func (s Step) Effect() string {
	parts := make([]string, len(s.Values))
	for i, v := range s.Values {
		parts[i] = v.Name + " = " + v.String()
	}
	return strings.Join(parts, ", ")
}

// Shorten returns at most limit steps, with a gap for those from the middle that it leaves out.
func Shorten(steps []Step, limit int) []Step {
	if len(steps) <= limit {
		return steps
	}
	head, tail := limit/3, len(steps)-(limit-limit/3-1)
	var count int64
	for _, s := range steps[head:tail] {
		if count++; s.Kind == Gap {
			count += s.Count - 1
		}
	}
	return slices.Concat(steps[:head], []Step{gap(count)}, steps[tail:])
}

func gap(count int64) Step {
	return Step{Kind: Gap, Count: count, Text: fmt.Sprintf("%d steps left out", count)}
}

func failure(c *cfg.Check, m *interp.Machine) Step {
	s := Step{Pos: c.Pos, Kind: Failure, Depth: len(m.Calls()), Text: c.Breach(), Calls: Frames(m.Calls())}
	if cause := m.Cause(c.Subject); cause != "" {
		s.Text += ": " + cause
	}
	for _, v := range c.Vars {
		s.Values = append(s.Values, valueOf(m, v.Name, m.Datum(v), v.Type))
	}
	return s
}
