package syntax

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"bicorn/internal/source"
)

// A Source is a further translation unit of a program.
type Source struct {
	*source.File
	Options
}

// A Memo keeps a program that has been read, for the calls of Parse that share it. They must all be for that program.
type Memo struct {
	mutex sync.Mutex
	unit  *Unit
}

// Parse reads a file, and links it with any o.Others. One of those that cannot be read is left out, and noted in Unread.
// An error is that of ctx, or a *source.Error with any further syntax errors behind it.
func Parse(ctx context.Context, f *source.File, o Options) (u *Unit, err error) {
	if o.Memo == nil || o.Appendix != "" {
		return parseProgram(ctx, f, o)
	}
	o.Memo.mutex.Lock()
	defer o.Memo.mutex.Unlock()
	if o.Memo.unit == nil {
		o.Memo.unit, err = parseProgram(ctx, f, o)
	}
	return o.Memo.unit, err
}

func parseProgram(ctx context.Context, f *source.File, o Options) (*Unit, error) {
	if o.Database && o.Appendix != "" {
		return nil, f.Rejectf(source.Pos{Line: 1, Column: 1}, "formulas and claims are read in the scope of one file; name the one with main after --project")
	}
	var sources []Source
	if !o.Database {
		sources = []Source{{f, o}}
	}
	sources = append(sources, o.Others...)
	whole := &Unit{Target: o.Machine(), Unread: slices.Clone(o.Unread), Warnings: slices.Clone(o.Warnings), Includes: []string{f.Name}}
	units, err := whole.readAll(ctx, f, sources)
	if err == nil && len(units) == 0 {
		err = cmp.Or(whole.Failure(), f.Rejectf(source.Pos{Line: 1, Column: 1}, "the database has no unit in C"))
	}
	if err == nil {
		err = whole.link(units, o)
	}
	if err == nil {
		err = whole.annotate()
	}
	if err != nil {
		return nil, err
	}
	whole.Globals = slices.DeleteFunc(whole.Globals, func(v *Var) bool { return v.builtIn && !v.Used && !v.Written })
	return whole, nil
}

// readAll returns the units that parse, and notes the others in u. The program's own file must.
func (u *Unit) readAll(ctx context.Context, own *source.File, sources []Source) (units []*Unit, err error) {
	parsers, errs := make([]*parser, len(sources)), make([]error, len(sources))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, s := range sources {
		group.Go(func() error {
			s.linked = s.File != own
			parsers[i], errs[i] = read(ctx, s.File, s.Options)
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, s := range sources {
		fault, _ := errors.AsType[*source.Error](errs[i])
		switch {
		case errs[i] != nil && (s.File == own || fault == nil):
			return nil, errs[i]
		case fault != nil:
			u.Unread, u.Includes = append(u.Unread, source.Unread{Unit: s.Name, Fault: fault}), append(u.Includes, s.Name)
		default:
			units = append(units, parsers[i].unit)
			if s.File == own {
				u.Preamble = s.macros() + parsers[i].suppliedBooleans() + "\n"
			}
		}
	}
	return units, nil
}

// Failure returns the faults of the units that were not read as one error, or nil if there are none.
func (u *Unit) Failure() (err error) {
	var next *source.Error
	for _, unread := range slices.Backward(u.Unread) {
		fault := *unread.Fault
		fault.Next = next
		next, err = &fault, &fault
	}
	return err
}

// dropRivals leaves out the units whose main is that of another program of the build. If the first unit is chosen, its main stays.
func (u *Unit) dropRivals(units []*Unit, firstIsChosen bool) []*Unit {
	mainOf := func(unit *Unit) *Func {
		i := slices.IndexFunc(unit.Funcs, func(f *Func) bool { return f.Name == "main" && f.Body != nil })
		if i < 0 {
			return nil
		}
		return unit.Funcs[i]
	}
	rivals := slices.DeleteFunc(slices.Clone(units), func(unit *Unit) bool { return mainOf(unit) == nil })
	if len(rivals) < 2 {
		return units
	}
	if firstIsChosen && rivals[0] == units[0] {
		rivals = rivals[1:]
	}
	for _, rival := range rivals {
		main := mainOf(rival)
		file, at := main.Pos.Shown(rival.Includes[0])
		u.Mains = append(u.Mains, main)
		u.Warnings = append(u.Warnings, source.Warning{
			Span: source.Span{File: file, Start: at, End: at}, Message: fmt.Sprintf("%s is left out: its main starts another program", rival.Includes[0]),
		})
	}
	return slices.DeleteFunc(units, func(unit *Unit) bool { return slices.Contains(rivals, unit) })
}
