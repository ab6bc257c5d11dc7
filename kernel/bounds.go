package kernel

import (
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Most queries about a large program are contradictions between bounds, such as x <= 9 and x + 1 > 10, and it takes far
// longer to send one to a solver than to see that. This file sees it. The certificate has these queries like all others.

// A propagator assumes the parts of a formula one by one, and keeps bounds on terms that follow from them.
type propagator struct {
	known map[instance]span
	trail []binding // what known said before
	fuel  int       // without it nothing more is assumed, and a term may have any value
}

// An instance is a term of a clause, or one of a definition as it applies to an atom. So nothing has to be substituted.
type instance struct {
	*term.Term
	at *chc.Atom // or nil
}

// arg returns an operand of t.
func (t instance) arg(i int) instance { return instance{t.Args[i], t.at}.resolved() }

// resolved returns the argument of the atom if t is a parameter, and else t. A definition has no other variables.
func (t instance) resolved() instance {
	if t.Op == term.OpVar && t.at != nil {
		return instance{t.at.Args[slices.Index(t.at.Pred.Params, t.Term)], nil}
	}
	return t
}

type binding struct {
	t      instance
	before span
}

// A literal is a formula or its negation.
type literal struct {
	instance
	holds bool
}

// propagatorFuel bounds the work on one clause, whose tree may be far larger than its DAG.
const propagatorFuel = 2000

// usualParts are those of a clause with two atoms in its body. So many need no memory on the heap.
const usualParts = 6

// refutesViolation reports whether bounds alone show that c holds, with its body read under known and m and its head under m.
// The definitions must be closed.
func (r *propagator) refutesViolation(c *chc.Clause, known, m chc.Model) bool {
	if r.fuel = propagatorFuel; r.known == nil {
		r.known = map[instance]span{}
	}
	clear(r.known)
	r.trail = r.trail[:0]
	parts := make([]literal, 0, usualParts)
	for i := range c.Body {
		a := &c.Body[i]
		parts = append(parts, literal{instance{known.Def(a.Pred), a}.resolved(), true}, literal{instance{m.Def(a.Pred), a}.resolved(), true})
	}
	if parts = append(parts, literal{instance{c.Constraint, nil}, true}); c.Head != nil {
		parts = append(parts, literal{instance{m.Def(c.Head.Pred), c.Head}.resolved(), false})
	}
	return !r.assume(parts...)
}

// admits reports whether l may hold together with what is known, which it leaves as it was.
func (r *propagator) admits(l literal) bool {
	defer r.undo(len(r.trail))
	return r.assume(l)
}

func (r *propagator) undo(mark int) {
	for ; len(r.trail) > mark; r.trail = r.trail[:len(r.trail)-1] {
		last := r.trail[len(r.trail)-1]
		r.known[last.t] = last.before
	}
}

// assume adds literals to what is known, and reports false if that is a contradiction. Disjunctions wait until the rest is known.
func (r *propagator) assume(literals ...literal) bool {
	var disjunctions []literal
	for _, l := range literals {
		if !r.assumeAtoms(l, &disjunctions) {
			return false
		}
	}
	for _, d := range disjunctions {
		var open []literal
		for i := 0; i < len(d.Args) && len(open) < 2; i++ {
			if way := (literal{d.arg(i), d.holds}); r.admits(way) {
				open = append(open, way)
			}
		}
		if len(open) == 0 || len(open) == 1 && !r.assume(open[0]) {
			return false
		}
	}
	return true
}

func (r *propagator) assumeAtoms(l literal, disjunctions *[]literal) bool {
	switch r.fuel--; {
	case r.fuel < 0:
	case l.Op == term.OpNot:
		return r.assumeAtoms(literal{l.arg(0), !l.holds}, disjunctions)
	case l.Op == term.OpAnd && l.holds || l.Op == term.OpOr && !l.holds:
		for i := range l.Args {
			if !r.assumeAtoms(literal{l.arg(i), l.holds}, disjunctions) {
				return false
			}
		}
	case l.Op == term.OpAnd || l.Op == term.OpOr:
		*disjunctions = append(*disjunctions, l)
	case l.IsComparison():
		return r.compare(l)
	default:
		return r.confine(l.instance, only(num.OfBool(l.holds)))
	}
	return true
}

// compare is assume for a comparison of integers.
func (r *propagator) compare(l literal) bool {
	a, b := l.arg(0), l.arg(1)
	if !l.holds {
		a, b = b, a
	}
	x, y := r.span(a), r.span(b)
	switch {
	case l.Op == term.OpEq && l.holds:
		return r.confine(a, y) && r.confine(b, x)
	case l.Op == term.OpEq:
		return r.confine(a, x.without(y)) && r.confine(b, y.without(x))
	}
	gap := num.OfBool((l.Op == term.OpLt) == l.holds) // a + gap <= b
	return r.confine(a, span{hi: y.hi.Sub(gap), hasHi: y.hasHi}) && r.confine(b, span{lo: x.lo.Add(gap), hasLo: x.hasLo})
}

// confine is assume for the fact that t lies in s.
func (r *propagator) confine(t instance, s span) bool {
	if s = s.meet(r.span(t)); s.isEmpty() || t.IsConst() {
		return !s.isEmpty()
	}
	r.trail, r.known[t] = append(r.trail, binding{t, r.known[t]}), s
	if t.Op == term.OpAdd && len(t.Args) == 2 && t.Args[1].IsConst() {
		return r.confine(t.arg(0), s.plus(only(t.Args[1].Val.Neg())))
	}
	return true
}

// span returns bounds on an integer or a truth.
func (r *propagator) span(t instance) (s span) {
	switch r.fuel--; {
	case t.IsConst():
		return only(t.Val)
	case r.fuel < 0 || t.Sort != term.Int:
	case t.Op == term.OpAdd:
		s = only(num.Int{})
		for i := range t.Args {
			s = s.plus(r.span(t.arg(i)))
		}
	case t.Op == term.OpMul && !t.IsNonlinear():
		s = r.span(t.arg(1)).times(t.Args[0].Val)
	case t.Op == term.OpIte:
		s = r.choice(t)
	case len(t.Args) == 2 && t.Args[1].Sort == term.Int && t.Args[1].IsConst() && t.Args[1].Val.Sign() > 0:
		s = r.division(t.Op, t.arg(0), t.Args[1].Val)
	}
	return s.meet(r.known[t])
}

// choice returns bounds on an if-then-else, from each branch that may be taken.
func (r *propagator) choice(t instance) (s span) {
	mark, taken := len(r.trail), false
	for i, branch := range []instance{t.arg(1), t.arg(2)} {
		if possible := r.assume(literal{t.arg(0), i == 0}); possible && taken {
			s = s.join(r.span(branch))
		} else if possible {
			s, taken = r.span(branch), true
		}
		r.undo(mark)
	}
	return s
}

// division returns bounds on a quotient or a remainder by a positive k, and none on any other operation.
func (r *propagator) division(op term.Op, dividend instance, k num.Int) (s span) {
	most := k.Sub(num.Of(1))
	switch op {
	case term.OpDiv:
		s = r.span(dividend)
		s.lo, s.hi = s.lo.Div(k), s.hi.Div(k)
	case term.OpQuo:
		s = r.span(dividend)
		s.lo, s.hi = s.lo.Quo(k), s.hi.Quo(k)
	case term.OpMod, term.OpRem:
		a := r.span(dividend)
		isNatural := a.hasLo && a.lo.Sign() >= 0
		if isNatural && a.hasHi && a.hi.Less(k) {
			return a
		}
		if s = (span{num.Int{}, most, true, true}); op == term.OpRem && !isNatural {
			s.lo = most.Neg()
		}
	}
	return s
}
