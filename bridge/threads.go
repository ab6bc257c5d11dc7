package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bicorn/absint"
	"bicorn/bridge/internal/interleave"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
	"bicorn/horn"
	"bicorn/kernel"
)

// ThreadOptions says how to check a program with threads. The zero value is the default.
type ThreadOptions struct {
	// Digests are names for [absint.Digests]. Nil stands for all.
	Digests []string
	// Checks, if not nil, are the only ones to decide.
	Checks []*cfg.Check
	// Progress, if set, is told from time to time what is being done.
	Progress func(status string)
}

// A ThreadReport is what CheckThreads found. Only its counterexamples are certified:
// its proofs rest on a fixpoint that was rechecked, but not by an SMT solver.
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
	scheduleEngine = "interleavings"
)

// CheckThreads decides the checks of a program that was read with frontend.Options.Threads, and under the
// property no-data-race its shared variables, until ctx ends. It needs no Z3, and fails only if it does not apply.
func CheckThreads(ctx context.Context, p *cfg.Program, o ThreadOptions) (*ThreadReport, error) {
	r, err := checkThreads(ctx, p, o)
	if err == nil {
		r.examineGuards(ctx, func(ctx context.Context, variant *cfg.Program, checks []*cfg.Check, _ []string) (*Report, error) {
			return checkThreads(ctx, variant, ThreadOptions{Checks: checks})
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
	case p.UsesMemory:
		return nil, cfg.ErrMemory
	case property.Named(p.Property).Sequential:
		return nil, fmt.Errorf("%s: %w", p.Property, cfg.ErrThreads)
	}
	if o.Checks == nil && p.Property != property.NoDataRace {
		o.Checks = p.Checks
	}
	r := &Report{Program: p, Result: bestResult(p), Digests: digests, Phases: map[string]float64{}}
	phase := func(name string, work func()) {
		if o.Progress != nil {
			o.Progress(name)
		}
		start := time.Now()
		work()
		r.Phases[name] = time.Since(start).Seconds()
	}
	phase(modularEngine, func() { r.analyze(ctx, o.Checks) })
	phase(scheduleEngine, func() { r.search(ctx) })
	for _, v := range r.verdicts() {
		r.Result = r.Result.With(v)
	}
	return r, nil
}

// solve gives the thread-modular analysis half of the time that is left.
func (r *Report) solve(ctx context.Context) (*absint.ThreadResult, error) {
	if deadline, limited := ctx.Deadline(); limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer cancel()
	}
	result, err := absint.AnalyzeThreads(ctx, r.Program, r.Digests...)
	if err != nil && ctx.Err() != nil {
		err = errors.New("the analysis did not finish in time")
	}
	return result, err
}

// cheapDigests do not tell threads apart, and so are far fewer.
var cheapDigests = []string{"thread-flag", "lockset", "once"}

// analyze falls back on the cheap digests.
// If that fails too, everything is left open.
func (r *Report) analyze(ctx context.Context, checks []*cfg.Check) {
	result, err := r.solve(ctx)
	cheap := slices.DeleteFunc(slices.Clone(r.Digests), func(name string) bool { return !slices.Contains(cheapDigests, name) })
	if err != nil && len(cheap) < len(r.Digests) {
		r.Digests, r.Notes = cheap, append(r.Notes, err.Error()+", so it was repeated without thread ids")
		result, err = r.solve(ctx)
	}
	unproved, unseparated := "the thread-modular invariants do not prove it", "no digest separates some of its accesses"
	if err != nil {
		result, unproved, unseparated = ignorance(r.Program), err.Error(), err.Error()
	}
	for _, c := range checks {
		f := Finding{Check: c, Verdict: result.Verdicts[c.ID], AlwaysFalse: result.Verdicts[c.ID] == verdict.Refuted}
		if f.Verdict == verdict.Unknown {
			f.Reason = unproved
		} else {
			f.Engine = modularEngine
		}
		r.Findings = append(r.Findings, f)
	}
	for _, l := range result.Misused {
		r.Notes = append(r.Notes, l.Name+" protects nothing here, because a thread may unlock it without holding it")
	}
	for _, v := range result.Variables {
		switch {
		case r.Program.Property != property.NoDataRace:
		case v.Suspect:
			r.Variables = append(r.Variables, RaceFinding{SharedVariable: v, Verdict: verdict.Unknown, Reason: unseparated})
		default:
			r.Variables = append(r.Variables, RaceFinding{SharedVariable: v, Verdict: verdict.Proved, Engine: cmp.Or(strings.Join(v.Separators, ","), modularEngine)})
		}
	}
}

// ignorance returns the result of an analysis that says nothing.
func ignorance(p *cfg.Program) *absint.ThreadResult {
	r := &absint.ThreadResult{Verdicts: slices.Repeat([]verdict.Verdict{verdict.Unknown}, len(p.Checks))}
	for _, g := range p.Globals {
		if g.IsShared() && !g.Atomic {
			r.Variables = append(r.Variables, &absint.SharedVariable{Var: g, Suspect: true})
		}
	}
	slices.SortStableFunc(r.Variables, func(a, b *absint.SharedVariable) int { return a.Var.Pos.Compare(b.Var.Pos) })
	return r
}

// search looks for schedules that decide what is open.
func (r *Report) search(ctx context.Context) {
	goals := interleave.Goals{Races: map[*cfg.Var]bool{}, Checks: map[*cfg.Check]bool{}}
	for _, f := range r.Findings {
		if !f.Verdict.Holds() {
			goals.Checks[f.Check] = true
		}
	}
	for _, v := range r.Variables {
		if v.Suspect {
			goals.Races[v.Var] = true
		}
	}
	found := interleave.Search(ctx, r.Program, goals)
	failure, advice := "the search found no schedule", "in the way: what other threads may do in between; try guarding each shared variable with one mutex"
	if ctx.Err() != nil {
		failure, advice = failure+" in time", advice+", or a longer --timeout"
	}
	ctx = context.WithoutCancel(ctx) // a replay is no longer than the search that found it
	for i := range r.Findings {
		f := &r.Findings[i]
		if choices, met := found.Checks[f.Check]; met {
			if v, _ := kernel.Replay(ctx, r.Program, kernel.Question{Check: f.Check, Goal: horn.Fails}, choices, 0); v.Run() != nil {
				f.checked = v
				f.Verdict, f.Engine, f.Reason, f.Counterexample = verdict.Violated, scheduleEngine, "", v.Run()
			}
		}
		if !f.Verdict.Holds() && f.Counterexample == nil {
			f.Reason, f.Advice = strings.TrimPrefix(f.Reason+", and "+failure, ", and "), advice
			if f.Verdict == verdict.Refuted {
				f.Advice = "in the way: a thread may wait for ever before it, or misuse a lock or a join; try run --seed 1 --trace to see where"
			}
		}
	}
	for i := range r.Variables {
		if v := &r.Variables[i]; v.Suspect {
			v.Reason, v.Advice = v.Reason+", and "+failure, advice
			r.confirm(ctx, v, found.Races[v.Var])
		}
	}
}

// confirm replays the runs that claim a race on v.
func (r *Report) confirm(ctx context.Context, v *RaceFinding, claims []cfg.Choices) {
	for _, choices := range claims {
		if checked, outcome := kernel.ReplayRace(ctx, r.Program, v.Var, choices); checked.Run() != nil {
			v.checked = checked
			v.Verdict, v.Engine, v.Reason, v.Advice = verdict.Violated, scheduleEngine, "", ""
			v.Races = append(v.Races, Race{outcome.Race.Threads, outcome.Race.Edges, checked.Run()})
		}
	}
}
