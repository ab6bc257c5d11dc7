package modular

import (
	"maps"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/internal/source"
	"bicorn/logic/term"
)

// These keep the locations finite, and the steps from one few.
const (
	maxNesting = 2 // activations of one procedure
	maxHolds   = 8
	maxForks   = 4 // past so many, a step ends where paths meet
)

// A step is one way in which a thread moves, or the start of that.
type step struct {
	*state
	actor  int
	forks  int
	last   bool      // the edge in hand is one that others can notice
	wrote  bool      // it may have changed the shared state, or the ghost state of another thread
	joined *cfg.Edge // it joins the thread with the id child, which was created there
	child  *term.Term
}

func (m *step) self() *thread { return m.threads[m.actor] }

// fork returns a copy of m in which cond holds.
func (m *step) fork(cond *term.Term) *step {
	c := *m
	c.state = m.clone()
	c.assume(cond)
	return &c
}

func (m *step) cond() *term.Term { return term.And(m.conds...) }

// An access is a load or a store that a thread may be about to make.
type access struct {
	Access
	cond      *term.Term
	spans     []cfg.Span // if it is to memory
	inSection bool
}

// A visit is a check at which a thread may arrive.
type visit struct {
	check         *cfg.Check
	reached, cond *term.Term
}

// A gap is something that the clauses do not express. No proof holds unless each is out of reach.
type gap struct {
	what string
	pos  source.Pos
	cond *term.Term
}

// A walk finds all steps of one thread from a state, and what they meet on the way.
type walk struct {
	*System
	threads  int // at the start; a step creates one more at most
	steps    []*step
	accesses []access
	visits   []visit
	gaps     []gap
}

func (s *System) walk(x *state, actor int) *walk {
	w := &walk{System: s, threads: len(x.threads)}
	if x.threads[actor].Node != nil {
		w.goOn(&step{state: x.clone(), actor: actor})
	}
	return w
}

func (w *walk) giveUp(m *step, what string) {
	w.gaps = append(w.gaps, gap{what, m.self().Node.Pos, m.cond()})
}

// eval returns the value of a term in which no variable is shared. That of nil is nil.
func (w *walk) eval(m *step, e *term.Term) *term.Term {
	if e == nil {
		return nil
	}
	t := m.self()
	return term.Substituter(func(v *term.Term) *term.Term { return t.value(t.slot(w.Program.VarOf(v))) })(e)
}

func (m *step) set(v *cfg.Var, value *term.Term) {
	if t := m.self(); v != nil {
		t.store[t.slot(v)] = term.AsInt(value)
	}
}

// setAny gives any values to what e writes.
func (m *step) setAny(e *cfg.Edge) {
	for _, v := range e.Writes() {
		m.set(v, m.any(v.Name, nil))
	}
}

// arrive takes m to a node, or to the end of its thread if that is nil. The step ends there, or goes on.
func (w *walk) arrive(m *step, n *cfg.Node) {
	t := m.self()
	if t.Node = n; n == nil {
		t.Control = Control{Site: t.Site}
	}
	switch {
	case slices.Contains(m.conds, term.False):
	case n == nil || n.Is(cfg.LoopHead) || m.last && !t.inSection() && !w.isSilent(n, t) || m.forks > maxForks && len(n.In) > 1 || len(m.threads) > w.threads:
		w.steps = append(w.steps, m)
	default:
		w.goOn(m)
	}
}

// isSilent reports whether a thread can always leave n, and only computes with its own variables to do so.
// A step goes on through such nodes, so that its location tells which way the branches on what it has just read went.
func (w *walk) isSilent(n *cfg.Node, t *thread) bool {
	switch {
	case len(n.Checks) > 0:
		return false
	case len(n.Out) == 0:
		return n == n.Proc.Exit && len(t.Calls) > 0
	case len(n.Out) == 2:
		return term.Equal(term.Not(n.Out[0].Expr), n.Out[1].Expr)
	}
	shared, _ := w.Program.Access(n.Out[0])
	return shared == nil && slices.Contains([]cfg.Kind{cfg.Skip, cfg.Assign, cfg.Call, cfg.Return}, n.Out[0].Kind)
}

// goOn leaves the node at which m is.
func (w *walk) goOn(m *step) {
	t := m.self()
	n := t.Node
	for _, c := range n.Checks {
		cond := w.eval(m, c.Cond)
		if w.visits = append(w.visits, visit{c, m.cond(), cond}); c.Kind == cfg.Unsupported {
			w.giveUp(m.fork(term.Not(cond)), c.Text)
		}
	}
	switch {
	case n == w.Program.Main.Exit:
	case n == n.Proc.Exit && len(t.Calls) == 0:
		w.arrive(m, nil)
	case n == n.Proc.Exit:
		w.leave(m)
	case len(n.Out) == 1:
		w.follow(m, n.Out[0])
	default:
		m.forks++
		for _, e := range n.Out {
			w.follow(m.fork(term.True), e)
		}
	}
}

func (w *walk) follow(m *step, e *cfg.Edge) {
	shared, stores := w.Program.Access(e)
	if shared != nil {
		w.noteAccess(m, e, shared, stores)
	}
	switch tracked := m.shared[Slot{Var: shared}]; {
	case e.Kind == cfg.Memory:
		w.operate(m, e)
	case e.Kind == cfg.Sync:
		w.sync(m, e)
		return
	case e.Kind == cfg.Call:
		w.enter(m, e)
		return
	case e.Kind == cfg.Assume:
		m.assume(w.eval(m, e.Expr))
	case e.Kind == cfg.Havoc:
		m.set(e.Var, m.any(e.Var.Name, e.Var.Range))
	case e.Var == nil || stores && tracked == nil:
	case shared == nil:
		m.set(e.Var, w.eval(m, e.Expr))
	case stores:
		m.shared[Slot{Var: shared}], m.last, m.wrote = term.AsInt(w.eval(m, e.Expr)), true, true
	case tracked != nil:
		m.set(e.Var, tracked)
		m.last = true
	default:
		m.set(e.Var, m.any(shared.Name, shared.Range))
	}
	w.arrive(m, e.To)
}

func (w *walk) noteAccess(m *step, e *cfg.Edge, v *cfg.Var, stores bool) {
	t := m.self()
	a := access{Access: Access{Edge: e, Var: v, Stores: stores, Held: t.Held}, cond: m.cond(), inSection: t.inSection()}
	if e.Kind == cfg.Memory {
		a.spans = w.evalMem(m, e.Mem).Spans()
		a.At = a.spans[0].At
	}
	w.accesses = append(w.accesses, a)
}

func (w *walk) enter(m *step, call *cfg.Edge) {
	t := m.self()
	others := func(e *cfg.Edge) bool { return e.Callee != call.Callee }
	if len(slices.DeleteFunc(slices.Clone(t.Calls), others)) >= maxNesting {
		w.giveUp(m, "a recursion may go deep")
		return
	}
	args := term.Map(func(arg *term.Term) *term.Term { return w.eval(m, arg) }, call.Args)
	t.Calls = append(slices.Clip(t.Calls), call)
	for i, arg := range args {
		m.set(call.Callee.Params[i], arg)
	}
	w.arrive(m, call.Callee.Entry)
}

func (w *walk) leave(m *step) {
	t := m.self()
	depth := len(t.Calls)
	call := t.Calls[depth-1]
	var result *term.Term
	if call.Var != nil {
		result = t.value(t.slot(call.Callee.Result))
	}
	maps.DeleteFunc(t.store, func(s Slot, _ *term.Term) bool { return s.Kind == Variable && s.Index == depth })
	t.Calls = t.Calls[:depth-1]
	m.set(call.Var, result)
	w.arrive(m, call.To)
}
