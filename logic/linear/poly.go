package linear

import (
	"slices"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Poly is a polynomial in one variable: its coefficients, lowest first, the last not zero.
type Poly []num.Int

func (p Poly) trimmed() Poly {
	for len(p) > 0 && p[len(p)-1].IsZero() {
		p = p[:len(p)-1]
	}
	return p
}

// Coeff returns the coefficient of a power.
func (p Poly) Coeff(power int) num.Int {
	if power < len(p) {
		return p[power]
	}
	return num.Int{}
}

// Add returns p + q.
func (p Poly) Add(q Poly) Poly {
	sum := make(Poly, max(len(p), len(q)))
	for i := range sum {
		sum[i] = p.Coeff(i).Add(q.Coeff(i))
	}
	return sum.trimmed()
}

// Mul returns p * q.
func (p Poly) Mul(q Poly) Poly {
	product := make(Poly, len(p)+len(q))
	for i, a := range p {
		for j, b := range q {
			product[i+j] = product[i+j].Add(a.Mul(b))
		}
	}
	return product.trimmed()
}

// At returns the value of p at i.
func (p Poly) At(i num.Int) num.Int {
	var v num.Int
	for _, c := range slices.Backward(p) {
		v = v.Mul(i).Add(c)
	}
	return v
}

// difference returns p(i+1) - p(i).
func (p Poly) difference() Poly {
	var next Poly
	for _, c := range slices.Backward(p) {
		next = next.Mul(Poly{num.Of(1), num.Of(1)}).Add(Poly{c})
	}
	return next.Add(p.Mul(Poly{num.Of(-1)}))
}

// Term returns p at the integer term index.
func (p Poly) Term(index *term.Term) *term.Term {
	var parts []*term.Term
	power := term.Num(1)
	for _, c := range p {
		parts, power = append(parts, term.Mul(term.Const(c), power)), term.Mul(power, index)
	}
	return term.Add(parts...)
}

// Fit returns the polynomial of least degree through samples at 0, 1, 2, ..., if its coefficients are integers.
// It overwrites samples.
func Fit(samples []num.Int) (Poly, bool) {
	var p Poly
	falling, factorial := Poly{num.Of(1)}, num.Of(1)
	for m := int64(0); len(samples) > 0; m++ {
		if !samples[0].Rem(factorial).IsZero() {
			return nil, false
		}
		p = p.Add(falling.Mul(Poly{samples[0].Quo(factorial)}))
		falling, factorial = falling.Mul(Poly{num.Of(-m), num.Of(1)}), factorial.Mul(num.Of(m+1))
		samples = differences(samples)
	}
	return p, true
}

// Overdetermined reports whether the last of samples lies on the polynomial of least degree through the others.
// It overwrites samples.
func Overdetermined(samples []num.Int) bool {
	for len(samples) > 1 {
		samples = differences(samples)
	}
	return samples[0].IsZero()
}

// differences replaces samples by the steps between them.
func differences(samples []num.Int) []num.Int {
	for i := range len(samples) - 1 {
		samples[i] = samples[i+1].Sub(samples[i])
	}
	return samples[:len(samples)-1]
}

// FirstPositive returns the least i >= 0 with p(i) > 0, or limit if that is less.
func (p Poly) FirstPositive(limit num.Int) num.Int {
	switch {
	case p.Coeff(0).Sign() > 0:
		return num.Int{}
	case len(p) == 2 && p[1].Sign() > 0:
		return num.Min(limit, p[0].Neg().Div(p[1]).Add(num.Of(1)))
	case len(p) <= 2:
		return limit
	}
	return p.flips(limit)[0]
}

// flips returns in order each 0 < i <= limit at which p > 0 changes its truth, and then limit.
// Between two flips of its difference a polynomial is monotone, so bisection finds them.
func (p Poly) flips(limit num.Int) []num.Int {
	if len(p) <= 1 {
		return []num.Int{limit}
	}
	var found []num.Int
	var from num.Int
	for _, to := range p.difference().flips(limit) {
		before := p.At(from).Sign() > 0
		if flipped := func(i num.Int) bool { return p.At(i).Sign() > 0 != before }; flipped(to) {
			found = append(found, num.Bisect(from, to, flipped))
		}
		from = to
	}
	return append(found, limit)
}
