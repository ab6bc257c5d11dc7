package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"bicorn/absint"
	"bicorn/bridge"
	"bicorn/cmd/internal/regress"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
)

// A regression is the work of the command test.
type regression struct {
	*app
	methodFlags
	counts           map[regress.Status]int
	unmarked, broken int
}

func testCommand(a *app) *cobra.Command {
	r := &regression{app: a, counts: map[regress.Status]int{}}
	cmd := &cobra.Command{
		Use:   "test DIR...",
		Short: "Run annotated regression files, and tell unsound from imprecise",
		Long: `Run the programs in and under each folder, and compare each check with the mark that ends its line:
// PROVED, REFUTED, UNKNOWN, NOWARN, reachable, VIOLATED or DEAD. A file that names an --analysis, and has neither
of the last two marks, runs as under analyze, and any other as under check.
The exit code is 12 if an answer contradicts its mark, and 11 if one is only weaker.`,
		Example: `  bicorn test testdata
  bicorn test testdata/native --solver worklist --json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return r.all(cmd.Context(), args) },
	}
	a.languageFlags(cmd)
	r.register(cmd)
	return cmd
}

func (r *regression) all(ctx context.Context, args []string) error {
	paths, err := programsIn(args)
	if err != nil {
		return err
	}
	worst := r.eachFile(ctx, paths, func(path string) error {
		outcomes, err := r.file(ctx, path)
		if err != nil {
			r.broken++
			return err
		}
		return r.report(path, outcomes)
	})
	if r.json {
		return worst
	}
	return errors.Join(r.print(func(p terminal.Printer) {
		p.Printf("%s: %d passed, %d improved, %d imprecise, %d unsound; %d without marks, %d not run\n", terminal.Count(len(paths), "file"),
			r.counts[regress.Passed], r.counts[regress.Improved], r.counts[regress.Imprecise], r.counts[regress.Unsound], r.unmarked, r.broken)
	}), worst)
}

func (r *regression) file(ctx context.Context, path string) ([]regress.Outcome, error) {
	file, options, err := r.program(ctx, path)
	if err != nil {
		return nil, err
	}
	marks, err := regress.Read(file)
	if err != nil {
		return nil, err
	}
	if marks.IsEmpty() {
		r.unmarked++
		return []regress.Outcome{}, nil
	}
	p, err := r.lower(ctx, file, options)
	if err != nil {
		return nil, err
	}
	verdictOf, err := r.decide(ctx, p, marks.Complete)
	if err != nil {
		return nil, err
	}
	return marks.Judge(p, verdictOf)
}

// decide returns the verdicts on p. Those on divisors are REFUTED for an error and UNKNOWN for a warning.
func (r *regression) decide(ctx context.Context, p *cfg.Program, complete bool) (func(*cfg.Check) verdict.Verdict, error) {
	config, limit, err := r.configure(r.analysis, p)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if config.Analyses != nil && !complete {
		result, err := absint.Analyze(ctx, p, config)
		if err != nil {
			return nil, fmt.Errorf("%s: the analysis did not finish in time%w", p.File.Name, exitUndecided)
		}
		return result.Verdict, nil
	}
	options := bridge.CheckOptions{Analysis: config}
	if options.SolveOptions, err = r.solveOptions(&r.engines); err != nil {
		return nil, err
	}
	report, err := bridge.Check(ctx, p, options)
	return func(c *cfg.Check) verdict.Verdict {
		if f := report.Findings[c.ID]; !c.Kind.IsDivisor() || !f.AlwaysFalse {
			return f.Verdict
		}
		return verdict.Refuted
	}, err
}

// report prints the outcomes of one file, and returns the exit code that they stand for.
func (r *regression) report(path string, outcomes []regress.Outcome) (err error) {
	if r.json {
		err = r.printJSON(map[string]any{"version": 1, "file": path, "marks": outcomes})
	}
	code := exitOK
	for _, o := range outcomes {
		r.counts[o.Status]++
		code = max(code, map[regress.Status]exit{regress.Imprecise: exitUndecided, regress.Unsound: exitContradicted}[o.Status])
		if o.Status != regress.Passed && !r.json && err == nil {
			_, err = fmt.Fprintf(r.stdout, "%s:%d: %s: expected %s, found %s\n", path, o.Line, o.Status, o.Expected, o.Found)
		}
	}
	if err != nil {
		return err
	}
	return code
}
