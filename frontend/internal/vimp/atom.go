package vimp

import (
	"cmp"
	"errors"
	"regexp"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/internal/source"
	"bicorn/logic/ltl"
	"bicorn/logic/term"
)

// callOrAssignment matches what only a statement may have.
var callOrAssignment = regexp.MustCompile(`\w\s*\(|[^=!<>]=[^=]`)

// atoms gives the program the meaning of each atom of a formula, which may be nil.
func (l *lowering) atoms(spec *ltl.Spec) error {
	for i := 0; spec != nil && i < len(spec.Atoms); i++ {
		a := spec.Atoms[i]
		e, err := parseExpr(a.Text)
		if bad, ok := errors.AsType[*source.Error](err); ok && callOrAssignment.MatchString(a.Text) {
			return spec.Reject(a, 0, ltl.SideEffect)
		} else if ok {
			return spec.Reject(a, bad.Pos.Column-1, bad.Message)
		}
		if stranger := l.firstLocal(e); stranger != nil {
			message := stranger.Text + " is not declared"
			if k := slices.IndexFunc(l.Vars, func(v *cfg.Var) bool { return v.Name == stranger.Text }); k >= 0 {
				message = ltl.NotGlobal(stranger.Text, l.Vars[k].Proc.Name)
			}
			return spec.Reject(a, stranger.Pos.Column-1, message)
		}
		l.Atoms = append(l.Atoms, cfg.Atom{Cond: term.AsBool(l.value(e))})
	}
	return nil
}

// firstLocal returns the first variable of e that is no global, or nil.
func (l *lowering) firstLocal(e *Expr) *Expr {
	if e == nil || e.isVariable() && l.globals[e.Text] == nil {
		return e
	}
	return cmp.Or(l.firstLocal(e.X), l.firstLocal(e.Y))
}
