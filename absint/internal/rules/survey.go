package rules

// This file chooses the guards and the widening's hints. It applies each rule to the state that says
// nothing: the constraints tested on the way are conditions of its body, and those left at the
// end are thresholds for its head (L. Lakhdar-Chaouch, B. Jeannet and A. Girault, ATVA 2011).

import (
	"context"
	"slices"

	"bicorn/absint/internal/relational"
	"bicorn/absint/internal/relational/cases"
	"bicorn/absint/internal/relational/pack"
	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

const (
	maxHints = 96 // of a predicate, and likewise its conditions
	maxFlags = 10 // Booleans by which a predicate is partitioned
	spreads  = 3  // how many rules a condition is carried across, at least
)

// constraints is a bounded set, oldest first.
type constraints struct {
	list []linear.Constraint
	seen map[string]bool
}

func (set *constraints) add(cs ...linear.Constraint) {
	for _, c := range cs {
		if len(set.list) == maxHints || len(c.Expr.Summands) == 0 {
			continue
		}
		if key := c.Key(); !set.seen[key] {
			if set.seen == nil {
				set.seen = map[string]bool{}
			}
			set.list, set.seen[key] = append(set.list, c), true
		}
	}
}

// A link says which parameters of one predicate a rule copies to which of another.
type link struct {
	from, to *predicate
	copies   map[int]linear.Expr
}

func (l link) carry(from, to *constraints) {
	for _, c := range from.list {
		if e, ok := c.Expr.Map(func(v int) (linear.Expr, bool) { e, ok := l.copies[v]; return e, ok }); ok {
			to.add(linear.Constraint{Expr: e, Test: c.Test})
		}
	}
}

type surveyor struct {
	conditions map[*predicate]*constraints
	links      []link
}

func (g *graph) survey(ctx context.Context, guards int) {
	s := surveyor{conditions: map[*predicate]*constraints{}}
	for _, p := range g.preds {
		s.conditions[p] = &constraints{}
	}
	// What a loop tests matters more than what follows it.
	isLoop := func(r *rule) bool {
		return r.head != nil && slices.ContainsFunc(r.body, func(p *predicate) bool { return p.component == r.head.component })
	}
	for _, loops := range []bool{true, false} {
		for _, r := range g.rules {
			if isLoop(r) == loops && ctx.Err() == nil {
				s.read(ctx, r)
			}
		}
		s.spread(ctx)
	}
	for _, p := range g.preds {
		p.choose(s.conditions[p].list, guards)
	}
}

func (s *surveyor) read(ctx context.Context, r *rule) {
	family, _ := relational.Family(relational.Phases)
	found, _ := cases.Split(r.problem, pack.Top(family), cases.Options{
		Branches: maxBranches, Spend: func() bool { return ctx.Err() == nil }, Trial: true,
		Tested: func(c linear.Constraint) {
			for i, p := range r.body {
				if e, ok := c.Expr.Map(r.parameter(i)); ok {
					s.conditions[p].add(linear.Constraint{Expr: e, Test: c.Test}.Normal())
				}
			}
		},
	})
	if r.head == nil || len(found) == 0 {
		return
	}
	for _, c := range found[:min(len(found), maxHints)] {
		for _, bound := range c.State.Image(c.Outputs).Constraints() {
			r.head.hints.add(bound.Inequalities()...)
		}
	}
	for i, p := range r.body {
		if p != r.head {
			s.link(p, r.head, found[0].Outputs, r.parameter(i))
		}
	}
}

// parameter maps the variables of body atom i to the parameters of its predicate.
func (r *rule) parameter(i int) func(v int) (linear.Expr, bool) {
	return func(v int) (linear.Expr, bool) {
		v -= r.offsets[i]
		return linear.Var(v), 0 <= v && v < len(r.body[i].Params)
	}
}

func (s *surveyor) link(body, head *predicate, outputs []linear.Expr, parameter func(int) (linear.Expr, bool)) {
	forward, backward := link{body, head, map[int]linear.Expr{}}, link{head, body, map[int]linear.Expr{}}
	for i, out := range outputs {
		if e, ok := out.Map(parameter); ok && len(e.Summands) == 1 && e.Summands[0].Coeff.Is(1) && e.Const.IsZero() {
			forward.copies[e.Summands[0].Var], backward.copies[i] = linear.Var(i), e
		}
	}
	s.links = append(s.links, forward, backward)
}

func (s *surveyor) spread(ctx context.Context) {
	for range spreads {
		for _, l := range s.links {
			if ctx.Err() == nil {
				l.carry(s.conditions[l.from], s.conditions[l.to])
				l.carry(&l.from.hints, &l.to.hints)
			}
		}
		slices.Reverse(s.links)
	}
}

// splitByFlags partitions p by its first Booleans.
func (p *predicate) splitByFlags() {
	for i, v := range p.Params {
		if v.Sort == term.Bool && len(p.guards) < maxFlags {
			p.guards = append(p.guards, cases.Guard{{Expr: linear.Var(i)}, {Expr: linear.Var(i).Shift(num.Of(-1))}})
		}
	}
}

// choose partitions p by its first conditions, and makes hints of them all.
func (p *predicate) choose(conditions []linear.Constraint, guards int) {
	var chosen constraints
	for _, c := range conditions {
		g := cases.GuardOf(c)
		if g == nil || slices.ContainsFunc(c.Expr.Summands, func(s linear.Summand) bool { return p.Params[s.Var].Sort == term.Bool }) {
			continue
		}
		p.hints.add(g.Hints()...)
		if count := len(chosen.list); count < guards && !g.IsOverflow() {
			if chosen.add(g[0]); len(chosen.list) > count {
				p.guards = append(p.guards, g)
			}
		}
	}
}
