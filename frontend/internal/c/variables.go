package c

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/internal/source"
	"bicorn/logic/term"
)

// rangeOf returns the values that a variable of type t can hold.
func (l *lowering) rangeOf(t syntax.Type) *cfg.Range {
	switch {
	case t.IsFloat():
		t = syntax.Type{Bits: uint(t.Format.Width()), Unsigned: true}
	case !t.IsInteger():
		t = l.sizeType()
	case l.Math && !t.IsBool():
		return nil
	}
	if l.ranges[t] == nil {
		lo, hi := t.Bounds()
		l.ranges[t] = &cfg.Range{Lo: lo, Hi: hi}
	}
	return l.ranges[t]
}

// numbered returns name for the first variable that has it, and name.N for the Nth.
func numbered(name string, n int) string {
	if n == 1 {
		return name
	}
	return name + "." + strconv.Itoa(n)
}

func (f *function) newLocal(name string, t syntax.Type, pos source.Pos) *cfg.Var {
	f.taken[name]++
	v := f.NewVar(f.proc, numbered(name, f.names[name]+f.taken[name]), pos)
	f.shape(v, t)
	return v
}

// shape gives v what a variable of type t needs. One for a struct holds its address.
func (l *lowering) shape(v *cfg.Var, t syntax.Type) {
	switch v.Range = l.rangeOf(t); {
	case t.IsFloat():
		l.floats = true
		c := cfg.FloatCell(t.Format)
		v.Type = &cfg.Type{Name: t.String(), Size: c.Bytes(), Cell: c}
	case isPair(t):
		v.Object, v.Type = l.NewVar(v.Proc, v.Name+".object", v.Pos), l.layout(l.voidPointer())
		v.Object.IsObject = true
	}
}

// declareAs says that v stands for the variable d of the source.
func (l *lowering) declareAs(v *cfg.Var, d *syntax.Var) {
	if v.Declared = declaration(d); d.Type.IsScalar() && !d.Type.IsInteger() {
		v.Type, v.Declared.Type = l.layout(d.C), d.C.String()
	}
}

// hidden returns a new local that the source does not name.
func (f *function) hidden(name string, t syntax.Type, pos source.Pos) *cfg.Var {
	v := f.newLocal(name, t, pos)
	for _, part := range pair(v) {
		part.Hidden = true
	}
	return v
}

func (f *function) temporary(t syntax.Type) *cfg.Var { return f.hidden("tmp", t, f.pos) }

func declaration(v *syntax.Var) *cfg.Declaration {
	d := &cfg.Declaration{Name: v.Name, Type: v.Type.String(), Start: cmp.Or(v.Start, v.Pos), End: v.End}
	if d.End == (source.Pos{}) {
		d.End.Line = math.MaxInt32
	}
	return d
}

func (f *function) local(v *syntax.Var) *cfg.Var {
	if f.locals[v] == nil {
		f.locals[v] = f.newLocal(v.Name, v.Type, v.Pos)
		if !v.InMemory() {
			f.declareAs(f.locals[v], v)
		}
		for _, part := range pair(f.locals[v]) { // a parameter in memory only arrives in it
			part.Hidden = v.InMemory()
		}
	}
	return f.locals[v]
}

func isStream(v *syntax.Var) bool {
	return v.Extern && namesStream(v.Name)
}

func namesStream(name string) bool {
	return slices.Contains([]string{"stdin", "stdout", "stderr"}, name)
}

// noteVariable says what is taken for granted of a variable that is used.
func (f *function) noteVariable(v *syntax.Var) {
	if v.Volatile && !f.senses(v.C) {
		f.assumption("only the program changes the volatile variable " + v.Name)
	}
	switch {
	case !v.Extern || isStream(v):
	case v.Type.IsPointer() && !v.InMemory():
		_, object := f.foreignSize(v)
		f.assumption(v.Name + " is defined elsewhere: it starts by pointing to " + object + ", and only this file changes it")
	default:
		f.assumption(v.Name + " is defined elsewhere: it starts with any value, and only this file changes it")
	}
}

// variable returns the variable of the graph for one that is not in memory.
func (f *function) variable(v *syntax.Var) *cfg.Var {
	if f.noteVariable(v); !v.Static {
		return f.local(v)
	}
	g, initial := f.globals[v], f.initial(v)
	if g != nil {
		return g
	}
	name := v.Name
	if v.Func != nil {
		name = v.Func.Name + "." + name
	}
	if v.Func != nil || f.caller != nil {
		f.names[name]++
	}
	g = f.NewVar(nil, numbered(name, f.names[name]), v.Pos)
	f.shape(g, v.Type)
	if g.Hidden = f.caller != nil; !g.Hidden {
		f.declareAs(g, v)
	}
	g.Arbitrary, g.Init, g.PerThread, g.Atomic = v.Extern && g.Object == nil, initial.term.Val, v.PerThread, v.Atomic
	if g.Object != nil {
		g.Object.Init, g.Object.PerThread = initial.pointer().Object.Val, v.PerThread
	}
	if g.Object != nil && f.isShared(v) {
		f.refusef(f.pos, "pointers that threads share are not supported: %s", v.Name)
	}
	f.globals[v] = g
	return g
}

// initial returns the value with which a static variable starts.
func (f *function) initial(v *syntax.Var) value {
	if known, ok := f.constants[v]; ok {
		return known
	}
	if v.Extern && v.Type.IsPointer() {
		f.constants[v] = f.foreign(v)
		return f.constants[v]
	}
	if v.Init == nil {
		return zero(v.Type)
	}
	if f.evaluating[v] {
		return f.refusef(v.Pos, "the initial value of %s depends on itself", v.Name)
	}
	f.evaluating[v] = true
	defer delete(f.evaluating, v)
	result, ok := f.fold(scalarInit(v.Init), v.Type)
	if ok {
		f.constants[v] = result
	}
	return result
}

// fold returns the value of a constant expression as a t, or refuses it.
func (f *function) fold(e *syntax.Expr, t syntax.Type) (value, bool) {
	v, defined, err := f.quietly(func() value {
		if acts(e) {
			f.impure = f.File.Rejectf(e.Pos, "%s must have no calls or assignments here", e.Brief())
			return zero(t)
		}
		return f.exact(f.cast(e, f.value(e), t))
	})
	if err == nil && (!v.term.IsConst() || !v.pointer().Object.IsConst() || defined != term.True) {
		err = f.File.Rejectf(e.Pos, "%s is not a constant, or its value is undefined", e.Brief())
	}
	if err != nil {
		f.refuse(err)
		return zero(t), false
	}
	return v, true
}

// read returns the current value of a variable. A static one that nothing writes is a constant.
func (f *function) read(v *syntax.Var) value {
	if constant, ok := f.fixed[v]; ok {
		return constant
	}
	if isFixed(v) {
		f.noteVariable(v)
		return f.initial(v)
	}
	return held(f.variable(v), v.Type)
}

// isFixed reports whether v is static and keeps the constant that it starts with.
func isFixed(v *syntax.Var) bool {
	return v.Static && !v.Written && !v.Volatile && (!v.Extern || v.Type.IsPointer())
}

// store gives target the value v, which has its type.
func (f *function) store(target *cfg.Var, v value, text string) {
	if target.Object != nil && v.object != target.Object.Term {
		if slices.Contains(term.Vars(v.term), target.Object.Term) {
			v = f.save(v, text)
		}
		f.step(&cfg.Edge{Kind: cfg.Assign, Var: target.Object, Expr: v.pointer().Object, Text: "skip"})
	}
	f.step(&cfg.Edge{Kind: cfg.Assign, Var: target, Expr: f.exact(v).term, Text: target.Name + " := " + text})
}

// save returns v in a form that later writes do not change.
func (f *function) save(v value, text string) value {
	if v.term.IsConst() && v.pointer().Object.IsConst() {
		return v
	}
	v = f.exact(v)
	copied := f.temporary(v.typ)
	f.store(copied, v, text)
	if v.term = copied.Term; v.object != nil {
		v.object = copied.Object.Term
	}
	return v
}
