package ctype

import "slices"

// Promoted returns t after the integer promotions: C11 6.3.1.1. A bit-field wider than int keeps its width, as in gcc.
func (m *Target) Promoted(t *Type) *Type {
	if !t.IsInteger() {
		return t.Unqualified()
	}
	base, bits := t.Base(), m.Basic(Int).Bits()
	switch {
	case t.Bits() < bits:
		return m.Basic(Int)
	case t.Width == bits || base.Kind < Int:
		return m.Integer(Int, base.Unsigned)
	}
	return m.Integer(base.Kind, base.Unsigned).Narrowed(t.Bits())
}

// Argument returns the type in which a value of t is passed where no parameter is declared.
func (m *Target) Argument(t *Type) *Type {
	if t.Kind == Float && t.Variant == "" {
		return m.Basic(Double)
	}
	return m.Promoted(t)
}

// Common returns the type in which the usual arithmetic conversions make a and b meet: C11 6.3.1.8.
func (m *Target) Common(a, b *Type) *Type {
	if a.Kind == Complex || b.Kind == Complex {
		return &Type{Kind: Complex, Elem: m.Common(a.Real(), b.Real())}
	}
	a, b = m.Promoted(a), m.Promoted(b)
	switch {
	case a.IsInteger() && b.IsInteger() && a.Bits() != b.Bits():
		if a.Bits() > b.Bits() {
			return a
		}
		return b
	case a.IsInteger() && b.IsInteger():
		return m.Integer(max(a.Kind, b.Kind), a.Unsigned || b.Unsigned).Narrowed(a.Bits())
	case a.Kind > b.Kind || a.Kind == b.Kind && b.Variant == "":
		return a
	}
	return b
}

// Real returns the type of the parts of a complex type, and any other type as it is.
func (t *Type) Real() *Type {
	if t.Kind == Complex {
		return t.Elem
	}
	return t
}

// Compatible reports whether a and b are the same type to C: C11 6.2.7.
func (m *Target) Compatible(a, b *Type) bool {
	switch {
	case a == b:
		return true
	case a.Qualifiers != b.Qualifiers || a.Width != b.Width:
		return false
	case a.Kind == b.Kind && a.Record != nil:
		return a.Record == b.Record
	}
	if a, b = a.Base(), b.Base(); a.Kind != b.Kind || a.Unsigned != b.Unsigned || a.Variant != b.Variant {
		return false
	}
	switch a.Kind {
	case Function:
		return m.Compatible(a.Elem.Unqualified(), b.Elem.Unqualified()) && m.compatibleParams(a, b)
	case Array, Vector:
		return (a.Len == b.Len || a.Len < 0 || b.Len < 0) && m.Compatible(a.Elem, b.Elem)
	}
	return a.Elem == nil || m.Compatible(a.Elem, b.Elem)
}

func (m *Target) compatibleParams(a, b *Type) bool {
	if !a.Prototyped {
		a, b = b, a
	}
	if !b.Prototyped {
		return !a.Variadic && !slices.ContainsFunc(a.Params, func(p *Type) bool { return !m.Compatible(p, m.Argument(p)) })
	}
	return a.Variadic == b.Variadic && slices.EqualFunc(a.Params, b.Params, func(p, q *Type) bool {
		return m.Compatible(p, q) || p.Kind == Union && p.Record.Transparent || q.Kind == Union && q.Record.Transparent
	})
}

// Composite returns what two compatible types say together.
func Composite(a, b *Type) *Type {
	if a == b || a.Elem == nil || b.Elem == nil {
		return a
	}
	t := *a
	if a.Kind == Array && a.Len < 0 && b.IsComplete() || a.Kind == Function && !a.Prototyped {
		t = *b
	}
	t.Elem = Composite(a.Elem, b.Elem)
	return &t
}
