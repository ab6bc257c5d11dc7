package pointsto

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// Grow adds what one pass over the program derives from the facts, and reports whether that was anything.
func (f *Facts) Grow() bool {
	p := f.Program
	f.grew = false
	for _, s := range p.Objects {
		f.widen(&f.Sites[s.ID].Sizes, Exactly(s.Size))
		for _, d := range s.Data {
			f.store(s.ID, Exactly(d.At), d.Cell, cfg.Pointer{Object: term.Num(int64(d.Object)), Offset: term.Const(d.Value)})
		}
	}
	for _, proc := range p.Procs {
		for _, v := range p.Live(proc.Entry) {
			if proc == p.Main || v.Proc != nil && !slices.Contains(proc.Params, v) {
				f.initialise(v)
			}
		}
		done := map[*cfg.Edge]bool{}
		for _, n := range proc.Order {
			for _, e := range n.Out {
				if !done[e] {
					done[f.edge(e)] = true
				}
			}
		}
	}
	return f.grew
}

func (f *Facts) widen(set *Offsets, more Offsets) {
	if joined := set.Join(more); joined != *set {
		*set, f.grew = joined, true
	}
}

func (f *Facts) raise(flag *bool) { *flag, f.grew = true, f.grew || !*flag }

func (f *Facts) point(object *cfg.Var, t Targets) {
	f.grew = f.Pointers[object.ID].addAll(t) || f.grew
}

// halves returns the two variables of the pointer that v belongs to. Either may be nil.
func (f *Facts) halves(v *cfg.Var) (object, offset *cfg.Var) {
	if v.IsObject {
		return v, f.offsetOf[v]
	}
	if v.Object != nil && f.offsetOf[v.Object] == v {
		return v.Object, v
	}
	return nil, v
}

func (f *Facts) initialise(v *cfg.Var) {
	object, offset := f.halves(v)
	var first cfg.Pointer
	if offset != nil && offset.Arbitrary {
		f.widen(&f.Values[offset.ID], Any)
	} else if offset != nil {
		first.Offset = term.Const(offset.Init)
		f.widen(&f.Values[offset.ID], f.Value(first.Offset))
	}
	if object != nil {
		first.Object = term.Const(object.Init)
		f.widen(&f.Values[object.ID], f.Value(first.Object))
		f.point(object, f.Targets(first))
	}
}

// An assignment gives a variable the value of a term, or any value if that is nil.
type assignment struct {
	v     *cfg.Var
	value *term.Term
}

// edge follows e. If the next edge sets the other half of a pointer, it takes the two as one step and returns that edge.
func (f *Facts) edge(e *cfg.Edge) *cfg.Edge {
	first := assignment{e.Var, e.Expr}
	switch e.Kind {
	case cfg.Memory:
		f.operate(e)
		return nil
	case cfg.Call:
		var passed []assignment
		for i, v := range e.Callee.Params {
			passed = append(passed, assignment{v, e.Args[i]})
		}
		if f.assign(passed...); e.Var != nil {
			first.value = e.Callee.Result.Term
		}
	}
	if e.Var == nil {
		return nil
	}
	if between := e.To; len(between.In) == 1 && len(between.Out) == 1 {
		next := between.Out[0]
		object, offset := f.halves(e.Var)
		if next.Var != nil && next.Expr != nil && next.Var != e.Var && (next.Var == object || next.Var == offset) && !slices.Contains(term.Vars(next.Expr), e.Var.Term) {
			f.assign(first, assignment{next.Var, next.Expr})
			return next
		}
	}
	f.assign(first)
	return nil
}

// assign makes some assignments at once.
func (f *Facts) assign(all ...assignment) {
	after := func(v *cfg.Var) *term.Term {
		if i := slices.IndexFunc(all, func(a assignment) bool { return a.v == v }); i >= 0 {
			return all[i].value
		}
		if v == nil {
			return nil
		}
		f.initialise(v) // this half is kept, be it live or not
		return v.Term
	}
	for _, a := range all {
		if a.value == nil {
			f.widen(&f.Values[a.v.ID], Any)
		} else {
			f.widen(&f.Values[a.v.ID], f.Value(a.value))
		}
		if object, offset := f.halves(a.v); object != nil {
			f.point(object, f.Targets(cfg.Pointer{Object: after(object), Offset: after(offset)}))
		}
	}
}
