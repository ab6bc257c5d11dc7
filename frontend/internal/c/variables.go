package c

import (
	"cmp"
	"math"
	"strconv"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/internal/source"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// rangeOf returns the values that a variable of type t can hold.
func (l *lowering) rangeOf(t syntax.Type) *cfg.Range {
	if l.Math && !t.IsBool() {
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
	v.Range = f.rangeOf(t)
	return v
}

// hidden returns a new local that the source does not name.
func (f *function) hidden(name string, t syntax.Type, pos source.Pos) *cfg.Var {
	v := f.newLocal(name, t, pos)
	v.Hidden = true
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
		f.locals[v].Declared = declaration(v)
	}
	return f.locals[v]
}

// variable returns the variable of the graph for one of an integer type.
func (f *function) variable(v *syntax.Var) *cfg.Var {
	if v.Volatile {
		f.assumption("only the program changes the volatile variable " + v.Name)
	}
	if !v.Static {
		return f.local(v)
	}
	g, initial := f.globals[v], f.initial(v)
	if g == nil {
		name := v.Name
		if v.Func != nil {
			name = v.Func.Name + "." + name
			f.names[name]++
		}
		g = f.NewVar(nil, numbered(name, f.names[name]), v.Pos)
		g.Range, g.Declared, g.Arbitrary, g.Init = f.rangeOf(v.Type), declaration(v), v.Extern, initial.term.Val
		g.PerThread, g.Atomic = v.PerThread, v.Atomic
		f.globals[v] = g
	}
	if v.Extern {
		f.assumption(v.Name + " is defined elsewhere: it starts with any value, and only this file changes it")
	}
	return g
}

// initial returns the value with which a static variable starts.
func (f *function) initial(v *syntax.Var) value {
	if known, ok := f.constants[v]; ok {
		return known
	}
	if v.Init == nil {
		return constant(num.Int{}, v.Type)
	}
	if f.evaluating[v] {
		return f.refusef(v.Pos, "the initial value of %s depends on itself", v.Name)
	}
	f.evaluating[v] = true
	defer delete(f.evaluating, v)
	result, ok := f.fold(v.Init, v.Type)
	if ok {
		f.constants[v] = result
	}
	return result
}

// fold returns the value of a constant expression as a t, or refuses it.
func (f *function) fold(e *syntax.Expr, t syntax.Type) (value, bool) {
	v, defined, err := f.pure(e)
	if v = f.exact(f.convert(v, t)); err == nil && (!v.term.IsConst() || defined != term.True) {
		err = f.File.Rejectf(e.Pos, "%s is not a constant, or its value is undefined", e.Brief())
	}
	if err != nil {
		return f.refuse(err), false
	}
	return constant(v.term.Val, t), true
}

// read returns the current value of a variable. A static one that nothing writes is a constant.
func (f *function) read(v *syntax.Var) value {
	if v.Static && !v.Written && !v.Extern && !v.Volatile {
		return f.initial(v)
	}
	return held(f.variable(v), v.Type)
}

// store gives target the value v, which has its type.
func (f *function) store(target *cfg.Var, v value, text string) {
	f.step(&cfg.Edge{Kind: cfg.Assign, Var: target, Expr: f.exact(v).term, Text: target.Name + " := " + text})
}

// save returns v in a form that later writes do not change.
func (f *function) save(v value, text string) value {
	if v.term.IsConst() {
		return v
	}
	v = f.exact(v)
	copied := f.temporary(v.typ)
	f.store(copied, v, text)
	v.term = copied.Term
	return v
}
