package bmc

import (
	"slices"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

var (
	one = num.Of(1)
	// horizon is the number of rounds beyond which a loop counts as endless.
	horizon = num.Pow2(80)
)

// A poly is a polynomial in the index of a round: its coefficients, lowest first, the last not zero.
type poly []num.Int

func (p poly) trimmed() poly {
	for len(p) > 0 && p[len(p)-1].IsZero() {
		p = p[:len(p)-1]
	}
	return p
}

func (p poly) coeff(power int) num.Int {
	if power < len(p) {
		return p[power]
	}
	return num.Int{}
}

func (p poly) add(q poly) poly {
	sum := make(poly, max(len(p), len(q)))
	for i := range sum {
		sum[i] = p.coeff(i).Add(q.coeff(i))
	}
	return sum.trimmed()
}

func (p poly) mul(q poly) poly {
	product := make(poly, len(p)+len(q))
	for i, a := range p {
		for j, b := range q {
			product[i+j] = product[i+j].Add(a.Mul(b))
		}
	}
	return product.trimmed()
}

func (p poly) at(i num.Int) num.Int {
	var v num.Int
	for _, c := range slices.Backward(p) {
		v = v.Mul(i).Add(c)
	}
	return v
}

// difference returns p(i+1) - p(i).
func (p poly) difference() poly {
	var next poly
	for _, c := range slices.Backward(p) {
		next = next.mul(poly{one, one}).add(poly{c})
	}
	return next.add(p.mul(poly{one.Neg()}))
}

func (p poly) term(index *term.Term) *term.Term {
	var parts []*term.Term
	power := term.Num(1)
	for _, c := range p {
		parts, power = append(parts, term.Mul(term.Const(c), power)), term.Mul(power, index)
	}
	return term.Add(parts...)
}

// fit returns the polynomial of least degree through samples at 0, 1, 2, ..., if its coefficients are integers.
// It overwrites samples.
func fit(samples []num.Int) (poly, bool) {
	var p poly
	falling, factorial := poly{one}, one
	for m := int64(0); len(samples) > 0; m++ {
		if !samples[0].Rem(factorial).IsZero() {
			return nil, false
		}
		p = p.add(falling.mul(poly{samples[0].Quo(factorial)}))
		falling, factorial = falling.mul(poly{num.Of(-m), one}), factorial.Mul(num.Of(m+1))
		samples = differences(samples)
	}
	return p, true
}

// differences replaces samples by the steps between them.
func differences(samples []num.Int) []num.Int {
	for i := range len(samples) - 1 {
		samples[i] = samples[i+1].Sub(samples[i])
	}
	return samples[:len(samples)-1]
}

// firstPositive returns the least i >= 0 with p(i) > 0, or limit if that is less.
func (p poly) firstPositive(limit num.Int) num.Int {
	switch {
	case p.coeff(0).Sign() > 0:
		return num.Int{}
	case len(p) == 2 && p[1].Sign() > 0:
		return num.Min(limit, p[0].Neg().Div(p[1]).Add(one))
	case len(p) <= 2:
		return limit
	}
	return p.flips(limit)[0]
}

// flips returns in order each 0 < i <= limit at which p > 0 changes its truth, and then limit.
// Between two flips of its difference a polynomial is monotone, so bisection finds them.
func (p poly) flips(limit num.Int) []num.Int {
	if len(p) <= 1 {
		return []num.Int{limit}
	}
	var found []num.Int
	var from num.Int
	for _, to := range p.difference().flips(limit) {
		before := p.at(from).Sign() > 0
		if flipped := func(i num.Int) bool { return p.at(i).Sign() > 0 != before }; flipped(to) {
			found = append(found, bisect(from, to, flipped))
		}
		from = to
	}
	return append(found, limit)
}

// bisect returns the least i in (lo, hi] that passes a monotone test, which hi does.
func bisect(lo, hi num.Int, passes func(num.Int) bool) num.Int {
	for lo.Add(one).Less(hi) {
		if mid := lo.Add(hi).Div(num.Of(2)); passes(mid) {
			hi = mid
		} else {
			lo = mid
		}
	}
	return hi
}
