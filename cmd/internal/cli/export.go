package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"bicorn/cmd/internal/analysis"
	"bicorn/cmd/internal/params"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/horn"
	"bicorn/logic/chc"
)

// clauseFlags say which clauses of a program are meant.
type clauseFlags struct {
	check    string
	encoding string
}

func (f *clauseFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.check, "check", "", "only the check at `LINE` or LINE:COLUMN")
	cmd.Flags().StringVar(&f.encoding, "encoding", "large-block", "`large-block`, or small-block for a predicate at every point")
}

func (f *clauseFlags) options() (horn.EncodeOptions, error) {
	if f.encoding != "large-block" && f.encoding != "small-block" {
		return horn.EncodeOptions{}, fmt.Errorf("--encoding must be large-block or small-block, not %q", f.encoding)
	}
	return horn.EncodeOptions{SmallBlock: f.encoding == "small-block"}, nil
}

// checks returns those that --check names, or else all that count toward a result.
func (f *clauseFlags) checks(p *cfg.Program) ([]*cfg.Check, error) {
	if f.check == "" {
		return p.Obligations(), nil
	}
	return selectChecks(p, f.check)
}

// An exportCmd is the command export, with its flags.
type exportCmd struct {
	*app
	clauseFlags
	analysis   *params.Flags
	invariants bool
	words      bool
	output     string
}

func exportCommand(a *app) *cobra.Command {
	f := &exportCmd{app: a}
	cmd := &cobra.Command{
		Use:   "export PATH...",
		Short: "Write a program's Horn clauses in CHC-COMP format",
		Long:  "Write a program's Horn clauses in CHC-COMP format. A solver answers sat if the checks hold, and unsat if one can fail.",
		Example: `  bicorn export program.vimp -o program.smt2
  bicorn export program.vimp --check 12 --with-invariants --analysis octagon | z3 -in`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.export(cmd.Context(), args[0]) },
	}
	a.languageFlags(cmd)
	f.register(cmd)
	f.analysis = params.Register(cmd.Flags())
	cmd.Flags().BoolVar(&f.invariants, "with-invariants", false, "strengthen each clause with the invariants of the native analysis")
	cmd.Flags().BoolVar(&f.words, "bit-vectors", false, "write bit-vectors, which are exact for bit operations, in place of integers; implies --with-invariants")
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "write to `FILE` instead of standard output")
	return withFamilies(cmd, f)
}

func (f *exportCmd) export(ctx context.Context, path string) error {
	clausesOf, checks, err := f.encode(ctx, path)
	if err != nil {
		return err
	}
	system, comments, err := clausesOf(checks)
	if err != nil {
		return err
	}
	return f.write(f.output, func(w io.Writer) error { return horn.Write(w, system, comments...) })
}

// An exporter returns the clauses that say that checks hold, and the comments of their file.
type exporter func(checks []*cfg.Check) (*chc.System, []string, error)

// encode reads a program, and returns its exporter and the checks that the flags ask about.
func (f *exportCmd) encode(ctx context.Context, path string) (exporter, []*cfg.Check, error) {
	p, err := f.loadWithThreads(ctx, path, false)
	if err != nil {
		return nil, nil, err
	}
	if p.Threads {
		return f.encodeThreads(ctx, p)
	}
	checks, checksErr := f.checks(p)
	options, err := f.options()
	if err = cmp.Or(checksErr, err, requireClauses(p)); err != nil {
		return nil, nil, err
	}
	for _, w := range analysis.Warnings(p) {
		fmt.Fprintf(f.stderr, "%s:%s: warning: %s\n", w.File, w.Pos, w.Message)
	}
	options.NoArrays = f.invariants || f.words // the native analysis knows no arrays
	encoding, strengthen := horn.Encode(p, options), func(s *chc.System) *chc.System { return s }
	comments := append([]string{"Horn clauses of " + path + ", written by Bicorn: sat means that the checks hold."}, p.Assumptions...)
	if encoding.Program != p {
		comments = append(comments, "Memory is split into regions, and some values may be left to chance: unsat need not mean that a check fails.")
	}
	if options.NoArrays {
		result, err := f.analyzeWithin(ctx, f.analysis, encoding.Program)
		if err != nil {
			return nil, nil, err
		}
		strengthen, comments = encoding.Model(result.Invariant).Strengthen, append(comments, "Each body includes invariants of the native analysis.")
	}
	return func(checks []*cfg.Check) (*chc.System, []string, error) {
		system, err := f.restate(path, strengthen(encoding.System(checks...)))
		return system, comments, err
	}, checks, nil
}

// restate returns system in the theory that the flags ask for.
func (f *exportCmd) restate(path string, system *chc.System) (*chc.System, error) {
	if !f.words {
		return system, nil
	}
	system, err := horn.OverWords(system)
	if err != nil {
		return nil, fmt.Errorf("%s: --bit-vectors needs a width for each value, but %w%w", path, err, exitRejected)
	}
	return system, nil
}

// requireClauses refuses a program whose property Horn clauses do not express.
func requireClauses(p *cfg.Program) error {
	if property.Named(p.Property).Subject != property.Checks {
		return fmt.Errorf("%s: the clauses cannot express %s, which only check decides%w", p.File.Name, p.Property, exitRejected)
	}
	return nil
}
