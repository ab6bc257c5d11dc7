package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"bicorn/bridge"
	"bicorn/cmd/internal/compare/experiment"
	"bicorn/cmd/internal/compare/results"
	"bicorn/cmd/internal/family"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend/cfg"
	"bicorn/logic/chc"
	"bicorn/logic/smt"
)

// A familyExport is one use of export --out-dir.
type familyExport struct {
	*exportCmd
	dir                string
	perCheck, noLabels bool
	solver             *smt.Z3 // nil if there are to be no labels
}

// withFamilies extends the command export to many programs.
func withFamilies(cmd *cobra.Command, export *exportCmd) *cobra.Command {
	f := &familyExport{exportCmd: export}
	cmd.Flags().StringVar(&f.dir, "out-dir", "", "write a benchmark family for all the programs, folders and task lists given into this `folder`")
	cmd.Flags().BoolVar(&f.perCheck, "per-check", false, "with --out-dir, write a benchmark for each check")
	cmd.Flags().BoolVar(&f.noLabels, "no-labels", false, "with --out-dir, do not solve the benchmarks for their labels")
	cmd.MarkFlagsMutuallyExclusive("out-dir", "output")
	cmd.MarkFlagsMutuallyExclusive("per-check", "check")
	cmd.Example += "\n  bicorn export programs/ --out-dir family --per-check"
	one := cmd.RunE
	cmd.Args, cmd.RunE = cobra.MinimumNArgs(1), func(cmd *cobra.Command, paths []string) error {
		switch {
		case f.dir != "":
			return f.run(cmd, paths)
		case len(paths) > 1 || f.perCheck || f.noLabels:
			return errors.New("several paths, --per-check and --no-labels need --out-dir")
		}
		return one(cmd, paths)
	}
	return cmd
}

// run goes on past a program that it cannot export, and ends with the exit code of the first such.
func (f *familyExport) run(cmd *cobra.Command, paths []string) error {
	tasks, names, err := f.programs(cmd, paths)
	if _, badFlag := f.options(); err != nil || badFlag != nil {
		return cmp.Or(badFlag, err)
	}
	if !f.noLabels {
		if f.solver, err = f.z3(); err != nil {
			fmt.Fprintln(f.stderr, "bicorn: the benchmarks get no labels:", err)
		}
	}
	status, stop := terminal.Progress(f.stderr)
	made, failures := make([][]*family.Benchmark, len(tasks)), make([]error, len(tasks))
	var workers errgroup.Group
	workers.SetLimit(f.jobs)
	for i := 0; i < len(tasks) && cmd.Context().Err() == nil; i++ {
		workers.Go(func() error {
			status(fmt.Sprintf("%d of %d: %s", i+1, len(tasks), tasks[i].Name))
			made[i], failures[i] = f.exportTask(cmd.Context(), tasks[i], names[i])
			return nil
		})
	}
	err = workers.Wait()
	stop()
	var code exit
	for _, failure := range failures {
		if next := exit(f.exitCode(failure)); code == exitOK || next == exitContradicted {
			code = next
		}
	}
	all := slices.Concat(made...)
	return cmp.Or[error](err, f.writeFiles(f.dir, family.Index(all)), f.summarize(all), context.Cause(cmd.Context()), code)
}

// programs lists the tasks that are not clauses already, each with the language flags that apply to it, and names them.
func (f *familyExport) programs(cmd *cobra.Command, paths []string) (tasks []results.Task, names []string, err error) {
	given := f.languageWords(cmd)
	var e experiment.Experiment
	for _, path := range paths {
		if err := e.AddTasks(path, given); err != nil {
			return nil, nil, err
		}
	}
	e.ReportSkipped(f.stderr)
	tasks = slices.DeleteFunc(e.Tasks, func(t results.Task) bool { return experiment.IsClauses(t.File) })
	if len(tasks) == 0 {
		return nil, nil, errors.New("found no programs")
	}
	for _, task := range tasks {
		path, err := filepath.Abs(task.File)
		if err != nil {
			return nil, nil, err
		}
		names = append(names, path)
	}
	return tasks, family.Names(names), nil
}

func (f *familyExport) exportTask(ctx context.Context, task results.Task, name string) (made []*family.Benchmark, err error) {
	own := *f.exportCmd
	own.app = newApp(f.console, f.resources)
	if err := own.reading.Parse(task.Flags); err != nil {
		return nil, fmt.Errorf("%s: %w", task.Name, err)
	}
	clausesOf, checks, err := own.encode(ctx, task.File)
	if err != nil {
		return nil, err
	}
	if len(checks) == 0 {
		return nil, fmt.Errorf("skipped %s: it has nothing to check%w", task.Name, exitOK)
	}
	groups := [][]*cfg.Check{checks}
	if f.perCheck {
		groups = slices.Collect(slices.Chunk(checks, 1))
	}
	for i, group := range groups {
		name := name
		if f.perCheck {
			name = family.CheckName(name, i+1, group[0].Pos)
		}
		system, comments, err := clausesOf(group)
		if err != nil {
			return made, err
		}
		b, files, err := family.New(name, task.File, system, comments, func(s *chc.System) chc.Status { return f.label(ctx, s) })
		if err := cmp.Or(err, f.writeFiles(f.dir, files)); err != nil {
			return made, err
		}
		made = append(made, b)
	}
	return made, f.contradiction(task, made)
}

func (f *familyExport) label(ctx context.Context, system *chc.System) chc.Status {
	if f.solver == nil || ctx.Err() != nil {
		return chc.Unknown
	}
	ctx, cancel := context.WithTimeout(ctx, f.timeLimit())
	defer cancel()
	return bridge.Solve(ctx, system, bridge.SolveOptions{Z3: f.solver, Jobs: 1}).Status
}

// contradiction reports a label of the task that those of its benchmarks refute.
func (f *familyExport) contradiction(task results.Task, made []*family.Benchmark) error {
	fails := slices.ContainsFunc(made, func(b *family.Benchmark) bool { return b.Status == chc.Unsat && b.Exact })
	holds := f.check == "" && !slices.ContainsFunc(made, func(b *family.Benchmark) bool { return b.Status != chc.Sat })
	if fails && task.Expected == results.Proved || holds && task.Expected == results.Refuted {
		return fmt.Errorf("%s: checked evidence contradicts its label %s%w", task.Name, task.Label(), exitContradicted)
	}
	return nil
}

// writeFiles writes files by their paths in a folder, and removes those that have no content.
func (c *console) writeFiles(dir string, files map[string]func(io.Writer) error) error {
	for name, fill := range files {
		path := filepath.Join(dir, name)
		if fill == nil {
			if err := os.Remove(path); err != nil && !errors.Is(err, os.ErrNotExist) {
				return err
			}
		} else if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), c.write(path, fill)); err != nil {
			return err
		}
	}
	return nil
}

func (f *familyExport) summarize(all []*family.Benchmark) error {
	if f.json {
		return f.printJSON(map[string]any{"version": 1, "benchmarks": append([]*family.Benchmark{}, all...)})
	}
	labels, inexact := map[chc.Status]int{}, 0
	for _, b := range all {
		if labels[b.Status]++; !b.Exact {
			inexact++
		}
	}
	_, err := fmt.Fprintf(f.stdout, "%s in %s: %d sat, %d unsat, %d without a label; %d inexact\n",
		terminal.Count(len(all), "benchmark"), f.dir, labels[chc.Sat], labels[chc.Unsat], labels[""], inexact)
	return err
}
