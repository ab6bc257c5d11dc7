package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"bicorn/bridge"
	"bicorn/cmd/internal/gate"
	"bicorn/cmd/internal/report"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
)

// ciFlags are those of check that serve a build, with what they keep from one program to the next.
type ciFlags struct {
	baseline, newBaseline, cache string
	wantsSummary, progress       bool

	gate    gate.Gate
	summary *report.Summary
}

// ciFlagNames lists them.
var ciFlagNames = []string{"baseline", "write-baseline", "cache", "summary", "progress"}

func (f *ciFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.baseline, "baseline", "", "let only findings that `FILE` does not list set the exit code")
	flags.StringVar(&f.newBaseline, "write-baseline", "", "list today's findings in `FILE`, for --baseline")
	flags.StringVar(&f.cache, "cache", "", "keep work in `DIR` for the next run, which checks it before use")
	flags.BoolVar(&f.wantsSummary, "summary", false, "end with a table of the checks by file and kind")
	flags.BoolVar(&f.progress, "progress", false, "tell standard error of results as they arrive, even if it is no terminal")
	cmd.MarkFlagsMutuallyExclusive("baseline", "write-baseline")
}

// checkAll checks each program, and then sums up and deals with the baseline.
func (f *checkCmd) checkAll(ctx context.Context, paths []string, check func(path string) error) error {
	ci := &f.ci
	if ci.summary = report.NewSummary(); ci.newBaseline != "" {
		ci.gate = gate.Gate{Baseline: &gate.Baseline{}, Recording: true}
	} else if ci.baseline != "" {
		file, err := f.read(ci.baseline)
		if err != nil {
			return fmt.Errorf("%w; --write-baseline makes one", err)
		}
		if ci.gate.Baseline, err = gate.ReadBaseline(file); err != nil {
			return err
		}
	}
	outcome := f.eachFile(ctx, paths, check)
	if ctx.Err() != nil && errors.Is(outcome, exitOK) && ci.gate.Baseline != nil {
		outcome = exitUndecided // what was cut short may hide a new finding
	}
	if n := ci.gate.Gone(); n > 0 && ctx.Err() == nil {
		fmt.Fprintf(f.stderr, "bicorn: the baseline lists %s that did not come up; --write-baseline renews it\n", terminal.Count(n, "finding"))
	}
	return cmp.Or(f.showSummary(), f.writeBaseline(outcome), outcome)
}

func (f *checkCmd) showSummary() error {
	switch {
	case !f.ci.wantsSummary:
		return nil
	case f.sarif != nil: // which has standard output to itself
		f.ci.summary.Print(terminal.Printer{Writer: f.stderr})
		return nil
	}
	return f.show(f.ci.summary)
}

// writeBaseline writes the findings if they are all that stands between the programs and success.
func (f *checkCmd) writeBaseline(outcome error) error {
	switch ci := &f.ci; {
	case ci.newBaseline == "":
	case !errors.Is(outcome, exitOK):
		fmt.Fprintf(f.stderr, "bicorn: %s is not written, since not everything was checked\n", ci.newBaseline)
	default:
		return f.write(ci.newBaseline, ci.gate.Baseline.Write)
	}
	return nil
}

// watch has a meter follow the work that o is for. The caller must stop it.
func (f *checkCmd) watch(programs []*cfg.Program, o *bridge.VerifyOptions) (stop func()) {
	total := len(o.Checks)
	if o.Checks == nil {
		for _, p := range programs {
			total += len(p.Checks)
		}
	}
	meter := terminal.NewMeter(f.stderr, total, f.ci.progress)
	if o.Progress = meter.Status; !f.ci.progress && !terminal.Is(f.stderr) {
		return meter.Stop
	}
	told := map[string]bool{}
	o.Found = func(p *cfg.Program, found bridge.Finding) {
		if meter.Advance(); found.Verdict == verdict.Violated {
			found.Counterexample = nil // the report will have it
			c := report.NewCheck(p, found, nil)
			line := fmt.Sprintf("so far: %s:%s: %s: %s", c.Shown().File, c.Shown().Pos, c.Verdict, c.Phrase(c.Verdict, c.Condition))
			if !told[line] && !found.Check.Kind.IsDivisor() {
				told[line] = true
				meter.Tell(line)
			}
		}
	}
	o.Finished = func(r *bridge.Report) {
		if p := r.Program; len(programs) > 1 {
			meter.Tell(fmt.Sprintf("so far: %s: %s from %s: %s", p.File.Name, property.Named(p.Property).Name, cmp.Or(p.Entry, "main"), r.Result))
		}
	}
	return meter.Stop
}
