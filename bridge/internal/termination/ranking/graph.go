// Package ranking finds ranking functions for a graph whose edges are convex linear relations.
//
// A ranking gives each node a tuple of linear functions, in the order of kernel.Ranking. That covers both the
// lexicographic functions of Alias, Darte, Feautrier and Gonnord (SAS 2010) and the multiphase
// ones of Leike and Heizmann (TACAS 2014), and each function is found by Farkas' lemma.
package ranking

import (
	"slices"

	"bicorn/logic/implicant"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Node is a set of states over Vars. No edge may raise the rank, and those that leave a Head must lower it.
type Node struct {
	Vars []*term.Term
	Head bool
}

// An Edge leads from the state Before to the state After, for all integers that satisfy its literals.
type Edge struct {
	From, To *Node
	Before   []*term.Term // distinct variables
	After    []*term.Term // linear terms
	literals []constraint
}

type constraint struct {
	term.Linear
	equation bool
}

// NewEdge returns the edge for a satisfiable linear cube. It solves the equations of the cube where
// it can, and rounds the inequalities, which recovers much of what Farkas' lemma misses about integers.
func NewEdge(from, to *Node, before, after []*term.Term, cube implicant.Cube) *Edge {
	e := &Edge{From: from, To: to, Before: before, After: after}
	literals := slices.Clone(cube.Literals)
	for i := range literals {
		if solution := solve(literals[i], before); solution != nil {
			replace := solution.Substituter()
			e.After = term.Map(replace, e.After)
			for j, l := range literals {
				literals[j].Expr = replace(l.Expr)
			}
		}
	}
	var seen term.Set
	for _, l := range literals {
		c := constraint{Rounded(term.Linearize(l.Expr)), l.Equation}
		if _, isNew := seen.Add(c.term()); isNew && len(c.Summands) > 0 {
			e.literals = append(e.literals, c)
		}
	}
	return e
}

// solve returns the value that an equation gives to some variable other than the kept ones.
func solve(l implicant.Literal, kept []*term.Term) term.Binding {
	if !l.Equation {
		return nil
	}
	sum := Rounded(term.Linearize(l.Expr))
	for _, s := range sum.Summands {
		if s.Coeff.Abs().Is(1) && s.Atom.Op == term.OpVar && !slices.Contains(kept, s.Atom) {
			return term.Binding{s.Atom: term.Linearize(term.Sub(s.Atom, term.Mul(term.Const(s.Coeff), sum.Term()))).Term()}
		}
	}
	return nil
}

// Rounded returns a form with coprime coefficients that is at most zero for the same integers as l.
func Rounded(l term.Linear) term.Linear {
	var divisor num.Int
	for _, s := range l.Summands {
		divisor = num.GCD(divisor, s.Coeff)
	}
	if divisor.IsZero() {
		return l
	}
	rounded := term.Linear{Const: l.Const.Neg().Div(divisor).Neg()}
	for _, s := range l.Summands {
		rounded.Summands = append(rounded.Summands, term.Summand{Coeff: s.Coeff.Quo(divisor), Atom: s.Atom})
	}
	return rounded
}

func (c constraint) term() *term.Term {
	if c.equation {
		return c.Compare(term.OpEq)
	}
	return c.Compare(term.OpLe)
}

// Lift returns t over the variables of the edge's source, or nil if it mentions more than the state Before.
func (e *Edge) Lift(t *term.Term) *term.Term {
	if slices.ContainsFunc(term.Vars(t), func(v *term.Term) bool { return !slices.Contains(e.Before, v) }) {
		return nil
	}
	return term.Bind(e.Before, e.From.Vars).Apply(t)
}
