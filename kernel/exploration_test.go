package kernel_test

import (
	"errors"
	"testing"

	"bicorn/frontend"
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
