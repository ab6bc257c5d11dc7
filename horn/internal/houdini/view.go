package houdini

import (
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// A view rewrites the terms of a clause over the parameters of one of its atoms. It serves
// only to guess, so it also believes equalities that hold on just some paths through the clause.
type view struct {
	known   term.Binding
	defines map[*term.Term]bool // the equalities that were used up as definitions
	memo    map[*term.Term]*term.Term
}

// viewPasses bounds the length of a chain of definitions that are written in reverse order.
const viewPasses = 6

func newView(c *chc.Clause, a chc.Atom) *view {
	v := &view{known: term.Binding{}, defines: map[*term.Term]bool{}, memo: map[*term.Term]*term.Term{}}
	isEquality := func(t *term.Term) bool { return t.Op == term.OpEq && t.IsComparison() }
	certain := slices.DeleteFunc(term.Conjuncts(c.Constraint), func(t *term.Term) bool { return !isEquality(t) })
	for i, arg := range a.Args {
		if arg.Op == term.OpVar && v.known[arg] == nil {
			v.known[arg] = a.Pred.Params[i]
		}
	}
	for _, equalities := range [][]*term.Term{certain, term.Collect(isEquality, c.Constraint)} {
		for pass, before := 0, -1; pass < viewPasses && before < len(v.known); pass++ {
			before = len(v.known)
			for i, arg := range a.Args {
				if arg.Sort == term.Int && arg.Op != term.OpVar {
					v.solve(arg, a.Pred.Params[i])
				}
			}
			for _, e := range equalities {
				if !v.defines[e] && v.solve(term.Sub(e.Args[0], e.Args[1]), term.Num(0)) {
					v.defines[e] = true
				}
			}
		}
	}
	return v
}

// solve defines the one unknown variable of t so that t equals value, if it can.
func (v *view) solve(t, value *term.Term) bool {
	l := term.Linearize(unwrapped(t))
	var unknown *term.Summand
	rest := []*term.Term{term.Const(l.Const)}
	for i, s := range l.Summands {
		if seen := v.of(s.Atom); seen != nil {
			rest = append(rest, term.Mul(term.Const(s.Coeff), seen))
		} else if unknown != nil || s.Atom.Op != term.OpVar || !s.Coeff.Abs().Is(1) {
			return false
		} else {
			unknown = &l.Summands[i]
		}
	}
	if unknown == nil {
		return false
	}
	v.known[unknown.Atom] = term.Mul(term.Const(unknown.Coeff), term.Sub(value, term.Add(rest...)))
	clear(v.memo)
	return true
}

// of returns t over the parameters, or nil if t depends on more than they tell.
func (v *view) of(t *term.Term) *term.Term {
	switch t.Op {
	case term.OpConst:
		return t
	case term.OpVar:
		return v.known[t]
	}
	seen, ok := v.memo[t]
	if !ok {
		if args := term.Map(v.of, t.Args); !slices.Contains(args, nil) {
			seen = t.With(args...)
		}
		v.memo[t] = seen
	}
	return seen
}

// narrowBits is the width below which runs may well wrap around.
const narrowBits = 16

// isWrap reports whether t reduces a number to a machine word, which on most runs changes nothing.
func isWrap(t *term.Term) bool {
	return term.IsWrap(t) && t.Args[1].Val.BitLen() > narrowBits
}

func unwrapped(t *term.Term) *term.Term {
	if isWrap(t) {
		return t.Args[0]
	}
	return t
}

// maxVariants bounds the number of paths that are followed through one term.
const maxVariants = 6

// variants returns the first few terms that t can amount to, each without conditionals or wrap-around.
func variants(t *term.Term, memo map[*term.Term][]*term.Term) []*term.Term {
	if len(t.Args) == 0 {
		return []*term.Term{t}
	}
	found, ok := memo[t]
	switch {
	case ok:
	case isWrap(t):
		found = variants(t.Args[0], memo)
	case t.Op == term.OpIte:
		found = slices.Concat(variants(t.Args[1], memo), variants(t.Args[2], memo))
	default:
		choices := [][]*term.Term{nil}
		for _, arg := range t.Args {
			var longer [][]*term.Term
			for _, chosen := range choices {
				for _, next := range variants(arg, memo) {
					longer = append(longer, append(slices.Clip(chosen), next))
				}
			}
			choices = longer[:min(len(longer), maxVariants)]
		}
		for _, args := range choices {
			found = append(found, t.With(args...))
		}
	}
	memo[t] = found[:min(len(found), maxVariants)]
	return memo[t]
}
