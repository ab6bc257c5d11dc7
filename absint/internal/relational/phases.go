package relational

// This file keeps apart the phases of a loop, which one convex state would blur. At a loop head the
// state is cut along the loop's own conditions, and each part is widened alone (the state
// partitioning of B. Jeannet, FMSD 2003). The parts stay apart until the next loop head.

import (
	"slices"
	"strings"

	"bicorn/absint/internal/domain"
	"bicorn/absint/internal/facts"
	"bicorn/absint/internal/relational/cases"
	"bicorn/logic/intset"
	"bicorn/logic/term"
)

// phaseRounds is the number of widenings after which a loop has one phase.
const phaseRounds = 40

// phases is the domain whose state is a *union.
type phases struct{ *convex }

func (d phases) Top() domain.State { return single(d.top) }

func (d phases) Leq(a, b domain.State) bool { return a == b || b.(*union).covers(membersOf(a)) }

func (d phases) Join(a, b domain.State) domain.State {
	both := slices.Concat(membersOf(a), membersOf(b))
	return unite(both).(*union).above(both)
}

func (d phases) Meet(a, b domain.State) domain.State {
	var met []member
	for _, m := range membersOf(a) {
		for _, n := range membersOf(b) {
			met = append(met, member{state: m.state.Intersect(n.state), phase: mix(m.phase, n.phase)})
		}
	}
	return unite(met)
}

func (d phases) Widen(prev, next domain.State, w domain.Widening) domain.State {
	old, l := prev.(*union), d.loops.at(d.convex, w.At)
	if d.Leq(next, prev) {
		return prev
	}
	both, guards := slices.Concat(old.members, membersOf(next)), l.guards
	if old.guards != nil && len(old.guards) < len(guards) {
		guards = guards[:len(old.guards)]
	}
	for ; len(guards) > 0 && w.Round < phaseRounds; guards = guards[:len(guards)-1] {
		before, after := old.cut(guards, w.At.ID), next.(*union).cut(guards, w.At.ID)
		if before == nil || after == nil {
			continue
		}
		if u := widenEach(before, after, l); len(u.members) <= maxPhases {
			return u.above(both)
		}
	}
	hull := joinAll(statesOf(old.members)).Widen(joinAll(statesOf(membersOf(next))), w.Round, l.hints)
	return single(hull.Above(statesOf(both)...))
}

// widenEach extrapolates each phase alone.
func widenEach(prev, next *union, l *loop) *union {
	u := &union{slices.Clone(prev.members), prev.guards}
	for _, m := range next.members {
		if i := u.find(m.key); i < 0 {
			u.members = append(u.members, m)
		} else if old := &u.members[i]; !m.state.Leq(old.state) {
			old.state = old.state.Widen(m.state, old.rounds, append(cases.Chosen(u.guards, m.key), l.hints...))
			old.rounds++
		}
	}
	return u
}

// Narrow keeps the cuts of prev, so that the same states under other phases do not count as progress.
func (d phases) Narrow(prev, next domain.State, w domain.Widening) domain.State {
	old := prev.(*union)
	u := single(joinAll(statesOf(membersOf(next))))
	if old.guards != nil && w.At != nil {
		u = next.(*union).cut(old.guards, w.At.ID)
	}
	if u == nil || !old.covers(u.members) || !u.covers(membersOf(next)) || u.covers(old.members) {
		return prev
	}
	return u
}

func (d phases) Assign(s domain.State, v, e *term.Term, o domain.Oracle) domain.State {
	o = remember(o)
	return each(s, func(m domain.State) domain.State { return d.convex.Assign(m, v, e, o) })
}

func (d phases) Assume(s domain.State, cond *term.Term, o domain.Oracle) domain.State {
	o = remember(o)
	return each(s, func(m domain.State) domain.State { return d.convex.Assume(m, cond, o) })
}

func (d phases) Forget(s domain.State, vars []*term.Term) domain.State {
	return each(s, func(m domain.State) domain.State { return d.convex.Forget(m, vars) })
}

func (d phases) Project(s domain.State, vars []*term.Term) domain.State {
	projected := membersOf(each(s, func(m domain.State) domain.State { return d.convex.Project(m, vars) }))
	var kept []member
	for _, m := range projected {
		if !(&union{members: kept}).hasAbove(m.state) {
			kept = append(slices.DeleteFunc(kept, func(k member) bool { return k.state.Leq(m.state) }), m)
		}
	}
	if len(kept) == 1 {
		return single(kept[0].state)
	}
	return unite(kept)
}

func (d phases) Rename(s domain.State, from, to []*term.Term) domain.State {
	return each(s, func(m domain.State) domain.State { return d.convex.Rename(m, from, to) })
}

func (d phases) Facts(s domain.State, e *term.Term) intset.Set {
	values := intset.Impossible()
	for _, m := range membersOf(s) {
		values = facts.Join(values, d.convex.Facts(m.state, e))
	}
	return values
}

func (d phases) Formula(s domain.State, vars []*term.Term) *term.Term {
	var parts []*term.Term
	for _, m := range membersOf(s) {
		parts = append(parts, d.convex.Formula(m.state, vars))
	}
	return term.Or(parts...)
}

func (d phases) Describe(s domain.State, vars []*term.Term) string {
	var texts []string
	for _, m := range membersOf(s) {
		if text := d.convex.Describe(m.state, vars); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, " ∨ ")
}
