package smtlib

import (
	"fmt"
	"slices"
	"strings"

	"bicorn/internal/scc"
	"bicorn/internal/source"
	"bicorn/logic/term"
)

// A Signature gives symbols to the datatypes and functions that terms use, and collects the commands that declare them.
// The zero value spells datatypes as they were read, and declares nothing.
type Signature struct {
	// Opaque makes each quantifier and each recursive function an uninterpreted function of its operands.
	// What is unsatisfiable then is so in truth, and the text is free of quantifiers.
	Opaque bool
	// Standard does the same to fp.to_ieee_bv, which only Z3 has.
	Standard bool
	// Declarations holds the commands that the text so far needs, in their order.
	Declarations []string

	symbol    func(name string) string
	verbatim  bool
	taken     []string // the names of constructors and fields, if they are kept
	datatypes map[*term.Datatype]*term.Datatype
	functions map[*term.Function]string
	bits      map[term.Sort]string // for the bits of a float
	known     *vocabulary
}

// NewSignature returns a signature that gets its symbols from [Names.New] or [Names.Numbered].
// It declares each instance of a parametric datatype as a datatype of its own.
func NewSignature(symbol func(name string) string) *Signature {
	return &Signature{symbol: symbol, datatypes: map[*term.Datatype]*term.Datatype{}, functions: map[*term.Function]string{},
		bits: map[term.Sort]string{}, known: newVocabulary()}
}

// Verbatim returns a signature for terms that are read beside the file which declares their datatypes.
// It keeps the names of those, and names its own functions apart from them and from reserved.
func Verbatim(terms []*term.Term, reserved ...string) *Signature {
	g, count := NewSignature(nil), 0
	g.verbatim, g.taken = true, reserved
	var sorts []term.Sort
	term.WalkBodies(func(t *term.Term) {
		if len(t.Sort.Components()) > 0 || t.Sort.Datatype() != nil {
			sorts = append(sorts, t.Sort)
		}
	}, terms...)
	for _, s := range slices.Concat(scc.Of(sorts, term.Sort.Components)...) {
		if d := s.Datatype(); d != nil {
			for _, c := range d.Constructors {
				g.taken = append(g.taken, c.Name)
				for _, f := range c.Fields {
					g.taken = append(g.taken, f.Name)
				}
			}
		}
	}
	g.symbol = func(name string) string {
		count++
		return Quote(fmt.Sprint(g.Prefix(name+"!"), count))
	}
	return g
}

// Prefix returns stem, made longer if need be, so that it and a number is no name that g keeps.
func (g *Signature) Prefix(stem string) string {
	for slices.ContainsFunc(g.taken, func(name string) bool { return strings.HasPrefix(name, stem) && isDigits(name[len(stem):]) }) {
		stem += "_"
	}
	return stem
}

// Reader returns a reader of f that knows the datatypes that g has declared.
func (g *Signature) Reader(f *source.File) *Reader {
	if g.known == nil {
		return NewReader(f)
	}
	return newReader(f, g.known)
}

// Sort returns s as text.
func (g *Signature) Sort(s term.Sort) string {
	if index, element, ok := s.Array(); ok {
		return "(Array " + g.Sort(index) + " " + g.Sort(element) + ")"
	}
	switch d := s.Datatype(); {
	case d == nil:
		return s.String()
	case g.keepsNames() && len(d.Args) > 0:
		return "(" + Quote(d.Name) + " " + strings.Join(each(g.Sort, d.Args), " ") + ")"
	default:
		return Quote(g.spelling(d).Name)
	}
}

// Mention declares all that terms use.
func (g *Signature) Mention(terms ...*term.Term) {
	term.WalkBodies(func(t *term.Term) {
		if t.Sort.Theory().Has(term.Arrays | term.Datatypes) {
			g.Sort(t.Sort)
		}
		if t.Op == term.OpCall {
			g.Function(t)
		}
		if t.Op == term.OpFloatToBits && g.Standard {
			g.bitsOf(t)
		}
	}, terms...)
}

func each[T any](f func(T) string, items []T) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = f(item)
	}
	return texts
}

// Sorts returns the sorts of vars as a list.
func (g *Signature) Sorts(vars []*term.Term) string {
	return "(" + strings.Join(each(func(v *term.Term) string { return g.Sort(v.Sort) }, vars), " ") + ")"
}

func (g *Signature) keepsNames() bool { return g.verbatim || g.symbol == nil }

// spelling returns d with the symbols that it has in the text, and declares it and those that it needs.
func (g *Signature) spelling(d *term.Datatype) *term.Datatype {
	if g.keepsNames() {
		return d
	}
	if g.datatypes[d] == nil {
		undeclared := func(s term.Sort) []term.Sort {
			return slices.DeleteFunc(s.Components(), func(c term.Sort) bool { return g.datatypes[c.Datatype()] != nil })
		}
		for _, group := range scc.Of([]term.Sort{d.Sort()}, undeclared) {
			g.declare(slices.DeleteFunc(group, func(s term.Sort) bool { return s.Datatype() == nil }))
		}
	}
	return g.datatypes[d]
}

// declare adds the command for datatypes that mention each other.
func (g *Signature) declare(group []term.Sort) {
	if len(group) == 0 {
		return
	}
	heads := each(func(s term.Sort) string {
		name := g.symbol(s.Datatype().Name)
		g.datatypes[s.Datatype()], g.known.sorts[name] = &term.Datatype{Name: name}, plainSort(s)
		return "(" + name + " 0)"
	}, group)
	bodies := each(func(s term.Sort) string { return g.constructors(s.Datatype()) }, group)
	g.Declarations = append(g.Declarations, "(declare-datatypes ("+strings.Join(heads, " ")+") ("+strings.Join(bodies, " ")+"))")
}

func (g *Signature) constructors(d *term.Datatype) string {
	spelled, only := g.datatypes[d], &family{instances: []*term.Datatype{d}}
	var texts []string
	for i, c := range d.Constructors {
		k := term.Constructor{Name: g.symbol(c.Name)}
		g.known.members[k.Name] = []member{{only, term.OpConstruct, i, 0}}
		text := "(" + k.Name
		for j, f := range c.Fields {
			name := g.symbol(f.Name)
			g.known.members[name] = []member{{only, term.OpField, i, j}}
			k.Fields, text = append(k.Fields, term.Field{Name: name}), text+" ("+name+" "+g.Sort(f.Sort)+")"
		}
		spelled.Constructors, texts = append(spelled.Constructors, k), append(texts, text+")")
	}
	return "(" + strings.Join(texts, " ") + ")"
}

// Function returns the symbol of the function of an OpCall, or of an OpForall that is opaque.
func (g *Signature) Function(t *term.Term) string {
	f := t.Func
	switch {
	case g.symbol == nil:
		return Quote(f.Name)
	case g.functions[f] != "":
	case g.Opaque || f.Body == nil:
		signature := g.Sorts(t.Args) + " " + g.Sort(t.Sort)
		g.functions[f] = g.symbol(f.Name)
		g.Declarations = append(g.Declarations, "(declare-fun "+g.functions[f]+" "+signature+")")
	default:
		for _, group := range scc.Of([]*term.Function{f}, g.undefinedCallees) {
			g.define(group)
		}
	}
	return g.functions[f]
}

// bitsOf returns the symbol that stands for an OpFloatToBits.
func (g *Signature) bitsOf(t *term.Term) string {
	sort := t.Args[0].Sort
	if g.bits[sort] == "" {
		g.bits[sort] = g.symbol("bits_of")
		g.Declarations = append(g.Declarations, fmt.Sprintf("(declare-fun %s (%s) %s)", g.bits[sort], sort, t.Sort))
	}
	return g.bits[sort]
}

func (g *Signature) undefinedCallees(f *term.Function) (callees []*term.Function) {
	term.WalkBodies(func(t *term.Term) {
		if t.Op == term.OpCall && t.Func.Body != nil && g.functions[t.Func] == "" {
			callees = append(callees, t.Func)
		}
	}, f.Body)
	return callees
}

// define adds the command for functions that call each other.
func (g *Signature) define(group []*term.Function) {
	for _, f := range group {
		g.functions[f] = g.symbol(f.Name)
	}
	var heads, bodies []string
	for _, f := range group {
		params, name := g.Bind(f.Params, "?x")
		heads, bodies = append(heads, g.functions[f]+" "+params+" "+g.Sort(f.Result)), append(bodies, g.Term(f.Body, name))
	}
	command := "(define-fun-rec " + heads[0] + "\n    " + bodies[0] + ")"
	if len(group) > 1 {
		command = "(define-funs-rec ((" + strings.Join(heads, ") (") + "))\n    (" + strings.Join(bodies, "\n     ") + "))"
	}
	g.Declarations = append(g.Declarations, command)
}

// Bind names vars by a stem and their positions, and returns them as a list such as ((x0 Int) (x1 Bool)) too.
func (g *Signature) Bind(vars []*term.Term, stem string) (string, func(*term.Term) string) {
	stem, names := g.Prefix(stem), make(map[*term.Term]string, len(vars))
	pairs := each(func(v *term.Term) string {
		names[v] = fmt.Sprint(stem, len(names))
		return "(" + names[v] + " " + g.Sort(v.Sort) + ")"
	}, vars)
	return "(" + strings.Join(pairs, " ") + ")", func(v *term.Term) string { return names[v] }
}
