package frontend_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
)

func parse(text string) (*cfg.Program, error) {
	f, err := frontend.Read("p.vimp", strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return frontend.Parse(f, frontend.Options{})
}

func mustParse(t *testing.T, text string) *cfg.Program {
	t.Helper()
	p, err := parse(text)
	if err == nil {
		err = p.Sanity()
	}
	if err != nil {
		t.Fatalf("%v\n%.2000s", err, text)
	}
	return p
}

func inMain(body string) string { return "fun main() { " + body + " }" }

func TestFaultsHaveAPlaceAndACause(t *testing.T) {
	const million = 1_000_000
	for _, c := range []struct {
		text, want string
		syntax     bool
	}{
		{inMain("x = 5 y = 1;"), "1:20: expected ';', found 'y'", true},
		{inMain("x = 1 + ;"), "1:22: expected an expression, found ';'", true},
		{inMain("x = (1;"), "1:20: expected ')', found ';'", true},
		{inMain("x = 1 @ 2;"), "1:20: unexpected character '@'", true},
		{inMain("x = 1 − 2;"), "1:20: unexpected character '−' (U+2212)", true},
		{inMain("x = 1 < 2 < 3;"), "1:24: comparisons do not chain", true},
		{inMain("x = 1 + f(2);"), "1:22: a call cannot stand in an expression", true},
		{inMain("x = f(2) + 1;"), "1:18: a call cannot stand in an expression", true},
		{inMain("int x;"), "1:18: expected '=' or '(', found 'x'", true},
		{inMain("if (x) skip;"), "1:21: expected '{', found 'skip'", true},
		{inMain("if x {}"), "1:17: expected '(', found 'x'", true},
		{inMain("while () {}"), "1:21: expected an expression, found ')'", true},
		{inMain("if (x) {} else skip;"), "1:29: expected '{' or 'if', found 'skip'", true},
		{inMain("if (x) {} else {} else {}"), "1:37: this if already has an else", true},
		{inMain("5;"), "1:14: expected a statement or '}', found '5'", true},
		{inMain("x = __voblint_check(1);"), "1:18: __voblint_check is a statement", true},
		{"fun f() { return 1 } fun main() {}", "1:20: expected ';', found '}'", true},
		{"fun f(a,) {} fun main() {}", "1:9: expected a name, found ')'", true},
		{"fun f(1) {} fun main() {}", "1:7: expected ')', found '1'", true},
		{"fun while() {}", "1:5: expected a name, found 'while'", true},
		{"fun main() {\n", "2:1: expected a statement or '}', found the end of the file", true},
		{"fun main() {} /* é", "1:15: this comment is never closed", true},
		{"global a; global b; fun main() {}", "1:11: expected 'fun', found 'global'", true},
		{"global a = 1; fun main() {}", "1:10: expected ';', found '='", true},
		{"f\x00u\x00n\x00", "1:2: unexpected NUL byte", true},
		{"", "1:1: the program has no 'fun main()'", true},
		{"fun main() {} fun main() {}", "1:19: main is defined twice", true},
		{"fun main(a) {}", "1:10: main takes no parameters", true},
		{"fun f() {} fun f() {} fun main() {}", "1:16: the procedure f is defined twice", false},
		{"fun min(a, b) {} fun main() {}", "1:5: the procedure min is named like a built-in", false},
		{"global a, a; fun main() {}", "1:11: the global a is listed twice", false},
		{"fun f(a, a) {} fun main() {}", "1:10: the parameter a is listed twice", false},
		{"global a; fun f(a) {} fun main() {}", "1:17: the parameter a is named like a global", false},
		{inMain("if (x) { return; }"), "1:23: main cannot return", false},
		{inMain("f();"), "1:14: the procedure f is not defined", false},
		{inMain("main();"), "1:14: main cannot be called", false},
		{inMain("x = max(1);"), "1:18: wrong number of arguments: max takes 2, not 1", false},
		{inMain("__voblint_nondet_int();"), "1:14: the built-in __voblint_nondet_int needs a target", false},
		{inMain("x = f();") + "fun f() { while (1) { return 1; } }", "can reach its end without a return", false},
		{inMain("x = f();") + "fun f() { if (x) { return 1; } else if (y) { return 2; } }", "can reach its end", false},
		{inMain("x = f();") + "fun f() { if (x) { return; } return 1; }", "returns no value at 1:43", false},
		{inMain("x = " + strings.Repeat("(", million)), "parentheses are nested deeper", false},
		{inMain(strings.Repeat("if (x) {", million)), "blocks and parentheses are nested deeper", false},
		{inMain("x = " + strings.Repeat("!", million) + "x;"), "unary operators are nested deeper", false},
		{inMain("x = x" + strings.Repeat("+x", 100_001) + ";"), "operators are chained or nested deeper", false},
		{inMain("x = " + strings.Repeat("9", million) + ";"), "longer than the limit", false},
	} {
		_, err := parse(c.text)
		fault, ok := errors.AsType[*frontend.Error](err)
		if !ok || !strings.HasPrefix(err.Error(), "p.vimp:") || !strings.Contains(err.Error(), c.want) || fault.Syntax != c.syntax {
			t.Errorf("%.60q: got %v, want %q with Syntax=%v", c.text, err, c.want, c.syntax)
		}
	}
}

func TestLegalOddities(t *testing.T) {
	for _, text := range []string{
		inMain("x = f();") + "fun f() { return 1; return; x = 2; }",
		inMain("x = f();") + "fun f() { if (x) { return 1; } else if (y) { return 2; } else { return 3; } }",
		inMain("min = 1; main = min; f = 007;"),
		inMain("if (x) {}" + strings.Repeat(" else if (x) {}", 20_000)),
		inMain(strings.Repeat("while (x) {", 9_000) + strings.Repeat("}", 9_000)),
		inMain("x = x" + strings.Repeat("/x", 20_000) + ";"),
	} {
		mustParse(t, text)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "// größer\nfun main() {\n  x = 1; /* ≤ */\n  __voblint_check(x > 0);\n}\n"
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
		return text
	}
	describe := func(p *cfg.Program) string { return fmt.Sprint(p, p.Checks[0].Pos, p.File.Line(4)) }
	want := describe(mustParse(t, clean))
	for name, text := range map[string]string{
		"CRLF":        strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":          strings.ReplaceAll(clean, "\n", "\r"),
		"BOM":         "\ufeff" + clean,
		"UTF-16LE":    utf16(unicode.LittleEndian),
		"UTF-16BE":    utf16(unicode.BigEndian),
		"any bytes":   strings.NewReplacer("größer", "\xff\x00\r\xf6", "≤", "\xfe\x1b").Replace(clean),
		"no last end": strings.TrimSpace(clean),
	} {
		if got := describe(mustParse(t, text)); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestConditionsKeepOnlyNeededParentheses(t *testing.T) {
	for text, want := range map[string]string{
		"((a + b)) * c == (a) - (b - c)": "(a + b) * c == a - (b - c)",
		"(a < b) == (c && (d || !(e)))":  "a < b == (c && (d || !e))",
		"(a == b) == -(a * b)":           "(a == b) == -(a * b)",
	} {
		if got := mustParse(t, inMain("__voblint_check("+text+");")).Checks[0].Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPointsAreNumberedInPreorderWithMainLast(t *testing.T) {
	p := mustParse(t, inMain("if (x) {} while (x) { skip; } __voblint_check(x);")+"fun f() { __voblint_check(1); }")
	if got := fmt.Sprint(p.Checks[0].Node, p.Checks[1].Node); got != "pp7 pp0" {
		t.Errorf("got %s", got)
	}
}

func FuzzVIMP(f *testing.F) {
	f.Add("global g; fun f(a) { if (a < 1) { return g / a; } else { r = f(a - 1); return r; } } fun main() { while (!x) { x = f(2); } }")
	f.Add(inMain("x = min(1, y % 2); __voblint_assume(x != 3 || true); /* c */ __voblint_check(-x >= 0);"))
	f.Fuzz(func(t *testing.T, text string) {
		p, err := parse(text)
		if fault, ok := errors.AsType[*frontend.Error](err); ok && fault.Pos.Line > 0 {
			return
		}
		if err == nil {
			err = p.Sanity()
		}
		if err != nil {
			t.Fatal(err)
		}
		frontend.Run(t.Context(), p, frontend.RunOptions{MaxSteps: 100})
	})
}
