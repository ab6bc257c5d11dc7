package syntax_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/project"
	"bicorn/internal/source"
	"bicorn/internal/testenv"
)

// agreeWithClang requires that constant expressions have clang's values on a target.
func agreeWithClang(t *testing.T, flags project.Flags, declarations string, expressions []string, clang ...string) {
	t.Helper()
	if flags.Target == "avr" { // Old releases of clang align a short to 2, unlike avr-gcc and later ones. An int is as wide.
		declarations = strings.NewReplacer("short m", "int m", "= -200", "= -70000").Replace(declarations)
		expressions = slices.DeleteFunc(slices.Clone(expressions), func(e string) bool { return strings.Contains(e, "short") })
	}
	if flags.Target == "msp430" { // Its wchar_t is an int, where gcc has a long.
		expressions = slices.DeleteFunc(slices.Clone(expressions), regexp.MustCompile(`wchar_t|WCHAR|L'`).MatchString)
	}
	values := testenv.ClangValues(t, flags.Target, declarations, expressions, clang...)
	for i, e := range expressions {
		declarations += fmt.Sprintf("\nchar agrees%d[1 + ((long long)(%s) == (long long)%sULL)];", i, e, values[i])
	}
	globals := parse(t, declarations, syntax.Options{Flags: flags}).Globals
	for i, v := range globals[len(globals)-len(expressions):] {
		if v.C.Len != 2 {
			t.Errorf("clang has %s for %s", values[i], expressions[i])
		}
	}
}

func onEachTarget(t *testing.T, test func(t *testing.T, flags project.Flags)) {
	for _, m := range ctype.Targets {
		t.Run(m.Name, func(t *testing.T) { test(t, project.Flags{Target: m.Name}) })
	}
}

func TestTypesAndLimitsAgreeWithClang(t *testing.T) {
	onEachTarget(t, func(t *testing.T, flags project.Flags) {
		var expressions []string
		integers := integerTypes + "|_Bool|size_t|ptrdiff_t|wchar_t|intptr_t|uintmax_t|int16_t|uint16_t|int32_t|uint32_t|int64_t|enum small|enum negative"
		for name := range strings.SplitSeq(integers+"|float|double|long double|void *|va_list", "|") {
			expressions = append(expressions, "sizeof("+name+")", "_Alignof("+name+")")
		}
		for name := range strings.SplitSeq(integers, "|") {
			expressions = append(expressions, "("+name+")-1 < 0", "sizeof(("+name+")1 + 1)", "("+name+")0 - 1 < 0")
		}
		for name := range strings.FieldsSeq(`CHAR_MIN CHAR_MAX SHRT_MIN INT_MIN INT_MAX UINT_MAX LONG_MIN ULONG_MAX LLONG_MAX SIZE_MAX PTRDIFF_MIN
			INTPTR_MAX UINT16_MAX INT32_MIN UINT32_MAX INT64_MAX WCHAR_MAX UINT32_C(1) INT64_C(1) DBL_MANT_DIG LDBL_MANT_DIG LDBL_MAX_EXP DBL_DIG
			40000 0x8000 70000u 'a' '\377' L'a'`) {
			expressions = append(expressions, name, "sizeof("+name+")")
		}
		declarations := "enum small { A, B }; enum negative { C = -200 };\n"
		for name := range strings.FieldsSeq("float limits stdarg stddef stdint") {
			declarations += "#include <" + name + ".h>\n"
		}
		agreeWithClang(t, flags, declarations, expressions)
		flags.ShortEnums, flags.UnsignedChar = project.Yes, project.Yes
		agreeWithClang(t, flags, declarations, expressions, "-fshort-enums", "-funsigned-char")
	})
}

func TestMacrosAgreeWithClang(t *testing.T) {
	// Each target has these if clang does. The rest tell of clang itself, or of what we do not model.
	needed := regexp.MustCompile(`^(__(SIZEOF_\w+|CHAR_UNSIGNED|I?LP(32|64)|BIGGEST_ALIGNMENT|BYTE_ORDER|ELF|linux|x86_64|i386|aarch64|arm|AVR|MSP430)__|__riscv(_xlen)?)$`)
	// Here gcc, which we follow, differs from clang: fast types, the lock of a long long on i386, and versions.
	differs := regexp.MustCompile(`FAST|GNUC|HOSTED|LLONG_LOCK|SIG_ATOMIC|CHAR32|WINT`)
	onEachTarget(t, func(t *testing.T, flags project.Flags) {
		var text strings.Builder
		for _, m := range regexp.MustCompile(`(?m)^#define (\w+) (\(?-?\d+U?L*\)?|__ORDER_\w+)$`).FindAllStringSubmatch(testenv.Clang(t, flags.Target, "", "-dM", "-E"), -1) {
			if name := m[1]; flags.Target == "msp430" && strings.Contains(name, "WCHAR") {
				continue
			} else if needed.MatchString(name) {
				fmt.Fprintf(&text, "#if !defined %s || %[1]s != %s\nint differs%[1]s;\n#endif\n", name, m[2])
			} else if !differs.MatchString(name) {
				fmt.Fprintf(&text, "#if defined %s && %[1]s != %s\nint differs%[1]s;\n#endif\n", name, m[2])
			}
		}
		for _, v := range parse(t, text.String(), syntax.Options{Flags: flags}).Globals {
			t.Error(v.Name)
		}
	})
}

func TestLayoutsAgreeWithClang(t *testing.T) {
	onEachTarget(t, func(t *testing.T, flags project.Flags) {
		d, declarations := &dice{Rand: rand.New(rand.NewPCG(1, 4))}, ""
		var expressions []string
		for i := range 150 {
			declarations += fmt.Sprintf("typedef %s {", d.pick("struct|struct|union"))
			for range 1 + d.IntN(5) {
				d.members++
				member := d.pick(integerTypes+"|float|double|long double|void *") + " m%d" + d.seldom("[3]") + d.seldom(" __attribute__((aligned(4)))")
				if d.IntN(2) == 0 && flags.Target != "avr" { // where clang's bit-fields are not those of gcc
					member = d.pick("char m%d:3|short m%d:9|int m%d:1|unsigned m%d:16|long m%d:20|long long m%d:33|int :0/*%d*/|long :5/*%d*/")
				}
				declarations += fmt.Sprintf(member+";", d.members)
			}
			declarations += fmt.Sprintf("char last; }%s t%d;\n", d.seldom(" __attribute__((packed))"), i)
			for _, query := range []string{"sizeof(t%d)", "_Alignof(t%d)", "__builtin_offsetof(t%d, last)"} {
				expressions = append(expressions, fmt.Sprintf(query, i))
			}
		}
		agreeWithClang(t, flags, declarations, expressions)
	})
}

// Each header is read alone if the compiler takes it so.
func TestInstalledLibrariesParse(t *testing.T) {
	for _, library := range []struct{ dir, target, headers string }{
		{"/usr/include", "x86_64", `aio argp arpa/inet assert complex ctype dirent dlfcn elf err errno execinfo fcntl fenv fnmatch ftw glob grp iconv ifaddrs inttypes
			langinfo limits link locale math net/if netdb netinet/tcp obstack poll printf pthread pwd regex resolv sched search setjmp signal spawn stdint stdio stdlib
			string sys/epoll sys/ioctl sys/mman sys/param sys/queue sys/socket sys/stat sys/un sys/utsname syslog termios threads time ucontext unistd wchar wordexp`},
		{"/usr/lib/arm-none-eabi/include", "arm", `assert complex ctype errno fcntl fenv inttypes limits locale malloc math pthread reent search setjmp signal
			stdint stdio stdlib string sys/param sys/queue sys/stat sys/time time unistd wchar wctype`},
	} {
		t.Run(library.target, func(t *testing.T) {
			if _, err := os.Stat(filepath.Join(library.dir, "stdio.h")); err != nil {
				t.Skip("the library is not installed: ", err)
			}
			text := "#define _GNU_SOURCE\n"
			for name := range strings.FieldsSeq(library.headers) {
				text += "#include <" + name + ".h>\n"
			}
			// Only the installed headers have this macro, and nothing but their use asks for them.
			unit, err := syntax.Parse(t.Context(), &source.File{Name: "p.c", Text: text + "int n = MAXPATHLEN;"}, syntax.Options{Flags: project.Flags{Target: library.target}})
			if err != nil {
				t.Fatal(err)
			}
			if len(unit.Warnings) > 0 || unit.Func("strlen") != nil {
				t.Errorf("the headers count as the user's: %v", unit.Warnings)
			}
		})
	}
}

// The values are those of avr-gcc, and of gcc's description of the MSP430.
func TestTargetsFollowGCCWhereClangDoesNot(t *testing.T) {
	for target, holds := range map[string]string{
		"avr": `sizeof(struct { char a : 3; unsigned b : 16; _Bool c : 1; char d, e; }) == 5 &&
			sizeof(struct { int a : 1; unsigned b : 16; long c : 20; char d; long : 5; char e; }) == 8`,
		"msp430": `(char)-1 > 0 && sizeof(L'a') == 4`,
	} {
		globals := parse(t, "char agrees[1 + ("+holds+")];", syntax.Options{Flags: project.Flags{Target: target}}).Globals
		if globals[len(globals)-1].C.Len != 2 {
			t.Errorf("on %s it is not so that %s", target, holds)
		}
	}
}
