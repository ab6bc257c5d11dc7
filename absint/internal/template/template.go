// Package template guesses invariants of large programs, at a cost between that of intervals and that of polyhedra.
//
// Between cut points it follows paths apart, with each variable a linear function of symbols and a simplex for their
// inequalities. Where paths must be joined it keeps affine equalities, residues, and bounds on templates: variables,
// differences, and the guards that the paths have passed (Sankaranarayanan, Sipma and Manna, VMCAI 2005).
// Paths on which control variables have different constants stay in different cells, which also unrolls short loops.
//
// The simplex rounds, so a result is no proof. It is meant for the kernel, which checks it.
package template

import (
	"context"
	"slices"
	"time"

	"bicorn/frontend/cfg"
	"bicorn/logic/intset"
	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Options says how far to keep paths apart.
type Options struct {
	// IsCut reports whether a node needs an invariant. It must hold of each [cfg.Cut].
	IsCut func(*cfg.Node) bool
	// Cells bounds those of a cut point.
	Cells int
}

// maxActivations bounds the calls of a procedure that are analysed apart. All further ones share the last.
const maxActivations = 24

type analysis struct {
	Options
	*memory
	ctx     context.Context
	hurry   time.Time // from then on precision gives way to an end
	program *cfg.Program
	ranks   ranks
	ends    []linear.Expr
	remainders
	position    []int // by Node.ID: in its procedure's order
	loopEnd     []int // likewise: the last position from which an edge leads back here
	activations [][]*activation
}

// An activation is a procedure as some calls enter it.
type activation struct {
	proc    *cfg.Proc
	parent  *activation
	points  map[*cfg.Node]*point
	callees map[*cfg.Node]*activation
	callers []*point
	running bool
}

// Guess returns a formula over the signature of each cut point. It fails only when ctx ends.
func Guess(ctx context.Context, p *cfg.Program, o Options) (func(*cfg.Node) *term.Term, error) {
	m := &memory{landmarks{map[[2]int][]num.Int{}}, map[*term.Term]bool{}, map[*term.Term]int{}}
	a := &analysis{Options: o, memory: m, ctx: ctx, program: p, ranks: newRanks(p), ends: endsOf(p),
		position: make([]int, len(p.Nodes)), loopEnd: make([]int, len(p.Nodes)), activations: make([][]*activation, len(p.Procs))}
	a.remainders = newRemainders(p, a.ranks)
	a.ranks.extend(len(a.all))
	if deadline, ok := ctx.Deadline(); ok {
		a.hurry = deadline.Add(-time.Until(deadline) / 2)
	}
	for _, f := range p.Procs {
		for i, n := range f.Order {
			a.position[n.ID] = i
			for _, e := range n.Out {
				a.loopEnd[e.To.ID] = i
			}
		}
	}
	main := a.activate(p.Main, nil)
	a.follow(main, p.Main.Entry, nil, []*state{a.begin(p.Main, newState())})
	for busy := true; busy && ctx.Err() == nil; {
		busy = false
		for _, f := range slices.Concat(a.activations...) {
			busy = a.run(f) || busy
		}
	}
	return a.invariant, ctx.Err()
}

func (a *analysis) isHurried() bool { return !a.hurry.IsZero() && time.Now().After(a.hurry) }

func (a *analysis) cells() int {
	if a.isHurried() {
		return 1
	}
	return a.Cells
}

// paths bounds the states that go on from a join between cut points.
func (a *analysis) paths() int { return 2 * a.cells() }

func (a *analysis) activate(f *cfg.Proc, parent *activation) *activation {
	fresh := &activation{proc: f, parent: parent, points: map[*cfg.Node]*point{}, callees: map[*cfg.Node]*activation{}}
	a.activations[f.ID] = append(a.activations[f.ID], fresh)
	return fresh
}

func (a *analysis) point(f *activation, n *cfg.Node) *point {
	if f.points[n] == nil {
		vars := a.program.Signature(n)
		f.points[n] = &point{node: n, vars: vars, partition: partition{vars}}
		if n != n.Proc.Entry && n != n.Proc.Exit {
			f.points[n].vars = a.with(vars)
		}
	}
	return f.points[n]
}

func within(r *cfg.Range) intset.Set {
	if r == nil {
		return intset.Set{}
	}
	return intset.Between(r.Lo, r.Hi)
}

// begin gives the variables the values that they have at the entry of f.
func (a *analysis) begin(f *cfg.Proc, s *state) *state {
	for _, v := range a.program.Live(f.Entry) {
		switch i := slices.Index(a.program.Inputs(f), v); {
		case i >= 0:
			s.set(v.Term, s.get(a.program.Olds(f)[i].Term))
		case v.Arbitrary:
			s.set(v.Term, s.fresh(within(v.Range)))
		default:
			s.set(v.Term, constant(v.Init))
		}
	}
	return s
}

// run works on f until it is stable, and reports whether there was any work. An inner loop comes to rest before what follows it.
func (a *analysis) run(f *activation) (worked bool) {
	if f.running {
		return false
	}
	f.running = true
	for ; a.ctx.Err() == nil; worked = true {
		p, backward := a.next(f)
		if p == nil {
			break
		}
		side := 0
		if backward {
			side = 1
		}
		arrivals := p.arrivals[side]
		if p.arrivals[side] = nil; len(arrivals) > 0 {
			a.absorb(p, arrivals, backward)
		}
		a.leave(f, p)
	}
	f.running = false
	return worked
}

// next returns the first point with work. What has come back to the head of a loop waits for the rest of its body.
func (a *analysis) next(f *activation) (first *point, backward bool) {
	var least [2]int
	for n, p := range f.points {
		own, back := [2]int{2 * a.position[n.ID], 0}, len(p.arrivals[0])+len(p.unfollowed) == 0
		if back {
			own = [2]int{2*a.loopEnd[n.ID] + 1, -a.position[n.ID]}
		}
		if (!back || len(p.arrivals[1]) > 0) && (first == nil || slices.Compare(own[:], least[:]) < 0) {
			first, backward, least = p, back, own
		}
	}
	return first, backward
}

// leave follows the paths from the cells of p that have changed.
func (a *analysis) leave(f *activation, p *point) {
	cells, n := p.unfollowed, p.node
	p.unfollowed = nil
	switch {
	case len(cells) == 0:
	case n == f.proc.Exit:
		for _, caller := range f.callers {
			caller.unfollowed = slices.Clone(caller.cells)
		}
	case n.Call() != nil:
		a.call(f, p, cells)
	default:
		for _, c := range cells {
			s := c.start.clone()
			if n == f.proc.Entry {
				a.begin(f.proc, s)
			}
			a.follow(f, n, c, []*state{s})
		}
	}
}

// follow takes states from a node up to the next cut points. They come from a cell there, unless that is nil.
func (a *analysis) follow(f *activation, from *cfg.Node, c *cell, states []*state) {
	pending, frontier := map[*cfg.Node][]*state{from: states}, []*cfg.Node{from}
	for len(frontier) > 0 && a.ctx.Err() == nil {
		n := frontier[len(frontier)-1]
		frontier, states = frontier[:len(frontier)-1], pending[n]
		if delete(pending, n); n != from {
			states = a.thin(n, states)
		}
		for i, e := range n.Out {
			after := a.pass(e, states, i < len(n.Out)-1)
			switch to := e.To; {
			case len(after) == 0:
			case a.IsCut(to):
				for _, s := range after {
					if to == from && c != nil && s.origin == c {
						c.noteSteps(s)
					}
				}
				a.arrive(f, e, after)
			default:
				if i, found := slices.BinarySearchFunc(frontier, to, func(x, y *cfg.Node) int { return a.position[y.ID] - a.position[x.ID] }); !found {
					frontier = slices.Insert(frontier, i, to)
				}
				pending[to] = append(pending[to], after...)
			}
		}
	}
}

func (a *analysis) arrive(f *activation, e *cfg.Edge, states []*state) {
	p, side := a.point(f, e.To), 0
	if a.position[e.To.ID] <= a.position[e.From.ID] {
		side = 1
	}
	a.refresh(states, p.vars)
	p.arrivals[side] = append(p.arrivals[side], states...)
}

// maxSplits is how many nested choices in the value of a control variable make paths of their own.
const maxSplits = 2

// pass returns the states after an edge that is no call.
func (a *analysis) pass(e *cfg.Edge, states []*state, keeps bool) (after []*state) {
	for _, s := range states {
		if keeps {
			s = s.clone()
		}
		switch x := a.step(e.From); {
		case e.Kind == cfg.Assume:
			after = append(after, x.assume(s, e.Expr, true)...)
		case e.Var == nil || !a.program.IsLive(e.To, e.Var):
			after = append(after, s)
		case e.Kind == cfg.Havoc:
			s.set(e.Var.Term, s.fresh(within(e.Var.Range)))
			after = append(after, s)
		case term.IsWrap(e.Expr) && a.ranks.counts[e.Var.ID]:
			after = append(after, x.countDown(s, e.Var.Term, e.Expr)...)
		case len(states) < a.paths() && (!a.ranks.computed[e.Var.ID] || len(e.Expr.Alternatives()) == 0):
			after = append(after, x.assign(s, e.Var.Term, e.Expr, maxSplits)...)
		default:
			after = append(after, x.assign(s, e.Var.Term, e.Expr, 0)...)
		}
	}
	switch {
	case e.Kind == cfg.Assume:
		after = slices.DeleteFunc(after, func(s *state) bool { return !s.round() })
	case e.Var != nil && a.all != nil && a.program.IsLive(e.To, e.Var):
		a.refresh(after, a.with([]*cfg.Var{e.Var}))
	}
	return after
}

func (a *analysis) step(n *cfg.Node) *step {
	return &step{memory: a.memory, live: a.with(a.program.Live(n)), fuel: stepFuel}
}
