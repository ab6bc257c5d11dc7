package driver

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// errNoClause says that a step follows from no clause.
var errNoClause = errors.New("no clause derives a step of the refutation")

// A Fact is an atom with the facts that it is said to follow from, in any order. Facts form a DAG.
// Each argument is a constant, or a variable that stands for a value yet to be found.
type Fact struct {
	Atom     *chc.Atom // nil for false
	Premises []*Fact
}

// pred returns the predicate of f, or nil for false.
func (f *Fact) pred() *chc.Pred {
	if f.Atom == nil {
		return nil
	}
	return f.Atom.Pred
}

func (f *Fact) String() string {
	if f.Atom == nil {
		return "false"
	}
	return f.Atom.String()
}

// A decider says whether the constraint of c can hold together with condition, and gives values to the variables of c.
type decider func(c *chc.Clause, condition *term.Term) (smt.Result, term.Env)

// derive returns the derivation of root from the clauses of system.
// Solvers rewrite clauses and reorder premises, so each step is matched with a clause by its values alone.
func derive(system *chc.System, root *Fact, decide decider) (*chc.Derivation, error) {
	byHead, done := system.ByHead(), map[*Fact]*chc.Derivation{}
	var failed error
	for _, f := range postorder(root) {
		for _, c := range byHead[f.pred()] {
			if done[f] = step(c, f, done, decide); done[f] != nil {
				break
			}
		}
		if done[f] == nil {
			// The later steps are still tried, because a decider may learn from them.
			done[f], failed = &chc.Derivation{}, cmp.Or(failed, fmt.Errorf("%w: %.200s", errNoClause, f))
		}
	}
	return done[root], failed
}

func postorder(root *Fact) []*Fact {
	var order []*Fact
	const opened, closed = 1, 2
	state := map[*Fact]int{}
	for stack := []*Fact{root}; len(stack) > 0; {
		f := stack[len(stack)-1]
		if state[f] == 0 {
			state[f], stack = opened, append(stack, f.Premises...)
			continue
		}
		if stack = stack[:len(stack)-1]; state[f] == opened {
			state[f], order = closed, append(order, f)
		}
	}
	return order
}

// matches returns the condition under which premise is the atom a.
func matches(a chc.Atom, premise *Fact) *term.Term {
	if premise.pred() != a.Pred {
		return term.False
	}
	return term.AllEq(a.Args, premise.Atom.Args)
}

// condition says that the head of c is f, and that each atom of its body is a premise of f.
func condition(c *chc.Clause, f *Fact) *term.Term {
	all := term.True
	if c.Head != nil {
		all = matches(*c.Head, f)
	}
	for _, a := range c.Body {
		choice := term.False
		for _, premise := range f.Premises {
			choice = term.Or(choice, matches(a, premise))
		}
		all = term.And(all, choice)
	}
	return all
}

// step derives f by c, or returns nil.
func step(c *chc.Clause, f *Fact, done map[*Fact]*chc.Derivation, decide decider) *chc.Derivation {
	linked := condition(c, f)
	if linked == term.False {
		return nil
	}
	result, env := decide(c, linked)
	if result != smt.Sat {
		return nil
	}
	d := &chc.Derivation{Clause: c, Values: term.Bind(c.Vars(), term.Map(env.Literal, c.Vars()))}
	for _, a := range c.Body {
		i := slices.IndexFunc(f.Premises, func(premise *Fact) bool { return done[premise] != nil && env.Holds(matches(a, premise)) })
		if i < 0 {
			return nil
		}
		d.Premises = append(d.Premises, done[f.Premises[i]])
	}
	return d
}
