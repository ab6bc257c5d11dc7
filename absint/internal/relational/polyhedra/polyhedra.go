// Package polyhedra is the domain of conjunctions of linear inequalities (P. Cousot and
// N. Halbwachs, POPL 1978), each kept both as constraints and as generators.
//
// A conversion that grows too large is abandoned. A meet then skips the constraint at
// fault, and a join or an image bounds fixed directions instead.
package polyhedra

import (
	"slices"

	"bicorn/absint/internal/relational/shape"
	"bicorn/logic/intset"
	"bicorn/logic/linear"
	"bicorn/logic/num"
)

// Family returns the domain.
func Family() shape.Family {
	return shape.Family{Top: func(n int) shape.Shape { return top(n) }, Pack: 10}
}

// maxCoefficientBits bounds the slopes that a join or an image keeps. Repeated hulls make
// coefficients grow exponentially, in faces that no proof needs.
const maxCoefficientBits = 40

// spareFaces is how many faces a hull may have beyond a multiple of its dimension.
const spareFaces = 4

// A polyhedron is the slice at x0 = 1 of a cone within x0 >= 0. So a generating ray
// is a vertex if its first entry, the denominator, is positive. It has a vertex, both
// sides are minimal, and the constraints are canonical.
type polyhedron struct {
	n          int
	cons, gens side
}

func top(n int) *polyhedron {
	space := whole(n)
	origin := space.lines[:1:1]
	return &polyhedron{n, side{rays: origin}, side{space.lines[1:], origin}}
}

func isVertex(v linear.Vec) bool { return !v[0].IsZero() }

// isTrivial recognises the constraint x0 >= 0.
func isTrivial(v linear.Vec) bool { return v.Last() == 0 }

func (p *polyhedron) Meet(rows ...shape.Row) shape.Shape {
	if q := p.meet(rows); q != nil {
		return q
	}
	return nil
}

func (p *polyhedron) meet(rows []shape.Row) *polyhedron {
	var more side
	for _, r := range rows {
		if !r.Inequality && !r.IsEquality() {
			continue
		}
		// Over the integers, the constant of a constraint can be rounded to a multiple of its coefficients' divisor.
		v := r.Vec.Reduce(p.cons.lines)
		switch g := v[1:].GCD(); {
		case r.Inequality && !g.IsZero():
			more.rays = append(more.rays, v.Div(g))
		case r.Inequality && v[0].Sign() < 0, r.IsEquality() && !v[0].Rem(g).IsZero():
			return nil
		case !g.IsZero():
			more.lines = append(more.lines, v.Div(g))
		}
	}
	if more.lines == nil && more.rays == nil {
		return p
	}
	cons, gens, ok := refine(p.cons, p.gens, more)
	switch {
	case ok && slices.ContainsFunc(gens.rays, isVertex):
		return &polyhedron{p.n, cons.canonical(), gens}
	case ok:
		return nil
	}
	for i := 0; i < len(rows) && len(rows) > 1 && p != nil; i++ {
		p = p.meet(rows[i : i+1])
	}
	return p
}

// enclose returns a polyhedron around gens, which holds a vertex, with faces in the given directions and along the axes.
func enclose(n int, gens side, directions []shape.Row) *polyhedron {
	var rows []shape.Row
	for _, r := range directions {
		for _, v := range r.Inequalities() {
			if values := gens.bounds(v); values.HasLo && !isSteep(v) {
				rows = append(rows, shape.AtLeastZero(v.Shift(values.Lo.Neg())))
			}
		}
	}
	for i := range n {
		axis := linear.Unit(n+1, i+1)
		rows = append(rows, shape.Within(axis, gens.bounds(axis))...)
	}
	return orTop(n, rows)
}

// orTop returns the polyhedron of rows where the caller cannot report emptiness.
func orTop(n int, rows []shape.Row) *polyhedron {
	if p := top(n).meet(rows); p != nil {
		return p
	}
	return top(n)
}

func isSteep(v linear.Vec) bool { return v[1:].Primitive().BitLen() > maxCoefficientBits }

// tamed returns the polyhedron of the two sides without its steep faces and, if it has many, with only the simplest.
func tamed(n int, cons, gens side) *polyhedron {
	p := &polyhedron{n, cons.canonical(), side{linear.Echelon(gens.lines), gens.rays}}
	if len(p.cons.rays) <= 3*n+spareFaces && !slices.ContainsFunc(p.cons.rays, isSteep) {
		return p
	}
	rows := p.Rows()
	slices.SortStableFunc(rows[len(p.cons.lines):], func(a, b shape.Row) int { return complexity(a.Vec) - complexity(b.Vec) })
	return enclose(n, gens, rows[:min(len(rows), len(p.cons.lines)+n+spareFaces)])
}

// complexity is the number of bits in the coefficients of v.
func complexity(v linear.Vec) (bits int) {
	for _, c := range v[1:] {
		bits += c.BitLen()
	}
	return bits
}

func (p *polyhedron) Join(other shape.Shape) shape.Shape {
	q := other.(*polyhedron)
	if gens, cons, ok := refine(p.gens, p.cons, q.gens); ok {
		return tamed(p.n, cons, gens)
	}
	both := side{slices.Concat(p.gens.lines, q.gens.lines), slices.Concat(p.gens.rays, q.gens.rays)}
	return enclose(p.n, both, append(p.Rows(), q.Rows()...))
}

// Widen does not extrapolate while the dimension grows, which it cannot do for ever (R. Bagnara
// et al., SAS 2003). After that, which constraints are stable does not depend on how they are written.
func (p *polyhedron) Widen(next shape.Shape) shape.Shape {
	if len(next.(*polyhedron).cons.lines) < len(p.cons.lines) {
		return next
	}
	return orTop(p.n, shape.Stable(p, next))
}

func (p *polyhedron) Product(other shape.Shape) shape.Shape {
	q := other.(*polyhedron)
	left := func(v linear.Vec) linear.Vec { return v.Pad(0, q.n) }
	right := func(v linear.Vec) linear.Vec { return v.Pad(p.n, 0) }
	pc, pg, qc, qg := p.cons.each(left), p.gens.each(left), q.cons.each(right), q.gens.each(right)
	cons := side{append(pc.lines, qc.lines...), slices.DeleteFunc(append(pc.rays, qc.rays...), isTrivial)}
	if slices.ContainsFunc(p.cons.rays, isTrivial) && slices.ContainsFunc(q.cons.rays, isTrivial) {
		cons.rays = append(cons.rays, linear.Unit(p.n+q.n+1, 0)) // a facet of the product exactly if one of both
	}
	gens := side{append(pg.lines, qg.lines...), slices.DeleteFunc(slices.Concat(pg.rays, qg.rays), isVertex)}
	for _, u := range pg.rays {
		for _, v := range qg.rays {
			if isVertex(u) && isVertex(v) {
				pair := linear.Combine(v[0], u, u[0], v)
				pair[0] = u[0].Mul(v[0])
				gens.rays = append(gens.rays, pair.Primitive())
			}
		}
	}
	return &polyhedron{p.n + q.n, cons, gens}
}

func (p *polyhedron) Image(outs []linear.Vec) shape.Shape {
	n := len(outs)
	images := p.gens.each(func(v linear.Vec) linear.Vec { return v.Map(outs).Primitive() })
	if inverse := p.inverse(outs); inverse != nil {
		cons := p.cons.each(func(v linear.Vec) linear.Vec {
			image := make(linear.Vec, n+1)
			image[0] = v[0]
			for i, out := range outs {
				image[i+1] = v[inverse[i]]
				image[0] = image[0].Sub(image[i+1].Mul(out[0]))
			}
			return image
		})
		return &polyhedron{n, cons.canonical(), images}
	}
	if gens, cons, ok := refine(side{}, whole(n), images); ok {
		return tamed(n, cons, gens)
	}
	return enclose(n, images, nil)
}

// inverse returns the variable behind each of outs if they only permute and shift, which needs no conversion.
func (p *polyhedron) inverse(outs []linear.Vec) []int {
	if len(outs) != p.n {
		return nil
	}
	sources := make([]int, 0, p.n)
	for _, out := range outs {
		i := out.Last()
		if i == 0 || !out[i].Is(1) || out[:i].Last() != 0 || slices.Contains(sources, i) {
			return nil
		}
		sources = append(sources, i)
	}
	return sources
}

// bounds returns the integers that e can be among the generators s.
func (s side) bounds(e linear.Vec) intset.Set {
	if slices.ContainsFunc(s.lines, func(l linear.Vec) bool { return !e.Dot(l).IsZero() }) {
		return intset.Set{}
	}
	f, first := intset.Set{HasLo: true, HasHi: true}, true
	for _, r := range s.rays {
		value := e.Dot(r)
		if !isVertex(r) {
			f.HasLo, f.HasHi = f.HasLo && value.Sign() >= 0, f.HasHi && value.Sign() <= 0
			continue
		}
		lo, hi := value, value
		if !r[0].Is(1) {
			lo, hi = value.Neg().Div(r[0]).Neg(), value.Div(r[0])
		}
		if first {
			f.Lo, f.Hi, first = lo, hi, false
		}
		f.Lo, f.Hi = num.Min(f.Lo, lo), num.Max(f.Hi, hi)
	}
	return f
}

func (p *polyhedron) Range(e linear.Vec) intset.Set { return p.gens.bounds(e) }

func (p *polyhedron) Rows() []shape.Row {
	rows := make([]shape.Row, 0, len(p.cons.lines)+len(p.cons.rays))
	for _, v := range p.cons.lines {
		rows = append(rows, shape.Row{Vec: v})
	}
	for _, v := range p.cons.rays {
		if !isTrivial(v) {
			rows = append(rows, shape.AtLeastZero(v))
		}
	}
	return rows
}

// Weight is the number of vertices.
func (p *polyhedron) Weight() int {
	vertices := 0
	for _, r := range p.gens.rays {
		if isVertex(r) {
			vertices++
		}
	}
	return vertices
}
