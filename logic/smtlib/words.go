package smtlib

import (
	"slices"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

// words asks for bit-vectors of one width, and anyWords for those of any.
func words(args []*term.Term, _ int) term.Sort    { return anyWords(args, 0) }
func anyWords(args []*term.Term, i int) term.Sort { return term.BitVec(max(width(args[i]), 1)) }

func width(t *term.Term) int { return t.Sort.Width() }

func wordUnary(f func(a *term.Term) *term.Term) operator {
	return operator{1, 1, words, func(a []*term.Term) *term.Term { return f(a[0]) }, nil}
}

func wordBinary(f func(a, b *term.Term) *term.Term) operator {
	return operator{2, 2, words, fold(f), nil}
}

func associative(op term.Op) operator { return operator{1, many, words, fold(binary(op)), nil} }

func mirrored(op term.Op) operator {
	return wordBinary(func(a, b *term.Term) *term.Term { return term.Make(op, b, a) })
}

func complemented(op term.Op) operator {
	return wordBinary(func(a, b *term.Term) *term.Term { return term.Make(term.OpBVNot, term.Make(op, a, b)) })
}

// widened is a test of op's exact result, which it computes in twice the width.
func widened(extend, op term.Op, test func(exact, wrapped *term.Term) *term.Term) operator {
	o := wordBinary(func(a, b *term.Term) *term.Term {
		wide := func(t *term.Term) *term.Term { return term.Resize(extend, t, 2*width(a)) }
		exact := term.Make(op, wide(a), wide(b))
		return test(exact, wide(term.Extract(exact, width(a)-1, 0)))
	})
	o.width = func(a []*term.Term) int { return 2 * width(a[0]) }
	return o
}

func bit(holds *term.Term) *term.Term {
	return term.Ite(holds, term.Word(num.Of(1), 1), term.Word(num.Of(0), 1))
}

func is(t *term.Term, n num.Int) *term.Term { return term.Eq(t, term.Word(n, width(t))) }
func isLeast(t *term.Term) *term.Term       { return is(t, num.Pow2(uint(width(t)-1))) }

var wordOperators = map[string]operator{
	"bvnot": {1, 1, words, made(term.OpBVNot), nil}, "bvneg": {1, 1, words, made(term.OpBVNeg), nil},
	"bv2nat": {1, 1, words, made(term.OpBVToInt), nil},
	"bvand":  associative(term.OpBVAnd), "bvor": associative(term.OpBVOr), "bvxor": associative(term.OpBVXor),
	"bvadd": associative(term.OpBVAdd), "bvsub": associative(term.OpBVSub), "bvmul": associative(term.OpBVMul),
	"bvnand": complemented(term.OpBVAnd), "bvnor": complemented(term.OpBVOr), "bvxnor": complemented(term.OpBVXor),
	"bvuge": mirrored(term.OpBVULe), "bvugt": mirrored(term.OpBVULt), "bvsge": mirrored(term.OpBVSLe), "bvsgt": mirrored(term.OpBVSLt),

	"bvcomp":   wordBinary(func(a, b *term.Term) *term.Term { return bit(term.Eq(a, b)) }),
	"bvredor":  wordUnary(func(a *term.Term) *term.Term { return bit(term.Not(is(a, num.Of(0)))) }),
	"bvredand": wordUnary(func(a *term.Term) *term.Term { return bit(is(a, num.Of(-1))) }),
	"sbv_to_int": wordUnary(func(a *term.Term) *term.Term {
		unsigned := term.Make(term.OpBVToInt, a)
		return term.Ite(term.Make(term.OpBVSLt, a, term.Zero(a.Sort)), term.Sub(unsigned, term.Const(num.Pow2(uint(width(a))))), unsigned)
	}),
	"ext_rotate_left":  wordBinary(rotation(term.OpBVShl, term.OpBVLShr)),
	"ext_rotate_right": wordBinary(rotation(term.OpBVLShr, term.OpBVShl)),

	"bvnego":        wordUnary(isLeast),
	"bvsdivo":       wordBinary(func(a, b *term.Term) *term.Term { return term.And(isLeast(a), is(b, num.Of(-1))) }),
	"bvuaddo":       widened(term.OpZeroExtend, term.OpBVAdd, term.Ne),
	"bvusubo":       widened(term.OpZeroExtend, term.OpBVSub, term.Ne),
	"bvumulo":       widened(term.OpZeroExtend, term.OpBVMul, term.Ne),
	"bvsaddo":       widened(term.OpSignExtend, term.OpBVAdd, term.Ne),
	"bvssubo":       widened(term.OpSignExtend, term.OpBVSub, term.Ne),
	"bvsmulo":       widened(term.OpSignExtend, term.OpBVMul, term.Ne),
	"bvumul_noovfl": widened(term.OpZeroExtend, term.OpBVMul, term.Eq),
	"bvsmul_noovfl": widened(term.OpSignExtend, term.OpBVMul, binary(term.OpBVSLe)),
	"bvsmul_noudfl": widened(term.OpSignExtend, term.OpBVMul, func(exact, wrapped *term.Term) *term.Term { return term.Make(term.OpBVSLe, wrapped, exact) }),

	"concat": {1, many, anyWords, fold(binary(term.OpConcat)), func(args []*term.Term) (sum int) {
		for _, a := range args {
			sum += width(a)
		}
		return sum
	}},
	"mkbv": {1, many, bools, func(lowFirst []*term.Term) *term.Term {
		bits := term.Map(bit, lowFirst)
		slices.Reverse(bits)
		return fold(binary(term.OpConcat))(bits)
	}, func(args []*term.Term) int { return len(args) }},
}

func init() {
	for _, op := range []term.Op{term.OpBVUDiv, term.OpBVURem, term.OpBVSDiv, term.OpBVSRem, term.OpBVSMod,
		term.OpBVShl, term.OpBVLShr, term.OpBVAShr, term.OpBVULe, term.OpBVULt, term.OpBVSLe, term.OpBVSLt} {
		wordOperators[op.String()] = wordBinary(binary(op))
	}
}

// rotation turns a by b, modulo its width, with a shift out and a shift back in.
func rotation(out, in term.Op) func(a, b *term.Term) *term.Term {
	return func(a, b *term.Term) *term.Term {
		w := term.Word(num.Of(int64(width(a))), width(a))
		by := term.Make(term.OpBVURem, b, w)
		return term.Make(term.OpBVOr, term.Make(out, a, by), term.Make(in, a, term.Make(term.OpBVSub, w, by)))
	}
}

// indexedWordOperator returns the meaning of (_ name indices).
func indexedWordOperator(name string, indices []*Sexp) (operator, bool) {
	n, last := index(indices[0]), index(indices[len(indices)-1])
	if n < 0 || last < 0 || len(indices) > 2 || (name == "extract") != (len(indices) == 2) {
		return operator{}, false
	}
	sized := func(result func(w int) int, build func(a *term.Term, result int) *term.Term) (operator, bool) {
		size := func(a []*term.Term) int { return result(width(a[0])) }
		return operator{1, 1, words, func(a []*term.Term) *term.Term { return build(a[0], size(a)) }, size}, true
	}
	inRange := func(w int) int {
		if n >= w {
			return 0
		}
		return n - last + 1
	}
	switch name {
	case "extract":
		return sized(inRange, func(a *term.Term, _ int) *term.Term { return term.Extract(a, n, last) })
	case "bit2bool":
		return sized(inRange, func(a *term.Term, _ int) *term.Term { return is(term.Extract(a, n, n), num.Of(1)) })
	case "zero_extend":
		return sized(func(w int) int { return w + n }, func(a *term.Term, w int) *term.Term { return term.Resize(term.OpZeroExtend, a, w) })
	case "sign_extend":
		return sized(func(w int) int { return w + n }, func(a *term.Term, w int) *term.Term { return term.Resize(term.OpSignExtend, a, w) })
	case "repeat":
		return sized(func(w int) int { return w * n }, func(a *term.Term, _ int) *term.Term { return repeat(a, n) })
	case "rotate_left":
		return wordUnary(func(a *term.Term) *term.Term { return rotateRight(a, width(a)-n%width(a)) }), true
	case "rotate_right":
		return wordUnary(func(a *term.Term) *term.Term { return rotateRight(a, n) }), true
	case "int2bv":
		return operator{1, 1, ints, func(a []*term.Term) *term.Term { return term.Resize(term.OpIntToBV, a[0], n) }, func([]*term.Term) int { return n }}, true
	}
	return operator{}, false
}

func rotateRight(a *term.Term, by int) *term.Term {
	if by %= width(a); by == 0 {
		return a
	}
	return term.Make(term.OpConcat, term.Extract(a, by-1, 0), term.Extract(a, width(a)-1, by))
}

func repeat(a *term.Term, n int) *term.Term {
	if n == 1 {
		return a
	}
	half := repeat(a, n/2)
	even := term.Make(term.OpConcat, half, half)
	if n%2 == 0 {
		return even
	}
	return term.Make(term.OpConcat, a, even)
}
