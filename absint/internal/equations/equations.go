// Package equations states what a program does to abstract states, as a system for the solver:
// the side-effecting constraints of Apinis, Seidl and Vojdani, "Side-Effecting Constraint
// Systems: A Swiss Army Knife for Program Analysis" (2012).
//
// There is an unknown for each node in each context. A call contributes its entry state to the
// seed of the callee's activation, and reads that activation's exit.
package equations

import (
	"context"

	"bicorn/absint/internal/domain"
	"bicorn/absint/internal/solver"
	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Options chooses the equations and how they are solved.
type Options struct {
	Analyses   []domain.Analysis
	Refinement domain.Refinement
	Policy     Policy
	Depth      int // of call strings
	// SharedGlobals gives each program global one unknown for the whole run.
	SharedGlobals bool
	PlainWidening bool
	Rule          solver.Rule
	NarrowBound   int
	Worklist      bool
	// MaxContexts bounds the contexts of a procedure. All further calls share one more.
	MaxContexts int
	// Part, if not nil, has the only procedures to solve.
	Part *cfg.Part
	// Observer, if not nil, is told each step.
	Observer Observer
}

// An Observer follows a solve.
type Observer interface {
	Step(s *System, e solver.Event[Unknown, domain.State])
	// Route says that a call made in caller enters callee with the given state.
	Route(s *System, caller *Activation, call *cfg.Edge, entry domain.State, callee *Activation)
}

// An Unknown is a node in an activation, the seed of an activation, or a shared global.
type Unknown struct {
	activation int32 // its ID, or none
	item       int32 // the ID of the node or of the global, or none
}

const none = -1

// At returns the unknown of n in a.
func At(a *Activation, n *cfg.Node) Unknown { return Unknown{a.id, int32(n.ID)} }

// Seed returns the unknown of the values that calls pass to a.
func Seed(a *Activation) Unknown { return Unknown{a.id, none} }

// Global returns the unknown of a shared global.
func Global(g *cfg.Var) Unknown { return Unknown{none, int32(g.ID)} }

type environment = solver.Env[Unknown, domain.State]

// A System is the equations of one program.
type System struct {
	*domain.Product
	Program *cfg.Program

	options     Options
	relational  bool
	thresholds  func(v *term.Term) []num.Int // nil for plain widening
	procs       []procedure                  // by Proc.ID
	rank        []int32                      // by Node.ID: the position in its procedure's order, but with the exit last
	entered     map[Unknown]domain.State     // what last came to a loop head from outside
	carried     []*term.Term                 // what each carrier stands for, in their order
	activations []*Activation                // by their id
	routes      map[Unknown]*Activation      // where the call at a node last went
	globalsAt   map[*cfg.Node][]*cfg.Var     // the shared globals that a node's edges read
}

// Solve sets up the equations of p and solves them. It fails only when ctx ends.
func Solve(ctx context.Context, p *cfg.Program, o Options) (*Solution, error) {
	s := &System{Program: p, options: o, routes: map[Unknown]*Activation{}, entered: map[Unknown]domain.State{}}
	s.prepare()
	s.Product = domain.NewProduct(o.Analyses, &domain.Setting{Program: p, Original: s.original, Refinement: o.Refinement})
	s.relational = s.Relational()
	if !o.PlainWidening {
		s.thresholds = newThresholds(p, o.Part).of
	}
	how := solver.Options[Unknown, domain.State]{Rule: o.Rule, NarrowBound: o.NarrowBound, Costly: s.relational, Hub: s.isExit}
	if o.Worklist {
		how.Worklist = s.worklist()
	}
	if o.Observer != nil {
		how.Trace = func(e solver.Event[Unknown, domain.State]) { o.Observer.Step(s, e) }
	}
	var exits []Unknown
	for _, f := range p.Procs {
		if s.isRoot(f) {
			exits = append(exits, At(s.activation(f, Context{}), f.Exit))
		}
	}
	values, err := solver.Solve(ctx, s, exits, how)
	if err != nil {
		return nil, err
	}
	return newSolution(s, values, s.activations[:len(exits)]), nil
}

// isRoot reports whether f is solved although no call in the equations may enter it.
func (s *System) isRoot(f *cfg.Proc) bool {
	part := s.options.Part
	return part.Has(f) && (f == s.Program.Main || part.Borders(f))
}

// given returns the states that the contract at n allows, over the variables to which rename takes its signature.
func (s *System) given(n *cfg.Node, rename term.Binding) domain.State {
	return s.Assume(s.Top(), rename.Apply(s.options.Part.Given[n]), domain.Alone{})
}

// worklist has the reference solver go forward through each procedure, callees first.
func (s *System) worklist() *solver.Worklist[Unknown] {
	return &solver.Worklist[Unknown]{
		Widens: func(x Unknown) bool { return s.Program.Nodes[x.item].Is(cfg.LoopHead) || s.isExit(x) },
		Before: func(a, b Unknown) bool {
			return a.activation > b.activation || a.activation == b.activation && s.rank[a.item] < s.rank[b.item]
		},
	}
}

// Decode returns what x stands for: a node in an activation, an activation alone, or a global.
func (s *System) Decode(x Unknown) (*Activation, *cfg.Node, *cfg.Var) {
	switch {
	case x.activation == none:
		return nil, nil, s.Program.Vars[x.item]
	case x.item == none:
		return s.activations[x.activation], nil, nil
	}
	return s.activations[x.activation], s.Program.Nodes[x.item], nil
}

// Bottom returns the empty state.
func (*System) Bottom() domain.State { return nil }

// maxThresholdRounds is the number of widenings after which a bound that still grows goes to infinity.
const maxThresholdRounds = 32

// Widen extrapolates the state of x.
func (s *System) Widen(x Unknown, prev, next domain.State, round int) domain.State {
	w := s.widening(x)
	if w.Round = round; round >= maxThresholdRounds {
		w.Thresholds = nil
	}
	return s.Product.Widen(prev, next, w)
}

// Narrow takes back some of what Widen gave up.
func (s *System) Narrow(x Unknown, prev, next domain.State) domain.State {
	return s.Product.Narrow(prev, next, s.widening(x))
}

func (s *System) widening(x Unknown) domain.Widening {
	a, n, _ := s.Decode(x)
	if n == nil && a != nil {
		n = a.Proc.Entry
	}
	return domain.Widening{At: n, Thresholds: s.thresholds}
}

// IsGlobal reports whether x is a seed or a shared global.
func (*System) IsGlobal(x Unknown) bool { return x.activation == none || x.item == none }

func (s *System) isExit(x Unknown) bool {
	_, n, _ := s.Decode(x)
	return n != nil && n == n.Proc.Exit
}

// Eval joins what the edges into a node bring. A loop starts afresh when a state that entered it
// before no longer does. When more enters it, that is taken as it is: only what the loop changes is widened.
func (s *System) Eval(x Unknown, env environment) domain.State {
	a, n := s.activations[x.activation], s.Program.Nodes[x.item]
	switch {
	case !s.options.Part.Has(a.Proc): // of which only the exit is read
		return s.given(n, nil)
	case n == a.Proc.Entry:
		return s.start(a, env)
	case n == a.Proc.Exit:
		for _, anchor := range s.procs[a.Proc.ID].anchors {
			env.Get(At(a, anchor))
		}
	}
	state := s.arrivals(a, n, env, false)
	if !n.Is(cfg.LoopHead) {
		return state
	}
	last := s.entered[x]
	s.entered[x] = state
	switch {
	case !s.Leq(last, state):
		if env.Restart() {
			return state
		}
	case last != nil && !s.Leq(state, last):
		env.Restart()
	}
	return s.Join(state, s.arrivals(a, n, env, true))
}

// arrivals joins the states after the edges into n that lead backward, or after the others.
func (s *System) arrivals(a *Activation, n *cfg.Node, env environment, backward bool) (joined domain.State) {
	for site, e := range n.In {
		if e.From.Is(cfg.Reachable) && (s.rank[e.From.ID] >= s.rank[n.ID]) == backward {
			before := env.Get(At(a, e.From))
			joined = s.Join(joined, s.transfer(step{a, e, site, env}, before))
		}
	}
	return joined
}
