package term

import (
	"slices"

	"bicorn/logic/num"
)

// A Linear is Const plus a sum of distinct atoms with non-zero coefficients.
// An atom is a variable or any integer term that is not a sum or a multiple.
type Linear struct {
	Summands []Summand
	Const    num.Int
}

// A Summand is Coeff * Atom.
type Summand struct {
	Coeff num.Int
	Atom  *Term
}

// Linearize returns the integer t as a linear form, with the atoms in the order of their first occurrence.
func Linearize(t *Term) Linear {
	// Weights flow from the root down, in an order that meets each shared node once.
	var order []*Term
	weight := map[*Term]num.Int{}
	var visit func(*Term)
	visit = func(t *Term) {
		if _, ok := weight[t]; ok {
			return
		}
		weight[t] = num.Int{}
		for _, a := range linearOperands(t) {
			visit(a)
		}
		order = append(order, t)
	}
	visit(t)
	weight[t] = num.Of(1)
	for _, n := range slices.Backward(order) {
		w := weight[n]
		if isMultiple(n) {
			w = w.Mul(n.Args[0].Val)
		}
		for _, a := range linearOperands(n) {
			weight[a] = weight[a].Add(w)
		}
	}
	var l Linear
	var atoms Set
	for _, n := range order {
		if n.IsConst() {
			l.Const = l.Const.Add(weight[n].Mul(n.Val))
		} else if linearOperands(n) == nil {
			i, isNew := atoms.Add(n)
			if isNew {
				l.Summands = append(l.Summands, Summand{Atom: n})
			}
			l.Summands[i].Coeff = l.Summands[i].Coeff.Add(weight[n])
		}
	}
	l.Summands = slices.DeleteFunc(l.Summands, func(s Summand) bool { return s.Coeff.IsZero() })
	return l
}

func isMultiple(t *Term) bool { return t.Op == OpMul && !t.IsNonlinear() }

func linearOperands(t *Term) []*Term {
	switch {
	case t.Op == OpAdd:
		return t.Args
	case isMultiple(t):
		return t.Args[1:]
	}
	return nil
}

// Coeff returns the coefficient of atom in l.
func (l Linear) Coeff(atom *Term) num.Int {
	for _, s := range l.Summands {
		if Equal(s.Atom, atom) {
			return s.Coeff
		}
	}
	return num.Int{}
}

// Term returns l as a sum.
func (l Linear) Term() *Term {
	parts := make([]*Term, 0, len(l.Summands)+1)
	for _, s := range l.Summands {
		parts = append(parts, Mul(Const(s.Coeff), s.Atom))
	}
	return Add(append(parts, Const(l.Const))...)
}

// Compare returns "l op 0" for OpEq, OpLe or OpLt, with each summand on the side where it is positive.
func (l Linear) Compare(op Op) *Term {
	var left, right Linear
	for _, s := range l.Summands {
		if s.Coeff.Sign() > 0 {
			left.Summands = append(left.Summands, s)
		} else {
			right.Summands = append(right.Summands, Summand{s.Coeff.Neg(), s.Atom})
		}
	}
	if len(left.Summands) == 0 {
		left.Const = l.Const
	} else {
		right.Const = l.Const.Neg()
	}
	return Make(op, left.Term(), right.Term())
}
