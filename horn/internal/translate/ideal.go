package translate

import (
	"context"
	"slices"
	"time"

	"bicorn/horn/internal/driver"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/inductive"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
	"bicorn/logic/words"
)

const (
	// idealWidth is the least width of a word that programs seldom mean to wrap.
	idealWidth = 24
	// repairQuery is the time for one query about the candidates from an ideal model.
	repairQuery = 200 * time.Millisecond
)

// Ideal pretends that wide words, as integers, never wrap. Most programs behave alike either way, and the
// integer engines are several times quicker without the remainders and the ranges.
var Ideal = &Translation{From: term.Ints, After: WordsAsIntegers, Guesses: true, Translate: func(_ context.Context, source *chc.System, z3 *smt.Z3) Image {
	wraps := term.Collect(isWideWrap, termsOf(source)...)
	if len(wraps) == 0 || !source.Theory().Within(term.Integers) {
		return nil
	}
	alone := func(t *term.Term) []*term.Term { return []*term.Term{t} }
	return idealImage{word: words.Type{Width: wraps[0].Args[1].Val.BitLen() - 1, Signed: true}, Changed: Change{
		Parts: alone,
		Whole: func(_ term.Sort, parts []*term.Term) *term.Term { return parts[0] },
		Apply: func(t *term.Term, operands [][]*term.Term, _ func(*term.Term)) []*term.Term {
			switch {
			case t.IsConst():
				return alone(t)
			case isWideWrap(t):
				return operands[0]
			case t.Op == term.OpAnd:
				return alone(term.And(slices.DeleteFunc(slices.Concat(operands...), isEndOfRange)...))
			}
			return alone(t.With(slices.Concat(operands...)...))
		},
	}.Of(source, z3)}
}}

func isWideWrap(t *term.Term) bool { return term.IsWrap(t) && t.Args[1].Val.BitLen() > idealWidth }

// isEndOfRange reports whether t keeps a variable within the least or greatest value of a wide word.
func isEndOfRange(t *term.Term) bool {
	isPower := func(n num.Int) bool { return n.BitLen() >= idealWidth && n.Eq(num.Pow2(uint(n.BitLen()-1))) }
	return t.Op == term.OpLe && (t.Args[0].Op == term.OpVar && isPower(t.Args[1].Val.Add(num.Of(1))) || t.Args[1].Op == term.OpVar && isPower(t.Args[0].Val.Neg()))
}

type idealImage struct {
	*Changed
	word words.Type
}

// Model implements Image. It keeps the conjuncts that the rules preserve although they wrap, as they stand or
// with their sums wrapped too: of two counters that overflow, x - y <= 1 holds only so.
func (m idealImage) Model(ctx context.Context, image chc.Model) (chc.Model, error) {
	solver, err := m.z3.Start(ctx)
	if err != nil {
		return nil, err
	}
	defer solver.Close()
	solver.SetTimeout(repairQuery)
	candidates := map[*chc.Pred][]*term.Term{}
	for _, p := range m.source.Preds {
		candidates[p] = term.Conjuncts(image.Def(m.Counterpart(p)))
	}
	plain := inductive.ByModels(solver, m.source.Clauses, nil, candidates)
	if !slices.ContainsFunc(m.source.Clauses, func(c *chc.Clause) bool { return c.IsQuery() && !solver.Valid(term.Not(plain.Premise(c))) }) {
		return plain, nil
	}
	for p, all := range candidates {
		kept, natural := term.Conjuncts(plain.Def(p)), term.True
		for _, v := range p.Params {
			natural = term.And(natural, term.Le(term.Num(0), term.AsInt(v)))
		}
		small := words.Ranges(term.And(natural, term.And(all...))) // these have an upper bound, and so never overflow
		lost := term.And(slices.DeleteFunc(all, func(t *term.Term) bool { return slices.Contains(kept, t) })...)
		candidates[p] = term.Conjuncts(term.And(lost, m.wrapped(lost, nil), m.wrapped(lost, small)))
	}
	return plain.And(inductive.ByModels(solver, m.source.Clauses, plain, candidates)), solver.Err()
}

// wrapped wraps, in each comparison of formula, the sum of the variables that are not bounded.
func (m idealImage) wrapped(formula *term.Term, bounded map[*term.Term]words.Range) *term.Term {
	return term.Rewriter(func(t *term.Term) *term.Term {
		if !t.IsComparison() {
			return t
		}
		l := term.Linearize(term.Sub(t.Args[0], t.Args[1]))
		var wrapping term.Linear
		var factor num.Int
		l.Summands = slices.DeleteFunc(l.Summands, func(s term.Summand) bool {
			_, isBounded := bounded[s.Atom]
			if !isBounded {
				wrapping.Summands, factor = append(wrapping.Summands, s), num.GCD(factor, s.Coeff)
			}
			return !isBounded
		})
		if len(wrapping.Summands) < 2 {
			return t
		}
		for i, s := range wrapping.Summands {
			wrapping.Summands[i].Coeff = s.Coeff.Quo(factor)
		}
		return term.Make(t.Op, term.Mul(term.Const(factor), m.word.Wrap(wrapping.Term())), term.Neg(l.Term()))
	})(formula)
}

// Derivation implements Image. If a value of d is out of range, it looks for others that fit the same steps.
func (m idealImage) Derivation(ctx context.Context, d *chc.Derivation) (*chc.Derivation, error) {
	if back, err := m.Changed.Derivation(ctx, d); err == nil && kernel.CheckRefutation(ctx, m.z3, m.source, back) == nil {
		return back, nil
	}
	return driver.Realise(ctx, m.z3, m.source, d, m.Counterpart)
}
