package explore

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/kernel/symex"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A summary that its own runs make grow is joined with them so often, then widened to thresholds, and after the last to the ends of types.
const joinedRounds, thresholdRounds = 1, 12

// typeEnds has the least and the greatest value of each integer type, in order.
var typeEnds = func() (ends []num.Int) {
	for _, bits := range []uint8{8, 16, 32, 64, 128} {
		for _, kind := range []cfg.CellKind{cfg.Signed, cfg.Unsigned} {
			r := cfg.Cell{Kind: kind, Bits: bits}.Range()
			ends = append(ends, r.Lo, r.Hi)
		}
	}
	return num.Ascending(append(ends, num.Of(-1)))
}()

// widening stops at the numbers that a partition holds, since loops run up to sizes, lengths and ends.
func (t *attempt) widening(p *partition, again bool) symex.Widening {
	var stops []num.Int
	return func(was, is intset.Set) intset.Set {
		switch {
		case !again || p.rounds <= joinedRounds:
			return is
		case p.rounds >= thresholdRounds:
			stops = typeEnds
		case stops == nil:
			stops = num.Ascending(slices.Concat(typeEnds, t.limitsOf(p.State())))
		}
		return is.Widened(was, stops)
	}
}

// limitsOf returns the bounds of the numbers that s holds and that its procedure compares with, and their neighbours.
func (t *attempt) limitsOf(s *symex.State) (limits []num.Int) {
	add := func(value *term.Term) {
		r := s.Bounds(value)
		if value.IsConst() {
			limits = append(limits, r.Hi.Sub(num.Of(1)), r.Hi, r.Hi.Add(num.Of(1)))
		} else if r.HasHi {
			limits = append(limits, r.Hi)
		}
	}
	for v, value := range s.NonZero {
		if !v.IsObject {
			add(value)
		}
	}
	for number, o := range s.Objects {
		if s.IsInitial(number) {
			continue
		}
		add(o.Size)
		for _, p := range o.Pieces {
			if p.Value != nil && p.Bits > 8 && t.relevance.members[classOf(o.Site, p.At/8)] > data {
				add(p.Value)
			}
		}
	}
	return append(limits, t.relevance.compared[s.Node.Proc]...)
}
