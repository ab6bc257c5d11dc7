package c

import (
	"cmp"
	"context"
	"strings"

	"bicorn/frontend/internal/c/syntax"
	"bicorn/internal/source"
)

// Entries returns the functions of a program that code outside it can call, but for those that stand for a check or an assumption.
func Entries(ctx context.Context, f *source.File, o Options) (names []string, err error) {
	f = f.EndingLinesAtCR()
	unit, err := syntax.Parse(ctx, f, o.Options)
	if err != nil {
		return nil, err
	}
	l := newLowering(f, unit, o)
	for _, g := range unit.Funcs {
		if g.Body != nil && !g.Internal && g.Label == g.Name && l.role(g) == defined && !libraryRole(g).isCheck() {
			names = append(names, g.Name)
		}
	}
	if names == nil {
		return nil, cmp.Or(unit.Failure(), f.Rejectf(top, "no function with external linkage is defined; --entry names a static one"))
	}
	return names, nil
}

var top = source.Pos{Line: 1, Column: 1}

// findEntry returns the function at which runs start.
func findEntry(f *source.File, unit *syntax.Unit, name string) (*syntax.Func, error) {
	if entry := unit.Func(name); entry != nil && entry.Body != nil {
		return entry, nil
	}
	if name == "main" && len(unit.Mains) > 0 {
		var places []string
		for _, main := range unit.Mains {
			places = append(places, main.Pos.From(f.Name))
		}
		return nil, f.Rejectf(unit.Mains[0].Pos, "the build has %d programs, with a main at %s; choose one by naming its file after the database, as in --project FILE %s",
			len(places), strings.Join(places, " and at "), unit.Mains[0].Pos.UnitOr(f.Name))
	}
	missing := &source.Error{File: f.Name, Pos: top, Message: "the function " + name + " is not defined; --entry names the one to start at"}
	if name == "main" {
		missing.Message += ", and --all-entries takes every external function"
	}
	if len(unit.Unread) == 0 {
		return nil, missing
	}
	err := unit.Failure()
	faults := source.Faults(err)
	missing.Message = strings.Replace(missing.Message, ";", " in the units that could be read;", 1)
	faults[len(faults)-1].Next = missing
	return nil, err
}
