package forest

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/kernel/symex"
	"bicorn/logic/intset"
	"bicorn/logic/term"
)

// A Cover proposes how a forest stands for all states of a heap.
type Cover struct {
	Forest *Forest
	// Roots has the object of the heap for each of the forest's.
	Roots []int
	// IsBack reports whether a piece of an object is to be a ToParent.
	IsBack func(object int, p symex.Piece) bool
	// Bounds returns the values that an integer has.
	Bounds func(*term.Term) Number
}

// A matcher checks a cover. It first sees that the heap is a forest with those roots, and then that the rules derive its trees.
type matcher struct {
	*Heap
	Cover
	roots  map[int]int   // the number in the forest, by object
	above  map[int]int   // where the ToParent fields of each object of the forest lead
	blocks map[int]Block // of those that are not folded. Each ToRoot leads to an object of the heap, be it a root or not
	// claims has what the states of the heap must satisfy.
	claims []*term.Term
	failed bool

	assumed, refuted map[goal]bool
}

// A goal says that an object is a tree of the class want. If it is a Tree, have is its class or one within it.
type goal struct {
	object     int
	have, want *Class
}

// match reports whether the cover is right, provided that the claims hold.
func (w *Walk) match(h *Heap, c Cover) (claims []*term.Term, ok bool) {
	m := &matcher{Heap: h, Cover: c, roots: map[int]int{}, above: map[int]int{}, blocks: map[int]Block{}, refuted: map[goal]bool{}}
	if !m.hasCalls() || !m.findRoots(w.Start) {
		return nil, false
	}
	for _, object := range c.Roots {
		if o := h.Objects[object]; o != nil {
			if i := slices.IndexFunc(o.Pieces, func(p symex.Piece) bool { return m.isBack(object, p) }); i >= 0 {
				m.above[object] = o.Pieces[i].Object
			}
		}
	}
	for _, object := range c.Roots {
		if h.Objects[object] != nil {
			m.describe(object)
		}
	}
	for number, o := range h.Objects {
		_, isRoot := m.roots[number]
		_, isInner := m.above[number]
		m.require(o.Base == nil && (isRoot || isInner || h.Holes[number] != 0 || o.Site.Storage == cfg.Foreign || IsBlock(o.Site) && c.Forest.Litter))
	}
	m.require(c.Forest.Litter || !h.Litter)
	ok = m.hasVariables() && !m.failed && m.hasRoots()
	return m.claims, ok
}

func (m *matcher) require(ok bool) bool {
	m.failed = m.failed || !ok
	return ok
}

func (m *matcher) hasCalls() bool {
	var calls []*cfg.Edge
	for f := m.Frame; f.Call != nil; f = f.Caller {
		calls = append(calls, f.Call)
	}
	return m.Node == m.Forest.Node && m.Context == m.Forest.Context && slices.Equal(calls, m.Forest.Calls)
}

// findRoots requires that the roots are different plain objects, and that one which exists from the start keeps its number or has not changed.
func (m *matcher) findRoots(start *symex.State) bool {
	statics := len(m.Program.Objects)
	for i, object := range m.Roots {
		number := m.Forest.Roots[i].Number
		if object <= 0 || m.IsFolded(object) || m.roots[object] != 0 || min(object, number) <= statics && object != number {
			return false
		}
		m.roots[object] = number
	}
	for object := 1; object <= statics; object++ {
		if m.roots[object] == 0 && m.Objects[object] != start.Objects[object] {
			return false
		}
		m.roots[object] = object
	}
	return len(m.Roots) == len(m.Forest.Roots)
}

func (m *matcher) isBack(object int, p symex.Piece) bool {
	return m.Holes[p.Object] != 0 || p.Object != object && m.Objects[p.Object] != nil && m.Trees[p.Object].Class == nil && m.IsBack(object, p)
}

// descend follows a pointer down to an object whose ToParent fields must lead to above. It must be the only one, unless the object is a root.
func (m *matcher) descend(object, above int) {
	if m.Objects[object] == nil || m.roots[object] != 0 {
		return
	}
	if _, seen := m.above[object]; !m.require(!seen && IsBlock(m.Objects[object].Site) && m.Holes[object] == 0) {
		return
	}
	m.above[object] = above
	t := m.Trees[object]
	if t.Class == nil {
		m.describe(object)
		return
	}
	m.require(t.parent == above)
	for _, mention := range t.Class.Mentions {
		m.require(!mention.Many || m.Objects[mention.Root] == nil || m.roots[mention.Root] != 0)
		if mention.isHeir {
			m.descend(mention.Root, m.HoleOf(mention.Root))
		} else {
			m.descend(mention.Root, 0)
		}
	}
}

// describe finds the block of a plain object, and descends from it.
func (m *matcher) describe(object int) {
	o := m.Objects[object]
	b := Block{Site: o.Site, Size: m.number(o.Size), Rest: o.Rest}
	for _, p := range o.Pieces {
		f := Field{At: p.At, Bits: p.Bits, Kind: p.Kind, Unset: p.Unset != term.False, Root: p.Object}
		switch {
		case p.Object == 0 && (p.Value == nil || f.Unset):
			f.Link, f.Kind = Undrawn, cfg.Unsigned
		case p.Object == 0:
		case p.Object == object:
			f.Link = ToSelf
		case m.isBack(object, p):
			f.Link = ToParent
			m.require(p.Object == m.above[object])
		case m.roots[p.Object] != 0 && m.above[p.Object] == object && !slices.ContainsFunc(b.Fields, func(g Field) bool { return g.Link == ToHeir && g.Root == p.Object }):
			f.Link = ToHeir
		default:
			f.Link = ToRoot
			m.descend(p.Object, object)
		}
		if f.Link != Undrawn {
			f.Value = m.number(p.Value)
		}
		b.Fields = append(b.Fields, f)
	}
	m.blocks[object] = b
}

// number returns values among which are those of t, if the claims hold.
func (m *matcher) number(t *term.Term) Number {
	if t.IsConst() {
		return Number{Set: intset.Exactly(t.Val)}
	}
	n := m.Bounds(t)
	if t.Op != term.OpVar || m.Range(t) == nil || !(Number{Set: intset.Between(m.Range(t).Lo, m.Range(t).Hi)}).within(n) {
		m.claims = append(m.claims, m.Path.Decide(n.formula(t)))
	}
	return n
}

func (m *matcher) hasVariables() bool {
	fields := m.Forest.Variables
	for v, value := range m.Variables {
		if len(fields) == 0 {
			return false
		}
		switch object, want := symex.ObjectOf(v, value), targetOf(fields[0]); {
		case !v.IsObject:
			m.require(m.number(value).within(fields[0].Value))
		case m.roots[object] != 0 || object == 0:
			m.require(want == m.roots[object])
		default:
			m.require(want == Dangling && m.Objects[object] == nil)
		}
		fields = fields[1:]
	}
	return true
}

// hasRoots looks for a simulation of the heap's trees by the forest's. It takes each goal that is under way to hold, which is
// sound since trees are finite, and starts again until no such assumption has been refuted.
func (m *matcher) hasRoots() bool {
	for before := -1; before < len(m.refuted); {
		before, m.assumed = len(m.refuted), map[goal]bool{}
		for i, object := range m.Roots {
			o, want := m.Objects[object], m.Forest.Roots[i]
			if (o == nil) != (want.Site == nil) || o != nil && (o.Depth != want.Depth || !m.fits(0, m.blocks[object], want.Block)) {
				return false
			}
		}
	}
	return true
}

func (m *matcher) holds(g goal) bool {
	if m.assumed[g] || m.refuted[g] {
		return !m.refuted[g]
	}
	m.assumed[g] = true
	lacksRule := func(tree int, b Block) bool {
		return !slices.ContainsFunc(m.Forest.Rules, func(r *Rule) bool { return r.class == g.want && m.fits(tree, b, r.Block) })
	}
	if g.have == nil && lacksRule(0, m.blocks[g.object]) ||
		slices.ContainsFunc(m.Trees[g.object].rules, func(r *Rule) bool { return r.class == g.have && lacksRule(g.object, r.Block) }) {
		m.refuted[g] = true
	}
	return !m.refuted[g]
}

// fits reports whether a block is an instance of want. It is that of a rule of a tree, or for 0 of a plain object.
func (m *matcher) fits(tree int, have, want Block) bool {
	a, b := have.Site, want.Site
	if a != b && (!IsBlock(a) || a.Storage != b.Storage || a.ReadOnly != b.ReadOnly || a.Align != b.Align) || have.Rest != want.Rest || !have.Size.within(want.Size) {
		return false
	}
	return slices.EqualFunc(have.Fields, want.Fields, func(f, g Field) bool {
		return f.At == g.At && f.Bits == g.Bits && f.Kind == g.Kind && f.Unset == g.Unset && f.Value.within(g.Value)
	}) && slices.EqualFunc(have.Fields, want.Fields, func(f, g Field) bool { return m.leadsAlike(tree, f, g) })
}

func (m *matcher) leadsAlike(tree int, have, want Field) bool {
	if have.Link == ToHeir && tree != 0 && m.HoleOf(have.Root) == 0 {
		have.Link = ToRoot // the root has ceased to point to it
	}
	switch {
	case have.Link == ToChild:
		return want.Link == ToChild && m.holds(goal{tree, have.Child, want.Child})
	case have.Link != ToRoot && have.Link != ToHeir:
		return want.Link == have.Link
	case m.roots[have.Root] != 0:
		return want.Link == have.Link && want.Root == m.roots[have.Root]
	case m.Objects[have.Root] == nil:
		return want.Link == ToDead
	}
	return want.Link == ToChild && m.holds(goal{have.Root, m.Trees[have.Root].Class, want.Child})
}
