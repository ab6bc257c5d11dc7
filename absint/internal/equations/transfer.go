package equations

import (
	"slices"

	"bicorn/absint/internal/domain"
	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// A step is one edge, taken in one activation.
type step struct {
	in   *Activation
	edge *cfg.Edge
	site int // the edge's position among those into its target
	env  environment
}

// A scope is the oracle that names the variables of a node's signature, and some temporaries.
type scope struct {
	domain.Alone
	system      *System
	node        *cfg.Node
	temporaries []*term.Term
}

func (o scope) Scope() (vars []*term.Term) {
	for _, v := range o.system.Program.Signature(o.node) {
		if !o.system.isShared(v) {
			vars = append(vars, v.Term)
		}
	}
	return append(vars, o.temporaries...)
}

// oracle returns the scope of a step that leads to n. Only relational domains ask for it.
func (s *System) oracle(n *cfg.Node, temporaries ...*term.Term) domain.Oracle {
	if !s.relational {
		return domain.Alone{}
	}
	return scope{system: s, node: n, temporaries: temporaries}
}

// start returns the state at the entry of a: its seed, the entry copies and the initial values.
func (s *System) start(a *Activation, env environment) domain.State {
	f, d := a.Proc, &s.procs[a.Proc.ID]
	var state domain.State
	if f != s.Program.Main && s.isRoot(f) {
		env.Emit(Seed(a), 0, s.given(f.Entry, term.Bind(d.summary[:len(d.inputs)], d.inputs)))
	}
	if f == s.Program.Main {
		state = s.Top()
		for _, g := range s.Program.Globals {
			if s.isShared(g) {
				env.Emit(Global(g), 0, s.initialize(s.Top(), g, domain.Alone{}))
			} else {
				state = s.declare(state, f, g)
			}
		}
	} else if state = env.Get(Seed(a)); state == nil {
		return nil
	}
	for i, v := range d.inputs {
		if old := d.summary[i]; s.relational && old != v {
			state = s.Assign(state, old, v, s.oracle(f.Entry))
		}
	}
	for _, v := range f.Locals {
		if !slices.Contains(f.Params, v) {
			state = s.declare(state, f, v)
		}
	}
	return s.retire(state, f.Entry, s.Program.Inputs(f), nil)
}

// declare gives v the value that it has at the entry of f.
func (s *System) declare(state domain.State, f *cfg.Proc, v *cfg.Var) domain.State {
	switch {
	case !s.relational || s.Program.IsLive(f.Entry, v):
		return s.initialize(state, v, s.oracle(f.Entry.Out[0].To))
	case v.Arbitrary || v.Hidden:
		return state
	}
	return s.AssignDead(state, v.Term, term.Const(v.Init))
}

func (s *System) initialize(state domain.State, v *cfg.Var, o domain.Oracle) domain.State {
	if v.Arbitrary {
		return s.Assume(state, v.Range.Contains(v.Term), o)
	}
	return s.Assign(state, v.Term, term.Const(v.Init), o)
}

// transfer returns the state after an edge.
func (s *System) transfer(t step, state domain.State) domain.State {
	e := t.edge
	if state == nil {
		return nil
	}
	shared := s.globalsAt[e.From]
	for _, g := range shared {
		state = s.Meet(state, t.env.Get(Global(g)))
	}
	switch o := s.oracle(e.To); {
	case e.Kind == cfg.Assume:
		state = s.Assume(state, e.Expr, o)
	case e.Kind == cfg.Havoc:
		state = s.Assume(s.Forget(state, []*term.Term{e.Var.Term}), e.Var.Range.Contains(e.Var.Term), o)
	case e.Kind == cfg.Call:
		state = s.call(t, state)
	case e.Var != nil:
		state = s.Assign(state, e.Var.Term, e.Expr, o)
	}
	if state != nil && e.Var != nil && s.isShared(e.Var) {
		written := []*term.Term{e.Var.Term}
		t.env.Emit(Global(e.Var), t.site, s.Project(state, written))
		state = s.Forget(state, written)
	}
	if state = s.Forget(state, cfg.Terms(shared)); !s.relational {
		return state
	}
	return s.retire(state, e.To, s.Program.Live(e.From), e.Var)
}

// retire has the relational analyses forget those of vars, and written if it is not nil, that are not in the signature of n.
func (s *System) retire(state domain.State, n *cfg.Node, vars []*cfg.Var, written *cfg.Var) domain.State {
	if !s.relational || state == nil {
		return state
	}
	if written != nil && !slices.Contains(vars, written) {
		vars = append(slices.Clip(vars), written)
	}
	var dead []*term.Term
	for _, v := range vars {
		if !s.Program.IsLive(n, v) && !slices.Contains(s.Program.Olds(n.Proc), v) {
			dead = append(dead, v.Term)
		}
	}
	return s.Retire(state, dead)
}

// call publishes the callee's entry state, and meets the caller's state with the callee's exit.
// Both speak of the callee's carriers, which keep the two activations of a recursive call apart.
func (s *System) call(t step, state domain.State) domain.State {
	e, d := t.edge, &s.procs[t.edge.Callee.ID]
	args := s.arguments(e)
	passed := d.carriers[:len(args)]
	for i, arg := range args {
		state = s.Assign(state, passed[i], arg, s.oracle(e.From, passed[:i]...))
	}
	entry := s.Rename(s.Project(state, passed), passed, d.inputs)
	if entry == nil {
		delete(s.routes, At(t.in, e.From))
		return nil
	}
	callee := s.route(t.in, e, entry)
	t.env.Emit(Seed(callee), t.site, entry)
	exit := t.env.Get(At(callee, e.Callee.Exit))
	state = s.Meet(state, s.Rename(s.Project(exit, d.summary), d.summary, d.carriers))
	for i, arg := range args {
		// A callee that returns only for some values of an input tells the caller about its argument.
		if state != nil && d.summary[i] == d.inputs[i] && !arg.IsConst() {
			state = s.Assume(state, term.Eq(passed[i], arg), domain.Alone{})
		}
	}
	return s.Forget(s.receive(e, state, exit), d.carriers)
}

// receive copies the outputs of a call from their carriers: first the globals, then the result.
func (s *System) receive(call *cfg.Edge, state, exit domain.State) domain.State {
	d, o := &s.procs[call.Callee.ID], s.oracle(call.To)
	var globals []*cfg.Var
	for _, t := range d.summary[len(d.inputs):] {
		if g := s.Program.VarOf(t); g.Proc == nil {
			globals = append(globals, g)
		}
	}
	state = s.CarryDead(s.Forget(state, cfg.Terms(globals)), exit, d.unread)
	for i, g := range globals {
		state = s.Assign(state, g.Term, d.carriers[len(d.inputs)+i], o)
	}
	if call.Var != nil {
		state = s.Assign(state, call.Var.Term, d.carriers[len(d.carriers)-1], o)
	}
	return s.retire(state, call.To, globals, nil)
}
