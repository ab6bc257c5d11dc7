package quantified

import (
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// maxCursors bounds the cursors of one place that are compared in pairs.
const maxCursors = 5

// aboutCounters returns guesses about the integers that delimit ranges. Other engines find most of these, but perhaps later.
func (s *search) aboutCounters() map[*chc.Pred][]*term.Term {
	guesses := map[*chc.Pred][]*term.Term{}
	for p, at := range s.places {
		all := at.orders()
		for _, e := range at.loops {
			all = slices.Concat(all, e.bounds(), e.inStep())
		}
		var distinct term.Set
		for _, guess := range all {
			distinct.Add(at.Normal(guess))
		}
		guesses[p] = distinct.Terms
	}
	return guesses
}

// firstValues returns the values with which a parameter comes from elsewhere, over the other parameters.
func (at *place) firstValues(v *term.Term) (values []*term.Term) {
	for _, entry := range at.into {
		if first := entry.asParams(entry.next[slices.Index(at.pred.Params, v)], v); entry.from != at && first != nil {
			values = append(values, first)
		}
	}
	return values
}

// orders returns the guesses that one cursor stays before another.
func (at *place) orders() (guesses []*term.Term) {
	cursors := term.Collect(func(v *term.Term) bool { return at.cursors[v] }, at.pred.Params...)
	cursors = cursors[:min(len(cursors), maxCursors)]
	for i, x := range cursors {
		guesses = append(guesses, term.Le(term.Num(0), x))
		for _, y := range cursors[:i] {
			guesses = append(guesses, term.Le(x, y), term.Lt(x, y), term.Le(y, x), term.Lt(y, x))
		}
	}
	return guesses
}

// bounds returns the guesses that each counter has come from its first value, and is at most one round past the guard.
func (e *edge) bounds() (guesses []*term.Term) {
	for _, i := range term.Collect(e.isCounter, e.from.pred.Params...) {
		previous := e.inRound(i, term.Sub(i, term.Const(e.strides[i])))
		for _, first := range e.from.firstValues(i) {
			guesses = append(guesses, term.Conjuncts(e.leadsTo(i, first, i))...)
		}
		for _, l := range term.Conjuncts(e.from.Normal(e.guard)) {
			if slices.Contains(term.Vars(l), i) && e.from.params.Coverer()(l) && !mentions(l, isRead) {
				guesses = append(guesses, previous.Apply(e.approached(l)))
			}
		}
	}
	return guesses
}

// inStep returns the guesses that two counters of a loop have made the same number of rounds.
func (e *edge) inStep() (guesses []*term.Term) {
	counters := term.Collect(e.isCounter, e.from.pred.Params...)
	for i, x := range counters {
		for _, y := range counters[:i] {
			xs, ys := e.from.firstValues(x), e.from.firstValues(y)
			for n := range min(len(xs), len(ys)) {
				guesses = append(guesses, term.Eq(term.Mul(term.Const(e.strides[y]), term.Sub(x, xs[n])), term.Mul(term.Const(e.strides[x]), term.Sub(y, ys[n]))))
			}
		}
	}
	return guesses
}
