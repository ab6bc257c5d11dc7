package bridge_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"bicorn/bridge"
	"bicorn/frontend/cfg"
)

func TestVerifyTellsOfEachCheckOnceAndBeforeItsReport(t *testing.T) {
	var programs []*cfg.Program
	for i := range 5 {
		programs = append(programs, lower(t, fmt.Sprintf("fun main() { i = 0; while (i < %d) { i = i + 1; } __voblint_check(i == 3); __voblint_check(i >= 0); }", i)))
	}
	found, finished := map[*cfg.Check][]bool{}, 0
	o := bridge.VerifyOptions{Finished: func(r *bridge.Report) {
		finished++
		for _, f := range r.Findings {
			if told := found[f.Check]; len(told) != 1 || told[0] != f.Verdict.Holds() {
				t.Errorf("%s is %s, and whether it holds was told as %v", f.Check.Text, f.Verdict, told)
			}
		}
	}}
	o.Jobs, o.Found = 3, func(_ *cfg.Program, f bridge.Finding) { found[f.Check] = append(found[f.Check], f.Verdict.Holds()) }
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	reports, err := bridge.Verify(ctx, programs, o)
	if err != nil || finished != len(programs) {
		t.Fatalf("%d reports, and the error %v", finished, err)
	}
	for i, r := range reports {
		if r.Program != programs[i] || r.Findings[0].Verdict.Holds() != (i == 3) {
			t.Errorf("report %d is on another graph, or says %s", i, r.Findings[0].Verdict)
		}
	}
}
