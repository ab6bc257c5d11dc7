package term

import (
	"fmt"

	"bicorn/logic/num"
)

// Int is the sort of unbounded integers, and the zero Sort.
var Int Sort

// The operators on integers. There is no subtraction: a - b is a + -1*b.
const (
	OpAdd    Op = firstInteger + iota // two or more operands; a constant stands last
	OpMul                             // two operands; a constant stands first
	OpQuo                             // truncating and total: a/0 is 0
	OpRem                             // the sign of the dividend, and total: a%0 is a
	OpDiv                             // Euclidean, as in SMT-LIB: unspecified for a zero divisor
	OpMod                             // Euclidean, likewise
	OpBitAnd                          // two's complement of unbounded width
	OpBitOr                           // likewise
	OpBitXor                          // likewise
	OpLe
	OpLt
)

func init() {
	binary, comparison := fixed(Int, Int, Int), fixed(Bool, Int, Int)
	define(map[Op]operator{
		OpAdd:    {"+", several(Int), pairwise, variadic(Add)},
		OpMul:    {"*", binary, pairwise, dyadic(Mul)},
		OpQuo:    {"quo", binary, pairwise, dyadic(Quo)},
		OpRem:    {"rem", binary, pairwise, dyadic(Rem)},
		OpDiv:    {"div", binary, pairwise, dyadic(Div)},
		OpMod:    {"mod", binary, pairwise, dyadic(Mod)},
		OpBitAnd: {"bitand", binary, pairwise, nil},
		OpBitOr:  {"bitor", binary, pairwise, nil},
		OpBitXor: {"bitxor", binary, pairwise, nil},
		OpLe:     {"<=", comparison, pairwise, dyadic(Le)},
		OpLt:     {"<", comparison, pairwise, dyadic(Lt)},
	})
}

type intShape struct{}

func (intShape) String() string          { return "Int" }
func (intShape) theory() Theory          { return Ints }
func (intShape) canonical(v Value) Value { return Value{Int: v.Int} }
func (intShape) size() int               { return countless }
func (intShape) nth(i int) Value         { return Value{Int: num.Of(int64(i))} }

// pairwise is the meaning of an operator that [Apply] computes, from the left.
func pairwise(t *Term, args []Value) (_ Value, err error) {
	v := args[0].Int
	for i := 1; i < len(args) && err == nil; i++ {
		v, err = Apply(t.Op, v, args[i].Int)
	}
	return Value{Int: v}, err
}

// Apply is the meaning of an operator of two integers or Booleans, for callers that keep no [Value].
func Apply(op Op, a, b num.Int) (num.Int, error) {
	switch op {
	case OpAdd:
		return a.Add(b), nil
	case OpMul:
		if la, lb := a.BitLen(), b.BitLen(); la+lb > MaxBits && min(la, lb) > 1 {
			return num.Int{}, ErrTooLarge
		}
		return a.Mul(b), nil
	case OpQuo:
		return a.Quo(b), nil
	case OpRem:
		return a.Rem(b), nil
	case OpDiv, OpMod:
		if b.IsZero() {
			return num.Int{}, ErrUnspecified
		}
		if op == OpDiv {
			return a.Div(b), nil
		}
		return a.Mod(b), nil
	case OpBitAnd, OpAnd:
		return a.And(b), nil
	case OpBitOr, OpOr:
		return a.Or(b), nil
	case OpBitXor:
		return a.Xor(b), nil
	case OpEq:
		return num.OfBool(a.Eq(b)), nil
	case OpLe:
		return num.OfBool(!b.Less(a)), nil
	case OpLt:
		return num.OfBool(a.Less(b)), nil
	}
	panic(fmt.Sprintf("term: %s does not take two integers", op))
}

// Add returns the sum of integers or reals.
func Add(terms ...*Term) *Term {
	if anyReal(terms...) {
		return realSum(terms)
	}
	var sum num.Int
	args := make([]*Term, 0, len(terms))
	for _, t := range terms {
		if t.Op == OpAdd && len(t.Args) == 2 && t.Args[1].IsConst() {
			sum, t = sum.Add(t.Args[1].Val), t.Args[0]
		}
		if t.IsConst() {
			sum = sum.Add(t.Val)
		} else {
			args = append(args, t)
		}
	}
	if len(args) == 0 || !sum.IsZero() {
		args = append(args, Const(sum))
	}
	if len(args) == 1 {
		return args[0]
	}
	return node(OpAdd, Int, args...)
}

// Neg returns -a.
func Neg(a *Term) *Term { return Mul(Num(-1), a) }

// Sub returns a - b.
func Sub(a, b *Term) *Term { return Add(a, Neg(b)) }

// Mul returns a * b. A product of constants beyond [MaxBits] stays a product.
func Mul(a, b *Term) *Term {
	if anyReal(a, b) {
		return realProduct(a, b)
	}
	if b.IsConst() && !a.IsConst() {
		a, b = b, a
	}
	switch {
	case a.Is(0) || b.Is(1):
		return a
	case a.Is(1):
		return b
	case a.IsConst() && b.Op == OpMul && b.Args[0].IsConst():
		if v, err := Apply(OpMul, a.Val, b.Args[0].Val); err == nil {
			return Mul(Const(v), b.Args[1])
		}
	}
	return arithmetic(OpMul, a, b)
}

func arithmetic(op Op, a, b *Term) *Term {
	if a.IsConst() && b.IsConst() {
		if v, err := Apply(op, a.Val, b.Val); err == nil {
			return Const(v)
		}
	}
	return node(op, Int, a, b)
}

// Quo returns the truncating, total quotient.
func Quo(a, b *Term) *Term {
	switch {
	case b.Is(0):
		return b
	case b.Is(1):
		return a
	}
	return arithmetic(OpQuo, a, b)
}

// Rem returns the truncating, total remainder.
func Rem(a, b *Term) *Term {
	if b.Is(0) {
		return a
	}
	return arithmetic(OpRem, a, b)
}

// Div returns the Euclidean quotient.
func Div(a, b *Term) *Term {
	if b.Is(1) {
		return a
	}
	return arithmetic(OpDiv, a, b)
}

// Mod returns the Euclidean remainder.
func Mod(a, b *Term) *Term {
	if b.Is(1) {
		return Num(0)
	}
	return arithmetic(OpMod, a, b)
}

// Le returns a <= b.
func Le(a, b *Term) *Term {
	if anyReal(a, b) {
		return Make(OpRealLe, ToReal(a), ToReal(b))
	}
	if a == b || a.IsConst() && b.IsConst() {
		return Truth(!b.Val.Less(a.Val))
	}
	return node(OpLe, Bool, a, b)
}

// Lt returns a < b.
func Lt(a, b *Term) *Term {
	if anyReal(a, b) {
		return Make(OpRealLt, ToReal(a), ToReal(b))
	}
	if a == b || a.IsConst() && b.IsConst() {
		return Truth(a.Val.Less(b.Val))
	}
	return node(OpLt, Bool, a, b)
}

// Ge returns a >= b.
func Ge(a, b *Term) *Term { return Le(b, a) }

// Gt returns a > b.
func Gt(a, b *Term) *Term { return Lt(b, a) }
