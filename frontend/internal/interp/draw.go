package interp

import (
	"math/rand/v2"

	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Sampler makes up values for the runs of one program. Bugs hide at small numbers, beside
// the program's own constants, beyond them all and at the ends of ranges, so those are what it draws.
type Sampler struct {
	constants []num.Int
	largest   num.Int // of their magnitudes
}

// NewSampler returns a sampler for p.
func NewSampler(p *cfg.Program) *Sampler {
	const enough = 4096
	var terms []*term.Term
	for _, n := range p.Nodes[:min(len(p.Nodes), enough)] {
		for _, c := range n.Checks {
			terms = append(terms, c.Cond)
		}
		for _, e := range n.Out {
			terms = append(terms, e.Reads()...)
		}
	}
	s, seen := &Sampler{constants: []num.Int{{}}}, term.Set{}
	for _, c := range term.Collect((*term.Term).IsConst, terms...) {
		if _, isNew := seen.Add(c); isNew {
			s.constants, s.largest = append(s.constants, c.Val), num.Max(s.largest, c.Val.Abs())
		}
	}
	return s
}

// Draw returns an Options.Draw for one run. The seed also picks its style: the lowest draw the simplest values.
func (s *Sampler) Draw(seed uint64) func(*cfg.Var) num.Int {
	rng := rand.New(rand.NewPCG(seed, 1))
	spread := [...]int64{2, 4, 10, 30, 150}[min(seed/4, seed%5)]
	zeroes := [...]float64{0.3, 0.1, 0.01}[seed%3] // they end the loops that run while an input is true
	special := [...]float64{0, 0.3, 0.7}[min(seed/8, seed/3%3)]
	return func(v *cfg.Var) num.Int {
		value := num.Of(rng.Int64N(spread+spread/2+1) - spread/2)
		switch {
		case rng.Float64() < zeroes:
			value = num.Int{}
		case rng.Float64() < special:
			value = s.landmark(rng, v.Range).Add(num.Of(rng.Int64N(3) - 1))
		}
		if r := v.Range; !r.Has(value) {
			value = num.Min(num.Max(value.Abs(), r.Lo), r.Hi)
		}
		return value
	}
}

func (s *Sampler) landmark(rng *rand.Rand, r *cfg.Range) num.Int {
	switch choice := rng.IntN(12); {
	case choice == 0 && r == nil:
		return s.largest.Add(s.largest).Neg()
	case choice == 1 && r == nil:
		return s.largest.Add(s.largest)
	case choice == 0:
		return r.Lo
	case choice == 1:
		return r.Hi
	case choice == 2:
		return s.constants[rng.IntN(len(s.constants))].Neg()
	}
	return s.constants[rng.IntN(len(s.constants))]
}
