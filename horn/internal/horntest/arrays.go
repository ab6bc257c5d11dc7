package horntest

import (
	"fmt"

	"pgregory.net/rapid"

	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// ArrayLoops draws one or two loops that write to two arrays, and a last one that checks their elements.
func ArrayLoops(t *rapid.T) *chc.System {
	ints := term.Array(term.Int, term.Int)
	i, n, a, b := term.NewVar("i", term.Int), term.NewVar("n", term.Int), term.NewVar("a", ints), term.NewVar("b", ints)
	pick := func(options ...*term.Term) *term.Term {
		return options[rapid.IntRange(0, len(options)-1).Draw(t, "choice")]
	}
	index := func() *term.Term { return pick(i, i, i, term.Add(i, term.Num(1)), term.Sub(n, i), term.Num(0)) }
	value := func() *term.Term {
		return pick(term.Num(1), i, term.Select(pick(a, b), index()), term.NewVar("input", term.Int))
	}
	system := &chc.System{}
	atom := func(args ...*term.Term) chc.Atom {
		return chc.Atom{Pred: system.Preds[len(system.Preds)-1], Args: args}
	}
	add := func(body []chc.Atom, constraint *term.Term, head *chc.Atom) {
		system.Clauses = append(system.Clauses, &chc.Clause{Body: body, Constraint: constraint, Head: head})
	}
	var body []chc.Atom
	var written *term.Term
	entry := pick(term.True, term.Eq(n, term.Num(3)), term.Eq(n, term.Num(1000)), term.Eq(a, b))
	for left := rapid.IntRange(1, 2).Draw(t, "loops"); left >= 0; left-- {
		system.Preds = append(system.Preds, &chc.Pred{Name: fmt.Sprint("Loop", left), Params: term.Copies([]*term.Term{i, n, a, b})})
		add(body, entry, new(atom(term.Num(0), n, a, b)))
		body, entry = []chc.Atom{atom(i, n, a, b)}, term.Le(n, i)
		next := atom(term.Add(i, pick(term.Num(1), term.Num(1), term.Num(2))), n, a, b)
		if which := 2 + rapid.IntRange(0, 1).Draw(t, "array"); left > 0 {
			array, at, element := next.Args[which], index(), value()
			store := term.Store(array, at, element)
			next.Args[which], written = pick(store, store, term.Ite(term.Le(value(), value()), store, array)), term.Eq(term.Select(array, at), element)
		}
		add(body, term.Lt(i, n), &next)
	}
	add(body, term.And(term.Lt(i, n), term.Not(pick(written, written, term.Le(value(), value()), term.Eq(a, b)))), nil)
	return system
}
