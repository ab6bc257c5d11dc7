package c

import (
	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

// claimed returns the condition that e, which no run evaluates, is defined and holds. Its arithmetic may be unbounded.
func (f *function) claimed(e *syntax.Expr, unbounded bool) (*term.Term, error) {
	e.Walk(func(e *syntax.Expr) {
		if e.Op == syntax.Name && !e.Var.InMemory() {
			f.read(e.Var) // creates it with the integers of the program
		}
	})
	defer func(math bool) { f.Math = math }(f.Math)
	f.Math = f.Math || unbounded
	v, defined, err := f.pure(e)
	return term.And(defined, f.holds(v)), err
}

// annotation lowers an ACSL assertion. It is a comment to the program, so the run goes on whatever it says.
func (f *function) annotation(e *syntax.Expr, r role) {
	if r != observes {
		return
	}
	arg := e.Args[0]
	arg.Walk(func(e *syntax.Expr) {
		if e.Op == syntax.Name && f.isShared(e.Var) {
			f.refusef(e.Pos, "ACSL assertions that name a shared variable are not supported: %s", e.Var.Name)
		}
	})
	cond, err := f.claimed(arg, true)
	if err != nil {
		f.refuse(err)
	}
	f.check(cfg.Assertion, e.Pos, cond, arg.String(), arg).Origin = e.Span()
	f.step(&cfg.Edge{Pos: e.Pos, Text: "skip"})
}
