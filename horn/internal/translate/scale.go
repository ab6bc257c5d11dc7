package translate

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"bicorn/horn/internal/driver"
	"bicorn/logic/chc"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// maxScaled bounds the arguments of a predicate. The denominator relates them all, so the domains cannot take them in packs.
const maxScaled = 20

// Numerators makes each real the integer numerator of a fraction, whose denominator is one further argument that no
// clause changes. The values of any derivation have a common denominator, so nothing is lost, and the integer
// domains work over the rationals. A model carries over as it reads for a large denominator with many divisors.
var Numerators = &Translation{From: term.Reals, Shares: true, Translate: func(_ context.Context, source *chc.System, z3 *smt.Z3) Image {
	s := &scaled{denominator: term.NewVar("denominator", term.Int)}
	isWide := func(p *chc.Pred) bool { return len(p.Params) > maxScaled }
	if !source.Theory().Within(term.Integers|term.Reals) || slices.ContainsFunc(source.Preds, isWide) {
		return nil
	}
	s.Changed = Change{Parts: numerator, Apply: s.apply}.Of(source, z3)
	extend := func(a *chc.Atom) { a.Args = append(a.Args, s.denominator) }
	for _, p := range s.image.Preds {
		p.Params = append(p.Params, s.denominator)
	}
	for _, c := range s.image.Clauses {
		for i := range c.Body {
			extend(&c.Body[i])
		}
		if c.Constraint = term.And(term.Lt(term.Num(0), s.denominator), c.Constraint); c.Head != nil {
			extend(c.Head)
		}
	}
	return s
}}

type scaled struct {
	*Changed
	denominator *term.Term
}

// numerator returns a term of the sort of v's one part. Only [scaled.Model] knows what that stands for.
func numerator(v *term.Term) []*term.Term {
	if v.Sort == term.Real {
		v = term.Make(term.OpToInt, v)
	}
	return []*term.Term{v}
}

func (s *scaled) apply(t *term.Term, operands [][]*term.Term, assume func(*term.Term)) []*term.Term {
	args := slices.Concat(operands...)
	times := func(factor *big.Rat, x *term.Term) []*term.Term {
		product := term.Mul(term.Const(num.OfBig(factor.Num())), x)
		if factor.IsInt() {
			return []*term.Term{product}
		}
		part := term.NewVar("part", term.Int)
		assume(term.Eq(term.Mul(term.Const(num.OfBig(factor.Denom())), part), product))
		return []*term.Term{part}
	}
	switch {
	case t.IsConst() && t.Sort == term.Real:
		return times(t.Value().Rat(), s.denominator)
	case t.IsConst():
		return []*term.Term{t}
	case t.Op == term.OpRealMul && t.Args[0].IsConst():
		return times(t.Args[0].Value().Rat(), args[1])
	case t.Op == term.OpRealAdd:
		return []*term.Term{term.Add(args...)}
	case t.Op == term.OpRealLe:
		return []*term.Term{term.Le(args[0], args[1])}
	case t.Op == term.OpRealLt:
		return []*term.Term{term.Lt(args[0], args[1])}
	case t.Op == term.OpRealMul, t.Op == term.OpRealDiv, t.Op == term.OpToReal, t.Op == term.OpToInt:
		return []*term.Term{term.NewVar("any", term.Int)}
	}
	return []*term.Term{t.With(args...)}
}

// Derivation implements Image.
func (s *scaled) Derivation(ctx context.Context, d *chc.Derivation) (*chc.Derivation, error) {
	return driver.Realise(ctx, s.z3, s.source, d, s.Counterpart)
}

// Model implements Image.
func (s *scaled) Model(_ context.Context, image chc.Model) (chc.Model, error) {
	model := chc.Model{}
	for _, p := range s.source.Preds {
		q := s.Counterpart(p)
		l := limit{term.Binding{s.denominator: term.ToReal(term.Num(1))}, map[*term.Term]sum{}}
		for i, v := range p.Params {
			if v.Sort == term.Real {
				l.reals[q.Params[i]] = v
			}
		}
		if model[p] = l.of(image.Def(q)).small; l.failed() {
			return nil, errors.New("the model over numerators is not linear")
		}
	}
	return model, nil
}

// A limit reads terms over numerators as the denominator grows.
type limit struct {
	reals term.Binding // what each numerator is a multiple of
	sums  map[*term.Term]sum
}

// A sum is large times the denominator, plus small. A formula has only the latter. Both are nil if a term is no such sum.
type sum struct{ large, small *term.Term }

func (l limit) failed() bool {
	for _, s := range l.sums {
		if s.small == nil {
			return true
		}
	}
	return false
}

func (l limit) of(t *term.Term) sum {
	s, ok := l.sums[t]
	if !ok {
		s = l.root(t)
		l.sums[t] = s
	}
	return s
}

func (l limit) root(t *term.Term) sum {
	zero := term.Zero(term.Real)
	if r := l.reals[t]; r != nil {
		return sum{r, term.Num(0)}
	}
	var large, small []*term.Term
	for _, a := range t.Args {
		s := l.of(a)
		if s.small == nil {
			return sum{}
		}
		large, small = append(large, s.large), append(small, s.small)
	}
	isSmall := func(x *term.Term) bool { return term.Equal(x, zero) }
	switch {
	case len(t.Args) == 0:
		return sum{zero, t}
	case !slices.ContainsFunc(large, func(x *term.Term) bool { return !isSmall(x) }):
		return sum{zero, t.With(small...)}
	case t.Op == term.OpAdd:
		return sum{term.Add(large...), term.Add(small...)}
	case t.Op == term.OpMul && small[0].IsConst() && isSmall(large[0]):
		return sum{term.Mul(small[0], large[1]), t.With(small...)}
	case t.Op == term.OpIte:
		return sum{term.Ite(small[0], large[1], large[2]), t.With(small...)}
	case t.Op == term.OpMod && isSmall(large[1]): // the divisor divides the denominator
		return sum{zero, t.With(small...)}
	case t.Op == term.OpEq:
		return sum{zero, term.And(term.Eq(large[0], large[1]), t.With(small...))}
	case t.IsComparison():
		return sum{zero, term.Ite(t.With(small...), term.Le(large[0], large[1]), term.Lt(large[0], large[1]))}
	}
	return sum{}
}
