package template

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/linear"
	"bicorn/logic/term"
)

// callee returns the activation that the call at p enters. A recursive call enters the one that it is in.
func (a *analysis) callee(f *activation, p *point) *activation {
	g, proc := f.callees[p.node], p.node.Call().Callee
	if g != nil {
		return g
	}
	for g = f; g != nil && g.proc != proc; {
		g = g.parent
	}
	if all := a.activations[proc.ID]; g == nil && len(all) == maxActivations {
		g = all[len(all)-1]
	}
	if g == nil {
		g = a.activate(proc, f)
	} else {
		a.point(g, proc.Entry).recurs, a.point(g, proc.Exit).recurs = true, true
	}
	f.callees[p.node], g.callers = g, append(g.callers, p)
	return g
}

// call enters the callee from some cells of p, and goes on from each with each cell of its exit.
func (a *analysis) call(f *activation, p *point, cells []*cell) {
	e, g := p.node.Call(), a.callee(f, p)
	inputs, olds := slices.Concat(e.Args, cfg.Terms(a.program.Inputs(g.proc)[len(e.Args):])), a.program.Olds(g.proc)
	type site struct {
		*state
		args []linear.Expr
	}
	var sites []site
	entry := a.point(g, g.proc.Entry)
	for _, c := range cells {
		at := site{state: c.start.clone()}
		for _, t := range inputs {
			at.args = append(at.args, a.step(p.node).value(at.state, t))
		}
		inside := at.clone()
		for i, v := range olds {
			inside.set(v.Term, at.args[i])
		}
		sites, entry.arrivals[0] = append(sites, at), append(entry.arrivals[0], inside)
	}
	if a.run(g); len(p.unfollowed) > 0 {
		return // the exit has changed, and all cells will go on from it
	}
	for _, at := range sites {
		var after []*state
		for _, exit := range a.point(g, g.proc.Exit).cells {
			if s := at.clone(); a.receive(s, e, at.args, exit) {
				after = append(after, s)
			}
		}
		if a.IsCut(e.To) {
			a.arrive(f, e, after)
		} else {
			a.follow(f, e.To, nil, a.thin(e.To, after))
		}
	}
}

// receive gives s the outputs of a call that has ended within a cell.
func (a *analysis) receive(s *state, call *cfg.Edge, args []linear.Expr, exit *cell) bool {
	own := slices.Clone(s.values)
	a.enter(s, exit)
	outputs := make([]linear.Expr, len(exit.vars))
	for i, v := range exit.vars {
		if outputs[i] = s.get(v.Term); i < len(args) && !s.equate(outputs[i].Minus(args[i])) {
			return false
		}
	}
	s.values = own
	for i, v := range exit.vars {
		if i >= len(args) && v.Proc == nil {
			s.set(v.Term, outputs[i])
		}
	}
	if call.Var != nil {
		s.set(call.Var.Term, outputs[slices.Index(exit.vars, call.Callee.Result)])
	}
	return true
}

// invariant says that the entry values are those of some activation, and that each whose they are has its state.
func (a *analysis) invariant(n *cfg.Node) *term.Term {
	all := a.activations[n.Proc.ID]
	if n.Proc == a.program.Main || len(all) == 1 && n == n.Proc.Entry {
		return a.formula(all[0].points[n])
	}
	var entries, parts []*term.Term
	for _, f := range all {
		entry := a.formula(f.points[n.Proc.Entry])
		if entries = append(entries, entry); len(all) == 1 {
			parts = append(parts, a.formula(f.points[n]))
		} else if n != n.Proc.Entry {
			parts = append(parts, term.Implies(entry, a.formula(f.points[n])))
		}
	}
	return term.And(term.Or(entries...), term.And(parts...))
}

// formula returns the union of the cells of p, with what they all say taken out.
func (a *analysis) formula(p *point) *term.Term {
	if p == nil {
		return term.False
	}
	var atoms term.Set
	counts, each := map[int]int{}, make([][]int, len(p.cells))
	for i, c := range p.cells {
		for _, t := range c.conjuncts(a.name) {
			if at, _ := atoms.Add(t); !slices.Contains(each[i], at) {
				counts[at]++
				each[i] = append(each[i], at)
			}
		}
	}
	pick := func(from []int, common bool) (picked []*term.Term) {
		for _, at := range from {
			if (counts[at] == len(each)) == common {
				picked = append(picked, atoms.Terms[at])
			}
		}
		return picked
	}
	var common, cases []*term.Term
	for _, own := range each {
		common, cases = pick(own, true), append(cases, term.And(pick(own, false)...))
	}
	return term.And(append(common, term.Or(cases...))...)
}
