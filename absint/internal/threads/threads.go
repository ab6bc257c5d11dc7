// Package threads is the thread-modular analysis: each thread is analysed on its own, as a system for
// the side-effecting solver, and paths with different digests stay apart. Values follow Miné, "Static
// Analysis of Run-Time Errors in Embedded Real-Time Parallel C Programs" (2012), with digests in
// place of his locksets.
//
// A state has a copy of each shared variable, and a store also contributes its value to the variable's
// unknown, under the history of the thread. The invariant is that the real value is in the copy,
// or was stored under a history that the digests allow beside this one. A load therefore sees
// both, and a step after which some history is no longer allowed takes its stores into the copy.
package threads

import (
	"cmp"
	"context"
	"fmt"

	"bicorn/absint/internal/digest"
	"bicorn/absint/internal/solver"
	"bicorn/frontend/cfg"
)

// maxHistories bounds the digests of one solve, as docs/races.md states.
const maxHistories = 2048

// An unknown is a node in an activation, or one of the four kinds that only take contributions.
type unknown struct {
	kind     kind
	of, node int
}

type kind uint8

const (
	point    kind = iota // of an activation
	seed                 // of an activation: the states in which it starts
	stores               // of a shared variable: its values, by the history at the store
	releases             // of a lock: the copies of those who gave it up, by their history after that
	ends                 // of a unique thread: the values of the shared variables until it is joined
)

// An activation is a procedure, as one call or creation starts it with one history.
type activation struct {
	proc    *cfg.Proc
	routine *cfg.Proc // with which its thread starts
	site    *cfg.Edge // nil for main
	history *digest.History
}

type environment = solver.Env[unknown, paths]

type system struct {
	*values
	program     *cfg.Program
	digests     *digest.Product
	doubts      *doubts
	activations []activation
	numbers     map[activation]int
	parallel    [][]uint8 // by the IDs of two histories, the higher first
	current     int       // the activation that was evaluated last
	survey      *survey   // nil while solving
	giveUp      context.CancelCauseFunc
}

// Analyze analyses p with the named digests. It fails if ctx ends, if there are
// too many digests, or if what the solver returns is not a fixpoint.
//
// A solve trusts each lock and each join unless an earlier one found a reason not to. The result is
// that of the first solve that finds no new reason, so no run can be the first to break that trust.
func Analyze(ctx context.Context, p *cfg.Program, digests []string) (*Result, error) {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	for known, v := newDoubts(p), newValues(p); ; {
		s := &system{
			values: v, program: p, digests: digest.NewProduct(p, digests), doubts: known,
			numbers: map[activation]int{}, giveUp: giveUp,
		}
		root := unknown{point, s.activate(activation{proc: p.Main, routine: p.Main, history: s.digests.Initial()}), p.Main.Exit.ID}
		solution, err := solver.Solve(ctx, s, []unknown{root}, solver.Options[unknown, paths]{Rule: solver.WarrowPerOrigin, Worklist: s.worklist()})
		if err != nil {
			return nil, cmp.Or(context.Cause(ctx), err)
		}
		s.survey = newSurvey(p, known)
		if err := solution.Verify(); ctx.Err() != nil {
			return nil, context.Cause(ctx) // steps may have been left out
		} else if err != nil {
			return nil, fmt.Errorf("the fixpoint failed its recheck: %w", err)
		}
		if s.survey.found(known).equal(known) {
			return s.conclude(ctx)
		}
		known = s.survey.doubts
	}
}

func (s *system) activate(a activation) int {
	number, known := s.numbers[a]
	if !known {
		number = len(s.activations)
		s.numbers[a], s.activations = number, append(s.activations, a)
	}
	return number
}

// IsGlobal reports whether x has no equation.
func (*system) IsGlobal(x unknown) bool { return x.kind != point }

// Eval joins what the edges into a node bring.
func (s *system) Eval(x unknown, env environment) paths {
	a, n := s.activations[x.of], s.program.Nodes[x.node]
	s.current = x.of
	t := step{system: s, env: env, routine: a.routine, shared: s.footprint(a.routine)}
	var arrivals []path
	switch n {
	case s.program.Main.Entry:
		arrivals = []path{{a.history, state{values: s.initial()}}}
	case a.proc.Entry:
		arrivals = env.Get(unknown{kind: seed, of: x.of})
	case a.proc.Exit:
		for _, other := range a.proc.Order { // some nodes lead to no exit
			if other != n && (other.Is(cfg.LoopHead) || len(other.Out) == 0) {
				env.Get(unknown{point, x.of, other.ID})
			}
		}
	}
	for i, e := range n.In {
		if e.From.Is(cfg.Reachable) {
			for _, before := range env.Get(unknown{point, x.of, e.From.ID}) {
				t.site = before.history.ID*len(n.In) + i
				arrivals = append(arrivals, t.follow(e, before)...)
			}
		}
	}
	all := s.gather(arrivals)
	for _, p := range all {
		if n == a.proc.Exit && a.site != nil && a.site.Kind == cfg.Sync {
			t.site = -1 - p.history.ID
			t.end(p)
		}
		s.survey.visit(s, n, p)
	}
	return all
}

// isParallel reports whether one thread may have the history a while another has b.
func (s *system) isParallel(a, b *digest.History) bool {
	const unasked, yes, no = 0, 1, 2
	if a.ID < b.ID {
		a, b = b, a
	}
	for len(s.parallel) <= a.ID {
		s.parallel = append(s.parallel, make([]uint8, len(s.parallel)+1))
	}
	answer := &s.parallel[a.ID][b.ID]
	if *answer == unasked {
		if *answer = no; s.digests.Separator(a, b) == "" {
			*answer = yes
		}
	}
	return *answer == yes
}

// worklist has the solver go forward through each activation, and round all of them in turn. A new store concerns
// many nodes and changes few, so they should wait for more. Moving on in the round reorders none that wait.
func (s *system) worklist() *solver.Worklist[unknown] {
	p := s.program
	rank := make([]int, len(p.Nodes))
	for _, f := range p.Procs {
		for i, n := range f.Order {
			rank[n.ID] = i
		}
		rank[f.Exit.ID] = len(f.Order)
	}
	return &solver.Worklist[unknown]{
		Widens: func(x unknown) bool {
			n := p.Nodes[x.node]
			return n.Is(cfg.LoopHead) || n == n.Proc.Exit && len(n.Proc.Callers) > 0
		},
		Before: func(a, b unknown) bool {
			if passed := b.of < s.current; passed != (a.of < s.current) {
				return passed
			}
			return a.of < b.of || a.of == b.of && rank[a.node] < rank[b.node]
		},
	}
}
