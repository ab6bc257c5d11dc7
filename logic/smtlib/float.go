package smtlib

import (
	"fmt"
	"slices"

	"bicorn/logic/ieee"
	"bicorn/logic/term"
)

// maxExponent bounds the bits of an exponent, since arithmetic on numbers takes time in their magnitude.
const maxExponent = 15

// format reads the two indices of a floating-point sort.
func format(indices []*Sexp) (ieee.Format, bool) {
	if len(indices) != 2 {
		return ieee.Format{}, false
	}
	e, p := index(indices[0]), index(indices[1])
	return ieee.Format{Exponent: uint8(e), Precision: uint8(p)}, 1 < e && e <= maxExponent && 1 < p && p <= int(ieee.Quad.Precision)
}

// floatConstant reads (_ +zero 8 24) and its like, or returns nil.
func floatConstant(e *Sexp) *term.Term {
	f, ok := format(e.List[min(2, len(e.List)):])
	if !ok {
		return nil
	}
	x, ok := map[string]ieee.Number{"+zero": f.Zero(false), "-zero": f.Zero(true), "+oo": f.Infinity(false), "-oo": f.Infinity(true), "NaN": f.NaN()}[e.List[1].Text]
	if !ok {
		return nil
	}
	return term.Literal(term.Float(f), term.Value{Int: x.Bits})
}

func rounding(e *Sexp) (ieee.Rounding, bool) {
	for r, long := range [...]string{"roundNearestTiesToEven", "roundNearestTiesToAway", "roundTowardPositive", "roundTowardNegative", "roundTowardZero"} {
		if e.Is(long) || e.Is(ieee.Rounding(r).String()) {
			return ieee.Rounding(r), true
		}
	}
	return 0, false
}

// floating reads an application of an operator of the theory FloatingPoint, whose rounding must be spelled out.
func (r *Reader) floating(e, head *Sexp, operands []*Sexp) (*term.Term, error) {
	var mode ieee.Rounding
	rounds := false
	if len(operands) > 0 {
		if mode, rounds = rounding(operands[0]); rounds {
			operands = operands[1:]
		}
	}
	args := make([]*term.Term, len(operands))
	for i, operand := range operands {
		var err error
		if args[i], err = r.Term(operand); err != nil {
			return nil, err
		}
	}
	var t *term.Term
	switch {
	case !head.IsList():
		t = floatOperation(head.Text, mode, rounds, args)
	case len(args) == 1 && len(head.List) > 2:
		t = floatConversion(head.List[1].Text, head.List[2:], mode, rounds, args[0])
	}
	if t == nil {
		return nil, r.File.Rejectf(e.Pos, "this use of %.40q is not supported", leadingName(e))
	}
	return t, nil
}

func floatOperation(name string, mode ieee.Rounding, rounds bool, args []*term.Term) *term.Term {
	if name == "fp" && len(args) == 3 && !rounds {
		f, ok := format([]*Sexp{{Text: fmt.Sprint(width(args[1]))}, {Text: fmt.Sprint(width(args[2]) + 1)}})
		if !ok || width(args[0]) != 1 {
			return nil
		}
		return term.Rounded(term.OpFloatOfBits, 0, term.Float(f), fold(binary(term.OpConcat))(args))
	}
	if mirror, ok := map[string]string{"fp.geq": "fp.leq", "fp.gt": "fp.lt"}[name]; ok {
		name = mirror
		slices.Reverse(args)
	}
	for _, op := range term.Named(name) {
		if op.Rounds() == rounds && op.Accepts(args...) {
			return term.Rounded(op, mode, term.Int, args...)
		}
	}
	if len(args) != 1 || !args[0].Sort.IsFloat() || rounds {
		return nil
	}
	x := args[0]
	isNaN, isZero := term.Make(term.OpFloatIsNaN, x), term.Make(term.OpFloatEq, x, term.Zero(x.Sort))
	isTiny := term.Make(term.OpFloatLt, term.Make(term.OpFloatAbs, x), term.Literal(x.Sort, term.Value{Int: x.Sort.Format().LeastNormal().Bits}))
	return map[string]*term.Term{
		"fp.isZero": isZero, "fp.isPositive": term.Not(term.Or(isNaN, term.Make(term.OpFloatIsNegative, x))),
		"fp.isSubnormal": term.And(isTiny, term.Not(isZero)), "fp.isNormal": term.Not(term.Or(isNaN, isTiny, term.Make(term.OpFloatIsInfinite, x))),
	}[name]
}

func floatConversion(name string, indices []*Sexp, mode ieee.Rounding, rounds bool, x *term.Term) *term.Term {
	if n := index(indices[0]); len(indices) == 1 && rounds && x.Sort.IsFloat() && 0 < n && n < term.MaxWidth && name == "fp.to_sbv" {
		return term.Rounded(term.OpFloatToSigned, mode, term.BitVec(n), x)
	}
	f, ok := format(indices)
	switch {
	case !ok:
	case name == "to_fp_unsigned" && rounds && 0 < width(x) && width(x) < term.MaxWidth:
		return term.Rounded(term.OpSignedToFloat, mode, term.Float(f), term.Resize(term.OpZeroExtend, x, width(x)+1))
	case name != "to_fp":
	case !rounds && width(x) == f.Width():
		return term.Rounded(term.OpFloatOfBits, 0, term.Float(f), x)
	case !rounds:
	case x.Sort.IsFloat():
		return term.Rounded(term.OpFloatConvert, mode, term.Float(f), x)
	case width(x) > 0:
		return term.Rounded(term.OpSignedToFloat, mode, term.Float(f), x)
	case x.IsConst() && (x.Sort == term.Real || x.Sort == term.Int):
		return term.Literal(term.Float(f), term.Value{Int: mode.OfRat(x.Value().Rat(), f).Bits})
	}
	return nil
}

// floatHead returns a floating-point operator with its indices and its rounding.
func floatHead(t *term.Term) string {
	head := t.Op.String()
	switch f := t.Sort.Format(); t.Op {
	case term.OpFloatOfBits, term.OpFloatConvert, term.OpSignedToFloat:
		head = fmt.Sprintf("(_ to_fp %d %d)", f.Exponent, f.Precision)
	case term.OpFloatToSigned:
		head = fmt.Sprintf("(_ fp.to_sbv %d)", t.Sort.Width())
	}
	if t.Op.Rounds() {
		head += " " + ieee.Rounding(t.Index).String()
	}
	return head
}
