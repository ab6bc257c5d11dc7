package symbolic

import (
	"context"
	"iter"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// MaxPaths is the number of paths to one node past which they are merged.
const MaxPaths = 4

// After manyJoins in a procedure, what is known of a join is stated there too. It follows
// from the other facts, but a solver would have to go through the cases to see that.
const manyJoins = 12

// An Invariant is a formula over a node's signature that holds whenever a run is there.
type Invariant struct {
	Term   *term.Term
	Engine string
}

// Invariants holds what is known of entries, exits, loop heads and joins.
type Invariants map[*cfg.Node][]Invariant

// A frame is what all paths through one procedure share.
type frame struct {
	program    *cfg.Program
	proc       *cfg.Proc
	invariants Invariants
	root       *Fact
	entry      map[*cfg.Var]*term.Term
	rank       map[*cfg.Node]int // the position in proc.Order
}

func (f *frame) atEntry(v *cfg.Var) *term.Term {
	if f.entry[v] == nil {
		f.entry[v] = term.NewIndexedVar(label(v)+"@entry", term.Int, v.ID)
	}
	return f.entry[v]
}

// A state holds the runs that reach a node twice: as one path, and path by path while those are few.
type state struct {
	merged *Path
	split  []*Path
}

func (s state) paths() []*Path {
	if s.split == nil {
		return []*Path{s.merged}
	}
	return s.split
}

func (s state) clone() state {
	c := state{merged: s.merged.clone()}
	for _, p := range s.split {
		c.split = append(c.split, p.clone())
	}
	return c
}

// Execute yields each node that proc's entry leads to, with its paths, until ctx ends.
// The paths change when the iteration goes on; their facts do not.
func Execute(ctx context.Context, p *cfg.Program, proc *cfg.Proc, invariants Invariants) iter.Seq2[*cfg.Node, []*Path] {
	return func(yield func(*cfg.Node, []*Path) bool) {
		newFrame(p, proc, invariants).walk(ctx, yield, func(*cfg.Edge, state) {})
	}
}

// Arrivals returns the paths that come to head from before its loop, and those that come round again.
func Arrivals(ctx context.Context, p *cfg.Program, head *cfg.Node, invariants Invariants) (first, again []*Path) {
	f := newFrame(p, head.Proc, invariants)
	states := map[bool][]state{}
	f.walk(ctx, func(*cfg.Node, []*Path) bool { return true }, func(e *cfg.Edge, s state) {
		if e.To == head {
			states[f.isBack(e)] = append(states[f.isBack(e)], s.clone())
		}
	})
	paths := func(arrivals []state) []*Path {
		if len(arrivals) == 0 {
			return nil
		}
		return join(head, arrivals).paths()
	}
	return paths(states[false]), paths(states[true])
}

func newFrame(p *cfg.Program, proc *cfg.Proc, invariants Invariants) *frame {
	f := &frame{p, proc, invariants, &Fact{}, map[*cfg.Var]*term.Term{}, map[*cfg.Node]int{}}
	for i, n := range proc.Order {
		f.rank[n] = i
	}
	return f
}

// walk calls at for each node in order, and after for each edge.
func (f *frame) walk(ctx context.Context, at func(*cfg.Node, []*Path) bool, after func(*cfg.Edge, state)) {
	arrivals := map[*cfg.Node][]state{f.proc.Entry: {{merged: f.start()}}}
	joins := 0
	for _, n := range f.proc.Order {
		s := join(n, arrivals[n])
		delete(arrivals, n)
		if n.Is(cfg.LoopHead) {
			s = state{merged: f.enterLoop(n, s.merged)}
		} else if joins += max(len(n.In)-1, 0); joins > manyJoins && len(n.In) > 1 && n != f.proc.Exit {
			for _, p := range append([]*Path{s.merged}, s.split...) {
				p.assume(f.invariants[n], p.Now, Fact{Kind: Between, Pos: n.Pos})
			}
		}
		if ctx.Err() != nil || !at(n, s.paths()) {
			return
		}
		for i, e := range n.Out {
			next := s
			if i < len(n.Out)-1 {
				next = s.clone()
			}
			next.merged.step(e)
			for _, path := range next.split {
				path.step(e)
			}
			if after(e, next); !f.isBack(e) {
				arrivals[e.To] = append(arrivals[e.To], next)
			}
		}
	}
}

func (f *frame) isBack(e *cfg.Edge) bool { return f.rank[e.To] <= f.rank[e.From] }

func (f *frame) start() *Path {
	p := &Path{frame: f, last: f.root, values: map[*cfg.Var]*term.Term{}}
	for _, v := range f.program.Live(f.proc.Entry) {
		switch {
		case slices.Contains(f.proc.Params, v) || v.Proc == nil && f.proc != f.program.Main:
		case v.Arbitrary:
			p.know(v.Range.Contains(p.value(v)), Implicit, v.Pos)
		case v.Hidden:
			p.values[v] = term.Const(v.Init)
		default:
			p.know(term.Eq(p.value(v), term.Const(v.Init)), Initial, v.Pos)
		}
	}
	p.assume(f.invariants[f.proc.Entry], p.Now, Fact{Kind: Entry, Pos: f.proc.Pos})
	return p
}

// assume adds the facts that the invariants state, each as a copy of like.
func (p *Path) assume(invariants []Invariant, place func(*term.Term) *term.Term, like Fact) {
	var d tidier
	for _, invariant := range invariants {
		for _, t := range d.facts(place(invariant.Term)) {
			like.Term, like.Engine = t, invariant.Engine
			p.add(like)
		}
	}
	if len(d.seen.Terms) == 0 && (like.Kind == Loop || like.Kind == Summary) {
		// The reader should see where knowledge was lost.
		like.Term = term.True
		p.add(like)
	}
}

func (p *Path) step(e *cfg.Edge) {
	switch e.Kind {
	case cfg.Assign, cfg.Return:
		if e.Var != nil {
			p.assign(e.Var, p.Now(e.Expr), Assignment, e.Pos)
		}
	case cfg.Havoc:
		input := symbol("input", e.Pos)
		p.assign(e.Var, input, Input, e.Pos)
		p.know(e.Var.Range.Contains(input), Implicit, e.Pos)
	case cfg.Assume:
		kind := Assumption
		if e.Implicit {
			kind = Implicit
		} else if len(e.From.Out) > 1 {
			kind = Branch
		}
		p.know(p.Now(e.Expr), kind, e.Pos)
	case cfg.Call:
		p.forget(e, nil)
		p.call(e)
	case cfg.Memory:
		p.operate(e)
	}
}

// call places the invariants of the callee's exit, which relate its inputs to its outputs.
func (p *Path) call(e *cfg.Edge) {
	program, callee := p.frame.program, e.Callee
	actual := term.Binding{}
	for i, input := range program.Inputs(callee) {
		value := input.Term
		if i < len(e.Args) {
			value = e.Args[i]
		}
		actual[program.Olds(callee)[i].Term] = p.Now(value)
	}
	for _, g := range program.Modified(callee) {
		actual[g.Term] = p.renew(g, e.Pos)
	}
	if callee.Result != nil {
		result := symbol(callee.Name+"()", e.Pos)
		if e.Var != nil && e.Var.Hidden {
			p.values[e.Var] = result
		} else if e.Var != nil {
			result = p.renew(e.Var, e.Pos)
		}
		actual[callee.Result.Term] = result
	}
	place := term.Substituter(func(v *term.Term) *term.Term {
		if t, ok := actual[v]; ok {
			return t
		}
		return p.Now(v) // a global that bypasses the call
	})
	p.assume(p.frame.invariants[callee.Exit], place, Fact{Kind: Summary, Pos: e.Pos, Callee: callee})
}

// enterLoop turns the runs that first arrive at head into those of any iteration.
func (f *frame) enterLoop(head *cfg.Node, p *Path) *Path {
	body := f.loopBody(head)
	if slices.Contains(body, f.proc.Entry) {
		// A jump leads into the loop, so a run can come to head without having taken this path.
		p, body = f.start(), f.proc.Order
	}
	written := map[*cfg.Var]bool{}
	for _, n := range body {
		for _, e := range n.Out {
			for _, v := range e.Writes() {
				written[v] = true
			}
			if p.forget(e, nil); e.Kind == cfg.Call {
				for _, g := range f.program.Modified(e.Callee) {
					written[g] = true
				}
			}
		}
	}
	for v := range written {
		p.renew(v, head.Pos)
	}
	p.assume(f.invariants[head], p.Now, Fact{Kind: Loop, Pos: head.Pos})
	return p
}

// loopBody returns head and the nodes that reach one of its back edges without passing it.
func (f *frame) loopBody(head *cfg.Node) []*cfg.Node {
	body, seen := []*cfg.Node{head}, map[*cfg.Node]bool{head: true}
	for i := 0; i < len(body); i++ {
		for _, e := range body[i].In {
			if e.From.Is(cfg.Reachable) && !seen[e.From] && (i > 0 || f.isBack(e)) {
				seen[e.From], body = true, append(body, e.From)
			}
		}
	}
	return body
}
