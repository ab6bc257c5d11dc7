package pointsto

import (
	"fmt"
	"maps"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// Claims returns clauses without predicates. If no constraint of theirs can be satisfied, then by induction over a run the
// facts hold of it, and so do Targets and Value of the operands of each Memory edge. An object is spoken of by its site.
// A claim that constants decide, or that repeats another, is left out.
func (f *Facts) Claims() []*chc.Clause {
	c := &claimant{Facts: f}
	for _, s := range f.Program.Objects {
		c.at = s.Pos.String()
		c.require(s.ID+1 == s.Object && f.Sites[s.ID].Sizes.Has(s.Size))
		for _, d := range s.Data {
			c.store(s.ID, Exactly(d.At), d.Cell, pointerOf(d))
		}
	}
	for _, flow := range f.Flows() {
		if c.at = flow.At.Pos.String(); flow.Var.IsObject {
			c.pointer(flow.Value, f.Pointers[flow.Var.ID])
		} else {
			c.number(flow.Value.Offset, f.Values[flow.Var.ID])
		}
	}
	for e := range MemoryEdges(f.Program) {
		c.at = e.Pos.String()
		c.operate(e)
	}
	return c.clauses
}

type claimant struct {
	*Facts
	at      string
	made    term.Set
	clauses []*chc.Clause
	symbols []*term.Term
}

// The variables of the claims about memory: a pointer, and some offsets into an object that may hold it.
var (
	someSite, someOffset = term.NewVar("site", term.Int), term.NewVar("offset", term.Int)
	start, length        = term.NewVar("start", term.Int), term.NewVar("length", term.Int)
	source, place, seam  = term.NewVar("source", term.Int), term.NewVar("place", term.Int), term.NewVar("seam", term.Int)
)

func (c *claimant) claim(what string, conclusion *term.Term, premises ...*term.Term) {
	denial := term.And(append(premises, term.Not(conclusion))...)
	if _, isNew := c.made.Add(denial); isNew && denial != term.False {
		c.clauses = append(c.clauses, &chc.Clause{Constraint: denial, Note: fmt.Sprintf("%s %s, as the split of memory says", c.at, what)})
	}
}

func (c *claimant) require(holds bool) { c.claim("objects are treated", term.Truth(holds)) }

func (c *claimant) number(t *term.Term, set Offsets) {
	if set != Any {
		r := &reading{claimant: c}
		value := r.read(t)
		c.claim("a number has its remainder", set.contains(value), r.given...)
	}
}

func (c *claimant) pointer(p cfg.Pointer, targets Targets) {
	r := &reading{claimant: c}
	site, offset := r.read(p.Object), r.read(p.Offset)
	c.claim("a pointer has its targets", targets.contains(site, offset), r.given...)
}

func (c *claimant) operate(e *cfg.Edge) {
	m, at, result := e.Mem, c.Touched(e.Mem), c.Located()
	for _, p := range []cfg.Pointer{m.At, m.Value} {
		if p.Object != nil {
			c.pointer(p, c.Targets(p))
		}
	}
	c.number(m.Length, c.Value(m.Length))
	value := Any
	if m.Op == cfg.Allocate {
		value, result = Exactly(0), Targets{m.Site.ID: Exactly(0)}
		c.require(c.Value(m.Length).Within(c.Sites[m.Site.ID].Sizes))
	}
	if c.require(m.Op != cfg.Unwind || c.Sites[m.Site.ID].Ends); e.Var != nil {
		c.require(value.Within(c.Values[e.Var.ID]))
	}
	if e.Var != nil && e.Var.Object != nil {
		for site, offsets := range result {
			c.require(offsets.Within(c.Pointers[e.Var.Object.ID][site]))
		}
	}
	for _, site := range at.Sites() {
		s := c.Sites[site]
		c.require((s.Ends || m.Op != cfg.Free) && (s.Exposed || m.Op != cfg.AddressOf) && (s.Unsets || m.Op != cfg.Forget || m.Contents != cfg.Uninitialised))
		c.require(s.Changes || !Writes(m.Op) || c.Program.Sites[site].ReadOnly)
		switch m.Op {
		case cfg.Load:
			c.load(s, at[site], m.Cell, e.Var)
		case cfg.Store:
			c.store(site, at[site], m.Cell, m.Value)
		case cfg.Copy:
			c.copy(s, at[site], m)
			c.write(s, at[site], c.Value(m.Length))
		case cfg.Fill, cfg.Forget:
			c.write(s, at[site], c.Value(m.Length))
		case cfg.Format:
			c.write(s, at[site], Any)
		}
	}
}

func between(lo, t, hi *term.Term) *term.Term { return term.And(term.Lt(lo, t), term.Lt(t, hi)) }

// meets says that the pointer at place shares a byte with some.
func (c *claimant) meets(first, bytes *term.Term) *term.Term {
	return between(term.Sub(first, term.Num(c.word())), place, term.Add(first, bytes))
}

func (c *claimant) load(s Site, at Offsets, cell cfg.Cell, v *cfg.Var) {
	if len(s.Holds) == 0 {
		return
	}
	first, bytes, isTorn := at.member(start), term.Num(cell.Bytes()), term.True
	if cell.Kind == cfg.Address {
		c.claim("a pointer is read", c.Pointers[v.Object.ID].contains(someSite, someOffset), s.holds(first))
		isTorn = term.Or(term.Ne(place, first), term.And(s.hasSeam(seam), between(first, seam, term.Add(first, bytes))))
	}
	c.claim("a pointer's bytes are read", c.Located().contains(someSite, someOffset), s.holds(place), c.meets(first, bytes), isTorn)
}

func (c *claimant) store(site int, at Offsets, cell cfg.Cell, v cfg.Pointer) {
	s := c.Sites[site]
	if c.write(s, at, Exactly(cell.Bytes())); cell.Kind == cfg.Address && at.Some {
		c.pointer(v, c.Targets(v))
		c.claim("a pointer is written", s.holds(at.member(start)), c.Targets(v).contains(someSite, someOffset))
	}
}

func (c *claimant) write(s Site, at, bytes Offsets) {
	for _, end := range []Offsets{at, at.Add(bytes)} {
		if end.Some && !s.Seams[end] && !slices.ContainsFunc(slices.Collect(maps.Keys(s.Seams)), end.Within) {
			c.claim("a write starts or ends", s.hasSeam(end.member(start)))
		}
	}
}

func (c *claimant) copy(to Site, at Offsets, m *cfg.Mem) {
	sources := c.Targets(m.Value)
	for _, site := range sources.Sites() {
		from, first, bytes := c.Sites[site], sources[site].member(source), c.Value(m.Length)
		if !bytes.Some {
			return
		}
		shift, n := term.Sub(at.member(start), first), bytes.member(length)
		c.require(to.Unsets || c.Program.Sites[site].Contents != cfg.Uninitialised && !from.Unsets)
		c.claim("a seam is copied", to.hasSeam(term.Add(seam, shift)), from.hasSeam(seam), between(first, seam, term.Add(first, n)))
		c.claim("a pointer is copied", to.holds(term.Add(place, shift)), from.holds(place), c.meets(first, n), term.Gt(n, term.Num(0)))
	}
}

// holds says that a pointer to someSite and someOffset may start at an offset.
func (s Site) holds(at *term.Term) *term.Term {
	var cases []*term.Term
	for _, places := range slices.SortedFunc(maps.Keys(s.Holds), compare) {
		if isThere := places.contains(at); isThere != term.False {
			cases = append(cases, term.And(isThere, s.Holds[places].contains(someSite, someOffset)))
		}
	}
	return term.Or(cases...)
}

func (s Site) hasSeam(at *term.Term) *term.Term {
	var cases []*term.Term
	for _, places := range slices.SortedFunc(maps.Keys(s.Seams), compare) {
		cases = append(cases, places.contains(at))
	}
	return term.Or(cases...)
}
