// Package slurm carries out a plan as a Slurm job array. Each element runs a shard and writes a
// results file of its own, in a folder that the nodes must share with the submitting machine.
//
// The job's name is derived from that folder. So a comparison that was killed finds its job again,
// waits for it and submits only what is still missing, with no state of its own to lose.
package slurm

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"bicorn/cmd/internal/compare/experiment"
	"bicorn/cmd/internal/compare/results"
	"bicorn/cmd/internal/compare/runner"
	"bicorn/internal/taskdef"
)

// ShardCommand is the hidden subcommand of compare that calls [RunShard].
const ShardCommand = "_shard"

const (
	firstPause, longestPause = 500 * time.Millisecond, 15 * time.Second // between two looks at the queue
	cancelLimit              = 30 * time.Second                         // for scancel, after an interrupt
	supervisorMiB            = 256                                      // what a shard needs beside its runs, which also get an eighth to spare
)

// Options shape the job array.
type Options struct {
	ArraySize int      // the most elements
	Sbatch    []string // further options, which win over ours
	// Progress is told how many runs the job has finished.
	Progress func(runs int)
}

// An order is the work of one element.
type order struct {
	Plan *experiment.Plan
	Logs string
}

type job struct {
	Options
	file      *results.File
	dir, name string
}

// Run submits the runs of a plan that the file lacks, waits, and merges their records into it.
// If ctx ends it cancels the job and merges what there is.
func Run(ctx context.Context, plan *experiment.Plan, file *results.File, o Options) error {
	if _, err := exec.LookPath("sbatch"); err != nil {
		return errors.New("cannot find sbatch: run this on a machine that can submit to Slurm")
	}
	dir, err := filepath.Abs(file.Beside("slurm"))
	if err != nil {
		return err
	}
	j := &job{Options: o, file: file, dir: dir, name: fmt.Sprintf("bicorn-%.6x", sha256.Sum256([]byte(dir)))}
	if _, err := os.Stat(dir); err == nil {
		if err := j.finish(ctx); err != nil {
			return err
		}
	}
	if pending, _ := plan.Split(file); len(pending.Runs) > 0 {
		if err := errors.Join(j.submit(ctx, pending), j.finish(ctx)); err != nil {
			return err
		}
	}
	if lost, _ := plan.Split(file); len(lost.Runs) > 0 {
		return fmt.Errorf("the Slurm job ended without %d of its runs: see %s; the same command submits them again", len(lost.Runs), filepath.Join(dir, "*.out"))
	}
	return os.RemoveAll(dir)
}

func (j *job) submit(ctx context.Context, plan *experiment.Plan) error {
	here, err := os.Getwd()
	if err := cmp.Or(err, os.RemoveAll(j.dir), os.MkdirAll(j.dir, 0o777)); err != nil {
		return err
	}
	shards, longest := plan.Shards(j.ArraySize), 0
	for i, shard := range shards {
		text, err := json.Marshal(order{shard, j.file.Beside("logs")})
		if err := cmp.Or(err, os.WriteFile(filepath.Join(j.dir, strconv.Itoa(i+1)+".json"), text, 0o666)); err != nil {
			return err
		}
		longest = max(longest, len(shard.Runs))
	}
	script := fmt.Sprintf("#!/bin/sh\ncd %s && exec %s/\"$SLURM_ARRAY_TASK_ID\".json\n",
		shellquote.Join(here), shellquote.Join(plan.Bicorn.Path, "compare", ShardCommand, j.dir))
	limits := plan.Runs[0].Limits
	// A run may be followed by an inspection, under the same limit.
	minutes := math.Ceil(float64(longest)*2*(limits.Wall+1)/60) + 1
	args := append([]string{
		fmt.Sprintf("--array=1-%d", len(shards)), "--nodes=1", "--ntasks=1", fmt.Sprintf("--cpus-per-task=%d", limits.Cores),
		fmt.Sprintf("--time=%.0f", minutes), "--chdir=" + j.dir, "--output=%a.out",
	}, j.Sbatch...)
	if !strings.Contains(strings.Join(j.Sbatch, " "), "--mem") { // Slurm refuses two kinds of memory request
		args = append(args, fmt.Sprintf("--mem=%dM", limits.Memory+limits.Memory/8+supervisorMiB))
	}
	_, err = command(ctx, script, "sbatch", append(args, "--job-name="+j.name)...)
	return err
}

// finish waits until the job has left the queue, and merges its records.
func (j *job) finish(ctx context.Context) error {
	err := j.wait(ctx)
	if ctx.Err() != nil {
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), cancelLimit)
		defer cancel()
		_, err = command(cleanup, "", "scancel", "--name="+j.name, "--user="+strconv.Itoa(os.Getuid()))
		err = cmp.Or(err, ctx.Err())
	}
	for _, path := range j.shardFiles() {
		records, readErr := results.Read(path)
		err = errors.Join(err, readErr, j.file.Append(records...))
	}
	return err
}

// wait asks ever more rarely, to spare the controller, and outlasts a short outage of it.
func (j *job) wait(ctx context.Context) error {
	const patience = 8
	for pause, failures := firstPause, 0; ; pause = min(pause+pause/4, longestPause) {
		queued, err := command(ctx, "", "squeue", "--noheader", "--all", "--me", "--format=%i", "--name="+j.name)
		if failures++; err == nil {
			failures = 0
		}
		if err == nil && queued == "" || failures == patience {
			return err
		}
		j.Progress(j.finished())
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

func (j *job) shardFiles() []string {
	paths, _ := filepath.Glob(filepath.Join(taskdef.Literal(j.dir), "*.jsonl")) // the pattern is valid
	return paths
}

func (j *job) finished() (runs int) {
	for _, path := range j.shardFiles() {
		text, _ := os.ReadFile(path) // only for the progress bar
		runs += bytes.Count(text, []byte("\n"))
	}
	return runs
}

func command(ctx context.Context, input, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, name, args...) // not a child.Command: a job inherits its environment, and must outlive us
	var complaints strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &complaints
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", name, err, strings.TrimSpace(complaints.String()))
	}
	return strings.TrimSpace(string(out)), nil
}

// RunShard carries out the order in a file, on a node. An element that Slurm starts again resumes.
func RunShard(ctx context.Context, path string) error {
	text, err := os.ReadFile(path)
	var o order
	if err := cmp.Or(err, json.Unmarshal(text, &o)); err != nil {
		return err
	}
	file, err := results.Open(strings.TrimSuffix(path, ".json") + ".jsonl")
	if err != nil {
		return err
	}
	pending, _ := o.Plan.Split(file)
	return errors.Join(runner.Run(ctx, pending, file, runner.Options{Cores: 1, Logs: o.Logs, Done: func() {}}), file.Close())
}
