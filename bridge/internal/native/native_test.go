package native

import (
	"testing"

	"bicorn/horn"
	"bicorn/internal/source"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/logic/chc"
)

// twoPhases counts x to 10000, and y along with it from 5000 on, once a flag is up.
func twoPhases(t *testing.T, bad string) *chc.Problem {
	t.Helper()
	system, err := horn.Read(&source.File{Name: "p.smt2", Text: `(set-logic HORN)
(declare-fun P (Bool Int Int) Bool)
(assert (P false 0 5000))
(assert (forall ((b Bool) (x Int) (y Int)) (=> (and (P b x y) (not b)) (P true x y))))
(assert (forall ((x Int) (y Int)) (=> (and (P true x y) (< x 10000)) (P false (+ x 1) (ite (>= x 5000) (+ y 1) y)))))
(assert (forall ((b Bool) (x Int) (y Int)) (=> (and (P b x y) (>= x 10000) ` + bad + `) false)))`})
	if err != nil {
		t.Fatal(err)
	}
	return &chc.Problem{System: system, Lemmas: &chc.Lemmas{}}
}

func TestEscalatesUntilItProves(t *testing.T) {
	p := twoPhases(t, "(distinct y 10000)")
	answer := Engine{}.Solve(t.Context(), p)
	if answer.Status != chc.Sat {
		t.Fatal(answer.Reason)
	}
	if err := kernel.CheckModel(testenv.Solver(t), p.System, answer.Model); err != nil {
		t.Error(err)
	}
}

func TestSharesAnInvariantWhenItProvesNothing(t *testing.T) {
	for bad, engine := range map[string]Engine{"(= y 10000)": {}, "(distinct y 10000)": {Analyses: []string{"interval"}}} {
		p := twoPhases(t, bad)
		if answer := engine.Solve(t.Context(), p); answer.Status != chc.Unknown {
			t.Errorf("%s: got %s", bad, answer.Status)
		}
		shared, _ := p.Lemmas.Invariant()
		beyond := twoPhases(t, "(> x 10000)").System.Clauses[3]
		beyond.Body[0].Pred = p.System.Preds[0]
		p.System.Clauses[3] = beyond
		if err := kernel.CheckModel(testenv.Solver(t), p.System, shared); err != nil {
			t.Errorf("%s: %v", bad, err)
		}
	}
}
