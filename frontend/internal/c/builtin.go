package c

import (
	"regexp"

	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

// overflowBuiltin matches gcc's functions for checked arithmetic. Its groups are the operation, and _p if nothing is stored.
var overflowBuiltin = regexp.MustCompile(`^__builtin_[su]?(add|sub|mul)l?l?_overflow(_p|)$`)

// overflows computes with unbounded integers, stores what is left in the type of the third argument, and says whether that differs.
func (f *function) overflows(e *syntax.Expr, args []value) value {
	parts, typ := overflowBuiltin.FindStringSubmatch(e.Func.Name), e.Args[2].C
	stores := parts[2] == ""
	if stores && args[2].typ.IsPointer() {
		typ = typ.Elem
	}
	if f.Math || !args[0].typ.IsInteger() || !args[1].typ.IsInteger() || !syntax.TypeOf(typ).IsInteger() || stores != args[2].typ.IsPointer() {
		return f.refusef(e.Pos, "%s is not supported with these types", e.Func.Name)
	}
	a, b := f.exact(args[0]), f.exact(args[1])
	v := map[string]value{"add": sum(a, b), "sub": sum(a, negation(b)), "mul": product(a, b)}[parts[1]]
	if v.typ = syntax.TypeOf(typ); stores {
		f.write(place{at: args[2].pointer(), typ: typ, e: e, name: "*" + e.Args[2].Brief()}, v, e.Brief())
	}
	return truth(term.Not(f.fits(v)))
}
