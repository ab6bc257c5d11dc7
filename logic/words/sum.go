package words

import (
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// IsSum reports whether the root of t adds or subtracts words, or multiplies one by a constant.
func IsSum(t *term.Term) bool {
	return t.Op == term.OpBVAdd || t.Op == term.OpBVSub || t.Op == term.OpBVNeg ||
		t.Op == term.OpBVMul && (t.Args[0].IsConst() || t.Args[1].IsConst())
}

// Linearize returns the word t as a linear form whose atoms are words.
func Linearize(t *term.Term) term.Linear {
	var atoms term.Set
	var places []*term.Term // an integer for each atom
	memo := map[*term.Term]*term.Term{}
	var visit func(*term.Term) *term.Term
	visit = func(t *term.Term) *term.Term {
		switch {
		case memo[t] != nil:
		case t.IsConst():
			memo[t] = term.Const(t.Val)
		case IsSum(t):
			memo[t] = operands{t: t, args: term.Map(visit, t.Args)}.congruent()
		default:
			i, isNew := atoms.Add(t)
			if isNew {
				places = append(places, term.NewIndexedVar("", term.Int, i))
			}
			memo[t] = places[i]
		}
		return memo[t]
	}
	l := smallest(term.Linearize(visit(t)), t.Sort.Width())
	for i, s := range l.Summands {
		l.Summands[i].Atom = atoms.Terms[s.Atom.Index]
	}
	return l
}

// Sum returns a linear form over words of one width as a word.
func Sum(l term.Linear, width int) *term.Term {
	var sum *term.Term
	add := func(op term.Op, t *term.Term) {
		switch {
		case sum != nil:
			sum = term.Make(op, sum, t)
		case op == term.OpBVSub:
			sum = term.Make(term.OpBVNeg, t)
		default:
			sum = t
		}
	}
	for _, sign := range []int{1, -1} {
		for _, s := range l.Summands {
			if s.Coeff.Sign() != sign {
				continue
			}
			if !s.Coeff.Abs().Is(1) {
				s.Atom = term.Make(term.OpBVMul, term.Word(s.Coeff.Abs(), width), s.Atom)
			}
			if sign > 0 {
				add(term.OpBVAdd, s.Atom)
			} else {
				add(term.OpBVSub, s.Atom)
			}
		}
	}
	if constant := term.Word(l.Const, width); sum == nil || !constant.Val.IsZero() {
		add(term.OpBVAdd, constant)
	}
	return sum
}

// IsZero returns the equation that a linear form over words is 0, with each summand on the side where it is positive.
func IsZero(l term.Linear, width int) *term.Term {
	left, right := sides(l)
	return term.Eq(Sum(left, width), Sum(right, width))
}

// sides returns two forms with positive coefficients whose difference is l. The constant goes to the right, unless the left is empty.
func sides(l term.Linear) (left, right term.Linear) {
	for _, s := range l.Summands {
		if s.Coeff.Sign() > 0 {
			left.Summands = append(left.Summands, s)
		} else {
			right.Summands = append(right.Summands, term.Summand{Coeff: s.Coeff.Neg(), Atom: s.Atom})
		}
	}
	if right.Const = l.Const.Neg(); len(left.Summands) == 0 {
		left.Const, right.Const = l.Const, num.Int{}
	}
	return left, right
}
