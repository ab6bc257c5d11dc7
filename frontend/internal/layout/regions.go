package layout

import (
	"cmp"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/image"
	"bicorn/frontend/internal/pointsto"
)

const (
	// maxCells is the length of the longest array that gets a variable for each cell, and maxConstants that of one which never changes.
	maxCells     = 10
	maxConstants = 128
	// maxFields bounds the fields of one region. What is left out is left to chance.
	maxFields = 512
	// copyRounds is through how many copies in a row the fields that are read are traced back.
	copyRounds = 4
)

// Regions gives a site a region of its own, unless it has many objects at a time and one pointer may lead into it or into another such.
// The fields are those that the program reads.
func Regions(facts *pointsto.Facts) []image.Region {
	l := &planner{Facts: facts, singles: facts.Singles(), wanted: map[int][]access{}}
	l.group()
	var copies, stores []*cfg.Mem
	for e := range pointsto.MemoryEdges(facts.Program) {
		switch m := e.Mem; m.Op {
		case cfg.Load, cfg.IsInitialised:
			l.wantAll(facts.Targets(m.At), pointsto.Exactly(0), m.Cell)
		case cfg.Store: // a pointer keeps its block from being lost even if it is never read
			if stores = append(stores, m); m.Cell.Kind == cfg.Address {
				l.wantAll(facts.Targets(m.At), pointsto.Exactly(0), m.Cell)
			}
		case cfg.Copy:
			copies = append(copies, m)
		}
	}
	for range copyRounds {
		for _, m := range slices.Backward(copies) {
			l.traceBack(m)
		}
	}
	for _, m := range stores {
		l.wantPunned(m)
	}
	var regions []image.Region
	index := map[int]int{}
	for _, s := range facts.Program.Sites {
		leader := l.leader(s.ID)
		if _, found := index[leader]; !found {
			index[leader], regions = len(regions), append(regions, image.Region{})
		}
		regions[index[leader]].Sites = append(regions[index[leader]].Sites, s)
	}
	for leader, i := range index {
		regions[i].Fields = l.fields(regions[i].Sites, l.wanted[leader])
	}
	return regions
}

type planner struct {
	*pointsto.Facts
	singles []bool
	leaders []int            // a forest over the sites, with a tree for each region
	wanted  map[int][]access // by leader
}

type access struct {
	at   pointsto.Offsets
	cell cfg.Cell
}

func (l *planner) leader(site int) int {
	for l.leaders[site] != site {
		site = l.leaders[site]
	}
	return site
}

func (l *planner) group() {
	for id := range l.Sites {
		l.leaders = append(l.leaders, id)
	}
	for _, targets := range l.Pointers {
		sites := slices.DeleteFunc(targets.Sites(), func(site int) bool { return l.singles[site] })
		for _, site := range sites {
			l.leaders[l.leader(site)] = l.leader(sites[0])
		}
	}
}

func (l *planner) wantAll(targets pointsto.Targets, distance pointsto.Offsets, c cfg.Cell) {
	for _, site := range targets.Sites() {
		leader, a := l.leader(site), access{targets[site].Add(distance), c}
		if a.at.Some && len(l.wanted[leader]) < maxFields && !slices.Contains(l.wanted[leader], a) {
			l.wanted[leader] = append(l.wanted[leader], a)
		}
	}
}

// traceBack wants of the source of a Copy what is wanted of its destination.
func (l *planner) traceBack(m *cfg.Mem) {
	targets, sources := l.Targets(m.At), l.Targets(m.Value)
	for _, site := range targets.Sites() {
		span := l.Span(targets[site], m.Length)
		for _, a := range l.wanted[l.leader(site)] {
			if distance := a.at.Sub(span.At); distance.Between(-1, span.Bytes) {
				if distance.Step >= span.Bytes {
					distance = pointsto.Exactly(distance.Base)
				}
				l.wantAll(sources, distance, a.cell)
			}
		}
	}
}

// wantPunned wants the cell of a Store whose bytes are read in cells of another size, which it may initialise.
func (l *planner) wantPunned(m *cfg.Mem) {
	targets := l.Targets(m.At)
	for _, site := range targets.Sites() {
		written := pointsto.Span{At: targets[site], Bytes: m.Cell.Bytes()}
		if l.Program.Sites[site].Contents == cfg.Uninitialised && slices.ContainsFunc(l.wanted[l.leader(site)], func(a access) bool {
			return a.cell.Bytes() != written.Bytes && written.Overlaps(pointsto.Span{At: a.at, Bytes: a.cell.Bytes()})
		}) {
			l.wantAll(pointsto.Targets{site: targets[site]}, pointsto.Exactly(0), m.Cell)
		}
	}
}

// fields returns fields in which the accesses find their cells: rows first, and then single cells that lie in no row.
func (l *planner) fields(sites []*cfg.Site, accesses []access) (fields []image.Field) {
	var sizes pointsto.Offsets
	limit := int64(maxConstants)
	for _, s := range sites {
		if sizes = sizes.Join(l.Sites[s.ID].Sizes); s.Object == 0 || l.Sites[s.ID].Changes || s.Contents != cfg.Zeros {
			limit = maxCells
		}
	}
	var wishes []image.Field
	for _, a := range accesses {
		for _, f := range rows(sites[0].Type, sizes, a) {
			count := f.Count
			if count == 0 && sizes.IsConst() {
				count = (sizes.Base - f.At - f.Cell.Bytes() + f.Stride) / f.Stride
			}
			if f.Count == 0 && !sizes.IsConst() || count > limit {
				wishes = append(wishes, f)
				continue
			}
			for k := range count {
				wishes = append(wishes, image.Field{Cell: f.Cell, At: f.At + k*f.Stride, Count: 1})
			}
		}
	}
	slices.SortStableFunc(wishes, func(a, b image.Field) int {
		return cmp.Or(cmp.Compare(min(b.Stride, 1), min(a.Stride, 1)), cmp.Compare(a.Stride, b.Stride), cmp.Compare(a.At, b.At), cmp.Compare(a.Count, b.Count))
	})
	for _, wish := range wishes {
		if wish.At >= 0 && len(fields) < maxFields && !slices.ContainsFunc(fields, func(f image.Field) bool { return includes(f, wish) }) {
			fields = append(fields, wish)
		}
	}
	return fields
}

func includes(f, part image.Field) bool {
	last := func(f image.Field) int64 { return f.At + (f.Count-1)*f.Stride }
	return image.Alike(f.Cell, part.Cell) && part.Places().Within(f.Places()) && f.At <= part.At && (f.Count == 0 || part.Count > 0 && last(part) <= last(f))
}

// rows returns fields for one access. Where an index steps through a record, they are the members of its type that it fits.
func rows(t *cfg.Type, sizes pointsto.Offsets, a access) []image.Field {
	if a.at.IsConst() {
		return []image.Field{{Cell: a.cell, At: a.at.Base, Count: 1}}
	}
	for t != nil && t.Elem != nil {
		t = t.Elem
	}
	if t != nil && t.Fields != nil && t.Size > 0 && a.at.Step%t.Size != 0 {
		if found := members(t, 0, a); found != nil && sizes == pointsto.Exactly(t.Size) {
			return found
		}
	}
	// A stride that several accesses of a plain array differ in is no trait of the array.
	stride := a.cell.Bytes()
	if t != nil && t.Fields != nil && t.Size > 0 && a.at.Step%t.Size == 0 {
		stride = max(t.Size, stride)
	} else if a.at.Step > stride && (a.at.Step%stride != 0 || t == nil || t.Fields != nil) {
		stride = a.at.Step
	}
	return []image.Field{{Cell: a.cell, At: a.at.Base % stride, Stride: stride}}
}

// members returns the fields of a type at some offset whose cells an access may mean.
func members(t *cfg.Type, at int64, a access) (found []image.Field) {
	switch {
	case t.Elem != nil && t.Elem.Size > 0:
		count := t.Size / t.Elem.Size
		for _, f := range members(t.Elem, at, access{a.at.Add(pointsto.Every(0, t.Elem.Size)), a.cell}) {
			if f.Count == 1 {
				f.Stride, f.Count = t.Elem.Size, count
			} else if count != 1 {
				f.Stride, f.Count = a.cell.Bytes(), (t.Size-f.At+at)/a.cell.Bytes()
			}
			if a.at.Sub(f.Places()).Has(0) {
				found = append(found, f)
			}
		}
	case t.Fields != nil:
		for _, member := range t.Fields {
			found = append(found, members(member.Type, at+member.Offset, a)...)
		}
	case image.Alike(t.Cell, a.cell) && a.at.Has(at):
		found = []image.Field{{Cell: a.cell, At: at, Count: 1}}
	}
	return found
}
