package cfg

import (
	"bicorn/internal/source"
	"bicorn/logic/term"
)

// A GuardKind says what a guard protects, spelled as reports print it.
type GuardKind string

// The kinds of guard. All but Assumed exclude undefined behaviour.
const (
	NoOverflow    GuardKind = "overflow"
	NonzeroDiv    GuardKind = "division"
	ShiftAmount   GuardKind = "shift"
	HasResult     GuardKind = "return"
	NotReached    GuardKind = "unreachable"
	Accessible    GuardKind = "access"
	Freeable      GuardKind = "free"
	Comparable    GuardKind = "pointers"
	Representable GuardKind = "conversion"
	Permitted     GuardKind = "undefined"
	Assumed       GuardKind = "assumption" // written by the user
)

// A Guard is a condition that is assumed and that no check of the property tests. A run that finds
// it false at Node ends there, so that a proof says nothing of what would follow.
type Guard struct {
	Kind GuardKind
	Node *Node
	Pos  source.Pos
	Text string // the operation or the condition, in source syntax
	// Cond must hold if When does, which is the condition under which the operation is evaluated.
	When, Cond *term.Term
	Subject    *Mem // as in a Check
	// Broken and Kept are set in a variant of the graph: see [Guard.Checks].
	Broken, Kept *Check
}

// Checks returns one check that fails where a run breaks g, and one that fails where a run keeps it.
// The operation is undefined whenever it is reached exactly if the second holds.
func (g *Guard) Checks() (broken, kept *Check) {
	check := func(cond *term.Term) *Check {
		return &Check{Kind: OfGuard, Node: g.Node, Pos: g.Pos, Cond: cond, Text: g.Breach(), Subject: g.Subject}
	}
	return check(term.Implies(g.When, g.Cond)), check(term.Not(term.And(g.When, g.Cond)))
}

// Behind returns the checks to which a path leads from g, within its procedure and those that it calls.
func (g *Guard) Behind() (checks []*Check) {
	seen := map[*Node]bool{g.Node: true}
	reach := func(queue []*Node, n *Node) []*Node {
		if !seen[n] {
			seen[n], queue, checks = true, append(queue, n), append(checks, n.Checks...)
		}
		return queue
	}
	for queue := []*Node{g.Node}; len(queue) > 0; queue = queue[1:] {
		for _, e := range queue[0].Out {
			if queue = reach(queue, e.To); e.Callee != nil {
				queue = reach(queue, e.Callee.Entry)
			}
		}
	}
	return checks
}

// Breach says what is the case in a run that breaks g.
func (g *Guard) Breach() string { return g.Text + breaches[g.Kind] }

var breaches = map[GuardKind]string{
	NoOverflow: " overflows", NonzeroDiv: " has a zero divisor", ShiftAmount: " shifts by an amount out of range",
	HasResult: " returns no value, and its result is used", NotReached: " is reached", Assumed: " is false",
	Accessible: " is an invalid access", Freeable: " frees what is no live block", Comparable: " relates pointers into two objects",
	Representable: " does not fit the integer type", Permitted: " is undefined",
}

// Assumption says what is taken for granted.
func (g *Guard) Assumption() string {
	return g.Text + map[GuardKind]string{
		NoOverflow: " does not overflow", NonzeroDiv: " has no zero divisor", ShiftAmount: " shifts by an amount in range",
		HasResult: " returns a value", NotReached: " is not reached",
		Accessible: " is a valid access", Freeable: " frees a live block", Comparable: " relates pointers into one object",
		Representable: " fits the integer type", Permitted: " is defined",
	}[g.Kind]
}

// A Variant is another graph of the same source, in which the checks of each guard stand at its node.
// Its Property is "", so that they are decided like any others.
type Variant uint8

// The variants.
const (
	// Observed has the runs of the graph itself, step for step.
	Observed Variant = iota + 1
	// Lifted lets a run go on past a broken guard, with arithmetic that wraps.
	// Each check of the graph itself is false in it, so that a run which fails one has reached it.
	Lifted
	// Unbounded lets signed arithmetic go on beyond its type, and keeps all other guards.
	Unbounded
)
