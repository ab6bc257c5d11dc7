// Package frontend gives a program its meaning. It lowers source text to the one
// control-flow graph that every engine reads, and runs that graph on concrete values.
//
// The graph is plain data, which package cfg defines.
package frontend

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c"
	"bicorn/frontend/internal/vimp"
	"bicorn/frontend/project"
	"bicorn/frontend/property"
	"bicorn/internal/source"
	"bicorn/logic/ltl"
)

// A File is decoded source text with a name.
type File = source.File

// An Error is a fault in source text, with its position.
type Error = source.Error

// Read decodes a file in UTF-8, or in UTF-16 with a byte-order mark.
func Read(name string, r io.Reader) (*File, error) { return source.Read(name, r) }

// The source languages.
const (
	VIMP = "vimp"
	C    = "c"
)

// Options says how to read a program. The zero value is the default.
type Options struct {
	// Language is VIMP or C. If it is empty, a file whose name ends in .c, .i or .h is C.
	Language string
	// Property says which checks to make: "unreach-call", "no-overflow", "termination", "no-data-race", "valid-memsafety"
	// or "valid-memcleanup", as in SV-COMP, or "no-ub". If it is empty or "assertions", every assertion is a check.
	Property string
	// Formula, if not nil, makes the property "ltl": that every run satisfies it.
	Formula *ltl.Spec
	// Probes asks for further checks. The Check of one that lies at no statement stays nil.
	Probes []*cfg.Probe
	// ChecksAssume lets a false check end a run of a VIMP program, as it always does in C.
	ChecksAssume bool

	// The other options apply to C.

	Entry         string // the function at which runs start, with arbitrary arguments; main if empty
	MathIntegers  bool   // integers are unbounded, and nothing wraps
	ILP32         bool   // long has 32 bits, not 64: the target is i386, unless another is named
	VolatileInput bool   // each read of a volatile object gives any value
	Target        string // one of [Targets]; if empty, that of Flags
	// Units are linked with the file. With Build they may belong to several programs, and those with another main are left out.
	// With Database the file is no C but their list.
	Units           []Unit
	Build, Database bool
	Memo            *Memo // may be nil
	// Flags is what the build says of the file.
	Flags       project.Flags
	IncludeDirs []string // are searched before the built-in headers
	Defines     []string // macros, as NAME or NAME=VALUE
	// Threads admits calls of the thread library. A graph that has them is only for [Run], [Trace],
	// [NewWorld], and the functions of absint and bridge that speak of threads.
	Threads bool
	// Partial admits what the graph cannot express, such as asm, as checks of the kind cfg.Unsupported.
	// It also admits a program of which some unit cannot be read.
	// A graph that has them is only for [Run], [Trace], [Harness], and Check and Verify of package bridge.
	Partial bool
	NoFiles bool // #include reaches only the built-in headers
	// FS holds the files that #include reaches, so that they need not be saved. If it is nil, they are those on the disk.
	// A path is cleaned and loses a leading slash before it is looked up: with absolute names, os.DirFS("/") is the disk.
	FS fs.FS
}

// LanguageOf returns the language in which Parse reads f.
func (o Options) LanguageOf(f *File) string {
	switch {
	case o.Language != "":
		return o.Language
	case slices.Contains([]string{".c", ".i", ".h"}, filepath.Ext(f.Name)):
		return C
	}
	return VIMP
}

// property returns o.Property as a graph spells it.
func (o Options) property() string {
	if o.Formula != nil {
		return property.Temporal
	}
	if o.Property == property.Assertions {
		return ""
	}
	return o.Property
}

func (o Options) forC() c.Options {
	return c.Options{
		Options: o.reading(), Math: o.MathIntegers, Property: o.property(), Entry: o.Entry, Probes: o.Probes, Formula: o.Formula,
		AllowThreads: o.Threads, Partial: o.Partial, VolatileInput: o.VolatileInput,
	}
}

// Parse returns the graph of a program. A fault in the program is an [*Error].
func Parse(f *File, o Options) (p *cfg.Program, err error) {
	return ParseContext(context.Background(), f, o)
}

// ParseContext is [Parse] that gives up reading C, with the error of ctx, once that is done.
func ParseContext(ctx context.Context, f *File, o Options) (p *cfg.Program, err error) {
	language := o.LanguageOf(f)
	switch {
	case o.Property == property.NoOverflow && (language == VIMP || o.MathIntegers):
		return nil, errors.New("unbounded integers cannot overflow: no-overflow is a property of C with machine integers")
	case o.Property == property.Temporal && o.Formula == nil:
		return nil, errors.New(`the property ltl needs a formula: give one with --ltl, or in a comment such as // ltl: G F "ready"`)
	case o.Property == property.NoUB && o.MathIntegers:
		return nil, errors.New("unbounded integers cannot overflow: no-ub is a property of C with machine integers")
	case language == VIMP && property.Named(o.Property).Pervasive:
		return nil, errors.New(o.Property + " is a property of C programs")
	case language == C:
		p, err = c.Lower(ctx, f, o.forC())
	case language != VIMP:
		return nil, fmt.Errorf("the language must be %s or %s, not %q", VIMP, C, language)
	case o.Entry != "" && o.Entry != "main":
		return nil, errors.New("a VIMP program starts at main: only C can have another entry")
	default:
		p, err = vimp.Lower(f, vimp.Options{Probes: o.Probes, Formula: o.Formula, ChecksAssume: o.ChecksAssume})
	}
	if err == nil {
		p.Language, p.Property, p.Formula = language, o.property(), o.Formula
	}
	return p, err
}

// WriteTree writes the syntax tree of a VIMP program to a writer that keeps its own errors, such as a bufio.Writer.
func WriteTree(w io.Writer, f *File) error {
	tree, err := vimp.Parse(f)
	if err == nil {
		tree.WriteTree(w)
	}
	return err
}
