package pointsto

import (
	"maps"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// maxPlaces is how many places in a site are kept apart. Further ones repeat with each element of the site.
const maxPlaces = 256

// An analysis makes facts grow until they are closed. It is not trusted: see [Facts.Claims].
type analysis struct {
	*Facts
	grew bool
}

// Analyze returns facts about p whose claims hold.
func Analyze(p *cfg.Program) *Facts {
	a := &analysis{Facts: nothing(p), grew: true}
	for _, s := range p.Objects {
		a.Sites[s.ID].Sizes = Exactly(s.Size)
		for _, d := range s.Data {
			a.store(s.ID, Exactly(d.At), d.Cell, pointerOf(d))
		}
	}
	for flows := a.Flows(); a.grew; {
		a.grew = false
		for _, flow := range flows {
			if flow.Var.IsObject {
				a.point(flow.Var, a.Targets(flow.Value))
			} else {
				a.widen(&a.Values[flow.Var.ID], a.Value(flow.Value.Offset))
			}
		}
		for e := range MemoryEdges(p) {
			a.operate(e)
		}
	}
	return a.Facts
}

func pointerOf(d cfg.Datum) cfg.Pointer {
	return cfg.Pointer{Object: term.Num(int64(d.Object)), Offset: term.Const(d.Value)}
}

func (a *analysis) widen(set *Offsets, more Offsets) {
	if joined := set.Join(more); joined != *set {
		*set, a.grew = joined, true
	}
}

func (a *analysis) raise(flag *bool, cond bool) {
	if cond && !*flag {
		*flag, a.grew = true, true
	}
}

func (a *analysis) point(object *cfg.Var, t Targets) {
	a.grew = a.Pointers[object.ID].addAll(t) || a.grew
}

func (a *analysis) expose(t Targets) {
	for _, site := range t.Sites() {
		a.raise(&a.Sites[site].Exposed, true)
	}
}

func (a *analysis) operate(e *cfg.Edge) {
	m, at, value, result := e.Mem, a.Touched(e.Mem), Any, Targets{}
	switch m.Op {
	case cfg.Allocate:
		value, result[m.Site.ID] = Exactly(0), Exactly(0)
		a.widen(&a.Sites[m.Site.ID].Sizes, a.Value(m.Length))
	case cfg.Unwind:
		a.raise(&a.Sites[m.Site.ID].Ends, true)
	case cfg.Locate, cfg.Load:
		if e.Var.Object != nil {
			result = a.Located()
		}
	case cfg.AddressOf:
		a.expose(at)
	}
	for _, site := range at.Sites() {
		s := &a.Sites[site]
		a.raise(&s.Ends, m.Op == cfg.Free)
		a.raise(&s.Unsets, m.Op == cfg.Forget && m.Contents == cfg.Uninitialised)
		a.raise(&s.Changes, Writes(m.Op) && !a.Program.Sites[site].ReadOnly)
		switch m.Op {
		case cfg.Load:
			a.load(s, at[site], m.Cell, result)
		case cfg.Store:
			a.store(site, at[site], m.Cell, m.Value)
		case cfg.Copy:
			a.copy(site, at[site], m)
			a.write(site, at[site], a.Value(m.Length))
		case cfg.Fill, cfg.Forget:
			a.write(site, at[site], a.Value(m.Length))
		case cfg.Format:
			a.write(site, at[site], Any)
		}
	}
	if e.Var == nil {
		return
	}
	if a.widen(&a.Values[e.Var.ID], value); e.Var.Object != nil {
		a.point(e.Var.Object, result)
	}
}

// load adds to result the pointers that a read may yield whole, and exposes those of which it may yield other bytes.
func (a *analysis) load(s *Site, at Offsets, c cfg.Cell, result Targets) {
	for place, held := range s.Holds {
		if !(Span{place, a.word()}).Overlaps(Span{at, c.Bytes()}) {
			continue
		}
		distance := place.Sub(at)
		isTorn := c.Kind != cfg.Address || distance.Between(-a.word(), 0) || distance.Between(0, a.word())
		for seam := range s.Seams {
			isTorn = isTorn || seam.Sub(at).Between(0, a.word())
		}
		if result.addAll(held); isTorn {
			a.expose(held)
		}
	}
}

func (a *analysis) store(site int, at Offsets, c cfg.Cell, v cfg.Pointer) {
	if a.write(site, at, Exactly(c.Bytes())); c.Kind == cfg.Address {
		a.hold(site, at, a.Targets(v))
	}
}

func (a *analysis) write(site int, at, length Offsets) {
	a.cut(site, at)
	a.cut(site, at.Add(length))
}

func (a *analysis) cut(site int, at Offsets) {
	seams := a.Sites[site].Seams
	if !seams[at] && len(seams) >= maxPlaces {
		at = a.repeated(site, at)
	}
	if at.Some && !seams[at] {
		seams[at], a.grew = true, true
	}
}

func (a *analysis) hold(site int, at Offsets, pointers Targets) {
	holds := a.Sites[site].Holds
	if holds[at] == nil && len(holds) >= maxPlaces {
		at = a.repeated(site, at)
	}
	if !at.Some {
		return
	}
	if holds[at] == nil {
		holds[at] = Targets{}
	}
	a.grew = holds[at].addAll(pointers) || a.grew
}

// repeated returns the like places in all elements of a site.
func (a *analysis) repeated(site int, at Offsets) Offsets {
	t := a.Program.Sites[site].Type
	for t != nil && t.Elem != nil {
		t = t.Elem
	}
	if t == nil || t.Size == 0 {
		return at.Add(Every(0, a.word()))
	}
	return at.Add(Every(0, t.Size))
}

func (a *analysis) copy(to int, at Offsets, m *cfg.Mem) {
	sources := a.Targets(m.Value)
	for _, site := range sources.Sites() {
		from, read := a.Sites[site], a.Span(sources[site], m.Length)
		a.raise(&a.Sites[to].Unsets, a.Program.Sites[site].Contents == cfg.Uninitialised || from.Unsets)
		// moved returns where the copy puts those of some places whose distances from its start exceed least.
		moved := func(places Offsets, least int64) Offsets {
			return at.Add(places.Sub(read.At).within(least, read.Bytes))
		}
		for _, seam := range slices.SortedFunc(maps.Keys(from.Seams), compare) {
			a.cut(to, moved(seam, 0))
		}
		for _, place := range slices.SortedFunc(maps.Keys(from.Holds), compare) {
			a.hold(to, moved(place, -a.word()), from.Holds[place])
		}
	}
}
