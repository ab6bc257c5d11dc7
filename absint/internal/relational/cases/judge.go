package cases

import (
	"slices"

	"bicorn/logic/linear"
)

// A truth is what a branch knows of a formula.
type truth uint8

const (
	open truth = iota
	holds
	fails
)

// A verdict is a truth found in some epoch. The epoch changes whenever the branch does.
type verdict struct {
	epoch int
	truth truth
}

// alternatives counts the alternatives of f that are still possible, up to 2, and returns one of them.
// The count is -1 if f holds already.
func (s *search[S]) alternatives(state S, f *formula) (one *formula, count int) {
	one = s.no
	for _, a := range f.args {
		switch s.judge(state, a) {
		case holds:
			return a, -1
		case open:
			one, count = a, min(count+1, 2)
		case fails:
		}
	}
	return one, count
}

func (s *search[S]) judge(state S, f *formula) truth {
	if s.verdicts == nil {
		s.verdicts = make([]verdict, s.nodes)
	}
	switch {
	case f.opposite != nil && s.holds[f.opposite.id]:
		return fails
	case s.holds[f.id]:
		return holds
	case s.verdicts[f.id].epoch == s.epoch:
		return s.verdicts[f.id].truth
	}
	t := s.decide(state, f)
	s.verdicts[f.id] = verdict{s.epoch, t}
	if t == holds {
		s.record(f)
	}
	return t
}

func (s *search[S]) decide(state S, f *formula) truth {
	switch f.kind {
	case operation:
		return open
	case atom:
		e := s.resolve(f.constraint.Expr)
		if slices.ContainsFunc(e.Summands, func(t linear.Summand) bool { return s.isFresh(t.Var) }) {
			return open
		}
		switch values := state.Range(e); {
		case f.constraint.Never(values):
			return fails
		case f.constraint.Always(values):
			return holds
		}
		return open
	case all, some:
	}
	result, decisive := holds, fails
	if f.kind == some {
		result, decisive = fails, holds
	}
	for _, a := range f.args {
		if t := s.judge(state, a); t == decisive {
			return t
		} else if t == open {
			result = open
		}
	}
	return result
}
