package lemma

import "bicorn/logic/term"

// The names of the two lemmas about a quantifier, which is otherwise an uninterpreted function of its free variables.
const (
	Instantiation = "instance" // if it holds, its matrix holds at the terms chosen
	Skolemisation = "witness"  // if it fails, its matrix fails at some new variables
)

func instantiation(forall *term.Term, at []*term.Term) Instance {
	return Instance{Lemma: Instantiation, Formula: term.Implies(forall, forall.Instance(at...)), Of: forall, At: at}
}

func skolemisation(forall *term.Term) Instance {
	at := term.Copies(forall.Bound())
	return Instance{Lemma: Skolemisation, Formula: term.Implies(forall.Instance(at...), forall), Of: forall, At: at}
}
