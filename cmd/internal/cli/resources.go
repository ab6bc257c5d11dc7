package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/spf13/cobra"

	"bicorn/absint"
	"bicorn/bridge"
	"bicorn/cmd/internal/params"
	"bicorn/frontend/cfg"
	"bicorn/logic/smt"
)

// resources holds the flags that say what the work may use, and makes the libraries' options from them.
type resources struct {
	timeout float64
	jobs    int
	z3Path  string
	pacer   *pacer
}

func (r *resources) validate() error {
	switch {
	case r.timeout <= 0 || math.IsNaN(r.timeout):
		return fmt.Errorf("--timeout must be a positive number of seconds, not %v", r.timeout)
	case r.jobs < 1:
		return fmt.Errorf("--jobs must be at least 1, not %d", r.jobs)
	}
	return nil
}

// timeLimit returns --timeout as a duration.
func (r *resources) timeLimit() time.Duration { return seconds(r.timeout) }

func seconds(n float64) time.Duration {
	const century = 100 * 365 * 24 * 3600
	return time.Duration(min(n, century) * float64(time.Second))
}

// z3 finds the solver, or says how to get it.
func (r *resources) z3() (*smt.Z3, error) { return smt.Find(r.z3Path) }

func (r *resources) z3Version() string {
	if z3, err := r.z3(); err == nil && z3.Version() != "" {
		return z3.Version()
	}
	return "not found"
}

// methodFlags say how checks are to be decided.
type methodFlags struct {
	analysis *params.Flags
	engines  engineFlags
}

func (f *methodFlags) register(cmd *cobra.Command) {
	f.analysis = params.Register(cmd.Flags())
	f.engines.register(cmd)
}

// checkOptions returns the options for p and its time limit.
func (r *resources) checkOptions(f *methodFlags, p *cfg.Program) (o bridge.CheckOptions, limit time.Duration, err error) {
	if o.Analysis, limit, err = r.configure(f.analysis, p); err == nil {
		o.SolveOptions, err = r.solveOptions(&f.engines)
	}
	return o, limit, err
}

// configure returns the configuration and the time limit for p, from the flags and its PARAM header.
// The configuration has no Analyses unless the user named some.
func (r *resources) configure(flags *params.Flags, p *cfg.Program) (absint.Config, time.Duration, error) {
	header := p.File
	if p.Language != "vimp" {
		header = nil
	}
	settings, err := flags.For(header)
	if settings.Timeout > 0 {
		return settings.Config, seconds(settings.Timeout), err
	}
	return settings.Config, r.timeLimit(), err
}

// analyzeWithin runs the analysis that the flags ask for, within the time limit.
func (r *resources) analyzeWithin(ctx context.Context, flags *params.Flags, p *cfg.Program) (*absint.Result, error) {
	config, limit, err := r.configure(flags, p)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	result, err := absint.Analyze(ctx, p, config)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("%s: the analysis timed out after %s%w", p.File.Name, limit, exitTimeout)
	}
	return result, err
}
