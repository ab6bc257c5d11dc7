package pointsto

import (
	"maps"

	"bicorn/frontend/cfg"
)

// Singles reports, by Site.ID, whether one number can stand for all objects of a site. It can if the site allocates
// at most once, or only when the run has no way left to an earlier object of it.
func (f *Facts) Singles() []bool {
	p := f.Program
	allocations, asksLost := make([][]*cfg.Edge, len(p.Sites)), false
	for e := range MemoryEdges(p) {
		if asksLost = asksLost || AsksLost(e.Mem.Op); e.Mem.Op == cfg.Allocate {
			allocations[e.Mem.Site.ID] = append(allocations[e.Mem.Site.ID], e)
		}
	}
	lasting := f.Located()
	for _, s := range p.Objects {
		lasting[s.ID] = Any
	}
	f.Reach(lasting)
	singles := make([]bool, len(p.Sites))
	for id, edges := range allocations {
		// A dead variable counts as a way to a block for Lost.
		singles[id] = len(edges) == 0 || !lasting[id].Some && (!asksLost || p.Sites[id].Storage != cfg.Heap)
		for _, e := range edges {
			singles[id] = singles[id] && !f.Reach(f.held(e.From))[id].Some
		}
		singles[id] = singles[id] || len(edges) == 1 && edges[0].From.Proc == p.Main && !isOnCycle(edges[0])
	}
	return singles
}

// held returns the targets of the variables that are live at n, or in an activation that waits for a call to return.
func (f *Facts) held(n *cfg.Node) Targets {
	found, seen := Targets{}, map[*cfg.Proc]bool{}
	for work := []*cfg.Node{n}; len(work) > 0; work = work[1:] {
		for _, v := range f.Program.Live(work[0]) {
			maps.Copy(found, f.Pointers[v.ID])
		}
		if proc := work[0].Proc; !seen[proc] {
			seen[proc] = true
			for _, call := range proc.Callers {
				work = append(work, call.To)
			}
		}
	}
	return found
}

func isOnCycle(e *cfg.Edge) bool {
	seen := map[*cfg.Node]bool{}
	for work := []*cfg.Node{e.To}; len(work) > 0; work = work[1:] {
		for _, next := range work[0].Out {
			if !seen[next.To] {
				seen[next.To], work = true, append(work, next.To)
			}
		}
	}
	return seen[e.To]
}
