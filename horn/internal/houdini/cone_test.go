package houdini

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"bicorn/logic/term"
)

// signals returns a synchronous program with many signals that its step restates but never reads.
// While its inputs have been legal, x stays even.
func signals() string {
	var sorts, vars, now, next, restated strings.Builder
	for i := range manyParams {
		sorts.WriteString(" Int")
		fmt.Fprintf(&vars, " (s%d Int) (t%d Int)", i, i)
		fmt.Fprintf(&now, " s%d", i)
		fmt.Fprintf(&next, " t%d", i)
		fmt.Fprintf(&restated, " (>= s%d x) (>= t%d x)", i, i)
	}
	return strings.NewReplacer("SORTS", sorts.String(), "VARS", vars.String(), "NOW", now.String(), "NEXT", next.String(), "RESTATED", restated.String()).Replace(`
(declare-fun S (Bool Int SORTS) Bool)
(assert (forall (VARS) (S true 0 NOW)))
(assert (forall ((ok Bool) (x Int) (in Int) VARS) (=> (and (S ok x NOW) RESTATED) (S (and ok (= in 2)) (+ x in) NEXT))))
(assert (forall ((ok Bool) (x Int) VARS) (=> (and (S ok x NOW) ok (= x 1001)) false)))`)
}

func TestConeDropsSignalsThatReachNoQuery(t *testing.T) {
	p := clauses(t, signals())
	state := p.System.Preds[0]
	if small, _ := coneOfInfluence(p.System); small == nil || !slices.Equal(small.Preds[0].Params, state.Params[:2]) {
		t.Fatalf("the cone is %v", small)
	}
	if def := mustProve(t, p)[state]; len(term.Vars(def)) != 2 {
		t.Errorf("the model is %s", def)
	}
}
