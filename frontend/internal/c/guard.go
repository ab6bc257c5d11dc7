package c

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

// definedText labels the edges that exclude undefined behaviour.
const definedText = "[defined]"

// checked stands for the kind of a guard that the report need not tell of: a check precedes it, or it only bounds an input.
const checked cfg.GuardKind = ""

// require says that the operation e is undefined unless ok holds.
func (f *function) require(kind cfg.GuardKind, e *syntax.Expr, ok *term.Term) {
	if ok != term.True {
		f.guards = append(f.guards, &cfg.Guard{Kind: kind, Pos: e.Pos, Text: e.Brief(), When: term.And(f.when...), Cond: ok})
	}
}

// bound says that the input just drawn satisfies ok.
func (f *function) bound(ok *term.Term) {
	if ok != term.True {
		f.guards = append(f.guards, &cfg.Guard{Kind: checked, When: term.True, Cond: ok})
	}
}

// allHold returns the condition that a run gets past the guards.
func allHold(guards ...*cfg.Guard) *term.Term {
	conds := make([]*term.Term, len(guards))
	for i, g := range guards {
		conds[i] = term.Implies(g.When, g.Cond)
	}
	return term.And(conds...)
}

// flush assumes the guards, in one edge.
func (f *function) flush() {
	if guards := f.guards; len(guards) > 0 {
		f.guards = nil
		f.step(&cfg.Edge{Kind: cfg.Assume, Implicit: true, Expr: f.enforce(f.node(), guards...), Text: definedText})
	}
}

// enforce records guards at n, and returns the condition of the edge that leaves n.
func (l *lowering) enforce(n *cfg.Node, guards ...*cfg.Guard) *term.Term {
	for _, g := range guards {
		if g.Node = n; g.Kind != checked && g.Cond != term.True {
			l.Guards, n.Guards = append(l.Guards, g), append(n.Guards, g)
		}
	}
	if l.variant == cfg.Lifted {
		guards = slices.DeleteFunc(guards, func(g *cfg.Guard) bool { return g.Kind != checked })
	}
	if l.variant == cfg.Unbounded {
		guards = slices.DeleteFunc(guards, func(g *cfg.Guard) bool { return g.Kind == cfg.NoOverflow })
	}
	return allHold(guards...)
}

// enforceDefined is enforce for one guard, which is a check instead if all undefined behaviour is.
func (l *lowering) enforceDefined(n *cfg.Node, g *cfg.Guard) *term.Term {
	if l.checks(cfg.Defined) {
		l.AddCheck(&cfg.Check{Kind: cfg.Defined, Node: n, Pos: g.Pos, Cond: g.Cond, Text: g.Breach()})
		g.Kind = checked
	}
	return l.enforce(n, g)
}

// assumeAt is enforce for one condition, which e gives rise to.
func (f *function) assumeAt(kind cfg.GuardKind, e *syntax.Expr, cond *term.Term, text string) *term.Term {
	f.flush()
	return f.enforce(f.node(), &cfg.Guard{Kind: kind, Pos: e.Pos, Text: text, When: term.True, Cond: cond})
}

// exposeGuards adds the checks that make the graph a variant.
func (l *lowering) exposeGuards() {
	for _, c := range l.Checks {
		if l.variant == cfg.Lifted {
			c.Cond = term.False
		}
	}
	for _, g := range l.Guards {
		broken, kept := g.Checks()
		g.Broken, g.Kept = l.AddCheck(broken), l.AddCheck(kept)
	}
}
