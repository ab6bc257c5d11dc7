package symex

import (
	"errors"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/intset"
	"bicorn/logic/term"
)

// maxFill is the most bytes that are filled with anything but 0.
const maxFill = 1 << 16

// A pointer is the value of a [cfg.Pointer]. A number has only the offset.
type pointer struct {
	object int
	offset *term.Term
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
	if err == nil && places.vary() && s.IsBlurred() {
		return s.loadAny(from.object, places, c)
	}
	for at := range places.each {
		p, err := s.read(from.object, at, c)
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
			value.offset = term.Ite(places.is(at), p.as(c.Kind), value.offset)
		}
	}
	return value, err
}

// loadAny returns a number within the bounds of all those at some places.
func (s *State) loadAny(object int, places places, c cfg.Cell) (pointer, error) {
	for _, known := range s.ranges.smeared {
		if known.object == object && known.cell == c && term.Equal(known.offset, places.offset) {
			return pointer{offset: known.value}, nil
		}
	}
	if !s.Smears {
		return pointer{}, places.split
	}
	bounds := intset.Impossible()
	for at := range places.each {
		if s.Objects[object].isUnknown(written(at, c, nil, 0)) {
			bounds = intset.Between(c.Range().Lo, c.Range().Hi)
			break
		}
		p, err := s.read(object, at, c)
		if err != nil {
			return pointer{}, err
		}
		bounds = hull(bounds, s.Bounds(p.as(c.Kind)))
	}
	value, recent := s.within(bounds), s.ranges.smeared[max(len(s.ranges.smeared)-recent, 0):]
	s.ranges.smeared = append(slices.Clip(recent), smeared{object, places.offset, c, value})
	return pointer{offset: value}, nil
}

// A smeared is a number that has been loaded from an offset that varies. Until its object changes, the same load gives the same.
type smeared struct {
	object int
	offset *term.Term
	cell   cfg.Cell
	value  *term.Term
}

func (s *State) store(to pointer, c cfg.Cell, value pointer) error {
	if o := s.Objects[to.object]; o != nil && o.Rest == cfg.Unknown && len(o.Pieces) == 0 && c.Bits == 8 && c.Bit == 0 && value.offset.Is(0) && o.endsAt(to.offset) {
		s.Change(to.object).Rest = terminated
		return nil
	}
	places, err := s.places(to, c, true)
	if err == nil && places.vary() && s.IsBlurred() && !s.Smears {
		return places.split
	}
	for at := range places.each {
		p := written(at, c, value.offset, value.object)
		if places.vary() {
			if o := s.Objects[to.object]; s.IsBlurred() && o.isUnknown(p) && o.unset(p.At, p.end()) == term.False {
				s.Change(to.object) // what was loaded from there is out of date
				continue
			}
			old, err := s.read(to.object, at, c)
			if err != nil {
				return err
			}
			if parts, _ := s.Objects[to.object].get(p.At, p.end()); len(parts) > 1 && old.Unset != term.False {
				return ErrInexpressible // some of the bits may be initialised and others not
			}
			p.Value, p.Unset = s.either(places.is(at), p.Value, old.as(c.Kind)), s.either(places.is(at), term.False, old.Unset)
		}
		if err := s.Change(to.object).put(p); err != nil {
			return err
		}
	}
	return err
}

// either returns a if cond holds and else b. A blurred state keeps only bounds on that.
func (s *State) either(cond, a, b *term.Term) *term.Term {
	switch {
	case !s.IsBlurred() || a == b:
		return term.Ite(cond, a, b)
	case a.Sort == term.Bool:
		return term.AsBool(s.either(cond, level(a), level(b)))
	}
	return s.within(hull(s.Bounds(a), s.Bounds(b)))
}

func (s *State) isInitialised(p pointer, c cfg.Cell) (*term.Term, error) {
	places, err := s.places(p, c, false)
	if errors.Is(err, errNotEnabled) {
		return term.False, nil
	} else if err != nil {
		return nil, err
	}
	o, offset := s.Objects[p.object], places.offset
	if !places.vary() {
		offset = term.Num(places.first)
	}
	conds := []*term.Term{term.Le(zero, offset), term.Le(term.Add(offset, term.Num(c.Bytes())), o.Size)}
	if o.unset(8*places.first, 8*(places.first+(places.count-1)*places.stride+c.Bytes())) == term.False {
		return term.And(conds...), nil
	}
	for at := range places.each {
		cell := written(at, c, nil, 0)
		if unset := o.unset(cell.At, cell.end()); unset != term.False {
			conds = append(conds, term.Not(term.And(places.is(at), unset)))
		}
	}
	if len(conds) > 2 && places.vary() && s.IsBlurred() && !s.Smears {
		return nil, places.split
	}
	return term.And(conds...), nil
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
