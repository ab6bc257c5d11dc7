// Package chc holds constrained Horn clauses and the evidence about them as plain
// data: systems, models and derivations. It solves nothing.
package chc

import (
	"fmt"
	"slices"
	"strings"

	"bicorn/logic/term"
)

// A Pred is an unknown relation. Its definition in a Model is a term over Params.
type Pred struct {
	Name   string       // unique in its system; any text, which writers quote or replace
	Params []*term.Term // distinct variables
	Note   string       // where it comes from, for comments
}

// An Atom applies a predicate to arbitrary terms of its parameters' sorts.
type Atom struct {
	Pred *Pred
	Args []*term.Term
}

// Of returns def, a term over the predicate's parameters, at the atom's arguments.
func (a Atom) Of(def *term.Term) *term.Term { return term.Bind(a.Pred.Params, a.Args).Apply(def) }

// Map returns the atom with f applied to its arguments.
func (a Atom) Map(f func(*term.Term) *term.Term) Atom { return Atom{a.Pred, term.Map(f, a.Args)} }

func (a Atom) String() string {
	args := make([]string, len(a.Args))
	for i, t := range a.Args {
		args[i] = t.String()
	}
	return a.Pred.Name + "(" + strings.Join(args, ", ") + ")"
}

// A Clause says that, for all values of its variables, Body and Constraint imply Head.
// It never changes once built. Clauses may share variables, but each quantifies them for itself.
type Clause struct {
	Body       []Atom
	Constraint *term.Term
	Head       *Atom  // nil in a query, whose head is false
	Note       string // where it comes from, for comments
}

// IsQuery reports whether the head of c is false.
func (c *Clause) IsQuery() bool { return c.Head == nil }

// Terms returns the arguments of the body, the constraint and the arguments of the head.
func (c *Clause) Terms() []*term.Term {
	var terms []*term.Term
	for _, a := range c.Body {
		terms = append(terms, a.Args...)
	}
	terms = append(terms, c.Constraint)
	if c.Head != nil {
		terms = append(terms, c.Head.Args...)
	}
	return terms
}

// Vars returns the variables of c in the order of their first occurrence.
func (c *Clause) Vars() []*term.Term { return term.Vars(c.Terms()...) }

// Map returns a copy of c with f applied to each of its Terms.
func (c *Clause) Map(f func(*term.Term) *term.Term) *Clause {
	d := &Clause{Body: make([]Atom, len(c.Body)), Note: c.Note}
	for i, a := range c.Body {
		d.Body[i] = a.Map(f)
	}
	d.Constraint = f(c.Constraint)
	if c.Head != nil {
		head := c.Head.Map(f)
		d.Head = &head
	}
	return d
}

// Fresh returns a copy of c over new variables, and the new variable for each old one.
func (c *Clause) Fresh() (*Clause, term.Binding) {
	vars := c.Vars()
	renaming := term.Bind(vars, term.Copies(vars))
	return c.Map(renaming.Substituter()), renaming
}

func (c *Clause) String() string {
	head, body := "false", ""
	if c.Head != nil {
		head = c.Head.String()
	}
	for _, a := range c.Body {
		body += a.String() + ", "
	}
	return fmt.Sprintf("%s :- %s%s.", head, body, c.Constraint)
}

// A System is a set of clauses, any number of which are queries.
type System struct {
	Preds   []*Pred
	Clauses []*Clause
}

// IsLinear reports whether no clause has more than one atom in its body.
func (s *System) IsLinear() bool {
	return !slices.ContainsFunc(s.Clauses, func(c *Clause) bool { return len(c.Body) > 1 })
}

// Theory returns all that the predicates and clauses of s use.
func (s *System) Theory() term.Theory {
	var terms []*term.Term
	for _, p := range s.Preds {
		terms = append(terms, p.Params...)
	}
	for _, c := range s.Clauses {
		terms = append(terms, c.Terms()...)
	}
	return term.TheoryOf(terms...)
}

// ByHead returns the clauses of each predicate, and the queries under nil.
func (s *System) ByHead() map[*Pred][]*Clause {
	index := map[*Pred][]*Clause{}
	for _, c := range s.Clauses {
		var head *Pred
		if c.Head != nil {
			head = c.Head.Pred
		}
		index[head] = append(index[head], c)
	}
	return index
}

// ByBody returns the clauses that use each predicate, once for each use.
func (s *System) ByBody() map[*Pred][]*Clause {
	index := map[*Pred][]*Clause{}
	for _, c := range s.Clauses {
		for _, a := range c.Body {
			index[a.Pred] = append(index[a.Pred], c)
		}
	}
	return index
}

func (s *System) String() string {
	var b strings.Builder
	for _, c := range s.Clauses {
		fmt.Fprintln(&b, c)
	}
	return b.String()
}
