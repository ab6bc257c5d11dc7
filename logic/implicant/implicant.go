// Package implicant picks from a formula the one convex case that a given model lies in.
// It decides each disjunction and each conditional as the model does, and gives each
// division by a constant a variable for its quotient. It can also project that case onto some variables.
package implicant

import (
	"slices"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Literal says Expr <= 0, or Expr == 0 if it is an Equation.
type Literal struct {
	Expr     *term.Term
	Equation bool
}

// Term returns l as a comparison.
func (l Literal) Term() *term.Term {
	if l.Equation {
		return term.Eq(l.Expr, term.Num(0))
	}
	return term.Le(l.Expr, term.Num(0))
}

// A Cube is a conjunction.
type Cube struct {
	Literals []Literal
	Bools    []*term.Term // Boolean variables and their negations
}

// Term returns c as a formula.
func (c Cube) Term() *term.Term {
	parts := make([]*term.Term, 0, len(c.Literals)+len(c.Bools))
	for _, l := range c.Literals {
		parts = append(parts, l.Term())
	}
	return term.And(append(parts, c.Bools...)...)
}

// A Finder finds cubes that use the same variable for the same quotient. The zero value is ready.
type Finder struct {
	// Quotients gives the term that each new variable stands for.
	Quotients term.Binding
	variables map[*term.Term]*term.Term
	stays     func(division *term.Term) bool // if not nil, tells the divisions that need no variable
}

// Find returns a cube that implies formula and holds under env, which must satisfy formula.
// It fixes an operand of a non-linear operation at its value if pin allows that, and else leaves the operation in place.
func (f *Finder) Find(formula *term.Term, env term.Env, pin func(operand *term.Term) bool) Cube {
	if f.variables == nil {
		f.Quotients, f.variables = term.Binding{}, map[*term.Term]*term.Term{}
	}
	s := &search{Finder: f, eval: env.IntEvaluator(), pin: pin, done: map[*term.Term]*term.Term{}}
	s.justify(formula)
	return s.cube
}

type search struct {
	*Finder
	eval func(*term.Term) (num.Int, error)
	pin  func(*term.Term) bool
	done map[*term.Term]*term.Term
	cube Cube
}

// value is 0 for a term without one. Such a term cannot matter to a formula that holds.
func (s *search) value(t *term.Term) num.Int {
	v, _ := s.eval(t)
	return v
}

func (s *search) holds(t *term.Term) bool { return !s.value(t).IsZero() }

func (s *search) add(a, b *term.Term, gap int64, equation bool) {
	if expr := term.Linearize(term.Add(term.Sub(a, b), term.Num(gap))).Term(); !expr.IsConst() {
		s.cube.Literals = append(s.cube.Literals, Literal{expr, equation})
	}
}

// justify adds literals that give the Boolean t the value that it has.
func (s *search) justify(t *term.Term) {
	if s.done[t] != nil || t.IsConst() {
		return
	}
	s.done[t] = t
	switch {
	case t.Op == term.OpVar:
		s.cube.Bools = append(s.cube.Bools, term.Eq(t, term.Truth(s.holds(t))))
	case t.IsComparison():
		s.compare(t)
	case t.Op == term.OpIte:
		s.justify(s.branch(t))
	case t.Op == term.OpOr && s.holds(t), t.Op == term.OpAnd && !s.holds(t):
		// One operand decides. It costs no literal if it has its own already.
		decides := func(a *term.Term) bool { return s.holds(a) == s.holds(t) }
		if !slices.ContainsFunc(t.Args, func(a *term.Term) bool { return s.done[a] != nil && decides(a) }) {
			s.justify(t.Args[max(0, slices.IndexFunc(t.Args, decides))])
		}
	default:
		for _, a := range t.Args {
			s.justify(a)
		}
	}
}

func (s *search) branch(t *term.Term) *term.Term {
	if s.justify(t.Args[0]); s.holds(t.Args[0]) {
		return t.Args[1]
	}
	return t.Args[2]
}

func (s *search) compare(t *term.Term) {
	a, b := s.integer(t.Args[0]), s.integer(t.Args[1])
	switch holds := s.holds(t); {
	case t.Op == term.OpEq && holds:
		s.add(a, b, 0, true)
	case t.Op == term.OpLe && holds:
		s.add(a, b, 0, false)
	case t.Op == term.OpLt && !holds:
		s.add(b, a, 0, false)
	case s.value(t.Args[0]).Less(s.value(t.Args[1])):
		s.add(a, b, 1, false)
	default:
		s.add(b, a, 1, false)
	}
}

// integer returns a term without conditionals that equals t within the cube.
func (s *search) integer(t *term.Term) *term.Term {
	if len(t.Args) == 0 {
		return t
	}
	if s.done[t] == nil {
		if t.Op == term.OpIte {
			s.done[t] = s.integer(s.branch(t))
		} else {
			s.done[t] = s.operation(t, term.Map(s.integer, t.Args))
		}
	}
	return s.done[t]
}

func (s *search) operation(t *term.Term, args []*term.Term) *term.Term {
	for i := 1; i >= 0 && t.With(args...).IsNonlinear(); i-- {
		if !args[i].IsConst() && s.pin(t.Args[i]) {
			value := term.Const(s.value(t.Args[i]))
			s.add(args[i], value, 0, true)
			args[i] = value
		}
	}
	isDivision := t.Op == term.OpQuo || t.Op == term.OpRem || t.Op == term.OpDiv || t.Op == term.OpMod
	if isDivision && !args[0].IsConst() && args[1].IsConst() && !args[1].Is(0) && (s.stays == nil || !s.stays(t)) {
		return s.divide(t, args[0], args[1])
	}
	return t.With(args...)
}

func (s *search) divide(t, dividend, divisor *term.Term) *term.Term {
	truncates := t.Op == term.OpQuo || t.Op == term.OpRem
	quotient := s.variables[t]
	if quotient == nil {
		quotient = term.NewVar("quotient", term.Int)
		s.variables[t], s.Quotients[quotient] = quotient, term.Div(t.Args[0], t.Args[1])
		if truncates {
			s.Quotients[quotient] = term.Quo(t.Args[0], t.Args[1])
		}
	}
	zero, remainder := term.Num(0), term.Sub(dividend, term.Mul(divisor, quotient))
	size := remainder
	if truncates && s.value(t.Args[0]).Sign() < 0 {
		s.add(dividend, zero, 1, false)
		size = term.Neg(remainder)
	} else if truncates {
		s.add(zero, dividend, 0, false)
	}
	s.add(zero, size, 0, false)
	s.add(size, term.Const(divisor.Val.Abs()), 1, false)
	if t.Op == term.OpQuo || t.Op == term.OpDiv {
		return quotient
	}
	return remainder
}
