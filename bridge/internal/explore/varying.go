package explore

import (
	"bicorn/frontend/cfg"
	"bicorn/kernel/symex"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

const (
	// maxSplit is the most values into which an offset or a length is split.
	maxSplit = 1 << 12
	// maxStretches is the most stretches of an array that a read tells apart, such as text, its terminator and what is not initialised.
	maxStretches = 3
)

// resolve deals with an offset or a length that has several values: by cases, or by smearing the cells. It fails if neither will do.
func (t *attempt) resolve(w walk, varying symex.Varying) bool {
	bounds := w.Bounds(varying.Term)
	values, isFew := bounds.Hi.Sub(bounds.Lo).Add(num.Of(1)).Int64()
	isFew = isFew && bounds.HasLo && bounds.HasHi && values <= maxSplit
	if varying.MaySmear {
		m := w.Node.Out[0].Mem
		number, offset := int(int64Of(w.Eval(m.At.Object).Val)), w.Eval(m.At.Offset)
		reach, isRead := w.Bounds(offset), m.Op != cfg.Store
		starts, isPlain := stretches(w.Objects[number], 8*int64Of(reach.Lo), 8*(int64Of(reach.Hi)+m.Cell.Bytes()))
		isExact := isFew && w.cases*int(values) <= t.width
		switch {
		case isRead && isPlain && len(starts) <= maxStretches, isRead && (w.IsInitial(number) || varying.Term.Op != term.OpVar):
			isExact = false
		case isFew && !isExact:
			t.wasCoarse = true
		}
		if !isExact {
			if isRead && len(starts) <= maxStretches && (m.Cell.Bits == 8 || !w.IsInitial(number)) && t.divide(w, offset, starts) {
				return true
			}
			w.Smears, t.walks = true, append(t.walks, w)
			return true
		}
	}
	if isFew {
		w.forks, w.cases, t.paths = w.forks+1, min(w.cases*int(values), t.width+1), t.paths+int(values)
		for i := range values {
			one := w
			w.State = t.Split(w.State, varying.Term, bounds.Lo.Add(num.Of(i)))
			t.walks = append(t.walks, one)
		}
		t.walks = append(t.walks, w) // which is void
	}
	return isFew
}

// divide parts a walk at the first of some positions that its offset may lie on either side of.
func (t *attempt) divide(w walk, offset *term.Term, starts []int64) bool {
	reach := w.Bounds(offset)
	for _, start := range starts {
		if at := num.Of(start / 8); reach.Lo.Less(at) && !reach.Hi.Less(at) && w.cuts < maxStretches {
			w.forks, w.cuts, t.paths = w.forks+1, w.cuts+1, t.paths+1
			rest := w
			rest.State = t.Divide(w.State, term.Lt(offset, term.Const(at)))
			t.walks = append(t.walks, rest, w)
			return true
		}
	}
	return false
}

// stretches returns the positions between two at which o begins or ceases to be initialised, and that of the zeros which end its text.
// It also reports whether all that is there is zero or unknown.
func stretches(o *symex.Object, from, to int64) (starts []int64, isPlain bool) {
	var unset *term.Term
	zeros := int64(-1)
	note := func(at int64, p symex.Piece) {
		if unset != nil && p.Unset != unset && (p.Unset.IsConst() || unset.IsConst()) {
			starts = append(starts, at)
		}
		switch unset = p.Unset; {
		case p.Value != nil && p.Value.Is(0):
			if zeros < 0 {
				zeros = at
			}
		case p.Unset != term.True:
			zeros, isPlain = -1, isPlain && p.Value == nil
		}
	}
	rest := symex.Piece{Unset: term.Truth(o.Rest == cfg.Uninitialised)}
	if isPlain = true; o.Rest == cfg.Zeros {
		rest.Value = term.Num(0)
	}
	for _, p := range o.Pieces {
		if p.At+p.Bits <= from || p.At >= to {
			continue
		}
		if from < p.At {
			note(from, rest)
		}
		note(p.At, p)
		from = p.At + p.Bits
	}
	if from < to {
		note(from, rest)
	}
	if zeros >= 0 {
		starts = append(starts, zeros)
	}
	return starts, isPlain
}

func int64Of(n num.Int) int64 {
	value, _ := n.Int64()
	return value
}
