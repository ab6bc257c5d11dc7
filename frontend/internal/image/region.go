package image

import (
	"fmt"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/pointsto"
	"bicorn/logic/term"
)

// A region is a Region with the tables that hold its state.
type region struct {
	sites   []*cfg.Site
	fields  []field
	buffers []buffer
	// isSingle says that number is a constant, and stands for the one object that a run can still use.
	// Otherwise it is the term of latest.
	isSingle bool
	number   *term.Term
	latest   *cfg.Var
	sizes    pointsto.Offsets
	// size is 0 once an object is dead. isBlock is 1 while it may be freed.
	size, isBlock table
}

// The planes of a field. A cell has a value, an object if it is a pointer, and 1 or 0 for whether it is initialised.
const (
	valuePlane = iota
	objectPlane
	initialisedPlane
	planes
)

// A content is what a cell holds in each plane, where nil stands for anything.
type content [planes]*term.Term

type field struct {
	Field
	tables [planes]table // nil where the plane is not needed
	chain  *chain
}

// each calls do on the table of each plane.
func (f *field) each(do func(plane int, t table)) {
	for plane, t := range f.tables {
		if t != nil {
			do(plane, t)
		}
	}
}

func planeRange(plane int, c cfg.Cell) *cfg.Range {
	switch {
	case plane == initialisedPlane:
		return bit
	case c.Kind == cfg.Address:
		return nil
	}
	return c.Range()
}

var zero, one = term.Num(0), term.Num(1)

func blank(c cfg.Contents) content {
	return [...]content{cfg.Uninitialised: {nil, zero, zero}, cfg.Zeros: {zero, zero, one}, cfg.Unknown: {nil, zero, one}}[c]
}

func (r *region) all(holds func(*cfg.Site) bool) bool {
	return !slices.ContainsFunc(r.sites, func(s *cfg.Site) bool { return !holds(s) })
}

func isBlock(s *cfg.Site) *term.Term {
	return term.AsInt(term.Truth(s.Storage == cfg.Heap || s.Storage == cfg.Foreign))
}

// declare makes the tables, if each site lies in one region and each that exists from the start has its own.
func (x *flattener) declare(regions []Region) error {
	p, singles := x.from.Program, x.facts.Singles()
	x.regionOf, x.lastFixed, x.located = make([]*region, len(p.Sites)), term.Num(int64(len(p.Objects)+len(regions))), len(x.facts.Located()) > 1
	x.counter, x.blocks = x.newVar(nil, "#objects", term.Int), x.newVar(nil, "#blocks", term.Int)
	x.counter.Init = x.lastFixed.Val
	for i, given := range regions {
		if len(given.Sites) == 0 || slices.ContainsFunc(given.Fields, func(f Field) bool { return !f.isValid() }) {
			return ErrSplit
		}
		r := &region{sites: given.Sites, number: term.Num(int64(len(p.Objects) + 1 + i))}
		for _, s := range r.sites {
			if s.ID >= len(p.Sites) || p.Sites[s.ID] != s || x.regionOf[s.ID] != nil || s.Object != 0 && len(r.sites) > 1 {
				return ErrSplit
			}
			x.regionOf[s.ID], r.sizes = r, r.sizes.Join(x.facts.Sites[s.ID].Sizes)
		}
		r.isSingle, x.regions = len(r.sites) == 1 && singles[r.sites[0].ID], append(x.regions, r)
		if x.equip(r, given.Fields); r.isSingle {
			x.addBuffers(r, given.Buffers)
		}
	}
	if slices.Contains(x.regionOf, nil) {
		return ErrSplit
	}
	return nil
}

func (x *flattener) equip(r *region, fields []Field) {
	site := r.sites[0]
	name, facts := nameOf(site), x.facts.Sites[site.ID]
	defer x.noteParts(r, name, len(x.to.Globals))
	if site.Object != 0 {
		r.number = term.Num(int64(site.Object))
	} else if !r.isSingle {
		r.latest = x.newVar(nil, name+"#latest", term.Int)
		r.number, r.latest.Init = r.latest.Term, x.lastFixed.Val.Neg()
	}
	if site.Object != 0 && !facts.Ends {
		r.size, r.isBlock = constant{term.Num(site.Size)}, constant{isBlock(site)}
	} else {
		r.size, r.isBlock = x.newTable(r, name+"#size", false, nil, nil), x.newTable(r, name+"#block", false, bit, nil)
	}
	data := indexData(site)
	for _, given := range fields {
		f := field{Field: given, chain: x.newChain(r, given, name+given.label(site.Type))}
		var first content
		if site.Object != 0 && !facts.Changes && f.Count == 1 {
			first = data.content(f.Field)
		}
		for plane, suffix := range [planes]string{"", ".object", "#set"} {
			switch {
			case plane == valuePlane && f.Unvalued:
				x.next.Summarises = true
			case plane == objectPlane && f.Cell.Kind != cfg.Address, plane == initialisedPlane && (f.Unflagged || !x.asks[cfg.IsInitialised]):
			case first[plane] != nil:
				f.tables[plane] = constant{first[plane]}
			default:
				f.tables[plane] = x.newTable(r, name+f.label(site.Type)+suffix, f.Count != 1, planeRange(plane, f.Cell), blank(cfg.Uninitialised)[plane])
				if t, ok := f.tables[plane].(variable); ok && plane == valuePlane && f.Cell.Kind <= cfg.Signed && (site.Named || site.Object != 0) {
					x.next.cells[t.v] = true
				}
			}
		}
		r.fields = append(r.fields, f)
	}
}

// maxName bounds what the name of a variable takes from that of a site, which may be a long string.
const maxName = 40

func nameOf(s *cfg.Site) string { return s.Name[:min(len(s.Name), maxName)] }

// label names a field as the source would, as in [2].next or .data[], as far as the type of its site tells.
func (f Field) label(t *cfg.Type) (text string) {
	at := f.At
	if t != nil && t.Elem == nil && t.Size > 0 && (at >= t.Size || f.Count != 1 && f.Stride%t.Size == 0) {
		t = &cfg.Type{Elem: t}
	}
	for t != nil && t.Cell.Bits == 0 {
		switch i := slices.IndexFunc(t.Fields, func(m cfg.Field) bool { return m.Offset <= at && (at < m.Offset+m.Type.Size || m.Type.Size == 0) }); {
		case i >= 0:
			text, at, t = text+"."+t.Fields[i].Name, at-t.Fields[i].Offset, t.Fields[i].Type
		case t.Elem == nil || t.Elem.Size == 0:
			t = nil
		case f.Count == 1:
			text, at, t = fmt.Sprintf("%s[%d]", text, at/t.Elem.Size), at%t.Elem.Size, t.Elem
		default:
			text, at, t = text+"[]", at%t.Elem.Size, t.Elem
		}
	}
	if at != 0 {
		text += fmt.Sprintf("+%d", at)
	}
	return text
}

func (x *flattener) newTable(r *region, name string, byCell bool, values *cfg.Range, blank *term.Term) table {
	global := func(suffix string, sort term.Sort) *cfg.Var { return x.newVar(nil, name+suffix, sort) }
	newHull := func(suffix string) hull {
		t := hull{flattener: x, lo: global(suffix+"#min", term.Int), hi: global(suffix+"#max", term.Int), values: values, blank: blank}
		t.lo.Init, t.hi.Init = t.nothing()
		x.next.Summarises = true
		return t
	}
	var t table
	switch row := term.Array(term.Int, term.Int); {
	case x.arrays && byCell && !r.isSingle:
		return array{x, global("", term.Array(term.Int, row)), true, true, values}
	case x.arrays && (byCell || !r.isSingle):
		return array{x, global("", row), !byCell, byCell, values}
	case byCell:
		bounds := newHull("")
		if !r.all(func(s *cfg.Site) bool { return s.Contents == cfg.Zeros }) {
			bounds.filled = global("#filled", term.Int)
		}
		t = bounds
	default:
		v := global("", term.Int)
		v.Range, t = values, variable{x, v}
	}
	if r.isSingle {
		return t
	}
	return recent{r.number, t, newHull("#older")}
}
