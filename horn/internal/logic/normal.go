// Package logic simplifies formulas, eliminates their variables and separates them by interpolants.
package logic

import (
	"cmp"
	"slices"

	"bicorn/logic/num"
	"bicorn/logic/term"
	"bicorn/logic/words"
)

// maxFlattened bounds the operands that a junction takes over from a nested one, which may be shared.
const maxFlattened = 24

// A Normalizer brings terms into a normal form in which equal terms are the same pointer.
// Negation stands only before atoms other than inequalities. A comparison of integers is sum <= c,
// c <= sum or sum == c, where the sum has no constant, coprime coefficients and a positive first one.
type Normalizer struct {
	known    term.Set
	rank     map[*term.Term]int // of each normal term, by first sight
	normal   map[*term.Term]*term.Term
	negation map[*term.Term]*term.Term
}

// NewNormalizer returns a normalizer whose sums start with the given variables, in that order.
func NewNormalizer(first ...*term.Term) *Normalizer {
	n := &Normalizer{rank: map[*term.Term]int{}, normal: map[*term.Term]*term.Term{}, negation: map[*term.Term]*term.Term{}}
	for _, v := range first {
		n.intern(v)
	}
	return n
}

func (n *Normalizer) intern(t *term.Term) *term.Term {
	i, isNew := n.known.Add(t)
	if isNew {
		n.rank[t] = i
	}
	return n.known.Terms[i]
}

// Normal returns the normal form of t, which has the same value wherever t has one.
func (n *Normalizer) Normal(t *term.Term) *term.Term {
	if _, ok := n.rank[t]; ok {
		return t
	}
	r, ok := n.normal[t]
	if !ok {
		r = n.rebuild(t, n.Normal)
		n.normal[t] = r
	}
	return r
}

// Replacer returns a function that normalises terms and replaces each subterm for which
// replace returns a normal term instead of nil. It does not visit operands that cannot matter.
func (n *Normalizer) Replacer(replace func(*term.Term) *term.Term) func(*term.Term) *term.Term {
	memo := map[*term.Term]*term.Term{}
	var visit func(*term.Term) *term.Term
	visit = func(t *term.Term) *term.Term {
		r, ok := memo[t]
		if !ok {
			if r = replace(t); r == nil {
				r = n.rebuild(t, visit)
			}
			memo[t] = r
		}
		return r
	}
	return visit
}

// rebuild returns the normal form of t with operand applied to its operands, which it must make normal.
func (n *Normalizer) rebuild(t *term.Term, operand func(*term.Term) *term.Term) *term.Term {
	if len(t.Args) == 0 {
		return n.intern(t)
	}
	_, isNormal := n.rank[t]
	switch {
	case t.Op == term.OpAnd || t.Op == term.OpOr:
		return n.junction(t.Op, t.Args, operand)
	case t.Op == term.OpIte:
		return n.ite(t, operand)
	case isNormal && !slices.ContainsFunc(t.Args, func(a *term.Term) bool { return !a.IsConst() && operand(a) != a }):
		return t
	case t.Op == term.OpNot:
		return n.Not(operand(t.Args[0]))
	case t.IsComparison():
		return n.compare(t.Op, n.linear(term.Sub(t.Args[0], t.Args[1]), operand))
	case isIff(t):
		return n.iff(operand(t.Args[0]), operand(t.Args[1]))
	case isSum(t):
		return n.intern(n.linear(t, operand).Term())
	case words.IsSum(t) || isWordEquation(t):
		return n.ofWords(t, operand)
	}
	r := t.With(term.Map(operand, t.Args)...)
	if isSum(r) || r.Op != t.Op || t.Op == term.OpEq && (r.IsComparison() || isIff(r)) { // it was folded
		return n.Normal(r)
	}
	return n.intern(r)
}

func isIff(t *term.Term) bool { return t.Op == term.OpEq && t.Args[0].Sort == term.Bool }

func isSum(t *term.Term) bool { return t.Op == term.OpAdd || t.Op == term.OpMul && !t.IsNonlinear() }

func (n *Normalizer) ite(t *term.Term, operand func(*term.Term) *term.Term) *term.Term {
	c := operand(t.Args[0])
	switch c {
	case term.True:
		return operand(t.Args[1])
	case term.False:
		return operand(t.Args[2])
	}
	a, b := operand(t.Args[1]), operand(t.Args[2])
	if t.Sort == term.Bool && (a.IsConst() || b.IsConst()) {
		return n.Normal(term.Ite(c, a, b))
	}
	return n.intern(term.Ite(c, a, b))
}

func (n *Normalizer) iff(a, b *term.Term) *term.Term {
	if a.IsConst() || b.IsConst() || a == b {
		return n.Normal(term.Eq(a, b))
	}
	if a.Op == term.OpNot {
		a, b = n.Not(a), n.Not(b)
	}
	if n.Not(a) == b {
		return term.False
	}
	return n.intern(term.Eq(a, b))
}

// linear returns t as a sorted sum of normal atoms.
func (n *Normalizer) linear(t *term.Term, operand func(*term.Term) *term.Term) term.Linear {
	l, changed := term.Linearize(t), false
	for i, s := range l.Summands {
		l.Summands[i].Atom = operand(s.Atom)
		changed = changed || l.Summands[i].Atom != s.Atom
	}
	if changed {
		l = term.Linearize(l.Term())
	}
	slices.SortFunc(l.Summands, func(a, b term.Summand) int { return cmp.Compare(n.rank[a.Atom], n.rank[b.Atom]) })
	return l
}

// compare returns the normal form of "l op 0".
func (n *Normalizer) compare(op term.Op, l term.Linear) *term.Term {
	if len(l.Summands) == 0 {
		return term.Make(op, term.Const(l.Const), term.Num(0))
	}
	bound := l.Const.Neg()
	if op == term.OpLt {
		bound = bound.Sub(num.Of(1))
	}
	var factor num.Int
	for _, s := range l.Summands {
		factor = num.GCD(factor, s.Coeff)
	}
	if op == term.OpEq && !bound.Mod(factor).IsZero() {
		return term.False
	}
	bound = bound.Div(factor)
	if l.Summands[0].Coeff.Sign() < 0 {
		factor, bound = factor.Neg(), bound.Neg()
	}
	for i := range l.Summands {
		l.Summands[i].Coeff = l.Summands[i].Coeff.Quo(factor)
	}
	sum, c := n.intern(term.Linear{Summands: l.Summands}.Term()), term.Const(bound)
	if op == term.OpEq && sum.Op == term.OpMod && sum.Args[1].Val.Sign() > 0 && sum.Args[1].IsConst() {
		return n.congruence(sum, bound)
	}
	build := func(sum *term.Term) *term.Term {
		switch {
		case op == term.OpEq:
			return term.Eq(sum, c)
		case factor.Sign() < 0:
			return term.Le(c, sum)
		}
		return term.Le(sum, c)
	}
	if sum.Op == term.OpIte && sum.Args[1].IsConst() && sum.Args[2].IsConst() {
		return n.Normal(term.Ite(sum.Args[0], build(sum.Args[1]), build(sum.Args[2])))
	}
	return n.intern(build(sum))
}

// congruence returns remainder == value with no constant in the dividend, so that shifted copies share their remainder.
func (n *Normalizer) congruence(remainder *term.Term, value num.Int) *term.Term {
	dividend, modulus := term.Linearize(remainder.Args[0]), remainder.Args[1]
	if value.Sign() < 0 || !value.Less(modulus.Val) {
		return term.False
	}
	if !dividend.Const.IsZero() && !term.IsWrap(remainder) {
		value, dividend.Const = value.Sub(dividend.Const).Mod(modulus.Val), num.Int{}
		remainder = n.Normal(term.Mod(dividend.Term(), modulus))
	}
	return n.intern(term.Eq(remainder, term.Const(value)))
}

func (n *Normalizer) junction(op term.Op, args []*term.Term, operand func(*term.Term) *term.Term) *term.Term {
	decisive := term.Truth(op == term.OpOr)
	var parts []*term.Term
	for _, a := range args {
		switch a = operand(a); {
		case a == decisive:
			return a
		case a.Op == op && len(a.Args) <= maxFlattened:
			parts = append(parts, a.Args...)
		case !a.IsConst():
			parts = append(parts, a)
		}
	}
	seen, distinct := make(map[*term.Term]bool, len(parts)), parts[:0]
	for _, a := range parts {
		if a.Op != term.OpAnd && a.Op != term.OpOr && seen[n.Not(a)] {
			return decisive
		}
		if !seen[a] {
			seen[a], distinct = true, append(distinct, a)
		}
	}
	return n.intern(term.Make(op, distinct...))
}

// Not returns the normal negation of a normal formula.
func (n *Normalizer) Not(t *term.Term) *term.Term {
	if r, ok := n.negation[t]; ok {
		return r
	}
	var r *term.Term
	switch {
	case t.Op == term.OpAnd:
		r = term.Or(term.Map(n.Not, t.Args)...)
	case t.Op == term.OpOr:
		r = term.And(term.Map(n.Not, t.Args)...)
	case t.Op == term.OpIte:
		r = term.Ite(t.Args[0], n.Not(t.Args[1]), n.Not(t.Args[2]))
	case isIff(t):
		r = term.Eq(t.Args[0], n.Not(t.Args[1]))
	case t.Op == term.OpLe && t.Args[1].IsConst():
		r = term.Le(term.Add(t.Args[1], term.Num(1)), t.Args[0])
	case t.Op == term.OpLe:
		r = term.Le(t.Args[1], term.Add(t.Args[0], term.Num(-1)))
	default:
		r = term.Not(t)
	}
	r = n.intern(r)
	n.negation[t], n.negation[r] = r, t
	return r
}

// isConnective reports whether the formula t is a constant or is made of other formulas.
func isConnective(t *term.Term) bool {
	return t.IsConst() || isIff(t) || t.Op == term.OpAnd || t.Op == term.OpOr || t.Op == term.OpNot || t.Op == term.OpIte
}

// Atoms returns the comparisons, Boolean variables and other atomic parts of formulas, without those inside terms of other sorts.
func Atoms(formulas ...*term.Term) []*term.Term {
	var atoms []*term.Term
	seen := map[*term.Term]bool{}
	var visit func(*term.Term)
	visit = func(t *term.Term) {
		if seen[t] {
			return
		}
		seen[t] = true
		if !isConnective(t) {
			atoms = append(atoms, t)
			return
		}
		for _, a := range t.Args {
			visit(a)
		}
	}
	for _, t := range formulas {
		visit(t)
	}
	return atoms
}

// IsLinear reports whether terms lie within linear integer arithmetic.
func IsLinear(terms ...*term.Term) bool {
	return term.Collect((*term.Term).IsNonlinear, terms...) == nil && term.TheoryOf(terms...).Within(term.Integers)
}

// VarSet is a set of variables.
type VarSet map[*term.Term]bool

// SetOf returns vars as a set.
func SetOf(vars []*term.Term) VarSet {
	set := make(VarSet, len(vars))
	for _, v := range vars {
		set[v] = true
	}
	return set
}

// Coverer returns a function that reports whether all variables of a term are in s.
func (s VarSet) Coverer() func(*term.Term) bool {
	memo := map[*term.Term]bool{}
	var covers func(*term.Term) bool
	covers = func(t *term.Term) bool {
		if len(t.Args) == 0 {
			return t.Op != term.OpVar || s[t]
		}
		r, ok := memo[t]
		if !ok {
			r = !slices.ContainsFunc(t.Args, func(a *term.Term) bool { return !covers(a) })
			memo[t] = r
		}
		return r
	}
	return covers
}

// Weaken returns a consequence of formula over the kept variables alone, by dropping the literals that mention others.
func Weaken(formula *term.Term, keep VarSet) *term.Term {
	covers := keep.Coverer()
	if covers(formula) {
		return formula
	}
	return Retain(formula, covers)
}

// Retain returns a consequence of formula, by dropping the literals that are not wanted.
// A junction may be wanted only if all its parts are.
func Retain(formula *term.Term, wanted func(*term.Term) bool) *term.Term {
	n := NewNormalizer()
	return n.Replacer(func(t *term.Term) *term.Term {
		switch {
		case wanted(t):
			return t
		case t.Op == term.OpAnd || t.Op == term.OpOr:
			return nil
		}
		return term.True
	})(n.Normal(formula))
}
