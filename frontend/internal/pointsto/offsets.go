package pointsto

import (
	"cmp"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Offsets is the integers Base + k*Step for all k, after Granger's congruences. The zero value is the empty set.
type Offsets struct {
	Base, Step int64
	Some       bool
}

// Any is all integers.
var Any = Offsets{Step: 1, Some: true}

// maxBits keeps sums of offsets within an int64. A set with larger numbers becomes Any.
const maxBits = 48

// Exactly returns the set of one number.
func Exactly(n int64) Offsets { return Every(n, 0) }

// Every returns the numbers that differ from base by a multiple of step.
func Every(base, step int64) Offsets { return congruent(num.Of(base), num.Of(step)) }

func congruent(base, step num.Int) Offsets {
	if step = step.Abs(); !step.IsZero() {
		base = base.Mod(step)
	}
	if base.BitLen() > maxBits || step.BitLen() > maxBits {
		return Any
	}
	b, _ := base.Int64()
	s, _ := step.Int64()
	return Offsets{b, s, true}
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// IsConst reports whether Base is the only member.
func (a Offsets) IsConst() bool { return a.Some && a.Step == 0 }

// Has reports whether n is a member.
func (a Offsets) Has(n int64) bool {
	return a.Some && (n == a.Base || a.Step != 0 && (n-a.Base)%a.Step == 0)
}

// Within reports whether each member of a is one of b.
func (a Offsets) Within(b Offsets) bool {
	return !a.Some || b.Has(a.Base) && (a.Step == 0 || b.Step != 0 && a.Step%b.Step == 0)
}

// Join returns the least set that holds both.
func (a Offsets) Join(b Offsets) Offsets {
	switch {
	case !a.Some || a == b:
		return b
	case !b.Some:
		return a
	}
	return Every(a.Base, gcd(gcd(a.Step, b.Step), a.Base-b.Base))
}

// Add returns the sums.
func (a Offsets) Add(b Offsets) Offsets {
	if !a.Some || !b.Some {
		return Offsets{}
	}
	return Every(a.Base+b.Base, gcd(a.Step, b.Step))
}

// Sub returns the differences.
func (a Offsets) Sub(b Offsets) Offsets { return a.Add(Offsets{-b.Base, b.Step, b.Some}) }

// Mul returns a set that holds the products.
func (a Offsets) Mul(b Offsets) Offsets {
	if !a.Some || !b.Some {
		return Offsets{}
	}
	times := func(x, y int64) num.Int { return num.Of(x).Mul(num.Of(y)) }
	return congruent(times(a.Base, b.Base), num.GCD(times(a.Step, b.Step), num.GCD(times(a.Base, b.Step), times(a.Step, b.Base))))
}

// Between reports whether some member lies strictly between lo and hi.
func (a Offsets) Between(lo, hi int64) bool { return a.within(lo, hi).Some }

// within returns a set that holds the members strictly between lo and hi.
func (a Offsets) within(lo, hi int64) Offsets {
	first := a.Base
	if a.Step != 0 {
		first = lo + 1 + Every(a.Base-lo-1, a.Step).Base
	}
	switch {
	case !a.Some || first <= lo || hi <= first:
		return Offsets{}
	case hi <= first+a.Step:
		return Exactly(first)
	}
	return a
}

func compare(a, b Offsets) int {
	return cmp.Or(cmp.Compare(a.Step, b.Step), cmp.Compare(a.Base, b.Base))
}

// member returns a term that takes the value of each member, for some value of k. The set must not be empty.
func (a Offsets) member(k *term.Term) *term.Term {
	return term.Add(term.Num(a.Base), term.Mul(term.Num(a.Step), k))
}

// contains returns the condition that t is a member.
func (a Offsets) contains(t *term.Term) *term.Term {
	switch {
	case !a.Some:
		return term.False
	case a.Step == 0:
		return term.Eq(t, term.Num(a.Base))
	}
	_, rest := Divide(t, num.Of(a.Step))
	return term.Eq(rest, term.Num(a.Base))
}

// Divide returns the Euclidean quotient and remainder, with the multiples of the divisor taken out of the division.
func Divide(t *term.Term, by num.Int) (quotient, rest *term.Term) {
	l := term.Linearize(t)
	whole, part := term.Linear{Const: l.Const.Div(by)}, term.Linear{Const: l.Const.Mod(by)}
	for _, s := range l.Summands {
		if s.Coeff.Mod(by).IsZero() {
			whole.Summands = append(whole.Summands, term.Summand{Coeff: s.Coeff.Div(by), Atom: s.Atom})
		} else {
			part.Summands = append(part.Summands, s)
		}
	}
	return term.Add(whole.Term(), term.Div(part.Term(), term.Const(by))), term.Mod(part.Term(), term.Const(by))
}

// A Span is some bytes in a row.
type Span struct {
	At    Offsets
	Bytes int64 // at most
}

// Endless is the Bytes of a span of unknown length.
const Endless = 1 << (maxBits + 2)

// Overlaps reports whether the two may share a byte.
func (a Span) Overlaps(b Span) bool { return a.At.Sub(b.At).Between(-a.Bytes, b.Bytes) }
