// Package value turns a lattice of sets of integers into a domain that gives each variable one of them.
// Assignment, guard refinement and export are written here, once, for all such lattices.
package value

import (
	"slices"

	"bicorn/absint/internal/domain"
	"bicorn/absint/internal/facts"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Scalars is a lattice whose values V stand for non-empty sets of integers.
// The zero value of V stands for all of them.
type Scalars[V any] interface {
	// Facts returns exactly the set that v stands for.
	Facts(v V) intset.Set
	// Refine returns a value that holds the members of both v and f, and false if it finds none.
	Refine(v V, f intset.Set) (V, bool)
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
	Round func(intset.Set) intset.Set
	// Text prints a set of the family.
	Text func(intset.Set) string
	// Stops are thresholds that widening always tries, in ascending order.
	Stops []num.Int
}

// Analysis returns the analysis that gives each variable a set of the family.
func (y *Family) Analysis(name string) domain.Analysis {
	return domain.Analysis{Name: name, New: func(*domain.Setting) domain.Domain { return New(y) }}
}

// Facts returns v.
func (*Family) Facts(v intset.Set) intset.Set { return v }

// Refine is Meet.
func (y *Family) Refine(v, f intset.Set) (intset.Set, bool) { return y.Meet(v, f) }

// Leq reports whether a is contained in b.
func (*Family) Leq(a, b intset.Set) bool { return a.Leq(b) }

// Join returns the smallest set that contains a and b.
func (y *Family) Join(a, b intset.Set) intset.Set { return y.Round(facts.Join(a, b)) }

// Meet returns the smallest set that holds what a and b share.
func (y *Family) Meet(a, b intset.Set) (intset.Set, bool) {
	if a = a.Meet(b); a.IsEmpty() {
		return a, false
	}
	return y.Round(a), true
}

// Widen moves each bound that grew to a threshold, a stop or infinity.
func (y *Family) Widen(prev, next intset.Set, thresholds []num.Int) intset.Set {
	if y.Stops != nil {
		thresholds = num.Ascending(slices.Concat(thresholds, y.Stops))
	}
	return y.Round(facts.Widen(prev, next, thresholds))
}

// Narrow improves the bounds that are stops or infinite.
func (y *Family) Narrow(prev, next intset.Set) intset.Set {
	return y.Round(facts.Narrow(prev, next, y.Stops))
}

// Apply computes an operator.
func (y *Family) Apply(op term.Op, a, b intset.Set) intset.Set {
	return y.Round(facts.Apply(op, a, b))
}

// Format prints v.
func (y *Family) Format(v intset.Set) string { return y.Text(v) }

// unrounded is the Round of the family of all Facts.
func unrounded(f intset.Set) intset.Set { return f }
