package bridge_test

import (
	"strings"
	"testing"

	"bicorn/bridge"
	"bicorn/frontend/verdict"
	"bicorn/horn"
)

func TestADeepRecursionKeepsTheInputOfEachCall(t *testing.T) {
	const draw = "x = __voblint_nondet_int(); __voblint_assume(x == n + 1234567);"
	for _, procedures := range []string{
		"fun f(n) {" + draw + "__voblint_check(n != 5000); f(n + 1); }",
		"fun f(n) {" + draw + "g(n + 1); } fun g(n) { __voblint_check(n != 5001); f(n); }",
	} {
		for _, small := range []bool{false, true} {
			o := bridge.CheckOptions{SolveOptions: bridge.SolveOptions{Engines: []string{"bmc"}}, EncodeOptions: horn.EncodeOptions{SmallBlock: small}}
			r := check(t.Context(), t, lower(t, procedures+"fun main() { f(0); }"), o, patience)
			if f := r.Findings[0]; f.Verdict != verdict.Violated || len(f.Counterexample.Inputs) != 5001 {
				t.Errorf("%s (%s) with small blocks %v for %s", f.Verdict, f.Reason, small, procedures)
			}
			replayAll(t, r)
		}
	}
}

func TestACertificateProvesThatADivisorIsAlwaysZero(t *testing.T) {
	r := check(t.Context(), t, lower(t, "fun main() { x = 0; y = 1 / x; }"), bridge.CheckOptions{}, patience)
	var d dossier
	if d.add(t, r); !r.Findings[0].AlwaysFalse || !strings.Contains(d.String(), "is false whenever it is reached") {
		t.Errorf("%+v has the certificate\n%s", r.Findings[0], d.String())
	}
	d.recheck(t)
}
