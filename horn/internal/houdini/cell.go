package houdini

import (
	"slices"

	"bicorn/logic/linear"
	"bicorn/logic/term"
)

// A cell is one phase of a predicate: a guard, and the candidates that no point under that guard has refuted.
// Its formula only ever gets weaker, so a step that was shown to end in it still does.
type cell struct {
	space   *space
	id      int   // in the order of creation, across predicates
	key     []int // the interval of each split
	guard   *term.Term
	grid    *linear.Grid
	wide    *linear.Grid // over the derived columns too, without congruences; nil if there are none
	bounds  []bound      // one for each direction of the space
	refuted []bool       // one for each guess
	points  int
	settled bool
	cached  []*term.Term // the facts, or nil after a change
	tasks   []*task      // the clauses that start here
}

func newCell(s *space, key []int, values linear.Vec) *cell {
	c := &cell{space: s, key: key, guard: s.guard(key), refuted: make([]bool, len(s.guesses))}
	c.grid = linear.NewGrid(values[:len(s.columns)], s.hull)
	if len(s.derived) > 0 {
		c.wide = linear.NewGrid(c.grid.Origin, slices.Concat(s.hull, s.derived))
	}
	for _, d := range s.directions {
		c.bounds = append(c.bounds, bound{max: d.form.Dot(values)})
	}
	return c
}

// unconstrainedCell returns a cell for a region in which only the guesses are tried.
func unconstrainedCell(s *space, region *term.Term) *cell {
	return &cell{space: s, guard: region, grid: linear.NewGrid(make(linear.Vec, len(s.columns)), nil),
		bounds: slices.Repeat([]bound{{open: true}}, len(s.directions)), refuted: make([]bool, len(s.guesses))}
}

// add weakens c to hold of a point, given as the values of the columns and then of the guesses.
// It reports whether c changed.
func (c *cell) add(values linear.Vec) bool {
	n := len(c.space.columns)
	changed := c.grid.Add(values[:n], c.space.modulus) || c.points == 0
	if c.wide != nil && c.wide.Add(values[:n], nil) {
		changed = true
	}
	for i := range c.bounds {
		if b := &c.bounds[i]; !b.open {
			if v := c.space.directions[i].form.Dot(values); b.max.Less(v) {
				b.max, changed = v, true
				b.rises++
			}
		}
	}
	for i, holds := range values[n : n+len(c.refuted)] {
		if holds.IsZero() && !c.refuted[i] {
			c.refuted[i], changed = true, true
		}
	}
	c.points++
	if changed {
		c.cached = nil
	}
	return changed
}

// facts returns the surviving candidates, without those that plainly follow from the others and the guard.
func (c *cell) facts() []*term.Term {
	if c.cached == nil {
		c.cached = append([]*term.Term{}, c.grid.Formulas(c.space.columns)...)
		if c.wide != nil {
			// The other equalities are those of the grid.
			derived := slices.DeleteFunc(slices.Clone(c.wide.Equalities), func(e linear.Equality) bool { return e.Pivot < len(c.space.pred.Params) })
			c.cached = append(c.cached, (&linear.Grid{Origin: c.wide.Origin, Equalities: derived}).Formulas(c.space.columns)...)
		}
		for _, i := range c.essentialBounds() {
			c.cached = append(c.cached, c.space.atMost(c.space.directions[i].form, c.bounds[i].max))
		}
		for i, g := range c.space.guesses {
			if !c.refuted[i] {
				c.cached = append(c.cached, g)
			}
		}
	}
	return c.cached
}

// formula returns the guard and the facts.
func (c *cell) formula() *term.Term { return term.And(c.guard, term.And(c.facts()...)) }
