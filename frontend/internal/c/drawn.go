package c

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/interp"
	"bicorn/frontend/internal/memory"
	"bicorn/logic/num"
)

// A run draws a value for bytes when it first reads them, or a copy of them. This file traces them to the effect that must leave that value.

// A copied is a range of an object that has come from another.
type copied struct {
	at, length num.Int
	from       memory.Pointer
	// These are of the other object, at that time.
	author  *effect
	earlier []copied
}

func (h *harness) watchContents(op *cfg.Mem, m *interp.Machine) {
	switch done := m.Operation(); {
	case op.Op == cfg.Copy:
		h.copies[done.At.Object] = append(h.copies[done.At.Object],
			copied{done.At.Offset, m.Eval(op.Length), done.Value, h.authorOf(m, done.Value.Object), slices.Clip(h.copies[done.Value.Object])})
	case op.Op == cfg.Scramble || op.Op == cfg.Forget:
		delete(h.copies, done.At.Object)
	case done.Drew:
		for i := range op.Cell.Bytes() {
			h.watchDraw(m, plus(done.At, num.Of(i)), m.Memory().IsInitialised(done.At, op.Cell))
		}
	}
}

func (h *harness) authorOf(m *interp.Machine, object int) *effect {
	if site := m.Memory().Object(object).Site; h.authors[object] == nil && site != nil && site.Object != 0 {
		h.declare(site, object)
	}
	return h.authors[object]
}

// watchDraw sees a byte get its value. If it counts as written, that is by something outside the program.
func (h *harness) watchDraw(m *interp.Machine, at memory.Pointer, isWritten bool) {
	value, _ := m.Memory().Peek(at, cfg.Cell{Bits: 8})
	author, origin := trace(h.authorOf(m, at.Object), at, h.copies[at.Object])
	site := m.Memory().Object(origin.Object).Site
	if author == nil {
		h.caveat("the run reads %s of line %d uninitialised, in a way that the harness cannot fix", site.Name, site.Pos.Line)
		return
	}
	author.draws = true
	author.set(origin, value.Offset)
	if author.result == "" && site.Storage != cfg.Static && site.Storage != cfg.Foreign && isWritten {
		h.caveat("the run has a function without a body write to %s, which is no argument of it, and the harness does not", site.Name)
	}
}

// trace returns where a byte that nothing has written has come from, and the author of that object.
func trace(author *effect, at memory.Pointer, copies []copied) (*effect, memory.Pointer) {
	for _, c := range slices.Backward(copies) {
		if within := at.Offset.Sub(c.at); within.Sign() >= 0 && within.Less(c.length) {
			return trace(c.author, plus(c.from, within), c.earlier)
		}
	}
	return author, at
}
