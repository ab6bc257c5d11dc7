package syntax

import (
	"math/big"

	"bicorn/frontend/internal/c/ctype"
	"bicorn/logic/num"
)

// constant returns the value of an integer constant expression, which serves as what.
func (p *parser) constant(e *Expr, what string) num.Int {
	v, known := p.fold(e)
	if !known {
		rejectf(e.first, "%s must be an integer constant, and %s is none or is undefined", what, e.Brief())
	}
	return v
}

// natural is constant for a size or an index.
func (p *parser) natural(e *Expr, what string) int64 {
	v := p.constant(e, what)
	n, small := v.Int64()
	if !small || n < 0 {
		rejectf(e.first, "%s cannot be %s", what, v)
	}
	return n
}

// count reads a natural.
func (p *parser) count(what string) int64 { return p.natural(p.conditional(), what) }

// fold returns the value of e, if it is an integer that gcc computes as it compiles. Signed results wrap, as they do there.
func (p *parser) fold(e *Expr) (num.Int, bool) {
	if !e.C.IsInteger() {
		return num.Int{}, false
	}
	v, known := p.compute(e)
	return wrap(v, TypeOf(e.C)), known
}

func wrap(v num.Int, t Type) num.Int {
	if t.IsBool() {
		return num.OfBool(!v.IsZero())
	}
	lo, _ := t.Bounds()
	return v.Sub(lo).Mod(power(t.Bits)).Add(lo)
}

func (p *parser) compute(e *Expr) (v num.Int, known bool) {
	switch e.Op {
	case Const:
		return e.Value, true
	case Cast:
		return p.converted(e.Args[0], TypeOf(e.C))
	case Unary:
		if e.Token == "!" {
			holds, known := p.truth(e.Args[0])
			return num.OfBool(!holds), known
		}
		v, known = p.fold(e.Args[0])
		return map[string]num.Int{"+": v, "-": v.Neg(), "~": v.Neg().Sub(num.Of(1))}[e.Token], known
	case Logical:
		holds, known := p.truth(e.Args[0])
		if known && holds == (e.Token == "&&") {
			holds, known = p.truth(e.Args[1])
		}
		return num.OfBool(holds), known
	case Choice, Default:
		if branch := p.chosen(e); branch != nil {
			return p.fold(branch)
		}
	case Binary:
		return p.computeBinary(e.Token, e.Args[0], e.Args[1])
	case Call:
		if e.Func.Name == "__builtin_expect" && len(e.Args) > 0 {
			return p.fold(e.Args[0])
		}
	}
	return v, false
}

// chosen returns the branch that a conditional takes, or nil if that is not known.
func (p *parser) chosen(e *Expr) *Expr {
	switch holds, known := p.truth(e.Args[0]); {
	case !known:
		return nil
	case holds:
		return e.Args[len(e.Args)-2]
	}
	return e.Args[len(e.Args)-1]
}

func (p *parser) truth(e *Expr) (holds, known bool) {
	v, known := p.converted(e, Bool())
	return !v.IsZero(), known
}

// converted returns the value of a scalar, ready to wrap into t.
func (p *parser) converted(e *Expr, t Type) (num.Int, bool) {
	if e.C.Kind == ctype.Pointer {
		return p.foldPointer(e)
	}
	if e.C.IsInteger() {
		return p.fold(e)
	}
	x := p.foldReal(e, e.C)
	if x == nil || t.IsBool() {
		return num.OfBool(x != nil && x.Sign() != 0), x != nil
	}
	if x.MantExp(nil) > int(t.Bits) {
		return num.Int{}, false
	}
	whole, _ := x.Int(nil)
	return num.OfBig(whole), t.Holds(num.OfBig(whole))
}

func (p *parser) computeBinary(op string, left, right *Expr) (num.Int, bool) {
	if left.C.Kind == ctype.Pointer && right.C.Kind == ctype.Pointer && op == "-" {
		a, known := p.foldPointer(left)
		b, alsoKnown := p.foldPointer(right)
		return a.Sub(b).Quo(num.Of(max(left.C.Elem.Size(), 1))), known && alsoKnown && !left.C.Elem.IsVariable()
	}
	if !left.C.IsArithmetic() || !right.C.IsArithmetic() {
		return num.Int{}, false
	}
	common := p.Common(left.C, right.C)
	if !common.IsInteger() {
		if a, b := p.foldReal(left, common), p.foldReal(right, common); a != nil && b != nil {
			return compare(op, a.Cmp(b)), true
		}
		return num.Int{}, false
	}
	a, known := p.fold(left)
	b, alsoKnown := p.fold(right)
	if !known || !alsoKnown {
		return a, false
	}
	if op == "<<" || op == ">>" {
		n, small := b.Int64()
		if !small || n < 0 || n >= int64(p.Promoted(left.C).Bits()) {
			return a, false
		} else if op == "<<" {
			return a.Mul(power(uint(n))), true
		}
		return a.Div(power(uint(n))), true
	}
	switch a, b = wrap(a, TypeOf(common)), wrap(b, TypeOf(common)); {
	case isComparison(op):
		return compare(op, a.Cmp(b)), true
	case (op == "/" || op == "%") && b.IsZero():
		return a, false
	}
	return integerOperators[op](a, b), true
}

var integerOperators = map[string]func(a, b num.Int) num.Int{
	"+": num.Int.Add, "-": num.Int.Sub, "*": num.Int.Mul, "/": num.Int.Quo, "%": num.Int.Rem, "&": num.Int.And, "|": num.Int.Or, "^": num.Int.Xor,
}

func compare(op string, order int) num.Int {
	return num.OfBool(map[string]bool{"<": order < 0, "<=": order <= 0, ">": order > 0, ">=": order >= 0, "==": order == 0, "!=": order != 0}[op])
}

// foldReal returns the finite value of e as the floating type t, or nil.
func (p *parser) foldReal(e *Expr, t *ctype.Type) (x *big.Float) {
	switch {
	case !t.IsFloat() || !e.C.IsFloat() && !e.C.IsInteger():
	case e.C.IsInteger():
		if v, known := p.fold(e); known {
			x = new(big.Float).SetInt(v.Big())
		}
	case e.Op == Float:
		x = e.Real()
	case e.Op == Cast || e.Op == Unary:
		if x = p.foldReal(e.Args[0], e.C); x != nil && e.Token == "-" {
			x.Neg(x)
		}
	case e.Op == Choice && p.chosen(e) != nil:
		x = p.foldReal(p.chosen(e), e.C)
	case e.Op == Binary:
		if a, b := p.foldReal(e.Args[0], e.C), p.foldReal(e.Args[1], e.C); a != nil && b != nil && (e.Token != "/" || b.Sign() != 0) {
			x = rounded(map[string]func(a, b *big.Float) *big.Float{"+": a.Add, "-": a.Sub, "*": a.Mul, "/": a.Quo}[e.Token](a, b), e.C)
		}
	}
	return rounded(x, t)
}

// rounded returns a copy of x in the precision of t, or nil if x is that or is outside the normal numbers of t.
func rounded(x *big.Float, t *ctype.Type) *big.Float {
	if x == nil || x.IsInf() {
		return nil
	}
	x = new(big.Float).SetPrec(t.Precision()).Set(x)
	most := t.MaxExponent()
	if exponent := x.MantExp(nil); exponent > most || exponent < 3-most {
		return nil
	}
	return x
}

// foldPointer returns the address in a pointer that is computed from integers alone, as in the usual offsetof.
func (p *parser) foldPointer(e *Expr) (num.Int, bool) {
	switch e.Op {
	case Cast:
		v, known := p.converted(e.Args[0], TypeOf(p.SizeT()))
		return wrap(v, TypeOf(p.SizeT())), known
	case Address:
		return p.foldPlace(e.Target)
	case Decay:
		return p.foldPlace(e.Args[0])
	}
	return num.Int{}, false
}

func (p *parser) foldPlace(e *Expr) (v num.Int, known bool) {
	switch e.Op {
	case Deref:
		return p.foldPointer(e.Args[0])
	case Member:
		v, known = p.foldPlace(e.Args[0])
		return v.Add(num.Of(e.Field().Offset)), known && !e.Args[0].C.IsVariable()
	case Index:
		if i, constant := p.fold(e.Args[1]); constant && e.Args[0].C.Kind == ctype.Pointer && !e.C.IsVariable() {
			v, known = p.foldPointer(e.Args[0])
			return v.Add(i.Mul(num.Of(e.C.Size()))), known
		}
	}
	return v, false
}
