package lsp

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/protocol"

	"bicorn/absint"
	"bicorn/bridge"
	"bicorn/cmd/internal/report"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
)

const (
	nativeDelay = 20 * time.Millisecond  // lets a burst of edits pass before the native analysis
	solverDelay = 200 * time.Millisecond // a pause in typing, before solvers are started
	// newsDelay lets verdicts that arrive together be published together.
	newsDelay = 100 * time.Millisecond
	// nativeShare is the part in so many of the time limit after which the full check starts without native verdicts.
	nativeShare = 4
)

// A run is the work on one text of a document.
type run struct {
	ruler
	ctx    context.Context
	cancel context.CancelFunc
	files  *overlay
	// analysed and checked are closed once the native analysis, and the full check, will add nothing.
	analysed, checked chan struct{}

	// mu guards the rest, also for reading: a result serves one goroutine at a time.
	mu      sync.Mutex
	job     *Job
	natives []*absint.Result // for each graph of the job; nil where there is none
	reports []*bridge.Report // likewise; those that we make of native verdicts give way to those of the full check
	final   bool             // the reports are those of the full check
	failure error
}

func (r *run) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

func (r *run) pause(d time.Duration) error {
	select {
	case <-time.After(d):
	case <-r.ctx.Done():
	}
	return r.ctx.Err()
}

// analyse reads the program, and finds the native verdicts.
func (r *run) analyse(plan func(context.Context, Request) (*Job, error), request Request) error {
	if err := r.pause(nativeDelay); err != nil {
		return err
	}
	job, err := plan(r.ctx, request)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(r.ctx, job.Limit/nativeShare)
	defer cancel()
	natives, reports := make([]*absint.Result, len(job.Programs)), make([]*bridge.Report, len(job.Programs))
	for i, p := range job.Programs {
		// Past an unsupported operation the graph says too little, which only the full check allows for.
		if !slices.ContainsFunc(p.Checks, func(c *cfg.Check) bool { return c.Kind == cfg.Unsupported }) {
			natives[i], _ = absint.Analyze(ctx, p, job.Options.Analysis) // the full check may do without, or says why not
		}
		reports[i] = nativeReport(p, natives[i], job.NoSolver == nil)
	}
	r.update(func() { r.job, r.natives, r.reports = job, natives, reports })
	return nil
}

// nativeReport returns the verdicts of a result, which may be nil, in the form that the full check gives them.
func nativeReport(p *cfg.Program, result *absint.Result, solvable bool) *bridge.Report {
	out, open := &bridge.Report{Program: p}, bridge.Finding{Verdict: verdict.Unknown, Reason: "the native analysis cannot decide it"}
	if solvable {
		open.Reason = "the Horn engines are still at work"
	}
	if property.Named(p.Property).Subject != property.Checks {
		return out
	}
	for _, c := range p.Checks {
		f := open
		if result != nil && result.Verdict(c) != verdict.Unknown {
			f = bridge.Finding{Verdict: result.Verdict(c), Engine: "native analysis"}
		}
		if f.Check, f.AlwaysFalse = c, f.Verdict == verdict.Refuted; c.Kind != cfg.Unsupported {
			out.Findings = append(out.Findings, f)
		}
	}
	return out
}

// check makes the full check once it holds the solver, and calls show when there is news.
func (r *run) check(solver chan struct{}, show func()) error {
	if len(r.job.Programs) == 0 {
		return nil
	}
	if err := cmp.Or(r.job.NoSolver, r.pause(solverDelay)); err != nil {
		return err
	}
	select {
	case solver <- struct{}{}:
		defer func() { <-solver }()
	case <-r.ctx.Done():
		return r.ctx.Err()
	}
	ctx, cancel := context.WithTimeout(r.ctx, r.job.Limit)
	var herald sync.WaitGroup
	defer herald.Wait()
	defer cancel()
	var news atomic.Bool
	options := r.job.Options
	options.Found = func(p *cfg.Program, f bridge.Finding) {
		if r.take(p, f) {
			news.Store(true)
		}
	}
	herald.Go(func() {
		for tick := time.Tick(newsDelay); ctx.Err() == nil; {
			select {
			case <-tick:
				if news.Swap(false) {
					show()
				}
			case <-ctx.Done():
			}
		}
	})
	reports, err := bridge.Verify(ctx, r.job.Programs, options)
	if err == nil {
		r.update(func() { r.reports, r.final = reports, true })
	}
	return err
}

// take puts f in place of the native verdict, and reports whether the two differ.
func (r *run) take(p *cfg.Program, f bridge.Finding) (differs bool) {
	r.update(func() {
		findings := r.reports[slices.Index(r.job.Programs, p)].Findings
		if i, found := slices.BinarySearchFunc(findings, f.Check.ID, func(old bridge.Finding, id int) int { return old.Check.ID - id }); found {
			differs, findings[i] = findings[i].Verdict != f.Verdict, f
		}
	})
	return differs
}

// verification lays out the reports, of which there must be some.
func (r *run) verification() *report.Verification {
	return report.NewVerification(r.reports, func(*cfg.Program) []string { return nil }, false)
}

// await waits until a stage of r is over, and fails if r or ctx ends first.
func (r *run) await(ctx context.Context, stage chan struct{}) error {
	select {
	case <-stage:
	case <-ctx.Done():
	}
	if r.ctx.Err() != nil {
		return protocol.ErrContentModified
	}
	return ctx.Err()
}
