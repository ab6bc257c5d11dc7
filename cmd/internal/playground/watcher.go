package playground

import (
	"cmp"
	"slices"
	"strings"

	"bicorn/cmd/internal/analysis"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/internal/source"
)

// maxStack bounds the calls that a step names.
const maxStack = 12

// A watcher follows a run, and tells its states in the terms of the source.
type watcher struct {
	program *cfg.Program
	machine *frontend.Machine
	names   *strings.Replacer
	inputs  []input
	cells   []cell // the latest that were set
}

// A cell is a place in memory, with the means to read it while it is alive.
type cell struct {
	name string
	read func() (text string, alive bool)
}

// note records the input that an edge has taken and, if the step is one to show, the cell that it has set.
func (w *watcher) note(taken *cfg.Edge, shown bool) {
	if taken == nil {
		return
	}
	m := w.machine
	switch drew := taken.Kind == cfg.Memory && m.Operation().Drew; {
	case taken.Fails:
		w.take(taken, value{Name: map[bool]string{true: "the call succeeds", false: "the call fails"}[m.Value(taken.Var).IsZero()]})
	case taken.Kind == cfg.Havoc:
		w.take(taken, value{inputName(taken), m.Show(taken.Var)})
	case drew && taken.Mem.Op == cfg.Load:
		c := w.keep(taken.Mem.Cell)
		text, _ := c.read()
		w.take(taken, value{c.name, text})
	case shown && taken.Kind == cfg.Memory && taken.Mem.Op == cfg.Store:
		w.keep(taken.Mem.Cell)
	}
}

// inputName returns the variable that a Havoc sets, or else the call that it stands for.
func inputName(e *cfg.Edge) string {
	switch {
	case !e.Var.Hidden && !e.From.Proc.Model:
		return analysis.NameOf(e.Var)
	case e.Input != nil:
		return e.Input.Function + "()"
	}
	return "input"
}

func (w *watcher) take(taken *cfg.Edge, v value) {
	if len(w.inputs) < maxInputs {
		w.inputs = append(w.inputs, input{taken.Pos, v})
	}
}

// keep remembers the cell of the last operation.
func (w *watcher) keep(shape cfg.Cell) cell {
	memory, at := w.machine.Memory(), w.machine.Operation().At
	c := cell{memory.Place(at, shape), func() (string, bool) {
		v, known := memory.Peek(at, shape)
		return cmp.Or(memory.Show(v, memory.TypeAt(at, shape)), v.Offset.String()), known
	}}
	if i := slices.IndexFunc(w.cells, func(old cell) bool { return old.name == c.name }); i >= 0 {
		w.cells[i] = c
	} else {
		w.cells = append(w.cells[max(len(w.cells)-maxCells+1, 0):], c)
	}
	return c
}

// step returns the state of the machine, as that before the source text at pos.
func (w *watcher) step(number int, pos source.Pos, text string) step {
	// Within the library, the source's own innermost procedure is the one to show.
	calls, n := w.machine.Calls(), w.machine.Node()
	for n.Proc.Model && len(calls) > 0 {
		calls, n = calls[:len(calls)-1], calls[len(calls)-1].From
	}
	s := step{Pos: pos, Number: number, Text: text, Depth: len(calls), Values: []value{}}
	for _, call := range calls[max(len(calls)-maxStack, 0):] {
		s.Stack = append(s.Stack, call.From.Proc.SourceName())
	}
	s.Stack = append(s.Stack, n.Proc.SourceName())
	vars := analysis.VariablesAt(w.program, n.Proc, pos)
	for _, v := range vars {
		// A language without declarations has a variable from its first mention on, or from where its value matters.
		isEarly := v.Declared == nil && v.Proc != nil && pos.Compare(v.Pos) <= 0
		if len(s.Values) < maxValues && (w.program.IsLive(n, v) || !isEarly && len(vars) <= maxValues) {
			s.Values = append(s.Values, value{analysis.NameOf(v), cmp.Or(w.machine.Show(v), w.machine.Value(v).String())})
		}
	}
	for _, c := range w.cells {
		if text, alive := c.read(); alive {
			s.Memory = append(s.Memory, value{c.name, text})
		}
	}
	return s
}
