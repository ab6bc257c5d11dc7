package kernel_test

import (
	"context"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/kernel"
	"bicorn/logic/num"
)

// A run proves its checks only if it is the only one, also if it was interrupted on the way.
func TestTheOnlyRunIsAProof(t *testing.T) {
	for body, want := range map[string]verdict.Verdict{
		"for (int i = 0; i < 9000; i++) a[i % 4] = i % 7;": verdict.Proved,
		"a[0] = 9;":                        verdict.Unknown,
		"a[0] = __VERIFIER_nondet_int();":  verdict.Unknown,
		"int b[2]; a[0] = b[1];":           verdict.Unknown,
		"a[0] = (long)a / 16 % 2 * 0;":     verdict.Unknown,
		"int *p = a; a[0] = *(char *)&p;":  verdict.Unknown,
		`asm volatile("" : "=m"(a[1]) :);`: verdict.Unknown,
	} {
		p, err := frontend.Parse(&frontend.File{Name: "p.c", Text: "#include <assert.h>\nint a[4]; int main(void) {" + body + "assert(a[0] < 9); }"}, frontend.Options{Partial: true})
		if err != nil {
			t.Fatal(err)
		}
		run, o := kernel.Runner(p), frontend.RunOptions{Draw: zeros, Resume: true}
		ctx, cancel := context.WithCancel(t.Context())
		first := o
		first.Observe = func(*cfg.Edge, *frontend.Machine) bool { cancel(); return true }
		x := run(ctx, first)
		if cancel(); x.Outcome().End == frontend.Interrupted {
			if x.Exploration() != nil {
				t.Errorf("%s: an interrupted run is a proof", body)
			}
			x = run(t.Context(), o)
		}
		got, checks := verdict.Unknown, p.Obligations()
		if all := x.Exploration(); all != nil {
			got = all.Verdict(checks[len(checks)-1]).Says()
		}
		if got != want {
			t.Errorf("%s: the check is %s", body, got)
		}
	}
}

func zeros(*cfg.Var) num.Int { return num.Int{} }
