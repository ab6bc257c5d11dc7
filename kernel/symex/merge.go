package symex

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// Merge returns one state for the runs of two whose paths exclude each other. It returns nil unless they are at the same
// point within the same calls, have the same objects alive, and agree on the object of each pointer.
func Merge(a, b *State) *State {
	if a.Node != b.Node || a.Frame.Depth != b.Frame.Depth || len(a.Objects) != len(b.Objects) {
		return nil
	}
	shared := a.Path.Shared(b.Path)
	left, right := a.Path.Since(shared), b.Path.Since(shared)
	m := &merger{Machine: a.Machine, isLeft: term.And(left...)}
	either := term.Or(m.isLeft, term.And(right...))
	if len(left) > 0 && len(right) > 0 && term.Equal(left[0], term.Not(right[0])) {
		m.isLeft, either = left[0], term.Ite(left[0], term.And(left[1:]...), term.And(right[1:]...))
	}
	a.Tidy()
	b.Tidy()
	s := &State{Machine: a.Machine, Node: a.Node, Path: shared.And(either), allocated: max(a.allocated, b.allocated), owner: new(byte)}
	s.Globals, s.Frame = m.values(s.Program.Globals, a.Globals, b.Globals), m.frame(a.Node.Proc, a.Frame, b.Frame)
	if m.failed {
		return nil
	}
	s.Objects = make(map[int]*Object, len(a.Objects))
	for number, o := range a.Objects {
		if s.Objects[number] = m.object(o, b.Objects[number]); m.failed {
			return nil
		}
	}
	s.Trail = Trail{s.Path.Cond, &reading{Reading{Value: m.isLeft}, a.Trail.last, b.Trail.last}}
	return s
}

type merger struct {
	*Machine
	isLeft *term.Term
	failed bool
}

func (m *merger) require(ok bool) bool {
	m.failed = m.failed || !ok
	return !m.failed
}

func (m *merger) values(vars []*cfg.Var, a, b []*term.Term) []*term.Term {
	merged := make([]*term.Term, len(vars))
	for i, v := range vars {
		if merged[i] = term.Ite(m.isLeft, a[i], b[i]); !m.require(!v.IsObject || merged[i].IsConst()) {
			return nil
		}
	}
	return merged
}

func (m *merger) frame(f *cfg.Proc, a, b *Frame) *Frame {
	if a == b || !m.require(a.Call == b.Call) {
		return a
	}
	merged := &Frame{Call: a.Call, Depth: a.Depth, Locals: m.values(f.Locals, a.Locals, b.Locals)}
	if a.Call != nil {
		merged.Caller = m.frame(a.Call.From.Proc, a.Caller, b.Caller)
	}
	return merged
}

func (m *merger) object(a, b *Object) *Object {
	if a == b || !m.require(b != nil && a.Site == b.Site && a.Rest == b.Rest && a.Base == b.Base && a.Depth == b.Depth) {
		return a
	}
	merged := &Object{Site: a.Site, Size: term.Ite(m.isLeft, a.Size, b.Size), Rest: a.Rest, Base: a.Base, Depth: a.Depth}
	var cuts []int64
	for _, p := range slices.Concat(a.Pieces, b.Pieces) {
		cuts = append(cuts, p.At, p.end())
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	for i := 1; i < len(cuts) && !m.failed; i++ {
		left, errLeft := a.get(cuts[i-1], cuts[i])
		right, errRight := b.get(cuts[i-1], cuts[i])
		if m.require(errLeft == nil && errRight == nil) {
			merged.Pieces = append(merged.Pieces, m.piece(left[0], right[0]))
		}
	}
	return merged
}

func (m *merger) piece(a, b Piece) Piece {
	merged := a
	if merged.Unset = term.Ite(m.isLeft, a.Unset, b.Unset); a.Value == nil && b.Value == nil || a == b || !m.require(a.Object == b.Object && a.Bits <= maxCell) {
		return merged
	}
	if a.Value == nil {
		a = m.drawn(a, b.Kind)
	} else if b.Value == nil {
		b = m.drawn(b, a.Kind)
	}
	m.require(a.isPadded() == b.isPadded())
	if merged.Kind = a.Kind; a.Value.Is(0) || b.Kind == cfg.Address {
		merged.Kind = b.Kind
	}
	if a.Kind == cfg.Address {
		merged.Kind = a.Kind
	}
	merged.Value = term.Ite(m.isLeft, a.as(merged.Kind), b.as(merged.Kind))
	return merged
}
