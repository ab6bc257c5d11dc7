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
	"bicorn/internal/deadline"
	"bicorn/logic/chc"
	"bicorn/logic/chcio"
)

type solveFlags struct {
	engineFlags
	model, derivation bool
	certificate       string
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
		Long: `Solve constrained Horn clauses over integers, reals, bit-vectors, arrays and datatypes.
The first line printed is sat (the clauses have a model), unsat (they derive false) or unknown.
The evidence is checked first, printed or not.`,
		Example: `  bicorn solve loop.smt2 --model
  bicorn solve loop.smt2 --engine spacer --timeout 60`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.solve(cmd.Context(), args[0], &flags) },
	}
	cmd.Flags().BoolVar(&flags.model, "model", false, "after sat, print a define-fun for each predicate")
	cmd.Flags().BoolVar(&flags.derivation, "derivation", false, "after unsat, print the steps that derive false")
	cmd.Flags().StringVar(&flags.certificate, "certificate", "", "write the evidence to `FILE`, as SMT-LIB that any solver re-checks")
	cmd.Flags().StringSliceVar(&flags.analyses, "analysis", nil, "give the engine absint these `analyses`, and never escalate them")
	flags.register(cmd)
	return cmd
}

func (a *app) solve(ctx context.Context, path string, flags *solveFlags) error {
	report := solveReport{Version: 1, File: path, Phases: map[string]float64{}}
	answer, system, err := a.answer(ctx, path, flags, func(name string, took time.Duration) { report.Phases[name] = took.Seconds() })
	if err != nil {
		return err
	}
	report.Result, report.Engine, report.Reason = answer.Status, answer.Engine, answer.Reason
	var evidence strings.Builder
	switch {
	case answer.Status == chc.Sat && flags.model:
		err = chcio.WriteModel(&evidence, system.Preds, answer.Model)
		report.Model = evidence.String()
	case answer.Status == chc.Unsat && flags.derivation:
		err = chcio.WriteDerivation(&evidence, system, answer.Refutation)
		report.Derivation = evidence.String()
	case answer.Status == chc.Unknown && !a.json:
		defer fmt.Fprintln(a.stderr, "bicorn:", answer.Reason)
	}
	switch {
	case err != nil:
	case a.json:
		err = a.printJSON(report)
	default:
		_, err = io.WriteString(a.stdout, string(answer.Status)+"\n"+evidence.String())
	}
	switch {
	case err != nil || flags.certificate == "":
		return err
	case answer.Certify == nil:
		_, err = fmt.Fprintf(a.stderr, "bicorn: %s is not written, since there is no answer to certify\n", flags.certificate)
		return err
	}
	return a.write(flags.certificate, func(w io.Writer) error {
		return answer.Certify(ctx, w, "The clauses of "+path+" are "+string(answer.Status)+".")
	})
}

// answer reads and solves the clauses in a file, within the time limit.
func (a *app) answer(ctx context.Context, path string, flags *solveFlags, phase func(string, time.Duration)) (chc.Answer, *chc.System, error) {
	began := time.Now()
	ctx, cancel := context.WithTimeout(ctx, a.timeLimit())
	defer cancel()
	script, err := deadline.Run(ctx, func() (*chcio.Script, error) {
		f, err := a.read(path)
		if err != nil {
			return nil, err
		}
		return chcio.ReadScript(f)
	})
	if phase("parse", time.Since(began)); deadline.Reason(err) != "" {
		return chc.GiveUp(deadline.Reason(err)), nil, nil
	} else if err != nil {
		return chc.Answer{}, nil, err
	}
	options, err := a.solveOptions(&flags.engineFlags)
	if err == nil && flags.analyses != nil {
		_, err = absint.Config{Analyses: flags.analyses}.Resolve()
		options.Extra = append(options.Extra, bridge.NativeEngine(flags.analyses...))
	}
	if err != nil {
		return chc.Answer{}, nil, err
	}
	if script.UsesQuery {
		fmt.Fprintln(a.stderr, "bicorn: note: sat means that no query can be derived; Z3 answers a query command the other way round")
	}
	options.Phase = phase
	return bridge.Solve(ctx, script.System, options), script.System, nil
}
