package c_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/logic/num"
)

var csmithPrograms = flag.Uint64("csmith", 3, "how many programs of Csmith to compare with gcc")

// printed returns what a program prints when all its inputs are 0, and the checks that fail.
func printed(t *testing.T, f *frontend.File, o frontend.Options, steps int64) (text string, failed []string, end *frontend.Outcome) {
	t.Helper()
	p, err := frontend.Parse(f, o)
	if err == nil {
		err = p.Sanity()
	}
	if err != nil {
		t.Fatal(err)
	}
	var b strings.Builder
	end = frontend.Run(t.Context(), p, frontend.RunOptions{Output: &b, MaxSteps: steps, Draw: func(*cfg.Var) num.Int { return num.Int{} }})
	for _, c := range p.Obligations() {
		if end.Checks[c.ID].Failed > 0 {
			failed = append(failed, fmt.Sprintf("%s %s", c.Kind, c.Text))
		}
	}
	return b.String(), failed, end
}

// native returns what a program prints when gcc compiles it, and whether it ends within a second.
func native(t *testing.T, path string, o frontend.Options) (string, bool) {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "program")
	flags := []string{"-w", "-o", binary, path, "-lm"}
	if o.ILP32 {
		flags = append(flags, "-m32", "-msse2", "-mfpmath=sse")
	}
	for _, dir := range o.IncludeDirs {
		flags = append(flags, "-I", dir)
	}
	if out, err := exec.CommandContext(t.Context(), "gcc", flags...).CombinedOutput(); err != nil && o.ILP32 {
		t.Skipf("gcc -m32 does not work here: %s", out)
	} else if err != nil {
		t.Fatalf("gcc: %v\n%s", err, out)
	}
	out, err := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -t 1; "$0"`, binary).Output()
	return string(out), err == nil
}

func read(t *testing.T, path string) *frontend.File {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return &frontend.File{Name: path, Text: string(text)}
}

func TestDataMeansWhatItDoesToGCC(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.c")
	for _, path := range paths {
		for _, o := range []frontend.Options{{}, {ILP32: true}} {
			t.Run(fmt.Sprint(filepath.Base(path), o.ILP32), func(t *testing.T) {
				want, _ := native(t, path, o)
				for _, o.Property = range []string{property.Assertions, property.NoUB, property.MemSafety, property.MemCleanup} {
					if got, failed, end := printed(t, read(t, path), o, 1e6); got != want || failed != nil || end.End != frontend.Finished {
						t.Errorf("under %s it is %s at %s, fails %q and prints\n%s\nbut gcc has\n%s", o.Property, end.End, end.Node.Pos, failed, got, want)
					}
				}
			})
		}
	}
}

// Odd seeds are in ILP32, and every other pair under no-ub, of which Csmith's programs have none.
func TestCsmithChecksums(t *testing.T) {
	const headers, mostSteps = "/usr/include/csmith", 20_000_000
	if _, err := os.Stat(headers); err != nil {
		t.Skip("Csmith is not installed")
	}
	for seed := *firstSeed; seed < *firstSeed+*csmithPrograms; seed++ {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			csmith := exec.CommandContext(t.Context(), "csmith", "--seed", strconv.FormatUint(seed, 10), "--max-funcs", "5", "--no-argc", "-o", "random.c")
			if csmith.Dir = t.TempDir(); csmith.Run() != nil {
				t.Fatal("csmith failed")
			}
			path, o := filepath.Join(csmith.Dir, "random.c"), frontend.Options{ILP32: seed%2 == 1, IncludeDirs: []string{headers}}
			want, ends := native(t, path, o)
			if !ends {
				t.Skip("it may not end")
			}
			if seed/2%2 == 1 {
				o.Property = property.NoUB
			}
			got, failed, end := printed(t, read(t, path), o, mostSteps)
			if end.End == frontend.OutOfSteps {
				t.Skip("it is too long")
			}
			if got != want || failed != nil {
				t.Errorf("it is %s at %s, fails %q and prints %q, but gcc has %q", end.End, end.Node.Pos, failed, got, want)
			}
		})
	}
}
