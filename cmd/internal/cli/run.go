package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"bicorn/cmd/internal/replay"
	"bicorn/cmd/internal/report"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
)

// A runCmd is the command run, with its flags.
type runCmd struct {
	*app
	initial, inputs, schedule, until, replay string
	seed                                     uint64
	seeded, trace                            bool
	steps                                    int64
}

func runCommand(a *app) *cobra.Command {
	f := &runCmd{app: a}
	cmd := &cobra.Command{
		Use:   "run FILE",
		Short: "Make one concrete run, or replay a counterexample",
		Long: `Make one concrete run, show what the program prints, and report what the run finds of each check.
Initial values that are not given are 0. The run ends where it needs an input that is not given.`,
		Example: `  bicorn run program.vimp --initial n=3 --inputs 7,-1,1x1000 --until 9:3
  bicorn run program.vimp --seed 5 --trace
  bicorn check --json program.vimp > report.json; bicorn run program.vimp --replay report.json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			f.seeded = cmd.Flags().Changed("seed")
			return f.run(cmd.Context(), args[0])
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

func (f *runCmd) run(ctx context.Context, path string) error {
	ctx, cancel := context.WithTimeout(ctx, f.timeLimit())
	defer cancel()
	p, options, err := f.chooseRun(ctx, path)
	if err != nil {
		return err
	}
	output := &lineWriter{Writer: f.stdout}
	if !f.json && f.sarif == nil {
		options.Output, options.Errors = output, f.stderr
	}
	made := report.NewRun(ctx, p, options, f.trace)
	if output.isOpen {
		fmt.Fprintln(f.stdout)
	}
	if err = f.show(made); made.Err != nil {
		return p.File.Rejectf(made.Pos, "%v", made.Err)
	}
	return err
}

// A lineWriter knows whether its last line lacks an end.
type lineWriter struct {
	io.Writer
	isOpen bool
}

func (w *lineWriter) Write(text []byte) (int, error) {
	if len(text) > 0 {
		w.isOpen = text[len(text)-1] != '\n'
	}
	return w.Writer.Write(text)
}

// chooseRun returns the program and the run that the flags ask for.
func (f *runCmd) chooseRun(ctx context.Context, path string) (*cfg.Program, frontend.RunOptions, error) {
	if f.replay != "" {
		return f.storedRun(ctx, path)
	}
	p, err := f.loadWithThreads(ctx, path, true)
	if err != nil {
		return nil, frontend.RunOptions{}, err
	}
	o, err := f.options(p)
	return p, o, cmp.Or(err, fit(o.Choices, p))
}

func (f *runCmd) options(p *cfg.Program) (o frontend.RunOptions, err error) {
	if o.MaxSteps, o.Leap = f.steps, true; f.seeded {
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
		o.Until, err = selectOne(p, f.until)
	}
	return o, err
}

// fit refuses choices that no run of p can make.
func fit(choices cfg.Choices, p *cfg.Program) error {
	if choices.Schedule != nil && !p.Threads {
		return fmt.Errorf("%s has no threads to schedule; a race is replayed with --property no-data-race", p.File.Name)
	}
	for name := range choices.Initial {
		if !slices.ContainsFunc(p.Vars, func(v *cfg.Var) bool { return v.Arbitrary && v.Name == name }) {
			return fmt.Errorf("%s has no variable %q that takes an initial value", p.File.Name, name)
		}
	}
	return nil
}

// storedRun is chooseRun for the first run of a report that the flags admit. What they leave open of its property and entry, the report says.
func (f *runCmd) storedRun(ctx context.Context, path string) (p *cfg.Program, o frontend.RunOptions, err error) {
	file, readings, err := f.readings(ctx, path)
	if err != nil {
		return nil, o, err
	}
	saved, err := f.read(f.replay)
	if err != nil {
		return nil, o, err
	}
	stored, err := replay.Read(saved, file.Name)
	if err != nil {
		return nil, o, err
	}
	missing, graphs := fmt.Errorf("%s has no such counterexample for %s", f.replay, file.Name), map[[3]string]*cfg.Program{}
	for _, s := range stored {
		reading, admitted := s.Reading(readings)
		if !admitted {
			continue
		}
		key := [3]string{reading.Property, reading.Entry, s.Formula}
		if reading.Threads, reading.Partial = true, true; graphs[key] == nil {
			if graphs[key], err = f.lower(ctx, file, reading); err != nil {
				return nil, o, err
			}
		}
		p = graphs[key]
		if o, err = f.options(p); err != nil {
			missing = err // the check of --until may be one of another property
			continue
		}
		if o.Choices, o.MaxSteps = s.Choices, cmp.Or(o.MaxSteps, s.Steps); s.Until != "" {
			c, err := selectOne(p, s.Until)
			if err != nil {
				return nil, o, fmt.Errorf("%s does not fit the program: %w", f.replay, err)
			}
			if o.Until = cmp.Or(o.Until, c); o.Until != c {
				continue
			}
		}
		if s.Inputs == nil && s.Segments != nil {
			return nil, o, fmt.Errorf("%s: the run to %s is too long to replay, and is given as segments that were checked by SMT", f.replay, s.Until)
		}
		return p, o, fit(o.Choices, p)
	}
	return nil, o, missing
}
