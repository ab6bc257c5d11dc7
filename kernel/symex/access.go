package symex

import (
	"errors"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

const (
	// maxPlaces is the most places that an access with a varying offset chooses from. With more, the offset must be split.
	maxPlaces = 256
	// maxFill is the most bytes that are filled with anything but 0.
	maxFill = 1 << 16
)

// A pointer is the value of a [cfg.Pointer]. A number has only the offset.
type pointer struct {
	object int
	offset *term.Term
}

// A place is an offset that an access has under a condition.
type place struct {
	at   int64
	cond *term.Term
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

// places returns the valid offsets that a cell may have. There are several only for a number in a small object without pointers.
func (s *State) places(p pointer, c cfg.Cell, writes bool) ([]place, error) {
	at, err := s.resolve(p, c.Bytes(), writes)
	if err == nil {
		return []place{{at, term.True}}, nil
	}
	o := s.Objects[p.object]
	if !errors.As(err, new(Varying)) || c.Kind == cfg.Address || !o.Size.IsConst() || slices.ContainsFunc(o.Pieces, func(p Piece) bool { return p.Object != 0 }) {
		return nil, err
	}
	sum, stride := term.Linearize(p.offset), num.Int{}
	for _, part := range sum.Summands {
		stride = num.GCD(stride, part.Coeff)
	}
	if stride.Mul(num.Of(maxPlaces)).Less(o.Size.Val) {
		return nil, err
	}
	var places []place
	for offset := sum.Const.Mod(stride); !o.Size.Val.Less(offset.Add(num.Of(c.Bytes()))); offset = offset.Add(stride) {
		if at, err = s.constant(term.Const(offset)); err != nil {
			return nil, err
		}
		places = append(places, place{at, term.Eq(p.offset, term.Num(at))})
	}
	if places == nil {
		return nil, errNotEnabled
	}
	return places, nil
}

// read returns a cell as one piece, after giving a value to those of its bits that have none.
func (s *State) read(object int, at int64, c cfg.Cell) (Piece, error) {
	whole := written(at, c, zero, 0)
	pieces, err := s.Objects[object].get(whole.At, whole.end())
	if err != nil {
		return whole, err
	}
	for i, p := range pieces {
		if p.Value != nil {
			continue
		}
		if pieces[i] = s.drawn(p, cfg.Unsigned); len(pieces) == 1 {
			pieces[i] = s.drawn(p, c.Kind)
		}
		if o := s.Objects[object]; o.Rest == terminated && p.Bits == 8 && p.At%8 == 0 {
			if first, past := o.span(p.At, p.end()); first == past {
				pieces[i].Value = term.Ite(term.Eq(o.Size, term.Num(p.At/8+1)), zero, pieces[i].Value)
			}
		}
		if err := s.Change(object).put(pieces[i]); err != nil {
			return whole, err
		}
	}
	if p := pieces[0]; len(pieces) == 1 && (p.isPadded() == whole.isPadded() || p.Value.Is(0) && p.Object == 0) {
		return p, nil
	}
	if whole.isPadded() || slices.ContainsFunc(pieces, func(p Piece) bool { return p.Object != 0 || p.isPadded() }) {
		return whole, ErrInexpressible
	}
	whole.Kind = cfg.Unsigned
	for _, p := range pieces {
		whole.Value, whole.Unset = term.Add(whole.Value, term.Mul(power(p.At-whole.At), p.as(cfg.Unsigned))), term.Or(whole.Unset, p.Unset)
	}
	return whole, nil
}

func (s *State) load(from pointer, c cfg.Cell) (value pointer, err error) {
	places, err := s.places(from, c, false)
	for _, place := range places {
		p, err := s.read(from.object, place.at, c)
		switch {
		case err != nil:
			return value, err
		case p.Object != 0 && c.Kind == cfg.Address:
			return pointer{p.Object, p.Value}, nil
		case c.Kind == cfg.Address:
			return s.locate(p.as(c.Kind))
		case p.Object != 0:
			if p.Value, err = s.address(pointer{p.Object, p.Value}); err != nil {
				return value, err
			}
			p.Kind = cfg.Unsigned
		}
		if value.offset == nil {
			value.offset = p.as(c.Kind)
		} else {
			value.offset = term.Ite(place.cond, p.as(c.Kind), value.offset)
		}
	}
	return value, err
}

func (s *State) store(to pointer, c cfg.Cell, value pointer) error {
	if o := s.Objects[to.object]; o != nil && o.Rest == cfg.Unknown && len(o.Pieces) == 0 && c.Bits == 8 && c.Bit == 0 && value.offset.Is(0) && o.endsAt(to.offset) {
		s.Change(to.object).Rest = terminated
		return nil
	}
	places, err := s.places(to, c, true)
	for _, place := range places {
		p := written(place.at, c, value.offset, value.object)
		if place.cond != term.True {
			old, err := s.read(to.object, place.at, c)
			if err != nil {
				return err
			}
			p.Value, p.Unset = term.Ite(place.cond, p.Value, old.as(c.Kind)), term.And(term.Not(place.cond), old.Unset)
			if first, past := s.Objects[to.object].span(p.At, p.end()); past-first > 1 && old.Unset != term.False {
				return ErrInexpressible // some of the bits may be initialised and others not
			}
		}
		if err := s.Change(to.object).put(p); err != nil {
			return err
		}
	}
	return err
}

func (s *State) isInitialised(at pointer, c cfg.Cell) (*term.Term, error) {
	places, err := s.places(at, c, false)
	if errors.Is(err, errNotEnabled) {
		return term.False, nil
	}
	o, cases := s.Objects[at.object], []*term.Term{}
	for _, place := range places {
		cell := written(place.at, c, nil, 0)
		pieces, err := o.get(cell.At, cell.end())
		if err != nil {
			return nil, err
		}
		conds := []*term.Term{place.cond, term.Le(term.Num(place.at+c.Bytes()), o.Size)}
		for _, p := range pieces {
			conds = append(conds, term.Not(p.Unset))
		}
		cases = append(cases, term.And(conds...))
	}
	return term.Or(cases...), err
}

// spread carries out a Copy, a Fill or a Forget.
func (s *State) spread(m *cfg.Mem, to, value pointer) error {
	length := s.Eval(m.Length)
	if o := s.Objects[to.object]; o != nil && !o.Site.ReadOnly && to.offset.Is(0) && term.Equal(length, o.Size) && (m.Op == cfg.Forget || m.Op == cfg.Fill && value.offset.Is(0)) {
		o = s.Change(to.object)
		if o.Pieces, o.Rest = nil, m.Contents; m.Op == cfg.Fill {
			o.Rest = cfg.Zeros
		}
		return nil
	}
	bytes, err := s.constant(length)
	if err != nil || bytes <= 0 {
		return err
	}
	at, err := s.resolve(to, bytes, true)
	if err != nil {
		return err
	}
	var pieces []Piece
	switch {
	case m.Op == cfg.Forget:
		pieces = []Piece{blank(8*at, 8*bytes, m.Contents)}
	case m.Op == cfg.Copy:
		if pieces, err = s.copied(value, bytes, at); err != nil {
			return err
		}
	case value.offset.Is(0):
		pieces = []Piece{blank(8*at, 8*bytes, cfg.Zeros)}
	case bytes > maxFill:
		return ErrInexpressible
	default:
		for i := range bytes {
			pieces = append(pieces, written(at+i, cfg.Cell{Bits: 8}, value.offset, 0))
		}
	}
	return s.Change(to.object).put(pieces...)
}

// copied returns the pieces of some bytes, moved to another offset.
func (s *State) copied(from pointer, bytes, to int64) ([]Piece, error) {
	start, err := s.resolve(from, bytes, false)
	if err != nil {
		return nil, err
	}
	pieces, err := s.Objects[from.object].get(8*start, 8*(start+bytes))
	for i := range pieces {
		pieces[i].At += 8 * (to - start)
	}
	return pieces, err
}
