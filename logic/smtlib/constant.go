package smtlib

import (
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Constant reads true, false, a numeral or a negated numeral.
func Constant(e *Sexp) (*term.Term, bool) {
	if e.Is("true") || e.Is("false") {
		return term.Truth(e.Text == "true"), true
	}
	negated := len(e.List) == 2 && e.List[0].Is("-")
	if negated {
		e = e.List[1]
	}
	v, ok := num.Parse(e.Text)
	if !ok || e.Quoted {
		return nil, false
	}
	if negated {
		v = v.Neg()
	}
	return term.Const(v), true
}
