package lemma

import (
	"slices"

	"bicorn/logic/instances"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// maxInstantiationRounds bounds the effort spent on the quantifiers of one formula.
const maxInstantiationRounds = 30

// IsQuantified reports whether any of terms has a quantifier.
func IsQuantified(terms ...*term.Term) bool {
	return term.Collect(func(t *term.Term) bool { return t.Op == term.OpForall }, terms...) != nil
}

// An instantiator looks for the instances of quantifiers that make a formula unsatisfiable. It first takes those at
// the indices that the formula uses, as for the array property fragment (Bradley, Manna and Sipma, VMCAI 2006).
// It then adds those that the solver's models break (Ge and de Moura, CAV 2009).
type instantiator struct {
	solver    *smt.Solver
	formulas  []*term.Term // the given one, then each instance
	instances []Instantiation
	stated    term.Set
	// The quantifiers whose truth the formulas rely on, and those whose falsity they do.
	universal, existential term.Set
}

// decideQuantified is Decide for a formula with quantifiers.
func (a *Abstraction) decideQuantified(s *smt.Solver, formula *term.Term, wanted []*term.Term) (smt.Result, term.Env) {
	in := &instantiator{solver: s, formulas: []*term.Term{term.And(formula, a.Lemmas())}}
	result, env := in.solve(wanted)
	if all := term.And(in.formulas...); result != smt.Unsat && (len(a.Operations) > 0 || Needed(all)) {
		if result, env = a.decideArithmetic(s, all, wanted); result == smt.Sat {
			result = smt.Unknown // those values need not suit the quantifiers
		}
	}
	if result == smt.Unsat {
		a.Instantiations = append(a.Instantiations, in.instances...)
	}
	return result, env
}

// solve adds instances until the formulas are unsatisfiable, or have a model in which each quantifier that they rely on holds.
func (in *instantiator) solve(wanted []*term.Term) (smt.Result, term.Env) {
	in.scan(in.formulas[0], true, map[signed]bool{})
	in.followProvenance()
	in.match()
	for range maxInstantiationRounds {
		ground := groundTerms(in.formulas)
		universal := slices.Clone(in.universal.Terms)
		result, env := in.solver.Solve(term.And(in.formulas...), slices.Concat(wanted, ground, universal)...)
		if result != smt.Sat {
			return result, nil
		}
		before := len(in.instances)
		for _, forall := range universal {
			if env[forall].IsTrue() && !in.confirm(forall, env, ground) {
				result = smt.Unknown
			}
		}
		if len(in.instances) == before {
			return result, env
		}
	}
	return smt.Unknown, nil
}

// A signed is a formula, or its negation.
type signed struct {
	formula  *term.Term
	positive bool
}

// scan notes the quantifiers of t, and gives a witness to each that may have to be false.
func (in *instantiator) scan(t *term.Term, positive bool, seen map[signed]bool) {
	if seen[signed{t, positive}] {
		return
	}
	seen[signed{t, positive}] = true
	for i, a := range t.Args {
		keeps := t.Op == term.OpAnd || t.Op == term.OpOr || t.Op == term.OpIte && i > 0 && t.Sort == term.Bool
		if t.Op != term.OpNot {
			in.scan(a, positive, seen)
		}
		if !keeps {
			in.scan(a, !positive, seen)
		}
	}
	if t.Op != term.OpForall {
		return
	}
	if positive {
		in.universal.Add(t)
	} else if _, isNew := in.existential.Add(t); isNew {
		in.add(witness(t))
	}
}

func (in *instantiator) add(instance Instantiation) {
	formula := instance.Formula()
	if _, isNew := in.stated.Add(formula); isNew {
		in.instances, in.formulas = append(in.instances, instance), append(in.formulas, formula)
		in.scan(instance.Of.Instance(instance.At...), !instance.IsWitness, map[signed]bool{})
	}
}

// match instantiates each quantifier so that its matrix reads arrays where the formulas do.
func (in *instantiator) match() {
	matcher := instances.NewMatcher(in.formulas...)
	for _, forall := range slices.Clone(in.universal.Terms) {
		for _, tuple := range matcher.Tuples(forall) {
			in.add(Instantiation{Of: forall, At: tuple})
		}
	}
}

// groundTerms returns the terms that may stand for a value in an instance: variables, indices and elements.
func groundTerms(formulas []*term.Term) []*term.Term {
	var found term.Set
	for _, v := range term.Vars(formulas...) {
		found.Add(v)
	}
	term.Walk(func(t *term.Term) {
		if instances.IsAccess(t) {
			found.Add(t.Args[1])
		}
		if instances.IsAccess(t) || t.Op == term.OpField {
			found.Add(t)
		}
	}, formulas...)
	return found.Terms
}

// confirm reports whether forall holds in env. If it finds where it does not, it adds the instance there,
// at a boundary or at ground terms if some have those values, since such an instance rules out more than this one model.
func (in *instantiator) confirm(forall *term.Term, env term.Env, ground []*term.Term) bool {
	for _, at := range instances.Boundaries(forall) {
		if env.Holds(term.Not(forall.Instance(at))) {
			in.add(Instantiation{Of: forall, At: []*term.Term{at}})
			return false
		}
	}
	values, bound := term.Substituter(env.Literal), term.Copies(forall.Bound())
	broken := term.Not(forall.With(term.Map(values, forall.Args)...).Instance(bound...))
	named := make([]*term.Term, len(bound))
	for i, v := range bound {
		var options term.Set
		for _, t := range ground {
			if t.Sort == v.Sort {
				options.Add(term.Eq(v, env.Literal(t)))
			}
		}
		if named[i] = term.Or(options.Terms...); v.Sort == term.Bool {
			named[i] = term.True
		}
	}
	result, at := Solve(in.solver, term.And(append(named, broken)...), bound...)
	if result != smt.Sat {
		if result, at = Solve(in.solver, broken, bound...); result != smt.Sat {
			return result == smt.Unsat
		}
	}
	in.add(Instantiation{Of: forall, At: term.Map(func(v *term.Term) *term.Term { return nameOf(v, at[v], env, ground) }, bound)})
	return false
}

// nameOf returns a ground term that has the value of the bound variable v, best one that is called as v is.
func nameOf(v *term.Term, value term.Value, env term.Env, ground []*term.Term) *term.Term {
	var best *term.Term
	for _, t := range ground {
		if t.Sort == v.Sort && env[t].Eq(value) && (t.Name == v.Name || best == nil && v.Sort != term.Bool) {
			best = t
		}
	}
	if best == nil {
		return term.Literal(v.Sort, value)
	}
	return best
}
