// Package termination decides for each loop and each recursion of a program whether it ends.
//
// Either answer becomes further Horn clauses over the program's own, with a model. The prover checks
// that model like any other, so nothing that searches here is trusted: only the clauses are.
// A proof is a ranking function (rank.go) or a transition invariant (transitions.go).
// A refutation is a run of the interpreter to a set that it never leaves (recurrence.go).
package termination

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"bicorn/bridge/internal/prover"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/logic/chc"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// leastShare is the time below which a method is not worth starting.
const leastShare = 150 * time.Millisecond

// Options says what a search may use.
type Options struct {
	Z3 *smt.Z3
	// Support holds functions that give the prover invariants, cheapest first. Each is called only if some cycle is open.
	Support []func()
	// Progress, if set, is told what is being done.
	Progress func(string)
}

// A search is the work on one program.
type search struct {
	*prover.Prover
	*graph
	Program  *cfg.Program
	ctx      context.Context
	options  Options
	findings []*Finding
	solver   *smt.Solver // for linear queries; holds no assertions
	machine  *frontend.Machine
	random   func(seed uint64) func(*cfg.Var) num.Int
}

// Decide returns a finding for each cycle, in order of position. What is undecided when ctx ends is UNKNOWN.
func Decide(ctx context.Context, v *prover.Prover, o Options) ([]*Finding, error) {
	s := &search{Prover: v, graph: newGraph(v.Encoding), Program: v.Program, ctx: ctx, options: o,
		machine: frontend.NewMachine(v.Program), random: frontend.Random(v.Program)}
	for _, c := range s.cycles() {
		s.findings = append(s.findings, &Finding{Cycle: c, Verdict: verdict.Unknown, learned: map[*cfg.Node][]Function{}})
	}
	if len(s.findings) > 0 && ctx.Err() == nil {
		var err error
		if s.solver, err = o.Z3.Start(ctx); err != nil {
			return nil, err
		}
		defer s.solver.Close()
		s.run()
	}
	for _, f := range s.open() {
		switch {
		case f.Reason != "":
		case errors.Is(ctx.Err(), context.Canceled):
			f.Reason = "interrupted"
		case ctx.Err() != nil:
			f.Reason = "timeout"
		default:
			f.Reason = "neither a ranking function nor an endless run was found"
		}
	}
	return s.findings, nil
}

// run tries the methods, cheapest first. The first argument of each says what part of the remaining time it gets.
func (s *search) run() {
	s.proposeRanges()
	s.analyze()
	s.whole(2, nil, 1) // a ranking that needs no invariant reads best
	s.whole(3, s.Known(), 1)
	for s.analyze() {
		s.whole(4, s.Known(), 1)
	}
	s.whole(8, s.Known(), 2)
	s.byCases(8, guards, 1, 0)
	s.byRuns(5, 200, 1)
	s.whole(6, s.Known(), maxPhases)
	s.byCases(10, withFixedSigns, 1, 0)
	s.byRuns(8, 200, 2)
	s.byCases(10, withSigns, 1, 0)
	s.byCases(10, withOrders, 1, 0)
	s.byCases(8, guards, 1, lookAhead)
	s.each("solving", 6, s.findRepeat)
	s.byRuns(6, 4000, 2)
	s.byCases(6, guards, 3, 1)
	s.each("solving", 2, s.rankByLassos)
	s.byCases(3, withSigns, 3, 1)
	s.each("solving", 2, s.findRepeat)
	s.each("solving", 1, s.rankByLassos)
}

func (s *search) whole(parts time.Duration, known chc.Model, phases int) {
	s.each("ranking", parts, func(ctx context.Context, f *Finding) { s.rankWhole(ctx, f, known, phases) })
}

func (s *search) byRuns(parts time.Duration, runs, suspects int) {
	s.each("running", parts, func(ctx context.Context, f *Finding) { s.sample(ctx, f, runs, suspects) })
}

func (s *search) byCases(parts time.Duration, split func(*Cycle) tests, phases, depth int) {
	s.each("ranking by cases", parts, func(ctx context.Context, f *Finding) { s.rankByCases(ctx, f, split(f.Cycle), phases, depth) })
}

func (s *search) open() []*Finding {
	return slices.DeleteFunc(slices.Clone(s.findings), func(f *Finding) bool { return !f.isOpen() })
}

// each gives the open cycles equal shares of one part of the time that is left. What small ones do not use goes to the others.
func (s *search) each(doing string, parts time.Duration, method func(context.Context, *Finding)) {
	open, deadline := s.open(), time.Now().Add(s.Left()/parts)
	slices.SortStableFunc(open, func(a, b *Finding) int { return len(a.steps) - len(b.steps) })
	for i, f := range open {
		if s.ctx.Err() != nil {
			return
		}
		if s.options.Progress != nil {
			s.options.Progress(fmt.Sprintf("%s %s; %d open", doing, f.Pos(), len(open)-i))
		}
		share := max(time.Until(deadline)/time.Duration(len(open)-i), leastShare)
		ctx, cancel := context.WithTimeout(s.ctx, share)
		s.solver.SetTimeout(share / 2)
		method(ctx, f)
		cancel()
	}
}

// proposeRanges offers the ranges of the variables as invariants, which they are with machine integers.
func (s *search) proposeRanges() {
	_ = s.Propose("types", s.Model(func(n *cfg.Node) *term.Term { // what does not hold is dropped
		var bounds []*term.Term
		for _, v := range s.Program.Signature(n) {
			bounds = append(bounds, v.Range.Contains(v.Term))
		}
		return term.And(bounds...)
	}), s.Left()/4)
}

// analyze takes the next support, if there is one and it is needed, and marks the cycles that no run reaches.
func (s *search) analyze() bool {
	if len(s.options.Support) == 0 || len(s.open()) == 0 {
		return false
	}
	s.options.Support[0]()
	s.options.Support = s.options.Support[1:]
	for _, f := range s.open() {
		proof := &prover.Extension{}
		for _, head := range f.Heads {
			if p := s.Pred(head); s.Known().Def(p) == term.False {
				proof.Clauses = append(proof.Clauses, &chc.Clause{Body: []chc.Atom{{Pred: p, Args: p.Params}}, Constraint: term.True, Note: p.Note + " is never reached"})
			}
		}
		if len(proof.Clauses) == len(f.Heads) {
			sources := s.Invariants(f.Heads[0])
			f.decide(verdict.Dead, sources[len(sources)-1].Engine, proof)
		}
	}
	return true
}

// WriteCertificate writes the evidence of all findings as one SMT-LIB script.
func WriteCertificate(w io.Writer, v *prover.Prover, findings []*Finding) error {
	about := append([]string{"Program: " + v.Program.File.Name, "Property: termination"}, v.Program.Assumptions...)
	var proofs []*prover.Extension
	for _, f := range findings {
		about, proofs = append(about, fmt.Sprintf("%s %s: %s", f.Pos(), f.Cycle, f.Verdict)), append(proofs, f.proofs...)
	}
	return v.WriteExtensions(w, about, proofs)
}
