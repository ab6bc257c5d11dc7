package bridge_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"bicorn/absint"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/horn"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/logic/chc"
)

// guessed returns the clauses of a program, and the model that absint.Guess has for them.
func guessed(t *testing.T, name, text, of string, cases int) (*horn.Encoding, chc.Model) {
	t.Helper()
	p, err := frontend.Parse(&frontend.File{Name: name, Text: text}, frontend.Options{Property: of})
	if err != nil {
		t.Fatal(err)
	}
	e := horn.Encode(p, horn.EncodeOptions{NoArrays: true})
	invariant, err := absint.Guess(t.Context(), e.Program, func(n *cfg.Node) bool { return e.Pred(n) != nil }, cases)
	if err != nil {
		t.Fatal(err)
	}
	return e, e.Model(invariant)
}

func TestGuessesAreInductive(t *testing.T) {
	solver := testenv.Solver(t)
	for seed := range uint64(25) {
		name := fmt.Sprint(seed, ".vimp")
		e, m := guessed(t, name, frontend.Generate(seed), "", 1+int(seed%4))
		if err := kernel.CheckModel(solver, e.Rules, m); errors.Is(err, kernel.ErrBroken) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestGuessesProveTheAccessesOfCommonLoops(t *testing.T) {
	files, _ := filepath.Glob("testdata/templates/*.c")
	solver := testenv.Solver(t)
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		e, m := guessed(t, file, string(text), property.NoUB, 10)
		if err := kernel.CheckModel(solver, e.System(e.Image.Source.Checks...), m); err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
}
