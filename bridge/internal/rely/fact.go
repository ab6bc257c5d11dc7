package rely

import (
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// signs is a set of outcomes of a comparison.
type signs uint8

const (
	less signs = 1 << iota
	equal
	greater
	anySign = less | equal | greater
)

// A fact says which signs x - factor*y - constant has had, where x and y are parameters of a view.
type fact struct {
	x, y     int // y is none if the factor is 0
	factor   int64
	constant num.Int
	modulus  int64 // unless it is 0, x stands for its remainder
	adapts   bool  // the first state picks the constant
	isCoarse bool  // less and greater are not told apart
	// unless, if set, has two parameters. The fact says nothing of the states in which they are equal.
	unless *[2]int
	seen   signs
}

// admit makes f true of a state, and reports whether it was not.
func (f *fact) admit(state []term.Value) bool {
	if f.unless != nil && state[f.unless[0]].Int.Eq(state[f.unless[1]].Int) {
		return false
	}
	value := state[f.x].Int
	if f.modulus != 0 {
		value = value.Mod(num.Of(f.modulus))
	}
	if f.factor != 0 {
		value = value.Sub(num.Of(f.factor).Mul(state[f.y].Int))
	}
	if f.adapts && f.seen == 0 {
		f.constant = value
	}
	sign := [...]signs{less, equal, greater}[value.Cmp(f.constant)+1]
	if f.seen&sign != 0 {
		return false
	}
	if f.seen |= sign; f.isCoarse && sign != equal {
		f.seen |= less | greater
	}
	return true
}

// isVoid reports whether f says nothing.
func (f *fact) isVoid() bool { return f.seen == anySign }

func (f *fact) formula(params []*term.Term) *term.Term {
	x, y := params[f.x], term.Add(term.Mul(term.Num(f.factor), params[f.y]), term.Const(f.constant))
	if f.modulus != 0 {
		x = term.Mod(x, term.Num(f.modulus))
	}
	claim := term.False
	if f.seen != 0 {
		claim = [...]func(a, b *term.Term) *term.Term{
			less: term.Lt, equal: term.Eq, greater: term.Gt, less | equal: term.Le, greater | equal: term.Ge, less | greater: term.Ne,
		}[f.seen](x, y)
	}
	if f.unless != nil {
		return term.Or(term.Eq(params[f.unless[0]], params[f.unless[1]]), claim)
	}
	return claim
}

// conjunction returns a formula for facts. It leaves out most of those that the others imply.
func conjunction(facts []*fact, params []*term.Term) *term.Term {
	type bound struct {
		x, y   int
		factor int64
		unless *[2]int
		side   signs
	}
	isBound := func(f *fact, side signs) bool { return f.modulus == 0 && f.seen != 0 && f.seen&side == 0 }
	tightest, constant := map[bound]*fact{}, map[int]bool{}
	for _, f := range facts {
		constant[f.x] = constant[f.x] || f.factor == 0 && f.unless == nil && f.modulus == 0 && f.seen == equal
		for _, side := range []signs{less, greater} {
			key := bound{f.x, f.y, f.factor, f.unless, side}
			if best := tightest[key]; isBound(f, side) && (best == nil || f.isTighter(best, side)) {
				tightest[key] = f
			}
		}
	}
	var parts term.Set
	for _, f := range facts {
		isTightest := func(side signs) bool { return tightest[bound{f.x, f.y, f.factor, f.unless, side}] == f }
		switch {
		case constant[f.x] && f.seen != 0 && (f.factor != 0 && constant[f.y] || f.factor == 0 && (f.seen != equal || f.modulus != 0) && f.unless == nil):
		case !isBound(f, less) && !isBound(f, greater), isTightest(less), isTightest(greater):
			parts.Add(f.formula(params))
		}
	}
	return term.And(parts.Terms...)
}

// isTighter reports whether f excludes more than g, of two bounds that exclude one side.
func (f *fact) isTighter(g *fact, side signs) bool {
	edge := func(f *fact) num.Int { // the last value that it allows, counted toward the side
		c := f.constant
		if side == less {
			c = c.Neg()
		}
		return c.Sub(num.OfBool(f.seen&equal == 0))
	}
	order := edge(f).Cmp(edge(g))
	return order < 0 || order == 0 && f.seen == equal && g.seen != equal
}
