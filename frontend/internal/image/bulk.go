package image

import (
	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/pointsto"
	"bicorn/logic/ieee"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// maxCopied is the most cells of one field that a Copy or a Fill writes one by one.
const maxCopied = 16

// A supply is where the bytes of a write of many come from.
type supply struct {
	// cell returns one plane of the cell that lies at a distance from the start, if guard holds. It is nil if that is unknown.
	cell func(guard *term.Term, distance offset, c cfg.Cell, plane int) *term.Term
	// isUniform says that the distance does not matter.
	isUniform bool
	// set says whether the bytes are initialised, and is nil if that varies.
	set *term.Term
	// sources are those of a Copy.
	sources []target
}

func uniform(c content) supply {
	return supply{func(_ *term.Term, _ offset, _ cfg.Cell, plane int) *term.Term { return c[plane] }, true, c[initialisedPlane], nil}
}

func repeated(b *term.Term) supply {
	if b.Is(0) {
		return uniform(blank(cfg.Zeros))
	}
	return supply{func(_ *term.Term, _ offset, c cfg.Cell, plane int) *term.Term {
		if plane != valuePlane || c.Kind == cfg.Address || c.Bit != 0 || c.Bits%8 != 0 || c == cfg.FloatCell(ieee.Extended) {
			return content{initialisedPlane: one}[plane]
		}
		ones := num.Pow2(uint(c.Bits)).Div(num.Of(0xff))
		return convert(term.Mul(term.Const(ones), b), cfg.Cell{Bits: c.Bits}, c)
	}, true, one, nil}
}

func (x *flattener) copied(sources []target) supply {
	return supply{sources: sources, cell: func(guard *term.Term, distance offset, c cfg.Cell, plane int) *term.Term {
		var moved []target
		for _, t := range sources {
			t.guard, t.at = term.And(guard, t.guard), t.at.plus(distance)
			moved = append(moved, t)
		}
		return x.save(x.read(moved, c, plane))
	}}
}

// overwrite writes some bytes in a row. It reads all that it needs first, since a Copy may overlap itself.
func (x *flattener) overwrite(targets []target, length offset, from supply) {
	w := &rowWrite{flattener: x, length: length, supply: from}
	for _, w.target = range targets {
		w.writeBuffers()
		for i := range w.fields {
			f := &w.fields[i]
			meets := term.And(w.guard, f.meets(w.at, length))
			switch at := w.at.set; {
			case meets == term.False:
			case f.Count == 1:
				w.single(f, meets)
			case length.set.IsConst() && length.set.Base <= maxCopied*f.Stride && at.Step%f.Stride == 0:
				w.few(f, meets)
			default:
				w.many(f, meets)
			}
		}
	}
	for _, write := range w.writes {
		write()
	}
}

type rowWrite struct {
	*flattener
	target
	supply
	length offset
	writes []func()
}

// holds returns the condition that the cell at a distance from the start lies within the row.
func (w *rowWrite) holds(distance offset, c cfg.Cell) *term.Term {
	return term.And(term.Le(zero, distance.Term), term.Le(term.Add(distance.Term, term.Num(c.Bytes())), w.length.Term))
}

// cuts reports whether an end of the row may lie within a cell of f.
func (w *rowWrite) cuts(f *field) bool {
	within := func(end offset) bool { return end.set.Sub(f.Places()).Between(0, f.Cell.Bytes()) }
	return within(w.at) || within(w.at.plus(w.length))
}

func (w *rowWrite) put(f *field, guard, index *term.Term, distance offset) {
	if object := w.object; guard != term.False {
		f.each(func(plane int, t table) {
			value := w.cell(guard, distance, f.Cell, plane)
			w.writes = append(w.writes, func() { t.write(guard, object, index, value) })
		})
	}
}

func (w *rowWrite) tear(f *field, guard *term.Term) {
	if object := w.object; w.cuts(f) {
		w.writes = append(w.writes, func() { f.tear(guard, object, w.set) })
	}
}

func (w *rowWrite) single(f *field, meets *term.Term) {
	distance := fixed(f.At).minus(w.at)
	inside := w.holds(distance, f.Cell)
	w.put(f, term.And(w.guard, inside), nil, distance)
	w.tear(f, term.And(meets, term.Not(inside)))
}

func (w *rowWrite) few(f *field, meets *term.Term) {
	for d := pointsto.Every(f.At-w.at.set.Base, f.Stride).Base; d+f.Cell.Bytes() <= w.length.set.Base; d += f.Stride {
		hit, index := f.locate(w.at.plus(fixed(d)), f.Cell)
		w.put(f, term.And(w.guard, hit), index, fixed(d))
	}
	w.tear(f, meets)
}

// many keeps of the new cells only their bounds, unless they are all equal and fill the field.
func (w *rowWrite) many(f *field, meets *term.Term) {
	object, end, last := w.object, term.Add(w.at.Term, w.length.Term), f.end()
	if last == nil {
		last = w.size.read(w.guard, object, nil)
	}
	covers := term.And(meets, term.Le(w.at.Term, term.Num(f.At)), term.Le(last, end))
	// A run of the image picks the least cell for one bound, and the greatest for the other.
	some := func(meets *term.Term, plane int) *term.Term {
		if w.isUniform {
			return w.cell(meets, offset{}, f.Cell, plane)
		}
		if w.cuts(f) || f.Stride > f.Cell.Bytes() && !w.length.set.Within(pointsto.Every(0, f.Stride)) {
			return nil // the row may hold no whole cell
		}
		place := offset{term.Add(term.Num(f.At), term.Mul(term.Num(f.Stride), w.chance(nil))), f.Places()}
		distance := place.minus(w.at)
		w.assume(term.Implies(meets, w.holds(distance, f.Cell)))
		return w.cell(meets, distance, f.Cell, plane)
	}
	f.each(func(plane int, t table) {
		meets, covers := meets, covers
		if _, ok := f.prefix(plane); ok && (!w.isUniform || w.set == one && covers != meets) {
			byCells := w.isAligned(f)
			if f.start() > 0 {
				byCells = term.And(byCells, term.Le(term.Num(f.start()), w.at.Term))
			}
			w.extend(f, plane, term.And(meets, byCells))
			if meets, covers = term.And(meets, term.Not(byCells)), term.And(covers, term.Not(byCells)); meets == term.False {
				return
			}
		}
		lo, hi := some(meets, plane), some(meets, plane)
		w.writes = append(w.writes, func() {
			if t.reset(covers, object, lo); w.isUniform {
				t.spread(term.And(meets, term.Not(covers)), object, lo, lo)
			} else {
				t.spread(meets, object, lo, hi)
			}
		})
	})
	w.tear(f, term.And(meets, term.Not(covers), term.Not(w.fits(f))))
}
