package term

import (
	"fmt"

	"bicorn/logic/ieee"
	"bicorn/logic/num"
)

// The operators on floating-point numbers, with the meaning that SMT-LIB gives them.
// The Index of those from OpFloatAdd on is an [ieee.Rounding].
const (
	OpFloatNeg Op = firstFloat + iota
	OpFloatAbs
	OpFloatRem // of IEEE 754, whose quotient is the nearest integer
	OpFloatLe
	OpFloatLt
	OpFloatEq // false of NaN, and true of the two zeros: OpEq is neither
	OpFloatIsNaN
	OpFloatIsInfinite
	OpFloatIsNegative
	OpFloatOfBits // a bit-vector of the same width
	OpFloatToBits // Z3's fp.to_ieee_bv. Of NaN a solver may take any pattern, and we take the canonical one

	OpFloatAdd
	OpFloatSub
	OpFloatMul
	OpFloatDiv
	OpFloatFMA
	OpFloatSqrt
	OpFloatRound    // to an integral value
	OpFloatConvert  // from another format
	OpSignedToFloat // from a bit-vector
	OpFloatToSigned // to a bit-vector; unspecified unless it fits
)

// Rounds reports whether the Index of op is an [ieee.Rounding].
func (op Op) Rounds() bool { return OpFloatAdd <= op && op <= OpFloatToSigned }

func init() {
	type operands = []ieee.Number
	mode := func(t *Term) ieee.Rounding { return ieee.Rounding(t.Index) }
	row := func(name string, sig signature, f func(t *Term, x operands) num.Int) operator {
		return operator{name, sig, func(t *Term, args []Value) (Value, error) {
			var x [3]ieee.Number
			for i, a := range args {
				x[i] = ieee.Number{Format: t.Args[i].Sort.Format(), Bits: a.Int}
			}
			return Value{Int: f(t, x[:])}, nil
		}, nil}
	}
	closed := func(name string, n int, f func(r ieee.Rounding, x operands) ieee.Number) operator {
		return row(name, floats(n, false), func(t *Term, x operands) num.Int { return f(mode(t), x).Bits })
	}
	test := func(name string, n int, f func(x operands) bool) operator {
		return row(name, floats(n, true), func(_ *Term, x operands) num.Int { return num.OfBool(f(x)) })
	}
	isFloat, isWord := func(s Sort) bool { return s.IsFloat() }, func(s Sort) bool { return s.Width() > 0 }
	conversion := func(from, to func(Sort) bool) signature {
		return func(t Term) (Sort, bool) { return t.Sort, len(t.Args) == 1 && from(t.Args[0].Sort) && to(t.Sort) }
	}
	same := func(t *Term, args []Value) (Value, error) { return t.Sort.shape().canonical(args[0]), nil }
	define(map[Op]operator{
		OpFloatNeg:   closed("fp.neg", 1, func(_ ieee.Rounding, x operands) ieee.Number { return x[0].WithSign(!x[0].IsNegative()) }),
		OpFloatAbs:   closed("fp.abs", 1, func(_ ieee.Rounding, x operands) ieee.Number { return x[0].WithSign(false) }),
		OpFloatRem:   closed("fp.rem", 2, func(_ ieee.Rounding, x operands) ieee.Number { return x[0].Rem(x[1]) }),
		OpFloatAdd:   closed("fp.add", 2, func(r ieee.Rounding, x operands) ieee.Number { return r.Add(x[0], x[1]) }),
		OpFloatSub:   closed("fp.sub", 2, func(r ieee.Rounding, x operands) ieee.Number { return r.Add(x[0], x[1].WithSign(!x[1].IsNegative())) }),
		OpFloatMul:   closed("fp.mul", 2, func(r ieee.Rounding, x operands) ieee.Number { return r.Mul(x[0], x[1]) }),
		OpFloatDiv:   closed("fp.div", 2, func(r ieee.Rounding, x operands) ieee.Number { return r.Div(x[0], x[1]) }),
		OpFloatFMA:   closed("fp.fma", 3, func(r ieee.Rounding, x operands) ieee.Number { return r.FMA(x[0], x[1], x[2]) }),
		OpFloatSqrt:  closed("fp.sqrt", 1, func(r ieee.Rounding, x operands) ieee.Number { return r.Sqrt(x[0]) }),
		OpFloatRound: closed("fp.roundToIntegral", 1, func(r ieee.Rounding, x operands) ieee.Number { return r.Integral(x[0]) }),

		OpFloatLe:         test("fp.leq", 2, func(x operands) bool { return x[0].Less(x[1]) || x[0].Equal(x[1]) }),
		OpFloatLt:         test("fp.lt", 2, func(x operands) bool { return x[0].Less(x[1]) }),
		OpFloatEq:         test("fp.eq", 2, func(x operands) bool { return x[0].Equal(x[1]) }),
		OpFloatIsNaN:      test("fp.isNaN", 1, func(x operands) bool { return x[0].IsNaN() }),
		OpFloatIsInfinite: test("fp.isInfinite", 1, func(x operands) bool { return x[0].IsInfinite() }),
		OpFloatIsNegative: test("fp.isNegative", 1, func(x operands) bool { return x[0].IsNegative() && !x[0].IsNaN() }),

		OpFloatOfBits: {"to_fp", func(t Term) (Sort, bool) {
			return t.Sort, len(t.Args) == 1 && t.Sort.IsFloat() && t.Args[0].Sort.Width() == t.Sort.Format().Width()
		}, same, nil},
		OpFloatToBits: {"fp.to_ieee_bv", func(t Term) (Sort, bool) {
			if len(t.Args) != 1 || !t.Args[0].Sort.IsFloat() {
				return t.Sort, false
			}
			return BitVec(t.Args[0].Sort.Format().Width()), true
		}, same, nil},
		OpFloatConvert: row("to_fp", conversion(isFloat, isFloat), func(t *Term, x operands) num.Int { return mode(t).Convert(x[0], t.Sort.Format()).Bits }),
		OpSignedToFloat: {"to_fp", conversion(isWord, isFloat), onWords(func(t *Term, a, _ word) num.Int {
			return mode(t).OfInt(a.signed(), t.Sort.Format()).Bits
		}), nil},
		OpFloatToSigned: {"fp.to_sbv", conversion(isFloat, isWord), func(t *Term, args []Value) (Value, error) {
			n, finite := mode(t).Int(ieee.Number{Format: t.Args[0].Sort.Format(), Bits: args[0].Int})
			if v := t.Sort.shape().canonical(Value{Int: n}); finite && (word{v.Int, uint(t.Sort.Width())}).signed().Eq(n) {
				return v, nil
			}
			return Value{}, ErrUnspecified
		}, nil},
	})
}

// floats is the signature of an operator or relation on n numbers of one format.
func floats(n int, relation bool) signature {
	return func(t Term) (Sort, bool) {
		ok := len(t.Args) == n && t.Args[0].Sort.IsFloat() && allOf(t.Args[0].Sort, t.Args)
		if relation || !ok {
			return Bool, ok
		}
		return t.Args[0].Sort, true
	}
}

// The Int of a floating-point [Value] is its bits. There is one NaN.
type floatShape ieee.Format

// Float returns the sort of the numbers of a format.
func Float(f ieee.Format) Sort { return intern(floatShape(f)) }

// Format returns that of a floating-point sort, and the zero Format for any other.
func (s Sort) Format() ieee.Format {
	f, _ := s.shape().(floatShape)
	return ieee.Format(f)
}

// IsFloat reports whether s is a floating-point sort.
func (s Sort) IsFloat() bool { return s.Format() != ieee.Format{} }

func (f floatShape) String() string {
	return fmt.Sprintf("(_ FloatingPoint %d %d)", f.Exponent, f.Precision)
}

func (floatShape) theory() Theory { return Floats }

// size counts the patterns of either sign up to infinity, and NaN.
func (f floatShape) size() int {
	if bitVecShape(ieee.Format(f).Width()).size() == countless {
		return countless
	}
	last, _ := ieee.Format(f).Infinity(false).Bits.Int64()
	return 2*int(last+1) + 1
}

func (f floatShape) nth(i int) Value {
	return f.canonical(Value{Int: ieee.Number{Format: ieee.Format(f), Bits: num.Of(int64(i / 2))}.WithSign(i%2 == 1).Bits})
}

func (f floatShape) canonical(v Value) Value {
	format := ieee.Format(f)
	if v = bitVecShape(format.Width()).canonical(v); (ieee.Number{Format: format, Bits: v.Int}).IsNaN() {
		return Value{Int: format.NaN().Bits}
	}
	return v
}

// Rounded applies an operator that rounds, or an OpFloatOfBits. The sort counts only for a conversion, whose result has it.
func Rounded(op Op, r ieee.Rounding, sort Sort, args ...*Term) *Term {
	return Term{Op: op, Index: int32(r), Sort: sort, Args: args}.build()
}

// FloatBits returns the bits of a floating-point term as an unsigned integer, which is how a variable of a graph holds them.
func FloatBits(t *Term) *Term { return Make(OpBVToInt, Make(OpFloatToBits, t)) }

// FloatOf is the inverse of FloatBits, and undoes it.
func FloatOf(bits *Term, sort Sort) *Term {
	switch {
	case bits.Op == OpBVToInt && bits.Args[0].Op == OpFloatToBits && bits.Args[0].Args[0].Sort == sort:
		return bits.Args[0].Args[0]
	case bits.Op == OpIte && len(bits.Args[1].Args)+len(bits.Args[2].Args) > 0 && bits.Args[1].Op != OpIte:
		return Ite(bits.Args[0], FloatOf(bits.Args[1], sort), FloatOf(bits.Args[2], sort))
	}
	return Rounded(OpFloatOfBits, 0, sort, Resize(OpIntToBV, bits, sort.Format().Width()))
}
