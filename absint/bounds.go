package absint

import (
	"bicorn/absint/internal/domain"
	"bicorn/absint/internal/equations"
	"bicorn/absint/internal/facts"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/logic/intset"
	"bicorn/logic/term"
)

// Simplified returns the image that was analysed, with all folded away that the result decides: branches, checks, constants and wraps.
// Its claims hold if the analysis relates no variables and has one context for each procedure.
func (r *Result) Simplified() *frontend.Image { return r.image.Simplify(&bounds{Solution: r.solution}) }

// bounds reads a solution node by node.
type bounds struct {
	*equations.Solution
	node  *cfg.Node
	state domain.State // at node
}

func (b *bounds) at(n *cfg.Node) domain.State {
	if b.node != n {
		b.node, b.state = n, nil
		for _, a := range b.Activations(n.Proc) {
			b.state = b.Join(b.state, b.State(a, n, nil))
		}
	}
	return b.state
}

func (b *bounds) Reaches(n *cfg.Node) bool { return b.at(n) != nil }

func (b *bounds) Of(n *cfg.Node, v *cfg.Var) intset.Set { return b.Facts(b.at(n), v.Term) }

func (b *bounds) Simplify(n *cfg.Node, t *term.Term) *term.Term {
	state := b.at(n)
	decided := func(cond *term.Term) *term.Term {
		switch {
		case b.Assume(state, term.Not(cond), domain.Alone{}) == nil:
			return term.True
		case b.Assume(state, cond, domain.Alone{}) == nil:
			return term.False
		}
		return cond
	}
	t = term.Rewriter(func(t *term.Term) *term.Term {
		switch {
		case t.IsComparison():
			return decided(t)
		case t.Op == term.OpVar, t.Op == term.OpDiv:
			if value, ok := b.Facts(state, t).Constant(); ok {
				return term.Const(value)
			}
		case t.Op == term.OpMod && t.Args[1].IsConst() && t.Args[1].Val.Sign() > 0:
			if dividend := b.Facts(state, t.Args[0]); !dividend.IsEmpty() {
				if turns, ok := facts.Apply(term.OpDiv, dividend, intset.Exactly(t.Args[1].Val)).Constant(); ok {
					return term.Sub(t.Args[0], term.Const(turns.Mul(t.Args[1].Val)))
				}
			}
		}
		return t
	})(t)
	if t.Sort == term.Bool && !t.IsConst() && !t.IsComparison() {
		return decided(t)
	}
	return t
}
