package fuzz

import (
	"math/big"
	"math/rand/v2"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/ieee"
	"bicorn/logic/num"
)

// maxStream is how many values of one input a genome keeps.
const maxStream = 256

// A genome determines a run. Each place in the program that takes inputs has a stream of its own, so a change at one
// place does not shift the values of the others.
type genome struct {
	streams map[*cfg.Var]*stream
	order   []*cfg.Var // the keys of streams
	seed    uint64     // of the values that the streams lack
}

type stream struct {
	values []num.Int
	holds  bool // the last value repeats for ever
	used   int  // by the latest run
	focus  int  // where it was last changed
}

func (g *genome) clone() *genome {
	c := &genome{streams: map[*cfg.Var]*stream{}, seed: g.seed}
	for _, v := range g.order {
		if s := g.streams[v]; s.used > 0 {
			c.streams[v], c.order = &stream{values: slices.Clone(s.values[:min(s.used, len(s.values))]), holds: s.holds, focus: s.focus}, append(c.order, v)
		}
	}
	return c
}

func (g *genome) holdAll(value num.Int) {
	for _, s := range g.streams {
		s.values, s.holds = []num.Int{value}, true
	}
}

type mutator struct {
	rng    *rand.Rand
	random func(seed uint64) func(*cfg.Var) num.Int
}

// draw returns the inputs of a genome, and adds to it those that it makes up.
func (m *mutator) draw(g *genome) func(*cfg.Var) num.Int {
	random := m.random(g.seed)
	if g.streams == nil {
		g.streams = map[*cfg.Var]*stream{}
	}
	return func(v *cfg.Var) num.Int {
		s := g.streams[v]
		if s == nil {
			s = &stream{}
			g.streams[v], g.order = s, append(g.order, v)
		}
		if s.used++; s.used <= len(s.values) || s.holds {
			return fit(s.values[min(s.used, len(s.values))-1], v.Range)
		}
		value := m.fresh(v, random)
		if len(s.values) < maxStream {
			s.values = append(s.values, value)
		}
		return value
	}
}

// fit wraps a value into a range.
func fit(value num.Int, r *cfg.Range) num.Int {
	if r.Has(value) {
		return value
	}
	return value.Sub(r.Lo).Mod(r.Hi.Sub(r.Lo).Add(one)).Add(r.Lo)
}

// fresh makes up a value. A float is mostly a whole number or a fraction of moderate size.
func (m *mutator) fresh(v *cfg.Var, random func(*cfg.Var) num.Int) num.Int {
	if v.Type == nil || v.Type.Cell.Kind != cfg.Floating {
		return random(v)
	}
	const steps = 1 << 30
	format, negative := v.Type.Cell.Format(), m.rng.IntN(3) == 0
	switch m.rng.IntN(8) {
	case 0:
		special := [...]ieee.Number{format.Zero(negative), format.Infinity(negative), format.NaN(), format.LeastNormal()}
		return special[m.rng.IntN(len(special))].Bits
	case 1:
		return random(v)
	case 2:
		return ieee.NearestEven.OfInt(num.Of(m.rng.Int64N(10)), format).WithSign(negative).Bits
	}
	scale := int64(1) << m.rng.IntN(1+m.rng.IntN(16))
	return ieee.NearestEven.OfRat(big.NewRat(scale*m.rng.Int64N(steps), steps), format).WithSign(negative).Bits
}

// mutate returns a genome with a few changes. Its run may have lacked something.
func (m *mutator) mutate(parent *genome, l lack) *genome {
	g := parent.clone()
	g.seed = m.rng.Uint64()
	switch choice := m.rng.IntN(4); {
	case len(g.order) == 0, choice == 0 && m.substitute(g, l), choice == 1 && m.stretch(g, l.gap):
		return g
	}
	for more := true; more; more = m.rng.IntN(3) == 0 {
		v := g.order[m.rng.IntN(len(g.order))]
		m.change(g, v, l.gap)
	}
	return g
}

// position chooses one in a stream. Half are near the last change, since that has made a run worth keeping.
func (m *mutator) position(s *stream) int {
	const near = 3
	if m.rng.IntN(2) == 0 {
		s.focus = m.rng.IntN(len(s.values))
	}
	s.focus = min(max(s.focus+m.rng.IntN(2*near+1)-near, 0), len(s.values)-1)
	return s.focus
}

// stretch inserts about as many values as a comparison lacks, for a loop that counts them. It reports whether that is few enough.
func (m *mutator) stretch(g *genome, gap num.Int) bool {
	n, ok := gap.Int64()
	s := g.streams[g.order[m.rng.IntN(len(g.order))]]
	if ok = ok && 0 < n && n < int64(len(s.values)); ok {
		i, like := m.position(s), m.position(s)
		s.values, s.focus = slices.Insert(s.values, i, slices.Repeat([]num.Int{s.values[like]}, max(int(n)-m.rng.IntN(2), 1))...), i
	}
	return ok
}

// substitute moves an input that looks like one side of a comparison to the other side, as Redqueen does. It reports whether there is one.
func (m *mutator) substitute(g *genome, l lack) bool {
	var chosen *stream
	var step num.Int
	at, candidates := 0, 0
	for _, v := range g.order {
		for i, side := range l.sides {
			for j, value := range g.streams[v].values {
				if l.gap.IsZero() || !fit(side, v.Range).Eq(value) && !side.Eq(fit(value, characters)) {
					continue
				}
				if candidates++; m.rng.IntN(candidates) == 0 {
					if chosen, at, step = g.streams[v], j, l.gap; l.sides[1-i].Less(side) || l.sides[0].Eq(l.sides[1]) && i == 0 {
						step = step.Neg()
					}
				}
			}
		}
	}
	if chosen != nil {
		chosen.values[at], chosen.focus = chosen.values[at].Add(step), at
	}
	return chosen != nil
}

var characters = cfg.Cell{Kind: cfg.Signed, Bits: 8}.Range()

func (m *mutator) change(g *genome, v *cfg.Var, gap num.Int) {
	s, width := g.streams[v], 32
	if v.Range != nil {
		width = max(v.Range.Hi.BitLen(), 1)
	}
	i := m.position(s)
	step, value := num.Pow2(uint(m.rng.IntN(width))), &s.values[i]
	switch choice := m.rng.IntN(12); {
	case choice < 2 && !gap.IsZero():
		step = gap
	case choice < 3:
		step = num.Of(1 + m.rng.Int64N(4))
	case choice < 5:
	case choice < 7:
		*value = m.fresh(v, m.random(m.rng.Uint64()))
		return
	case choice == 7:
		*value = num.OfBool(value.IsZero())
		return
	case choice == 8: // as another input
		other := g.streams[g.order[m.rng.IntN(len(g.order))]].values
		*value = other[m.rng.IntN(len(other))]
		return
	case choice == 9: // more rounds of a loop
		s.values = slices.Insert(s.values, i, slices.Repeat([]num.Int{*value}, 1<<m.rng.IntN(6))...)
		return
	default:
		s.values, s.holds = s.values[:i+1], choice == 10
		return
	}
	if m.rng.IntN(2) == 0 {
		step = step.Neg()
	}
	*value = fit(value.Add(step), v.Range)
}
