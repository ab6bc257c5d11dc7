// Package order is the domain of facts x ≤ y, closed under transitivity. It learns them
// from guards and, at assignments, by asking the other analyses.
package order

import (
	"slices"
	"strings"

	"bicorn/absint/internal/domain"
	"bicorn/logic/intset"
	"bicorn/logic/term"
)

// maxAsked is how many of the variables in scope an assigned value is compared with.
const maxAsked = 32

// New returns the domain.
func New(*domain.Setting) domain.Domain { return orders{} }

// orders is the domain whose states are relations. No relation is empty: equal values satisfy it.
type orders struct{}

func (orders) Top() domain.State { return relation(nil) }

func (orders) Leq(a, b domain.State) bool {
	return !slices.ContainsFunc(b.(relation), func(p pair) bool { return !a.(relation).has(p.lo, p.hi) })
}

func (orders) Join(a, b domain.State) domain.State {
	return a.(relation).filter(func(p pair) bool { return b.(relation).has(p.lo, p.hi) })
}

func (orders) Meet(a, b domain.State) domain.State {
	r := a.(relation)
	for _, p := range b.(relation) {
		r = r.with(p.lo, p.hi)
	}
	return r
}

func (d orders) Widen(prev, next domain.State, _ domain.Widening) domain.State {
	return d.Join(prev, next)
}

func (orders) Narrow(_, next domain.State, _ domain.Widening) domain.State { return next }

// Assign compares e with other variables, and with the old v, whose facts then carry over.
func (d orders) Assign(s domain.State, v, e *term.Term, o domain.Oracle) domain.State {
	candidates := term.Vars(e)
	candidates = candidates[:min(len(candidates), maxAsked)]
	scope := o.Scope()
	for _, y := range scope[max(0, len(scope)-maxAsked):] {
		if y != v && !slices.Contains(candidates, y) {
			candidates = append(candidates, y)
		}
	}
	var lower, upper []*term.Term
	for _, y := range candidates {
		difference := term.Sub(e, y)
		gap := d.Facts(s, difference).Meet(o.Facts(difference))
		if gap.HasLo && gap.Lo.Sign() >= 0 {
			lower = append(lower, y)
		}
		if gap.HasHi && gap.Hi.Sign() <= 0 {
			upper = append(upper, y)
		}
	}
	below, above := s.(relation).closed(lower, upper)
	isTarget := func(y *term.Term) bool { return y == v }
	below, above = slices.DeleteFunc(below, isTarget), slices.DeleteFunc(above, isTarget)
	return d.Forget(s, []*term.Term{v}).(relation).linked(append(below, v), append(above, v))
}

func (orders) Assume(s domain.State, cond *term.Term, _ domain.Oracle) domain.State {
	if r, ok := newReasoner().assume(s.(relation), cond); ok {
		return r
	}
	return nil
}

func (orders) Forget(s domain.State, vars []*term.Term) domain.State {
	return s.(relation).filter(func(p pair) bool { return !slices.Contains(vars, p.lo) && !slices.Contains(vars, p.hi) })
}

func (orders) Project(s domain.State, vars []*term.Term) domain.State {
	return s.(relation).filter(func(p pair) bool { return slices.Contains(vars, p.lo) && slices.Contains(vars, p.hi) })
}

func (orders) Rename(s domain.State, from, to []*term.Term) domain.State {
	var renamed relation
	for _, p := range s.(relation) {
		renamed = append(renamed, pair{to[slices.Index(from, p.lo)], to[slices.Index(from, p.hi)]})
	}
	return normalized(renamed)
}

func (orders) Facts(s domain.State, e *term.Term) intset.Set {
	return newReasoner().facts(s.(relation), e)
}

func (orders) Formula(s domain.State, _ []*term.Term) *term.Term {
	var parts []*term.Term
	for _, p := range s.(relation) {
		parts = append(parts, term.Le(p.lo, p.hi))
	}
	return term.And(parts...)
}

func (orders) Describe(s domain.State, _ []*term.Term) string {
	var parts []string
	for _, p := range s.(relation) {
		parts = append(parts, p.lo.Name+"≤"+p.hi.Name)
	}
	return "{" + strings.Join(parts, " ∧ ") + "}"
}
