package term

import "bicorn/logic/num"

// IsWrap reports whether t is a remainder by 2^k, for the width k of a machine integer.
func IsWrap(t *Term) bool {
	if t.Op != OpMod || !t.Args[1].IsConst() {
		return false
	}
	modulus := t.Args[1].Val
	return modulus.BitLen() > 8 && modulus.Eq(num.Pow2(uint(modulus.BitLen()-1)))
}

// WrapOnce returns a term without mod that equals wrap where that adds or subtracts its modulus at most once, and far elsewhere.
func WrapOnce(wrap, far *Term) *Term {
	t, modulus, zero := wrap.Args[0], wrap.Args[1], Num(0)
	up, down := Add(t, modulus), Sub(t, modulus)
	return Ite(Lt(t, zero),
		Ite(Le(zero, up), up, far),
		Ite(Lt(t, modulus), t, Ite(Lt(down, modulus), down, far)))
}

// SplitWraps returns a function that gives each wrap in a term the cases of WrapOnce. The meaning stays
// the same, and Z3 4.8 then settles in a moment what it cannot prove of a bare remainder by 2^32.
// For the same reason it lifts long chains of if-then-elses out of comparisons.
func SplitWraps() func(*Term) *Term {
	split := Rewriter(func(t *Term) *Term {
		switch {
		case IsWrap(t):
			return WrapOnce(t, t)
		case t.IsComparison():
			return liftChain(t)
		}
		return t
	})
	return func(t *Term) *Term {
		if len(t.Args) == 0 || len(Collect(func(t *Term) bool { return IsWrap(t) || isLongChain(t) }, t)) == 0 {
			return t
		}
		return split(t)
	}
}
