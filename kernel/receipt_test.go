package kernel_test

import (
	"errors"
	"io"
	"testing"

	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// counting returns p(0). p(n + step) :- p(n). with a model that bounds n from below.
func counting(step func(n *term.Term) *term.Term, bound int64) (*chc.System, chc.Model) {
	n := term.NewVar("n", term.Int)
	p := &chc.Pred{Name: "p", Params: []*term.Term{n}}
	at := func(t *term.Term) *chc.Atom { return &chc.Atom{Pred: p, Args: []*term.Term{t}} }
	return &chc.System{Preds: []*chc.Pred{p}, Clauses: []*chc.Clause{
		{Constraint: term.True, Head: at(term.Num(0))},
		{Body: []chc.Atom{*at(n)}, Constraint: term.True, Head: at(term.Add(n, step(n)))},
	}}, chc.Model{p: term.Le(term.Num(bound), n)}
}

func TestReceiptFitsOnlyItsQueryAndKey(t *testing.T) {
	z3, err := smt.Find("")
	if err != nil {
		t.Fatal(err)
	}
	solver := z3.StartOrFail(t.Context())
	defer solver.Close()
	by := func(k int64) func(*term.Term) *term.Term { return func(*term.Term) *term.Term { return term.Num(k) } }
	square := func(n *term.Term) *term.Term { return term.Mul(n, n) }
	first := kernel.NewReceipts([]byte("key"), nil)
	for _, step := range []func(*term.Term) *term.Term{by(1), by(-1), square} {
		system, m := counting(step, 0)
		_ = (&kernel.Checker{Solver: solver, Receipts: first}).Check(system.Clauses, nil, m) // the second fails, and so gets no receipt
	}
	earlier, _, _ := first.Used()
	for name, c := range map[string]struct {
		key               string
		step              func(*term.Term) *term.Term
		bound             int64
		withLemmas        bool
		honoured          int
		broken, unwritten bool
	}{
		"the same":            {key: "key", step: by(1), honoured: 2},
		"another key":         {key: "other", step: by(1)},
		"another clause":      {key: "key", step: by(2), honoured: 1},
		"a clause that fails": {key: "key", step: by(-1), honoured: 1, broken: true},
		"another model":       {key: "key", step: by(1), bound: 1, broken: true},
		"lemmas spared":       {key: "key", step: square, honoured: 2, unwritten: true},
		"lemmas wanted":       {key: "key", step: square, withLemmas: true, honoured: 1},
	} {
		k := &kernel.Checker{Solver: solver, Receipts: kernel.NewReceipts([]byte(c.key), earlier)}
		k.Receipts.WithLemmas = c.withLemmas
		system, m := counting(c.step, c.bound)
		err := k.Check(system.Clauses, nil, m)
		if _, _, honoured := k.Receipts.Used(); honoured != c.honoured || errors.Is(err, kernel.ErrBroken) != c.broken {
			t.Errorf("%s: %d receipts were honoured, with the outcome %v", name, honoured, err)
		}
		if err := k.Write(io.Discard, nil, system, m); (err != nil) != c.unwritten {
			t.Errorf("%s: writing the certificate gave %v", name, err)
		}
	}
}
