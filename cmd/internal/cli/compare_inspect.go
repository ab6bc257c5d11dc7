package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"bicorn/absint"
	"bicorn/cmd/internal/compare/experiment"
	"bicorn/cmd/internal/compare/results"
	"bicorn/cmd/internal/compare/runner"
	"bicorn/cmd/internal/params"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/horn"
	"bicorn/logic/chc"
	"bicorn/logic/chcio"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// maxPoints is the most invariants that a run records.
const maxPoints = 1000

// An inspector prints a runner.Inspection. It is given a run's flags, and ignores those that do not concern it.
type inspector struct {
	*app
	analysis     *params.Flags
	invariantsOf string // the command of a native run
}

func inspectCommand(a *app) *cobra.Command {
	in := &inspector{app: a}
	cmd := &cobra.Command{
		Use: runner.InspectCommand, Hidden: true, Args: cobra.ExactArgs(1), FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, args []string) error {
			inspect := in.program
			if experiment.IsClauses(args[0]) {
				inspect = in.clauses
			}
			facts, err := inspect(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return a.printJSON(facts)
		},
	}
	a.languageFlags(cmd)
	in.analysis = params.Register(cmd.Flags())
	cmd.Flags().StringVar(&in.invariantsOf, "invariants-of", "", "")
	return cmd
}

func (in *inspector) clauses(_ context.Context, path string) (*runner.Inspection, error) {
	f, err := in.read(path)
	if err != nil {
		return nil, err
	}
	system, err := horn.Read(f)
	if err != nil {
		return nil, err
	}
	return &runner.Inspection{Track: system.Track(), Empty: !slices.ContainsFunc(system.Clauses, (*chc.Clause).IsQuery)}, nil
}

func (in *inspector) program(ctx context.Context, path string) (*runner.Inspection, error) {
	in.verifies = in.invariantsOf != "analyze"
	if _, readings, _ := in.readings(ctx, path); slices.ContainsFunc(readings, func(o frontend.Options) bool { return o.Formula != nil }) {
		return &runner.Inspection{}, nil
	}
	p, err := in.load(ctx, path)
	if err != nil {
		return nil, err
	}
	switch checks := p.Obligations(); {
	case property.Named(p.Property).Subject != property.Checks:
		return &runner.Inspection{}, nil
	case in.invariantsOf == "":
		return &runner.Inspection{Empty: len(checks) == 0, Inexact: chcio.IsInexact(horn.Encode(p, horn.EncodeOptions{}).System(checks...))}, nil
	}
	config, _, err := in.configure(in.analysis, p)
	if err != nil {
		return nil, err
	}
	if config.Analyses == nil && in.invariantsOf == "check" {
		config.Analyses = absint.Analyses() // check escalates only as far as its checks need
	}
	result, err := absint.Analyze(ctx, p, config)
	if err != nil {
		return nil, err
	}
	return &runner.Inspection{Invariants: recordedInvariants(result)}, nil
}

// recordedInvariants spells a variable in the same way whatever the analysis.
func recordedInvariants(r *absint.Result) (all []results.Invariant) {
	symbols := map[*term.Term]string{}
	name := func(names *smtlib.Names, vars []*cfg.Var) {
		for _, v := range vars {
			symbols[v.Term] = names.New(v.Name)
		}
	}
	var globals smtlib.Names
	name(&globals, r.Program.Globals)
	for _, f := range r.Program.Procs {
		name(&smtlib.Names{Outer: &globals}, f.Locals)
		for _, n := range f.Order {
			if len(all) == maxPoints || !n.Is(cfg.LoopHead) && len(n.Checks) == 0 {
				continue
			}
			formula, symbol := r.LiveCondition(n), func(v *term.Term) string { return symbols[v] }
			inv := results.Invariant{Point: n.Pos.String() + " " + n.String(), Formula: smtlib.Term(formula, symbol)}
			for _, v := range term.Vars(formula) {
				inv.Vars = append(inv.Vars, symbol(v))
			}
			all = append(all, inv)
		}
	}
	return all
}
