package kernel

import (
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Most queries about a large program are contradictions between bounds, such as x <= 9 and x + 1 > 10, and it takes far
// longer to send one to a solver than to see that. This file sees it. The certificate has these queries like all others.

// A span is the integers from lo to hi. An end that it lacks is infinite. A truth is 0 or 1.
type span struct {
	lo, hi       num.Int
	hasLo, hasHi bool
}

func only(v num.Int) span { return span{v, v, true, true} }

func (a span) isEmpty() bool { return a.hasLo && a.hasHi && a.hi.Less(a.lo) }

func (a span) isPoint() bool { return a.hasLo && a.hasHi && a.lo.Eq(a.hi) }

func (a span) plus(b span) span {
	return span{a.lo.Add(b.lo), a.hi.Add(b.hi), a.hasLo && b.hasLo, a.hasHi && b.hasHi}
}

func (a span) times(k num.Int) span {
	if k.Sign() < 0 {
		return span{a.hi.Mul(k), a.lo.Mul(k), a.hasHi, a.hasLo}
	}
	return span{a.lo.Mul(k), a.hi.Mul(k), a.hasLo, a.hasHi}
}

func (a span) meet(b span) span {
	if b.hasLo && (!a.hasLo || a.lo.Less(b.lo)) {
		a.lo, a.hasLo = b.lo, true
	}
	if b.hasHi && (!a.hasHi || b.hi.Less(a.hi)) {
		a.hi, a.hasHi = b.hi, true
	}
	return a
}

func (a span) join(b span) span {
	return span{num.Min(a.lo, b.lo), num.Max(a.hi, b.hi), a.hasLo && b.hasLo, a.hasHi && b.hasHi}
}

// without returns a less the one value of b, if that is an end of it.
func (a span) without(b span) span {
	if b.isPoint() && a.hasLo && a.lo.Eq(b.lo) {
		a.lo = a.lo.Add(num.Of(1))
	} else if b.isPoint() && a.hasHi && a.hi.Eq(b.lo) {
		a.hi = a.hi.Sub(num.Of(1))
	}
	return a
}

// A propagator assumes the parts of a formula one by one, and keeps bounds on terms that follow from them.
type propagator struct {
	known map[*term.Term]span
	trail []binding // what known said before
	fuel  int       // without it nothing more is assumed, and a term may have any value
}

type binding struct {
	t      *term.Term
	before span
}

// A literal is a formula or its negation.
type literal struct {
	*term.Term
	holds bool
}

// propagatorFuel bounds the work on one formula, whose tree may be far larger than its DAG.
const propagatorFuel = 2000

// refutes reports whether bounds alone show that formula is unsatisfiable.
func (r *propagator) refutes(formula *term.Term) bool {
	if r.fuel = propagatorFuel; r.known == nil {
		r.known = map[*term.Term]span{}
	}
	clear(r.known)
	r.trail = r.trail[:0]
	return !r.admits(literal{formula, true})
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

// assume adds l to what is known, and reports false if that is a contradiction. Disjunctions wait until the rest is known.
func (r *propagator) assume(l literal) bool {
	var disjunctions []literal
	if !r.assumeAtoms(l, &disjunctions) {
		return false
	}
	for _, d := range disjunctions {
		var open []literal
		for i := 0; i < len(d.Args) && len(open) < 2; i++ {
			if way := (literal{d.Args[i], d.holds}); r.admits(way) {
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
		return r.assumeAtoms(literal{l.Args[0], !l.holds}, disjunctions)
	case l.Op == term.OpAnd && l.holds || l.Op == term.OpOr && !l.holds:
		for _, part := range l.Args {
			if !r.assumeAtoms(literal{part, l.holds}, disjunctions) {
				return false
			}
		}
	case l.Op == term.OpAnd || l.Op == term.OpOr:
		*disjunctions = append(*disjunctions, l)
	case l.IsComparison():
		return r.compare(l)
	default:
		return r.confine(l.Term, only(num.OfBool(l.holds)))
	}
	return true
}

// compare is assume for a comparison of integers.
func (r *propagator) compare(l literal) bool {
	a, b := l.Args[0], l.Args[1]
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
func (r *propagator) confine(t *term.Term, s span) bool {
	if s = s.meet(r.span(t)); s.isEmpty() || t.IsConst() {
		return !s.isEmpty()
	}
	r.trail, r.known[t] = append(r.trail, binding{t, r.known[t]}), s
	if t.Op == term.OpAdd && len(t.Args) == 2 && t.Args[1].IsConst() {
		return r.confine(t.Args[0], s.plus(only(t.Args[1].Val.Neg())))
	}
	return true
}

// span returns bounds on an integer or a truth.
func (r *propagator) span(t *term.Term) (s span) {
	switch r.fuel--; {
	case t.IsConst():
		return only(t.Val)
	case r.fuel < 0 || t.Sort != term.Int:
	case t.Op == term.OpAdd:
		s = only(num.Int{})
		for _, part := range t.Args {
			s = s.plus(r.span(part))
		}
	case t.Op == term.OpMul && t.Args[0].IsConst():
		s = r.span(t.Args[1]).times(t.Args[0].Val)
	case t.Op == term.OpIte:
		s = r.choice(t)
	case len(t.Args) == 2 && t.Args[1].Sort == term.Int && t.Args[1].IsConst() && t.Args[1].Val.Sign() > 0:
		s = r.division(t.Op, t.Args[0], t.Args[1].Val)
	}
	return s.meet(r.known[t])
}

// choice returns bounds on an if-then-else, from each branch that may be taken.
func (r *propagator) choice(t *term.Term) (s span) {
	mark, taken := len(r.trail), false
	for i, branch := range t.Args[1:] {
		if possible := r.assume(literal{t.Args[0], i == 0}); possible && taken {
			s = s.join(r.span(branch))
		} else if possible {
			s, taken = r.span(branch), true
		}
		r.undo(mark)
	}
	return s
}

// division returns bounds on a quotient or a remainder by a positive k, and none on any other operation.
func (r *propagator) division(op term.Op, dividend *term.Term, k num.Int) (s span) {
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
