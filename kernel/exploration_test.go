package kernel_test

import (
	"errors"
	"slices"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/kernel/symex"
)

// A function without a body may follow an integer that is an address, and a state cannot tell which integers are.
func TestAnExplorationDoesNotLoseAWriteThroughAnInteger(t *testing.T) {
	for field, want := range map[string]error{"(unsigned long)&x": symex.ErrInexpressible, "7": nil} {
		text := "void set(unsigned long *); int main(void) { int x = 0; unsigned long a = " + field + "; set(&a); assert(x == 0); }"
		p, err := frontend.Parse(&frontend.File{Name: "p.c", Text: text}, frontend.Options{})
		if err != nil {
			t.Fatal(err)
		}
		x, start, err := kernel.Explore(p)
		for open := []*symex.State{start}; len(open) > 0 && err == nil; {
			open, err = x.Step(open[0], open[1:], func(*kernel.Suspect) {})
		}
		if !errors.Is(err, want) || x.IsComplete() != (want == nil) {
			t.Errorf("with %s the exploration ends with %v, want %v", field, err, want)
		}
	}
}

// A store that may miss a cell must not take the half of it that is initialised for uninitialised, or the runs that read it would end.
func TestAnExplorationDoesNotLoseHalfACell(t *testing.T) {
	p := parseMain(t, `short unset, *a = calloc(4, 2); if (!a) abort();
		memcpy(a, &unset, 2); unsigned i = more() % 2; ((int *)a)[i] = 1; if (i) return 1 / a[1];`, property.NoUB)
	x, start, err := kernel.Explore(p)
	for open := []*symex.State{start}; len(open) > 0 && err == nil; {
		open, err = x.Step(open[0], open[1:], func(s *kernel.Suspect) { x.Clear(testenv.Solver(t), []*kernel.Suspect{s}) })
	}
	if says := x.Verdict(p.Checks[slices.IndexFunc(p.Checks, func(c *cfg.Check) bool { return c.Kind == cfg.ValidDivisor })]).Says(); says.Holds() {
		t.Errorf("a check that fails is %s", says)
	}
}
