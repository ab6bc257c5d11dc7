// Package linear is exact linear algebra over the integers: dense vectors with their echelon forms,
// lattices of points, sparse expressions and constraints, and polynomials in one variable.
package linear

import (
	"slices"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Vec is a point, a direction or the coefficients of a linear form. Once shared it never changes.
// In homogeneous coordinates, which [Vec.Shift], [Vec.Pad], [Vec.Map] and [Echelon] assume,
// v stands for the affine function v[0] + v[1]*x1 + ... + v[n]*xn.
type Vec []num.Int

// Unit returns the vector of the given length that is 1 at position i and 0 elsewhere.
func Unit(length, i int) Vec {
	v := make(Vec, length)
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

// Minus returns v - w.
func (v Vec) Minus(w Vec) Vec { return v.Plus(num.Of(-1), w) }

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

// Normal returns the one of v.Primitive() and its opposite whose first entry other than 0 is positive. v is not zero.
func (v Vec) Normal() Vec {
	if v[v.First()].Sign() < 0 {
		v = v.Neg()
	}
	return v.Primitive()
}

// Support returns the number of entries that are not 0.
func (v Vec) Support() (n int) {
	for _, a := range v {
		if !a.IsZero() {
			n++
		}
	}
	return n
}

// Centered returns v with each entry replaced by the number nearest to 0 that is congruent to it.
func (v Vec) Centered(modulus num.Int) Vec {
	small := make(Vec, len(v))
	for i, a := range v {
		if a = a.Mod(modulus); modulus.Less(a.Add(a)) {
			a = a.Sub(modulus)
		}
		small[i] = a
	}
	return small
}

// BitLen returns the number of bits in the largest entry.
func (v Vec) BitLen() (n int) {
	for _, a := range v {
		n = max(n, a.BitLen())
	}
	return n
}

// First returns the position of the first entry that is not 0, and -1 if there is none.
func (v Vec) First() int { return slices.IndexFunc(v, func(a num.Int) bool { return !a.IsZero() }) }

// Last returns the position of the last entry that is not 0, and 0 if there is none.
func (v Vec) Last() int {
	i := len(v) - 1
	for i > 0 && v[i].IsZero() {
		i--
	}
	return i
}

// Equal reports whether v and w have the same entries.
func (v Vec) Equal(w Vec) bool { return slices.EqualFunc(v, w, num.Int.Eq) }

// Linear returns the sum of constant and of each entry times the term at its position.
func (v Vec) Linear(terms []*term.Term, constant num.Int) term.Linear {
	l := term.Linear{Const: constant}
	for i, a := range v {
		if !a.IsZero() {
			l.Summands = append(l.Summands, term.Summand{Coeff: a, Atom: terms[i]})
		}
	}
	return l
}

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
