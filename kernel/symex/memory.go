package symex

import (
	"cmp"
	"maps"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// operate takes a Memory edge.
func (s *State) operate(e *cfg.Edge) error {
	at, err := s.pointer(e.Mem.At, cfg.Cell{})
	if err != nil {
		return err
	}
	value, err := s.pointer(e.Mem.Value, e.Mem.Cell)
	if err != nil {
		return err
	}
	result, err := s.perform(e.Mem, at, value)
	if err != nil || e.Var == nil {
		return err
	}
	if s.IsBlurred() && len(result.offset.Args) > 0 {
		result.offset = s.shorten(term.Rewriter(s.reduce)(result.offset))
	}
	if *s.cell(e.Var) = term.AsInt(result.offset); e.Var.Object != nil {
		*s.cell(e.Var.Object) = term.Num(int64(result.object))
	}
	if e.Mem.Op == cfg.Load {
		s.record(e.Var, result.offset)
	}
	return nil
}

func (s *State) pointer(p cfg.Pointer, c cfg.Cell) (pointer, error) {
	value := pointer{offset: zero}
	if p.Offset != nil {
		value.offset = s.value(p.Offset, c)
	}
	if p.Object == nil {
		return value, nil
	}
	object, err := s.constant(s.Eval(p.Object))
	value.object = int(object)
	return value, err
}

func (s *State) perform(m *cfg.Mem, at, value pointer) (result pointer, err error) {
	result.offset = zero
	switch o := s.Objects[at.object]; m.Op {
	case cfg.Load:
		return s.load(at, m.Cell)
	case cfg.Store:
		err = s.store(at, m.Cell, value)
	case cfg.Copy, cfg.Fill, cfg.Forget:
		err = s.spread(m, at, value)
	case cfg.Allocate:
		made := &Object{Site: m.Site, Size: s.Eval(m.Length), Rest: m.Site.Contents}
		if result.object = s.Add(made); m.Site.Storage == cfg.Stack {
			made.Depth = s.Frame.Depth
		}
	case cfg.Free:
		if delete(s.Objects, at.object); o == nil && at.object != 0 {
			err = errNotEnabled
		}
	case cfg.Unwind:
		maps.DeleteFunc(s.Objects, func(_ int, o *Object) bool { return o.Site == m.Site && o.Depth >= s.Frame.Depth })
	case cfg.Scramble:
		err = s.scramble(at.object)
	case cfg.Format:
		if room := s.Eval(m.Length); !room.IsConst() || room.Val.Sign() > 0 {
			return result, ErrInexpressible
		}
		result.offset = s.Symbol(&cfg.Range{Hi: num.Of(maxConstant)})
	case cfg.Readable, cfg.Writable:
		if o != nil && (m.Op == cfg.Readable || !o.Site.ReadOnly) {
			result.offset = o.Size
		}
	case cfg.IsBlock:
		result.offset = term.Truth(o != nil && (o.Site.Storage == cfg.Heap || o.Site.Storage == cfg.Foreign))
	case cfg.IsInitialised:
		result.offset, err = s.isInitialised(at, m.Cell)
	case cfg.Blocks:
		result.offset = term.Num(int64(len(s.blocks())))
	case cfg.Lost, cfg.LostAtEnd:
		result.offset, err = s.HasLost()
	case cfg.AddressOf:
		result.offset, err = s.address(at)
	case cfg.Locate:
		return s.locate(value.offset)
	default:
		err = ErrInexpressible
	}
	return result, err
}

// scramble cannot tell whether an integer leads to an exposed object that no pointer leads to.
func (s *State) scramble(object int) error {
	reached := s.Reach([]int{object})
	for number, o := range s.Objects {
		if o.Base != nil && reached != nil && !slices.Contains(reached, number) {
			return ErrInexpressible
		}
	}
	for _, number := range reached {
		if !s.Objects[number].Site.ReadOnly {
			o := s.Change(number)
			o.Pieces, o.Rest = slices.DeleteFunc(o.Pieces, func(p Piece) bool { return p.Object == 0 }), cfg.Unknown
		}
	}
	return nil
}

// blocks returns the numbers of the live objects on the heap, in no order.
func (s *State) blocks() (numbers []int) {
	for number, o := range s.Objects {
		if o.Site.Storage == cfg.Heap {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// ObjectOf returns the number that a variable holds if it is the object of a pointer, and else 0.
func ObjectOf(v *cfg.Var, value *term.Term) int {
	if !v.IsObject {
		return 0
	}
	return int(small(value.Val))
}

// HasLost answers the query Lost. It cannot tell of a block to which only its address may lead.
func (s *State) HasLost() (*term.Term, error) {
	var roots []int
	for number, o := range s.Objects {
		if o.Site.Storage != cfg.Heap && len(o.Pieces) > 0 {
			roots = append(roots, number)
		}
	}
	for _, v := range s.Program.Globals {
		if v.IsObject && !v.Hidden {
			roots = append(roots, ObjectOf(v, s.Globals[v.Slot]))
		}
	}
	for f, n := range s.Activations {
		for _, v := range n.Proc.Locals {
			if v.IsObject && (!v.Hidden || s.Program.IsLive(n, v)) {
				roots = append(roots, ObjectOf(v, f.Locals[v.Slot]))
			}
		}
	}
	reached := s.Reach(roots)
	slices.Sort(reached)
	isLost := false
	for _, number := range s.blocks() {
		if _, found := slices.BinarySearch(reached, number); found {
			continue
		}
		if isLost = true; s.Objects[number].Base != nil {
			return nil, ErrInexpressible
		}
	}
	return term.Truth(isLost), nil
}

// blockAlign is the least alignment that malloc gives.
const blockAlign = 8

// address exposes an object. Its base is any positive, aligned number at which it fits.
func (s *State) address(p pointer) (*term.Term, error) {
	modulus, o := power(int64(s.Program.PointerBits)), s.Objects[p.object]
	switch {
	case p.object == 0:
		return term.Mod(p.offset, modulus), nil
	case o == nil || !o.Size.IsConst() || !o.Size.Val.Less(modulus.Val.Div(num.Of(2))):
		return nil, ErrInexpressible
	case o.Base == nil:
		o = s.Change(p.object)
		align := term.Num(cmp.Or(o.Site.Align, blockAlign))
		o.Base = term.Mul(align, s.Symbol(&cfg.Range{Lo: num.Of(1), Hi: modulus.Val.Sub(o.Size.Val).Sub(num.Of(1)).Div(align.Val)}))
	}
	if o.holds(p.offset) {
		return term.Add(o.Base, p.offset), nil
	}
	return term.Mod(term.Add(o.Base, p.offset), modulus), nil
}

// holds reports whether an offset is certainly within o or just past it, given that its size is a constant.
func (o *Object) holds(offset *term.Term) bool {
	return offset.IsConst() && offset.Val.Sign() >= 0 && !o.Size.Val.Less(offset.Val)
}

// locate knows null, an address that is plainly within an object, and any address while no object is exposed.
func (s *State) locate(address *term.Term) (pointer, error) {
	if address.Is(0) {
		return pointer{offset: address}, nil
	}
	unwrapped := address
	if term.IsWrap(address) && term.Equal(address.Args[1], power(int64(s.Program.PointerBits))) {
		unwrapped = address.Args[0]
	}
	var err error
	for number, o := range s.Objects {
		if o.Base == nil {
			continue
		}
		if offset := term.Linearize(term.Sub(unwrapped, o.Base)).Term(); o.holds(offset) {
			return pointer{number, offset}, nil
		}
		err = ErrInexpressible
	}
	return pointer{offset: address}, err
}
