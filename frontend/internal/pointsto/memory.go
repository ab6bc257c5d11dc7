package pointsto

import (
	"maps"

	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// maxSpans is how many writes to a site are kept apart. Further ones repeat with each element of the site.
const maxSpans = 256

func (f *Facts) operate(e *cfg.Edge) {
	m, result := e.Mem, Targets{}
	var at Targets
	if m.At.Object != nil {
		at = f.Targets(m.At)
	}
	value := Any
	switch m.Op {
	case cfg.Allocate:
		value, result[m.Site.ID] = Exactly(0), Exactly(0)
		f.widen(&f.Sites[m.Site.ID].Sizes, f.Value(m.Length))
	case cfg.Unwind:
		f.raise(&f.Sites[m.Site.ID].Ends)
	case cfg.Locate:
		result = f.Located()
	case cfg.AddressOf:
		f.expose(at)
	case cfg.Scramble:
		at = f.Reach(at)
	}
	for _, site := range at.Sites() {
		s := &f.Sites[site]
		switch m.Op {
		case cfg.Load:
			f.load(s, Span{at[site], m.Cell.Bytes()}, m.Cell.Kind == cfg.Address, result)
		case cfg.Store:
			f.store(site, at[site], m.Cell, m.Value)
		case cfg.Copy:
			f.copy(site, at[site], m)
		case cfg.Fill, cfg.Format:
			f.fill(site, at[site], m.Length, m.Op == cfg.Fill && m.Value.Offset.Is(0))
		case cfg.Forget:
			if m.Contents == cfg.Zeros {
				f.fill(site, at[site], m.Length, true)
			} else if m.Contents == cfg.Uninitialised {
				f.raise(&s.Unsets)
			}
		case cfg.Free:
			f.raise(&s.Ends)
		}
		if Writes(m.Op) && !f.Program.Sites[site].ReadOnly {
			f.raise(&s.Changes)
		}
	}
	if e.Var == nil {
		return
	}
	f.widen(&f.Values[e.Var.ID], value)
	if object := e.Var.Object; object != nil {
		f.widen(&f.Values[object.ID], Any)
		f.point(object, result)
	}
}

// Writes reports whether op changes the contents of objects.
func Writes(op cfg.MemOp) bool {
	return op == cfg.Store || op == cfg.Copy || op == cfg.Fill || op == cfg.Forget || op == cfg.Format || op == cfg.Scramble
}

func (f *Facts) expose(t Targets) {
	for _, site := range t.Sites() {
		f.raise(&f.Sites[site].Exposed)
	}
}

// load adds to result the pointers that a read may yield. To read the bytes of a pointer as anything else exposes its object.
func (f *Facts) load(s *Site, read Span, isPointer bool, result Targets) {
	mixes := !isPointer
	for written := range s.Numbers {
		if mixes = mixes || written.Overlaps(read); mixes {
			break
		}
	}
	for written := range s.Holds {
		mixes = mixes || written.Straddles(read)
	}
	for written, held := range s.Holds {
		if written.Overlaps(read) {
			if result.addAll(held); mixes {
				f.expose(held)
			}
		}
	}
	if isPointer {
		result.addAll(f.Located()) // even a stored pointer with object 0 is located anew
	}
}

func (f *Facts) store(site int, at Offsets, c cfg.Cell, v cfg.Pointer) {
	if c.Kind == cfg.Address {
		f.write(site, Span{at, c.Bytes()}, f.Targets(v))
	} else {
		f.write(site, Span{at, c.Bytes()}, nil)
	}
}

// write notes that a span gets one of some pointers or, if they are nil, anything else.
func (f *Facts) write(site int, span Span, pointers Targets) {
	s := &f.Sites[site]
	if !span.At.Some || pointers == nil && s.Numbers[span] {
		return
	}
	if s.Holds[span] == nil && len(s.Numbers)+len(s.Holds) >= maxSpans {
		span.At = span.At.Add(Every(0, elementSize(f.Program.Sites[site].Type)))
	}
	switch {
	case pointers == nil:
		f.grew, s.Numbers[span] = f.grew || !s.Numbers[span], true
	case s.Holds[span] == nil:
		f.grew, s.Holds[span] = true, maps.Clone(pointers)
	default:
		f.grew = s.Holds[span].addAll(pointers) || f.grew
	}
}

func elementSize(t *cfg.Type) int64 {
	for t != nil && t.Elem != nil {
		t = t.Elem
	}
	if t == nil || t.Size == 0 {
		return 1
	}
	return t.Size
}

// Span returns the bytes from at on of an operation of some length.
func (f *Facts) Span(at Offsets, length *term.Term) Span {
	if n := f.Value(length); n.IsConst() || !n.Some {
		return Span{at, n.Base}
	}
	return Span{at, Endless}
}

// fill notes a row of equal bytes. Zeros in whole words are null pointers, and tear no pointer that is aligned.
func (f *Facts) fill(site int, at Offsets, length *term.Term, zeros bool) {
	word := Every(0, int64(f.Program.PointerBits/8))
	if zeros && word.Step > 0 && at.Within(word) && f.Value(length).Within(word) {
		f.write(site, Span{word, word.Step}, Targets{Null: Exactly(0)})
	} else {
		f.write(site, f.Span(at, length), nil)
	}
}

func (f *Facts) copy(to int, at Offsets, m *cfg.Mem) {
	sources := f.Targets(m.Value)
	for _, from := range sources.Sites() {
		if f.Program.Sites[from].Contents == cfg.Uninitialised || f.Sites[from].Unsets {
			f.raise(&f.Sites[to].Unsets)
		}
		read := f.Span(sources[from], m.Length)
		shift, end := at.Sub(read.At), read.At.Add(f.Value(m.Length))
		for written := range maps.Clone(f.Sites[from].Numbers) {
			if written.Overlaps(read) {
				f.write(to, Span{written.At.Add(shift), written.Bytes}, nil)
			}
		}
		for written, held := range maps.Clone(f.Sites[from].Holds) {
			if !written.Overlaps(read) {
				continue
			}
			moved := Span{written.At.Add(shift), written.Bytes}
			f.write(to, moved, held)
			if read.At.Sub(written.At).Between(0, written.Bytes) || end.Sub(written.At).Between(0, written.Bytes) {
				f.write(to, moved, nil) // the copy may take only a part of the pointer
			}
		}
		// Either end may tear a pointer that was there.
		f.write(to, Span{at, 0}, nil)
		f.write(to, Span{at.Add(f.Value(m.Length)), 0}, nil)
	}
}
