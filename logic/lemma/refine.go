package lemma

import (
	"slices"
	"time"

	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// maxPointBits bounds the constants of an instance.
const maxPointBits = 4096

// A refiner chooses instances that rule out one spurious model.
type refiner struct {
	solver *smt.Solver // holds the formula and the instances so far
	moduli []num.Int   // those that the formula speaks of
	model  func(*term.Term) (num.Int, error)
	found  []Instance
	until  time.Time // after which it looks for no corner
}

func moduliOf(formula *term.Term) []num.Int {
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
func (r *refiner) offer(instance Instance) bool {
	v, err := r.model(instance.Formula)
	if err != nil || !v.IsZero() {
		return false
	}
	r.found = append(r.found, instance)
	return true
}

func (r *refiner) refine(operations []*Operation) {
	seen := map[[3]uint64]*Operation{}
	for _, o := range operations {
		p, errA := r.model(o.A)
		q, errB := r.model(o.B)
		got, errVar := r.model(o.Var)
		if errA != nil || errB != nil || errVar != nil || p.BitLen() > maxPointBits || q.BitLen() > maxPointBits {
			continue
		}
		point := [3]uint64{uint64(o.Op), num.Min(p, q).Hash(), num.Max(p, q).Hash()}
		if other := seen[point]; other != nil {
			r.offer(function(o, other))
		}
		seen[point] = o
		if o.Op == term.OpMul && !got.Eq(p.Mul(q)) {
			r.product(o, p, q, got)
		} else if o.Op == term.OpBitAnd && !got.Eq(p.And(q)) {
			r.bits(o, p, q, got)
		}
	}
}

func (r *refiner) bits(o *Operation, p, q, got num.Int) {
	if !r.offer(width(o, max(p.BitLen(), q.BitLen()))) {
		r.offer(bit(o, int(got.Xor(p.And(q)).Big().TrailingZeroBits())))
	}
}

func (r *refiner) product(o *Operation, p, q, got num.Int) {
	r.offer(tangent(o, p, q))
	for _, modulus := range r.moduli {
		// The weakest premises under which the product is known modulo this modulus.
		m, n := modulus.Quo(num.GCD(modulus, q)), modulus.Quo(num.GCD(modulus, p))
		m = m.Mul(modulus.Quo(num.GCD(modulus, m.Mul(n))))
		r.offer(residue(o, p, m, q, n))
	}
	// A tangent at a corner of the operands' ranges does the work of all those inside.
	// Finding corners takes many queries, so it is tried ever more rarely.
	if o.refined++; (o.refined > 1 && o.refined&(o.refined-1) == 0 || o.refined == 3) && time.Now().Before(r.until) {
		for _, dirA := range []int64{1, -1} {
			dirB := dirA * int64(p.Mul(q).Cmp(got))
			r.corner(o, p, q, num.Of(dirA), num.Of(dirB))
		}
	}
}

// corner moves the point (p, q) as far as the formula allows in the given directions, and adds the tangent
// there. The first try takes each operand alone; later ones stay with the case of the formula that (p, q) is in.
func (r *refiner) corner(o *Operation, p, q, dirA, dirB num.Int) {
	a, b := term.Mul(term.Const(dirA), o.A), term.Mul(term.Const(dirB), o.B)
	p, q = p.Mul(dirA), q.Mul(dirB)
	alone := term.Truth(o.refined == 2 || o.A == o.B)
	p = r.maximum(a, p, term.Or(alone, term.Le(term.Const(q), b)))
	q = r.maximum(b, q, term.Or(alone, term.Le(term.Const(p), a)))
	r.found = append(r.found, tangent(o, p.Mul(dirA), q.Mul(dirB)))
}

// maximum returns the largest value of t under side, given one that it takes. If it finds no bound it returns that one.
func (r *refiner) maximum(t *term.Term, from num.Int, side *term.Term) num.Int {
	reaches := func(v num.Int) bool {
		result, _ := r.solver.Solve(term.And(side, term.Le(term.Const(v), t)))
		return result == smt.Sat
	}
	if reaches(from.Add(num.Pow2(uint(2*from.BitLen() + 256)))) {
		return from
	}
	lo, hi := from, from.Add(num.Of(1))
	for step := num.Of(2); reaches(hi); step = step.Mul(step) {
		lo, hi = hi, hi.Add(step)
	}
	for hi.Sub(lo).Cmp(num.Of(1)) > 0 && r.solver.Err() == nil {
		if mid := lo.Add(hi).Div(num.Of(2)); reaches(mid) {
			lo = mid
		} else {
			hi = mid
		}
	}
	return lo
}
