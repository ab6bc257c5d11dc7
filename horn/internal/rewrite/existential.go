package rewrite

import (
	"context"
	"slices"

	"bicorn/horn/internal/logic"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// InlineAny is Inline for clauses of any theory. Its way back defines a predicate as what its clauses derive, which may
// take a quantifier. That binds the very variables of the clause, so that the kernel knows where to instantiate it.
func (r *Rewriting) InlineAny(ctx context.Context) {
	byHead, removed := r.System.ByHead(), map[*chc.Pred]bool{}
	r.onModel(func(m chc.Model) {
		defined := map[*chc.Pred]bool{}
		var define func(*chc.Pred)
		define = func(p *chc.Pred) {
			if !removed[p] || defined[p] {
				return
			}
			defined[p] = true
			var ways []*term.Term
			for _, c := range byHead[p] {
				for _, a := range c.Body {
					define(a.Pred)
				}
				ways = append(ways, derives(c, m))
			}
			m[p] = term.Or(ways...)
		}
		for p := range removed {
			define(p)
		}
	})
	r.inline(ctx, func(*chc.Pred) bool { return false }, removed)
}

// derives returns the formula that c derives the parameters of its head, when its body is read under m.
func derives(c *chc.Clause, m chc.Model) *term.Term {
	params := term.Copies(c.Head.Pred.Params)
	keep := logic.SetOf(params)
	formula := logic.NewNormalizer(params...).Exists(term.And(term.AllEq(params, c.Head.Args), m.Premise(c)), keep)
	covers := keep.Coverer()
	var free, bound []*term.Term
	for _, conjunct := range term.Conjuncts(formula) {
		if covers(conjunct) {
			free = append(free, conjunct)
		} else {
			bound = append(bound, conjunct)
		}
	}
	locals := slices.DeleteFunc(term.Vars(bound...), covers)
	return term.Bind(params, c.Head.Pred.Params).Apply(term.And(append(free, term.Exists(locals, term.And(bound...)))...))
}
