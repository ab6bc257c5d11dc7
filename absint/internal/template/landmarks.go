package template

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/linear"
	"bicorn/logic/num"
)

// maxLandmarks bounds those of one template, since each may cost a round of a loop.
const maxLandmarks = 12

// landmarks has the values at which some guard has been seen to turn, for a variable or a difference of two.
// Widening stops at them, as in Simon and King, "Widening Polyhedra with Landmarks" (2006).
type landmarks struct {
	// last has, in ascending order, the last values before a turn. The second ID is -1 for one variable, and else the greater.
	last map[[2]int][]num.Int
}

// note records where e, a guard in s that is not constant, turns negative.
func (m *landmarks) note(s *state, live []*cfg.Var, e linear.Expr) {
	e = linear.Constraint{Expr: e, Test: linear.NonNegative()}.Normal().Expr
	type reader struct {
		id int
		linear.Expr
	}
	var alone []reader // perhaps parallel to e
	var readers [2][]reader
	for _, v := range live {
		switch value := s.get(v.Term); {
		case len(value.Summands) == len(e.Summands):
			alone = append(alone, reader{v.ID, value})
		case len(value.Summands) == 1 && len(e.Summands) == 2:
			if i := slices.IndexFunc(e.Summands, func(t linear.Summand) bool { return t.Var == value.Summands[0].Var }); i >= 0 {
				readers[i] = append(readers[i], reader{v.ID, value})
			}
		}
	}
	mark := func(key [2]int, value linear.Expr) {
		// The value is k*e + rest, and e turns from -1 to 0.
		k := value.Summands[0].Coeff.Quo(e.Summands[0].Coeff)
		if rest, marks := value.Plus(k.Neg(), e), m.last[key]; isConstant(rest) && len(marks) < maxLandmarks {
			if at := num.Min(rest.Const, rest.Const.Sub(k)); !slices.ContainsFunc(marks, at.Eq) {
				m.last[key] = num.Ascending(append(marks, at))
			}
		}
	}
	for _, a := range alone {
		mark([2]int{a.id, -1}, a.Expr)
	}
	for _, a := range readers[0] {
		for _, b := range readers[1] {
			if a.id < b.id {
				mark([2]int{a.id, b.id}, a.Minus(b.Expr))
			} else {
				mark([2]int{b.id, a.id}, b.Minus(a.Expr))
			}
		}
	}
}

// widen returns a bound for a template that has grown from prev to next. Just past a landmark it is next, and else the coming landmark.
func (m *landmarks) widen(template linear.Expr, prev, next limit) limit {
	sum, key := template.Summands, [2]int{template.Summands[0].Var, -1}
	if len(sum) == 2 && sum[0].Coeff.Add(sum[1].Coeff).IsZero() {
		key[1] = sum[1].Var
	} else if len(sum) > 1 {
		return none
	}
	coming := none
	if next.below(limit{num.Of(2), true}) { // signs and orders are worth a round, and so is -1 for "none"
		coming = looser(limit{finite: true}, next)
	}
	for _, at := range m.last[key] {
		if sum[0].Coeff.Sign() < 0 {
			at = at.Add(one).Neg()
		}
		if mark := (limit{at, true}); !mark.below(prev) && mark.below(coming) {
			coming = mark
		}
	}
	return looser(coming, next)
}
