package box

import (
	"bicorn/logic/ieee"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Each rounding is monotone. So an operation takes its extremes at the ends of its operands, rounded as it rounds itself.

// ends returns the numbers of r at which an operation can be extreme or NaN: its bounds, and zero.
func ends(r Range, f ieee.Format) (xs []ieee.Number) {
	if r.IsEmpty() {
		return nil
	}
	if xs = append(xs, f.OfRank(r.Lo)); r.Lo.Less(r.Hi) {
		xs = append(xs, f.OfRank(r.Hi))
	}
	if r.Lo.Sign() < 0 && r.Hi.Sign() > 0 {
		xs = append(xs, f.Zero(false))
	}
	return xs
}

func monotone(a Range, f ieee.Format, op func(ieee.Number) ieee.Number) Range {
	result := Range{intset.Impossible(), a.NaN}
	for _, x := range ends(a, f) {
		result = result.Join(Only(op(x)))
	}
	return result
}

// corners applies op to all pairs of ends. Next to a pair that gives NaN, as 0 * ∞ does, any result is possible.
func corners(a, b Range, f ieee.Format, op func(x, y ieee.Number) ieee.Number) Range {
	result, ys := Range{intset.Impossible(), a.NaN || b.NaN}, ends(b, f)
	for _, x := range ends(a, f) {
		for _, y := range ys {
			z := op(x, y)
			if z.IsNaN() {
				return Any(f)
			}
			result = result.Join(Only(z))
		}
	}
	return result
}

func magnitude(a Range) Range { return a.Join(a.negated()).Meet(Range{intset.AtLeast(least(a)), true}) }

// least returns the smallest magnitude in a.
func least(a Range) num.Int { return num.Max(num.Max(a.Lo, a.Hi.Neg()), num.Int{}) }

// arithmetic returns the range of t, whose operands have its sort and lie in x.
func arithmetic(t *term.Term, x []Range) Range {
	f, r := t.Sort.Format(), ieee.Rounding(t.Index)
	switch t.Op {
	case term.OpFloatNeg:
		return x[0].negated()
	case term.OpFloatAbs:
		return magnitude(x[0])
	case term.OpFloatRound:
		return monotone(x[0], f, r.Integral)
	case term.OpFloatSqrt:
		return monotone(x[0], f, r.Sqrt)
	case term.OpFloatAdd:
		return corners(x[0], x[1], f, r.Add)
	case term.OpFloatSub:
		return corners(x[0], x[1].negated(), f, r.Add)
	case term.OpFloatMul:
		if term.Equal(t.Args[0], t.Args[1]) {
			return monotone(x[0], f, func(x ieee.Number) ieee.Number { return r.Mul(x, x) })
		}
		return corners(x[0], x[1], f, r.Mul)
	case term.OpFloatDiv:
		quotient := corners(x[0], x[1], f, r.Div)
		if x[1].Has(num.Int{}) {
			quotient.Set = Any(f).Set
		}
		return quotient
	}
	return Any(f)
}

// ofBits returns the numbers whose bits are congruent to a member of r.
func ofBits(r Range, f ieee.Format) Range {
	sign, all := f.Zero(true).Bits, nothing
	r = r.wrapped(num.Int{}, sign.Add(sign))
	for _, start := range []num.Int{{}, sign} {
		half := r.shifted(start.Neg()).Meet(between(num.Int{}, sign.Sub(num.Of(1))))
		half.NaN = !half.IsEmpty() && Any(f).Hi.Less(half.Hi)
		if half = half.Meet(Any(f)); !start.IsZero() {
			half = half.negated()
		}
		all = all.Join(half)
	}
	return all
}

// toBits returns a range that holds the bits of each number of r.
func toBits(r Range, f ieee.Format) Range {
	switch {
	case r.NaN || r.Has(num.Int{}):
		return Range{}
	case r.Lo.Sign() < 0:
		return r.negated().shifted(f.Zero(true).Bits)
	}
	return r
}

// toInteger returns the range of a conversion to a signed word, which may be anything if a number does not fit.
func toInteger(r Range, f ieee.Format, rounding ieee.Rounding, width int) Range {
	lo, hasLo := rounding.Int(f.OfRank(r.Lo))
	hi, hasHi := rounding.Int(f.OfRank(r.Hi))
	if half := num.Pow2(uint(width) - 1); r.NaN || !hasLo || !hasHi || lo.Less(half.Neg()) || !hi.Less(half) {
		return Range{}
	}
	return between(lo, hi)
}
