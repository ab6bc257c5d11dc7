package c_test

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/logic/num"
)

var (
	programs  = flag.Uint64("programs", 40, "how many random programs to compare with gcc")
	firstSeed = flag.Uint64("first", 1, "the seed of the first of them")
	withILP32 = flag.Bool("ilp32", false, "compare with gcc -m32")
)

// compileAndRun returns what a program prints, and whether it aborts. Undefined behaviour fails the test.
func compileAndRun(t *testing.T, text string, flags ...string) (output string, aborted bool) {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "program")
	flags = append(flags, "-w", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error", "-o", binary, "-x", "c", "-")
	gcc := exec.CommandContext(t.Context(), "gcc", flags...)
	gcc.Stdin = strings.NewReader(text)
	if out, err := gcc.CombinedOutput(); err != nil {
		t.Fatalf("gcc: %v\n%s\n%s", err, out, text)
	}
	out, err := exec.CommandContext(t.Context(), binary).Output()
	if err != nil && !strings.Contains(err.Error(), "abort") {
		t.Fatalf("the compiled program: %v\n%s", err, text)
	}
	return string(out), err != nil
}

// edgy draws mostly the values at which conversions and operators change their behaviour.
func edgy(p *cfg.Program, seed uint64) func(*cfg.Var) num.Int {
	draw, turn := frontend.Random(p)(seed), seed
	return func(v *cfg.Var) num.Int {
		turn = turn*6364136223846793005 + 1442695040888963407
		span := v.Range.Hi.Sub(v.Range.Lo).Add(num.Of(1))
		return []num.Int{v.Range.Lo, v.Range.Hi, draw(v), v.Range.Lo.Add(num.Of(int64(turn)).Mod(span))}[turn>>62]
	}
}

func TestInterpreterAgreesWithGCC(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		f, o := &frontend.File{Name: "random.c", Text: frontend.GenerateC(seed)}, frontend.Options{ILP32: *withILP32}
		p, err := frontend.Parse(f, o)
		if err != nil || p.Sanity() != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, f.Text)
		}
		checksum := p.Globals[slices.IndexFunc(p.Globals, func(v *cfg.Var) bool { return v.Name == "checksum" })]
		want := "nothing"
		out := frontend.Run(t.Context(), p, frontend.RunOptions{Draw: edgy(p, seed), Observe: func(e *cfg.Edge, m *frontend.Machine) bool {
			if e != nil && strings.HasPrefix(e.Text, "printf") {
				want = fmt.Sprintln(m.Value(checksum))
			}
			return true
		}})
		text, caveats, err := frontend.Harness(t.Context(), f, o, out.Choices)
		if err != nil || caveats != nil {
			t.Fatalf("seed %d: %v %v", seed, err, caveats)
		}
		var flags []string
		if o.ILP32 {
			flags = []string{"-m32"}
		}
		// What is printed must come out before an abort.
		got, aborted := compileAndRun(t, text+"__attribute__((constructor)) static void unbuffer(void) { setbuf(stdout, 0); }\n", flags...)
		failed := slices.ContainsFunc(p.Checks, func(c *cfg.Check) bool { return out.Checks[c.ID].Failed > 0 })
		if got != want || aborted != failed {
			t.Errorf("seed %d: gcc prints %q and aborts: %v; the interpreter has %q and %v, %s at %s", seed, got, aborted, want, failed, out.End, out.Node.Pos)
		}
	}
}
