// Clauses builds Horn clauses, solves them and reads the model.
package main

import (
	"context"
	"fmt"
	"log"

	"bicorn/horn"
	"bicorn/logic/chc"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

func main() {
	x := term.NewVar("x", term.Int)
	count := &chc.Pred{Name: "count", Params: []*term.Term{x}}
	at := func(t *term.Term) *chc.Atom { return &chc.Atom{Pred: count, Args: []*term.Term{t}} }
	system := &chc.System{Preds: []*chc.Pred{count}, Clauses: []*chc.Clause{
		{Constraint: term.True, Head: at(term.Num(0))},
		{Body: []chc.Atom{*at(x)}, Constraint: term.Lt(x, term.Num(10)), Head: at(term.Add(x, term.Num(1)))},
		{Body: []chc.Atom{*at(x)}, Constraint: term.Gt(x, term.Num(10))}, // a query has no head
	}}

	answer := horn.Solve(context.Background(), system, horn.SolveOptions{})
	if answer.Status != chc.Sat {
		log.Fatal(answer.Status, answer.Reason)
	}
	// The model is a term over the predicate's parameters, and the kernel has checked it.
	invariant := answer.Model.Def(count)
	for _, value := range []int64{10, 11} {
		fmt.Println(value, term.Env{x: {Int: num.Of(value)}}.Holds(invariant))
	}
}
