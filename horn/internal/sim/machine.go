// Package sim runs Horn clauses on concrete values. It derives ground facts forwards,
// joining them where a clause has several atoms in its body. Values that a clause leaves
// open come from propagation and guessing, and from Z3 only when those fail.
//
// Every fact is derivable. Nothing is promised about the facts that are not found.
package sim

import (
	"cmp"
	"slices"

	"bicorn/internal/scc"
	"bicorn/logic/chc"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// A Fact is a ground instance of a clause, with the facts that it rests on.
type Fact struct {
	Pred     *chc.Pred // nil for a query
	Args     []num.Int
	Clause   *chc.Clause
	Values   []num.Int // in the order of Clause.Vars
	Premises []*Fact
	Trigger  *Fact // the premise whose successor this is, if any
	Age      int   // the number of facts that the run held before this one
}

// A Machine is a compiled system. It is for one goroutine at a time.
type Machine struct {
	Effort int // the operations that all runs have evaluated so far

	solver    func() *smt.Solver
	rules     []*rule
	byHead    map[*chc.Pred][]*rule
	uses      map[*chc.Pred][]use
	acyclic   map[*chc.Pred]bool // the predicates that depend on no cycle
	constants []num.Int
}

// A rule is a compiled clause.
type rule struct {
	*Program
	clause     *chc.Clause
	id         uint64
	body       [][]int32
	constraint int32
	head       []int32
	orders     [2][]int32 // the variables in two orders of guessing, the one that last worked first
	misses     uint       // how often guessing has failed since the solver last helped
}

// A use is an atom in the body of a rule.
type use struct {
	*rule
	atom int
}

// New compiles system. It calls solver whenever it wants one, and does without if that returns nil.
func New(system *chc.System, solver func() *smt.Solver) *Machine {
	m := &Machine{solver: solver, byHead: map[*chc.Pred][]*rule{}, uses: map[*chc.Pred][]use{}}
	var constants term.Set
	for i, c := range system.Clauses {
		r := compile(c, uint64(i))
		r.effort, m.rules = &m.Effort, append(m.rules, r)
		if c.Head != nil {
			m.byHead[c.Head.Pred] = append(m.byHead[c.Head.Pred], r)
		}
		for k, a := range c.Body {
			m.uses[a.Pred] = append(m.uses[a.Pred], use{r, k})
		}
		for _, n := range r.nodes {
			if n.IsConst() && n.Val.BitLen() > 2 {
				constants.Add(n.Term)
			}
		}
	}
	for _, c := range constants.Terms {
		m.constants = append(m.constants, c.Val)
	}
	m.findAcyclic(system)
	return m
}

func compile(c *chc.Clause, id uint64) *rule {
	r := &rule{Program: Compile(c.Vars(), c.Terms()...), clause: c, id: id}
	rest := r.roots
	for _, a := range c.Body {
		r.body, rest = append(r.body, rest[:len(a.Args)]), rest[len(a.Args):]
	}
	r.constraint, r.head = rest[0], rest[1:]
	// Inputs are guessed first: a variable that an equation may define mostly follows from them.
	defined := map[int32]int{}
	for _, n := range r.nodes {
		if n.Op == term.OpEq && !n.Args[1].IsConst() {
			defined[n.args[0]], defined[n.args[1]] = 1, 1
		}
	}
	r.orders[0] = slices.SortedStableFunc(slices.Values(r.vars), func(a, b int32) int {
		return cmp.Or(defined[a]-defined[b], cmp.Compare(r.nodes[b].Sort.Theory(), r.nodes[a].Sort.Theory()))
	})
	// Where Booleans stand for the path through a block, as in SeaHorn's clauses, they are what makes the
	// equations apply. docs/internals/bmc.md gives the worth of this second order.
	r.orders[1] = slices.SortedStableFunc(slices.Values(r.orders[0]), func(a, b int32) int { return cmp.Compare(r.nodes[a].Sort.Theory(), r.nodes[b].Sort.Theory()) })
	return r
}

// findAcyclic goes up the components. A predicate on a cycle has a premise that is not yet marked.
func (m *Machine) findAcyclic(system *chc.System) {
	m.acyclic = map[*chc.Pred]bool{}
	premises := func(p *chc.Pred) (preds []*chc.Pred) {
		for _, r := range m.byHead[p] {
			for _, a := range r.clause.Body {
				preds = append(preds, a.Pred)
			}
		}
		return preds
	}
	for _, p := range slices.Concat(scc.Of(system.Preds, premises)...) {
		m.acyclic[p] = !slices.ContainsFunc(premises(p), func(q *chc.Pred) bool { return !m.acyclic[q] })
	}
}

// RetrySolver makes the next runs ask the solver again about clauses for which it had been of no use.
func (m *Machine) RetrySolver() {
	for _, r := range m.rules {
		r.misses = 0
	}
}
