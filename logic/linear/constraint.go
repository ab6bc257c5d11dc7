package linear

import (
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Test is a condition on an integer. The zero value is "equals 0".
type Test struct {
	Inequality bool    // it is at least 0
	Modulus    num.Int // otherwise: it is a multiple of Modulus, which is not negative
}

// NonNegative is the test of an inequality.
func NonNegative() Test { return Test{Inequality: true} }

// IsEquality reports whether only 0 passes t.
func (t Test) IsEquality() bool { return !t.Inequality && t.Modulus.IsZero() }

// Passing returns the integers that pass t.
func (t Test) Passing() intset.Set {
	if t.Inequality {
		return intset.AtLeast(num.Int{})
	}
	return intset.Congruent(num.Int{}, t.Modulus)
}

// Always reports whether all members of f pass t.
func (t Test) Always(f intset.Set) bool {
	c, isConstant := f.Constant()
	switch {
	case f.IsEmpty():
		return true
	case t.Inequality:
		return f.HasLo && f.Lo.Sign() >= 0
	case isConstant:
		return c.Rem(t.Modulus).IsZero()
	}
	return t.Modulus.Is(1) || !f.Modulus.IsZero() && f.Modulus.Rem(t.Modulus).IsZero() && f.Residue.Rem(t.Modulus).IsZero()
}

// Never reports whether no member of f passes t.
func (t Test) Never(f intset.Set) bool { return f.Meet(t.Passing()).IsEmpty() }

// A Constraint says that an expression passes a test.
type Constraint struct {
	Expr Expr
	Test
}

// Within returns the constraints that make e a member of f.
func (e Expr) Within(f intset.Set) []Constraint {
	if c, ok := f.Constant(); ok {
		return []Constraint{{Expr: e.Shift(c.Neg())}}
	}
	var cs []Constraint
	if !f.Modulus.IsZero() {
		cs = append(cs, Constraint{e.Shift(f.Residue.Neg()), Test{Modulus: f.Modulus}})
	}
	if f.HasLo {
		cs = append(cs, Constraint{e.Shift(f.Lo.Neg()), NonNegative()})
	}
	if f.HasHi {
		cs = append(cs, Constraint{e.Neg().Shift(f.Hi), NonNegative()})
	}
	return cs
}

// Inequalities returns the inequalities that c amounts to: none for a congruence.
func (c Constraint) Inequalities() []Constraint {
	switch {
	case c.Inequality:
		return []Constraint{c}
	case c.IsEquality():
		return []Constraint{{c.Expr, NonNegative()}, {c.Expr.Neg(), NonNegative()}}
	}
	return nil
}

// Normal returns c with coprime coefficients if it is an inequality or an equality, whose first is then positive.
func (c Constraint) Normal() Constraint {
	form, k := c.Expr.factor()
	switch {
	case k.IsZero() || !c.Inequality && !c.IsEquality():
		return c
	case c.Inequality && k.Sign() < 0:
		return Constraint{form.Neg().Shift(c.Expr.Const.Div(k.Neg())), c.Test}
	case c.Inequality || c.Expr.Const.Rem(k).IsZero():
		return Constraint{form.Shift(c.Expr.Const.Div(k)), c.Test}
	}
	return Constraint{Expr: Expr{Const: num.Of(1)}}
}

// Opposite returns the negation of the inequality c.
func (c Constraint) Opposite() Constraint {
	return Constraint{c.Expr.Neg().Shift(num.Of(-1)), c.Test}
}

// Key returns a text that exactly the equal constraints share.
func (c Constraint) Key() string {
	if c.Inequality {
		return c.Expr.key()
	}
	return c.Expr.key() + "%" + c.Modulus.String()
}

// Formula returns c over the integer terms that name gives its variables.
func (c Constraint) Formula(name func(v int) *term.Term) *term.Term {
	switch {
	case c.Inequality:
		return c.Expr.Neg().Linear(name).Compare(term.OpLe)
	case c.IsEquality():
		return c.Expr.Linear(name).Compare(term.OpEq)
	}
	sum := Expr{Summands: c.Expr.Summands}.Linear(name).Term()
	return term.Eq(term.Mod(sum, term.Const(c.Modulus)), term.Const(c.Expr.Const.Neg().Mod(c.Modulus)))
}
