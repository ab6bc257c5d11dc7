package bridge

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
)

// VerifyOptions says how to check programs with or without threads.
type VerifyOptions struct {
	CheckOptions
	// Digests is as in ThreadOptions.
	Digests []string
	// Finished, if set, gets the report on each graph as soon as the work on that is over.
	Finished func(*Report)
}

// Verify decides several graphs, such as those of one file under several properties or from several entries, and returns
// a report on each. Of o.Checks each graph takes its own. Up to o.Jobs graphs, or two, are worked on at once, but the functions in o
// are called one at a time. The graphs share the time until ctx ends, so that a hard one starves no other.
func Verify(ctx context.Context, programs []*cfg.Program, o VerifyOptions) ([]*Report, error) {
	o.serialise()
	var all []*attempt
	for _, p := range programs {
		all = append(all, &attempt{program: p})
	}
	for waiting := slices.Clone(all); len(waiting) > 0; {
		if err := o.round(ctx, waiting); err != nil {
			return nil, err
		}
		waiting = slices.DeleteFunc(waiting, func(a *attempt) bool { return !a.wantsMore })
	}
	reports := make([]*Report, len(all))
	for i, a := range all {
		reports[i] = a.best
	}
	return reports, nil
}

// An attempt is the work so far on one graph.
type attempt struct {
	program   *cfg.Program
	best      *Report
	granted   time.Duration // last time
	wantsMore bool
}

// leastAtOnce lets two graphs share one core. The harder then goes on when the other ends, where in turns it would start afresh.
const leastAtOnce = 2

// round gives each of waiting its share of the cores and of the time that is left when its turn comes.
func (o VerifyOptions) round(ctx context.Context, waiting []*attempt) error {
	workers := min(max(o.Jobs, leastAtOnce), len(waiting))
	if o.Jobs > 0 {
		o.Jobs = max(o.Jobs/workers, 1)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for k, a := range waiting {
		turns := (len(waiting) - k + workers - 1) / workers // that a worker still has to take
		group.Go(func() error {
			err := o.attempt(ctx, a, timeLeft(ctx)/time.Duration(turns))
			if err == nil && !a.wantsMore && o.Finished != nil {
				o.Finished(a.best)
			}
			return err
		})
	}
	return group.Wait()
}

// attempt works on a graph for the given time, unless it has had as much before.
func (o VerifyOptions) attempt(ctx context.Context, a *attempt, share time.Duration) error {
	if a.wantsMore = false; a.best != nil && share <= a.granted {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, share)
	defer cancel()
	r, err := o.verify(ctx, a.program)
	if err != nil {
		return err
	}
	if a.best == nil || r.undecided() <= a.best.undecided() {
		a.best = r
	}
	a.granted, a.wantsMore = share, r.undecided() > 0 && usedUp(ctx, share)
	return nil
}

// serialise makes the caller's functions safe to call from several graphs, and Found deaf to what a second attempt finds again.
func (o *VerifyOptions) serialise() {
	var mutex sync.Mutex
	given, told := *o, map[*cfg.Check]bool{}
	locked := func(f func()) {
		mutex.Lock()
		defer mutex.Unlock()
		f()
	}
	if given.Progress != nil {
		o.Progress = func(status string) { locked(func() { given.Progress(status) }) }
	}
	if given.Finished != nil {
		o.Finished = func(r *Report) { locked(func() { given.Finished(r) }) }
	}
	if given.Found != nil {
		o.Found = func(p *cfg.Program, f Finding) {
			locked(func() {
				if !told[f.Check] {
					told[f.Check] = true
					given.Found(p, f)
				}
			})
		}
	}
}

// WriteCertificates writes the certificates of several reports as one script.
func WriteCertificates(w io.Writer, reports []*Report) error {
	for i, r := range reports {
		if i > 0 {
			fmt.Fprint(w, "\n(reset)\n") // the next write fails if this one does
		}
		if err := r.WriteCertificate(w); err != nil {
			return err
		}
	}
	return nil
}

// usedUp reports whether the work within ctx took so much of its share that more time might help.
func usedUp(ctx context.Context, share time.Duration) bool {
	deadline, _ := ctx.Deadline()
	return time.Until(deadline) < share/4
}

func (o VerifyOptions) verify(ctx context.Context, p *cfg.Program) (*Report, error) {
	if o.Checks != nil {
		o.Checks = slices.DeleteFunc(slices.Clone(o.Checks), func(c *cfg.Check) bool { return c.ID >= len(p.Checks) || p.Checks[c.ID] != c })
	}
	if p.Threads {
		return CheckThreads(ctx, p, ThreadOptions{SolveOptions: o.SolveOptions, Digests: o.Digests, Checks: o.Checks, Progress: o.Progress})
	}
	return Check(ctx, p, o.CheckOptions)
}

// verdicts returns those that count toward the result.
func (r *Report) verdicts() (all []verdict.Verdict) {
	for _, f := range r.Findings {
		if !f.Check.Kind.IsDivisor() {
			all = append(all, f.Verdict)
		}
	}
	for _, c := range r.Cycles {
		all = append(all, c.Verdict)
	}
	if r.Formula != nil {
		all = append(all, r.Formula.Verdict)
	}
	for _, v := range r.Variables {
		all = append(all, v.Verdict)
	}
	return all
}

func (r *Report) undecided() int {
	return len(slices.DeleteFunc(r.verdicts(), func(v verdict.Verdict) bool { return v.Holds() || v == verdict.Violated }))
}
