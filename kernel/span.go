package kernel

import "bicorn/logic/num"

// A span is the integers from lo to hi. An end that it lacks is infinite. A truth is 0 or 1.
type span struct {
	lo, hi       num.Int
	hasLo, hasHi bool
}

func only(v num.Int) span { return span{v, v, true, true} }

func (a span) isEmpty() bool { return a.hasLo && a.hasHi && a.hi.Less(a.lo) }

func (a span) isPoint() bool { return a.hasLo && a.hasHi && a.lo.Eq(a.hi) }

func (a span) plus(b span) span {
	return span{a.lo.Add(b.lo), a.hi.Add(b.hi), a.hasLo && b.hasLo, a.hasHi && b.hasHi}
}

func (a span) times(k num.Int) span {
	if k.Sign() < 0 {
		return span{a.hi.Mul(k), a.lo.Mul(k), a.hasHi, a.hasLo}
	}
	return span{a.lo.Mul(k), a.hi.Mul(k), a.hasLo, a.hasHi}
}

func (a span) meet(b span) span {
	if b.hasLo && (!a.hasLo || a.lo.Less(b.lo)) {
		a.lo, a.hasLo = b.lo, true
	}
	if b.hasHi && (!a.hasHi || b.hi.Less(a.hi)) {
		a.hi, a.hasHi = b.hi, true
	}
	return a
}

func (a span) join(b span) span {
	return span{num.Min(a.lo, b.lo), num.Max(a.hi, b.hi), a.hasLo && b.hasLo, a.hasHi && b.hasHi}
}

// without returns a less the one value of b, if that is an end of it.
func (a span) without(b span) span {
	if b.isPoint() && a.hasLo && a.lo.Eq(b.lo) {
		a.lo = a.lo.Add(num.Of(1))
	} else if b.isPoint() && a.hasHi && a.hi.Eq(b.lo) {
		a.hi = a.hi.Sub(num.Of(1))
	}
	return a
}
