package threads

import (
	"slices"

	"bicorn/logic/term"
)

// maxFacts bounds the facts of a state. The oldest go first.
const maxFacts = 24

// A fact is that a condition holds, or that one variable equals another. Values alone cannot say x != 0,
// which ties "if (x) lock" to a later "if (x) unlock", or carry a test of a load back to the variable.
// A fact mentions a shared variable only while no other thread can store it.
type fact struct {
	// holds is the condition, or the variable that copy equals. Equal terms are the same pointer.
	holds, copy *term.Term
}

// facts is an immutable set.
type facts []fact

func (f facts) with(more fact) facts {
	if slices.Contains(f, more) {
		return f
	}
	return append(slices.Clip(f[max(0, len(f)-maxFacts+1):]), more)
}

func (f facts) filter(drop func(fact) bool) facts {
	if !slices.ContainsFunc(f, drop) {
		return f
	}
	return slices.DeleteFunc(slices.Clone(f), drop)
}

func (f facts) common(g facts) facts {
	return f.filter(func(one fact) bool { return !slices.Contains(g, one) })
}

// original returns t with each copy replaced by the variable that it equals.
func (f facts) original(t *term.Term) *term.Term {
	binding := term.Binding{}
	for _, one := range f {
		if one.copy != nil {
			binding[one.copy] = one.holds
		}
	}
	return binding.Apply(t)
}

// forget returns the facts that mention no variable for which stale holds.
func (v *values) forget(f facts, stale func(*term.Term) bool) facts {
	return f.filter(func(one fact) bool {
		return one.copy != nil && stale(one.copy) || slices.ContainsFunc(v.varsOf(one.holds), stale)
	})
}
