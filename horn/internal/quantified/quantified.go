// Package quantified proves clauses over arrays safe, by guessing invariants about ranges of elements and checking them.
//
// The guesses are negated cubes. They start at the queries and travel back through the clauses, as in
// Ghilardi and Ranise, "Backward reachability of array-based systems by SMT solving" (2010). At a loop a cube is
// generalised to the rounds ahead, or cut down to the elements that the loop has left behind. For
//
//	Fill(i+1, store(a, i, 42)) :- Fill(i, a), i < n.
//	Check(0, a)                :- Fill(i, a), i >= n.
//	Check(i+1, a)              :- Check(i, a), i < n.
//	false                      :- Check(i, a), i < n, a[i] != 42.
//
// that gives "no k with i <= k < n has a[k] != 42" for Check, and "no k with 0 <= k < i" for Fill.
// Further guesses travel forward, from what a loop writes and tests. The engine never refutes a system.
package quantified

import (
	"context"
	"time"

	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

const (
	levels    = 3 // of effort, each of which admits more guesses
	queryTime = 2 * time.Second
)

// Engine is the engine "quantified".
type Engine struct{}

// Name implements chc.Engine.
func (Engine) Name() string { return "quantified" }

// Takes implements chc.Specialist.
func (Engine) Takes() term.Theory {
	return term.Integers | term.Arrays | term.Quantifiers | term.Datatypes
}

// A search is the guesses so far about one problem.
type search struct {
	ctx      context.Context
	system   *chc.System
	solver   *smt.Solver
	known    chc.Model // what has been proved and shared
	counters chc.Model // a further invariant, of which a model need not have all

	places   map[*chc.Pred]*place
	queries  []*edge
	deferred []*cube // whose preimages are for a higher level
}

// Solve implements chc.Engine.
func (Engine) Solve(ctx context.Context, p *chc.Problem) chc.Answer {
	solver, err := p.Z3.Start(ctx)
	if err != nil {
		return chc.GiveUp(err.Error())
	}
	defer solver.Close()
	solver.SetTimeout(queryTime)
	s := &search{ctx: ctx, system: p.System, solver: solver}
	s.readEdges()
	s.known, _ = p.Lemmas.Invariant()
	s.counters = s.inductive(s.aboutCounters())
	for level := 1; level <= levels && solver.Err() == nil; level++ {
		s.known, _ = p.Lemmas.Invariant()
		s.goBack(level)
		if m := s.proof(s.inductive(s.guesses())); m != nil {
			return chc.Answer{Status: chc.Sat, Model: m.And(s.known)}
		}
		if level == 1 {
			if m := s.inductive(s.goForward()); hasQuantifier(m) {
				p.Lemmas.AddInvariant(m)
			}
		}
	}
	return chc.GiveUp("the inductive candidates do not exclude the queries")
}

func hasQuantifier(m chc.Model) bool {
	for _, def := range m {
		if term.TheoryOf(def).Has(term.Quantifiers) {
			return true
		}
	}
	return false
}

func (s *search) guesses() map[*chc.Pred][]*term.Term {
	all := map[*chc.Pred][]*term.Term{}
	for p, at := range s.places {
		all[p] = term.Conjuncts(s.counters.Def(p))
		for _, c := range at.cubes {
			all[p] = append(all[p], c.denial())
		}
	}
	return all
}
