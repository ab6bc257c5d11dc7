package c_test

import (
	"flag"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/internal/testenv"
)

var runsPerTask = flag.Uint64("runs", 2, "how many random runs to make of each task of SV-COMP")

func TestNoRunContradictsALabel(t *testing.T) {
	dir := testenv.Shared(t, "sets", "svcomp")
	for _, line := range strings.Split(strings.TrimSpace(read(t, filepath.Join(dir, "tasks.tsv")).Text), "\n")[1:] {
		task := strings.Fields(line)
		o := frontend.Options{Property: task[slices.Index(task, "--property")+1], ILP32: slices.Contains(task, "ILP32")}
		if o.Property == property.NoDataRace {
			continue
		}
		t.Run(task[0], func(t *testing.T) {
			p, err := frontend.Parse(read(t, filepath.Join(dir, task[0])), o)
			if err == nil {
				err = p.Sanity()
			}
			if err != nil {
				t.Fatal(err)
			}
			for seed := range *runsPerTask {
				out := frontend.Run(t.Context(), p, frontend.RunOptions{Draw: frontend.Random(p)(seed), MaxSteps: 20_000 * int64(*runsPerTask)})
				failed := slices.DeleteFunc(p.Obligations(), func(c *cfg.Check) bool { return out.Checks[c.ID].Failed == 0 })
				switch {
				case len(failed) > 0 && task[1] == "true":
					t.Fatalf("seed %d fails the %s check of %s at %s", seed, failed[0].Kind, failed[0].Text, failed[0].Pos)
				case len(failed) > 0:
					t.Logf("%s: %s", task[1], failed[0].Kind)
					return
				case out.Broken != nil && out.Broken.Kind != cfg.Assumed:
					t.Logf("%s: %s at %s", task[1], out.Broken.Breach(), out.Broken.Pos)
					return
				}
			}
			if task[1] != "true" {
				t.Logf("%s: not shown", task[1])
			}
		})
	}
}
