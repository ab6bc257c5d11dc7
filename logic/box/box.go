// Package box is interval arithmetic on terms with floating-point numbers: a range for each term, with a flag for NaN.
//
//	0 <= x <= 2   gives   1 <= x * x + 1 <= 5, and never NaN
//
// A variable of a graph holds the bits of a float as an integer, so an integer term has a range for each format that it is read in.
// Of integers only bounds are known, and of other sorts nothing. [Decide] makes a decision procedure of this, by splitting boxes.
package box

import (
	"maps"
	"slices"

	"bicorn/logic/ieee"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
	"bicorn/logic/words"
)

// A View is a term, or with a Format the number whose bits are that integer term.
type View struct {
	Term   *term.Term
	Format ieee.Format
}

// view returns the one that stands for t.
func view(t *term.Term) View {
	if t.Op == term.OpFloatOfBits && t.Args[0].Op == term.OpIntToBV {
		return read(t.Args[0].Args[0], t.Sort.Format())
	}
	return View{Term: t}
}

// read returns the view of an integer as a number of a format.
func read(t *term.Term, f ieee.Format) View {
	if Gives(t) == f {
		return view(t.Args[0].Args[0])
	}
	return View{t, f}
}

// Gives returns the format of the number whose bits t is, or the zero Format if t is no [term.FloatBits].
func Gives(t *term.Term) ieee.Format {
	if t.Op == term.OpBVToInt && t.Args[0].Op == term.OpFloatToBits {
		return t.Args[0].Args[0].Sort.Format()
	}
	return ieee.Format{}
}

func (v View) isBits() bool { return v.Format != ieee.Format{} }

// format returns that of a view of a number, and else the zero Format.
func (v View) format() ieee.Format {
	if v.isBits() {
		return v.Format
	}
	return v.Term.Sort.Format()
}

// operand returns the view of an operand, in the format of v.
func (v View) operand(i int) View {
	if v.isBits() {
		return read(v.Term.Args[i], v.Format)
	}
	return view(v.Term.Args[i])
}

// A Box stands for the valuations under which some terms lie in some ranges.
type Box struct {
	// Given, unless nil, returns what is known of a variable beforehand.
	Given func(View) (Range, bool)
	// Found has what has been assumed since.
	Found map[View]Range

	memo map[View]Range
}

// Clone returns a copy of b that may be narrowed on its own.
func (b *Box) Clone() *Box { return &Box{Given: b.Given, Found: maps.Clone(b.Found)} }

// Of returns the range of a term.
func (b *Box) Of(t *term.Term) Range { return b.at(view(t)) }

// Number returns the range of the number whose bits are the integer t.
func (b *Box) Number(t *term.Term, f ieee.Format) Range { return b.at(read(t, f)) }

func (b *Box) at(v View) Range {
	r, ok := b.memo[v]
	if ok {
		return r
	}
	r = b.compute(v)
	if v.Term.Op == term.OpVar && b.Given != nil {
		if given, ok := b.Given(v); ok {
			r = r.Meet(given)
		}
	}
	if found, ok := b.Found[v]; ok {
		r = r.Meet(found)
	}
	if b.memo == nil {
		b.memo = map[View]Range{}
	}
	b.memo[v] = r
	return r
}

func (b *Box) compute(v View) Range {
	switch t := v.Term; {
	case t.Op == term.OpIte:
		cond, r := b.Of(t.Args[0]), nothing
		for i, truth := range []Range{yes, no} {
			if truth.Within(cond) {
				r = r.Join(b.at(v.operand(1 + i)))
			}
		}
		return r
	case v.isBits():
		return ofBits(b.Of(t), v.Format)
	case t.Sort.IsFloat():
		return b.float(t)
	case t.Sort == term.Bool:
		return b.truth(t)
	case t.Sort == term.Int:
		return b.integer(t)
	case t.Sort.Width() > 0:
		return b.word(t)
	}
	return Range{}
}

func (b *Box) operands(t *term.Term) []Range {
	ranges := make([]Range, len(t.Args))
	for i, a := range t.Args {
		ranges[i] = b.Of(a)
	}
	return ranges
}

func (b *Box) float(t *term.Term) Range {
	f, r := t.Sort.Format(), ieee.Rounding(t.Index)
	switch t.Op {
	case term.OpConst:
		return Only(ieee.Number{Format: f, Bits: t.Val})
	case term.OpFloatOfBits:
		return ofBits(b.Of(t.Args[0]), f)
	case term.OpFloatConvert:
		return monotone(b.Of(t.Args[0]), t.Args[0].Sort.Format(), func(x ieee.Number) ieee.Number { return r.Convert(x, f) })
	case term.OpSignedToFloat:
		half := num.Pow2(uint(t.Args[0].Sort.Width()) - 1)
		n := b.Of(t.Args[0]).wrapped(half.Neg(), half.Add(half))
		return Only(r.OfInt(n.Lo, f)).Join(Only(r.OfInt(n.Hi, f)))
	}
	return arithmetic(t, b.operands(t))
}

func (b *Box) word(t *term.Term) Range {
	switch t.Op {
	case term.OpConst:
		return between(t.Val, t.Val)
	case term.OpIntToBV:
		return b.modulo(t.Args[0], num.Pow2(uint(t.Sort.Width())))
	case term.OpFloatToBits:
		return toBits(b.Of(t.Args[0]), t.Args[0].Sort.Format())
	case term.OpFloatToSigned:
		return toInteger(b.Of(t.Args[0]), t.Args[0].Sort.Format(), ieee.Rounding(t.Index), t.Sort.Width())
	}
	return Range{}
}

// modulo returns a range with a member that is congruent to t. That keeps the sign of a word which is read as unsigned and then wrapped.
func (b *Box) modulo(t *term.Term, modulus num.Int) Range {
	switch {
	case t.Op == term.OpBVToInt && num.Pow2(uint(t.Args[0].Sort.Width())).Mod(modulus).IsZero():
		return b.Of(t.Args[0])
	case t.Op == term.OpAdd && len(t.Args) == 2 && t.Args[1].IsConst():
		return b.modulo(t.Args[0], modulus).shifted(t.Args[1].Val)
	}
	return b.Of(t)
}

func (b *Box) integer(t *term.Term) Range {
	switch {
	case t.IsConst():
		return between(t.Val, t.Val)
	case t.Op == term.OpBVToInt:
		return b.Of(t.Args[0]).wrapped(num.Int{}, num.Pow2(uint(t.Args[0].Sort.Width())))
	case t.Op == term.OpMod && t.Args[1].IsConst() && t.Args[1].Val.Sign() > 0:
		return b.modulo(t.Args[0], t.Args[1].Val).wrapped(num.Int{}, t.Args[1].Val)
	}
	if r := words.RangeOf(t, func(a *term.Term) *words.Range {
		if r := b.Of(a); r.isBounded() {
			return &words.Range{Lo: r.Lo, Hi: r.Hi}
		}
		return nil
	}); r != nil {
		return between(r.Lo, r.Hi)
	}
	return Range{}
}

func (b *Box) truth(t *term.Term) Range {
	x := b.operands(t)
	if slices.ContainsFunc(x, Range.IsVoid) {
		return nothing
	}
	some := func(r Range) bool { return slices.ContainsFunc(x, func(s Range) bool { return s.Within(r) }) }
	all := func(r Range) bool { return !slices.ContainsFunc(x, func(s Range) bool { return !s.Within(r) }) }
	switch t.Op {
	case term.OpConst:
		return between(t.Val, t.Val)
	case term.OpNot:
		return x[0].negated().shifted(num.Of(1))
	case term.OpAnd:
		return truths(!some(no), !all(yes))
	case term.OpOr:
		return truths(!all(no), !some(yes))
	case term.OpFloatIsNaN:
		return truths(x[0].NaN, !x[0].IsEmpty())
	case term.OpFloatIsNegative:
		return truths(!x[0].IsEmpty() && x[0].Lo.Sign() <= 0, x[0].NaN || x[0].Hi.Sign() >= 0)
	case term.OpFloatIsInfinite:
		infinity := Only(t.Args[0].Sort.Format().Infinity(false))
		return truths(infinity.Within(magnitude(x[0])), !magnitude(x[0]).Within(infinity))
	}
	switch order := orderOf(t); {
	case order == unordered:
		return maybe
	case x[0].IsEmpty() || x[1].IsEmpty():
		return no
	case order == equal:
		lo, isConstant := x[0].Constant()
		return truths(!x[0].Set.Meet(x[1].Set).IsEmpty(), x[0].NaN || x[1].NaN || !isConstant || !x[1].Leq(intset.Exactly(lo)))
	default:
		mayHold, mayFail := below(x[0], x[1], order == less), below(x[1], x[0], order != less)
		return truths(!mayHold.IsEmpty(), !mayFail.IsEmpty() || x[0].NaN || x[1].NaN)
	}
}

// An order is what a comparison asks of two ranks or integers. It is false of NaN.
type order uint8

const (
	unordered order = iota
	less
	atMost
	equal
)

func orderOf(t *term.Term) order {
	switch t.Op {
	case term.OpLt, term.OpFloatLt:
		return less
	case term.OpLe, term.OpFloatLe:
		return atMost
	case term.OpFloatEq:
		return equal
	}
	if t.Op == term.OpEq && (t.Args[0].Sort == term.Int || t.Args[0].Sort == term.Bool) {
		return equal
	}
	return unordered
}

// below returns the members of a that are at most some member of b, or strictly less.
func below(a, b Range, strictly bool) Range {
	if !b.HasHi {
		return Range{Set: a.Set}
	}
	return a.Meet(Range{Set: intset.AtMost(b.Hi.Sub(num.OfBool(strictly)))})
}

func above(a, b Range, strictly bool) Range {
	return below(a.negated(), b.negated(), strictly).negated()
}
