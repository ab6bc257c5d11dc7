package syntax

import (
	"slices"

	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/ctype"
)

// A declarator is a name with its type, and with the attributes of the specifiers and its own.
type declarator struct {
	attributes
	name    *cpp.Token // nil if it is abstract
	typ     *ctype.Type
	nearest derivation // the one that is applied last, or the zero value
	label   *Expr      // the string of an asm label, or nil
}

// A derivation makes a pointer, an array or a function of a type.
type derivation struct {
	kind       ctype.Kind
	at         *cpp.Token
	qualifiers ctype.Qualifiers
	aligned    int64
	length     int64
	extent     int
	*parameters
}

// parameters is the list of a function declarator, with all that a definition needs of it.
type parameters struct {
	vars                 []*Var
	symbols              []*symbol
	measures             []*Stmt
	prototyped, variadic bool
}

// maxDerivations keeps types shallow, since their sizes are computed on demand. C11 5.2.4.1 asks for 12.
const maxDerivations = 256

// declarator reads one, which may be abstract, with the label and the attributes after it.
func (p *parser) declarator(s *specifiers) declarator {
	at, d := p.token, declarator{attributes: s.attributes, typ: s.typ}
	steps := p.derivations(&d, s.abstract)
	if d.name != nil && p.accept("asm") {
		p.expect("(")
		d.label = p.stringLiteral()
		p.expect(")")
	}
	if p.attributes(&d.attributes); d.mode != nil && steps == nil {
		d.typ = p.withMode(d.typ, d.mode)
	}
	if d.vectorSize > 0 {
		d.typ = vectorOf(d.typ, d.vectorSize, at)
	}
	depth := len(steps)
	for t := d.typ.Elem; t != nil; t = t.Elem {
		depth++
	}
	if depth > maxDerivations {
		rejectf(at, "the nesting of the type is deeper than the limit of %d", maxDerivations)
	}
	for _, d.nearest = range steps {
		d.typ = p.derive(d.typ, d.nearest)
	}
	if d.mode != nil && steps != nil {
		d.typ = p.withMode(d.typ, d.mode)
	}
	return d
}

// derivations returns those of a declarator, in the order in which they apply.
func (p *parser) derivations(d *declarator, abstract bool) (steps []derivation) {
	p.nest()
	p.attributes(&d.attributes)
	for p.is("*") {
		step, aligned := derivation{kind: ctype.Pointer, at: p.take()}, d.aligned
		d.aligned = 0
		p.qualifiers(&step.qualifiers, &d.attributes)
		step.aligned, d.aligned = d.aligned, aligned
		steps = append(steps, step)
	}
	var inner []derivation
	if p.token.Kind == cpp.Identifier {
		d.name = p.take()
	} else if p.enclosesDeclarator(abstract) {
		p.take()
		inner = p.derivations(d, abstract)
		p.expect(")")
	}
	pointers := len(steps)
	for p.attributesBeforeSuffix(d); p.is("[") || p.is("("); p.attributesBeforeSuffix(d) {
		if p.is("[") {
			steps = append(steps, p.arraySuffix())
		} else {
			steps = append(steps, derivation{kind: ctype.Function, at: p.take(), parameters: p.parameters()})
		}
	}
	slices.Reverse(steps[pointers:])
	p.depth--
	return append(steps, inner...)
}

func (p *parser) attributesBeforeSuffix(d *declarator) {
	if p.is("[") {
		p.attributes(&d.attributes)
	}
}

// enclosesDeclarator reports whether the token in hand is a parenthesis around a declarator, and not around parameters.
func (p *parser) enclosesDeclarator(abstract bool) bool {
	if !p.is("(") {
		return false
	}
	n := 1
	for depth := 0; p.ahead(n).Kind != cpp.EOF && (depth > 0 || p.ahead(n).Text == "__attribute__" || p.ahead(n-1).Text == "__attribute__"); n++ {
		depth += map[string]int{"(": 1, ")": -1}[p.ahead(n).Text]
	}
	t := p.ahead(n)
	return t.Text != ")" && !p.startsDeclaration(t) || p.isTypeName(t) && !abstract
}

func (p *parser) arraySuffix() derivation {
	step := derivation{kind: ctype.Array, at: p.take(), length: -1}
	if p.qualifiers(&step.qualifiers, &attributes{}); p.accept("static") {
		p.qualifiers(&step.qualifiers, &attributes{})
	}
	if p.is("*") && p.ahead(1).Text == "]" {
		p.take()
		p.extents++
		step.extent = p.extents
	} else if !p.is("]") {
		e := p.assignment()
		if _, known := p.fold(e); known || p.fn == nil && p.prototypes == 0 || !e.C.IsInteger() {
			step.length = p.natural(e, "the length of an array")
		} else {
			p.extents++
			step.extent = p.extents
			p.measures = append(p.measures, &Stmt{Kind: Measure, Pos: e.Pos, Expr: e, Extent: int32(step.extent)})
		}
	}
	p.expect("]")
	return step
}

func (p *parser) derive(t *ctype.Type, step derivation) *ctype.Type {
	switch step.kind {
	case ctype.Pointer:
		if t = p.PointerTo(t).Qualified(step.qualifiers); step.aligned > 0 {
			return t.Aligned(step.aligned)
		}
		return t
	case ctype.Array:
		if !t.IsComplete() {
			rejectf(step.at, "an array cannot have elements of the incomplete type %s", t)
		}
		t = p.arrayOf(t, step.length, step.at)
		t.Extent = step.extent
		return t
	}
	if t.Kind == ctype.Array || t.Kind == ctype.Function {
		rejectf(step.at, "a function cannot return %s", t)
	}
	t = &ctype.Type{Kind: ctype.Function, Elem: t.Unqualified(), Prototyped: step.prototyped, Variadic: step.variadic}
	for _, v := range step.vars {
		if step.prototyped {
			t.Params = append(t.Params, v.C.Unqualified())
		}
	}
	return t
}

func (p *parser) arrayOf(elem *ctype.Type, length int64, at *cpp.Token) *ctype.Type {
	if length > p.MaxSize()/max(elem.Size(), 1) {
		rejectf(at, "the array is too large")
	}
	return ctype.ArrayOf(elem, length)
}

// parameters reads up to the closing parenthesis, and that too.
func (p *parser) parameters() *parameters {
	list, mark := &parameters{}, len(p.measures)
	p.open()
	p.prototypes++
	switch next := p.ahead(1).Text; {
	case p.is(")"):
	case p.token.Kind == cpp.Identifier && !p.isTypeName(p.token) && (next == "," || next == ")"):
		for more := true; more; more = p.accept(",") {
			list.vars = append(list.vars, p.local(p.identifier(), p.Basic(ctype.Int)))
		}
	default:
		list.prototyped = true
		for more := true; more; more = !list.variadic && p.accept(",") {
			if list.variadic = list.vars != nil && p.accept("..."); !list.variadic {
				list.vars = append(list.vars, p.parameter())
			}
		}
		if len(list.vars) == 1 && list.vars[0].C.Kind == ctype.Void {
			list.vars = nil
		}
	}
	p.expect(")")
	p.prototypes--
	list.symbols, list.measures = slices.Clone(p.close()), p.takeMeasures(mark)
	return list
}

func (p *parser) parameter() *Var {
	if !p.startsDeclaration(p.token) && !p.is("[") {
		if p.token.Kind == cpp.Identifier {
			rejectf(p.token, "unexpected %s; if %s is a type, its declaration is missing", p.token.Describe(), p.token.Text)
		}
		p.unexpected("a parameter")
	}
	s := p.specifiers()
	s.abstract = true
	d := p.declarator(&s)
	if d.name == nil {
		return newVar("", s.first, p.adjusted(&d))
	}
	v := p.local(d.name, p.adjusted(&d))
	if d.typ.Kind == ctype.Array && !d.typ.IsVariable() {
		v.Length = max(d.typ.Len, 0)
	}
	return v
}

// adjusted returns the type of a parameter: C11 6.7.6.3.
func (p *parser) adjusted(d *declarator) *ctype.Type {
	switch d.typ.Kind {
	case ctype.Array:
		return p.PointerTo(d.typ.Elem).Qualified(d.nearest.qualifiers)
	case ctype.Function:
		return p.PointerTo(d.typ)
	}
	return d.typ
}

// takeMeasures returns those that have been added since there were mark of them.
func (p *parser) takeMeasures(mark int) []*Stmt {
	if len(p.measures) <= mark {
		return nil
	}
	taken := slices.Clone(p.measures[mark:])
	p.measures = p.measures[:mark]
	return taken
}
