package linear

import (
	"bicorn/absint/internal/domain"
	"bicorn/logic/num"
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
	Image(outs []Vec) Shape
	// Range returns the values of e. It is exact enough to show each row of a larger shape.
	Range(e Vec) domain.Facts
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

// A Test is a condition on an integer. The zero value is "equals 0".
type Test struct {
	Inequality bool    // it is at least 0
	Modulus    num.Int // otherwise: it is a multiple of Modulus, which is not negative
}

// NonNegative is the test of an inequality.
func NonNegative() Test { return Test{Inequality: true} }

// IsEquality reports whether only 0 passes t.
func (t Test) IsEquality() bool { return !t.Inequality && t.Modulus.IsZero() }

// Passing returns the integers that pass t.
func (t Test) Passing() domain.Facts {
	if t.Inequality {
		return domain.AtLeast(num.Int{})
	}
	return domain.Congruent(num.Int{}, t.Modulus)
}

// Always reports whether all members of f pass t.
func (t Test) Always(f domain.Facts) bool {
	c, isConstant := f.Constant()
	switch {
	case f.IsEmpty():
		return true
	case t.Inequality:
		return f.HasLo && f.Lo.Sign() >= 0
	case isConstant:
		return c.Rem(t.Modulus).IsZero()
	}
	return t.Modulus.Is(1) || !f.Modulus.IsZero() && f.Modulus.Rem(t.Modulus).IsZero() && f.Residue.Rem(t.Modulus).IsZero()
}

// Never reports whether no member of f passes t.
func (t Test) Never(f domain.Facts) bool { return f.Meet(t.Passing()).IsEmpty() }

// A Row is the constraint that an affine function passes a test.
type Row struct {
	Vec Vec
	Test
}

// AtLeastZero returns the row v >= 0.
func AtLeastZero(v Vec) Row { return Row{v, NonNegative()} }

// Inequalities returns the inequalities that r amounts to: none for a congruence.
func (r Row) Inequalities() []Vec {
	switch {
	case r.Inequality:
		return []Vec{r.Vec}
	case r.IsEquality():
		return []Vec{r.Vec, r.Vec.Neg()}
	}
	return nil
}

// Within returns the inequalities that keep e between the bounds of f.
func Within(e Vec, f domain.Facts) []Row {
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
			if NonNegative().Always(next.Range(v)) {
				kept = append(kept, AtLeastZero(v))
			}
		}
	}
	return kept
}
