package modular

import (
	"cmp"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// evalMem returns a copy of op with the values of its operands.
func (w *walk) evalMem(m *step, op *cfg.Mem) *cfg.Mem {
	c := *op
	for _, t := range []**term.Term{&c.At.Object, &c.At.Offset, &c.Value.Object, &c.Value.Offset, &c.Length} {
		if *t != nil {
			*t = term.AsInt(w.eval(m, *t))
		}
	}
	return &c
}

// operate takes a Memory edge. What it says nothing of has any value.
func (w *walk) operate(m *step, e *cfg.Edge) {
	op := w.evalMem(m, e.Mem)
	if op.Op == cfg.Allocate {
		w.allocate(m, e)
		return
	}
	m.setAny(e)
	var result cfg.Pointer
	if t := m.self(); e.Var != nil {
		if result.Offset = t.value(t.slot(e.Var)); e.Var.Object != nil {
			result.Object = t.value(t.slot(e.Var.Object))
		}
	}
	switch isNull := func() *term.Term { return term.Eq(op.At.Object, zero) }; op.Op {
	case cfg.Load:
		w.recall(m, op, result)
		w.load(m, e, op, result)
	case cfg.Store, cfg.Copy, cfg.Fill, cfg.Forget, cfg.Format:
		w.write(m, e, op)
		w.note(m, e, op)
	case cfg.Readable, cfg.Writable:
		m.assume(term.Implies(isNull(), term.Eq(result.Offset, zero)))
		if s := w.siteOf(op.At.Object); s != nil {
			m.assume(term.Le(result.Offset, term.Num(s.Size)))
		}
	case cfg.AddressOf:
		m.assume(e.Var.Range.Contains(result.Offset))
		m.set(e.Var, term.Ite(isNull(), term.Mod(op.At.Offset, term.Const(num.Pow2(uint(w.Program.PointerBits)))), result.Offset))
	case cfg.Scramble:
		w.giveUp(m, e.Text+" may write anything")
	}
}

// siteOf returns the site of an object that exists from the start, or nil.
func (s *System) siteOf(object *term.Term) *cfg.Site {
	if number, _ := object.Val.Int64(); object.IsConst() && number >= 1 && number <= int64(len(s.Program.Objects)) {
		return s.Program.Objects[number-1]
	}
	return nil
}

// allocate ends a step, so that no other thread can come by the new object before it exists.
func (w *walk) allocate(m *step, e *cfg.Edge) {
	object := m.any(e.Var.Object.Name, nil)
	m.assume(term.Lt(term.Num(int64(len(w.Program.Objects))), object))
	for _, slot := range w.shared {
		if slot.IsObject {
			m.assume(term.Lt(m.shared[slot], object))
		}
	}
	for _, t := range m.threads {
		for _, slot := range w.slotsOf(&t.Control) {
			if slot.IsObject {
				m.assume(term.Lt(t.value(slot), object))
			}
		}
	}
	m.set(e.Var, zero)
	m.set(e.Var.Object, object)
	m.last = true
}

func (c Cell) span() cfg.Span {
	return cfg.Span{At: cfg.Pointer{Object: term.Num(c.Object), Offset: term.Num(c.Offset)}, Length: term.Num(c.Bytes())}
}

// load says of a result what the tracked cells and the handles tell.
func (w *walk) load(m *step, e *cfg.Edge, op *cfg.Mem, result cfg.Pointer) {
	if op.Cell.Kind != cfg.Address {
		m.assume(op.Cell.Range().Contains(result.Offset))
	}
	for i, c := range w.Cells {
		if isIt := same(op.At, c.span().At); c.Cell == op.Cell && op.At.Object.IsConst() && isIt != term.False {
			slot := Slot{Kind: Contents, Index: i}
			result.Offset, m.last = term.Ite(isIt, m.shared[slot], result.Offset), true
			if m.set(e.Var, result.Offset); c.Kind == cfg.Address && result.Object != nil {
				result.Object = term.Ite(isIt, m.shared[slot.object()], result.Object)
				m.set(e.Var.Object, result.Object)
			}
		}
	}
	if w.Handles[e] && op.Cell == w.HandleCell {
		m.last = true
		for _, t := range m.threads {
			if at := t.pointer(Slot{Kind: Handle}); t.Site != nil {
				m.assume(term.Implies(term.And(same(op.At, at), term.Ne(at.Object, zero)), term.Eq(result.Offset, t.id())))
			}
		}
	}
}

// write updates the tracked cells and the handles.
func (w *walk) write(m *step, e *cfg.Edge, op *cfg.Mem) {
	written := op.Spans()[0]
	for i, c := range w.Cells {
		hits := written.Overlaps(c.span())
		if hits == term.False {
			continue
		}
		exact, value := term.False, null
		if op.Op == cfg.Store && op.Cell == c.Cell {
			exact, value = same(op.At, c.span().At), op.Value
		} else if op.Op == cfg.Fill && op.Value.Offset.Is(0) {
			exact = term.And(term.Le(op.At.Offset, term.Num(c.Offset)), term.Le(term.Num(c.Offset+c.Bytes()), term.Add(op.At.Offset, op.Length)))
		}
		update := func(slot Slot, value *term.Term) {
			m.shared[slot] = term.Ite(hits, term.Ite(exact, value, m.any("garbled", nil)), m.shared[slot])
		}
		slot := Slot{Kind: Contents, Index: i}
		if update(slot, value.Offset); c.Kind == cfg.Address {
			update(slot.object(), value.Object)
		}
		m.last, m.wrote = true, true
	}
	if len(w.Handles) == 0 {
		return
	}
	m.last, m.wrote = true, true
	for _, t := range m.threads {
		if t.Site == nil {
			continue
		}
		at, isSet := t.pointer(Slot{Kind: Handle}), term.False
		if w.Handles[e] && op.Op == cfg.Store && op.Cell == w.HandleCell {
			isSet = term.Eq(op.Value.Offset, t.id())
		}
		kept := term.Ite(written.Overlaps(cfg.Span{At: at, Length: term.Num(w.HandleCell.Bytes())}), zero, at.Object)
		t.setPointer(Slot{Kind: Handle}, cfg.Pointer{Object: term.Ite(isSet, op.At.Object, kept), Offset: term.Ite(isSet, op.At.Offset, at.Offset)})
	}
}

// recall says of a result what the notes of the thread tell. The step need not end there:
// no other thread can restore a note, so one that stands now has stood since it was made.
func (w *walk) recall(m *step, op *cfg.Mem, result cfg.Pointer) {
	for i, e := range w.Notes {
		if at, value := m.self().pointer(Slot{Kind: NoteAt, Index: i}), m.self().pointer(Slot{Kind: NoteValue, Index: i}); e.Mem.Cell == op.Cell {
			isIt := term.And(same(op.At, at), term.Ne(at.Object, zero))
			if m.assume(term.Implies(isIt, term.Eq(result.Offset, value.Offset))); op.Cell.Kind == cfg.Address && result.Object != nil {
				m.assume(term.Implies(isIt, term.Eq(result.Object, value.Object)))
			}
		}
	}
}

// note drops the notes that a write hits, and makes its own.
func (w *walk) note(m *step, e *cfg.Edge, op *cfg.Mem) {
	for i, store := range w.Notes {
		slot := Slot{Kind: NoteAt, Index: i}
		for _, t := range m.threads {
			if at := t.pointer(slot); t.Node != nil {
				t.store[slot.object()] = term.Ite(op.Spans()[0].Overlaps(cfg.Span{At: at, Length: term.Num(store.Mem.Cell.Bytes())}), zero, at.Object)
			}
		}
		if m.last, m.wrote = true, true; store == e {
			m.self().setPointer(slot, op.At)
			m.self().setPointer(Slot{Kind: NoteValue, Index: i}, cfg.Pointer{Object: cmp.Or(op.Value.Object, zero), Offset: op.Value.Offset})
		}
	}
}

// firstContents returns what a cell holds at the start.
func (s *System) firstContents(x *state, c Cell) cfg.Pointer {
	site := s.Program.Objects[c.Object-1]
	unknown := cfg.Pointer{Object: x.any(site.Name+".object", nil), Offset: x.any(site.Name, nil)}
	for _, d := range slices.Backward(site.Data) {
		switch {
		case d.At == c.Offset && d.Cell == c.Cell && (c.Kind == cfg.Address || c.Range().Has(d.Value)):
			return cfg.Pointer{Object: term.Num(int64(d.Object)), Offset: term.Const(d.Value)}
		case d.At < c.Offset+c.Bytes() && c.Offset < d.At+d.Cell.Bytes():
			return unknown
		}
	}
	if site.Contents != cfg.Zeros {
		return unknown
	}
	return null
}
