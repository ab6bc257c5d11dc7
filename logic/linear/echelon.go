package linear

import (
	"slices"

	"bicorn/logic/num"
)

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

// Euclid recombines directions, in place and without changing their span, so that the linear
// function value is positive on pivot and 0 on the rest. The pivot is nil if it is 0 on all.
func Euclid(directions []Vec, value func(Vec) num.Int) (pivot Vec, rest []Vec) {
	rest = directions[:0]
	var at num.Int
	for _, d := range directions {
		for v := value(d); !v.IsZero(); {
			if pivot == nil {
				pivot, at, d = d, v, nil
				break
			}
			if d, v = d.Plus(v.Quo(at).Neg(), pivot), v.Rem(at); !v.IsZero() {
				pivot, at, d, v = d, v, pivot, at
			}
		}
		if d != nil {
			rest = append(rest, d)
		}
	}
	if at.Sign() < 0 {
		pivot = pivot.Neg()
	}
	return pivot, rest
}
