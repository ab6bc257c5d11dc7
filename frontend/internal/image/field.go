package image

import (
	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/pointsto"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Region is the objects of some sites, with the fields through which the image sees their bytes.
type Region struct {
	Sites  []*cfg.Site
	Fields []Field
	// Buffers count only if one number stands for the objects of the region.
	Buffers []Buffer
}

// A Field is a row of like cells in each object of a region, at the offsets At + k*Stride for k from 0 up to Count.
// A Count of 0 sets no limit. Fields may overlap, and need not cover an object.
type Field struct {
	Cell              cfg.Cell
	At, Stride, Count int64
	// Unflagged says that the field does not know whether its cells are initialised, and Unvalued not what they hold.
	Unflagged, Unvalued bool
}

func (f Field) isValid() bool {
	return f.Cell.Bits > 0 && f.At >= 0 && (f.Count == 1 || f.Count >= 0 && f.Stride >= f.Cell.Bytes())
}

// Places returns a set that holds the offsets of the cells.
func (f Field) Places() pointsto.Offsets {
	if f.Count == 1 {
		return pointsto.Exactly(f.At)
	}
	return pointsto.Every(f.At, f.Stride)
}

// end returns the offset past the last cell, or nil if there is no last.
func (f Field) end() *term.Term {
	if f.Count == 0 {
		return nil
	}
	return term.Add(term.Num(f.At+f.Cell.Bytes()), term.Mul(term.Num(f.Count-1), term.Num(f.Stride)))
}

// Alike reports whether two cells at one offset have the same bits, and are both pointers or both numbers.
func Alike(a, b cfg.Cell) bool {
	return a.Bit == b.Bit && a.Bits == b.Bits && (a.Kind == cfg.Address) == (b.Kind == cfg.Address)
}

// convert reads the value of a cell as that of one which is Alike.
func convert(v *term.Term, from, to cfg.Cell) *term.Term {
	switch modulus := term.Const(num.Pow2(uint(to.Bits))); {
	case from.Kind == cfg.Signed && to.Kind != cfg.Signed:
		return term.Ite(term.Lt(v, term.Num(0)), term.Add(v, modulus), v)
	case from.Kind != cfg.Signed && to.Kind == cfg.Signed:
		return term.Ite(term.Gt(v, term.Const(to.Range().Hi)), term.Sub(v, modulus), v)
	}
	return v
}

// An offset is a term with a set that holds its values.
type offset struct {
	*term.Term
	set pointsto.Offsets
}

func newOffset(t *term.Term, set pointsto.Offsets) offset {
	if set.IsConst() {
		t = term.Num(set.Base)
	}
	return offset{t, set}
}

func fixed(n int64) offset { return offset{term.Num(n), pointsto.Exactly(n)} }

func (a offset) plus(b offset) offset { return newOffset(term.Add(a.Term, b.Term), a.set.Add(b.set)) }

func (a offset) minus(b offset) offset { return newOffset(term.Sub(a.Term, b.Term), a.set.Sub(b.set)) }

// locate returns the condition that a cell at a valid offset is one of f, and then which.
func (f Field) locate(at offset, c cfg.Cell) (hit, index *term.Term) {
	if !Alike(f.Cell, c) || !at.set.Sub(f.Places()).Has(0) {
		return term.False, nil
	}
	if f.Count == 1 {
		return term.Eq(at.Term, term.Num(f.At)), nil
	}
	index, rest := pointsto.Divide(term.Sub(at.Term, term.Num(f.At)), num.Of(f.Stride))
	var conds []*term.Term
	if !at.set.Within(f.Places()) {
		conds = append(conds, term.Eq(rest, term.Num(0)))
	}
	if f.At >= f.Stride {
		conds = append(conds, term.Le(term.Num(0), index))
	}
	if f.Count > 0 {
		conds = append(conds, term.Lt(index, term.Num(f.Count)))
	}
	return term.And(conds...), index
}

// meets returns a condition that holds if some bytes in a row share one with a cell of f.
func (f Field) meets(at offset, length offset) *term.Term {
	span := pointsto.Span{At: at.set, Bytes: pointsto.Endless}
	if length.set.IsConst() {
		span.Bytes = length.set.Base
	}
	if !span.Overlaps(pointsto.Span{At: f.Places(), Bytes: f.Cell.Bytes()}) {
		return term.False
	}
	conds := []*term.Term{term.Gt(length.Term, term.Num(0)), term.Gt(term.Add(at.Term, length.Term), term.Num(f.At))}
	if f.Count > 0 {
		conds = append(conds, term.Lt(at.Term, f.end()))
	}
	if reach := span.Bytes - 1 + f.Cell.Bytes(); f.Count != 1 && reach < f.Stride {
		_, rest := pointsto.Divide(term.Add(at.Term, term.Num(span.Bytes-1-f.At)), num.Of(f.Stride))
		conds = append(conds, term.Lt(rest, term.Num(reach)))
	}
	return term.And(conds...)
}

// mayTear reports whether a cell at one of some offsets may share a bit with a cell of f, and not be that cell.
func (f Field) mayTear(at pointsto.Offsets, c cfg.Cell) bool {
	distances := at.Sub(f.Places())
	for d := 1 - c.Bytes(); d < f.Cell.Bytes(); d++ {
		first := 8*d + int64(c.Bit) - int64(f.Cell.Bit)
		if distances.Has(d) && (d != 0 || !Alike(f.Cell, c)) && -int64(c.Bits) < first && first < int64(f.Cell.Bits) {
			return true
		}
	}
	return false
}
