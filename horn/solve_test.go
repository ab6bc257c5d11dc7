package horn_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"bicorn/horn"
	"bicorn/horn/internal/horntest"
	"bicorn/internal/source"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

func ExampleSolve() {
	system, err := horn.Read(&source.File{Name: "count.smt2", Text: `
		(declare-fun Loop (Int) Bool)
		(assert (Loop 0))
		(assert (forall ((x Int)) (=> (Loop x) (Loop (+ x 2)))))
		(assert (forall ((x Int)) (=> (and (Loop x) (= x 6)) false)))`})
	if err != nil {
		fmt.Println(err)
		return
	}
	answer := horn.Solve(context.Background(), system, horn.SolveOptions{Engines: []string{"spacer"}})
	fmt.Println(answer.Status, answer.Refutation.Premises[0].Fact())
	// Output: unsat Loop(6)
}

// solve checks the evidence once more.
func solve(t *testing.T, system *chc.System, o horn.SolveOptions) chc.Answer {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	answer := horn.Solve(ctx, system, o)
	var err error
	switch answer.Status {
	case chc.Sat:
		err = kernel.CheckModel(testenv.Solver(t), system, answer.Model)
	case chc.Unsat:
		err = kernel.CheckRefutation(ctx, testenv.Z3(t), system, answer.Refutation)
	}
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

const (
	counter = `(declare-rel L (Int Int)) (rule (L 0 0)) (rule (=> (L x y) (L (+ x 1) (+ y 2))))`
	sum     = `(declare-rel S (Int Int)) (rule (=> (<= n 1) (S n 1)))
		(rule (=> (and (> n 1) (S (- n 1) x) (S (- n 2) y)) (S n (+ x y))))`
	wrapping = `(declare-rel L (Int)) (rule (L 250)) (rule (=> (L x) (L (mod (* 7 x) 256))))`
	product  = `(declare-rel L (Int Int)) (rule (=> (<= 2 y 3) (L 1 y))) (rule (=> (L x y) (L (* x y) y)))`
	quotient = `(declare-rel L (Int Int)) (rule (=> (<= 2 y 3) (L 20 y))) (rule (=> (L x y) (L (div x y) y)))`
)

func TestEveryEngineDecidesSmallSystems(t *testing.T) {
	// The engines for one shape of clauses answer neither way here, and have tests of their own.
	oneSided := map[string]chc.Status{"houdini": chc.Sat, "bmc": chc.Unsat,
		"explicit": chc.Unknown, "k-induction": chc.Unknown, "enumerate": chc.Unknown, "induct": chc.Unknown}
	for name, c := range map[string]struct {
		text string
		want chc.Status
	}{
		"loop":             {counter + `(query (and (L x y) (< y x)))`, chc.Sat},
		"bug in a loop":    {counter + `(query (and (L x y) (< x 0))) (query (and (L x y) (= (+ x y) 9)))`, chc.Unsat},
		"recursion":        {sum + `(query (and (S n x) (< x 1)))`, chc.Sat},
		"bug in recursion": {sum + `(query (and (S n x) (= x 5)))`, chc.Unsat},
		"bug after wraps":  {wrapping + `(query (and (L x) (= x 214)))`, chc.Unsat},
		"product":          {product + `(query (and (L x y) (< x 1)))`, chc.Sat},
		"bug in a product": {product + `(query (and (L x y) (= x 9)))`, chc.Unsat},
		"bug in a divisor": {quotient + `(query (and (L x y) (= x 6)))`, chc.Unsat},
	} {
		for _, engine := range (horn.SolveOptions{}).EngineNames() {
			if only, ok := oneSided[engine]; ok && only != c.want || slices.Contains(arrayEngines, engine) {
				continue
			}
			t.Run(name+"/"+engine, func(t *testing.T) {
				if got := solve(t, horntest.Read(t, c.text), horn.SolveOptions{Engines: []string{engine}}); got.Status != c.want || got.Engine != engine {
					t.Errorf("got %s from %q (%s), want %s", got.Status, got.Engine, got.Reason, c.want)
				}
			})
		}
	}
}

// A fake is an engine whose answers a test dictates.
type fake func(context.Context, *chc.Problem) chc.Answer

func (fake) Name() string                                           { return "fake" }
func (f fake) Solve(ctx context.Context, p *chc.Problem) chc.Answer { return f(ctx, p) }

func TestFaultyEnginesDecideNothingAndHarmNoOther(t *testing.T) {
	system := horntest.Read(t, counter+`(query (and (L x y) (< y x)))`)
	for reason, engine := range map[string]fake{
		"breaks a clause": func(context.Context, *chc.Problem) chc.Answer { return chc.Answer{Status: chc.Sat} },
		"rejected": func(_ context.Context, p *chc.Problem) chc.Answer {
			return chc.Answer{Status: chc.Unsat, Refutation: &chc.Derivation{Clause: p.System.ByHead()[nil][0]}}
		},
		"internal error": func(context.Context, *chc.Problem) chc.Answer { panic("fault") },
	} {
		o := horn.SolveOptions{Engines: []string{"fake"}, Extra: []chc.Engine{engine}}
		if got := solve(t, system, o); got.Status != chc.Unknown || !strings.Contains(got.Reason, reason) {
			t.Errorf("got %s (%s), want unknown (%s)", got.Status, got.Reason, reason)
		}
		if o.Engines = append(o.Engines, "spacer"); solve(t, system, o).Status != chc.Sat {
			t.Errorf("%s: the other engine's answer was lost", reason)
		}
	}
}

func doubles(p *chc.Pred) chc.Model {
	return chc.Model{p: term.Eq(p.Params[1], term.Mul(term.Num(2), p.Params[0]))}
}

const needsDoubles = counter + `(query (and (L x y) (= x 1000000) (distinct y 2000000)))`

func TestSpacerUsesInvariants(t *testing.T) {
	system := horntest.Read(t, needsDoubles)
	sharing := fake(func(_ context.Context, p *chc.Problem) chc.Answer {
		p.Lemmas.AddInvariant(doubles(p.System.Preds[0]))
		return chc.GiveUp("done")
	})
	for name, o := range map[string]horn.SolveOptions{
		"given":  {Engines: []string{"spacer"}, Invariant: doubles(system.Preds[0])},
		"shared": {Engines: []string{"spacer", "fake"}, Extra: []chc.Engine{sharing}},
	} {
		if got := solve(t, system, o); got.Status != chc.Sat {
			t.Errorf("%s: %s", name, got.Reason)
		}
	}
}

func TestAWrongInvariantProvesNothing(t *testing.T) {
	system := horntest.Read(t, counter+`(query (and (L x y) (= x 2)))`)
	p := system.Preds[0]
	o := horn.SolveOptions{Engines: []string{"spacer"}, Invariant: chc.Model{p: term.Le(p.Params[0], term.Num(1))}}
	if got := solve(t, system, o); got.Status == chc.Sat {
		t.Error("a wrong invariant was believed")
	}
	if o.NoInvariants = true; solve(t, system, o).Status != chc.Unsat {
		t.Error("NoInvariants did not keep the invariant away")
	}
}

func TestUnknownKeepsTheInvariantThatChecks(t *testing.T) {
	system := horntest.Read(t, needsDoubles)
	p := system.Preds[0]
	for guess, holds := range map[*term.Term]bool{term.Le(term.Num(0), p.Params[0]): true, term.Le(p.Params[0], term.Num(5)): false} {
		believer := fake(func(_ context.Context, problem *chc.Problem) chc.Answer {
			q := problem.System.Preds[0]
			problem.Lemmas.AddInvariant(chc.Model{q: term.And(problem.Lemmas.Candidates(q)...)})
			return chc.GiveUp("done")
		})
		got := solve(t, system, horn.SolveOptions{Engines: []string{"fake"}, Extra: []chc.Engine{believer},
			Candidates: map[*chc.Pred][]*term.Term{p: {guess}}, KeepInvariant: true})
		if kept := term.Equal(got.Model.Def(p), guess); kept != holds {
			t.Errorf("%s: the invariant is %s", guess, got.Model.Def(p))
		}
	}
}

func TestCancellingEndsTheSearch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	interrupter := fake(func(context.Context, *chc.Problem) chc.Answer { cancel(); return chc.GiveUp("done") })
	got := horn.Solve(ctx, horntest.Read(t, needsDoubles), horn.SolveOptions{Engines: []string{"spacer", "fake"}, Extra: []chc.Engine{interrupter}})
	if got.Reason != "interrupted" {
		t.Errorf("got %s (%s)", got.Status, got.Reason)
	}
}
