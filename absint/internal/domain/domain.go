// Package domain says what an analysis must offer, and lets several cooperate in one solve.
//
// A domain knows variables and terms, and no edges, calls or contexts: those are
// built once from its operations. Variables are integer terms with distinct,
// small Index fields.
package domain

import (
	"bicorn/frontend/cfg"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A State stands for a set of valuations of all variables: exactly those that satisfy
// its Formula. States are immutable. The empty set is nil, which an operation
// may return and is never given.
type State any

// A Domain computes with states. Each result contains every valuation that the exact
// operation gives. Nothing has to be monotone or best. Terms may hold any operator,
// also one for which [term.Term.IsConversion] holds, and can be DAGs; of a non-linear operation a domain may use only bounds, signs and
// residues, because certificates know no more.
type Domain interface {
	// Top returns the state that says nothing.
	Top() State
	// Leq reports true only if a is contained in b. It must see that a state is below
	// itself, and below its Join or Widen with any other.
	Leq(a, b State) bool
	Join(a, b State) State
	Meet(a, b State) State
	// Widen returns a state above both arguments, which need not be ordered. Repeated, it becomes stable.
	Widen(prev, next State, w Widening) State
	// Narrow returns a state between next and prev, where next is below prev.
	// Solvers bound the number of narrowings, so it may simply return next.
	Narrow(prev, next State, w Widening) State

	// Assign gives v the value of the integer e, which may mention v.
	Assign(s State, v, e *term.Term, o Oracle) State
	// Assume keeps the valuations that satisfy the Boolean cond.
	Assume(s State, cond *term.Term, o Oracle) State
	// Forget lets vars have any values: it is havoc, and the projection onto all others.
	Forget(s State, vars []*term.Term) State
	// Project forgets all but vars.
	Project(s State, vars []*term.Term) State
	// Rename says of each to[i] what s says of from[i]. s mentions no variable outside from,
	// and the two lists are disjoint.
	Rename(s State, from, to []*term.Term) State

	// Facts returns what s knows of the value of the integer e.
	Facts(s State, e *term.Term) intset.Set
	// Formula returns s as a quantifier-free formula. s mentions no variable outside vars.
	Formula(s State, vars []*term.Term) *term.Term
	// Describe returns s for a reader: the values of vars, or a relational domain's whole relation.
	Describe(s State, vars []*term.Term) string
}

// A Valuer is a Domain that describes each variable on its own, as every one that is not relational must.
type Valuer interface {
	Value(s State, v *term.Term) string
}

// An Oracle speaks of the state before a step, for all the analyses of a solve together.
type Oracle interface {
	// Facts returns what is known of the value of the integer e.
	Facts(e *term.Term) intset.Set
	// Scope returns the variables that still matter after the step, if they are known.
	Scope() []*term.Term
}

// Alone is the oracle that knows nothing.
type Alone struct{}

// Facts returns no facts.
func (Alone) Facts(*term.Term) intset.Set { return intset.Set{} }

// Scope returns no variables.
func (Alone) Scope() []*term.Term { return nil }

// A Widening tells where and how often a solver has extrapolated.
type Widening struct {
	// At is the node whose state it is; nil for clauses and flow-insensitive globals.
	At *cfg.Node
	// Round counts the earlier widenings of this unknown.
	Round int
	// Thresholds, unless nil, returns in ascending order the bounds to try for a variable before infinity.
	Thresholds func(v *term.Term) []num.Int
}

// A Setting is what a domain may know of the problem before solving starts.
type Setting struct {
	// Program is nil when clauses are solved.
	Program *cfg.Program
	// Original, if set, returns the variable of Program for which a temporary or an entry copy stands, and any other as it is.
	Original func(v *term.Term) *term.Term
	// Refinement applies to reduced products of values.
	Refinement Refinement
}

// A Refinement is how many rounds of reduction follow each operation of a reduced product.
type Refinement uint8

// The refinements.
const (
	RefineToFixpoint Refinement = iota
	RefineOnce
	RefineNever
)

// An Analysis is a domain under the name that users select it by.
type Analysis struct {
	Name string
	// Relational makes the equations forget each variable as soon as it leaves the signature,
	// since what a state says of it could reach the others. Other domains keep it, for display.
	Relational bool
	New        func(*Setting) Domain
}
