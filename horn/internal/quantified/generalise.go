package quantified

import (
	"slices"

	"bicorn/logic/term"
)

// generalisations returns the guesses that c suggests at the loops of its place, the likeliest first, and then c.
func (c *cube) generalisations() (all []*cube) {
	add := func(formula *term.Term, doubt int) {
		if d := c.at.cube(formula); d != nil {
			d.doubt, all = doubt, append(all, d)
		}
	}
	anyRound, doubt := c.anyRound(), 0
	for _, e := range c.at.loops {
		if ahead := e.ahead(c); ahead != nil && e.readsAtStrays(c) {
			add(ahead, 1)
		} else if ahead != nil {
			add(ahead, 0)
			doubt = 1
		}
		overwritten := mentions(anyRound, func(t *term.Term) bool { return isRead(t) && e.changed[arrayOf(t)] })
		for _, bound := range e.behind(anyRound) {
			if add(term.And(anyRound, bound), 0); overwritten && !mentions(anyRound, e.isCounter) {
				doubt = 1
			}
		}
	}
	if c.at.loops != nil {
		add(anyRound, doubt)
	}
	if all != nil {
		c.doubt = levels - 1
	}
	return append(all, c)
}

// ahead returns the formula that c holds in this or a later round of the loop, or nil unless c reads at a counter.
func (e *edge) ahead(c *cube) *term.Term {
	var counter *term.Term
	for _, read := range term.Collect(isRead, c.literals...) {
		for _, v := range term.Collect(e.isCounter, read.Args[1]) {
			if counter == nil || e.strides[v].Abs().Less(e.strides[counter].Abs()) {
				counter = v
			}
		}
	}
	if counter == nil {
		return nil
	}
	var literals []*term.Term
	for _, l := range c.literals {
		if mentions(l, isRead) || !mentions(l, e.isStray) {
			literals = append(literals, e.approached(l))
		}
	}
	later := term.NewVar("later", term.Int)
	return term.And(e.leadsTo(counter, counter, later), e.inRound(counter, later).Apply(term.And(literals...)))
}

// approached turns a guard such as i != n, which the loop does not step over, into i < n.
func (e *edge) approached(l *term.Term) *term.Term {
	if l.Op != term.OpNot || !l.Args[0].IsComparison() || mentions(l, isRead) || !slices.Contains(term.Conjuncts(e.from.Normal(e.guard)), l) {
		return l
	}
	gap := term.Sub(l.Args[0].Args[0], l.Args[0].Args[1])
	if sign := e.slope(gap).Sign(); sign != 0 {
		return term.Lt(term.Mul(term.Num(int64(sign)), gap), term.Num(0))
	}
	return l
}

// leadsTo returns the condition that some rounds take a counter from one value to another.
func (e *edge) leadsTo(counter, from, to *term.Term) *term.Term {
	stride, distance := e.strides[counter], term.Sub(to, from)
	reached := term.Le(term.Num(0), term.Mul(term.Num(int64(stride.Sign())), distance))
	if stride.Abs().Is(1) {
		return reached
	}
	return term.And(reached, term.Eq(term.Mod(distance, term.Const(stride.Abs())), term.Num(0)))
}

// inRound returns the values of all counters in the round in which one of them has the given value.
func (e *edge) inRound(counter, value *term.Term) term.Binding {
	unit, distance, values := e.strides[counter], term.Sub(value, counter), term.Binding{}
	for v, stride := range e.strides {
		if stride.Mod(unit).IsZero() {
			values[v] = term.Add(v, term.Mul(term.Const(stride.Quo(unit)), distance))
		} else {
			values[v] = term.Add(v, term.Mul(term.Const(stride), term.Div(distance, term.Const(unit))))
		}
	}
	return values
}

// readsAtStrays reports whether c reads at a variable that the loop changes and that is none of its counters.
func (e *edge) readsAtStrays(c *cube) bool {
	return slices.ContainsFunc(term.Collect(isRead, c.literals...), func(read *term.Term) bool { return mentions(read.Args[1], e.isStray) })
}

// anyRound returns c without the literals that tie it to one round, such as the condition on which a loop ends.
func (c *cube) anyRound() *term.Term {
	isCursor, quantified := func(v *term.Term) bool { return c.at.cursors[v] }, mentions(c.formula(), isIndex)
	return term.And(slices.DeleteFunc(slices.Clone(c.literals), func(l *term.Term) bool {
		if mentions(l, isIndex) {
			return l.Op == term.OpNot && !mentions(l, isRead) && mentions(l, isCursor)
		}
		return mentions(l, isCursor) && (quantified || !mentions(l, isRead))
	})...)
}

// behind returns conditions that the loop has passed an element that formula reads. Where both use the same base
// address, that cancels out, and only such conditions are returned if there are any.
func (e *edge) behind(formula *term.Term) []*term.Term {
	var alike, unlike term.Set
	isOther := func(v *term.Term) bool { return v.Op == term.OpVar && !isIndex(v) && !e.isCounter(v) }
	for _, read := range term.Collect(isRead, formula) {
		for _, frontier := range e.frontiers {
			if arrayOf(read) != arrayOf(frontier) || read.Args[0].Sort != frontier.Args[0].Sort {
				continue
			}
			direction := term.Num(int64(e.slope(frontier.Args[1]).Sign()))
			passed := e.from.Normal(term.Lt(term.Mul(direction, read.Args[1]), term.Mul(direction, frontier.Args[1])))
			switch {
			case mentions(read.Args[1], e.isCounter), !mentions(read.Args[1], isIndex) && mentions(formula, isIndex):
			case mentions(passed, isOther):
				unlike.Add(passed)
			default:
				alike.Add(passed)
			}
		}
	}
	if alike.Terms != nil {
		return alike.Terms
	}
	return unlike.Terms
}
