package layout

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/image"
	"bicorn/frontend/internal/pointsto"
	"bicorn/logic/term"
)

// maxBuffers bounds those of one region.
const maxBuffers = 8

// A usage is how a program treats the objects of one site.
type usage struct {
	// stored has the constant offsets of stores. The others lie anywhere in the object.
	stored              map[int64]bool
	isIndexed, isCopied bool // it is written at an offset that varies; it is the source or the target of a write of many bytes
	isScanned           bool // bytes are read at an offset that varies
	isInput             bool // inputs are stored as they come
}

// AddBuffers gives a buffer to each array of numbers that is filled by loops or copies, or scanned as a string.
// Where that tells as much, fields then no longer say whether their cells are initialised.
func AddBuffers(facts *pointsto.Facts, regions []image.Region) {
	usages, singles := usagesOf(facts), facts.Singles()
	for i := range regions {
		r, site := &regions[i], regions[i].Sites[0]
		u := usages[site.ID]
		if len(r.Sites) > 1 || !singles[site.ID] || !u.isIndexed && !u.isCopied && !u.isScanned {
			continue
		}
		for _, b := range arrays(site.Type, facts.Sites[site.ID].Sizes) {
			if len(r.Buffers) < maxBuffers && !slices.ContainsFunc(r.Buffers, func(other image.Buffer) bool { return other.At == b.At }) {
				b.IsText = b.IsText && (u.isScanned || u.isCopied)
				r.Buffers = append(r.Buffers, b)
				u.unflag(r.Fields, b)
			}
		}
	}
}

func usagesOf(facts *pointsto.Facts) []usage {
	usages := make([]usage, len(facts.Sites))
	each := func(p cfg.Pointer, note func(*usage, pointsto.Offsets)) {
		targets := facts.Targets(p)
		for _, site := range targets.Sites() {
			note(&usages[site], targets[site])
		}
	}
	copied := func(u *usage, _ pointsto.Offsets) { u.isCopied = true }
	for e := range pointsto.MemoryEdges(facts.Program) {
		switch m := e.Mem; m.Op {
		case cfg.Load:
			each(m.At, func(u *usage, at pointsto.Offsets) { u.isScanned = u.isScanned || m.Cell.Bits == 8 && !at.IsConst() })
		case cfg.Store:
			each(m.At, func(u *usage, at pointsto.Offsets) {
				if u.isIndexed = u.isIndexed || !at.IsConst(); u.stored == nil {
					u.stored = map[int64]bool{}
				}
				u.isInput = u.isInput || !at.IsConst() && isInput(e)
				u.stored[at.Base] = u.stored[at.Base] || at.IsConst()
			})
		case cfg.Copy:
			each(m.Value, copied)
			fallthrough
		case cfg.Fill, cfg.Format:
			each(m.At, copied)
		}
	}
	return usages
}

// isInput reports whether a store is of what a function without a body has just returned. Bounds on such cells would say nothing.
func isInput(store *cfg.Edge) bool {
	vars := term.Vars(store.Mem.Value.Offset)
	for n := store.From; len(vars) == 1 && len(n.In) == 1; n = n.In[0].From {
		if e := n.In[0]; e.Var != nil && e.Var.Term == vars[0] {
			return e.Kind == cfg.Havoc && e.Var.Hidden && !isMasked(store.Mem.Value.Offset)
		}
	}
	return false
}

// arrays returns a buffer for each array of numbers in an object. One without a type counts as bytes.
func arrays(t *cfg.Type, sizes pointsto.Offsets) []image.Buffer {
	element := t
	for element != nil && element.Elem != nil {
		element = element.Elem
	}
	switch {
	case element == nil:
		return []image.Buffer{{IsText: true}}
	case element.Fields == nil && (t.Elem != nil || sizes != pointsto.Exactly(t.Size)):
		return []image.Buffer{{IsText: element.Size == 1}}
	case t.Fields == nil || sizes != pointsto.Exactly(t.Size):
		return nil
	}
	var found []image.Buffer
	for _, member := range t.Fields {
		for _, b := range arrays(member.Type, pointsto.Exactly(member.Type.Size)) {
			if b.End == 0 {
				b.End = member.Type.Size
			}
			found = append(found, image.Buffer{At: member.Offset + b.At, End: member.Offset + b.End, IsText: b.IsText})
		}
	}
	return found
}

// unflag leaves it to b whether the rows in it are initialised, and single cells too if they are many and not written one by one.
func (u usage) unflag(fields []image.Field, b image.Buffer) {
	var cells []*image.Field
	for i := range fields {
		switch f := &fields[i]; {
		case f.At < b.At || b.End > 0 && f.At >= b.End:
		case f.Count != 1:
			f.Unvalued = (u.isInput || u.isIndexed && f.Cell.Kind == cfg.Signed) && b.IsText && b.End == 0 && f.Cell.Bits == 8
			f.Unflagged = f.Stride == f.Cell.Bytes() && (b.End == 0 || f.Count > 0 && f.At+f.Count*f.Stride <= b.End)
		case !u.stored[f.At]:
			cells = append(cells, f)
		}
	}
	for _, f := range cells {
		f.Unflagged = len(cells) > maxCells
	}
}

// isMasked reports whether t takes a part of a number, other than by converting it to another type.
func isMasked(t *term.Term) bool {
	return term.Collect(func(t *term.Term) bool { return len(t.Args) > 0 && t.Op != term.OpAdd && !term.IsWrap(t) }, t) != nil
}
