package image

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/pointsto"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// initialise starts a run with the objects that exist from the start, and with no others.
func (x *flattener) initialise() {
	for _, g := range x.to.Globals {
		if g.Term.Sort != term.Int {
			x.step(&cfg.Edge{Kind: cfg.Havoc, Var: g, Text: g.Name + " := any"})
		}
	}
	for _, r := range x.regions {
		if site := r.sites[0]; site.Object != 0 {
			r.size.reset(term.True, r.number, term.Num(site.Size))
			r.isBlock.reset(term.True, r.number, isBlock(site))
			x.renewBuffers(r, site, term.Num(site.Size))
			data := indexData(site)
			for i := range r.fields {
				data.fill(&r.fields[i], r.number)
			}
		}
	}
}

// data is the first contents of an object, by offset.
type data struct {
	site *cfg.Site
	at   map[int64][]cfg.Datum
}

func indexData(s *cfg.Site) data {
	d := data{s, map[int64][]cfg.Datum{}}
	for _, datum := range s.Data {
		d.at[datum.At] = append(d.at[datum.At], datum)
	}
	return d
}

// widestCell is the most bytes that a cell touches.
const widestCell = 17

// content returns what the first cell of f holds at the start.
func (d data) content(f Field) content {
	f.Count = 1
	c := blank(d.site.Contents)
	for at := f.At - widestCell; at < f.At+f.Cell.Bytes(); at++ {
		for _, datum := range d.at[at] {
			if f.mayTear(pointsto.Exactly(at), datum.Cell) {
				return blank(d.site.Contents).ifSet()
			}
			if at == f.At && Alike(datum.Cell, f.Cell) {
				c = content{convert(term.Const(datum.Value), datum.Cell, f.Cell), term.Num(int64(datum.Object)), one}
			}
		}
	}
	return c
}

// ifSet keeps of c only that it is initialised.
func (c content) ifSet() content {
	if set := c[initialisedPlane]; set != nil && set.Is(1) {
		return content{initialisedPlane: one}
	}
	return content{}
}

// maxData is how many constants of one field are stored one by one. Of more, only their bounds are kept.
const maxData = 256

func (d data) fill(f *field, object *term.Term) {
	if f.Count == 1 {
		c := d.content(f.Field)
		f.each(func(plane int, t table) { t.reset(term.True, object, c[plane]) })
		return
	}
	under := blank(d.site.Contents)
	var indices []*term.Term
	var contents []content
	for _, datum := range d.site.Data {
		if hit, index := f.locate(fixed(datum.At), datum.Cell); hit == term.True {
			indices, contents = append(indices, index), append(contents, d.content(Field{Cell: f.Cell, At: datum.At}))
		}
		if f.mayTear(pointsto.Exactly(datum.At), datum.Cell) && f.meets(fixed(datum.At), fixed(datum.Cell.Bytes())) != term.False {
			under = under.ifSet()
		}
	}
	f.each(func(plane int, t table) {
		t.reset(term.True, object, under[plane])
		var values []num.Int
		for i, c := range contents {
			if len(contents) <= maxData || c[plane] == nil {
				t.write(term.True, object, indices[i], c[plane])
			} else {
				values = append(values, c[plane].Val)
			}
		}
		if values != nil {
			t.spread(term.True, object, term.Const(slices.MinFunc(values, num.Int.Cmp)), term.Const(slices.MaxFunc(values, num.Int.Cmp)))
		}
	})
}
