package template

import (
	"slices"

	"bicorn/logic/linear"
	"bicorn/logic/num"
)

// A sum grows by at most so much for each step of a counter: sum <= 255 * i. That keeps it from overflowing,
// and an encoder within its output. The factor may be too large for the simplex, so such rows are also kept apart.

const (
	// maxRates bounds those that one join adds.
	maxRates = 6
	// maxStepBits is the size of the largest step of a counter.
	maxStepBits = 7
)

// rates returns templates for what has grown from the first state to a later one while a counter has moved on.
func (j *joining) rates(terms []measure) (templates []linear.Expr) {
	terms = slices.DeleteFunc(slices.Clone(terms), func(m measure) bool {
		return len(m.template.Summands) > 1 || !j.ranks.counts[m.template.Summands[0].Var]
	})
	signs := [2]num.Int{one, one.Neg()}
	for i := 1; i < len(j.states); i++ {
		change := func(m measure, side int) (num.Int, bool) {
			return m.most[i][side].n.Sub(m.most[0][side].n), m.most[i][side].finite && m.most[0][side].finite
		}
		for _, counter := range terms {
			for towards := range signs {
				step, ok := change(counter, towards)
				if !ok || step.Sign() >= 0 || step.BitLen() > maxStepBits {
					continue
				}
				for _, sum := range terms {
					for side := range signs {
						if by, ok := change(sum, side); ok && by.Sign() > 0 && !by.Eq(step.Neg()) && !equal(sum.template, counter.template) && len(templates) < maxRates {
							templates = append(templates, scaled(step.Neg().Mul(signs[side]), sum.template).Plus(by.Mul(signs[towards]), counter.template))
						}
					}
				}
			}
		}
	}
	return templates
}

// isSteep reports whether e has a factor that the simplex does not take.
func isSteep(e linear.Expr) bool {
	return slices.ContainsFunc(e.Summands, func(t linear.Summand) bool { return t.Coeff.BitLen() > coeffBits })
}

// isRate reports whether e is steep, and has the form of a rate.
func isRate(e linear.Expr) bool {
	return len(e.Summands) == 2 && isSteep(e) && min(e.Summands[0].Coeff.BitLen(), e.Summands[1].Coeff.BitLen()) <= maxStepBits
}

// extreme returns a bound on sign times the resolved e. It tries adding each steep row so that its sum cancels.
func (s *state) extreme(e linear.Expr, sign num.Int) limit {
	best := s.maximum(e, sign)
	for _, row := range s.steep {
		if row = s.resolve(row); isConstant(row) {
			continue
		}
		sum := slices.MinFunc(row.Summands, func(a, b linear.Summand) int { return a.Coeff.Abs().Cmp(b.Coeff.Abs()) })
		if i := slices.IndexFunc(e.Summands, func(t linear.Summand) bool { return t.Var == sum.Var }); i >= 0 {
			if own := sign.Mul(e.Summands[i].Coeff); own.Sign() != sum.Coeff.Sign() {
				most := s.maximum(scaled(sign.Mul(sum.Coeff.Abs()), e).Plus(own.Abs(), row), one)
				if most.n = most.n.Div(sum.Coeff.Abs()); most.below(best) {
					best = most
				}
			}
		}
	}
	return best
}
