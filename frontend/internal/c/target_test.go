package c_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/project"
	"bicorn/frontend/property"
	"bicorn/internal/testenv"
)

func on(target string) frontend.Options {
	return frontend.Options{Flags: project.Flags{Target: target}}
}

// The interpreter computes on variables what clang folds from constants. With -fwrapv all of it is defined.
func TestArithmeticAgreesWithClang(t *testing.T) {
	types := strings.Split("char|unsigned char|short|unsigned short|int|unsigned|long|unsigned long|long long", "|")
	for _, target := range frontend.Targets() {
		r := rand.New(rand.NewPCG(1, 5))
		var variables string
		var build func(depth int) (folded, computed string)
		build = func(depth int) (folded, computed string) {
			if depth == 0 {
				typ, name := types[r.IntN(len(types))], fmt.Sprint("v", len(variables))
				n := int64(r.Uint64()) >> r.IntN(64)
				variables += fmt.Sprintf("%s %s = %dLL;\n", typ, name, n)
				return fmt.Sprintf("(%s)%dLL", typ, n), name
			}
			forms := strings.Split("%s + %s|%s - %s|%s * %s|%s ^ ~%s|%s < %s|(%s < 0) - !%s|%s >> (%s & 7)|%s / ((%s & 63) + 1)|(%s && %s) * 255 * 255", "|")
			form := "(" + forms[r.IntN(len(forms))] + ")"
			a, x := build(r.IntN(depth))
			b, y := build(r.IntN(depth))
			return fmt.Sprintf(form, a, b), fmt.Sprintf(form, x, y)
		}
		folded, computed := make([]string, 150), make([]string, 150)
		for i := range folded {
			folded[i], computed[i] = build(3)
		}
		for i, value := range testenv.ClangValues(t, target, "", folded, "-fwrapv") {
			variables += fmt.Sprintf("assert((long long)%s == (long long)%sULL);\n", computed[i], value)
		}
		o := on(target)
		o.Flags.Wraps = true
		if got := outcome(t, lower(t, variables, o), nil); got != finishes {
			t.Errorf("on %s the run %s", target, got)
		}
	}
}

func TestTheLibraryWorksOnEachTarget(t *testing.T) {
	for _, target := range frontend.Targets() {
		o := on(target)
		o.Property = property.NoUB
		play(t, o, when(`#include <ctype.h>
			#include <inttypes.h>
			#include <math.h>
			#include <stdarg.h>
			#include <stdio.h>
			#include <stdlib.h>
			#include <string.h>
			#include <wchar.h>
			static void print(char *to, const char *format, ...) { va_list list; va_start(list, format); vsnprintf(to, 40, format, list); va_end(list); }
			static long sum(int n, ...) { va_list list; va_start(list, n); long s = 0; while (n--) s += va_arg(list, int); va_end(list); return s; }
			int main(void) {
				char text[40], *p = text;
				size_t n;
				print(p, "%d %" PRIu32 " %.1f %.1Lf", -2, (uint32_t)70000, 1.5, 2.5L);
				int ok = !strcmp(text, "-2 70000 1.5 2.5") && sum(2, 30000, 30000) == 60000 && atol("-70000") == -70000 && isdigit(text[1]);
				ok &= sscanf("12", "%zu", &n) == 1 && n == 12 && wcslen(L"ab") == 2 && fmax(1.0, 2.0) == 2.0 && (char *)(uintptr_t)p == text;
				ok &= __builtin_popcountl(0x10001L) == 2 && __builtin_ctzl(0x10000L) == 16 && __builtin_clz(1) == 8 * sizeof(int) - 1;
				return 1 / ok;
			}`, finishes))
	}
}

func TestSixteenBitIntOverflows(t *testing.T) {
	o := on("avr")
	o.Property = property.NoOverflow
	play(t, o, when(`unsigned char a = 200; return a * a;`, fails), when(`unsigned short a = 65535; return a + 1;`, finishes))
}

func TestVolatileInput(t *testing.T) {
	play(t, frontend.Options{VolatileInput: true},
		when(`volatile int v = 1; assert(v - v == 0);`, fails, 3, 4),
		when(`volatile int v = 1; int k = v++; assert(k == 7 && (0 && v) == 0);`, finishes, 7),
		when(`struct { int a; volatile unsigned b : 2; } s = {1, 1}; assert(s.a == 1 && s.b == 3);`, finishes, 3),
		when(`struct s { int a; volatile int b; } s = {1, 1}, c = s; assert(c.a == 1 && *(int *)&c.b == 9);`, finishes, 9))
	play(t, frontend.Options{VolatileInput: true, Property: property.NoUB},
		when(`struct r { volatile unsigned a, b; } *port = (void *)0x40000000; port->b |= 1; return 1 / port->a;`, finishes, 0, 1),
		when(`*(volatile char *)0x25 = 1;`, finishes),
		when(`struct r { volatile unsigned a, b; } *port = 0; return port->b;`, fails),
		when(`volatile int a[2]; int i = 2; return a[i];`, fails))
}

func TestStandards(t *testing.T) {
	for standard, condition := range map[string]string{
		"c99": "__STDC_VERSION__ == 199901 && defined __STRICT_ANSI__ && !defined unix", "gnu11": "__STDC_VERSION__ == 201112 && unix", "c89": "!defined __STDC_VERSION__",
	} {
		play(t, frontend.Options{Flags: project.Flags{Standard: standard}}, when("#if "+condition+"\nint main(void) {}\n#endif\n", finishes))
	}
	play(t, frontend.Options{Flags: project.Flags{Standard: "c89"}}, when(`int asm = 1, inline = 2, typeof = 3; assert(asm + inline == typeof);`, finishes))
}

func TestLdexpRoundsOnceWhereLongDoubleIsDouble(t *testing.T) {
	play(t, on("arm"), when(`double ldexp(double, int); int main() { assert(ldexp(11, -1077) == 0x1p-1074); }`, finishes))
}

func TestTheReportSaysWhereACompilerMayRoundOtherwise(t *testing.T) {
	for want, flags := range map[string]project.Flags{"-ffp-contract=off": {Target: "aarch64"}, "without -Ofast": {LooseFloats: "-Ofast"}} {
		p, err := frontend.Parse(program(`double x = 3; return x * x + 1 > 0;`), frontend.Options{Flags: flags})
		if err != nil {
			t.Fatal(err)
		}
		if said := strings.Join(p.Assumptions, "\n"); !strings.Contains(said, want) {
			t.Errorf("the assumptions lack %q:\n%s", want, said)
		}
	}
}
