package absint

import (
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/logic/term"
)

// A program with memory is analysed by way of its image. This file carries the result back to the source.

func (r *Result) hasImage() bool { return r.image.Program != r.Program }

func (r *Result) findCopies() {
	if !r.hasImage() {
		return
	}
	r.checks, r.nodes = r.image.Copies(), map[*cfg.Node][]*cfg.Node{}
	for _, n := range r.image.Program.Nodes {
		if source := r.image.Node(n); source != nil {
			r.nodes[source] = append(r.nodes[source], n)
		}
	}
}

func (r *Result) copiesOf(c *cfg.Check) []*cfg.Check {
	if r.hasImage() {
		return r.checks[c.ID]
	}
	return []*cfg.Check{c}
}

// agreed returns the verdict on which the copies of c agree, as far as they are reached.
func (r *Result) agreed(c *cfg.Check, decide func(*cfg.Check) verdict.Verdict) verdict.Verdict {
	all := verdict.Dead
	for _, copied := range r.copiesOf(c) {
		if v := decide(copied); all == verdict.Dead {
			all = v
		} else if v != verdict.Dead && v != all {
			return verdict.Unknown
		}
	}
	return all
}

// own returns those of the variables of the image that stand for a global, or for a local of the procedure of n.
func (r *Result) own(n *cfg.Node, vars []*cfg.Var) []*cfg.Var {
	return slices.DeleteFunc(slices.Clone(vars), func(v *cfg.Var) bool {
		source := r.image.Var(v)
		return source == nil || source.Proc != nil && source.Proc != n.Proc || source.IsObject || source.Object != nil
	})
}

// condition returns what holds at n of some variables. In an image they must be live, which tells the copies of a local apart.
func (r *Result) condition(n *cfg.Node, vars func(*cfg.Node) []*cfg.Var) *term.Term {
	if !r.hasImage() {
		return r.solution.Reachable(n, vars(n))
	}
	var cases []*term.Term
	for _, copied := range r.nodes[n] {
		kept := slices.DeleteFunc(r.own(n, vars(copied)), func(v *cfg.Var) bool {
			return !r.image.Program.IsLive(copied, v) || !r.Program.IsLive(n, r.image.Var(v))
		})
		toSource := term.Substituter(func(v *term.Term) *term.Term { return r.image.Var(r.image.Program.VarOf(v)).Term })
		cases = append(cases, toSource(r.solution.Reachable(copied, kept)))
	}
	return term.Or(cases...)
}

func (r *Result) describeNode(n *cfg.Node) string {
	s := r.solution
	if !r.hasImage() {
		return describe(s, s.Activations(n.Proc), n, s.Shown(n))
	}
	return r.describeCopies(n, func(*cfg.Var) bool { return true })
}

// describeCopies describes the state at the copies of n, for the live variables whose source is wanted.
func (r *Result) describeCopies(n *cfg.Node, wanted func(*cfg.Var) bool) string {
	s := r.solution
	var states []string
	for _, copied := range r.nodes[n] {
		shown := slices.DeleteFunc(r.own(n, r.image.Program.Live(copied)), func(v *cfg.Var) bool { return v.Hidden || !wanted(r.image.Var(v)) })
		states = append(states, describe(s, s.Activations(copied.Proc), copied, append(shown, r.cells(r.image.Program.Live(copied), wanted)...)))
	}
	return alternatives(states)
}

// cells returns those of vars that are wanted, and stand for a part of a variable in memory.
func (r *Result) cells(vars []*cfg.Var, wanted func(*cfg.Var) bool) []*cfg.Var {
	return slices.DeleteFunc(slices.Clone(vars), func(v *cfg.Var) bool { return !r.image.IsCell(v) || !wanted(v) })
}

// shownAt returns the variables of a check of the image, and the cells that its statement has just read.
func (r *Result) shownAt(c *cfg.Check) []*cfg.Var {
	if !r.hasImage() {
		return c.Vars
	}
	read := []*term.Term{c.Cond}
	for n := c.Node; len(n.In) == 1 && n.In[0].From.Pos.Line == c.Node.Pos.Line; n = n.In[0].From {
		read = append(read, n.In[0].Reads()...)
	}
	shown := slices.Clone(c.Vars)
	for _, t := range term.Vars(read...) {
		if v := r.image.Program.VarOf(t); r.image.IsCell(v) {
			shown = append(shown, v)
		}
	}
	return shown
}

// alternatives joins the descriptions of the copies of a point that are reached.
func alternatives(states []string) string {
	return strings.Join(slices.Compact(slices.DeleteFunc(states, func(s string) bool { return s == "" })), " || ")
}
