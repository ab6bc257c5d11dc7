package forest

import (
	"maps"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/kernel/symex"
	"bicorn/logic/term"
)

// Dangling is the number of each dead object that is no root.
const Dangling = -1

// folded is the site of trees and holes.
var folded = &cfg.Site{Storage: cfg.Heap}

// A Heap is a state in which some objects stand for trees, and some, the holes, for heirs within them. No variable points to either.
// Their pieces are the pointers that lead out of them, which is all that the state sees.
type Heap struct {
	*symex.State
	Trees map[int]Tree
	// Holes has the root of each hole. Only that root points to it.
	Holes map[int]int
	// Context and Litter are as in a Forest.
	Context *Forest
	Litter  bool

	// rounds counts the loop heads that it has passed, as long as it has had no choice.
	rounds int
}

// A Tree is any that rules derive from a class. At most its parent points to it.
type Tree struct {
	Class  *Class
	rules  Grammar
	parent int
}

func (h *Heap) with(s *symex.State) *Heap {
	if s == h.State {
		return h
	}
	return &Heap{s, maps.Clone(h.Trees), maps.Clone(h.Holes), h.Context, h.Litter, h.rounds}
}

func (h *Heap) clone() *Heap { return h.with(h.Clone()) }

// IsFolded reports whether an object is a tree or a hole.
func (h *Heap) IsFolded(number int) bool { return h.Trees[number].Class != nil || h.Holes[number] != 0 }

// HoleOf returns the hole of a root, or 0.
func (h *Heap) HoleOf(root int) int {
	for hole, owner := range h.Holes {
		if owner == root {
			return hole
		}
	}
	return 0
}

func (h *Heap) newObject() int { return h.Add(&symex.Object{Site: folded, Size: term.Num(0)}) }

func (h *Heap) pointsTo(from, to int) bool {
	o := h.Objects[from]
	return o != nil && slices.ContainsFunc(o.Pieces, func(p symex.Piece) bool { return p.Object == to })
}

// heapOf returns a heap that stands for the same states as f.
func (w *Walk) heapOf(f *Forest) (*Heap, error) {
	h := &Heap{State: w.Start.Clone(), Trees: map[int]Tree{}, Holes: map[int]int{}}
	if f == nil {
		return h, nil
	}
	for _, r := range f.Roots {
		o := &symex.Object{Site: r.Site, Depth: r.Depth}
		if r.Number > len(h.Program.Objects) && h.Add(o) != r.Number {
			return nil, ErrOpen
		}
		if h.Objects[r.Number] = o; r.Site == nil {
			delete(h.Objects, r.Number)
		}
	}
	for _, r := range f.Roots {
		if r.Site != nil {
			h.fill(r.Number, r.Block, 0, f.Rules)
		}
	}

	fields := f.Variables
	values := func(vars []*cfg.Var) []*term.Term {
		terms := make([]*term.Term, len(vars))
		for i, v := range vars {
			terms[i] = h.valueOf(v, fields[i])
		}
		fields = fields[len(vars):]
		return terms
	}
	h.Node, h.Globals, h.Litter = f.Node, values(h.Program.Globals), f.Litter
	if h.Context = f.Context; f.Node == f.Node.Proc.Entry {
		h.Context = f
	}
	h.Frame = &symex.Frame{Depth: len(f.Calls), Locals: values(f.Node.Proc.Locals)}
	for frame, i := h.Frame, 0; i < len(f.Calls); frame, i = frame.Caller, i+1 {
		frame.Call, frame.Caller = f.Calls[i], &symex.Frame{Depth: frame.Depth - 1, Locals: values(f.Calls[i].From.Proc.Locals)}
	}
	return h, nil
}

func (h *Heap) valueOf(v *cfg.Var, f Field) *term.Term {
	if v.IsObject {
		return term.Num(int64(targetOf(f)))
	}
	return h.instance(f.Value)
}

// targetOf returns the object of a field, if that does not depend on where the field is.
func targetOf(f Field) int {
	switch f.Link {
	case ToRoot, ToHeir:
		return f.Root
	case ToDead:
		return Dangling
	default:
		return 0
	}
}

// instance returns a term for any member of n.
func (h *Heap) instance(n Number) *term.Term {
	if v, ok := n.Constant(); ok {
		return term.Const(v)
	}
	var r *cfg.Range
	if n.HasLo && n.HasHi {
		r, n.HasLo, n.HasHi = &cfg.Range{Lo: n.Lo, Hi: n.Hi}, false, false
	}
	symbol := h.Symbol(r)
	h.Path = h.Path.And(n.formula(symbol))
	return symbol
}

// fill makes an object an instance of a block. Without a parent, its pointers to that go to a new hole.
func (h *Heap) fill(number int, b Block, parent int, rules Grammar) {
	pieces := make([]symex.Piece, len(b.Fields))
	for i, f := range b.Fields {
		p := symex.Piece{At: f.At, Bits: f.Bits, Kind: f.Kind, Unset: term.Truth(f.Unset), Object: targetOf(f)}
		switch f.Link {
		case ToChild:
			p.Object = h.newObject()
			h.plant(p.Object, Tree{f.Child, rules, number})
		case ToParent:
			if parent == 0 {
				parent = h.newObject()
				h.Holes[parent] = number
			}
			p.Object = parent
		case ToSelf:
			p.Object = number
		case ToHeir:
			h.plug(h.HoleOf(f.Root), number)
		default:
		}
		if f.Link != Undrawn {
			p.Value = h.instance(f.Value)
		}
		pieces[i] = p
	}
	o := h.Change(number)
	o.Site, o.Size, o.Rest, o.Pieces = b.Site, h.instance(b.Size), b.Rest, pieces
}

// plant makes an object stand for a tree.
func (h *Heap) plant(number int, t Tree) {
	var out []symex.Piece
	for _, m := range t.Class.Mentions {
		out = append(out, symex.Piece{Object: m.Root})
	}
	if t.Class.climbs {
		out = append(out, symex.Piece{Object: t.parent})
	}
	h.Trees[number], h.Change(number).Pieces = t, out
}

// plug replaces a hole, if there is one, by the object that it has turned out to be.
func (h *Heap) plug(hole, number int) {
	if root := h.Objects[h.Holes[hole]]; root != nil {
		for i, p := range root.Pieces {
			if p.Object == hole {
				h.Change(h.Holes[hole]).Pieces[i].Object = number
			}
		}
	}
	h.remove(hole)
}

// connect removes the holes to which nothing points any more, and lets the others point to their trees.
// If certain, it does so only where the heir leads to all of its tree.
func (h *Heap) connect(certain bool) {
	for hole, root := range h.Holes {
		if h.Change(hole).Pieces = nil; !h.pointsTo(root, hole) {
			h.plug(hole, 0)
		}
	}
	for number, t := range h.Trees {
		for _, m := range t.Class.Mentions {
			if hole := h.HoleOf(m.Root); m.isHeir && hole != 0 && (m.climbsBack || !certain) {
				h.Change(hole).Pieces = []symex.Piece{{Object: number}}
			}
		}
	}
}

// unfold returns the cases in which a tree starts with a plain block, or a hole is one.
func (w *Walk) unfold(h *Heap, number int) (cases []*Heap, _ error) {
	if h.rounds > 0 { // the loop goes along the tree, and does not just work on one block of it
		h.rounds = maxRounds
	}
	if root := h.Holes[number]; root != 0 {
		for _, tree := range slices.Sorted(maps.Keys(h.Trees)) {
			if h.Trees[tree].Class.holdsHeir(root) {
				return w.cut(h, tree, root)
			}
		}
		return nil, ErrOpen
	}
	for _, r := range h.Trees[number].rules {
		if r.class == h.Trees[number].Class {
			cases = append(cases, h.unfolded(number, r))
		}
	}
	return cases, nil
}

// unfolded returns a copy of h in which the first block of a tree is that of a rule.
func (h *Heap) unfolded(number int, r *Rule) *Heap {
	c, t := h.clone(), h.Trees[number]
	delete(c.Trees, number)
	c.fill(number, r.Block, t.parent, t.rules)
	return c
}

// cut takes the heir of a root out of its tree. It is the first block, or else what is above it becomes a tree that points to it.
func (w *Walk) cut(h *Heap, number, root int) (cases []*Heap, _ error) {
	t, isHeir := h.Trees[number], func(f Field) bool { return f.Link == ToHeir && f.Root == root }
	for _, r := range t.rules.from(t.Class) {
		if !slices.ContainsFunc(r.Fields, isHeir) {
			continue
		}
		if r.class == t.Class {
			cases = append(cases, h.unfolded(number, r))
		}
		below, builder := h.clone(), w.Builder()
		heir := below.newObject()
		below.fill(heir, r.Block, 0, t.rules)
		classes, err := builder.Rewrite(t, func(f Field) (others []Field, stays bool) {
			if f.Link == ToChild && f.Child == r.class {
				f.Link, f.Root, f.Child = ToHeir, heir, nil
				return []Field{f}, true
			}
			return nil, !isHeir(f)
		})
		if err != nil {
			return nil, err
		}
		for _, class := range classes {
			c := below.clone()
			c.plant(number, Tree{class, builder.Rules, t.parent})
			cases = append(cases, c)
		}
	}
	return cases, nil
}
