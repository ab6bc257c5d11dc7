package symex

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Blur forgets all of the numbers in s but their ranges, and which are multiples of one another up to a constant. That can only add runs.
// Each number is then a form of a symbol, the path is Everywhere, and objects are numbered in the order in which pointers lead to them.
//
//	n = s0 * s1, m = n + 1, k = s1   on the path s0 > 0 && s0 < s1        becomes        n = s2, m = s2 + 1, k = s3
func (s *State) Blur() {
	if s.Tidy(); !s.IsBlurred() {
		s.ranges = s.newRanges()
	}
	s.marks.clear()
	for narrowed := range s.ranges.Found {
		if narrowed.Term.Op == term.OpVar {
			s.marks.claim(narrowed.Term, 0)
		}
	}
	b := blurring{s, s.census(), map[*term.Term]*term.Term{}}
	objects := make(map[int]*Object, len(s.Objects))
	for number, o := range s.Objects {
		if renumbered := b.census.numberOf(number); renumbered != 0 {
			objects[renumbered] = b.object(number, o)
		}
	}
	s.Globals, s.Frame, s.Objects = b.values(s.Program.Globals, s.Globals), b.frame(s.Node.Proc, s.Frame), objects
	s.allocated, s.Path, s.Trail, s.pins = len(s.statics)+len(b.census.order), Everywhere, Trail{Cond: term.True}, nil
	s.ranges = s.newRanges()
}

type blurring struct {
	*State
	census *census
	names  map[*term.Term]*term.Term // of the atoms so far
}

// values returns the same slice if none changes.
func (b *blurring) values(vars []*cfg.Var, values []*term.Term) []*term.Term {
	return edited(values, func(i int) *term.Term {
		if values[i] == zero {
			return zero
		}
		if number := ObjectOf(vars[i], values[i]); b.census.numberOf(number) != number {
			return term.Num(int64(b.census.numberOf(number)))
		}
		return b.value(values[i])
	})
}

// edited returns a slice with new elements. It is the old one if none differs.
func edited[T comparable](old []T, element func(i int) T) []T {
	result := old
	for i := range old {
		if e := element(i); e != old[i] {
			if &result[0] == &old[0] {
				result = slices.Clone(old)
			}
			result[i] = e
		}
	}
	return result
}

func (b *blurring) frame(f *cfg.Proc, frame *Frame) *Frame {
	blurred := &Frame{Call: frame.Call, Depth: frame.Depth, Locals: b.values(f.Locals, frame.Locals)}
	if frame.Call != nil {
		blurred.Caller = b.frame(frame.Call.From.Proc, frame.Caller)
	}
	return blurred
}

func (b *blurring) object(number int, o *Object) *Object {
	if b.IsInitial(number) {
		return o
	}
	if size, base := b.value(o.Size), b.value(o.Base); size != o.Size || base != o.Base {
		o = &Object{o.Site, size, o.Pieces, o.Rest, base, o.Depth, nil}
	}
	pieces := b.buffer[:0]
	for _, p := range o.Pieces {
		if p.Value, p.Unset, p.Object = b.value(p.Value), b.value(p.Unset), b.census.numberOf(p.Object); b.isAny(p) {
			p.Value, p.Kind = nil, cfg.Unsigned
		}
		if last := len(pieces) - 1; p.Value == nil && last >= 0 && pieces[last] == (Piece{At: pieces[last].At, Bits: p.At - pieces[last].At, Unset: p.Unset}) {
			pieces[last].Bits += p.Bits
		} else {
			pieces = append(pieces, p)
		}
	}
	if b.buffer = pieces; !slices.Equal(pieces, o.Pieces) {
		o = &Object{o.Site, o.Size, slices.Clone(pieces), o.Rest, o.Base, o.Depth, nil}
	}
	return o
}

// isAny reports whether the value of a piece may be any. Without it a buffer of inputs is one piece, however long it is.
func (b *blurring) isAny(p Piece) bool {
	if p.Value == nil || p.Value.Op != term.OpVar || p.Object != 0 || p.Kind == cfg.Address {
		return p.Value == nil
	}
	r := b.Range(p.Value)
	return r == nil || int64(r.Hi.Sub(r.Lo).Add(num.Of(1)).BitLen()) > p.Bits
}

func (b *blurring) value(t *term.Term) *term.Term {
	switch {
	case t == nil || t.IsConst() || b.stays(t):
		return t
	case t.Sort == term.Bool:
		return term.AsBool(b.value(level(t)))
	}
	if b.stays(formOf(t).atom) {
		return t
	}
	f := b.normal(t)
	if f.atom != nil && !b.stays(f.atom) {
		if b.names[f.atom] == nil {
			b.names[f.atom] = b.within(b.Bounds(f.atom))
		}
		f.atom = b.names[f.atom]
	}
	return f.term()
}

// stays reports whether t is a symbol that the path has not narrowed.
func (b *blurring) stays(t *term.Term) bool { return t.Op == term.OpVar && !b.marks.has(t) }

// level returns an integer that is 0 just if cond is false.
func level(cond *term.Term) *term.Term {
	if cond.Op == term.OpNot && cond.Args[0].Op == term.OpEq && cond.Args[0].Args[1].Is(0) {
		return cond.Args[0].Args[0]
	}
	return term.AsInt(cond)
}
