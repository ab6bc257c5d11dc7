package prover

import (
	"context"
	"maps"
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// Extend solves further clauses, whose heads are new predicates, together with the program's rules. The invariant
// and the candidates are about those predicates. After a Sat, the prover's own model has what the answer's needs.
func (v *Prover) Extend(ctx context.Context, more chc.System, invariant chc.Model, candidates map[*chc.Pred][]*term.Term) chc.Answer {
	o, rules := v.options.SolveOptions, v.Encoding.Rules
	o.Invariant, o.Candidates = v.Known().And(invariant), candidates
	done := v.phase("solve")
	answer := v.options.Solve(ctx, &chc.System{Preds: slices.Concat(rules.Preds, more.Preds), Clauses: slices.Concat(rules.Clauses, more.Clauses)}, o)
	if done(); answer.Status == chc.Sat {
		own := maps.Clone(answer.Model)
		maps.DeleteFunc(own, func(p *chc.Pred, _ *term.Term) bool { return v.Encoding.Node(p) == nil })
		_ = v.Propose(answer.Engine, own, v.Left()) // if a part that is needed is lost, the kernel rejects the rest
	}
	return answer
}
