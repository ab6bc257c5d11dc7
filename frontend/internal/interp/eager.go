package interp

import (
	"cmp"
	"errors"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/memory"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// The ways in which the runs of a world can fall short of those of its program.
var (
	errBlank   = errors.New("a run reads uninitialised memory")
	errAddress = errors.New("a run takes an address for a number")
	errID      = errors.New("a run computes with the id of a thread")
	errJoin    = errors.New("a run joins or detaches what is no joinable thread")
	errLock    = errors.New("a run misuses a lock")
	errThreads = errors.New("a run has too many threads")
)

// eager is what the worlds that stem from an eager one share.
type eager struct{ doubt error }

// Eager prepares w, before its first step, for a search that is to see all runs.
// A new thread may then move before its id is stored, and Doubt tells if some run was left out.
func (w *World) Eager() { w.eager = &eager{} }

// Doubt returns why the steps that the clones of an eager world have made or refused do not stand for all, or nil.
func (w *World) Doubt() error { return w.eager.doubt }

// doubts notes err, and reports whether it is one.
func (w *World) doubts(err error) bool {
	if w.eager != nil {
		w.eager.doubt = cmp.Or(w.eager.doubt, err)
	}
	return err != nil
}

// watchIDs doubts a routine that does more with the id of a thread than to compare it with another, or with 0.
func (w *World) watchIDs(r *routine) {
	cells := w.machine.cells
	isID := func(c cell) bool { return slices.Contains(r.vars, c) && w.numberOf(cells[c]) != 0 }
	isAlike := func(c cell) bool {
		return isID(c) || int(c) >= len(w.machine.program.Vars) && cells[c].IsZero() && !r.computes(c)
	}
	for _, in := range r.code {
		if (isID(in.a) || in.op != term.OpNot && isID(in.b)) && (in.op != term.OpEq || !isAlike(in.a) || !isAlike(in.b)) {
			w.doubts(errID)
		}
	}
}

// watchParts doubts a Load of some bytes of the id of a thread.
func (w *World) watchParts(at memory.Pointer, c cfg.Cell) {
	word := cfg.Cell{Bits: w.machine.program.PointerBits}
	if offset, _ := at.Offset.Int64(); w.eager != nil && c.Bits < word.Bits {
		at.Offset = num.Of(offset - offset%word.Bytes())
		if whole, _ := w.memory.Peek(at, word); w.numberOf(whole.Offset) != 0 {
			w.doubts(errID)
		}
	}
}

func (r *routine) computes(c cell) bool {
	return slices.ContainsFunc(r.code, func(in instruction) bool { return in.dst == c })
}
