// Package value turns a lattice of sets of integers into a domain that gives each variable one of them.
// Assignment, guard refinement and export are written here, once, for all such lattices.
package value

import (
	"slices"

	"bicorn/absint/internal/domain"
	"bicorn/absint/internal/facts"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Scalars is a lattice whose values V stand for non-empty sets of integers.
// The zero value of V stands for all of them.
type Scalars[V any] interface {
	// Facts returns exactly the set that v stands for.
	Facts(v V) domain.Facts
	// Refine returns a value that holds the members of both v and f, and false if it finds none.
	Refine(v V, f domain.Facts) (V, bool)
	Leq(a, b V) bool
	Join(a, b V) V
	// Meet returns a value below a and b that holds what they share, and false if it finds nothing.
	Meet(a, b V) (V, bool)
	// Widen tries the ascending thresholds before it gives up a bound.
	Widen(prev, next V, thresholds []num.Int) V
	// Narrow takes back what Widen without thresholds may have given up.
	Narrow(prev, next V) V
	// Apply computes an integer operator of two operands.
	Apply(op term.Op, a, b V) V
	Format(v V) string
}

// A Family makes Scalars of some of the sets that Facts can describe.
// Each operation is that of all Facts, rounded up to the family.
type Family struct {
	// Round returns the smallest set of the family that contains a non-empty one.
	Round func(domain.Facts) domain.Facts
	// Text prints a set of the family.
	Text func(domain.Facts) string
	// Stops are thresholds that widening always tries, in ascending order.
	Stops []num.Int
}

// Facts returns v.
func (*Family) Facts(v domain.Facts) domain.Facts { return v }

// Refine is Meet.
func (y *Family) Refine(v, f domain.Facts) (domain.Facts, bool) { return y.Meet(v, f) }

// Leq reports whether a is contained in b.
func (*Family) Leq(a, b domain.Facts) bool { return facts.Leq(a, b) }

// Join returns the smallest set that contains a and b.
func (y *Family) Join(a, b domain.Facts) domain.Facts { return y.Round(facts.Join(a, b)) }

// Meet returns the smallest set that holds what a and b share.
func (y *Family) Meet(a, b domain.Facts) (domain.Facts, bool) {
	if a = a.Meet(b); a.IsEmpty() {
		return a, false
	}
	return y.Round(a), true
}

// Widen moves each bound that grew to a threshold, a stop or infinity.
func (y *Family) Widen(prev, next domain.Facts, thresholds []num.Int) domain.Facts {
	if y.Stops != nil {
		thresholds = slices.Concat(thresholds, y.Stops)
		slices.SortFunc(thresholds, num.Int.Cmp)
	}
	return y.Round(facts.Widen(prev, next, thresholds))
}

// Narrow improves the bounds that are stops or infinite.
func (y *Family) Narrow(prev, next domain.Facts) domain.Facts {
	return y.Round(facts.Narrow(prev, next, y.Stops))
}

// Apply computes an operator.
func (y *Family) Apply(op term.Op, a, b domain.Facts) domain.Facts {
	return y.Round(facts.Apply(op, a, b))
}

// Format prints v.
func (y *Family) Format(v domain.Facts) string { return y.Text(v) }

// Unrounded is the Round of the family of all Facts.
func Unrounded(f domain.Facts) domain.Facts { return f }
