package c_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"bicorn/frontend"
)

func TestTypesAreThoseOfGCC(t *testing.T) {
	for _, text := range []string{
		`enum e { A } __attribute__((mode(QI))); assert(sizeof(enum e) == 1);`,
		`assert((enum e { A } __attribute__((packed)))300 == 44);`,
		`enum { A = 0xffffffffffffffff }; assert(A > 0 && sizeof A == 8);`,
		`enum { A = 1u, B = 2u, C = ~(A | B) }; assert(C == -4);`,
		`enum { A = 2 }; enum { B = (A - 3) / 2 + (int)0.0, C = 1 ? A - 3 < 0 : 1 / 0 }; assert(B == 0 && C == 1);`,
		`enum { A = 2 }; int a[] = {[A - 3 < 0] = 1}; assert(sizeof a == 8);`,
		`enum { A }; __typeof__(A + 1) x = -1; __auto_type y = A - 1; assert(x < 0 && y < 0);`,
		`typedef int t __attribute__((mode(DI))); t y; int z, __attribute__((mode(QI))) x = 257; assert(sizeof(y + 1) == 8 && x == 1);`,
		`assert('\u00e9' == 0xc3a9 && u'x' == 120 && sizeof u'x' == 2 && L'\xffffffff' == -1);`,
		`assert(_Generic(1L, int: 1, long: 2, default: 3) == 2 && sizeof main == 1 && __alignof__(long long) == 8);`,
		`__typeof__(labs(1)) x; assert(sizeof x == 8); goto end; reach_error(); end:`,
		`int x; int (*f(void))(int x) { x = 1; return 0; } int main() { f(); assert(x == 1); }`,
		`int n = 0; n += ({ __label__ l; goto l; l: 1; }); n += ({ __label__ l; goto l; l: 2; }); assert(n == 3);`,
		"#include <pthread.h>\n#include <stdarg.h>\nmain() { assert(sizeof(pthread_mutex_t) == 40 && sizeof(va_list) == 24); }",
	} {
		play(t, frontend.Options{}, when(text, finishes))
	}
}

func TestACSLAssertions(t *testing.T) {
	const x = "int x = unknown(); "
	for cond, inputs := range map[string][2]int64{
		`0 <= x < 10`:                          {9, 10},
		`x + 1 > 2147483647`:                   {intMax, 0},
		`(x > 0 ==> x > 5 ==> x > 7) && \true`: {5, 6},
		`x == 1 <==> !\true`:                   {2, 1},
		`named: x - 1u < 0`:                    {0, 1},
		`~x == 4 ^^ x << 1 == 6`:               {-5, 4},
		`x != 0 ? 6 / x == -2 : x >> 1`:        {-3, 0},
	} {
		text := x + "/*@ assert " + cond + "; */"
		play(t, frontend.Options{}, when(text, finishes, inputs[0]), when(text, fails, inputs[1]))
		play(t, frontend.Options{Property: "no-overflow"}, when(text, finishes, inputs[1]))
	}
	const unbraced = x + "int y = 0; if (x) //@ assert x == 1;\n y = 1; assert(y == (x != 0));"
	play(t, frontend.Options{}, when(unbraced, finishes, 0), when(unbraced, finishes, 1), when(unbraced, fails, 2),
		when("#include <assert.h>\n#define N 3\nint main() { /*@ assert N == 3;\n  @ assert N == 4; @*/ }", fails),
		when("\n#if 0\n//@ assert 0;\n#endif\n", finishes))
}

func TestWhatIsNotHonouredIsWarnedOf(t *testing.T) {
	for text, want := range map[string]string{
		"//@ requires n > 0;\nint main(int n) {}":                                     "p.c:1:1: the ACSL annotation requires is ignored",
		"int main(int n) {\n/*@ loop invariant n; */ while (n); }":                    "p.c:2:1: the ACSL annotation loop is ignored",
		`int main(int n) { /*@ assert \forall integer i; i; */ }`:                     `p.c:1:23: the ACSL annotation is ignored from here on: \forall is not supported`,
		`int main(int n) { /*@ assert n++; */ }`:                                      "p.c:1:23: the ACSL annotation is ignored",
		`int main(int n) { if (n) ; /*@ assert 0; */ else ; }`:                        "p.c:1:28: the ACSL annotation assert is ignored",
		`int main(int n) { return ({ 1; /*@ assert 0; */ }); }`:                       "p.c:1:32: the ACSL annotation assert is ignored",
		"#define ID(s) s\nint main() { ID(/*@ assert 0; */ ;) }":                      "p.c:2:17: the ACSL annotation assert is ignored",
		"#ifdef __SSE2__\n#endif\nint main() {}":                                      "p.c:1:8: gcc defines __SSE2__",
		"#if defined _WIN32 || 0 && __SSE2__\n#endif\n/*@null@*/ //@{\nint main() {}": "",
	} {
		got := strings.Trim(fmt.Sprint(lower(t, text, frontend.Options{}).Warnings), "[]")
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestHeadersComeFromAFileSystem(t *testing.T) {
	files := fstest.MapFS{"src/a.h": {Data: []byte("#include <b.h>\n")}, "inc/b.h": {Data: []byte("void f(int n) {\n  assert(n > 0);\n}\n")}}
	f := &frontend.File{Name: "/src/p.c", Text: "\n#include \"a.h\"\nint main() { f(1); }"}
	p, err := frontend.Parse(f, frontend.Options{FS: files, IncludeDirs: []string{"/inc"}})
	if err != nil {
		t.Fatal(err)
	}
	c := p.Checks[0]
	if got := fmt.Sprint(c.Pos.Plain(), c.Origin, c.Origin.End, p.Includes); got != "2:1 /inc/b.h:2:3 2:16 [/src/p.c /inc/b.h /src/a.h]" {
		t.Error(got)
	}
}

func TestAllSyntaxErrorsAreFound(t *testing.T) {
	_, err := frontend.Parse(program("int a = ;\nint main() {\n  a + ;\n  if (a) { return 1 }\n  return a;\n}\nint b c;"), frontend.Options{})
	var places []string
	for fault, _ := errors.AsType[*frontend.Error](err); fault != nil; fault = fault.Next {
		places = append(places, fault.Pos.String()+"-"+fault.End.String())
	}
	if got := strings.Join(places, " "); got != "1:9-1:10 3:7-3:8 4:21-4:22 7:7-7:8" {
		t.Error(got)
	}
}

func TestReadingObeysItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := frontend.ParseContext(ctx, program(""), frontend.Options{}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestNestingIsLimited(t *testing.T) {
	const n = 20_000
	for _, text := range []string{
		strings.Repeat("(", n), strings.Repeat("{", n), strings.Repeat("if (1) ", n), "1" + strings.Repeat("+1", n), strings.Repeat("-(int)", n),
		"int " + strings.Repeat("*", n) + "p;", "int " + strings.Repeat("(", n), "int a = " + strings.Repeat("{", n), strings.Repeat("struct {", n),
		strings.Repeat("typeof(", n), strings.Repeat("1 ? 1 : ", n), "int a; " + strings.Repeat("a = ", n), "\n" + strings.Repeat("#if 1\n", n),
		"\n#if " + strings.Repeat("(", n), "//@ assert " + strings.Repeat("(", n) + "\n;", "void f" + strings.Repeat("(int ", n),
	} {
		if _, err := frontend.Parse(program(text), frontend.Options{}); err == nil || !strings.Contains(err.Error(), "deeper than the limit") {
			t.Errorf("%.30s: %.200v", text, err)
		}
	}
}

func TestCallsThatMayEndTheProcessAreRefused(t *testing.T) {
	refuses(t, map[string]string{
		"#include <signal.h>\nint main() { raise(SIGABRT); reach_error(); }": "calls of raise",
		`execl("a", "a", (char *)0); reach_error();`:                         "calls of execl",
	})
}
