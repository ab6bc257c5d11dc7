package c_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/logic/num"
)

// program returns text as a file. Text without a main is the body of one.
func program(text string) *frontend.File {
	if !strings.Contains(text, "main(") {
		text = "int main(void) { " + text + " }"
	}
	return &frontend.File{Name: "p.c", Text: text}
}

func lower(t *testing.T, text string, o frontend.Options) *cfg.Program {
	t.Helper()
	p, err := frontend.Parse(program(text), o)
	if err == nil {
		err = p.Sanity()
	}
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return p
}

func numbers(values ...int64) []num.Int {
	list := make([]num.Int, len(values))
	for i, v := range values {
		list[i] = num.Of(v)
	}
	return list
}

// The ways in which a run can go. One that finishes or fails must use up its inputs.
const (
	finishes = "finishes"
	fails    = "fails"
	halts    = "halts"
)

func outcome(t *testing.T, p *cfg.Program, inputs []num.Int) string {
	t.Helper()
	out := frontend.Run(t.Context(), p, frontend.RunOptions{Choices: frontend.Choices{Inputs: inputs}, MaxSteps: 100_000})
	switch {
	case len(out.Choices.Inputs) != len(inputs):
		return fmt.Sprintf("takes %d inputs", len(out.Choices.Inputs))
	case slices.ContainsFunc(p.Obligations(), func(c *cfg.Check) bool { return out.Checks[c.ID].Failed > 0 }):
		return fails
	case out.End == frontend.Finished:
		return finishes
	case out.End == frontend.Halted:
		return halts
	}
	return fmt.Sprint(out.End, out.Err)
}

type scenario struct {
	text, want string
	inputs     []int64
}

func when(text, want string, inputs ...int64) scenario { return scenario{text, want, inputs} }

func play(t *testing.T, o frontend.Options, scenarios ...scenario) {
	t.Helper()
	for _, s := range scenarios {
		if got := outcome(t, lower(t, s.text, o), numbers(s.inputs...)); got != s.want {
			t.Errorf("%s\non %v: %s, but it should be that it %s", s.text, s.inputs, got, s.want)
		}
	}
}

const intMax, intMin = 1<<31 - 1, -1 << 31

func TestTypesAndConstants(t *testing.T) {
	play(t, frontend.Options{},
		when(`assert(-1 > 0u && -1L < 0u && sizeof(long) == 8 && (char)200 == -56 && (_Bool)256 && '\377' == -1);`, finishes),
		when(`assert(-2147483648 < 0 && -0x80000000 > 0 && sizeof(1 ? 'a' : 1LL) == 8 && 010 == 8 && 0b11 == 3);`, finishes),
		when(`unsigned char c = 255; assert(c + 1 == 256 && ~c == -256 && c << 4 == 4080); c++; assert(!c);`, finishes),
		when(`_Bool b = 0; b--; assert(b == 1); b++; assert(b == 1); b += -1; assert(!b);`, finishes),
		when(`enum e { A = -1, B, C = B + 2 } v = A; enum u { P } w = P; assert(v < 0 && C == 2 && w - 1 > 0);`, finishes),
		when(`enum { N = (unsigned char)257, M = -7 / 2, S = -1 < 0u, T = 1 ? 2 : 3 }; assert(N == 1 && M == -3 && S == 0 && T == 2);`, finishes),
		when(`int x = 1; assert(sizeof(x++) == 4 && x == 1); int a[3]; assert(sizeof a == 12);`, finishes),
		when(`assert(-7 / 2 == -3 && -7 % 2 == -1 && -7 >> 1 == -4 && (-7 & 0xf0) == 0xf0 && (5 ^ -1) == -6);`, finishes),
		when(`bool b = true; assert(b != false);`, finishes),
		when(`assert(llabs(-5000000000) == 5000000000);`, finishes),
		when(`assert(true);`, finishes),
		when(`unsigned u = __VERIFIER_nondet_uint(); assert(u > 2147483647);`, finishes, 1<<31),
		when(`extern int __VERIFIER_nondet_uint(void); int main() { assert(__VERIFIER_nondet_uint() == -1); }`, finishes, 1<<32-1),
		when(`const int n = 3; int m = n + 1; int main() { m++; assert(m == 5); }`, finishes))
	play(t, frontend.Options{ILP32: true},
		when(`assert(-1L > 0u && sizeof(long) == 4 && sizeof(void *) == 4 && (long)4294967297LL == 1 && 0xffffffffL > 0);`, finishes))
	play(t, frontend.Options{MathIntegers: true},
		when(`unsigned u = 0; u--; char c = 100; c += 100; assert(u == -1 && c == 200 && 2147483647 + 1 == 1 << 31 && (_Bool)5 == 1);`, finishes),
		when(`int n = unknown(); assert((1 << n) > 4294967296);`, finishes, 40),
		when(`unsigned u = __VERIFIER_nondet_uint();`, halts, -1))
}

func TestUndefinedBehaviourEndsTheRun(t *testing.T) {
	for _, c := range []struct {
		expr      string
		fine, bad [2]int64
		overflow  bool
	}{
		{"x + y", [2]int64{intMax - 1, 1}, [2]int64{intMax, 1}, true},
		{"x - y", [2]int64{-1, intMin}, [2]int64{0, intMin}, true},
		{"x * y", [2]int64{-65536, 32768}, [2]int64{65536, 32768}, true},
		{"-x", [2]int64{-intMax}, [2]int64{intMin}, true},
		{"abs(x)", [2]int64{-intMax}, [2]int64{intMin}, true},
		{"x--", [2]int64{-intMax}, [2]int64{intMin}, true},
		{"x / y", [2]int64{intMin, 1}, [2]int64{intMin, -1}, true},
		{"x % y", [2]int64{-intMax, -1}, [2]int64{intMin, -1}, true},
		{"(unsigned short)x * (unsigned short)y", [2]int64{-1, 32768}, [2]int64{-1, -1}, true},
		{"y && x + 1", [2]int64{intMax, 0}, [2]int64{intMax, 1}, true},
		{"y ? 0 : x + 1", [2]int64{intMax, 1}, [2]int64{intMax, 0}, true},
		{"(x + y) * 0", [2]int64{1, 1}, [2]int64{intMax, 1}, true},
		{"x / y", [2]int64{1, 1}, [2]int64{1, 0}, false},
		{"x || 1 % y", [2]int64{1, 0}, [2]int64{0, 0}, false},
		{"x << y", [2]int64{0, 31}, [2]int64{0, 32}, false},
		{"1u << y", [2]int64{0, 31}, [2]int64{0, 32}, false},
		{"x >> y", [2]int64{-1, 31}, [2]int64{1, -1}, false},
	} {
		text := "int x = unknown(), y = unknown(); " + c.expr + ";"
		play(t, frontend.Options{}, when(text, finishes, c.fine[:]...), when(text, halts, c.bad[:]...))
		play(t, frontend.Options{Property: "no-overflow"}, when(text, finishes, c.fine[:]...), when(text, map[bool]string{true: fails, false: halts}[c.overflow], c.bad[:]...))
	}
	partial := "int f(int x) { if (x) return 1; } "
	play(t, frontend.Options{},
		when(partial+"int main() { f(0); }", finishes),
		when(partial+"int main() { assert(f(0) == 1); }", halts),
		when(partial+"int main() { f(0); assert(f(1) == 1); }", finishes),
		when(partial+"int main() { f(1); assert(f(0) == 1); }", halts),
		when("int f() { return; } int main() { assert(f()); }", halts))
}

func TestUninitialisedLocalsAreInputs(t *testing.T) {
	play(t, frontend.Options{},
		when(`for (int i = 0; i < 2; i++) { int x; if (i) assert(x == 7); x = 7; }`, fails, 0, 8),
		when(`for (int i = 0; i < 2; i++) { int x; x = 7; assert(x == 7); }`, finishes),
		when(`int f() { int x; return x; } int main() { int a = f(), b = f(); assert(a == b); }`, fails, 1, 2),
		when(`int f() { int x = x; return x; } int main() { assert(f() == 0); }`, fails, 1),
		when(`for (int i = 0; i < 2; i++) switch (i) { int x = 1; case 0: x = 3; break; case 1: assert(x == 3); }`, fails, 4),
		when(`goto in; { int x = 1; in: assert(x == 1); }`, fails, 2),
		when(`goto on; int x = 1; on: assert(x == 1);`, fails, 2),
		when(`int n = 0; again:; int x; if (n++) assert(x == 1); x = 1; if (n < 2) goto again;`, fails, 0, 2),
		when(`int n = 0; again: if (n) goto on; int x = 5; on: assert(x == 5); if (!n++) goto again;`, finishes, 9),
		when(`int f() { static int s; return ++s; } int main() { f(); assert(f() == 2); }`, finishes))
}

func TestControl(t *testing.T) {
	play(t, frontend.Options{},
		when(`int n = 0; switch (unknown()) { default: n++; case 1: n++; break; case 2 ... 4: n = 9; } assert(n == 2);`, finishes, 5),
		when(`switch ((unsigned char)unknown()) { case -1: reach_error(); case 255: break; default: reach_error(); }`, finishes, -1),
		when(`switch ((unsigned)unknown()) { case -1: reach_error(); }`, fails, -1),
		when(`int n = 5, k = 0; switch (n % 2) { case 0: do { k++; case 1: k++; } while ((n -= 2) > 0); } assert(k == 5);`, finishes),
		when(`int k = 0; for (int i = 0; i < 3; i++) { switch (i) { case 1: continue; } k++; } assert(k == 2);`, finishes),
		when(`int i = 0; do { if (++i < 3) continue; break; } while (1); assert(i == 3);`, finishes),
		when(`int x = 1; { int x = 2; x++; } assert(x == 1);`, finishes),
		when(`int x = 1; int main() { int x = 2; { extern int x; assert(x++ == 1); } assert(x == 2); }`, finishes),
		when(`int n; int main() { if (n++ < 2) return main(); assert(n == 3); }`, finishes),
		when(`f(a, b) char a; { return a + b; } main() { assert(f(257, 1) == 2); }`, finishes),
		when(`int x = ({ int t = 2; t * t; }); assert(x == 4);`, finishes),
		when(`exit(1); reach_error();`, halts),
		when(`void die(void) __attribute__((noreturn)); int main() { die(); reach_error(); }`, halts),
		when(`int unknown() { return 3; } void assume(int c) {} int main() { assume(0); assert(unknown() == 4); }`, fails),
		when(`void __VERIFIER_assert(int c) { if (!c) reach_error(); } int main() { __VERIFIER_assert(4294967296); }`, fails),
		when(`int g; void __VERIFIER_assert(int c) { if (!c && g) reach_error(); } int main() { __VERIFIER_assert(0); }`, finishes))
}

func TestOrderOfEvaluation(t *testing.T) {
	bump := "int g; int bump() { return ++g; } int pair(int a, int b) { return 10 * a + b; } "
	play(t, frontend.Options{},
		when(bump+"int main() { assert(g + bump() == 1); }", finishes, 0),
		when(bump+"int main() { assert(g + bump() == 1); }", fails, 1),
		when(bump+"int main() { assert(pair(bump(), bump()) == 21); }", finishes, 0),
		when(bump+"int main() { assert(pair(bump(), bump()) == 12); }", finishes, 1),
		when(bump+"int main() { g += bump(); assert(g == 2); }", finishes),
		when(bump+"int main() { assert(pair(1, 2) + bump() == 13 && bump() == 2); }", finishes),
		when(bump+"int main() { g = pair(g++, 0); assert(g == 0); }", finishes),
		when("int g; int b(int); int a(int n) { if (n) b(0); return g++; } int b(int n) { return n ? a(0) : 0; } int main() { assert(a(0) - b(1) == -1); }", fails, 1),
		when("int a() { exit(0); } int b() { reach_error(); } int main() { return a() + b(); }", fails, 1),
		when("int x = 1, y = x++ + 1; x = (x++, x); assert(x == 3 && y == 2);", finishes))
	stop := "int stop() { exit(0); } int next(int x) { return ++x; } int main() { int x = unknown(); return stop() < "
	play(t, frontend.Options{Property: "no-overflow"},
		when(stop+"x + 1; }", halts, intMax, 0),
		when(stop+"x + 1; }", fails, intMax, 1),
		when(stop+"next(x); }", fails, intMax, 1),
		when(stop+"abs(x); }", fails, intMin, 1))
}

func TestArithmeticGoesBeforeAnOperandThatMayNotEnd(t *testing.T) {
	start := "int stay() { for (;;); } int g(int, int, int, int, int, int); int main() { int x = unknown(); return "
	for _, e := range []string{"stay() < x + 1", "x + 1 < stay()", "g(x + 1, x - 1, x - 2, x - 3, x - 4, stay())"} {
		play(t, frontend.Options{Property: "no-overflow"}, when(start+e+"; }", fails, intMax))
	}
	// Another operand writes what the arithmetic reads, so every order is tried.
	play(t, frontend.Options{Property: "no-overflow"}, when("int x; int set() { return x = 2147483647; } int stay() { for (;;); } int g(int, int, int);"+
		"int main() { return g(stay(), x + 1, set()); }", fails, 0, 0))
	if p := lower(t, start+"stay() < x + 1; }", frontend.Options{Property: "no-overflow"}); len(p.Checks) != 1 {
		t.Errorf("%d checks for one addition", len(p.Checks))
	}
}

// gcc evaluates the right operand of -a() + b() first.
func TestAnOperandThatDoesNotEndHidesNoOther(t *testing.T) {
	for _, body := range []string{"for (;;);", "again: goto again;", "return ({ do; while (1); 0; });", "return stay();", "return back();"} {
		stay := "int stay(); int back() { return stay(); } int stay() { " + body + " } "
		play(t, frontend.Options{}, when(stay+"int fail() { reach_error(); } int main() { return -stay() + fail(); }", fails, 1))
		play(t, frontend.Options{Property: "termination"}, when(stay+"int stop() { exit(0); } int main() { return -stay() + stop(); }", halts, 1))
	}
	play(t, frontend.Options{},
		when("int g; int f() { return -({ return 0; 1; }) + (g = 1); } int main() { f(); assert(!g); }", fails, 1),
		when("int count(int n) { while (n) n--; return n; } int main() { assert(count(1) + count(2) == 0); }", finishes))
}

func TestProperties(t *testing.T) {
	both := "void reach_error() { abort(); } int main() { assert(unknown()); reach_error(); }"
	play(t, frontend.Options{}, when(both, fails, 0))
	play(t, frontend.Options{Property: "unreach-call"}, when(both, halts, 0), when(both, fails, 1), when("assert(0);", fails))
	play(t, frontend.Options{Property: "unreach-call"},
		when(`int line() { reach_error(); return 1; } int main() { if (0); else __assert_fail("0", "p.c", line(), "main"); }`, fails))
	play(t, frontend.Options{Property: "termination"}, when(both, halts, 0), when(both, halts, 1),
		when("void reach_error() {} int main() { reach_error(); }", finishes))
}

func TestWhatNoRunReachesIsLeftAlone(t *testing.T) {
	play(t, frontend.Options{},
		when(`typedef float _Float32; _Float32 f(_Float64); void r(void) {} void q(void) __asm__("r"); int main() { r(); }`, finishes),
		when(`double d = 1.5; char *s = "a"; int a[2] = {1, 2}; struct p { int x; } q;`, finishes),
		when(`int f(int *p) { return *p; } int main(int n, char **v) { (void)v; if (0) f(0); return 0; f(&n); }`, finishes),
		when("#include <stdio.h>\n"+`void say(const char *s) { fprintf(stderr, "%s", s); } int main() { say(1 ? "a" : "b"); }`, finishes))
}

func TestAssumptionsAreListed(t *testing.T) {
	p := lower(t, `extern int e; int f(void); int main() { int x = f(); printf("%d", e / x); if (0) g(); }`, frontend.Options{})
	want := []string{
		"signed arithmetic does not overflow", "f is not defined: it returns any value and changes no variable",
		"e is defined elsewhere: it starts with any value, and only this file changes it", "no divisor is zero", "printf only writes output",
	}
	if !slices.Equal(p.Assumptions, want) {
		t.Errorf("got %q", p.Assumptions)
	}
}

func TestTermsWrapOnlyWhereTheyCan(t *testing.T) {
	for text, wraps := range map[string]int{
		"unsigned a, b; unsigned c = (a + b) * 3 - 1;":     1,
		"unsigned char a, b; unsigned c = a * b + 1u;":     0,
		"unsigned a; unsigned c = a / 2 + (a >> 3);":       0,
		"unsigned a; long long c = a; short s; int i = s;": 0,
	} {
		if graph := lower(t, text, frontend.Options{}).String(); strings.Count(graph, "+ 4294967296)") != wraps {
			t.Errorf("%s should wrap %d times:\n%s", text, wraps, graph)
		}
	}
}

func TestContractsAndHints(t *testing.T) {
	double := "int twice(int n) { __voblint_requires(n >= 0); __voblint_ensures(result == 2 * n); int r = 0;" +
		"while (n > 0) { __voblint_invariant(r >= 0); n--; r += 2; } return r; } int main() { twice(unknown()); }"
	play(t, frontend.Options{}, when(double, finishes, 3), when(double, fails, -1), when(strings.Replace(double, "+= 2", "+= 3", 1), fails, 1))
	if p := lower(t, double, frontend.Options{}); len(p.Hints) != 3 {
		t.Errorf("got %d hints", len(p.Hints))
	}
}

func TestProbes(t *testing.T) {
	text := "typedef long long big;\nint main() {\n  int x = 1;\n  for (int x = 0; x < 3; x++)\n    ;\n  return x;\n}"
	probe := func(line int, at cfg.Placement, cond string) *cfg.Probe {
		p := &cfg.Probe{At: at, Cond: cond, Typed: true}
		p.Pos.Line = line
		return p
	}
	probes := []*cfg.Probe{
		probe(4, cfg.AtLoop, "(big)x < 3"), probe(4, cfg.BeforeStatement, "x == 1"), probe(6, cfg.Anywhere, "x + 2147483647 > 0"), probe(6, cfg.AtLoop, "1"),
	}
	out := frontend.Run(t.Context(), lower(t, text, frontend.Options{Probes: probes}), frontend.RunOptions{})
	for i, want := range [][2]int64{{4, 1}, {1, 0}, {1, 1}} {
		if got := out.Checks[probes[i].Check.ID]; got.Reached != want[0] || got.Failed != want[1] {
			t.Errorf("%s: %+v", probes[i].Cond, got)
		}
	}
	if probes[3].Check != nil {
		t.Error("a loop invariant was put at a return")
	}
	for _, cond := range []string{"y > 0", "x++", "x +", "1); } void f() { (1", "x), (x) = (1", "x) + (1"} {
		_, err := frontend.Parse(program(text), frontend.Options{Probes: []*cfg.Probe{probe(6, cfg.Anywhere, cond)}})
		if err == nil || !strings.HasPrefix(err.Error(), "p.c:6:3: the claim") {
			t.Errorf("%s: %v", cond, err)
		}
	}
}

func TestTheInvariantOfADoLoopHoldsAtItsCondition(t *testing.T) {
	text := "int main() {\n  int i = 10;\n  do { if (--i % 2) continue; } while (i > 0);\n}"
	for cond, failures := range map[string]int64{"i <= 9": 0, "i >= 1": 1} {
		p := &cfg.Probe{At: cfg.AtLoop, Cond: cond}
		p.Pos.Line = 3
		out := frontend.Run(t.Context(), lower(t, text, frontend.Options{Probes: []*cfg.Probe{p}}), frontend.RunOptions{})
		if got := out.Checks[p.Check.ID]; got.Reached != 10 || got.Failed != failures {
			t.Errorf("%s: %+v", cond, got)
		}
	}
}

func TestUnusedDeclarationsAreEvaluated(t *testing.T) {
	play(t, frontend.Options{}, when(`double d = -1.5 * 2; char *p = "ab" + 1;`, finishes))
	for _, declaration := range []string{"long a[1] = {x + 1};", "double d = x + 1;", "char a[x + 1];", "struct { int f; } s = {x + 1};"} {
		text := "int x = unknown(); " + declaration
		play(t, frontend.Options{}, when(text, finishes, 1), when(text, halts, intMax))
		play(t, frontend.Options{Property: "no-overflow"}, when(text, finishes, 1), when(text, fails, intMax))
	}
}

func TestPreprocessing(t *testing.T) {
	holds := func(cond string) scenario {
		return when("#include <assert.h>\n#include <stdint.h>\nint main() {\n#if !("+cond+")\nreach_error();\n#endif\n}", finishes)
	}
	play(t, frontend.Options{},
		holds("__STDC__ && __STDC_VERSION__ >= 201112L && __BYTE_ORDER__ != __ORDER_BIG_ENDIAN__ && defined assert"),
		holds("__WORDSIZE == 64 && __LONG_MAX__ == INT_FAST16_MAX && __SIZEOF_INT128__ == 16"),
		when("\n#if 0\n#elifdef __BICORN__\nreach_error();\n#endif\n", fails),
		when("\n#if 0\n#elifndef NOTHING\nreach_error();\n#endif\n", fails),
		when("// ends here\rreach_error();\n", fails),
		when("// spliced \\ \nreach_error();\n", finishes))
	play(t, frontend.Options{ILP32: true}, holds("__WORDSIZE == 32 && __SIZE_MAX__ == UINT_FAST32_MAX && !defined __SIZEOF_INT128__"))
	refuses(t, map[string]string{
		"#ifndef __GNUC__\n# define __attribute__(x)\n#endif\n__attribute__((constructor)) void f() {} main() {}": "the constructor attribute",
		"\n#pragma omp parallel\n;":             "OpenMP threads",
		`_Pragma("omp parallel for") for (;;);`: "OpenMP threads",
	})
}

func TestASecondNameIsTheSameFunction(t *testing.T) {
	play(t, frontend.Options{},
		when(`int r(void) { return 1; } int q(void) __asm__("r"); int main() { int (*p)(void) = q; assert(p == r && q() == 1); }`, finishes),
		when(`static int r(void) { return 1; } int q(void) __attribute__((weak, alias("r"))); int (*p)(void) = q; int main() { assert(p != r); }`, fails))
}
