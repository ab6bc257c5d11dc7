package bmc

import (
	"iter"
	"slices"

	"bicorn/horn/internal/sim"
	"bicorn/logic/chc"
	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

const (
	maxPeriod = 128 // steps of a run between two states of a loop
	maxDegree = 3   // of a closed form
	maxTrends = 16  // periods that one look at a run examines in full
)

var (
	horizon     = num.Pow2(80) // the rounds beyond which a loop counts as endless
	endlessLeap = num.Pow2(21) // how far a run goes in such a loop
)

// leap looks at the steps that led to f. If they repeat, and will for at least minRounds more, it
// returns the fact at which that ends or a query comes within reach, and whether neither ever happens.
func (s *search) leap(f *sim.Fact, minRounds int64) (target *sim.Fact, endless bool) {
	for t, seen := range s.trends(f) {
		if !num.Of(int64(seen)).Less(t.count) {
			continue
		}
		var short *segment
		if t.isLinear() {
			short = t.shortcut()
			s.learn(short, t.count)
		}
		count := t.count
		if count.Less(num.Of(int64(seen) + minRounds)) {
			continue
		}
		if hit, ok := s.firstHit(t); ok {
			count = hit
		} else if endless = count.Eq(horizon); endless {
			count = endlessLeap
		}
		if !num.Of(int64(seen)).Less(count) {
			return nil, false
		}
		if short == nil {
			short = t.ground(count)
			s.segments[short.clause] = short
		}
		return t.leap(short, count), endless
	}
	return nil, false
}

func (s *search) learn(short *segment, count num.Int) {
	if s.segments[short.clause] == nil {
		s.segments[short.clause], s.shortcuts = short, append(s.shortcuts, short)
	}
	short.longest = num.Max(short.longest, count)
}

// trends yields the trends that end in f, shortest period first, each with the number of laps that show it.
func (s *search) trends(f *sim.Fact) iter.Seq2[*trend, int] {
	var history []*sim.Fact // latest first
	for ; f != nil && len(history) <= maxPeriod*(maxDegree+1); f = f.Trigger {
		history = append(history, f)
	}
	return func(yield func(*trend, int) bool) {
		for period, tried := 1, 0; period <= maxPeriod && tried < maxTrends && s.ctx.Err() == nil; period++ {
			states := polynomialStates(history, period)
			if states == nil {
				continue
			}
			tried++
			if t := s.trendOf(states); t != nil && !yield(t, len(states)-1) {
				return
			}
		}
	}
}

// polynomialStates returns, oldest first, just enough states a period apart to suggest
// that their arguments are polynomials. The same clauses must have led from each to the next.
func polynomialStates(history []*sim.Fact, period int) []*sim.Fact {
	for laps := 2; laps <= maxDegree+1 && laps*period < len(history); laps++ {
		for i := (laps - 2) * period; i < (laps-1)*period; i++ {
			if history[i].Clause != history[i+period].Clause {
				return nil
			}
		}
		if history[laps*period].Pred != history[0].Pred {
			return nil
		}
		states := make([]*sim.Fact, laps+1)
		for i := range states {
			states[i] = history[(laps-i)*period]
		}
		if lastDifferenceVanishes(states) {
			return states
		}
	}
	return nil
}

func lastDifferenceVanishes(states []*sim.Fact) bool {
	samples := make([]num.Int, len(states))
	for k := range states[0].Args {
		for i, f := range states {
			samples[i] = f.Args[k]
		}
		if !linear.Overdetermined(samples) {
			return false
		}
	}
	return true
}

func (s *search) trendOf(states []*sim.Fact) *trend {
	laps := make([]*lap, len(states)-1)
	var shape string
	for i := range laps {
		if laps[i] = lapBetween(states[i], states[i+1]); laps[i] == nil {
			return nil
		}
		if i == 0 {
			shape = laps[0].shape()
		} else if laps[i].shape() != shape || !slices.Equal(laps[i].given[1:], laps[0].given[1:]) {
			return nil
		}
	}
	if s.rounds[shape] == nil {
		s.rounds[shape] = newRound(laps[0])
	}
	return s.rounds[shape].extrapolate(laps)
}

// firstHit returns the first lap of t that passes a fact to which a query applies.
func (s *search) firstHit(t *trend) (num.Int, bool) {
	index := term.NewVar("i", term.Int)
	hits := s.hits(t.ground(t.count), nil, index)
	if hits == term.False || s.solver() == nil {
		return num.Int{}, false
	}
	result, env := s.helper.Solve(hits, index)
	if result != smt.Sat {
		return num.Int{}, false
	}
	return num.Bisect(num.Of(-1), env[index].Int, func(limit num.Int) bool {
		result, _ := s.helper.Solve(term.And(hits, term.Le(index, term.Const(limit))))
		return result == smt.Sat
	}), true
}

// hits returns the condition under which a query applies to a fact in the round of seg numbered index.
func (s *search) hits(seg *segment, values term.Binding, index *term.Term) *term.Term {
	at := seg.inRound(values, index)
	var ways []*term.Term
	for _, st := range seg.steps {
		if inner := s.segments[st.clause]; inner != nil {
			ways = append(ways, s.hits(inner, st.values(at), term.NewVar("j", term.Int)))
		}
		for _, query := range s.queries[st.head.Pred] {
			ways = append(ways, applies(query, st.head.Map(at)))
		}
	}
	return term.And(term.Le(term.Num(0), index), term.Lt(index, values.Apply(seg.count)), term.Or(ways...))
}

func applies(query *chc.Clause, fact chc.Atom) *term.Term {
	return term.And(term.AllEq(query.Body[0].Args, fact.Args), query.Constraint)
}
