package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bicorn/absint"
	"bicorn/bridge"
	"bicorn/cmd/internal/findings"
	"bicorn/cmd/internal/params"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
)

// methodFlags say how checks are to be decided.
type methodFlags struct {
	analysis *params.Flags
	engines  engineFlags
}

func (f *methodFlags) register(cmd *cobra.Command) {
	f.analysis = params.Register(cmd.Flags())
	f.engines.register(cmd)
}

// checkOptions returns the options for p and its time limit.
func (a *app) checkOptions(f *methodFlags, p *cfg.Program) (o bridge.CheckOptions, limit time.Duration, err error) {
	if o.Analysis, limit, err = a.analysis(f.analysis, p); err == nil {
		o.SolveOptions, err = a.solveOptions(&f.engines)
	}
	return o, limit, err
}

type checkFlags struct {
	methodFlags
	clauses             clauseFlags
	evidence            evidenceFlags
	certificate, answer string
	invariants          bool
	digests             []string
}

func (a *app) checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Decide each check of a program, with checked evidence",
		Long: `Decide each check of a program with both engines. A proof has been checked by SMT, and a counterexample replayed.
A folder stands for the programs in it. The exit code is 0 if everything holds, 10 if something is violated, and else 11.`,
		Example: `  bicorn check program.vimp
  bicorn check program.c --certificate proof.smt2 && z3 proof.smt2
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
			return a.eachFile(cmd.Context(), paths, func(path string) error { return a.checkFile(cmd, &f, path) })
		},
	}
	a.languageFlags(cmd)
	f.register(cmd)
	f.clauses.register(cmd)
	f.evidence.register(cmd)
	cmd.Flags().StringVar(&f.certificate, "certificate", "", "write the proofs to `FILE`, as SMT-LIB that any solver re-checks")
	cmd.Flags().StringVar(&f.answer, "answer", "", "start from `FILE`, what another solver printed for the exported clauses")
	cmd.Flags().BoolVar(&f.invariants, "invariants", false, "also list the checked invariants of loops and procedures")
	all, _ := absint.Digests("all")
	cmd.Flags().StringSliceVar(&f.digests, "digests", []string{"all"}, "threads: the `digests` that keep accesses apart: all, none, or some of "+strings.Join(all, ", "))
	return a.withPage(a.withSARIF(cmd), true)
}

// A checkJob is the work of the command check on one program.
type checkJob struct {
	flags   *checkFlags
	program *cfg.Program
	reading frontend.Options
	options bridge.CheckOptions
	replay  []string // the start of a command that runs the program
	parsing time.Duration
	// done removes the progress line, and must precede any output.
	done func()
}

func (a *app) checkFile(cmd *cobra.Command, f *checkFlags, path string) error {
	start := time.Now()
	p, reading, err := a.loadWithThreads(path)
	if err != nil {
		return err
	}
	job := &checkJob{flags: f, program: p, reading: reading, replay: a.replayCommand(cmd, path), parsing: time.Since(start)}
	if err := cmp.Or(admitThreads(cmd, job), admitEvidence(job)); err != nil {
		return err
	}
	var limit time.Duration
	if job.options, limit, err = a.checkOptions(&f.methodFlags, p); err != nil {
		return err
	}
	ctx, cancel := context.WithDeadline(cmd.Context(), start.Add(limit))
	defer cancel()
	job.options.Progress, job.done = terminal.Progress(a.stderr)
	defer job.done()
	return a.announce(job, a.checkProperty(ctx, job))
}

func (a *app) checkProperty(ctx context.Context, job *checkJob) error {
	if job.program.Threads {
		return a.checkThreads(ctx, job)
	}
	return a.checkSafety(ctx, job)
}

func (a *app) checkSafety(ctx context.Context, job *checkJob) error {
	f := job.flags
	if err := a.selectClauses(job); err != nil {
		return err
	}
	report, err := bridge.Check(ctx, job.program, job.options)
	if job.done(); err != nil {
		return err
	}
	report.Phases["parse"] = job.parsing.Seconds()
	out := findings.New(report, job.replay)
	if f.invariants || f.answer != "" {
		out.AddInvariants(report)
	}
	if err = a.show(out); err == nil && f.certificate != "" {
		err = a.write(f.certificate, report.WriteCertificate)
	}
	if err == nil {
		err = a.writeEvidence(ctx, job, report)
	}
	if err == nil && report.Answer != nil && report.Answer.Status == bridge.Contradicted {
		return exitContradicted
	}
	return cmp.Or(err, exitFor(report.Result))
}

func (a *app) selectClauses(job *checkJob) (err error) {
	f, o := job.flags, &job.options
	if o.EncodeOptions, err = f.clauses.options(); err == nil && f.clauses.check != "" {
		o.Checks, err = selectChecks(job.program, f.clauses.check)
	}
	if err == nil && f.answer != "" {
		o.Answer, err = a.read(f.answer)
	}
	return err
}

// exitFor returns nil, or the error that sets the exit code for a result.
func exitFor(result verdict.Result) error {
	return map[verdict.Result]error{verdict.Unsafe: exitViolated, verdict.Undecided: exitUndecided}[result]
}

// replayCommand returns "bicorn run FILE" with the flags of cmd that say how to read the file.
func (a *app) replayCommand(cmd *cobra.Command, path string) []string {
	return append([]string{"bicorn", "run", asOperand(path)}, languageWords(cmd)...)
}
