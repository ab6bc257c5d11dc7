package bridge

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
)

// VerifyOptions says how to check programs with or without threads.
type VerifyOptions struct {
	CheckOptions
	// Digests is as in ThreadOptions.
	Digests []string
}

// Verify decides several graphs, such as those of one file under several properties or from several entries, and returns
// a report on each. Of o.Checks each graph takes its own. They share the time until ctx ends, so that a hard one starves no other.
func Verify(ctx context.Context, programs []*cfg.Program, o VerifyOptions) ([]*Report, error) {
	reports, granted := make([]*Report, len(programs)), make([]time.Duration, len(programs))
	var waiting []int
	for i := range programs {
		waiting = append(waiting, i)
	}
	for len(waiting) > 0 {
		var again []int
		for k, i := range waiting {
			share := timeLeft(ctx) / time.Duration(len(waiting)-k)
			if reports[i] != nil && share <= granted[i] {
				continue
			}
			part, cancel := context.WithTimeout(ctx, share)
			r, err := o.verify(part, programs[i])
			if cancel(); err != nil {
				return nil, err
			}
			if reports[i] == nil || r.undecided() <= reports[i].undecided() {
				reports[i] = r
			}
			if granted[i] = share; r.undecided() > 0 && usedUp(part, share) {
				again = append(again, i)
			}
		}
		waiting = again
	}
	return reports, nil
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
		return CheckThreads(ctx, p, ThreadOptions{Digests: o.Digests, Checks: o.Checks, Progress: o.Progress})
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
	for _, v := range r.Variables {
		all = append(all, v.Verdict)
	}
	return all
}

func (r *Report) undecided() int {
	return len(slices.DeleteFunc(r.verdicts(), func(v verdict.Verdict) bool { return v.Holds() || v == verdict.Violated }))
}
