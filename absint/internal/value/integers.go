package value

import (
	"fmt"

	"bicorn/absint/internal/domain"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Integers returns the domain "int": the reduced product of sign, interval, parity and congruence.
func Integers(setting *domain.Setting) domain.Domain {
	p := &product{
		families: [...]*Family{Signs(), Intervals(), Parities(), Congruences()},
		reduces:  setting.Refinement != domain.RefineNever,
	}
	if setting.Refinement != domain.RefineToFixpoint {
		return New(p)
	}
	// At the fixpoint of reduction the four components all follow from one Facts, so only that is stored.
	text := func(f intset.Set) string {
		return p.Format(p.each(func(_ int, y *Family) intset.Set { return y.Round(f) }))
	}
	return New(&Family{Round: unrounded, Text: text, Stops: Signs().Stops})
}

// components stands for the integers that are in all four sets.
type components [4]intset.Set

// A product computes each component on its own, and then runs one round of reduction or none.
type product struct {
	families [4]*Family
	reduces  bool
}

func (p *product) each(f func(i int, y *Family) intset.Set) (c components) {
	for i, y := range p.families {
		c[i] = f(i, y)
	}
	return c
}

// reduced refines each component by what the others were before the round.
func (p *product) reduced(c components) components {
	if !p.reduces {
		return c
	}
	return p.each(func(i int, y *Family) intset.Set {
		own := c[i]
		for _, other := range c {
			if refined, ok := y.Refine(own, other); ok {
				own = refined
			}
		}
		return own
	})
}

func (*product) Facts(c components) intset.Set { return c[0].Meet(c[1]).Meet(c[2]).Meet(c[3]) }

func (p *product) Refine(c components, f intset.Set) (components, bool) {
	return p.Meet(c, components{f, f, f, f})
}

func (p *product) Meet(a, b components) (components, bool) {
	c := p.each(func(i int, y *Family) intset.Set {
		met, _ := y.Meet(a[i], b[i])
		return met
	})
	if p.Facts(a).Meet(p.Facts(b)).IsEmpty() {
		return c, false
	}
	return p.reduced(c), true
}

func (p *product) Leq(a, b components) bool {
	for i, y := range p.families {
		if !y.Leq(a[i], b[i]) {
			return false
		}
	}
	return true
}

// Join, Widen and Narrow do not reduce, so that their results stay comparable with their operands.
func (p *product) Join(a, b components) components {
	return p.each(func(i int, y *Family) intset.Set { return y.Join(a[i], b[i]) })
}

func (p *product) Widen(prev, next components, thresholds []num.Int) components {
	return p.each(func(i int, y *Family) intset.Set { return y.Widen(prev[i], next[i], thresholds) })
}

func (p *product) Narrow(prev, next components) components {
	return p.each(func(i int, y *Family) intset.Set { return y.Narrow(prev[i], next[i]) })
}

func (p *product) Apply(op term.Op, a, b components) components {
	return p.reduced(p.each(func(i int, y *Family) intset.Set { return y.Apply(op, a[i], b[i]) }))
}

func (p *product) Format(c components) string {
	if n, ok := p.Facts(c).Constant(); ok {
		return n.String()
	}
	y := p.families
	return fmt.Sprintf("signs:%s; intervals:%s; parities:%s; congruences:%s",
		y[0].Format(c[0]), y[1].Format(c[1]), y[2].Format(c[2]), y[3].Format(c[3]))
}
