package c

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/internal/source"
	"bicorn/logic/term"
)

// A function is the lowering of one function.
type function struct {
	*lowering
	decl   *syntax.Func
	proc   *cfg.Proc
	locals map[*syntax.Var]*cfg.Var
	taken  map[string]int        // how many locals have each name
	caller *syntax.Expr          // of a model, the call in the program that it stands for
	fixed  map[*syntax.Var]value // of a model, the parameters that are constants

	objects map[*syntax.Var]*object
	lengths map[int]*cfg.Var // of the arrays of variable length, by their extent
	answers map[cfg.MemOp]*cfg.Var
	spots   map[*syntax.Expr]*cfg.Var // see collision.go
	table   *object                   // see labelAddress
	allocas []*cfg.Site

	destination, list *cfg.Var // the hidden parameters
	returned          *cfg.Var // see resultObject
	returns           []leaving

	// The current point is here, or else the place where the pending edges will lead.
	here    *cfg.Node
	pending flow
	pos     source.Pos // of the statement in hand
	marks   cfg.Marks  // for the next statement

	guards []*cfg.Guard // what the operations since the last edge need in order to be defined
	when   []*term.Term // the conditions under which the operand in hand is evaluated
	quiet  bool         // the expression in hand is not part of a run, and adds no checks or edges
	impure error        // says that it would need an edge all the same
	copies int          // how many times the expression in hand is lowered, once for each order

	targets           map[any]*cfg.Node // by the name of a label, or the statement of a case
	breaks, continues *exit
	bareReturns       flow // lack the value that they should have, and so lead to the end of the body
	depth             int  // of loops
	scopes            scopes
	births            []birth
	readings          map[*syntax.Var][]reading
	bypassed          map[*cfg.Var]bool // may be read after a jump past the declaration
	fallsOff          *cfg.Edge         // from the end of the body to the exit
	calls             []*cfg.Edge       // of this function
	isGiven           bool              // a thread begins with it on an argument that is not null
	started           bool              // a thread begins with it, and ignores its result
}

// A flow is edges that still lack their target.
type flow []*cfg.Edge

// node returns the current point.
func (f *function) node() *cfg.Node {
	if f.here == nil {
		f.arrive(f.NewNode(f.proc, f.pos))
	}
	return f.here
}

// arrive makes n the current point, and the target of the pending edges.
func (f *function) arrive(n *cfg.Node) {
	for _, e := range f.pending {
		e.To = n
		f.AddEdge(e)
	}
	f.here, f.pending = n, nil
}

// leave returns the edges out of the current point. No path leads to what is lowered next.
func (f *function) leave() flow {
	if f.flush(); f.here != nil {
		f.step(&cfg.Edge{Text: "skip"})
	}
	out := f.pending
	f.pending = nil
	return out
}

// join lets the given edges lead to the current point too.
func (f *function) join(edges flow) {
	own := f.leave()
	edges = append(edges, own...)
	f.pending = edges
}

// moveTo continues at n.
func (f *function) moveTo(n *cfg.Node) {
	f.pending = f.leave()
	f.arrive(n)
}

// jump adds an edge to n, or redirects the pending ones.
func (f *function) jump(n *cfg.Node) {
	f.moveTo(n)
	f.here = nil
}

// halt ends the run at the current point.
func (f *function) halt() {
	f.flush()
	f.node()
	f.here = nil
}

// begin starts a statement, at a point of its own.
func (f *function) begin(pos source.Pos) {
	f.pending = f.leave()
	f.pos = pos
	f.node().Marks, f.marks = cfg.Statement|f.marks, 0
}

// step adds an edge from the current point to the next.
func (f *function) step(e *cfg.Edge) *cfg.Edge {
	f.flush()
	if e.From = f.node(); e.Pos == (source.Pos{}) {
		e.Pos = f.pos
	}
	f.here, f.pending = nil, flow{e}
	return e
}

// fork leaves the current point by two ways. A constant condition leaves one of them without an edge.
func (f *function) fork(cond *term.Term, text string) (yes, no flow) {
	f.flush()
	from := f.node()
	way := func(cond *term.Term, text string) flow {
		if cond == term.False {
			return nil
		}
		return flow{{From: from, Kind: cfg.Assume, Expr: cond, Pos: f.pos, Text: text}}
	}
	f.here = nil
	return way(cond, "["+text+"]"), way(term.Not(cond), "!["+text+"]")
}

// check adds a check of the expression e at the current point.
func (f *function) check(kind cfg.CheckKind, pos source.Pos, cond *term.Term, text string, e *syntax.Expr) *cfg.Check {
	f.flush()
	c := &cfg.Check{Kind: kind, Node: f.node(), Pos: pos, Origin: e.Span(), Cond: cond, Text: text}
	read := term.Vars(cond)
	e.Walk(func(e *syntax.Expr) {
		v := f.locals[e.Var]
		if v == nil {
			v = f.globals[e.Var]
		}
		if v != nil && (slices.Contains(read, v.Term) || v.Object != nil && slices.Contains(read, v.Object.Term)) && !slices.Contains(c.Vars, v) {
			c.Vars = append(c.Vars, v)
		}
	})
	f.AddCheck(c)
	return c
}

// insertAfter puts a new node and next between e and its target.
func (l *lowering) insertAfter(e, next *cfg.Edge) *cfg.Edge {
	middle := l.NewNode(e.From.Proc, e.Pos)
	middle.In = []*cfg.Edge{e}
	e.To.In = slices.DeleteFunc(e.To.In, func(in *cfg.Edge) bool { return in == e })
	next.From, next.To, next.Pos, e.To = middle, e.To, e.Pos, middle
	return l.AddEdge(next)
}

// insertBefore puts previous and a new node between e and its source, which e alone leaves.
func (l *lowering) insertBefore(e, previous *cfg.Edge) {
	middle := l.NewNode(e.From.Proc, e.Pos)
	previous.From, previous.To, previous.Pos = e.From, middle, e.Pos
	e.From.Out, e.From, middle.Out = nil, middle, []*cfg.Edge{e}
	l.AddEdge(previous)
}
