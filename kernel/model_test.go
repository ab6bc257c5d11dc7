package kernel_test

import (
	"errors"
	"strings"
	"testing"

	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// odd is P(1), P(n) => P(n * n + 2), and the query P(n) && n % 2 == 0.
func odd() (system *chc.System, n *term.Term) {
	n = term.NewVar("n", term.Int)
	p := &chc.Pred{Name: "assert", Params: []*term.Term{term.NewVar("v", term.Int)}}
	at := func(t *term.Term) *chc.Atom { return &chc.Atom{Pred: p, Args: []*term.Term{t}} }
	return &chc.System{Preds: []*chc.Pred{p}, Clauses: []*chc.Clause{
		{Constraint: term.True, Head: at(term.Num(1)), Note: "start\n(assert false)"},
		{Body: []chc.Atom{*at(n)}, Constraint: term.True, Head: at(term.Add(term.Mul(n, n), term.Num(2)))},
		{Body: []chc.Atom{*at(n)}, Constraint: term.Eq(term.Rem(n, term.Num(2)), term.Num(0))},
	}}, n
}

func TestOnlyAModelIsAccepted(t *testing.T) {
	system, n := odd()
	p := system.Preds[0]
	v := p.Params[0]
	for name, def := range map[string]*term.Term{
		"the start": term.False, "the step": term.Eq(v, term.Num(1)), "the query": term.Le(term.Num(1), v),
	} {
		if err := kernel.CheckModel(testenv.Solver(t), system, chc.Model{p: def}); !errors.Is(err, kernel.ErrBroken) {
			t.Errorf("a definition that breaks %s gives %v", name, err)
		}
	}
	if err := kernel.CheckModel(testenv.Solver(t), system, chc.Model{p: term.Eq(term.Mod(n, term.Num(2)), term.Num(1))}); err == nil || !strings.Contains(err.Error(), "parameters") {
		t.Errorf("a definition that a clause can capture gives %v", err)
	}
}

func TestACertificateCarriesItsLemmas(t *testing.T) {
	system, _ := odd()
	p := system.Preds[0]
	m, k := chc.Model{p: term.Eq(term.Mod(p.Params[0], term.Num(2)), term.Num(1))}, kernel.Checker{Solver: testenv.Solver(t)}
	var certificate strings.Builder
	if err := errors.Join(k.Check(system.Clauses, nil, m), k.Write(&certificate, nil, system, m)); err != nil {
		t.Fatal(err)
	}
	if text := certificate.String(); !strings.Contains(text, "lemma: residue") || strings.Contains(text, "\n(assert false)") {
		t.Errorf("got\n%s", text)
	}
	testenv.Recheck(t, certificate.String())
}

func TestACertificateKnowsTheBitOperationsOfAModel(t *testing.T) {
	x, y, zero := term.NewVar("x", term.Int), term.NewVar("y", term.Int), term.Num(0)
	p := &chc.Pred{Name: "p", Params: []*term.Term{x, y}}
	system := &chc.System{Preds: []*chc.Pred{p}, Clauses: []*chc.Clause{
		{Constraint: term.And(term.Le(zero, x), term.Le(zero, y)), Head: &chc.Atom{Pred: p, Args: p.Params}},
	}}
	for _, op := range []term.Op{term.OpBitAnd, term.OpBitOr, term.OpBitXor} {
		m, k := chc.Model{p: term.Le(zero, term.Add(term.Make(op, x, y), term.Mul(x, y)))}, kernel.Checker{Solver: testenv.Solver(t)}
		var kept, dropped strings.Builder
		if err := errors.Join(k.Check(system.Clauses, nil, m), k.Write(&kept, nil, system, m), k.Write(&dropped, nil, system, nil)); err != nil {
			t.Fatal(err)
		}
		testenv.Recheck(t, kept.String()+"(reset)\n"+dropped.String())
	}
}

func TestADeadSolverAcceptsNothing(t *testing.T) {
	system, _ := odd()
	solver, p := testenv.Solver(t), system.Preds[0]
	solver.Close()
	if err := kernel.CheckModel(solver, system, chc.Model{p: term.Eq(term.Mod(p.Params[0], term.Num(2)), term.Num(1))}); err == nil {
		t.Error("the model was accepted")
	}
}
