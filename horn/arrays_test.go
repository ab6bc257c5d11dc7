package horn_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"bicorn/horn"
	"bicorn/horn/internal/bmc"
	"bicorn/horn/internal/cells"
	"bicorn/horn/internal/horntest"
	"bicorn/horn/internal/quantified"
	"bicorn/horn/internal/spacer"
	"bicorn/horn/internal/sweep"
	"bicorn/horn/internal/translate"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// arrayEngines are tested here alone, since they need arrays to work on.
var arrayEngines = []string{"quantified", "spacer-quantified", "sweep"}

// The first line of each file is "; expect: STATUS --engine NAMES".
func TestArrayPrograms(t *testing.T) {
	paths, _ := filepath.Glob("testdata/arrays/*.smt2")
	if len(paths) == 0 {
		t.Fatal("the programs are missing")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			header := strings.Fields(string(text))
			answer := solve(t, read(t, string(text)), horn.SolveOptions{Engines: strings.Split(header[4], ",")})
			if string(answer.Status) != header[2] {
				t.Fatalf("got %s (%s), want %s", answer.Status, answer.Reason, header[2])
			}
			var certificate strings.Builder
			if err := answer.Certify(t.Context(), &certificate); err != nil {
				t.Fatal(err)
			}
			if queries := certificate.String(); strings.Contains(queries, "(forall") || strings.Contains(queries, "(lambda") {
				t.Error("the certificate has a binder")
			}
			testenv.Recheck(t, certificate.String())
		})
	}
}

// The engines answer here without the kernel, which would hide a wrong answer.
func TestEnginesAgreeOnRandomArrayLoops(t *testing.T) {
	z3, counts := testenv.Z3(t), map[chc.Status]int{}
	for seed := range 16 {
		system, answers := rapid.Custom(horntest.ArrayLoops).Example(seed), map[chc.Status]string{}
		note := func(engine chc.Engine, a chc.Answer) {
			answers[a.Status] = engine.Name()
			counts[a.Status]++
		}
		for _, engine := range []chc.Engine{quantified.Engine{}, sweep.Engine{}, bmc.Engine{}} {
			answer := briefly(t, engine, system, z3)
			if note(engine, answer); answer.Status == chc.Unsat {
				if err := kernel.CheckRefutation(t.Context(), z3, system, answer.Refutation); err != nil {
					t.Fatalf("%s: %v\n%s", engine.Name(), err, system)
				}
			}
		}
		via := []*translate.Translation{cells.Reads, cells.Cells}[seed%2]
		if image := via.Translate(t.Context(), system, z3); image != nil {
			if answer := briefly(t, spacer.Engine{}, image.System(), z3); answer.Status == chc.Sat {
				note(spacer.Engine{}, answer)
			}
		}
		if answers[chc.Sat] != "" && answers[chc.Unsat] != "" {
			t.Fatalf("%s proves and %s refutes\n%s", answers[chc.Sat], answers[chc.Unsat], system)
		}
	}
	t.Log(counts)
}

// briefly gives an engine too little time for some systems, which is no failure.
func briefly(t *testing.T, engine chc.Engine, system *chc.System, z3 *smt.Z3) chc.Answer {
	ctx, cancel := context.WithTimeout(t.Context(), 150*time.Millisecond)
	defer cancel()
	return engine.Solve(ctx, &chc.Problem{System: system, Z3: z3, Lemmas: &chc.Lemmas{}})
}

// Each state is spoilt in one element of one round.
func TestKernelRejectsAWrongRuleForAnArray(t *testing.T) {
	text, err := os.ReadFile("testdata/arrays/fill-twice-bug.smt2")
	if err != nil {
		t.Fatal(err)
	}
	system := read(t, string(text))
	refutation := solve(t, system, horn.SolveOptions{Engines: []string{"sweep"}}).Refutation
	spoilt := 0
	for _, node := range refutation.Nodes() {
		if node.Repeat == nil {
			continue
		}
		state, k := node.Repeat.State.Args, term.NewVar("k", term.Int)
		right := state[1]
		state[1] = term.Lambda(k, term.Ite(term.And(term.Eq(k, term.Num(500)), term.Eq(node.Repeat.Index, term.Num(700))), term.Num(-9), term.Select(right, k)))
		if kernel.CheckRefutation(t.Context(), testenv.Z3(t), system, refutation) == nil {
			t.Errorf("accepted the state %s", node.Repeat.State)
		}
		state[1], spoilt = right, spoilt+1
	}
	if spoilt == 0 {
		t.Error("the derivation repeats nothing")
	}
}
