package spacer

import (
	"context"
	"errors"
	"maps"

	"bicorn/internal/source"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/chcio"
	"bicorn/logic/smt"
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
	weaken(&kernel.Checker{Solver: solver}, system, plain)
	return plain, nil
}

// weaken repairs a model from which quantified definitions were left out. Z3 prints those only
// for predicates that no query depends on, so whatever follows from them may be true as well.
func weaken(checker *kernel.Checker, system *chc.System, m chc.Model) {
	for changed := true; changed; {
		changed = false
		for i, err := range checker.CheckEach(system.Clauses, nil, m) {
			if c := system.Clauses[i]; errors.Is(err, kernel.ErrBroken) && !c.IsQuery() {
				delete(m, c.Head.Pred)
				changed = true
			}
		}
	}
}
