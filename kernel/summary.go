package kernel

import "bicorn/kernel/symex"

// A Summary stands for states at one point whose numbers are known only by ranges. With summaries an [Exploration] can end
// where there are too many paths, or no end to them. It then has more runs than the program, so a suspect need be no failure.
//
// A summary is pending from when it gains runs until it is resumed. The state that resumes it makes a step before it is
// summarised in turn, so the shortest run to a failure is never lost.
type Summary struct {
	held      *symex.State // never changes
	of        *Exploration // until another has absorbed it
	isPending bool
}

// Blur is [symex.State.Blur], after which no states can be merged.
func (x *Exploration) Blur(s *symex.State) {
	if x.isOpen(s) {
		x.overlaps = true
		s.Blur()
	}
}

// Summarise closes s and returns a summary of it, which takes its contents. It returns nil, and leaves s as it is, unless s is open and has made a step.
func (x *Exploration) Summarise(s *symex.State) *Summary {
	if !x.open[s] {
		return nil
	}
	x.Blur(s)
	delete(x.open, s)
	x.covers = true
	x.pending++
	u := &Summary{new(*s), x, true}
	*s = symex.State{}
	return u
}

// State returns what u stands for, which must not be changed.
func (u *Summary) State() *symex.State { return u.held }

// IsPending reports whether u has runs that are yet to be followed.
func (u *Summary) IsPending() bool { return u.isPending }

// Absorb has into stand for the runs of u too, and gives u up. It fails where [symex.Join] does.
func (x *Exploration) Absorb(into, u *Summary, widen symex.Widening) (grew, ok bool) {
	if into == u || into.of != x || u.of != x {
		return false, false
	}
	joined := symex.Join(into.held, u.held, widen)
	if joined == nil {
		return false, false
	}
	if grew = joined != into.held; grew {
		into.held = joined
		into.setPending(true)
	}
	u.setPending(false)
	u.of = nil
	return grew, true
}

// Resume returns an open state with the runs of u, or nil unless u is pending.
func (x *Exploration) Resume(u *Summary) *symex.State {
	if u.of != x || !u.isPending {
		return nil
	}
	u.setPending(false)
	s := u.held.Clone()
	x.open[s] = false
	return s
}

func (u *Summary) setPending(pending bool) {
	switch {
	case pending && !u.isPending:
		u.of.pending++
	case u.isPending && !pending:
		u.of.pending--
	}
	u.isPending = pending
}
