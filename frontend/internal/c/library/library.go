// Package library defines functions of the C library in C, so that every engine sees what they do.
//
// To add one, define it in a file of models/, with its name and its opening brace on a line that starts in the first column.
// A file is parsed only when a program calls one of its functions. It may call those of other files, the
// primitives of the lowering (malloc, calloc, free, memcpy, memmove, memset), __VERIFIER_nondet_X
// and what models/model.h declares. Its arithmetic is not checked, so it must be defined for all arguments.
// A function __builtin_X falls back on the model of X.
package library

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"sync"

	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/project"
	"bicorn/internal/source"
)

//go:embed models
var models embed.FS

// A file is its unit on each target, by name. Units are only read.
type file map[string]func() *syntax.Unit

var index = sync.OnceValue(func() map[string]file {
	definition := regexp.MustCompile(`(?m)^(static )?\w[^(=;\n]*?(\w+)\(.*\) \{`)
	files := map[string]file{}
	names, _ := fs.Glob(models, "models/*.c") // the pattern is valid
	for _, name := range names {
		text, _ := models.ReadFile(name) // it has just been listed
		f := file{}
		for _, target := range ctype.Targets {
			f[target.Name] = parser(name, string(text), target.Name)
		}
		for _, match := range definition.FindAllStringSubmatch(string(text), -1) {
			if match[1] == "" {
				files[match[2]] = f
			}
		}
	}
	return files
})

func parser(name, text, target string) func() *syntax.Unit {
	return sync.OnceValue(func() *syntax.Unit {
		unit, err := syntax.Parse(context.Background(), &source.File{Name: name, Text: text}, syntax.Options{Flags: project.Flags{Target: target}, FS: models})
		if err != nil {
			panic(fmt.Sprintf("library: %v", err))
		}
		return unit
	})
}

// Find returns the model with a name, or nil.
func Find(name string, target *ctype.Target) *syntax.Func {
	if f := index()[name]; f != nil {
		return f[target.Name]().Func(name)
	}
	return nil
}

// LengthOf returns which argument of a function says how many elements it may access through the pointers before that, or else -1.
func LengthOf(name string) int {
	switch name {
	case "bzero", "explicit_bzero", "strnlen", "strndup", "qsort":
		return 1
	case "memcpy", "memmove", "mempcpy", "memset", "memcmp", "memchr", "memrchr", "bcopy", "bcmp", "bsearch",
		"strncpy", "stpncpy", "strncat", "strncmp", "strncasecmp", "wmemcpy", "wcsncpy":
		return 2
	}
	return -1
}
