package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"bicorn/cmd/internal/replay"
	"bicorn/cmd/internal/runs"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
)

type runFlags struct {
	initial, inputs, schedule, until, replay string
	seed                                     uint64
	seeded, trace                            bool
	steps                                    int64
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run FILE",
		Short: "Make one concrete run, or replay a counterexample",
		Long: `Make one concrete run, and report what it finds of each check.
Initial values that are not given are 0. The run ends where it needs an input that is not given.`,
		Example: `  bicorn run program.vimp --initial n=3 --inputs 7,-1,1x1000 --until 9:3
  bicorn run program.vimp --seed 5 --trace
  bicorn check --json program.vimp > report.json; bicorn run program.vimp --replay report.json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			f.seeded = cmd.Flags().Changed("seed")
			return a.run(cmd.Context(), &f, args[0])
		},
	}
	a.languageFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.initial, "initial", "", "initial values of main's unassigned locals, as `NAME=VALUE,...`")
	flags.StringVar(&f.inputs, "inputs", "", "the inputs in order, as `VALUE,...`; 1x1000 is a thousand ones")
	flags.StringVar(&f.schedule, "schedule", "", "threads: who makes each step, as `THREADxSTEPS,...`; main is thread 1")
	flags.Uint64Var(&f.seed, "seed", 0, "make up the values that are not given, from seed `N`")
	flags.StringVar(&f.until, "until", "", "stop when the check at `LINE` or LINE:COLUMN is false")
	flags.StringVar(&f.replay, "replay", "", "take the run from `FILE`, the JSON of check: its first, or the one for --until")
	flags.Int64Var(&f.steps, "max-steps", 0, "stop after `N` steps")
	flags.BoolVar(&f.trace, "trace", false, "show the calls, branches and values, with long loops folded")
	cmd.MarkFlagsMutuallyExclusive("replay", "inputs")
	cmd.MarkFlagsMutuallyExclusive("replay", "initial")
	cmd.MarkFlagsMutuallyExclusive("replay", "schedule")
	return cmd
}

func (a *app) run(ctx context.Context, f *runFlags, path string) error {
	ctx, cancel := context.WithTimeout(ctx, a.timeLimit())
	defer cancel()
	p, _, err := a.loadWithThreads(path)
	if err != nil {
		return err
	}
	options, err := a.runOptions(f, p)
	if err != nil {
		return err
	}
	report := runs.Make(ctx, p, options, f.trace)
	if err = a.show(report); report.Err != nil {
		return p.File.Rejectf(report.Pos, "%v", report.Err)
	}
	return err
}

func (a *app) runOptions(f *runFlags, p *cfg.Program) (o frontend.RunOptions, err error) {
	if o.MaxSteps = f.steps; f.seeded {
		o.Draw, o.Seed = frontend.Random(p)(f.seed), f.seed
	}
	if o.Choices.Initial, err = replay.ParseInitial(f.initial); err != nil {
		return o, fmt.Errorf("--initial: %w", err)
	}
	if o.Choices.Inputs, err = replay.ParseInputs(f.inputs); err != nil {
		return o, fmt.Errorf("--inputs: %w", err)
	}
	if o.Choices.Schedule, err = replay.ParseSchedule(f.schedule); err != nil {
		return o, fmt.Errorf("--schedule: %w", err)
	}
	if f.until != "" {
		if o.Until, err = selectOne(p, f.until); err != nil {
			return o, err
		}
	}
	if f.replay != "" {
		if err := a.storedRun(f.replay, p, &o); err != nil {
			return o, err
		}
	}
	if o.Choices.Schedule != nil && !p.Threads {
		return o, fmt.Errorf("%s has no threads to schedule; a race is replayed with --property no-data-race", p.File.Name)
	}
	for name := range o.Choices.Initial {
		if !slices.ContainsFunc(p.Vars, func(v *cfg.Var) bool { return v.Arbitrary && v.Name == name }) {
			return o, fmt.Errorf("%s has no variable %q that takes an initial value", p.File.Name, name)
		}
	}
	return o, nil
}

// storedRun takes the choices of o from a report.
func (a *app) storedRun(path string, p *cfg.Program, o *frontend.RunOptions) error {
	file, err := a.read(path)
	if err != nil {
		return err
	}
	stored, err := replay.Read(file, p.File.Name)
	if err != nil {
		return err
	}
	for _, s := range stored {
		if s.Steps > 0 || s.Schedule != nil && s.Until == "" {
			o.Choices, o.MaxSteps = s.Choices, cmp.Or(o.MaxSteps, s.Steps)
			return nil
		}
		c, err := selectOne(p, s.Until)
		switch {
		case err != nil:
			return fmt.Errorf("%s does not fit the program: %w", path, err)
		case o.Until != nil && o.Until != c:
			continue
		case s.Inputs == nil && s.Segments != nil:
			return fmt.Errorf("%s: the run to %s is too long to replay, and is given as segments that were checked by SMT", path, s.Until)
		}
		o.Choices, o.Until = s.Choices, c
		return nil
	}
	return fmt.Errorf("%s has no such counterexample for %s", path, p.File.Name)
}
