package c

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/internal/interp"
	"bicorn/internal/source"
	"bicorn/logic/num"
)

// A harness is a copy of a program in which the choices of one run are filled in.
// Lines keep their numbers: text is put before and after the program, and within its lines.
type harness struct {
	*lowering
	initial map[string]num.Int
	results map[string][]num.Int   // of each function without a body, in order
	garbage map[*cfg.Var][]num.Int // of each uninitialised local, likewise
	effects
	fault fault

	before, after strings.Builder
	insertions    map[source.Pos]string
	caveats       []string
}

// Harness returns a copy of f with which a C compiler repeats the run that the choices determine,
// and a sentence for each way in which the copy may fail to do so.
func Harness(ctx context.Context, f *source.File, o Options, choices cfg.Choices) (text string, caveats []string, err error) {
	l, err := lower(ctx, f, o)
	if err != nil {
		return "", nil, err
	}
	h := &harness{lowering: l, initial: choices.Initial, results: map[string][]num.Int{}, garbage: map[*cfg.Var][]num.Int{}, insertions: map[source.Pos]string{}}
	h.effects = effects{calls: map[string][]*effect{}, variables: map[*cfg.Site][]*effect{}, authors: map[int]*effect{}, copies: map[int][]copied{}}
	if err := h.record(ctx, choices); err != nil {
		return "", nil, err
	}
	if o.Math {
		h.caveat("the run has unbounded integers, and a compiled one differs from it if they leave their types")
	}
	for _, decl := range l.unit.Funcs {
		h.supply(decl)
	}
	for _, g := range l.queue {
		h.initialise(g)
	}
	h.supplyMemory()
	for _, v := range l.unit.Globals {
		if site := h.foreignAt(v.Pos); site != nil {
			fmt.Fprintf(&h.after, "__attribute__((weak)) void *__bicorn_%s BICORN_SYMBOL(%[1]s);\n"+
				"__attribute__((constructor)) static void __bicorn_%[1]s_start(void) { __bicorn_%[1]s = %s; }\n", v.Name, h.newForeign(site))
		} else if g := l.globals[v]; g != nil && g.Arbitrary {
			fmt.Fprintf(&h.after, "%s __bicorn_%s BICORN_SYMBOL(%[2]s) = %s;\n", v.Type, v.Name, numberLiteral(g, h.initialValue(g)))
		}
	}
	h.setUpSanitizers()
	h.callEntry()
	return h.String(), h.caveats, nil
}

func (h *harness) caveat(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(h.caveats, text) {
		h.caveats = append(h.caveats, text)
	}
}

// record replays the run, and sorts the inputs by where they are drawn. With memory it goes on past the last, for the calls that take none.
func (h *harness) record(ctx context.Context, choices cfg.Choices) error {
	const maxBeyond = 1_000_000
	left, beyond := len(choices.Inputs), 0
	out := interp.New(h.Program).Run(ctx, interp.Options{Choices: choices, Observe: func(e *cfg.Edge, m *interp.Machine) bool {
		if h.watchChecks(m); e == nil {
			return true
		}
		if h.watch(e, m); e.Kind == cfg.Havoc || e.Kind == cfg.Memory && m.Operation().Drew {
			left--
		}
		switch _, isOutside := h.outsideSteps[e]; {
		case e.Kind != cfg.Havoc || e.Fails || e.From.Proc.Model:
		case e.Input != nil:
			h.results[e.Input.Function] = append(h.results[e.Input.Function], m.Value(e.Var))
		case isOutside:
		case e.Var.Hidden:
			h.caveat("the run depends on the order of evaluation at %s, which the compiler chooses", e.Pos)
		default:
			h.garbage[e.Var] = append(h.garbage[e.Var], m.Value(e.Var))
		}
		if left == 0 {
			beyond++
		}
		return left > 0 || beyond < maxBeyond && (h.hasPointers() || h.checks(cfg.Initialised) || len(h.inProgress) > 0)
	}})
	if out.End == interp.Interrupted {
		return ctx.Err()
	}
	return out.Err
}

func (h *harness) initialValue(v *cfg.Var) num.Int { return h.initial[v.Name] }

// supply defines a function that the program lacks, or makes one that stands for a check abort.
func (h *harness) supply(f *syntax.Func) {
	r, failure := h.role(f), fmt.Sprintf("__bicorn_stop(%q, 1)", f.Name+" failed")
	if r == fails {
		failure = fmt.Sprintf("__bicorn_stop(%q, 1)", f.Name+" was called")
	} else if !r.checksCondition() {
		failure = `__bicorn_stop("the run ends before any check has failed", 0)`
	}
	switch named := libraryRole(f); {
	case f.Body != nil && r == fails:
		h.insertAfterText(f.Body.Pos, "{", " "+failure+";")
	case f.Body != nil && r.checksCondition() && len(f.Params) > 0:
		h.insertAfterText(f.Body.Pos, "{", fmt.Sprintf(" if (!%s) %s;", f.Params[0].Name, failure))
	case f.Body == nil && slices.ContainsFunc(h.calls[f.Name], func(x *effect) bool { return x.draws }):
		h.replace(f)
	case f.Body != nil || r == modelled || !h.isCalled(f) || f.Name == syntax.ExpandedAssert || f.Standard && h.results[f.Name] == nil && r != halts:
	case f.Name == syntax.ACSLAssert:
		h.caveat("an ACSL assertion is a comment to the compiler, and so cannot fail")
	case r == ignores && f.Declared:
		h.define(f, "void", "void", "")
	case r == ignores:
		fmt.Fprintf(&h.before, "#define %s(condition, ...) ((void)(condition))\n", f.Name)
	case r == hints:
		fmt.Fprintf(&h.before, "#define %s(...) ((void)0)\n", f.Name)
	case named.takesCondition() && !f.Declared:
		fmt.Fprintf(&h.before, "#define %s(condition, ...) ((condition) ? (void)0 : %s)\n", f.Name, failure)
	case named.takesCondition():
		t := syntax.Int()
		if len(f.Params) > 0 && f.Params[0].Type.IsInteger() {
			t = f.Params[0].Type
		}
		h.define(f, "void", t.String()+" condition", "if (!condition) "+failure+";")
	case isProvided(f, named) && h.results[f.Name] == nil:
	case r == fails || r == halts:
		h.define(f, "void", "void", failure+";")
	case !f.Result.IsInteger():
		h.define(f, "void", "void", "")
	default:
		if !f.Declared && f.Result != syntax.Int() {
			fmt.Fprintf(&h.before, "%s %s(void);\n", f.Result, f.Name)
		}
		h.define(f, f.Result.String(), "void", queue(h.results[f.Name]))
	}
}

// isProvided reports whether the compiler or the C library has f, which must stay theirs.
func isProvided(f *syntax.Func, named role) bool {
	return f.Standard || named == prints || named == builtIn || named == computed || named == absolute || named == identity || named == unsupported || named == halts && !f.NoReturn ||
		strings.HasPrefix(f.Name, "__assert") || strings.HasPrefix(f.Name, "__builtin_") ||
		slices.Contains([]string{"abort", "exit", "_exit", "malloc", "calloc", "realloc", "free", "memcpy", "memset", "strlen"}, f.Name)
}

func (h *harness) isCalled(f *syntax.Func) bool {
	return slices.ContainsFunc(h.unit.Funcs, func(caller *syntax.Func) bool { return slices.Contains(caller.Calls, f) })
}

// define gives the linker a function under a name of its own, which no declaration can contradict.
func (h *harness) define(f *syntax.Func, result, params, body string) {
	fmt.Fprintf(&h.after, "%s __bicorn_%s(%s) BICORN_SYMBOL(%[2]s);\n%[1]s __bicorn_%s(%s) { %s }\n", result, f.Name, params, body)
}

// queue returns the body of a function that returns the values in turn.
func queue(values []num.Int) string {
	var b strings.Builder
	b.WriteString("\n  static struct __bicorn_repeat values[] = {")
	for n := 0; len(values) > 0; n++ {
		times := 1
		for times < len(values) && values[times].Eq(values[0]) {
			times++
		}
		if n%8 == 7 {
			b.WriteString("\n    ")
		}
		fmt.Fprintf(&b, "{%d, %s}, ", times, literal(values[0]))
		values = values[times:]
	}
	return b.String() + "{0, 0}}, *next = values;\n  return __bicorn_take(&next);\n"
}

// literal spells v so that it converts to any type that holds it.
func literal(v num.Int) string {
	switch {
	case v.BitLen() < 64:
		return v.String()
	case v.BitLen() == 64 && v.Sign() > 0:
		return v.String() + "ULL"
	}
	word := num.Pow2(62)
	return fmt.Sprintf("((__bicorn_value)%s * %s + %s)", literal(v.Div(word)), word, v.Mod(word))
}

// initialise gives the uninitialised locals of f their values, where they are declared.
func (h *harness) initialise(f *function) {
	for _, declared := range slices.SortedFunc(maps.Keys(f.locals), func(a, b *syntax.Var) int { return f.locals[a].ID - f.locals[b].ID }) {
		v, value := f.locals[declared], ""
		switch values := h.garbage[v]; {
		case values != nil && declared.Type.IsFloat():
			value = numberLiteral(v, values[0])
		case values != nil:
			value = fmt.Sprintf("__bicorn_local%d()", v.ID)
			fmt.Fprintf(&h.before, "static __bicorn_value __bicorn_local%d(void) { /* %s */%s}\n", v.ID, v.Name, queue(values))
		case v.Arbitrary && h.IsLive(f.proc.Entry, v) && !slices.Contains(f.decl.Params, declared):
			value = numberLiteral(v, h.initialValue(v))
		default:
			continue
		}
		if declared.Init != nil || f.bypassed[v] || !h.insertAfterText(v.Pos, declared.Name, " = "+value) {
			h.caveat("the run reads %s of line %d uninitialised, in a way that the harness cannot fix", declared.Name, v.Pos.Line)
		}
	}
}

// insertAfterText inserts text after token, if that stands at pos: a macro may have made it.
func (h *harness) insertAfterText(pos source.Pos, token, text string) bool {
	line := []rune(h.File.Line(pos.Line))
	rest, ok := strings.CutPrefix(string(line[min(pos.Column-1, len(line)):]), token)
	if rest = strings.TrimSpace(rest); !ok || token != "{" && rest != "" && !strings.ContainsAny(rest[:1], ",;/") {
		return false
	}
	h.insertions[pos.After(token)] = text
	return true
}

// callEntry adds a main that passes the entry its arguments, if it needs one.
func (h *harness) callEntry() {
	root, args, needed := h.queue[0], []string{}, h.entry.Name != "main"
	for _, p := range h.entry.Params {
		switch v := root.locals[p]; {
		case v != nil && (p.Type.IsInteger() || p.Type.IsFloat()):
			args, needed = append(args, numberLiteral(v, h.initialValue(v))), true
		case h.arguments != nil && len(args) == 1:
			h.script("__bicorn_argv", "void *", []*effect{h.arguments})
			args = append(args, "__bicorn_argv(0, 0, 0, 0, 0, 0, 0, 0)")
		case h.foreignAt(p.Pos) != nil && p.Type.IsPointer():
			args = append(args, h.newForeign(h.foreignAt(p.Pos)))
		case h.foreignAt(p.Pos) != nil:
			args = append(args, fmt.Sprintf("*(%s *)%s", p.C.Unqualified(), h.newForeign(h.foreignAt(p.Pos))))
		default:
			args = append(args, "0")
		}
	}
	if name := h.entry.Name; needed {
		if name == "main" {
			name = "__bicorn_main"
		}
		h.before.WriteString("#define main __bicorn_main\n")
		fmt.Fprintf(&h.after, "#undef main\nint main(void) { %s(%s); return 0; }\n", name, strings.Join(args, ", "))
	}
}

// command returns the options with which gcc compiles the harness.
func (h *harness) command() string {
	command := "gcc"
	if h.DataModel == "ILP32" {
		command += " -m32"
	}
	command += h.sanitizers()
	if h.DataModel == "ILP32" && h.UsesFloats {
		command += " -msse2 -mfpmath=sse"
	}
	if slices.ContainsFunc(h.unit.Includes, func(name string) bool { return name != h.File.Name }) {
		for _, dir := range append([]string{filepath.Dir(h.File.Name)}, h.IncludeDirs...) {
			command += fmt.Sprintf(" -I %q", dir)
		}
	}
	return command
}

const harnessPrelude = `#pragma GCC diagnostic ignored "-Wimplicit-function-declaration"
#pragma GCC diagnostic ignored "-Wimplicit-int"
#pragma GCC diagnostic ignored "-Wint-conversion"
#define BICORN_QUOTE(text) #text
#define BICORN_PREFIX(prefix) BICORN_QUOTE(prefix)
#define BICORN_SYMBOL(name) __asm__(BICORN_PREFIX(__USER_LABEL_PREFIX__) #name)
#ifdef __SIZEOF_INT128__
typedef __int128 __bicorn_value;
#else
typedef long long __bicorn_value;
#endif
static void __bicorn_stop(const char *why, int failed) {
  extern int __bicorn_flush(void *) BICORN_SYMBOL(fflush);
  __builtin_printf("harness: %s\n", why);
  __bicorn_flush(0);
  if (failed) __builtin_abort();
  __builtin_exit(0);
}
__attribute__((unused)) static void *__bicorn_outside(void *object) { /* it is not the program's to free */
#ifdef __SANITIZE_ADDRESS__
  extern void __lsan_ignore_object(const void *);
  __lsan_ignore_object(object);
#endif
  return object;
}
struct __bicorn_repeat { long times; __bicorn_value value; };
static __bicorn_value __bicorn_take(struct __bicorn_repeat **next) {
  __bicorn_value value = (*next)->value;
  if ((*next)->times == 0) __bicorn_stop("the inputs are used up", 0);
  if (--(*next)->times == 0) ++*next;
  return value;
}
`

// String puts the parts together.
func (h *harness) String() string {
	var b strings.Builder
	heading := append([]string{fmt.Sprintf("%q with the inputs of one run filled in. Compile it with: %s", h.File.Name, h.command())}, h.caveats...)
	fmt.Fprintf(&b, "/* %s */\n", strings.NewReplacer("*/", `*\/`, "/*", `/\*`).Replace(strings.Join(heading, "\n   Note: ")))
	b.WriteString(harnessPrelude + h.unit.Preamble + h.before.String() + "#line 1\n")
	number := 0
	lines := map[int]bool{}
	for pos := range h.insertions {
		lines[pos.Line] = true
	}
	for line := range strings.Lines(h.File.Text) {
		if number++; !lines[number] {
			b.WriteString(line)
			continue
		}
		for i, char := range append(strings.Split(line, ""), "") {
			b.WriteString(h.insertions[source.Pos{Line: number, Column: i + 1}] + char)
		}
	}
	return b.String() + "\n\n" + h.after.String()
}
