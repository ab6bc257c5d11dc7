package syntax

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/libc"
	"bicorn/internal/source"
)

// Options says how to preprocess a file and how wide its types are.
type Options struct {
	ILP32       bool     // long has 32 bits, not 64
	IncludeDirs []string // searched before the built-in headers
	Defines     []string // NAME or NAME=VALUE
	NoFiles     bool     // #include reaches only the built-in headers
	FS          fs.FS    // as in cpp.Options
	Appendix    string   // further declarations, which follow the file
}

// Machine returns the target that the options name.
func (o Options) Machine() *ctype.Target {
	if o.ILP32 {
		return ctype.I386
	}
	return ctype.AMD64
}

// LongBits returns the width of long.
func (o Options) LongBits() uint { return uint(o.Machine().Basic(ctype.Long).Bits()) }

// AppendixName is the file in which the errors of Options.Appendix lie.
const AppendixName = "<appendix>"

// Parse reads a translation unit. An error is that of ctx, or a *source.Error with any further syntax errors behind it.
func Parse(ctx context.Context, f *source.File, o Options) (*Unit, error) {
	p, err := read(ctx, f, o)
	if err != nil {
		return nil, err
	}
	if err := p.annotate(); err != nil {
		return nil, err
	}
	u := p.unit
	u.Preamble = defines(o.Defines) + p.suppliedBooleans() + "\n"
	u.Globals = slices.DeleteFunc(u.Globals, func(v *Var) bool { return v.builtIn && !v.Used && !v.Written })
	// The defined functions come first, in the order of their definitions.
	u.Funcs = slices.Concat(p.defined, slices.DeleteFunc(u.Funcs, func(f *Func) bool { return f.Body != nil || !f.named }))
	return u, nil
}

// read is the first pass.
func read(ctx context.Context, f *source.File, o Options) (*parser, error) {
	m := o.Machine()
	preprocessed := filepath.Ext(f.Name) == ".i"
	reading := cpp.Options{
		FS: o.FS, NoFiles: o.NoFiles, IncludeDirs: o.IncludeDirs, BuiltIn: libc.Headers(), Compiler: libc.GCC{Target: m},
		Before: []*source.File{{Name: "<predefined>", Text: libc.Prelude(m, preprocessed)}, {Name: "<command line>", Text: defines(o.Defines)}},
	}
	if o.Appendix != "" {
		reading.After = []*source.File{{Name: AppendixName, Text: o.Appendix}}
	}
	out, err := cpp.Preprocess(ctx, f, reading)
	if err != nil {
		return nil, err
	}
	p := newParser(ctx, out, o)
	p.unit.Includes = []string{f.Name}
	for _, header := range out.Files {
		p.unit.Includes = append(p.unit.Includes, header.Name)
	}
	return p, p.translationUnit()
}

func defines(list []string) string {
	var b strings.Builder
	for _, d := range list {
		name, value, ok := strings.Cut(strings.ReplaceAll(d, "\n", " "), "=")
		if !ok {
			value = "1"
		}
		fmt.Fprintf(&b, "#define %s %s\n", name, value)
	}
	return b.String() + "\n"
}

// A parser holds the state of the first pass.
type parser struct {
	cursor
	scopes
	*ctype.Target
	ctx     context.Context
	options Options
	unit    *Unit

	linked   map[string]*symbol // the functions and variables with linkage, in whatever scope they were declared
	defined  []*Func
	renamed  []renaming
	weak     []string // the names that are declared so
	supplied map[string]bool

	body
	depth      int     // of nesting
	prototypes int     // how many lists of parameters are open
	measures   []*Stmt // for the lengths of the arrays in the declaration or type name in hand
	extents    int
	pack       int64 // by #pragma pack, or 0
	packs      []packing
	faults     []*source.Error
	stopped    bool
}

func newParser(ctx context.Context, out *cpp.Output, o Options) *parser {
	return &parser{
		cursor: newCursor(out.Tokens, out.Notes), scopes: scopes{visible: map[string]*symbol{}},
		Target: o.Machine(), ctx: ctx, options: o, unit: &Unit{Target: o.Machine(), Warnings: out.Warnings},
		linked: map[string]*symbol{}, supplied: map[string]bool{},
	}
}

// stop ends the parse at once, whereas a panic with a *source.Error only ends the declaration or statement in hand.
func (p *parser) stop(err error) {
	p.stopped = true
	panic(err)
}

func (p *parser) translationUnit() (err error) {
	defer func() {
		if p.stopped {
			err = recover().(error)
		}
		if len(p.faults) > 0 {
			err = source.Chain(p.faults)
		}
	}()
	p.predeclare()
	p.open()
	for p.token.Kind != cpp.EOF {
		p.attempt(p.external)
	}
	p.passNotes()
	p.attempt(p.finish)
	return nil
}

// attempt parses one declaration or statement. If that fails, it records why and goes to the end of it.
func (p *parser) attempt(parse func()) {
	start, level, depth, outer, prototypes := p.index, p.level(), p.depth, p.body, p.prototypes
	defer func() {
		if p.stopped {
			return
		}
		r := recover()
		fault, ok := r.(*source.Error)
		if !ok && r != nil {
			panic(r)
		} else if !ok {
			return
		}
		// Other faults than those of syntax may only follow from the first.
		if n := len(p.faults); n == 0 || fault.Syntax && fault.Pos != p.faults[n-1].Pos {
			p.faults = append(p.faults, fault)
		}
		for p.level() > level {
			p.close()
		}
		p.depth, p.body, p.prototypes, p.measures = depth, outer, prototypes, nil
		if p.skipFrom(start); len(p.faults) == source.MaxFaults || p.token.Kind == cpp.EOF {
			p.stop(fault)
		}
	}()
	parse()
}

// nest counts one more level of nesting, which the caller must give back.
func (p *parser) nest() {
	p.depth++
	p.checkDepth(p.depth)
}

func (p *parser) checkDepth(depth int) {
	if depth > source.MaxNesting {
		p.stop(p.token.Fault(fmt.Sprintf("the nesting is deeper than the limit of %d", source.MaxNesting)))
	}
}

func (p *parser) warnf(at *cpp.Token, format string, args ...any) {
	p.unit.Warnings = append(p.unit.Warnings, source.Warning{Span: at.Span(), Message: fmt.Sprintf(format, args...)})
}

// rejectf gives up on input that is ill-formed or not supported.
func rejectf(at *cpp.Token, format string, args ...any) {
	panic(at.Fault(fmt.Sprintf(format, args...)))
}
