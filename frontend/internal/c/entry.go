package c

import (
	"cmp"
	"context"
	"slices"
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

// start makes Main: the entry function itself, or a caller of it if it has others or a contract.
func (l *lowering) start(entry *syntax.Func, others map[*syntax.Func]bool) {
	root := entry
	calls := func(g *syntax.Func) bool { return (g == entry || others[g]) && l.summary(g).calls[entry] }
	if slices.ContainsFunc(l.unit.Funcs, calls) || hasContract(entry) || entry.Contract != nil {
		params := entry.Params
		if entry.Contract != nil {
			params = entry.Contract.Params
		}
		call := &syntax.Expr{Op: syntax.Call, Func: entry, Pos: entry.Pos, C: entry.C.Elem, Type: entry.Result, Traits: syntax.Effects}
		for _, p := range params {
			call.Args = append(call.Args, &syntax.Expr{Op: syntax.Name, Var: p, C: p.C, Type: p.Type, Pos: p.Pos, Token: p.Name})
		}
		body := &syntax.Stmt{Pos: entry.Pos, End: entry.Body.End, List: []*syntax.Stmt{{Kind: syntax.Evaluate, Pos: entry.Pos, Expr: call}}}
		if entry.Result.IsRecord() {
			call.Storage = &syntax.Var{Name: "the result", C: call.C, Type: call.Type, Pos: call.Pos, Used: true}
			body.Temporaries = []*syntax.Var{call.Storage}
		}
		root = &syntax.Func{Name: entry.Name + ".start", Pos: entry.Pos, Params: params, Body: body}
	}
	l.Main = l.NewProc(cmp.Or(root.Label, root.Name), root.Pos)
	f := l.enqueue(root, l.Main)
	for i, p := range root.Params {
		if p.Type.IsInteger() {
			f.argument(p, i == 0 && entry.Name == "main")
		}
	}
	if entry.Name != "main" && len(l.summary(entry).reads) > 0 {
		f.assumption("globals have their initial values when " + entry.Name + " starts")
	}
}
