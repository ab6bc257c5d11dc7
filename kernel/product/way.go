package product

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/internal/scc"
	"bicorn/logic/ltl"
	"bicorn/logic/term"
)

// A way appends edges to a node, on behalf of a point. A copy of it is a branch.
type way struct {
	*builder
	point
	at *cfg.Node
}

func (w *way) newNode() *cfg.Node {
	n := w.Program.NewNode(w.frame.host.Proc, w.at.Pos)
	w.states[n] = w.state
	return n
}

func (w *way) link(e *cfg.Edge, to *cfg.Node) {
	e.From, e.To, w.at = w.at, to, to
	w.Program.AddEdge(e)
}

// step adds an edge that the source does not have.
func (w *way) step(e *cfg.Edge) {
	e.Pos, e.Text = w.at.Pos, "skip"
	w.link(e, w.newNode())
}

func (w *way) assign(v *cfg.Var, value *term.Term) {
	w.step(&cfg.Edge{Kind: cfg.Assign, Var: v, Expr: value})
}

// when returns a branch that is taken under a condition.
func (w way) when(cond *term.Term) *way {
	if cond != term.True {
		w.step(&cfg.Edge{Kind: cfg.Assume, Implicit: true, Expr: cond})
	}
	return &w
}

// copy adds the copy of an edge of the source.
func (w *way) copy(e *cfg.Edge) *cfg.Edge {
	copied := w.frame.edge(e)
	w.steps[copied] = e
	w.link(copied, w.newNode())
	return copied
}

// arrive leads to the node of the point. It redirects the last edge if it can, so that the halves of a pointer stay adjacent.
func (w *way) arrive(fresh bool) {
	to := w.nodeOf(w.point)
	if !fresh {
		w.link(&cfg.Edge{Pos: w.at.Pos, Text: "skip"}, to)
		return
	}
	last := w.at.In[0]
	last.To, to.In, w.at.In = to, append(to.In, last), nil
}

// annotate gives the node the marks of the source's, and the hints of a loop.
func (w *way) annotate() {
	w.at.Marks = w.node.Marks & (cfg.Statement | cfg.BlockStart | cfg.SourceLoop)
	for _, h := range w.node.Hints {
		if copied := *h; h.Kind == cfg.Invariant {
			copied.Node, copied.Cond = w.at, w.frame.rewrite(h.Cond)
			w.Program.AddHint(&copied)
		}
	}
}

// violate says that the run breaks the formula if it is here under a condition.
func (w *way) violate(cond *term.Term) {
	h := w.frame.host
	if w.question != Finite || cond == term.False {
		return
	}
	if h.violation == nil {
		h.violation = w.Program.NewNode(h.Proc, h.Pos)
		w.Program.AddCheck(&cfg.Check{Kind: cfg.Assertion, Node: h.violation, Pos: h.Pos, Cond: term.False, Text: "of the formula on finite runs"})
	}
	w.when(cond).link(&cfg.Edge{Pos: w.at.Pos, Text: "skip"}, h.violation)
}

// goOn takes the edges of the source. What is undefined does not take back a violation.
func (w *way) goOn() {
	if undefined := w.frame.rewrite(undefinedAt(w.node)); w.state.Universal && undefined != term.False {
		if w.violate(undefined); undefined == term.True {
			return
		}
		w = w.when(term.Not(undefined))
	}
	w.hasRead = false
	for _, e := range w.node.Out {
		branch := *w
		if e.Kind == cfg.Call {
			branch.call(e)
		} else {
			branch.after(e, branch.copy(e))
		}
	}
}

// after goes on behind an edge of the source, which the last one of the way has done.
func (w *way) after(e, done *cfg.Edge) {
	switch w.node = e.To; {
	case !w.shows(e):
		w.arrive(true)
	case done.Kind == cfg.Assign && done.Expr.IsConst():
		w.read(term.Binding{done.Var.Term: done.Expr})
	default:
		w.read(nil)
	}
}

func (w *way) call(e *cfg.Edge) {
	caller, callee := w.frame, w.frame.callee(e)
	if callee == nil {
		w.callHost(e)
		return
	}
	w.step(&cfg.Edge{})
	w.steps[w.at.In[0]] = e
	for i, v := range e.Callee.Params {
		w.assign(callee.rename(v), caller.rewrite(e.Args[i]))
	}
	for _, v := range w.Source.Live(e.Callee.Entry) {
		if v.Proc != nil && !slices.Contains(e.Callee.Params, v) {
			w.assign(callee.rename(v), term.Const(v.Init))
		}
	}
	w.frame, w.node = callee, e.Callee.Entry
	w.arrive(true)
}

// leave returns from a call that is inlined.
func (w *way) leave() {
	callee, call := w.frame, w.frame.call
	if w.frame = callee.caller; call.Var == nil {
		w.step(&cfg.Edge{})
	} else {
		w.assign(w.frame.rename(call.Var), callee.rename(call.Callee.Result).Term)
	}
	w.steps[w.at.In[0]] = call
	w.after(call, w.at.In[0])
}

// callHost makes a call that stays one, and goes on in the state that it hands over.
func (w *way) callHost(e *cfg.Edge) {
	later := slices.Concat(scc.Of([]*ltl.State{w.state}, func(s *ltl.State) (next []*ltl.State) {
		for _, edge := range s.Edges {
			next = append(next, edge.To)
		}
		return next
	})...)
	w.assign(w.handover, term.Num(int64(w.state.ID)))
	call := w.copy(e)
	if call.Callee = w.called(e.Callee, w.state); len(later) == 1 {
		w.after(e, call)
		return
	}
	for _, state := range later {
		branch := w.when(term.Eq(w.handover.Term, term.Num(int64(state.ID))))
		branch.state, branch.settled = state, w.settled && state == w.state
		branch.after(e, call)
	}
}
