package box

import (
	"bicorn/logic/ieee"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Range holds the values of a term. Those of a Boolean are 0 and 1, and a word is congruent to one of its range.
// A floating-point number counts by its [ieee.Number.Rank], so 0 stands for both zeros. The zero Range is all integers.
type Range struct {
	intset.Set
	NaN bool
}

var (
	nothing = Range{Set: intset.Impossible()}
	no      = between(num.Of(0), num.Of(0))
	yes     = between(num.Of(1), num.Of(1))
	maybe   = no.Join(yes)
)

func between(lo, hi num.Int) Range { return Range{Set: intset.Between(lo, hi)} }

func truths(mayHold, mayFail bool) Range { return between(num.OfBool(!mayFail), num.OfBool(mayHold)) }

// Any returns all numbers of a format, and NaN.
func Any(f ieee.Format) Range {
	top := f.Infinity(false).Rank()
	return Range{intset.Between(top.Neg(), top), true}
}

// Only returns the range of one number.
func Only(x ieee.Number) Range {
	if x.IsNaN() {
		return Range{intset.Impossible(), true}
	}
	return between(x.Rank(), x.Rank())
}

// IsVoid reports whether r holds nothing, not even NaN.
func (r Range) IsVoid() bool { return r.IsEmpty() && !r.NaN }

func (r Range) isBounded() bool { return r.HasLo && r.HasHi && !r.IsEmpty() }

// Within reports whether s holds all that r does.
func (r Range) Within(s Range) bool {
	return (s.NaN || !r.NaN) && (r.IsEmpty() || !s.IsEmpty() && r.Leq(s.Set))
}

// Meet returns what r and s share.
func (r Range) Meet(s Range) Range { return Range{r.Set.Meet(s.Set), r.NaN && s.NaN} }

// Join returns the least range that holds r and s.
func (r Range) Join(s Range) Range {
	switch r.NaN = r.NaN || s.NaN; {
	case r.IsEmpty():
		r.Set = s.Set
	case !s.IsEmpty():
		r.Set = intset.Set{Lo: num.Min(r.Lo, s.Lo), Hi: num.Max(r.Hi, s.Hi), HasLo: r.HasLo && s.HasLo, HasHi: r.HasHi && s.HasHi}
	}
	return r
}

func (r Range) negated() Range {
	r.Lo, r.Hi, r.HasLo, r.HasHi = r.Hi.Neg(), r.Lo.Neg(), r.HasHi, r.HasLo
	return r
}

func (r Range) shifted(by num.Int) Range {
	r.Lo, r.Hi = r.Lo.Add(by), r.Hi.Add(by)
	return r
}

// wrapped returns the integers that are congruent to those of r, among so many from lo on.
func (r Range) wrapped(lo, modulus num.Int) Range {
	if turns := r.Lo.Sub(lo).Div(modulus); r.isBounded() && turns.Eq(r.Hi.Sub(lo).Div(modulus)) {
		return r.shifted(turns.Mul(modulus).Neg())
	}
	return between(lo, lo.Add(modulus).Sub(num.Of(1)))
}

// Formula returns the condition that the floating-point term x lies in r.
func (r Range) Formula(x *term.Term) *term.Term {
	f, isNaN := x.Sort.Format(), term.Make(term.OpFloatIsNaN, x)
	if r.IsEmpty() {
		return term.And(isNaN, term.Truth(r.NaN))
	}
	lo, hi := term.Literal(x.Sort, term.Value{Int: f.OfRank(r.Lo).Bits}), term.Literal(x.Sort, term.Value{Int: f.OfRank(r.Hi).Bits})
	if r.NaN {
		return term.And(term.Not(term.Make(term.OpFloatLt, x, lo)), term.Not(term.Make(term.OpFloatLt, hi, x)))
	}
	return term.And(term.Make(term.OpFloatLe, lo, x), term.Make(term.OpFloatLe, x, hi))
}

// Text prints a range of numbers, as in [-1.5,2] or [0,INFINITY]∪NAN.
func (r Range) Text(f ieee.Format) string {
	if r.IsEmpty() {
		return "NAN"
	}
	text := "[" + f.OfRank(r.Lo).String() + "," + f.OfRank(r.Hi).String() + "]"
	if r.NaN {
		text += "∪NAN"
	}
	return text
}
