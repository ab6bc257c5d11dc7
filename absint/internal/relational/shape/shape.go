// Package shape says what a relational domain over a few numbered variables must offer.
// Its vectors are in homogeneous coordinates: the constant, and then an entry for each variable.
package shape

import (
	"bicorn/logic/intset"
	"bicorn/logic/linear"
)

// A Shape is an immutable set of integer points in a space of a few numbered variables:
// exactly those that satisfy its Rows. Each operation returns at least the points of the
// exact one, at a bounded cost. The operands of Join and Widen have the same dimension.
type Shape interface {
	// Meet keeps the points that satisfy rows. It returns nil if it sees that none is left.
	Meet(rows ...Row) Shape
	Join(other Shape) Shape
	// Widen extrapolates to next, which contains the receiver.
	Widen(next Shape) Shape
	// Product returns the pairs of points, with the variables of other after the receiver's.
	Product(other Shape) Shape
	// Image maps each point to the values of outs. It assigns, renames and projects.
	Image(outs []linear.Vec) Shape
	// Range returns the values of e. It is exact enough to show each row of a larger shape.
	Range(e linear.Vec) intset.Set
	// Rows returns constraints that relate no variables needlessly.
	Rows() []Row
	// Weight is the factor by which the shape makes a product costlier.
	Weight() int
}

// A Family is a relational domain: a kind of Shape.
type Family struct {
	// Top returns all points in n variables.
	Top func(n int) Shape
	// Pack is the number of variables among which a join looks for new relations.
	// Guards and assignments may relate twice as many.
	Pack int
}

// A Row is the constraint that an affine function passes a test.
type Row struct {
	Vec linear.Vec
	linear.Test
}

// AtLeastZero returns the row v >= 0.
func AtLeastZero(v linear.Vec) Row { return Row{v, linear.NonNegative()} }

// Inequalities returns the inequalities that r amounts to: none for a congruence.
func (r Row) Inequalities() []linear.Vec {
	switch {
	case r.Inequality:
		return []linear.Vec{r.Vec}
	case r.IsEquality():
		return []linear.Vec{r.Vec, r.Vec.Neg()}
	}
	return nil
}

// Within returns the inequalities that keep e between the bounds of f.
func Within(e linear.Vec, f intset.Set) []Row {
	var rows []Row
	if f.HasLo {
		rows = append(rows, AtLeastZero(e.Shift(f.Lo.Neg())))
	}
	if f.HasHi {
		rows = append(rows, AtLeastZero(e.Neg().Shift(f.Hi)))
	}
	return rows
}

// Stable returns the inequalities of prev that hold in next: what the textbook widening keeps.
func Stable(prev, next Shape) []Row {
	var kept []Row
	for _, r := range prev.Rows() {
		for _, v := range r.Inequalities() {
			if linear.NonNegative().Always(next.Range(v)) {
				kept = append(kept, AtLeastZero(v))
			}
		}
	}
	return kept
}
