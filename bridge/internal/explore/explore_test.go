package explore_test

import (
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
	"bicorn/horn"
	"bicorn/internal/source"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/logic/smt"
)

var strategies = map[string]explore.Strategy{"paths": explore.Paths, "merging": explore.Merging}

func parse(t *testing.T, name, text, of string) *cfg.Program {
	t.Helper()
	p, err := frontend.Parse(&source.File{Name: name, Text: text}, frontend.Options{Property: of})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// search returns a search that has had some turns, and the checks that its runs have failed.
func search(t *testing.T, p *cfg.Program, strategy explore.Strategy, solver *smt.Solver, turns int) (*explore.Search, map[*cfg.Check]bool) {
	t.Helper()
	failed := map[*cfg.Check]bool{}
	s := explore.New(p, strategy, explore.Options{
		Solver: func() *smt.Solver { return solver },
		Wanted: func(c *cfg.Check) bool { return !failed[c] },
		Ran: func(x *kernel.Execution) {
			for _, c := range p.Checks {
				failed[c] = failed[c] || x.Outcome().Checks[c.ID].Failed > 0
			}
		},
	})
	s.Run(testenv.Fuel(t, turns))
	return s, failed
}

// recheck has the solvers check the certificate of some verdicts.
func recheck(t *testing.T, verdicts []kernel.Verdict) {
	t.Helper()
	var certificate strings.Builder
	empty := kernel.NewLedger(horn.Encode(parse(t, "empty.c", "int main(void) {}", ""), horn.EncodeOptions{}))
	if err := empty.WriteCertificate(&certificate, nil, verdicts...); err != nil {
		t.Fatal(err)
	}
	testenv.Recheck(t, certificate.String())
}

// contradict holds verdicts against random runs, and against checks that are known to fail.
func contradict(t *testing.T, p *cfg.Program, failed map[*cfg.Check]bool, says func(*cfg.Check) verdict.Verdict) {
	t.Helper()
	machine, random := frontend.NewMachine(p), frontend.Random(p)
	for run := range uint64(100) {
		for id, tally := range machine.Run(t.Context(), frontend.RunOptions{Draw: random(run), MaxSteps: 20_000}).Checks {
			if c := p.Checks[id]; says(c) != verdict.Unknown && (failed[c] || tally.Failed > 0) || says(c) == verdict.Dead && tally.Reached > 0 {
				t.Errorf("%s:%s: a run contradicts %s: %s", p.File.Name, c.Pos, says(c), c.Text)
				return
			}
		}
	}
}

// The first line of each program names its property. Each line that ends in FAILS has a check that does, and all others hold.
func TestAnnotatedPrograms(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.c")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		heading := strings.Fields(strings.SplitN(string(text), "\n", 2)[0])
		for name, strategy := range strategies {
			if len(heading) > 2 && heading[2] != name {
				continue
			}
			t.Run(filepath.Base(file)+"/"+name, func(t *testing.T) {
				p := parse(t, file, string(text), heading[1])
				s, failed := search(t, p, strategy, testenv.Solver(t), 100_000)
				failing := map[int]bool{}
				var verdicts []kernel.Verdict
				for _, c := range p.Checks {
					v := s.Verdict(c)
					if failing[c.Pos.Line] = failing[c.Pos.Line] || failed[c]; failed[c] != (v.Says() == verdict.Unknown) {
						t.Errorf("%s: %s is %s, and a run fails it: %t", c.Pos, c.Text, v.Says(), failed[c])
					}
					verdicts = append(verdicts, v)
				}
				for i, line := range strings.Split(string(text), "\n") {
					if strings.HasSuffix(line, "FAILS") != failing[i+1] {
						t.Errorf("line %d fails: %t", i+1, failing[i+1])
					}
				}
				recheck(t, verdicts)
			})
		}
	}
}

func TestNoRunContradictsAProof(t *testing.T) {
	solver, complete := testenv.Solver(t), 0
	for seed := range uint64(seeds) {
		for _, p := range []*cfg.Program{
			parse(t, fmt.Sprint(seed, ".vimp"), frontend.Generate(seed), ""),
			parse(t, fmt.Sprint(seed, ".c"), frontend.GenerateMemory(seed, seed%2 == 1), []string{property.NoUB, property.MemSafety}[seed/2%2]),
		} {
			var searches []*explore.Search
			failed := map[*cfg.Check]bool{}
			for _, strategy := range strategies {
				s, found := search(t, p, strategy, solver, 600)
				for c, fails := range found {
					failed[c] = failed[c] || fails
				}
				if searches = append(searches, s); s.IsComplete() {
					complete++
				}
			}
			for _, s := range searches {
				contradict(t, p, failed, func(c *cfg.Check) verdict.Verdict { return s.Verdict(c).Says() })
			}
		}
	}
	if t.Logf("%d explorations were complete", complete); complete < seeds {
		t.Errorf("only %d explorations were complete", complete)
	}
}

const seeds = 8
