package polyhedra

// This file converts between the two descriptions of a cone by Chernikova's algorithm, with
// the adjacency test of H. Le Verge, "A Note on Chernikova's Algorithm" (INRIA RR-1662, 1992).
// Constraints and generators are dual, so the one procedure serves both directions.

import (
	"math/bits"
	"slices"

	"bicorn/logic/linear"
	"bicorn/logic/num"
)

// maxRays bounds either side of a cone, also while it is converted.
const maxRays = 128

// A side is one description of a cone. As generators, it is the sums of any multiples of
// lines and non-negative multiples of rays. As constraints, lines are equalities and rays inequalities.
type side struct{ lines, rays []linear.Vec }

// whole returns the generators of the whole space, which are also the constraints of the origin.
func whole(n int) side {
	var s side
	for i := range n + 1 {
		s.lines = append(s.lines, linear.Unit(n+1, i))
	}
	return s
}

// each returns s with f applied to all its vectors.
func (s side) each(f func(linear.Vec) linear.Vec) side {
	mapped := side{slices.Clone(s.lines), slices.Clone(s.rays)}
	for _, vecs := range [][]linear.Vec{mapped.lines, mapped.rays} {
		for i, v := range vecs {
			vecs[i] = f(v)
		}
	}
	return mapped
}

// canonical returns the one description of a minimal s in which the lines are eliminated from the rays.
func (s side) canonical() side {
	c := side{lines: linear.Echelon(s.lines), rays: make([]linear.Vec, len(s.rays))}
	for i, r := range s.rays {
		c.rays[i] = r.Reduce(c.lines).Primitive()
	}
	slices.SortFunc(c.rays, func(a, b linear.Vec) int { return slices.CompareFunc(b[1:], a[1:], num.Int.Cmp) })
	return c
}

// A bitset says which rays of the other side a vector is orthogonal to.
type bitset [2 * maxRays / 64]uint64

func (b *bitset) set(i int) { b[i/64] |= 1 << (i % 64) }

func (b *bitset) and(c *bitset) (both bitset, count int) {
	for i := range b {
		both[i] = b[i] & c[i]
		count += bits.OnesCount64(both[i])
	}
	return both, count
}

func (b *bitset) within(c *bitset) bool {
	for i := range b {
		if b[i]&^c[i] != 0 {
			return false
		}
	}
	return true
}

func orthogonal(v linear.Vec, others []linear.Vec) (tight bitset) {
	for i, w := range others {
		if v.Dot(w).IsZero() {
			tight.set(i)
		}
	}
	return tight
}

type ray struct {
	vec   linear.Vec
	tight bitset
	value num.Int // of the row that is being added
}

// A conversion cuts a cone by one row after another.
type conversion struct {
	rows  side
	lines []linear.Vec
	rays  []ray
}

// refine adds more to rows, whose minimal dual is given, and returns both sides, each minimal.
// It fails if a side outgrows maxRays.
func refine(rows, dual, more side) (newRows, newDual side, ok bool) {
	if len(rows.rays) > maxRays || len(dual.rays) > maxRays {
		return rows, dual, false
	}
	c := conversion{rows: side{slices.Clip(rows.lines), slices.Clip(rows.rays)}, lines: slices.Clone(dual.lines)}
	c.rays = make([]ray, len(dual.rays), len(dual.rays)+len(dual.lines))
	for i, v := range dual.rays {
		c.rays[i] = ray{vec: v, tight: orthogonal(v, rows.rays)}
	}
	for i, row := range slices.Concat(more.lines, more.rays) {
		if !c.add(row, i < len(more.lines)) {
			return rows, dual, false
		}
	}
	newDual.lines = c.lines
	for _, r := range c.rays {
		newDual.rays = append(newDual.rays, r.vec)
	}
	return c.minimalRows(), newDual, true
}

func (c *conversion) add(row linear.Vec, isEquality bool) bool {
	cuts := false
	for i := range c.rays {
		r := &c.rays[i]
		r.value = row.Dot(r.vec)
		cuts = cuts || r.value.Sign() < 0 || isEquality && r.value.Sign() > 0
	}
	if i := slices.IndexFunc(c.lines, func(l linear.Vec) bool { return !row.Dot(l).IsZero() }); i >= 0 {
		c.cutLine(i, row, isEquality)
	} else if !cuts {
		return true
	} else if !c.cutRays(len(row), isEquality) {
		return false
	}
	if isEquality {
		c.rows.lines = append(c.rows.lines, row)
		return true
	}
	for i := range c.rays {
		if c.rays[i].value.IsZero() {
			c.rays[i].tight.set(len(c.rows.rays))
		}
	}
	c.rows.rays = append(c.rows.rays, row)
	return len(c.rows.rays) < 2*maxRays && len(c.rays) <= maxRays
}

// cutLine slides all other generators along line i onto the row's hyperplane, and keeps at most half of that line.
func (c *conversion) cutLine(i int, row linear.Vec, isEquality bool) {
	line := c.lines[i]
	c.lines = slices.Delete(c.lines, i, i+1)
	value := row.Dot(line)
	if value.Sign() < 0 {
		line, value = line.Neg(), value.Neg()
	}
	slide := func(v linear.Vec, at num.Int) linear.Vec {
		if at.IsZero() {
			return v
		}
		return linear.Combine(value, v, at.Neg(), line).Primitive()
	}
	for j := i; j < len(c.lines); j++ {
		c.lines[j] = slide(c.lines[j], row.Dot(c.lines[j]))
	}
	for j, r := range c.rays {
		c.rays[j] = ray{vec: slide(r.vec, r.value), tight: r.tight}
	}
	if !isEquality {
		half := ray{vec: line, value: value}
		for j := range c.rows.rays {
			half.tight.set(j)
		}
		c.rays = append(c.rays, half)
	}
}

// cutRays replaces the rays that the row excludes by the points where it crosses the cone's edges.
func (c *conversion) cutRays(width int, isEquality bool) bool {
	kept := make([]ray, 0, len(c.rays)+2)
	needed := width - len(c.lines) - len(c.rows.lines) - 2 // an edge lies on at least this many inequalities
	for i := range c.rays {
		in := &c.rays[i]
		if in.value.IsZero() || in.value.Sign() > 0 && !isEquality {
			kept = append(kept, *in)
		}
		for j := 0; j < len(c.rays) && in.value.Sign() > 0; j++ {
			out := &c.rays[j]
			if out.value.Sign() >= 0 {
				continue
			}
			if common, count := in.tight.and(&out.tight); count >= needed && c.adjacent(i, j, &common) {
				kept = append(kept, ray{vec: linear.Combine(in.value, out.vec, out.value.Neg(), in.vec).Primitive(), tight: common})
			}
		}
		if len(kept) > maxRays {
			return false
		}
	}
	c.rays = kept
	return true
}

// adjacent reports whether no third ray lies on the smallest face that holds rays i and j.
func (c *conversion) adjacent(i, j int, common *bitset) bool {
	for k := range c.rays {
		if k != i && k != j && common.within(&c.rays[k].tight) {
			return false
		}
	}
	return true
}

// minimalRows makes an equality of each row on which all rays lie, and keeps one inequality for each facet.
func (c *conversion) minimalRows() side {
	faces := make([]bitset, len(c.rows.rays))
	var all bitset
	for j := range c.rays {
		all.set(j)
		for i := range faces {
			if c.rays[j].tight[i/64]>>(i%64)&1 != 0 {
				faces[i].set(j)
			}
		}
	}
	minimal := side{lines: c.rows.lines}
	for i, row := range c.rows.rays {
		isFacet := true
		for j := 0; j < len(faces) && isFacet; j++ {
			isFacet = faces[j] == all || !faces[i].within(&faces[j]) || faces[i] == faces[j] && i <= j
		}
		if faces[i] == all {
			minimal.lines = append(minimal.lines, row)
		} else if isFacet {
			minimal.rays = append(minimal.rays, row)
		}
	}
	return minimal
}
