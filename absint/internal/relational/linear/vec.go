// Package linear holds the linear algebra that the relational domains share: dense
// vectors, sparse expressions, constraints, and the Shape interface that each domain implements.
package linear

import (
	"slices"

	"bicorn/logic/num"
)

// A Vec v stands for the affine function v[0] + v[1]*x1 + ... + v[n]*xn or, in
// homogeneous coordinates, for a point or a direction. Once shared it never changes.
type Vec []num.Int

// Unit returns the vector for n variables that is 1 at position i and 0 elsewhere.
func Unit(n, i int) Vec {
	v := make(Vec, n+1)
	v[i] = num.Of(1)
	return v
}

// Dot returns the scalar product.
func (v Vec) Dot(w Vec) num.Int {
	var sum num.Int
	for i, a := range v {
		if !a.IsZero() && !w[i].IsZero() {
			sum = sum.Add(a.Mul(w[i]))
		}
	}
	return sum
}

// Combine returns a*v + b*w.
func Combine(a num.Int, v Vec, b num.Int, w Vec) Vec {
	sum := make(Vec, len(v))
	for i := range v {
		if !v[i].IsZero() || !w[i].IsZero() {
			sum[i] = a.Mul(v[i]).Add(b.Mul(w[i]))
		}
	}
	return sum
}

// Plus returns v + k*w.
func (v Vec) Plus(k num.Int, w Vec) Vec {
	if k.IsZero() {
		return v
	}
	return Combine(num.Of(1), v, k, w)
}

// Scale returns k*v.
func (v Vec) Scale(k num.Int) Vec { return Combine(k, v, num.Int{}, v) }

// Neg returns -v.
func (v Vec) Neg() Vec { return v.Scale(num.Of(-1)) }

// Shift returns the function v + k.
func (v Vec) Shift(k num.Int) Vec {
	v = slices.Clone(v)
	v[0] = v[0].Add(k)
	return v
}

// GCD returns the greatest common divisor of the entries.
func (v Vec) GCD() num.Int {
	var g num.Int
	for _, a := range v {
		if a.IsZero() {
			continue
		}
		if g = num.GCD(a, g); g.Is(1) {
			break
		}
	}
	return g
}

// Div returns v with each entry divided by the positive k and rounded down.
func (v Vec) Div(k num.Int) Vec {
	if k.Is(1) {
		return v
	}
	q := make(Vec, len(v))
	for i, a := range v {
		q[i] = a.Div(k)
	}
	return q
}

// Primitive returns the shortest integer vector with the direction of v.
func (v Vec) Primitive() Vec {
	if g := v.GCD(); !g.IsZero() {
		return v.Div(g)
	}
	return v
}

// Last returns the position of the last variable that v mentions, and 0 if there is none.
func (v Vec) Last() int {
	i := len(v) - 1
	for i > 0 && v[i].IsZero() {
		i--
	}
	return i
}

// Equal reports whether v and w have the same entries.
func (v Vec) Equal(w Vec) bool { return slices.EqualFunc(v, w, num.Int.Eq) }

// Pad returns v in a space with more variables before and after its own.
func (v Vec) Pad(before, after int) Vec {
	padded := make(Vec, len(v)+before+after)
	padded[0] = v[0]
	copy(padded[1+before:], v[1:])
	return padded
}

// Map returns the image of the point or direction v under the functions outs.
func (v Vec) Map(outs []Vec) Vec {
	image := make(Vec, len(outs)+1)
	image[0] = v[0]
	for i, out := range outs {
		image[i+1] = out.Dot(v)
	}
	return image
}

// Reduce returns a positive multiple of v plus a combination of basis, a result of
// Echelon, that is 0 at every pivot of basis.
func (v Vec) Reduce(basis []Vec) Vec {
	for _, b := range basis {
		if p := b.Last(); !v[p].IsZero() {
			v = Combine(b[p], v, v[p].Neg(), b).Primitive()
		}
	}
	return v
}

// Echelon returns the canonical basis of the span of vecs. The pivot of a basis
// vector is its last variable: it is positive there, and all others are 0.
func Echelon(vecs []Vec) []Vec {
	var basis []Vec
	for _, v := range vecs {
		v = v.Reduce(basis).Primitive()
		p := v.Last()
		if p == 0 {
			continue
		}
		if v[p].Sign() < 0 {
			v = v.Neg()
		}
		for i, b := range basis {
			basis[i] = b.Reduce([]Vec{v})
		}
		basis = append(basis, v)
	}
	slices.SortFunc(basis, func(a, b Vec) int { return a.Last() - b.Last() })
	return basis
}
