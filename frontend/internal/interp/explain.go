package interp

import (
	"fmt"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/memory"
)

// An Operation is what the last Memory edge did.
type Operation struct {
	At, Value memory.Pointer // the value is the result, if there is one
	Drew      bool           // it took an input
}

// Operation returns the last.
func (m *Machine) Operation() Operation { return m.operation }

// Datum returns the value of a variable, with its object if it is a pointer.
func (m *Machine) Datum(v *cfg.Var) memory.Pointer {
	if v.Object != nil && v.Object.Proc == v.Proc {
		return pointer(m.cells[v.Object.ID], m.cells[v.ID])
	}
	return memory.Pointer{Offset: m.cells[v.ID]}
}

// Show returns the value of a variable as the source would spell it.
func (m *Machine) Show(v *cfg.Var) string {
	if v.Type == nil {
		return m.cells[v.ID].String()
	}
	return m.Memory().Show(m.Datum(v), v.Type)
}

// Cause says what is wrong in the current state with the Subject of a check or a guard that is false, or returns "".
func (m *Machine) Cause(subject *cfg.Mem) string {
	if subject == nil {
		return ""
	}
	mem, at := m.Memory(), m.Pointer(subject.At)
	switch subject.Op {
	case cfg.Load, cfg.Store:
		return mem.WhyInvalid(at, m.Eval(subject.Length), subject.Op == cfg.Store)
	case cfg.Readable:
		return fmt.Sprintf("the index is %s, and the length %s", m.Eval(subject.Value.Offset), m.Eval(subject.Length))
	case cfg.Free:
		return mem.WhyNoBlock(at)
	case cfg.Copy:
		return fmt.Sprintf("it copies %s bytes from %s to %s", m.Eval(subject.Length), mem.Spell(m.Pointer(subject.Value), nil), mem.Spell(at, nil))
	case cfg.IsInitialised:
		return "nothing has written " + mem.Place(at, subject.Cell)
	case cfg.AddressOf:
		return mem.Spell(at, nil) + " is no function that fits the call"
	case cfg.Blocks:
		return "nothing has freed " + mem.List(mem.Unfreed())
	case cfg.Lost, cfg.LostAtEnd:
		return "no pointer leads to " + mem.List(m.Lost())
	}
	return ""
}
