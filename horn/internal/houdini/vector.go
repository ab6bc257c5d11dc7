package houdini

import (
	"slices"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A vector holds one number for each column of a predicate: values or coefficients.
type vector []num.Int

func unit(n, i int) vector {
	v := make(vector, n)
	v[i] = num.Of(1)
	return v
}

// padded returns v with zeros for the columns that were added after it was made.
func (v vector) padded(n int) vector { return append(slices.Clip(v), make(vector, n-len(v))...) }

func (v vector) dot(w vector) (sum num.Int) {
	for i, a := range v {
		if !a.IsZero() {
			sum = sum.Add(a.Mul(w[i]))
		}
	}
	return sum
}

// combine returns a*v + b*w.
func combine(a num.Int, v vector, b num.Int, w vector) vector {
	sum := make(vector, len(v))
	for i := range v {
		sum[i] = a.Mul(v[i]).Add(b.Mul(w[i]))
	}
	return sum
}

func (v vector) plus(sign int64, w vector) vector { return combine(num.Of(1), v, num.Of(sign), w) }

func (v vector) over(divisor num.Int) vector {
	if divisor.Is(1) {
		return v
	}
	w := make(vector, len(v))
	for i, a := range v {
		w[i] = a.Quo(divisor)
	}
	return w
}

func (v vector) negated() vector { return v.over(num.Of(-1)) }

func (v vector) gcd() (g num.Int) {
	for _, a := range v {
		g = num.GCD(g, a)
	}
	return g
}

// first returns the position of the first entry that is not zero, or -1.
func (v vector) first() int { return slices.IndexFunc(v, func(a num.Int) bool { return !a.IsZero() }) }

// support counts the entries that are not zero.
func (v vector) support() (n int) {
	for _, a := range v {
		if !a.IsZero() {
			n++
		}
	}
	return n
}

// bits returns the size of the largest entry.
func (v vector) bits() (n int) {
	for _, a := range v {
		n = max(n, a.BitLen())
	}
	return n
}

// primitive returns the multiple of v whose entries are coprime and start with a positive one,
// and the factor that gives v back. v must not be zero.
func (v vector) primitive() (vector, num.Int) {
	g := v.gcd()
	if v[v.first()].Sign() < 0 {
		g = g.Neg()
	}
	return v.over(g), g
}

// hash ignores trailing zeros, and is additive while the entries are small.
func (v vector) hash() (h uint64) {
	weight := uint64(1)
	for _, a := range v {
		weight = (weight ^ weight>>29 + 1) * 0x9e3779b97f4a7c15
		h += weight * a.Hash()
	}
	return h
}

// minus returns the linear form v·columns - c.
func (v vector) minus(c num.Int, columns []*term.Term) term.Linear {
	l := term.Linear{Const: c.Neg()}
	for i, a := range v {
		if !a.IsZero() {
			l.Summands = append(l.Summands, term.Summand{Coeff: a, Atom: columns[i]})
		}
	}
	return l
}
