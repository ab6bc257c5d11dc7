package term

import (
	"math/big"
	"slices"

	"bicorn/logic/num"
)

// Real is the sort of real numbers. Its values are the rational ones.
var Real = intern(realShape{})

// The operators on reals. [Add], [Mul], [Le] and their kin pick them when an operand is real.
const (
	OpRealAdd Op = firstReal + iota // two or more operands; a constant stands last
	OpRealMul                       // two operands; a constant stands first
	OpRealDiv                       // unspecified for a zero divisor
	OpRealLe
	OpRealLt
	OpToReal
	OpToInt // the floor
)

func init() {
	binary, comparison := fixed(Real, Real, Real), fixed(Bool, Real, Real)
	same := func(_ *Term, args []Value) (Value, error) { return Value{Int: args[0].Int}, nil }
	define(map[Op]operator{
		OpRealAdd: {"+", several(Real), rational((*big.Rat).Add), variadic(Add)},
		OpRealMul: {"*", binary, rational((*big.Rat).Mul), dyadic(Mul)},
		OpRealDiv: {"/", binary, rational((*big.Rat).Quo), foldRealDiv},
		OpRealLe:  {"<=", comparison, func(_ *Term, a []Value) (Value, error) { return truth(a[0].Compare(a[1]) <= 0), nil }, nil},
		OpRealLt:  {"<", comparison, func(_ *Term, a []Value) (Value, error) { return truth(a[0].Compare(a[1]) < 0), nil }, nil},
		OpToReal:  {"to_real", fixed(Real, Int), same, nil},
		OpToInt:   {"to_int", fixed(Int, Real), same, foldToInt},
	})
}

type realShape struct{}

func (realShape) String() string  { return "Real" }
func (realShape) theory() Theory  { return Reals }
func (realShape) size() int       { return countless }
func (realShape) nth(i int) Value { return intShape{}.nth(i) }

func (realShape) canonical(v Value) Value { return ratio(v.Rat()) }

// Rat returns the integer or real v, which the caller must not change.
func (v Value) Rat() *big.Rat {
	if v.parts != nil && v.parts.ratio != nil {
		return v.parts.ratio
	}
	return new(big.Rat).SetInt(v.Int.Big())
}

func ratio(r *big.Rat) Value {
	n, d := num.OfBig(r.Num()), num.OfBig(r.Denom())
	if r.IsInt() {
		return Value{Int: n}
	}
	return Value{n.Div(d), &parts{sort: Real, hash: mix(n.Hash(), d.Hash()), ratio: r}}
}

// Rational returns the real r, which the caller must not change afterwards.
func Rational(r *big.Rat) *Term { return Literal(Real, ratio(r)) }

// rational is the meaning of an arithmetic operator, from the left.
func rational(f func(z, x, y *big.Rat) *big.Rat) func(*Term, []Value) (Value, error) {
	return func(t *Term, args []Value) (Value, error) {
		z := args[0].Rat()
		for _, a := range args[1:] {
			if t.Op == OpRealDiv && a.Eq(Value{}) {
				return Value{}, ErrUnspecified
			}
			if z = f(new(big.Rat), z, a.Rat()); z.Num().BitLen()+z.Denom().BitLen() > MaxBits {
				return Value{}, ErrTooLarge
			}
		}
		return ratio(z), nil
	}
}

func anyReal(terms ...*Term) bool {
	return slices.ContainsFunc(terms, func(t *Term) bool { return t.Sort == Real })
}

// ToReal returns the integer or real t as a real.
func ToReal(t *Term) *Term {
	if t.Sort == Real {
		return t
	}
	return Make(OpToReal, t)
}

func foldToInt(t Term) *Term {
	if t.Args[0].Op == OpToReal {
		return t.Args[0].Args[0]
	}
	return nil
}

func realSum(terms []*Term) *Term {
	sum := new(big.Rat)
	args := make([]*Term, 0, len(terms))
	for _, t := range terms {
		if t.IsConst() {
			sum.Add(sum, t.Value().Rat())
		} else {
			args = append(args, ToReal(t))
		}
	}
	if len(args) == 0 || sum.Sign() != 0 {
		args = append(args, Rational(sum))
	}
	if len(args) == 1 {
		return args[0]
	}
	return node(OpRealAdd, Real, args...)
}

func realProduct(a, b *Term) *Term {
	if a, b = ToReal(a), ToReal(b); b.IsConst() && !a.IsConst() {
		a, b = b, a
	}
	product := node(OpRealMul, Real, a, b)
	switch {
	case !a.IsConst():
	case a.Value().Eq(Value{}):
		return a
	case a.Value().Eq(truth(true)):
		return b
	case b.IsConst():
		if v, err := product.Compute([]Value{a.Value(), b.Value()}); err == nil {
			return Literal(Real, v)
		}
	case b.Op == OpRealMul && b.Args[0].IsConst():
		if factor := realProduct(a, b.Args[0]); factor.IsConst() {
			return realProduct(factor, b.Args[1])
		}
	}
	return product
}

// foldRealDiv makes a division by a constant a product.
func foldRealDiv(t Term) *Term {
	if divisor := t.Args[1]; divisor.IsConst() && !divisor.Value().Eq(Value{}) {
		return realProduct(Rational(new(big.Rat).Inv(divisor.Value().Rat())), t.Args[0])
	}
	return nil
}
