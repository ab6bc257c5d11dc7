package c

import (
	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

func pointerValue(p cfg.Pointer) value {
	return value{term: p.Offset, object: p.Object, typ: syntax.Pointer()}
}

// pointer returns a pointer, or where a struct or a union lies. A stand-in for what was refused is null.
func (v value) pointer() cfg.Pointer {
	if v.object == nil {
		return cfg.Pointer{Object: term.Num(0), Offset: term.Num(0)}
	}
	return cfg.Pointer{Object: v.object, Offset: v.term}
}

func (f *function) pointer(e *syntax.Expr) cfg.Pointer { return f.value(e).pointer() }

func moved(p cfg.Pointer, by *term.Term) cfg.Pointer {
	return cfg.Pointer{Object: p.Object, Offset: term.Add(p.Offset, by)}
}

func isNull(p cfg.Pointer) *term.Term {
	return term.And(term.Eq(p.Object, term.Num(0)), term.Eq(p.Offset, term.Num(0)))
}

// cast returns v as a value of type t, for the expression e.
func (f *function) cast(e *syntax.Expr, v value, t syntax.Type) value {
	f.floats = f.floats || t.IsFloat()
	switch from := v.typ; {
	case from.IsInteger() && t.IsInteger():
		return f.convert(v, t)
	case from == t:
		return v
	case !from.IsScalar() || !t.IsScalar() || from.IsFloat() && t.IsPointer() || from.IsPointer() && t.IsFloat():
		f.unsupported(e, f.File.Rejectf(e.Pos, "this conversion of %s is not supported", e.Brief()))
		return held(f.temporary(t), t)
	case t.IsBool():
		return f.convert(truth(f.holds(v)), t)
	case from.IsFloat() || t.IsFloat():
		return f.castFloat(e, v, t)
	case from.IsPointer():
		return f.convert(f.addressOf(e, v), t)
	}
	address := f.exact(f.convert(v, f.sizeType())).term
	if address.IsConst() {
		return value{term: address, object: term.Num(0), typ: t}
	}
	found := f.temporary(t)
	f.operateOn(e, found, &cfg.Mem{Op: cfg.Locate, Value: cfg.Pointer{Offset: address}}, found.Name+" := "+e.Brief())
	return held(found, t)
}

// addressOf returns a pointer as a size_t. gcc extends its sign on the way to a wider type.
func (f *function) addressOf(e *syntax.Expr, p value) value {
	signed := syntax.Type{Bits: f.sizeType().Bits}
	if p.object.Is(0) && p.term.IsConst() {
		return constant(p.term.Val, signed)
	}
	address := f.temporary(f.sizeType())
	f.exposes = true
	f.operateOn(e, address, &cfg.Mem{Op: cfg.AddressOf, At: p.pointer()}, address.Name+" := "+e.Brief())
	return f.convert(held(address, f.sizeType()), signed)
}

// valueAs lowers e and converts it to t. A block that has just been allocated takes its type from that.
func (f *function) valueAs(e *syntax.Expr, t *ctype.Type) value {
	defer f.foldRounding(e)()
	v := f.cast(e, f.value(e), syntax.TypeOf(t))
	if s := f.untyped[v.object]; s != nil && s.Type == nil && t.Kind == ctype.Pointer {
		s.Type = f.layout(t.Elem)
	}
	return v
}

// keepingPointer returns e without the casts that take a pointer to an integer as wide.
func (l *lowering) keepingPointer(e *syntax.Expr) *syntax.Expr {
	inner := e
	for inner.Op == syntax.Cast && inner.Type.Bits == uint(l.PointerBits) {
		inner = inner.Args[0]
	}
	if inner.Type.IsPointer() {
		return inner
	}
	return e
}

// nullTest returns the operands of a binary e. Where it compares the address of a pointer with 0, they are the pointer and null.
func (l *lowering) nullTest(e *syntax.Expr) []*syntax.Expr {
	if (e.Token == "==" || e.Token == "!=") && (e.Args[0].IsNull() || e.Args[1].IsNull()) && !e.Args[0].Type.IsFloat() && !e.Args[1].Type.IsFloat() {
		return []*syntax.Expr{l.keepingPointer(e.Args[0]), l.keepingPointer(e.Args[1])}
	}
	return e.Args
}

// index returns the exact number of elements that v moves a pointer by. A constant beyond ptrdiff_t moves it back, as on the
// machine: that is how generated code, such as CIL's, subtracts.
func (l *lowering) index(v value) value {
	if v = l.exact(v); v.term.IsConst() && v.typ.Unsigned && v.term.Val.BitLen() == int(l.PointerBits) {
		return l.exact(l.convert(v, syntax.Type{Bits: uint(l.PointerBits)}))
	}
	return v
}

// operatePointers is operate where an operand is a pointer.
func (f *function) operatePointers(e *syntax.Expr, a, b value) value {
	if e.Type.IsPointer() {
		if b.typ.IsPointer() {
			a, b = b, a
		}
		by := term.Mul(f.index(b).term, f.sizeOf(e.C.Elem))
		if e.Token == "-" {
			by = term.Neg(by)
		}
		return pointerValue(moved(a.pointer(), by))
	}
	p, q := f.cast(e, a, syntax.Pointer()).pointer(), f.cast(e, b, syntax.Pointer()).pointer()
	together := term.Eq(p.Object, q.Object)
	if (e.Token == "==" || e.Token == "!=") && together != term.True && !p.Object.Is(0) && !q.Object.Is(0) && !f.quiet && f.caller == nil {
		f.assumption("pointers are equal only within one object, even if one is past its end, dangling or uninitialised")
	}
	switch equal := term.And(together, term.Eq(p.Offset, q.Offset)); {
	case e.Token == "==":
		return truth(equal)
	case e.Token == "!=":
		return truth(term.Not(equal))
	case e.Token != "-" && (p.Object.Is(0) || q.Object.Is(0)): // as in p > 0, which only an address can answer
		unsigned := func(p cfg.Pointer) *term.Term { return f.exact(f.cast(e, pointerValue(p), f.sizeType())).term }
		return truth(compare(e.Token, unsigned(p), unsigned(q)))
	}
	if f.demand(cfg.SameObject, e, together, nil); e.Token != "-" {
		return truth(compare(e.Token, p.Offset, q.Offset))
	}
	if e.Op != syntax.Binary {
		return f.refusef(e.Pos, "%s is not supported", e.Brief())
	}
	return anyOf(term.Quo(term.Sub(p.Offset, q.Offset), f.sizeOf(e.Args[0].C.Elem)), e.Type)
}
