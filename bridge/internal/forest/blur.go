package forest

import (
	"cmp"
	"math"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/kernel/symex"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// What arrays of numbers hold is left to other methods. Where the offset or the length of an access varies, a write
// forgets all bytes that it may touch, and a read gives any value. Those bytes must hold no pointer.

// A span is the bits of an object that an access may touch.
type span struct {
	object   int
	from, to int64
	unset    bool // some may be uninitialised
}

// endless ends a span whose end is not known.
const endless = math.MaxInt64

// blur takes a Memory edge in that way, and reports whether it could.
func (w *Walk) blur(h *Heap, e *cfg.Edge) bool {
	m, isWrite := e.Mem, e.Mem.Op != cfg.Load && e.Mem.Op != cfg.IsInitialised
	if !slices.Contains([]cfg.MemOp{cfg.Load, cfg.IsInitialised, cfg.Store, cfg.Copy, cfg.Fill, cfg.Forget, cfg.Format}, m.Op) || m.Cell.Kind == cfg.Address {
		return false
	}
	length := h.Eval(cmp.Or(m.Length, term.Num(m.Cell.Bytes())))
	if length.IsConst() && h.offsetOf(m.At).IsConst() && (m.Op != cfg.Copy || h.offsetOf(m.Value).IsConst()) && (m.Op != cfg.Format || length.Is(0)) {
		return false
	}
	s, ok := w.spanOf(h, m.At, length)
	if ok && m.Op == cfg.Copy {
		var source span
		source, ok = w.spanOf(h, m.Value, length)
		s.unset = s.unset || source.unset
	}
	if s.unset = s.unset || m.Op == cfg.Forget; !ok || isWrite && h.forget(s) != nil {
		return false
	}
	switch {
	case m.Op == cfg.Load:
		h.Set(e.Var, h.Symbol(m.Cell.Range()))
	case m.Op == cfg.IsInitialised && !s.unset:
		h.Set(e.Var, term.AsInt(term.And(term.Le(term.Num(0), h.offsetOf(m.At)), term.Le(term.Add(h.offsetOf(m.At), length), h.Objects[s.object].Size))))
	case m.Op == cfg.IsInitialised:
		h.Set(e.Var, h.Symbol(&cfg.Range{Hi: num.Of(1)}))
	case e.Var != nil:
		h.Set(e.Var, h.instance(Number{Set: intset.AtLeast(num.Int{})}))
	}
	h.Node = e.To
	return true
}

func (h *Heap) offsetOf(p cfg.Pointer) *term.Term { return h.Eval(cmp.Or(p.Offset, term.Num(0))) }

// spanOf fails unless p points into one live object, and to no pointers.
func (w *Walk) spanOf(h *Heap, p cfg.Pointer, length *term.Term) (s span, ok bool) {
	object := h.Eval(cmp.Or(p.Object, term.Num(0)))
	o := h.Objects[numberIn(object)]
	if !object.IsConst() || o == nil {
		return s, false
	}
	s.to = endless
	if first := w.oracle.Bounds(h, h.offsetOf(p)); first.HasLo {
		s.from = bits(first.Lo)
	}
	if last := w.oracle.Bounds(h, term.Add(h.offsetOf(p), length)); last.HasHi && o.Size.IsConst() && last.Hi.Less(o.Size.Val) {
		s.to = bits(last.Hi)
	}
	return h.spanIn(numberIn(object), s.from, s.to)
}

func bits(bytes num.Int) int64 {
	small, _ := num.Min(num.Max(bytes, num.Int{}), num.Of(endless/8)).Int64()
	return 8 * small
}

func (h *Heap) spanIn(object int, from, to int64) (_ span, ok bool) {
	o, s := h.Objects[object], span{object: object, from: from, to: to}
	next := s.from // the first bit that no piece so far covers
	for _, p := range o.Pieces {
		if p.At >= s.to || p.At+p.Bits <= s.from {
			continue
		}
		if p.Object != 0 {
			return s, false
		}
		s.unset, next = s.unset || p.Unset != term.False || p.At > next && o.Rest == cfg.Uninitialised, p.At+p.Bits
	}
	if o.Size.IsConst() && bits(o.Size.Val) <= next {
		next = endless
	}
	s.unset = s.unset || next < s.to && o.Rest == cfg.Uninitialised
	return s, true
}

// forgetArrays forgets what each array of numbers holds, if it has changed since the start.
func (w *Walk) forgetArrays(h *Heap) {
	for number, o := range h.Objects {
		if o == w.Start.Objects[number] || h.IsFolded(number) || !IsArray(o) {
			continue
		}
		if s, ok := h.spanIn(number, 0, endless); ok {
			_ = h.forget(s) // it cuts no piece, so it cannot fail
		}
	}
}

// IsArray reports whether an object seems to be an array of numbers.
func IsArray(o *symex.Object) bool {
	t := o.Site.Type
	if t == nil {
		return !o.Size.IsConst()
	}
	for t.Elem != nil {
		t = t.Elem
	}
	return t.Cell.Bits > 0 && t.Cell.Kind != cfg.Address && !o.Size.Is(t.Size)
}

func (h *Heap) forget(s span) error {
	o, contents := h.Change(s.object), cfg.Unknown
	if s.unset {
		contents = cfg.Uninitialised
	}
	switch {
	case s.to <= s.from:
		return nil
	case s.to < endless:
		return o.Blank(s.from, s.to, contents)
	}
	return o.BlankFrom(s.from, contents)
}
