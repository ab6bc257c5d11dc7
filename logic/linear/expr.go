package linear

import (
	"slices"
	"strconv"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

// An Expr is a sparse affine function of numbered variables.
type Expr struct {
	Summands []Summand // by ascending Var, and none is 0
	Const    num.Int
}

// A Summand is Coeff times a variable.
type Summand struct {
	Var   int
	Coeff num.Int
}

// Var returns the variable v.
func Var(v int) Expr { return Expr{Summands: []Summand{{v, num.Of(1)}}} }

// Sparse returns the function v, whose variables in order are vars.
func Sparse(v Vec, vars []int) Expr {
	e := Expr{Const: v[0]}
	for i, c := range v[1:] {
		if !c.IsZero() {
			e.Summands = append(e.Summands, Summand{vars[i], c})
		}
	}
	slices.SortFunc(e.Summands, func(a, b Summand) int { return a.Var - b.Var })
	return e
}

// Dense returns the constant of e and its summands in vars, as a function of those.
func (e Expr) Dense(vars []int) Vec {
	v := make(Vec, len(vars)+1)
	v[0] = e.Const
	for _, s := range e.Summands {
		if i := slices.Index(vars, s.Var); i >= 0 {
			v[i+1] = s.Coeff
		}
	}
	return v
}

// Plus returns e + k*f.
func (e Expr) Plus(k num.Int, f Expr) Expr {
	sum := Expr{make([]Summand, 0, len(e.Summands)+len(f.Summands)), e.Const.Add(k.Mul(f.Const))}
	rest := e.Summands
	for _, s := range f.Summands {
		for len(rest) > 0 && rest[0].Var < s.Var {
			sum.Summands, rest = append(sum.Summands, rest[0]), rest[1:]
		}
		s.Coeff = s.Coeff.Mul(k)
		if len(rest) > 0 && rest[0].Var == s.Var {
			s.Coeff, rest = s.Coeff.Add(rest[0].Coeff), rest[1:]
		}
		if !s.Coeff.IsZero() {
			sum.Summands = append(sum.Summands, s)
		}
	}
	sum.Summands = append(sum.Summands, rest...)
	return sum
}

// Minus returns e - f.
func (e Expr) Minus(f Expr) Expr { return e.Plus(num.Of(-1), f) }

// Neg returns -e.
func (e Expr) Neg() Expr { return Expr{}.Minus(e) }

// Shift returns e + k.
func (e Expr) Shift(k num.Int) Expr { return Expr{e.Summands, e.Const.Add(k)} }

// Substitute returns e with value in place of the variable of its summand s.
func (e Expr) Substitute(s Summand, value Expr) Expr {
	sum := e.Plus(s.Coeff, value)
	sum.Summands = slices.DeleteFunc(sum.Summands, func(t Summand) bool { return t.Var == s.Var })
	return sum
}

// Map returns e with each variable replaced by its image, unless one has none.
func (e Expr) Map(image func(v int) (Expr, bool)) (Expr, bool) {
	mapped := Expr{Const: e.Const}
	for _, s := range e.Summands {
		f, ok := image(s.Var)
		if !ok {
			return mapped, false
		}
		mapped = mapped.Plus(s.Coeff, f)
	}
	return mapped, true
}

// factor returns the form and the k for which e is k*form + e.Const. The coefficients
// of form are coprime and the first is positive, so parallel expressions share it.
func (e Expr) factor() (form Expr, k num.Int) {
	for _, s := range e.Summands {
		k = num.GCD(k, s.Coeff)
	}
	if len(e.Summands) > 0 && e.Summands[0].Coeff.Sign() < 0 {
		k = k.Neg()
	}
	form.Summands = slices.Clone(e.Summands)
	for i, s := range form.Summands {
		form.Summands[i].Coeff = s.Coeff.Quo(k)
	}
	return form, k
}

// key returns a text that exactly the equal expressions share.
func (e Expr) key() string {
	key := []byte(e.Const.String())
	for _, s := range e.Summands {
		key = append(append(key, '+'), s.Coeff.String()...)
		key = strconv.AppendInt(append(key, '*'), int64(s.Var), 10)
	}
	return string(key)
}

// Linear returns e over the integer terms that name gives its variables.
func (e Expr) Linear(name func(v int) *term.Term) term.Linear {
	l := term.Linear{Const: e.Const}
	for _, s := range e.Summands {
		l.Summands = append(l.Summands, term.Summand{Coeff: s.Coeff, Atom: name(s.Var)})
	}
	return l
}
