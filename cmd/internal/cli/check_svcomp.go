package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"bicorn/bridge"
	"bicorn/cmd/internal/witness"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
)

// evidenceFlags name the files in which other tools get the evidence about a C program.
type evidenceFlags struct{ witness, harness string }

func (f *evidenceFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.witness, "witness", "", "C: write the invariants or the violation to `FILE`, as an SV-COMP witness 2.0")
	cmd.Flags().StringVar(&f.harness, "harness", "", "C: write to `FILE` a copy of the program with which gcc reproduces the first violation")
}

// admit refuses, before any work, to write what p cannot have.
func (f evidenceFlags) admit(p *cfg.Program) error {
	switch {
	case f == evidenceFlags{}:
	case p.Language != frontend.C:
		return errors.New("--witness and --harness are for C programs")
	case slices.ContainsFunc(p.Procs, func(f *cfg.Proc) bool { return f.Pos.UnitOr("") != "" }):
		return errors.New("--witness and --harness are for a program in one file")
	case f.harness != "" && p.Target != "x86_64" && p.Target != "i386":
		return fmt.Errorf("--harness is not available for the target %s", p.Target)
	case p.Property == property.Termination || p.Property == property.Temporal:
		return fmt.Errorf("--witness and --harness are not available for the property %s", p.Property)
	case p.Property == property.NoUB && f.witness != "":
		return fmt.Errorf("--witness is not available for the property %s, which SV-COMP does not have", p.Property)
	}
	return nil
}

// writeEvidence writes the witness and the harness that the flags ask for, or says why there is none.
func (f *checkCmd) writeEvidence(ctx context.Context, reading frontend.Options, reports []*bridge.Report) error {
	// What has been decided must not be lost to the deadline of the search.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), f.timeLimit())
	defer cancel()
	r := reports[max(slices.IndexFunc(reports, isUnsafe), 0)]
	reading.Property, reading.Entry = r.Program.Property, r.Program.Entry
	violated := firstViolated(r)
	return cmp.Or(f.writeWitness(ctx, f.evidence.witness, r, violated), f.writeHarness(ctx, f.evidence.harness, r.Program.File, reading, violated))
}

// firstViolated returns the finding on the first check that counts and is violated, or nil.
func firstViolated(r *bridge.Report) *bridge.Finding {
	if i := slices.IndexFunc(r.Findings, func(f bridge.Finding) bool { return f.Verdict == verdict.Violated && !f.Check.Kind.IsDivisor() }); i >= 0 {
		return &r.Findings[i]
	}
	return nil
}

// omit says why a file that was asked for is not written.
func (c *console) omit(path, why string) error {
	_, err := fmt.Fprintf(c.stderr, "bicorn: %s is not written: %s\n", path, why)
	return err
}

func isUnsafe(r *bridge.Report) bool { return r.Result == verdict.Unsafe }

func (f *checkCmd) writeWitness(ctx context.Context, path string, r *bridge.Report, violated *bridge.Finding) (err error) {
	var w *witness.Witness
	switch {
	case path == "":
		return nil
	case violated != nil:
		w = witness.Violation(ctx, r.Program, violated.Check, violated.Counterexample.Choices())
	case r.Result == verdict.Safe:
		w = witness.Correctness(r)
	default:
		return f.omit(path, "the result is unknown")
	}
	file := r.Program.File
	stored := []byte(file.Text)
	if info, missing := os.Stat(file.Name); missing == nil && info.Mode().IsRegular() {
		if stored, err = os.ReadFile(file.Name); err != nil {
			return err
		}
	}
	return f.write(path, func(out io.Writer) error { return w.Write(out, version, stored) })
}

func (f *checkCmd) writeHarness(ctx context.Context, path string, file *frontend.File, reading frontend.Options, violated *bridge.Finding) error {
	switch {
	case path == "":
		return nil
	case violated == nil:
		return f.omit(path, "no violation was found")
	case violated.Counterexample.Inputs == nil:
		return f.omit(path, "the run takes more than a million inputs")
	}
	text, caveats, err := frontend.Harness(ctx, file, reading, violated.Counterexample.Choices())
	if err != nil {
		return f.omit(path, "the run could not be followed to its last input: "+err.Error())
	}
	for _, caveat := range caveats {
		fmt.Fprintf(f.stderr, "bicorn: %s: %s\n", path, caveat)
	}
	return f.writeText(path, text)
}

// announce ends the text report on a C program with the result string of SV-COMP, if all its properties are SV-COMP's.
func (f *checkCmd) announce(reports []*bridge.Report, result verdict.Result) error {
	isOurs := func(r *bridge.Report) bool {
		return r.Program.Language != frontend.C || property.Named(r.Program.Property).Formula == ""
	}
	if f.json || f.sarif != nil || slices.ContainsFunc(reports, isOurs) {
		return nil
	}
	answer := map[verdict.Result]string{verdict.Safe: "true", verdict.Undecided: "unknown"}[result]
	if i := slices.IndexFunc(reports, isUnsafe); i >= 0 {
		part := reports[i].Program.Property
		if violated := firstViolated(reports[i]); violated != nil {
			part = property.Named(part).Part(violated.Check.Kind)
		}
		answer = "false(" + part + ")"
	}
	_, err := fmt.Fprintln(f.stdout, "SV-COMP result:", answer)
	return err
}
