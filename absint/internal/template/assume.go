package template

import (
	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// maxCases bounds the states into which one condition splits another. The parts of it that would make more are ignored.
const maxCases = 4

// excess returns what is not negative exactly if an inequality holds, and for an equation the difference of its sides.
func (x *step) excess(s *state, cond *term.Term) linear.Expr {
	left := x.value(s, cond.Args[0])
	return x.value(s, cond.Args[1]).Minus(left).Shift(num.OfBool(cond.Op == term.OpLt).Neg())
}

func opposite(e linear.Expr) linear.Expr { return e.Neg().Shift(one.Neg()) }

// judge returns which truths cond may have, taking each comparison on its own.
func (x *step) judge(s *state, cond *term.Term) (mayHold, mayFail bool) {
	if x.fuel--; x.fuel < 0 || cond.IsConst() {
		return cond != term.False, cond != term.True
	}
	switch {
	case cond.Op == term.OpNot:
		mayFail, mayHold = x.judge(s, cond.Args[0])
	case cond.Op == term.OpAnd || cond.Op == term.OpOr:
		all, some := true, false
		for i := 0; all && i < len(cond.Args); i++ {
			goesOn, decides := x.judge(s, cond.Args[i])
			if cond.Op == term.OpOr {
				goesOn, decides = decides, goesOn
			}
			all, some = goesOn, some || decides
		}
		if mayHold, mayFail = all, some; cond.Op == term.OpOr {
			mayHold, mayFail = some, all
		}
	case !cond.IsComparison():
		return true, true
	case cond.Op == term.OpEq:
		values := s.rangeOf(x.excess(s, cond))
		_, isConstant := values.Constant()
		mayHold = values.Has(num.Int{})
		mayFail = !mayHold || !isConstant
	default:
		e := x.excess(s, cond)
		mayFail = !s.entails(e)
		mayHold = !mayFail || !s.entails(opposite(e))
	}
	return mayHold, mayFail
}

// assume returns states that cover the runs of s in which cond has the given truth. It uses s up.
func (x *step) assume(s *state, cond *term.Term, truth bool) []*state {
	if x.fuel--; x.fuel < 0 || cond.IsConversion() {
		return []*state{s}
	}
	switch args := cond.Args; {
	case cond.IsConst():
		return keep(s, (cond == term.True) == truth)
	case cond.IsComparison():
		return keep(s, x.compare(s, cond, truth))
	case cond.Op == term.OpNot:
		return x.assume(s, args[0], !truth)
	case cond.Op == term.OpEq:
		return x.assume(s, term.Ite(args[0], args[1], term.Not(args[1])), truth)
	case cond.Op == term.OpIte:
		holding := x.assumeAll(x.assume(s.clone(), args[0], true), args[1], truth)
		return append(holding, x.assumeAll(x.assume(s, args[0], false), args[2], truth)...)
	case (cond.Op == term.OpAnd) == truth:
		states := []*state{s}
		for _, a := range args {
			states = x.assumeAll(states, a, truth)
		}
		return states
	}
	return x.assumeSome(s, cond.Args, truth)
}

func keep(s *state, ok bool) []*state {
	if !ok {
		return nil
	}
	return []*state{s}
}

func (x *step) assumeAll(states []*state, cond *term.Term, truth bool) (kept []*state) {
	if len(states) > maxCases {
		return states
	}
	for _, s := range states {
		kept = append(kept, x.assume(s, cond, truth)...)
	}
	return kept
}

// assumeSome tries each condition where those before it have failed.
func (x *step) assumeSome(s *state, conds []*term.Term, truth bool) (kept []*state) {
	var open []*term.Term
	for _, cond := range conds {
		may, mayNot := x.judge(s, cond)
		if !truth {
			may, mayNot = mayNot, may
		}
		if !mayNot {
			return []*state{s}
		}
		if may {
			open = append(open, cond)
		}
	}
	rest := []*state{s}
	for i, cond := range open {
		if i == len(open)-1 {
			return append(kept, x.assumeAll(rest, cond, truth)...)
		}
		for _, r := range rest {
			kept = append(kept, x.assume(r.clone(), cond, truth)...)
		}
		if rest = x.assumeAll(rest, cond, !truth); len(kept) > 2*maxCases {
			return append(kept, rest...)
		}
	}
	return kept
}

// maxNotes is how often a comparison is looked at for landmarks. It seldom has new ones later.
const maxNotes = 32

// compare knows of != only what it takes off the end of a range.
func (x *step) compare(s *state, cond *term.Term, truth bool) bool {
	e := s.resolve(x.excess(s, cond))
	if !isConstant(e) && x.noted[cond] < maxNotes {
		x.noted[cond]++
		if x.note(s, x.live, e); cond.Op == term.OpEq {
			x.note(s, x.live, e.Neg())
		}
	}
	switch {
	case cond.Op != term.OpEq && truth:
		return s.require(e)
	case cond.Op != term.OpEq:
		return s.require(opposite(e))
	case truth:
		return s.equate(e)
	case s.entails(e):
		return s.require(e.Shift(one.Neg()))
	case s.entails(e.Neg()):
		return s.require(opposite(e))
	}
	return true
}

// assign returns states that cover s after v := t. If it is to split, the arms of a choice stay apart.
func (x *step) assign(s *state, v, t *term.Term, splits int) (after []*state) {
	if t.Op != term.OpIte || splits == 0 {
		s.set(v, x.value(s, t))
		return []*state{s}
	}
	switch mayHold, mayFail := x.judge(s, t.Args[0]); {
	case !mayFail:
		return x.assign(s, v, t.Args[1], splits)
	case !mayHold:
		return x.assign(s, v, t.Args[2], splits)
	}
	for i, from := range []*state{s.clone(), s} {
		for _, within := range x.assume(from, t.Args[0], i == 0) {
			after = append(after, x.assign(within, v, t.Args[1+i], splits-1)...)
		}
	}
	return after
}

// countDown is assign for a wrap. It keeps apart the runs in which a count has just passed below zero, as at the end of while (n--).
func (x *step) countDown(s *state, v, wrap *term.Term) (after []*state) {
	value, modulus := x.value(s, wrap.Args[0]), wrap.Args[1].Val
	if r := s.rangeOf(value); r.HasLo && r.Lo.Sign() < 0 && r.Lo.BitLen() <= maxStepBits && r.HasHi && r.Hi.Less(modulus) {
		if below := s.clone(); below.require(opposite(value)) {
			below.set(v, value.Shift(modulus))
			after = append(after, below)
		}
		s.set(v, value)
		return append(after, keep(s, s.require(value))...)
	}
	s.set(v, x.apply(s, term.OpMod, value, constant(modulus)))
	return []*state{s}
}
