package spacer

import (
	"context"
	"maps"
	"slices"

	"bicorn/internal/source"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/chcio"
	"bicorn/logic/inductive"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

func (r *run) model(ctx context.Context, pipe *smt.Pipe, system *chc.System, symbols chcio.Symbols) (chc.Model, error) {
	reply, err := pipe.Ask("(get-model)")
	if err != nil {
		return nil, err
	}
	out, err := chcio.ReadOutput(&source.File{Name: "Z3's model", Text: reply}, symbols)
	if err != nil {
		return nil, err
	}
	plain := out.Model.QuantifierFree()
	if maps.Equal(plain, out.Model) {
		return plain, nil
	}
	solver, err := r.z3.Start(ctx)
	if err != nil {
		return nil, err
	}
	defer solver.Close()
	// Most quantifiers define a predicate that no query depends on, so the model is first tried without them.
	checker := &kernel.Checker{Solver: solver}
	queries := slices.DeleteFunc(slices.Clone(system.Clauses), func(c *chc.Clause) bool { return !c.IsQuery() })
	if plain = preserved(checker, system, plain); checker.Check(queries, nil, plain) == nil {
		return plain, nil
	}
	return out.Model, nil
}

// preserved returns the conjuncts of m that the rules of system preserve together.
func preserved(checker *kernel.Checker, system *chc.System, m chc.Model) chc.Model {
	conjuncts := map[*chc.Pred][]*term.Term{}
	for p, def := range m {
		conjuncts[p] = term.Conjuncts(def)
	}
	return inductive.Subset(system.Clauses, conjuncts, func(rules []*chc.Clause, premises, goals chc.Model) (proved []bool) {
		for _, err := range checker.CheckEach(rules, premises, goals) {
			proved = append(proved, err == nil)
		}
		return proved
	})
}
