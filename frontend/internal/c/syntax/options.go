package syntax

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/libc"
	"bicorn/frontend/project"
	"bicorn/internal/source"
)

// Options says how to preprocess a file and how wide its types are.
type Options struct {
	project.Flags        // its Target must be one of ctype.Targets, or empty
	NoFiles       bool   // #include reaches only the built-in headers
	FS            fs.FS  // as in cpp.Options
	Appendix      string // further declarations, which follow the file

	Others          []Source         // are linked with the file
	Build, Database bool             // as in frontend.Options
	Unread          []source.Unread  // the units that are already known to be unreadable
	Warnings        []source.Warning // about those that are left out
	Memo            *Memo

	linked bool // the file is one of the Others of a program
}

// Machine returns the target that the options name.
func (o Options) Machine() *ctype.Target {
	m := cmp.Or(ctype.Named(o.Target), ctype.AMD64)
	return m.With(o.UnsignedChar.Or(m.UnsignedChar), o.ShortEnums.Or(m.ShortEnums))
}

// AppendixName is the file in which the errors of Options.Appendix lie.
const AppendixName = "<appendix>"

// preprocessing returns how to preprocess f. With installed, the C library is not ours but the machine's.
// So it is too if the command names a folder that holds one.
func (o Options) preprocessing(f *source.File, m *ctype.Target, installed bool) cpp.Options {
	reading := cpp.Options{Linked: o.linked, FS: o.FS, NoFiles: o.NoFiles, QuoteDirs: o.QuoteDirs, BuiltIn: libc.Headers(), Compiler: libc.GCC{Target: m}}
	for _, dir := range slices.Concat(o.IncludeDirs, o.SystemDirs) {
		if !o.NoFiles && libc.HoldsLibrary(dir) {
			installed, reading.SystemDirs = true, append(reading.SystemDirs, dir)
		} else {
			reading.IncludeDirs = append(reading.IncludeDirs, dir)
		}
	}
	if !o.NoFiles {
		installed = installed || !m.Linux && slices.ContainsFunc(o.Toolchain, libc.HoldsLibrary)
		reading.SystemDirs = slices.Concat(reading.SystemDirs, o.Toolchain, libc.SystemDirs(m), o.AfterDirs)
	}
	if reading.OwnLibrary = !installed; installed {
		reading.BuiltIn = libc.Overlay()
	}
	prelude := libc.Prelude(m, o.isStrict() || filepath.Ext(f.Name) == ".i") + o.standardMacros()
	reading.Before = []*source.File{{Name: "<predefined>", Text: prelude}, {Name: "<command line>", Text: o.macros()}}
	if len(o.Includes) > 0 {
		reading.Forced = &source.File{Name: "<command line>", Text: o.forcedIncludes()}
	}
	if o.Appendix != "" {
		reading.After = []*source.File{{Name: AppendixName, Text: o.Appendix}}
	}
	return reading
}

// macros returns the directives that -D and -U stand for.
func (o Options) macros() string {
	var b strings.Builder
	for _, m := range o.Macros {
		switch name, value, valued := strings.Cut(strings.ReplaceAll(m.Text, "\n", " "), "="); {
		case m.Undefine:
			fmt.Fprintf(&b, "#undef %s\n", name)
		case valued:
			fmt.Fprintf(&b, "#define %s %s\n", name, value)
		default:
			fmt.Fprintf(&b, "#define %s 1\n", name)
		}
	}
	return b.String() + "\n"
}

// forcedIncludes returns the directives that -include stands for. The compiler's own folder is searched first.
func (o Options) forcedIncludes() string {
	var b strings.Builder
	for _, name := range o.Includes {
		operand, near := "<"+name+">", filepath.Join(o.Directory, name)
		if _, err := os.Stat(near); err == nil && !filepath.IsAbs(name) {
			operand = `"` + near + `"`
		}
		b.WriteString("#include " + strings.ReplaceAll(operand, "\n", " ") + "\n")
	}
	return b.String()
}

// isStrict reports whether the standard is ISO's, without gcc's words and macros.
func (o Options) isStrict() bool { return o.Standard != "" && !strings.HasPrefix(o.Standard, "gnu") }

// version returns __STDC_VERSION__, which is 0 in C90.
func (o Options) version() int {
	const c17 = 201710
	version, known := map[string]int{
		"89": 0, "90": 0, "1990": 0, "199409": 199409, "99": 199901, "9x": 199901, "1999": 199901, "11": 201112, "1x": 201112, "2011": 201112,
		"2x": 202000, "23": 202000, // as gcc 12, which lacks most of C23
	}[strings.NewReplacer("gnu", "", "iso9899:", "", "c", "").Replace(o.Standard)]
	if !known {
		return c17
	}
	return version
}

func (o Options) standardMacros() string {
	text := fmt.Sprintf("#define __STDC_VERSION__ %dL\n", o.version())
	if o.version() == 0 {
		text = "#undef __GNUC_STDC_INLINE__\n#define __GNUC_GNU_INLINE__ 1\n"
	}
	if o.isStrict() {
		text += "#define __STRICT_ANSI__ 1\n"
	}
	return text
}

// plainWords returns the keywords of the default dialect that are names in this one.
func (o Options) plainWords() (words []string) {
	const c99 = 199901
	if o.isStrict() {
		words = []string{"asm", "typeof"}
	}
	if o.version() < c99 {
		if words = append(words, "restrict"); o.isStrict() {
			words = append(words, "inline")
		}
	}
	return words
}
