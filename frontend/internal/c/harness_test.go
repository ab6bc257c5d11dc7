package c_test

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/property"
	"bicorn/internal/testenv"
)

// failingHarness returns what the harness of a random run that fails a check prints, compiled as its first line says.
func failingHarness(t *testing.T, text, of string) string {
	t.Helper()
	f, o := &frontend.File{Name: "bug.c", Text: text}, frontend.Options{Property: of}
	p, err := frontend.Parse(f, o)
	if err != nil {
		t.Fatal(err)
	}
	machine, random := frontend.NewMachine(p), frontend.Random(p)
	for seed := range uint64(20_000) {
		out := machine.Run(t.Context(), frontend.RunOptions{Draw: random(seed), MaxSteps: 100_000})
		for _, c := range p.Obligations() {
			if out.Checks[c.ID].Failed == 0 {
				continue
			}
			harness, caveats, err := frontend.Harness(t.Context(), f, o, out.Choices)
			if err != nil || caveats != nil {
				t.Fatal(err, caveats)
			}
			binary, flags := filepath.Join(t.TempDir(), "bug"), regexp.MustCompile(`Compile it with: gcc(.*?) \*/`).FindStringSubmatch(harness)[1]
			if _, err := testenv.GCC(t, harness, append(strings.Fields(flags), "-o", binary)...); err != nil {
				t.Fatalf("%v\n%s", err, harness)
			}
			printed, err := exec.CommandContext(t.Context(), binary).CombinedOutput()
			if err == nil {
				t.Errorf("the harness for %s does not fail:\n%s\n%s", c.Pos, printed, harness)
			}
			return string(printed)
		}
	}
	t.Fatal("no run fails")
	return ""
}

func TestHarnessesFailUnderSanitizers(t *testing.T) {
	const prelude = "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\nint input(void);\n"
	for name, c := range map[string]struct{ of, text, want string }{
		"scanf": {property.MemSafety, `int main(void) { int a[4], i, j;
			if (scanf("%d %d", &i, &j) == 2 && i == j + 1 && i >= 0 && i <= 4) a[i] = 1; }`, "stack-buffer-overflow"},
		"fgets":       {property.NoUB, `int main(void) { char *line = malloc(2); if (line) fgets(line, 9, stdin); free(line); }`, "heap-buffer-overflow"},
		"read":        {"", `int main(void) { char in[8]; if (read(0, in + 2, 4) > 1) assert(in[3] != 3); }`, "Assertion"},
		"allocation":  {"", `int main(void) { char *p = malloc(1), *q = strdup("x"), *r = calloc(1, 1); assert(!p || q || !r); }`, "Assertion"},
		"fresh block": {"", `int main(void) { int *p = malloc(8); if (p) assert(p[1] != 2); }`, "Assertion"},
		"fresh array": {"", "int f(void) {\nshort a[3];\nreturn a[2]; }\nint main(void) { int x = f(); assert(x != 1 || f() != 2); }", "Assertion"},
		"written": {"", `struct s { int a, b; }; void get(int, int *); extern int table[4];
			int main(void) { struct s s = {0}; get(1, &s.b); assert(s.b != 2 || table[1] != 1); }`, "Assertion"},
		"returned":       {"", `int *find(void); float level(void); int main(void) { int *p = find(); assert(!p || *p != 2 || level() <= 0); }`, "Assertion"},
		"handed out":     {"", `int find(int **, int **); int main(void) { int *p = 0, *q = 0; if (find(&p, &q) && p && !q) assert(*p != 2); }`, "Assertion"},
		"arguments":      {"", `int main(int argc, char **argv) { assert(argc < 2 || argv[1][0] != 2); }`, "Assertion"},
		"extern pointer": {"", `extern int *level; int main(void) { assert(*level != 3); }`, "Assertion"},
		"last member":    {property.NoUB, `struct s { int x, a[2]; } v[2], *p = v; int main(void) { if (input()) return p->a[2]; }`, "index 2 out of bounds"},
		"overlap":        {property.NoUB, `int main(void) { char a[16] = "text"; memcpy(a, a + 2, 8); }`, "memcpy-param-overlap"},
		"two objects":    {property.NoUB, `int a[2], b[2]; int main(void) { int *p = input() ? a : b; return p - a; }`, "invalid-pointer-pair"},
		"copied":         {"", "struct s { int a, b; }; int main(void) {\nstruct s *p = malloc(8), v, w;\nif (p) { v = *p; w = v; assert(w.b != 2); } }", "Assertion"},
		"null":           {property.MemSafety, `int main(void) { int *p = 0; if (input()) *p = 1; }`, "AddressSanitizer: SEGV"},
		"freed":          {property.MemSafety, `int main(void) { int *p = malloc(4); if (input()) free(p); *p = 1; free(p); }`, "heap-use-after-free"},
		"lost":           {property.MemSafety, `int main(void) { int *p = malloc(4); if (input()) p = 0; free(p); }`, "detected memory leaks"},
		"unfreed":        {property.MemCleanup, `int *p; int main(void) { p = malloc(4); if (input()) free(p); }`, "detected memory leaks"},
	} {
		t.Run(name, func(t *testing.T) {
			if printed := failingHarness(t, prelude+c.text, c.of); !strings.Contains(printed, c.want) {
				t.Errorf("the harness does not print %q, but:\n%s", c.want, printed)
			}
		})
	}
}

func TestHarnessesOfPlantedFaultsFail(t *testing.T) {
	for seed := range *programs / 8 {
		if printed := failingHarness(t, frontend.GenerateMemory(seed, true), property.MemSafety); !strings.Contains(printed, "Sanitizer") {
			t.Errorf("seed %d: no sanitizer speaks:\n%s", seed, printed)
		}
	}
}
