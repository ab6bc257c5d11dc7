package bridge_test

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bicorn/bridge"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
	"bicorn/internal/testenv"
)

var planted = flag.Uint64("planted", 4, "how many programs to check with and without a planted fault")

// Odd seeds are in ILP32. The time limit only decides how much stays unknown.
func TestPlantedFaults(t *testing.T) {
	results := map[string]int{}
	for seed := range *planted {
		for _, faulty := range []bool{false, true} {
			f := &frontend.File{Name: "random.c", Text: frontend.GenerateMemory(seed, faulty)}
			o := frontend.Options{Property: property.MemSafety, ILP32: seed%2 == 1}
			p, err := frontend.Parse(f, o)
			if err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			r := check(t.Context(), t, p, bridge.CheckOptions{}, 2*time.Second)
			if results[fmt.Sprintf("faulty %v: %s", faulty, r.Result)]++; r.Result == map[bool]verdict.Result{true: verdict.Safe, false: verdict.Unsafe}[faulty] {
				t.Fatalf("seed %d is %s:\n%s", seed, r.Result, f.Text)
			}
			requireOnlyTheFault(t, r)
			for _, found := range r.Findings {
				if found.Verdict == verdict.Violated && !found.Check.Kind.IsDivisor() {
					requireSanitizerStops(t, f, o, found.Counterexample.Choices())
				}
			}
		}
	}
	if t.Log(results); results["faulty true: unsafe"] == 0 {
		t.Error("no fault was found")
	}
}

// requireOnlyTheFault requires that what is violated lies in the planted line. A lost block is noticed later.
func requireOnlyTheFault(t *testing.T, r *bridge.Report) {
	t.Helper()
	for _, found := range r.Findings {
		c := found.Check
		if line := r.Program.File.Line(c.Pos.Line); found.Verdict == verdict.Violated && c.Kind != cfg.NoneLost && !strings.Contains(line, "// FAULT") {
			t.Errorf("%s is violated in a line without a fault:\n%s", c.Pos, r.Program.File.Text)
		}
	}
}

func requireSanitizerStops(t *testing.T, f *frontend.File, o frontend.Options, run cfg.Choices) {
	t.Helper()
	text, _, err := frontend.Harness(t.Context(), f, o, run)
	binary := filepath.Join(t.TempDir(), "harness")
	if err == nil {
		_, err = testenv.GCC(t, text, "-fsanitize=address", map[bool]string{true: "-m32", false: "-m64"}[o.ILP32], "-o", binary)
	}
	if err != nil {
		t.Fatal(err)
	}
	if out, _ := exec.CommandContext(t.Context(), binary).CombinedOutput(); !strings.Contains(string(out), "ERROR: AddressSanitizer") && !strings.Contains(string(out), "ERROR: LeakSanitizer") {
		t.Errorf("the sanitizer lets this pass:\n%s\n%s", text, out)
	}
}
