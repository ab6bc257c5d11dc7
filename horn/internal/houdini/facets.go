package houdini

import (
	"slices"

	"bicorn/logic/linear"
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
func facets(points []linear.Vec, columns []int) []linear.Vec {
	if points = spread(points, maxFacetPoints); len(points) <= 2*len(columns) || len(columns) > maxHullColumns {
		return nil
	}
	whole := linear.AffineHull(points, columns)
	free := slices.DeleteFunc(slices.Clone(columns), func(i int) bool {
		return slices.ContainsFunc(whole.Equalities, func(e linear.Equality) bool { return e.Pivot == i })
	})
	var found []linear.Vec
	// The more columns a form has, the smaller its largest coefficient.
	for _, shape := range []struct{ size, largest int }{{2, 3}, {3, 2}, {4, 1}, {5, 1}, {6, 1}} {
		trials := 0
		forms(make(linear.Vec, len(points[0])), free, shape.size, shape.largest, func(f linear.Vec) bool {
			if (shape.size > 2 || f.BitLen() > 1) && f.GCD().Is(1) {
				if tight := touching(f, points); len(tight) > len(free) && len(linear.AffineHull(tight, free).Equalities) == 1 {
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
func forms(f linear.Vec, columns []int, size, largest int, yield func(linear.Vec) bool) bool {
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
func touching(f linear.Vec, points []linear.Vec) []linear.Vec {
	var tight []linear.Vec
	top := num.Of(-maxFacetOffset)
	for _, p := range points {
		switch v := f.Dot(p); v.Cmp(top) {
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
