package quantified

import (
	"slices"

	"bicorn/logic/instances"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// The limits on the search. Each is for the first level, and grows with the level.
const (
	cubesPerPlace = 16
	maxCases      = 40 // that one preimage looks at
)

// goBack adds the cubes that lead to a query, as far as the level admits them.
func (s *search) goBack(level int) {
	work := s.deferred
	if s.deferred = nil; level == 1 {
		for _, e := range s.queries {
			work = append(work, s.preimage(nil, e, level)...)
		}
	}
	for len(work) > 0 && s.ctx.Err() == nil {
		// A cube with more indices is more general, and often makes the others needless.
		c := slices.MaxFunc(work, func(a, b *cube) int { return a.indices - b.indices })
		work = slices.DeleteFunc(work, func(d *cube) bool { return d == c })
		if !slices.Contains(c.at.cubes, c) {
			if c.doubt >= level || len(c.at.cubes) >= cubesPerPlace*level {
				s.deferred = append(s.deferred, c)
				continue
			}
			c.at.cubes = append(c.at.cubes, c)
		}
		for _, e := range c.at.into {
			if !c.followed[e] && len(c.lineage(e.from)) <= level {
				c.followed[e], work = true, append(work, s.preimage(c, e, level)...)
			}
		}
		if len(c.followed) < len(c.at.into) {
			s.deferred = append(s.deferred, c)
		}
	}
}

// preimage returns the new guesses about the states from which e leads into target, or into a failure if that is nil.
func (s *search) preimage(target *cube, e *edge, level int) (found []*cube) {
	if e.from == nil {
		return nil
	}
	formula, doubt := e.guard, 0
	if target != nil {
		formula, doubt = term.And(formula, term.Bind(e.to.pred.Params, e.next).Apply(target.formula())), target.doubt
	}
	assumed := []*term.Term{s.known.Def(e.from.pred), s.counters.Def(e.from.pred)}
	for _, a := range e.others {
		assumed = append(assumed, s.known.At(a))
	}
	for _, c := range target.lineage(e.from) {
		assumed = append(assumed, c.denial())
	}
	p := &splitter{search: s, edge: e, assumed: term.And(assumed...), budget: maxCases * level}
	for _, exact := range p.cases(formula) {
		for _, c := range exact.generalisations() {
			if c.parent, c.doubt = target, c.doubt+doubt; c.isNew() {
				found = append(found, c)
			}
		}
	}
	return found
}

// A splitter divides a preimage into cubes, and leaves out those that contradict what is assumed.
type splitter struct {
	*search
	*edge
	assumed *term.Term
	budget  int
}

func (p *splitter) cases(formula *term.Term) (cubes []*cube) {
	formula, _ = p.from.Eliminate(formula, p.from.params)
	if formula = p.from.Normal(term.Rewriter(readThrough)(formula)); p.budget == 0 {
		return nil
	}
	p.budget--
	if result, _ := p.solver.Solve(instances.Weaken(term.And(formula, p.assumed))); result == smt.Unsat {
		return nil
	}
	branches := p.branches(formula)
	for _, branch := range branches {
		cubes = append(cubes, p.cases(term.And(branch, formula))...)
	}
	if branches == nil {
		if c := p.from.cube(formula); c != nil {
			return []*cube{c}
		}
	}
	return cubes
}

// branches returns conditions that cover all states and each make the normal formula simpler, or nil if it is a cube.
func (p *splitter) branches(formula *term.Term) []*term.Term {
	either := func(c *term.Term) []*term.Term { return []*term.Term{c, term.Not(c)} }
	isLocal := func(v *term.Term) bool { return v.Op == term.OpVar && !p.from.params[v] && !isIndex(v) }
	if choices := term.Collect(func(t *term.Term) bool { return t.Op == term.OpIte || t.Sort == term.Bool && isLocal(t) }, formula); len(choices) > 0 {
		t := choices[0]
		if t.Op != term.OpIte {
			return either(t)
		}
		c := t.Args[0]
		if c.Op == term.OpEq && c.IsComparison() && mentions(c, isIndex) && !p.slope(term.Sub(c.Args[0], c.Args[1])).IsZero() {
			// An element lies behind the frontier or ahead of it, and those are different matters.
			return []*term.Term{c, term.Lt(c.Args[0], c.Args[1]), term.Gt(c.Args[0], c.Args[1])}
		}
		return either(c)
	}
	for _, l := range term.Conjuncts(formula) {
		if l.Op == term.OpOr && (mentions(l, isRead) || mentions(l, isLocal)) {
			return either(l.Args[0])
		}
	}
	return nil
}

// readThrough turns a read of a store, or of a choice between arrays, into a choice between elements.
func readThrough(t *term.Term) *term.Term {
	if !isRead(t) {
		return t
	}
	array, index := t.Args[0], t.Args[1]
	read := func(array *term.Term) *term.Term { return readThrough(term.Select(array, index)) }
	switch array.Op {
	case term.OpStore:
		return term.Ite(term.Eq(array.Args[1], index), array.Args[2], read(array.Args[0]))
	case term.OpIte:
		return term.Ite(array.Args[0], term.Select(array.Args[1], index), term.Select(array.Args[2], index))
	}
	return t
}
