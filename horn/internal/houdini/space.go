package houdini

import (
	"fmt"
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A space is all the candidates of one attempt for one predicate. Its splits divide the states
// into cells, which come into being when a point falls into them. The predicate is guessed to be their union.
type space struct {
	pred       *chc.Pred
	columns    []*term.Term
	hull       []int // the columns that equalities and congruences may mention
	derived    []int // further columns, for equalities alone
	splits     []split
	directions []direction
	guesses    []*term.Term
	known      []*term.Term // conjuncts of an invariant that is already proved
	modulus    func(num.Int) num.Int
	evaluate   func(point []num.Int) linear.Vec // the columns, the guesses and the unconstrained regions; nil if one has no value

	unconstrained []*term.Term    // regions that have a cell with only the guesses
	peeled        map[string]bool // states that have a cell to themselves

	cells []*cell
	byKey map[string]*cell
}

// A split divides states by the interval between cuts that a form falls into. A cut belongs to the interval below it.
type split struct {
	form linear.Vec
	cuts []num.Int // ascending
}

// A direction is a form to bound from above, with the values to try when the largest one seen does not hold.
type direction struct {
	form       linear.Vec
	thresholds []num.Int // ascending
}

// key returns the interval of each split that the values fall into.
func key(splits []split, values linear.Vec) []int {
	k := make([]int, len(splits))
	for i, s := range splits {
		k[i], _ = slices.BinarySearchFunc(s.cuts, s.form.Dot(values), num.Int.Cmp)
	}
	return k
}

func keyText(key []int) string {
	text := make([]byte, len(key))
	for i, k := range key {
		text[i] = byte(k)
	}
	return string(text)
}

func (s *space) peel(states []linear.Vec) {
	s.peeled = map[string]bool{}
	for _, state := range states {
		s.peeled[fmt.Sprint(state)] = true
	}
}

// locate returns the name of the cell that a state with these values belongs to, and a way to make that cell.
func (s *space) locate(state []num.Int, values linear.Vec) (string, func() *cell) {
	if i := values[len(s.columns)+len(s.guesses):].First(); i >= 0 {
		return fmt.Sprint("free ", i), func() *cell { return unconstrainedCell(s, s.unconstrained[i]) }
	}
	k := key(s.splits, values)
	name := keyText(k)
	if len(s.peeled) > 0 && s.peeled[fmt.Sprint(state)] {
		name = fmt.Sprint(state)
	}
	return name, func() *cell { return newCell(s, k, values) }
}

// sides yields the guard of a cell as inequalities form <= limit.
func (s *space) sides(key []int, yield func(form linear.Vec, limit num.Int)) {
	for i, sp := range s.splits[:len(key)] {
		if key[i] > 0 {
			yield(sp.form.Neg(), sp.cuts[key[i]-1].Add(num.Of(1)).Neg())
		}
		if key[i] < len(sp.cuts) {
			yield(sp.form, sp.cuts[key[i]])
		}
	}
}

func (s *space) guard(key []int) *term.Term {
	var parts []*term.Term
	s.sides(key, func(form linear.Vec, limit num.Int) { parts = append(parts, s.atMost(form, limit)) })
	return term.And(parts...)
}

// isBoolean reports whether form is a Boolean parameter or its opposite. No other form mentions one.
func isBoolean(p *chc.Pred, form linear.Vec) bool {
	i := form.First()
	return i < len(p.Params) && p.Params[i].Sort == term.Bool
}

// atMost returns the formula form <= limit.
func (s *space) atMost(form linear.Vec, limit num.Int) *term.Term {
	if i := form.First(); isBoolean(s.pred, form) {
		return term.Ite(s.pred.Params[i], term.Le(term.Const(form[i]), term.Const(limit)), term.Truth(limit.Sign() >= 0))
	}
	return form.Linear(s.columns, limit.Neg()).Compare(term.OpLe)
}

// union returns the formula of some cells.
func union(cells []*cell) *term.Term {
	parts := make([]*term.Term, len(cells))
	for i, c := range cells {
		parts[i] = c.formula()
	}
	return term.Or(parts...)
}
