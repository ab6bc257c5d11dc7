package image

import (
	"fmt"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Buffer is the bytes of an object from At up to End, or to its end if that is 0. The image knows two things of them, whatever
// the pieces in which they are written and read: how far they are initialised, and perhaps where one of them is zero.
type Buffer struct {
	At, End int64
	// IsText asks for the second.
	IsText bool
}

// A buffer has the variables for these. Either is nil if it is not needed.
type buffer struct {
	Buffer
	// filled is an offset, no less than At. The bytes from At up to it are initialised.
	filled *cfg.Var
	// nul is the offset of a byte that is zero, or nowhere. It is the last such that is known, since a string may be cut into several.
	nul *cfg.Var
}

var nowhere = term.Num(-1)

// addBuffers gives them to a region that has one object.
func (x *flattener) addBuffers(r *region, given []Buffer) {
	name := nameOf(r.sites[0])
	for _, g := range given {
		b, prefix := buffer{Buffer: g}, name
		if g.At > 0 {
			prefix = fmt.Sprintf("%s+%d", name, g.At)
		}
		if x.asks[cfg.IsInitialised] && x.mayBeUninitialised(r) {
			b.filled = x.newVar(nil, prefix+"#written", term.Int)
			b.filled.Init = num.Of(g.At)
		}
		if g.IsText {
			b.nul = x.newVar(nil, prefix+"#nul", term.Int)
			b.nul.Init = nowhere.Val
		}
		r.buffers = append(r.buffers, b)
	}
}

// end returns the offset past b in an object of some size.
func (b buffer) end(size *term.Term) *term.Term {
	if b.End == 0 {
		return size
	}
	return least(term.Num(b.End), size)
}

// has returns the condition that a valid offset lies in b.
func (b buffer) has(at *term.Term) *term.Term {
	return term.And(term.Or(term.Truth(b.At == 0), term.Le(term.Num(b.At), at)), term.Or(term.Truth(b.End == 0), term.Lt(at, term.Num(b.End))))
}

// renewBuffers starts those of a new object, which has the data of its site.
func (x *flattener) renewBuffers(r *region, site *cfg.Site, size *term.Term) {
	for _, b := range r.buffers {
		filled, nul, last := size, nowhere, term.Sub(b.end(size), one)
		if site.Contents == cfg.Uninitialised {
			filled = zero
		}
		if at, _ := last.Val.Int64(); last.IsConst() || len(site.Data) == 0 {
			if value := indexData(site).content(Field{Cell: cfg.Cell{Bits: 8}, At: at})[valuePlane]; value != nil && value.Is(0) {
				nul = last
			}
		}
		x.setIfAny(term.True, b.filled, greatest(term.Num(b.At), filled))
		x.setIfAny(term.True, b.nul, nul)
	}
}

func (x *flattener) setIfAny(guard *term.Term, v *cfg.Var, value *term.Term) {
	if v != nil {
		x.update(guard, v, value)
	}
}

// isWritten returns a condition under which some bytes at t are initialised.
func (t target) isWritten(bytes *term.Term) *term.Term {
	is := term.False
	for _, b := range t.buffers {
		if b.filled != nil {
			is = term.Or(is, term.And(b.has(t.at.Term), term.Le(term.Add(t.at.Term, bytes), b.filled.Term)))
		}
	}
	return is
}

// written returns how many bytes from t on are known to be initialised, which may be negative, or else otherwise.
func (t target) written(otherwise *term.Term) *term.Term {
	for _, b := range t.buffers {
		if b.filled != nil {
			otherwise = term.Ite(b.has(t.at.Term), term.Sub(b.filled.Term, t.at.Term), otherwise)
		}
	}
	return otherwise
}

// readsNul returns a condition under which a byte that is read into v is zero. It outlasts the load, even if v is part of the address.
func (x *flattener) readsNul(targets []target, v *cfg.Var) *term.Term {
	isNul := term.False
	for _, t := range targets {
		for _, b := range t.buffers {
			if b.nul != nil && b.has(t.at.Term) != term.False {
				isNul = term.Or(isNul, term.And(t.guard, term.Eq(t.at.Term, b.nul.Term)))
			}
		}
	}
	if slices.Contains(term.Vars(isNul), v.Term) {
		return term.AsBool(x.save(term.AsInt(isNul)))
	}
	return isNul
}

func isByte(c cfg.Cell) bool { return c.Bit == 0 && c.Bits == 8 }

// covers returns the condition that some bytes include that at an offset.
func covers(at, bytes, offset *term.Term) *term.Term {
	if bytes.Is(1) {
		return term.Eq(at, offset)
	}
	return term.And(term.Le(at, offset), term.Lt(offset, term.Add(at, bytes)))
}

// initialised notes that some bytes at t have been written with values.
func (x *flattener) initialised(t target, bytes *term.Term) {
	for _, b := range t.buffers {
		if b.filled != nil && (b.End == 0 || !t.at.IsConst() || t.at.set.Base < b.End) {
			x.update(term.And(t.guard, covers(t.at.Term, bytes, b.filled.Term)), b.filled, term.Add(t.at.Term, bytes))
		}
	}
}

// changed notes that some bytes at t have been written, of which that at the offset nul is zero, unless that is nowhere.
func (x *flattener) changed(t target, bytes, nul *term.Term) {
	for _, b := range t.buffers {
		if b.nul == nil {
			continue
		}
		if x.update(term.And(t.guard, covers(t.at.Term, bytes, b.nul.Term)), b.nul, nowhere); nul != nowhere {
			x.update(term.And(t.guard, b.has(nul), term.Lt(b.nul.Term, nul)), b.nul, nul)
		}
	}
}

func (x *flattener) storeInBuffers(t target, c cfg.Cell, value *term.Term) {
	bytes := term.Num(c.Bytes())
	if isWholeBytes(c) {
		x.initialised(t, bytes)
	}
	switch {
	case isByte(c) && value.Is(0):
		x.changed(t, zero, t.at.Term)
	case isByte(c):
		t.guard = term.And(t.guard, term.Ne(value, zero))
		fallthrough
	default:
		x.changed(t, bytes, nowhere)
	}
}

// writeBuffers follows a write of many bytes in the buffers of its target.
func (w *rowWrite) writeBuffers() {
	t, bytes := w.target, w.length.Term
	if t.buffers == nil {
		return
	}
	nul := w.nulOfSupply()
	if w.writes = append(w.writes, func() { w.changed(t, bytes, nul) }); w.set == one {
		w.writes = append(w.writes, func() { w.initialised(t, bytes) })
		return
	}
	end := term.Add(t.at.Term, bytes)
	for _, b := range t.buffers {
		if b.filled == nil {
			continue
		}
		skipped := fixed(0) // a copy of a whole record may start before b
		if t.at.set.IsConst() {
			skipped = fixed(max(b.At-t.at.set.Base, 0))
		}
		reaches := term.And(t.guard, term.Le(t.at.Term, b.filled.Term), term.Lt(term.Num(b.At), end), term.Lt(zero, bytes))
		if reaches == term.False {
			continue
		}
		start := term.Add(t.at.Term, skipped.Term)
		good := w.save(term.Add(start, w.supplied(skipped)))
		w.writes = append(w.writes, func() {
			w.update(reaches, b.filled, term.Ite(term.Le(end, good), greatest(b.filled.Term, end), greatest(start, term.Num(b.At))))
			w.update(term.And(reaches, term.Lt(b.filled.Term, good), term.Lt(good, end)), b.filled, good)
		})
	}
}

// supplied returns how many bytes of the supply are known to be initialised, after some that are skipped. It may be negative.
func (w *rowWrite) supplied(skipped offset) *term.Term {
	var count *term.Term
	for _, t := range w.sources {
		t.at = t.at.plus(skipped)
		own, rest := w.length.Term, w.length.minus(skipped)
		if w.mayBeUninitialised(t.region) {
			if rest.set.IsConst() && 0 < rest.set.Base && rest.set.Base <= 8 { // as of a scalar
				own = term.Ite(term.Eq(w.isSet(t, cfg.Cell{Bits: uint8(8 * rest.set.Base)}), one), rest.Term, zero)
			} else {
				own = t.written(zero)
			}
		}
		count = choose(t.guard, own, count)
	}
	if count == nil {
		return zero
	}
	return count
}

// nulOfSupply returns the offset at which the write puts a zero, or nowhere.
func (w *rowWrite) nulOfSupply() *term.Term {
	nul := nowhere
	if w.isUniform {
		if value := w.cell(term.True, offset{}, cfg.Cell{Bits: 8}, valuePlane); value != nil && value.Is(0) {
			nul = term.Ite(term.Lt(zero, w.length.Term), term.Add(w.at.Term, w.length.Term, nowhere), nowhere)
		}
	}
	for _, t := range w.sources {
		for _, b := range t.buffers {
			if b.nul != nil {
				nul = term.Ite(term.And(t.guard, covers(t.at.Term, w.length.Term, b.nul.Term)), term.Add(w.at.Term, term.Sub(b.nul.Term, t.at.Term)), nul)
			}
		}
	}
	return w.save(nul)
}

// format notes that a text of some length has been stored in so much room, as far as it fits, and a zero.
func (x *flattener) format(t target, room, length *term.Term) {
	if t.buffers != nil {
		bytes := x.save(least(term.Add(length, one), room))
		t.guard = term.And(t.guard, term.Lt(zero, room))
		x.initialised(t, bytes)
		x.changed(t, bytes, term.Add(t.at.Term, bytes, nowhere))
	}
}
