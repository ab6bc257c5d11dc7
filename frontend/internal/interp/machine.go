// Package interp is the concrete interpreter, which defines what a graph means.
// It single-steps over explicit stacks, so recursion costs no Go stack.
package interp

import (
	"errors"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/memory"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// maxStack bounds the calls in progress plus their saved variables.
const maxStack = 1 << 24

// ErrStack says that a run has too many calls in progress.
var ErrStack = errors.New("the calls in progress outgrew the interpreter's stack")

// A Machine runs one program, any number of times, on one goroutine.
//
// Each variable has one fixed cell. A call saves the cells of the callee's locals
// and its return restores them, so that recursion needs no frame pointer.
type Machine struct {
	program  *cfg.Program
	blocks   []*block
	routines map[*term.Term]*routine // of Eval
	cells    []num.Int

	node  *cfg.Node
	calls []*cfg.Edge
	saved []num.Int

	memory    *memory.Memory
	operation Operation
	allocas   []alloca
	credit    int  // toward the next search for lost blocks
	guessed   bool // the run has done one of several things that the graph allows

	last *run
}

// New returns a machine for p.
func New(p *cfg.Program) *Machine {
	return &Machine{program: p, blocks: make([]*block, len(p.Nodes)), routines: map[*term.Term]*routine{}, cells: make([]num.Int, len(p.Vars)+1)}
}

// Node returns the current point.
func (m *Machine) Node() *cfg.Node { return m.node }

// Calls returns the calls in progress, outermost first. The slice is valid until the next step.
func (m *Machine) Calls() []*cfg.Edge { return m.calls }

// Value returns the value of a global, or of a local of the current activation.
func (m *Machine) Value(v *cfg.Var) num.Int { return m.cells[v.ID] }

func (m *Machine) reset() {
	m.node, m.calls, m.saved = m.program.Main.Entry, m.calls[:0], m.saved[:0]
	m.memory, m.allocas, m.credit, m.guessed = nil, m.allocas[:0], 0, false
	m.initialize(m.program.Globals)
	m.initialize(m.program.Main.Locals)
}

func (m *Machine) initialize(vars []*cfg.Var) {
	for _, v := range vars {
		m.cells[v.ID] = v.Init
	}
}

// enabled returns the edge that can leave the current node, or nil, and the cells of its operands.
func (m *Machine) enabled(b *block) (*cfg.Edge, []cell, error) {
	for i, e := range m.node.Out {
		r := &b.edges[i]
		if err := m.execute(r); err != nil {
			return nil, nil, err
		}
		if e.Kind != cfg.Assume || !m.cells[r.results[0]].IsZero() {
			return e, r.results, nil
		}
	}
	return nil, nil, nil
}

func (m *Machine) enter(call *cfg.Edge, args []cell) error {
	if len(m.saved)+len(m.calls) > maxStack {
		return ErrStack
	}
	for _, v := range call.Callee.Locals {
		m.saved = append(m.saved, m.cells[v.ID])
	}
	// In a recursive call an argument may be one of the cells that are about to change.
	base := len(m.saved)
	for _, arg := range args {
		m.saved = append(m.saved, m.cells[arg])
	}
	m.initialize(call.Callee.Locals)
	for i, param := range call.Callee.Params {
		m.cells[param.ID] = m.saved[base+i]
	}
	m.saved, m.calls, m.node = m.saved[:base], append(m.calls, call), call.Callee.Entry
	return nil
}

func (m *Machine) leave() {
	call := m.calls[len(m.calls)-1]
	var result num.Int
	if call.Var != nil {
		result = m.cells[call.Callee.Result.ID]
	}
	base := len(m.saved) - len(call.Callee.Locals)
	for i, v := range call.Callee.Locals {
		m.cells[v.ID] = m.saved[base+i]
	}
	if call.Var != nil {
		m.cells[call.Var.ID] = result
	}
	m.saved, m.calls, m.node = m.saved[:base], m.calls[:len(m.calls)-1], call.To
}
