package explicit

import (
	"cmp"
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// A class is the parameters and variables that clauses copy into each other.
type class struct {
	parent    *class
	constants term.Set // with which they are equated
	isAsked   bool     // a query reads one
}

func (c *class) root() *class {
	for c.parent != nil {
		c = c.parent
	}
	return c
}

// rank returns for each parameter how soon it should be tracked, from 0, or -1 for never. What a query reads comes
// first, and then what is equated with the most constants, since that is likely to be control.
func rank(system *chc.System) map[*chc.Pred][]int {
	var all []*class
	newClass := func() *class {
		all = append(all, &class{})
		return all[len(all)-1]
	}
	params := map[*chc.Pred][]*class{}
	for _, p := range system.Preds {
		for range p.Params {
			params[p] = append(params[p], newClass())
		}
	}
	for _, c := range system.Clauses {
		link(c, params, newClass)
	}
	for _, c := range all {
		root := c.root()
		for _, constant := range c.constants.Terms {
			root.constants.Add(constant)
		}
		root.isAsked = root.isAsked || c.isAsked
	}
	var roots []*class
	for _, p := range system.Preds {
		for _, c := range params[p] {
			if c = c.root(); len(c.constants.Terms) > 0 && !slices.Contains(roots, c) {
				roots = append(roots, c)
			}
		}
	}
	weight := func(c *class) int {
		if c.isAsked {
			return len(all) + len(c.constants.Terms)
		}
		return len(c.constants.Terms)
	}
	slices.SortStableFunc(roots, func(a, b *class) int { return cmp.Compare(weight(b), weight(a)) })
	ranks := map[*chc.Pred][]int{}
	for p, classes := range params {
		for _, c := range classes {
			ranks[p] = append(ranks[p], slices.Index(roots, c.root()))
		}
	}
	return ranks
}

// link joins the classes of the variables that c equates or passes as arguments.
func link(c *chc.Clause, params map[*chc.Pred][]*class, newClass func() *class) {
	classes := map[*term.Term]*class{}
	for _, v := range c.Vars() {
		if classes[v] = newClass(); v.Sort == term.Bool {
			classes[v].constants.Add(term.True)
			classes[v].constants.Add(term.False)
		}
	}
	var equate func(a *class, t *term.Term, depth int)
	equate = func(a *class, t *term.Term, depth int) {
		switch {
		case t.IsConst():
			a.constants.Add(t)
		case t.Op == term.OpVar && classes[t].root() != a.root():
			classes[t].root().parent = a.root()
		case t.Op == term.OpIte && depth < maxChoices:
			equate(a, t.Args[1], depth+1)
			equate(a, t.Args[2], depth+1)
		}
	}
	for _, e := range term.Collect(func(t *term.Term) bool { return t.Op == term.OpEq }, c.Terms()...) {
		for i, side := range e.Args {
			if side.Op == term.OpVar {
				equate(classes[side], e.Args[1-i], 0)
			}
		}
	}
	atoms := c.Body
	if c.Head != nil {
		atoms = append(slices.Clip(atoms), *c.Head)
	} else {
		for _, v := range term.Vars(c.Constraint) {
			classes[v].isAsked = true
		}
	}
	for _, a := range atoms {
		for i, t := range a.Args {
			equate(params[a.Pred][i], t, 0)
		}
	}
}

// maxChoices bounds how deep link looks into conditionals, which may be shared.
const maxChoices = 8
