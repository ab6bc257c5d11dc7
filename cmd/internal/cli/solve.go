package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bicorn/absint"
	"bicorn/bridge"
	"bicorn/logic/chc"
	"bicorn/logic/chcio"
)

type solveFlags struct {
	engineFlags
	model, derivation bool
	analyses          []string
}

// A solveReport is what solve --json prints.
type solveReport struct {
	Version    int                `json:"version"`
	File       string             `json:"file"`
	Result     chc.Status         `json:"result"`
	Engine     string             `json:"engine,omitempty"`
	Reason     string             `json:"reason,omitempty"`
	Phases     map[string]float64 `json:"phases"` // in seconds
	Model      string             `json:"model,omitempty"`
	Derivation string             `json:"derivation,omitempty"`
}

func (a *app) solveCommand() *cobra.Command {
	var flags solveFlags
	cmd := &cobra.Command{
		Use:   "solve FILE.smt2",
		Short: "Solve Horn clauses: sat, unsat or unknown, with checked evidence",
		Long: `Solve constrained Horn clauses over Int and Bool. The first line printed is sat (the clauses
have a model), unsat (they derive false) or unknown. The evidence is checked first, printed or not.`,
		Example: `  bicorn solve loop.smt2 --model
  bicorn solve loop.smt2 --engine spacer --timeout 60`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.solve(cmd.Context(), args[0], &flags) },
	}
	cmd.Flags().BoolVar(&flags.model, "model", false, "after sat, print a define-fun for each predicate")
	cmd.Flags().BoolVar(&flags.derivation, "derivation", false, "after unsat, print the steps that derive false")
	cmd.Flags().StringSliceVar(&flags.analyses, "analysis", nil, "give the engine absint these `analyses`, and never escalate them")
	flags.register(cmd)
	return cmd
}

func (a *app) solve(ctx context.Context, path string, flags *solveFlags) error {
	began := time.Now()
	ctx, cancel := context.WithTimeout(ctx, a.timeLimit())
	defer cancel()
	f, err := a.read(path)
	if err != nil {
		return err
	}
	script, err := chcio.ReadScript(f)
	if err != nil {
		return err
	}
	options, err := a.solveOptions(&flags.engineFlags)
	if err != nil {
		return err
	}
	if flags.analyses != nil {
		if _, err := (absint.Config{Analyses: flags.analyses}).Resolve(); err != nil {
			return err
		}
		options.Extra = append(options.Extra, bridge.NativeEngine(flags.analyses...))
	}
	if script.UsesQuery {
		fmt.Fprintln(a.stderr, "bicorn: note: sat means that no query can be derived; Z3 answers a query command the other way round")
	}
	report := solveReport{Version: 1, File: path, Phases: map[string]float64{"parse": time.Since(began).Seconds()}}
	options.Phase = func(name string, took time.Duration) { report.Phases[name] = took.Seconds() }
	answer := bridge.Solve(ctx, script.System, options)
	report.Result, report.Engine, report.Reason = answer.Status, answer.Engine, answer.Reason
	var evidence strings.Builder
	switch {
	case answer.Status == chc.Sat && flags.model:
		err = chcio.WriteModel(&evidence, script.System.Preds, answer.Model)
		report.Model = evidence.String()
	case answer.Status == chc.Unsat && flags.derivation:
		err = chcio.WriteDerivation(&evidence, script.System, answer.Refutation)
		report.Derivation = evidence.String()
	}
	switch {
	case err != nil:
		return err
	case a.json:
		return a.printJSON(report)
	case answer.Status == chc.Unknown:
		defer fmt.Fprintln(a.stderr, "bicorn:", answer.Reason)
	}
	_, err = io.WriteString(a.stdout, string(answer.Status)+"\n"+evidence.String())
	return err
}
