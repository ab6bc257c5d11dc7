package bridge_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"bicorn/bridge"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/internal/testenv"
)

// patience is far more than any test that expects a verdict needs, even on a busy machine.
const patience = 2 * time.Minute

func lower(t testing.TB, text string) *cfg.Program {
	t.Helper()
	p, err := frontend.Parse(&frontend.File{Name: "p.vimp", Text: text}, frontend.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func check(ctx context.Context, t testing.TB, p *cfg.Program, o bridge.CheckOptions, limit time.Duration) *bridge.Report {
	t.Helper()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	report, err := bridge.Check(ctx, p, o)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// replayAll requires that each counterexample makes the interpreter find its check false.
func replayAll(t testing.TB, r *bridge.Report) {
	t.Helper()
	for _, f := range r.Findings {
		if (f.Verdict == verdict.Violated) != (f.Counterexample != nil) {
			t.Fatalf("%s is %s, with the counterexample %v", f.Check.Pos, f.Verdict, f.Counterexample)
		}
		if run := f.Counterexample; run != nil && run.Segments == nil {
			outcome := frontend.Run(t.Context(), r.Program, frontend.RunOptions{Choices: run.Choices(), Until: f.Check})
			if outcome.Checks[f.Check.ID].Failed == 0 {
				t.Errorf("the counterexample for %s does not replay:\n%s", f.Check.Pos, r.Program.File.Text)
			}
		}
	}
}

// A dossier gathers certificates, so that one process of each solver confirms them all.
type dossier struct{ strings.Builder }

func (d *dossier) add(t testing.TB, r *bridge.Report) {
	t.Helper()
	if err := r.WriteCertificate(d); err != nil {
		t.Fatal(err)
	}
	d.WriteString("(reset)\n")
}

func (d *dossier) recheck(t testing.TB) {
	t.Helper()
	if !strings.Contains(d.String(), "(check-sat)") {
		t.Fatal("there is nothing to confirm")
	}
	testenv.Recheck(t, d.String())
}
