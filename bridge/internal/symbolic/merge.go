package symbolic

import (
	"maps"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// join returns the state of all runs that arrive at n.
func join(n *cfg.Node, arrivals []state) state {
	alive := slices.DeleteFunc(slices.Clone(arrivals), func(s state) bool { return s.merged.dead })
	if len(alive) == 0 {
		return arrivals[0]
	}
	if len(alive) == 1 {
		return alive[0]
	}
	var wholes, split []*Path
	for _, s := range alive {
		wholes, split = append(wholes, s.merged), append(split, s.paths()...)
	}
	if len(split) > MaxPaths {
		split = nil
	}
	return state{merge(n, wholes), split}
}

// merge returns one path for the runs of all of paths: the facts that they share, and then
// one fact with a case for each way in which they part. So a row of branches costs its length.
func merge(n *cfg.Node, paths []*Path) *Path {
	if len(paths) == 1 {
		return paths[0]
	}
	fork := paths[0].last
	for _, p := range paths[1:] {
		fork = commonFact(fork, p.last)
	}
	var ways []*Path
	for _, group := range groupAfter(fork, paths) {
		ways = append(ways, merge(n, group).clone())
	}
	pos := n.Pos
	if own := ways[0].since(fork); len(own) > 0 {
		pos = own[0].Pos
	}
	whole := ways[0].clone()
	whole.last = fork
	whole.answers = slices.DeleteFunc(slices.Clone(whole.answers), func(a *answer) bool {
		return slices.ContainsFunc(ways, func(way *Path) bool { return !slices.Contains(way.answers, a) })
	})
	for _, v := range differing(ways) {
		joined := whole.renew(v, pos)
		if v.Hidden && !whole.frame.program.IsLive(n, v) {
			continue
		}
		for _, way := range ways {
			way.know(term.Eq(joined, way.value(v)), Join, pos)
		}
	}
	fact := Fact{Kind: Merged, Pos: pos}
	var cases []*term.Term
	for _, way := range ways {
		own := way.since(fork)
		fact.Cases, cases = append(fact.Cases, own), append(cases, Conjunction(own))
	}
	fact.Term = term.Or(cases...)
	whole.add(fact)
	return whole
}

// commonFact returns the newest fact that a and b both follow.
func commonFact(a, b *Fact) *Fact {
	for a != b {
		if a.depth < b.depth {
			a, b = b, a
		}
		a = a.prev
	}
	return a
}

// groupAfter groups paths by the fact that follows fork in them.
func groupAfter(fork *Fact, paths []*Path) [][]*Path {
	var groups [][]*Path
	index := map[*Fact]int{}
	for _, p := range paths {
		next := p.last
		for next != fork && next.prev != fork {
			next = next.prev
		}
		i, ok := index[next]
		if !ok || next == fork {
			i, groups = len(groups), append(groups, nil)
			index[next] = i
		}
		groups[i] = append(groups[i], p)
	}
	return groups
}

// differing returns, by ID, the variables whose value is not the same on all of paths.
func differing(paths []*Path) []*cfg.Var {
	found := map[*cfg.Var]bool{}
	for _, p := range paths[1:] {
		for _, side := range []*Path{paths[0], p} {
			for v := range side.values {
				if p.value(v) != paths[0].value(v) {
					found[v] = true
				}
			}
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b *cfg.Var) int { return a.ID - b.ID })
}
