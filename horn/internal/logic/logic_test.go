package logic_test

import (
	"errors"
	"testing"

	"pgregory.net/rapid"

	"bicorn/horn/internal/horntest"
	"bicorn/horn/internal/logic"
	"bicorn/internal/testenv"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

func drawEnv(t *rapid.T, vars []*term.Term) term.Env {
	env := term.Env{}
	for _, v := range vars {
		if env.Set(v, num.Of(rapid.Int64Range(-6, 6).Draw(t, v.Name))); v.Sort == term.Bool {
			env.Set(v, num.OfBool(env[v].Int.Sign() > 0))
		}
	}
	return env
}

// satisfied draws a formula together with values that satisfy it.
func satisfied(t *rapid.T, vars []*term.Term) (*term.Term, term.Env) {
	env, formula := drawEnv(t, vars), term.True
	for range 3 {
		part := horntest.Term(t, term.Bool, vars, 3)
		formula = term.And(formula, term.Eq(part, term.Truth(env.Holds(part))))
	}
	return formula, env
}

func TestEliminateIsAnEquivalence(t *testing.T) {
	solver := testenv.Solver(t)
	testenv.Check(t, func(t *rapid.T) {
		vars := horntest.Vars()
		formula, _ := satisfied(t, vars)
		rest, values := logic.NewNormalizer().Eliminate(formula, logic.SetOf(vars[:1]))
		for v, value := range values {
			rest = term.And(rest, term.Eq(v, value))
		}
		if !solver.Valid(term.Eq(formula, rest)) {
			t.Fatalf("%s became %s", formula, rest)
		}
	})
}

func TestExistsKeepsTheValuesOfTheKeptVariables(t *testing.T) {
	solver := testenv.Solver(t)
	testenv.Check(t, func(t *rapid.T) {
		vars := horntest.Vars()
		formula := term.True
		for range 3 {
			formula = term.And(formula, horntest.Term(t, term.Bool, vars, 2))
		}
		fewer := logic.NewNormalizer().Exists(formula, logic.SetOf(vars[:1]))
		for range 4 {
			at := drawEnv(t, vars[:1]).Binding()
			if results := solver.SolveEach([]*term.Term{at.Apply(formula), at.Apply(fewer)}); results[0] != results[1] {
				t.Fatalf("%s became %s", formula, fewer)
			}
		}
	})
}

func TestProjectionHoldsInTheModelAndImpliesTheFormula(t *testing.T) {
	solver := testenv.Solver(t)
	testenv.Check(t, func(t *rapid.T) {
		vars := horntest.Vars()
		formula, env := satisfied(t, vars)
		keep := logic.SetOf(vars[:2])
		cube := term.And(logic.Project(formula, keep, env)...)
		if !env.Holds(cube) || !keep.Coverer()(cube) {
			t.Fatalf("%s projects to %s", formula, cube)
		}
		for range 10 {
			if other := drawEnv(t, vars[:2]); other.Holds(cube) {
				if result, _ := solver.Solve(other.Binding().Apply(formula)); result != smt.Sat {
					t.Fatalf("%s admits %v, which %s does not", cube, other, formula)
				}
			}
		}
	})
}

func TestInterpolantsSeparate(t *testing.T) {
	solver := testenv.Solver(t)
	testenv.Check(t, func(t *rapid.T) {
		vars := horntest.Vars()
		a, _ := satisfied(t, vars)
		b, _ := satisfied(t, append(vars[:2:2], term.Copies(vars[2:])...))
		between, err := logic.Interpolate(solver, a, b, vars[:2])
		if disjoint := solver.Valid(term.Not(term.And(a, b))); !disjoint && errors.Is(err, logic.ErrConsistent) {
			return
		}
		if err != nil || !solver.Valid(term.And(term.Implies(a, between), term.Not(term.And(between, b)))) {
			t.Fatalf("between %s and %s: %v, %v", a, b, between, err)
		}
	})
}
