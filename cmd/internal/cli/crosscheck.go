package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bicorn/bridge"
	"bicorn/cmd/internal/report"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/internal/child"
	"bicorn/internal/source"
)

// judgeFlags say whose claims are judged, and how.
type judgeFlags struct {
	methodFlags
	analyzer     string
	checksAssume bool
}

func (f *judgeFlags) register(cmd *cobra.Command) {
	f.methodFlags.register(cmd)
	cmd.Flags().StringVar(&f.analyzer, "analyzer", "", "judge the report that `COMMAND` prints; {} stands for the program")
	cmd.Flags().BoolVar(&f.checksAssume, "checks-assume", false, "let a false check end the run, as analyzers do that refine after an assertion")
}

// A crosscheckCmd is the command crosscheck, with its flags.
type crosscheckCmd struct {
	*app
	judgeFlags
	claims, certificate string
	failOnOpen, sound   bool
}

func crosscheckCommand(a *app) *cobra.Command {
	f := &crosscheckCmd{app: a}
	cmd := &cobra.Command{
		Use:   "crosscheck PATH...",
		Short: "Test an analyzer's verdicts and invariants: ours, or another tool's",
		Long: `Confirm each claim of an analyzer with a proof, contradict it with a run, or leave it open.
Our own verdicts and invariants are put to Spacer, working alone. Another tool's are put to all that check has.
An alarm of Eva, or in SARIF, is ruled real with a run, false with a proof, or open.
A folder stands for the programs in it. The exit code is 12 if a claim is contradicted.`,
		Example: `  bicorn crosscheck program.vimp --analysis octagon
  bicorn crosscheck program.vimp --claims report.txt --certificate proof.smt2
  frama-c -eva program.c > eva.log; bicorn crosscheck program.c --claims eva.log
  bicorn crosscheck tests/ --analyzer 'voblint {}' --json --fail-on-open`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.crosscheck(cmd, args) },
	}
	a.languageFlags(cmd)
	f.register(cmd)
	cmd.Flags().StringVar(&f.claims, "claims", "", "judge the report in `FILE`: Voblint's text, JSON, a witness, Eva's output, SARIF, or a folder of .sarif files")
	cmd.Flags().BoolVar(&f.sound, "sound", false, "SARIF: the analyzer claims to miss no undefined behaviour, so judge the lines without an alarm too")
	cmd.Flags().StringVar(&f.certificate, "certificate", "", "write the proofs to `FILE`, as SMT-LIB that any solver re-checks")
	cmd.Flags().BoolVar(&f.failOnOpen, "fail-on-open", false, "exit with 11 if a claim stays open")
	cmd.MarkFlagsMutuallyExclusive("claims", "analyzer")
	return cmd
}

func (f *crosscheckCmd) crosscheck(cmd *cobra.Command, args []string) error {
	paths, err := programsIn(args)
	if err != nil {
		return err
	}
	several := len(paths) > 1 || paths[0] != args[0]
	if several && (f.claims != "" || f.certificate != "") {
		return errors.New("--claims and --certificate are for one program at a time")
	}
	if _, err := f.solveOptions(&f.engines); err != nil {
		return err
	}
	totals := &report.Totals{Version: 1}
	outcome := f.eachFile(cmd.Context(), paths, func(path string) error {
		review, err := f.crosscheckFile(cmd, path)
		if review == nil && several {
			review = &report.Review{Version: 1, File: path, Claims: []report.Claim{}, Error: err.Error()}
		} else if review == nil {
			return err
		}
		totals.Add(review)
		return cmp.Or(f.show(review), err, f.exit(review))
	})
	if several {
		return cmp.Or(f.show(totals), outcome)
	}
	return outcome
}

func (f *crosscheckCmd) exit(r *report.Review) error {
	switch {
	case r.Contradicted > 0:
		return exitContradicted
	case r.Open > 0 && f.failOnOpen:
		return exitUndecided
	}
	return nil
}

// crosscheckFile returns the report, if it gets as far as one, and any error.
func (f *crosscheckCmd) crosscheckFile(cmd *cobra.Command, path string) (*report.Review, error) {
	file, readings, err := f.readings(cmd.Context(), path)
	if err != nil {
		return nil, err
	}
	theirs, err := f.theirReport(cmd.Context(), file.Name)
	switch {
	case err != nil:
		return nil, err
	case theirs.Alarms != nil:
		return f.triage(cmd, path, file, readings, theirs.Alarms)
	case f.sound:
		return nil, errors.New("--sound is for a report in SARIF")
	case len(readings) > 1:
		return nil, errSeveralReadings
	}
	reading := readings[0]
	reading.ChecksAssume = f.checksAssume
	review, err := f.review(cmd.Context(), file, reading, theirs)
	if err != nil {
		return nil, err
	}
	if f.certificate != "" {
		err = f.write(f.certificate, review.WriteCertificate)
	}
	command := f.replayCommand(cmd, path)
	if model := review.Program.DataModel; model != "" && (model == "ILP32") != reading.ILP32 {
		command = append(command, "--data-model="+model) // that of a witness
	}
	return report.NewReview(review, command), err
}

// review judges the report that the flags name, or else our own analysis.
func (f *crosscheckCmd) review(ctx context.Context, file *frontend.File, reading frontend.Options, report *bridge.Claims) (*bridge.Review, error) {
	if f.language.dataModel == "" && report.DataModel != "" {
		reading.ILP32, reading.Memo = report.DataModel == "ILP32", nil
	}
	p, fitted, err := f.fitClaims(ctx, file, reading, report)
	if err != nil {
		return nil, err
	}
	options, limit, err := f.checkOptions(&f.methodFlags, p)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var done func()
	options.Progress, done = terminal.Progress(f.stderr)
	defer done()
	if f.claims == "" && f.analyzer == "" {
		options.Progress("cross-checking " + file.Name)
		native, err := f.analyzeWithin(ctx, f.analysis, p)
		if err != nil {
			return nil, err
		}
		return bridge.Crosscheck(ctx, native, options.SolveOptions)
	}
	if !f.analysis.Names("analysis") {
		options.Analysis.Analyses = nil // a header that names the other tool's domain does not limit ours
	}
	return bridge.Judge(ctx, p, fitted, options)
}

// theirReport returns the report that the flags name, or else an empty one.
func (f *crosscheckCmd) theirReport(ctx context.Context, program string) (*bridge.Claims, error) {
	if f.analyzer != "" {
		return f.askAnalyzer(ctx, f.timeLimit(), program)
	} else if f.claims == "" {
		return &bridge.Claims{}, nil
	}
	if info, err := os.Stat(f.claims); err == nil && info.IsDir() {
		return f.logsIn(f.claims)
	}
	return f.readClaims(f.claims)
}

func (c *console) readClaims(path string) (*bridge.Claims, error) {
	file, err := c.read(path)
	if err != nil {
		return nil, err
	}
	return bridge.ReadClaims(file)
}

// askAnalyzer runs --analyzer with no shell, so a path stays one word. Its exit code matters only if it prints no report.
func (f *judgeFlags) askAnalyzer(ctx context.Context, limit time.Duration, program string) (*bridge.Claims, error) {
	words, err := child.Split(f.analyzer)
	switch {
	case err != nil:
		return nil, fmt.Errorf("--analyzer: %w", err)
	case len(words) == 0:
		return nil, errors.New("--analyzer needs a command, such as 'voblint {}'")
	case program == "-":
		return nil, errors.New("--analyzer needs a file, not standard input")
	case !strings.Contains(f.analyzer, "{}"):
		words = append(words, "{}")
	}
	program = asOperand(program)
	for i := range words {
		words[i] = strings.ReplaceAll(words[i], "{}", program)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	output, failure := child.Output(ctx, source.MaxBytes, words[0], words[1:]...)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, fmt.Errorf("%s: the analyzer did not finish within --timeout", program)
	} else if ctx.Err() != nil {
		return nil, fmt.Errorf("%s: the analyzer was interrupted", program)
	}
	var report *bridge.Claims
	file, err := source.Read("the report on "+program, strings.NewReader(output))
	if err == nil {
		report, err = bridge.ReadClaims(file)
	}
	if failure != nil && err != nil {
		return nil, fmt.Errorf("%s: the analyzer failed: %w", program, failure)
	}
	return report, err
}

// fitClaims reads a program with the checks that a report needs, and returns the report's claims about it.
func (l *loader) fitClaims(ctx context.Context, file *frontend.File, reading frontend.Options, report *bridge.Claims) (*cfg.Program, []bridge.Claim, error) {
	reading.Probes = report.Probes()
	p, err := l.lower(ctx, file, reading)
	if err != nil {
		return nil, nil, err
	}
	fitted, err := report.Fit(p)
	return p, fitted, cmp.Or(requireClauses(p), err)
}
