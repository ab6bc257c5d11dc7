package syntax_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/project"
	"bicorn/internal/source"
	"bicorn/internal/testenv"
)

// agree requires that gcc gives each integer constant expression the value that we do.
func agree(t *testing.T, o syntax.Options, model, declarations string, constants []string) {
	t.Helper()
	var ours, theirs strings.Builder
	for i, c := range constants {
		fmt.Fprintf(&ours, "enum { k%d = (%s) }; long long c%[1]d = k%[1]d;\n", i, c)
	}
	globals := parse(t, declarations+"\n"+ours.String(), o).Globals
	for i, v := range globals[len(globals)-len(constants):] {
		fmt.Fprintf(&theirs, "_Static_assert((unsigned long long)(%s) == %sull, %q);\n", constants[i], v.Init.Value, constants[i])
	}
	if _, err := testenv.GCC(t, declarations+"\n"+theirs.String(), model, "-fsyntax-only", "-fno-diagnostics-show-caret"); err != nil {
		t.Error(err)
	}
}

func (d *dice) operand(leaves, operators string, depth int) string {
	if depth == 0 {
		return d.pick(leaves)
	}
	next := func() string { return d.operand(leaves, operators, d.IntN(depth)) }
	switch d.IntN(6) {
	case 0:
		return "(" + d.pick("-|+|!") + next() + ")"
	case 1:
		return "(" + next() + " ? " + next() + " : " + next() + ")"
	case 2:
		return "((" + d.pick(integerTypes+"|_Bool|enum small") + ")" + next() + ")"
	}
	return "(" + next() + strings.ReplaceAll(d.pick(operators), "or", "|") + next() + ")"
}

func TestTypesAndConstantsAgreeWithGCC(t *testing.T) {
	const declarations = `enum e { E } e; enum n { N = -1 } n; enum w { W = 1LL << 40, V = 1 } w; enum small { S = 200 } __attribute__((packed)) small;
		struct { unsigned a:3, b:32; long long c:31; unsigned long long d:32, e:64; } s; const volatile short h; _Atomic char a; float f; long double l;`
	const constants = `1|7u|2147483647|2147483648|0x80000000|017777777777l|4294967296|0xffffffffffffffff|3ull|'\xff'|'ab'|L'a'|u'a'|U'a'|E|N|W|V|S|sizeof 1`
	var cases string
	for i, name := range strings.Split(integerTypes+"|_Bool|float|double|long double", "|") {
		cases += fmt.Sprintf("%s: %d, ", name, i)
	}
	inBothModels(t, func(t *testing.T, o syntax.Options, model string) {
		d := &dice{Rand: rand.New(rand.NewPCG(4, 5))}
		var list []string
		for range *rounds * 500 {
			typed := d.operand(constants+"|e|n|w|small|s.a|s.b|s.c|s.d|h|a|f|l|1.0|(&h - &h)|(h, a)|a++", " + | * | < | && ", 3)
			list = append(list, "_Generic("+typed+", "+cases+"default: -1)",
				d.operand(constants+"|(1 << 31)|(-7 >> 1)|(-7 / 2)|(-7 % 2u)|(int)2.9|(0.1f < 0.1)|(short)(1e3 / 3)", " + | - | * | < | == | & | ^ | or | && | oror ", 4))
		}
		agree(t, o, model, declarations, list)
	})
}

func TestDeclarationsAgreeWithGCC(t *testing.T) {
	const declarations = `typedef int T, *P, A[3], F(T); typedef long long L __attribute__((aligned(2))); typedef int V __attribute__((vector_size(16)));
		int (*table[2])(int, ...), (*(*deep)(void))[4], few[] = {1, [5] = 2, 3}, grid[][2] = {1, 2, 3}, late[]; int late[7];
		char text[] = "a\0b" "c", braced[] = {"xy"}; const A row; F f; old(a, b) char a; float b; { return a; } implicit;
		struct flex { char c; L l; struct { short x, y[3]; }; double rest[]; } *p; struct tight { char c; int i; } __attribute__((packed)) tight;
		typedef int M __attribute__((aligned(16), aligned(8))); struct twice { char c; } __attribute__((aligned(8), aligned(2)));
		void g(int a[static 2], F h, T T); double d; _Alignas(32) char wide; typedef unsigned __attribute__((mode(HI))) H;`
	inBothModels(t, func(t *testing.T, o syntax.Options, model string) {
		list := strings.Split(`sizeof table; sizeof *deep(); sizeof few; sizeof grid; sizeof late; sizeof text; sizeof braced; sizeof implicit; sizeof(struct flex);
			sizeof L"aé"; sizeof u"😀" ; sizeof u8"é"; sizeof("a" U"b"); sizeof (int[]){1, 2}; sizeof(0, few); sizeof(V); _Alignof(V); sizeof(H); (H)-1;
			__builtin_offsetof(struct flex, y[2]); __builtin_offsetof(struct flex, rest); (unsigned long)&((struct flex *)0)->l; sizeof(void); sizeof 1.0L; sizeof 1.0if;
			_Alignof(long long); __alignof__(long long); __alignof__(d); _Alignof(double[2]); __alignof__(double[2]); __alignof__(wide); __alignof__(tight.i);
			_Alignof(M); _Alignof(struct twice); _Alignof(L); sizeof(const _Atomic(short) volatile); _Alignof(_Atomic long long); sizeof(__builtin_va_list); sizeof __builtin_bswap16(1); sizeof strlen(""); sizeof __sync_fetch_and_add(text, 1);
			_Generic(&row[0], const int *: 1, default: 0); _Generic(g, void (*)(int *, int (*)(int), int): 1, default: 0); _Generic(*text, signed char: 1, char: 2);
			_Generic(1 ? few : (void *)0, int *: 1, default: 0); _Generic(1 ? row : (void *)few, const void *: 1, default: 0); _Generic(&few, int (*)[]: 1, default: 0);
			_Generic(1.0f32, float: 1, default: 0); __builtin_types_compatible_p(const A, int[]); __builtin_types_compatible_p(F, int()); __builtin_types_compatible_p(P, const int *);
			sizeof __builtin_choose_expr(0, 1, 'a' + 1LL); __builtin_constant_p(1 + 2); (int)0x1.8p3; 0 ?: 5; sizeof(int (T)); sizeof(typeof(few)); 0b101`, ";")
		agree(t, o, model, declarations, list)
	})
}

func TestTheTreeShowsMemory(t *testing.T) {
	unit := parse(t, `struct q { int n, slot[4]; }; void f(struct q *p, int i) { int v[i]; p->slot[i] += sizeof v; }`, syntax.Options{})
	body := unit.Func("f").Body.List
	assign := body[2].Expr
	member := assign.Target.Args[0].Args[0]
	got := fmt.Sprint(assign.Target.Op, assign.Target.Args[0].Op, member.Op, member.Args[0].Op, member.Field().Offset, assign.Args[0].Op, body[0].Kind, body[0].Extent)
	if want := fmt.Sprint(syntax.Index, syntax.Decay, syntax.Member, syntax.Deref, 4, syntax.SizeOf, syntax.Measure, body[1].Var.C.Extent); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := fmt.Sprint(assign.Target, " ", member.C, " ", member.Span().Start, member.Span().End); got != "p->slot[i] int [4] 1:70 1:77" {
		t.Error(got)
	}
}

func TestIllFormedProgramsAreRefusedAsByGCC(t *testing.T) {
	for _, text := range []string{
		"int x; long x;", "int f(int); int f(long);", "struct s { int a; }; int x = ((struct s *)0)->b;", "int a[-1];", "int n; int a[n];",
		"void f() { goto l; }", "void f() { l: l: ; }", "void f() { int a, a; }", "struct s x = {1};", "void f(int *p) { p * 2; }", "void f(int i) { *i; }",
		"struct s { int a:33; };", "struct s { int a[], b; };", "int a[2] = {[2] = 1};", "_Static_assert(0, \"\");", "long char c;", "int x = 09;",
		"void f() { 1 = 2; }", "void g(); int f() { return g(); }", "struct s { int a; } s; int f() { return s; }", "char a[1ULL << 63];", "enum { A = 2147483647, B };",
	} {
		_, err := syntax.Parse(t.Context(), &source.File{Name: "p.c", Text: text}, syntax.Options{})
		if _, gccErr := testenv.GCC(t, text, "-fsyntax-only"); err == nil || gccErr == nil {
			t.Errorf("%s: we say %v, and gcc %v", text, err, gccErr)
		}
	}
}

func TestSharedFilesParse(t *testing.T) {
	for _, folder := range []string{"sets", "cases"} {
		err := filepath.WalkDir(testenv.Shared(t, folder), func(path string, _ fs.DirEntry, err error) error {
			if extension := filepath.Ext(path); err != nil || extension != ".c" && extension != ".i" {
				return err
			}
			text, err := os.ReadFile(path)
			f := &source.File{Name: path, Text: string(text)}
			if _, wide := syntax.Parse(t.Context(), f, syntax.Options{}); wide != nil {
				if _, narrow := syntax.Parse(t.Context(), f, syntax.Options{Flags: project.Flags{Target: "i386"}}); narrow != nil {
					t.Error(wide)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

// Any text gives a unit, or an error with a position.
func FuzzParse(f *testing.F) {
	f.Add(`struct s { int a:3; union { char c[2]; long l; }; } v[] = {[1 ... 2].c = "a", {1}}; enum e { A = sizeof v } __attribute__((packed));`)
	f.Add(`f(n, p) int *p; { int a[n][n]; /*@ assert 0 < n <= 2 ==> \true; */ return _Generic(a, default: ({ l: *p ?: (long)&&l; })) + (int){1.5f}; }`)
	f.Add(`typedef int (*h)(int, ...); int g(h k, __builtin_va_list l) { switch (k(1)) { case 1 ... 2: asm("" : "=r"(k)); } return __builtin_va_arg(l, int); }`)
	f.Fuzz(func(t *testing.T, text string) {
		_, err := syntax.Parse(t.Context(), &source.File{Name: "p.c", Text: text}, syntax.Options{NoFiles: true})
		if bad, ok := errors.AsType[*source.Error](err); err != nil && (!ok || bad.Pos.Line == 0) {
			t.Fatal(err)
		}
	})
}
