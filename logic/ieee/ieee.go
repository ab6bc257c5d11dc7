// Package ieee is the binary floating-point arithmetic of IEEE 754, in any format and rounding.
//
// An operation computes its exact result as a fraction, and rounds that once.
// With rounding to nearest, the two formats that the hardware has use the hardware.
package ieee

import (
	"math"
	"math/big"

	"bicorn/logic/num"
)

// A Format gives the bits of the exponent, and those of the significand with its hidden one.
type Format struct{ Exponent, Precision uint8 }

// The formats of C. Extended has the values of x87's 80 bits, which also spell out the hidden bit.
var (
	Half     = Format{5, 11}
	Single   = Format{8, 24}
	Double   = Format{11, 53}
	Extended = Format{15, 64}
	Quad     = Format{15, 113}
)

// Width returns the bits of a number.
func (f Format) Width() int { return int(f.Exponent) + int(f.Precision) }

func (f Format) bias() int { return 1<<(f.Exponent-1) - 1 }

// unit returns the weight of the lowest bit of the exponent.
func (f Format) unit() num.Int { return num.Pow2(uint(f.Precision) - 1) }

func (f Format) signBit() num.Int { return num.Pow2(uint(f.Width()) - 1) }

// Zero returns one of the two.
func (f Format) Zero(negative bool) Number { return Number{Format: f}.WithSign(negative) }

// LeastNormal returns the smallest positive number with all its precision.
func (f Format) LeastNormal() Number { return Number{f, f.unit()} }

// Infinity returns one of the two.
func (f Format) Infinity(negative bool) Number {
	x := Number{f, f.signBit().Sub(f.unit())}
	if negative {
		x.Bits = x.Bits.Add(f.signBit())
	}
	return x
}

// NaN returns the one that every operation gives: positive and quiet.
func (f Format) NaN() Number {
	return Number{f, f.Infinity(false).Bits.Add(num.Pow2(uint(f.Precision) - 2))}
}

// A Number is a sign, a biased exponent and a fraction, as one unsigned integer.
type Number struct {
	Format
	Bits num.Int
}

// IsNegative reports whether the sign bit is set.
func (x Number) IsNegative() bool { return x.Bits.BitLen() == x.Width() }

func (x Number) magnitude() num.Int {
	if x.IsNegative() {
		return x.Bits.Sub(x.signBit())
	}
	return x.Bits
}

// IsNaN reports whether x is not a number.
func (x Number) IsNaN() bool { return x.Infinity(false).Bits.Less(x.magnitude()) }

// IsInfinite reports whether x is one of the two infinities.
func (x Number) IsInfinite() bool { return x.Infinity(false).Bits.Eq(x.magnitude()) }

// IsZero reports whether x is one of the two zeros.
func (x Number) IsZero() bool { return x.magnitude().IsZero() }

// WithSign returns x with the given sign, unless it is NaN.
func (x Number) WithSign(negative bool) Number {
	switch {
	case x.IsNaN():
		return x.NaN()
	case negative:
		return Number{x.Format, x.magnitude().Add(x.signBit())}
	}
	return Number{x.Format, x.magnitude()}
}

// Rank numbers all but NaN in their order, with 0 for both zeros.
func (x Number) Rank() num.Int {
	if x.IsNegative() {
		return x.magnitude().Neg()
	}
	return x.Bits
}

// OfRank returns the number of a [Number.Rank], and the positive zero for 0.
func (f Format) OfRank(rank num.Int) Number { return Number{f, rank.Abs()}.WithSign(rank.Sign() < 0) }

// Less reports whether x < y, which have one format.
func (x Number) Less(y Number) bool { return !x.IsNaN() && !y.IsNaN() && x.Rank().Less(y.Rank()) }

// Equal reports whether x == y, which have one format.
func (x Number) Equal(y Number) bool { return !x.IsNaN() && x.Rank().Eq(y.Rank()) }

// Rat returns the value of x, or nil unless it is finite.
func (x Number) Rat() *big.Rat {
	if x.IsNaN() || x.IsInfinite() {
		return nil
	}
	exponent, _ := x.magnitude().Div(x.unit()).Int64()
	significand := x.magnitude().Mod(x.unit())
	if exponent > 0 {
		significand = significand.Add(x.unit())
	}
	if x.IsNegative() {
		significand = significand.Neg()
	}
	return scaled(new(big.Rat).SetInt(significand.Big()), max(int(exponent), 1)-x.bias()-int(x.Precision)+1)
}

// scaled returns r times 2 to the n.
func scaled(r *big.Rat, n int) *big.Rat {
	return new(big.Rat).SetFrac(new(big.Int).Lsh(r.Num(), uint(max(n, 0))), new(big.Int).Lsh(r.Denom(), uint(max(-n, 0))))
}

// Big returns the value of x, which is not NaN.
func (x Number) Big() *big.Float {
	v := new(big.Float).SetPrec(uint(x.Precision))
	if x.IsInfinite() {
		return v.SetInf(x.IsNegative())
	}
	if v.SetRat(x.Rat()); x.IsZero() && x.IsNegative() {
		v.Neg(v)
	}
	return v
}

// String returns the shortest decimal that tells x from the others of its precision.
func (x Number) String() string {
	switch {
	case x.IsNaN():
		return "NAN"
	case x.IsInfinite() && x.IsNegative():
		return "-INFINITY"
	case x.IsInfinite():
		return "INFINITY"
	}
	return x.Big().Text('g', -1)
}

// native returns x as the hardware has it, if it does.
func (x Number) native() (v float64, ok bool) {
	low, _ := x.magnitude().Int64()
	switch x.Format {
	case Single:
		v = float64(math.Float32frombits(uint32(low)))
	case Double:
		v = math.Float64frombits(uint64(low))
	default:
		return 0, false
	}
	if x.IsNegative() {
		v = -v
	}
	return v, true
}

// ofNative rounds v to Single or Double. A Double has bits enough for one operation on Singles to round twice unharmed.
func (f Format) ofNative(v float64) Number {
	bits := math.Float64bits(math.Abs(v))
	if f == Single {
		bits = uint64(math.Float32bits(float32(math.Abs(v))))
	}
	return Number{f, num.Of(int64(bits))}.WithSign(math.Signbit(v))
}
