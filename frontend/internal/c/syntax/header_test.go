package syntax_test

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/libc"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/internal/source"
	"bicorn/internal/testenv"
)

// headers returns an #include for each built-in header that the system has too.
func headers(t *testing.T) (lines []string) {
	for _, pattern := range []string{"*.h", "sys/*.h"} {
		names, err := fs.Glob(libc.Headers(), pattern)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range names {
			if name != "goblint.h" {
				lines = append(lines, "#include <"+name+">\n")
			}
		}
	}
	return lines
}

var (
	definition = regexp.MustCompile(`(?m)^#define (\w+)`)
	// An integer constant, once macros are expanded: it has numbers, enumerators, casts and operators.
	integerConstant = regexp.MustCompile(`^([-+*/|&~<>() ]|\b(\d[\dxa-fA-FUL]*|_?[A-Z][A-Z\d_]+|int|long|unsigned|sizeof|__clock_t)\b)+$`)
	// The macros of glibc that we lack: its own devices, and a few that name fields or are obsolete.
	lacking = regexp.MustCompile(`^(_[A-Z_]|si_|sigev_|S_TYPEIS|X86_|(sigmask|isascii_l|toascii_l|IFTODT|DTTOIF|W_EXITCODE|W_STOPCODE)$)`)
	// What is a function to us, and perhaps a macro too in glibc.
	function = regexp.MustCompile(`^(_?to(lower|upper|ascii)(_l)?|is[a-z]+(_l)?|alloca|(sig)?setjmp|pthread_cleanup_(push|pop))$`)
)

func macros(t *testing.T, text string, flags ...string) (names []string) {
	t.Helper()
	out, err := testenv.GCC(t, text, append(flags, "-E", "-dM")...)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range definition.FindAllStringSubmatch(out, -1) {
		names = append(names, m[1])
	}
	return names
}

func TestEachHeaderHasTheMacrosOfGlibc(t *testing.T) {
	for _, include := range headers(t) {
		text := include
		for _, name := range macros(t, include) {
			if !lacking.MatchString(name) && !function.MatchString(name) {
				text += fmt.Sprintf("#ifndef %s\n#warning %[1]s\n#endif\n", name)
			}
		}
		if warnings := parse(t, text, syntax.Options{}).Warnings; warnings != nil {
			t.Errorf("%s lacks %v", include, warnings)
		}
	}
}

func TestEachMacroOfGCCIsDefinedOrWarnedOf(t *testing.T) {
	inBothModels(t, func(t *testing.T, o syntax.Options, model string) {
		text := ""
		for _, name := range macros(t, "", model) {
			if !(libc.GCC{}).Omits(name) {
				text += fmt.Sprintf("#ifndef %s\n#warning %[1]s\n#endif\n", name)
			}
		}
		if warnings := parse(t, text, o).Warnings; warnings != nil {
			t.Error(warnings)
		}
	})
}

func TestHeadersHaveTheValuesOfGlibc(t *testing.T) {
	all := strings.Join(headers(t), "")
	inBothModels(t, func(t *testing.T, o syntax.Options, model string) {
		text := all
		for _, name := range macros(t, all, model) {
			if !lacking.MatchString(name) || strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") && !(libc.GCC{}).Omits(name) || strings.HasPrefix(name, "_SC_") {
				text += fmt.Sprintf("\"%s\" %[1]s\n", name)
			}
		}
		expanded, _ := testenv.GCC(t, text, model, "-E", "-P")
		var constants []string
		for _, m := range regexp.MustCompile(`(?m)^"(\w+)" (.*)$`).FindAllStringSubmatch(expanded, -1) {
			if integerConstant.MatchString(m[2]) && strings.ContainsAny(m[2], "0123456789_") && !strings.HasSuffix(m[1], "_TYPE__") && !isFunctional(m[1], m[2]) {
				constants = append(constants, m[1], "_Generic("+m[1]+" + 0, int: 1, unsigned: 2, long: 3, unsigned long: 4, long long: 5, default: 6)")
			}
		}
		for name := range strings.FieldsSeq("FLT DBL LDBL") {
			for fact := range strings.FieldsSeq("MAX MIN EPSILON") {
				value, _ := testenv.GCC(t, "__"+name+"_"+fact+"__", model, "-E", "-P")
				constants = append(constants, name+"_"+fact+" == "+strings.TrimSpace(value))
			}
		}
		if len(constants) < 2000 {
			t.Fatalf("only %d constants", len(constants))
		}
		agree(t, o, model, all, constants)
	})
}

// isFunctional reports whether a macro did not expand for want of arguments.
func isFunctional(name, expansion string) bool {
	return name == expansion && regexp.MustCompile(`^(FD_|S_IS|ATOMIC_VAR)|_C$`).MatchString(name)
}

func TestHeadersHaveTheTypesOfGlibc(t *testing.T) {
	all := strings.Join(headers(t), "")
	inBothModels(t, func(t *testing.T, o syntax.Options, model string) {
		out, err := cpp.Preprocess(t.Context(), &source.File{Text: all}, cpp.Options{BuiltIn: libc.Headers(), Compiler: libc.GCC{Target: o.Machine()}})
		if err != nil {
			t.Fatal(err)
		}
		var constants []string
		for _, token := range out.Tokens {
			if name := token.Text; strings.HasSuffix(name, "_t") && name[0] != '_' && name != "off64_t" && name != "sighandler_t" {
				constants = append(constants, "sizeof("+name+")", "_Alignof("+name+")", "_Generic(*("+name+" *)0, int: 1, unsigned: 2, long: 3, unsigned long: 4, default: 5)")
			}
		}
		for _, member := range strings.Split(`FILE, jmp_buf, va_list, fd_set, struct tm:tm_zone, struct timeval:tv_usec, struct stat:st_mode, struct stat:st_size,
			struct stat:st_mtime, struct dirent:d_name, struct lconv:int_n_sign_posn, struct sigaction:sa_flags, struct sigevent:sigev_notify_function,
			siginfo_t:si_status, siginfo_t:si_fd, struct flock:l_pid, struct rusage:ru_nivcsw, struct option:val, struct pollfd:revents`, ",") {
			typ, field, _ := strings.Cut(strings.TrimSpace(member), ":")
			if constants = append(constants, "sizeof("+typ+")"); field != "" {
				constants = append(constants, "offsetof("+typ+", "+field+")")
			}
		}
		agree(t, o, model, all, constants)
	})
}

// The system's headers parse as they are and after gcc -E, and give each function the type that ours do.
func TestSystemHeadersParse(t *testing.T) {
	text := "#define _GNU_SOURCE\n" + strings.Replace(strings.Join(headers(t), ""), "#include <tgmath.h>\n", "", 1)
	inBothModels(t, func(t *testing.T, o syntax.Options, model string) {
		preprocessed, err := testenv.GCC(t, text+"#include <netdb.h>\n#include <regex.h>\n#include <link.h>\n", model, "-E", "-O2", "-D_FORTIFY_SOURCE=2")
		if err != nil {
			t.Fatal(err)
		}
		parse(t, preprocessed, o)
		system := o
		system.IncludeDirs = testenv.SystemHeaders(t, model)
		uses := "\nvoid *all[] = {"
		for name := range strings.FieldsSeq("printf fgets strtoull qsort memcpy strtok_r frexpl mktime read lseek signal pthread_create mmap wcslen cabsf") {
			uses += name + ", "
		}
		theirs := parse(t, text+uses+"};", system)
		for _, f := range parse(t, text+uses+"};", o).Funcs {
			spell := strings.NewReplacer("restrict", "", "union pthread_attr_t", "union {...}").Replace
			if got, want := spell(f.C.String()), spell(theirs.Func(f.Name).C.String()); got != want {
				t.Errorf("%s is %s, not %s", f.Name, got, want)
			}
		}
	})
}

func TestQueriesAgreeWithGCC(t *testing.T) {
	var constants []string
	for name := range strings.FieldsSeq(`__builtin_expect __builtin_clzll __builtin_bswap128 __builtin_memcpy memcpy __builtin_sqrtl cacoshf __builtin_umull_overflow
		__builtin_va_arg __builtin_offsetof __builtin_assume __builtin_bitreverse8 __builtin_rotateleft32 __atomic_load_n __sync_synchronize __builtin_isnan getchar other`) {
		constants = append(constants, "__has_builtin("+name+")")
	}
	for name := range strings.FieldsSeq("unused __packed__ fallthrough nodiscard noreturn no_sanitize gnu::cold nonnull enable_if musttail optnone counted_by maybe_unused") {
		constants = append(constants, "__has_attribute("+name+")", "__has_c_attribute("+name+")")
	}
	inBothModels(t, func(t *testing.T, o syntax.Options, model string) { agree(t, o, model, "", constants) })
}
