package kernel_test

import (
	"flag"
	"math/rand/v2"
	"regexp"
	"strconv"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/kernel"
	"bicorn/kernel/encode"
)

var edited = flag.Uint64("edited", 6, "how many random programs to edit")

// After any edit, and with no more in the part than what lacks a receipt, no run contradicts a verdict.
func TestNoRunContradictsAPart(t *testing.T) {
	proofs, refusals := 0, 0
	for seed := range *edited {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			file := &frontend.File{Name: "p.vimp", Text: frontend.Generate(seed)}
			if seed%3 == 2 {
				file = &frontend.File{Name: "p.c", Text: frontend.GenerateC(seed)}
			}
			p, err := frontend.Parse(file, frontend.Options{})
			if err != nil {
				t.Fatal(err)
			}
			receipts, e := kernel.NewReceipts([]byte("key"), nil), encode.New(frontend.Flatten(p, false), false, false)
			l := kernel.NewLedger(e)
			contracts := kernel.NewTriples(e.Image, receipts).Seal(l, proveAll(t, l, e), func(*cfg.Proc) bool { return true })
			random, numbers := rand.New(rand.NewPCG(seed, 0)), regexp.MustCompile(`\b\d+\b`).FindAllStringIndex(file.Text, -1)
			for range 5 {
				at := numbers[random.IntN(len(numbers))]
				text := file.Text[:at[0]] + strconv.Itoa(random.IntN(40)) + file.Text[at[1]:]
				next, err := frontend.Parse(&frontend.File{Name: file.Name, Text: text}, frontend.Options{})
				if err != nil || len(next.Procs) != len(p.Procs) {
					continue
				}
				if proveLeastPart(t, next, receipts, contracts) > 0 {
					proofs++
				} else {
					refusals++
				}
			}
		})
	}
	if t.Logf("%d edits gave proofs, and %d none", proofs, refusals); proofs == 0 || refusals == 0 {
		t.Error("the edits are too much alike")
	}
}

// proveLeastPart returns how many checks it proves.
func proveLeastPart(t *testing.T, p *cfg.Program, receipts *kernel.Receipts, contracts kernel.Contracts) (proved int) {
	t.Helper()
	triples, part := kernel.NewTriples(frontend.Flatten(p, false), receipts), map[*cfg.Proc]bool{}
	changed, _ := triples.Lacking(contracts)
	for _, f := range changed {
		part[f] = true
	}
	l, e, err := triples.Resume(part, contracts, false)
	if err != nil {
		t.Fatal(err)
	}
	verdicts, machine, random := proveAll(t, l, e), frontend.NewMachine(p), frontend.Random(p)
	for seed := range uint64(100) {
		outcome := machine.Run(t.Context(), frontend.RunOptions{Draw: random(seed), MaxSteps: 5000})
		for i, v := range verdicts {
			if v.Says() == verdict.Proved && outcome.Checks[i].Failed > 0 {
				t.Fatalf("%s is PROVED, against the run %v of\n%s", p.Checks[i].Pos, outcome.Choices, p.File.Text)
			} else if v.Says() == verdict.Proved && seed == 0 {
				proved++
			}
		}
	}
	return proved
}
