// Package symex executes a graph on symbolic data and concrete pointers.
//
// A [State] stands for the runs that have come one way to a point. Its numbers are terms over symbols, one for each
// input so far, and its path says which values of them lead here. The object of each pointer is a constant.
//
//	n = input(); if (n > 0) p[1] = n + 1;        n = s0, p[1] = s0 + 1        on the path s0 > 0
//
// Each run of the interpreter from a state goes on in one of its successors. There may be more runs in them: an address
// is any number, and a copy of uninitialised bytes need not equal them. What a state cannot express is an error, never a guess.
package symex

import (
	"maps"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// A Machine holds what the states of one program share. They serve one goroutine.
type Machine struct {
	Program *cfg.Program
	// CountsBlocks says that the program asks which blocks are alive or lost, so that pointers matter even if it never reads them.
	CountsBlocks bool

	symbols []*cfg.Range // the range of each symbol, by its Index
	initial [][]*term.Term
	statics []*Object
	code    map[*term.Term][]instruction
	values  []operand
	buffer  []Piece
	marks   marks
}

// A State is a set of runs at one point.
type State struct {
	*Machine
	Node    *cfg.Node
	Frame   *Frame
	Globals []*term.Term    // by Var.Slot
	Objects map[int]*Object // the live ones, by number
	Path    *Path
	Trail   Trail
	// Smears lets the step at hand of a blurred state read or write at an offset that varies, and forget which cell that was.
	Smears bool
	// Overlooks lets it give a variable any value that [Outcomes] allows, which takes less time than to find the right one.
	Overlooks bool

	ranges    ranges
	allocated int   // the highest number of an object
	pins      []pin // for the step at hand
	owner     *byte // marks the objects that no other state has
}

// A Frame is an activation. All but the topmost are shared between states, and do not change.
type Frame struct {
	Call   *cfg.Edge // nil for that of Main
	Caller *Frame
	Depth  int
	Locals []*term.Term // by Var.Slot
}

var zero = term.Num(0)

// Start returns the state in which p starts.
func Start(p *cfg.Program) (*State, error) {
	m := &Machine{Program: p, CountsBlocks: CountsBlocks(p), code: map[*term.Term][]instruction{}}
	for _, f := range p.Procs {
		m.initial = append(m.initial, initialValues(f.Locals))
	}
	s := &State{Machine: m, Node: p.Main.Entry, Frame: &Frame{Locals: initialValues(p.Main.Locals)}, Globals: initialValues(p.Globals),
		Objects: map[int]*Object{}, Path: Everywhere, Trail: Trail{Cond: term.True}, allocated: len(p.Objects), owner: new(byte)}
	for _, site := range p.Objects {
		o, err := staticObject(site)
		if err != nil {
			return nil, err
		}
		m.statics, s.Objects[site.Object] = append(m.statics, o), o
	}
	for _, v := range slices.Concat(p.Globals, p.Main.Locals) {
		if v.Arbitrary {
			*s.cell(v) = m.Symbol(v.Range)
			s.record(v, *s.cell(v))
		}
	}
	return s, nil
}

// CountsBlocks reports whether p asks which blocks are alive or lost.
func CountsBlocks(p *cfg.Program) bool {
	return slices.ContainsFunc(p.Nodes, func(n *cfg.Node) bool {
		return len(n.Out) == 1 && n.Out[0].Kind == cfg.Memory && slices.Contains([]cfg.MemOp{cfg.Blocks, cfg.Lost, cfg.LostAtEnd}, n.Out[0].Mem.Op)
	})
}

func initialValues(vars []*cfg.Var) []*term.Term {
	values := make([]*term.Term, len(vars))
	for i, v := range vars {
		if values[i] = zero; !v.Init.IsZero() {
			values[i] = term.Const(v.Init)
		}
	}
	return values
}

// Clone returns a copy of s. The two share each object until one of them changes it.
func (s *State) Clone() *State {
	s.owner = new(byte)
	c := *s
	c.Frame, c.Globals, c.Objects, c.owner = s.Frame.Clone(), slices.Clone(s.Globals), maps.Clone(s.Objects), new(byte)
	if s.IsBlurred() {
		c.ranges.Box = s.ranges.Clone()
	}
	return &c
}

// Clone returns a copy of f that may be changed.
func (f *Frame) Clone() *Frame { return &Frame{f.Call, f.Caller, f.Depth, slices.Clone(f.Locals)} }

func (s *State) cell(v *cfg.Var) **term.Term {
	if v.Proc == nil {
		return &s.Globals[v.Slot]
	}
	return &s.Frame.Locals[v.Slot]
}

// Set gives a global or a local of the topmost activation a value.
func (s *State) Set(v *cfg.Var, value *term.Term) { *s.cell(v) = value }

// Activations yields each frame, from the topmost down, with the point at which it goes on.
func (s *State) Activations(yield func(*Frame, *cfg.Node) bool) {
	for f, n := s.Frame, s.Node; yield(f, n) && f.Call != nil; {
		f, n = f.Caller, f.Call.To
	}
}

// Variables yields the globals and the locals of each activation, with their values.
func (s *State) Variables(yield func(*cfg.Var, *term.Term) bool) {
	all := func(vars []*cfg.Var, values []*term.Term) bool {
		return !slices.ContainsFunc(vars, func(v *cfg.Var) bool { return !yield(v, values[v.Slot]) })
	}
	if !all(s.Program.Globals, s.Globals) {
		return
	}
	for f, n := range s.Activations {
		if !all(n.Proc.Locals, f.Locals) {
			return
		}
	}
}

// NonZero is Variables for a tidy state, but may leave out those that are 0. In a large procedure that is nearly all.
func (s *State) NonZero(yield func(*cfg.Var, *term.Term) bool) {
	all := func(vars []*cfg.Var, values []*term.Term) bool {
		for slot, value := range values {
			if value != zero && !yield(vars[slot], value) {
				return false
			}
		}
		return true
	}
	for f, n := range s.Activations {
		if !all(n.Proc.Locals, f.Locals) {
			return
		}
	}
	all(s.Program.Globals, s.Globals)
}

// Tidy sets to 0 the variables that no longer matter, so that states which differ only in them become equal.
func (s *State) Tidy() {
	s.tidyLocals(s.Node)
	globals := make([]*term.Term, len(s.Globals))
	for slot, v := range s.Program.Globals {
		if globals[slot] = zero; s.isRoot(v) {
			globals[slot] = s.Globals[slot]
		}
	}
	var callee *cfg.Proc // where it may write a global, it also knows whether that matters
	for _, n := range s.Activations {
		for _, v := range s.Program.Live(n) {
			if v.Proc == nil && (callee == nil || !s.Program.Modifies(callee, v)) {
				globals[v.Slot] = s.Globals[v.Slot]
			}
		}
		callee = n.Proc
	}
	s.Globals = globals
}

// tidyLocals sets to 0 the locals of the topmost frame that do not matter at n.
func (s *State) tidyLocals(n *cfg.Node) {
	for slot, value := range s.Frame.Locals {
		if v := n.Proc.Locals[slot]; value != zero && !s.isRoot(v) && !s.Program.IsLive(n, v) {
			s.Frame.Locals[slot] = zero
		}
	}
}

// isRoot reports whether v keeps a block from being lost, even where it is dead.
func (m *Machine) isRoot(v *cfg.Var) bool { return m.CountsBlocks && v.IsObject && !v.Hidden }
