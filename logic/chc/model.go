package chc

import (
	"maps"
	"slices"

	"bicorn/logic/term"
)

// A Model defines predicates by formulas over their Params.
// A predicate that it leaves out is true.
type Model map[*Pred]*term.Term

// Def returns the definition of p.
func (m Model) Def(p *Pred) *term.Term {
	if def, ok := m[p]; ok {
		return def
	}
	return term.True
}

// At returns what m says of the atom's arguments.
func (m Model) At(a Atom) *term.Term { return a.Of(m.Def(a.Pred)) }

// And returns the conjunction of two models. If both satisfy a clause, so does the result.
func (m Model) And(other Model) Model {
	both := make(Model, len(m))
	maps.Copy(both, m)
	for p, def := range other {
		both[p] = term.And(m.Def(p), def)
	}
	return both
}

// QuantifierFree returns m without the conjuncts that have a quantifier.
func (m Model) QuantifierFree() Model {
	isQuantified := func(t *term.Term) bool { return term.TheoryOf(t).Has(term.Quantifiers) }
	weaker := maps.Clone(m)
	for p, def := range m {
		if isQuantified(def) {
			weaker[p] = term.And(slices.DeleteFunc(term.Conjuncts(def), isQuantified)...)
		}
	}
	return weaker
}

// Premise returns the constraint of c together with what m says of its body.
func (m Model) Premise(c *Clause) *term.Term {
	parts := make([]*term.Term, 0, len(c.Body)+1)
	for _, a := range c.Body {
		parts = append(parts, m.At(a))
	}
	return term.And(append(parts, c.Constraint)...)
}

// Violation returns a formula that is unsatisfiable exactly if m satisfies c.
func (m Model) Violation(c *Clause) *term.Term {
	if c.Head == nil {
		return m.Premise(c)
	}
	return term.And(m.Premise(c), term.Not(m.At(*c.Head)))
}

// Strengthen returns system with what m says of each body added to its constraint. If m satisfies the
// rules of system, the result derives the same facts, and a model of it, And m, is a model of system.
func (m Model) Strengthen(system *System) *System {
	strong := &System{Preds: system.Preds, Clauses: make([]*Clause, len(system.Clauses))}
	for i, c := range system.Clauses {
		strong.Clauses[i] = &Clause{Body: c.Body, Constraint: m.Premise(c), Head: c.Head, Note: c.Note}
	}
	return strong
}
