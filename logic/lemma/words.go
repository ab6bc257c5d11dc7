package lemma

import (
	"cmp"
	"math"
	"slices"
	"time"

	"bicorn/logic/smt"
	"bicorn/logic/term"
	"bicorn/logic/words"
)

// This file decides a formula by restating it: integers with bit operations as bit-vectors, and bit-vectors with much
// arithmetic as integers. The lemma is that the formula is false, and the restated formula is its Proof.

const (
	// glance is the time in which Z3 settles a formula over bit-vectors whose arithmetic does not matter.
	glance = 30 * time.Millisecond
	// glanceSize is the size beyond which merely building the circuit takes longer than deciding the integers.
	glanceSize = 120
	// firstTry is the time in which it settles most of the others that it ever will.
	firstTry = 300 * time.Millisecond
	// restatedTime is the time for a restated formula.
	restatedTime = 3 * time.Second
	// narrow is the width up to which products and quotients are easier as circuits than as arithmetic.
	narrow = 8
	// halfWord is the width up to which their circuits are still tried, but after the arithmetic.
	halfWord = 16
	// manyFields is the number of shifts to the right from which linear arithmetic is bit twiddling in disguise.
	manyFields = 4
)

// machineTypes are the ranges that are tried, in order, for an integer whose bounds a formula does not spell out.
var machineTypes = []words.Range{
	words.Type{Width: 32}.Range(), words.Type{Width: 32, Signed: true}.Range(), words.Type{Width: 65, Signed: true}.Range(),
}

// isOverWords reports whether formula has bit-vectors, and otherwise only Booleans and linear arithmetic.
func isOverWords(formula *term.Term) bool {
	theory := term.TheoryOf(formula)
	return theory.Has(term.BitVectors) && theory.Within(term.BitVectors|term.Integers) && !Needed(formula)
}

// Twiddles reports whether terms have bit operations, or take many fields out of integers.
func Twiddles(terms ...*term.Term) bool {
	return term.Collect((*term.Term).IsBitwise, terms...) != nil || len(term.Collect(words.IsShift, terms...)) >= manyFields
}

// decideWords takes turns at the formula as it is and as integers. It tries integers before the tactic for bits,
// since a solver that reads the certificate has no such tactic either.
func (a *Abstraction) decideWords(s *smt.Solver, formula *term.Term, wanted []*term.Term) (smt.Result, term.Env) {
	if term.Size(formula) <= glanceSize || len(wanted) > 0 {
		if result, env := s.SolveBy(smt.Core, glance, formula, wanted...); result != smt.Unknown {
			return result, env
		}
	}
	restated := words.AsIntegers(formula).Formula(formula)
	for limit, hopeful := firstTry, !Needed(restated); hopeful && limit <= restatedTime; limit *= 10 {
		asIntegers, _ := s.SolveBy(smt.Core, limit, restated)
		if asIntegers == smt.Unsat {
			a.Instances = append(a.Instances, Instance{Lemma: "words as integers", Formula: term.Not(formula), Proof: restated})
			return smt.Unsat, nil
		}
		if result, env := s.SolveBy(smt.Bits, limit, formula, wanted...); result != smt.Unknown {
			return result, env
		}
		hopeful = asIntegers == smt.Unknown
	}
	return s.SolveBy(smt.Bits, 0, formula, wanted...)
}

// circuitWidth returns the width of the widest operand of a product or a quotient in formula.
// It is 0 if formula twiddles bits, and math.MaxInt if there is no such operand or no bound on one.
func (a *Abstraction) circuitWidth(formula *term.Term) int {
	concrete := a.concrete(formula)
	if Twiddles(concrete) {
		return 0
	}
	w, ranges := words.AsWords(), words.Ranges(concrete)
	for _, leaf := range term.Collect(isLeaf, concrete) {
		r, ok := ranges[leaf]
		if !ok {
			return math.MaxInt
		}
		w.Let(leaf, leaf, r)
	}
	width := 0
	for _, operation := range term.Collect((*term.Term).IsNonlinear, concrete) {
		for _, operand := range operation.Args {
			if w.Range(operand) == nil {
				return math.MaxInt
			}
			width = max(width, 1, w.Range(operand).Type().Width)
		}
	}
	return cmp.Or(width, math.MaxInt)
}

// concrete returns t with the operations themselves in place of what stands for them.
func (a *Abstraction) concrete(t *term.Term) *term.Term {
	memo := map[*term.Term]*term.Term{}
	var visit func(*term.Term) *term.Term
	visit = func(t *term.Term) *term.Term {
		if memo[t] == nil {
			if memo[t] = t; a.meaning[t] != nil {
				memo[t] = a.meaning[t].With(term.Map(visit, a.meaning[t].Args)...)
			} else if args := term.Map(visit, t.Args); !slices.Equal(args, t.Args) {
				memo[t] = t.With(args...)
			}
		}
		return memo[t]
	}
	return term.Share()(visit(t))
}

// asWords restates formula over bit-vectors, as far as its integers have bounds.
func (a *Abstraction) asWords(s *smt.Solver, formula *term.Term, vars []*term.Term) (smt.Result, term.Env) {
	concrete, env, premises := a.concrete(formula), term.Env{}, term.True
	leaves, ranges := term.Collect(isLeaf, concrete), words.Ranges(concrete)
	if open := slices.DeleteFunc(slices.Clone(leaves), func(leaf *term.Term) bool { _, ok := ranges[leaf]; return ok }); len(open) > 0 {
		var result smt.Result
		linear := withoutFloats(term.And(formula, a.Lemmas()))
		if result, env = s.Solve(linear, vars...); result != smt.Sat {
			return result, nil
		}
		if result, exact := a.confirmed(env, formula); result == smt.Sat {
			return result, exact
		}
		premises = a.bound(s, linear, open, ranges)
	}
	w, values := words.AsWords(), term.Binding{}
	for _, leaf := range leaves {
		if r, ok := ranges[leaf]; ok {
			word := term.NewVar(leaf.Name, term.BitVec(r.Type().Width))
			w.Let(leaf, word, r)
			values[leaf] = words.Value(word, r.Type().Signed)
		}
	}
	restated, tactic := w.Restate(concrete), smt.Bits
	if hasFloats(restated) {
		restated, tactic = withBitsNamed(restated), smt.Floats
	}
	result, found := s.SolveBy(tactic, restatedTime, restated, term.Vars(restated)...)
	if result == smt.Unsat {
		a.Instances = append(a.Instances, Instance{Lemma: "integers as words", Formula: term.Not(term.And(premises, formula)), Proof: restated})
	}
	if result != smt.Sat {
		return result, nil
	}
	for _, v := range vars {
		if value, err := found.Eval(values.Apply(v)); err == nil {
			env[v] = value
		} else if _, ok := env[v]; !ok {
			env[v] = anyValue(v, ranges)
		}
	}
	return a.confirmed(env, formula)
}

// anyValue returns one for a variable that does not matter.
func anyValue(v *term.Term, ranges map[*term.Term]words.Range) term.Value {
	if r, ok := ranges[v]; ok {
		return term.Value{Int: r.Lo}
	}
	return term.Zero(v.Sort).Value()
}

// isLeaf reports whether t is an integer that no arithmetic computes, such as a variable or an element of an array.
func isLeaf(t *term.Term) bool {
	return t.Sort == term.Int && (t.Op == term.OpVar || t.Op == term.OpSelect || t.Op == term.OpField)
}

// bound enters a range for those leaves that formula keeps within a machine type, and returns what it has shown.
func (a *Abstraction) bound(s *smt.Solver, formula *term.Term, leaves []*term.Term, ranges map[*term.Term]words.Range) *term.Term {
	s.Push()
	defer s.Pop()
	s.Assert(formula)
	var shown []*term.Term
	for _, leaf := range leaves {
		for _, r := range machineTypes {
			if holds := r.Holds(a.Abstract(leaf)); s.Valid(holds) {
				ranges[leaf], shown = r, append(shown, holds)
				break
			}
		}
	}
	return term.And(shown...)
}
