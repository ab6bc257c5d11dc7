package absint_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"bicorn/absint"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/horn"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/logic/chc"
)

func clauses(p *cfg.Program) *chc.System {
	e := horn.Encode(p, horn.EncodeOptions{})
	var queries []*chc.Clause
	for _, c := range p.Checks {
		queries = append(queries, e.Queries(c, horn.Fails)...)
	}
	return e.With(queries...)
}

// solveRules returns the open queries, after checking the model against all other clauses.
func solveRules(t rapid.TB, k *kernel.Checker, system *chc.System, c absint.RuleConfig) []*chc.Clause {
	t.Helper()
	model, open, err := absint.SolveRules(context.Background(), system, c)
	if err != nil {
		t.Fatal(err)
	}
	claimed := slices.DeleteFunc(slices.Clone(system.Clauses), func(c *chc.Clause) bool { return slices.Contains(open, c) })
	if err := k.Check(claimed, nil, model); err != nil {
		t.Fatal(err)
	}
	return open
}

func TestRulesOfRandomProgramsGetModels(t *testing.T) {
	s := testenv.Solver(t)
	lists := [][]string{{"polyhedra", "affine"}, {"octagon", "affine"}, {"interval", "affine"}}
	for _, name := range absint.Analyses() {
		lists = append(lists, []string{name})
	}
	testenv.Check(t, func(t *rapid.T) {
		text := frontend.Generate(rapid.Uint64().Draw(t, "seed"))
		t.Log(text)
		solveRules(t, &kernel.Checker{Solver: s}, clauses(parse(t, text)), absint.RuleConfig{
			Analyses: rapid.SampledFrom(lists).Draw(t, "analyses"),
			Guards:   rapid.IntRange(0, 3).Draw(t, "guards"),
			Unroll:   rapid.IntRange(0, 2).Draw(t, "unroll"),
		})
	})
}

func TestSolveRulesHeedsItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	model, _, err := absint.SolveRules(ctx, clauses(parse(t, frontend.Generate(1))), absint.RuleConfig{})
	if model != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", model, err)
	}
}
