package prover

import (
	"time"

	"bicorn/frontend/cfg"
	"bicorn/kernel"
	"bicorn/logic/lemma"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// Follow looks for a run that takes a path of the encoded graph, which has no calls, and then fails the check of q.
func (v *Prover) Follow(engine string, q *Question, path []*cfg.Edge, limit time.Duration) {
	image, values := v.Encoding.Image, term.Binding{}
	var conds, symbols, inputs []*term.Term
	choose := func(x *cfg.Var) {
		values[x.Term] = term.NewVar(x.Name, term.Int)
		conds, symbols = append(conds, x.Range.Contains(values[x.Term])), append(symbols, values[x.Term])
	}
	initial := map[string]*term.Term{}
	for _, x := range image.Program.Live(path[0].From) {
		if values[x.Term] = term.Const(x.Init); x.Arbitrary {
			choose(x)
			initial[image.Var(x).Name] = values[x.Term]
		}
	}
	for _, e := range path {
		switch {
		case e.Kind == cfg.Assume:
			conds = append(conds, values.Apply(e.Expr))
		case e.Kind == cfg.Havoc:
			choose(e.Var)
			inputs = append(inputs, values[e.Var.Term])
		case e.Var != nil:
			values[e.Var.Term] = values.Apply(e.Expr)
		}
	}
	for _, c := range path[len(path)-1].To.Checks {
		if image.Check(c) == q.Check {
			conds = append(conds, term.Not(values.Apply(c.Cond)))
		}
	}
	result, model := smt.Unknown, term.Env{}
	_ = v.Checking(limit, func() error {
		result, model = lemma.Solve(v.Checker.Solver, term.And(conds...), symbols...)
		return nil
	})
	if result != smt.Sat {
		return
	}
	choices := cfg.Choices{Initial: map[string]num.Int{}}
	for name, symbol := range initial {
		choices.Initial[name] = model.Literal(symbol).Val
	}
	for _, symbol := range inputs {
		choices.Inputs = append(choices.Inputs, model.Literal(symbol).Val)
	}
	_, x := kernel.Replay(v.evidence, v.Program, q.Question, choices, 0)
	v.record(engine, x)
}
