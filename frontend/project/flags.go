package project

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Flags is what a compiler's command line says of the meaning of a unit. The zero value is gcc's default.
type Flags struct {
	// Target is one of the names of --target, or a processor that Bicorn does not know. It is empty if the command names none.
	Target string
	// Toolchain has the folders in which a cross compiler may keep the headers of its C library.
	Toolchain []string

	QuoteDirs, IncludeDirs, SystemDirs, AfterDirs []string // -iquote, -I, -isystem and -idirafter
	Includes                                      []string // -include and -imacros, as the command spells them
	Directory                                     string   // in which the compiler runs, and first looks for Includes
	Macros                                        []Macro  // in order
	Standard                                      string   // as after -std=

	UnsignedChar, ShortEnums Choice
	Wraps                    bool // signed arithmetic wraps
	Common                   bool // several units may define a variable without initialising it

	// LooseFloats is a flag that lets floating-point results differ from those of IEEE 754, or else empty.
	LooseFloats string

	// Refused has the flags that change the meaning of C in a way that Bicorn does not follow.
	Refused []string
}

// WithPaths returns f with each folder of the project's own headers renamed.
func (f Flags) WithPaths(rename func(string) string) Flags {
	for _, dirs := range []*[]string{&f.QuoteDirs, &f.IncludeDirs, &f.SystemDirs} {
		*dirs = slices.Clone(*dirs)
		for i, dir := range *dirs {
			(*dirs)[i] = rename(dir)
		}
	}
	return f
}

// A Macro is a -D or a -U.
type Macro struct {
	Text     string // NAME or NAME=VALUE
	Undefine bool
}

// A Choice overrides a default of the target, unless it is zero.
type Choice int8

// The choices.
const (
	No  Choice = -1
	Yes Choice = 1
)

// Or returns what c says, or else the default.
func (c Choice) Or(otherwise bool) bool { return c == Yes || c != No && otherwise }

// joinable are the options whose value is the rest of the word, or else the next word. A longer name comes before its prefix.
var joinable = []string{"-I", "-D", "-U", "-isystem", "-iquote", "-idirafter", "-include", "-imacros", "-isysroot", "-x", "-std=", "--std=", "--sysroot=", "--target="}

// separate are those whose value is always the next word.
var separate = []string{"--sysroot", "-target", "-include-pch", "-o", "-MF", "-MT", "-MQ", "-Xlinker", "-Xassembler", "-arch", "--param", "-mllvm"}

var refused = regexp.MustCompile(`^-(fpack-struct(=.*)?|fshort-wchar|funsigned-bitfields|fno-signed-bitfields|fsingle-precision-constant|fsso-struct=big-endian|` +
	`mbig-endian|mbe(8|32)|mx32|m16|mint8|mlarge|mms-bitfields|malign-double|mlong-double-(64|128)|m(long-)?double=64|mabi=(apcs-gnu|atpcs))$`)

var looseFloats = regexp.MustCompile(`^-(Ofast|f(fast|associative|reciprocal)-math|ffinite-math-only|funsafe-math-optimizations|fno-signed-zeros|mfpmath=387|mfma)$`)

// A command is the reading of a command line.
type command struct {
	Flags
	language string // after -x
	bits     string // after -m, or in -march=rv
}

// parseCommand reads the words of a command that runs in dir. Response files have been put in.
func parseCommand(dir string, words []string) *command {
	c := &command{Flags: Flags{Directory: dir}}
	words = slices.DeleteFunc(slices.Clone(words), func(w string) bool { return w == "-Xclang" || w == "-Xpreprocessor" })
	for len(words) > 1 && slices.Contains([]string{"ccache", "sccache", "distcc", "icecc"}, filepath.Base(words[0])) {
		words = words[1:]
	}
	c.compiler(words[0])
	for rest := words[1:]; len(rest) > 0; {
		name, value := rest[0], ""
		rest = rest[1:]
		if list, ok := strings.CutPrefix(name, "-Wp,"); ok {
			rest = append(strings.Split(list, ","), rest...)
			continue
		}
		takesNext := slices.Contains(separate, name)
		if i := slices.IndexFunc(joinable, func(option string) bool { return strings.HasPrefix(name, option) }); i >= 0 && !takesNext {
			name, value, takesNext = joinable[i], name[len(joinable[i]):], name == joinable[i]
		}
		if takesNext && len(rest) > 0 {
			value, rest = rest[0], rest[1:]
		}
		c.option(name, value)
	}
	c.Target = resized(c.Target, c.bits)
	return c
}

func (c *command) option(name, value string) {
	path := within(c.Directory, value)
	switch name {
	case "-I":
		c.IncludeDirs = append(c.IncludeDirs, path)
	case "-isystem":
		c.SystemDirs = append(c.SystemDirs, path)
	case "-iquote":
		c.QuoteDirs = append(c.QuoteDirs, path)
	case "-idirafter":
		c.AfterDirs = append(c.AfterDirs, path)
	case "-include", "-imacros":
		c.Includes = append(c.Includes, value)
	case "-D", "-U":
		c.Macros = append(c.Macros, Macro{value, name == "-U"})
	case "-pthread":
		c.Macros = append(c.Macros, Macro{Text: "_REENTRANT"})
	case "-ffreestanding":
		c.Macros = append(c.Macros, Macro{"__STDC_HOSTED__", true}, Macro{Text: "__STDC_HOSTED__=0"})
	case "-std=", "--std=":
		c.Standard = value
	case "-ansi":
		c.Standard = "c90"
	case "-x":
		c.language = value
	case "--sysroot", "--sysroot=", "-isysroot":
		c.Toolchain = []string{filepath.Join(path, "usr", "include"), filepath.Join(path, "include")}
	case "-target", "--target=":
		c.Target = processor(value)
	case "-m32", "-m64":
		c.bits = name[len("-m"):]
	default:
		c.toggle(name)
	}
}

// toggle follows an option without a value.
func (c *command) toggle(name string) {
	switch name {
	case "-fwrapv", "-fno-strict-overflow":
		c.Wraps = true
	case "-fno-wrapv", "-fstrict-overflow", "-ftrapv":
		c.Wraps = false
	case "-funsigned-char", "-fno-signed-char":
		c.UnsignedChar = Yes
	case "-fsigned-char", "-fno-unsigned-char":
		c.UnsignedChar = No
	case "-fshort-enums":
		c.ShortEnums = Yes
	case "-fno-short-enums":
		c.ShortEnums = No
	case "-fcommon", "-fno-common":
		c.Common = name == "-fcommon"
	}
	if width, ok := strings.CutPrefix(name, "-march=rv"); ok {
		c.bits = width[:min(len(width), len("32"))]
	} else if refused.MatchString(name) {
		c.Refused = append(c.Refused, name)
	} else if looseFloats.MatchString(name) {
		c.LooseFloats = name
	}
}

// within returns a path as it is meant in a folder.
func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
