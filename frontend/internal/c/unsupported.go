package c

import (
	"cmp"
	"errors"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/property"
	"bicorn/internal/source"
	"bicorn/logic/term"
)

// unsupported stands for e, which the graph cannot express. It is an Unsupported check if the options admit those, and else refused.
func (f *function) unsupported(e *syntax.Expr, err error) {
	if f.mayCallBack(e, err) {
		f.step(&cfg.Edge{Kind: cfg.Assume, Implicit: true, Expr: term.False, Pos: e.Pos, Text: "[supported]"})
	}
}

// mayCallBack is unsupported for an e of which the graph has some runs, and so lets those go on. It reports whether it has added a check.
func (f *function) mayCallBack(e *syntax.Expr, err error) bool {
	if f.quiet {
		f.impure = cmp.Or(f.impure, err)
		return false
	}
	fault, ok := errors.AsType[*source.Error](err)
	if !ok || !f.admitsGaps() {
		f.refuse(err)
		return false
	}
	f.check(cfg.Unsupported, e.Pos, term.False, fault.Message, e)
	for _, g := range f.callbacks() { // it may call these, and so reach whatever they do
		f.function(g).proc.Escapes = true
	}
	return true
}

// callbacks returns the functions of the program whose address is taken.
func (l *lowering) callbacks() (found []*syntax.Func) {
	for _, g := range l.unit.Funcs {
		if g.Addressed && l.role(g) == defined {
			found = append(found, g)
		}
	}
	return found
}

// admitsGaps reports whether the graph may have an Unsupported check here. With threads, that is only within a model.
func (f *function) admitsGaps() bool {
	if f.Threads {
		return f.caller != nil
	}
	return f.Partial && property.Named(f.Options.Property).Subject == property.Checks
}

// skip is unsupported for the whole of e, whose operands it lowers too. It returns a value that decides no branch.
func (f *function) skip(e *syntax.Expr, err error) value {
	if f.unsupported(e, err); f.quiet {
		return zero(e.Type)
	}
	if e.Body != nil {
		f.statement(e.Body)
	}
	for _, operand := range append([]*syntax.Expr{e.Target}, e.Args...) {
		if operand != nil && acts(operand) && operand.Op != syntax.Initial {
			f.effect(operand)
		}
	}
	if e.Op == syntax.Assembler { // it may be an asm goto
		f.jumpBy(f.temporary(syntax.Int()).Term, "asm")
	}
	return held(f.temporary(e.Type), e.Type)
}
