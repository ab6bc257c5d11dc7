package symex

import (
	"maps"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// Merge returns one state for the runs of two whose paths exclude each other. It returns nil unless they are at the same
// point within the same calls, have the same objects alive, and agree on the object of each pointer.
func Merge(a, b *State) *State {
	shared := a.Path.Shared(b.Path)
	left, right := a.Path.Since(shared), b.Path.Since(shared)
	isLeft := term.And(left...)
	either := term.Or(isLeft, term.And(right...))
	if len(left) > 0 && len(right) > 0 && term.Equal(left[0], term.Not(right[0])) {
		isLeft, either = left[0], term.Ite(left[0], term.And(left[1:]...), term.And(right[1:]...))
	}
	a.Tidy()
	b.Tidy()
	m := &merger{Machine: a.Machine, isExact: true, either: func(a, b *term.Term) *term.Term { return term.Ite(isLeft, a, b) }}
	s := m.state(a, b)
	if s != nil {
		s.Globals, s.Frame, s.Path = slices.Clone(s.Globals), s.Frame.Clone(), shared.And(either)
		s.Trail = Trail{s.Path.Cond, &reading{Reading{Value: isLeft}, a.Trail.last, b.Trail.last}}
	}
	return s
}

// A merger goes over two states side by side.
type merger struct {
	*Machine
	// either returns what stands for the values of a and b.
	either func(a, b *term.Term) *term.Term
	// isExact says that either returns a value that both have as it is, and that no value is to be given up.
	isExact bool
	failed  bool
	gaveUp  bool // some value of a
}

func (m *merger) require(ok bool) bool {
	m.failed = m.failed || !ok
	return !m.failed
}

// state leaves the path to its caller. The result may share its variables with a.
func (m *merger) state(a, b *State) *State {
	if a.Node != b.Node || a.Frame.Depth != b.Frame.Depth || len(a.Objects) != len(b.Objects) {
		return nil
	}
	s := &State{Machine: a.Machine, Node: a.Node, allocated: max(a.allocated, b.allocated), owner: new(byte)}
	if s.Globals, s.Frame = m.values(s.Program.Globals, a.Globals, b.Globals), m.frame(a.Node.Proc, a.Frame, b.Frame); m.failed {
		return nil
	}
	s.Objects = maps.Clone(a.Objects)
	for _, number := range slices.Sorted(maps.Keys(a.Objects)) {
		if a.IsInitial(number) && b.IsInitial(number) {
			continue
		}
		if s.Objects[number] = m.object(a.Objects[number], b.Objects[number]); m.failed {
			return nil
		}
	}
	return s
}

func (m *merger) values(vars []*cfg.Var, a, b []*term.Term) []*term.Term {
	return edited(a, func(i int) *term.Term {
		if a[i] == zero && b[i] == zero || !m.require(ObjectOf(vars[i], a[i]) == ObjectOf(vars[i], b[i])) {
			return a[i]
		}
		return m.either(a[i], b[i])
	})
}

func (m *merger) frame(f *cfg.Proc, a, b *Frame) *Frame {
	if a == b && m.isExact || !m.require(a.Call == b.Call) {
		return a
	}
	merged := &Frame{Call: a.Call, Depth: a.Depth, Locals: m.values(f.Locals, a.Locals, b.Locals)}
	if a.Call != nil {
		merged.Caller = m.frame(a.Call.From.Proc, a.Caller, b.Caller)
	}
	return merged
}

func (m *merger) object(a, b *Object) *Object {
	if a == b && m.isExact || !m.require(b != nil && a.Site == b.Site && a.Rest == b.Rest && a.Depth == b.Depth) ||
		!m.require(a.Base == b.Base || !m.isExact && a.Base != nil && b.Base != nil) {
		return a
	}
	merged := &Object{Site: a.Site, Size: m.either(a.Size, b.Size), Rest: a.Rest, Depth: a.Depth}
	if a.Base != nil {
		merged.Base = m.either(a.Base, b.Base)
	}
	left, right := a.Pieces, b.Pieces
	if !slices.EqualFunc(left, right, func(p, q Piece) bool { return p.At == q.At && p.Bits == q.Bits }) {
		left, right = m.align(a, b)
	}
	merged.Pieces = edited(left, func(i int) Piece { return m.piece(left[i], right[i]) })
	return merged
}

// align cuts the pieces of two objects at the same positions.
func (m *merger) align(a, b *Object) (left, right []Piece) {
	var cuts []int64
	for _, p := range slices.Concat(a.Pieces, b.Pieces) {
		cuts = append(cuts, p.At, p.end())
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	for i := 1; i < len(cuts) && !m.failed; i++ {
		p, errLeft := a.get(cuts[i-1], cuts[i])
		q, errRight := b.get(cuts[i-1], cuts[i])
		if m.require(errLeft == nil && errRight == nil) {
			left, right = append(left, p[0]), append(right, q[0])
		}
		if first, past := a.span(cuts[i-1], cuts[i]); first == past && a.Rest == terminated {
			m.gaveUp = true // the zero at its end may lie here
		}
	}
	return left, right
}

func (m *merger) piece(a, b Piece) Piece {
	merged := a
	if merged.Unset = m.either(a.Unset, b.Unset); a.Value == nil && b.Value == nil || a == b && m.isExact || !m.require(a.Object == b.Object) {
		return merged
	}
	switch {
	case a.Value != nil && b.Value != nil:
	case !m.isExact:
		merged.Value, m.gaveUp = nil, m.gaveUp || a.Value != nil
		return merged
	case !m.require(a.Bits <= maxCell):
		return merged
	case a.Value == nil:
		a = m.drawn(a, b.Kind)
	default:
		b = m.drawn(b, a.Kind)
	}
	m.require(a.isPadded() == b.isPadded())
	if merged.Kind = a.Kind; a.Value.Is(0) || b.Kind == cfg.Address {
		merged.Kind = b.Kind
	}
	if a.Kind == cfg.Address {
		merged.Kind = a.Kind
	}
	merged.Value = m.either(a.as(merged.Kind), b.as(merged.Kind))
	return merged
}
