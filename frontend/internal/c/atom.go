package c

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/property"
	"bicorn/internal/source"
	"bicorn/logic/ltl"
	"bicorn/logic/term"
)

// Each atom of a temporal formula is read as a function that follows the program. So it sees the macros, types and globals of the file.

const atomPrefix = "__bicorn_atom"

func atomOpening(i int) string { return fmt.Sprintf("int %s%d(void) { return !!(", atomPrefix, i) }

// parseWithAtoms reads f, and then the atoms of o.Formula, each on a line of its own.
func parseWithAtoms(ctx context.Context, f *source.File, o Options, plain *syntax.Unit) (*syntax.Unit, error) {
	spec := o.Formula
	for i, a := range spec.Atoms {
		if escapes(a.Text) {
			return nil, spec.Reject(a, 0, "this atom is not one expression")
		}
		o.Appendix += atomOpening(i) + strings.ReplaceAll(a.Text, "\n", " ") + "); }\n"
	}
	unit, err := syntax.Parse(ctx, f, o.Options)
	if bad, ok := errors.AsType[*source.Error](err); ok && bad.File == syntax.AppendixName {
		i := min(bad.Pos.Line, len(spec.Atoms)) - 1
		a, skipped := spec.Atoms[i], bad.Pos.Column-1-len(atomOpening(i))
		switch rest := []rune(a.Text); {
		case skipped >= utf8.RuneCountInString(a.Text):
			bad.Message = "this atom is not a whole expression"
		case skipped >= 0 && !bad.Syntax:
			bad.Message = cmp.Or(asLocal(plain, regexp.MustCompile(`^[\pL\pN_$]*`).FindString(string(rest[skipped:]))), bad.Message)
		}
		return nil, spec.Reject(a, skipped, bad.Message)
	}
	return unit, err
}

// asLocal says so if a name is that of a local and of no global, and else returns "".
func asLocal(unit *syntax.Unit, name string) (message string) {
	isNamed := func(v *syntax.Var) bool { return v.Name == name }
	if slices.ContainsFunc(unit.Globals, func(v *syntax.Var) bool { return isNamed(v) && v.Func == nil }) {
		return ""
	}
	for _, g := range unit.Funcs {
		inScope(g.Body, g.Params, func(s *syntax.Stmt, visible []*syntax.Var) {
			if message == "" && (slices.ContainsFunc(visible, isNamed) || s.Kind == syntax.Declare && isNamed(s.Var)) {
				message = ltl.NotGlobal(name, g.Name)
			}
		})
	}
	return message
}

// atoms returns the function of each atom.
func (l *lowering) atoms() (all []*syntax.Func) {
	for i := 0; l.Options.Formula != nil && i < len(l.Options.Formula.Atoms); i++ {
		all = append(all, l.unit.Func(atomPrefix+strconv.Itoa(i)))
	}
	return all
}

// lowerAtoms gives the program its Atoms. One that reads memory joins the queue of functions.
func (l *lowering) lowerAtoms() error {
	spec := l.Options.Formula
	for i, g := range l.atoms() {
		e := g.Body.List[0].Expr
		var refused *source.Error
		if e.Walk(func(part *syntax.Expr) { refused = cmp.Or(refused, part.Err) }); refused != nil {
			return spec.Reject(spec.Atoms[i], 0, refused.Message)
		}
		if acts(e) {
			return spec.Reject(spec.Atoms[i], 0, ltl.SideEffect)
		}
		var atom cfg.Atom
		var fault error
		if atom.Cond, fault = l.queue[0].claimed(e, false); fault != nil {
			atom.Proc = l.function(g).proc
			atom.Cond = term.AsBool(atom.Proc.Result.Term)
		}
		l.Atoms = append(l.Atoms, atom)
	}
	return nil
}

// shows reports whether some code may change an atom.
func (l *lowering) shows(a *accesses) bool {
	return slices.ContainsFunc(l.atoms(), func(g *syntax.Func) bool {
		return a.stores && g.Traits&syntax.Loads != 0 || slices.ContainsFunc(g.Reads, func(v *syntax.Var) bool { return a.writes[v] })
	})
}

// reorders reports whether a, by going before b, can change the states that a temporal formula sees.
func (l *lowering) reorders(a, b *accesses) bool {
	return l.asks(property.Temporal) && (a.halts && b.loops || l.shows(b) && (a.halts || a.loops || l.shows(a)))
}

// endsIfFalse reports whether a false condition makes g end a run that still counts for the property.
func (l *lowering) endsIfFalse(g *syntax.Func) bool {
	return aborts(g) && (l.tracks(cfg.NoLeak) || l.tracks(cfg.NoneLost) || l.asks(property.Temporal) && libraryRole(g) != assumes)
}

// checkAtoms refuses an atom whose function does more than to load and compute.
func (l *lowering) checkAtoms() error {
	for i, atom := range l.Atoms {
		if atom.Proc == nil {
			continue
		}
		isBeyond := func(n *cfg.Node) bool {
			return slices.ContainsFunc(n.Out, func(e *cfg.Edge) bool {
				return e.Kind == cfg.Call || e.Kind == cfg.Havoc || e.Kind == cfg.Memory && e.Mem.Op != cfg.Load && !e.Mem.Op.IsQuery()
			})
		}
		isRefused := func(r remark) bool { return r.err != nil && r.node.Proc == atom.Proc }
		if slices.ContainsFunc(atom.Proc.Nodes, isBeyond) || slices.ContainsFunc(l.remarks, isRefused) {
			return l.Options.Formula.Reject(l.Options.Formula.Atoms[i], 0, "this atom does more than to read globals and compute; if it reads a volatile input, name a global that holds a copy")
		}
	}
	return nil
}
