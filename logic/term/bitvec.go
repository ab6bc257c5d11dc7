package term

import (
	"fmt"
	"math/bits"

	"bicorn/logic/num"
)

// MaxWidth bounds the width of a bit-vector, so that the product of two stays within [MaxBits].
const MaxWidth = MaxBits / 2

// The operators on bit-vectors, with the meaning that SMT-LIB gives them. All are total.
// Those from OpBVAnd to OpBVSLt take two operands of one width.
const (
	OpBVNot Op = firstBitVector + iota
	OpBVNeg
	OpBVAnd
	OpBVOr
	OpBVXor
	OpBVAdd
	OpBVSub
	OpBVMul
	OpBVUDiv
	OpBVURem
	OpBVSDiv
	OpBVSRem
	OpBVSMod
	OpBVShl
	OpBVLShr
	OpBVAShr
	OpBVULe
	OpBVULt
	OpBVSLe
	OpBVSLt
	OpConcat     // high bits, low bits
	OpExtract    // Index is the lowest bit taken
	OpZeroExtend // to the width of Sort
	OpSignExtend // likewise
	OpBVToInt    // unsigned
	OpIntToBV    // wraps
)

// A word is a bit-vector with its width.
type word struct {
	num.Int
	width uint
}

func (w word) signed() num.Int {
	if w.BitLen() == int(w.width) {
		return w.Sub(num.Pow2(w.width))
	}
	return w.Int
}

// power returns 2 to the power w, as far as a shift within the width can tell.
func (w word) power() num.Int {
	n, _ := num.Min(w.Int, num.Of(int64(w.width))).Int64()
	return num.Pow2(uint(n))
}

func init() {
	unary := func(name string, f func(a word) num.Int) operator {
		return operator{name, words(1, false), onWords(func(_ *Term, a, _ word) num.Int { return f(a) }), nil}
	}
	binary := func(name string, f func(a, b word) num.Int) operator {
		return operator{name, words(2, false), onWords(func(_ *Term, a, b word) num.Int { return f(a, b) }), nil}
	}
	relation := func(name string, f func(a, b word) bool) operator {
		return operator{name, words(2, true), onWords(func(_ *Term, a, b word) num.Int { return num.OfBool(f(a, b)) }), nil}
	}
	unsigned := onWords(func(_ *Term, a, _ word) num.Int { return a.Int })
	define(map[Op]operator{
		OpBVNot:  unary("bvnot", func(a word) num.Int { return num.Of(-1).Sub(a.Int) }),
		OpBVNeg:  unary("bvneg", word.Neg),
		OpBVAnd:  binary("bvand", func(a, b word) num.Int { return a.And(b.Int) }),
		OpBVOr:   binary("bvor", func(a, b word) num.Int { return a.Or(b.Int) }),
		OpBVXor:  binary("bvxor", func(a, b word) num.Int { return a.Xor(b.Int) }),
		OpBVAdd:  binary("bvadd", func(a, b word) num.Int { return a.Add(b.Int) }),
		OpBVSub:  binary("bvsub", func(a, b word) num.Int { return a.Sub(b.Int) }),
		OpBVMul:  binary("bvmul", func(a, b word) num.Int { return a.Mul(b.Int) }),
		OpBVUDiv: binary("bvudiv", func(a, b word) num.Int { return quotient(a.Int, b.Int) }),
		OpBVURem: binary("bvurem", func(a, b word) num.Int { return a.Rem(b.Int) }),
		OpBVSDiv: binary("bvsdiv", func(a, b word) num.Int { return quotient(a.signed(), b.signed()) }),
		OpBVSRem: binary("bvsrem", func(a, b word) num.Int { return a.signed().Rem(b.signed()) }),
		OpBVSMod: binary("bvsmod", func(a, b word) num.Int { return floorRemainder(a.signed(), b.signed()) }),
		OpBVShl:  binary("bvshl", func(a, b word) num.Int { return a.Mul(b.power()) }),
		OpBVLShr: binary("bvlshr", func(a, b word) num.Int { return a.Div(b.power()) }),
		OpBVAShr: binary("bvashr", func(a, b word) num.Int { return a.signed().Div(b.power()) }),
		OpBVULe:  relation("bvule", func(a, b word) bool { return !b.Less(a.Int) }),
		OpBVULt:  relation("bvult", func(a, b word) bool { return a.Less(b.Int) }),
		OpBVSLe:  relation("bvsle", func(a, b word) bool { return !b.signed().Less(a.signed()) }),
		OpBVSLt:  relation("bvslt", func(a, b word) bool { return a.signed().Less(b.signed()) }),

		OpConcat:     {"concat", concatenation, onWords(func(_ *Term, a, b word) num.Int { return a.Mul(num.Pow2(b.width)).Add(b.Int) }), nil},
		OpExtract:    {"extract", extraction, onWords(func(t *Term, a, _ word) num.Int { return a.Div(num.Pow2(uint(t.Index))) }), sameWidth},
		OpZeroExtend: {"zero_extend", extension, unsigned, sameWidth},
		OpSignExtend: {"sign_extend", extension, onWords(func(_ *Term, a, _ word) num.Int { return a.signed() }), sameWidth},
		OpBVToInt:    {"bv2nat", func(t Term) (Sort, bool) { return Int, len(t.Args) == 1 && t.Args[0].Sort.Width() > 0 }, unsigned, nil},
		OpIntToBV: {"int2bv", func(t Term) (Sort, bool) {
			return t.Sort, len(t.Args) == 1 && t.Args[0].Sort == Int && t.Sort.Width() > 0
		}, unsigned, nil},
	})
}

// quotient truncates, and for a zero divisor is -1, or 1 for a negative dividend.
func quotient(a, b num.Int) num.Int {
	switch {
	case !b.IsZero():
		return a.Quo(b)
	case a.Sign() < 0:
		return num.Of(1)
	}
	return num.Of(-1)
}

// floorRemainder has the sign of b, and is a if b is 0.
func floorRemainder(a, b num.Int) num.Int {
	if b.Sign() < 0 {
		return a.Neg().Mod(b).Neg()
	}
	return a.Mod(b)
}

// onWords is the meaning of an operator whose result wraps into its sort. With one operand, b is a.
func onWords(f func(t *Term, a, b word) num.Int) func(*Term, []Value) (Value, error) {
	return func(t *Term, args []Value) (Value, error) {
		operand := func(i int) word { return word{args[i].Int, uint(t.Args[i].Sort.Width())} }
		return t.Sort.shape().canonical(Value{Int: f(t, operand(0), operand(len(args)-1))}), nil
	}
}

// words is the signature of an operator or relation on n bit-vectors of one width.
func words(n int, relation bool) signature {
	return func(t Term) (Sort, bool) {
		ok := len(t.Args) == n && t.Args[0].Sort.Width() > 0 && allOf(t.Args[0].Sort, t.Args)
		if relation || !ok {
			return Bool, ok
		}
		return t.Args[0].Sort, true
	}
}

func concatenation(t Term) (Sort, bool) {
	if len(t.Args) != 2 {
		return t.Sort, false
	}
	high, low := t.Args[0].Sort.Width(), t.Args[1].Sort.Width()
	if high == 0 || low == 0 || high+low > MaxWidth {
		return t.Sort, false
	}
	return BitVec(high + low), true
}

func extraction(t Term) (Sort, bool) {
	return t.Sort, len(t.Args) == 1 && t.Index >= 0 && t.Sort.Width() > 0 && int(t.Index)+t.Sort.Width() <= t.Args[0].Sort.Width()
}

func extension(t Term) (Sort, bool) {
	return t.Sort, len(t.Args) == 1 && t.Args[0].Sort.Width() > 0 && t.Args[0].Sort.Width() <= t.Sort.Width()
}

func sameWidth(t Term) *Term {
	if t.Args[0].Sort == t.Sort {
		return t.Args[0]
	}
	return nil
}

// A bitVecShape is a width.
type bitVecShape int

// BitVec returns the sort of bit-vectors of a width from 1 to [MaxWidth].
func BitVec(width int) Sort {
	if width < 1 || width > MaxWidth {
		panic(fmt.Sprintf("term: no bit-vector is %d bits wide", width))
	}
	return intern(bitVecShape(width))
}

// Width returns the width of a bit-vector, and 0 for any other sort.
func (s Sort) Width() int {
	width, _ := s.shape().(bitVecShape)
	return int(width)
}

func (w bitVecShape) String() string { return fmt.Sprintf("(_ BitVec %d)", int(w)) }
func (bitVecShape) theory() Theory   { return BitVectors }
func (bitVecShape) nth(i int) Value  { return intShape{}.nth(i) }

func (w bitVecShape) size() int {
	if int(w) >= bits.Len(countless) {
		return countless
	}
	return 1 << w
}

func (w bitVecShape) canonical(v Value) Value {
	if v.Int.Sign() >= 0 && v.Int.BitLen() <= int(w) {
		return Value{Int: v.Int}
	}
	return Value{Int: v.Int.Mod(num.Pow2(uint(w)))}
}

// Word returns n, wrapped, as a bit-vector.
func Word(n num.Int, width int) *Term { return Literal(BitVec(width), Value{Int: n}) }

// Signed returns the value of the constant bit-vector t in two's complement.
func (t *Term) Signed() num.Int { return word{t.Val, uint(t.Sort.Width())}.signed() }

// Extract returns the bits of t from high down to low.
func Extract(t *Term, high, low int) *Term {
	return Term{Op: OpExtract, Sort: BitVec(high - low + 1), Index: int32(low), Args: []*Term{t}}.build()
}

// Resize applies OpZeroExtend, OpSignExtend or OpIntToBV, to give a bit-vector of this width.
func Resize(op Op, t *Term, width int) *Term {
	return Term{Op: op, Sort: BitVec(width), Args: []*Term{t}}.build()
}
