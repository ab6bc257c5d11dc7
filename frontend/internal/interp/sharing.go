package interp

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/memory"
	"bicorn/logic/num"
)

// Threads share one memory. Worlds share it too, until one of them changes it.
// With threads, bytes that have no value yet read as 0 and take no input.

// Memory returns the objects of w, which the caller must not change.
func (w *World) Memory() *memory.Memory {
	if w.memory == nil {
		w.memory, w.ownsMemory = memory.New(w.machine.program), true
	}
	return w.memory
}

// Operation returns what the last Memory edge did.
func (w *World) Operation() Operation { return w.machine.operation }

// operate takes a Memory edge whose operands are in the cells of the machine, if it is enabled.
func (w *World) operate(t *thread, e *cfg.Edge, operands []cell) bool {
	m, shared := w.machine, w.Memory()
	if !w.ownsMemory && (!e.Mem.Op.IsQuery() || e.Mem.Op == cfg.AddressOf) && !w.onlyPeeks(e, operands) {
		w.memory, w.ownsMemory = shared.Clone(), true
	}
	m.memory, m.allocas = w.memory, m.allocas[:0]
	w.fetch(t, &m.block(t.node).print)
	if e.Mem.Op == cfg.Load {
		w.watchParts(m.pointerAt(operands), e.Mem.Cell)
	}
	r := run{Machine: m, Options: Options{Draw: func(*cfg.Var) num.Int { return num.Int{} }}}
	if r.operate(e, operands); w.doubts(r.out.Err) || r.out.End != "" {
		return false
	}
	if m.operation.Drew {
		w.doubts(errBlank)
	} else if w.memory.Exposes() {
		w.doubts(errAddress)
	}
	for _, v := range e.Writes() {
		*w.cell(t, v) = m.cells[v.ID]
	}
	return true
}

// onlyPeeks reports whether e is a Load that leaves memory as it is.
func (w *World) onlyPeeks(e *cfg.Edge, operands []cell) bool {
	return e.Mem.Op == cfg.Load && w.memory.IsSettled(w.machine.pointerAt(operands), e.Mem.Cell)
}

// A span is a [cfg.Span] with its values.
type span struct {
	cfg.Span
	at   memory.Pointer
	end  num.Int
	cell cfg.Cell // if they are one
}

// spans returns those of the Memory edge that a thread is about to take, or none unless all are valid.
func (w *World) spans(number int) (list []span) {
	t := w.threads[number-1]
	op, values := t.node.Out[0].Mem, w.operands(t)
	if values == nil {
		return nil
	}
	for i, s := range op.Spans() {
		at, length := pointer(values[2*i], values[2*i+1]), values[4]
		extent := w.Memory().Object(at.Object).Extent(s.Writes)
		if s.Length == nil {
			length = extent
		} else if op.Length == nil {
			length = s.Length.Val
		}
		if at.Offset.Sign() < 0 || extent.Less(at.Offset.Add(length)) {
			return nil
		}
		list = append(list, span{s, at, at.Offset.Add(length), op.Cell})
	}
	return list
}

// operands returns those of the one edge that a thread is about to take, or nil if they have no values.
func (w *World) operands(t *thread) []num.Int {
	code := &w.machine.block(t.node).edges[0]
	if w.fetch(t, code); w.machine.execute(code) != nil {
		return nil
	}
	return w.values(code.results)
}

func (w *World) values(cells []cell) []num.Int {
	values := make([]num.Int, len(cells))
	for i, c := range cells {
		values[i] = w.machine.cells[c]
	}
	return values
}

func (a span) overlaps(b span) bool {
	return a.at.Object == b.at.Object && num.Max(a.at.Offset, b.at.Offset).Less(num.Min(a.end, b.end))
}

// collision returns the place of a byte on which two threads are about to race, or "".
func (w *World) collision(first, second int) string {
	for _, a := range w.spans(first) {
		for _, b := range w.spans(second) {
			switch {
			case !a.Clashes(b.Span) || !a.overlaps(b):
			case a.cell.Bits > 0:
				return w.Memory().Place(a.at, a.cell)
			case b.cell.Bits > 0:
				return w.Memory().Place(b.at, b.cell)
			default:
				return "bytes of " + w.Memory().Describe(a.at.Object)
			}
		}
	}
	return ""
}

// Commute reports that neither of the next steps of two threads can enable or disable the other, and that their order does not matter.
func (w *World) Commute(first, second int) bool {
	a, b := w.Next(first), w.Next(second)
	if a == nil || b == nil || w.threads[first-1].parent != 0 || w.threads[second-1].parent != 0 {
		return false
	}
	if a.Kind == cfg.Sync || b.Kind == cfg.Sync {
		k, l := w.ordinaryLock(first), w.ordinaryLock(second)
		return k != l && (k != nil || isPlain(a)) && (l != nil || isPlain(b)) && (k == nil || l == nil || *k != *l)
	}
	v, stores := w.machine.program.Access(a)
	u, alsoStores := w.machine.program.Access(b)
	switch {
	case !isPlain(a) || !isPlain(b):
		return false
	case v == nil || v != u || !stores && !alsoStores:
		return true
	case a.Kind != cfg.Memory:
		return false
	}
	others := w.spans(second)
	return !slices.ContainsFunc(w.spans(first), func(s span) bool {
		return slices.ContainsFunc(others, func(t span) bool { return (s.Writes || t.Writes) && s.overlaps(t) })
	})
}

// isPlain reports whether all that other threads can notice of e is its Access.
func isPlain(e *cfg.Edge) bool {
	return e.Kind != cfg.Sync && (e.Kind != cfg.Memory || e.Mem.Op != cfg.Free && e.Mem.Op != cfg.Format)
}
