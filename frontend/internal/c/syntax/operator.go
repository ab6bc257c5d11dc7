package syntax

import (
	"strings"

	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/ctype"
)

// The rules by which operators have types: C11 6.5. What gcc accepts with a warning is accepted.

// value returns e where its value is used: an array or a function becomes a pointer.
func (p *parser) value(e *Expr) *Expr {
	var pointer *Expr
	switch {
	case e.C.Kind == ctype.Array:
		pointer = &Expr{Op: Decay, C: p.PointerTo(e.C.Elem), Args: []*Expr{e}, at: e.at}
	case e.C.Kind != ctype.Function:
		return e
	case e.Op == Deref:
		return e.Args[0]
	default:
		pointer = &Expr{Op: Address, C: p.PointerTo(e.C), Target: e, Func: e.Func, at: e.at}
	}
	p.after(e, pointer).last = e.last
	return pointer
}

// discarded returns e where its value is not used. A name or a string stays as it is.
func (p *parser) discarded(e *Expr) *Expr {
	if e.Op == Name || e.Op == String {
		return e
	}
	return p.value(e)
}

func (p *parser) require(holds bool, op *cpp.Token, operands ...*Expr) {
	if holds {
		return
	}
	for _, e := range operands {
		if e.C.Kind == ctype.Void {
			rejectf(e.first, "%s has no value", e.Brief())
		}
	}
	if len(operands) == 1 {
		rejectf(op, "%s has the type %s, which is not valid here", operands[0].Brief(), operands[0].C)
	}
	rejectf(op, "%s cannot be applied to %s and %s", op.Text, operands[0].C, operands[1].C)
}

func (p *parser) scalar(e *Expr) *Expr {
	e = p.value(e)
	p.require(e.C.IsScalar(), e.first, e)
	return e
}

func (p *parser) integral(e *Expr) *Expr {
	p.require(e.C.IsInteger(), e.first, e)
	return e
}

// converts reports whether a value of type from can be assigned to an object of type to.
func converts(to, from *ctype.Type) bool {
	switch {
	case to.Kind == ctype.Pointer || from.Kind == ctype.Pointer:
		return (to.Kind == ctype.Pointer || to.IsInteger()) && (from.Kind == ctype.Pointer || from.IsInteger())
	case to.Kind == ctype.Vector:
		return from.Kind == ctype.Vector && to.Size() == from.Size()
	}
	return to.IsArithmetic() && from.IsArithmetic() || to.HasFields() && to.Record == from.Record
}

// assignable returns the value of e, which must convert to t.
func (p *parser) assignable(t *ctype.Type, e *Expr) *Expr {
	// The types of a processor's own built-in functions are not known. Their calls are refused where a run reaches them.
	untyped := e.Op == Call && strings.HasPrefix(e.Func.Name, builtInPrefix+"ia32_")
	if e = p.value(e); !converts(t, e.C) && !untyped {
		p.require(e.C.Kind != ctype.Void, e.first, e)
		rejectf(e.first, "%s has the type %s, which does not convert to %s", e.Brief(), e.C, t)
	}
	return e
}

func (p *parser) assign(kind Op, target *Expr, op *cpp.Token, operator string, operand *Expr) *Expr {
	if !target.IsLvalue() || target.C.Kind == ctype.Array || !target.C.IsComplete() {
		rejectf(op, "cannot assign to %s", target.Brief())
	}
	if operand = p.value(operand); operator == "" {
		p.assignable(target.C, operand)
	} else {
		p.require(converts(target.C, p.resultType(op, operator, target, operand)), op, target, operand)
	}
	e := &Expr{Op: kind, C: target.C.Unqualified(), Token: operator, Target: target, Args: []*Expr{operand}, at: op}
	if target.Op == Name {
		e.Var = target.Var
	}
	return p.after(target, e)
}

func (p *parser) operate(op *cpp.Token, operator string, a, b *Expr) *Expr {
	a, b = p.value(a), p.value(b)
	e := &Expr{Op: Binary, C: p.resultType(op, operator, a, b), Token: operator, Args: []*Expr{a, b}, at: op}
	if operator == "&&" || operator == "||" {
		e.Op = Logical
	}
	return p.after(a, e)
}

func (p *parser) resultType(op *cpp.Token, operator string, left, right *Expr) *ctype.Type {
	a, b := left.C, right.C
	numbers, integers := a.IsArithmetic() && b.IsArithmetic(), a.IsInteger() && b.IsInteger()
	if a.Kind == ctype.Vector || b.Kind == ctype.Vector {
		return p.vectorResult(operator, a, b)
	}
	switch operator {
	case "&&", "||":
		p.require(a.IsScalar() && b.IsScalar(), op, left, right)
		return p.Basic(ctype.Int)
	case "==", "!=", "<", "<=", ">", ">=":
		p.require(a.IsScalar() && converts(a, b), op, left, right)
		return p.Basic(ctype.Int)
	case "<<", ">>":
		p.require(integers, op, left, right)
		return p.Promoted(a)
	case "%", "&", "|", "^":
		numbers = integers
	case "+", "-":
		switch {
		case a.Kind == ctype.Pointer && b.IsInteger():
			return a.Unqualified()
		case operator == "+" && a.IsInteger() && b.Kind == ctype.Pointer:
			return b.Unqualified()
		case operator == "-" && a.Kind == ctype.Pointer && b.Kind == ctype.Pointer:
			return p.Basic(p.Word)
		}
	}
	p.require(numbers, op, left, right)
	return p.Common(a, b)
}

func (p *parser) vectorResult(operator string, a, b *ctype.Type) *ctype.Type {
	if a.Kind != ctype.Vector {
		a = b
	}
	if isComparison(operator) {
		return &ctype.Type{Kind: ctype.Vector, Elem: p.Holding(min(8*int(a.Elem.Size()), 64), false), Len: a.Len}
	}
	return a.Unqualified()
}

func isComparison(operator string) bool {
	precedence := cpp.Precedence(operator)
	return precedence == cpp.Precedence("==") || precedence == cpp.Precedence("<")
}

// sign applies one of + - ~ and !.
func (p *parser) sign(op *cpp.Token, a *Expr) *Expr {
	a = p.value(a)
	e := &Expr{Op: Unary, C: p.Promoted(a.C), Token: op.Text, Args: []*Expr{a}}
	if op.Text == "!" {
		e.C = p.Basic(ctype.Int)
		p.scalar(a)
	} else {
		p.require(a.C.Kind == ctype.Vector || a.C.IsArithmetic() && (op.Text != "~" || !a.C.IsFloat()), op, a)
	}
	return p.node(e, op)
}

// deref returns a node that the caller completes.
func (p *parser) deref(op *cpp.Token, a *Expr) *Expr {
	a = p.value(a)
	p.require(a.C.Kind == ctype.Pointer, op, a)
	return &Expr{Op: Deref, C: a.C.Elem, Token: "*", Args: []*Expr{a}, at: op}
}

func (p *parser) address(op *cpp.Token, a *Expr) *Expr {
	if !a.IsLvalue() && a.Op != Function || a.Op == Member && a.Field().BitField {
		rejectf(op, "cannot take the address of %s", a.Brief())
	}
	return p.node(&Expr{Op: Address, C: p.PointerTo(a.C), Token: "&", Target: a, Var: a.Var, Func: a.Func}, op)
}

func (p *parser) element(op *cpp.Token, first, second *Expr) *Expr {
	a, i := p.value(first), p.value(second)
	if a.C.IsInteger() {
		a, i = i, a
	}
	p.require((a.C.Kind == ctype.Pointer && a.C.Elem.Kind != ctype.Function || a.C.Kind == ctype.Vector) && i.C.IsInteger(), op, a, i)
	return p.after(first, &Expr{Op: Index, C: a.C.Elem, Args: []*Expr{a, i}, at: op})
}

func (p *parser) field(t *ctype.Type, name *cpp.Token) *ctype.Field {
	if !t.HasFields() || t.Record.Field(name.Text) == nil {
		rejectf(name, "%s has no member %s", t, name.Text)
	}
	return t.Record.Field(name.Text)
}

func (p *parser) selection(op *cpp.Token, base *Expr, name *cpp.Token) *Expr {
	f := p.field(base.C, name)
	t := f.Type.Qualified(base.C.Qualifiers &^ ctype.Atomic)
	if f.BitField {
		t = t.Narrowed(f.Width)
	}
	return p.after(base, &Expr{Op: Member, C: t, Token: op.Text, Args: []*Expr{base}, at: op, detail: f})
}

func (p *parser) cast(first *cpp.Token, t *ctype.Type, a *Expr) *Expr {
	if t.Kind == ctype.Void {
		a = p.discarded(a)
	} else if a = p.value(a); t.Kind != ctype.Union && t.Kind != ctype.Vector && a.C.Kind != ctype.Vector {
		p.assignable(t, a)
	}
	return p.node(&Expr{Op: Cast, C: t.Unqualified(), Args: []*Expr{a}}, first)
}

// choice builds a conditional, in which yes may be missing.
func (p *parser) choice(op *cpp.Token, cond, yes, no *Expr) *Expr {
	cond, no = p.scalar(cond), p.value(no)
	switch {
	case yes == nil && (cond.Op == Name && !cond.Var.Static && !cond.Var.Volatile || cond.Op == Const): // reading it twice is reading it once
		yes = cond
	case yes == nil:
		return p.after(cond, &Expr{Op: Default, C: p.merged(op, cond, no), Args: []*Expr{cond, no}, at: op})
	case yes.IsNull() && isAssertFail(no):
		return p.expandedAssert(cond, no)
	}
	yes = p.value(yes)
	return p.after(cond, &Expr{Op: Choice, C: p.merged(op, yes, no), Args: []*Expr{cond, yes, no}, at: op})
}

// merged returns the type of a conditional with these branches: C11 6.5.15.
func (p *parser) merged(op *cpp.Token, yes, no *Expr) *ctype.Type {
	a, b := yes.C.Unqualified(), no.C.Unqualified()
	switch {
	case a.IsArithmetic() && b.IsArithmetic():
		return p.Common(a, b)
	case a.Kind == ctype.Void || b.Kind == ctype.Void:
		return p.Basic(ctype.Void)
	}
	p.require(converts(a, b), op, yes, no)
	switch {
	case b.Kind != ctype.Pointer || a.Kind == ctype.Pointer && p.isNullPointer(no):
		return a
	case a.Kind != ctype.Pointer || p.isNullPointer(yes):
		return b
	}
	elem := p.Basic(ctype.Void)
	if p.Compatible(a.Elem.Unqualified(), b.Elem.Unqualified()) {
		elem = ctype.Composite(a.Elem, b.Elem)
	}
	return p.PointerTo(elem.Qualified(a.Elem.Qualifiers | b.Elem.Qualifiers))
}

func (p *parser) isNullPointer(e *Expr) bool {
	if e.Op != Cast || e.C.Elem.Kind != ctype.Void || e.C.Elem.Qualifiers != 0 {
		return false
	}
	v, known := p.fold(e.Args[0])
	return known && v.IsZero()
}
