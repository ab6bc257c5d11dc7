package absint_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bicorn/absint"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/horn"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/smt"
)

func parse(t rapid.TB, text string) *cfg.Program {
	t.Helper()
	p, err := frontend.Parse(&frontend.File{Name: "p.vimp", Text: text}, frontend.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// generate returns a random program. One in four is in C, with wrap-around and bit operations.
func generate(t rapid.TB, seed uint64) *cfg.Program {
	f := &frontend.File{Name: "p.vimp", Text: frontend.Generate(seed)}
	if seed%4 == 3 {
		f = &frontend.File{Name: "p.c", Text: frontend.GenerateC(seed)}
	}
	p, err := frontend.Parse(f, frontend.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func analyze(t rapid.TB, p *cfg.Program, c absint.Config) *absint.Result {
	t.Helper()
	r, err := absint.Analyze(context.Background(), p, c)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func drawConfig(t *rapid.T) absint.Config {
	pick := func(names ...string) string { return rapid.SampledFrom(names).Draw(t, names[0]) }
	return absint.Config{
		Analyses:       rapid.SliceOfNDistinct(rapid.SampledFrom(absint.Analyses()), 1, 3, rapid.ID).Draw(t, "analyses"),
		Context:        pick("none", "entry-state", "call-string"),
		ContextDepth:   rapid.IntRange(0, 3).Draw(t, "depth"),
		Globals:        pick("warrow", "join", "per-origin", "warrow-per-origin", "bounded-narrowing"),
		NarrowBound:    new(rapid.IntRange(0, 5).Draw(t, "bound")),
		ProgramGlobals: pick("flow-sensitive", "flow-insensitive"),
		IntRefinement:  pick("fixpoint", "once", "never"),
		Widening:       pick("thresholds", "plain"),
		Solver:         pick("top-down", "worklist"),
	}
}

// certify checks that the invariants of r are a model of the clauses, and that each verdict follows from them.
func certify(s *smt.Solver, r *absint.Result, o horn.EncodeOptions) error {
	e := horn.Encode(r.Program, o)
	goals := map[verdict.Verdict]horn.Goal{verdict.Proved: horn.Fails, verdict.Refuted: horn.Passes, verdict.Dead: horn.Reached}
	var queries []*chc.Clause
	for _, c := range r.Program.Checks {
		if goal, decided := goals[r.Verdict(c)]; decided {
			queries = append(queries, e.Queries(c, goal)...)
		}
	}
	return kernel.CheckModel(s, e.With(queries...), e.Model(r.Invariant))
}

func TestRandomProgramsUnderRandomConfigurations(t *testing.T) {
	s := testenv.Solver(t)
	testenv.Check(t, func(t *rapid.T) {
		p := generate(t, rapid.Uint64().Draw(t, "seed"))
		config := drawConfig(t)
		if slices.Contains(config.Analyses, "phases") && len(p.Nodes) > 40 {
			t.Skip("unions of polyhedra can take seconds on a program of this size")
		}
		r := analyze(t, p, config)
		if err := r.Verify(); err != nil {
			t.Fatal(err)
		}
		machine, draw := frontend.NewMachine(p), frontend.Random(p)
		for seed := range uint64(20) {
			run := machine.Run(context.Background(), frontend.RunOptions{Draw: draw(seed), MaxSteps: 10_000})
			for _, c := range p.Checks {
				v, seen := r.Verdict(c), run.Checks[c.ID]
				if v == verdict.Dead && seen.Reached > 0 || v == verdict.Proved && seen.Failed > 0 || v == verdict.Refuted && seen.Failed < seen.Reached {
					t.Fatalf("%s is %s, but a run found %+v", c.Pos, v, seen)
				}
			}
		}
		if p.Language == frontend.C {
			return // Z3 can take minutes on nested wrap-around; the laws of the domains cover each operator
		}
		if err := certify(s, r, horn.EncodeOptions{SmallBlock: rapid.IntRange(0, 7).Draw(t, "small") == 7}); err != nil {
			t.Fatal(err)
		}
	})
}

// allZero is an unsound analysis, for which each value that a program computes is 0.
func allZero() absint.Config {
	round := func(intset.Set) intset.Set { return intset.Exactly(num.Of(0)) }
	return absint.Config{Domains: []absint.ValueDomain{{Name: "zero", Round: round, Text: func(intset.Set) string { return "0" }}}}
}

func TestPlantedFaultBreaksTheModel(t *testing.T) {
	p := parse(t, "fun main() { i = 0; while (i < 5) { i = i + 1; } __voblint_check(i == 7); }")
	r, err := absint.Analyze(t.Context(), p, allZero())
	if err != nil || r.Verdict(p.Checks[0]) != verdict.Dead {
		t.Fatalf("the fault has no effect: %v", err)
	}
	if err := certify(testenv.Solver(t), r, horn.EncodeOptions{}); !errors.Is(err, kernel.ErrBroken) {
		t.Errorf("got %v", err)
	}
}

func TestVeryLongLoopBody(t *testing.T) {
	p := parse(t, "fun main() { x = 0; while (x < 9) {"+strings.Repeat("skip;", 20_000)+"x = 9; } __voblint_check(x == 9); }")
	if got := analyze(t, p, absint.Config{}).Verdict(p.Checks[0]); got != verdict.Proved {
		t.Errorf("got %s", got)
	}
}

// The second call of each procedure changes what its first returns, far back in main.
func TestManyProceduresCalledTwice(t *testing.T) {
	var procs, first, second strings.Builder
	for i := range 400 {
		fmt.Fprintf(&procs, "fun f%d(n) { return n + 1; }\n", i)
		fmt.Fprintf(&first, "x = f%d(1); __voblint_check(x <= 3); __voblint_check(x == 2);\n", i)
		fmt.Fprintf(&second, "x = f%d(2);\n", i)
	}
	p := parse(t, procs.String()+"fun main() {"+first.String()+second.String()+"}")
	r := analyze(t, p, absint.Config{})
	if err := r.Verify(); err != nil {
		t.Fatal(err)
	}
	for i, c := range p.Checks {
		if want := [...]verdict.Verdict{verdict.Proved, verdict.Unknown}[i%2]; r.Verdict(c) != want {
			t.Fatalf("%s is %s, want %s", c.Pos, r.Verdict(c), want)
		}
	}
}
