package c

import (
	"slices"
	"strings"

	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/ieee"
	"bicorn/logic/term"
)

// A floatCall is a function of math.h, or one of gcc's, that is a term over its arguments.
type floatCall struct {
	arguments int
	// generic says that the floating arguments keep their common type. Else a suffix of the name gives it.
	generic bool
	lower   func(f *function, x []value) value
}

// floatCallOf returns the function that g is, with the kind of type that it works on.
func floatCallOf(g *syntax.Func) (floatCall, ctype.Kind, bool) {
	name := strings.TrimPrefix(plainName(g), "__")
	if c, ok := namedFloatCall(name); ok {
		return c, ctype.Double, true
	}
	for suffix, kind := range map[string]ctype.Kind{"f": ctype.Float, "l": ctype.LongDouble} {
		if stem, found := strings.CutSuffix(name, suffix); found {
			c, ok := namedFloatCall(stem)
			return c, kind, ok
		}
	}
	return floatCall{}, 0, false
}

func namedFloatCall(name string) (c floatCall, ok bool) {
	exact := func(op term.Op, n int) floatCall {
		return floatCall{n, false, func(_ *function, x []value) value { return floatValue(term.Make(op, floatsOf(x)...)) }}
	}
	rounding := func(op term.Op, n int) floatCall {
		return floatCall{n, false, func(f *function, x []value) value { return f.rounded(op, x[0].typ, floatsOf(x)...) }}
	}
	integral := func(r ieee.Rounding) floatCall {
		return floatCall{1, false, func(_ *function, x []value) value {
			return floatValue(term.Rounded(term.OpFloatRound, r, term.Int, x[0].float()))
		}}
	}
	test := func(n int, holds func(x []value) *term.Term) floatCall {
		return floatCall{n, true, func(_ *function, x []value) value { return truth(holds(x)) }}
	}
	switch name {
	case "fabs":
		c = floatCall{1, false, func(f *function, x []value) value { return f.withSign(x[0], term.False) }}
	case "remainder", "drem":
		c = exact(term.OpFloatRem, 2)
	case "sqrt":
		c = rounding(term.OpFloatSqrt, 1)
	case "fma":
		c = rounding(term.OpFloatFMA, 3)
	case "rint", "nearbyint":
		c = rounding(term.OpFloatRound, 1)
	case "floor", "ceil", "trunc", "round":
		c = integral(map[string]ieee.Rounding{"floor": ieee.Down, "ceil": ieee.Up, "trunc": ieee.TowardZero, "round": ieee.NearestAway}[name])
	case "copysign":
		c = floatCall{2, false, func(f *function, x []value) value { return f.withSign(x[0], x[1].hasSign()) }}
	case "inf", "huge_val":
		c = floatCall{0, false, func(_ *function, x []value) value { return floatConstant(x[0].typ.Format.Infinity(false)) }}
	case "nan":
		c = floatCall{1, false, func(_ *function, x []value) value { return floatConstant(x[0].typ.Format.NaN()) }}
	case "isnan":
		c = test(1, func(x []value) *term.Term { return x[0].isNaN() })
	case "isfinite", "finite":
		c = test(1, func(x []value) *term.Term { return x[0].isBelow(x[0].typ.Format.Infinity(false)) })
	case "isnormal":
		c = test(1, func(x []value) *term.Term {
			return term.And(x[0].isBelow(x[0].typ.Format.Infinity(false)), term.Not(x[0].isBelow(x[0].typ.Format.LeastNormal())))
		})
	case "signbit":
		c = test(1, func(x []value) *term.Term { return x[0].hasSign() })
	case "isless", "islessequal", "isgreater", "isgreaterequal":
		op := map[string]string{"isless": "<", "islessequal": "<=", "isgreater": ">", "isgreaterequal": ">="}[name]
		c = test(2, func(x []value) *term.Term { return compareFloats(op, x[0], x[1]) })
	case "islessgreater":
		c = test(2, func(x []value) *term.Term {
			return term.Or(compareFloats("<", x[0], x[1]), compareFloats(">", x[0], x[1]))
		})
	case "isunordered":
		c = test(2, func(x []value) *term.Term { return term.Or(x[0].isNaN(), x[1].isNaN()) })
	case "isinf", "isinf_sign":
		c = floatCall{1, true, func(_ *function, x []value) value {
			sign := choose(term.Make(term.OpFloatIsNegative, x[0].float()), integer(-1), integer(1))
			return choose(term.Make(term.OpFloatIsInfinite, x[0].float()), sign, integer(0))
		}}
	}
	return c, c.lower != nil
}

func floatsOf(values []value) (terms []*term.Term) {
	for _, v := range values {
		terms = append(terms, v.float())
	}
	return terms
}

func (v value) isNaN() *term.Term { return term.Make(term.OpFloatIsNaN, v.float()) }

// isBelow returns the condition that the magnitude of v is less than a bound.
func (v value) isBelow(bound ieee.Number) *term.Term {
	return term.Make(term.OpFloatLt, term.Make(term.OpFloatAbs, v.float()), floatConstant(bound).float())
}

// hasSign returns the condition that the sign bit of v is set. Only the bits can tell that of NaN.
func (v value) hasSign() *term.Term {
	return term.Ite(v.isNaN(), v.hasSignBit(), term.Make(term.OpFloatIsNegative, v.float()))
}

func (l *lowering) withSign(v value, isNegative *term.Term) value {
	x := term.Make(term.OpFloatAbs, v.float())
	return l.signed(v, isNegative, term.Ite(isNegative, term.Make(term.OpFloatNeg, x), x))
}

// The values of FE_TONEAREST and its kin on x86.
var roundings = [...]struct {
	code int64
	ieee.Rounding
}{{0, ieee.NearestEven}, {0x400, ieee.Down}, {0x800, ieee.Up}, {0xc00, ieee.TowardZero}}

const classify = "__builtin_fpclassify"

// isComputed reports whether g is for callFloat.
func isComputed(g *syntax.Func) bool {
	_, _, ok := floatCallOf(g)
	return ok || slices.Contains([]string{classify, "fesetround", "fegetround"}, g.Name)
}

// callFloat lowers a call of a function that isComputed, given its arguments.
func (f *function) callFloat(e *syntax.Expr, args []value) value {
	c, kind, isTerm := floatCallOf(e.Func)
	if name := e.Func.Name; !isTerm {
		c.arguments = map[string]int{classify: 6, "fesetround": 1}[name]
	}
	if len(args) != c.arguments {
		return f.refusef(e.Pos, "%s takes %d arguments, not %d", e.Func.Name, c.arguments, len(args))
	}
	switch {
	case e.Func.Name == classify:
		return f.classify(e, args)
	case !isTerm:
		return f.useRounding(e, args)
	}
	t := syntax.TypeOf(f.unit.Target.Basic(kind))
	if len(args) == 0 || args[0].typ.IsPointer() { // a constant, whose payload is not kept
		if len(args) > 0 && !isEmptyString(e.Args[0]) {
			f.assumePlainNaN()
		}
		return c.lower(f, []value{zero(t)})
	}
	if last := args[len(args)-1].typ; c.generic && (args[0].typ.IsFloat() || last.IsFloat()) {
		t = wider(args[0].typ, last)
	}
	for i := range args {
		args[i] = f.cast(e, args[i], t)
	}
	result := c.lower(f, args)
	if strings.Contains(e.Func.Name, "signbit") && !f.quiet && f.caller == nil {
		f.assumption("signbit gives 1 for a sign that is set, where gcc may give any number but 0")
	}
	if name := e.Func.Name; strings.Contains(name, "sqrt") || strings.Contains(name, "rem") { // a new NaN is an error of the domain
		isNew := term.And(result.isNaN(), term.Not(args[0].isNaN()), term.Not(args[len(args)-1].isNaN()))
		f.setErrno(e, choose(isNew, integer(errnoDomain), integer(0)))
	}
	return result
}

func isEmptyString(e *syntax.Expr) bool {
	return e.Uncast().IsString() && len(e.Uncast().Args[0].Bytes()) == 1
}

// classify returns the first, second, third, fourth or fifth argument if the last is NaN, infinite, normal, subnormal or zero.
func (f *function) classify(e *syntax.Expr, args []value) value {
	x, answer := args[len(args)-1], func(i int) value { return f.cast(e, args[i], syntax.Int()) }
	if !x.typ.IsFloat() {
		return f.refusef(e.Pos, "%s needs a floating-point number", e.Brief())
	}
	tiny := choose(f.holds(x), answer(3), answer(4))
	finite := choose(x.isBelow(x.typ.Format.LeastNormal()), tiny, answer(2))
	return choose(x.isNaN(), answer(0), choose(term.Make(term.OpFloatIsInfinite, x.float()), answer(1), finite))
}

// findRounding gives the program a variable for the direction of rounding, if it may set that.
func (l *lowering) findRounding() {
	if g := l.unit.Func("fesetround"); g != nil && g.Body == nil && l.summary(l.entry).calls[g] {
		l.rounding = l.NewVar(nil, "the rounding", g.Pos)
		l.rounding.Hidden, l.rounding.PerThread = true, true
	}
}

// useRounding lowers fegetround and fesetround.
func (f *function) useRounding(e *syntax.Expr, args []value) value {
	switch {
	case f.rounding == nil:
		return integer(0)
	case len(args) == 0:
		return f.save(held(f.rounding, syntax.Int()), e.Brief())
	}
	code, isKnown := f.exact(f.cast(e, args[0], syntax.Int())).term, term.False
	for _, r := range roundings {
		isKnown = term.Or(isKnown, term.Eq(code, term.Num(r.code)))
	}
	failure := f.save(truth(term.Not(isKnown)), e.Brief())
	f.put(f.rounding, term.Ite(isKnown, code, f.rounding.Term), e.Pos, e.Brief())
	return failure
}

// foldRounding suspends the direction of rounding if e is made of literals, as gcc then computes it while it compiles.
// The result resumes it.
func (f *function) foldRounding(e *syntax.Expr) (resume func()) {
	rounding := f.rounding
	if rounding == nil || !isLiteral(e) {
		return func() {}
	}
	f.rounding = nil
	return func() { f.rounding = rounding }
}

func isLiteral(e *syntax.Expr) bool {
	switch e.Op {
	case syntax.Unary, syntax.Binary, syntax.Cast, syntax.Choice:
		return !slices.ContainsFunc(e.Args, func(a *syntax.Expr) bool { return !isLiteral(a) })
	}
	return e.Op == syntax.Const || e.Op == syntax.Float
}

// rounded applies an operator in the current direction of rounding, to give a value of type t.
func (f *function) rounded(op term.Op, t syntax.Type, operands ...*term.Term) value {
	result := func(r ieee.Rounding) *term.Term { return term.Rounded(op, r, term.Float(t.Format), operands...) }
	if op != term.OpSignedToFloat {
		f.assumePlainNaN()
	}
	x := result(ieee.NearestEven)
	if f.rounding != nil && !f.quiet {
		for _, r := range roundings[1:] {
			x = term.Ite(term.Eq(f.rounding.Term, term.Num(r.code)), result(r.Rounding), x)
		}
	}
	return floatValue(x)
}
