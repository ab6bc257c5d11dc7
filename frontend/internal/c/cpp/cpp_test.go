package cpp_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/libc"
	"bicorn/internal/source"
	"bicorn/internal/testenv"
)

var rounds = flag.Uint64("rounds", 1, "a factor for the number of random cases")

func preprocess(t testing.TB, text string, o cpp.Options) ([]string, error) {
	o.Compiler = libc.GCC{Target: ctype.AMD64}
	out, err := cpp.Preprocess(t.Context(), &source.File{Name: "<stdin>", Text: text}, o)
	if err != nil {
		return nil, err
	}
	var words []string
	for _, token := range out.Tokens {
		words = append(words, token.Text)
	}
	return words, nil
}

// agree requires the tokens of gcc -E, or an error from both. It reports whether there were tokens.
func agree(t *testing.T, text string, o cpp.Options, flags ...string) bool {
	t.Helper()
	got, err := preprocess(t, text, o)
	printed, gccErr := testenv.GCC(t, text, append(flags, "-E", "-P")...)
	if err != nil || gccErr != nil {
		if err == nil || gccErr == nil {
			t.Errorf("%.2000s\nours: %v\n%v", text, err, gccErr)
		}
		return false
	}
	// What gcc prints is read without macros. The mark keeps a # at the start of a line from being a directive.
	var marked strings.Builder
	for line := range strings.Lines(printed) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#pragma") {
			marked.WriteString("` " + line)
		}
	}
	want, err := preprocess(t, marked.String(), cpp.Options{})
	if want = slices.DeleteFunc(want, func(word string) bool { return word == "`" }); err != nil || !slices.Equal(got, want) {
		i := 0
		for i < min(len(got), len(want)) && got[i] == want[i] {
			i++
		}
		around := func(words []string) []string { return words[max(i-6, 0):min(i+6, len(words))] }
		t.Errorf("%.2000s\nat token %d we have %v and gcc %v (%v)", text, i, around(got), around(want), err)
	}
	return true
}

func TestCasesAgreeWithGCC(t *testing.T) {
	for _, text := range []string{
		"#define f(op) a op##= 1\nf(+) f() f(<<)",
		"#define p(f, args...) g(f, ##args)\n#define q(...) g(0,##__VA_ARGS__)\np(1) p(1,) p(1,2,3) q() q(1) p(1, p(2))",
		"#define f(a, ...) a __VA_OPT__(, x ## a [__VA_ARGS__]) #__VA_OPT__(a  b)\n#define E\nf(1) f(1,E) f(1,2) f(,3)",
		"#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)\n#define x x+1\n#define id(a) a\nid(id(x))",
		"#if 0\nthis doesn't \"work\n#else\n#warning it's fine\n#endif\n1",
		"#define s(x) #x\n#define t(x) s(x)\ns( a  \"b\\n\" '\\'' /* c */ d ) t(__LINE__) s(\\) t(__COUNTER__ __COUNTER__)",
		"#define L __LINE__\n#define f(x) x L\nf(\n__LINE__\n)\n#line 40 \"x.c\"\nL __FILE__\n# 7\nL",
		"#define f(x) [x]\nf\n#define y 1\n(y) f(\n#ifdef y\n2\n#else\n3\n#endif\n)",
		"a\\\nb \\ \n c\r#define z 1\rz // d \\\n e\n%:define w(x) %:x x%:%:x\nw(u) 1.e+x .5 u8\"a\" L'b' $d",
		"#define X 1\n#pragma push_macro(\"X\")\n#undef X\nX\n_Pragma(\"pop_macro(\\\"X\\\")\")\nX",
		"#define D defined(D) && !defined U\n#if D && 'a' == 97 && '\\377' < 0 && u'a' - 98 > 0 && __has_include(\"none.h\") + 1\n1\n#endif",
		"#if 1\n", "#else", "#if 1/0\n#endif", "#if\n#endif", "#if 1 2\n#endif", "#if 1.0\n#endif", "#bad", "#error no", "/* open",
		"#define f(x) x\nf(1", "#define f(x) x\nf(1,2)", "#define f(x) #y", "#define f(x,x)", "#define f ## a", "#define f(a,b) a##b\nf(+,-)",
	} {
		agree(t, text, cpp.Options{})
	}
}

func pick(r *rand.Rand, words string) string {
	list := strings.Split(words, " ")
	return list[r.IntN(len(list))]
}

// phrase returns tokens with balanced parentheses, over macros and the given parameters.
func phrase(r *rand.Rand, params string, depth int) string {
	var b strings.Builder
	word := func() string { return pick(r, "A B f g v a 1"+params) }
	for range r.IntN(4) {
		switch b.WriteString(pick(r, "\t ")); r.IntN(9) {
		case 0, 1, 2:
			if depth > 0 {
				inner := func() string { return phrase(r, params, depth-1) }
				b.WriteString([]string{" f(" + inner() + ")", " g(" + inner() + "," + inner() + ")", " v(" + inner() + pick(r, ", ") + ")", "(" + inner() + ")"}[r.IntN(4)])
			}
		case 3:
			b.WriteString(pick(r, `+ [ "s" '"'`))
		case 4:
			if params != "" {
				b.WriteString(pick(r, "# a## A##") + pick(r, params[1:]) + " ")
			}
		case 5:
			if strings.Contains(params, "VA_ARGS") {
				b.WriteString([]string{"(x,##__VA_ARGS__)", " __VA_OPT__(" + phrase(r, " x", 0) + ")"}[r.IntN(2)])
			}
		default:
			b.WriteString(word() + pick(r, "\t \t ;"))
		}
	}
	return b.String()
}

func TestRandomMacrosAgreeWithGCC(t *testing.T) {
	const batches, perBatch = 10, 40
	valid := 0
	for seed := range *rounds * batches {
		r := rand.New(rand.NewPCG(seed, 1))
		var batch strings.Builder
		for range perBatch {
			text := fmt.Sprintf("#define A %s\n#define B %s\n#define f(x) %s\n#define g(x,y) %s\n#define v(x,...) %s\n#define S(...) #__VA_ARGS__\n#define T(...) S(__VA_ARGS__)\n%s T(%s);\n",
				phrase(r, "", 1), phrase(r, "", 1), phrase(r, " x", 2), phrase(r, " x y", 2), phrase(r, " x __VA_ARGS__", 2), phrase(r, "", 3), phrase(r, "", 2))
			if _, err := preprocess(t, text, cpp.Options{}); err == nil {
				batch.WriteString(text)
				valid++
			} else if r.IntN(perBatch/4) == 0 {
				agree(t, text, cpp.Options{})
			}
		}
		agree(t, batch.String(), cpp.Options{})
	}
	if valid < batches*perBatch/2 {
		t.Errorf("only %d cases are valid", valid)
	}
}

func condition(r *rand.Rand, depth int) string {
	if depth == 0 {
		return pick(r, `0 1 2 3 63 64 1u 0U 010 0b11 0xffffffffffffffff 9223372036854775807 4294967296LL 'a' '\xff' L'\xff' U'a' 'ab' X U defined(X)`)
	}
	next := func() string { return condition(r, r.IntN(depth)) }
	switch r.IntN(8) {
	case 0:
		return pick(r, "- + ~ !") + " " + next()
	case 1:
		return "(" + next() + " ? " + next() + " : " + next() + ")"
	case 2:
		return "(" + next() + pick(r, "/ %") + "((" + next() + ") | 1))"
	case 3:
		return "(" + next() + ")"
	}
	return next() + " " + pick(r, "+ - * << >> < > <= >= == != & | ^ && ||") + " " + next()
}

func TestRandomConditionsAgreeWithGCC(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	text := []string{"#define X -1"}
	for i := range *rounds * 1000 {
		e := condition(r, 5)
		for k, test := range []string{"%s", "(%s) < 0", "(%s) & 1", "(%s) * 0 - 1 < 0", "(%s) %% 7 > 2"} {
			text = append(text, "#if "+fmt.Sprintf(test, e), fmt.Sprintf("yes%d_%d", i, k), "#endif")
		}
	}
	if !agree(t, strings.Join(text, "\n"), cpp.Options{}) {
		t.Error("the conditions are not valid")
	}
}

func TestSystemHeadersAgreeWithGCC(t *testing.T) {
	var text strings.Builder
	for name := range strings.FieldsSeq(`assert complex ctype errno fenv float inttypes limits locale math pthread regex setjmp signal stdatomic stdio
		stdlib string tgmath threads time unistd wchar netdb sys/ioctl sys/mman sys/socket sys/stat sys/wait`) {
		fmt.Fprintf(&text, "#include <%s.h>\n", name)
	}
	text.WriteString("assert(isnan(sqrt(x)) && S_ISDIR(INT64_C(1)));")
	for _, model := range []string{"-m64", "-m32"} {
		flags := []string{model, "-D_GNU_SOURCE", "-O2", "-D_FORTIFY_SOURCE=2"}
		macros, _ := testenv.GCC(t, "", append(flags, "-E", "-dM")...)
		if !agree(t, text.String(), cpp.Options{IncludeDirs: testenv.SystemHeaders(t, model), Before: []*source.File{{Text: macros}}}, flags...) {
			t.Error("the headers are not read")
		}
	}
}

func TestTokensKnowWhereTheyAre(t *testing.T) {
	files := fstest.MapFS{"h.h": {Data: []byte("#pragma once\n é\n")}}
	text := "#define f(x) -x\n#include \"h.h\"\n#include \"h.h\"\n/* ü */ a\\\nb f(\n1) c"
	out, err := cpp.Preprocess(t.Context(), &source.File{Name: "p.c", Text: text}, cpp.Options{FS: files})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, token := range out.Tokens[:len(out.Tokens)-1] {
		got = append(got, fmt.Sprint(token.Text, " ", token.Span(), "-", token.Span().End, " ", token.Pos().Plain()))
	}
	if want := []string{"é h.h:2:2-2:3 2:1", "ab p.c:4:9-5:2 4:9", "- p.c:5:3-6:3 5:3", "1 p.c:5:3-6:3 5:3", "c p.c:6:4-6:5 6:4"}; !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

func TestExpansionIsLimited(t *testing.T) {
	files := fstest.MapFS{"self.h": {Data: []byte(`#include "self.h"`)}}
	for _, text := range []string{
		"#define f(x) x x\n" + strings.Repeat("f(", 40) + "1" + strings.Repeat(")", 40),
		"#define g(x) x##x\n#define f(x) g(x)\n" + strings.Repeat("f(", 40) + "a" + strings.Repeat(")", 40),
		"#define f(x) x\n" + strings.Repeat("f(", 20_000),
		`#include "self.h"`,
	} {
		if _, err := preprocess(t, text, cpp.Options{FS: files}); err == nil || !strings.Contains(err.Error(), "the limit") {
			t.Errorf("%.40s: %v", text, err)
		}
	}
}

// Any text gives tokens, or an error with a position.
func FuzzPreprocess(f *testing.F) {
	f.Add("#define f(a, ...) #a a##b __VA_OPT__(,) , ##__VA_ARGS__\nf(1, f(2)) _Pragma(\"once\") /*@ f(3) */")
	f.Add("#if defined X || __has_include(<a.h>) ? '\\u00e9' : 1 << __has_attribute(a)\n#elifdef Y\n#line 3 \"a\"\n#else\n#include \"b\"\n#endif")
	f.Fuzz(func(t *testing.T, text string) {
		_, err := preprocess(t, text, cpp.Options{NoFiles: true})
		if bad, ok := errors.AsType[*source.Error](err); err != nil && (!ok || bad.Pos.Line == 0) {
			t.Fatal(err)
		}
	})
}
