package logic

import (
	"cmp"
	"errors"
	"slices"

	"bicorn/logic/implicant"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// maxCubes bounds the disjuncts of an interpolant.
const maxCubes = 400

// The reasons for which there is no interpolant.
var (
	ErrConsistent = errors.New("the formulas are consistent")
	ErrTooHard    = errors.New("no interpolant was found")
)

// Interpolate returns a formula over shared that follows from a and contradicts b, which share no other variable.
// It covers a with projected cubes, each cut down to the literals that b needs.
func Interpolate(s *smt.Solver, a, b *term.Term, shared []*term.Term) (*term.Term, error) {
	inA, inB := term.NewVar("a", term.Bool), term.NewVar("b", term.Bool)
	s.Push()
	defer s.Pop()
	s.Assert(term.Implies(inA, a), term.Implies(inB, b))
	keep, vars := SetOf(shared), term.Vars(a)
	var cubes []*term.Term
	for range maxCubes {
		switch s.Check(inA, term.Not(inB)) {
		case smt.Unsat:
			return term.Or(cubes...), nil
		case smt.Unknown:
			return nil, cmp.Or(s.Err(), ErrTooHard)
		}
		env := s.Values(vars...)
		if env == nil {
			return nil, cmp.Or(s.Err(), ErrTooHard)
		}
		literals, err := Needed(s, Inequalities(Project(a, keep, env)), inB, term.Not(inA))
		if err != nil {
			return nil, err
		}
		cube := term.And(literals...)
		cubes = append(cubes, cube)
		s.Assert(term.Implies(inA, term.Not(cube)))
	}
	return nil, ErrTooHard
}

// Project returns the normal literals of [implicant.Project].
func Project(formula *term.Term, keep VarSet, env term.Env) []*term.Term {
	n := NewNormalizer()
	return conjunctsOf(n.propagate(conjunctsOf(n.Normal(implicant.Project(formula, keep.Coverer(), env)))))
}

// Inequalities returns literals with each linear equation split in two.
func Inequalities(literals []*term.Term) []*term.Term {
	var split []*term.Term
	for _, l := range literals {
		if l.Op == term.OpEq && l.IsComparison() && l.Args[0].Op != term.OpMod {
			split = append(split, term.Le(l.Args[0], l.Args[1]), term.Le(l.Args[1], l.Args[0]))
		} else {
			split = append(split, l)
		}
	}
	return split
}

// Needed returns a minimal part of literals that contradicts the assertions under the assumptions.
// If the solver cannot tell, it returns them all.
func Needed(s *smt.Solver, literals []*term.Term, assumptions ...*term.Term) ([]*term.Term, error) {
	s.Push()
	defer s.Pop()
	meaning, switches := term.Binding{}, make([]*term.Term, len(literals))
	for i, l := range literals {
		switches[i] = term.NewVar("on", term.Bool)
		meaning[switches[i]] = l
		s.Assert(term.Implies(switches[i], l))
	}
	core := func() []*term.Term {
		return slices.DeleteFunc(s.Core(), func(v *term.Term) bool { return meaning[v] == nil })
	}
	switch s.Check(slices.Concat(assumptions, switches)...) {
	case smt.Sat:
		return nil, ErrConsistent
	case smt.Unknown:
		return literals, s.Err()
	}
	switches = core()
	for i := 0; i < len(switches) && len(switches) > 1; {
		if s.Check(slices.Concat(assumptions, switches[:i], switches[i+1:])...) == smt.Unsat {
			switches = core()
		} else {
			i++
		}
	}
	return term.Map(meaning.Substituter(), switches), s.Err()
}
