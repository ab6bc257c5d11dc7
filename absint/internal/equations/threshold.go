package equations

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A variable borrows from its neighbours only up to maxThresholds, since each costs a round of the loop.
const maxThresholds = 24

// thresholds holds the bounds to try when widening. A variable has the constants that it is compared
// with or set to, and borrows those of the variables that it is compared with or copied to or from.
// The ends of its range come last before infinity.
type thresholds struct {
	program    *cfg.Program
	own        [][]num.Int    // by Var.ID
	neighbours [][]*term.Term // by Var.ID
	merged     map[*term.Term][]num.Int
}

// newThresholds reads the procedures of a part, or all of them if globals lead into it.
func newThresholds(p *cfg.Program, part *cfg.Part) *thresholds {
	if slices.ContainsFunc(p.Procs, func(f *cfg.Proc) bool { return part.Has(f) && len(p.Inputs(f)) > len(f.Params) }) {
		part = nil
	}
	t := &thresholds{p, make([][]num.Int, len(p.Vars)), make([][]*term.Term, len(p.Vars)), map[*term.Term][]num.Int{}}
	for _, c := range p.Checks {
		if c.Kind != cfg.Overflow && part.Has(c.Node.Proc) {
			t.scan(c.Cond, 0)
		}
	}
	for _, n := range p.Nodes {
		if part.Has(n.Proc) {
			for _, e := range n.Out {
				t.edge(e)
			}
		}
	}
	for i, values := range t.own {
		t.own[i] = num.Ascending(values)
	}
	return t
}

func (t *thresholds) edge(e *cfg.Edge) {
	switch {
	case e.Kind == cfg.Call:
		for i, arg := range e.Args {
			t.assign(e.Callee.Params[i].Term, arg)
		}
		if e.Var != nil {
			t.assign(e.Var.Term, e.Callee.Result.Term)
		}
	case e.Kind == cfg.Assume && !e.Implicit:
		t.scan(e.Expr, 0)
	case e.Kind != cfg.Assume && e.Expr != nil:
		t.assign(e.Var.Term, e.Expr)
	}
}

// scan finds the comparisons near the root of a term.
func (t *thresholds) scan(e *term.Term, depth int) {
	const maxDepth = 6
	if e.IsComparison() {
		t.compare(e.Args[0], e.Args[1])
		return
	}
	if depth < maxDepth {
		for _, a := range e.Args {
			t.scan(a, depth+1)
		}
	}
}

// compare notes where a passes b.
func (t *thresholds) compare(a, b *term.Term) {
	if a.IsConst() {
		a, b = b, a
	}
	if a.Op == term.OpVar && b.IsConst() { // as most are, which spares the linear form
		t.around(a, b.Val)
		return
	}
	l := term.Linearize(term.Sub(a, b))
	switch s := l.Summands; {
	case len(s) == 1 && s[0].Atom.Op == term.OpVar:
		t.around(s[0].Atom, l.Const.Neg().Quo(s[0].Coeff))
	case len(s) == 2:
		t.link(s[0].Atom, s[1].Atom)
	}
}

func (t *thresholds) around(v *term.Term, c num.Int) {
	t.own[v.Index] = append(t.own[v.Index], c.Sub(num.Of(1)), c, c.Add(num.Of(1)))
}

func (t *thresholds) assign(v, e *term.Term) {
	switch {
	case e.IsConst():
		t.own[v.Index] = append(t.own[v.Index], e.Val)
	case e.Op == term.OpAdd && len(e.Args) == 2 && e.Args[1].IsConst():
		t.link(v, e.Args[0])
	case e.Op == term.OpIte:
		t.scan(e.Args[0], 0)
		for _, branch := range e.Args[1:] {
			if branch.Op != term.OpIte {
				t.assign(v, branch)
			}
		}
	default:
		t.link(v, e)
	}
}

func (t *thresholds) link(a, b *term.Term) {
	if a != b && a.Op == term.OpVar && b.Op == term.OpVar {
		t.neighbours[a.Index], t.neighbours[b.Index] = append(t.neighbours[a.Index], b), append(t.neighbours[b.Index], a)
	}
}

// of returns the thresholds of v in ascending order. Those of an entry copy are its original's.
func (t *thresholds) of(v *term.Term) []num.Int {
	if original := t.program.VarOf(v).CopyOf; original != nil {
		v = original.Term
	}
	all, ok := t.merged[v]
	if ok {
		return all
	}
	all = num.Ascending(slices.Concat(t.own[v.Index], []num.Int{{}}))
	for _, w := range t.neighbours[v.Index] {
		if theirs := t.own[w.Index]; len(theirs) <= maxThresholds {
			if more := num.Ascending(slices.Concat(all, theirs)); len(more) <= maxThresholds {
				all = more
			}
		}
	}
	if r := t.program.VarOf(v).Range; r != nil {
		all = num.Ascending(append(all, r.Lo, r.Hi))
	}
	t.merged[v] = all
	return all
}
