package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bicorn/absint"
	"bicorn/bridge"
	"bicorn/cmd/internal/report"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
)

// A checkCmd is the command check, with its flags.
type checkCmd struct {
	*app
	methodFlags
	clauses             clauseFlags
	evidence            evidenceFlags
	certificate, answer string
	ci                  ciFlags
	invariants          bool
	digests             []string
}

func checkCommand(a *app) *cobra.Command {
	f := &checkCmd{app: a}
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Decide each check of a program, with checked evidence",
		Long: `Decide each check of a program with both engines. A proof has been checked, and any SMT solver can check it again. A counterexample has been replayed.
A folder stands for the programs in it. The exit code is 0 if everything holds, 10 if something is violated, and else 11.`,
		Example: `  bicorn check program.vimp
  bicorn check program.c --certificate proof.smt2 && z3 proof.smt2
  bicorn check --project build --property assertions,no-ub
  bicorn check --json --timeout 60 *.vimp
  bicorn export program.vimp -o p.smt2; golem --print-witness p.smt2 > out; bicorn check program.vimp --answer out`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			paths, err := programsIn(args)
			if err != nil {
				return err
			}
			if len(paths) > 1 && cmp.Or(f.certificate, f.answer, f.clauses.check, f.evidence.witness, f.evidence.harness) != "" {
				return errors.New("--certificate, --witness, --harness, --answer and --check are for one program at a time")
			}
			if _, err := a.solveOptions(&f.engines); err != nil {
				return err
			}
			if _, err := absint.Digests(f.digests...); err != nil {
				return err
			}
			return f.checkAll(cmd.Context(), paths, func(path string) error { return f.checkFile(cmd, path) })
		},
	}
	a.languageFlags(cmd)
	f.register(cmd)
	f.clauses.register(cmd)
	f.evidence.register(cmd)
	f.ci.register(cmd)
	cmd.Flags().StringVar(&f.certificate, "certificate", "", "write the proofs to `FILE`, as SMT-LIB that any solver re-checks")
	cmd.Flags().StringVar(&f.answer, "answer", "", "start from `FILE`, what another solver printed for the exported clauses")
	cmd.Flags().BoolVar(&f.invariants, "invariants", false, "also list the checked invariants of loops and procedures")
	all, _ := absint.Digests("all")
	cmd.Flags().StringSliceVar(&f.digests, "digests", []string{"all"}, "threads: the `digests` that keep accesses apart: all, none, or some of "+strings.Join(all, ", "))
	return withPage(a, a.withSARIF(cmd), true)
}

func (f *checkCmd) checkFile(cmd *cobra.Command, path string) error {
	start := time.Now()
	f.verifies = true
	file, readings, err := f.readings(cmd.Context(), path)
	if err != nil {
		return err
	}
	if len(readings) > 1 && cmp.Or(f.answer, f.evidence.witness) != "" {
		return errors.New("--answer and --witness take one property and one entry")
	}
	var programs []*cfg.Program
	for _, reading := range readings {
		reading.Threads, reading.Partial = true, true
		p, err := f.lower(cmd.Context(), file, reading)
		if err != nil {
			return err
		}
		if err := cmp.Or(f.admitThreads(cmd, p), f.evidence.admit(p)); err != nil {
			return err
		}
		programs = append(programs, p)
	}
	parsing, options := time.Since(start), bridge.VerifyOptions{Digests: f.digests}
	var limit time.Duration
	if options.CheckOptions, limit, err = f.checkOptions(&f.methodFlags, programs[0]); err != nil {
		return err
	}
	options.KeepInvariant = options.KeepInvariant || f.evidence.witness != ""
	if programs, err = f.selectClauses(programs, &options.CheckOptions); err != nil {
		return err
	}
	var store func(*report.Verification) error
	if options.Cache, store, err = f.openCache(f.replayCommand(cmd, path)); err != nil {
		return err
	}
	ctx, cancel := context.WithDeadline(cmd.Context(), start.Add(limit))
	defer cancel()
	done := f.watch(programs, &options)
	reports, err := bridge.Verify(ctx, programs, options)
	if done(); err != nil {
		return err
	}

	out := report.NewVerification(reports, func(p *cfg.Program) []string {
		if len(readings) > 1 {
			return forOneReading(f.replayCommand(cmd, path), p)
		}
		return f.replayCommand(cmd, path)
	}, f.invariants || f.answer != "")
	out.Phases["parse"], out.ListAll = parsing.Seconds(), f.clauses.check != ""
	fresh := f.ci.gate.Pass(out, f.clauses.check == "")
	f.ci.summary.Add(out)
	if err = cmp.Or(store(out), f.show(out)); err == nil && f.certificate != "" {
		err = f.write(f.certificate, func(w io.Writer) error { return bridge.WriteCertificates(w, reports) })
	}
	if err == nil {
		err = f.writeEvidence(ctx, readings[0], reports)
	}
	if err == nil && out.Answer != nil && out.Answer.Status == bridge.Contradicted {
		return exitContradicted
	}
	if err == nil && f.clauses.check == "" {
		err = f.announce(reports, out.Result)
	}
	return cmp.Or(err, exitFor(fresh))
}

// selectClauses completes o, and returns those of programs that have something to decide.
func (f *checkCmd) selectClauses(programs []*cfg.Program, o *bridge.CheckOptions) (_ []*cfg.Program, err error) {
	if o.EncodeOptions, err = f.clauses.options(); err == nil && f.answer != "" {
		o.Answer, err = f.read(f.answer)
	}
	if err != nil || f.clauses.check == "" {
		return programs, err
	}
	var chosen []*cfg.Program
	for _, p := range programs {
		var checks []*cfg.Check
		if checks, err = selectChecks(p, f.clauses.check); err == nil {
			chosen, o.Checks = append(chosen, p), append(o.Checks, checks...)
		}
	}
	if chosen == nil {
		return nil, err
	}
	return chosen, nil
}

// exitFor returns nil, or the error that sets the exit code for a result.
func exitFor(result verdict.Result) error {
	return map[verdict.Result]error{verdict.Unsafe: exitViolated, verdict.Undecided: exitUndecided}[result]
}

// forOneReading returns command with the property and the entry of p in place of all that it names.
func forOneReading(command []string, p *cfg.Program) []string {
	command = slices.DeleteFunc(command, func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		return slices.Contains([]string{"--property", "--entry", "--all-entries", formulaFlag}, name)
	})
	if p.Formula != nil {
		command = append(command, formulaFlag+"="+p.Formula.Text)
	} else if p.Property != "" {
		command = append(command, "--property="+p.Property)
	}
	if p.Entry != "" {
		command = append(command, "--entry="+p.Entry)
	}
	return command
}
