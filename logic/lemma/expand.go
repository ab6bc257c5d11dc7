package lemma

import (
	"maps"
	"slices"

	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// The bounds on a product that is multiplied out.
const (
	maxMonomials = 64
	maxDegree    = 6
)

// A monomial is a sorted list of the numbers of its factors, padded with zeroes.
type monomial [maxDegree]int32

// A polynomial has the coefficient of each of its monomials.
type polynomial map[monomial]num.Int

// An expander multiplies out the products of an abstraction, so that equal polynomials become equal sums.
type expander struct {
	*Abstraction
	factors term.Set
	meaning map[*term.Term]polynomial // of the variables that stand for products
}

// expanded is linearize with all products multiplied out, those that formula still has included.
// The instances that it keeps speak of the products themselves.
func (a *Abstraction) expanded(s *smt.Solver, formula *term.Term, vars []*term.Term) (smt.Result, term.Env) {
	x, products := &expander{Abstraction: &Abstraction{}, meaning: map[*term.Term]polynomial{}}, definitions(a)
	linear := x.Abstract(term.And(formula, a.Lemmas(), products.Formula))
	if !slices.ContainsFunc(x.Operations, func(o *Operation) bool { return o.Op == term.OpMul }) {
		return smt.Unknown, nil
	}
	for _, o := range a.Operations {
		if o.Op == term.OpMul {
			x.meaning[o.Var] = times(x.polynomial(o.A), x.polynomial(o.B)) // so that it is multiplied out as a factor too
		}
	}
	for _, o := range slices.Clone(x.Operations) {
		x.expand(o)
	}
	result, env := x.linearize(s, linear, x.variables(linear, vars))
	if result != smt.Unsat {
		return a.confirmed(env, formula)
	}
	meaning := term.Binding{}
	for _, o := range x.Operations {
		meaning[o.Var] = meaning.Apply(o.Term())
	}
	restore := meaning.Substituter()
	a.Instances = append(a.Instances, products)
	for _, instance := range x.Instances {
		a.Instances = append(a.Instances, Instance{Lemma: instance.Lemma, Formula: restore(instance.Formula)})
	}
	return result, nil
}

func (x *expander) expand(o *Operation) {
	if o.Op != term.OpMul {
		return
	}
	product := times(x.polynomial(o.A), x.polynomial(o.B))
	if product == nil {
		return
	}
	x.meaning[o.Var] = product
	var sum []*term.Term
	for _, m := range slices.SortedFunc(maps.Keys(product), func(a, b monomial) int { return slices.Compare(a[:], b[:]) }) {
		value := term.Num(1)
		for _, factor := range m {
			if factor > 0 {
				value = x.operation(term.OpMul, value, x.factors.Terms[factor-1])
			}
		}
		sum = append(sum, term.Mul(term.Const(product[m]), value))
	}
	if instance := expansion(o, term.Add(sum...)); instance.Formula != term.True {
		x.Instances = append(x.Instances, instance)
	}
}

func (x *expander) polynomial(t *term.Term) polynomial {
	linear := term.Linearize(t)
	sum := polynomial{}
	sum.add(monomial{}, linear.Const)
	for _, s := range linear.Summands {
		part := x.meaning[s.Atom]
		if part == nil {
			i, _ := x.factors.Add(s.Atom)
			part = polynomial{{int32(i + 1)}: num.Of(1)}
		}
		for m, c := range part {
			sum.add(m, c.Mul(s.Coeff))
		}
	}
	return sum
}

func (p polynomial) add(m monomial, c num.Int) {
	if p[m] = p[m].Add(c); p[m].IsZero() {
		delete(p, m)
	}
}

// times returns nil if the product is past the bounds.
func times(p, q polynomial) polynomial {
	if len(p)*len(q) > maxMonomials {
		return nil
	}
	product := polynomial{}
	for m, c := range p {
		for n, d := range q {
			factors := slices.DeleteFunc(slices.Concat(m[:], n[:]), func(factor int32) bool { return factor == 0 })
			if len(factors) > maxDegree {
				return nil
			}
			var both monomial
			slices.Sort(factors)
			copy(both[:], factors)
			product.add(both, c.Mul(d))
		}
	}
	return product
}
