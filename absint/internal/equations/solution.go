package equations

import (
	"slices"
	"sync/atomic"

	"bicorn/absint/internal/domain"
	"bicorn/absint/internal/solver"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/logic/term"
)

// A Solution is a solved System.
type Solution struct {
	*System
	*solver.Solution[Unknown, domain.State]
	reached [][]*Activation             // by Proc.ID
	seeds   []atomic.Pointer[term.Term] // by activation: what seedFormula has returned
}

// newSolution finds the activations that the final states reach from the roots. The solver may have met
// others on its way, whose values are stale.
func newSolution(system *System, values *solver.Solution[Unknown, domain.State], roots []*Activation) *Solution {
	s := &Solution{system, values, make([][]*Activation, len(system.procs)), make([]atomic.Pointer[term.Term], len(system.activations))}
	seen := make([]bool, len(system.activations))
	for _, a := range roots {
		seen[a.id] = true
	}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		a := queue[0]
		s.reached[a.Proc.ID] = append(s.reached[a.Proc.ID], a)
		for _, n := range a.Proc.Order {
			if callee := s.Callee(a, n); callee != nil && !seen[callee.id] && s.options.Part.Has(callee.Proc) {
				seen[callee.id], queue = true, append(queue, callee)
			}
		}
	}
	return s
}

// Activations returns the contexts in which f is called.
func (s *Solution) Activations(f *cfg.Proc) []*Activation { return s.reached[f.ID] }

// Callee returns the activation that a enters at n, or nil if it makes no call there.
func (s *Solution) Callee(a *Activation, n *cfg.Node) *Activation {
	if n.Call() == nil || s.Value(At(a, n)) == nil {
		return nil
	}
	return s.routes[At(a, n)]
}

// State returns the state of a at n, together with what is known of the shared globals among vars.
func (s *Solution) State(a *Activation, n *cfg.Node, vars []*term.Term) domain.State {
	state := s.Value(At(a, n))
	for _, t := range vars {
		if v := s.Program.VarOf(t); v.Proc == nil && s.isShared(v) {
			state = s.Meet(state, s.Value(Global(v)))
		}
	}
	return state
}

// VerdictIn decides c in one activation.
func (s *Solution) VerdictIn(a *Activation, c *cfg.Check) verdict.Verdict {
	var read []*term.Term
	if s.options.SharedGlobals {
		read = term.Vars(c.Cond)
	}
	state := s.State(a, c.Node, read)
	switch {
	case state == nil:
		return verdict.Dead
	case s.Assume(state, term.Not(c.Cond), domain.Alone{}) == nil:
		return verdict.Proved
	case s.Assume(state, c.Cond, domain.Alone{}) == nil:
		return verdict.Refuted
	}
	return verdict.Unknown
}

// Verdict decides c: the activations that reach it must agree.
func (s *Solution) Verdict(c *cfg.Check) verdict.Verdict {
	all := verdict.Dead
	for _, a := range s.Activations(c.Node.Proc) {
		if v := s.VerdictIn(a, c); all == verdict.Dead {
			all = v
		} else if v != verdict.Dead && v != all {
			return verdict.Unknown
		}
	}
	return all
}

// Invariant returns a formula over the signature of n. With seeds E and states S it is
//
//	(OR_c E_c) AND (AND_c (E_c => S_c))
//
// because a call must be able to use the exit of the one context that it was routed to,
// and the clauses know of a context only that the entry values lie in its seed.
func (s *Solution) Invariant(n *cfg.Node) *term.Term {
	if part := s.options.Part; !part.Has(n.Proc) {
		return part.Given[n]
	}
	signature, activations := s.Program.Signature(n), s.Activations(n.Proc)
	vars := cfg.Terms(signature)
	var seeds, parts []*term.Term
	for _, a := range activations {
		seed, state := term.True, term.True
		if n.Proc != s.Program.Main {
			seed = s.seedFormula(a)
		}
		if n != n.Proc.Entry {
			state = s.formula(s.Value(At(a, n)), vars)
		}
		if len(activations) > 1 {
			state = term.Implies(seed, state)
		}
		seeds, parts = append(seeds, seed), append(parts, state)
	}
	return term.And(term.Or(seeds...), term.And(parts...), s.sharedFacts(signature))
}

// seedFormula returns the seed of a over the entry values. All invariants of a share it.
func (s *Solution) seedFormula(a *Activation) *term.Term {
	if d := &s.procs[a.Proc.ID]; s.seeds[a.id].Load() == nil {
		s.seeds[a.id].Store(term.Bind(d.inputs, d.summary).Apply(s.formula(s.Value(Seed(a)), d.inputs)))
	}
	return s.seeds[a.id].Load()
}

// Reachable returns a formula over vars that holds whenever a run is at n.
func (s *Solution) Reachable(n *cfg.Node, vars []*cfg.Var) *term.Term {
	var cases term.Set
	for _, a := range s.Activations(n.Proc) {
		cases.Add(s.formula(s.Value(At(a, n)), cfg.Terms(vars)))
	}
	return term.And(term.Or(cases.Terms...), s.sharedFacts(vars))
}

func (s *Solution) formula(state domain.State, vars []*term.Term) *term.Term {
	return s.Formula(s.Project(state, vars), vars)
}

// sharedFacts returns what always holds of the shared globals among vars, and of their entry copies.
func (s *Solution) sharedFacts(vars []*cfg.Var) *term.Term {
	var parts []*term.Term
	for _, v := range vars {
		if g := v; s.isShared(v) {
			if v.CopyOf != nil {
				g = v.CopyOf
			}
			parts = append(parts, term.Binding{g.Term: v.Term}.Apply(s.formula(s.Value(Global(g)), []*term.Term{g.Term})))
		}
	}
	return term.And(parts...)
}

// Unknowns returns the shared globals, and the seed and the nodes of each activation.
func (s *Solution) Unknowns() []Unknown {
	var all []Unknown
	for _, g := range s.Program.Globals {
		if s.isShared(g) {
			all = append(all, Global(g))
		}
	}
	for _, a := range slices.Concat(s.reached...) {
		if a.Proc != s.Program.Main {
			all = append(all, Seed(a))
		}
		for _, n := range a.Proc.Order {
			all = append(all, At(a, n))
		}
	}
	return all
}
