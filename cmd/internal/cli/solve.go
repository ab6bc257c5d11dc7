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

// A solveCmd is the command solve, with its flags.
type solveCmd struct {
	*app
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

func solveCommand(a *app) *cobra.Command {
	f := &solveCmd{app: a}
	cmd := &cobra.Command{
		Use:   "solve FILE.smt2",
		Short: "Solve Horn clauses: sat, unsat or unknown, with checked evidence",
		Long: `Solve constrained Horn clauses over integers, reals, bit-vectors, arrays and datatypes.
The first line printed is sat (the clauses have a model), unsat (they derive false) or unknown.
The evidence is checked first, printed or not.`,
		Example: `  bicorn solve loop.smt2 --model
  bicorn solve loop.smt2 --engine spacer --timeout 60`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.solve(cmd.Context(), args[0]) },
	}
	cmd.Flags().BoolVar(&f.model, "model", false, "after sat, print a define-fun for each predicate")
	cmd.Flags().BoolVar(&f.derivation, "derivation", false, "after unsat, print the steps that derive false")
	cmd.Flags().StringVar(&f.certificate, "certificate", "", "write the evidence to `FILE`, as SMT-LIB that any solver re-checks")
	cmd.Flags().StringSliceVar(&f.analyses, "analysis", nil, "give the engine absint these `analyses`, and never escalate them")
	f.register(cmd)
	return cmd
}

func (f *solveCmd) solve(ctx context.Context, path string) error {
	report := solveReport{Version: 1, File: path, Phases: map[string]float64{}}
	answer, system, err := f.answer(ctx, path, func(name string, took time.Duration) { report.Phases[name] = took.Seconds() })
	if err != nil {
		return err
	}
	report.Result, report.Engine, report.Reason = answer.Status, answer.Engine, answer.Reason
	var evidence strings.Builder
	switch {
	case answer.Status == chc.Sat && f.model:
		err = chcio.WriteModel(&evidence, system.Preds, answer.Model)
		report.Model = evidence.String()
	case answer.Status == chc.Unsat && f.derivation:
		err = chcio.WriteDerivation(&evidence, system, answer.Refutation)
		report.Derivation = evidence.String()
	case answer.Status == chc.Unknown && !f.json:
		defer fmt.Fprintln(f.stderr, "bicorn:", answer.Reason)
	}
	switch {
	case err != nil:
	case f.json:
		err = f.printJSON(report)
	default:
		_, err = io.WriteString(f.stdout, string(answer.Status)+"\n"+evidence.String())
	}
	switch {
	case err != nil || f.certificate == "":
		return err
	case answer.Certify == nil:
		_, err = fmt.Fprintf(f.stderr, "bicorn: %s is not written, since there is no answer to certify\n", f.certificate)
		return err
	}
	return f.write(f.certificate, func(w io.Writer) error {
		return answer.Certify(ctx, w, "The clauses of "+path+" are "+string(answer.Status)+".")
	})
}

// answer reads and solves the clauses in a file, within the time limit.
func (f *solveCmd) answer(ctx context.Context, path string, phase func(string, time.Duration)) (chc.Answer, *chc.System, error) {
	began := time.Now()
	ctx, cancel := context.WithTimeout(ctx, f.timeLimit())
	defer cancel()
	script, err := deadline.Run(ctx, func() (*chcio.Script, error) {
		file, err := f.read(path)
		if err != nil {
			return nil, err
		}
		return chcio.ReadScript(file)
	})
	if phase("parse", time.Since(began)); err != nil && ctx.Err() != nil {
		return chc.GiveUp(deadline.Reason(ctx.Err())), nil, nil
	} else if err != nil {
		return chc.Answer{}, nil, err
	}
	options, err := f.solveOptions(&f.engineFlags)
	if err == nil && f.analyses != nil {
		_, err = absint.Config{Analyses: f.analyses}.Resolve()
		options.Extra = append(options.Extra, bridge.NativeEngine(f.analyses...))
	}
	if err != nil {
		return chc.Answer{}, nil, err
	}
	if script.UsesQuery {
		fmt.Fprintln(f.stderr, "bicorn: note: sat means that no query can be derived; Z3 answers a query command the other way round")
	}
	options.Phase, options.PlainModel = phase, f.model
	return bridge.Solve(ctx, script.System, options), script.System, nil
}
