package order

import (
	"cmp"
	"slices"

	"bicorn/logic/term"
)

// maxPairs bounds the work of a step: a relation of this size takes no more pairs.
const maxPairs = 2048

// A pair is the fact lo ≤ hi, of two different variables.
type pair struct{ lo, hi *term.Term }

func (p pair) compare(q pair) int {
	return cmp.Or(cmp.Compare(p.lo.Index, q.lo.Index), cmp.Compare(p.hi.Index, q.hi.Index))
}

// A relation is a sorted set of pairs. Up to maxPairs it is transitively closed.
type relation []pair

func normalized(r relation) relation {
	slices.SortFunc(r, pair.compare)
	return slices.Compact(r)
}

func (r relation) has(lo, hi *term.Term) bool {
	_, found := slices.BinarySearchFunc(r, pair{lo, hi}, pair.compare)
	return found || lo == hi
}

func (r relation) filter(keep func(pair) bool) relation {
	first := slices.IndexFunc(r, func(p pair) bool { return !keep(p) })
	if first < 0 {
		return r
	}
	return slices.DeleteFunc(slices.Clone(r), func(p pair) bool { return !keep(p) })
}

// closed returns lower and all that is below it, and upper and all that is above it.
func (r relation) closed(lower, upper []*term.Term) (below, above []*term.Term) {
	below, above = slices.Clone(lower), slices.Clone(upper)
	for _, p := range r {
		if slices.Contains(lower, p.hi) && !slices.Contains(below, p.lo) {
			below = append(below, p.lo)
		}
		if slices.Contains(upper, p.lo) && !slices.Contains(above, p.hi) {
			above = append(above, p.hi)
		}
	}
	return below, above
}

// linked returns r with each of below under each of above.
func (r relation) linked(below, above []*term.Term) relation {
	var added relation
	for _, lo := range below {
		for _, hi := range above {
			if len(r)+len(added) < maxPairs && !r.has(lo, hi) {
				added = append(added, pair{lo, hi})
			}
		}
	}
	if added == nil {
		return r
	}
	return normalized(append(added, r...))
}

// with returns r with lo ≤ hi and all that follows.
func (r relation) with(lo, hi *term.Term) relation {
	if r.has(lo, hi) {
		return r
	}
	return r.linked(r.closed([]*term.Term{lo}, []*term.Term{hi}))
}
