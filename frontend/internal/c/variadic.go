package c

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

// Each variadic argument lies in slots of cfg.ArgumentSlot bytes. A va_list holds a pointer to the next, in its first bytes.

// readsList reports whether g looks at its variadic arguments.
func readsList(g *syntax.Func) bool {
	return slices.ContainsFunc(g.Calls, func(h *syntax.Func) bool { return plainName(h) == "va_start" })
}

func slots(t *ctype.Type) int64 {
	return (t.Size() + cfg.ArgumentSlot - 1) / cfg.ArgumentSlot * cfg.ArgumentSlot
}

// pack puts the last arguments of the call e in a new object.
func (f *function) pack(e *syntax.Expr, args []value) cfg.Pointer {
	list, rest := f.temporary(syntax.Pointer()), e.Args[len(e.Args)-len(args):]
	start, layout := cfg.Pointer{Object: list.Object.Term, Offset: term.Num(0)}, &cfg.Type{Name: "..."}
	for _, arg := range rest {
		t := f.unit.Target.Argument(arg.C)
		layout.Fields = append(layout.Fields, cfg.Field{Name: arg.Brief(), Offset: layout.Size, Type: f.layout(t)})
		layout.Size += slots(t)
	}
	site := f.NewSite(&cfg.Site{Name: "the arguments of " + e.Brief(), Pos: e.Pos, Type: layout, Storage: cfg.Stack, Named: true})
	f.operateOn(e, list, &cfg.Mem{Op: cfg.Allocate, Site: site, Length: term.Num(layout.Size)}, "begin the arguments")
	for i, arg := range rest {
		t := f.unit.Target.Argument(arg.C)
		if t.Width > 0 {
			t = f.unit.Target.Integer(t.Kind, t.Unsigned)
		}
		p := place{at: moved(start, term.Num(layout.Fields[i].Offset)), typ: t, inside: true, e: arg, name: "an argument"}
		f.write(p, f.cast(arg, args[i], syntax.TypeOf(t)), arg.Brief())
	}
	return start
}

// cursor returns the means to read and to set the pointer in the va_list e.
func (f *function) cursor(e *syntax.Expr) (get func() value, set func(value)) {
	var p place
	switch {
	case e.C.Kind == ctype.Pointer && e.C.Elem.HasFields(): // the list is an array of one struct
		p = place{at: f.pointer(e), e: e}
	case e.Op == syntax.Name && !e.Var.InMemory() && e.Type.IsPointer():
		return func() value { return f.value(e) }, func(v value) { f.store(f.variable(e.Var), v, "the next argument") }
	case e.IsLvalue() && (e.Type.IsPointer() || e.Type.IsRecord()):
		p = f.place(e)
	default:
		p = place{at: f.refusef(e.Pos, "%s is no va_list", e.Brief()).pointer(), e: e}
	}
	p.typ = f.voidPointer()
	return func() value { return f.fetch(p, nil) }, func(v value) { f.write(p, v, "the next argument") }
}

// nextArgument lowers a va_arg.
func (f *function) nextArgument(e *syntax.Expr) value {
	get, set := f.cursor(e.Args[0])
	at := f.save(get(), e.Brief()).pointer()
	set(pointerValue(moved(at, term.Num(slots(e.C)))))
	return f.fetch(place{at: at, typ: e.C, e: e}, nil)
}

// callsList lowers e, and reports true, if it is a va_start, a va_copy or a va_end.
func (f *function) callsList(e *syntax.Expr) bool {
	switch name := e.Func.Name; {
	case name == "__builtin_va_start" && len(e.Args) > 0 && f.list != nil:
		_, set := f.cursor(e.Args[0])
		set(pointerValue(f.list.Pointer()))
	case name == "__builtin_va_copy" && len(e.Args) == 2:
		get, _ := f.cursor(e.Args[1])
		_, set := f.cursor(e.Args[0])
		set(get())
	case name == "__builtin_va_end" && len(e.Args) == 1:
		if acts(e.Args[0]) {
			f.effect(e.Args[0])
		}
	default:
		return false
	}
	return true
}
