package box

import (
	"maps"
	"slices"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

// halves returns two boxes that cover b, given that v has several values in it.
func (b *Box) halves(v View) [2]*Box {
	low := b.at(v)
	high := low
	if low.NaN {
		low.NaN, high.Set = false, nothing.Set
	} else {
		low.Hi = low.Lo.Add(low.Hi).Div(num.Of(2))
		high.Lo = low.Hi.Add(num.Of(1))
	}
	with := func(part Range) *Box {
		c := b.Clone()
		c.note(v, part)
		return c
	}
	return [2]*Box{with(low), with(high)}
}

// doubts returns what keeps the range of t wide: the first condition that is open, and the variables that have several values.
func (b *Box) doubts(t *term.Term) (cond *term.Term, vars []View) {
	seen, bare := map[View]bool{}, b.Clone()
	maps.DeleteFunc(bare.Found, func(v View, _ Range) bool {
		return v.Term.Op != term.OpVar && v.Term.Sort != term.Bool || isAtom(v.Term)
	})
	var visit func(v View)
	visit = func(v View) {
		t, r := v.Term, b.at(v)
		if seen[v] || t.IsConst() || isAtom(t) && !maybe.Within(bare.at(v)) {
			return
		}
		switch seen[v] = true; {
		case t.Op == term.OpVar:
			if r.isBounded() && (r.NaN || r.Lo.Less(r.Hi)) {
				vars = append(vars, v)
			}
		case t.Op == term.OpIte:
			if cond == nil && maybe.Within(b.Of(t.Args[0])) {
				cond = t.Args[0]
			}
			visit(view(t.Args[0]))
			for i, truth := range []Range{yes, no} {
				if truth.Within(b.Of(t.Args[0])) {
					visit(v.operand(1 + i))
				}
			}
		case v.isBits():
			visit(view(t))
		case t.Op == term.OpAnd || t.Op == term.OpOr:
			decisive := truths(t.Op == term.OpOr, t.Op == term.OpAnd)
			if i := slices.IndexFunc(t.Args, func(a *term.Term) bool { return b.Of(a).Within(decisive) }); i >= 0 {
				visit(view(t.Args[i]))
				return
			}
			if i := slices.IndexFunc(t.Args, func(a *term.Term) bool { return maybe.Within(b.Of(a)) }); cond == nil && i >= 0 {
				cond = t.Args[i]
			}
			fallthrough
		default:
			for _, a := range t.Args {
				visit(view(a))
			}
		}
	}
	visit(view(t))
	return cond, vars
}

func isAtom(t *term.Term) bool {
	return t.Sort == term.Bool && len(t.Args) > 0 && t.Args[0].Sort != term.Bool
}

// Cases returns boxes that cover b under a condition. They part the ways that t can go, down to some depth.
func (b *Box) Cases(given, t *term.Term, depth int) []*Box {
	if !b.Assume(given) {
		return nil
	}
	cond, _ := b.doubts(t)
	if cond == nil || depth == 0 {
		return []*Box{b}
	}
	return append(b.Clone().Cases(term.And(given, cond), t, depth-1), b.Cases(term.And(given, term.Not(cond)), t, depth-1)...)
}

// guessEvery is after how many boxes a valuation is tried.
const guessEvery = 16

// Decide splits boxes until the formula is false in each. It goes by cases first, and then halves the widest variable.
// It gives up when there is to be no more, at a box that it cannot split, or when it has found the formula true.
// It then returns a valuation from the last box.
func Decide(formula *term.Term, more func() bool) (refuted bool, guess term.Env) {
	type task struct {
		*Box
		given *term.Term
	}
	for open, count := []task{{&Box{}, formula}}, 0; len(open) > 0; {
		b := open[len(open)-1]
		if open = open[:len(open)-1]; !b.Assume(b.given) {
			continue
		}
		cond, vars := b.doubts(b.given)
		switch count++; {
		case cond == nil && vars == nil, !more(), count%guessEvery == 0 && b.point(formula).Holds(formula):
			return false, b.point(formula)
		case cond != nil:
			open = append(open, task{b.Clone(), term.And(b.given, term.Not(cond))}, task{b.Box, term.And(b.given, cond)})
		default:
			halves := b.halves(slices.MaxFunc(vars, func(u, v View) int { return b.spread(u) - b.spread(v) }))
			open = append(open, task{halves[1], b.given}, task{halves[0], b.given})
		}
	}
	return true, nil
}

// spread counts how often the range of v can be halved. Numbers come before integers, which intervals seldom decide.
func (b *Box) spread(v View) int {
	r := b.at(v)
	if f := v.format(); f.Width() > 0 {
		return term.MaxWidth + r.Hi.Sub(r.Lo).BitLen()
	}
	return r.Hi.Sub(r.Lo).BitLen()
}

// point returns values from b for the variables of t.
func (b *Box) point(t *term.Term) term.Env {
	nearZero := func(r Range) (n num.Int) {
		if r.HasLo {
			n = num.Max(n, r.Lo)
		}
		if r.HasHi {
			n = num.Min(n, r.Hi)
		}
		return n
	}
	env := term.Env{}
	for _, v := range term.Vars(t) {
		env[v] = term.Literal(v.Sort, term.Value{Int: nearZero(b.Of(v))}).Value()
	}
	for v, r := range b.Found {
		if f := v.format(); v.Term.Op == term.OpVar && f.Width() > 0 && r.IsEmpty() {
			env.Set(v.Term, f.NaN().Bits)
		} else if v.Term.Op == term.OpVar && f.Width() > 0 {
			env.Set(v.Term, f.OfRank(nearZero(r)).Bits)
		}
	}
	return env
}
