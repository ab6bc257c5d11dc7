package template

import (
	"slices"

	"bicorn/frontend/cfg"
)

// maxGrowths is how often a cell grows by joins before each growth widens it.
const maxGrowths = 40

// A point holds the cells of a cut point in one activation.
type point struct {
	node *cfg.Node
	vars []*cfg.Var
	partition
	cells []*cell
	// unfollowed are the cells from which the paths have not been followed yet.
	unfollowed []*cell
	// arrivals are the states that have come since, from before and by the back edges of a loop.
	arrivals [2][]*state
	// recurs says that what comes here may depend on what leaves, although no edge leads back.
	recurs bool
}

// absorb makes the cells of p hold the states.
func (a *analysis) absorb(p *point, states []*state, widens bool) {
	states = slices.DeleteFunc(states, func(s *state) bool { return a.covers(p.cells, s) })
	var starts []*state
	for _, c := range p.cells {
		starts = append(starts, c.start)
	}
	all := slices.Concat(starts, states)
	old, repeats := p.cells, widens
	groups, coarsened := p.divide(a.ranks, all, a.cells())
	p.cells = nil
	for _, group := range groups {
		i := slices.Index(starts, group[0])
		switch {
		case i < 0:
			p.renew(a.join(p.vars, nil, group, repeats, false))
		case len(group) == 1:
			p.cells = append(p.cells, old[i])
		default:
			p.renew(a.join(p.vars, old[i], group[1:], repeats, !coarsened && (widens || p.recurs) || old[i].growths > maxGrowths))
		}
	}
	for _, c := range p.unfollowed {
		if slices.Contains(p.cells, c) {
			p.cells = slices.DeleteFunc(p.cells, func(other *cell) bool { return other != c && a.covers([]*cell{c}, other.start) })
		}
	}
	p.unfollowed = slices.DeleteFunc(p.unfollowed, func(c *cell) bool { return !slices.Contains(p.cells, c) })
}

func (p *point) renew(c *cell) { p.cells, p.unfollowed = append(p.cells, c), append(p.unfollowed, c) }

// covers reports whether one of the cells holds all of s. It looks at constants first, which settles most.
func (a *analysis) covers(cells []*cell, s *state) bool {
	return slices.ContainsFunc(cells, func(c *cell) bool {
		for i, v := range c.vars {
			if value := s.get(v.Term); isConstant(value) && !c.ranges[i].Has(value.Const) {
				return false
			}
		}
		return a.includes(c, s)
	})
}

// thin joins states that meet at n, if there are too many. It keeps apart those that differ in control.
func (a *analysis) thin(n *cfg.Node, states []*state) (fewer []*state) {
	if len(states) <= a.paths() {
		return states
	}
	vars := a.with(a.program.Signature(n))
	a.refresh(states, vars)
	p := partition{slices.DeleteFunc(slices.Clone(vars), func(v *cfg.Var) bool { return a.ranks.of[v.ID] == 0 })}
	groups, _ := p.divide(a.ranks, states, max(a.paths()/2, 1))
	for _, group := range groups {
		if len(group) > 1 {
			group[0] = a.join(vars, nil, group, false, false).start
		}
		fewer = append(fewer, group[0])
	}
	return fewer
}
