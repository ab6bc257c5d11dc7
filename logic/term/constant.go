package term

import (
	"math/bits"

	"bicorn/logic/num"
)

// A fifth of the terms of a large program would be copies of a few constants: small ones, and the ends of its types.
const leastSmall, mostSmall = -128, 1024

var (
	smallConstants [mostSmall - leastSmall + 1]Term
	typeEnds       [2][64]Term // 2^n - 1 and -2^n, by n
)

// The variables of other packages are initialised after this, and none of this package's holds an integer.
func init() {
	for i := range smallConstants {
		smallConstants[i] = *NewConst(num.Of(int64(i + leastSmall)))
	}
	for n := range typeEnds[0] {
		least := int64(-1) << n
		typeEnds[0][n], typeEnds[1][n] = *NewConst(num.Of(^least)), *NewConst(num.Of(least))
	}
}

// Const returns the integer v, as a term that other calls may return too.
func Const(v num.Int) *Term {
	switch n, fits := v.Int64(); {
	case !fits:
	case leastSmall <= n && n <= mostSmall:
		return &smallConstants[n-leastSmall]
	case n > 0 && n&(n+1) == 0:
		return &typeEnds[0][bits.Len64(uint64(n))]
	case n < 0 && ^n&-n == 0:
		return &typeEnds[1][bits.Len64(uint64(^n))]
	}
	return NewConst(v)
}

// NewConst is Const for a caller that knows the term by its pointer.
func NewConst(v num.Int) *Term { return &Term{Op: OpConst, Val: v, hash: mix(3, v.Hash())} }

// Num returns the integer v.
func Num(v int64) *Term { return Const(num.Of(v)) }
