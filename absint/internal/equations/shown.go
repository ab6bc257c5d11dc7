package equations

import (
	"slices"

	"bicorn/frontend/cfg"
)

// maxShown is the number of variables in scope beyond which a state shows only the live ones.
const maxShown = 64

// Shown returns the variables that a description of the state at n lists: the locals in scope, and the globals
// that the procedure follows. In a very large scope they are only those that are still read.
func (s *System) Shown(n *cfg.Node) []*cfg.Var {
	p, f := s.Program, n.Proc
	var vars []*cfg.Var
	if len(f.Locals)+len(p.Globals) <= maxShown {
		vars = slices.Concat(f.Locals, p.Globals)
	} else {
		vars = slices.Clone(p.Live(n))
	}
	return slices.DeleteFunc(vars, func(v *cfg.Var) bool {
		if v.Proc == nil {
			return v.Hidden || f != p.Main && !p.IsLive(f.Entry, v) && !p.Modifies(f, v)
		}
		if d := v.Declared; d != nil && !slices.Contains(f.Params, v) {
			return n.Pos.Compare(d.Start) < 0 || n.Pos.Compare(d.End) > 0
		}
		return v.Hidden && (v != f.Result || n != f.Exit)
	})
}

// VarsOf returns the variables that a description of the value of x lists.
func (s *System) VarsOf(x Unknown) []*cfg.Var {
	a, n, g := s.Decode(x)
	switch {
	case g != nil:
		return []*cfg.Var{g}
	case n == nil:
		return slices.DeleteFunc(slices.Clone(s.Program.Inputs(a.Proc)), s.isShared)
	}
	return slices.DeleteFunc(s.Shown(n), s.isShared)
}
