package cfg

import (
	"errors"
	"fmt"
	"strings"

	"bicorn/logic/term"
)

// String returns the graph as text: its edges and checks, with the terms that engines see.
func (p *Program) String() string {
	var b strings.Builder
	for _, f := range p.Procs {
		fmt.Fprintf(&b, "%s%v:\n", f.Name, Terms(f.Params))
		for _, n := range f.Order {
			for _, c := range n.Checks {
				fmt.Fprintf(&b, "  %s: check %s\n", n, c.Cond)
			}
			for _, e := range n.Out {
				fmt.Fprintf(&b, "  %s -> %s: %s\n", n, e.To, e)
			}
		}
	}
	return b.String()
}

// String returns what e does, with the terms that engines see.
func (e *Edge) String() string {
	target := ""
	if e.Var != nil {
		target = e.Var.Name + " := "
	}
	switch {
	case e.Kind == Assume:
		return fmt.Sprintf("[%s]", e.Expr)
	case e.Kind == Havoc:
		return target + "?"
	case e.Kind == Sync:
		return target + e.Text
	case e.Kind == Memory:
		return target + e.Mem.String()
	case e.Kind == Call:
		return fmt.Sprintf("%s%s%v", target, e.Callee.Name, e.Args)
	case e.Expr != nil:
		return target + e.Expr.String()
	}
	return "skip"
}

// Sanity returns the ways in which a finished program breaks the contracts of this package.
func (p *Program) Sanity() error {
	var faults []error
	require := func(ok bool, n *Node, what string) {
		if !ok {
			faults = append(faults, fmt.Errorf("%s in %s: %s", n, n.Proc.Name, what))
		}
	}
	require(len(p.Main.Params) == 0 && len(p.Main.Callers) == 0, p.Main.Entry, "main has parameters or callers")
	for _, f := range p.Procs {
		entry := f.Entry
		require(len(entry.In) == 0 && len(entry.Checks) == 0 && len(entry.Out) == 1 && entry.Out[0].Kind == Skip, entry, "not a plain entry")
		require(len(f.Exit.Out) == 0, f.Exit, "an edge leaves the exit")
		for _, v := range f.Locals {
			require(!v.Arbitrary || f == p.Main, entry, v.Name+" is arbitrary outside main")
		}
	}
	for _, n := range p.Nodes {
		var terms []*term.Term
		for _, c := range n.Checks {
			require(c.Cond.Sort == term.Bool, n, "a check is not Boolean")
			terms = append(terms, c.Cond)
		}
		for _, e := range n.Out {
			require(e.To.Proc == n.Proc, n, "an edge leaves the procedure")
			require(len(n.Out) == 1 || e.Kind == Assume, n, "a branch without a condition")
			require(e.Kind != Call || len(e.Args) == len(e.Callee.Params) && (e.Var == nil || e.Callee.Result != nil), n, "a call does not fit its callee")
			for _, t := range e.Reads() {
				require((t.Sort == term.Bool) == (e.Kind == Assume), n, "a term has the wrong sort")
				terms = append(terms, t)
			}
			require((e.Kind == Memory) == (e.Mem != nil), n, "an edge does not fit its operation on memory")
			terms = append(terms, Terms(e.Writes())...)
		}
		for _, t := range term.Vars(terms...) {
			v := p.VarOf(t)
			require(v.Term == t && (v.Proc == nil || v.Proc == n.Proc), n, t.Name+" is out of scope")
		}
	}
	return errors.Join(faults...)
}
