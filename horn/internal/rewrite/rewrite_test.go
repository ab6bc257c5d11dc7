package rewrite_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"bicorn/horn/internal/horntest"
	"bicorn/horn/internal/rewrite"
	"bicorn/horn/internal/spacer"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

func unpinned(*chc.Pred) bool { return false }

func simplified(ctx context.Context, z3 *smt.Z3, system *chc.System) *rewrite.Rewriting {
	r := rewrite.New(system, z3)
	r.Tidy(ctx)
	if r.Simplify(ctx, unpinned); r.SplitControl(ctx) {
		r.Simplify(ctx, unpinned)
	}
	r.Unwrap(ctx)
	return r
}

// roundTrip solves the rewritten system and checks the evidence on the given one.
func roundTrip(ctx context.Context, z3 *smt.Z3, solver *smt.Solver, system *chc.System, r *rewrite.Rewriting, limit time.Duration) (chc.Status, error) {
	search, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	answer, err := r.Back(ctx, spacer.Engine{}.Solve(search, &chc.Problem{System: r.System, Z3: z3, Lemmas: &chc.Lemmas{}}))
	switch {
	case err != nil:
	case answer.Status == chc.Sat:
		err = kernel.CheckModel(solver, system, answer.Model)
	case answer.Status == chc.Unsat:
		err = kernel.CheckRefutation(ctx, z3, system, answer.Refutation)
	}
	return answer.Status, err
}

func TestEvidenceComesBackFromRandomSystems(t *testing.T) {
	ctx, z3, solver := t.Context(), testenv.Z3(t), testenv.Solver(t)
	testenv.Check(t, func(t *rapid.T) {
		system := horntest.System(t)
		r := simplified(ctx, z3, system)
		if _, err := roundTrip(ctx, z3, solver, system, r, time.Second); err != nil {
			t.Fatalf("%v\n%s\nbecame\n%s", err, system, r.System)
		}
	})
}

func TestPasses(t *testing.T) {
	for name, c := range map[string]struct {
		text    string
		arities []int
		want    chc.Status
	}{
		"slicing": {`(declare-rel L (Int)) (declare-rel Idle (Int)) (declare-rel Empty (Int))
			(rule (L 0)) (rule (=> (L x) (L (+ x 1)))) (rule (=> (L x) (Idle x))) (rule (=> (Empty x) (L x)))
			(query (and (L x) (< x 0)))`, []int{1}, chc.Sat},
		"inlining": {`(declare-rel L (Int)) (declare-rel M (Int))
			(rule (L 0)) (rule (=> (and (L x) (< x y)) (M y))) (rule (=> (and (M x) (< x y)) (L y)))
			(query (and (L x) (= x 1)))`, []int{1}, chc.Sat},
		"a function that is called twice": {`(declare-rel L (Int)) (declare-rel Grow (Int Int))
			(rule (=> (and (< x z) (< z y)) (Grow x y))) (rule (L 0)) (rule (=> (and (L x) (Grow x y) (Grow y z)) (L z)))
			(query (and (L x) (= x 3)))`, []int{1}, chc.Sat},
		"constants and copies": {`(declare-rel L (Int Int Int))
			(rule (L 0 0 2)) (rule (=> (L x y z) (L (+ x z) (+ y 2) z))) (query (and (L x y z) (= (+ x y) 8)))`, []int{1}, chc.Unsat},
		"unused arguments": {`(declare-rel L (Int Int))
			(rule (L 0 1)) (rule (=> (L x y) (L (+ x 1) (* y 3)))) (query (and (L x y) (= x 3)))`, []int{1}, chc.Unsat},
		"program counter": {`(declare-rel L (Bool Int)) (rule (L false 0))
			(rule (=> (L a x) (L (or a (> x 5)) (ite a (+ x 2) (+ x 1))))) (query (and (L a x) a (< x 5)))`, []int{1, 1}, chc.Sat},
	} {
		t.Run(name, func(t *testing.T) {
			system := horntest.Read(t, c.text)
			r := simplified(t.Context(), testenv.Z3(t), system)
			var arities []int
			for _, p := range r.System.Preds {
				arities = append(arities, len(p.Params))
			}
			got, err := roundTrip(t.Context(), testenv.Z3(t), testenv.Solver(t), system, r, time.Minute)
			if got != c.want || err != nil || !slices.Equal(arities, c.arities) {
				t.Errorf("%s, %v for\n%s", got, err, r.System)
			}
		})
	}
}

func TestUnusedArgumentsGetClosedFormsInSegments(t *testing.T) {
	system := horntest.Read(t, `(declare-rel L (Int Int Int))
		(rule (L 0 1 2)) (rule (=> (L x y z) (L (+ x 1) (+ y x) (+ z 5)))) (query (and (L x y z) (= x 1000000000)))`)
	r := simplified(t.Context(), testenv.Z3(t), system)
	step := func(i int, value *term.Term, premises ...*chc.Derivation) *chc.Derivation {
		c := r.System.Clauses[i]
		return &chc.Derivation{Clause: c, Values: term.Bind(c.Vars(), []*term.Term{value}), Premises: premises}
	}
	loop := &chc.Repeat{Index: term.NewVar("i", term.Int), Count: term.Num(1e9), Start: step(0, nil)}
	loop.State = chc.Atom{Pred: r.System.Preds[0], Args: []*term.Term{loop.Index}}
	loop.Body = step(1, loop.Index, &chc.Derivation{Hole: loop})
	back, err := r.Derivation(t.Context(), step(2, loop.Count, &chc.Derivation{Repeat: loop}))
	if err == nil {
		err = kernel.CheckRefutation(t.Context(), testenv.Z3(t), system, back)
	}
	if err != nil {
		t.Error(err)
	}
}
