package translate

import (
	"context"
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// IntegerPart keeps the integers and Booleans, and leaves to chance whatever they get from other sorts, such as
// the elements of an array. So the other arguments pass by the integer engines untouched.
var IntegerPart = &Translation{From: ^(term.Integers | term.BitVectors), Shares: true, Translate: func(_ context.Context, source *chc.System, z3 *smt.Z3) Image {
	return Change{Parts: integerPart, Apply: applyToIntegers}.Of(source, z3)
}}

func integerPart(t *term.Term) []*term.Term {
	if t.Sort.Theory().Within(term.Integers) {
		return []*term.Term{t}
	}
	return nil
}

func applyToIntegers(t *term.Term, operands [][]*term.Term, _ func(*term.Term)) []*term.Term {
	args := slices.Concat(operands...)
	switch {
	case t.IsConst() || integerPart(t) == nil:
		return integerPart(t)
	case len(args) < len(t.Args) || t.Func != nil || t.Op == term.OpDistinct:
		return []*term.Term{term.NewVar("any", t.Sort)}
	}
	return []*term.Term{t.With(args...)}
}
