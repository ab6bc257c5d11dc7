// Package termination decides for each loop and each recursion of a program whether it ends.
//
// It only searches: the kernel builds the obligation for each answer, and checks it.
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

	"bicorn/bridge/internal/explore"
	"bicorn/bridge/internal/prover"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/horn"
	"bicorn/kernel"
	"bicorn/kernel/product"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// leastShare is the time below which a method is not worth starting.
const leastShare = 150 * time.Millisecond

// gamble bounds a method that succeeds soon or hardly ever, under a long time limit.
const gamble = 400 * time.Millisecond

// Options says what a search may use.
type Options struct {
	Z3 *smt.Z3
	// Support holds functions that give the prover invariants, cheapest first. Each is called only if some cycle is open.
	Support []func()
	// Progress, if set, is told what is being done.
	Progress func(string)
	// Product is set if the program is that one. Only the cycles that matter to it are decided then, and only until one is endless.
	Product *product.Product
}

// A search is the work on one program.
type search struct {
	*prover.Prover
	*horn.Encoding
	Program    *cfg.Program // that of the clauses, which is an image if the source has memory
	ctx        context.Context
	options    Options
	tasks      []*task
	boundary   map[kernel.Site][]*term.Term // remembers boundaries
	solver     *smt.Solver                  // for linear queries; holds no assertions
	knowsLists bool

	// Runs are those of the source.
	machine   *frontend.Machine
	sampler   func(seed uint64) func(*cfg.Var) num.Int
	steering  kernel.Steering
	rank      map[*cfg.Node]int // of each loop head, in the order of its procedure
	watched   uint64            // how many runs have looked for a state twice
	hasOneRun bool              // and it is among those
}

// Decide returns a finding for each cycle, in order of position. What is undecided when ctx ends is UNKNOWN.
func Decide(ctx context.Context, v *prover.Prover, o Options) ([]*Finding, error) {
	s := &search{Prover: v, Encoding: v.Encoding, boundary: map[kernel.Site][]*term.Term{}, Program: v.Encoding.Program, ctx: ctx, options: o,
		machine: frontend.NewMachine(v.Program), sampler: frontend.Random(v.Program), steering: kernel.NewSteering(v.Program), rank: map[*cfg.Node]int{}}
	for _, f := range v.Program.Procs {
		for i, n := range f.Order {
			if n.Is(cfg.LoopHead) {
				s.rank[n] = i
			}
		}
	}
	var findings []*Finding
	for _, c := range s.Cycles() {
		if o.Product != nil && !o.Product.Matters(c.Source(c.Heads[0])) {
			continue
		}
		f := &task{Finding: &Finding{Cycle: c, Image: s.Image, Verdict: verdict.Unknown}, learned: map[*cfg.Node][]kernel.Function{}}
		s.findSteering(f)
		s.tasks, findings = append(s.tasks, f), append(findings, f.Finding)
	}
	if len(findings) > 0 && ctx.Err() == nil {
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
	return findings, nil
}

// isExact reports whether the clauses have just the runs of the source.
func (s *search) isExact() bool { return s.Image.Source == s.Program }

// run tries the methods, cheapest first.
func (s *search) run() {
	if s.options.Product != nil || !s.isExact() {
		s.each(byStates{runs: 300}, 1./20)
	}
	if len(s.open()) == 0 {
		return
	}
	s.proposeRanges()
	s.analyze()
	unaided := 1. / 2 // a ranking that needs no invariant reads best, but an image has many paths that only invariants rule out
	if !s.isExact() {
		unaided = 1. / 12
	}
	s.each(whole{phases: 1, unaided: true}, unaided)
	s.each(byAge{}, 1./3)
	s.each(whole{phases: 1}, 1./3)
	for s.analyze() {
		s.each(whole{phases: 1}, 1./4)
	}
	for _, turn := range schedule {
		s.each(turn.method, turn.share)
	}
}

// A method is one way to decide a cycle.
type method interface {
	fmt.Stringer // says what is being done
	apply(context.Context, *search, *task)
}

// schedule lists the methods that follow the analyses. Each gets its share of the time that is left when it starts.
var schedule = []struct {
	method method
	share  float64
}{
	{whole{phases: 2}, 1. / 8},
	{byCases{split: guards, phases: 1}, 1. / 8},
	{byRuns{runs: 200, suspects: 1}, 1. / 5},
	{byStates{runs: 3000}, 1. / 16},
	{whole{phases: maxPhases}, 1. / 6},
	{byPaths{explore.Paths, gamble}, 1. / 12},
	{byCases{split: withFixedSigns, phases: 1}, 1. / 10},
	{byRuns{runs: 200, suspects: 2}, 1. / 8},
	{byCases{split: withSigns, phases: 1}, 1. / 10},
	{byCases{split: withOrders, phases: 1}, 1. / 10},
	{byCases{split: guards, phases: 1, depth: lookAhead}, 1. / 8},
	{byRepeat{}, 1. / 6},
	{byRuns{runs: 4000, suspects: 2}, 1. / 6},
	{byCases{split: guards, phases: 3, depth: 1}, 1. / 6},
	{byStates{runs: 20_000}, 1. / 12},
	{byPaths{explore.Merging, 2 * gamble}, 1. / 5},
	{byAge{}, 1. / 3},
	{byLassos{}, 1. / 2},
	{byCases{split: withSigns, phases: 3, depth: 1}, 1. / 3},
	{byRepeat{}, 1. / 2},
	{byPaths{explore.Merging, time.Hour}, 1. / 4},
	{byLassos{}, 1},
}

func (s *search) open() []*task {
	return slices.DeleteFunc(slices.Clone(s.tasks), func(f *task) bool { return !f.isOpen() || f.isMoot })
}

// each gives the open cycles equal shares of one part of the time that is left. What small ones do not use goes to the others.
func (s *search) each(m method, part float64) {
	open, deadline := s.open(), time.Now().Add(time.Duration(part*float64(s.Left())))
	switch m.(type) {
	case byStates, byPaths: // they work for all at once
		open = open[:min(len(open), 1)]
	}
	slices.SortStableFunc(open, func(a, b *task) int { return len(a.Steps()) - len(b.Steps()) })
	for i, f := range open {
		if s.ctx.Err() != nil {
			return
		}
		if !f.isOpen() || f.isMoot {
			continue
		}
		if s.options.Progress != nil {
			s.options.Progress(fmt.Sprintf("%s %s; %d open", m, f.Pos(), len(open)-i))
		}
		share := max(time.Until(deadline)/time.Duration(len(open)-i), leastShare)
		ctx, cancel := context.WithTimeout(s.ctx, share)
		s.solver.SetTimeout(share / 2)
		if m.apply(ctx, s, f); ctx.Err() != nil {
			f.Reason = "" // what was cut short shows nothing
		}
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
		if !slices.ContainsFunc(f.Heads, func(head *cfg.Node) bool { return s.Known().Def(s.Pred(head)) != term.False }) {
			sources := s.Invariants(f.Heads[0])
			_ = s.submit(f, sources[len(sources)-1].Engine, f.ProveDead) // the cycle stays open otherwise
		}
	}
	return true
}

// WriteCertificate writes the evidence of all findings as one SMT-LIB script.
func WriteCertificate(w io.Writer, v *prover.Prover, property string, findings []*Finding) error {
	about := append([]string{"Program: " + v.Program.File.Name, "Property: " + property}, v.Program.Assumptions...)
	var verdicts []kernel.Verdict
	for _, f := range findings {
		about, verdicts = append(about, fmt.Sprintf("%s %s: %s", f.Pos(), f.Cycle, f.Verdict)), append(verdicts, f.checked)
	}
	return v.Ledger.WriteCertificate(w, about, verdicts...)
}
