package c_test

import (
	"slices"
	"strings"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
)

const safetyPrelude = "#include <alloca.h>\n#include <stdarg.h>\n#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"

// faults takes programs, each with the kind of the one check that fails in it when its inputs are 0, or "" if it finishes.
func faults(t *testing.T, name string, programs map[string]string) {
	t.Helper()
	for text, want := range programs {
		for _, ilp32 := range []bool{false, true} {
			f := program(text)
			f.Text = safetyPrelude + f.Text
			_, failed, end := printed(t, f, frontend.Options{Property: name, ILP32: ilp32}, 100_000)
			kind, _, _ := strings.Cut(strings.Join(failed, " "), " ")
			if kind != want || len(failed) > 1 || want == "" && end.End != frontend.Finished && !strings.Contains(text, "exit(") {
				t.Errorf("%s\nis %s and fails %q, want %q", text, end.End, failed, want)
			}
		}
	}
}

func TestInvalidAccesses(t *testing.T) {
	faults(t, property.MemSafety, map[string]string{
		`struct s { int x; } *p = 0, unused = *p;`:                                  "access",
		`int a[2], i = 2; a[i] = 1;`:                                                "access",
		`int a[2] = {0}; return a[-1];`:                                             "access",
		`int a[2], b[2], *p = a + 2; *p = 1; b[0] = 0;`:                             "access",
		`short s; return *(int *)&s;`:                                               "access",
		`struct { int x, y; } *p = 0; return p->y;`:                                 "access",
		`int *p; return *p;`:                                                        "access",
		`*(int *)4096 = 1;`:                                                         "access",
		`static const int k = 1; *(int *)&k = 2;`:                                   "access",
		`"text"[0] = 'n';`:                                                          "access",
		`int *p; for (;;) { int x; p = &x; break; } *p = 1;`:                        "access",
		`int *p; { int x; p = &x; goto out; } out: *p = 1;`:                         "access",
		`int *p = 0; for (int i = 0; i < 2; i++) { int x; if (p) *p = 1; p = &x; }`: "access",
		`int *p; if (1) p = (int[]){1}; return *p;`:                                 "access",
		`int *p; switch (*(p = &(int){1})) {} return *p;`:                           "access",
		`char s[2]; memcpy(s, ({ char t[2] = "a"; t; }), 2);`:                       "access",
		`struct s { char a[1]; } f() { return (struct s){1}; } int main() { char *p = f().a; return *p; }`:                                  "access",
		`struct s { char a[2]; } f() { return (struct s){1}; } int main() { int n = 0; again: n += strlen(f().a); if (n < 2) goto again; }`: "",
		`int *p; { p = (int[]){1}; } return *p;`:                                                       "access",
		`int n = 1, *p = 0; again: if (p) *p = 1; int a[n]; p = a; if (n--) goto again;`:               "access",
		`int *f(int x) { return &x; } int main() { return *f(1); }`:                                    "access",
		`int *f() { return alloca(4); } int main() { *f() = 1; }`:                                      "access",
		`char *p = malloc(1), *q = realloc(p, 2); *p = 1;`:                                             "access",
		`char s[2] = "ab"; puts(s);`:                                                                   "access",
		`char s[2]; sprintf(s, "%d", 10);`:                                                             "access",
		`char s[2]; memset(s, 0, 3);`:                                                                  "access",
		`struct big { int a[4]; } b, *p = malloc(15); b = *p;`:                                         "access",
		`void (*f)(void) = 0; f();`:                                                                    "access",
		`int f(int n, ...) { va_list l; va_start(l, n); return va_arg(l, int); } int main() { f(1); }`: "access",

		`int x; free(&x);`:                                                   "free",
		`char *p = malloc(2); free(p + 1);`:                                  "free",
		`void *p = malloc(0); free(p); free(p);`:                             "free",
		`free(alloca(1));`:                                                   "free",
		`free(0); memcpy(0, 0, 0);`:                                          "",
		`struct { int a[2], b; } s; s.a[2] = 1;`:                             "",
		`char s[2] = "ab"; printf("%.2s", s);`:                               "",
		`int a[2] = {0}; return *(a + 1 + (size_t)-1);`:                      "",
		`int *p = 0; again:; int x; if (!p) { p = &x; goto again; } *p = 1;`: "",
		`goto in; { int a[1]; in: a[0] = 1; }`:                               "",
		`_Alignas(256) char c; if ((uintptr_t)&c % 256) free(&c);`:           "",
	})
}

func TestLostBlocks(t *testing.T) {
	faults(t, property.MemSafety, map[string]string{
		`malloc(1);`:                                                                               "lost",
		`void *p = malloc(1);`:                                                                     "lost",
		`void *p = malloc(1); p = 0; for (;;);`:                                                    "lost",
		`{ void *p = malloc(1); } exit(0);`:                                                        "lost",
		`void **p = malloc(8); *p = p; p = 0; exit(0);`:                                            "lost",
		`void **p = malloc(8); *p = malloc(1); free(p); exit(0);`:                                  "lost",
		`void *p = malloc(1); int odd = (uintptr_t)p & 1; p = 0; exit(0);`:                         "lost",
		`void *p = malloc(1); exit(0);`:                                                            "",
		`static char *p; p = malloc(4); p += 2;`:                                                   "",
		`static uintptr_t a[1]; a[0] = (uintptr_t)malloc(4) | 1;`:                                  "",
		`void *f(int n, void *p) { while (n--); return p; } int main() { free(f(2, malloc(1))); }`: "",
		`void f(int n) { void *p = malloc(1); if (n) f(n - 1); free(p); } int main() { f(3); }`:    "",
	})
	faults(t, property.MemCleanup, map[string]string{
		`static void *p; p = malloc(1);`:  "leak",
		`void *p = malloc(1); exit(0);`:   "leak",
		`void *p = malloc(1); assert(0);`: "leak",
		`alloca(1); free(calloc(2, 2));`:  "",
	})
}

func TestUndefinedBehaviour(t *testing.T) {
	faults(t, property.NoUB, map[string]string{
		`struct { int a[2], b; } s; int i = 2; s.a[i] = 1;`:              "index",
		`int a[2][2] = {0}, i = 2; return a[0][i];`:                      "index",
		`int n = 2, a[n][n]; a[0][n] = 1;`:                               "index",
		`int x; double unused = x;`:                                      "uninitialised",
		`void f(double unused) {} int main() { int x; f(x); }`:           "uninitialised",
		`double d = 1e30; int unused[1] = {d};`:                          "conversion",
		`int n = 0, (*rows)[n] = 0;`:                                     "undefined",
		`int n = -1; return sizeof(char[n]);`:                            "undefined",
		`_Noreturn void f(void) {} int main() { f(); }`:                  "undefined",
		`char s[1], *none = 0; memcpy(s, none, 0);`:                      "undefined",
		`int n = 0; return memcmp(0, "", n);`:                            "undefined",
		`char s[1]; memcpy(s + 1, "", 0); return snprintf(0, 0, "a");`:   "",
		`void f(int n, int a[n]) {} int main() { f(0, 0); }`:             "",
		`int n = -1, unused[n];`:                                         "undefined",
		`int x; return x;`:                                               "uninitialised",
		`int x, y = 0; if (y) x = 1; x++;`:                               "uninitialised",
		`for (int i = 0; i < 2; i++) { int x; if (i) return x; x = 1; }`: "uninitialised",
		`goto in; int x = 1; in: return x;`:                              "uninitialised",
		`char *p; printf("%p", p);`:                                      "uninitialised",
		`struct { int a, b; } s, t; s.a = 1; t = s; return t.b;`:         "uninitialised",
		`struct { int a : 1, b : 1; } s; s.a = 0; return s.b;`:           "uninitialised",
		`int a, b; return &a < &b;`:                                      "pointers",
		`char s[4] = "abc"; memcpy(s, s + 1, 2);`:                        "overlap",
		`double d = 2147483648; return d;`:                               "conversion",
		`float f = -1; return (unsigned)f;`:                              "conversion",
		`int n = 32; return 1 << n;`:                                     "shift",
		`int n = 0; return 1 / n;`:                                       "division",
		`int n = 2147483647, *p = &n; ++*p;`:                             "overflow",
		`int n = 0; char a[n]; return !a;`:                               "undefined",
		`int f(void) {} int main() { return f(); }`:                      "undefined",
		`__builtin_unreachable();`:                                       "undefined",
		`int x, y = 0; (void)x; return y && x;`:                          "",
		`struct { int a, b; } s, t; s.a = 0; t = s; return t.a;`:         "",
		`int a[2], *end = &a[2]; malloc(1); return end - a;`:             "",
		`double d = -2147483648.9; return (int)d + (unsigned)-0.9;`:      "",
		`struct s { int n, a[1]; } *p = malloc(16); p->a[2] = 1;`:        "",
	})
}

func TestAccessesWithNoSequencePointBetween(t *testing.T) {
	const pointers = "int a[2] = {0}, *p = a, *q = a, *r = a + 1, n = 0; "
	faults(t, property.NoUB, map[string]string{
		pointers + `*p = (*p)++;`:                               "undefined",
		pointers + `*p += ++*q;`:                                "undefined",
		pointers + `n = (*p)++ + *q;`:                           "undefined",
		pointers + `a[a[0]++] = 1;`:                             "undefined",
		pointers + `*p = *q = 1;`:                               "undefined",
		pointers + `n = (*p = 1, 2) + *q;`:                      "undefined",
		pointers + `((char *)p)[1] = (*p)++;`:                   "undefined",
		pointers + `*p = n ? (*r)++ : (*q)++;`:                  "undefined",
		pointers + `p = &n; n = n++;`:                           "undefined",
		pointers + `printf("%d%d", (*p)++, *q);`:                "undefined",
		`union { int a, b; } u = {0}; u.a = u.b++;`:             "undefined",
		`struct { union { int a, b; }; } s = {0}; s.a = s.b++;`: "undefined",

		pointers + `*p = (*r)++;`:                                     "",
		pointers + `*p = *q + 1;`:                                     "",
		pointers + `*p = ((*q)++, 1);`:                                "",
		pointers + `*p = (*q)++ ? 1 : 2;`:                             "",
		pointers + `*p = abs((*q)++);`:                                "",
		pointers + `*p = n ? (*q)++ : (*r)++;`:                        "",
		pointers + `n = (*p)++ + (&*q != 0);`:                         "",
		pointers + `for (; n < 2; n++) a[n] = n ? 1 : (*r)++;`:        "",
		`struct { int a : 2, b : 2; } s = {0}; s.a = s.b++;`:          "",
		`struct { char text[2]; int n; } s = {0}; s.text[s.n++] = 1;`: "",
	})
}

func TestValuesThatAreNotAllowed(t *testing.T) {
	faults(t, property.NoUB, map[string]string{
		`_Bool b; *(char *)&b = 2; return b;`:                             "undefined",
		`struct { _Bool b; } s; memset(&s, 255, 1); return s.b;`:          "undefined",
		`union { char c; _Bool b; } u = {2}; _Bool *p = &u.b; return *p;`: "undefined",
		`char c = 2; void *v = &c; _Bool *p = v; return *p;`:              "undefined",
		`char c = 2; _Bool b; memcpy(&b, &c, 1); return b;`:               "undefined",
		`int toupper(int); return toupper(1000);`:                         "undefined",
		`int tolower(int); return tolower(-129);`:                         "undefined",

		`_Bool b; *(char *)&b = 1; return b;`:                        "",
		`_Bool b[1]; int n = 2; b[0] = n; return *(char *)b + b[0];`: "",
		`int toupper(int); return toupper(255) + toupper(EOF);`:      "",
	})
}

func TestWhatComesFromOutside(t *testing.T) {
	play(t, frontend.Options{},
		when(`int a[2], b[2]; __builtin_memcpy(b, a, 8); assert(a[1] == 5 && b[1] == 5);`, finishes, 5),
		when(`void set(int **); int main() { int x = 1, *p = &x; set(&p); assert(x == 1); }`, fails, 2),
		when(`void get(int **); int main() { int *p = 0; get(&p); assert(*p == 1); }`, fails, 0, 2),
		when(`void get(int **); int main() { get(0); }`, finishes),
		when("#include <errno.h>\nint puts(const char *); int main() { errno = 0; if (puts(\"\") < 0) assert(!errno); }", fails, 1, 5, -1),
		when(`void see(const int *); int main() { int x = 1; see(&x); assert(x == 1); }`, finishes),
		when(`struct s { int a; }; void see(struct s); int main() { struct s v = {1}; see(v); assert(v.a == 1); }`, finishes),
		when(`struct s { int *p; }; void set(struct s); int main() { int x = 1; set((struct s){&x}); assert(x == 1); }`, fails, 2),
		when(`struct s { int a, *p[2]; }; void set(const struct s *);
			int main() { int x = 1; struct s v = {1, {0, &x}}; set(&v); assert(v.a != 1 || x == 1); }`, fails, 2),
		when(`struct s { int *p; }; void set(const struct s *); int main() { struct s *none = 0; set(none); }`, finishes),
		when(`int main(int argc, char **argv, char **environment) { assert(!*environment); }`, fails, 1, 0),
		when(`char s[2], t[2]; s[1] = 0; assert(__builtin_sprintf(t, "%s", s) == 1 && t[0] == 'a');`, finishes, 'a'),
		when(`struct { char c; int i; } s = {1, 2}; assert(((char *)&s)[1] == 0);`, fails, 7),
		when(`struct { char c; int i, j : 3; } s = {1, 2}; assert(((char *)&s)[1] == 0 && s.j == 0);`, finishes),
		when(`int *get(void); int main() { int *p = get(); assert(p); }`, fails, -1),
		when(`int *get(void); int main() { assert(get()[1] == 3); }`, finishes, 4, 3),
		when(`assert(__builtin_malloc(1));`, fails, 1),
		when(`int main(int argc, char **argv) { assert(!argv[argc]); }`, finishes),
		when(`struct { int on : 1; } s; int one = 1; assert((s.on = one > 0) == -1);`, finishes))
	play(t, frontend.Options{Entry: "f"},
		when(`void f(int *a) { a[5] = 0; reach_error(); } int main();`, fails),
		when(`struct s { int x; }; struct s f(struct s v, int *p) { assert(v.x != *p); if (0) f(v, p); return v; } int main();`, fails, 4, 4))
}

func TestAWeakSymbolMayBeMissing(t *testing.T) {
	play(t, frontend.Options{},
		when(`void hook(void) __attribute__((weak)); int main() { assert(hook); }`, fails),
		when("void hook(void);\n#pragma weak hook\nint main() { if (hook) hook(); else reach_error(); }", fails),
		when(`__attribute__((weak)) extern int table[]; int main() { assert(table); }`, fails),
		when(`__attribute__((weak)) void hook(void) {} int main() { assert(hook); }`, finishes))
}

func TestTheReportSaysWhatAProofRestsOn(t *testing.T) {
	for text, want := range map[string]string{
		`int a[1], b[1]; return a + 1 == b;`:                                   "pointers are equal only within one object",
		`return strcmp("a", "c") == -2;`:                                       "it is that of the GNU library",
		`double z = 0; return __builtin_signbit(z / z);`:                       "a NaN that an operation gives is positive",
		`union { float f; int i; } u = {0}; u.f /= u.f; return u.i;`:           "has no payload",
		`char *setlocale(int, const char *); int main() { setlocale(6, ""); }`: `the locale "C"`,
		`return fmin(0.0, -0.0);`:                                              "it is that of the GNU library",
		`char *format = "%s"; printf(format, format);`:                         "prints only valid strings",
	} {
		f := program(text)
		f.Text = safetyPrelude + f.Text
		p, err := frontend.Parse(f, frontend.Options{Property: property.NoUB})
		if err != nil {
			t.Fatal(err)
		}
		if said := strings.Join(p.Assumptions, "\n"); !strings.Contains(said, want) {
			t.Errorf("%s assumes\n%s\nwant %q", text, said, want)
		}
	}
}

func TestAPointerInMemoryFromOutsideIsNotTakenToBeInvalid(t *testing.T) {
	const walk = `struct s { struct s *next; }; int length(struct s *p) { int n = 0; for (; p; p = p->next) n++; return n; }`
	for text, want := range map[string]bool{
		`void f(struct s *p) { assert(length(p) < 2); }`:                                  true,
		`struct s *get(void); void f(void) { assert(length(get()) < 2); }`:                true,
		`extern struct s v; void f(void) { assert(length(&v) < 2); }`:                     true,
		`void set(struct s *); void f(void) { struct s v; set(&v); assert(length(&v)); }`: true,
		`void f(int *unrelated) { struct s v = {0}; assert(length(&v) < 2); }`:            false,
	} {
		p, err := frontend.Parse(&frontend.File{Name: "p.c", Text: walk + text}, frontend.Options{Entry: "f", Partial: true})
		if err != nil {
			t.Fatal(err)
		}
		if got := slices.ContainsFunc(p.Checks, func(c *cfg.Check) bool { return c.Kind == cfg.Unsupported }); got != want {
			t.Errorf("%s has an unsupported access: %t", text, got)
		}
	}
}
