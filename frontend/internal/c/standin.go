package c

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/internal/memory"
	"bicorn/internal/source"
	"bicorn/logic/num"
)

// This file writes the functions of a harness that repeat effects.

// A stand-in takes whatever it is passed as eight words, which the calling conventions of integers and pointers allow.
const (
	wordParameters = "char *a0, char *a1, char *a2, char *a3, char *a4, char *a5, char *a6, char *a7"
	wordArguments  = "a0, a1, a2, a3, a4, a5, a6, a7"
)

// statements returns those that bring x about.
func (x *effect) statements() []string {
	code := slices.Clone(x.code)
	for _, object := range slices.Sorted(maps.Keys(x.bytes)) {
		for offsets := slices.Sorted(maps.Keys(x.bytes[object])); len(offsets) > 0; {
			var text strings.Builder
			n := 0
			for ; n < len(offsets) && offsets[n] == offsets[0]+int64(n); n++ {
				fmt.Fprintf(&text, `\%03o`, x.bytes[object][offsets[n]])
			}
			code = append(code, fmt.Sprintf(`__builtin_memcpy(%s, "%s", %d);`, x.address(memory.Pointer{Object: object, Offset: num.Of(offsets[0])}), &text, n))
			offsets = offsets[n:]
		}
	}
	return code
}

// script defines a function whose calls have the effects in turn. One that returns nothing may be called more often.
func (h *harness) script(name, result string, effects []*effect) {
	fmt.Fprintf(&h.after, "static %s %s(%s) {\n  static long calls;\n  switch (calls++) {\n", result, name, wordParameters)
	for i, x := range effects {
		code := x.statements()
		if result != "void" {
			code = append(code, "return "+x.result+";")
		} else if code != nil {
			code = append(code, "return;")
		}
		if code != nil {
			fmt.Fprintf(&h.after, "  case %d: %s\n", i, strings.Join(code, " "))
		}
	}
	if h.after.WriteString("  }\n"); result != "void" {
		h.after.WriteString("  __bicorn_stop(\"the inputs are used up\", 0);\n")
	}
	h.after.WriteString("}\n")
}

// replace defines a function that does what the calls of f did in the run.
func (h *harness) replace(f *syntax.Func) {
	result, effects, symbols := "long", h.calls[f.Name], []string{f.Name}
	switch t := f.Result; {
	case t.IsPointer() && f.C.Elem.Elem.String() == "struct _IO_FILE": // one that the functions which stay can write to
		fmt.Fprintf(&h.after, "extern void *__bicorn_stream BICORN_SYMBOL(stderr);\n")
		for _, x := range effects {
			if len(x.code) > 0 {
				x.result = "__bicorn_stream"
			}
		}
		fallthrough
	case t.IsPointer():
		result = "void *"
	case t.IsInteger() || t.IsFloat():
		result = t.String()
	}
	if strings.HasSuffix(f.Name, "scanf") { // as the GNU C library's headers rename it
		symbols = append(symbols, "__isoc99_"+f.Name, "__isoc23_"+f.Name)
	}
	if !f.Declared && f.Result != syntax.Int() {
		fmt.Fprintf(&h.before, "%s %s();\n", result, f.Name)
	}
	h.script("__bicorn_calls_"+f.Name, result, effects)
	for _, symbol := range symbols {
		h.define(&syntax.Func{Name: symbol}, result, wordParameters, fmt.Sprintf("return __bicorn_calls_%s(%s);", f.Name, wordArguments))
	}
}

// supplyMemory gives blocks and variables the contents that the run finds in them.
func (h *harness) supplyMemory() {
	for _, object := range h.made {
		fmt.Fprintf(&h.before, "static char *__bicorn_object%d;\n", object)
	}
	if slices.ContainsFunc(h.allocations, func(x *effect) bool { return x.fails || len(x.bytes) > 0 }) {
		h.wrapAllocators()
	}
	for _, site := range h.Sites {
		h.supplyVariable(site)
	}
}

// wrapAllocators renames the program's calls of them, since the library and the sanitizers need the real ones.
func (h *harness) wrapAllocators() {
	h.script("__bicorn_fill", "void", h.allocations)
	failures := "0"
	for i, x := range h.allocations {
		if x.fails {
			failures += fmt.Sprint(" || __bicorn_allocations == ", i+1)
		}
	}
	h.after.WriteString("static long __bicorn_allocations;\n")
	for _, name := range allocators {
		if f := h.unit.Func(name); f == nil || f.Body != nil || !h.isCalled(f) {
			continue
		} else if !f.Declared {
			fmt.Fprintf(&h.before, "void *__bicorn_%s();\n", name)
		}
		fmt.Fprintf(&h.before, "#define %s __bicorn_%[1]s\n", name)
		fmt.Fprintf(&h.after, `#undef %[1]s
void *__bicorn_real_%[1]s(char *, char *, char *) BICORN_SYMBOL(%[1]s);
void *__bicorn_own_%[1]s(char *a0, char *a1, char *a2) BICORN_SYMBOL(__bicorn_%[1]s);
void *__bicorn_own_%[1]s(char *a0, char *a1, char *a2) {
  __bicorn_allocations++;
  char *block = %[2]s ? 0 : __bicorn_real_%[1]s(a0, a1, a2);
  __bicorn_fill(block, 0, 0, 0, 0, 0, 0, 0);
  return block;
}
`, name, failures)
	}
}

// supplyVariable fills a local after its declaration, and defines a global that the program lacks.
func (h *harness) supplyVariable(site *cfg.Site) {
	effects, name := h.variables[site], fmt.Sprint("__bicorn_variable", site.ID)
	isRead := slices.ContainsFunc(effects, func(x *effect) bool { return x.draws })
	if isRead {
		h.script(name, "void", effects)
	}
	switch call := name + "((char *)&%s, 0, 0, 0, 0, 0, 0, 0);"; {
	case site.Storage == cfg.Static && site.Contents == cfg.Unknown && !namesStream(site.Name):
		fmt.Fprintf(&h.after, "__attribute__((weak, aligned(16))) char %s_bytes[%d] BICORN_SYMBOL(%s);\n", name, site.Size, site.Name)
		if isRead {
			fmt.Fprintf(&h.after, "__attribute__((constructor)) static void %s_start(void) { "+call+" }\n", name, name+"_bytes")
		}
	case !isRead, site.Storage == cfg.Foreign:
	case site.Named && h.insertAfterDeclaration(site.Pos, site.Name, " "+fmt.Sprintf(call, site.Name)):
		fmt.Fprintf(&h.before, "static void %s(%s);\n", name, wordParameters)
	default:
		h.caveat("the run reads %s of line %d uninitialised, in a way that the harness cannot fix", site.Name, site.Pos.Line)
	}
}

// foreignAt returns the object that an argument of the entry or an extern pointer brings, given where that is declared.
func (h *harness) foreignAt(pos source.Pos) *cfg.Site {
	for _, site := range h.Objects {
		if site.Storage == cfg.Foreign && site.Pos == pos && !namesStream(strings.TrimPrefix(site.Name, "*")) {
			return site
		}
	}
	return nil
}

// newForeign returns an expression that makes such an object, with the contents that the run finds in it.
func (h *harness) newForeign(site *cfg.Site) string {
	fill := ""
	if h.variables[site] != nil {
		fill = fmt.Sprintf(" __bicorn_variable%d(object, 0, 0, 0, 0, 0, 0, 0);", site.ID)
	}
	return fmt.Sprintf("({ char *object = __bicorn_outside(__builtin_malloc(%d));%s (void *)object; })", site.Size, fill)
}

// insertAfterDeclaration inserts text after the declaration of name at pos, if that has no initialiser and ends on its line.
func (h *harness) insertAfterDeclaration(pos source.Pos, name, text string) bool {
	line := []rune(h.File.Line(pos.Line))
	start := min(max(pos.Column-1, 0), len(line))
	declarators, _, ends := strings.Cut(string(line[start:]), ";")
	if !ends || !strings.HasPrefix(declarators, name) || strings.ContainsAny(declarators, `{"'`) || strings.Contains(string(line[:start]), "for") {
		return false
	}
	h.insertions[pos.After(declarators+";")] += text
	return true
}
