package term

import (
	"slices"
	"strings"

	"bicorn/logic/ieee"
)

// maxText bounds formatted text, because a small DAG can stand for a huge tree.
const maxText = 1 << 16

// The precedence levels of C, lowest first.
const (
	precIte = iota
	precOr
	precAnd
	precBitOr
	precBitXor
	precBitAnd
	precEq
	precLess
	precSum
	precProduct
	precUnary
)

var infix = map[Op]struct {
	symbol string
	prec   int
}{
	OpOr: {"||", precOr}, OpAnd: {"&&", precAnd},
	OpBitOr: {"|", precBitOr}, OpBitXor: {"^", precBitXor}, OpBitAnd: {"&", precBitAnd},
	OpMul: {"*", precProduct}, OpQuo: {"/", precProduct}, OpRem: {"%", precProduct},
	OpRealAdd: {"+", precSum}, OpRealMul: {"*", precProduct}, OpRealDiv: {"/", precProduct},
}

// String returns t in source syntax.
func (t *Term) String() string { return Format(t, func(v *Term) string { return v.Name }) }

// Format returns t in the syntax of C over unbounded integers, with variables spelled by name.
// An operator that C lacks is written as a call. Text beyond 64 KiB is cut, and then ends in "…".
func Format(t *Term, name func(*Term) string) string {
	f := formatter{name: name}
	f.term(t, precIte)
	if f.Len() > maxText {
		return strings.ToValidUTF8(f.String()[:maxText], "") + "…"
	}
	return f.String()
}

type formatter struct {
	strings.Builder
	name func(*Term) string
}

// group runs body, in parentheses if its precedence is below the context's.
func (f *formatter) group(prec, context int, body func()) {
	if prec < context {
		f.WriteByte('(')
		defer f.WriteByte(')')
	}
	body()
}

func (f *formatter) term(t *Term, context int) {
	if f.Len() > maxText {
		return
	}
	switch {
	case t == True:
		f.WriteString("true")
	case t == False:
		f.WriteString("false")
	case t.Op == OpConst:
		f.constant(t, context)
	case t.Op == OpVar:
		f.WriteString(f.name(t))
	case t.Op == OpAdd:
		f.group(precSum, context, func() { f.sum(t.Args) })
	case t.Op == OpMul && t.Args[0].Is(-1):
		f.WriteByte('-')
		f.term(t.Args[1], precUnary)
	case t.Op == OpDiv || t.Op == OpMod:
		f.term(truncating(t), context)
	case t.Op == OpIte:
		f.group(precIte, context, func() {
			f.term(t.Args[0], precOr)
			f.WriteString(" ? ")
			f.term(t.Args[1], precOr)
			f.WriteString(" : ")
			f.term(t.Args[2], precIte)
		})
	case t.Op == OpEq:
		f.compare(t, "==", "==", precEq, context)
	case t.Op == OpNot && t.Args[0].Op == OpEq:
		f.compare(t.Args[0], "!=", "!=", precEq, context)
	case t.Op == OpLe || t.Op == OpRealLe:
		f.compare(t, "<=", ">=", precLess, context)
	case t.Op == OpLt || t.Op == OpRealLt:
		f.compare(t, "<", ">", precLess, context)
	case t.Op == OpNot:
		f.WriteByte('!')
		f.term(t.Args[0], precUnary)
	case t.Op == OpSelect:
		f.term(t.Args[0], precUnary)
		f.list("[", t.Args[1:], "]")
	case t.Op == OpForall || t.Op == OpLambda:
		f.group(precIte, context, func() {
			bound := Copies(t.Bound())
			name := f.name
			f.name = func(v *Term) string {
				if slices.Contains(bound, v) {
					return v.Name
				}
				return name(v)
			}
			f.list(t.Binder()+" ", bound, ": ")
			f.term(t.Instance(bound...), precIte)
		})
	case infix[t.Op].symbol != "":
		f.chain(t, context)
	case len(t.Args) == 0:
		f.WriteString(t.Symbol())
	default:
		f.list(t.Symbol()+"(", t.Args, ")")
	}
}

func (f *formatter) constant(t *Term, context int) {
	switch expanded := t.Expand(); {
	case expanded != t:
		f.term(expanded, context)
	case t.Sort.IsFloat():
		f.WriteString(ieee.Number{Format: t.Sort.Format(), Bits: t.Val}.String())
	case t.parts != nil:
		f.group(precProduct, context+1, func() { f.WriteString(t.Value().Rat().String()) })
	default:
		f.WriteString(t.Val.String())
	}
}

func (f *formatter) list(open string, terms []*Term, end string) {
	f.WriteString(open)
	for i, t := range terms {
		if i > 0 {
			f.WriteString(", ")
		}
		f.term(t, precIte)
	}
	f.WriteString(end)
}

func (f *formatter) chain(t *Term, context int) {
	op := infix[t.Op]
	f.group(op.prec, context, func() {
		for i, a := range t.Args {
			prec := op.prec
			if i > 0 {
				f.WriteString(" " + op.symbol + " ")
				if t.Sort != Bool {
					prec++
				}
			}
			f.term(a, prec)
		}
	})
}

func (f *formatter) sum(args []*Term) {
	f.term(args[0], precSum)
	for _, a := range args[1:] {
		if a.IsConst() && a.Val.Sign() < 0 || isMultiple(a) && a.Args[0].Val.Sign() < 0 {
			f.WriteString(" - ")
			a = Neg(a)
		} else {
			f.WriteString(" + ")
		}
		f.term(a, precProduct)
	}
}

// compare writes a comparison with a lone constant on the right.
func (f *formatter) compare(t *Term, symbol, mirrored string, prec, context int) {
	a, b := t.Args[0], t.Args[1]
	if a.IsConst() {
		a, b, symbol = b, a, mirrored
	}
	if t.Op == OpEq && a.Op == OpMod && b.Is(0) {
		a = Rem(a.Args[0], a.Args[1])
	}
	f.group(prec, context, func() {
		f.term(a, precSum)
		f.WriteString(" " + symbol + " ")
		f.term(b, precSum)
	})
}

// truncating spells a Euclidean operator with the truncating ones.
func truncating(t *Term) *Term {
	a, b := t.Args[0], t.Args[1]
	size := Ite(Lt(b, Num(0)), Neg(b), b)
	mod := Rem(Add(Rem(a, size), size), size)
	if t.Op == OpMod {
		return mod
	}
	return Quo(Sub(a, mod), b)
}
