package cases

// This file searches the cases of a formula as DPLL does, with an abstract state for the theory.
// An equality that can be solved for a local variable is substituted and never reaches the
// state, so a transition relation costs no more dimensions than the assignments behind it.

import (
	"slices"

	"bicorn/absint/internal/facts"
	"bicorn/logic/intset"
	"bicorn/logic/linear"
	"bicorn/logic/term"
)

// A Region is an immutable abstract state over numbered variables. Its zero value
// is empty, and is passed to Meet and Join only.
type Region[S any] interface {
	comparable
	Meet(constraints ...linear.Constraint) S
	Join(other S) S
	Forget(drop func(v int) bool) S
	Range(e linear.Expr) intset.Set
}

// A Case is some of the solutions of a problem, and its outputs for them.
type Case[S any] struct {
	State   S
	Outputs []linear.Expr
}

// Options bound and watch a search.
type Options struct {
	// Branches is how many alternatives are tried one by one. If a problem needs more, the
	// search starts again and merges: it joins the alternatives of each disjunction at once.
	Branches int
	// Merges is how many alternatives are joined, after which the remaining disjunctions are ignored.
	Merges int
	// Trial makes a search that runs out of Branches return the cases so far, which may not cover all solutions.
	Trial bool
	// Spend, if not nil, is told of each step. If it returns false, the rest of the formula is ignored.
	Spend func() bool
	// Known, if not nil, gives facts about the terms that are not linear.
	Known func(*term.Term) intset.Set
	// Tested, if not nil, is told of each constraint that reaches the state.
	Tested func(linear.Constraint)
}

// Split returns cases that cover the solutions of p within the non-empty start, and whether it had to merge.
func Split[S Region[S]](p *Problem, start S, o Options) (found []Case[S], merged bool) {
	for merges := o.Branches == 0; ; merges = true {
		s := search[S]{Problem: p, Options: o, merges: merges, holds: make([]bool, p.nodes), locals: make([]local, p.next-p.first)}
		s.explore(branch[S]{state: start}, p.root)
		if s.Branches >= 0 || o.Trial {
			return s.found, merges
		}
	}
}

type search[S Region[S]] struct {
	*Problem
	Options
	holds  []bool // by formula: it has been assumed on this branch
	locals []local
	trail  []int // what to undo: a formula's id, or the complement of a position in locals
	nested int   // how many joins are under way
	merges bool
	found  []Case[S]

	epoch    int
	verdicts []verdict
}

type local struct {
	used  bool // the state may speak of it
	rank  int  // if positive it equals value, whose solved variables all have a higher rank
	value linear.Expr
}

// A branch is a state and what remains to be applied to it.
type branch[S any] struct {
	state   S
	choices []*formula // disjunctions
	delayed []*formula // operations, and constraints on variables that may yet be solved for
}

func isEmpty[S comparable](state S) bool {
	var empty S
	return state == empty
}

func (s *search[S]) exhausted() bool {
	return s.Spend != nil && !s.Spend() || s.merges && s.Merges <= 0
}

// explore adds the cases of b under f to found.
func (s *search[S]) explore(b branch[S], f *formula) {
	defer s.undo(len(s.trail))
	if s.assume(&b, f); !s.settle(&b) {
		return
	}
	if !s.ordered {
		b.choices = slices.DeleteFunc(b.choices, isIdle)
	}
	if len(b.choices) > 0 {
		for _, a := range b.choices[0].args {
			if s.judge(b.state, a) == fails {
				continue
			}
			if s.Branches--; s.Branches < 0 {
				return
			}
			s.explore(branch[S]{b.state, slices.Clone(b.choices[1:]), slices.Clip(b.delayed)}, a)
			s.epoch++
		}
	} else if state := s.finish(b); !isEmpty(state) {
		c := Case[S]{state, make([]linear.Expr, len(s.outputs))}
		for i, e := range s.outputs {
			c.Outputs[i] = s.resolve(e)
		}
		s.found = append(s.found, c)
	}
}

// isIdle reports whether f tells nothing to a state without bounds, as long as its alternatives are open.
func isIdle(f *formula) bool {
	isBound := func(f *formula) bool { return f.kind == atom && f.constraint.Inequality }
	return !slices.ContainsFunc(f.args, func(a *formula) bool { return !isBound(a) })
}

// settle applies each disjunction that has one alternative left and, if the search merges,
// all others too. It reports whether the state has survived.
func (s *search[S]) settle(b *branch[S]) bool {
	for !isEmpty(b.state) {
		if len(b.choices) == 0 || s.exhausted() {
			b.choices = nil
			return true
		}
		if s.propagate(b) {
			continue
		}
		if !s.merges {
			return true
		}
		if len(b.choices) > 0 {
			s.merge(b)
		}
	}
	return false
}

// propagate drops the disjunctions that hold, and reports whether one had to be taken.
func (s *search[S]) propagate(b *branch[S]) (progress bool) {
	pending := b.choices
	b.choices = nil
	s.epoch++
	for _, f := range pending {
		if isEmpty(b.state) {
			break
		}
		switch last, count := s.alternatives(b.state, f); {
		case count > 1:
			b.choices = append(b.choices, f)
		case count >= 0:
			s.assume(b, last)
			s.epoch++
			progress = true
		}
	}
	return progress
}

func (s *search[S]) undo(mark int) {
	for _, entry := range s.trail[mark:] {
		if entry >= 0 {
			s.holds[entry] = false
		} else if !s.merges {
			s.locals[^entry] = local{}
		}
	}
	s.trail = s.trail[:mark]
}

func (s *search[S]) record(f *formula) { s.holds[f.id], s.trail = true, append(s.trail, f.id) }

func (s *search[S]) assume(b *branch[S], f *formula) {
	if s.holds[f.id] || isEmpty(b.state) {
		return
	}
	if f == s.no || f.opposite != nil && s.holds[f.opposite.id] {
		*b = branch[S]{}
		return
	}
	s.record(f)
	switch f.kind {
	case all:
		for _, a := range f.args {
			s.assume(b, a)
		}
	case some:
		b.choices = append(b.choices, f)
	case operation:
		b.delayed = append(b.delayed, f)
	case atom:
		c := linear.Constraint{Expr: s.resolve(f.constraint.Expr), Test: f.constraint.Test}
		switch {
		case c.IsEquality() && s.solve(c.Expr):
		case !s.merges && slices.ContainsFunc(c.Expr.Summands, func(t linear.Summand) bool { return s.isFresh(t.Var) && s.solvable[t.Var] }):
			b.delayed = append(b.delayed, f)
		default:
			b.state = s.meet(b.state, c)
		}
	}
}

// finish applies what was delayed. Operations come last, when most is known of their operands.
func (s *search[S]) finish(b branch[S]) S {
	for _, f := range b.delayed {
		if f.kind == atom {
			b.state = s.meet(b.state, f.constraint)
		}
	}
	for _, f := range b.delayed {
		if f.kind == operation && !isEmpty(b.state) {
			b.state = s.operate(b.state, f.operation)
		}
	}
	return b.state
}

func (s *search[S]) operate(state S, o *application) S {
	a, b := state.Range(s.resolve(o.a)), state.Range(s.resolve(o.b))
	values := facts.Apply(o.term.Op, a, b)
	if s.Known != nil {
		values = values.Meet(s.Known(o.term))
	}
	constraints := o.result.Within(values)
	if k, ok := a.Constant(); ok && o.term.Op == term.OpMul {
		constraints = []linear.Constraint{{Expr: o.result.Plus(k.Neg(), o.b)}}
	} else if k, ok := b.Constant(); ok && o.term.Op == term.OpMul {
		constraints = []linear.Constraint{{Expr: o.result.Plus(k.Neg(), o.a)}}
	}
	for _, c := range constraints {
		state = s.meet(state, c)
	}
	return state
}

func (s *search[S]) meet(state S, c linear.Constraint) S {
	c.Expr = s.resolve(c.Expr)
	for _, t := range c.Expr.Summands {
		if s.isFresh(t.Var) {
			s.change(t.Var, local{used: true})
		}
	}
	if s.Tested != nil {
		s.Tested(c)
	}
	return state.Meet(c)
}

func (s *search[S]) isFresh(v int) bool { return s.IsLocal(v) && !s.locals[v-s.first].used }

func (s *search[S]) change(v int, l local) {
	s.locals[v-s.first], s.trail = l, append(s.trail, ^(v-s.first))
}

// solve makes the resolved e zero by giving a fresh variable a value, if it can.
func (s *search[S]) solve(e linear.Expr) bool {
	for _, t := range slices.Backward(e.Summands) {
		if s.nested == 0 && s.isFresh(t.Var) && t.Coeff.Abs().Is(1) {
			s.change(t.Var, local{rank: len(s.trail) + 1, value: linear.Var(t.Var).Plus(t.Coeff.Neg(), e)})
			return true
		}
	}
	return false
}

// resolve substitutes the solved variables of e. In the order of their ranks, each comes up once.
func (s *search[S]) resolve(e linear.Expr) linear.Expr {
	for {
		var first *local
		var at linear.Summand
		for _, t := range e.Summands {
			if !s.IsLocal(t.Var) {
				continue
			}
			if l := &s.locals[t.Var-s.first]; l.rank > 0 && (first == nil || l.rank < first.rank) {
				first, at = l, t
			}
		}
		if first == nil {
			return e
		}
		e = e.Substitute(at, first.value)
	}
}
