package houdini

import (
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// pruneBudget bounds the work of pruning, in units of oracle.spent.
const pruneBudget = 1000

// maxPrunedTable is the number of cells up to which it pays to prune a table with a cell for each value of a counter.
const maxPrunedTable = 32

// A pruner finds the facts that a finished proof needs. It works backwards from the queries:
// a fact is needed if it is in the unsatisfiable core of a query, or of a step into a needed fact.
type pruner struct {
	*attempt
	claims map[*cell][]*claim
}

// A claim is a fact of one cell, behind a switch.
type claim struct {
	fact, on *term.Term
	needed   bool
}

// pruned returns a model with only the facts that the proof needs, or the whole model if finding them takes too long.
func (a *attempt) pruned() chc.Model {
	p := &pruner{a, map[*cell][]*claim{}}
	for _, s := range a.spaces {
		for _, c := range s.cells {
			var facts term.Set
			for _, fact := range slices.Concat(s.known, term.Conjuncts(c.guard), c.facts()) {
				facts.Add(fact)
			}
			for _, fact := range facts.Terms {
				p.claims[c] = append(p.claims[c], &claim{fact: fact, on: term.NewVar("on", term.Bool)})
			}
		}
	}
	for _, t := range a.tasks {
		t.done = false
	}
	limit := a.spent + pruneBudget
	for t := p.next(backwards); t != nil; t = p.next(backwards) {
		if t.done = true; a.ctx.Err() != nil || a.spent > limit || !p.justify(t) {
			return a.model()
		}
	}
	m := chc.Model{}
	for pred, s := range a.spaces {
		m[pred] = p.definition(s)
	}
	return m
}

func (p *pruner) needed(c *cell) *term.Term {
	var facts []*term.Term
	for _, l := range p.claims[c] {
		if l.needed {
			facts = append(facts, l.fact)
		}
	}
	return term.And(facts...)
}

func (p *pruner) union(cells []*cell) *term.Term {
	var parts []*term.Term
	for _, c := range cells {
		parts = append(parts, p.needed(c))
	}
	return term.Or(parts...)
}

// definition returns the union of the cells, without those that need all that another needs.
// The facts that all of them have stand in front.
func (p *pruner) definition(s *space) *term.Term {
	if len(s.cells) == 0 {
		return term.False
	}
	var facts term.Set
	shared := func(fact *term.Term) *term.Term {
		i, _ := facts.Add(fact)
		return facts.Terms[i]
	}
	cubes := make([][]*term.Term, len(s.cells))
	for i, c := range s.cells {
		cubes[i] = term.Map(shared, term.Conjuncts(p.needed(c)))
	}
	slices.SortStableFunc(cubes, func(a, b []*term.Term) int { return len(a) - len(b) })
	common := cubes[0]
	for _, cube := range cubes {
		common = without(common, without(common, cube))
	}
	var cases []*term.Term
	for i, cube := range cubes {
		if !slices.ContainsFunc(cubes[:i], func(weaker []*term.Term) bool { return len(without(weaker, cube)) == 0 }) {
			cases = append(cases, term.And(without(cube, common)...))
		}
	}
	return term.And(term.And(common...), term.Or(cases...))
}

func without(a, b []*term.Term) []*term.Term {
	return slices.DeleteFunc(slices.Clone(a), func(t *term.Term) bool { return slices.Contains(b, t) })
}

// justify marks as needed enough facts of a task's sources to show the needed facts of its targets.
func (p *pruner) justify(t *task) bool {
	formula, owners := term.True, map[*term.Term]*cell{}
	if !t.clause.IsQuery() {
		formula = term.Not(t.clause.Head.Of(p.union(t.targets)))
	}
	var switches []*term.Term
	for _, b := range t.clause.Body {
		var cases []*term.Term
		for _, c := range p.sources(t, b) {
			parts := []*term.Term{p.needed(c)}
			for _, l := range p.claims[c] {
				if l.needed {
					continue
				}
				parts = append(parts, term.Implies(l.on, l.fact))
				if owners[l.on] == nil {
					owners[l.on], switches = c, append(switches, l.on)
				}
			}
			cases = append(cases, term.And(parts...))
		}
		formula = term.And(formula, b.Of(term.Or(cases...)))
	}
	if len(switches) == 0 || formula == term.False {
		return true
	}
	core, ok := p.core(query{t.clause, formula}, switches)
	for _, on := range core {
		p.need(owners[on], on)
	}
	return ok
}

func (p *pruner) need(c *cell, on *term.Term) {
	i := slices.IndexFunc(p.claims[c], func(l *claim) bool { return l.on == on })
	p.claims[c][i].needed = true
	for _, t := range p.tasks {
		if slices.Contains(t.targets, c) {
			t.done = false
		}
	}
}
