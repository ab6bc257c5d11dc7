package shape

import (
	"maps"
	"slices"

	"bicorn/bridge/internal/forest"
	"bicorn/kernel/symex"
	"bicorn/logic/box"
	"bicorn/logic/ieee"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// maxCases bounds the conditional terms that are looked into for one path, since they may share their parts.
const maxCases = 500

// intervals is an oracle that knows each symbol by an interval.
type intervals struct{}

func (intervals) Refutes(h *forest.Heap, cond *term.Term) bool {
	return !factsOf(h.State, cond).areConsistent()
}

func (intervals) Bounds(h *forest.Heap, t *term.Term) forest.Number {
	return factsOf(h.State, term.True).of(t)
}

// facts are the bounds that the conditions of a path put on symbols and their sums.
type facts struct {
	*symex.Machine
	conds   []*term.Term
	symbols map[*term.Term]forest.Number
	sums    []term.Linear // each at most 0
	effort  *int          // the cases that may still be told apart
}

// factsOf returns those of the path of a state and one more condition.
func factsOf(s *symex.State, more *term.Term) *facts {
	f := &facts{s.Machine, term.Conjuncts(term.And(s.Path.Cond, more)), map[*term.Term]forest.Number{}, nil, new(maxCases)}
	for _, c := range f.conds {
		f.learn(c)
	}
	return f
}

// given returns f with one more condition.
func (f *facts) given(cond *term.Term) *facts {
	more := &facts{f.Machine, f.conds, maps.Clone(f.symbols), slices.Clip(f.sums), f.effort}
	for _, c := range term.Conjuncts(cond) {
		more.learn(c)
	}
	return more
}

func (f *facts) learn(cond *term.Term) {
	comparison, one := cond, num.Of(1)
	if cond.Op == term.OpNot {
		comparison = cond.Args[0]
	}
	if !isArithmetic(comparison) {
		return
	}
	sum := difference(comparison.Args[0], comparison.Args[1])
	if cond.Op == term.OpEq {
		f.sums = append(f.sums, difference(cond.Args[1], cond.Args[0]))
	}
	if cond.Op != term.OpNot {
		f.sums = append(f.sums, term.Linear{Summands: sum.Summands, Const: sum.Const.Add(num.OfBool(cond.Op == term.OpLt))})
	}
	for i, part := range sum.Summands {
		if part.Atom.Op != term.OpVar || !part.Coeff.Abs().Is(1) {
			continue
		}
		// The condition compares coeff * symbol + rest with 0.
		rest := f.sum(term.Linear{Summands: slices.Delete(slices.Clone(sum.Summands), i, i+1), Const: sum.Const})
		n, allowed := f.of(part.Atom), scale(rest, num.Of(-1))
		switch cond.Op {
		case term.OpLt:
			allowed.HasLo, allowed.Hi = false, allowed.Hi.Sub(one)
		case term.OpLe:
			allowed.HasLo = false
		}
		if allowed = scale(allowed, part.Coeff); cond.Op != term.OpNot {
			n.Set = n.Meet(allowed)
		} else if v, ok := allowed.Constant(); ok {
			n = without(n, v)
		}
		if n.Nonzero {
			n = without(n, num.Int{})
		}
		f.symbols[part.Atom] = n
	}
}

func isArithmetic(cond *term.Term) bool { return cond.IsComparison() && cond.Args[0].Sort == term.Int }

// difference returns a - b. Most conditions compare a symbol with a constant, for which it is quick.
func difference(a, b *term.Term) term.Linear {
	switch {
	case a.Op == term.OpVar && b.IsConst():
		return term.Linear{Summands: []term.Summand{{Coeff: num.Of(1), Atom: a}}, Const: b.Val.Neg()}
	case a.IsConst() && b.Op == term.OpVar:
		return term.Linear{Summands: []term.Summand{{Coeff: num.Of(-1), Atom: b}}, Const: a.Val}
	}
	return term.Linearize(term.Sub(a, b))
}

func without(n forest.Number, v num.Int) forest.Number {
	switch {
	case n.HasLo && n.Lo.Eq(v):
		n.Lo = v.Add(num.Of(1))
	case n.HasHi && n.Hi.Eq(v):
		n.Hi = v.Sub(num.Of(1))
	}
	n.Nonzero = n.Nonzero || v.IsZero()
	return n
}

func scale(s intset.Set, by num.Int) intset.Set {
	if s.Lo, s.Hi = s.Lo.Mul(by), s.Hi.Mul(by); by.Sign() < 0 {
		s.Lo, s.Hi, s.HasLo, s.HasHi = s.Hi, s.Lo, s.HasHi, s.HasLo
	}
	return s
}

func (f *facts) sum(l term.Linear) intset.Set {
	total := intset.Exactly(l.Const)
	for _, part := range l.Summands {
		s := scale(f.of(part.Atom).Set, part.Coeff)
		total = intset.Set{Lo: total.Lo.Add(s.Lo), Hi: total.Hi.Add(s.Hi), HasLo: total.HasLo && s.HasLo, HasHi: total.HasHi && s.HasHi}
	}
	return total
}

// bound narrows the values of a sum by the conditions on the same sum, but for its constant and its sign.
func (f *facts) bound(values intset.Set, l term.Linear) intset.Set {
	for _, atMostZero := range f.sums {
		for _, sign := range []num.Int{num.Of(1), num.Of(-1)} {
			if len(l.Summands) == len(atMostZero.Summands) &&
				!slices.ContainsFunc(l.Summands, func(s term.Summand) bool { return !atMostZero.Coeff(s.Atom).Eq(s.Coeff.Mul(sign)) }) {
				values = values.Meet(scale(intset.AtMost(l.Const.Mul(sign).Sub(atMostZero.Const)), sign))
			}
		}
	}
	return values
}

// of returns the values that an integer may have.
func (f *facts) of(t *term.Term) (n forest.Number) {
	switch {
	case t.IsConst():
		n.Set = intset.Exactly(t.Val)
	case t.Op == term.OpVar:
		if known, ok := f.symbols[t]; ok {
			return known
		}
		if r := f.Range(t); r != nil {
			n.Set = intset.Between(r.Lo, r.Hi)
		}
	case t.Op == term.OpAdd || t.Op == term.OpMul && !t.IsNonlinear():
		l := term.Linearize(t)
		n.Set = f.bound(f.sum(l), l)
	case t.Op == term.OpIte:
		switch *f.effort--; {
		case *f.effort < 0:
			return n
		case f.refutes(t.Args[0]):
			return f.of(t.Args[2])
		case f.refutes(term.Not(t.Args[0])):
			return f.of(t.Args[1])
		}
		a, b := f.given(t.Args[0]).of(t.Args[1]), f.given(term.Not(t.Args[0])).of(t.Args[2])
		n = forest.Number{Set: box.Range{Set: a.Set}.Join(box.Range{Set: b.Set}).Bounds(), Nonzero: !a.Contains(num.Int{}) && !b.Contains(num.Int{})}
	default:
		symbols := box.Box{Given: func(v box.View) (box.Range, bool) { return box.Range{Set: f.of(v.Term).Set}, v.Format == ieee.Format{} }}
		n.Set = f.bound(symbols.Of(t).Bounds(), term.Linearize(t))
	}
	return n
}

// areConsistent is false only if no values satisfy the conditions.
func (f *facts) areConsistent() bool {
	for _, n := range f.symbols {
		if n.IsEmpty() {
			return false
		}
	}
	return !slices.ContainsFunc(f.conds, f.refutes)
}

func (f *facts) refutes(cond *term.Term) bool {
	gap := func(t *term.Term) forest.Number { return f.of(term.Sub(t.Args[0], t.Args[1])) }
	switch {
	case cond.Op == term.OpAnd:
		return slices.ContainsFunc(cond.Args, f.refutes)
	case cond.Op == term.OpOr:
		return !slices.ContainsFunc(cond.Args, func(c *term.Term) bool { return !f.refutes(c) })
	case cond.Op == term.OpNot && cond.Args[0].Op == term.OpAnd:
		return f.refutes(term.Or(term.Map(term.Not, cond.Args[0].Args)...))
	case cond.Op == term.OpNot && cond.Args[0].Op == term.OpOr:
		return f.refutes(term.And(term.Map(term.Not, cond.Args[0].Args)...))
	case cond.Op == term.OpNot && isArithmetic(cond.Args[0]):
		v, ok := gap(cond.Args[0]).Constant()
		return ok && v.IsZero()
	case !isArithmetic(cond):
		return cond == term.False
	case cond.Op == term.OpEq:
		return !gap(cond).Contains(num.Int{})
	}
	d := gap(cond)
	return d.HasLo && (d.Lo.Sign() > 0 || cond.Op == term.OpLt && d.Lo.IsZero())
}
