package lemma

import (
	"slices"
	"time"

	"bicorn/logic/box"
	"bicorn/logic/smt"
	"bicorn/logic/term"
	"bicorn/logic/words"
)

// This file decides a formula with floating-point numbers: by intervals, with the numbers left to chance, or as a circuit.
// As in words.go, the lemma is that the formula is false, and a solver can check its Proof.

const (
	// fewBoxes settle what follows from bounds alone, in a formula with a few branches.
	fewBoxes = 40
	// boxTime is the time for splitting boxes, which is far quicker than a circuit wherever it succeeds.
	boxTime = time.Second
)

func hasFloats(t *term.Term) bool { return term.TheoryOf(t).Has(term.Floats) }

// decideFloats first takes out the goals of an invariant that intervals alone refute, since the others may need a solver.
func (a *Abstraction) decideFloats(s *smt.Solver, formula *term.Term, vars []*term.Term) (smt.Result, term.Env) {
	given, goals := widestDisjunction(term.And(formula, a.Lemmas()))
	var open, refuted []*term.Term
	for _, goal := range goals {
		boxes := 0
		isFalse, guess := box.Decide(term.Share()(term.And(given, goal)), func() bool { boxes++; return boxes <= fewBoxes })
		if isFalse {
			refuted = append(refuted, goal)
		} else if result, env := a.confirmed(completed(guess, vars), formula); result == smt.Sat {
			return result, env
		} else {
			open = append(open, goal)
		}
	}
	if refuted != nil {
		a.Instances = append(a.Instances, byIntervals(term.And(given, term.Or(refuted...))))
	}
	if open == nil {
		return smt.Unsat, nil
	}
	rest := term.And(given, term.Or(open...))
	loose := withoutFloats(rest)
	if result, _ := s.Solve(loose); result == smt.Unsat {
		a.Instances = append(a.Instances, Instance{Lemma: "floats left to chance", Formula: term.Not(rest), Proof: loose})
		return result, nil
	}
	until := time.Now().Add(s.Within(boxTime))
	isFalse, guess := box.Decide(term.Share()(rest), func() bool { return time.Now().Before(until) && s.Err() == nil })
	if isFalse {
		a.Instances = append(a.Instances, byIntervals(rest))
		return smt.Unsat, nil
	}
	if result, env := a.confirmed(completed(guess, vars), formula); result == smt.Sat {
		return result, env
	}
	return a.asWords(s, rest, vars)
}

// widestDisjunction splits a formula into the cases of the conjunct that has most, and the other conjuncts.
func widestDisjunction(formula *term.Term) (given *term.Term, cases []*term.Term) {
	conjuncts, widest := term.Conjuncts(formula), -1
	for i, c := range conjuncts {
		if own := term.Disjuncts(c); len(own) > max(len(cases), 1) {
			widest, cases = i, own
		}
	}
	if widest < 0 {
		return formula, []*term.Term{term.True}
	}
	return term.And(slices.Delete(conjuncts, widest, widest+1)...), cases
}

// completed gives values to those of vars that env lacks.
func completed(env term.Env, vars []*term.Term) term.Env {
	for _, v := range vars {
		if _, ok := env[v]; !ok {
			env[v] = term.Zero(v.Sort).Value()
		}
	}
	return env
}

// byIntervals is the lemma for a formula that package box has refuted. In its Proof each bounded integer is a word, as solvers are slow to mix the two.
func byIntervals(formula *term.Term) Instance {
	w, ranges := words.AsWords(), words.Ranges(formula)
	var inRange []*term.Term
	for _, v := range term.Vars(formula) {
		if r, ok := ranges[v]; ok {
			w.Let(v, term.NewVar(v.Name, term.BitVec(r.Type().Width)), r)
			inRange = append(inRange, w.InRange(v))
		}
	}
	return Instance{Lemma: "intervals", Formula: term.Not(formula), Proof: withBitsNamed(term.And(append(inRange, w.Formula(formula))...))}
}

// withBitsNamed gives the bits of each float a variable, since SMT-LIB has no operator for them. Those of NaN are then any of its patterns.
func withBitsNamed(formula *term.Term) *term.Term {
	var parts []*term.Term
	floats := term.Binding{}
	named := term.Rewriter(func(t *term.Term) *term.Term {
		switch t.Op {
		case term.OpFloatOfBits:
			if x := floats[t.Args[0]]; x != nil && x.Sort == t.Sort {
				return x
			}
		case term.OpFloatToBits:
			word, x := term.NewVar("bits", t.Sort), t.Args[0]
			floats[word], parts = x, append(parts, term.Eq(term.Rounded(term.OpFloatOfBits, 0, x.Sort, word), x))
			return word
		}
		return t
	})(term.Share()(formula))
	return term.And(append(parts, named)...)
}

// withoutFloats leaves to chance each integer or truth that formula computes by way of floats.
func withoutFloats(formula *term.Term) *term.Term {
	if !hasFloats(formula) {
		return formula
	}
	var parts []*term.Term
	loose := term.Rewriter(func(t *term.Term) *term.Term {
		if !t.IsConversion() {
			return t
		}
		v := term.NewVar("any", t.Sort)
		if r := words.AsWords().Range(t); r != nil {
			parts = append(parts, r.Holds(v))
		}
		return v
	})(term.Share()(formula))
	return term.And(append(parts, loose)...)
}
