package lemma

import (
	"bicorn/logic/lemma/internal/refine"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// This file is the whole list of lemmas, and so part of what a certificate asks its reader to trust.

// instance returns the instance that a search has named, or true if that lemma does not apply so.
func (a *Abstraction) instance(c refine.Choice) Instance {
	has := func(i int) bool { return 0 <= i && i < len(a.Operations) }
	if !has(c.Of) {
		return Instance{Formula: term.True}
	}
	o := a.Operations[c.Of]
	isProduct, isBits := o.Op == term.OpMul, o.Op == term.OpBitAnd && c.K >= 0
	switch {
	case c.Lemma == refine.Tangent && isProduct:
		return tangent(o, c.P, c.Q)
	case c.Lemma == refine.Residue && isProduct && c.M.Sign() > 0 && c.N.Sign() > 0:
		return residue(o, c.P, c.M, c.Q, c.N)
	case c.Lemma == refine.Width && isBits:
		return width(o, c.K)
	case c.Lemma == refine.Bit && isBits:
		return bit(o, c.K)
	case c.Lemma == refine.Function && has(c.K) && a.Operations[c.K].Op == o.Op:
		return function(o, a.Operations[c.K])
	}
	return Instance{Formula: term.True}
}

func between(lo, t, hi *term.Term) *term.Term { return term.And(term.Le(lo, t), term.Le(t, hi)) }

func congruent(t *term.Term, value, modulus num.Int) *term.Term {
	return term.Eq(term.Mod(t, term.Const(modulus)), term.Const(value.Mod(modulus)))
}

func abs(t *term.Term) *term.Term { return term.Ite(term.Lt(t, zero), term.Neg(t), t) }

// productSigns is the tangent lemma at 0 and at the four points next to it: it fixes
// the sign of a product, and that it is no smaller in magnitude than its non-zero factors.
func productSigns(o *Operation) Instance {
	parts := []*term.Term{term.Implies(term.Or(term.Eq(o.A, zero), term.Eq(o.B, zero)), term.Eq(o.Var, zero))}
	for _, p := range []int64{1, -1} {
		for _, q := range []int64{1, -1} {
			a, b, r := term.Mul(term.Num(p), o.A), term.Mul(term.Num(q), o.B), term.Mul(term.Num(p*q), o.Var)
			one := term.Num(1)
			parts = append(parts, term.Implies(term.And(term.Le(one, a), term.Le(one, b)), term.Le(term.Add(a, b, term.Num(-1)), r)))
		}
	}
	return Instance{Lemma: "sign", Formula: term.And(parts...)}
}

// tangent says that (A - p) * (B - q) has the sign of its factors.
func tangent(o *Operation, p, q num.Int) Instance {
	a, b := term.Sub(o.A, term.Const(p)), term.Sub(o.B, term.Const(q))
	plane := term.Add(term.Mul(term.Const(q), o.A), term.Mul(term.Const(p), o.B), term.Const(p.Mul(q).Neg()))
	same := term.Or(term.And(term.Le(zero, a), term.Le(zero, b)), term.And(term.Le(a, zero), term.Le(b, zero)))
	opposite := term.Or(term.And(term.Le(zero, a), term.Le(b, zero)), term.And(term.Le(a, zero), term.Le(zero, b)))
	return Instance{Lemma: "tangent", Formula: term.And(term.Implies(same, term.Le(plane, o.Var)), term.Implies(opposite, term.Le(o.Var, plane)))}
}

// residue multiplies A = p (mod m) by B = q (mod n).
func residue(o *Operation, p, m, q, n num.Int) Instance {
	modulus := num.GCD(num.GCD(p.Mul(n), q.Mul(m)), m.Mul(n))
	return Instance{Lemma: "residue", Formula: term.Implies(term.And(congruent(o.A, p, m), congruent(o.B, q, n)), congruent(o.Var, p.Mul(q), modulus))}
}

// expansion says that a product equals the sum that multiplying it out gives.
func expansion(o *Operation, sum *term.Term) Instance {
	return Instance{Lemma: "expansion", Formula: term.Eq(o.Var, sum)}
}

// truncating defines the quotient by its remainder r, which is A - Var * B.
func truncating(o *Operation, r *term.Term) Instance {
	return Instance{Lemma: "truncating division", Formula: term.And(
		term.Ite(term.Eq(o.B, zero), term.Eq(o.Var, zero), term.Lt(abs(r), abs(o.B))),
		term.Ite(term.Le(zero, o.A), between(zero, r, o.A), between(o.A, r, zero)))}
}

// euclidean is truncating for SMT-LIB's div.
func euclidean(o *Operation, r *term.Term) Instance {
	return Instance{Lemma: "Euclidean division", Formula: term.Or(term.Eq(o.B, zero), term.And(term.Le(zero, r), term.Lt(r, abs(o.B))))}
}

// bitBounds says that a conjunction only clears bits, and a disjunction, A + B - Var, only sets them.
func bitBounds(o *Operation) Instance {
	either := term.Sub(term.Add(o.A, o.B), o.Var)
	parts := []*term.Term{
		term.Eq(term.Lt(o.Var, zero), term.And(term.Lt(o.A, zero), term.Lt(o.B, zero))),
		term.Eq(term.Lt(either, zero), term.Or(term.Lt(o.A, zero), term.Lt(o.B, zero))),
		term.Implies(term.Eq(o.A, o.B), term.Eq(o.Var, o.A)),
	}
	for _, x := range []*term.Term{o.A, o.B} {
		parts = append(parts, term.Implies(term.Or(term.Le(zero, x), term.Lt(o.Var, zero)), term.Le(o.Var, x)))
	}
	return Instance{Lemma: "bit bounds", Formula: term.And(parts...)}
}

// width says that operands which fit in k bits and a sign give such a conjunction, disjunction and difference.
func width(o *Operation, k int) Instance {
	fits := func(t *term.Term) *term.Term {
		return between(term.Const(num.Pow2(uint(k)).Neg()), t, term.Const(num.Pow2(uint(k)).Sub(num.Of(1))))
	}
	either := term.Sub(term.Add(o.A, o.B), o.Var)
	return Instance{Lemma: "width", Formula: term.Implies(term.And(fits(o.A), fits(o.B)), term.And(fits(o.Var), fits(either), fits(term.Sub(either, o.Var))))}
}

// bit defines bit k of a conjunction.
func bit(o *Operation, k int) Instance {
	isSet := func(t *term.Term) *term.Term {
		return term.Le(term.Const(num.Pow2(uint(k))), term.Mod(t, term.Const(num.Pow2(uint(k+1)))))
	}
	return Instance{Lemma: "bit", Formula: term.Eq(isSet(o.Var), term.And(isSet(o.A), isSet(o.B)))}
}

// function says that two uses of one operator agree on equal operands, in either order if it commutes.
func function(o, other *Operation) Instance {
	same := term.And(term.Eq(o.A, other.A), term.Eq(o.B, other.B))
	if o.Op == term.OpMul || o.Op == term.OpBitAnd {
		same = term.Or(same, term.And(term.Eq(o.A, other.B), term.Eq(o.B, other.A)))
	}
	return Instance{Lemma: "function", Formula: term.Implies(same, term.Eq(o.Var, other.Var))}
}

// definitions is the last resort: the products mean what they say, and the solver must reason about them.
func definitions(a *Abstraction) Instance {
	return Instance{Lemma: "definition", Formula: a.Products()}
}
