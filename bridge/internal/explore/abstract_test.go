package explore_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bicorn/bridge/internal/explore"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/logic/smt"
)

var abstractSeeds = flag.Uint64("seeds", 12, "how many random programs of each kind abstract paths are tried on")

// abstract returns what all attempts have proved within some turns. They do not go on for the sake of hopeless checks.
func abstract(t *testing.T, p *cfg.Program, solver *smt.Solver, turns int, isHopeless func(*cfg.Check) bool) map[*cfg.Check]kernel.Verdict {
	t.Helper()
	proved := map[*cfg.Check]kernel.Verdict{}
	isOpen := func(c *cfg.Check) bool { return proved[c].Says() == verdict.Unknown }
	o := explore.Options{Solver: func() *smt.Solver { return solver }, Wanted: func(c *cfg.Check) bool { return isOpen(c) && !isHopeless(c) }}
	explore.NewAbstraction(p, o).Run(testenv.Fuel(t, turns), func(x *kernel.Exploration) {
		for _, c := range p.Checks {
			if isOpen(c) {
				proved[c] = x.Verdict(c)
			}
		}
	})
	return proved
}

// Each line that ends in FAILS has a check that some run fails, and all others are proved.
func TestAbstractPathsProveWhatHolds(t *testing.T) {
	files, _ := filepath.Glob("testdata/abstract/*.c")
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			p, open := parse(t, file, string(text), property.NoUB), map[int]bool{}
			lines := strings.Split(string(text), "\n")
			proved := abstract(t, p, testenv.Solver(t), 40_000, func(c *cfg.Check) bool { return strings.HasSuffix(lines[c.Pos.Line-1], "FAILS") })
			var verdicts []kernel.Verdict
			for _, c := range p.Checks {
				open[c.Pos.Line], verdicts = open[c.Pos.Line] || proved[c].Says() == verdict.Unknown, append(verdicts, proved[c])
			}
			for i, line := range lines {
				if strings.HasSuffix(line, "FAILS") != open[i+1] {
					t.Errorf("line %d is open: %t", i+1, open[i+1])
				}
			}
			recheck(t, verdicts)
		})
	}
}

func TestNoRunContradictsAbstractPaths(t *testing.T) {
	solver, programs, proofs := testenv.Solver(t), 0, 0
	for seed := range *abstractSeeds {
		for _, p := range []*cfg.Program{
			parse(t, fmt.Sprint(seed, ".vimp"), frontend.Generate(seed), ""),
			parse(t, fmt.Sprint(seed, ".c"), frontend.GenerateC(seed), ""),
			parse(t, fmt.Sprint(seed, "-memory.c"), frontend.GenerateMemory(seed, seed%2 == 1), []string{property.NoUB, property.MemSafety}[seed/2%2]),
			parse(t, fmt.Sprint(seed, "-scanner.c"), scanner(seed), []string{property.NoUB, ""}[seed%2]),
		} {
			proved := abstract(t, p, solver, 3000, func(*cfg.Check) bool { return false })
			if programs++; len(proved) > 0 {
				proofs++
			}
			contradict(t, p, nil, func(c *cfg.Check) verdict.Verdict { return proved[c].Says() })
		}
	}
	if t.Logf("%d of %d programs had a complete attempt", proofs, programs); proofs < programs/3 {
		t.Error("that is too few")
	}
}
