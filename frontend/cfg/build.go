package cfg

import (
	"slices"

	"bicorn/internal/source"
	"bicorn/logic/term"
)

// NewProc adds a procedure with an entry, an exit and no edges.
func (p *Program) NewProc(name string, pos source.Pos) *Proc {
	f := &Proc{ID: len(p.Procs), Name: name, Pos: pos}
	p.Procs = append(p.Procs, f)
	f.Entry, f.Exit = p.NewNode(f, pos), p.NewNode(f, pos)
	return f
}

// NewNode adds a node to f.
func (p *Program) NewNode(f *Proc, pos source.Pos) *Node {
	n := &Node{ID: len(p.Nodes), Point: len(p.Nodes), Proc: f, Pos: pos}
	p.Nodes, f.Nodes = append(p.Nodes, n), append(f.Nodes, n)
	return n
}

// NewVar adds a local of f, or a global if f is nil.
func (p *Program) NewVar(f *Proc, name string, pos source.Pos) *Var {
	v, scope := p.newVar(f, name, pos), &p.Globals
	if f != nil {
		scope = &f.Locals
	}
	v.Slot = len(*scope)
	*scope = append(*scope, v)
	return v
}

func (p *Program) newVar(f *Proc, name string, pos source.Pos) *Var {
	v := &Var{ID: len(p.Vars), Name: name, Pos: pos, Proc: f, Term: term.NewIndexedVar(name, term.Int, len(p.Vars))}
	p.Vars = append(p.Vars, v)
	return v
}

// VarOf returns the variable that the term v of an edge, check or invariant stands for.
func (p *Program) VarOf(v *term.Term) *Var { return p.Vars[v.Index] }

// Terms returns the term of each variable.
func Terms(vars []*Var) []*term.Term {
	terms := make([]*term.Term, len(vars))
	for i, v := range vars {
		terms[i] = v.Term
	}
	return terms
}

// AddEdge links e between e.From and e.To.
func (p *Program) AddEdge(e *Edge) *Edge {
	e.From.Out, e.To.In = append(e.From.Out, e), append(e.To.In, e)
	return e
}

// AddCheck puts c at c.Node.
func (p *Program) AddCheck(c *Check) *Check {
	p.Checks, c.Node.Checks = append(p.Checks, c), append(c.Node.Checks, c)
	return c
}

// Finish derives what engines need from the graph that a front end built. Call it once.
func (p *Program) Finish() {
	slices.SortStableFunc(p.Checks, func(a, b *Check) int { return a.Pos.Compare(b.Pos) })
	for i, c := range p.Checks {
		c.ID = i
	}
	for _, f := range p.Procs {
		f.order()
		f.markCuts(f == p.Main)
		for _, n := range f.Order {
			if call := n.Call(); call != nil {
				call.Callee.Callers = append(call.Callee.Callers, call)
			}
			p.UsesMemory = p.UsesMemory || len(n.Out) == 1 && n.Out[0].Kind == Memory
		}
	}
	p.computeSignatures()
}
