package lemma

import (
	"maps"
	"slices"
	"time"

	"bicorn/logic/lemma/internal/refine"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// The effort spent on one formula: rounds of refinement, then the solver's own non-linear reasoning.
const (
	maxRounds  = 40
	refineTime = 500 * time.Millisecond
	exactTime  = time.Second
)

// IsPlain reports whether formula is best left to the solver as it is.
func IsPlain(formula *term.Term) bool {
	return !Needed(formula) && !IsQuantified(formula) && !isOverWords(formula) && !Twiddles(formula) && !hasFloats(formula)
}

// Solve decides formula under the true meaning of every operator, on a solver that holds no assertions.
// If it is satisfiable, the result has values for the variables wanted.
func Solve(s *smt.Solver, formula *term.Term, wanted ...*term.Term) (smt.Result, term.Env) {
	if IsPlain(formula) {
		return s.Solve(formula, wanted...)
	}
	var a Abstraction
	return a.Decide(s, a.Abstract(formula), wanted...)
}

// Decide is Solve for a formula over terms that a has abstracted, and perhaps over products
// of its own, as a polynomial invariant has. After Unsat, the formula contradicts a.Instances and a.Instantiations, which Decide extends.
func (a *Abstraction) Decide(s *smt.Solver, formula *term.Term, wanted ...*term.Term) (smt.Result, term.Env) {
	if IsQuantified(formula) {
		return a.decideQuantified(s, formula, wanted)
	}
	return a.decideArithmetic(s, formula, wanted)
}

// A method is one way to decide a formula, and to find values for its variables.
type method func(s *smt.Solver, formula *term.Term, vars []*term.Term) (smt.Result, term.Env)

func plainly(s *smt.Solver, formula *term.Term, vars []*term.Term) (smt.Result, term.Env) {
	return s.Solve(formula, vars...)
}

func (a *Abstraction) decideArithmetic(s *smt.Solver, formula *term.Term, wanted []*term.Term) (smt.Result, term.Env) {
	methods := []method{a.linearize, a.expanded, a.exactly}
	floats := hasFloats(formula) || hasFloats(a.Lemmas())
	switch {
	case floats:
		methods = []method{a.decideFloats}
	case Needed(formula):
		methods = append(methods[1:], a.linearize)
	case len(a.Operations) == 0 && isOverWords(formula):
		return a.decideWords(s, formula, wanted)
	case len(a.Operations) == 0 && Twiddles(formula):
		methods = []method{plainly}
	case len(a.Operations) == 0 || formula == term.False:
		return s.Solve(formula, wanted...)
	}
	if !floats {
		switch width := a.circuitWidth(formula); {
		case width <= narrow:
			methods = slices.Insert(methods, 0, a.asWords)
		case width <= halfWord:
			methods = slices.Insert(methods, 1, a.asWords)
		}
	}
	if !floats && term.Size(formula) > coarseSize && !Needed(formula) && term.TheoryOf(formula).Within(term.Integers) {
		methods = slices.Insert(methods, 0, a.coarsely)
	}
	vars, before := a.variables(formula, wanted), len(a.Instances)
	for _, decide := range methods {
		result, env := decide(s, formula, vars)
		if result != smt.Unsat {
			a.Instances = a.Instances[:before]
		}
		if result != smt.Unknown || s.Err() != nil {
			return result, env
		}
	}
	return smt.Unknown, nil
}

// variables returns those of formula, of the wanted terms and of the operations.
func (a *Abstraction) variables(formula *term.Term, wanted []*term.Term) []*term.Term {
	roots := append(slices.Clone(wanted), formula)
	for _, o := range a.Operations {
		roots = append(roots, o.Var, o.A, o.B)
	}
	return term.Vars(roots...)
}

// confirmed returns env with the true values of the operations, if formula holds there.
func (a *Abstraction) confirmed(env term.Env, formula *term.Term) (smt.Result, term.Env) {
	if env = maps.Clone(env); env != nil {
		if a.Complete(env); env.Holds(formula) {
			return smt.Sat, env
		}
	}
	return smt.Unknown, nil
}

func (a *Abstraction) linearize(s *smt.Solver, formula *term.Term, vars []*term.Term) (smt.Result, term.Env) {
	s.Push()
	defer s.Pop()
	s.Assert(formula, a.Lemmas())
	moduli, start := refine.ModuliOf(formula), time.Now()
	for range maxRounds {
		if result := s.Check(); result != smt.Sat {
			return result, nil
		}
		env := s.Values(vars...)
		if result, exact := a.confirmed(env, formula); result == smt.Sat {
			return result, exact
		}
		if time.Since(start) > refineTime {
			break
		}
		found := a.against(env, s, refine.Search{Moduli: moduli, Until: start.Add(refineTime)})
		if len(found) == 0 {
			break
		}
		s.Assert(conjunction(found))
		a.Instances = append(a.Instances, found...)
	}
	return smt.Unknown, nil
}

// against returns the instances that search chooses against a spurious model of what s holds.
func (a *Abstraction) against(env term.Env, s *smt.Solver, search refine.Search) (found []Instance) {
	for _, o := range a.Operations {
		search.Operations = append(search.Operations, refine.Operation{Var: o.Var, Op: o.Op, A: o.A, B: o.B, Refined: &o.refined})
	}
	search.Model = env.IntEvaluator()
	search.Breaks = func(c refine.Choice) bool {
		v, err := search.Model(a.instance(c).Formula)
		return err == nil && v.IsZero()
	}
	search.Allows = func(condition *term.Term) bool {
		result, _ := s.Solve(condition)
		return result == smt.Sat
	}
	for _, c := range search.Choose() {
		found = append(found, a.instance(c))
	}
	return found
}

// exactly uses a process of its own, because Z3 ignores its time limit on some non-linear problems.
func (a *Abstraction) exactly(s *smt.Solver, formula *term.Term, vars []*term.Term) (smt.Result, term.Env) {
	products := definitions(a)
	if products.Formula == term.True && !Needed(formula) {
		return smt.Unknown, nil
	}
	own, err := s.Sibling(exactTime)
	if err != nil {
		return smt.Unknown, nil
	}
	defer own.Close()
	result, env := own.Solve(term.And(formula, a.Lemmas(), products.Formula), vars...)
	if result == smt.Unsat {
		a.Instances = append(a.Instances, products)
		return result, nil
	}
	return a.confirmed(env, formula)
}
