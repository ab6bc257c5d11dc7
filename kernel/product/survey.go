package product

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/internal/scc"
	"bicorn/logic/term"
)

// A survey is what the product needs to know of the source as a whole.
type survey struct {
	watched   map[*cfg.Var]bool // the variables that atoms read
	loaded    []*term.Term      // the objects that they read
	mayAssume map[*cfg.Node]bool
	recursive map[*cfg.Proc]bool
}

func newSurvey(p *cfg.Program) survey {
	s := survey{watched: map[*cfg.Var]bool{}, mayAssume: beforeAssumptions(p), recursive: map[*cfg.Proc]bool{}}
	for _, atom := range p.Atoms {
		terms := []*term.Term{atom.Cond}
		for i := 0; atom.Proc != nil && i < len(atom.Proc.Order); i++ {
			n := atom.Proc.Order[i]
			if terms = append(terms, n.Terms()...); len(n.Out) == 1 && n.Out[0].Kind == cfg.Memory && n.Out[0].Mem.At.Object != nil {
				s.loaded = append(s.loaded, n.Out[0].Mem.At.Object)
			}
		}
		for _, v := range term.Vars(terms...) {
			s.watched[p.VarOf(v)] = true
		}
	}
	callers := func(f *cfg.Proc) (all []*cfg.Proc) {
		for _, call := range f.Callers {
			all = append(all, call.From.Proc)
		}
		return all
	}
	for _, members := range scc.Of(p.Procs, callers) {
		for _, f := range members {
			s.recursive[f] = len(members) > 1 || slices.Contains(callers(f), f)
		}
	}
	return s
}

// shows reports whether e may change an atom. A pointer is written once both its halves are, and the offset comes last.
func (s survey) shows(e *cfg.Edge) bool {
	if v := e.Var; v != nil && v.Proc == nil && !v.IsObject && (s.watched[v] || s.watched[v.Object]) {
		return true
	}
	if e.Kind != cfg.Memory || e.Mem.Op == cfg.Load || e.Mem.Op == cfg.Allocate || e.Mem.Op.IsQuery() {
		return false
	}
	written := e.Mem.At.Object
	return slices.ContainsFunc(s.loaded, func(object *term.Term) bool {
		return written == nil || e.Mem.Op == cfg.Scramble || !written.IsConst() || !object.IsConst() || term.Equal(written, object)
	})
}

// beforeAssumptions returns the nodes from which a path leads to an assumption of the user's, through any calls and returns.
func beforeAssumptions(p *cfg.Program) map[*cfg.Node]bool {
	work := slices.DeleteFunc(slices.Clone(p.Nodes), func(n *cfg.Node) bool { return !assumes(n) })
	found := map[*cfg.Node]bool{}
	for ; len(work) > 0; work = work[1:] {
		n := work[0]
		if found[n] {
			continue
		}
		found[n] = true
		for _, e := range n.In {
			if work = append(work, e.From); e.Kind == cfg.Call {
				work = append(work, e.Callee.Exit)
			}
		}
		for i := 0; n == n.Proc.Entry && i < len(n.Proc.Callers); i++ {
			work = append(work, n.Proc.Callers[i].From)
		}
	}
	return found
}

func assumes(n *cfg.Node) bool {
	if len(n.Out) == 1 && n.Out[0].Kind == cfg.Assume && !n.Out[0].Implicit && n.Out[0].Expr != term.True {
		return true
	}
	return slices.ContainsFunc(n.Guards, func(g *cfg.Guard) bool { return g.Kind == cfg.Assumed })
}

// undefinedAt returns the condition that a run has undefined behaviour at n.
func undefinedAt(n *cfg.Node) *term.Term {
	var broken []*term.Term
	for _, g := range n.Guards {
		if g.Kind != cfg.Assumed {
			broken = append(broken, term.And(g.When, term.Not(g.Cond)))
		}
	}
	return term.Or(broken...)
}
