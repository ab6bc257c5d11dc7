package syntax

import (
	"slices"
	"strings"
	"sync"

	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/libc"
	"bicorn/frontend/project"
	"bicorn/internal/source"
)

// body is the state of the function in hand. It is zero outside one.
type body struct {
	fn     *Func
	cases  *[]*Stmt              // of the innermost switch, or nil
	labels map[string]*cpp.Token // the first use of each, or nil once it is defined
}

// function records what a declaration says of one. A definition has the last word.
func (p *parser) function(s *specifiers, d *declarator, defines bool) *Func {
	f := &Func{Name: d.name.Text, C: d.typ}
	if old := p.earlier(d, func(old *symbol) bool { return old.f != nil && p.agree(old.f, d, defines) }); old != nil {
		f = old.f
	} else {
		p.unit.Funcs = append(p.unit.Funcs, f)
	}
	p.link(d.name, symbol{meaning: function, f: f})
	f.Internal, f.inline, f.outOfLine = f.Internal || s.storage == "static", f.inline || s.inline, f.outOfLine || !s.inline || s.storage == "extern"
	if p.level() == fileLevel {
		p.contract(f, d)
	}
	if d.label != nil {
		p.renamed = append(p.renamed, &renaming{f: f, at: d.name, symbol: string(d.label.Bytes())})
	}
	if d.alias != nil {
		d.alias.name(f)
	}
	f.Standard, f.named = f.Standard || d.name.In.Library, f.named || !d.name.In.Library
	if result := d.typ.Elem; result.Kind != ctype.Pointer || result.Elem.Kind != ctype.Function { // else the attribute may be that of the result
		f.NoReturn = f.NoReturn || d.noReturn
	}
	if f.Body != nil || f.Declared && !d.typ.Prototyped && !defines {
		return f
	}
	if d.typ.Prototyped || !f.Declared || !f.C.Prototyped {
		f.C = d.typ
	}
	f.Declared, f.Pos = true, d.name.Pos()
	f.setSignature(d.typ)
	if list := d.nearest.parameters; list != nil && (list.prototyped || defines) {
		f.Params, f.Variadic = list.vars, list.variadic || !list.prototyped && list.vars == nil
	}
	for _, v := range f.Params {
		v.Func = f
	}
	return f
}

func (f *Func) setSignature(t *ctype.Type) {
	f.Result, f.Params, f.Variadic = TypeOf(t.Elem), nil, t.Variadic || !t.Prototyped
	for _, param := range t.Params {
		f.Params = append(f.Params, &Var{C: param, Type: TypeOf(param), Pos: f.Pos, Func: f})
	}
}

// agree reports whether d may declare f again. gcc lets pass a void function that was called before its declaration.
func (p *parser) agree(f *Func, d *declarator, defines bool) bool {
	sameResult := p.Compatible(f.C.Elem, d.typ.Elem)
	if !f.Declared {
		return sameResult || d.typ.Elem.Kind == ctype.Void || d.typ.Elem.IsInteger() && TypeOf(d.typ.Elem) == f.Result
	}
	return p.Compatible(f.C, d.typ) || sameResult && (defines && !d.typ.Prototyped || f.Body != nil && !f.C.Prototyped)
}

// define reads the body of a function, and before it the declarations of old-style parameters.
func (p *parser) define(s *specifiers, d *declarator) {
	if p.level() > fileLevel {
		rejectf(d.name, "nested functions are not supported: %s", d.name.Text)
	}
	f, list := p.function(s, d, true), d.nearest.parameters
	if f.Body != nil {
		rejectf(d.name, "function %s is defined twice", f.Name)
	}
	f.Body, f.Included, p.unit.defined = &Stmt{}, d.name.In.Via.Line > 0 || p.options.linked, append(p.unit.defined, f)
	f.Wraps, f.LooseFloats = p.options.Wraps, p.options.LooseFloats
	p.body = body{fn: f, labels: map[string]*cpp.Token{}}
	p.open()
	for _, sym := range list.symbols {
		p.bind(*sym)
	}
	for !p.is("{") {
		p.oldStyleParameters(f)
	}
	for _, v := range f.Params {
		if !v.C.IsComplete() {
			rejectf(d.name, "a parameter of %s has the incomplete type %s", f.Name, v.C)
		}
	}
	measures := slices.Concat(list.measures, p.takeMeasures(0))
	for _, m := range measures {
		m.OfParameter = true
	}
	*f.Body = *p.block(false)
	f.Body.List = append(measures, f.Body.List...)
	for _, v := range f.Params {
		v.End = f.Body.End
	}
	p.close()
	p.checkLabels()
	p.body = body{}
}

func (p *parser) oldStyleParameters(f *Func) {
	if !p.startsDeclaration(p.token) {
		p.unexpected("'{'")
	}
	s := p.specifiers()
	for more := true; more; more = p.accept(",") {
		d := p.declarator(&s)
		i := slices.IndexFunc(f.Params, func(v *Var) bool { return d.name != nil && v.Name == d.name.Text })
		if i < 0 {
			rejectf(s.first, "this declares no parameter of %s", f.Name)
		}
		f.Params[i].setType(p.adjusted(&d))
		f.Params[i].Pos = d.name.Pos()
	}
	p.expect(";")
}

func (p *parser) checkLabels() {
	var first *cpp.Token
	for _, use := range p.labels {
		if use != nil && (first == nil || use.Pos().Compare(first.Pos()) < 0) {
			first = use
		}
	}
	if first != nil {
		p.faults = append(p.faults, first.Fault("undefined label: "+first.Text))
	}
}

// implicit returns the function that a call names without a declaration in scope. It returns int, unless gcc knows better.
func (p *parser) implicit(name string) *Func {
	if old := p.linked[name]; old != nil && old.f != nil {
		return old.f
	}
	f := &Func{Name: name, C: &ctype.Type{Kind: ctype.Function, Elem: p.Basic(ctype.Int)}, Variadic: true, Pos: p.previous().Pos()}
	if t := nondetType(name, p.Target); t != nil {
		f.C.Elem = t
	} else if t := p.builtInType(name); t != nil {
		f.C = t
	}
	if f.Result = TypeOf(f.C.Elem); strings.HasPrefix(name, builtInPrefix) {
		f.setSignature(f.C)
	}
	p.linked[name], p.unit.Funcs = &symbol{meaning: function, f: f}, append(p.unit.Funcs, f)
	return f
}

const builtInPrefix = "__builtin_"

// libraries holds, for each target that has needed them, the symbols of libc.Builtins. They are only read.
var libraries sync.Map

// builtInType returns the type of a function that gcc knows without a declaration, or nil.
func (p *parser) builtInType(name string) *ctype.Type {
	if !(libc.GCC{Target: p.Target}).Builtin(name) {
		return nil
	}
	library, known := libraries.Load(p.Name)
	if !known {
		reader, err := read(p.ctx, &source.File{Name: "<built-in>", Text: libc.Builtins}, Options{Flags: project.Flags{Target: p.Name}, NoFiles: true})
		if err != nil {
			p.stop(err)
		}
		library, _ = libraries.LoadOrStore(p.Name, reader.linked)
	}
	for _, name := range []string{name, strings.TrimPrefix(name, builtInPrefix)} {
		if sym := library.(map[string]*symbol)[name]; sym != nil && sym.f != nil {
			return sym.f.C
		}
	}
	return nil
}
