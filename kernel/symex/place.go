package symex

import (
	"errors"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// maxPlaces is the most places that an access with a varying offset chooses from, and maxSmeared the most that it smears.
// With more, the offset must be split.
const maxPlaces, maxSmeared = 256, 1 << 14

// places is the offsets that an access may have.
type places struct {
	first, stride, count int64
	offset               *term.Term // nil unless it varies
	split                Varying
}

func (p places) vary() bool { return p.offset != nil }

// is returns the condition that the access is at one of its places.
func (p places) is(at int64) *term.Term {
	if !p.vary() {
		return term.True
	}
	return term.Eq(p.offset, term.Num(at))
}

func (p places) each(yield func(int64) bool) {
	for i := range p.count {
		if !yield(p.first + i*p.stride) {
			return
		}
	}
}

// resolve returns the offset of some bytes, unless they are certainly not valid.
func (s *State) resolve(p pointer, length int64, writes bool) (int64, error) {
	o := s.Objects[p.object]
	if o == nil || writes && o.Site.ReadOnly {
		return 0, errNotEnabled
	}
	at, err := s.constant(p.offset)
	if err == nil && (at < 0 || o.Size.IsConst() && o.Size.Val.Less(num.Of(at+length))) {
		err = errNotEnabled
	}
	return at, err
}

// places returns the valid offsets that a cell may have. There are several only for a number, and if they are few and hold no pointer.
func (s *State) places(p pointer, c cfg.Cell, writes bool) (places, error) {
	at, err := s.resolve(p, c.Bytes(), writes)
	var varying Varying
	switch {
	case err == nil:
		return places{first: at, count: 1}, nil
	case !errors.As(err, &varying) || c.Kind == cfg.Address:
		return places{}, err
	}
	o, sum, stride := s.Objects[p.object], term.Linearize(p.offset), num.Int{}
	for _, part := range sum.Summands {
		stride = num.GCD(stride, part.Coeff)
	}
	valid, size, most := intset.Congruent(sum.Const, stride), intset.Exactly(o.Size.Val), num.Of(maxPlaces)
	if s.IsBlurred() {
		valid, size, most = valid.Meet(s.Bounds(p.offset)), s.Bounds(o.Size), num.Of(maxSmeared)
	} else if !o.Size.IsConst() {
		return places{}, err
	}
	valid = valid.Meet(intset.Between(num.Int{}, size.Hi.Sub(num.Of(c.Bytes()))))
	count := valid.Hi.Sub(valid.Lo).Quo(stride).Add(num.Of(1))
	switch {
	case !size.HasHi:
		return places{}, err
	case valid.IsEmpty():
		return places{}, errNotEnabled
	case most.Less(count) || num.Of(maxConstant).Less(valid.Hi):
		return places{}, err
	}
	varying.MaySmear = true
	found := places{small(valid.Lo), small(stride), small(count), p.offset, varying}
	first, past := o.span(8*found.first, 8*(small(valid.Hi)+c.Bytes()))
	if slices.ContainsFunc(o.Pieces[first:past], func(p Piece) bool { return p.Object != 0 && found.touch(p, c) }) {
		return places{}, err
	}
	return found, nil
}

// touch reports whether a cell at one of the places shares a byte with a piece that lies between the first and the last.
func (p places) touch(piece Piece, c cfg.Cell) bool {
	if p.count == 1 {
		return true
	}
	last := p.first + (piece.end()-1-8*p.first)/8/p.stride*p.stride // that starts before the end of the piece
	return 8*(last+c.Bytes()) > piece.At
}

func small(n num.Int) int64 {
	value, _ := n.Int64()
	return value
}
