// Package fault lets a test make the native analysis unsound, to see that the checks
// downstream catch it. Nothing outside tests plants a fault.
package fault

import (
	"context"

	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// A Transfer returns the term that the analysis takes for the Expr of an assignment, a guard
// or a return. It may mention only the variables of the true one.
type Transfer func(e *cfg.Edge) *term.Term

type key struct{}

// Plant returns a context under which every native analysis uses t.
func Plant(ctx context.Context, t Transfer) context.Context { return context.WithValue(ctx, key{}, t) }

// Planted returns the fault of ctx, or nil.
func Planted(ctx context.Context) Transfer {
	t, _ := ctx.Value(key{}).(Transfer)
	return t
}

// DropIncrements is a Transfer that takes x := y + c, for a constant c, to be x := y.
func DropIncrements(e *cfg.Edge) *term.Term {
	if t := e.Expr; t.Op == term.OpAdd && len(t.Args) == 2 && t.Args[1].IsConst() {
		return t.Args[0]
	}
	return e.Expr
}
