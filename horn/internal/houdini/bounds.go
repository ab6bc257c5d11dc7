package houdini

import (
	"slices"

	"bicorn/logic/linear"
	"bicorn/logic/num"
)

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
		alike := hash(other.form) == hash(d.form)
		if source.space != c.space && d.form.Support() == 1 {
			alike = other.form.Support() == 1 && other.form[other.form.First()].Eq(d.form[d.form.First()])
		}
		if alike && !source.bounds[i].open {
			thresholds = append(thresholds, source.bounds[i].max)
		}
	}
	return num.Ascending(thresholds)
}

func (b *bound) widen(thresholds []num.Int) {
	i, _ := slices.BinarySearchFunc(thresholds, b.max, num.Int.Cmp)
	if b.open = i == len(thresholds); !b.open {
		b.max = thresholds[i]
	}
}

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
	offer := func(form linear.Vec, limit num.Int, bound int) {
		reduced, factor := c.grid.Eliminate(form)
		g := reduced.GCD()
		if g.IsZero() {
			return
		}
		h := halfSpace{hash(reduced.Div(g)), limit.Sub(form.Dot(c.grid.Origin)).Mul(factor).Div(g), bound}
		if old := tightest[h.hash]; old == nil {
			tightest[h.hash], all = &h, append(all, &h)
		} else if h.slack.Less(old.slack) {
			*old = h
		}
	}
	c.space.sides(c.key, func(form linear.Vec, limit num.Int) { offer(form, limit, -1) })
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
