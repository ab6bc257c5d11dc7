package image

import (
	"errors"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/pointsto"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// ErrSplit says that facts or regions do not fit their program.
var ErrSplit = errors.New("the split of memory does not fit the program")

// Flatten returns an image of m without memory, provided that the claims of facts hold.
// With arrays, a row of cells is a variable of that sort. Without, the
// image has only integer variables, and knows such rows by their bounds.
func Flatten(m *Image, facts *pointsto.Facts, regions []Region, arrays bool) (*Image, error) {
	p := m.Program
	if facts.Program != p {
		return nil, ErrSplit
	}
	x := &flattener{copier: newCopier(m), facts: facts, arrays: arrays, procs: map[*cfg.Proc]*cfg.Proc{}, vars: make([]*cfg.Var, len(p.Vars))}
	for _, f := range p.Procs {
		x.procs[f] = x.to.NewProc(f.Name, f.Pos)
	}
	x.to.Main, x.graph = x.procs[p.Main], x.to
	for _, g := range p.Globals {
		x.rename(g)
	}
	for e := range pointsto.MemoryEdges(p) {
		x.asks[e.Mem.Op] = true
	}
	if err := x.declare(regions); err != nil {
		return nil, err
	}
	x.rewrite = term.Substituter(x.known)
	for _, f := range p.Procs {
		x.procedure(f)
	}
	x.next.facts = facts
	return x.finish(), nil
}

type flattener struct {
	*copier
	cursor
	facts   *pointsto.Facts
	arrays  bool
	asks    [1 << 8]bool // by cfg.MemOp
	procs   map[*cfg.Proc]*cfg.Proc
	vars    []*cfg.Var // by Var.ID
	rewrite func(*term.Term) *term.Term

	regions  []*region
	regionOf []*region // by Site.ID
	located  bool      // an integer may convert to a pointer into some object
	// lastFixed is the highest number of an object that is a constant. Those above come from the counter.
	lastFixed       *term.Term
	counter, blocks *cfg.Var
}

func (x *flattener) rename(v *cfg.Var) *cfg.Var {
	if x.vars[v.ID] == nil {
		x.vars[v.ID] = x.copyVar(x.procs[v.Proc], v)
	}
	return x.vars[v.ID]
}

// known returns the term of a variable in the image, which is a constant if it has only one value.
func (x *flattener) known(v *term.Term) *term.Term {
	if values := x.facts.Value(v); values.IsConst() {
		return term.Num(values.Base)
	}
	if targets := x.facts.Pointers[v.Index]; len(targets) == 1 {
		if sites := targets.Sites(); len(sites) == 0 {
			return zero
		} else if r := x.regionOf[sites[0]]; r.isSingle {
			return r.number
		}
	}
	return x.rename(x.from.Program.VarOf(v)).Term
}

func (x *flattener) procedure(f *cfg.Proc) {
	host := x.procs[f]
	for _, v := range f.Params {
		host.Params = append(host.Params, x.rename(v))
	}
	if f.Result != nil {
		host.Result = x.rename(f.Result)
	}
	nodes := map[*cfg.Node]*cfg.Node{f.Entry: host.Entry, f.Exit: host.Exit}
	node := func(n *cfg.Node) *cfg.Node {
		if nodes[n] == nil {
			nodes[n] = x.to.NewNode(host, n.Pos)
		}
		return nodes[n]
	}
	for _, n := range f.Order {
		x.at = node(n)
		start, rewrite := x.at, x.rewrite
		x.annotate(start, n, rewrite, x.rename)
		for _, e := range n.Out {
			switch {
			case n == f.Entry && host == x.to.Main:
				x.step(&cfg.Edge{Text: "skip"})
				x.initialise()
				x.join(node(e.To), start)
			case e.Kind == cfg.Memory:
				x.operate(e, rewrite)
				x.join(node(e.To), start)
			default:
				x.copyEdge(e, start, node(e.To), rewrite, x.rename).Callee = x.procs[e.Callee]
			}
		}
	}
}

func (x *flattener) havoc(sort term.Sort, r *cfg.Range) *term.Term {
	v := x.newVar(x.at.Proc, "chance", sort)
	v.Range = r
	x.step(&cfg.Edge{Kind: cfg.Havoc, Var: v, Text: v.Name + " := any"})
	return v.Term
}

// chance returns any integer within a range, which may be nil.
func (x *flattener) chance(r *cfg.Range) *term.Term { return x.havoc(term.Int, r) }

var bit = &cfg.Range{Hi: num.Of(1)}

func (x *flattener) coin() *term.Term { return term.Eq(x.chance(bit), term.Num(1)) }

func (x *flattener) update(guard *term.Term, v *cfg.Var, value *term.Term) {
	if guard != term.False {
		x.assign(v, term.Ite(guard, value, v.Term))
	}
}

// save returns a term with the present value of t, which later writes do not change.
func (x *flattener) save(t *term.Term) *term.Term {
	if t == nil || t.IsConst() {
		return t
	}
	v := x.newVar(x.at.Proc, "saved", term.Int)
	x.assign(v, t)
	return v.Term
}
