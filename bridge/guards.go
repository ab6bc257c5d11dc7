package bridge

import (
	"context"
	"slices"
	"time"

	"bicorn/absint"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
	"bicorn/horn"
	"bicorn/logic/term"
)

// A run ends where it breaks a guard, so a proof can be hollow: all that follows 10 / 0 is DEAD.
// This file asks two questions that tell such proofs from real ones. Both are put as ordinary checks of a cfg.Variant.

const (
	// moment is the time for a question that only sharpens a result, and the least that one gets after the deadline.
	moment = 300 * time.Millisecond
	// suspectTime bounds the search for a run that keeps a guard which all runs so far have broken.
	suspectTime = 5 * time.Second
	// A few short runs keep nearly all guards of nearly all programs, which spares them any further work.
	guardRuns, guardSteps = 64, 4000
)

// An Undefined is an operation that is undefined whenever it is reached, and that is not shown unreachable.
type Undefined struct {
	Guard *cfg.Guard
	// Presumed is set for an access that is only invalid in each run that was found to reach it.
	Presumed bool
	// Finding is on the check that no run breaks the guard. It has a counterexample, unless none was found in time.
	Finding
}

// A decider decides some checks of a variant, with the given engines or else all, and asks nothing of its guards.
type decider func(ctx context.Context, variant *cfg.Program, checks []*cfg.Check, engines []string) (*Report, error)

// findings returns what d finds within the limit. After a failure there is nothing.
func (d decider) findings(ctx context.Context, limit time.Duration, variant *cfg.Program, checks []*cfg.Check, engines ...string) []Finding {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if len(checks) > 0 {
		if r, err := d(ctx, variant, checks, engines); err == nil {
			return r.Findings
		}
	}
	return nil
}

// examineGuards adds to r the operations that are certainly undefined, and the assumptions by which checks are DEAD.
func (r *Report) examineGuards(ctx context.Context, decide decider) {
	if r.Program.Variant == nil || ctx.Err() != nil && r.Result != verdict.Safe {
		return
	}
	defer func(start time.Time) { r.Phases["guards"] = time.Since(start).Seconds() }(time.Now())
	if timeLeft(ctx) < moment {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), moment)
		defer cancel()
	}
	if len(r.Program.Nodes) >= manyPoints && r.hasNoSuspect(ctx) {
		return // a solver gets only a moment on a mere chance, which is too little for so large a graph
	}
	// Only where the answer can change the result is a solver worth starting on a mere chance.
	atStake := r.Result == verdict.Safe && !property.Named(r.Program.Property).PresumesDefined
	r.Undefined = findUndefined(ctx, r.Program, decide, r.Result == verdict.Safe, atStake)
	if slices.ContainsFunc(r.Undefined, func(u Undefined) bool { return !property.Named(r.Program.Property).Excuses(u.Guard) }) {
		r.Result = r.Result.With(verdict.Unknown)
	}
	r.blame(ctx, decide, atStake)
}

// hasNoSuspect reports whether sift would find no suspect. It tells that from the first analysis, which spares it the variants.
func (r *Report) hasNoSuspect(ctx context.Context) bool {
	if !r.guardsMayHold {
		return false
	}
	suspect := false
	randomRuns(ctx, r.Program, func(out *frontend.Outcome) bool {
		suspect = suspect || out.Broken != nil
		return !suspect
	})
	return !suspect
}

// suspectsOf returns the procedures of a large program in which its first analysis finds a guard always broken, and whether it finds none.
// It is asked early, so that the result need not be kept.
func suspectsOf(e *horn.Encoding, first *absint.Result) (suspects map[*cfg.Proc]bool, none bool) {
	p := e.Image.Source
	if len(p.Nodes) < manyPoints || p.UsesMemory || p.UsesFloats {
		return nil, false
	}
	suspects = map[*cfg.Proc]bool{}
	for _, g := range p.Guards {
		if f := g.Node.Proc; e.Part.Has(f) && !suspects[f] {
			if first.Decide(&cfg.Check{Node: g.Node, Cond: term.Implies(g.When, g.Cond)}) == verdict.Refuted {
				suspects[f] = true
			}
		}
	}
	return suspects, len(suspects) == 0
}

// timeLeft returns the time until ctx ends.
func timeLeft(ctx context.Context) time.Duration {
	deadline, limited := ctx.Deadline()
	switch {
	case ctx.Err() != nil:
		return 0
	case !limited:
		return 24 * time.Hour
	}
	return time.Until(deadline)
}

// randomRuns hands short runs of p to visit, until that returns false. The Checks of an outcome last only until the next.
func randomRuns(ctx context.Context, p *cfg.Program, visit func(*frontend.Outcome) (more bool)) {
	machine, random := frontend.NewMachine(p), frontend.Random(p)
	out := &frontend.Outcome{}
	for seed := range uint64(guardRuns) {
		out = machine.Run(ctx, frontend.RunOptions{Draw: random(seed), Seed: seed, MaxSteps: guardSteps, Tallies: out.Checks})
		isOnlyRun := len(out.Choices.Initial)+len(out.Choices.Inputs) == 0 && !p.Threads
		if !visit(out) || isOnlyRun || ctx.Err() != nil {
			return
		}
	}
}

// findUndefined takes the word of the runs for an invalid access, if p seems safe and no run is found in which it is valid.
// A machine goes on past such an access, so the burden of proof is on the claim that what follows is verified.
func findUndefined(ctx context.Context, p *cfg.Program, decide decider, seemsSafe, atStake bool) (found []Undefined) {
	isAssumed := func(g *cfg.Guard) bool { return g.Kind == cfg.Assumed }
	if !slices.ContainsFunc(p.Guards, func(g *cfg.Guard) bool { return !isAssumed(g) }) {
		return nil
	}
	observed, err := p.Variant(cfg.Observed)
	if err != nil {
		return nil
	}
	open, suspect := sift(ctx, observed, slices.DeleteFunc(slices.Clone(observed.Guards), isAssumed))
	limit, engines := moment, []string(nil)
	isStray := func(g *cfg.Guard) bool { return seemsSafe && g.Kind == cfg.Accessible && suspect[g] == brokenByRun }
	if !atStake {
		open = slices.DeleteFunc(open, func(g *cfg.Guard) bool { return suspect[g] == unsuspected })
	}
	if atStake = atStake || slices.ContainsFunc(open, isStray); atStake && len(suspect) > 0 {
		limit = suspectTime
	} else if atStake { // no run has come this far, and the other engines would spend the moment looking for one
		engines = []string{nativeEngine}
	}
	var kept, broken []*cfg.Check
	for _, g := range open {
		kept = append(kept, g.Kept)
	}
	keeping := decide.findings(ctx, min(limit, max(moment, timeLeft(ctx)*3/4)), observed, kept, engines...)
	for i, g := range open {
		says := verdict.Unknown
		if keeping != nil {
			says = keeping[i].Verdict
		}
		if says == verdict.Proved || says != verdict.Violated && isStray(g) {
			found, broken = append(found, Undefined{Guard: g, Presumed: says != verdict.Proved}), append(broken, g.Broken)
		}
	}
	if atStake {
		limit = timeLeft(ctx)
	}
	for i, f := range slices.Backward(decide.findings(ctx, limit, observed, broken)) {
		if found[i].Finding = f; f.Verdict.Holds() {
			found = slices.Delete(found, i, i+1)
		}
	}
	return found
}

// A suspicion says why a guard may be broken whenever it is reached.
type suspicion int

const (
	unsuspected suspicion = iota
	brokenByRun
	neverKept // by the native analysis
)

// sift returns the guards that no random run keeps and that the native analysis does not prove.
// Those of them are suspects that a run breaks, or that the analysis says no run keeps.
func sift(ctx context.Context, observed *cfg.Program, open []*cfg.Guard) (_ []*cfg.Guard, suspect map[*cfg.Guard]suspicion) {
	broken := map[*cfg.Guard]bool{}
	randomRuns(ctx, observed, func(out *frontend.Outcome) bool {
		open = slices.DeleteFunc(open, func(g *cfg.Guard) bool {
			broken[g] = broken[g] || out.Checks[g.Broken.ID].Failed > 0
			return out.Checks[g.Kept.ID].Failed > 0
		})
		return len(open) > 0
	})
	if len(open) == 0 {
		return nil, nil
	}
	holds := nativeProofs(ctx, observed)
	open, suspect = slices.DeleteFunc(open, func(g *cfg.Guard) bool { return holds(g.Broken) }), map[*cfg.Guard]suspicion{}
	for _, g := range open {
		if broken[g] {
			suspect[g] = brokenByRun
		} else if holds(g.Kept) {
			suspect[g] = neverKept
		}
	}
	return open, suspect
}

// nativeProofs returns which checks of p the cheapest analysis says hold.
func nativeProofs(ctx context.Context, p *cfg.Program) func(*cfg.Check) bool {
	ctx, cancel := context.WithTimeout(ctx, timeLeft(ctx)/2)
	defer cancel()
	if p.Threads {
		result, err := absint.AnalyzeThreads(ctx, p, cheapDigests...)
		return func(c *cfg.Check) bool { return err == nil && result.Verdicts[c.ID].Holds() }
	}
	result, err := absint.Analyze(ctx, p, absint.Config{})
	return func(c *cfg.Check) bool { return err == nil && result.Verdict(c).Holds() }
}
