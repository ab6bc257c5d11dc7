package c_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/logic/num"
)

// The programs call each model on seeded arguments, and print what it gives.
func TestModelsAgreeWithTheGNULibrary(t *testing.T) {
	paths, _ := filepath.Glob("testdata/library/*.c")
	for _, path := range paths {
		for _, o := range []frontend.Options{{Property: property.NoUB}, {Property: property.MemCleanup, ILP32: true}} {
			t.Run(fmt.Sprint(filepath.Base(path), o.ILP32), func(t *testing.T) {
				want, _ := native(t, path, o)
				got, failed, end := printed(t, read(t, path), o, 1e8)
				if failed != nil || end.End != frontend.Finished {
					t.Errorf("it is %s at %s, and fails %q", end.End, end.Node.Pos, failed)
				}
				ours, theirs := strings.Split(got, "\n"), strings.Split(want, "\n")
				for i := range min(len(ours), len(theirs)) {
					if ours[i] != theirs[i] {
						t.Fatalf("after\n%s\nit prints\n%s\nbut gcc has\n%s", strings.Join(ours[max(i-20, 0):i], "\n"), ours[i], theirs[i])
					}
				}
				if len(ours) != len(theirs) || len(ours) < 100 {
					t.Errorf("it prints %d lines, and gcc %d", len(ours), len(theirs))
				}
			})
		}
	}
}

const libraryHeaders = `#define _GNU_SOURCE
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(int argc, char **argv) { char s[8] = "", *p; int i = 0, j = 0;
`

// failures returns the checks of a body of main that some seeded run finds false, and the assertions that none reaches.
func failures(t *testing.T, body, asked string) (failed []string) {
	t.Helper()
	p, err := frontend.Parse(&frontend.File{Name: "p.c", Text: libraryHeaders + body + "}"}, frontend.Options{Property: asked})
	if err != nil {
		return []string{err.Error()}
	}
	reached := map[*cfg.Check]bool{}
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 0))
		out := frontend.Run(t.Context(), p, frontend.RunOptions{MaxSteps: 1e5, Draw: func(v *cfg.Var) num.Int {
			likely := []int64{0, 1, 1, 2, 9, -1, '\n', ' ', '5', 'a', 'a', 'a', ',', 1000}
			if n := num.Of(likely[random.IntN(len(likely))]); v.Range.Has(n) {
				return n
			}
			return num.Int{}
		}})
		for _, c := range p.Obligations() {
			if reached[c] = reached[c] || out.Checks[c.ID].Reached > 0; out.Checks[c.ID].Failed > 0 {
				failed = append(failed, fmt.Sprintf("%s %s at %s", c.Kind, c.Text, c.Pos))
			}
		}
	}
	for _, c := range p.Checks {
		if c.Kind == cfg.Assertion && !reached[c] {
			failed = append(failed, "unreached "+c.Text)
		}
	}
	slices.Sort(failed)
	return slices.Compact(failed)
}

func TestAFaultInAModelIsAtItsCall(t *testing.T) {
	for body, want := range map[string]string{
		`strcpy(s, "12345678");`:                          `access strcpy(s, "12345678") at 10:1`,
		`strcpy(s, "ab"); strcpy(s + 1, s);`:              `overlap strcpy(s + 1, s) at 10:18`,
		`memset(s, 1, 8); i = strlen(s);`:                 `access strlen(s) at 10:22`,
		`memcmp(s, "a", 3);`:                              `access memcmp(s, "a", 3) at 10:1`,
		`char t[4]; atoi(t);`:                             `uninitialised atoi(t) at 10:12`,
		`realloc(s, 4);`:                                  `free realloc(s, 4) at 10:1`,
		`scanf("%3s", s + 5);`:                            `access scanf("%3s", s + 5) at 10:1`,
		`scanf("%lld", &i);`:                              `access scanf("%lld", &i) at 10:1`,
		`read(0, s, 9);`:                                  `access read(0, s, 9) at 10:1`,
		`write(1, s, 9);`:                                 `access write(1, s, 9) at 10:1`,
		`fgets(s + 6, 3, stdin);`:                         `access fgets(s + 6, 3, stdin) at 10:1`,
		`fclose(fopen("a", "r"));`:                        `access fclose(fopen("a", "r")) at 10:1`,
		`fputs("", fopen("a", "w"));`:                     `access fputs("", fopen("a", "w")) at 10:1`,
		`FILE *f = tmpfile(); if (f) fclose(f), getc(f);`: `access getc(f) at 10:40`,
		`isalpha(256);`:                                   `undefined isalpha(256) is undefined at 10:1`,
		`__builtin_clz(0);`:                               `undefined __builtin_clz(0) is undefined at 10:1`,
		`getline(&(char *){0}, &(size_t){0}, stdin);`:     ``,
		`for (; i < argc && i < 3; i++) puts(argv[i]);`:   ``,
	} {
		if got := strings.Join(failures(t, body, property.NoUB), "; "); got != want {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
}

// Each body has assertions that the C library keeps, and ends in one that it can break.
func TestInputIsWhatALibraryCanGive(t *testing.T) {
	for _, body := range []string{
		`j = scanf("%2d", &i); assert(j >= EOF && j <= 1 && i >= -9 && i <= 99 && (j == 1 || i == 0)); assert(i != 99);`,
		`if (scanf("%d%c", &i, s) == 2) assert(!isdigit(*s)); assert(*s != ' ');`,
		`if (scanf(" %c", s) == 1) assert(!isspace(*s)); assert(*s != 'a');`,
		`j = scanf("%3s", s); assert(j != 0 && strlen(s) <= 3 && !strchr(s, ' ')); assert(strlen(s) != 3);`,
		`if (scanf("%[a-z],%d", s, &i) == 2) assert(*s == 'a'); assert(i == 0);`,
		`if (fgets(s, 4, stdin) && (p = strchr(s, '\n'))) assert(!p[1]); assert(!s[3]); assert(!s[2]);`,
		`i = read(0, s, 4); assert(i >= -1 && i <= 4 && (i >= 0 || errno) && (i == 4 || !s[3])); assert(!s[3]);`,
		`i = fread(s, 2, 3, stdin); assert(i <= 3 && !s[6]); assert(i != 3);`,
		`p = getenv("A"); assert(p == getenv("A")); assert(p == getenv("B"));`,
		`if (!malloc(1)) assert(errno == ENOMEM); errno = 0; close(3); i = errno; assert(i == 0);`,
		`assert(!argv[argc]); assert(argc < 2 || atoi(argv[1]) != 5);`,
	} {
		last := strings.LastIndex(body, "assert(")
		want := fmt.Sprintf("assertion %s at 10:%d", body[last+len("assert("):len(body)-len(");")], last+1)
		if got := strings.Join(failures(t, body, property.Assertions), "; "); got != want {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
}

func TestWhatHasNoModelIsNotSkipped(t *testing.T) {
	for _, body := range []string{
		`strtold(s, 0);`, `getopt(argc, argv, "a");`, `ungetc('a', stdin);`, `scanf(s, &i);`, `scanf("%d %d", &i);`, `scanf("%ls", s);`,
		`float x; sscanf(s, "%f", &x);`, `strverscmp(s, s);`, `double sin(double); sin(0);`, `int iswalpha(unsigned); iswalpha(0);`,
	} {
		if got := strings.Join(failures(t, body, property.Assertions), "; "); !strings.Contains(got, "supported") {
			t.Errorf("%s: got %q", body, got)
		}
	}
}
