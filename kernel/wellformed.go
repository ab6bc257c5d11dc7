package kernel

import (
	"errors"
	"slices"

	"bicorn/logic/term"
)

// requireWellFormed returns nil if t means something: its operands suit their operators, which Z3 would not
// insist on, and each function and each matrix of a quantifier is over its own distinct parameters.
func requireWellFormed(t *term.Term) (err error) {
	term.WalkBodies(func(u *term.Term) {
		switch f := u.Func; {
		case !u.IsWellSorted():
			err = errors.New("has an operator that cannot take its operands")
		case f != nil && (f.Body == nil || f.Body.Sort != f.Result || !isOver(f.Params, f.Body)):
			err = errors.New("has a function or a quantifier that is not a term over its parameters")
		}
	}, t)
	return err
}

// isOver reports whether vars are distinct variables, and the only ones in terms.
func isOver(vars []*term.Term, terms ...*term.Term) bool {
	return slices.Equal(term.Vars(slices.Concat(vars, terms)...), vars)
}
