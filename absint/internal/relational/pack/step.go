package pack

import (
	"slices"

	"bicorn/absint/internal/facts"
	"bicorn/absint/internal/relational/shape"
	"bicorn/logic/linear"
)

// Meet keeps the valuations that satisfy the constraints.
func (s *State) Meet(constraints ...linear.Constraint) *State {
	for _, c := range constraints {
		if s == nil {
			break
		}
		s = s.meet(c)
	}
	return s
}

func (s *State) meet(c linear.Constraint) *State {
	switch values := s.Range(c.Expr); {
	case c.Never(values):
		return nil
	case c.Always(values):
		return s
	default:
		// What is left may be a single value, which a domain without inequalities can keep too.
		if value, ok := values.Meet(c.Passing()).Constant(); ok {
			c = linear.Constraint{Expr: c.Expr.Shift(value.Neg())}
		}
	}
	c.Expr = s.fold(c.Expr)
	var packs []*pack
	for _, t := range c.Expr.Summands {
		if p := packOf(s.packs, t.Var); p == nil {
			packs = append(packs, s.free(t.Var))
		} else if !slices.Contains(packs, p) {
			packs = append(packs, p)
		}
	}
	if len(packs) == 0 {
		return s
	}
	if len(packs) > 1 && !fits(packs, 2*s.family.Pack) {
		return s.meetApart(c, packs)
	}
	all := product(packs)
	row := shape.Row{Vec: c.Expr.Dense(all.vars), Test: c.Test}
	points := all.shape.Meet(row)
	if points == nil {
		return nil
	}
	if len(packs) > 1 && c.IsEquality() && !c.Always(points.Range(row.Vec)) {
		// The shape cannot hold the equality, or has grown too large for it.
		return s.with(packs, factor(all.vars, points)).meetApart(c, packs)
	}
	return s.with(packs, factor(all.vars, points))
}

// meetApart constrains each pack by what c leaves to it, given the ranges of the others.
func (s *State) meetApart(c linear.Constraint, packs []*pack) *State {
	met := s
	for _, p := range packs[:min(len(packs), 2*s.family.Pack)] {
		part := linear.Sparse(c.Expr.Dense(p.vars), p.vars)
		for _, bound := range part.Within(facts.Add(c.Passing(), s.Range(part.Minus(c.Expr)))) {
			if met = met.Meet(bound); met == nil {
				return nil
			}
		}
	}
	return met
}

// A Def gives a variable a new value.
type Def struct {
	Var   int
	Value linear.Expr
}

// A group is packs together with the definitions that read them.
type group struct {
	packs []*pack
	defs  []Def
}

// Assign performs defs at once, and forgets the old values of the variables that drop selects.
func (s *State) Assign(defs []Def, drop func(v int) bool) *State {
	dies := func(v int) bool {
		return drop(v) || slices.ContainsFunc(defs, func(d Def) bool { return d.Var == v })
	}
	a := assignment{state: s, dies: dies}
	for _, p := range s.packs {
		if slices.ContainsFunc(p.vars, dies) {
			a.open(p)
		}
	}
	if len(a.groups) == 0 && len(defs) == 0 {
		return s
	}
	for _, d := range defs {
		a.define(Def{Var: d.Var, Value: s.fold(d.Value)})
	}
	var added []*pack
	for _, g := range a.groups {
		for chunk := range slices.Chunk(g.defs, 2*s.family.Pack) {
			added = append(added, image(g.packs, chunk)...)
		}
	}
	if after := s.with(a.opened, added).Meet(a.bounds...); after != nil {
		return after
	}
	return s.with(a.opened, added) // s had no integer point, so any state will do
}

// Image returns the state in which variable i has the value of outputs[i], and nothing else is known.
func (s *State) Image(outputs []linear.Expr) *State {
	defs := make([]Def, len(outputs))
	for i, e := range outputs {
		defs[i] = Def{Var: i, Value: e}
	}
	return s.Assign(defs, func(int) bool { return true })
}

// Forget lets the variables that drop selects have any values.
func (s *State) Forget(drop func(v int) bool) *State { return s.Assign(nil, drop) }

type assignment struct {
	state  *State
	dies   func(v int) bool
	opened []*pack
	groups []*group
	bounds []linear.Constraint // on the variables whose definitions relate nothing
}

// open starts a group for p, in which its surviving variables keep their values.
func (a *assignment) open(p *pack) *group {
	g := &group{packs: []*pack{p}}
	for _, v := range p.vars {
		if !a.dies(v) {
			g.defs = append(g.defs, Def{Var: v, Value: linear.Var(v)})
		}
	}
	a.opened, a.groups = append(a.opened, p), append(a.groups, g)
	return g
}

func (a *assignment) groupOf(v int) *group {
	for _, g := range a.groups {
		if packOf(g.packs, v) != nil {
			return g
		}
	}
	if p := packOf(a.state.packs, v); p != nil {
		return a.open(p)
	}
	return a.open(a.state.free(v))
}

// define merges the groups that d reads.
func (a *assignment) define(d Def) {
	var read []*group
	var merged group
	size := 2 * a.state.family.Pack
	for _, t := range d.Value.Summands[:min(len(d.Value.Summands), size+1)] {
		if g := a.groupOf(t.Var); !slices.Contains(read, g) {
			read = append(read, g)
			merged.packs, merged.defs = append(merged.packs, g.packs...), append(merged.defs, g.defs...)
		}
	}
	if len(read) == 0 || !fits(merged.packs, size) {
		a.bounds = append(a.bounds, linear.Var(d.Var).Within(a.state.Range(d.Value))...)
		return
	}
	merged.defs = append(merged.defs, d)
	a.groups = append(slices.DeleteFunc(a.groups, func(g *group) bool { return slices.Contains(read, g) }), &merged)
}

func image(packs []*pack, defs []Def) []*pack {
	slices.SortFunc(defs, func(a, b Def) int { return a.Var - b.Var })
	all := product(packs)
	vars, outs := make([]int, len(defs)), make([]linear.Vec, len(defs))
	renames := len(packs) == 1 && len(defs) == len(all.vars)
	for i, d := range defs {
		vars[i], outs[i] = d.Var, d.Value.Dense(all.vars)
		renames = renames && outs[i].Equal(linear.Unit(len(defs)+1, i+1))
	}
	switch {
	case !renames:
		return factor(vars, all.shape.Image(outs))
	case len(packs[0].rows) == 0:
		return nil
	case slices.Equal(vars, all.vars):
		return packs
	}
	return []*pack{{vars, all.shape, packs[0].rows}}
}

// Rename returns s with each variable v called name(v). No two may get the same name.
func (s *State) Rename(name func(v int) int) *State {
	renamed := &State{s.family, make([]*pack, len(s.packs))}
	for i, p := range s.packs {
		q := &pack{make([]int, len(p.vars)), p.shape, p.rows}
		for j, v := range p.vars {
			q.vars[j] = name(v)
		}
		if !slices.IsSorted(q.vars) {
			sorted := slices.Sorted(slices.Values(q.vars))
			points := q.onto(sorted)
			q = &pack{sorted, points, points.Rows()}
		}
		renamed.packs[i] = q
	}
	return renamed
}

// Intersect returns a state that contains the valuations in both s and t.
func (s *State) Intersect(t *State) *State {
	var apart []*pack
	var constraints []linear.Constraint
	for _, p := range t.packs {
		if !slices.ContainsFunc(p.vars, func(v int) bool { return packOf(s.packs, v) != nil }) {
			apart = append(apart, p)
		} else if !slices.Contains(s.packs, p) {
			constraints = append(constraints, p.constraints()...)
		}
	}
	return s.with(nil, apart).Meet(constraints...)
}
