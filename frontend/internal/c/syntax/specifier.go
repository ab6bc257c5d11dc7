package syntax

import (
	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/ctype"
)

// specifiers is what a declaration says before its declarators.
type specifiers struct {
	attributes
	first             *cpp.Token
	typ               *ctype.Type
	storage           string // typedef, extern, static, auto, register or empty
	perThread, inline bool
	abstract          bool // a declarator after them need not have a name
	inferred          bool // by __auto_type, so that typ has only the qualifiers
}

func qualifier(t *cpp.Token) ctype.Qualifiers {
	switch t.Text {
	case "const":
		return ctype.Const
	case "volatile":
		return ctype.Volatile
	case "restrict":
		return ctype.Restrict
	case "_Atomic":
		return ctype.Atomic
	}
	return 0
}

// startsType reports whether a type name can start with t.
func (p *parser) startsType(t *cpp.Token) bool {
	switch t.Text {
	case "void", "_Bool", "char", "short", "int", "long", "__int128", "float", "double", "signed", "unsigned", "_Complex",
		"struct", "union", "enum", "typeof", "__auto_type", "__attribute__", "_Alignas":
		return true
	}
	return qualifier(t) != 0 || p.isTypeName(t)
}

// startsDeclaration reports whether one can start with t.
func (p *parser) startsDeclaration(t *cpp.Token) bool {
	switch t.Text {
	case "typedef", "extern", "static", "auto", "register", "_Thread_local", "inline", "_Noreturn", "_Static_assert":
		return true
	}
	return p.startsType(t)
}

// basicWords collects the keywords that spell a basic type.
type basicWords struct {
	base                               string // void, _Bool, char, int, __int128, float or double
	longs                              int
	short, signed, unsigned, isComplex bool
}

// specifiers reads any number of them. With no type among them the type is int.
func (p *parser) specifiers() specifiers {
	p.nest()
	s := specifiers{first: p.token}
	var words basicWords
	var qualifiers ctype.Qualifiers
	for p.qualifiers(&qualifiers, &s.attributes); p.specifier(&s, &words); {
		p.qualifiers(&qualifiers, &s.attributes)
	}
	switch {
	case s.typ == nil:
		s.typ = p.basicType(words, s.first)
	case words == basicWords{isComplex: true} && s.typ.IsFloat():
		s.typ = &ctype.Type{Kind: ctype.Complex, Elem: s.typ}
	case words != basicWords{}:
		rejectf(s.first, "the declaration names two types")
	}
	s.typ = s.typ.Qualified(qualifiers)
	p.depth--
	return s
}

// qualifiers reads any number of them, and of attributes.
func (p *parser) qualifiers(q *ctype.Qualifiers, a *attributes) {
	for p.attributes(a); qualifier(p.token) != 0 && !p.startsAtomicType(); p.attributes(a) {
		*q |= qualifier(p.take())
	}
}

func (p *parser) startsAtomicType() bool { return p.is("_Atomic") && p.ahead(1).Text == "(" }

// specifier reads one that is no qualifier or attribute, and reports whether there was any.
func (p *parser) specifier(s *specifiers, words *basicWords) bool {
	switch t := p.token; t.Text {
	case "typedef", "extern", "static", "auto", "register":
		if s.storage != "" {
			rejectf(t, "the declaration has two storage classes")
		}
		s.storage = t.Text
	case "_Thread_local":
		s.perThread = true
	case "_Noreturn":
		s.noReturn = true
	case "__auto_type":
		s.inferred = true
	case "inline":
		s.inline = true
	case "__extension__":
	case "void", "_Bool", "char", "int", "__int128", "float", "double":
		if words.base != "" {
			rejectf(t, "the declaration names two types")
		}
		words.base = t.Text
	case "long":
		words.longs++
	case "short":
		words.short = true
	case "signed":
		words.signed = true
	case "unsigned":
		words.unsigned = true
	case "_Complex":
		words.isComplex = true
	case "_Alignas":
		p.take()
		s.aligned = max(s.aligned, p.alignas())
		return true
	default:
		named := p.namedType(s.typ == nil && !s.inferred && (*words == basicWords{} || *words == basicWords{isComplex: true}))
		if named != nil && s.typ != nil {
			rejectf(t, "the declaration names two types; a ';' may be missing")
		} else if named != nil {
			s.typ = named
		}
		return named != nil
	}
	p.take()
	return true
}

// namedType reads a specifier that gives a whole type, or returns nil.
func (p *parser) namedType(admitsTypedef bool) *ctype.Type {
	switch {
	case p.is("struct") || p.is("union") || p.is("enum"):
		return p.tagged()
	case p.startsAtomicType():
		p.take()
		return p.enclosedType().Qualified(ctype.Atomic)
	case p.accept("typeof"):
		if p.startsType(p.ahead(1)) {
			return p.enclosedType()
		}
		p.expect("(")
		e := p.expression()
		p.expect(")")
		if e.C.IsVariablyModified() { // only then is it evaluated
			p.measures = append(p.measures, &Stmt{Kind: Measure, Pos: e.Pos, Expr: p.value(e)})
		}
		return e.C
	case admitsTypedef && p.isTypeName(p.token):
		return p.lookUp(p.take().Text).typ
	}
	return nil
}

func (p *parser) basicType(w basicWords, at *cpp.Token) *ctype.Type {
	if w == (basicWords{isComplex: true}) {
		w.base = "double"
	}
	var kind ctype.Kind
	valid := !w.short && w.longs == 0
	switch w.base {
	case "", "int":
		if kind, valid = ctype.Int+ctype.Kind(w.longs), w.longs <= 2; w.short {
			kind, valid = ctype.Short, w.longs == 0
		}
	case "char":
		kind = ctype.Char
	case "__int128":
		kind = ctype.Int128
	case "double":
		kind, valid = ctype.Double+ctype.Kind(w.longs), !w.short && w.longs <= 1 && !w.signed && !w.unsigned
	default:
		kind, valid = map[string]ctype.Kind{"void": ctype.Void, "_Bool": ctype.Bool, "float": ctype.Float}[w.base], valid && !w.signed && !w.unsigned
	}
	if !valid || w.signed && w.unsigned || w.isComplex && kind <= ctype.Bool {
		rejectf(at, "these specifiers do not make a type")
	}
	if !p.Has(kind) {
		rejectf(at, "%s is not supported on %s", w.base, p.Name)
	}
	t := p.Integer(kind, w.unsigned)
	if kind == ctype.Char && !w.signed && !w.unsigned {
		t = p.Char()
	}
	if w.isComplex {
		return &ctype.Type{Kind: ctype.Complex, Elem: t}
	}
	return t
}

// typeName reads specifiers and an abstract declarator.
func (p *parser) typeName() *ctype.Type {
	if !p.startsType(p.token) {
		p.unexpected("a type")
	}
	s := p.specifiers()
	s.abstract = true
	d := p.declarator(&s)
	if d.name != nil {
		rejectf(d.name, "unexpected %s in the name of a type", d.name.Describe())
	}
	if d.aligned > 0 {
		return d.typ.Aligned(d.aligned)
	}
	return d.typ
}

func (p *parser) enclosedType() *ctype.Type {
	p.expect("(")
	t := p.typeName()
	p.expect(")")
	return t
}
