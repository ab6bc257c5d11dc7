package image

import (
	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/pointsto"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// This file keeps track of how far an array is filled when it is written or read in other pieces than its cells.

// maxPieces bounds the cells that are asked about the bytes of another.
const maxPieces = 64

func isWholeBytes(c cfg.Cell) bool { return c.Bit == 0 && c.Bits%8 == 0 }

// isSet returns whether a cell is initialised.
func (x *flattener) isSet(t target, c cfg.Cell) *term.Term {
	if !x.mayBeUninitialised(t.region) {
		return one
	}
	return term.Ite(t.isWritten(term.Num(c.Bytes())), one, x.isFlagged(t, c))
}

// isFlagged is isSet by what the fields know. It also follows if each byte lies in a cell of another shape that is initialised.
func (x *flattener) isFlagged(t target, c cfg.Cell) *term.Term {
	own := x.readIn(t, c, initialisedPlane)
	var others []field
	for _, f := range t.fields {
		if f.Cell.Bits != c.Bits && !f.Unflagged && isWholeBytes(f.Cell) && f.meets(t.at, fixed(c.Bytes())) != term.False {
			others = append(others, f)
		}
	}
	if others == nil || !isWholeBytes(c) || int64(len(others))*c.Bytes() > maxPieces {
		return own
	}
	all := term.True
	for k := range c.Bytes() {
		some := term.False
		for _, f := range others {
			if inside, index := f.holdsByte(t.at.plus(fixed(k))); inside != term.False {
				some = term.Or(some, term.And(inside, term.Eq(f.tables[initialisedPlane].read(term.And(t.guard, inside), t.object, index), one)))
			}
		}
		all = term.And(all, some)
	}
	return term.Ite(all, one, own)
}

// holdsByte returns the condition that a byte lies in a cell of f, and then in which.
func (f Field) holdsByte(at offset) (inside, index *term.Term) {
	if inside = f.meets(at, fixed(1)); f.Count != 1 {
		index, _ = pointsto.Divide(term.Sub(at.Term, term.Num(f.At)), num.Of(f.Stride))
	}
	return inside, index
}

// prefix returns the table of a plane of f, if it is a hull that knows the first cells of a row.
func (f *field) prefix(plane int) (hull, bool) {
	t, ok := f.tables[plane].(hull)
	return t, ok && t.filled != nil && f.At%f.Stride+f.Cell.Bytes() <= f.Stride
}

// start returns the multiple of the stride at which the first cell of a row lies, or just before it.
func (f Field) start() int64 { return f.At - f.At%f.Stride }

// known returns how many bytes from the start of the sources lie in the cells of which their tables know, or more if they know all.
func known(sources []target, c cfg.Cell, plane int, more *term.Term) *term.Term {
	bytes := more
	for _, t := range sources {
		if plane == initialisedPlane {
			bytes = term.Ite(t.guard, t.written(bytes), bytes)
		}
		for _, f := range t.fields {
			if table, ok := f.prefix(plane); ok && f.Count == 0 && f.start() == 0 && Alike(f.Cell, c) {
				bytes = term.Ite(t.guard, term.Sub(term.Mul(term.Num(f.Stride), table.filled.Term), t.at.Term), bytes)
				break
			}
		}
	}
	return bytes
}

func least(a, b *term.Term) *term.Term    { return term.Ite(term.Le(a, b), a, b) }
func greatest(a, b *term.Term) *term.Term { return term.Ite(term.Le(a, b), b, a) }

// extend writes whole cells of one plane of f from its start on or later, if guard holds.
// They join the prefix that the table knows if they start
// within it or just after it, as far as the supply knows them. Other cells need no note.
func (w *rowWrite) extend(f *field, plane int, guard *term.Term) {
	t, _ := f.prefix(plane)
	cells := func(bytes *term.Term) *term.Term {
		count, _ := pointsto.Divide(bytes, num.Of(f.Stride))
		return w.save(count)
	}
	first, count := cells(term.Sub(w.at.Term, term.Num(f.start()))), cells(w.length.Term)
	taken := count
	if bytes := known(w.sources, f.Cell, plane, w.length.Term); bytes != w.length.Term {
		taken = w.save(least(w.save(greatest(cells(bytes), zero)), count))
	}
	guard = term.And(guard, term.Le(first, t.filled.Term))
	adds := term.And(guard, term.Lt(zero, taken))
	some := func() *term.Term {
		if w.isUniform {
			return w.cell(adds, offset{}, f.Cell, plane)
		}
		k := w.chance(nil)
		w.assume(term.Implies(adds, term.And(term.Le(zero, k), term.Lt(k, taken))))
		return w.cell(adds, offset{term.Add(term.Num(f.At-f.start()), term.Mul(term.Num(f.Stride), k)), f.Places()}, f.Cell, plane)
	}
	lo, hi := some(), some()
	w.writes = append(w.writes, func() {
		end := term.Add(first, count)
		replaces := term.And(guard, term.Le(first, zero), term.Le(t.filled.Term, end))
		noLo, noHi := t.nothing()
		w.update(replaces, t.lo, term.Const(noLo))
		w.update(replaces, t.hi, term.Const(noHi))
		t.spread(adds, nil, lo, hi)
		w.update(guard, t.filled, term.Ite(term.Lt(taken, count), term.Add(first, taken), greatest(t.filled.Term, end)))
	})
}

// fits returns a condition under which the row cuts no cell of f.
func (w *rowWrite) fits(f *field) *term.Term {
	if f.At+f.Cell.Bytes() > f.Stride {
		return term.False
	}
	return w.isAligned(f)
}

// isAligned returns the condition that the row starts and ends between the cells of f.
func (w *rowWrite) isAligned(f *field) *term.Term {
	aligned := term.True
	for _, o := range []offset{w.at, w.length} {
		if !o.set.Within(pointsto.Every(0, f.Stride)) {
			_, rest := pointsto.Divide(o.Term, num.Of(f.Stride))
			aligned = term.And(aligned, term.Eq(rest, zero))
		}
	}
	return aligned
}
