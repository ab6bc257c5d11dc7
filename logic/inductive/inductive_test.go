package inductive_test

import (
	"testing"

	"bicorn/internal/testenv"
	"bicorn/logic/chc"
	"bicorn/logic/inductive"
	"bicorn/logic/term"
)

// y copies x, so once x <= 0 has fallen, y <= 0 must fall in a second pass.
func TestSubsetKeepsExactlyWhatIsPreserved(t *testing.T) {
	x, y, zero := term.NewVar("x", term.Int), term.NewVar("y", term.Int), term.Num(0)
	p := &chc.Pred{Name: "P", Params: []*term.Term{x, y}}
	at := func(args ...*term.Term) *chc.Atom { return &chc.Atom{Pred: p, Args: args} }
	clauses := []*chc.Clause{
		{Constraint: term.True, Head: at(zero, zero)},
		{Body: []chc.Atom{*at(x, y)}, Constraint: term.True, Head: at(term.Add(x, term.Num(1)), x)},
		{Body: []chc.Atom{*at(x, y)}, Constraint: term.True},
	}
	solver := testenv.Solver(t)
	candidates := []*term.Term{term.False, term.Le(y, zero), term.Le(zero, y), term.Le(x, zero), term.Le(zero, x)}
	m := inductive.Subset(clauses, map[*chc.Pred][]*term.Term{p: candidates}, func(rules []*chc.Clause, premises, goals chc.Model) (proved []bool) {
		for _, c := range rules {
			proved = append(proved, solver.Valid(term.Implies(premises.Premise(c), goals.At(*c.Head))))
		}
		return proved
	})
	if !term.Equal(m[p], term.And(candidates[2], candidates[4])) {
		t.Errorf("got %s", m[p])
	}
}
