package houdini

import (
	"slices"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A cell is one phase of a predicate: a guard, and the candidates that no point under that guard has refuted.
// Its formula only ever gets weaker, so a step that was shown to end in it still does.
type cell struct {
	space   *space
	id      int   // in the order of creation, across predicates
	key     []int // the interval of each split
	guard   *term.Term
	grid    *grid
	wide    *grid   // over the derived columns too, without congruences; nil if there are none
	bounds  []bound // one for each direction of the space
	refuted []bool  // one for each guess
	points  int
	settled bool
	cached  []*term.Term // the facts, or nil after a change
	tasks   []*task      // the clauses that start here
}

// A bound is the largest value that a direction has taken, or a threshold above that.
type bound struct {
	max     num.Int
	open    bool
	rises   int // since the cell last settled
	strikes int // the number of times that it had risen by then
}

// A bound is widened once it has risen in more than maxStrikes batches of points,
// more than maxRises times in one, or at all after trustedPoints points.
const (
	maxStrikes    = 2
	maxRises      = 3
	trustedPoints = 16
)

func newCell(s *space, key []int, values vector) *cell {
	c := &cell{space: s, key: key, guard: s.guard(key), refuted: make([]bool, len(s.guesses))}
	c.grid = newGrid(values[:len(s.columns)], s.hull)
	if len(s.derived) > 0 {
		c.wide = newGrid(c.grid.origin, slices.Concat(s.hull, s.derived))
	}
	for _, d := range s.directions {
		c.bounds = append(c.bounds, bound{max: d.form.dot(values)})
	}
	return c
}

// freeCell returns a cell for a region in which only the guesses are tried.
func freeCell(s *space, region *term.Term) *cell {
	return &cell{space: s, guard: region, grid: newGrid(make(vector, len(s.columns)), nil),
		bounds: slices.Repeat([]bound{{open: true}}, len(s.directions)), refuted: make([]bool, len(s.guesses))}
}

// add weakens c to hold of a point, given as the values of the columns and then of the guesses.
// It reports whether c changed.
func (c *cell) add(values vector) bool {
	n := len(c.space.columns)
	changed := c.grid.add(values[:n], c.space.modulus) || c.points == 0
	if c.wide != nil && c.wide.add(values[:n], noModulus) {
		changed = true
	}
	for i := range c.bounds {
		if b := &c.bounds[i]; !b.open {
			if v := c.space.directions[i].form.dot(values); b.max.Less(v) {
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

// settle ends a batch of points, and widens the bounds that do not seem to come to rest.
// The batch came from a state of the source cell, if there is one.
func (c *cell) settle(source *cell) {
	for i := range c.bounds {
		b := &c.bounds[i]
		if b.rises > 0 && c.settled {
			b.strikes++
			if b.strikes > maxStrikes || b.rises > maxRises || c.points > trustedPoints {
				b.widen(c.thresholds(c.space.directions[i], source))
			}
		}
		b.rises = 0
	}
	c.settled, c.cached = true, nil
}

// thresholds adds to those of a direction the like bounds of the source, since most steps leave most variables alone.
func (c *cell) thresholds(d direction, source *cell) []num.Int {
	if source == nil || source == c {
		return d.thresholds
	}
	thresholds := slices.Clone(d.thresholds)
	for i, other := range source.space.directions {
		alike := other.form.hash() == d.form.hash()
		if source.space != c.space && d.form.support() == 1 {
			alike = other.form.support() == 1 && other.form[other.form.first()].Eq(d.form[d.form.first()])
		}
		if alike && !source.bounds[i].open {
			thresholds = append(thresholds, source.bounds[i].max)
		}
	}
	return ascending(thresholds)
}

func (b *bound) widen(thresholds []num.Int) {
	i, _ := slices.BinarySearchFunc(thresholds, b.max, num.Int.Cmp)
	if b.open = i == len(thresholds); !b.open {
		b.max = thresholds[i]
	}
}

// facts returns the surviving candidates, without those that plainly follow from the others and the guard.
func (c *cell) facts() []*term.Term {
	if c.cached == nil {
		c.cached = append([]*term.Term{}, c.grid.facts(c.space.columns)...)
		if c.wide != nil {
			// The other equalities are those of the grid.
			derived := slices.DeleteFunc(slices.Clone(c.wide.equalities), func(e equality) bool { return e.pivot < len(c.space.pred.Params) })
			c.cached = append(c.cached, (&grid{origin: c.wide.origin, equalities: derived}).facts(c.space.columns)...)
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

// A halfSpace is a bound in normal form: it says that a primitive form without pivots,
// known by its hash, grows by at most slack from the origin of the grid.
type halfSpace struct {
	hash  uint64
	slack num.Int
	bound int // -1 if the guard says it
}

// essentialBounds leaves out each bound that, given the equalities, follows from one or two of the others.
func (c *cell) essentialBounds() []int {
	var all []*halfSpace
	tightest := map[uint64]*halfSpace{}
	offer := func(form vector, limit num.Int, bound int) {
		reduced, factor := c.grid.eliminate(form)
		g := reduced.gcd()
		if g.IsZero() {
			return
		}
		h := halfSpace{reduced.over(g).hash(), limit.Sub(form.dot(c.grid.origin)).Mul(factor).Div(g), bound}
		if old := tightest[h.hash]; old == nil {
			tightest[h.hash], all = &h, append(all, &h)
		} else if h.slack.Less(old.slack) {
			*old = h
		}
	}
	c.space.sides(c.key, func(form vector, limit num.Int) { offer(form, limit, -1) })
	for i, b := range c.bounds {
		if !b.open {
			offer(c.space.directions[i].form, b.max, i)
		}
	}
	var kept []int
	for i, h := range slices.Backward(all) {
		isSum := func(a *halfSpace) bool {
			b := tightest[h.hash-a.hash]
			return b != nil && !h.slack.Less(a.slack.Add(b.slack))
		}
		switch {
		case h.bound < 0:
		case slices.ContainsFunc(all[:i], isSum):
			delete(tightest, h.hash)
		default:
			kept = append(kept, h.bound)
		}
	}
	slices.Sort(kept)
	return kept
}
