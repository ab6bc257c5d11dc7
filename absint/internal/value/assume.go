package value

import (
	"bicorn/absint/internal/facts"
	"bicorn/absint/internal/varmap"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Guards are refined as in HC4 (Benhamou, Goualard, Granvilliers and Puget, "Revising Hull and Box
// Consistency", 1999): values flow up a term, and what is wanted of its root flows back down to the
// variables. Each function returns the refined environment, and false if nothing is left of it.

// assume keeps the valuations in which cond has the given truth.
func (s *step[V]) assume(m varmap.Map[V], cond *term.Term, truth bool) (varmap.Map[V], bool) {
	switch {
	case cond.IsConst():
		return m, (cond == term.True) == truth
	case !s.spend() || cond.IsConversion():
		return m, true
	case cond.IsComparison():
		return s.compare(m, cond, truth)
	}
	switch args := cond.Args; cond.Op {
	case term.OpNot:
		return s.assume(m, args[0], !truth)
	case term.OpAnd, term.OpOr:
		if (cond.Op == term.OpAnd) == truth {
			return s.all(m, args, truth)
		}
		return s.any(m, args, truth)
	case term.OpEq:
		return s.cases(m, args[0], func(m varmap.Map[V], holds bool) (varmap.Map[V], bool) {
			return s.assume(m, args[1], holds == truth)
		})
	case term.OpIte:
		return s.cases(m, args[0], func(m varmap.Map[V], holds bool) (varmap.Map[V], bool) {
			return s.assume(m, branch(cond, holds), truth)
		})
	}
	return m, true
}

func branch(ite *term.Term, holds bool) *term.Term {
	if holds {
		return ite.Args[1]
	}
	return ite.Args[2]
}

func (s *step[V]) all(m varmap.Map[V], conds []*term.Term, truth bool) (varmap.Map[V], bool) {
	ok := true
	for i := 0; ok && i < len(conds); i++ {
		m, ok = s.assume(m, conds[i], truth)
	}
	return m, ok
}

// any tries each condition where those before it failed.
func (s *step[V]) any(m varmap.Map[V], conds []*term.Term, truth bool) (result varmap.Map[V], reachable bool) {
	for i, cond := range conds {
		met, ok := s.assume(m, cond, truth)
		if result, reachable = s.either(result, reachable, met, ok); i == len(conds)-1 {
			break
		}
		// Only comparisons are looked at twice, or nested conditions would cost exponentially.
		if isLiteral(cond) {
			if m, ok = s.assume(m, cond, !truth); !ok {
				break
			}
		}
	}
	return result, reachable
}

func isLiteral(cond *term.Term) bool {
	return cond.IsComparison() || cond.Op == term.OpNot && cond.Args[0].IsComparison()
}

// cases joins what then leaves of m where cond holds and where it does not.
func (s *step[V]) cases(m varmap.Map[V], cond *term.Term, then func(varmap.Map[V], bool) (varmap.Map[V], bool)) (result varmap.Map[V], reachable bool) {
	for _, holds := range []bool{true, false} {
		if within, ok := s.assume(m, cond, holds); ok {
			within, ok = then(within, holds)
			result, reachable = s.either(result, reachable, within, ok)
		}
	}
	return result, reachable
}

func (s *step[V]) either(a varmap.Map[V], okA bool, b varmap.Map[V], okB bool) (varmap.Map[V], bool) {
	switch {
	case !okA:
		return b, okB
	case !okB:
		return a, true
	}
	return s.join(a, b), true
}

// compare bounds the difference of the two sides. It reads != as < or >.
func (s *step[V]) compare(m varmap.Map[V], cond *term.Term, truth bool) (varmap.Map[V], bool) {
	gap := linearize(cond.Args[0], cond.Args[1])
	var most num.Int
	switch {
	case cond.Op == term.OpEq && truth:
		return s.refineSum(m, gap, intset.Exactly(num.Int{}))
	case cond.Op == term.OpEq:
		below, okBelow := s.refineSum(m, gap, intset.AtMost(num.Of(-1)))
		above, okAbove := s.refineSum(m, gap, intset.AtLeast(num.Of(1)))
		return s.either(below, okBelow, above, okAbove)
	case cond.Op == term.OpLt:
		most = num.Of(-1)
	}
	if truth {
		return s.refineSum(m, gap, intset.AtMost(most))
	}
	return s.refineSum(m, gap, intset.AtLeast(most.Add(num.Of(1))))
}

// refineSum keeps the valuations in which l is a member of want: each summand
// must make up for the sum of those before it and those after it.
func (s *step[V]) refineSum(m varmap.Map[V], l term.Linear, want intset.Set) (varmap.Map[V], bool) {
	type partial struct{ own, before intset.Set }
	var buffer [3]partial
	parts, total, known := buffer[:0], intset.Exactly(l.Const), s.facts(m)
	for _, summand := range l.Summands {
		own, ok := known.summand(summand)
		if !ok {
			return m, false
		}
		parts, total = append(parts, partial{own, total}), facts.Add(total, own)
	}
	if total.Leq(want) {
		return m, true
	}
	ok := !total.Meet(want).IsEmpty()
	for i := len(parts) - 1; ok && i >= 0; i-- {
		share := facts.Divide(facts.Add(want, facts.Neg(parts[i].before)), l.Summands[i].Coeff)
		m, ok = s.refine(m, l.Summands[i].Atom, share)
		want = facts.Add(want, facts.Neg(parts[i].own))
	}
	return m, ok
}

// refine keeps the valuations in which the integer t is a member of want.
func (s *step[V]) refine(m varmap.Map[V], t *term.Term, want intset.Set) (varmap.Map[V], bool) {
	switch {
	case want.IsEmpty():
		return m, false
	case t.IsConst():
		return m, want.Has(t.Val)
	case t.Op == term.OpVar:
		before := get(m, t)
		after, ok := s.scalars.Refine(before, want)
		if !ok || s.scalars.Leq(before, after) {
			return m, ok
		}
		return s.set(m, t, after), true
	case facts.IsAll(want) || !s.spend() || t.IsConversion():
		return m, true
	case t.Op == term.OpIte:
		return s.cases(m, t.Args[0], func(m varmap.Map[V], holds bool) (varmap.Map[V], bool) {
			return s.refine(m, branch(t, holds), want)
		})
	case isLinear(t):
		return s.refineSum(m, linearize(t, nil), want)
	}
	return s.refineOperands(m, t, want)
}

// refineOperands inverts a product or a division where one operand is known to be constant.
func (s *step[V]) refineOperands(m varmap.Map[V], t *term.Term, want intset.Set) (varmap.Map[V], bool) {
	known := s.facts(m)
	a, okA := known.eval(t.Args[0])
	b, okB := known.eval(t.Args[1])
	if !okA || !okB {
		return m, false
	}
	if want = want.Meet(facts.Apply(t.Op, a, b)); want.IsEmpty() {
		return m, false
	}
	if k, ok := a.Constant(); ok && !k.IsZero() && t.Op == term.OpMul {
		return s.refine(m, t.Args[1], facts.Divide(want, k))
	}
	switch k, ok := b.Constant(); {
	case !ok || k.IsZero() || t.IsBitwise():
		return m, true
	case t.Op == term.OpMul:
		return s.refine(m, t.Args[0], facts.Divide(want, k))
	default:
		return s.refine(m, t.Args[0], facts.Dividends(t.Op, a, k, want))
	}
}
