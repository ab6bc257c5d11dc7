package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"bicorn/cmd/internal/compare"
	"bicorn/cmd/internal/compare/confine"
	"bicorn/cmd/internal/compare/experiment"
	"bicorn/cmd/internal/compare/report"
	"bicorn/cmd/internal/compare/runner"
	"bicorn/cmd/internal/compare/slurm"
	"bicorn/cmd/internal/compare/table"
)

// A comparison is one use of the command compare.
type comparison struct {
	*app
	compare.Options
	cmd            *cobra.Command
	format, outDir string
	allEntries     bool
}

func compareCommand(a *app) *cobra.Command {
	c := &comparison{app: a}
	c.cmd = &cobra.Command{
		Use:   "compare PATH...",
		Short: "Run configurations and other solvers over tasks, and make tables and plots",
		Long: `Run configurations and other solvers over tasks, and make tables and plots.

A PATH is a program, a file of clauses, a folder, a compile_commands.json, a tasks.tsv, a BenchExec .yml or .set file,
or an experiment file. Each finished run is appended to the results file, so the same command
resumes. Results files (.jsonl) as PATHs are reported together, and nothing is run.

The exit code is 12 if answers disagree with each other or with a label.`,
		Example: `  bicorn compare tasks/                              intervals, native, spacer and hybrid
  bicorn compare tasks/ --tool z3 --out-dir report   and stock Z3; write the page, plots and tables
  bicorn compare tasks/ --config hybrid --config bmc='--engine bmc' --tool mine='./solver {smt2}'
  bicorn compare experiment.yml --executor slurm     as a job array
  bicorn compare a.jsonl b.jsonl --results all.jsonl merge results, and report them`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, paths []string) error { return c.run(cmd.Context(), paths) },
	}
	c.addFlags()
	// A comparison starts these. They are no part of the interface.
	c.cmd.AddCommand(inspectCommand(a), &cobra.Command{
		Use: runner.SuperviseCommand, Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return confine.Serve(cmd.Context(), a.stdin, a.stdout) },
	}, &cobra.Command{
		Use: slurm.ShardCommand, Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return slurm.RunShard(cmd.Context(), args[0]) },
	})
	return c.cmd
}

func (c *comparison) addFlags() {
	flags, limits := c.cmd.Flags(), &c.Limits
	flags.SortFlags = false
	flags.StringArrayVar(&c.Configs, "config", nil, "run Bicorn as `NAME='FLAGS'`, or a preset: intervals, native, spacer, hybrid")
	flags.StringArrayVar(&c.Tools, "tool", nil, "run another solver as `NAME='COMMAND'`, with {} for the task or {smt2} for its clauses, or a preset: z3, golem, eldarica")
	flags.StringArrayVar(&c.Proved, "proved", nil, "the line by which a tool proves a task, as `NAME=REGEXP` (default sat)")
	flags.StringArrayVar(&c.Refuted, "refuted", nil, "the line by which a tool refutes a task, as `NAME=REGEXP` (default unsat)")
	flags.BoolVar(&c.Defaults, "defaults", false, "run the four presets of --config (the default unless --config or an experiment file names others)")
	flags.StringVar(&c.Property, "property", "", "the `property` of every program")
	flags.StringArrayVar(&c.Formulas, "ltl", nil, "a temporal `formula` for every program; may be repeated")
	flags.StringVar(&c.DataModel, "data-model", "", "the data `model` of every C program")
	flags.StringSliceVar(&c.Entries, "entry", nil, "make a task of `FUNCTION` in every C program; may be repeated")
	flags.BoolVar(&c.allEntries, "all-entries", false, "make a task of each function with external linkage")
	flags.StringVar(&c.TaskFlags, "task-flags", "", "further `flags` for every program")
	flags.Float64Var(&limits.CPU, "cpu-limit", 0, "CPU time per run, in `seconds` (default --timeout on each core)")
	flags.Int64Var(&limits.Memory, "memory-limit", 0, "memory per run, in `MiB` (default 4096)")
	flags.IntVar(&limits.Cores, "cores", 0, "give each run `N` cores (default 1)")
	flags.IntVar(&c.Repeats, "repeats", 0, "run everything `N` times, and report the median (default 1)")
	flags.StringVar(&c.Results, "results", "", "append to this JSON Lines `file` (default "+compare.DefaultResults+")")
	flags.StringVar(&c.format, "format", "text", "print tables as `text`, csv, markdown or latex")
	flags.StringVar(&c.outDir, "out-dir", "", "write the HTML page, the plots and all tables into this `folder`")
	flags.StringVar(&c.Baseline, "baseline", "", "the `configuration` that the scatter plots set against the others (default the best)")
	flags.StringVar(&c.Shard, "shard", "", "run only part `I/N` of the tasks")
	flags.StringVar(&c.Executor, "executor", "local", "where to run: `local` or slurm")
	flags.IntVar(&c.Slurm.ArraySize, "array-size", 100, "submit at most `N` elements to Slurm")
	flags.StringArrayVar(&c.Slurm.Sbatch, "sbatch", nil, "pass an `option` to sbatch, as in --sbatch=--partition=long")
}

func (c *comparison) run(ctx context.Context, paths []string) error {
	format := slices.IndexFunc(table.Formats(), func(f table.Format) bool { return f.Name == c.format })
	if format < 0 {
		return fmt.Errorf("--format must be text, csv, markdown or latex, not %q", c.format)
	}
	if c.cmd.Flags().Changed("timeout") {
		c.Limits.Wall = c.timeout
	}
	c.NoDefaults = c.cmd.Flags().Changed("defaults") && !c.Defaults
	c.Jobs, c.Self, c.Z3, c.Log = c.jobs, c.self, c.z3, c.stderr
	if c.allEntries {
		c.EntriesOf = func(path string, flags []string) ([]string, error) { return c.entriesOf(ctx, path, flags) }
	}
	r, err := compare.Run(ctx, paths, &c.Options)
	if err != nil {
		return err
	}
	err = cmp.Or(r.SetBaseline(c.Baseline), c.print(r, table.Formats()[format]))
	if err == nil && c.outDir != "" {
		if err = c.writeFiles(c.outDir, r.Files()); err == nil {
			fmt.Fprintln(c.stderr, "The page is", filepath.Join(c.outDir, "index.html"))
		}
	}
	if err == nil && len(r.Disagreements) > 0 {
		return exitContradicted
	}
	return err
}

// entriesOf returns the functions that check --all-entries would start from, given the flags of a task.
func (c *comparison) entriesOf(ctx context.Context, path string, flags []string) (entries []string, err error) {
	l := newLoader(c.console, c.resources)
	l.reading.ParseErrorsAllowlist.UnknownFlags = true // the others do not say how to read
	if err := l.reading.Parse(append([]string{"--all-entries"}, flags...)); err != nil {
		return nil, err
	}
	_, readings, err := l.readings(ctx, path)
	for _, reading := range readings {
		entries = append(entries, cmp.Or(reading.Entry, "main"))
	}
	return entries, err
}

// self describes this program. Z3 may be missing unless the user has named it: not every configuration needs it.
func (c *comparison) self() (experiment.Bicorn, error) {
	path, err := os.Executable()
	self := experiment.Bicorn{Path: path, Version: "bicorn " + version}
	if z3, missing := c.z3(); missing == nil {
		self.Z3, self.Version = z3.Path, self.Version+", Z3 "+z3.Version()
	} else if c.z3Path != "" {
		return self, missing
	}
	return self, err
}

func (c *comparison) print(r *report.Report, format table.Format) error {
	if c.json {
		return c.printJSON(r.Summary())
	}
	tables, aside := r.Overview(), []*table.Table(nil)
	if c.format == "csv" { // a CSV file holds one table
		tables, aside = []*table.Table{r.TaskTable()}, tables
	}
	err := cmp.Or(table.Formats()[0].WriteAll(aside, c.stderr), format.WriteAll(tables, c.stdout))
	for _, note := range r.Notes {
		fmt.Fprintln(c.stderr, "Note:", table.Printable(note))
	}
	return err
}
