// Package compare runs configurations of Bicorn and other solvers over tasks. The package experiment plans
// the runs, runner or slurm makes them, results stores them, and report judges and shows them.
package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"

	"bicorn/cmd/internal/compare/experiment"
	"bicorn/cmd/internal/compare/report"
	"bicorn/cmd/internal/compare/results"
	"bicorn/cmd/internal/compare/runner"
	"bicorn/cmd/internal/compare/slurm"
	"bicorn/cmd/internal/terminal"
	"bicorn/logic/smt"
)

// DefaultResults is the file that runs go to unless the options name another.
const DefaultResults = "bicorn-results.jsonl"

// Options are the flags of the command compare, as the user has spelled them.
type Options struct {
	experiment.Options
	Results, Executor, Shard, Baseline string
	Slurm                              slurm.Options
	Jobs                               int
	// Self describes this program, and Z3 finds the solver. Each is called only if it is needed.
	Self func() (experiment.Bicorn, error)
	Z3   func() (*smt.Z3, error)
	Log  io.Writer // gets the progress
}

// Run reports on results files, or else on the tasks at paths, after making the runs that are missing.
func Run(ctx context.Context, paths []string, o *Options) (*report.Report, error) {
	isResults := func(path string) bool { return strings.EqualFold(filepath.Ext(path), ".jsonl") }
	var records []*results.Record
	var err error
	switch tasks := slices.DeleteFunc(slices.Clone(paths), isResults); {
	case len(paths) == 0 && o.Results == "":
		err = errors.New("name the tasks, an experiment file or a results file; see 'bicorn compare --help'")
	case len(paths) == 0:
		records, err = results.Read(o.Results)
	case len(tasks) == 0:
		records, err = results.Merge(o.Results, paths)
	case len(tasks) < len(paths):
		err = errors.New("name either tasks or results files: merge first, then resume with --results")
	default:
		records, err = o.execute(ctx, paths)
	}
	if err != nil {
		return nil, err
	}
	r := report.New(records)
	r.Sources = append(slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !isResults(path) }), cmp.Or(o.Results, DefaultResults))
	r.CompareInvariants(ctx, o.Z3)
	return r, nil
}

// execute makes the runs that the results file lacks, and returns the records of the whole experiment.
func (o *Options) execute(ctx context.Context, paths []string) (_ []*results.Record, err error) {
	plan, err := o.plan(ctx, paths)
	if err != nil {
		return nil, err
	}
	file, err := results.Open(cmp.Or(o.Results, DefaultResults))
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, file.Close()) }()
	pending, done := plan.Split(file)
	fmt.Fprintf(o.Log, "Runs: %d to make, %d already in %s\n", len(pending.Runs), len(done), file.Path)

	bar := o.progress(len(pending.Runs)) // a failure to draw it stops nothing
	if o.Executor == "slurm" {
		o.Slurm.Progress = func(runs int) { _ = bar.Set(runs) }
		err = slurm.Run(ctx, pending, file, o.Slurm)
	} else {
		err = runner.Run(ctx, pending, file, runner.Options{Cores: o.Jobs, Logs: file.Beside("logs"), Done: func() { _ = bar.Add(1) }})
	}
	_ = bar.Clear()
	if _, done = plan.Split(file); errors.Is(err, context.Canceled) {
		return nil, fmt.Errorf("interrupted after %d of %d runs: the same command resumes", len(done), len(plan.Runs))
	}
	return done, err
}

func (o *Options) plan(ctx context.Context, paths []string) (*experiment.Plan, error) {
	first, second, _ := strings.Cut(cmp.Or(o.Shard, "1/1"), "/")
	part, partErr := strconv.Atoi(first)
	parts, partsErr := strconv.Atoi(second)
	switch {
	case partErr != nil || partsErr != nil || part < 1 || part > parts:
		return nil, fmt.Errorf("--shard must be I/N, with I from 1 to N, not %q", o.Shard)
	case o.Executor != "local" && o.Executor != "slurm":
		return nil, fmt.Errorf("--executor must be local or slurm, not %q", o.Executor)
	case o.Slurm.ArraySize < 1:
		return nil, fmt.Errorf("--array-size must be at least 1, not %d", o.Slurm.ArraySize)
	}
	self, err := o.Self()
	e, describeErr := experiment.New(paths, o.Options)
	e.ReportSkipped(o.Log)
	if err := cmp.Or(describeErr, err); err != nil {
		return nil, err
	}
	if o.Baseline != "" && !slices.ContainsFunc(e.Configs, func(k results.Config) bool { return k.Name == o.Baseline }) {
		return nil, fmt.Errorf("--baseline names %q, which is not among the configurations", o.Baseline)
	}
	plan, err := e.Plan(ctx, self)
	if err != nil {
		return nil, err
	}
	if shards := plan.Shards(parts); part <= len(shards) {
		return shards[part-1], nil
	}
	return &experiment.Plan{Bicorn: self}, nil
}

// progress returns a bar that shows only on a terminal.
func (o *Options) progress(runs int) *progressbar.ProgressBar {
	return progressbar.NewOptions(max(runs, 1),
		progressbar.OptionSetVisibility(terminal.Is(o.Log)), progressbar.OptionSetWriter(o.Log),
		progressbar.OptionShowCount(), progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish(),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetWidth(30))
}
