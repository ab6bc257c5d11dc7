// Package octagon is the domain of constraints ±x ±y <= c (A. Miné, "The Octagon Abstract
// Domain", 2006), kept tightly closed over the integers (R. Bagnara, P. Hill and E. Zaffanella, VMCAI 2008).
package octagon

import (
	"slices"

	"bicorn/absint/internal/relational/shape"
	"bicorn/logic/intset"
	"bicorn/logic/linear"
	"bicorn/logic/num"
)

// Family returns the domain.
func Family() shape.Family {
	return shape.Family{Top: func(n int) shape.Shape { return top(n) }, Pack: 8}
}

// An octagon bounds the sums of two literals. Literal 2i is variable i, and literal 2i+1 its negation.
type octagon struct {
	n    int
	sums []bound // at 2n*a + b, an upper bound of a + b; symmetric
}

func top(n int) *octagon {
	o := &octagon{n, make([]bound, 4*n*n)}
	for a := range 2 * n {
		o.limit(a, a^1, finite(num.Int{}))
	}
	return o
}

func (o *octagon) clone() *octagon { return &octagon{o.n, slices.Clone(o.sums)} }

func (o *octagon) sum(a, b int) bound { return o.sums[2*o.n*a+b] }

func (o *octagon) single(a int) bound { return o.sum(a, a).over(num.Of(2)) }

// limit adds a + b <= c, and reports whether that is news.
func (o *octagon) limit(a, b int, c bound) bool {
	if !c.less(o.sum(a, b)) {
		return false
	}
	o.sums[2*o.n*a+b], o.sums[2*o.n*b+a] = c, c
	return true
}

// close makes every bound as low as the others allow, and reports whether a point is left.
func (o *octagon) close() bool {
	size := 2 * o.n
	for k := range size {
		for a := range size {
			if ak := o.sum(a, k); ak.finite {
				for b, kb := range o.sums[size*(k^1):][:size] {
					if c := ak.plus(kb); c.less(o.sums[size*a+b]) {
						o.sums[size*a+b] = c
					}
				}
			}
		}
	}
	o.strengthen()
	for a := range size {
		if o.sum(a, a^1).less(finite(num.Int{})) {
			return false
		}
	}
	return true
}

// strengthen bounds each sum by the bounds of its literals, which it rounds to integers.
func (o *octagon) strengthen() {
	for a := range 2 * o.n {
		if single := o.single(a); single.finite {
			for b := range a + 1 {
				o.limit(a, b, single.plus(o.single(b)))
			}
		}
	}
}

// A multiple is a positive multiple of a literal.
type multiple struct {
	literal int
	times   num.Int
}

func multiples(e linear.Vec) []multiple {
	var ms []multiple
	for i, c := range e[1:] {
		if sign := c.Sign(); sign != 0 {
			ms = append(ms, multiple{2*i + (1-sign)/2, c.Abs()})
		}
	}
	return ms
}

// maximum bounds e from above. It pairs literals greedily, which is exact for an octagonal e.
func (o *octagon) maximum(e linear.Vec) bound {
	total, ms := finite(e[0]), multiples(e)
	for _, unboundedOnly := range []bool{true, false} {
		for i := range ms {
			for j := range i {
				a, b := &ms[i], &ms[j]
				sum, apart := o.sum(a.literal, b.literal), o.single(a.literal).plus(o.single(b.literal))
				if k := num.Min(a.times, b.times); sum.less(apart) && (!unboundedOnly || !apart.finite) {
					total, a.times, b.times = total.plus(sum.times(k)), a.times.Sub(k), b.times.Sub(k)
				}
			}
		}
	}
	for _, m := range ms {
		if !m.times.IsZero() {
			total = total.plus(o.single(m.literal).times(m.times))
		}
	}
	return total
}

func (o *octagon) Range(e linear.Vec) intset.Set {
	lo, hi := o.maximum(e.Neg()), o.maximum(e)
	return intset.Set{Lo: lo.value.Neg(), HasLo: lo.finite, Hi: hi.value, HasHi: hi.finite}
}

// vec returns the sum of two literals.
func (o *octagon) vec(a, b int) linear.Vec {
	v := make(linear.Vec, o.n+1)
	for _, l := range []int{a, b} {
		v[1+l/2] = v[1+l/2].Add(num.Of(int64(1 - 2*(l&1))))
	}
	return v
}

// Meet derives from v >= 0 that each octagonal part s of -v has s <= max(v + s).
func (o *octagon) Meet(rows ...shape.Row) shape.Shape {
	met, changed := o.clone(), false
	for _, r := range rows {
		for _, v := range r.Inequalities() {
			if o.maximum(v).less(finite(num.Int{})) {
				return nil
			}
			ms := multiples(v.Neg())
			for i, a := range ms {
				for _, b := range ms[:i+1] {
					k, scale := num.Min(a.times, b.times), num.Of(1)
					part := o.vec(a.literal, b.literal)
					if a.literal == b.literal {
						part, scale = part.Primitive(), num.Of(2)
					}
					changed = met.limit(a.literal, b.literal, o.maximum(v.Plus(k, part)).over(k).times(scale)) || changed
				}
			}
		}
	}
	if changed && !met.close() {
		return nil
	}
	return met
}

func (o *octagon) Join(other shape.Shape) shape.Shape {
	joined := o.clone()
	for i, c := range other.(*octagon).sums {
		if joined.sums[i].less(c) {
			joined.sums[i] = c
		}
	}
	return joined
}

// Widen keeps the stable bounds. Closing them can bring back a dropped one for ever, so the caller must limit the rounds.
func (o *octagon) Widen(next shape.Shape) shape.Shape {
	widened := o.clone()
	for i, c := range next.(*octagon).sums {
		if o.sums[i].less(c) {
			widened.sums[i] = bound{}
		}
	}
	widened.close()
	return widened
}

func (o *octagon) Product(other shape.Shape) shape.Shape {
	p := other.(*octagon)
	product := top(o.n + p.n)
	for i, c := range o.sums {
		product.limit(i/(2*o.n), i%(2*o.n), c)
	}
	for i, c := range p.sums {
		product.limit(2*o.n+i/(2*p.n), 2*o.n+i%(2*p.n), c)
	}
	product.strengthen()
	return product
}

func (o *octagon) Image(outs []linear.Vec) shape.Shape {
	image, closed := top(len(outs)), true
	var literals []linear.Vec
	var sources []int // the literal that each new one shifts, or -1
	for _, out := range outs {
		literals = append(literals, out, out.Neg())
		if ms := multiples(out); len(ms) == 1 && ms[0].times.Is(1) {
			sources = append(sources, ms[0].literal, ms[0].literal^1)
		} else {
			sources, closed = append(sources, -1, -1), closed && len(ms) == 0
		}
	}
	for a, u := range literals {
		for b, v := range literals[:a+1] {
			if sources[a] >= 0 && sources[b] >= 0 {
				image.limit(a, b, o.sum(sources[a], sources[b]).plus(finite(u[0].Add(v[0]))))
			} else {
				image.limit(a, b, o.maximum(u.Plus(num.Of(1), v)))
			}
		}
	}
	if !closed && !image.close() {
		return top(len(outs))
	}
	return image
}

// Rows leaves out the sums that the bounds of their literals imply.
func (o *octagon) Rows() []shape.Row {
	var rows []shape.Row
	for a := range 2 * o.n {
		for b := range a + 1 {
			c := o.sum(a, b)
			if !c.finite || a == b^1 || a != b && !c.less(o.single(a).plus(o.single(b))) {
				continue
			}
			opposite := o.sum(a^1, b^1)
			row := shape.Row{Vec: o.vec(a^1, b^1).Shift(c.value).Primitive()}
			row.Inequality = !opposite.finite || !opposite.value.Eq(c.value.Neg())
			if row.Inequality || a&1 == 1 {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

func (o *octagon) Weight() int { return 1 }
