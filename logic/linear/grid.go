package linear

import (
	"slices"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Grid holds the linear equalities and congruences that all of a set of points satisfy
// (Granger, "Static analysis of linear congruence equalities among variables of a program", 1991).
// Each row constrains the distance from the first point. Adding a point only ever weakens a grid.
type Grid struct {
	Origin      Vec
	Equalities  []Equality
	congruences []congruence
}

// An Equality says Row·(x - Origin) = 0. No other equality mentions its Pivot column.
type Equality struct {
	Row   Vec
	Pivot int
}

// A congruence says that modulus divides row·(x - origin).
type congruence struct {
	row     Vec
	modulus num.Int
}

// NewGrid returns the grid of one point, over the given columns.
func NewGrid(origin Vec, columns []int) *Grid {
	g := &Grid{Origin: origin}
	for _, i := range columns {
		g.Equalities = append(g.Equalities, Equality{Unit(len(origin), i), i})
	}
	return g
}

// AffineHull returns the equalities over the given columns that hold of all the points, of which there is one at least.
func AffineHull(points []Vec, columns []int) *Grid {
	g := NewGrid(points[0], columns)
	for _, p := range points[1:] {
		g.Add(p, nil)
	}
	return g
}

// Add weakens g to hold of a point, and reports whether that changed it. A modulus m
// that arises is cut down to its divisor keep(m), since most are accidents of the sample.
// If keep is nil, no congruence is kept.
func (g *Grid) Add(point Vec, keep func(num.Int) num.Int) bool {
	d := point.Minus(g.Origin)
	if !g.breakEquality(d) && !g.breakCongruences(d) {
		return false
	}
	if keep == nil {
		g.congruences = nil
	}
	for i, c := range g.congruences {
		c = c.reduced()
		g.congruences[i] = congruence{c.row, keep(c.modulus)}.reduced()
	}
	g.congruences = slices.DeleteFunc(g.congruences, func(c congruence) bool { return c.modulus.Is(1) })
	return true
}

// breakEquality turns an equality that d violates into a congruence, and makes all other rows vanish on d.
// It takes the first, so that the later columns stay defined by the earlier ones.
func (g *Grid) breakEquality(d Vec) bool {
	at := slices.IndexFunc(g.Equalities, func(e Equality) bool { return !e.Row.Dot(d).IsZero() })
	if at < 0 {
		return false
	}
	broken := g.Equalities[at].Row
	excess := broken.Dot(d)
	g.Equalities = slices.Delete(g.Equalities, at, at+1)
	for i, e := range g.Equalities {
		if r := e.Row.Dot(d); !r.IsZero() {
			g.Equalities[i].Row = Combine(excess, e.Row, r.Neg(), broken).Normal()
		}
	}
	for i, c := range g.congruences {
		if r := c.row.Dot(d).Mod(c.modulus); !r.IsZero() {
			g.congruences[i] = congruence{Combine(excess, c.row, r.Neg(), broken), c.modulus.Mul(excess).Abs()}
		}
	}
	g.congruences = append(g.congruences, congruence{broken, excess.Abs()})
	return true
}

// breakCongruences gathers what d violates in one congruence, by Euclid's algorithm on the rows, and weakens that one.
func (g *Grid) breakCongruences(d Vec) bool {
	broken := -1
	for i, c := range g.congruences {
		if c.row.Dot(d).Mod(c.modulus).IsZero() {
			continue
		}
		if broken < 0 {
			broken = i
			continue
		}
		b := g.congruences[broken]
		m := num.LCM(b.modulus, c.modulus)
		u, v := b.row.Scale(m.Quo(b.modulus)), c.row.Scale(m.Quo(c.modulus))
		for ru, rv := u.Dot(d).Mod(m), v.Dot(d).Mod(m); !rv.IsZero(); ru, rv = rv, ru.Mod(rv) {
			u, v = v, u.Plus(ru.Div(rv).Neg(), v)
		}
		g.congruences[broken], g.congruences[i] = congruence{u, m}.reduced(), congruence{v, m}.reduced()
	}
	if broken < 0 {
		return false
	}
	c := &g.congruences[broken]
	c.modulus = num.GCD(c.modulus, c.row.Dot(d))
	return true
}

// reduced returns the same congruence with the smallest numbers.
func (c congruence) reduced() congruence {
	row := c.row.Centered(c.modulus)
	g := num.GCD(row.GCD(), c.modulus)
	return congruence{row.Div(g), c.modulus.Quo(g)}
}

// Eliminate returns a multiple of form, in which the equalities have replaced their pivots, and the positive factor.
func (g *Grid) Eliminate(form Vec) (Vec, num.Int) {
	factor := num.Of(1)
	for _, e := range g.Equalities {
		if a, p := form[e.Pivot], e.Row[e.Pivot]; !a.IsZero() {
			form = Combine(p.Abs(), form, a.Mul(num.Of(int64(-p.Sign()))), e.Row)
			factor = factor.Mul(p.Abs())
		}
	}
	return form, factor
}

// simplified returns a congruence that, given the equalities, says the same as c without the columns that they define.
func (g *Grid) simplified(c congruence) congruence {
	used := make([]bool, len(c.row))
	rows := make([]Vec, len(g.Equalities))
	for i, e := range g.Equalities {
		rows[i] = e.Row
	}
	for i, row := range rows {
		// Any column that the Equality has with a unit coefficient can be eliminated.
		at := -1
		for j, a := range row {
			if a.Abs().Is(1) && !used[j] {
				at = j
			}
		}
		if at < 0 {
			continue
		}
		without := func(v Vec) Vec { return v.Plus(v[at].Mul(row[at]).Neg(), row) }
		used[at], c.row = true, without(c.row)
		for k := i + 1; k < len(rows); k++ {
			rows[k] = without(rows[k])
		}
	}
	return c.reduced()
}

// Formulas returns the equalities and then the congruences, over an integer term for each column.
func (g *Grid) Formulas(columns []*term.Term) []*term.Term {
	var facts term.Set
	for _, e := range g.Equalities {
		facts.Add(e.Row.Linear(columns, e.Row.Dot(g.Origin).Neg()).Compare(term.OpEq))
	}
	for _, c := range g.congruences {
		if c = g.simplified(c); c.modulus.Is(1) {
			continue
		}
		sum := c.row.Linear(columns, num.Int{}).Term()
		facts.Add(term.Eq(term.Mod(sum, term.Const(c.modulus)), term.Const(c.row.Dot(g.Origin).Mod(c.modulus))))
	}
	return facts.Terms
}
