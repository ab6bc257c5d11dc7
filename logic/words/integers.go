package words

import (
	"slices"

	"bicorn/logic/term"
)

// Integers reads bit-vectors as integers. A sum wraps once, at its root, and not at all where the ranges of its parts rule that out.
type Integers struct {
	signed map[int]bool // by width
	bounds bounds
}

// AsIntegers returns a reading that suits terms: a width is signed if they use it more often so than otherwise.
func AsIntegers(terms ...*term.Term) *Integers {
	n, votes := &Integers{map[int]bool{}, bounds{}}, map[int]int{}
	term.Walk(func(t *term.Term) {
		switch t.Op {
		case term.OpBVSLe, term.OpBVSLt, term.OpBVSDiv, term.OpBVSRem, term.OpBVSMod, term.OpBVAShr, term.OpSignExtend:
			votes[t.Args[0].Sort.Width()]++
		case term.OpBVULe, term.OpBVULt, term.OpBVUDiv, term.OpBVURem, term.OpBVLShr, term.OpZeroExtend, term.OpBVToInt:
			votes[t.Args[0].Sort.Width()]--
		case term.OpConst: // a small negative number, such as a step down
			if w := t.Sort.Width(); w > 1 && t.Signed().Sign() < 0 && t.Signed().BitLen() <= w/2 {
				n.signed[w] = true
			}
		}
	}, terms...)
	for width, balance := range votes {
		n.signed[width] = balance > 0
	}
	return n
}

// Type returns how words of a sort are read.
func (n *Integers) Type(s term.Sort) Type { return Type{s.Width(), n.signed[s.Width()]} }

// Read returns how the word of a sort is read whose bits are those of the integer variable v, which lies in r.
func (n *Integers) Read(v *term.Term, r Range, s term.Sort) *term.Term {
	n.bounds[v] = &r
	return n.wrap(v, n.Type(s))
}

// Apply returns the constant or application t over integers, given its operands in that form.
// A variable that stands for a word must lie in the range of its Type.
func (n *Integers) Apply(t *term.Term, args []*term.Term) *term.Term {
	for i, a := range t.Args {
		if a.Op == term.OpVar && a.Sort.Width() > 0 && args[i].Op == term.OpVar && n.bounds[args[i]] == nil {
			n.bounds[args[i]] = new(n.Type(a.Sort).Range())
		}
	}
	o := operands{n, t, args}
	switch t.Op {
	case term.OpBVULe:
		return term.Le(o.unsigned(0), o.unsigned(1))
	case term.OpBVULt:
		return term.Lt(o.unsigned(0), o.unsigned(1))
	case term.OpBVSLe:
		return term.Le(o.signed(0), o.signed(1))
	case term.OpBVSLt:
		return term.Lt(o.signed(0), o.signed(1))
	case term.OpBVToInt:
		return o.unsigned(0)
	case term.OpIte:
		return term.Ite(args[0], args[1], args[2])
	}
	switch {
	case t.Sort.Width() > 0:
		return n.wrap(o.congruent(), n.Type(t.Sort))
	case t.IsConst():
		return t
	}
	return t.With(args...)
}

// Formula returns a formula over new integers that is satisfiable exactly if t is. It takes only words, integers and Booleans.
func (n *Integers) Formula(t *term.Term) *term.Term {
	image, parts := n.Image(t, func(*term.Term) *term.Term { return term.NewVar("word", term.Int) }), []*term.Term{}
	for _, v := range term.Vars(image) {
		if r := n.bounds[v]; r != nil {
			parts = append(parts, r.Holds(v))
		}
	}
	return term.And(append(parts, image)...)
}

// Image returns t over integers, given one for each variable that is a word.
func (n *Integers) Image(t *term.Term, integer func(v *term.Term) *term.Term) *term.Term {
	images := map[*term.Term]*term.Term{}
	term.Walk(func(u *term.Term) {
		switch {
		case u.Op != term.OpVar:
			images[u] = n.Apply(u, term.Map(func(a *term.Term) *term.Term { return images[a] }, u.Args))
		case u.Sort.Width() > 0:
			images[u] = integer(u)
		default:
			images[u] = u
		}
	}, t)
	return images[t]
}

// operands are those of t, as integers.
type operands struct {
	*Integers
	t    *term.Term
	args []*term.Term
}

func (o operands) signed(i int) *term.Term {
	return o.wrap(o.args[i], Type{o.t.Args[i].Sort.Width(), true})
}

func (o operands) unsigned(i int) *term.Term {
	return o.wrap(o.args[i], Type{o.t.Args[i].Sort.Width(), false})
}

// congruent returns an integer that the word t wraps.
func (o operands) congruent() *term.Term {
	a, width := o.args, o.t.Sort.Width()
	zero, minusOne := term.Num(0), term.Num(-1)
	switch o.t.Op {
	case term.OpConst:
		return term.Const(o.t.Val)
	case term.OpBVNot:
		return term.Sub(minusOne, a[0])
	case term.OpBVNeg:
		return term.Neg(a[0])
	case term.OpBVAdd:
		return term.Add(a...)
	case term.OpBVSub:
		return term.Sub(a[0], a[1])
	case term.OpBVMul:
		return term.Mul(a[0], a[1])
	case term.OpBVAnd:
		return o.bitwise(term.OpBitAnd)
	case term.OpBVOr:
		return o.bitwise(term.OpBitOr)
	case term.OpBVXor:
		return o.bitwise(term.OpBitXor)
	case term.OpBVUDiv:
		return term.Ite(term.Eq(a[1], zero), minusOne, divide(term.Div, term.Quo, o.unsigned(0), o.unsigned(1)))
	case term.OpBVURem:
		return divide(term.Mod, term.Rem, o.unsigned(0), o.unsigned(1))
	case term.OpBVSDiv:
		return term.Ite(term.Eq(a[1], zero), term.Ite(term.Lt(o.signed(0), zero), term.Num(1), minusOne), term.Quo(o.signed(0), o.signed(1)))
	case term.OpBVSRem:
		return term.Rem(o.signed(0), o.signed(1))
	case term.OpBVSMod:
		rest := term.Rem(o.signed(0), o.signed(1))
		return term.Ite(term.Or(term.Eq(rest, zero), term.Eq(term.Lt(rest, zero), term.Lt(o.signed(1), zero))), rest, term.Add(rest, a[1]))
	case term.OpBVShl:
		return o.shift(func(k int) *term.Term { return term.Mul(term.Const(pow2(k)), a[0]) })
	case term.OpBVLShr:
		return o.shift(func(k int) *term.Term { return o.dropBits(o.unsigned(0), k) })
	case term.OpBVAShr:
		return o.shift(func(k int) *term.Term { return o.dropBits(o.signed(0), k) })
	case term.OpConcat:
		return term.Add(term.Mul(term.Const(pow2(width-o.t.Args[0].Sort.Width())), a[0]), o.unsigned(1))
	case term.OpExtract:
		return o.dropBits(a[0], int(o.t.Index))
	case term.OpZeroExtend:
		return o.unsigned(0)
	case term.OpSignExtend:
		return o.signed(0)
	case term.OpIntToBV:
		return a[0]
	}
	panic("words: " + o.t.Op.String() + " is no operator on bit-vectors")
}

// divide divides natural numbers. The Euclidean operator is the plainer, but only the truncating one is total.
func divide(euclidean, truncating func(a, b *term.Term) *term.Term, a, b *term.Term) *term.Term {
	if b.IsConst() && !b.Is(0) {
		return euclidean(a, b)
	}
	return truncating(a, b)
}

// shift chooses among the shifts by each distance. All from the width up are alike.
func (o operands) shift(by func(k int) *term.Term) *term.Term {
	distance, width := o.unsigned(1), o.t.Sort.Width()
	if k, fits := distance.Val.Int64(); distance.IsConst() && fits && k < int64(width) {
		return by(int(k))
	}
	shifted := by(width)
	for k := range width {
		shifted = term.Ite(term.Eq(distance, term.Num(int64(k))), by(k), shifted)
	}
	return shifted
}

// dropBits returns x without its lowest k bits. A sign bit becomes a comparison.
func (n *Integers) dropBits(x *term.Term, k int) *term.Term {
	quotient := term.Div(x, term.Const(pow2(k)))
	if r := n.bounds.of(quotient); k > 0 && r != nil && !r.Lo.Less(below(r.Hi)) {
		return term.Ite(term.Lt(x, term.Const(r.Hi.Mul(pow2(k)))), term.Const(r.Lo), term.Const(r.Hi))
	}
	return quotient
}

// maxEdges bounds the places at which the bits of a mask change, if it is to become arithmetic.
const maxEdges = 4

// bitwise applies a bit operation, as arithmetic if one operand is a simple mask.
func (o operands) bitwise(op term.Op) *term.Term {
	x, mask := o.args[0], o.args[1]
	if x.IsConst() {
		x, mask = mask, x
	}
	masked, edges, was := term.Num(0), 0, false
	for k := 0; mask.IsConst() && k < o.t.Sort.Width() && edges <= maxEdges; k++ {
		if is := !mask.Val.And(pow2(k)).IsZero(); is != was {
			upper := term.Sub(x, term.Mod(x, term.Const(pow2(k)))) // the bits from k up
			if was {
				upper = term.Neg(upper)
			}
			masked, edges, was = term.Add(masked, upper), edges+1, is
		}
	}
	switch {
	case !mask.IsConst() || edges > maxEdges:
		return term.Make(op, x, mask)
	case op == term.OpBitAnd:
		return masked
	case op == term.OpBitOr:
		return term.Sub(term.Add(x, mask), masked)
	}
	return term.Sub(term.Add(x, mask), term.Mul(term.Num(2), masked))
}

// wrap returns the value of a type that is congruent to x.
func (n *Integers) wrap(x *term.Term, to Type) *term.Term {
	fits := func(x *term.Term) bool { r := n.bounds.of(x); return r != nil && r.within(to.Range()) }
	switch {
	case x.IsConst():
		return term.Const(to.wrap(x.Val))
	case x.Op == term.OpIte && x.Args[1].IsConst() && x.Args[2].IsConst():
		return term.Ite(x.Args[0], n.wrap(x.Args[1], to), n.wrap(x.Args[2], to))
	}
	switch sum := reduced(x, to.Width); {
	case sum.IsConst():
		return n.wrap(sum, to)
	case fits(sum):
		return sum
	case fits(x):
		return x
	default:
		return to.Wrap(sum)
	}
}

// reduced returns a sum that is congruent to x modulo 2^width, with small coefficients and without the remainders that make no difference.
func reduced(x *term.Term, width int) *term.Term {
	l := term.Linearize(x)
	for i, s := range l.Summands {
		if s.Atom.Op != term.OpMod {
			continue
		}
		if k, ok := exponent(s.Atom.Args[1]); ok && s.Coeff.Mul(pow2(k)).Mod(pow2(width)).IsZero() {
			l.Summands[i].Atom = s.Atom.Args[0]
		}
	}
	return smallest(term.Linearize(l.Term()), width).Term()
}

// smallest brings the numbers of l as close to 0 as arithmetic modulo 2^width allows.
func smallest(l term.Linear, width int) term.Linear {
	wrap := Type{width, true}.wrap
	for i, s := range l.Summands {
		l.Summands[i].Coeff = wrap(s.Coeff)
	}
	return term.Linear{Summands: slices.DeleteFunc(l.Summands, func(s term.Summand) bool { return s.Coeff.IsZero() }), Const: wrap(l.Const)}
}
