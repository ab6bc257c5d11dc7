// Package affine is the domain of linear equalities and congruences (M. Karr, Acta
// Informatica 1976; P. Granger, TAPSOFT 1991). Over the integers both describe one kind of
// set, a lattice: a point plus the integer combinations of a basis.
package affine

import (
	"slices"

	"bicorn/absint/internal/relational/shape"
	"bicorn/logic/intset"
	"bicorn/logic/linear"
	"bicorn/logic/num"
)

// Family returns the domain.
func Family() shape.Family {
	return shape.Family{Top: func(n int) shape.Shape { return top(n) }, Pack: 16}
}

// maxBits bounds the entries of a basis. Past it, a lattice forgets the variable at fault.
const maxBits = 256

// A lattice has its basis in Hermite normal form and its point reduced by it, so equal sets look alike.
// The pivot of a basis vector is its first variable. The point's first entry is 1, and that of a direction 0.
type lattice struct {
	point linear.Vec
	basis []linear.Vec
}

func top(n int) *lattice {
	l := &lattice{point: linear.Unit(n+1, 0)}
	for i := range n {
		l.basis = append(l.basis, linear.Unit(n+1, i+1))
	}
	return l
}

// span returns the lattice through point with the given directions, which it may overwrite.
func span(point linear.Vec, directions []linear.Vec) *lattice {
	l := &lattice{point: point}
	for col := 1; col < len(point); col++ {
		if slices.ContainsFunc(directions, func(d linear.Vec) bool { return d[col].BitLen() > maxBits }) {
			directions = append(directions, linear.Unit(len(point), col))
		}
		var pivot linear.Vec
		if pivot, directions = linear.Euclid(directions, func(d linear.Vec) num.Int { return d[col] }); pivot == nil {
			continue
		}
		for i, b := range l.basis {
			l.basis[i] = b.Plus(b[col].Div(pivot[col]).Neg(), pivot)
		}
		l.point = l.point.Plus(l.point[col].Div(pivot[col]).Neg(), pivot)
		l.basis = append(l.basis, pivot)
	}
	return l
}

func (l *lattice) Meet(rows ...shape.Row) shape.Shape {
	for _, r := range rows {
		switch values := l.Range(r.Vec); {
		case r.Never(values):
			return nil
		case !r.Inequality && !r.Always(values):
			l = l.solve(r)
		}
	}
	return l
}

// solve keeps the points that satisfy the equality or congruence r, which some but not all do.
func (l *lattice) solve(r shape.Row) *lattice {
	// Only pivot changes the value of r, by step each time.
	pivot, rest := linear.Euclid(slices.Clone(l.basis), r.Vec.Dot)
	step, missing := r.Vec.Dot(pivot), r.Vec.Dot(l.point).Neg()
	if r.IsEquality() {
		return span(l.point.Plus(missing.Quo(step), pivot), rest)
	}
	gcd, inverse := num.Bezout(step, r.Modulus)
	return span(l.point.Plus(inverse.Mul(missing.Quo(gcd)), pivot), append(rest, pivot.Scale(r.Modulus.Quo(gcd))))
}

func (l *lattice) Join(other shape.Shape) shape.Shape {
	m := other.(*lattice)
	return span(l.point, slices.Concat(l.basis, m.basis, []linear.Vec{m.point.Minus(l.point)}))
}

// Widen need not extrapolate: a larger lattice has a higher rank or at most half the determinant.
func (l *lattice) Widen(next shape.Shape) shape.Shape { return next }

func (l *lattice) Product(other shape.Shape) shape.Shape {
	m := other.(*lattice)
	product := &lattice{point: slices.Concat(l.point, m.point[1:])}
	for _, b := range l.basis {
		product.basis = append(product.basis, b.Pad(0, len(m.point)-1))
	}
	for _, b := range m.basis {
		product.basis = append(product.basis, b.Pad(len(l.point)-1, 0))
	}
	return product
}

func (l *lattice) Image(outs []linear.Vec) shape.Shape {
	directions := make([]linear.Vec, len(l.basis))
	for i, b := range l.basis {
		directions[i] = b.Map(outs)
	}
	return span(l.point.Map(outs), directions)
}

func (l *lattice) Range(e linear.Vec) intset.Set {
	var step num.Int
	for _, b := range l.basis {
		if step = num.GCD(e.Dot(b), step); step.Is(1) {
			return intset.Set{}
		}
	}
	return intset.Congruent(e.Dot(l.point), step)
}

// Rows returns the equalities, and the congruences that do not follow from them.
func (l *lattice) Rows() []shape.Row {
	rows, congruences := l.dual()
	if len(congruences) == 0 {
		return rows
	}
	implied := top(len(l.point) - 1).Meet(rows...)
	for _, r := range congruences {
		if !r.Always(implied.Range(r.Vec)) {
			rows, implied = append(rows, r), implied.Meet(r)
		}
	}
	return rows
}

// dual solves x = point + Σ t[i]*basis[i] column by column. A pivot's column gives its
// t, which must be an integer; any other column gives an equality.
func (l *lattice) dual() (equalities, congruences []shape.Row) {
	type fraction struct {
		top    linear.Vec
		bottom num.Int
	}
	var ts []fraction
	for col := 1; col < len(l.point); col++ {
		rest := fraction{linear.Unit(len(l.point), col), num.Of(1)}
		rest.top[0] = l.point[col].Neg()
		for i, t := range ts {
			if c := l.basis[i][col]; !c.IsZero() {
				g := num.GCD(rest.bottom, t.bottom)
				up := t.bottom.Quo(g)
				rest = fraction{linear.Combine(up, rest.top, c.Mul(rest.bottom.Quo(g)).Neg(), t.top), rest.bottom.Mul(up)}
			}
		}
		if len(ts) == len(l.basis) || l.basis[len(ts)][col].IsZero() {
			equalities = append(equalities, shape.Row{Vec: rest.top.Primitive()})
			continue
		}
		rest.bottom = rest.bottom.Mul(l.basis[len(ts)][col])
		g := num.GCD(rest.top.GCD(), rest.bottom)
		t := fraction{rest.top.Div(g), rest.bottom.Quo(g)}
		if ts = append(ts, t); !t.bottom.Is(1) {
			congruences = append(congruences, shape.Row{Vec: t.top.Centered(t.bottom), Test: linear.Test{Modulus: t.bottom}})
		}
	}
	return equalities, congruences
}

func (l *lattice) Weight() int { return 1 }
