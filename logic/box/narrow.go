package box

import (
	"slices"

	"bicorn/logic/ieee"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// maxPasses bounds how often a condition is gone over, so that its earlier parts profit from the later ones.
const maxPasses = 4

// Assume narrows b by a condition, and reports false if no valuation is left.
func (b *Box) Assume(cond *term.Term) bool {
	for range maxPasses {
		n := narrowing{Box: b, seen: map[View]Range{}}
		if !n.narrow(view(cond), yes) {
			return false
		}
		if !n.gained {
			return true
		}
		b.memo = nil
	}
	return yes.Within(b.Of(cond))
}

// Confine notes that t lies in r, which is within its range so far. It draws no conclusions about the operands of t.
func (b *Box) Confine(t *term.Term, r Range) {
	b.note(view(t), r)
	b.memo = nil
}

func (b *Box) note(v View, r Range) {
	if b.Found == nil {
		b.Found = map[View]Range{}
	}
	b.Found[v] = r
}

// A narrowing is one pass from a condition down to its operands. Within it a range may be out of date, and so too wide.
type narrowing struct {
	*Box
	seen   map[View]Range
	gained bool
}

// narrow keeps the valuations in which v lies in want.
func (n *narrowing) narrow(v View, want Range) bool {
	before := n.at(v)
	if want = want.Meet(before); want.IsVoid() {
		return false
	}
	if !before.Within(want) {
		n.note(v, want)
		n.memo[v], n.gained = want, true
	}
	if seen, ok := n.seen[v]; ok && seen.Within(want) {
		return true
	}
	n.seen[v] = want
	switch t := v.Term; {
	case t.Op == term.OpIte:
		return n.choice(v, want)
	case v.isBits():
		return true
	case t.Sort == term.Bool:
		return maybe.Within(want) || n.condition(t, want.Within(yes))
	case t.Sort == term.Int:
		return n.invert(t, want)
	case t.Op == term.OpFloatNeg:
		return n.narrow(v.operand(0), want.negated())
	case t.Op == term.OpFloatAbs:
		x := n.Of(t.Args[0])
		return n.narrow(v.operand(0), x.Meet(want).Join(x.Meet(want.negated())))
	case t.Op == term.OpFloatConvert && isWithin(t.Args[0].Sort.Format(), t.Sort.Format()):
		if from, to := t.Sort.Format(), t.Args[0].Sort.Format(); !want.IsEmpty() {
			want.Lo, want.Hi = ieee.Up.Convert(from.OfRank(want.Lo), to).Rank(), ieee.Down.Convert(from.OfRank(want.Hi), to).Rank()
		}
		return n.narrow(v.operand(0), want)
	}
	return true
}

func isWithin(f, wider ieee.Format) bool {
	return f.Exponent <= wider.Exponent && f.Precision <= wider.Precision
}

// choice follows the branch of an if-then-else that alone can lie in want.
func (n *narrowing) choice(v View, want Range) bool {
	cond := view(v.Term.Args[0])
	may := truths(!n.at(v.operand(1)).Meet(want).IsVoid(), !n.at(v.operand(2)).Meet(want).IsVoid())
	switch {
	case !n.narrow(cond, may):
		return false
	case n.at(cond).Within(yes):
		return n.narrow(v.operand(1), want)
	case n.at(cond).Within(no):
		return n.narrow(v.operand(2), want)
	}
	return true
}

func (n *narrowing) condition(t *term.Term, holds bool) bool {
	truth := truths(holds, !holds)
	switch t.Op {
	case term.OpNot:
		return n.narrow(view(t.Args[0]), truths(!holds, holds))
	case term.OpAnd, term.OpOr:
		forced := t.Args
		if (t.Op == term.OpAnd) != holds {
			forced = slices.DeleteFunc(slices.Clone(forced), func(a *term.Term) bool { return !truth.Within(n.Of(a)) })
			if len(forced) != 1 {
				return len(forced) > 0
			}
		}
		return !slices.ContainsFunc(forced, func(a *term.Term) bool { return !n.narrow(view(a), truth) })
	case term.OpFloatIsNaN:
		if holds {
			return n.narrow(view(t.Args[0]), Range{intset.Impossible(), true})
		}
		return n.narrow(view(t.Args[0]), Range{})
	case term.OpFloatIsInfinite:
		top := Any(t.Args[0].Sort.Format()).Hi.Sub(num.OfBool(!holds))
		return n.narrow(view(t.Args[0]), Range{intset.Between(top.Neg(), top), !holds})
	}
	return orderOf(t) == unordered || n.compare(view(t.Args[0]), view(t.Args[1]), orderOf(t), holds)
}

func (n *narrowing) compare(left, right View, o order, holds bool) bool {
	a, b := n.at(left), n.at(right)
	switch {
	case holds && o == equal:
		return n.narrow(left, Range{Set: b.Set}) && n.narrow(right, Range{Set: a.Set})
	case holds:
		return n.narrow(left, below(a, b, o == less)) && n.narrow(right, above(b, a, o == less))
	}
	// A comparison also fails of NaN, and then says nothing of the other side.
	keep := func(v View, own, other, rest Range) bool {
		rest.NaN = own.NaN
		return other.NaN || n.narrow(v, rest)
	}
	if o == equal {
		return keep(left, a, b, below(a, b, true).Join(above(a, b, true))) && keep(right, b, a, below(b, a, true).Join(above(b, a, true)))
	}
	return keep(left, a, b, above(a, b, o == atMost)) && keep(right, b, a, below(b, a, o == atMost))
}
