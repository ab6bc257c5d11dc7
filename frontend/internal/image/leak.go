package image

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/pointsto"
	"bicorn/logic/term"
)

// maxLinks is how many blocks long a chain of pointers may be for the image to see that it holds its last.
const maxLinks = 4

// allHeld returns a condition under which no block is lost at n: each live block is one that the image knows by
// its number, and a short chain of pointers leads to it from a variable or from an object that is no block.
func (x *flattener) allHeld(n *cfg.Node) *term.Term {
	p := x.from.Program
	isHeap := func(s *cfg.Site) bool { return s.Storage == cfg.Heap }
	var blocks []*region
	held := map[*region]*term.Term{}
	for _, r := range x.regions {
		if !slices.ContainsFunc(r.sites, isHeap) {
			held[r] = term.True
		} else if r.all(isHeap) && (r.isSingle || !x.arrays) {
			blocks, held[r] = append(blocks, r), term.False
		}
	}
	for _, v := range slices.Concat(p.Globals, n.Proc.Locals) {
		if v.IsObject && (!v.Hidden || v.Proc != nil && p.IsLive(n, v)) {
			for _, r := range x.among(x.facts.Pointers[v.ID], blocks) {
				held[r] = term.Or(held[r], term.Eq(x.rename(v).Term, r.number))
			}
		}
	}
	links := x.links(blocks)
	for range min(maxLinks, len(blocks)) {
		for _, l := range links {
			if held[l.from] != nil {
				held[l.to] = term.Or(held[l.to], term.And(held[l.from], l.cond))
			}
		}
	}
	var count, conds []*term.Term
	for _, r := range blocks {
		isAlive := r.isBlock.read(term.True, r.number, nil)
		count, conds = append(count, isAlive), append(conds, term.Or(term.Eq(isAlive, zero), held[r]))
	}
	return term.Or(term.Eq(x.blocks.Term, zero), term.And(append(conds, term.Eq(x.blocks.Term, term.Add(append(count, zero)...)))...))
}

// among returns those of regions into which some pointers may lead.
func (x *flattener) among(pointers pointsto.Targets, regions []*region) []*region {
	return slices.DeleteFunc(slices.Clone(regions), func(r *region) bool { return r.all(func(s *cfg.Site) bool { return !pointers[s.ID].Some }) })
}

// A link says that, if cond holds, the latest object of one region is alive and points to that of another.
type link struct {
	from, to *region
	cond     *term.Term
}

func (x *flattener) links(blocks []*region) (all []link) {
	for _, from := range x.regions {
		if x.arrays && !from.isSingle {
			continue
		}
		pointers := pointsto.Targets{}
		for _, s := range from.sites {
			for _, held := range x.facts.Sites[s.ID].Holds {
				for site, at := range held {
					pointers[site] = at
				}
			}
		}
		for _, to := range x.among(pointers, blocks) {
			for _, f := range from.fields {
				if f.Count == 1 && f.Cell.Kind == cfg.Address && to != from {
					exists := term.Le(f.end(), from.size.read(term.True, from.number, nil))
					all = append(all, link{from, to, term.And(exists, term.Eq(f.tables[objectPlane].read(term.True, from.number, nil), to.number))})
				}
			}
		}
	}
	return all
}
