package syntax

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bicorn/frontend/internal/c/ctype"
	"bicorn/internal/source"
)

// Linking makes one unit of several. Of the declarations of a name with external linkage the strongest stands for all,
// and each expression is made to point to it. What is static keeps to its unit.

// A strength orders the declarations of a name.
type strength uint8

const (
	ofLibrary  strength = iota // a header of the C library declares it, and nothing uses it
	implied                    // it is called without a declaration
	incomplete                 // it is declared without its parameters or its length
	declared
	inlineOnly // C11 6.7.4: each unit may have such a definition of its own
	inlineAndExternal
	weakly
	tentative // by -fcommon
	strongly
)

// A declaration is what one unit says of a function or else a variable.
type declaration struct {
	f        *Func
	v        *Var
	strength strength
}

func declarationOf(f *Func) declaration {
	d := declaration{f: f, strength: strongly}
	switch {
	case f.same != nil && f.weak:
		d.strength = weakly
	case f.same != nil:
	case f.Body == nil && !f.named:
		d.strength = ofLibrary
	case !f.Declared:
		d.strength = implied
	case f.Body == nil && !f.C.Prototyped:
		d.strength = incomplete
	case f.Body == nil:
		d.strength = declared
	case f.inline && f.outOfLine:
		d.strength = inlineAndExternal
	case f.inline:
		d.strength = inlineOnly
	case f.weak:
		d.strength = weakly
	}
	return d
}

func (u *Unit) declarationOf(v *Var) declaration {
	d := declaration{v: v, strength: strongly}
	switch {
	case v.builtIn && v.Extern:
		d.strength = ofLibrary
	case v.Extern && !v.C.IsComplete():
		d.strength = incomplete
	case v.Extern:
		d.strength = declared
	case v.weak:
		d.strength = weakly
	case v.Init == nil && u.common:
		d.strength = tentative
	}
	return d
}

func (d declaration) parts() (name string, t *ctype.Type, pos source.Pos) {
	if d.f != nil {
		return d.f.Name, d.f.C, d.f.Pos
	}
	return d.v.Name, d.v.C, d.v.Pos
}

// externals returns what u says of the names with external linkage.
func (u *Unit) externals() (list []declaration) {
	for _, f := range u.Funcs {
		if !f.Internal {
			list = append(list, declarationOf(f))
		}
	}
	for _, v := range u.Globals {
		if v.Func == nil && !v.internal {
			list = append(list, u.declarationOf(v))
		}
	}
	return list
}

// link fills u with the given units.
func (u *Unit) link(units []*Unit, o Options) error {
	if o.Build {
		units = u.dropRivals(units, !o.Database)
	}
	if len(units) > 1 {
		if err := resolve(units, u.Includes[0], o.Build); err != nil {
			return err
		}
	}
	dropAliases(units)
	var undefined []*Func
	read := map[string]bool{u.Includes[0]: true}
	for _, unit := range units {
		u.Globals, u.Funcs, u.Warnings = append(u.Globals, unit.Globals...), append(u.Funcs, unit.defined...), append(u.Warnings, unit.Warnings...)
		undefined = append(undefined, slices.DeleteFunc(unit.Funcs, func(f *Func) bool { return f.Body != nil || !f.named })...)
		for _, name := range unit.Includes {
			if !read[name] {
				read[name], u.Includes = true, append(u.Includes, name)
			}
		}
	}
	// The defined functions come first, in the order of their definitions.
	u.defined, u.Funcs = u.Funcs, slices.Concat(u.Funcs, undefined)
	u.label(len(units) > 1)
	return nil
}

// resolve leaves in the units only the strongest declaration of each name.
func resolve(units []*Unit, own string, ofBuild bool) error {
	strongest := map[string]declaration{}
	for _, unit := range units {
		for _, d := range unit.externals() {
			name, _, _ := d.parts()
			if old, ok := strongest[name]; !ok || d.strength > old.strength {
				strongest[name] = d
			}
		}
	}
	for _, unit := range units {
		funcs, vars := map[*Func]*Func{}, map[*Var]*Var{}
		for _, d := range unit.externals() {
			name, _, _ := d.parts()
			best := strongest[name]
			if d == best || d.strength == inlineOnly && best.strength == inlineOnly {
				continue
			}
			switch why := conflict(d, best, own); {
			case why != "" && d.strength == ofLibrary: // the program has that name for a thing of its own
			case why != "":
				_, _, pos := d.parts()
				if ofBuild {
					why += "; if they belong to two programs, leave one out with --exclude"
				}
				return (&source.File{Name: own}).Rejectf(pos, "%s", why)
			case d.f != nil:
				funcs[d.f] = best.f
				best.f.Optional, best.f.Standard = best.f.Optional && d.f.Optional, best.f.Standard || d.f.Standard
				best.f.Contract = cmp.Or(best.f.Contract, d.f.Contract)
			default:
				vars[d.v], best.v.Optional = best.v, best.v.Optional && d.v.Optional
			}
		}
		unit.redirect(funcs, vars)
	}
	return nil
}

// conflict says why d cannot give way to best, or returns "".
func conflict(d, best declaration, own string) string {
	name, t, pos := d.parts()
	_, other, at := best.parts()
	place := at.From(own)
	if place == pos.From(own) { // in one header
		place = fmt.Sprintf("%s, which %s includes as well as %s", place, at.UnitOr(own), pos.UnitOr(own))
	}
	switch {
	case d.strength == strongly:
		return fmt.Sprintf("%s is defined twice: here and at %s", name, place)
	case d.strength == implied && best.f != nil && (best.f.Body == nil || other.Elem.Kind == ctype.Void || best.f.Result == d.f.Result):
		return ""
	case ctype.Linkable(t, other) && (d.v == nil || d.v.Type == best.v.Type && d.v.PerThread == best.v.PerThread):
		return ""
	case d.strength == implied:
		return fmt.Sprintf("%s has two types: it is called without a declaration here, and is %s at %s", name, other, place)
	case t.String() == other.String():
		return fmt.Sprintf("%s has two types: %s is laid out in one way here, and in another at %s", name, t, place)
	}
	return fmt.Sprintf("%s has two types: %s here, and %s at %s", name, t, other, place)
}

// redirect replaces functions and variables of u by those of other units.
func (u *Unit) redirect(funcs map[*Func]*Func, vars map[*Var]*Var) {
	isGone := func(f *Func) bool { return funcs[f] != nil }
	u.Funcs, u.defined = slices.DeleteFunc(u.Funcs, isGone), slices.DeleteFunc(u.defined, isGone)
	u.Globals = slices.DeleteFunc(u.Globals, func(v *Var) bool { return vars[v] != nil })
	visit := func(e *Expr) {
		for ; e != nil && (e.Var != nil || e.Func != nil); e = e.Target {
			if v := vars[e.Var]; v != nil {
				if e.Var = v; e.Op == Name && e.C.Kind == ctype.Array && !e.C.IsComplete() {
					e.C = ctype.ArrayOf(e.C.Elem, v.C.Len)
				}
			} else if f := funcs[e.Func]; f != nil {
				e.Func = f
			}
		}
	}
	for _, v := range u.Globals {
		v.Init.Walk(visit)
	}
	for _, f := range u.defined {
		f.Body.Walk(visit)
	}
}

// label gives each function and each variable of file scope a name of its own. A static one that needs it gets that of its unit in front.
func (u *Unit) label(linked bool) {
	taken := map[string]bool{}
	unique := func(name string, pos source.Pos) string {
		if linked && taken[name] {
			unit := filepath.Base(pos.UnitOr(u.Includes[0]))
			name = strings.TrimSuffix(unit, filepath.Ext(unit)) + "." + name
		}
		for n, stem := 2, name; linked && taken[name]; n++ {
			name = fmt.Sprint(stem, ".", n)
		}
		taken[name] = true
		return name
	}
	u.byLabel = map[string]*Func{}
	for _, internal := range []bool{false, true} {
		for _, f := range u.Funcs {
			if f.Internal == internal {
				f.Label, f.unit = unique(f.Name, f.Pos), u
				u.byLabel[f.Label] = cmp.Or(u.byLabel[f.Label], f)
			}
		}
		for _, v := range u.Globals {
			if v.Func == nil && v.internal == internal && !v.builtIn {
				v.Name = unique(v.Name, v.Pos)
			}
		}
	}
}
