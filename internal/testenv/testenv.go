// Package testenv gives tests the solvers, the public task sets and fixed seeds.
package testenv

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bicorn/logic/smt"
)

// Z3 returns the solver under test: $BICORN_Z3, or z3 on the PATH.
func Z3(t testing.TB) *smt.Z3 {
	t.Helper()
	z3, err := smt.Find("")
	if err != nil {
		t.Fatal(err)
	}
	return z3
}

// Solver returns an SMT session that ends with the test.
func Solver(t testing.TB) *smt.Solver {
	t.Helper()
	s, err := Z3(t).Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// Root returns the top folder of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, missing := os.Stat(filepath.Join(dir, "go.mod")); missing == nil {
			return dir
		}
	}
	t.Fatal("the test does not run inside the checkout")
	return ""
}

// Shared returns a path in the folder "shared" beside the checkout, and skips the test if it is absent.
func Shared(t testing.TB, elem ...string) string {
	t.Helper()
	path := filepath.Join(append([]string{Root(t), "..", "shared"}, elem...)...)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("skipped: the public test files are absent: %v", err)
	}
	return path
}

// Check runs a property with a fixed seed, unless -rapid.seed names another.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// Recheck requires that each independent solver, on its own, answers unsat to every query of a certificate.
func Recheck(t testing.TB, certificate string) {
	t.Helper()
	if err := Confirm(t, certificate); err != nil {
		t.Errorf("%v\n%.8000s", err, certificate)
	}
}

// Confirm is Recheck with an error. The solvers are z3 and cvc5 from the PATH, $BICORN_Z3 if that is set, and Z3 5.
func Confirm(t testing.TB, certificate string) error {
	t.Helper()
	solvers := [][]string{{"cvc5", "--incremental", "--lang=smt2", "--tlimit=60000"}}
	old, _ := exec.LookPath("z3") // if there is none, Z3(t) has found another
	for _, z3 := range slices.Compact(slices.Sorted(slices.Values([]string{old, Z3(t).Path, newZ3(t)}))) {
		if z3 != "" {
			solvers = append(solvers, []string{z3, "-in", "-T:60"})
		}
	}
	want := strings.Repeat("unsat\n", strings.Count(certificate, "(check-sat)"))
	var failures []error
	for _, solver := range solvers {
		cmd := exec.CommandContext(t.Context(), solver[0], solver[1:]...)
		cmd.Stdin = strings.NewReader(certificate)
		if out, err := cmd.CombinedOutput(); err != nil || string(out) != want {
			failures = append(failures, fmt.Errorf("%s rejects the certificate (%s):\n%.2000s", solver[0], cmd.ProcessState, out))
		}
	}
	return errors.Join(failures...)
}

// newZ3 returns Z3 5 from $BICORN_NEW_Z3, or else from where .ci/run installs it, or else "".
func newZ3(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("BICORN_NEW_Z3"); path != "" {
		return path
	}
	path, err := exec.LookPath(filepath.Join(Root(t), ".tools", "z3", "bin", "z3"))
	if err != nil {
		t.Log("Z3 5 does not check the certificate, since it is absent: set BICORN_NEW_Z3, or run .ci/run")
	}
	return path
}
