package c

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/library"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/property"
	"bicorn/internal/source"
)

// A model is a function of the C library that package library defines in C. Each call in the program gets a copy
// of its procedure, in which every position is that of the call. So it has checks and allocation sites of its own.

type modelKey struct {
	decl *syntax.Func
	pos  source.Pos
	// constants spells the arguments that the copy takes for granted.
	constants string
}

// definition returns the model of a function that has no body, if there is one, and else g.
func (l *lowering) definition(g *syntax.Func) *syntax.Func {
	if _, isPrimitive := primitiveOf(g); g.Body != nil || g.Alias || isPrimitive || !l.hasModels() || !l.suitsThreads(g.Name) {
		return g
	}
	m := cmp.Or(library.Find(g.Name, l.unit.Target), library.Find(plainName(g), l.unit.Target), g)
	alike := func(a, b *syntax.Var) bool { return a.Type.IsPointer() == b.Type.IsPointer() }
	if g.Declared && g.C.Prototyped && !slices.EqualFunc(g.Params, m.Params, alike) {
		return g // the program has a function of its own with that name
	}
	return m
}

// hasModels reports whether the graph can have what models need: memory and machine integers.
func (l *lowering) hasModels() bool { return !l.Math }

// suitsThreads reports whether the model of a function fits the graph. One that keeps a state is for a single thread.
func (l *lowering) suitsThreads(name string) bool {
	if l.Threads {
		return hiddenState(name) == ""
	}
	return !strings.HasPrefix(name, "pthread_") && !strings.HasPrefix(name, "sem_")
}

// undefinedRole returns the role of a function that has neither a body nor a model.
func (l *lowering) undefinedRole(g *syntax.Func) role {
	r := libraryRole(g)
	if r != external || !l.hasModels() || !l.suitsThreads(g.Name) {
		return r
	}
	if _, ok := library.ScanFormat(g.Name); ok {
		return scans
	}
	if library.IsDefinite(g.Name) && library.Find(g.Name, l.unit.Target) == nil {
		return unsupported
	}
	return r
}

// scan lowers a call of a function like scanf, by a model that is made for its format.
func (f *function) scan(e *syntax.Expr, args []value, target *cfg.Var, used bool) value {
	if i, _ := library.ScanFormat(e.Func.Name); i < len(args) && e.Args[i].Uncast().IsString() {
		format, _, _ := strings.Cut(string(e.Args[i].Uncast().Args[0].Bytes()), "\x00")
		if m := library.Scanner(e.Func.Name, format, len(args)-i-1, f.unit.Target); m != nil {
			return f.runModel(e, m, args, target, used)
		}
	}
	f.unsupported(e, f.File.Rejectf(e.Pos, "the format is no literal, lacks an argument or is not supported: %s", e.Brief()))
	return held(f.temporary(e.Type), e.Type)
}

// runModel calls the copy of a model for e. In that, a parameter that is given a constant and never written is that constant.
// So the size of an element multiplies linearly, and an access to a named array is checked against its length.
func (f *function) runModel(e *syntax.Expr, decl *syntax.Func, args []value, target *cfg.Var, used bool) value {
	caller, given := cmp.Or(f.caller, e), map[*syntax.Var]value{}
	key := modelKey{decl: decl, pos: caller.Pos}
	for i, p := range decl.Params {
		v := args[i]
		if !p.Written && !p.InMemory() && !v.typ.IsFloat() && v.typ.IsPointer() == p.Type.IsPointer() && v.term != nil && v.number().IsConst() && v.pointer().Object.IsConst() {
			given[p] = f.exact(f.cast(e, v, p.Type))
			key.constants += fmt.Sprintln(i, given[p].pointer().Object, given[p].term)
		}
	}
	if f.models[key] == nil {
		name := fmt.Sprintf("%s.%d.%d", strings.TrimPrefix(decl.Name, "__bicorn_"), caller.Pos.Line, caller.Pos.Column)
		if f.names[name]++; f.names[name] > 1 { // one call has several copies
			name = fmt.Sprint(name, ".", f.names[name])
		}
		m := f.enqueue(decl, f.NewProc(name, caller.Pos))
		m.caller, m.proc.Model, f.models[key] = caller, true, m
		m.fixed = given
		m.declareInterface()
	}
	return f.invoke(e, f.models[key], args, target, used)
}

// callModel calls the model with a name, on behalf of e.
func (f *function) callModel(e *syntax.Expr, name string, args ...value) value {
	return f.runModel(e, library.Find(name, f.unit.Target), args, nil, true)
}

// relocate gives all of a model the position of its call.
func (f *function) relocate() {
	if f.caller == nil {
		return
	}
	pos, text := f.caller.Pos, f.caller.Brief()
	for _, v := range f.proc.Locals {
		v.Pos, v.Hidden, v.Declared = pos, true, nil
	}
	for _, o := range f.objects {
		o.site.Pos = pos
	}
	for _, n := range f.proc.Nodes {
		n.Pos, n.Marks = pos, n.Marks&^(cfg.Statement|cfg.BlockStart)
		for _, e := range n.Out {
			if e.Pos = pos; e.Input != nil && e.Input.Function == "getchar" {
				e.Text = "a byte, or EOF, for " + text
			} else if e.Kind == cfg.Memory && e.Mem.Op == cfg.Load {
				e.Text = e.Var.Name + " := what " + text + " reads"
			} else if e.Input != nil {
				e.Text = "a number for " + text
			}
		}
		for _, c := range n.Checks {
			if c.Pos, c.Origin, c.Vars = pos, f.caller.Span(), nil; c.Kind != cfg.Unsupported {
				c.Text = text
			}
			if c.Kind == cfg.Defined {
				c.Text += " is undefined"
			}
		}
		for _, g := range n.Guards {
			g.Pos, g.Text = pos, text
		}
	}
}

// allocationFails reports whether an allocation may fail, which the rules of SV-COMP exclude for its properties.
func (l *lowering) allocationFails() bool {
	return !property.Named(l.Options.Property).AllocationSucceeds()
}
