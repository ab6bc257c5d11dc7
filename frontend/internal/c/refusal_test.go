package c_test

import (
	"strings"
	"testing"

	"bicorn/frontend"
)

// refuses takes programs, each with a part of its error.
func refuses(t *testing.T, messages map[string]string) {
	t.Helper()
	for text, want := range messages {
		if _, err := frontend.Parse(program(text), frontend.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	refuses(t, map[string]string{
		`void f() {} void at(void (*)()); int main() { at(f); }`:                                             "function pointers",
		`void f(void *); int main() { __attribute__((cleanup(f))) char *p = 0; }`:                            "the cleanup attribute",
		`void f(void *); int main() { char *__attribute__((cleanup(f))) p = 0; }`:                            "the cleanup attribute",
		`void f() {} __attribute__((section(".init_array"))) void (*p)() = f; int main() {}`:                 "constructor and destructor sections",
		`void f(void) __attribute__((ifunc("r"))); int main() { f(); }`:                                      "the ifunc attribute",
		"void f() {}\n#pragma weak g=f\nint main() { g(); }":                                                 "aliases by #pragma",
		`int n = 3; struct { int a[n]; } s; return sizeof s;`:                                                "structs of variable size",
		`void *malloc(__SIZE_TYPE__ n) { return 0; } char *strdup(const char *); int main() { strdup(""); }`: "the program defines malloc",
		`double _Complex z; return z == 2;`:                                                                  "complex numbers",
		`int __attribute__((vector_size(8))) v; return v[0];`:                                                "vectors",
		`char s[9]; sprintf(s, "%2$d%1$d", 1, 2);`:                                                           "this format is not supported",
		`char s[9]; sprintf(s, "%ls", L"ab");`:                                                               "this format is not supported",
		`_Float16 h = 1.1; return h * h * h;`:                                                                "arithmetic in _Float16",
		`int n; printf("%n", &n);`:                                                                           "%n is not supported",
		`int n; void __VERIFIER_assert(int c) { n++; } int main() { __VERIFIER_assert(1); }`:                 "calls of __VERIFIER_assert",
		`void abs(int); int main() { abs(1); }`:                                                              "calls of abs",
		`int n = 0; __builtin_expect(1, n++);`:                                                               "second argument",
		`__attribute__((optimize("O2", "wrapv"))) int main() {}`:                                             `the option "wrapv"`,
		"#pragma GCC optimize \"Ofast\"\nint main() {}":                                                      `the option "Ofast"`,
		`__asm__("cli");`:                                                "assembler statements",
		`return __builtin_powi(3, 2);`:                                   "calls of __builtin_powi are not supported",
		`int i = 0; i = i++;`:                                            "i is changed and used again",
		`int i = 0; return i++ + i;`:                                     "i is changed and used again",
		`int f(int a) { return a; } int main() { f(1, 2); }`:             "f takes 1 arguments, not 2",
		`int g; extern int h __attribute__((alias("g"))); int main() {}`: "alias attribute",
		`void r(void) {} int q(void) __asm__("r"); int main() { q(); }`:  "q can be a second name only",
		`void q(void) __attribute__((alias("r"))); int main() { q(); }`:  "q can be a second name only",
		`void r(void) __asm__("q"); void r(void) {} int main() { q(); }`: "assembler names",
		`int main() {} x`:                                                "p.c:",
		`assert();`:                                                      "assert takes one argument",
		`int g = 1 / 0; int main() { return g; }`:                        "1 / 0",
		`int x = 1; __voblint_invariant(x);`:                             "must stand at the top of a loop body",
		`int main(); int f() {}`:                                         "main is not defined",
		`#include <nowhere.h>` + "\nint main() {}":                       "include file not found",
	})
}

func TestAttributesAreFoundWhereverTheyStand(t *testing.T) {
	refuses(t, map[string]string{
		`void *__attribute__((constructor)) f() { return 0; } int main() {}`:                 "1:7: the constructor attribute",
		`void (__attribute__((unused, __destructor__(101))) f)() {} int main() {}`:           "the destructor attribute",
		`void f() {} int g(void), __attribute__((alias("f"))) h; int main() {}`:              "the alias attribute",
		`void f() {} __attribute((section(".init" "_array"))) long p = (long)f; main() {}`:   "constructor and destructor sections",
		`void f(int *); int main() { int y, __attribute__((cleanup(f))) x; }`:                "the cleanup attribute",
		`void f(int *); main() { switch (1) { int x __attribute((cleanup(f))); case 1:; } }`: "the cleanup attribute",
		`void f() {} __asm__(".set g, f"); int main() { g(); }`:                              "assembler statements",
	})
	play(t, frontend.Options{},
		when(`typedef int word __attribute__((mode(DI))); struct s { enum { A } f; } __attribute__((packed)); int cleanup __attribute__(());`, finishes),
		when(`typedef __attribute__((noreturn)) void (*h)(int); h get(void); int main() { get(); reach_error(); }`, fails))
}

func TestAnUndeclaredTypeIsNamed(t *testing.T) {
	refuses(t, map[string]string{
		`foo_t x; int main() {}`:            "if foo_t is a type",
		`int f(foo_t x) {} int main() {}`:   "if foo_t is a type",
		`/* ü */ for (u8 i = 0; ; ) break;`: "if u8 is a type",
	})
}

func TestAtomicFunctionsAreRefusedByName(t *testing.T) {
	const start = "#include <stdatomic.h>\natomic_flag f = ATOMIC_FLAG_INIT; atomic_uchar g = 255;\nint main() { "
	refuses(t, map[string]string{
		start + "atomic_flag_clear(&f); }":                                  "calls of __atomic_clear",
		start + "atomic_fetch_add_explicit(&g, 1, memory_order_relaxed); }": "calls of ",
	})
	play(t, frontend.Options{}, when(start+"assert(++g == 0); }", finishes))
}

func TestLengthsHaveTheirEffects(t *testing.T) {
	play(t, frontend.Options{},
		when(`int n = 1; typedef int row[n++]; int (*p)[n++], (*(*f)(void))[n++]; (void)(int (*)[n++])0; assert(n == 5 && sizeof(row) == 4);`, finishes),
		when(`int n = 1; double d = sizeof(int[n++]); int a[n][n]; __typeof__(a[--n]) b; assert(n == 1 && sizeof b == 8);`, finishes),
		when(`int g; void f(int a[g++]) {} int main() { f(0); assert(g == 1); }`, finishes),
		when(`enum { A = 1 ? 2 : 1 << -1 }; char c; __typeof__(c) d = 257; assert(A == 2 && d == 1);`, finishes),
		when(`int x, *p = &x, a[2] = {1, 2}; (void)p; assert(sizeof p + sizeof a / sizeof a[0] + sizeof "ab" + sizeof labs(1) == 21);`, finishes),
		when(`struct list { struct list *next; char name[sizeof(int)]; } *head;`, finishes))
}
