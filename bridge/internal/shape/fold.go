package shape

import (
	"maps"
	"slices"

	"bicorn/bridge/internal/forest"
	"bicorn/frontend/cfg"
	"bicorn/kernel/symex"
	"bicorn/logic/term"
)

const (
	maxCell = 128 // the width of the widest scalar
	// maxFields is how many fields of a root have trees with classes of their own, so that two lists do not share their rules.
	maxFields = 1 << 10
)

// A folding turns one heap into a forest.
type folding struct {
	*forest.Heap
	*abstraction
	start   *symex.State
	builder *forest.Builder
	facts   *facts

	objects []int        // the live ones that something leads to, in an order that depends little on their numbers
	roots   []int        // those of the forest
	inner   map[int]bool // the blocks that go into trees
	parents map[int]int  // of each root that will have a hole
	numbers map[int]int  // of each root, in the forest
	classes map[int]*forest.Class
	shared  int // how many roots are not pinned
	failed  bool
}

// fold returns a new forest that stands for all states of a heap.
func (a *attempt) fold(h *forest.Heap) (forest.Cover, error) {
	x := &folding{Heap: h, abstraction: a.abstraction, start: a.Start, builder: a.Builder(), facts: factsOf(h.State, term.True), classes: map[int]*forest.Class{}}
	x.chooseRoots()
	f := &forest.Forest{Context: h.Context, Node: h.Node, Litter: h.Litter || !a.countsBlocks}
	for number, o := range h.Objects {
		f.Litter, x.failed = f.Litter || o.Site.Storage == cfg.Heap && !slices.Contains(x.objects, number), x.failed || o.Base != nil
	}
	for frame := h.Frame; frame.Call != nil; frame = frame.Caller {
		f.Calls = append(f.Calls, frame.Call)
	}
	inArray := map[*cfg.Var]bool{} // the offset of such a pointer is rounded like an index
	for v, value := range h.Variables {
		if o := h.Objects[symex.ObjectOf(v, value)]; o != nil && a.ForgetsArrays && forest.IsArray(o) {
			inArray[v] = true
		}
	}
	for v, value := range h.Variables {
		if v.IsObject {
			f.Variables = append(f.Variables, x.pointer(forest.Field{}, symex.ObjectOf(v, value), false))
		} else {
			f.Variables = append(f.Variables, forest.Field{Value: x.number(value, v.Object != nil && !inArray[v.Object], v.Range)})
		}
	}
	for _, object := range x.roots {
		root := forest.Root{Number: x.numbers[object]}
		if o := h.Objects[object]; o != nil {
			root.Block, root.Depth = x.block(object), o.Depth
		}
		f.Roots = append(f.Roots, root)
	}
	if f.Rules = x.builder.Rules; x.failed || x.shared > maxShared || len(x.classes) < len(x.inner) {
		return forest.Cover{}, forest.ErrOpen
	}
	return forest.Cover{Forest: f, Roots: x.roots, IsBack: x.climbs, Bounds: x.facts.of}, nil
}

// number abstracts a term, whose type has a range. An offset or a size that is a constant stays one.
func (x *folding) number(t *term.Term, isExact bool, r *cfg.Range) forest.Number {
	if t.IsConst() && isExact {
		return x.facts.of(t)
	}
	return x.round(x.facts.of(t), r)
}

// climbs reports whether a pointer in an object becomes a ToParent.
func (x *folding) climbs(object int, p symex.Piece) bool {
	return x.Holes[p.Object] != 0 || (x.inner[object] || x.inner[p.Object]) && x.isBack(object, p)
}

func (x *folding) block(object int) forest.Block {
	o, needsHeir := x.Objects[object], maps.Clone(x.parents)
	b := forest.Block{Site: x.site(o.Site), Size: x.number(o.Size, true, nil), Rest: o.Rest, Fields: make([]forest.Field, len(o.Pieces))}
	for i, p := range o.Pieces {
		f := forest.Field{At: p.At, Bits: p.Bits, Kind: p.Kind, Unset: p.Unset != term.False}
		switch {
		case p.Value == nil || f.Unset:
			f.Link, f.Kind = forest.Undrawn, cfg.Unsigned
		case p.Object == object:
			f.Link = forest.ToSelf
		case x.climbs(object, p):
			f.Link = forest.ToParent
		default:
			if !x.inner[object] {
				x.builder.Place = x.numbers[object]*maxFields + i
			}
			f = x.pointer(f, p.Object, needsHeir[p.Object] == object)
			delete(needsHeir, p.Object)
		}
		if f.Link != forest.Undrawn {
			f.Value = x.number(p.Value, p.Kind == cfg.Address || p.Bits > maxCell, cfg.Cell{Kind: p.Kind, Bits: uint8(min(p.Bits, maxCell))}.Range())
		}
		b.Fields[i] = f
	}
	return b
}

// pointer returns f leading down to an object.
func (x *folding) pointer(f forest.Field, target int, isHeir bool) forest.Field {
	switch f.Root = x.numbers[target]; {
	case target == 0:
	case f.Root != 0 && isHeir:
		f.Link = forest.ToHeir
	case f.Root != 0:
		f.Link = forest.ToRoot
	case x.Objects[target] == nil:
		f.Link = forest.ToDead
	default:
		if f.Link, f.Child = forest.ToChild, x.classOf(target); f.Child == nil {
			f.Link, x.failed = forest.Nowhere, true
		}
	}
	return f
}

// classOf returns that of the trees that start at an object, or nil if there is none.
func (x *folding) classOf(object int) *forest.Class {
	t := x.Trees[object]
	if t.Class == nil {
		if _, isBegun := x.classes[object]; !isBegun {
			x.classes[object] = nil
			x.classes[object] = x.builder.Add(x.block(object))
		}
		return x.classes[object]
	}
	classes, _ := x.builder.Rewrite(t, func(f forest.Field) ([]forest.Field, bool) { // after an error there are none
		if f.Link != forest.ToRoot && f.Link != forest.ToHeir {
			return nil, true
		}
		return []forest.Field{x.pointer(f, f.Root, f.Link == forest.ToHeir && x.HoleOf(f.Root) != 0)}, false
	})
	if len(classes) != 1 {
		return nil
	}
	return classes[0]
}
