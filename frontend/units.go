package frontend

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"bicorn/frontend/internal/c"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/project"
	"bicorn/internal/source"
)

// A Unit is a further translation unit of a C program.
type Unit struct {
	// Path is its name in reports. One with a Fault is left out, and the result is then never safe.
	// One in another Language is left out with a warning.
	project.Unit
	File *File // may be nil if it is left out
}

// A Memo spares the reading of a program to all but the first of the graphs that share it. They may differ in property and entry only.
type Memo = syntax.Memo

// Targets returns the names of the machines that C can be read for, the default first.
func Targets() (names []string) {
	for _, m := range ctype.Targets {
		names = append(names, m.Name)
	}
	return names
}

// DataModel returns that of one of the [Targets]: LP64, ILP32 or IP16.
func DataModel(target string) string { return ctype.Named(target).DataModel() }

// Entries returns the functions of a C program that have external linkage, for [Options.Entry].
func Entries(ctx context.Context, f *File, o Options) ([]string, error) {
	return c.Entries(ctx, f, o.forC())
}

// reading returns how to read the file and the units that are linked with it. All are for one target: that of o, or else the first one's.
func (o Options) reading() syntax.Options {
	own := o.withFlags(o.Flags)
	own.Build, own.Database, own.Memo = o.Build || o.Database, o.Database, o.Memo
	for _, u := range o.Units {
		other := o.withFlags(u.Flags)
		if other.Target = cmp.Or(other.Target, ctype.AMD64.Name); u.Language == project.C && u.Fault == nil && o.Database && own.Target == "" && ctype.Named(other.Target) != nil {
			own.Target = other.Target
		}
		top := source.Pos{Line: 1, Column: 1}
		switch target := own.Machine().Name; {
		case u.Language != project.C:
			own.Warnings = append(own.Warnings, source.Warning{
				Span: source.Span{File: u.Path, Start: top, End: top}, Message: "this unit is in " + u.Language + ", and is left out; what it defines has no body",
			})
		case u.Fault != nil:
			own.Unread = append(own.Unread, source.Unread{Unit: u.Path, Fault: u.Fault})
		case other.Target != target && ctype.Named(other.Target) != nil:
			why := fmt.Sprintf("this unit is compiled for %s, and the program for %s; leave it out with --exclude, or name one --target", other.Target, target)
			own.Unread = append(own.Unread, source.Unread{Unit: u.Path, Fault: &Error{File: u.Path, Pos: top, Message: why}})
		default:
			own.Others = append(own.Others, syntax.Source{File: u.File.EndingLinesAtCR(), Options: other})
		}
	}
	return own
}

// withFlags returns the options for a unit with the given flags. Folders of o are searched first, and its macros have the last word.
func (o Options) withFlags(flags project.Flags) syntax.Options {
	flags.IncludeDirs, flags.Macros = slices.Concat(o.IncludeDirs, flags.IncludeDirs), slices.Clone(flags.Macros)
	for _, text := range o.Defines {
		flags.Macros = append(flags.Macros, project.Macro{Text: text})
	}
	if m := ctype.Named(flags.Target); o.ILP32 && (m == nil || m.DataModel() != "ILP32") {
		flags.Target = ctype.I386.Name
	}
	flags.Target = cmp.Or(o.Target, flags.Target)
	return syntax.Options{Flags: flags, NoFiles: o.NoFiles, FS: o.FS}
}
