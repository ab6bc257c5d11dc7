package chc

import (
	"slices"

	"bicorn/logic/term"
)

// A Derivation proves one fact; a refutation is the derivation of a query. Derivations
// form a DAG, and may be millions of steps deep. A node has one of three forms:
//
//   - a step, which applies Clause to Premises;
//   - a segment, which repeats a derivation (Repeat is set);
//   - the hole in the body of a segment (Hole is set).
type Derivation struct {
	Clause *Clause
	// Values gives every variable of Clause its value: a constant or, in the
	// body of a segment, a term over the indices of the segments around it.
	Values   term.Binding
	Premises []*Derivation // one for each atom of Clause.Body, in that order

	Repeat *Repeat
	Hole   *Repeat
}

// A Repeat stands for Count rounds of a loop, with its states in closed form. It derives State at Index = Count.
type Repeat struct {
	Index *term.Term  // an integer variable
	Count *term.Term  // not negative; a constant, or a term over the indices of enclosing segments
	State Atom        // the fact after Index rounds
	Start *Derivation // derives State at Index = 0
	// Body derives State at Index + 1, for each 0 <= Index < Count. Its holes stand for State at Index.
	Body *Derivation
}

// Fact returns what d derives, or nil if that is false.
func (d *Derivation) Fact() *Atom {
	var fact Atom
	switch {
	case d.Hole != nil:
		fact = d.Hole.State
	case d.Repeat != nil:
		fact = d.Repeat.StateAt(d.Repeat.Count)
	case d.Clause.IsQuery():
		return nil
	default:
		fact = d.Clause.Head.Map(d.Values.Substituter())
	}
	return &fact
}

// Nodes returns d and all that it rests on, each after its premises, or after the start and the body of its segment.
func (d *Derivation) Nodes() []*Derivation {
	const opened, closed = 1, 2
	var order []*Derivation
	state := map[*Derivation]int{}
	for stack := []*Derivation{d}; len(stack) > 0; {
		top := stack[len(stack)-1]
		if state[top] == 0 {
			state[top] = opened
			if r := top.Repeat; r != nil {
				stack = append(stack, r.Body, r.Start)
			}
			for _, premise := range slices.Backward(top.Premises) {
				stack = append(stack, premise)
			}
			continue
		}
		if stack = stack[:len(stack)-1]; state[top] == opened {
			state[top], order = closed, append(order, top)
		}
	}
	return order
}

// StateAt returns the fact after the given number of rounds.
func (r *Repeat) StateAt(rounds *term.Term) Atom {
	return r.State.Map(term.Binding{r.Index: rounds}.Substituter())
}
