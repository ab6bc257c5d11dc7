package logic

import (
	"cmp"
	"slices"

	"bicorn/logic/intset"
	"bicorn/logic/term"
)

// maxRounds bounds the rounds of Eliminate, each of which takes linear time.
const maxRounds = 24

// Eliminate simplifies formula and substitutes away the variables that it defines, except the kept ones.
// Of those it only spreads constant values. It returns the rest of the formula and a term for each replaced
// variable, such that formula is equivalent to rest together with these equations. A kept variable's is part of rest.
func (n *Normalizer) Eliminate(formula *term.Term, keep VarSet) (rest *term.Term, values term.Binding) {
	rest, values = n.Normal(formula), term.Binding{}
	var pinned []*term.Term
	for range maxRounds {
		before := rest
		conjuncts := conjunctsOf(rest)
		defined, order := definitions(n, conjuncts, keep)
		if len(defined) > 0 {
			substitute := n.resolver(defined)
			for _, v := range order {
				substitute(v)
			}
			for v, t := range values {
				values[v] = substitute(t)
			}
			for _, v := range order {
				if t := substitute(v); t != v {
					values[v] = t
					if keep[v] {
						pinned = append(pinned, term.Eq(v, t))
					}
				}
			}
			conjuncts = conjunctsOf(n.junction(term.OpAnd, conjuncts, substitute))
		}
		if rest = n.propagate(conjuncts); rest == before {
			break
		}
	}
	return n.junction(term.OpAnd, append(pinned, conjunctsOf(rest)...), n.Normal), values
}

// conjunctsOf returns the distinct conjuncts of a normal formula.
func conjunctsOf(t *term.Term) []*term.Term {
	var found []*term.Term
	seen := map[*term.Term]bool{term.True: true}
	var split func(*term.Term)
	split = func(t *term.Term) {
		if seen[t] {
			return
		}
		seen[t] = true
		if t.Op != term.OpAnd {
			found = append(found, t)
			return
		}
		for _, a := range t.Args {
			split(a)
		}
	}
	split(t)
	return found
}

// definitions solves conjuncts for distinct variables, which it also returns in order. The solutions may be circular.
func definitions(n *Normalizer, conjuncts []*term.Term, keep VarSet) (term.Binding, []*term.Term) {
	defined := term.Binding{}
	var order []*term.Term
	define := func(v, t *term.Term) bool {
		if v.Op == term.OpNot {
			v, t = v.Args[0], n.Not(t)
		}
		if v.Op != term.OpVar || defined[v] != nil || keep[v] && !t.IsConst() {
			return false
		}
		defined[v], order = t, append(order, v)
		return true
	}
	for _, c := range conjuncts {
		switch {
		case c.Op == term.OpEq && c.IsComparison():
			solveEquation(c, define)
		case isWordEquation(c):
			solveWordEquation(c, define)
		case c.Op == term.OpEq:
			_ = define(c.Args[0], c.Args[1]) || define(c.Args[1], c.Args[0])
		case c.Op == term.OpIs && c.Args[0].Op == term.OpVar && len(c.Constructor().Fields) == 0:
			define(c.Args[0], c.Args[0].Sort.Datatype().Construct(int(c.Index)))
		default:
			define(c, term.True)
		}
	}
	return defined, order
}

// solveEquation offers the equation solved for each variable of coefficient 1 or -1, until define takes one.
func solveEquation(equation *term.Term, define func(v, t *term.Term) bool) {
	difference := term.Sub(equation.Args[0], equation.Args[1])
	l := term.Linearize(difference)
	for _, s := range slices.Backward(l.Summands) {
		if s.Atom.Op != term.OpVar || !s.Coeff.Abs().Is(1) {
			continue
		}
		if len(l.Summands) == 1 {
			define(s.Atom, term.Const(l.Const.Mul(s.Coeff).Neg()))
			return
		}
		// The variable cancels out once this is normalised.
		if define(s.Atom, term.Sub(s.Atom, term.Mul(term.Const(s.Coeff), difference))) {
			return
		}
	}
}

// resolver returns the substitution of the definitions into each other. A variable that is met
// within its own definition stays as it is.
func (n *Normalizer) resolver(defined term.Binding) func(*term.Term) *term.Term {
	open, circular := VarSet{}, VarSet{}
	var substitute func(*term.Term) *term.Term
	substitute = n.Replacer(func(v *term.Term) *term.Term {
		definition := defined[v]
		if definition == nil {
			return nil
		}
		if open[v] {
			circular[v] = true
			return n.intern(v)
		}
		open[v] = true
		if t := substitute(n.Normal(definition)); !circular[v] {
			return t
		}
		return n.intern(v)
	})
	return substitute
}

// spanOf returns the sum that a normal comparison bounds, or nil, and the values that it leaves to that sum.
func spanOf(t *term.Term) (*term.Term, intset.Set) {
	switch {
	case !t.IsComparison():
		return nil, intset.Set{}
	case t.Op == term.OpEq:
		return t.Args[0], intset.Exactly(t.Args[1].Val)
	case t.Args[1].IsConst():
		return t.Args[0], intset.AtMost(t.Args[1].Val)
	}
	return t.Args[1], intset.AtLeast(t.Args[0].Val)
}

// propagate merges the bounds on each sum, and simplifies the parts of each conjunct by the others.
// That is not circular: a conjunct only decides terms that are deeper than its own parts.
func (n *Normalizer) propagate(conjuncts []*term.Term) *term.Term {
	truth, spans := map[*term.Term]*term.Term{}, map[*term.Term]intset.Set{}
	for _, c := range conjuncts {
		if truth[c] == term.False {
			return term.False
		}
		if sum, s := spanOf(c); sum != nil {
			if spans[sum] = spans[sum].Meet(s); spans[sum].IsEmpty() {
				return term.False
			}
		} else {
			truth[c], truth[n.Not(c)] = term.True, term.False
		}
	}
	byBounds := func(t *term.Term) *term.Term {
		sum, s := spanOf(t)
		switch known, ok := spans[sum]; {
		case ok && known.Meet(s).IsEmpty():
			return term.False
		case ok && known.Leq(s):
			return term.True
		}
		return nil
	}
	part := n.Replacer(func(t *term.Term) *term.Term { return cmp.Or(byBounds(t), truth[t]) })
	return n.junction(term.OpAnd, conjuncts, func(c *term.Term) *term.Term {
		if c.Op == term.OpNot {
			if decided := byBounds(c.Args[0]); decided != nil {
				return term.Not(decided)
			}
			return n.Not(n.rebuild(c.Args[0], part))
		}
		if sum, _ := spanOf(c); sum != nil {
			return n.Normal(spans[sum].Formula(part(sum)))
		}
		return n.rebuild(c, part)
	})
}
