package lemma

import (
	"slices"

	"bicorn/logic/term"
)

// followProvenance adds the instances that a model needs when it quantifies over the variables of a clause, to say
// what further steps can do. Such a quantifier is meant at those very variables, if the formula is about that clause.
// One that it leads to is meant at the witnesses of another quantifier over the same variables, from the same state.
func (in *instantiator) followProvenance() {
	free := term.Vars(in.formulas[0])
	own := term.Bind(free, free)
	for _, forall := range slices.Clone(in.universal.Terms) {
		if slices.ContainsFunc(forall.Bound(), func(v *term.Term) bool { return own[v] != nil }) {
			in.add(Instantiation{Of: forall, At: forall.Bound()})
		}
	}
	for i := 0; i < len(in.universal.Terms); i++ {
		forall := in.universal.Terms[i]
		for _, other := range in.instances {
			if other.IsWitness && other.Of.Func != forall.Func && takesSameStep(forall, other.Of) {
				in.add(Instantiation{Of: forall, At: term.Map(term.Bind(other.Of.Bound(), other.At).Substituter(), forall.Bound())})
			}
		}
	}
}

// takesSameStep reports whether two quantifiers share bound variables, and agree on the free ones that they share.
func takesSameStep(a, b *term.Term) bool {
	inB := term.Bind(b.Func.Params, slices.Concat(b.Args, b.Bound()))
	for i, arg := range a.Args {
		if other := inB[a.Func.Params[i]]; other != nil && !term.Equal(arg, other) {
			return false
		}
	}
	return slices.ContainsFunc(a.Bound(), func(v *term.Term) bool { return inB[v] == v })
}
