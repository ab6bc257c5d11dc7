package image

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// Simplify returns an image of integers with the same runs as m, provided that its claims hold. It lacks the code that b
// says is dead, has the terms that b gives, and assumes the bounds at the head of each loop. m must have no hints.
func (m *Image) Simplify(b Bounds) *Image {
	s := &simplifier{rebuilder: newRebuilder(m), chart: newChart(m.Program, b), bounds: b}
	s.start()
	s.build(func(*cfg.Var) bool { return true }, s.visit)
	s.next.claims = slices.Concat(m.claims, s.claims)
	return s.finish()
}

type simplifier struct {
	*rebuilder
	*chart
	bounds Bounds
}

func (s *simplifier) visit(n *cfg.Node) {
	r := s.rows[n.ID]
	if r == nil {
		return
	}
	var given, simple []*term.Term // a guard repeats the check before it
	rewrite := func(t *term.Term) *term.Term {
		i := slices.IndexFunc(given, func(other *term.Term) bool { return term.Equal(t, other) })
		if i < 0 {
			u := s.bounds.Simplify(n, t)
			if u != t {
				s.leaving(n).claim("a term is simpler", term.Eq(t, u))
			}
			i, given, simple = len(given), append(given, t), append(simple, s.renamed(u))
		}
		return simple[i]
	}
	path := cursor{s.to, s.node(n)}
	if n.Is(cfg.LoopHead) {
		var known []*term.Term
		for i, v := range r.vars {
			if _, isConstant := r.sets[i].Constant(); !isConstant {
				known = append(known, r.sets[i].Formula(s.rename(v).Term))
			}
		}
		path.assume(term.And(known...))
	}
	s.annotate(path.at, n, rewrite, s.rename)
	var open []*cfg.Edge
	for _, e := range n.Out {
		if s.pass(e); e.Kind != cfg.Assume || s.rows[e.To.ID] != nil && rewrite(e.Expr) != term.False {
			open = append(open, e)
		}
	}
	for _, e := range open {
		if len(open) == 1 && (e.Kind == cfg.Assume && rewrite(e.Expr) == term.True || e.Kind == cfg.Assign && !s.IsLive(e.To, e.Var)) {
			s.skip(path.at, s.node(e.To))
		} else {
			s.carry(e, path.at, s.node(e.To), rewrite)
		}
	}
}

// A rebuilder copies the parts of a graph without memory that are asked for.
type rebuilder struct {
	*copier
	has     func(*cfg.Var) bool // says which parameters and results a procedure keeps
	procs   map[*cfg.Proc]*cfg.Proc
	copies  []*cfg.Node // by Node.ID
	vars    []*cfg.Var  // by Var.ID
	waiting []*cfg.Node
	renamed func(*term.Term) *term.Term
}

func newRebuilder(m *Image) *rebuilder {
	p := m.Program
	r := &rebuilder{copier: newCopier(m), procs: map[*cfg.Proc]*cfg.Proc{}, copies: make([]*cfg.Node, len(p.Nodes)), vars: make([]*cfg.Var, len(p.Vars))}
	r.next.Summarises, r.next.IsSlice, r.next.facts, r.next.claims = m.Summarises, m.IsSlice, m.facts, m.claims
	r.renamed = term.Substituter(func(v *term.Term) *term.Term { return r.rename(p.VarOf(v)).Term })
	return r
}

// build has visit give their edges to the copies of the entry of main, and of each node that is asked for on the way.
func (r *rebuilder) build(has func(*cfg.Var) bool, visit func(*cfg.Node)) {
	r.has = has
	r.to.Main = r.to.NewProc(r.from.Program.Main.Name, r.from.Program.Main.Pos)
	for _, g := range r.from.Program.Globals {
		if has(g) {
			r.rename(g)
		}
	}
	r.declare(r.from.Program.Main, r.to.Main)
	for len(r.waiting) > 0 {
		n := r.waiting[len(r.waiting)-1]
		r.waiting = r.waiting[:len(r.waiting)-1]
		visit(n)
	}
}

func (r *rebuilder) declare(f, copied *cfg.Proc) {
	r.procs[f], r.copies[f.Entry.ID], r.copies[f.Exit.ID], r.waiting = copied, copied.Entry, copied.Exit, append(r.waiting, f.Entry, f.Exit)
	for _, v := range f.Params {
		if r.has(v) {
			copied.Params = append(copied.Params, r.rename(v))
		}
	}
	if f.Result != nil && r.has(f.Result) {
		copied.Result = r.rename(f.Result)
	}
	for _, v := range f.Locals {
		if r.has(v) {
			r.rename(v)
		}
	}
}

func (r *rebuilder) node(n *cfg.Node) *cfg.Node {
	if r.copies[n.ID] == nil {
		r.copies[n.ID], r.waiting = r.to.NewNode(r.procs[n.Proc], n.Pos), append(r.waiting, n)
		r.next.nodes[r.copies[n.ID]] = r.from.Node(n)
	}
	return r.copies[n.ID]
}

func (r *rebuilder) rename(v *cfg.Var) *cfg.Var {
	if r.vars[v.ID] == nil {
		w := r.copyVar(r.procs[v.Proc], v)
		r.vars[v.ID], r.next.cells[w] = w, r.from.cells[v]
	}
	return r.vars[v.ID]
}

func (r *rebuilder) skip(from, to *cfg.Node) {
	r.to.AddEdge(&cfg.Edge{From: from, To: to, Pos: from.Pos, Text: "skip"})
}

// carry copies an edge. A call loses the arguments and the result that its callee does not keep.
func (r *rebuilder) carry(e *cfg.Edge, from, to *cfg.Node, rewrite func(*term.Term) *term.Term) {
	if e.Kind != cfg.Call {
		r.copyEdge(e, from, to, rewrite, r.rename)
		return
	}
	if f := e.Callee; r.procs[f] == nil {
		r.declare(f, r.to.NewProc(f.Name, f.Pos))
	}
	call := &cfg.Edge{From: from, To: to, Kind: cfg.Call, Callee: r.procs[e.Callee], Pos: e.Pos, Text: e.Text}
	for i, v := range e.Callee.Params {
		if r.has(v) {
			call.Args = append(call.Args, rewrite(e.Args[i]))
		}
	}
	if e.Var != nil && r.has(e.Var) {
		call.Var = r.rename(e.Var)
	}
	r.to.AddEdge(call)
}
