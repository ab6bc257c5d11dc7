package modular

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// An Abstraction says what the clauses know.
type Abstraction struct {
	// Variables, Cells and Locks are the shared state that is tracked. The locks are not in memory.
	Variables []*cfg.Var
	Cells     []Cell
	Locks     []*cfg.Lock
	// Children keeps threads that have ended in view, so that a parent learns from a child that it joins.
	Children bool
	// Handles has the Stores that put the id of a thread in memory, and the Loads that fetch it, all of the shape HandleCell.
	// A thread then knows where its id lies. That is part of the views that pair it with a thread created at one of Joiners.
	Handles    map[*cfg.Edge]bool
	HandleCell cfg.Cell
	Joiners    map[*cfg.Edge]bool
	// Notes has Stores. A thread remembers where and what it last stored by each, until that is overwritten, and its children inherit that.
	Notes []*cfg.Edge
	// Pinned has the locals whose value is part of a location whenever it is a constant.
	Pinned map[*cfg.Var]bool
}

// A Cell is a scalar in an object that exists from the start.
type Cell struct {
	Object, Offset int64
	cfg.Cell
}

// A Kind says what a Slot stands for.
type Kind uint8

// The kinds of slot. All but the first two are ghost state.
const (
	Variable  Kind = iota // Var, in the activation Index if it is a local
	Contents              // of the cell Index
	LockState             // of the lock Index: 1 while a thread holds it alone, and 2 once it is complete
	Identity              // the id of the thread
	Detached              // 1 if the thread has been
	Handle                // a place in memory that holds its id, unless the object is 0
	NoteAt                // the place of its Index-th note, unless the object is 0
	NoteValue             // what that place holds
	HeldAt                // the address of the lock that it holds as the Index-th
	Child                 // the id of its Index-th child
)

// A Slot is an integer of the shared state, or of a thread. A pointer takes two.
type Slot struct {
	Kind     Kind
	Var      *cfg.Var
	Index    int
	IsObject bool
}

func (s Slot) object() Slot {
	s.IsObject = true
	return s
}

type store map[Slot]*term.Term

func (s store) pointer(at Slot) cfg.Pointer {
	return cfg.Pointer{Object: s[at.object()], Offset: s[at]}
}

func (s store) setPointer(at Slot, p cfg.Pointer) { s[at.object()], s[at] = p.Object, p.Offset }

// A Hold is a lock that a thread has taken. It has one for each time.
type Hold struct {
	Lock   *cfg.Lock
	Reader bool
}

// Control is the finite part of a thread. Its slices never change.
type Control struct {
	Site     *cfg.Edge // that created it; nil for the first
	Calls    []*cfg.Edge
	Node     *cfg.Node // nil once it has ended
	Held     []Hold
	Children []*cfg.Edge // the sites at which it has created a thread, and not joined the last one since
}

func (c *Control) inSection() bool {
	return slices.ContainsFunc(c.Held, func(h Hold) bool { return h.Lock.Kind == cfg.Section })
}

// A Location is where a thread can be between two steps.
type Location struct {
	Control
	id      int
	slots   []Slot
	pinned  store
	matters *bool // see mattersToTwo
}

// Routine returns the procedure with which a thread starts that is created at a site.
func (s *System) Routine(site *cfg.Edge) *cfg.Proc {
	if site == nil {
		return s.Program.Main
	}
	return site.Callee
}

// A thread is the symbolic state of one. A variable that it lacks has its initial value, or is dead.
type thread struct {
	Control
	store
}

func (t *thread) slot(v *cfg.Var) Slot {
	if v.Proc == nil {
		return Slot{Var: v, IsObject: v.IsObject}
	}
	return Slot{Var: v, Index: len(t.Calls), IsObject: v.IsObject}
}

func (t *thread) value(s Slot) *term.Term {
	if x := t.store[s]; x != nil {
		return x
	}
	return term.Const(s.Var.Init)
}

func (t *thread) id() *term.Term { return t.store[Slot{Kind: Identity}] }

// slotsOf returns all that matters of a thread under some control.
func (s *System) slotsOf(c *Control) []Slot {
	slots := []Slot{{Kind: Identity}}
	if s.detaches {
		slots = append(slots, Slot{Kind: Detached})
	}
	if len(s.Handles) > 0 && c.Site != nil {
		slots = append(slots, Slot{Kind: Handle}, Slot{Kind: Handle, IsObject: true})
	}
	if c.Node == nil {
		return slots
	}
	for i, h := range c.Held {
		if h.Lock.InMemory {
			slots = append(slots, Slot{Kind: HeldAt, Index: i}, Slot{Kind: HeldAt, Index: i, IsObject: true})
		}
	}
	slots = append(slots, s.noteSlots()...)
	for i := range c.Children {
		slots = append(slots, Slot{Kind: Child, Index: i})
	}
	for _, v := range s.Program.Globals {
		if v.PerThread {
			slots = append(slots, Slot{Var: v, IsObject: v.IsObject})
		}
	}
	for depth := range len(c.Calls) + 1 {
		n, result := c.Node, (*cfg.Var)(nil)
		if depth < len(c.Calls) {
			n, result = c.Calls[depth].To, c.Calls[depth].Var
		}
		for _, v := range s.Program.Live(n) {
			if v.Proc != nil && v != result {
				slots = append(slots, Slot{Var: v, Index: depth, IsObject: v.IsObject})
			}
		}
	}
	return slots
}

func (s *System) noteSlots() (slots []Slot) {
	for i, e := range s.Notes {
		at, value := Slot{Kind: NoteAt, Index: i}, Slot{Kind: NoteValue, Index: i}
		if slots = append(slots, at, at.object(), value); e.Mem.Cell.Kind == cfg.Address {
			slots = append(slots, value.object())
		}
	}
	return slots
}

// locate returns the one location for the control of t and the constants that are pinned.
func (s *System) locate(t *thread) *Location {
	l := &Location{Control: t.Control, pinned: store{}}
	var key strings.Builder
	fmt.Fprintf(&key, "%p %p", l.Site, l.Node)
	for _, e := range slices.Concat(l.Calls, []*cfg.Edge{nil}, l.Children) {
		fmt.Fprintf(&key, " %p", e)
	}
	for _, h := range l.Held {
		fmt.Fprintf(&key, " %d %t", h.Lock.ID, h.Reader)
	}
	for i, slot := range s.slotsOf(&l.Control) {
		if x := t.value(slot); x.IsConst() && (slot.Kind == HeldAt || s.Pinned[slot.Var]) {
			l.pinned[slot] = x
			fmt.Fprintf(&key, " %d=%s", i, x)
		} else {
			l.slots = append(l.slots, slot)
		}
	}
	if known := s.locations[key.String()]; known != nil {
		return known
	}
	l.id, s.locations[key.String()] = len(s.locations), l
	return l
}

// A state is some threads, the oldest first, and the shared state, under conditions.
type state struct {
	shared  store
	threads []*thread
	conds   []*term.Term
}

// anyState returns one with a new variable for each slot.
func (s *System) anyState(group []*Location) *state {
	x := &state{shared: store{}}
	for _, slot := range s.shared {
		x.shared[slot] = term.NewVar(s.Name(slot, nil), term.Int)
	}
	for _, l := range group {
		t := &thread{l.Control, maps.Clone(l.pinned)}
		for _, slot := range l.slots {
			t.store[slot] = term.NewVar(s.Name(slot, l), term.Int)
		}
		x.add(t)
	}
	return x
}

func (x *state) add(t *thread) {
	for _, older := range x.threads {
		x.assume(term.Ne(older.id(), t.id()))
	}
	x.threads = append(x.threads, t)
}

func (x *state) clone() *state {
	c := &state{shared: maps.Clone(x.shared), conds: slices.Clip(x.conds)}
	for _, t := range x.threads {
		c.threads = append(c.threads, &thread{t.Control, maps.Clone(t.store)})
	}
	return c
}

func (x *state) assume(cond *term.Term) {
	if cond != term.True {
		x.conds = append(x.conds, cond)
	}
}

// any returns a new variable with any value of a range.
func (x *state) any(name string, r *cfg.Range) *term.Term {
	v := term.NewVar(name, term.Int)
	x.assume(r.Contains(v))
	return v
}

// first returns the value with which v starts.
func (x *state) first(v *cfg.Var) *term.Term {
	if v.Arbitrary {
		return x.any(v.Name, v.Range)
	}
	return term.Const(v.Init)
}

// newThread adds a thread at the entry of f.
func (s *System) newThread(x *state, site *cfg.Edge, f *cfg.Proc) *thread {
	t := &thread{Control{Site: site, Node: f.Entry}, store{{Kind: Identity}: x.any("id", nil), {Kind: Detached}: zero}}
	t.setPointer(Slot{Kind: Handle}, null)
	for _, slot := range s.noteSlots() {
		t.store[slot] = zero
	}
	for _, v := range slices.Concat(s.Program.Globals, f.Locals) {
		if !v.IsShared() && v.Arbitrary {
			t.store[t.slot(v)] = x.first(v)
		}
	}
	x.add(t)
	return t
}

var (
	zero = term.Const(num.Int{})
	null = cfg.Pointer{Object: zero, Offset: zero}
)

// Name says what a slot stands for. The location is that of its thread, or nil if it is shared.
func (s *System) Name(slot Slot, l *Location) (name string) {
	switch slot.Kind {
	case Variable:
		return slot.Var.Name
	case Contents:
		c := s.Cells[slot.Index]
		if name = s.Program.Objects[c.Object-1].Name; s.Program.Objects[c.Object-1].Size > c.Bytes() {
			name += fmt.Sprint("@", c.Offset)
		}
	case LockState:
		name = s.Program.Locks[slot.Index].Name + ".state"
	case HeldAt:
		name = "&" + l.Held[slot.Index].Lock.Name
	case NoteAt:
		name = fmt.Sprint("&stored@", s.Notes[slot.Index].Pos)
	case NoteValue:
		name = fmt.Sprint("stored@", s.Notes[slot.Index].Pos)
	case Child:
		name = fmt.Sprint("child@", l.Children[slot.Index].Pos.Line)
	default:
		name = map[Kind]string{Identity: "self", Detached: "detached", Handle: "handle"}[slot.Kind]
	}
	if slot.IsObject {
		name += ".object"
	}
	return name
}
