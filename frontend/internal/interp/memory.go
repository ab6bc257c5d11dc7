package interp

import (
	"errors"
	"io"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/memory"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// searchCredit is how many bytes each Lost query pays for. A larger memory is searched only once it is paid for, which keeps runs linear.
const searchCredit = 2048

var errNoInput = errors.New("the run has ended for want of an input")

// An alloca is a Stack object that no Free has ended yet.
type alloca struct{ object, depth int }

// Memory returns the objects of the run.
func (m *Machine) Memory() *memory.Memory {
	if m.memory == nil {
		m.memory = memory.New(m.program)
	}
	return m.memory
}

// Eval returns the value of a term over the globals and the current activation, or 0 if it has none or is nil.
// It keeps the code for each term.
func (m *Machine) Eval(t *term.Term) num.Int {
	if t == nil {
		return num.Int{}
	}
	r := m.routines[t]
	if r == nil {
		r = new(m.compile([]*term.Term{t}))
		m.routines[t] = r
	}
	if m.execute(r) != nil {
		return num.Int{}
	}
	return m.cells[r.results[0]]
}

// Pointer is Eval for a pointer.
func (m *Machine) Pointer(p cfg.Pointer) memory.Pointer {
	return pointer(m.Eval(p.Object), m.Eval(p.Offset))
}

func pointer(object, offset num.Int) memory.Pointer {
	number, _ := object.Int64()
	return memory.Pointer{Object: int(number), Offset: offset}
}

func (m *Machine) pointerAt(cells []cell) memory.Pointer {
	return pointer(m.cells[cells[0]], m.cells[cells[1]])
}

// operate takes a Memory edge, unless the run ends there.
func (r *run) operate(e *cfg.Edge, operands []cell) {
	r.operation = Operation{At: r.pointerAt(operands), Value: r.pointerAt(operands[2:])}
	result, err := r.perform(e, r.operation.At, r.operation.Value, r.cells[operands[4]])
	if e.Var != nil {
		r.operation.Value = result
	}
	switch {
	case errors.Is(err, memory.ErrInvalid):
		r.out.End = Halted
	case errors.Is(err, errNoInput) || r.fails(err) || e.Var == nil:
	case e.Var.Object != nil:
		r.cells[e.Var.ID], r.cells[e.Var.Object.ID] = result.Offset, num.Of(int64(result.Object))
	default:
		r.cells[e.Var.ID] = result.Offset
	}
}

func (r *run) perform(e *cfg.Edge, at, value memory.Pointer, length num.Int) (result memory.Pointer, err error) {
	switch m, op := r.Memory(), e.Mem; op.Op {
	case cfg.Load:
		return m.Load(at, op.Cell, func() (num.Int, error) {
			if r.havoc(e.Var); r.out.End != "" {
				return num.Int{}, errNoInput
			}
			r.operation.Drew = true
			return r.cells[e.Var.ID], nil
		})
	case cfg.Store:
		err = m.Store(at, op.Cell, value)
	case cfg.Copy:
		err = m.Copy(at, value, length)
	case cfg.Fill:
		b, _ := value.Offset.Int64()
		err = m.Fill(at, length, uint8(b))
	case cfg.Forget:
		err = m.Forget(at, length, op.Contents)
	case cfg.Allocate:
		if result.Object, err = m.Allocate(op.Site, length); op.Site.Storage == cfg.Stack {
			r.allocas = append(r.allocas, alloca{result.Object, len(r.calls)})
		}
	case cfg.Free:
		err = m.Free(at.Object, e.Pos)
		r.unwind(nil, e)
	case cfg.Unwind:
		r.unwind(op.Site, e)
	case cfg.Scramble:
		m.Scramble(at.Object)
	case cfg.Format:
		r.guessed = true
		return r.format(at, length)
	case cfg.Locate:
		result = m.Locate(value.Offset)
	default:
		result.Offset = r.query(e, at)
	}
	return result, err
}

func (m *Machine) query(e *cfg.Edge, at memory.Pointer) num.Int {
	switch o := m.memory.Object(at.Object); e.Mem.Op {
	case cfg.Readable, cfg.Writable:
		return o.Extent(e.Mem.Op == cfg.Writable)
	case cfg.IsBlock:
		return num.OfBool(o.IsBlock())
	case cfg.IsInitialised:
		return num.OfBool(m.memory.IsInitialised(at, e.Mem.Cell))
	case cfg.Blocks:
		return num.Of(int64(m.memory.Blocks()))
	case cfg.AddressOf:
		m.memory.Expose(at.Object)
		return m.memory.Address(at)
	}
	if m.credit += searchCredit; m.memory.Blocks() == 0 || m.credit < m.memory.Touched()+len(m.saved) && e.Mem.Op == cfg.Lost {
		m.guessed = m.guessed || m.memory.Blocks() > 0
		return num.Int{}
	}
	m.credit = 0
	return num.OfBool(len(m.Lost()) > 0)
}

// unwind ends the objects of a site that this activation has allocated, and stops tracking the dead ones on top.
func (m *Machine) unwind(site *cfg.Site, e *cfg.Edge) {
	for i := len(m.allocas) - 1; site != nil && i >= 0 && m.allocas[i].depth >= len(m.calls); i-- {
		if number := m.allocas[i].object; m.memory.Object(number).Site == site {
			_ = m.memory.Free(number, e.Pos) // it may be dead already
		}
	}
	for n := len(m.allocas); n > 0 && m.memory.Object(m.allocas[n-1].object).Dead; n-- {
		m.allocas = m.allocas[:n-1]
	}
}

// Lost returns the live blocks to which no pointers lead.
func (m *Machine) Lost() []int {
	var roots []memory.Pointer
	add := func(v *cfg.Var, value num.Int, n *cfg.Node) {
		switch {
		case value.IsZero() || v.Hidden && (v.Proc == nil || !m.program.IsLive(n, v)):
		case v.IsObject:
			roots = append(roots, pointer(value, num.Int{}))
		default:
			roots = append(roots, memory.Pointer{Offset: value})
		}
	}
	for _, v := range m.program.Globals {
		add(v, m.cells[v.ID], m.node)
	}
	// The locals of an activation are in their cells, unless a later one of its procedure has saved them.
	saved, outer := m.saved, map[*cfg.Proc][]num.Int{}
	for n, depth := m.node, len(m.calls); ; depth-- {
		for i, v := range n.Proc.Locals {
			if values := outer[n.Proc]; values != nil {
				add(v, values[i], n)
			} else {
				add(v, m.cells[v.ID], n)
			}
		}
		if depth == 0 {
			return m.Memory().Lost(roots)
		}
		base := len(saved) - len(n.Proc.Locals)
		saved, outer[n.Proc], n = saved[:base], saved[base:], m.calls[depth-1].To
	}
}

// text returns that of the Print of the edge that leaves the current node, and whether it is exact.
func (m *Machine) text() (string, bool) {
	code := &m.block(m.node).print
	if m.execute(code) != nil {
		return "", false
	}
	var values []memory.Pointer
	for pair := range slices.Chunk(code.results, 2) {
		values = append(values, m.pointerAt(pair))
	}
	return m.Memory().Sprintf(m.node.Out[0].Print, values[0], values[2:], values[1])
}

func (r *run) print(p *cfg.Print) {
	w := r.Output
	if p.Errors {
		w = r.Errors
	}
	if w != nil {
		text, _ := r.text()
		_, _ = io.WriteString(w, text) // the run does not depend on its reader
	}
}

var errText = errors.New("the interpreter cannot tell the text: the format is unusual, or a string is invalid or an input that nothing has read")

func (m *Machine) format(at memory.Pointer, room num.Int) (length memory.Pointer, err error) {
	text, exact := m.text()
	if !exact {
		return length, errText
	}
	length.Offset = num.Of(int64(len(text)))
	if room.Sign() <= 0 {
		return length, nil
	}
	kept, _ := num.Min(length.Offset, room.Sub(num.Of(1))).Int64()
	for _, b := range []byte(text[:kept] + "\x00") {
		if err := m.memory.Store(at, cfg.Cell{Bits: 8}, memory.Pointer{Offset: num.Of(int64(b))}); err != nil {
			return length, err
		}
		at.Offset = at.Offset.Add(num.Of(1))
	}
	return length, nil
}
