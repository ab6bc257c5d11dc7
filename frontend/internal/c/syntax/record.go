package syntax

import (
	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/logic/num"
)

// tagged reads a struct, union or enum specifier.
func (p *parser) tagged() *ctype.Type {
	keyword := p.take()
	kind := map[string]ctype.Kind{"struct": ctype.Struct, "union": ctype.Union, "enum": ctype.Enum}[keyword.Text]
	var a attributes
	p.attributes(&a)
	t := &ctype.Type{Kind: kind, Record: &ctype.Record{Standard: keyword.In.Library}}
	if !p.is("{") {
		t = p.tag(p.identifier(), t)
	}
	if !p.accept("{") {
		return t
	}
	if kind == ctype.Enum {
		p.enumerators(t, a, keyword)
		return t
	}
	fields := p.members(kind)
	packing := ctype.Packing{Most: p.pack}
	p.attributes(&a)
	packing.Packed, packing.Align, t.Record.Transparent = a.packed, a.lastAligned, a.transparent
	if t.Record.Complete {
		rejectf(keyword, "%s is defined twice", t)
	}
	if !p.Define(t, fields, packing) {
		rejectf(keyword, "%s is too large", t)
	}
	return t
}

// tag returns the type that a tag denotes, which is fresh if this declares it.
func (p *parser) tag(name *cpp.Token, fresh *ctype.Type) *ctype.Type {
	key := tagPrefix + name.Text
	sym := p.visible[key]
	if p.is("{") || p.is(";") {
		sym = p.here(key)
	}
	if sym == nil || sym.builtIn && !name.In.BuiltIn && p.is("{") && sym.typ.Record.Complete {
		fresh.Record.Tag = name.Text
		sym = p.bind(symbol{name: key, meaning: tag, typ: fresh, builtIn: name.In.BuiltIn})
	}
	if sym.typ.Kind != fresh.Kind {
		rejectf(name, "%s is already the tag of %s", name.Text, sym.typ)
	}
	return sym.typ
}

// members reads up to the closing brace, and that too.
func (p *parser) members(kind ctype.Kind) (fields []*ctype.Field) {
	names := map[string]bool{}
	add := func(f *ctype.Field, at *cpp.Token) {
		if n := len(fields); n > 0 && !fields[n-1].Type.IsComplete() || kind == ctype.Union && !f.Type.IsComplete() {
			rejectf(at, "an array of no stated length must be the last member of a struct")
		}
		if f.Name != "" && names[f.Name] {
			rejectf(at, "the member %s is declared twice", f.Name)
		}
		names[f.Name], fields = true, append(fields, f)
	}
	for !p.accept("}") {
		if p.accept(";") || p.accept("__extension__") || p.staticAssertion() {
			continue
		}
		if !p.startsType(p.token) {
			if p.token.Kind == cpp.Identifier {
				rejectf(p.token, "unexpected %s; if %s is a type, its declaration is missing", p.token.Describe(), p.token.Text)
			}
			p.unexpected("a member or '}'")
		}
		s := p.specifiers()
		if p.is(";") {
			// Only a definition without a tag is an anonymous member: the name of a typedef declares nothing.
			if s.typ.HasFields() && s.typ.Record.Tag == "" && !p.isTypeName(p.previous()) {
				add(&ctype.Field{Type: s.typ, Packed: s.packed, Align: s.aligned}, s.first)
			}
			continue
		}
		for more := true; more; more = p.accept(",") {
			at := p.token
			add(p.member(&s), at)
		}
		if !p.is("}") {
			p.expect(";")
		}
	}
	return fields
}

func (p *parser) member(s *specifiers) *ctype.Field {
	at, d := p.token, p.declarator(s)
	f := &ctype.Field{Type: d.typ}
	if d.name != nil {
		f.Name = d.name.Text
	}
	if f.BitField = p.accept(":"); f.BitField {
		width := p.count("the width of a bit-field")
		if p.attributes(&d.attributes); d.mode != nil {
			f.Type = p.withMode(f.Type, d.mode)
		}
		if !f.Type.IsInteger() || width > int64(f.Type.Bits()) || width == 0 && d.name != nil {
			rejectf(at, "a bit-field of type %s cannot have %d bits", f.Type, width)
		}
		f.Width = int(width)
	} else if d.name == nil {
		p.unexpected("the name of a member")
	}
	if !f.Type.IsComplete() && f.Type.Kind != ctype.Array {
		rejectf(at, "the member %s has the incomplete type %s", f.Name, f.Type)
	}
	f.Packed, f.Align = d.packed, d.aligned
	return f
}

// enumerators reads up to the closing brace and its attributes, and completes t.
// As in gcc, an enumerator is an int if it fits, and the enum is unsigned unless one is negative.
func (p *parser) enumerators(t *ctype.Type, a attributes, keyword *cpp.Token) {
	var wide []*symbol
	var next, lo, hi num.Int
	typ := p.Basic(ctype.Int)
	for more := true; more; more = p.accept(",") && !p.is("}") {
		name := p.identifier()
		if p.attributes(&attributes{}); p.accept("=") {
			e := p.conditional()
			next, typ = p.constant(e, "the value of an enumerator"), p.Promoted(e.C)
		} else if !TypeOf(typ).Holds(next) {
			rejectf(name, "the value of the enumerator %s overflows", name.Text)
		}
		fits := TypeOf(p.Basic(ctype.Int)).Holds(next)
		if fits {
			typ = p.Basic(ctype.Int)
		}
		if sym := p.introduce(name, symbol{meaning: enumerator, typ: typ, value: next}); !fits {
			wide = append(wide, sym)
		}
		lo, hi, next = num.Min(lo, next), num.Max(hi, next), next.Add(num.Of(1))
	}
	p.expect("}")
	p.attributes(&a)
	bits, unsigned := hi.BitLen(), lo.Sign() >= 0
	if !unsigned {
		bits = 1 + max(bits, lo.Add(num.Of(1)).BitLen())
	}
	if bits > p.Basic(ctype.LongLong).Bits() || t.Record.Complete {
		rejectf(keyword, "%s is defined twice, or its values fit no integer type", t)
	}
	if !a.packed && !p.ShortEnums {
		bits = max(bits, p.Basic(ctype.Int).Bits())
	}
	base := p.Holding(bits, unsigned)
	if a.mode != nil {
		base = p.withMode(base, a.mode)
	}
	t.Record.Enumerate(base)
	for _, sym := range wide {
		sym.typ = t
	}
}
