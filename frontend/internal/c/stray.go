package c

import (
	"cmp"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/property"
	"bicorn/logic/term"
)

// A stray pointer is one that lies in memory from outside, such as n->next for an argument n of the entry. It has no object
// here, but on a machine it may have one. To assume that no run follows it would prove that each such list has one element.

// findStrays sets hasStrays.
func (l *lowering) findStrays() {
	if l.checks(cfg.ValidAccess) || property.Named(l.Options.Property).PresumesDefined {
		return
	}
	does := l.summary(l.entry)
	if l.asks("") && !does.checks && len(l.Probes) == 0 { // nothing would be proved
		return
	}
	isArgument := func(p *syntax.Var) bool { return l.entry.Name != "main" && p.Used && bringsPointers(p.C) }
	isExtern := func(v *syntax.Var) bool { return v.Extern && v.Used && bringsPointers(v.C) }
	isFilled := func(p *syntax.Var) bool {
		return p.C.Kind == ctype.Pointer && !isConst(p.C.Elem) && holdsPointers(p.C.Elem)
	}
	l.hasStrays = slices.ContainsFunc(l.entry.Params, isArgument) || slices.ContainsFunc(l.unit.Globals, isExtern)
	for g := range does.calls {
		l.hasStrays = l.hasStrays || l.role(g) == external && (bringsPointers(g.C.Elem) || slices.ContainsFunc(g.Params, isFilled))
	}
}

// bringsPointers reports whether a t from outside may come with memory that holds pointers.
func bringsPointers(t *ctype.Type) bool {
	if t.Kind == ctype.Pointer {
		return t.Elem.Kind == ctype.Void || holdsPointers(t.Elem)
	}
	return holdsPointers(t)
}

// holdsPointers leaves out streams, whose pointers only the library follows.
func holdsPointers(t *ctype.Type) bool {
	switch {
	case t.Kind == ctype.Array:
		return holdsPointers(t.Elem)
	case t.HasFields() && t.Record.Tag != "_IO_FILE":
		return slices.ContainsFunc(t.Record.Fields, func(field *ctype.Field) bool { return holdsPointers(field.Type) })
	}
	return t.Kind == ctype.Pointer
}

// excludeStray makes it unsupported for e to follow p if that may be stray: it has no object, and is not near null.
func (f *function) excludeStray(e *syntax.Expr, p cfg.Pointer) {
	isStray := term.And(term.Eq(p.Object, term.Num(0)), term.Le(term.Num(firstRegister), p.Offset))
	switch {
	case !f.hasStrays || f.quiet || f.named[p.Object] != nil || isStray == term.False:
	case f.Threads || !f.admitsGaps():
		f.assumption("no run follows a pointer that lies in memory from outside")
	default:
		e = cmp.Or(f.caller, e)
		stray, other := f.fork(isStray, e.Brief()+" has no object")
		f.pending = stray
		f.unsupported(e, f.File.Rejectf(e.Pos, "following a pointer that lies in memory from outside is not supported: %s", e.Brief()))
		f.join(other)
	}
}
