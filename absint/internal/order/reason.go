package order

import (
	"slices"

	"bicorn/absint/internal/facts"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A reasoner works out one question by cases, of which it looks at a bounded number.
type reasoner struct{ fuel int }

func newReasoner() *reasoner { return &reasoner{fuel: 500} }

// difference returns l as k*(x - y) + l.Const with k > 0, if it has that form.
func difference(l term.Linear) (k num.Int, x, y *term.Term, ok bool) {
	if len(l.Summands) != 2 {
		return k, nil, nil, false
	}
	a, b := l.Summands[0], l.Summands[1]
	if a.Coeff.Sign() < 0 {
		a, b = b, a
	}
	return a.Coeff, a.Atom, b.Atom, a.Atom.Op == term.OpVar && b.Atom.Op == term.OpVar && a.Coeff.Add(b.Coeff).IsZero()
}

// facts bounds the difference of two related variables, and splits conditional terms into their cases.
func (q *reasoner) facts(r relation, e *term.Term) (f intset.Set) {
	if q.fuel--; q.fuel < 0 {
		return f
	}
	l := term.Linearize(e)
	if len(l.Summands) == 0 {
		return intset.Exactly(l.Const)
	}
	if _, x, y, ok := difference(l); ok {
		return intset.Set{Lo: l.Const, Hi: l.Const, HasLo: r.has(y, x), HasHi: r.has(x, y)}
	}
	i := slices.IndexFunc(l.Summands, func(s term.Summand) bool { return s.Atom.Op == term.OpIte })
	if i < 0 {
		return f
	}
	f = intset.Impossible()
	ite := l.Summands[i].Atom
	for j, cond := range []*term.Term{ite.Args[0], term.Not(ite.Args[0])} {
		if within, ok := q.assume(r, cond); ok {
			l.Summands[i].Atom = ite.Args[1+j]
			f = facts.Join(f, q.facts(within, l.Term()))
		}
	}
	return f
}

// assume returns r with what cond teaches, and false if r contradicts cond.
func (q *reasoner) assume(r relation, cond *term.Term) (relation, bool) {
	if q.fuel--; q.fuel < 0 || cond.IsConst() || cond.IsConversion() {
		return r, cond != term.False
	}
	args, op := cond.Args, cond.Op
	if op == term.OpNot {
		return q.assume(r, pushNot(args[0]))
	}
	switch {
	case op == term.OpAnd:
		ok := true
		for i := 0; ok && i < len(args); i++ {
			r, ok = q.assume(r, args[i])
		}
		return r, ok
	case op == term.OpOr:
		return q.either(r, args...)
	case op == term.OpIte:
		return q.either(r, term.And(args[0], args[1]), term.And(term.Not(args[0]), args[2]))
	case op == term.OpEq && !cond.IsComparison():
		return q.assume(r, term.Ite(args[0], args[1], term.Not(args[1])))
	case op == term.OpEq:
		return q.assume(r, term.And(term.Le(args[0], args[1]), term.Le(args[1], args[0])))
	case op == term.OpLt:
		return q.atMostZero(r, term.Add(args[0], term.Neg(args[1]), term.Num(1)))
	case op == term.OpLe:
		return q.atMostZero(r, term.Sub(args[0], args[1]))
	}
	return r, true
}

// pushNot returns the negation of t with no OpNot of t at its root.
func pushNot(t *term.Term) *term.Term {
	switch args := t.Args; {
	case t.Op == term.OpAnd:
		return term.Or(term.Map(term.Not, args)...)
	case t.Op == term.OpOr:
		return term.And(term.Map(term.Not, args)...)
	case t.Op == term.OpIte:
		return term.Ite(args[0], term.Not(args[1]), term.Not(args[2]))
	case t.IsComparison():
		return term.Or(term.Lt(args[0], args[1]), term.Lt(args[1], args[0]))
	case t.Op == term.OpEq:
		return term.Eq(args[0], term.Not(args[1]))
	}
	return term.True
}

func (q *reasoner) either(r relation, conds ...*term.Term) (joined relation, reachable bool) {
	for _, cond := range conds {
		if within, ok := q.assume(r, cond); ok && reachable {
			joined = orders{}.Join(joined, within).(relation)
		} else if ok {
			joined, reachable = within, true
		}
	}
	return joined, reachable
}

func (q *reasoner) atMostZero(r relation, e *term.Term) (relation, bool) {
	if f := q.facts(r, e); f.IsEmpty() || f.HasLo && f.Lo.Sign() > 0 {
		return r, false
	}
	// k*(x - y) <= -Const < k leaves x - y below 1.
	l := term.Linearize(e)
	if k, x, y, ok := difference(l); ok && l.Const.Neg().Less(k) {
		return r.with(x, y), true
	}
	return r, true
}
