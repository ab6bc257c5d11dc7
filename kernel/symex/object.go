package symex

import (
	"slices"
	"sort"

	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// An Object is one that is alive. Change it only through [State.Change].
type Object struct {
	Site   *cfg.Site
	Size   *term.Term
	Pieces []Piece      // in order, and apart
	Rest   cfg.Contents // of the bits in no piece
	Base   *term.Term   // its address, once that is exposed
	Depth  int          // of the activation that made it, if it is on the stack

	owner *byte
}

// terminated is a Rest that is Unknown, but for the last byte of the object, which is 0. It suits a string of any length.
const terminated = cfg.Unknown + 1

// A Piece is a row of bits within an object, mostly those that one store wrote.
type Piece struct {
	At, Bits int64
	// Value is read as Kind says. It is nil for bits that nothing has written or read, and of a pointer it is the offset.
	Value  *term.Term
	Kind   cfg.CellKind
	Object int
	// Unset is the condition that the bits are uninitialised.
	Unset *term.Term
}

// maxCell is the width of the widest scalar. A wider piece has no value, or is 0.
const maxCell = 128

func (p Piece) end() int64 { return p.At + p.Bits }

// isPadded reports whether the value of p is not just its bits, as with x87's numbers. Such a piece can only be read as it was written.
func (p Piece) isPadded() bool {
	return p.Kind == cfg.Floating && int64(cfg.Cell{Bits: uint8(p.Bits)}.Format().Width()) != p.Bits
}

func blank(at, bits int64, c cfg.Contents) Piece {
	p := Piece{At: at, Bits: bits, Unset: term.Truth(c == cfg.Uninitialised)}
	if c == cfg.Zeros {
		p.Value = zero
	}
	return p
}

// written returns the piece that a store of a cell makes at an offset in bytes.
func written(at int64, c cfg.Cell, value *term.Term, object int) Piece {
	return Piece{8*at + int64(c.Bit), int64(c.Bits), value, c.Kind, object, term.False}
}

func staticObject(site *cfg.Site) (*Object, error) {
	o := &Object{Site: site, Size: term.Num(site.Size), Rest: site.Contents}
	for _, d := range site.Data {
		if err := o.put(written(d.At, d.Cell, term.Const(d.Value), d.Object)); err != nil {
			return nil, err
		}
	}
	return o, nil
}

func power(bits int64) *term.Term { return term.Const(num.Pow2(uint(bits))) }

// as returns the value of a piece that has one and points to no object, read as another kind.
func (p Piece) as(kind cfg.CellKind) *term.Term {
	switch {
	case p.Kind == kind || p.Value.Is(0):
		return p.Value
	case kind == cfg.Signed:
		half := power(p.Bits - 1)
		return term.Sub(term.Mod(term.Add(p.Value, half), power(p.Bits)), half)
	case p.Kind == cfg.Signed || p.Kind == cfg.Address:
		return term.Mod(p.Value, power(p.Bits))
	}
	return p.Value
}

// part returns the bits of p that lie from one position up to another. It fails for part of a pointer.
func (p Piece) part(from, to int64) (Piece, error) {
	from, to = max(from, p.At), min(to, p.end())
	switch {
	case to-from == p.Bits:
		return p, nil
	case p.Object != 0 || p.isPadded():
		return p, ErrInexpressible
	case p.Value != nil && !p.Value.Is(0):
		p.Value = term.Mod(term.Div(p.Value, power(from-p.At)), power(to-from))
	}
	p.At, p.Bits, p.Kind = from, to-from, cfg.Unsigned
	return p, nil
}

// endsAt reports whether a byte at a varying offset, if it is valid at all, is the last of o. A size that wraps only shrinks.
func (o *Object) endsAt(offset *term.Term) bool {
	size := o.Size
	if size.Op == term.OpMod && size.Args[1].IsConst() && !size.Args[1].Is(0) {
		size = size.Args[0]
	}
	return !offset.IsConst() && term.Linearize(term.Sub(size, offset)).Term().Is(1)
}

// span returns the positions in o.Pieces of those that have bits from one position up to another.
func (o *Object) span(from, to int64) (first, past int) {
	first = sort.Search(len(o.Pieces), func(i int) bool { return o.Pieces[i].end() > from })
	for past = first; past < len(o.Pieces) && o.Pieces[past].At < to; {
		past++
	}
	return first, past
}

// get returns pieces that make up the bits from one position up to another.
func (o *Object) get(from, to int64) (pieces []Piece, err error) {
	first, past := o.span(from, to)
	for _, p := range o.Pieces[first:past] {
		if from < p.At {
			pieces = append(pieces, blank(from, p.At-from, o.Rest))
		}
		if p, err = p.part(from, to); err != nil {
			return nil, err
		}
		pieces, from = append(pieces, p), p.end()
	}
	if from < to {
		pieces = append(pieces, blank(from, to-from, o.Rest))
	}
	return pieces, nil
}

// isUnknown reports whether all bits of a cell lie in one piece without a value.
func (o *Object) isUnknown(cell Piece) bool {
	first, past := o.span(cell.At, cell.end())
	return past-first == 1 && o.Pieces[first].Value == nil && o.Pieces[first].At <= cell.At && cell.end() <= o.Pieces[first].end()
}

// unset returns the condition that some bit from one position up to another is uninitialised.
func (o *Object) unset(from, to int64) *term.Term {
	first, past := o.span(from, to)
	cond, hasGap := term.False, false
	for _, p := range o.Pieces[first:past] {
		if hasGap, from = hasGap || from < p.At, p.end(); p.Unset != term.False {
			cond = term.Or(cond, p.Unset)
		}
	}
	if (hasGap || from < to) && o.Rest == cfg.Uninitialised {
		return term.True
	}
	return cond
}

// put writes pieces that follow one another without a gap.
func (o *Object) put(pieces ...Piece) error {
	from, to := pieces[0].At, pieces[len(pieces)-1].end()
	first, past := o.span(from, to)
	if first < past && o.Pieces[first].At < from {
		left, err := o.Pieces[first].part(0, from)
		if err != nil {
			return err
		}
		pieces = append([]Piece{left}, pieces...)
	}
	if first < past && o.Pieces[past-1].end() > to {
		right, err := o.Pieces[past-1].part(to, o.Pieces[past-1].end())
		if err != nil {
			return err
		}
		pieces = append(slices.Clip(pieces), right)
	}
	if past-first == len(pieces) {
		copy(o.Pieces[first:], pieces)
	} else {
		o.Pieces = slices.Replace(o.Pieces, first, past, pieces...)
	}
	return nil
}

// Blank gives new contents to the bits from one position up to a later one.
func (o *Object) Blank(from, to int64, c cfg.Contents) error { return o.put(blank(from, to-from, c)) }

// BlankFrom does so to all bits from a position on.
func (o *Object) BlankFrom(from int64, c cfg.Contents) error {
	before, err := o.get(0, from)
	if err == nil {
		o.Pieces, o.Rest = before, c
	}
	return err
}

// drawn returns a piece that has no value yet with a new symbol for one.
func (m *Machine) drawn(p Piece, kind cfg.CellKind) Piece {
	p.Kind, p.Value = kind, m.Symbol(cfg.Cell{Kind: kind, Bits: uint8(p.Bits)}.Range())
	return p
}

// Change returns a live object, which from then on no other state has.
func (s *State) Change(number int) *Object {
	o := s.Objects[number]
	if isOf := func(l smeared) bool { return l.object == number }; slices.ContainsFunc(s.ranges.smeared, isOf) {
		s.ranges.smeared = slices.DeleteFunc(slices.Clone(s.ranges.smeared), isOf)
	}
	if o.owner != s.owner {
		o = &Object{o.Site, o.Size, slices.Clone(o.Pieces), o.Rest, o.Base, o.Depth, s.owner}
		s.Objects[number] = o
	}
	return o
}

// Add gives an object the next number, and returns that.
func (s *State) Add(o *Object) int {
	s.allocated++
	s.Objects[s.allocated] = o
	return s.allocated
}

// Reach returns the live objects to which pointers lead from the given ones, and those, in the order in which they are found.
func (s *State) Reach(work []int) (found []int) {
	for seen := map[int]bool{}; len(work) > 0; work = work[1:] {
		if o := s.Objects[work[0]]; o != nil && !seen[work[0]] {
			seen[work[0]], found = true, append(found, work[0])
			for _, p := range o.Pieces {
				if p.Object != 0 {
					work = append(work, p.Object)
				}
			}
		}
	}
	return found
}
