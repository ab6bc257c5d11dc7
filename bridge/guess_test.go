package bridge_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bicorn/absint"
	"bicorn/bridge"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
	"bicorn/horn"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/kernel/encode"
	"bicorn/logic/chc"
)

func lowerFile(t *testing.T, name, of string) *cfg.Program {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	p, err := frontend.Parse(&frontend.File{Name: name, Text: string(text)}, frontend.Options{Property: of})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// guessFor returns the model that absint.Guess has for some clauses.
func guessFor(t *testing.T, e *horn.Encoding, cases int) chc.Model {
	t.Helper()
	invariant, err := absint.Guess(t.Context(), e.Program, func(n *cfg.Node) bool { return e.Pred(n) != nil }, cases)
	if err != nil {
		t.Fatal(err)
	}
	return e.Model(invariant)
}

func TestGuessesAreInductive(t *testing.T) {
	solver := testenv.Solver(t)
	for seed := range uint64(25) {
		e := horn.Encode(lower(t, frontend.Generate(seed)), horn.EncodeOptions{NoArrays: true})
		if err := kernel.CheckModel(solver, e.Rules, guessFor(t, e, 1+int(seed%4))); errors.Is(err, kernel.ErrBroken) {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestGuessesProveTheAccessesOfCommonLoops(t *testing.T) {
	files, _ := filepath.Glob("testdata/templates/*.c")
	solver := testenv.Solver(t)
	for _, file := range files {
		e := horn.Encode(lowerFile(t, file, property.NoUB), horn.EncodeOptions{NoArrays: true})
		if err := kernel.CheckModel(solver, e.System(e.Image.Source.Checks...), guessFor(t, e, 10)); err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
}

func TestGuessesProveTheSlicesOfParsersAndHashes(t *testing.T) {
	files, _ := filepath.Glob("testdata/slices/*.c")
	solver := testenv.Solver(t)
	for _, file := range files {
		p := lowerFile(t, file, property.NoUB)
		e := encode.New(frontend.Slice(p, func(*cfg.Check) bool { return true }), false, true)
		if err := kernel.CheckModel(solver, e.System(p.Checks...), guessFor(t, e, 10)); err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
}

func TestAProofByAbstractPathsSaysThatItHasNoCertificate(t *testing.T) {
	r := check(t.Context(), t, lowerFile(t, "testdata/sorted.c", property.NoUB), bridge.CheckOptions{}, time.Minute)
	var certificate strings.Builder
	if err := r.WriteCertificate(&certificate); err != nil || r.Result != verdict.Safe {
		t.Fatal(r.Result, err)
	}
	found := slices.DeleteFunc(r.Findings, func(f bridge.Finding) bool { return f.Engine != "abstract paths" })
	if len(found) == 0 || slices.ContainsFunc(found, bridge.Finding.Certified) || strings.Count(certificate.String(), "since abstract paths prove it") != len(found) {
		t.Errorf("%d checks are by abstract paths, or the certificate does not name them", len(found))
	}
}
