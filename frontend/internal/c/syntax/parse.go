package syntax

import (
	"context"
	"errors"
	"fmt"

	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/internal/source"
)

// read is the first pass.
func read(ctx context.Context, f *source.File, o Options) (*parser, error) {
	m, top := o.Machine(), source.Pos{Line: 1, Column: 1}
	if o.Target != "" && ctype.Named(o.Target) == nil {
		return nil, f.Rejectf(top, "the target %s is not supported; --target names one that is", o.Target)
	} else if len(o.Refused) > 0 {
		return nil, f.Rejectf(top, "the option %s changes the meaning of C, and is not supported", o.Refused[0])
	}
	out, err := cpp.Preprocess(ctx, f, o.preprocessing(f, m, false))
	if errors.Is(err, cpp.ErrOtherLibrary) {
		out, err = cpp.Preprocess(ctx, f, o.preprocessing(f, m, true))
	}
	if err != nil {
		return nil, err
	}
	p := newParser(ctx, out, o, m)
	p.unit.Includes = []string{f.Name}
	for _, header := range out.Files {
		p.unit.Includes = append(p.unit.Includes, header.Name)
	}
	return p, p.translationUnit()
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
	renamed  []*renaming
	weak     []string // the names that are declared so
	supplied map[string]bool

	body
	depth      int     // of nesting
	prototypes int     // how many lists of parameters are open
	measures   []*Stmt // for the lengths of the arrays in the declaration or type name in hand
	extents    int
	literals   int   // how many compound literals have been read
	pack       int64 // by #pragma pack, or 0
	packs      []packing
	faults     []*source.Error
	stopped    bool

	requirements []cpp.Note // before the declaration in hand
	inContract   bool
}

func newParser(ctx context.Context, out *cpp.Output, o Options, m *ctype.Target) *parser {
	return &parser{
		cursor: newCursor(out.Tokens, out.Notes, o.plainWords()...), scopes: scopes{visible: map[string]*symbol{}},
		Target: m, ctx: ctx, options: o, unit: &Unit{Target: m, common: o.Common, Warnings: out.Warnings},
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
