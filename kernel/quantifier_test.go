package kernel_test

import (
	"strings"
	"testing"

	"bicorn/internal/source"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/chcio"
	"bicorn/logic/term"
)

func TestSpoiltQuantifiedModelsAreRejected(t *testing.T) {
	script, err := chcio.ReadScript(&source.File{Text: `(declare-fun Fill (Int (Array Int Int)) Bool)
		(assert (forall ((a (Array Int Int))) (Fill 0 a)))
		(assert (forall ((n Int) (a (Array Int Int))) (=> (Fill n a) (Fill (+ n 1) (store a n 7)))))
		(assert (forall ((n Int) (i Int) (a (Array Int Int))) (=> (and (Fill n a) (<= 0 i) (< i n) (< (select a i) 5)) false)))`})
	if err != nil {
		t.Fatal(err)
	}
	system, p := script.System, script.System.Preds[0]
	n, a, i, zero := p.Params[0], p.Params[1], term.NewVar("i", term.Int), term.Num(0)
	filled := func(from, to *term.Term, least int64) *term.Term {
		return term.Implies(term.And(term.Le(from, i), term.Lt(i, to)), term.Le(term.Num(least), term.Select(a, i)))
	}
	all := func(body *term.Term) *term.Term { return term.Forall([]*term.Term{i}, body) }

	k, valid := kernel.Checker{Solver: testenv.Solver(t)}, chc.Model{p: all(filled(zero, n, 6))}
	if err := k.Check(system.Clauses, nil, valid); err != nil {
		t.Fatal(err)
	}
	var certificate strings.Builder
	if err := k.Write(&certificate, nil, system, valid); err != nil || strings.Contains(certificate.String(), "(forall") {
		t.Fatalf("%v\n%s", err, &certificate)
	}
	testenv.Recheck(t, certificate.String())

	// This matrix names the index of the query, which a substitution must not capture.
	stray := all(filled(zero, n, 6))
	stray.Func.Body = term.Or(term.Ne(i, system.Clauses[2].Vars()[2]), stray.Func.Body)
	for name, def := range map[string]*term.Term{
		"one cell too many":  all(filled(zero, term.Add(n, term.Num(1)), 6)),
		"one cell too few":   all(filled(term.Num(1), n, 6)),
		"too weak":           all(filled(zero, n, 4)),
		"too strong":         all(filled(zero, n, 8)),
		"exists for all":     term.Exists([]*term.Term{i}, filled(zero, n, 6)),
		"negated":            term.Not(valid[p]),
		"no binder":          filled(zero, n, 6),
		"a stray variable":   stray,
		"ill-sorted":         {Op: term.OpLe, Sort: term.Bool, Args: []*term.Term{n, a}},
		"a missing formula":  nil,
		"a function of none": (&term.Function{Name: "f", Params: p.Params, Result: term.Bool}).Call(n, a),
	} {
		if kernel.CheckModel(testenv.Solver(t), system, chc.Model{p: def}) == nil {
			t.Errorf("the model that is %s passes", name)
		}
	}
}
