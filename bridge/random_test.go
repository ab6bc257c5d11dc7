package bridge_test

import (
	"flag"
	"testing"
	"time"

	"bicorn/absint"
	"bicorn/bridge"
	"bicorn/frontend"
	"bicorn/frontend/verdict"
)

var programs = flag.Uint64("programs", 60, "the number of random programs to check")

func TestRandomPrograms(t *testing.T) {
	var total, decided, violated, beyondIntervals int
	var proofs dossier
	for seed := range *programs {
		p := lower(t, frontend.Generate(seed))
		report := check(t.Context(), t, p, bridge.CheckOptions{}, 4*time.Second)
		replayAll(t, report)
		contradict(t, report)
		proofs.add(t, report)
		intervals, err := absint.Analyze(t.Context(), p, absint.Config{})
		if err != nil || report.Notes != nil {
			t.Fatalf("seed %d: %v %v", seed, err, report.Notes)
		}
		for _, f := range report.Findings {
			if f.Check.Kind.IsDivisor() {
				continue
			}
			switch total++; {
			case f.Verdict == verdict.Violated:
				decided, violated = decided+1, violated+1
			case !f.Verdict.Holds():
				t.Logf("seed %d: %s is %s: %s", seed, f.Check.Pos, f.Verdict, f.Reason)
			case intervals.Verdict(f.Check).Holds():
				decided++
			default:
				decided, beyondIntervals = decided+1, beyondIntervals+1
			}
		}
	}
	proofs.recheck(t)
	t.Logf("%d checks: %d decided, %d violated, %d proved beyond intervals", total, decided, violated, beyondIntervals)
	if decided*100 < total*95 {
		t.Errorf("only %d of %d checks are decided", decided, total)
	}
	if violated*100 < total*15 || beyondIntervals*100 < total*15 {
		t.Errorf("the generator is unfair: of %d checks %d are violated and %d hold beyond intervals", total, violated, beyondIntervals)
	}
}

// contradict looks for a run against each proof, with other seeds than the verifier's own.
func contradict(t *testing.T, r *bridge.Report) {
	t.Helper()
	machine, random := frontend.NewMachine(r.Program), frontend.Random(r.Program)
	for seed := range uint64(200) {
		outcome := machine.Run(t.Context(), frontend.RunOptions{Draw: random(1000 + seed), MaxSteps: 20_000})
		for _, f := range r.Findings {
			tally := outcome.Checks[f.Check.ID]
			if f.Verdict.Holds() && tally.Failed > 0 || f.Verdict == verdict.Dead && tally.Reached > 0 || f.AlwaysFalse && tally.Reached > tally.Failed {
				t.Fatalf("%s is %s, against the run %v of\n%s", f.Check.Pos, f.Verdict, outcome.Choices, r.Program.File.Text)
			}
		}
	}
}
