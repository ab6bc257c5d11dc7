package c

import (
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/ieee"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Each operation rounds to its own type, as with SSE. The term of a value is the bits of the number.

func (v value) float() *term.Term { return term.FloatOf(v.term, term.Float(v.typ.Format)) }

func floatValue(x *term.Term) value {
	return value{term: term.FloatBits(x), typ: syntax.Floating(x.Sort.Format())}
}

func floatConstant(x ieee.Number) value {
	return value{term: term.Const(x.Bits), typ: syntax.Floating(x.Format)}
}

func floatLiteral(e *syntax.Expr) value {
	if e.Real().IsInf() {
		return floatConstant(e.Type.Format.Infinity(false))
	}
	exact, _ := e.Real().Rat(nil)
	return floatConstant(ieee.NearestEven.OfRat(exact, e.Type.Format))
}

// operateFloats is operate where an operand is a floating-point number.
func (f *function) operateFloats(e *syntax.Expr, a, b value) value {
	t := wider(a.typ, b.typ)
	a, b = f.cast(e, a, t), f.cast(e, b, t)
	if op, ok := map[string]term.Op{"+": term.OpFloatAdd, "-": term.OpFloatSub, "*": term.OpFloatMul, "/": term.OpFloatDiv}[e.Token]; ok {
		switch {
		case t.Format.Width() == 16: // gcc keeps the results within an expression as floats
			f.unsupported(e, f.File.Rejectf(e.Pos, "arithmetic in _Float16 is not supported: %s", e.Brief()))
		case f.quiet || f.caller != nil:
		case f.unit.Target.Name == ctype.I386.Name:
			f.assumption("each floating-point operation rounds to its own type, as with gcc -mfpmath=sse")
		case f.unit.Target.Name != ctype.AMD64.Name && op == term.OpFloatMul:
			f.assumption("no product is fused with a sum, as with gcc -ffp-contract=off")
		}
		return f.rounded(op, t, a.float(), b.float())
	}
	return truth(compareFloats(e.Token, a, b))
}

// wider returns the floating type in which two types meet.
func wider(a, b syntax.Type) syntax.Type {
	if a.Format.Precision < b.Format.Precision {
		return b
	}
	return a
}

func compareFloats(op string, a, b value) *term.Term {
	switch op {
	case "==":
		return term.Make(term.OpFloatEq, a.float(), b.float())
	case "!=":
		return term.Not(compareFloats("==", a, b))
	case "<":
		return term.Make(term.OpFloatLt, a.float(), b.float())
	case "<=":
		return term.Make(term.OpFloatLe, a.float(), b.float())
	}
	return compareFloats("<"+op[1:], b, a)
}

// negated returns -v.
func (l *lowering) negated(v value) value {
	if v.term.IsConst() {
		return floatConstant(ieee.Number{Format: v.typ.Format, Bits: v.term.Val.Xor(v.typ.Format.Zero(true).Bits)})
	}
	return l.signed(v, term.Not(v.hasSignBit()), term.Make(term.OpFloatNeg, v.float()))
}

func (v value) hasSignBit() *term.Term {
	return term.Le(term.Const(v.typ.Format.Zero(true).Bits), v.term)
}

// signed returns x, which is v with the given sign. As a term x forgets the bits of a NaN, so they are restored if they can show.
func (l *lowering) signed(v value, isNegative, x *term.Term) value {
	if !l.seesBits {
		return floatValue(x)
	}
	sign := term.Const(v.typ.Format.Zero(true).Bits)
	bits := term.Add(v.term, term.Mul(sign, term.Sub(term.AsInt(isNegative), term.AsInt(v.hasSignBit()))))
	return choose(v.isNaN(), value{term: bits, typ: v.typ}, floatValue(x))
}

// findBitReads sets seesBits.
func (l *lowering) findBitReads() {
	does := l.summary(l.entry)
	for g := range does.calls {
		l.seesBits = l.seesBits || readsSign(g)
	}
	l.seesBits = l.seesBits || does.loads
}

func readsSign(g *syntax.Func) bool {
	return strings.Contains(g.Name, "signbit") || strings.Contains(g.Name, "copysign")
}

// assumePlainNaN says what becomes of a NaN that is computed or parsed, if that can show.
func (f *function) assumePlainNaN() {
	if f.seesBits && !f.quiet && f.caller == nil {
		f.assumption("a NaN that an operation gives is positive, and has no payload")
	}
}

// castFloat converts between two arithmetic types, of which one at least is floating.
func (f *function) castFloat(e *syntax.Expr, v value, t syntax.Type) value {
	wordFor := func(t syntax.Type) int { // the width of a signed word that holds each value
		if t.Unsigned {
			return int(t.Bits) + 1
		}
		return int(t.Bits)
	}
	switch {
	case v.typ.IsInteger():
		return f.rounded(term.OpSignedToFloat, t, term.Resize(term.OpIntToBV, f.exact(v).term, wordFor(v.typ)))
	case t.IsFloat():
		return f.rounded(term.OpFloatConvert, t, v.float())
	}
	x, one := v.float(), num.Of(1)
	lo, hi := t.Bounds()
	below, above := floatConstant(ieee.Down.OfInt(lo.Sub(one), v.typ.Format)), floatConstant(ieee.Up.OfInt(hi.Add(one), v.typ.Format))
	f.demand(cfg.Convertible, e, term.And(term.Make(term.OpFloatLt, below.float(), x), term.Make(term.OpFloatLt, x, above.float())), nil)
	word := term.Rounded(term.OpFloatToSigned, ieee.TowardZero, term.BitVec(wordFor(t)), x)
	return bounded(term.Make(term.OpBVToInt, word), t, num.Int{}, ones(t.Bits))
}

// firstFloat returns a node that a path leads to and that computes with floating-point numbers, or nil.
func (l *lowering) firstFloat() *cfg.Node {
	if !l.floats {
		return nil
	}
	for _, p := range l.Procs {
		for _, n := range p.Order {
			if term.TheoryOf(n.Terms()...).Has(term.Floats) {
				return n
			}
		}
	}
	return nil
}

func (l *lowering) floatFormat(k ctype.Kind) ieee.Format {
	return syntax.TypeOf(l.unit.Target.Basic(k)).Format
}
