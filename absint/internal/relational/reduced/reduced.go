// Package reduced is the reduced product of a domain of inequalities with the affine
// domain: they exchange equalities, and congruences move bounds inward, so that an
// even x below 5000 is at most 4998.
package reduced

import (
	"bicorn/absint/internal/relational/affine"
	"bicorn/absint/internal/relational/shape"
	"bicorn/logic/intset"
	"bicorn/logic/linear"
)

// Family returns the product of convex and the affine domain.
func Family(convex shape.Family) shape.Family {
	lattices := affine.Family()
	return shape.Family{Pack: convex.Pack, Top: func(n int) shape.Shape { return pair{convex.Top(n), lattices.Top(n)} }}
}

// maxRounds bounds the exchanges after a meet.
const maxRounds = 3

type pair struct{ convex, lattice shape.Shape }

func (p pair) Meet(rows ...shape.Row) shape.Shape {
	if p.lattice = p.lattice.Meet(rows...); p.lattice == nil {
		return nil
	}
	for round := 0; round < maxRounds && len(rows) > 0; round++ {
		if p.convex = p.convex.Meet(rows...); p.convex == nil {
			return nil
		}
		faces := p.convex.Rows()
		if p.lattice = p.lattice.Meet(faces...); p.lattice == nil {
			return nil
		}
		rows = p.tightened(faces)
	}
	return p
}

// tightened returns the inequalities that can move inward to the next value that the lattice allows.
func (p pair) tightened(faces []shape.Row) []shape.Row {
	var moved []shape.Row
	for _, r := range faces {
		if !r.Inequality {
			continue
		}
		if lo := p.lattice.Range(r.Vec).Meet(r.Passing()).Lo; lo.Sign() > 0 {
			moved = append(moved, shape.AtLeastZero(r.Vec.Shift(lo.Neg())))
		}
	}
	return moved
}

func (p pair) Join(other shape.Shape) shape.Shape {
	q := other.(pair)
	return pair{p.convex.Join(q.convex), p.lattice.Join(q.lattice)}
}

func (p pair) Widen(next shape.Shape) shape.Shape {
	q := next.(pair)
	return pair{p.convex.Widen(q.convex), p.lattice.Widen(q.lattice)}
}

func (p pair) Product(other shape.Shape) shape.Shape {
	q := other.(pair)
	return pair{p.convex.Product(q.convex), p.lattice.Product(q.lattice)}
}

func (p pair) Image(outs []linear.Vec) shape.Shape {
	return pair{p.convex.Image(outs), p.lattice.Image(outs)}
}

func (p pair) Range(e linear.Vec) intset.Set { return p.convex.Range(e).Meet(p.lattice.Range(e)) }

func (p pair) Rows() []shape.Row {
	rows := p.convex.Rows()
	for _, r := range p.lattice.Rows() {
		if !r.Always(p.convex.Range(r.Vec)) {
			rows = append(rows, r)
		}
	}
	return rows
}

func (p pair) Weight() int { return p.convex.Weight() }
