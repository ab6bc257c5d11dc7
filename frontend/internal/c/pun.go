package c

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

// Most programs look at an object only through its own type. Then a _Bool holds 0 or 1, and a void * leads to no function.
// This file finds out, from the text alone, whether a program may do otherwise.

// puns says what some conversion of a pointer, or some union, hides.
type puns struct{ bools, functions bool }

// findPuns returns those of the program.
func (l *lowering) findPuns() *puns {
	if l.puns == nil {
		l.puns = &puns{}
		for _, v := range l.unit.Globals {
			l.puns.convert(v.Init, v.C)
			v.Init.Walk(l.puns.expression)
		}
		for _, g := range l.unit.Funcs {
			l.puns.statement(g.Body, g.C.Elem)
			g.Body.Walk(func(e *syntax.Expr) {
				l.puns.statement(e.Body, g.C.Elem)
				l.puns.expression(e)
			})
		}
	}
	return l.puns
}

// statement notes the conversions that s makes outside its expressions, in a function with the given result.
func (p *puns) statement(s *syntax.Stmt, result *ctype.Type) {
	if s == nil {
		return
	}
	switch s.Kind {
	case syntax.Declare:
		p.convert(s.Var.Init, s.Var.C)
	case syntax.Return:
		p.convert(s.Expr, result)
	case syntax.Block:
		for _, inner := range s.List {
			p.statement(inner, result)
		}
	default:
		p.statement(s.Body, result)
		p.statement(s.Else, result)
	}
}

// expression notes the conversions that e makes of its own operands.
func (p *puns) expression(e *syntax.Expr) {
	switch e.Op {
	case syntax.Cast, syntax.Assign:
		p.convert(e.Args[0], e.C)
	case syntax.Choice, syntax.Default:
		p.convert(e.Args[len(e.Args)-2], e.C)
		p.convert(e.Args[len(e.Args)-1], e.C)
	case syntax.Initial:
		for i, part := range e.Parts() {
			p.convert(e.Args[i], part.Type)
		}
		p.bools = p.bools || holds(e.C, isUnionOfBool)
	case syntax.Member:
		p.bools = p.bools || isUnionOfBool(e.Args[0].C)
	case syntax.Call:
		if e.Func.Body != nil {
			p.pass(e.Args, e.Func.C.Params)
		} else if functions := p.functions; !keepsTypes(e) {
			p.pass(e.Args, e.Func.C.Params)
			p.functions = functions // handsCallback looks at these arguments
		}
	case syntax.CallThrough:
		p.pass(e.Args, e.Target.C.Elem.Params)
	}
}

func (p *puns) pass(args []*syntax.Expr, params []*ctype.Type) {
	for i, arg := range args {
		if i < len(params) {
			p.convert(arg, params[i])
		} else if arg.C.Kind == ctype.Pointer {
			p.hide(arg.C)
		}
	}
}

// convert notes that e, which may be nil, becomes a value of type t.
func (p *puns) convert(e *syntax.Expr, t *ctype.Type) {
	switch {
	case e == nil || e.IsNull() || t.Kind == ctype.Void || t.Kind == ctype.Bool:
	case e.C.Kind != ctype.Pointer && t.Kind != ctype.Pointer || pointAlike(e.C, t):
	case e.Op == syntax.Call && e.Func.Body == nil && slices.Contains([]string{"malloc", "calloc", "realloc", "alloca"}, plainName(e.Func)):
	default:
		p.hide(e.C)
		p.hide(t)
	}
}

func (p *puns) hide(t *ctype.Type) {
	if t.Kind == ctype.Pointer {
		p.bools, p.functions = p.bools || leadsTo(t, isBool), p.functions || leadsTo(t, isFunction)
	}
}

// keepsTypes reports whether a call of the library leaves a valid value in each object that it is given.
func keepsTypes(e *syntax.Expr) bool {
	switch plainName(e.Func) {
	case "free", "realloc", "memcmp", "qsort":
		return true
	case "memset":
		return len(e.Args) > 1 && e.Args[1].IsNull()
	case "memcpy", "memmove":
		return len(e.Args) > 1 && pointAlike(e.Args[0].C, e.Args[1].C)
	}
	return false
}

func pointAlike(a, b *ctype.Type) bool {
	return a.Kind == ctype.Pointer && b.Kind == ctype.Pointer && ctype.Linkable(a.Elem.Unqualified(), b.Elem.Unqualified())
}

func isBool(t *ctype.Type) bool        { return t.Kind == ctype.Bool }
func isFunction(t *ctype.Type) bool    { return t.Kind == ctype.Function }
func isUnionOfBool(t *ctype.Type) bool { return t.Kind == ctype.Union && holds(t, isBool) }

// holds reports whether a t, or a part of one, is of a wanted type.
func holds(t *ctype.Type, wanted func(*ctype.Type) bool) bool {
	return wanted(t) || t.Kind == ctype.Array && holds(t.Elem, wanted) ||
		t.HasFields() && slices.ContainsFunc(t.Record.Fields, func(field *ctype.Field) bool { return holds(field.Type, wanted) })
}

// leadsTo is holds by way of pointers too. The streams of the library are its own affair.
func leadsTo(t *ctype.Type, wanted func(*ctype.Type) bool) bool {
	seen := map[*ctype.Record]bool{}
	for work := []*ctype.Type{t}; len(work) > 0; work = work[1:] {
		switch t := work[0]; {
		case wanted(t):
			return true
		case t.Kind == ctype.Pointer || t.Kind == ctype.Array:
			work = append(work, t.Elem)
		case t.HasFields() && !seen[t.Record] && !slices.Contains([]string{"_IO_FILE", "__sFILE", "_reent"}, t.Record.Tag):
			seen[t.Record] = true
			for _, field := range t.Record.Fields {
				work = append(work, field.Type)
			}
		}
	}
	return false
}

// demandTruth demands that the byte of a _Bool, which e has just read, is 0 or 1 (C11 6.2.6.1).
func (f *function) demandTruth(e *syntax.Expr, stored *cfg.Var) {
	if f.checks(cfg.Defined) && f.caller == nil && f.findPuns().bools {
		f.demand(cfg.Defined, e, term.Le(stored.Term, term.Num(1)), nil)
	}
}

// handsCallback reports whether arg may lead g, which has no body, to a function of the program. To g it is of type t.
func (l *lowering) handsCallback(g *syntax.Func, arg *syntax.Expr, t *ctype.Type) bool {
	mayBeFunction, own := isFunction, arg.Uncast().C
	if g.Standard { // to the library, a void * is bytes
		own = t
	} else if isVoid := func(t *ctype.Type) bool { return t.Kind == ctype.Void }; leadsTo(own, isVoid) && l.findPuns().functions {
		mayBeFunction = isVoid
	}
	return !arg.IsNull() && (leadsTo(own, mayBeFunction) || leadsTo(t, isFunction)) && slices.ContainsFunc(l.unit.Funcs, l.isCallback)
}

// isCallback reports whether g has its address taken, and a call of it could matter.
func (l *lowering) isCallback(g *syntax.Func) bool {
	return g.Addressed && (g.Body != nil || l.role(g) != external)
}
