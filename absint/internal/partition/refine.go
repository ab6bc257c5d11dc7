package partition

import (
	"cmp"
	"slices"

	"bicorn/absint/internal/domain"
	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// refine tracks the variables that rule out a path on which c fails. If there are no new ones, the path is a suspect.
func (r *Result) refine(c *cfg.Check, end *step) {
	var path []*step
	for s := (&step{end, &cfg.Edge{Kind: cfg.Assume, From: c.Node}, term.Not(c.Cond)}); s != nil; s = s.before {
		path = append(path, s)
	}
	slices.Reverse(path)
	for _, v := range r.culprits(path) {
		if r.roles[v.Index] == forgotten {
			r.roles[v.Index], r.refined = tracked, true
		}
	}
	for i := 0; !r.refined && i < len(path)-1; i++ {
		r.Suspects[c] = append(r.Suspects[c], path[i].edge)
	}
}

// culprits follows a path without forgetting. It returns the variables whose values end it, and that it carries past a meeting point.
func (r *Result) culprits(path []*step) (found []*term.Term) {
	var telling []*step                                  // those that changed the state
	s, unequal := r.start(), map[*term.Term]*term.Term{} // what an interval cannot say of a variable
	for _, next := range path {
		if meets(next.edge.From) {
			telling = append(telling, nil)
		}
		after, v := r.take(s, next), excludes(next.edge)
		if next.edge.Var != nil {
			delete(unequal, next.edge.Var.Term)
		} else if next.edge.Kind == cfg.Assume {
			for _, v := range term.Vars(next.cond) {
				if unequal[v] != nil && after != nil {
					after = r.Assume(after, unequal[v], domain.Alone{})
				}
			}
		}
		isOpen := v != nil && r.Assume(s, term.Not(next.edge.Expr), domain.Alone{}) != nil
		if isOpen {
			unequal[v] = term.And(cmp.Or(unequal[v], term.True), next.cond)
		}
		if after == nil || next.edge.Kind != cfg.Assume || isOpen || !r.Leq(s, after) {
			telling = append(telling, next)
		}
		if s = after; s == nil {
			break
		}
	}
	if s != nil {
		return nil
	}
	needed := term.Vars(telling[len(telling)-1].cond)
	isNeeded := func(v *term.Term) bool { return slices.Contains(needed, v) }
	for _, earlier := range slices.Backward(telling) {
		switch {
		case earlier == nil:
			found = term.Vars(slices.Concat(found, needed)...)
			continue
		case earlier.edge.Kind == cfg.Assume && slices.ContainsFunc(term.Vars(earlier.cond), isNeeded):
		case earlier.edge.Var != nil && isNeeded(earlier.edge.Var.Term):
			needed = slices.DeleteFunc(needed, func(v *term.Term) bool { return v == earlier.edge.Var.Term })
		default:
			continue
		}
		if earlier.cond != nil {
			needed = term.Vars(append(needed, earlier.cond)...)
		}
	}
	return found
}
