package image

import (
	"fmt"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/chc"
	"bicorn/logic/intset"
	"bicorn/logic/term"
)

// Bounds is what an analysis says of the graph of an image of integers. None of it is believed: see [Image.Simplify].
type Bounds interface {
	// Reaches reports whether a run may come to n. The other methods are asked only of such nodes.
	Reaches(n *cfg.Node) bool
	// Of returns a set that holds the values of v at n.
	Of(n *cfg.Node, v *cfg.Var) intset.Set
	// Simplify returns a term that has the value of t at n, and no other variables.
	Simplify(n *cfg.Node, t *term.Term) *term.Term
}

// A chart is one reading of some Bounds, with the claims that it is inductive.
// Each claim is about one step and the few variables that it mentions, so it is easy however long the code runs without a loop.
type chart struct {
	*cfg.Program
	rows    []*row // by Node.ID; nil where no run comes
	made    term.Set
	symbols []*term.Term
	claims  []*chc.Clause
}

// A row has a set for each of some variables, which are ordered by ID.
type row struct {
	vars []*cfg.Var
	sets []*intset.Set
}

var anything = &intset.Set{}

func byID(a, b *cfg.Var) int { return a.ID - b.ID }

func (r *row) of(v *cfg.Var) *intset.Set {
	if i, found := slices.BinarySearchFunc(r.vars, v, byID); found {
		return r.sets[i]
	}
	return anything
}

// newChart reads the sets of the live variables, and of the inputs that a procedure leaves unchanged.
func newChart(p *cfg.Program, b Bounds) *chart {
	c, last := &chart{Program: p, rows: make([]*row, len(p.Nodes))}, make([]*intset.Set, len(p.Vars))
	for _, f := range p.Procs {
		unchanged := slices.DeleteFunc(slices.Clone(p.Olds(f)), func(v *cfg.Var) bool { return v.CopyOf != nil })
		for _, n := range f.Order {
			if n != p.Main.Entry && !b.Reaches(n) {
				continue
			}
			r := &row{vars: p.Live(n)}
			if len(unchanged) > 0 {
				r.vars = slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(r.vars, unchanged)), byID))
			}
			r.sets, c.rows[n.ID] = make([]*intset.Set, len(r.vars)), r
			for i, v := range r.vars {
				if set := b.Of(n, v); last[v.ID] == nil || *last[v.ID] != set {
					last[v.ID] = new(set)
				}
				r.sets[i] = last[v.ID]
			}
		}
	}
	return c
}

// A move is what is known before a step: the sets of the variables and of the values that the step chooses, and conditions.
type move struct {
	*chart
	from   *cfg.Node
	before *row
	chosen map[*term.Term]*intset.Set
	given  []*term.Term
}

func (c *chart) leaving(n *cfg.Node) *move { return &move{chart: c, from: n, before: c.rows[n.ID]} }

func (m *move) choose(set *intset.Set) *term.Term {
	if m.chosen == nil {
		m.chosen = map[*term.Term]*intset.Set{}
	}
	value := term.NewVar("chosen", term.Int)
	m.chosen[value] = set
	return value
}

func (m *move) any(r *cfg.Range) *term.Term {
	if r == nil {
		return m.choose(anything)
	}
	return m.choose(new(intset.Between(r.Lo, r.Hi)))
}

func (m *move) setOf(t *term.Term) *intset.Set {
	if set := m.chosen[t]; set != nil {
		return set
	}
	return m.before.of(m.VarOf(t))
}

// claim says that the conclusion follows. It numbers the variables, so that like steps share one claim.
func (m *move) claim(what string, conclusion *term.Term) {
	if conclusion == term.True {
		return
	}
	var parts []*term.Term
	numbered := term.Substituter(func(v *term.Term) *term.Term {
		set := m.setOf(v)
		if n, ok := set.Constant(); ok {
			return term.Const(n)
		}
		if len(parts) == len(m.symbols) {
			m.symbols = append(m.symbols, term.NewVar(fmt.Sprint("x", len(parts)), term.Int))
		}
		symbol := m.symbols[len(parts)]
		parts = append(parts, set.Formula(symbol))
		return symbol
	})
	denial := numbered(term.And(term.And(m.given...), term.Not(conclusion)))
	if denial = term.And(term.And(parts...), denial); denial == term.False {
		return
	}
	if _, isNew := m.made.Add(denial); isNew {
		m.claims = append(m.claims, &chc.Clause{Constraint: denial, Note: fmt.Sprintf("%s %s, as the bounds say", m.from.Pos, what)})
	}
}

// arrive claims the row of n, for variables that have the values that after gives them.
func (m *move) arrive(n *cfg.Node, after func(*cfg.Var) *term.Term) {
	r := m.rows[n.ID]
	if r == nil {
		m.claim("no run goes on", term.False)
		return
	}
	var goals []*term.Term
	for i, v := range r.vars {
		value := after(v)
		if value.Op == term.OpVar {
			if set := m.setOf(value); set == r.sets[i] || set.Leq(*r.sets[i]) {
				continue
			}
		}
		goals = append(goals, r.sets[i].Formula(value))
	}
	m.claim("values stay in range", term.And(goals...))
}

// start claims the row at which runs start.
func (c *chart) start() {
	m := &move{chart: c, from: c.Main.Entry, before: &row{}}
	m.arrive(c.Main.Entry, func(v *cfg.Var) *term.Term {
		if v.Arbitrary {
			return m.any(v.Range)
		}
		return term.Const(v.Init)
	})
}

// pass claims the row after an edge from a node that runs may reach.
func (c *chart) pass(e *cfg.Edge) {
	m, value := c.leaving(e.From), e.Expr
	switch e.Kind {
	case cfg.Call:
		m.call(e)
		return
	case cfg.Assume:
		m.given = []*term.Term{e.Expr}
	case cfg.Havoc:
		value = m.any(e.Var.Range)
	}
	m.arrive(e.To, func(v *cfg.Var) *term.Term {
		if v == e.Var {
			return value
		}
		return v.Term
	})
}

func (m *move) call(e *cfg.Edge) {
	f, exit := e.Callee, m.rows[e.Callee.Exit.ID]
	passed := func(v *cfg.Var) *term.Term {
		if i := slices.Index(f.Params, v); i >= 0 {
			return e.Args[i]
		} else if v.Proc != nil {
			return term.Const(v.Init)
		}
		return v.Term
	}
	if m.arrive(f.Entry, passed); exit == nil {
		return
	}
	for _, v := range m.Olds(f) {
		if v.CopyOf == nil && (passed(v).Op != term.OpVar || !m.setOf(passed(v)).Leq(*exit.of(v))) {
			m.given = append(m.given, exit.of(v).Formula(passed(v)))
		}
	}
	m.arrive(e.To, func(v *cfg.Var) *term.Term {
		switch {
		case v == e.Var:
			return m.choose(exit.of(f.Result))
		case v.Proc == nil && m.Modifies(f, v):
			return m.choose(exit.of(v))
		}
		return v.Term
	})
}
