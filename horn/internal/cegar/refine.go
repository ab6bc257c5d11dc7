package cegar

import (
	"cmp"
	"errors"
	"slices"

	"bicorn/horn/internal/driver"
	"bicorn/horn/internal/logic"
	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// maxTree bounds the nodes of an inference tree, which can be exponential in the number of facts.
const maxTree = 2000

// A node is one use of a fact in an inference tree, over variables of its own.
type node struct {
	head     chc.Atom   // over new variables; zero at the root
	step     *term.Term // relates head to the heads of the children
	whole    *term.Term // step, and the steps below
	children []*node
}

// unfold returns the tree of f, unless it has more nodes than budget.
func unfold(f *fact, budget *int) *node {
	if *budget--; *budget < 0 {
		return nil
	}
	c, _ := f.clause.Fresh()
	n := &node{step: c.Constraint, whole: term.True}
	if c.Head != nil {
		n.head = chc.Atom{Pred: c.Head.Pred, Args: term.Copies(c.Head.Pred.Params)}
		n.step = term.And(n.step, term.AllEq(n.head.Args, c.Head.Args))
	}
	for i, premise := range f.premises {
		child := unfold(premise, budget)
		if child == nil {
			return nil
		}
		n.children, n.whole = append(n.children, child), term.And(n.whole, child.whole)
		n.step = term.And(n.step, term.AllEq(c.Body[i].Args, child.head.Args))
	}
	n.whole = term.And(n.step, n.whole)
	return n
}

// refine returns the ground facts of the inference of failure, or else adds predicates that rule it out.
func (a *abstraction) refine(s *smt.Solver, failure *fact) (*driver.Fact, error) {
	budget := maxTree
	root := unfold(failure, &budget)
	if root == nil {
		return nil, errors.New("an inference tree grew too large")
	}
	switch result, env := s.Solve(root.whole, term.Vars(root.whole)...); result {
	case smt.Sat:
		return root.ground(env), nil
	case smt.Unknown:
		return nil, cmp.Or(s.Err(), errUndecided)
	}
	progress, err := a.separate(s, root, term.False)
	if err == nil && !progress {
		err = errors.New("refinement found no new predicate")
	}
	return nil, err
}

func (n *node) ground(env term.Env) *driver.Fact {
	f := &driver.Fact{}
	if n.head.Pred != nil {
		atom := n.head.Map(func(v *term.Term) *term.Term { return env.Literal(v) })
		f.Atom = &atom
	}
	for _, child := range n.children {
		f.Premises = append(f.Premises, child.ground(env))
	}
	return f
}

// separate takes predicates from a tree interpolant below n, whose subtree implies goal. It works from the
// query down: each child must avoid the states that would break goal, given its siblings.
func (a *abstraction) separate(s *smt.Solver, n *node, goal *term.Term) (progress bool, err error) {
	known := make([]*term.Term, len(n.children))
	for i, child := range n.children {
		known[i] = child.whole
	}
	for i, child := range n.children {
		breaks := term.And(slices.Concat([]*term.Term{n.step, term.Not(goal)}, known[:i], known[i+1:])...)
		bad, err := logic.Interpolate(s, breaks, child.whole, child.head.Args)
		if err != nil {
			return false, err
		}
		if known[i] = term.Not(bad); bad == term.False {
			continue
		}
		rename := term.Bind(child.head.Args, child.head.Pred.Params).Substituter()
		for _, cube := range term.Disjuncts(bad) {
			progress = a.add(child.head.Pred, term.Not(rename(cube))) || progress
		}
		below, err := a.separate(s, child, known[i])
		if progress = progress || below; err != nil {
			return false, err
		}
	}
	return progress, nil
}
