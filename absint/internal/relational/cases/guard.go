package cases

import (
	"bicorn/logic/linear"
	"bicorn/logic/num"
)

// A Guard is constraints of which each point satisfies exactly one.
type Guard []linear.Constraint

// GuardOf returns the guard that tells where c holds from where it does not, or nil if that takes too many cases.
// Constraints that make the same distinction get the same guard.
func GuardOf(c linear.Constraint) Guard {
	if c = c.Normal(); len(c.Expr.Summands) == 0 {
		return nil
	}
	switch {
	case c.Inequality && c.Expr.Summands[0].Coeff.Sign() < 0:
		return Guard{c.Opposite(), c}
	case c.Inequality:
		return Guard{c, c.Opposite()}
	case c.IsEquality():
		sides := c.Inequalities()
		return Guard{c, sides[0].Opposite(), sides[1].Opposite()}
	case num.Of(MaxResidues).Less(c.Modulus):
		return nil
	}
	var g Guard
	for r := (num.Int{}); r.Less(c.Modulus); r = r.Add(num.Of(1)) {
		g = append(g, linear.Constraint{Expr: linear.Expr{Summands: c.Expr.Summands, Const: r}, Test: c.Test})
	}
	return g
}

// A Part is the points of a state that take, at each guard, the alternative that Key has at its position.
type Part[S any] struct {
	Key   string
	State S
}

// Partition cuts state along guards. It fails if there are more parts than limit.
func Partition[S Region[S]](state S, guards []Guard, limit int) (parts []Part[S], ok bool) {
	if isEmpty(state) {
		return nil, true
	}
	var cut func(state S, key []byte) bool
	cut = func(state S, key []byte) bool {
		if len(key) == len(guards) {
			parts = append(parts, Part[S]{string(key), state})
			return len(parts) <= limit
		}
		for i, c := range guards[len(key)] {
			if part := state.Meet(c); !isEmpty(part) && !cut(part, append(key, byte(i))) {
				return false
			}
		}
		return true
	}
	ok = cut(state, make([]byte, 0, len(guards)))
	return parts, ok
}

// Chosen returns the alternatives that a key stands for.
func Chosen(guards []Guard, key string) []linear.Constraint {
	chosen := make([]linear.Constraint, len(guards))
	for i, g := range guards {
		chosen[i] = g[key[i]]
	}
	return chosen
}

// IsOverflow reports whether g looks like a limit of a machine type, at which a loop hardly starts a new phase.
func (g Guard) IsOverflow() bool {
	size := g[0].Expr.Const.Abs()
	limit := num.Pow2(uint(max(size.Add(size.Quo(num.Of(2))).BitLen(), 1) - 1))
	return limit.BitLen() > 31 && size.Sub(limit).BitLen() < 16
}

// Hints returns bounds at which a widening may stop: both sides of g, each also one step further.
func (g Guard) Hints() []linear.Constraint {
	var hints []linear.Constraint
	for _, c := range g {
		if c.Inequality {
			hints = append(hints, c, linear.Constraint{Expr: c.Expr.Shift(num.Of(1)), Test: c.Test})
		}
	}
	return hints
}
