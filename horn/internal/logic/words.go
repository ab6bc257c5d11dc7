package logic

import (
	"cmp"
	"slices"

	"bicorn/logic/term"
	"bicorn/logic/words"
)

func isWordEquation(t *term.Term) bool { return t.Op == term.OpEq && t.Args[0].Sort.Width() > 0 }

func difference(equation *term.Term) *term.Term { return term.Make(term.OpBVSub, equation.Args...) }

// ofWords returns the normal form of a sum of bit-vectors or of an equation between them, in which like summands are collected.
func (n *Normalizer) ofWords(t *term.Term, operand func(*term.Term) *term.Term) *term.Term {
	sum, build := t, words.Sum
	if t.Op == term.OpEq {
		sum, build = difference(t), words.IsZero
	}
	l, width := words.Linearize(sum), sum.Sort.Width()
	for i, s := range l.Summands {
		l.Summands[i].Atom = operand(s.Atom)
	}
	l = words.Linearize(words.Sum(l, width))
	slices.SortFunc(l.Summands, func(a, b term.Summand) int { return cmp.Compare(n.rank[a.Atom], n.rank[b.Atom]) })
	if t.Op == term.OpEq && len(l.Summands) > 0 && l.Summands[0].Coeff.Sign() < 0 {
		l = words.Linearize(term.Make(term.OpBVNeg, words.Sum(l, width)))
	}
	r := build(l, width)
	if t.Op == term.OpEq && !isWordEquation(r) { // it was folded
		return n.Normal(r)
	}
	return n.intern(r)
}

// solveWordEquation is solveEquation for bit-vectors.
func solveWordEquation(equation *term.Term, define func(v, t *term.Term) bool) {
	zero := difference(equation)
	for _, s := range slices.Backward(words.Linearize(zero).Summands) {
		if s.Atom.Op != term.OpVar || !s.Coeff.Abs().Is(1) {
			continue
		}
		width := zero.Sort.Width()
		rest := term.Make(term.OpBVSub, s.Atom, term.Make(term.OpBVMul, term.Word(s.Coeff, width), zero))
		if define(s.Atom, words.Sum(words.Linearize(rest), width)) {
			return
		}
	}
}
