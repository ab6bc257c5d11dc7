package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"bicorn/absint"
	"bicorn/bridge/internal/interleave"
	"bicorn/bridge/internal/rely"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
	"bicorn/internal/source"
	"bicorn/kernel"
	"bicorn/kernel/modular"
	"bicorn/logic/smt"
)

// ThreadOptions says how to check a program with threads. The zero value is the default.
type ThreadOptions struct {
	// SolveOptions has the solver, and the engines for the thread-modular clauses.
	SolveOptions
	// Digests are names for [absint.Digests]. Nil stands for all. With fewer, nothing is proved that they do not prove.
	Digests []string
	// Checks, if not nil, are the only ones to decide.
	Checks []*cfg.Check
	// Progress, if set, is told from time to time what is being done.
	Progress func(status string)
}

// A ThreadReport is what CheckThreads found.
type ThreadReport = Report

// A RaceFinding says whether a variable is free of data races: PROVED, VIOLATED or UNKNOWN.
type RaceFinding struct {
	*absint.SharedVariable
	Verdict verdict.Verdict
	Engine  string // who decided it
	Reason  string // why it is UNKNOWN
	Advice  string // as in a Finding
	// Races is set for VIOLATED, with different pairs of accesses.
	Races []Race

	checked kernel.Verdict
}

// Certified reports whether the kernel gave the verdict.
func (f RaceFinding) Certified() bool { return f.checked.Certifies(f.Var, f.Verdict) }

// A Race is a replayed run that ends where two threads are about to make conflicting accesses.
type Race struct {
	Threads [2]int
	Edges   [2]*cfg.Edge
	Run     *Run
}

// The engines that decide questions about threads.
const (
	modularEngine  = "thread-modular"
	pairsEngine    = "thread-pairs"
	scheduleEngine = "interleavings"
)

// CheckThreads decides the checks of a program that was read with frontend.Options.Threads, and under the
// property no-data-race its shared variables, until ctx ends. Without Z3 no proof is certified. It fails only if it does not apply.
func CheckThreads(ctx context.Context, p *cfg.Program, o ThreadOptions) (*ThreadReport, error) {
	r, err := checkThreads(ctx, p, o)
	if err == nil {
		r.examineGuards(ctx, func(ctx context.Context, variant *cfg.Program, checks []*cfg.Check, _ []string) (*Report, error) {
			return checkThreads(ctx, variant, ThreadOptions{SolveOptions: o.SolveOptions, Checks: checks})
		})
	}
	return r, err
}

func checkThreads(ctx context.Context, p *cfg.Program, o ThreadOptions) (*Report, error) {
	if o.Digests == nil {
		o.Digests = []string{"all"}
	}
	digests, err := absint.Digests(o.Digests...)
	switch {
	case err != nil:
		return nil, err
	case !p.Threads:
		return nil, errors.New("the program was not read as one with threads")
	case property.Named(p.Property).Sequential:
		return nil, fmt.Errorf("%s: %w", p.Property, cfg.ErrThreads)
	}
	if o.Checks == nil && p.Property != property.NoDataRace {
		o.Checks = p.Checks
	}
	t := &threadSession{Report: &Report{Program: p, Result: bestResult(p), Digests: digests, Phases: map[string]float64{}}, options: o}
	all, _ := absint.Digests("all")
	t.isLimited = len(digests) < len(all)
	if t.options.Z3 == nil {
		t.options.Z3, err = smt.Find("")
	}
	if err != nil {
		t.Notes = append(t.Notes, "no proof is certified: "+err.Error())
	} else {
		t.pairs = rely.NewProver(p, t.options.Z3)
	}
	t.settle(ctx)
	return t.Report, nil
}

// A threadSession is the work on one program with threads.
type threadSession struct {
	*Report
	options   ThreadOptions
	isLimited bool // to what some digests prove
}

// settle tries the cheap methods first. Each gets one part in so many of the time that is left.
func (t *threadSession) settle(ctx context.Context) {
	search := func(method func(context.Context, *cfg.Program, interleave.Goals) interleave.Findings) func(context.Context) {
		return func(ctx context.Context) { t.confirm(ctx, method(ctx, t.Program, t.goals())) }
	}
	for _, phase := range []struct {
		name  string
		parts time.Duration
		work  func(context.Context)
	}{
		{modularEngine, 1, t.analyze},
		{scheduleEngine, 4, search(interleave.Glance)},
		{pairsEngine, 2, t.provePairs},
		{scheduleEngine, 3, t.exhaust},
		{scheduleEngine, 4, search(interleave.Sample)},
		{scheduleEngine, 3, search(interleave.Search)},
		{"horn", 1, t.solvePairs},
	} {
		if t.options.Progress != nil {
			t.options.Progress(phase.name)
		}
		start := time.Now()
		share, cancel := context.WithTimeout(ctx, timeLeft(ctx)/phase.parts)
		phase.work(share)
		cancel()
		t.Phases[phase.name] += time.Since(start).Seconds()
	}
	t.excuse(ctx.Err() != nil)
	for _, v := range t.verdicts() {
		t.Result = t.Result.With(v)
	}
}

// excuse says of what is still open why it is, and what to try.
func (t *threadSession) excuse(isLate bool) {
	failure, advice := "the search found no schedule", "in the way: what other threads may do in between; try guarding each shared variable with one mutex"
	if isLate {
		failure, advice = failure+" in time", advice+", or a longer --timeout"
	}
	obstacle := ""
	if pos := t.Program.WeakOrder; pos != (source.Pos{}) {
		obstacle, advice = fmt.Sprintf("at %s, %v", pos, modular.ErrWeakOrder), "in the way: a memory order that is not modelled; try memory_order_seq_cst"
	} else if t.pairs != nil && t.pairs.Obstacle != nil {
		obstacle = t.pairs.Obstacle.Error()
	}
	because := func(reason string) string {
		return strings.TrimPrefix(cmp.Or(obstacle, reason)+", and "+failure, ", and ")
	}
	for i := range t.Findings {
		switch f := &t.Findings[i]; {
		case f.Verdict == verdict.Refuted:
			f.Reason, f.Advice = failure, "in the way: a thread may wait for ever before it, or misuse a lock or a join; try run --seed 1 --trace to see where"
		case f.Verdict == verdict.Unknown && f.Check.Kind == cfg.Unsupported:
			f.Reason = "a run may reach it"
		case f.Verdict == verdict.Unknown:
			f.Reason, f.Advice = because(f.Reason), advice
		}
	}
	for i := range t.Variables {
		if v := &t.Variables[i]; v.Verdict == verdict.Unknown {
			v.Reason, v.Advice = because(v.Reason), advice
		}
	}
}
