// Package ltl is linear temporal logic without "next": its syntax, and its translation to Büchi automata.
//
//	G ("request" -> F "grant")
//
// speaks of endless sequences of letters, where a letter says which atoms hold. What an atom means is left to a front end.
// No formula tells a sequence from one in which some letters are repeated.
package ltl

import (
	"bicorn/internal/source"
	"bicorn/logic/term"
)

// An Op is the operator at the root of a formula, as it is written.
type Op string

// The operators.
const (
	Now        Op = "" // a condition on the first letter
	Not        Op = "!"
	Always     Op = "G"
	Eventually Op = "F"
	Until      Op = "U"
	Release    Op = "R"
	And        Op = "&&"
	Or         Op = "||"
	Implies    Op = "->"
)

// A Formula is a tree. A prefix operator has only the operand Y.
type Formula struct {
	Op   Op
	X, Y *Formula
	// Cond is the condition of a Now, over the Var of each atom.
	Cond *term.Term
	Text string // as it is written
}

// A Spec is a formula as a user has stated it.
type Spec struct {
	*Formula
	Span  source.Span
	Atoms []Atom // each text once
}

// An Atom is the text between two double quotes.
type Atom struct {
	Text string
	Pos  source.Pos // of its first character
	Var  *term.Term // Boolean; its Index is that in Spec.Atoms
}

// SideEffect is the message for an atom that has one.
const SideEffect = "an atom must have no side effect, and so no call or assignment"

// NotGlobal returns the message for an atom that names a local of a function.
func NotGlobal(name, function string) string {
	return name + " is a local of " + function + ", and an atom may name only globals"
}

// Reject returns the error for a fault in an atom, at the character that follows so many others.
func (s *Spec) Reject(a Atom, skipped int, message string) error {
	text := []rune(a.Text)
	return &source.Error{File: s.Span.File, Pos: a.Pos.After(string(text[:min(max(skipped, 0), len(text))])), Message: message}
}

// Constantly returns the condition on a letter under which f holds of that letter, repeated for ever.
func (f *Formula) Constantly() *term.Term {
	switch f.Op {
	case Now:
		return f.Cond
	case Not:
		return term.Not(f.Y.Constantly())
	case And:
		return term.And(f.X.Constantly(), f.Y.Constantly())
	case Or:
		return term.Or(f.X.Constantly(), f.Y.Constantly())
	case Implies:
		return term.Implies(f.X.Constantly(), f.Y.Constantly())
	}
	return f.Y.Constantly()
}

// With returns f with a truth value in place of one of its parts.
func (f *Formula) With(part *Formula, truth bool) *Formula {
	switch f {
	case nil:
		return nil
	case part:
		return &Formula{Cond: term.Truth(truth)}
	}
	return &Formula{Op: f.Op, X: f.X.With(part, truth), Y: f.Y.With(part, truth), Cond: f.Cond}
}

// spelling returns a text for a formula in normal form, whose operands have theirs.
func (f *Formula) spelling() string {
	switch {
	case f.Op == Now:
		text := term.Format(f.Cond, func(atom *term.Term) string { return `"` + atom.Name + `"` })
		if len(f.Cond.Args) > 1 {
			return "(" + text + ")"
		}
		return text
	case f.Op == Until && f.X.Cond == term.True:
		return "F " + f.Y.Text
	case f.Op == Release && f.X.Cond == term.False:
		return "G " + f.Y.Text
	}
	return "(" + f.X.Text + " " + string(f.Op) + " " + f.Y.Text + ")"
}
