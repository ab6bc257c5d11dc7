package pointsto

import (
	"iter"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// A Flow says that a variable may get a value at a point. A number has only the Offset, and a nil Offset stands for any.
// If the variable IsObject, the value is the pointer of which it is then a half.
type Flow struct {
	At    *cfg.Node
	Var   *cfg.Var
	Value cfg.Pointer
}

// An assignment gives a variable the value of a term, or any value if that is nil.
type assignment struct {
	v     *cfg.Var
	value *term.Term
}

// Flows returns all that variables get, other than by Memory edges.
func (f *Facts) Flows() []Flow {
	flows := f.assign(f.Program.Main.Entry, f.initial(f.Program.Main))
	for _, proc := range f.Program.Procs {
		done := map[*cfg.Edge]bool{}
		for _, n := range proc.Order {
			for _, e := range n.Out {
				if done[e] || e.Kind == cfg.Memory {
					continue
				}
				first := assignment{e.Var, e.Expr}
				if e.Kind == cfg.Call {
					passed := f.initial(e.Callee)
					for i, v := range e.Callee.Params {
						passed = append(passed, assignment{v, e.Args[i]})
					}
					if flows = append(flows, f.assign(e.Callee.Entry, passed)...); e.Var != nil {
						first.value = e.Callee.Result.Term
					}
				}
				if next := f.otherHalf(e); next != nil {
					flows, done[next] = append(flows, f.assign(next.To, []assignment{first, {next.Var, next.Expr}})...), true
				} else if e.Var != nil {
					flows = append(flows, f.assign(e.To, []assignment{first})...)
				}
			}
		}
	}
	return flows
}

// initial returns the first values of the variables that proc may read before it writes them, and that no call passes.
func (f *Facts) initial(proc *cfg.Proc) (all []assignment) {
	for _, v := range f.Program.Live(proc.Entry) {
		if v.Arbitrary {
			all = append(all, assignment{v, nil})
		} else if proc == f.Program.Main || v.Proc != nil && !slices.Contains(proc.Params, v) {
			all = append(all, assignment{v, term.Const(v.Init)})
		}
	}
	return all
}

// otherHalf returns the edge after e if the two set the halves of one pointer, and can count as one step.
func (f *Facts) otherHalf(e *cfg.Edge) *cfg.Edge {
	if between := e.To; e.Var != nil && len(between.In) == 1 && len(between.Out) == 1 && between.Checks == nil {
		next := between.Out[0]
		object, offset := f.halves(e.Var)
		if next.Var != nil && next.Expr != nil && next.Var != e.Var && (next.Var == object || next.Var == offset) && !slices.Contains(term.Vars(next.Expr), e.Var.Term) {
			return next
		}
	}
	return nil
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

// assign returns the flows of some assignments that are made at once, on the way to n.
func (f *Facts) assign(n *cfg.Node, all []assignment) (flows []Flow) {
	after := func(v *cfg.Var) *term.Term {
		if i := slices.IndexFunc(all, func(a assignment) bool { return a.v == v }); i >= 0 {
			return all[i].value
		}
		if v == nil || !f.Program.IsLive(n, v) {
			return nil
		}
		return v.Term
	}
	for _, a := range all {
		if !a.v.IsObject {
			flows = append(flows, Flow{n, a.v, cfg.Pointer{Offset: a.value}})
		}
		if object, offset := f.halves(a.v); object != nil && after(object) != nil {
			flows = append(flows, Flow{n, object, cfg.Pointer{Object: after(object), Offset: after(offset)}})
		}
	}
	return flows
}

// MemoryEdges yields the Memory edges of p to which a path leads.
func MemoryEdges(p *cfg.Program) iter.Seq[*cfg.Edge] {
	return func(yield func(*cfg.Edge) bool) {
		for _, n := range p.Nodes {
			if n.Is(cfg.Reachable) && len(n.Out) == 1 && n.Out[0].Kind == cfg.Memory && !yield(n.Out[0]) {
				return
			}
		}
	}
}

// Writes reports whether op changes the contents of objects.
func Writes(op cfg.MemOp) bool {
	return op == cfg.Store || op == cfg.Copy || op == cfg.Fill || op == cfg.Forget || op == cfg.Format || op == cfg.Scramble
}

// AsksLost reports whether op asks if a block is lost.
func AsksLost(op cfg.MemOp) bool { return op == cfg.Lost || op == cfg.LostAtEnd }
