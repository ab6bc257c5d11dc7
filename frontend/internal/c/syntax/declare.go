package syntax

import (
	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/ctype"
)

// external reads what stands at file scope.
func (p *parser) external() {
	switch {
	case p.accept(";") || p.accept("__extension__"):
	case p.is("asm"):
		rejectf(p.token, "assembler statements are not supported outside functions")
	case !p.startsDeclaration(p.token) && p.token.Kind != cpp.Identifier && !p.is("*") && !p.is("(") && !p.is("["):
		p.unexpected("a declaration")
	default:
		p.requirements = p.takeRequirements()
		p.declaration()
		p.dropRequirements()
	}
}

// declaration reads one, or the definition of a function. It returns a statement for each variable and each variable length.
func (p *parser) declaration() (list []*Stmt) {
	if p.staticAssertion() {
		return nil
	}
	mark := len(p.measures)
	s := p.specifiers()
	for first, more := true, !p.is(";"); more; first, more = false, p.accept(",") {
		d := p.declarator(&s)
		if d.name == nil {
			p.unexpected("a name")
		}
		if list = append(list, p.takeMeasures(mark)...); d.weak {
			p.weak = append(p.weak, d.name.Text)
		}
		switch {
		case s.storage == "typedef":
			p.typedef(&d)
		case d.typ.Kind != ctype.Function:
			start := d.name
			if first {
				start = s.first
			}
			list = append(list, &Stmt{Kind: Declare, Pos: start.Pos(), Var: p.variable(&s, &d)})
		case first && d.nearest.parameters != nil && (p.is("{") || !d.nearest.prototyped && d.nearest.vars != nil && p.startsDeclaration(p.token)):
			p.define(&s, &d)
			return nil
		default:
			p.function(&s, &d, false)
		}
	}
	p.expect(";")
	return append(list, p.takeMeasures(mark)...)
}

func (p *parser) staticAssertion() bool {
	at := p.token
	if !p.accept("_Static_assert") {
		return false
	}
	p.expect("(")
	cond := p.conditional()
	why := cond.String()
	if p.accept(",") {
		why = p.stringLiteral().Token
	}
	if p.constant(cond, "a static assertion").IsZero() {
		rejectf(at, "static assertion failed: %s", why)
	}
	p.expect(")")
	p.expect(";")
	return true
}

func (p *parser) typedef(d *declarator) {
	t := d.typ
	if d.aligned > 0 {
		t = t.Aligned(d.lastAligned)
	}
	if d.transparent && t.Kind == ctype.Union {
		t.Record.Transparent = true
	}
	if old := p.here(d.name.Text); old == nil || old.meaning != typeName || !p.Compatible(old.typ, t) {
		p.introduce(d.name, symbol{meaning: typeName, typ: t})
	}
}

func newVar(name string, at *cpp.Token, t *ctype.Type) *Var {
	v := &Var{Name: name, Pos: at.Pos()}
	v.setType(t)
	return v
}

func (v *Var) setType(t *ctype.Type) {
	v.C, v.Type, v.Volatile, v.Atomic = t, TypeOf(t), t.Qualifiers&ctype.Volatile != 0, t.Qualifiers&ctype.Atomic != 0
	if t.Kind == ctype.Void {
		v.Type.family = other
	}
}

// local declares a variable without linkage.
func (p *parser) local(name *cpp.Token, t *ctype.Type) *Var {
	v := newVar(name.Text, name, t)
	v.Func = p.fn
	p.introduce(name, symbol{meaning: variable, v: v})
	return v
}

// variable declares one, and reads its initialiser.
func (p *parser) variable(s *specifiers, d *declarator) (v *Var) {
	var inferred *Expr
	if d.label != nil {
		rejectf(d.name, "assembler names are not supported: %s", d.name.Text)
	}
	if s.inferred {
		p.expect("=")
		inferred = p.value(p.assignment())
		d.typ = inferred.C.Unqualified().Qualified(s.typ.Qualifiers)
	}
	if s.storage == "extern" || p.level() == fileLevel {
		v = p.linkedVariable(d)
		v.internal = v.internal || s.storage == "static"
	} else if v = p.local(d.name, d.typ); s.storage == "static" {
		v.Static, p.unit.Globals = true, append(p.unit.Globals, v)
	}
	v.PerThread, v.Align = v.PerThread || s.perThread, max(v.Align, d.aligned)
	initialised := s.inferred || p.accept("=")
	if s.storage != "extern" || initialised {
		v.Extern, v.Pos = false, d.name.Pos()
	}
	if initialised {
		if v.Init != nil {
			rejectf(d.name, "%s is initialised twice", v.Name)
		}
		v.Init = p.initialiser(v.C, d.name, inferred)
		if v.C.Kind == ctype.Array {
			v.setType(v.Init.C)
		}
	}
	if s.storage != "extern" && p.level() > fileLevel && !v.C.IsComplete() {
		rejectf(d.name, "%s has the incomplete type %s", v.Name, v.C)
	}
	return v
}

// earlier returns the symbol with linkage that d declares again, or nil if d is the first or replaces a built-in one.
func (p *parser) earlier(d *declarator, agrees func(*symbol) bool) *symbol {
	old := p.linked[d.name.Text]
	if old != nil && agrees(old) {
		return old
	}
	if old != nil && !old.builtIn && !d.name.In.BuiltIn {
		rejectf(d.name, "%s has been declared with another type than %s", d.name.Text, d.typ)
	}
	return nil
}

// link makes a symbol with linkage visible.
func (p *parser) link(name *cpp.Token, sym symbol) {
	if old := p.here(name.Text); old == nil || old.meaning != sym.meaning || old.v != sym.v || old.f != sym.f {
		if bound := p.introduce(name, sym); p.visible[name.Text] == bound {
			p.linked[name.Text] = bound
		}
	}
}

// linkedVariable returns the one Var of all declarations that denote the same object.
func (p *parser) linkedVariable(d *declarator) (v *Var) {
	if old := p.earlier(d, func(old *symbol) bool { return old.v != nil && p.Compatible(old.v.C, d.typ) }); old != nil {
		v = old.v
		v.setType(ctype.Composite(v.C, d.typ))
	} else {
		v = newVar(d.name.Text, d.name, d.typ)
		v.Static, v.Extern, v.builtIn, p.unit.Globals = true, true, true, append(p.unit.Globals, v)
	}
	v.builtIn = v.builtIn && d.name.In.Library
	p.link(d.name, symbol{meaning: variable, v: v})
	return v
}

// finish does what must wait for the end of the unit.
func (p *parser) finish() {
	for _, v := range p.unit.Globals {
		if v.C.Kind == ctype.Array && !v.C.IsComplete() && !v.Extern { // C11 6.9.2
			v.setType(ctype.ArrayOf(v.C.Elem, 1))
		} else {
			v.setType(v.C) // an enum may have been completed
		}
	}
	for _, name := range p.weak {
		if sym := p.linked[name]; sym != nil && sym.f != nil {
			sym.f.weak, sym.f.Optional = true, sym.f.Body == nil
		} else if sym != nil && sym.v != nil {
			sym.v.weak, sym.v.Optional = true, sym.v.Extern
		}
	}
	for _, r := range p.renamed {
		p.rename(r)
	}
}
