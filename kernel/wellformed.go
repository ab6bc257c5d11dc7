package kernel

import (
	"errors"

	"bicorn/logic/term"
)

// requireWellFormed returns nil if t means something: its operands suit their operators, which Z3 would not
// insist on, and the matrix of each quantifier is over its own distinct parameters.
func requireWellFormed(t *term.Term) (err error) {
	term.WalkBodies(func(u *term.Term) {
		switch f := u.Func; {
		case !u.IsWellSorted():
			err = errors.New("has an operator that cannot take its operands")
		case u.Op == term.OpCall:
			err = errors.New("calls a function")
		case f != nil && (f.Body.Sort != f.Result || len(term.Vars(f.Params...)) != len(f.Params) || len(term.Vars(append([]*term.Term{f.Body}, f.Params...)...)) != len(f.Params)):
			err = errors.New("has a quantifier with a stray variable")
		}
	}, t)
	return err
}
