package termination

import (
	"testing"

	"bicorn/bridge/internal/prover"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/horn"
	"bicorn/internal/testenv"
	"bicorn/logic/chc"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Trials weed out most runs that end, so this test hands such runs to the clauses, which alone are trusted.
func TestTrapHasNoModelIfTheRunEnds(t *testing.T) {
	const prelude = "int __VERIFIER_nondet_int(); unsigned char __VERIFIER_nondet_uchar(); void abort(); void __VERIFIER_assume(int);\n"
	for name, c := range map[string]struct {
		program string
		want    chc.Status
	}{
		"endless":            {`int main() { unsigned i = 0; for (;;) i++; }`, chc.Sat},
		"endless with calls": {`int f(int i) { return 1 - i; } int main() { int i = 0; for (;;) i = f(i); }`, chc.Sat},
		"endless recursion":  {`void f(int i) { f(1 - i); } int main() { f(0); }`, chc.Sat},
		"exit":               {`int main() { int i = 0; while (i < 5) i++; }`, chc.Unsat},
		"exit to a loop":     {`int main() { int i = 0; while (i < 5) i++; for (;;); }`, chc.Unsat},
		"overflow":           {`int main() { int i = 0; while (i >= 0) i += 1000000000; }`, chc.Unsat},
		"assumption":         {`int main() { unsigned i = 0; for (;;) __VERIFIER_assume(++i != 5); }`, chc.Unsat},
		"zero divisor":       {`int main() { unsigned i = 0, q = 0; while (q < 99) q = 9 / (5 - ++i); }`, chc.Unsat},
		"abort in a callee":  {`void f(unsigned i) { if (i == 5) abort(); } int main() { unsigned i = 0; for (;;) f(i++); }`, chc.Unsat},
		"abort after a call": {`void f(int i) { if (i < 3) { f(i + 1); abort(); } } int main() { f(0); }`, chc.Unsat},
		"return":             {`void f(int i) { if (i < 5) f(i + 1); } int main() { f(0); }`, chc.Unsat},
		"input out of range": {`int main() { for (;;) __VERIFIER_nondet_uchar(); }`, chc.Unsat},
	} {
		t.Run(name, func(t *testing.T) {
			p, err := frontend.Parse(&frontend.File{Name: "p.c", Text: prelude + c.program}, frontend.Options{Property: property.Termination})
			if err != nil {
				t.Fatal(err)
			}
			v := prover.New(t.Context(), p, prover.Options{SolveOptions: horn.SolveOptions{Z3: testenv.Z3(t)}, Solve: horn.Solve})
			defer v.Close()
			s := &search{Prover: v, graph: newGraph(v.Encoding), Program: p}
			cycle := s.cycles()[0]
			run := &suspect{head: cycle.Heads[0], state: term.Env{}}
			run.strategy = &strategy{graph: s.graph, choices: map[Site]*term.Term{}, draw: func(*cfg.Var) num.Int { return num.Of(300) }}
			for _, x := range readable(p, run.head) {
				run.state.Set(x.Term, num.Int{})
			}
			clauses := s.newTrap(cycle, run)
			if answer := v.Extend(t.Context(), &clauses.Extension); answer.Status != c.want {
				t.Errorf("got %s %s, want %s:\n%s", answer.Status, answer.Reason, c.want, &clauses.System)
			}
		})
	}
}
