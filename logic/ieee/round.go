package ieee

import (
	"math"
	"math/big"

	"bicorn/logic/num"
)

// A Rounding says which neighbour stands for a result that a format lacks.
type Rounding uint8

// The roundings.
const (
	NearestEven Rounding = iota
	NearestAway
	Up
	Down
	TowardZero
)

// String returns r as SMT-LIB spells it.
func (r Rounding) String() string { return [...]string{"RNE", "RNA", "RTP", "RTN", "RTZ"}[r] }

func (r Rounding) whole(v *big.Rat) num.Int {
	top, bottom := num.OfBig(new(big.Int).Set(v.Num())), num.OfBig(new(big.Int).Set(v.Denom()))
	floor, rest := top.Div(bottom), top.Mod(bottom)
	half, negative := rest.Add(rest).Cmp(bottom), v.Sign() < 0
	up := [...]bool{
		NearestEven: half > 0 || half == 0 && !floor.Mod(num.Of(2)).IsZero(), NearestAway: half > 0 || half == 0 && !negative,
		Up: true, Down: false, TowardZero: negative,
	}[r]
	return floor.Add(num.OfBool(up && !rest.IsZero()))
}

// OfRat returns the number of a format that stands for v. It is positive if v is 0.
func (r Rounding) OfRat(v *big.Rat, f Format) Number { return r.round(v, f, false) }

// OfInt is OfRat for an integer.
func (r Rounding) OfInt(n num.Int, f Format) Number { return r.OfRat(new(big.Rat).SetInt(n.Big()), f) }

// round is OfRat with a sign for an exact zero.
func (r Rounding) round(v *big.Rat, f Format, negative bool) Number {
	if v.Sign() == 0 {
		return f.Zero(negative)
	}
	negative = v.Sign() < 0
	exponent := v.Num().BitLen() - v.Denom().BitLen()
	if one := scaled(v, -exponent); one.Num().CmpAbs(one.Denom()) < 0 {
		exponent--
	}
	exponent = max(exponent, 1-f.bias())
	// A significand that rounds up to the next power of two carries into the exponent.
	significand := r.whole(scaled(v, int(f.Precision)-1-exponent)).Abs()
	bits, limit := f.unit().Mul(num.Of(int64(exponent+f.bias()-1))).Add(significand), f.Infinity(false).Bits
	if r == TowardZero || r == Up && negative || r == Down && !negative {
		limit = limit.Sub(num.Of(1))
	}
	return Number{f, num.Min(bits, limit)}.WithSign(negative)
}

// Int returns x as an integer, and whether it is finite.
func (r Rounding) Int(x Number) (num.Int, bool) {
	if v := x.Rat(); v != nil {
		return r.whole(v), true
	}
	return num.Int{}, false
}

// Integral returns x rounded to a whole number.
func (r Rounding) Integral(x Number) Number {
	if n, finite := r.Int(x); finite {
		return r.OfInt(n, x.Format).WithSign(x.IsNegative())
	}
	return x.WithSign(x.IsNegative())
}

// Convert returns x in another format.
func (r Rounding) Convert(x Number, f Format) Number {
	if v, ok := x.native(); ok && r == NearestEven && (f == Single || f == Double) {
		return f.ofNative(v)
	}
	if v := x.Rat(); v != nil {
		return r.round(v, f, x.IsNegative())
	}
	return f.special(x.class())
}

// class returns a float64 of the same sign and kind: zero, finite, infinite or NaN.
// Where some operand is not finite, these decide the result.
func (x Number) class() float64 {
	v := 1.0
	switch {
	case x.IsNaN():
		return math.NaN()
	case x.IsInfinite():
		v = math.Inf(1)
	case x.IsZero():
		v = 0
	}
	if x.IsNegative() {
		return -v
	}
	return v
}

// special returns a zero, an infinity or NaN.
func (f Format) special(v float64) Number {
	switch {
	case math.IsNaN(v):
		return f.NaN()
	case v == 0:
		return f.Zero(math.Signbit(v))
	}
	return f.Infinity(v < 0)
}

// binary applies an operation: op to native numbers or to classes, and exact to finite ones. That returns nil to leave it to op.
func (r Rounding) binary(x, y Number, op func(a, b float64) float64, exact func(a, b *big.Rat) *big.Rat, negativeZero bool) Number {
	if a, ok := x.native(); ok && r == NearestEven {
		b, _ := y.native()
		return x.ofNative(op(a, b))
	}
	if a, b := x.Rat(), y.Rat(); a != nil && b != nil {
		if v := exact(a, b); v != nil {
			return r.round(v, x.Format, negativeZero)
		}
	}
	return x.special(op(x.class(), y.class()))
}

// cancelsNegative reports whether a sum of terms with these signs is negative if it is zero.
func (r Rounding) cancelsNegative(a, b bool) bool { return a && b || a != b && r == Down }

// Add returns x + y.
func (r Rounding) Add(x, y Number) Number {
	return r.binary(x, y, func(a, b float64) float64 { return a + b }, new(big.Rat).Add, r.cancelsNegative(x.IsNegative(), y.IsNegative()))
}

// Mul returns x * y.
func (r Rounding) Mul(x, y Number) Number {
	return r.binary(x, y, func(a, b float64) float64 { return a * b }, new(big.Rat).Mul, x.IsNegative() != y.IsNegative())
}

// Div returns x / y.
func (r Rounding) Div(x, y Number) Number {
	return r.binary(x, y, func(a, b float64) float64 { return a / b }, func(a, b *big.Rat) *big.Rat {
		if b.Sign() == 0 {
			return nil
		}
		return a.Quo(a, b)
	}, x.IsNegative() != y.IsNegative())
}

// FMA returns x * y + z, rounded once.
func (r Rounding) FMA(x, y, z Number) Number {
	a, b, c := x.Rat(), y.Rat(), z.Rat()
	if a == nil || b == nil || c == nil {
		return x.special(math.FMA(x.class(), y.class(), z.class()))
	}
	return r.round(c.Add(c, a.Mul(a, b)), x.Format, r.cancelsNegative(x.IsNegative() != y.IsNegative(), z.IsNegative()))
}

// Sqrt returns the square root of x.
func (r Rounding) Sqrt(x Number) Number {
	if v, ok := x.native(); ok && r == NearestEven {
		return x.ofNative(math.Sqrt(v))
	}
	v := x.Rat()
	if v == nil || v.Sign() <= 0 {
		return x.special(math.Sqrt(x.class()))
	}
	// The root of a whole number with bits to spare; one more bit says whether it is inexact.
	shift := v.Denom().BitLen() + int(x.Precision) + 2
	square := scaled(v, 2*shift).Num()
	root := new(big.Int).Sqrt(square)
	inexact := new(big.Int).Mul(root, root).Cmp(square) != 0
	if root.Lsh(root, 1); inexact {
		root.SetBit(root, 0, 1)
	}
	return r.OfRat(scaled(new(big.Rat).SetInt(root), -shift-1), x.Format)
}

// Rem returns x - n * y for the integer n that is nearest to x / y. It is exact.
func (x Number) Rem(y Number) Number {
	a, b := x.Rat(), y.Rat()
	switch {
	case a == nil || y.IsNaN() || y.IsZero():
		return x.NaN()
	case b == nil:
		return x
	}
	n := new(big.Rat).SetInt(NearestEven.whole(new(big.Rat).Quo(a, b)).Big())
	return NearestEven.round(a.Sub(a, n.Mul(n, b)), x.Format, x.IsNegative())
}
