// Package num provides immutable integers that are machine words until they
// overflow into math/big.
package num

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// An Int is an unbounded integer. The zero value is 0. Compare with Eq or Cmp:
// == is right only when one side fits in an int64.
type Int struct {
	small int64
	big   *big.Int // non-nil exactly when the value does not fit in an int64
}

// Of returns v as an Int.
func Of(v int64) Int { return Int{small: v} }

// OfBool returns 1 for true and 0 for false.
func OfBool(b bool) Int {
	if b {
		return Int{small: 1}
	}
	return Int{}
}

// OfBig returns v as an Int. The caller must not change v afterwards.
func OfBig(v *big.Int) Int {
	if v.IsInt64() {
		return Int{small: v.Int64()}
	}
	return Int{big: v}
}

// Pow2 returns 2 to the power n.
func Pow2(n uint) Int {
	if n < 63 {
		return Of(1 << n)
	}
	return OfBig(new(big.Int).Lsh(big.NewInt(1), n))
}

// Parse reads a decimal integer with an optional sign.
func Parse(s string) (Int, bool) {
	if v, err := strconv.ParseInt(s, 10, 64); err == nil {
		return Of(v), true
	}
	v, ok := new(big.Int).SetString(s, 10)
	if !ok {
		return Int{}, false
	}
	return OfBig(v), true
}

// Big returns a as a big.Int, which the caller must not change.
func (a Int) Big() *big.Int {
	if a.big != nil {
		return a.big
	}
	return big.NewInt(a.small)
}

// Int64 returns a and whether it fits.
func (a Int) Int64() (int64, bool) { return a.small, a.big == nil }

// Is reports whether a equals v.
func (a Int) Is(v int64) bool { return a.big == nil && a.small == v }

// IsZero reports whether a is 0.
func (a Int) IsZero() bool { return a.Is(0) }

// Sign returns -1, 0 or 1.
func (a Int) Sign() int {
	if a.big != nil {
		return a.big.Sign()
	}
	return cmp.Compare(a.small, 0)
}

// Cmp returns -1, 0 or 1 as a is below, equal to or above b.
func (a Int) Cmp(b Int) int {
	switch {
	case a.big == nil && b.big == nil:
		return cmp.Compare(a.small, b.small)
	case b.big == nil:
		return a.big.Sign()
	case a.big == nil:
		return -b.big.Sign()
	}
	return a.big.Cmp(b.big)
}

// Eq reports whether a equals b.
func (a Int) Eq(b Int) bool { return a == b || a.big != nil && b.big != nil && a.big.Cmp(b.big) == 0 }

// Less reports whether a is below b.
func (a Int) Less(b Int) bool { return a.Cmp(b) < 0 }

// BitLen returns the number of bits in the magnitude of a.
func (a Int) BitLen() int {
	if a.big != nil {
		return a.big.BitLen()
	}
	return bits.Len64(magnitude(a.small))
}

func magnitude(v int64) uint64 {
	if v < 0 {
		return -uint64(v)
	}
	return uint64(v)
}

// Hash returns a value that equal integers share.
func (a Int) Hash() uint64 {
	if a.big == nil {
		return uint64(a.small)
	}
	h := uint64(a.big.Sign())
	for _, w := range a.big.Bits() {
		h = h*0x100000001b3 + uint64(w)
	}
	return h
}

func wide(op func(z, x, y *big.Int) *big.Int, a, b Int) Int {
	return OfBig(op(new(big.Int), a.Big(), b.Big()))
}

// Add returns a + b.
func (a Int) Add(b Int) Int {
	if s := a.small + b.small; a.big == nil && b.big == nil && (s > a.small) == (b.small > 0) {
		return Int{small: s}
	}
	return wide((*big.Int).Add, a, b)
}

// Sub returns a - b.
func (a Int) Sub(b Int) Int {
	if d := a.small - b.small; a.big == nil && b.big == nil && (d < a.small) == (b.small > 0) {
		return Int{small: d}
	}
	return wide((*big.Int).Sub, a, b)
}

// Mul returns a * b.
func (a Int) Mul(b Int) Int {
	if hi, lo := bits.Mul64(magnitude(a.small), magnitude(b.small)); a.big == nil && b.big == nil && hi == 0 && lo <= math.MaxInt64 {
		return Int{small: a.small * b.small}
	}
	return wide((*big.Int).Mul, a, b)
}

// Neg returns -a.
func (a Int) Neg() Int { return Int{}.Sub(a) }

// Abs returns the magnitude of a.
func (a Int) Abs() Int {
	if a.Sign() < 0 {
		return a.Neg()
	}
	return a
}

// Quo returns a / b rounded toward zero, and 0 if b is 0.
func (a Int) Quo(b Int) Int {
	switch {
	case b.IsZero():
		return Int{}
	case a.big == nil && b.big == nil && a.small != math.MinInt64:
		return Int{small: a.small / b.small}
	}
	return wide((*big.Int).Quo, a, b)
}

// Rem returns a - b*a.Quo(b): it has the sign of a, and is a if b is 0.
func (a Int) Rem(b Int) Int {
	switch {
	case b.IsZero():
		return a
	case a.big == nil && b.big == nil:
		return Int{small: a.small % b.small}
	}
	return wide((*big.Int).Rem, a, b)
}

// Mod returns the Euclidean remainder, in [0, |b|), and a if b is 0.
func (a Int) Mod(b Int) Int {
	r := a.Rem(b)
	if r.Sign() < 0 {
		return r.Add(b.Abs())
	}
	return r
}

// Div returns the Euclidean quotient, which is the floor for positive b, and 0 if b is 0.
func (a Int) Div(b Int) Int { return a.Sub(a.Mod(b)).Quo(b) }

// And returns the bitwise conjunction in two's complement.
func (a Int) And(b Int) Int {
	if a.big == nil && b.big == nil {
		return Int{small: a.small & b.small}
	}
	return wide((*big.Int).And, a, b)
}

// Or returns the bitwise disjunction in two's complement.
func (a Int) Or(b Int) Int { return a.Add(b).Sub(a.And(b)) }

// Xor returns the bitwise difference in two's complement.
func (a Int) Xor(b Int) Int { return a.Or(b).Sub(a.And(b)) }

// GCD returns the greatest common divisor, which is never negative.
func GCD(a, b Int) Int {
	if a.big != nil && b.big != nil {
		return OfBig(new(big.Int).GCD(nil, nil, a.big, b.big))
	}
	for !b.IsZero() {
		a, b = b, a.Rem(b)
	}
	return a.Abs()
}

// Min returns the smaller of a and b.
func Min(a, b Int) Int {
	if b.Less(a) {
		return b
	}
	return a
}

// Max returns the larger of a and b.
func Max(a, b Int) Int {
	if a.Less(b) {
		return b
	}
	return a
}

// String returns a in decimal.
func (a Int) String() string {
	if a.big != nil {
		return a.big.String()
	}
	return strconv.FormatInt(a.small, 10)
}

// MarshalText makes a a decimal string in JSON.
func (a Int) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (a *Int) UnmarshalText(text []byte) error {
	v, ok := Parse(string(text))
	if !ok {
		return fmt.Errorf("%q is not a decimal integer", text)
	}
	*a = v
	return nil
}
