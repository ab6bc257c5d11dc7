package runner

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"bicorn/cmd/internal/compare/confine"
	"bicorn/cmd/internal/compare/experiment"
	"bicorn/cmd/internal/compare/results"
)

// grace is how long past a time limit Bicorn may take to print the checks that it has decided.
// The run is a time-out all the same.
const grace = 500 * time.Millisecond

// A job is one run, on its way to being a record.
type job struct {
	*runner
	box *confine.Box
	results.Record
}

func (j *job) run(ctx context.Context) error {
	if err := j.classify(ctx); err != nil {
		return err
	}
	run := j.runTool
	if j.Config.Tool == nil {
		run = j.runBicorn
	}
	o, err := run(ctx)
	if err != nil {
		return err
	}
	j.Exit, j.Memory = o.Exit, o.Memory
	j.CPU, j.Wall = o.CPU.Round(time.Microsecond).Seconds(), o.Wall.Round(time.Microsecond).Seconds()
	if err := j.qualify(ctx); err != nil {
		return err
	}
	j.Certified = j.Certified && j.Status.Decided()
	return j.writeLog(o)
}

func (j *job) runBicorn(ctx context.Context) (*confine.Outcome, error) {
	command, flags := j.subcommand()
	j.Command = j.bicornCommand([]string{command, "--json"}, flags)
	o, err := j.confined(ctx, j.Command, grace)
	if err == nil {
		j.readBicorn(o)
		j.applyLimits(o)
	}
	return o, err
}

// subcommand returns the command that a configuration's flags start with, or else the one for the task.
// A program's own PARAM header must not change the configuration.
func (j *job) subcommand() (command string, flags []string) {
	command, flags = "check", j.Config.Flags
	if len(flags) > 0 && slices.Contains([]string{"analyze", "check", "solve"}, flags[0]) {
		command, flags = flags[0], flags[1:]
	} else if experiment.IsClauses(j.Task.File) {
		command = "solve"
	}
	if command != "solve" {
		flags = append([]string{"--ignore-params"}, flags...)
	}
	return command, flags
}

func (j *job) bicornCommand(command, flags []string) []string {
	args := append([]string{j.bicorn.Path}, command...)
	args = append(args, "--timeout", strconv.FormatFloat(j.deadline(), 'g', -1, 64), "--jobs", strconv.Itoa(j.Limits.Cores))
	if j.bicorn.Z3 != "" {
		args = append(args, "--z3", j.bicorn.Z3)
	}
	if !experiment.IsClauses(j.Task.File) { // a property or a data model means nothing for clauses
		args = append(args, j.Task.Flags...)
	}
	return slices.Concat(args, flags, []string{"--", j.input()})
}

// deadline is the time, in seconds, that Bicorn is told it has.
func (j *job) deadline() float64 { return min(j.Limits.Wall, j.Limits.CPU) }

// input returns the task's path, spelled so that no tool takes it for an option.
func (j *job) input() string {
	if strings.HasPrefix(j.Task.File, "-") {
		return "./" + j.Task.File
	}
	return j.Task.File
}

// exports reports whether the run is of another tool on the clauses of a program.
func (j *job) exports() bool {
	return j.Config.Tool != nil && experiment.Mentions(j.Config.Tool.Command, experiment.ClausesMark) && !experiment.IsClauses(j.Task.File)
}

func (j *job) runTool(ctx context.Context) (*confine.Outcome, error) {
	clauses := j.input()
	if j.exports() {
		clauses = j.box.Scratch("task.smt2")
		j.Command = j.bicornCommand([]string{"export"}, []string{"-o", clauses})
		o, err := j.confined(ctx, j.Command, grace)
		if err != nil {
			return nil, err
		}
		if o.Exit != 0 {
			j.Status, j.Reason = results.Rejected, "no clauses: "+lastWords(o)
			return o, nil
		}
		j.Phases = map[string]float64{"export": o.Wall.Round(time.Microsecond).Seconds()}
	}
	// The words are already split, so a file's name stays one word whatever it holds.
	fill := strings.NewReplacer(experiment.InputMark, j.input(), experiment.ClausesMark, clauses, experiment.LogicMark, j.logic())
	j.Command = nil
	for _, word := range j.Config.Tool.Command {
		j.Command = append(j.Command, fill.Replace(word))
	}
	o, err := j.confined(ctx, j.Command, 0)
	if err == nil {
		j.readTool(o)
		j.applyLimits(o)
	}
	return o, err
}

func (j *job) confined(ctx context.Context, args []string, extra time.Duration) (*confine.Outcome, error) {
	return j.box.Run(ctx, confine.Request{
		Args: args, Memory: j.Limits.Memory << 20,
		Wall: duration(j.Limits.Wall) + extra, CPU: duration(j.Limits.CPU) + extra*time.Duration(j.Limits.Cores),
	})
}

func duration(seconds float64) time.Duration { return time.Duration(math.Round(seconds * 1e9)) }
