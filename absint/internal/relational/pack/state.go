// Package pack lifts a family of shapes to any number of variables. A state is a product
// of packs: disjoint sets of variables, each with a shape of its own.
//
// Packs are not fixed beforehand. They merge when a step relates them and fall apart when the
// relation is gone (G. Singh, M. Püschel and M. Vechev, POPL 2017), so a step costs
// what the packs that it touches cost. Where a merge would be too large, bounds stand in for the relation.
package pack

import (
	"slices"

	"bicorn/absint/internal/facts"
	"bicorn/absint/internal/relational/shape"
	"bicorn/logic/intset"
	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

const (
	maxWeight = 48  // of a product of shapes
	maxPacks  = 512 // of a state, which forgets those that have been untouched for longest
	maxBits   = 512 // of a number in a constraint
)

// A State is an immutable set of valuations of numbered variables. The nil State is
// empty; only Meet, Join, Widen and Leq accept it. A variable in no pack has any value.
type State struct {
	family *shape.Family
	packs  []*pack // oldest first
}

type pack struct {
	vars  []int // ascending, except in the result of product
	shape shape.Shape
	rows  []shape.Row
}

// Top returns the state of all valuations.
func Top(family shape.Family) *State { return &State{family: &family} }

// with returns s with the packs added in place of those removed.
func (s *State) with(removed, added []*pack) *State {
	packs := make([]*pack, 0, len(s.packs)+len(added))
	for _, p := range s.packs {
		if !slices.Contains(removed, p) {
			packs = append(packs, p)
		}
	}
	packs = append(packs, added...)
	return &State{s.family, packs[max(0, len(packs)-maxPacks):]}
}

func (p *pack) has(v int) bool { return slices.Contains(p.vars, v) }

func (p *pack) equal(q *pack) bool {
	return p == q || slices.Equal(p.vars, q.vars) && slices.EqualFunc(p.rows, q.rows, func(a, b shape.Row) bool {
		return a.Inequality == b.Inequality && a.Modulus.Eq(b.Modulus) && a.Vec.Equal(b.Vec)
	})
}

func packOf(packs []*pack, v int) *pack {
	for _, p := range slices.Backward(packs) {
		if p.has(v) {
			return p
		}
	}
	return nil
}

func (s *State) free(v int) *pack { return &pack{vars: []int{v}, shape: s.family.Top(1)} }

// Range returns the values of e.
func (s *State) Range(e linear.Expr) intset.Set {
	values := intset.Exactly(e.Const)
	seen := make([]*pack, 0, 8)
	for _, t := range e.Summands {
		p := packOf(s.packs, t.Var)
		if p == nil {
			values = facts.Add(values, intset.Congruent(num.Int{}, t.Coeff))
		} else if !slices.Contains(seen, p) {
			seen = append(seen, p)
			values = facts.Add(values, p.shape.Range(linear.Expr{Summands: e.Summands}.Dense(p.vars)))
		}
	}
	return values
}

// Entails reports whether s sees that c holds throughout.
func (s *State) Entails(c linear.Constraint) bool { return c.Always(s.Range(c.Expr)) }

// Constraints returns constraints whose conjunction is s, ordered by the packs' first variables.
func (s *State) Constraints() []linear.Constraint {
	var all []linear.Constraint
	for _, p := range slices.SortedFunc(slices.Values(s.packs), byFirstVar) {
		all = append(all, p.constraints()...)
	}
	return all
}

// Formula returns s over the integer terms that name gives its variables.
func (s *State) Formula(name func(v int) *term.Term) *term.Term {
	var parts []*term.Term
	for _, c := range s.Constraints() {
		parts = append(parts, c.Formula(name))
	}
	return term.And(parts...)
}

func byFirstVar(p, q *pack) int { return p.vars[0] - q.vars[0] }

func (p *pack) constraints() []linear.Constraint {
	cs := make([]linear.Constraint, len(p.rows))
	for i, r := range p.rows {
		cs[i] = linear.Constraint{Expr: linear.Sparse(r.Vec, p.vars), Test: r.Test}
	}
	return cs
}

// fold replaces the constant variables of e by their values, which keeps their packs apart.
func (s *State) fold(e linear.Expr) linear.Expr {
	folded := e
	for _, t := range e.Summands {
		if p := packOf(s.packs, t.Var); p != nil && len(p.vars) == 1 && len(p.rows) == 1 && p.rows[0].IsEquality() {
			if v := p.rows[0].Vec; v[1].Abs().Is(1) {
				folded = folded.Plus(t.Coeff.Mul(v[1]).Neg(), linear.Sparse(v, p.vars))
			}
		}
	}
	return folded
}

// fits reports whether the product of packs has at most size variables and a bearable weight.
func fits(packs []*pack, size int) bool {
	weight := 1
	for _, p := range packs {
		size -= len(p.vars)
		if weight *= p.shape.Weight(); size < 0 || weight > maxWeight && weight > p.shape.Weight() && p.shape.Weight() > 1 {
			return false
		}
	}
	return true
}

// product returns the packs, of which there is one at least, as one.
func product(packs []*pack) *pack {
	all := &pack{vars: slices.Clip(packs[0].vars), shape: packs[0].shape}
	for _, p := range packs[1:] {
		all.vars, all.shape = append(all.vars, p.vars...), all.shape.Product(p.shape)
	}
	return all
}

// onto returns the shape of p over vars, which are some of its own in any order.
func (p *pack) onto(vars []int) shape.Shape {
	if slices.Equal(vars, p.vars) {
		return p.shape
	}
	outs := make([]linear.Vec, len(vars))
	for i, v := range vars {
		outs[i] = linear.Unit(len(p.vars)+1, 1+slices.Index(p.vars, v))
	}
	return p.shape.Image(outs)
}

// factor splits a shape over vars into the packs that its constraints connect.
// It forgets a pack whose numbers have grown too long.
func factor(vars []int, points shape.Shape) []*pack {
	whole := &pack{vars, points, points.Rows()}
	class := make([]int, len(vars)+1) // by position in a row; 0 if unconstrained
	for i, r := range whole.rows {
		for j := 1; j < len(class); j++ {
			if old := class[j]; r.Vec[j].IsZero() {
				continue
			} else if old != 0 {
				relabel(class, old, i+1)
			}
			class[j] = i + 1
		}
	}
	var packs []*pack
	for j, c := range class {
		if c == 0 {
			continue
		}
		p := &pack{}
		for k := j; k < len(class); k++ {
			if class[k] == c {
				p.vars, class[k] = append(p.vars, vars[k-1]), 0
			}
		}
		if slices.Sort(p.vars); slices.Equal(p.vars, vars) {
			p = whole
		} else {
			p.shape = whole.onto(p.vars)
			p.rows = p.shape.Rows()
		}
		if !slices.ContainsFunc(p.rows, func(r shape.Row) bool { return r.Vec.BitLen() > maxBits }) {
			packs = append(packs, p)
		}
	}
	return packs
}

func relabel(class []int, from, to int) {
	for i, c := range class {
		if c == from {
			class[i] = to
		}
	}
}
