package houdini

import (
	"slices"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A grid holds the linear equalities and congruences that all of a set of points satisfy
// (Granger, "Static analysis of linear congruence equalities among variables of a program", 1991).
// Each row constrains the distance from the first point. Adding a point only ever weakens a grid.
type grid struct {
	origin      vector
	equalities  []equality
	congruences []congruence
}

// An equality says row·(x - origin) = 0. No other equality mentions its pivot column.
type equality struct {
	row   vector
	pivot int
}

// A congruence says that modulus divides row·(x - origin).
type congruence struct {
	row     vector
	modulus num.Int
}

// newGrid returns the grid of one point, over the given columns.
func newGrid(origin vector, columns []int) *grid {
	g := &grid{origin: origin}
	for _, i := range columns {
		g.equalities = append(g.equalities, equality{unit(len(origin), i), i})
	}
	return g
}

// add weakens g to hold of a point, and reports whether that changed it. A modulus m
// that arises is cut down to its divisor keep(m), since most are accidents of the sample.
func (g *grid) add(point vector, keep func(num.Int) num.Int) bool {
	d := point.plus(-1, g.origin)
	if !g.breakEquality(d) && !g.breakCongruences(d) {
		return false
	}
	for i, c := range g.congruences {
		c = c.reduced()
		g.congruences[i] = congruence{c.row, keep(c.modulus)}.reduced()
	}
	g.congruences = slices.DeleteFunc(g.congruences, func(c congruence) bool { return c.modulus.Is(1) })
	return true
}

// noModulus keeps no congruence.
func noModulus(num.Int) num.Int { return num.Of(1) }

// breakEquality turns an equality that d violates into a congruence, and makes all other rows vanish on d.
// It takes the first, so that the later columns stay defined by the earlier ones.
func (g *grid) breakEquality(d vector) bool {
	at := slices.IndexFunc(g.equalities, func(e equality) bool { return !e.row.dot(d).IsZero() })
	if at < 0 {
		return false
	}
	broken := g.equalities[at].row
	excess := broken.dot(d)
	g.equalities = slices.Delete(g.equalities, at, at+1)
	for i, e := range g.equalities {
		if r := e.row.dot(d); !r.IsZero() {
			g.equalities[i].row, _ = combine(excess, e.row, r.Neg(), broken).primitive()
		}
	}
	for i, c := range g.congruences {
		if r := c.row.dot(d).Mod(c.modulus); !r.IsZero() {
			g.congruences[i] = congruence{combine(excess, c.row, r.Neg(), broken), c.modulus.Mul(excess).Abs()}
		}
	}
	g.congruences = append(g.congruences, congruence{broken, excess.Abs()})
	return true
}

// breakCongruences gathers what d violates in one congruence, by Euclid's algorithm on the rows, and weakens that one.
func (g *grid) breakCongruences(d vector) bool {
	broken := -1
	for i, c := range g.congruences {
		if c.row.dot(d).Mod(c.modulus).IsZero() {
			continue
		}
		if broken < 0 {
			broken = i
			continue
		}
		b := g.congruences[broken]
		shared := num.GCD(b.modulus, c.modulus)
		m := b.modulus.Quo(shared).Mul(c.modulus)
		u, v := combine(m.Quo(b.modulus), b.row, num.Int{}, d), combine(m.Quo(c.modulus), c.row, num.Int{}, d)
		for ru, rv := u.dot(d).Mod(m), v.dot(d).Mod(m); !rv.IsZero(); ru, rv = rv, ru.Mod(rv) {
			u, v = v, combine(num.Of(1), u, ru.Div(rv).Neg(), v)
		}
		g.congruences[broken], g.congruences[i] = congruence{u, m}.reduced(), congruence{v, m}.reduced()
	}
	if broken < 0 {
		return false
	}
	c := &g.congruences[broken]
	c.modulus = num.GCD(c.modulus, c.row.dot(d))
	return true
}

// reduced returns the same congruence with the smallest numbers.
func (c congruence) reduced() congruence {
	row := make(vector, len(c.row))
	for i, a := range c.row {
		if row[i] = a.Mod(c.modulus); c.modulus.Less(row[i].Add(row[i])) {
			row[i] = row[i].Sub(c.modulus)
		}
	}
	g := num.GCD(row.gcd(), c.modulus)
	return congruence{row.over(g), c.modulus.Quo(g)}
}

// eliminate returns a multiple of form, in which the equalities have replaced their pivots, and the positive factor.
func (g *grid) eliminate(form vector) (vector, num.Int) {
	factor := num.Of(1)
	for _, e := range g.equalities {
		if a, p := form[e.pivot], e.row[e.pivot]; !a.IsZero() {
			form = combine(p.Abs(), form, a.Mul(num.Of(int64(-p.Sign()))), e.row)
			factor = factor.Mul(p.Abs())
		}
	}
	return form, factor
}

// simplified returns a congruence that, given the equalities, says the same as c without the columns that they define.
func (g *grid) simplified(c congruence) congruence {
	used := make([]bool, len(c.row))
	rows := make([]vector, len(g.equalities))
	for i, e := range g.equalities {
		rows[i] = e.row
	}
	for i, row := range rows {
		// Any column that the equality has with a unit coefficient can be eliminated.
		at := -1
		for j, a := range row {
			if a.Abs().Is(1) && !used[j] {
				at = j
			}
		}
		if at < 0 {
			continue
		}
		without := func(v vector) vector { return combine(num.Of(1), v, v[at].Mul(row[at]).Neg(), row) }
		used[at], c.row = true, without(c.row)
		for k := i + 1; k < len(rows); k++ {
			rows[k] = without(rows[k])
		}
	}
	return c.reduced()
}

// facts returns the rows as formulas.
func (g *grid) facts(columns []*term.Term) []*term.Term {
	var facts term.Set
	for _, e := range g.equalities {
		facts.Add(e.row.minus(e.row.dot(g.origin), columns).Compare(term.OpEq))
	}
	for _, c := range g.congruences {
		if c = g.simplified(c); c.modulus.Is(1) {
			continue
		}
		sum := c.row.minus(num.Int{}, columns).Term()
		facts.Add(term.Eq(term.Mod(sum, term.Const(c.modulus)), term.Const(c.row.dot(g.origin).Mod(c.modulus))))
	}
	return facts.Terms
}
