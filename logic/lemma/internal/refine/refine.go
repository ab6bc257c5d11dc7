// Package refine searches for lemma instances that rule out a spurious model. It is not trusted: it only
// names instances, which package lemma then builds, and it can ask the solver but tell it nothing.
package refine

import (
	"slices"
	"time"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

// maxPointBits bounds the constants of an instance.
const maxPointBits = 4096

// An Operation is a variable that stands for A Op B.
type Operation struct {
	Var  *term.Term
	Op   term.Op
	A, B *term.Term
	// Refined counts the models that have had the product wrong.
	Refined *int
}

// A Lemma is one of those that have parameters.
type Lemma uint8

// The lemmas.
const (
	Tangent  Lemma = iota // at the point (P, Q)
	Residue               // of P modulo M times Q modulo N
	Width                 // of K bits
	Bit                   // number K
	Function              // with the operation number K
)

// A Choice names an instance of a lemma for the operation number Of.
type Choice struct {
	Lemma      Lemma
	Of, K      int
	P, M, Q, N num.Int
}

// A Search chooses instances that rule out one spurious model.
type Search struct {
	Operations []Operation
	Moduli     []num.Int
	Model      func(*term.Term) (num.Int, error)
	// Breaks reports whether the model breaks an instance.
	Breaks func(Choice) bool
	// Allows reports whether a condition is known to agree with the formula and the instances so far.
	Allows func(*term.Term) bool
	Until  time.Time // after which it looks for no corner

	found []Choice
}

// ModuliOf returns 2 and the moduli that formula speaks of.
func ModuliOf(formula *term.Term) []num.Int {
	moduli := []num.Int{num.Of(2)}
	term.Walk(func(t *term.Term) {
		if t.Op == term.OpMod || t.Op == term.OpRem {
			if m := t.Args[1].Val.Abs(); t.Args[1].IsConst() && !m.IsZero() && !slices.ContainsFunc(moduli, m.Eq) {
				moduli = append(moduli, m)
			}
		}
	}, formula)
	return moduli
}

// offer keeps an instance if the model breaks it.
func (r *Search) offer(c Choice) bool {
	if !r.Breaks(c) {
		return false
	}
	r.found = append(r.found, c)
	return true
}

// Choose returns the instances that seem useful.
func (r *Search) Choose() []Choice {
	seen := map[[3]uint64]int{}
	for i, o := range r.Operations {
		p, errA := r.Model(o.A)
		q, errB := r.Model(o.B)
		got, errVar := r.Model(o.Var)
		if errA != nil || errB != nil || errVar != nil || p.BitLen() > maxPointBits || q.BitLen() > maxPointBits {
			continue
		}
		point := [3]uint64{uint64(o.Op), num.Min(p, q).Hash(), num.Max(p, q).Hash()}
		if other, ok := seen[point]; ok {
			r.offer(Choice{Lemma: Function, Of: i, K: other})
		}
		seen[point] = i
		if o.Op == term.OpMul && !got.Eq(p.Mul(q)) {
			r.product(i, p, q, got)
		} else if o.Op == term.OpBitAnd && !got.Eq(p.And(q)) {
			r.bits(i, p, q, got)
		}
	}
	return r.found
}

func (r *Search) bits(i int, p, q, got num.Int) {
	if !r.offer(Choice{Lemma: Width, Of: i, K: max(p.BitLen(), q.BitLen())}) {
		r.offer(Choice{Lemma: Bit, Of: i, K: int(got.Xor(p.And(q)).Big().TrailingZeroBits())})
	}
}

func (r *Search) product(i int, p, q, got num.Int) {
	o := r.Operations[i]
	r.offer(Choice{Lemma: Tangent, Of: i, P: p, Q: q})
	for _, modulus := range r.Moduli {
		// The weakest premises under which the product is known modulo this modulus.
		m, n := modulus.Quo(num.GCD(modulus, q)), modulus.Quo(num.GCD(modulus, p))
		m = m.Mul(modulus.Quo(num.GCD(modulus, m.Mul(n))))
		r.offer(Choice{Lemma: Residue, Of: i, P: p, M: m, Q: q, N: n})
	}
	// A tangent at a corner of the operands' ranges does the work of all those inside.
	// Finding corners takes many queries, so it is tried ever more rarely.
	if *o.Refined++; (*o.Refined > 1 && *o.Refined&(*o.Refined-1) == 0 || *o.Refined == 3) && time.Now().Before(r.Until) {
		for _, dirA := range []int64{1, -1} {
			dirB := dirA * int64(p.Mul(q).Cmp(got))
			r.corner(i, p, q, num.Of(dirA), num.Of(dirB))
		}
	}
}

// corner moves the point (p, q) as far as the formula allows in the given directions, and adds the tangent
// there. The first try takes each operand alone; later ones stay with the case of the formula that (p, q) is in.
func (r *Search) corner(i int, p, q, dirA, dirB num.Int) {
	o := r.Operations[i]
	a, b := term.Mul(term.Const(dirA), o.A), term.Mul(term.Const(dirB), o.B)
	p, q = p.Mul(dirA), q.Mul(dirB)
	alone := term.Truth(*o.Refined == 2 || o.A == o.B)
	p = r.maximum(a, p, term.Or(alone, term.Le(term.Const(q), b)))
	q = r.maximum(b, q, term.Or(alone, term.Le(term.Const(p), a)))
	r.found = append(r.found, Choice{Lemma: Tangent, Of: i, P: p.Mul(dirA), Q: q.Mul(dirB)})
}

// maximum returns the largest value of t under side, given one that it takes. If it finds no bound it returns that one.
func (r *Search) maximum(t *term.Term, from num.Int, side *term.Term) num.Int {
	reaches := func(v num.Int) bool { return r.Allows(term.And(side, term.Le(term.Const(v), t))) }
	if reaches(from.Add(num.Pow2(uint(2*from.BitLen() + 256)))) {
		return from
	}
	lo, hi := from, from.Add(num.Of(1))
	for step := num.Of(2); reaches(hi); step = step.Mul(step) {
		lo, hi = hi, hi.Add(step)
	}
	for hi.Sub(lo).Cmp(num.Of(1)) > 0 {
		if mid := lo.Add(hi).Div(num.Of(2)); reaches(mid) {
			lo = mid
		} else {
			hi = mid
		}
	}
	return lo
}
