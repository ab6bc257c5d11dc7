package absint_test

import (
	"errors"
	"testing"

	"bicorn/absint"
	"bicorn/absint/internal/partition"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/kernel/encode"
)

func analyzeStates(t *testing.T, name, text string) (*frontend.Image, *absint.Partition, error) {
	t.Helper()
	p, err := frontend.Parse(&frontend.File{Name: name, Text: text}, frontend.Options{})
	if err != nil {
		t.Fatal(err)
	}
	image := frontend.Inline(p)
	states, err := absint.AnalyzeStates(t.Context(), image, func(*cfg.Check) bool { return true })
	return image, states, err
}

// The first check needs a flag that is any number, and the second the parity of a counter. The third fails in the sixth round.
const protocol = `#include <assert.h>
static int next(int state) { return state == 2 ? 0 : state + 1; }
int main(void) {
  int resumed = __VERIFIER_nondet_int(), state = 0, keyed = 0, rounds = 0;
  unsigned sent = 0;
  while (__VERIFIER_nondet_int()) {
    if (state == 0) { if (resumed) keyed = 1; sent++; }
    if (state == 1) { if (!resumed) assert(!keyed); assert(sent % 2 == 1); sent++; }
    if (state == 2) { keyed = 0; assert(rounds < 5); }
    if (rounds < 9) rounds++;
    state = next(state);
  }
}`

func TestControlStatesAreFound(t *testing.T) {
	image, states, err := analyzeStates(t, "protocol.c", protocol)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range image.Source.Obligations() {
		if fails := c.Pos.Line == 9; states.Verdict(c).Holds() == fails || fails != (states.Suspects(c) != nil) {
			t.Errorf("%s is %s, with %d suspects", c.Text, states.Verdict(c), len(states.Suspects(c)))
		}
	}
}

func TestControlStatesAreInductive(t *testing.T) {
	solver, analysed := testenv.Solver(t), 0
	for seed := range uint64(25) {
		image, states, err := analyzeStates(t, "random.vimp", frontend.Generate(seed))
		if errors.Is(err, partition.ErrCalls) || errors.Is(err, partition.ErrLarge) {
			continue
		} else if analysed++; err != nil {
			t.Fatal(err)
		}
		e := encode.New(image, false, false)
		var holding []*cfg.Check
		for _, c := range image.Source.Checks {
			if states.Verdict(c) != verdict.Unknown {
				holding = append(holding, c)
			}
		}
		if err := kernel.CheckModel(solver, e.System(holding...), e.Model(states.Invariant)); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
	if analysed < 5 {
		t.Errorf("only %d programs were analysed", analysed)
	}
}
