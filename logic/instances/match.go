// Package instances guesses the terms at which a quantifier should be instantiated. Any instance is sound,
// so a bad guess costs a proof and never makes one.
package instances

import (
	"slices"

	"bicorn/logic/term"
)

// maxTuples bounds the matches of one quantifier, which multiply with each of its variables.
const maxTuples = 200

// A Matcher instantiates quantifiers so that they read arrays where some formulas do,
// as for the array property fragment (Bradley, Manna and Sipma, VMCAI 2006).
type Matcher struct {
	parent  map[*term.Term]*term.Term // a forest, in which a tree holds the arrays that may share elements
	indices map[*term.Term]*term.Set  // by the root of such a tree
	named   map[string][]*term.Term
}

// NewMatcher returns the matcher for some formulas or terms.
func NewMatcher(formulas ...*term.Term) *Matcher {
	m := &Matcher{parent: map[*term.Term]*term.Term{}, indices: map[*term.Term]*term.Set{}, named: map[string][]*term.Term{}}
	term.Walk(func(t *term.Term) {
		switch {
		case t.Op == term.OpVar:
			m.named[t.Name] = append(m.named[t.Name], t)
		case t.Op == term.OpEq && IsArray(t.Args[0]):
			m.unite(t.Args[0], t.Args[1])
		case IsArray(t):
			for _, a := range t.Args {
				m.unite(t, a)
			}
		}
	}, formulas...)
	for _, access := range term.Collect(IsAccess, formulas...) {
		family := m.family(access.Args[0])
		if m.indices[family] == nil {
			m.indices[family] = &term.Set{}
		}
		m.indices[family].Add(access.Args[1])
	}
	return m
}

// IsArray reports whether t is an array.
func IsArray(t *term.Term) bool {
	_, _, ok := t.Sort.Array()
	return ok
}

// IsAccess reports whether t reads or writes an element. Its first operands are then the array and the index.
func IsAccess(t *term.Term) bool { return t.Op == term.OpSelect || t.Op == term.OpStore }

func (m *Matcher) unite(a, b *term.Term) {
	if IsArray(b) && m.family(a) != m.family(b) {
		m.parent[m.family(a)] = m.family(b)
	}
}

func (m *Matcher) family(array *term.Term) *term.Term {
	switch {
	case m.parent[array] != nil:
		m.parent[array] = m.family(m.parent[array])
		return m.parent[array]
	case IsAccess(array):
		return m.family(array.Args[0])
	}
	return array
}

// Tuples returns values for the variables of forall. Each makes it read an array at an index of the formulas,
// or is a variable of theirs with the same name, as a witness has. If those are too many, it returns only the latter.
func (m *Matcher) Tuples(forall *term.Term) [][]*term.Term {
	bound := term.Copies(forall.Bound())
	accesses := term.Collect(IsAccess, forall.Instance(bound...))
	var namesakes, matches [][]*term.Term
	for _, v := range bound {
		var found term.Set
		for _, u := range m.named[v.Name] {
			if u.Sort == v.Sort {
				found.Add(u)
			}
		}
		namesakes = append(namesakes, slices.Clone(found.Terms))
		for _, access := range accesses {
			if indices := m.indices[m.family(access.Args[0])]; indices != nil {
				for _, index := range indices.Terms {
					if value := solve(v, bound, access.Args[1], index); value != nil {
						found.Add(value)
					}
				}
			}
		}
		matches = append(matches, found.Terms)
	}
	if all := product(matches); all != nil {
		return all
	}
	return product(namesakes)
}

func product(options [][]*term.Term) [][]*term.Term {
	tuples := [][]*term.Term{nil}
	for _, values := range options {
		if len(tuples)*len(values) > maxTuples {
			return nil
		}
		var longer [][]*term.Term
		for _, value := range values {
			for _, tuple := range tuples {
				longer = append(longer, append(slices.Clip(tuple), value))
			}
		}
		tuples = longer
	}
	return tuples
}

// solve returns the term for v, without bound variables and without a division, that makes pattern equal index, or nil.
func solve(v *term.Term, bound []*term.Term, pattern, index *term.Term) *term.Term {
	if pattern == v && index.Sort == v.Sort {
		return index
	}
	if v.Sort != term.Int || pattern.Sort != term.Int || index.Sort != term.Int {
		return nil
	}
	value, exact := root(v, term.Sub(pattern, index))
	if !exact || mentions(value, bound) {
		return nil
	}
	return value
}

func mentions(t *term.Term, vars []*term.Term) bool {
	return slices.ContainsFunc(term.Vars(t), func(u *term.Term) bool { return slices.Contains(vars, u) })
}

// root returns where the linear function f of v is zero, and whether that needs no rounding. It is nil if f is constant.
func root(v, f *term.Term) (value *term.Term, exact bool) {
	l := term.Linearize(f)
	slope := l.Coeff(v).Neg()
	if slope.IsZero() {
		return nil, false
	}
	l.Summands = slices.DeleteFunc(l.Summands, func(s term.Summand) bool { return s.Atom == v })
	if !l.Const.Mod(slope).IsZero() || slices.ContainsFunc(l.Summands, func(s term.Summand) bool { return !s.Coeff.Mod(slope).IsZero() }) {
		return term.Div(l.Term(), term.Const(slope)), false
	}
	for i := range l.Summands {
		l.Summands[i].Coeff = l.Summands[i].Coeff.Quo(slope)
	}
	l.Const = l.Const.Quo(slope)
	return l.Term(), true
}

// Weaken returns a formula without quantifiers that is satisfiable wherever the given one is. Each quantifier becomes
// a new variable, which implies its matches in formula and in the further terms.
func Weaken(formula *term.Term, further ...*term.Term) *term.Term {
	isForall := func(t *term.Term) bool { return t.Op == term.OpForall }
	foralls := term.Collect(isForall, formula)
	if foralls == nil {
		return formula
	}
	m, parts := NewMatcher(append(further, formula)...), []*term.Term{formula}
	for _, forall := range foralls {
		for _, tuple := range m.Tuples(forall) {
			parts = append(parts, term.Implies(forall, forall.Instance(tuple...)))
		}
	}
	return term.Rewriter(func(t *term.Term) *term.Term {
		if isForall(t) {
			return term.NewVar("all", term.Bool)
		}
		return t
	})(term.And(parts...))
}
