// Package image turns a graph with memory into one without, its image, which the engines for integers and arrays read.
//
// Each run of the source has a run of the image that comes to the same checks with the same outcomes. So what no run of
// the image does, no run of the source does. The converse fails where the image leaves a value to chance.
//
// That holds for any choice of calls to inline, and for any split of memory into regions and fields: a poor choice only
// leaves more to chance. A write that may stray into a field makes that field unknown in just the runs in which it does.
// Which regions an access may touch is a claim, which the kernel checks.
package image

import (
	"cmp"
	"slices"
	"strconv"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/pointsto"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// An Image is a graph that simulates another.
type Image struct {
	Source, Program *cfg.Program
	// Summarises says that some region is known only by bounds, which an image with arrays would hold exactly.
	Summarises bool
	// IsSlice says that loops and calls may be missing, so that it tells nothing of termination.
	IsSlice bool

	// It rests on these.
	facts  *pointsto.Facts
	claims []*chc.Clause // of bounds

	// These serve to spell its variables, and to guess at its lists.
	inlined *Image
	parts   map[*cfg.Var]part
	chains  []*chain
	counter *cfg.Var

	// These lead from the parts of Program, and of the graphs on the way to it, to those of Source.
	checks map[*cfg.Check]*cfg.Check
	edges  map[*cfg.Edge]*cfg.Edge
	nodes  map[*cfg.Node]*cfg.Node
	vars   map[*cfg.Var]*cfg.Var
	hints  map[*cfg.Hint]*cfg.Hint
	cells  map[*cfg.Var]bool
}

// Identity returns p as its own image.
func Identity(p *cfg.Program) *Image { return &Image{Source: p, Program: p} }

// Claims returns what the image takes for granted of pointers and bounds. It simulates its source if no constraint of these can be satisfied.
func (m *Image) Claims() []*chc.Clause {
	if m.facts == nil {
		return m.claims
	}
	return append(m.facts.Claims(), m.claims...)
}

// Check returns the check of the source of which c is a copy.
func (m *Image) Check(c *cfg.Check) *cfg.Check { return cmp.Or(m.checks[c], c) }

// Hint returns the hint of the source of which h is a copy.
func (m *Image) Hint(h *cfg.Hint) *cfg.Hint { return cmp.Or(m.hints[h], h) }

// Node returns the node of the source of which n is a copy, or nil.
func (m *Image) Node(n *cfg.Node) *cfg.Node { return original(m, m.nodes, n) }

// Var returns the variable of the source of which v is a copy, or nil.
func (m *Image) Var(v *cfg.Var) *cfg.Var { return original(m, m.vars, v) }

// IsCell reports whether v is an integer within a variable of the source that lies in memory. Its name is then such as queue.head.
func (m *Image) IsCell(v *cfg.Var) bool { return m.cells[v] }

// Restate returns those conjuncts of a condition at n that speak only of integer variables of the source, in its terms.
func (m *Image) Restate(n *cfg.Node, cond *term.Term) *term.Term {
	at := m.Node(n)
	isForeign := func(t *term.Term) bool {
		v := m.Var(m.Program.VarOf(t))
		return v == nil || v.IsObject || v.Object != nil || !m.Source.IsLive(at, v)
	}
	kept := slices.DeleteFunc(term.Conjuncts(cond), func(t *term.Term) bool {
		return !term.TheoryOf(t).Within(term.Integers) || slices.ContainsFunc(term.Vars(t), isForeign)
	})
	return term.Substituter(func(t *term.Term) *term.Term { return m.Var(m.Program.VarOf(t)).Term })(term.And(kept...))
}

// Input returns the Havoc or the Load of the source whose value e gives to its variable, or nil.
func (m *Image) Input(e *cfg.Edge) *cfg.Edge {
	if source := original(m, m.edges, e); source != nil && (source.Kind == cfg.Havoc || source.Kind == cfg.Memory && source.Mem.Op == cfg.Load) {
		return source
	}
	return nil
}

func original[T any](m *Image, origins map[*T]*T, x *T) *T {
	if m.Program == m.Source {
		return x
	}
	return origins[x]
}

// Copies returns, by the ID of each check of the source, its copies. One that has none is never reached.
func (m *Image) Copies() [][]*cfg.Check {
	copies := make([][]*cfg.Check, len(m.Source.Checks))
	for _, c := range m.Program.Checks {
		id := m.Check(c).ID
		copies[id] = append(copies[id], c)
	}
	return copies
}

// A copier builds the next graph from that of an image.
type copier struct {
	next     Image
	from     *Image
	to       *cfg.Program
	nameUses map[string]int
}

func newCopier(from *Image) *copier {
	p := from.Program
	to := &cfg.Program{File: p.File, Assumptions: p.Assumptions, Property: p.Property, Entry: p.Entry, Language: p.Language, DataModel: p.DataModel, PointerBits: p.PointerBits}
	return &copier{from: from, to: to, nameUses: map[string]int{}, next: Image{
		Source: from.Source, Program: to, checks: map[*cfg.Check]*cfg.Check{}, edges: map[*cfg.Edge]*cfg.Edge{},
		nodes: map[*cfg.Node]*cfg.Node{}, vars: map[*cfg.Var]*cfg.Var{}, hints: map[*cfg.Hint]*cfg.Hint{}, cells: map[*cfg.Var]bool{},
	}}
}

func (c *copier) finish() *Image {
	c.to.Finish()
	return &c.next
}

// newVar adds a hidden variable. A global keeps its name from all procedures, since all globals precede the locals or have odd names.
func (c *copier) newVar(f *cfg.Proc, name string, sort term.Sort) *cfg.Var {
	key := name
	if f != nil && c.nameUses[name] == 0 {
		key = f.Name + " " + name
	}
	if c.nameUses[key]++; c.nameUses[key] > 1 {
		name += "~" + strconv.Itoa(c.nameUses[key])
	}
	v := c.to.NewVar(f, name, c.to.Main.Pos)
	v.Hidden, v.Term = true, term.NewIndexedVar(name, sort, v.ID)
	return v
}

// copyVar leaves it to the caller to link the copy to its Object.
func (c *copier) copyVar(f *cfg.Proc, v *cfg.Var) *cfg.Var {
	w := c.newVar(f, v.Name, v.Term.Sort)
	w.Pos, w.Init, w.Arbitrary, w.Range, w.Hidden, w.Declared, w.IsObject, w.Type = v.Pos, v.Init, v.Arbitrary, v.Range, v.Hidden, v.Declared, v.IsObject, v.Type
	c.next.vars[w] = c.from.Var(v)
	return w
}

// annotate gives to the marks, the checks and the hints of n.
func (c *copier) annotate(to, n *cfg.Node, rewrite func(*term.Term) *term.Term, rename func(*cfg.Var) *cfg.Var) {
	to.Marks, to.Pos, c.next.nodes[to] = n.Marks&(cfg.Statement|cfg.BlockStart|cfg.SourceLoop), n.Pos, c.from.Node(n)
	for _, check := range n.Checks {
		copied := *check
		copied.Node, copied.Cond, copied.Vars, copied.Subject = to, rewrite(check.Cond), nil, nil
		for _, v := range check.Vars {
			copied.Vars = append(copied.Vars, rename(v))
		}
		c.next.checks[c.to.AddCheck(&copied)] = c.from.Check(check)
	}
	for _, h := range n.Hints {
		copied := *h
		copied.Node, copied.Cond, c.next.hints[&copied] = to, rewrite(h.Cond), c.from.Hint(h)
		c.to.AddHint(&copied)
	}
}

// copyEdge adds a copy of e between two nodes. It leaves a Callee and a Mem to the caller.
func (c *copier) copyEdge(e *cfg.Edge, from, to *cfg.Node, rewrite func(*term.Term) *term.Term, rename func(*cfg.Var) *cfg.Var) *cfg.Edge {
	copied := &cfg.Edge{From: from, To: to, Kind: e.Kind, Implicit: e.Implicit, Args: term.Map(rewrite, e.Args), Pos: e.Pos, Text: e.Text}
	if e.Var != nil {
		copied.Var = rename(e.Var)
	}
	if e.Expr != nil {
		copied.Expr = rewrite(e.Expr)
	}
	c.next.edges[copied] = original(c.from, c.from.edges, e)
	return c.to.AddEdge(copied)
}

// A cursor appends edges to a path.
type cursor struct {
	graph *cfg.Program
	at    *cfg.Node
}

func (c *cursor) step(e *cfg.Edge) *cfg.Edge {
	e.From, e.To, e.Pos = c.at, c.graph.NewNode(c.at.Proc, c.at.Pos), c.at.Pos
	c.at = e.To
	return c.graph.AddEdge(e)
}

func (c *cursor) assign(v *cfg.Var, value *term.Term) *cfg.Edge {
	return c.step(&cfg.Edge{Kind: cfg.Assign, Var: v, Expr: value, Text: v.Name + " := ..."})
}

func (c *cursor) assume(cond *term.Term) {
	if cond != term.True {
		c.step(&cfg.Edge{Kind: cfg.Assume, Implicit: true, Expr: cond, Text: "[memory]"})
	}
}

// join ends the path at n. Where it can, it redirects the last edge, so that two edges which set a pointer stay adjacent.
func (c *cursor) join(n *cfg.Node, start *cfg.Node) {
	if c.at == start || len(c.at.In) != 1 {
		c.graph.AddEdge(&cfg.Edge{From: c.at, To: n, Pos: c.at.Pos, Text: "skip"})
		return
	}
	last := c.at.In[0]
	last.To, n.In, c.at.In = n, append(n.In, last), nil
}
