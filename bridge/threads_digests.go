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
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
)

var errThreadsWithMemory = errors.New("the invariants of pairs of threads do not prove it")

// solve gives the thread-modular analysis a quarter of the time that is left.
func (t *threadSession) solve(ctx context.Context) (*absint.ThreadResult, error) {
	if t.Program.UsesMemory {
		return nil, errThreadsWithMemory
	}
	if deadline, limited := ctx.Deadline(); limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/4)
		defer cancel()
	}
	result, err := absint.AnalyzeThreads(ctx, t.Program, t.Digests...)
	if err != nil && ctx.Err() != nil {
		err = errors.New("the analysis did not finish in time")
	}
	for _, c := range t.Program.Checks {
		if err == nil && c.Kind == cfg.Unsupported && !result.Verdicts[c.ID].Holds() {
			err = fmt.Errorf("at %s, %s", c.Pos, c.Text)
		}
	}
	return result, err
}

// cheapDigests do not tell threads apart, and so are far fewer.
var cheapDigests = []string{"thread-flag", "lockset", "once"}

// analyze falls back on the cheap digests.
// If that fails too, everything is left open.
func (t *threadSession) analyze(ctx context.Context) {
	result, err := t.solve(ctx)
	cheap := slices.DeleteFunc(slices.Clone(t.Digests), func(name string) bool { return !slices.Contains(cheapDigests, name) })
	if err != nil && !t.Program.UsesMemory && len(cheap) < len(t.Digests) {
		t.Digests, t.Notes = cheap, append(t.Notes, err.Error()+", so it was repeated without thread ids")
		result, err = t.solve(ctx)
	}
	unproved, unseparated := "the thread-modular invariants do not prove it", "no digest separates some of its accesses"
	if err != nil {
		result, unproved, unseparated = ignorance(t.Program), err.Error(), err.Error()
	}
	for _, c := range t.options.Checks {
		f := Finding{Check: c, Verdict: result.Verdicts[c.ID], AlwaysFalse: result.Verdicts[c.ID] == verdict.Refuted}
		if f.Verdict == verdict.Unknown {
			f.Reason = unproved
		} else {
			f.Engine = modularEngine
		}
		t.Findings = append(t.Findings, f)
	}
	for _, l := range result.Misused {
		t.Notes = append(t.Notes, l.Name+" protects nothing here, because a thread may unlock it without holding it")
	}
	for _, v := range result.Variables {
		switch {
		case t.Program.Property != property.NoDataRace || t.options.Checks != nil:
		case v.Suspect:
			t.Variables = append(t.Variables, RaceFinding{SharedVariable: v, Verdict: verdict.Unknown, Reason: unseparated})
		default:
			t.Variables = append(t.Variables, RaceFinding{SharedVariable: v, Verdict: verdict.Proved, Engine: cmp.Or(strings.Join(v.Separators, ","), modularEngine)})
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
