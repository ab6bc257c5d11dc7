package houdini

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"bicorn/frontend"
	"bicorn/internal/source"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/kernel/encode"
	"bicorn/logic/chc"
	"bicorn/logic/chcio"
	"bicorn/logic/term"
)

func program(t *testing.T, text string) *chc.Problem {
	t.Helper()
	p, err := frontend.Parse(&source.File{Name: "test.vimp", Text: text}, frontend.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return &chc.Problem{System: encode.New(frontend.Flatten(p, true), false, false).System(p.Obligations()...), Z3: testenv.Z3(t), Lemmas: &chc.Lemmas{}}
}

func clauses(t *testing.T, text string) *chc.Problem {
	t.Helper()
	script, err := chcio.ReadScript(&source.File{Name: "test.smt2", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return &chc.Problem{System: script.System, Z3: testenv.Z3(t), Lemmas: &chc.Lemmas{}}
}

func mustProve(t *testing.T, p *chc.Problem) chc.Model {
	t.Helper()
	answer := Engine{}.Solve(t.Context(), p)
	if answer.Status != chc.Sat {
		t.Fatalf("%s: %s", answer.Status, answer.Reason)
	}
	solver := testenv.Solver(t)
	for _, c := range p.System.Clauses {
		if !solver.Valid(term.Not(answer.Model.Violation(c))) {
			t.Fatalf("the model %v breaks %s", answer.Model, c)
		}
	}
	return answer.Model
}

func TestEachKindOfCandidate(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/safe.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range archive.Files {
		t.Run(f.Name, func(t *testing.T) { mustProve(t, program(t, string(f.Data))) })
	}
}

// counting is a loop that adds 1 to x, 2 to y and 5 to z. Its query is BAD.
const counting = `
(declare-fun L (Int Int Int) Bool)
(assert (L 0 0 0))
(assert (forall ((x Int) (y Int) (z Int)) (=> (L x y z) (L (+ x 1) (+ y 2) (+ z 5)))))
(assert (forall ((x Int) (y Int) (z Int)) (=> (and (L x y z) BAD) false)))`

func TestModelKeepsOnlyWhatTheProofNeeds(t *testing.T) {
	p := clauses(t, strings.Replace(counting, "BAD", "(= x 1000) (distinct y 2000)", 1))
	loop := p.System.Preds[0]
	if def := mustProve(t, p)[loop]; slices.Contains(term.Vars(def), loop.Params[2]) {
		t.Errorf("the model %s mentions z", def)
	}
}

func TestSharesAnInvariantWithoutAProof(t *testing.T) {
	p := clauses(t, strings.Replace(counting, "BAD", "(= x 1000000)", 1))
	if answer := (Engine{}).Solve(t.Context(), p); answer.Status != chc.Unknown {
		t.Fatalf("an unsafe system is %s", answer.Status)
	}
	shared, _ := p.Lemmas.Invariant()
	solver, loop := testenv.Solver(t), p.System.Preds[0]
	rules := &chc.System{Clauses: slices.DeleteFunc(slices.Clone(p.System.Clauses), (*chc.Clause).IsQuery)}
	if err := kernel.CheckModel(solver, rules, shared); err != nil {
		t.Error(err)
	}
	if want := term.Eq(loop.Params[2], term.Mul(term.Num(5), loop.Params[0])); !solver.Valid(term.Implies(shared.Def(loop), want)) {
		t.Errorf("%s does not imply %s", shared.Def(loop), want)
	}
}

func TestKeepsTrueHintsAndDropsFalseOnes(t *testing.T) {
	p := clauses(t, strings.Replace(counting, "BAD", "(= x 1000) (distinct y 2000)", 1))
	loop := p.System.Preds[0]
	x, y, z := loop.Params[0], loop.Params[1], loop.Params[2]
	right, far := term.Eq(term.Add(x, x), y), term.Lt(z, term.Num(1_000_000))
	p.Lemmas.Suggest(loop, term.And(far, right), term.Lt(term.Div(y, x), term.Num(0)))
	if def := mustProve(t, p)[loop]; !term.Equal(def, right) {
		t.Errorf("the model is %s, not %s", def, right)
	}
}

func TestNeverProvesAFalseCheck(t *testing.T) {
	for _, text := range []string{
		"x = 0; y = 0; while (x < 10000) { if (x >= 5000) { y = y + 1; } x = x + 1; } __voblint_check(y == 5001);",
		"x = 0; while (x < 100000) { x = x + 7; } __voblint_check(x == 100000);",
		"x = 1; y = 0; while (y < 3) { x = 2 * x; y = y + 1; } __voblint_check(x < 8);",
	} {
		if answer := (Engine{}).Solve(t.Context(), program(t, "fun main() {"+text+"}")); answer.Status != chc.Unknown {
			t.Errorf("%s is %s", text, answer.Status)
		}
	}
}

func TestEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if answer := (Engine{}).Solve(ctx, clauses(t, strings.Replace(counting, "BAD", "(< x 0)", 1))); answer.Status != chc.Unknown {
		t.Errorf("a cancelled search says %s", answer.Status)
	}
}

func TestSummaryThatHoldsOfAnythingWhereNoCallIsMade(t *testing.T) {
	mustProve(t, clauses(t, `
(declare-fun F (Bool Int Int) Bool)
(assert (forall ((n Int) (r Int)) (F false n r)))
(assert (forall ((n Int) (r Int) (s Int) (call Bool))
  (=> (and (F call (- n 1) s) (= call (> n 0)) (= r (ite call (* 3 s) 1))) (F true n r))))
(assert (forall ((r Int)) (=> (and (F true 9 r) (distinct r 19683)) false)))`))
}

func TestEigenforms(t *testing.T) {
	p := clauses(t, `
(declare-fun L (Int Int) Bool)
(assert (forall ((x Int) (y Int)) (=> (L x y) (L (- 13 (* 7 x)) (- (* 4 y) (* 5 x))))))`)
	v := newVocabulary(p.System.Preds[0])
	v.addEigenforms(p.System.Clauses[0])
	if got := fmt.Sprint(v.forms); got != "[[1 0] [5 -11]]" {
		t.Errorf("the forms are %s", got)
	}
}

// Other engines build on shared invariants before anything has checked them.
func TestModelsAndInvariantsOfRandomProgramsHold(t *testing.T) {
	proved := 0
	for seed := range uint64(12) {
		p := program(t, frontend.Generate(seed))
		rules := slices.DeleteFunc(slices.Clone(p.System.Clauses), (*chc.Clause).IsQuery)
		if first := slices.IndexFunc(p.System.Clauses, (*chc.Clause).IsQuery); first >= 0 {
			p.System.Clauses = append(slices.Clip(rules), p.System.Clauses[first])
		}
		answer := Engine{}.Solve(t.Context(), p)
		shared, _ := p.Lemmas.Invariant()
		err := kernel.CheckModel(testenv.Solver(t), &chc.System{Clauses: rules}, shared)
		if answer.Status == chc.Sat {
			proved++
			err = errors.Join(err, kernel.CheckModel(testenv.Solver(t), p.System, answer.Model))
		}
		if errors.Is(err, kernel.ErrBroken) {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
	if proved == 0 {
		t.Error("no program was proved")
	}
}
