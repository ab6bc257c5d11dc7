package ltl

import (
	"slices"

	"bicorn/logic/term"
)

// The tableau of Gerth, Peled, Vardi and Wolper (PSTV 1995), with acceptance on edges as in Couvreur (FM 1999).

// A tableau numbers formulas in normal form: they have only Now, And, Or, Until and Release, and no And or Or of two Nows.
type tableau struct {
	formulas []*Formula
	budget   int // of branches
}

// A branch is one way to meet some obligations: a condition on this letter, and obligations from the next on.
type branch struct {
	label     *term.Term
	next      []int
	postponed []int // the Untils in next whose right side this letter does not take on
	done      []int
}

var duals = map[Op]Op{And: Or, Or: And, Until: Release, Release: Until}

// normal returns the normal form of f, or of its negation. Equal ones are the same.
func (t *tableau) normal(f *Formula, holds bool) *Formula {
	switch f.Op {
	case Now:
		return t.intern(Formula{Cond: term.Ite(term.Truth(holds), f.Cond, term.Not(f.Cond))})
	case Not:
		return t.normal(f.Y, !holds)
	case Implies:
		return t.normal(&Formula{Op: Or, X: &Formula{Op: Not, Y: f.X}, Y: f.Y}, holds)
	case Always:
		return t.normal(&Formula{Op: Release, X: &Formula{Cond: term.False}, Y: f.Y}, holds)
	case Eventually:
		return t.normal(&Formula{Op: Until, X: &Formula{Cond: term.True}, Y: f.Y}, holds)
	}
	g := Formula{Op: f.Op, X: t.normal(f.X, holds), Y: t.normal(f.Y, holds)}
	if !holds {
		g.Op = duals[f.Op]
	}
	if g.X.Op == Now && g.Y.Op == Now && (g.Op == And || g.Op == Or) {
		g = Formula{Cond: g.Constantly()}
	}
	return t.intern(g)
}

func (t *tableau) intern(f Formula) *Formula {
	i := slices.IndexFunc(t.formulas, func(g *Formula) bool {
		return g.Op == f.Op && g.X == f.X && g.Y == f.Y && (f.Op != Now || term.Equal(g.Cond, f.Cond))
	})
	if i < 0 {
		f.Text = f.spelling()
		i, t.formulas = len(t.formulas), append(t.formulas, &f)
	}
	return t.formulas[i]
}

// expand returns the ways in which b can go on to meet the open obligations too. It stops short once the budget is spent.
func (t *tableau) expand(b branch, open ...*Formula) []branch {
	if t.budget--; t.budget < 0 || b.label == term.False {
		return nil
	}
	if len(open) == 0 {
		return []branch{b}
	}
	f, id := open[0], slices.Index(t.formulas, open[0])
	rest := func(b branch, more ...*Formula) []branch { return t.expand(b, append(more, open[1:]...)...) }
	if slices.Contains(b.done, id) {
		return rest(b)
	}
	b.done = append(slices.Clip(b.done), id)
	later := b
	later.next = append(slices.Clip(b.next), id)
	switch f.Op {
	case Now:
		b.label = term.And(b.label, f.Cond)
		return rest(b)
	case And:
		return rest(b, f.X, f.Y)
	case Or:
		return append(rest(b.unless(f.Y), f.X), rest(b.unless(f.X), f.Y)...)
	case Until:
		later.postponed = append(slices.Clip(b.postponed), id)
		return append(rest(b, f.Y), rest(later.unless(f.Y), f.X)...)
	}
	return append(rest(b, f.X, f.Y), rest(later.unless(f.X), f.Y)...)
}

// unless keeps b from the letters on which its alternative f is met at once. That spares the automaton a choice.
func (b branch) unless(f *Formula) branch {
	if f.Op == Now {
		b.label = term.And(b.label, term.Not(f.Cond))
	}
	return b
}

// essential returns some obligations in order, without those that the expansion of another always meets.
func (t *tableau) essential(ids []int) []int {
	var entails func(f, part *Formula) bool
	entails = func(f, part *Formula) bool {
		return f == part || (f.Op == Release || f.Op == And) && entails(f.Y, part) || f.Op == And && entails(f.X, part)
	}
	return slices.DeleteFunc(slices.Sorted(slices.Values(ids)), func(id int) bool {
		return slices.ContainsFunc(ids, func(other int) bool { return other != id && entails(t.formulas[other], t.formulas[id]) })
	})
}
