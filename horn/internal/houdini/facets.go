package houdini

import (
	"slices"

	"bicorn/logic/num"
)

// Limits on the search for facets.
const (
	maxFacetTrials = 6000 // for each number of columns in a form
	maxFacetPoints = 300
	maxFacets      = 12
	maxFacetOffset = 4
)

// facets returns forms with small coefficients that bound a face of full dimension of the points' convex hull,
// close to the origin. These are the inequalities over several variables that the sample can tell from chance.
// Bounds on one variable and on the sum or difference of two are tried anyway, and left out here.
func facets(points []vector, columns []int) []vector {
	if points = spread(points, maxFacetPoints); len(points) <= 2*len(columns) || len(columns) > maxHullColumns {
		return nil
	}
	whole := affineHull(points, columns)
	free := slices.DeleteFunc(slices.Clone(columns), func(i int) bool {
		return slices.ContainsFunc(whole.equalities, func(e equality) bool { return e.pivot == i })
	})
	var found []vector
	for _, shape := range []struct{ size, largest int }{{2, 3}, {3, 2}, {4, 1}, {5, 1}, {6, 1}} {
		trials := 0
		forms(make(vector, len(points[0])), free, shape.size, shape.largest, func(f vector) bool {
			if (shape.size > 2 || f.bits() > 1) && f.gcd().Is(1) {
				if tight := touching(f, points); len(tight) > len(free) && len(affineHull(tight, free).equalities) == 1 {
					found = append(found, slices.Clone(f))
				}
			}
			trials++
			return trials < maxFacetTrials && len(found) < maxFacets
		})
	}
	return found
}

// forms yields f with size more of the columns set to coefficients up to largest, until yield returns false.
func forms(f vector, columns []int, size, largest int, yield func(vector) bool) bool {
	if size == 0 {
		return yield(f)
	}
	for i, column := range columns {
		for a := -largest; a <= largest; a++ {
			if f[column] = num.Of(int64(a)); a != 0 && !forms(f, columns[i+1:], size-1, largest, yield) {
				return false
			}
		}
		f[column] = num.Int{}
	}
	return true
}

// touching returns the points at which f is largest, or none if that value is far from zero.
func touching(f vector, points []vector) []vector {
	var tight []vector
	top := num.Of(-maxFacetOffset)
	for _, p := range points {
		switch v := f.dot(p); v.Cmp(top) {
		case 1:
			if num.Of(maxFacetOffset).Less(v) {
				return nil
			}
			top, tight = v, append(tight[:0], p)
		case 0:
			tight = append(tight, p)
		}
	}
	return tight
}

// affineHull returns the equalities of the points, as a grid without congruences.
func affineHull(points []vector, columns []int) *grid {
	g := newGrid(points[0], columns)
	for _, p := range points[1:] {
		g.add(p, noModulus)
	}
	return g
}

// spread returns at most n of the points, evenly spaced.
func spread[T any](points []T, n int) []T {
	if len(points) <= n {
		return points
	}
	some := make([]T, n)
	for i := range some {
		some[i] = points[i*len(points)/n]
	}
	return some
}
