// Package simplex maximises linear functions over inequalities that are added one by one, after Dutertre and de Moura,
// "A Fast Linear-Arithmetic Solver for DPLL(T)" (2006). It computes in float64, so it may err: its results are guesses.
package simplex

import (
	"math"
	"slices"
)

const (
	// tiny is what counts as a coefficient of 0.
	tiny = 1e-9
	// Slack is by how much a value may be off.
	Slack = 1e-4
	// farMove is the distance from which the rounding of moves could add up to Slack.
	farMove = 1 << 16
	// maxPivots ends a search that rounding keeps from ending.
	maxPivots = 500
)

// A Term is a multiple of a variable.
type Term struct {
	Var   int
	Coeff float64
}

// A Tableau gives each basic variable as a sum of the others. The zero value has no variables.
type Tableau struct {
	vars            []variable
	basic, nonbasic []int
	rows            [][]float64
	objective       []float64
	hasDrifted      bool
}

type variable struct {
	lo, hi, value float64
	isBasic       bool
	at            int // its row or column
}

// Clone returns a tableau that shares nothing with t.
func (t *Tableau) Clone() *Tableau {
	c := &Tableau{vars: slices.Clone(t.vars), basic: slices.Clone(t.basic), nonbasic: slices.Clone(t.nonbasic), rows: make([][]float64, len(t.rows))}
	width := len(t.nonbasic) + 2 // with room to grow
	cells := make([]float64, len(t.rows)*width)
	for i, row := range t.rows {
		c.rows[i] = append(cells[i*width:i*width:(i+1)*width], row...)
	}
	return c
}

// NewVar adds a variable between two bounds, which may be infinite.
func (t *Tableau) NewVar(lo, hi float64) int {
	t.vars = append(t.vars, variable{lo: lo, hi: hi, value: min(max(0, lo), hi), at: len(t.nonbasic)})
	t.nonbasic = append(t.nonbasic, len(t.vars)-1)
	for i := range t.rows {
		t.rows[i] = append(t.rows[i], 0)
	}
	return len(t.vars) - 1
}

// Require adds the inequality that a sum is at least lo. Repair must follow.
func (t *Tableau) Require(sum []Term, lo float64) {
	row := t.express(nil, sum)
	t.vars = append(t.vars, variable{lo: lo, hi: math.Inf(1), value: t.valueOf(row), isBasic: true, at: len(t.rows)})
	t.rows, t.basic = append(t.rows, row), append(t.basic, len(t.vars)-1)
}

// Bound gives a variable other bounds. Repair must follow.
func (t *Tableau) Bound(v int, lo, hi float64) {
	x := &t.vars[v]
	if x.lo, x.hi = lo, hi; !x.isBasic {
		t.move(x.at, min(max(x.value, lo), hi)-x.value)
		t.refresh()
	}
}

// express writes a sum over the variables that are not basic.
func (t *Tableau) express(buffer []float64, sum []Term) []float64 {
	row := slices.Grow(buffer[:0], len(t.nonbasic))[:len(t.nonbasic)]
	clear(row)
	for _, s := range sum {
		if x := &t.vars[s.Var]; x.isBasic {
			addTo(row, s.Coeff, t.rows[x.at])
		} else {
			row[x.at] += s.Coeff
		}
	}
	return row
}

func addTo(row []float64, k float64, other []float64) {
	for j, a := range other[:len(row)] {
		row[j] += k * a
	}
}

func (t *Tableau) move(column int, by float64) {
	t.vars[t.nonbasic[column]].value += by
	for i, row := range t.rows {
		t.vars[t.basic[i]].value += row[column] * by
	}
	t.hasDrifted = t.hasDrifted || math.Abs(by) > farMove
}

// refresh works the values out anew after a far move. Bounds are whole, so each variable that is not basic has a whole value.
func (t *Tableau) refresh() {
	if !t.hasDrifted {
		return
	}
	for _, v := range t.nonbasic {
		t.vars[v].value = math.Round(t.vars[v].value)
	}
	for i, row := range t.rows {
		t.vars[t.basic[i]].value = t.valueOf(row)
	}
	t.hasDrifted = false
}

func (t *Tableau) valueOf(row []float64) (value float64) {
	for j, a := range row {
		if math.Abs(a) > tiny {
			value += a * t.vars[t.nonbasic[j]].value
		}
	}
	return value
}

// pivot swaps the variable of a row with that of a column.
func (t *Tableau) pivot(r, column int) {
	row := t.rows[r]
	inverse := 1 / row[column]
	for j := range row {
		row[j] *= -inverse
	}
	row[column] = inverse
	for i, other := range t.rows {
		if i != r {
			substitute(other, column, row)
		}
	}
	t.basic[r], t.nonbasic[column] = t.nonbasic[column], t.basic[r]
	entered, left := &t.vars[t.basic[r]], &t.vars[t.nonbasic[column]]
	entered.isBasic, entered.at, left.isBasic, left.at = true, r, false, column
}

func substitute(row []float64, column int, value []float64) {
	k := row[column]
	if row[column] = 0; math.Abs(k) > tiny {
		addTo(row, k, value)
	}
}

// entering returns the column of the first variable that can raise sign times a row, or -1. That is Bland's rule.
func (t *Tableau) entering(row []float64, sign float64) int {
	best := -1
	for j, a := range row {
		x := &t.vars[t.nonbasic[j]]
		if (sign*a > tiny && x.value < x.hi-Slack || sign*a < -tiny && x.value > x.lo+Slack) && (best < 0 || t.nonbasic[j] < t.nonbasic[best]) {
			best = j
		}
	}
	return best
}

// Repair finds values that satisfy the inequalities, and reports false if there are none.
func (t *Tableau) Repair() bool {
	for range maxPivots {
		v := slices.IndexFunc(t.vars, func(x variable) bool { return x.isBasic && (x.value < x.lo-Slack || x.value > x.hi+Slack) })
		if v < 0 {
			break
		}
		x := t.vars[v]
		gap := min(max(x.value, x.lo), x.hi) - x.value
		column := t.entering(t.rows[x.at], math.Copysign(1, gap))
		if column < 0 {
			return false
		}
		t.move(column, gap/t.rows[x.at][column])
		t.pivot(x.at, column)
		t.refresh()
	}
	return true
}

// Max returns the greatest value of a sum, or infinity. It may also return infinity once a value has reached enough.
func (t *Tableau) Max(sum []Term, enough float64) float64 {
	t.objective = t.express(t.objective, sum)
	for range maxPivots {
		t.refresh()
		column, value := t.entering(t.objective, 1), t.valueOf(t.objective)
		if column < 0 {
			return value
		}
		if value >= enough {
			break
		}
		sign := math.Copysign(1, t.objective[column])
		r, room := t.leaving(column, sign)
		if math.IsInf(room, 1) {
			break
		}
		if t.move(column, sign*room); r >= 0 {
			t.pivot(r, column)
			substitute(t.objective, column, t.rows[r])
		}
	}
	return math.Inf(1)
}

// leaving returns how far the variable of a column can move in a direction, and the row that stops it, or -1 for its own bound.
func (t *Tableau) leaving(column int, sign float64) (r int, room float64) {
	roomOf := func(x *variable, rate float64) float64 {
		if rate > 0 {
			return max(x.hi-x.value, 0) / rate
		}
		return max(x.value-x.lo, 0) / -rate
	}
	r, room = -1, roomOf(&t.vars[t.nonbasic[column]], sign)
	for i, row := range t.rows {
		if math.Abs(row[column]) > tiny {
			if own := roomOf(&t.vars[t.basic[i]], sign*row[column]); own < room || own == room && r >= 0 && t.basic[i] < t.basic[r] {
				r, room = i, own
			}
		}
	}
	return r, room
}
