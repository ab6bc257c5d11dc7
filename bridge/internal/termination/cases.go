package termination

import (
	"context"

	"bicorn/bridge/internal/termination/ranking"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/implicant"
	"bicorn/logic/lemma"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

const (
	maxEdges  = 160 // of one partition
	leastWrap = 256 // a smaller modulus is taken for arithmetic, and not for the wrap-around of a machine integer
)

// A partition splits the states at each point of a cycle into cases, by the truth of some tests, and its
// steps into convex edges between those. A linear function for each case makes a piecewise ranking,
// as in control-flow refinement (Doménech, Gallagher and Genaim, 2019).
type partition struct {
	*search
	cycle *task
	known chc.Model // what the edges take for granted
	tests map[*chc.Pred][]*term.Term
	cases []*stateCase
	at    map[*chc.Pred][]*stateCase
	edges []*ranking.Edge
	// onlyAges gives a step one edge between two cases, which says only how the numbers of objects compare.
	onlyAges bool
}

// A stateCase is the states at a point that satisfy when.
type stateCase struct {
	ranking.Node
	point *chc.Pred
	when  *term.Term
}

func (s *search) newPartition(c *task, tests map[*chc.Pred][]*term.Term) *partition {
	return &partition{search: s, cycle: c, known: s.Known(), tests: tests, at: map[*chc.Pred][]*stateCase{}}
}

// caseOf returns the case of the state that env gives to args, which stand for the steering parameters.
func (p *partition) caseOf(point *chc.Pred, args []*term.Term, env term.Env) *stateCase {
	at := term.Bind(p.cycle.steering[point], args).Substituter()
	when := term.And(term.Map(func(test *term.Term) *term.Term {
		if env.Holds(at(test)) {
			return test
		}
		return opposite(test)
	}, p.tests[point])...)
	for _, old := range p.at[point] {
		if term.Equal(old.when, when) {
			return old
		}
	}
	c := &stateCase{ranking.Node{Vars: p.cycle.steering[point], Head: p.cycle.IsHead(point)}, point, when}
	p.cases, p.at[point] = append(p.cases, c), append(p.at[point], c)
	return c
}

// explore finds the cases that runs can reach, and all edges between them. It reports whether they are few enough.
func (p *partition) explore(ctx context.Context) bool {
	for _, point := range p.cycle.Points() {
		for _, rule := range p.Into(point) {
			if !p.cycle.has(rule) && !p.enumerate(ctx, rule, nil, term.True, maxEdges) {
				return false
			}
		}
	}
	for i := 0; i < len(p.cases); i++ {
		from := p.cases[i]
		for _, step := range p.From(from.point) {
			if p.cycle.has(step) && !p.enumerate(ctx, step, from, step.Body[0].Of(from.when), maxEdges-len(p.edges)) {
				return false
			}
		}
	}
	return true
}

// enumerate finds the cases to which a rule leads under a condition, and the edges too if it starts from a case.
// It reports whether it found them all within the limit.
func (p *partition) enumerate(ctx context.Context, rule *chc.Clause, from *stateCase, condition *term.Term, limit int) bool {
	point := rule.Head.Pred
	after := term.Copies(p.cycle.steering[point])
	at := term.Bind(p.cycle.steering[point], after).Substituter()
	formula := linearized(term.And(p.known.Premise(rule), condition, term.AllEq(after, p.cycle.steered(*rule.Head))))
	vars := term.Vars(append(after[:len(after):len(after)], formula)...)
	if p.onlyAges && from != nil {
		vars = term.Vars(append(vars, rule.Body[0].Args...)...)
	}
	var finder implicant.Finder
	p.solver.Push()
	defer p.solver.Pop()
	for p.solver.Assert(formula); ctx.Err() == nil; limit-- {
		if result := p.solver.Check(); result != smt.Sat || limit <= 0 {
			return result == smt.Unsat
		}
		env := p.solver.Values(vars...)
		to := p.caseOf(point, after, env)
		found := at(to.when)
		if from != nil {
			relation := term.And(formula, found)
			if p.onlyAges {
				relation = p.ages(ctx, rule, after, found)
			}
			cube := finder.Find(relation, env, func(*term.Term) bool { return false })
			p.edges = append(p.edges, ranking.NewEdge(&from.Node, &to.Node, p.cycle.steered(rule.Body[0]), after, cube))
			if !p.onlyAges {
				found = finder.Quotients.Apply(cube.Term())
			}
		}
		p.solver.Assert(term.Not(found))
	}
	return false
}

// linearized returns a linear consequence of formula in which wrapping around is a case of its own.
func linearized(formula *term.Term) *term.Term {
	var a lemma.Abstraction
	formula = a.Abstract(formula)
	return term.Rewriter(func(t *term.Term) *term.Term {
		if t.Op != term.OpMod || t.Args[1].Val.Less(num.Of(leastWrap)) {
			return t
		}
		value, size := t.Args[0], t.Args[1]
		for _, near := range []*term.Term{term.Add(value, size), term.Sub(value, size), value} {
			t = term.Ite(term.And(term.Le(term.Num(0), near), term.Lt(near, size)), near, t)
		}
		return t
	})(term.And(formula, a.Lemmas()))
}

func (p *partition) nodes() []*ranking.Node {
	nodes := make([]*ranking.Node, len(p.cases))
	for i, c := range p.cases {
		nodes[i] = &c.Node
	}
	return nodes
}

// reached returns the invariant that each state lies in one of the cases that explore found.
func (p *partition) reached() chc.Model {
	m := chc.Model{}
	for _, point := range p.cycle.Points() {
		var cases []*term.Term
		for _, c := range p.at[point] {
			cases = append(cases, c.when)
		}
		m[point] = term.Or(cases...)
	}
	return m
}

// ranking returns r as the kernel takes it, with a rank for each case.
func (p *partition) ranking(r ranking.Ranking) (ranks kernel.Ranking) {
	for _, c := range p.cases {
		rank := kernel.Rank{At: p.Node(c.point), When: c.when}
		for _, f := range r[&c.Node] {
			rank.Tuple = append(rank.Tuple, kernel.Function{Term: f.Term, Phase: f.Phase})
		}
		ranks = append(ranks, rank)
	}
	return ranks
}
