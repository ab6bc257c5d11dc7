package absint

import (
	"context"
	"slices"

	"bicorn/absint/internal/relational"
	"bicorn/absint/internal/rules"
	"bicorn/logic/chc"
)

// A RuleConfig says how to analyse Horn clauses.
type RuleConfig struct {
	// Analyses names the domains, which run together. The default is "phases".
	Analyses []string
	// Guards is the number of conditions by which the facts of a predicate are kept apart. Its
	// Boolean arguments always do that. With "phases" the default is 6, and else 0.
	Guards int
	// Unroll is the number of first rounds of a loop or recursion whose facts are kept apart.
	Unroll int
}

// SolveRules returns a model of every clause of system but the queries, and the queries that
// it may not satisfy. It needs no SMT solver, and its result is not checked by one.
func SolveRules(ctx context.Context, system *chc.System, c RuleConfig) (model chc.Model, open []*chc.Clause, err error) {
	if len(c.Analyses) == 0 {
		c.Analyses = []string{relational.Phases}
	}
	if c.Guards == 0 && slices.Contains(c.Analyses, relational.Phases) {
		c.Guards = relational.Guards
	}
	result, err := rules.Solve(ctx, system, c.Analyses, rules.Options{Guards: c.Guards, Unroll: max(c.Unroll, 0)})
	return result.Model, result.Open, err
}
