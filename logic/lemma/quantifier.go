package lemma

import "bicorn/logic/term"

// An Instantiation is one of the two lemmas about a quantifier, which is otherwise an uninterpreted function
// of its free variables. If the quantifier holds, so does its matrix at any terms. If it fails, so does its
// matrix at some witnesses, which are new variables.
type Instantiation struct {
	Of        *term.Term   // an OpForall
	At        []*term.Term // a term for each of its variables
	IsWitness bool
}

func witness(forall *term.Term) Instantiation {
	return Instantiation{forall, term.Copies(forall.Bound()), true}
}

// Formula returns the lemma.
func (i Instantiation) Formula() *term.Term {
	if i.IsWitness {
		return term.Implies(i.Of.Instance(i.At...), i.Of)
	}
	return term.Implies(i.Of, i.Of.Instance(i.At...))
}
