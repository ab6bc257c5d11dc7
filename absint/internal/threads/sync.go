package threads

import (
	"slices"

	"bicorn/absint/internal/digest"
	"bicorn/absint/internal/domain"
	"bicorn/frontend/cfg"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// sync follows a Sync edge.
func (t step) sync(e *cfg.Edge, p path) []path {
	switch a := e.Action; a.Op {
	case cfg.Spawn:
		return t.spawn(e, p)
	case cfg.Join:
		return t.join(e, p)
	case cfg.Detach:
		t.survey.detach(t.uniqueThread(p, e.Expr))
	case cfg.Quit:
		t.end(p)
		return nil
	case cfg.Self:
		p.state = t.set(p.state, e.Var, t.idValue(e.Var, p.history.Thread))
	case cfg.Acquire:
		return t.acquire(e, p)
	case cfg.Release:
		return t.release(e, p)
	case cfg.Reset:
		t.survey.reset(a.Lock, t.domain.Facts(p.values, e.Expr))
	case cfg.EnterOnce:
		return t.enterOnce(e, p)
	case cfg.LeaveOnce:
		p = t.advance(p, digest.Event{Kind: digest.PassOnce, Lock: a.Lock})
		t.publish(a.Lock, p)
	}
	return []path{p}
}

// yield gives e its result.
func (t step) yield(e *cfg.Edge, p path, result int64) path {
	if p.values != nil {
		p.state = t.assign(p.state, e.Var, term.Num(result))
	}
	return p
}

// doubt gives e any result: its call may have failed.
func (t step) doubt(e *cfg.Edge, p path) path {
	p.state = t.set(p.state, e.Var, t.domain.Top())
	return p
}

func (t step) publish(l *cfg.Lock, p path) {
	t.emit(releases, l.ID, p.history, state{values: t.domain.Project(p.values, t.shared)})
}

func (t step) spawn(e *cfg.Edge, p path) []path {
	inner := t
	inner.routine, inner.shared = e.Callee, t.footprint(e.Callee)
	inherited := state{t.domain.Project(p.values, inner.shared), t.forget(p.facts, func(x *term.Term) bool { return !slices.Contains(inner.shared, x) })}
	child := inner.advance(path{p.history, inherited}, digest.Event{Kind: digest.Start, Site: e})
	for _, g := range t.program.Globals {
		if g.PerThread {
			child.state = t.set(child.state, g, t.firstValue(g))
		}
	}
	inner.enter(e, child.history, child.state)
	p = t.advance(p, digest.Event{Kind: digest.Create, Site: e})
	p.state = t.set(p.state, e.Var, t.idValue(e.Var, child.history.Thread))
	return []path{p}
}

// end says what a thread leaves behind. Until it is joined it still counts as one with its last history.
func (t step) end(p path) {
	last := t.advance(p, digest.Event{Kind: digest.End})
	t.survey.meet(last.history)
	for _, l := range t.program.Locks {
		if held, _ := p.history.Holds(l); held || p.history.Runs(l) {
			t.publish(l, last)
		}
	}
	if self := last.history.Thread; t.digests.KeepsJoins() && self.IsUnique() {
		t.emit(ends, self.ID, last.history, state{values: t.domain.Project(t.view(last), t.shared)})
	}
}

// view returns the values of p with copies that contain the real values.
func (t step) view(p path) domain.State {
	for _, g := range t.shared {
		if p.values != nil {
			p.values = t.admit(p.values, g, t.interference(g, p.history))
		}
	}
	return p.values
}

// uniqueThread returns the thread whose id e must be, or nil.
func (t step) uniqueThread(p path, e *term.Term) *digest.Thread {
	if id, known := t.token(p.values, e); known {
		return t.digests.Thread(id)
	}
	return nil
}

func (t step) join(e *cfg.Edge, p path) (after []path) {
	other := t.uniqueThread(p, e.Expr)
	if other == nil || other == p.history.Thread || !t.digests.KeepsJoins() || t.doubts.mayBeDetached(other) {
		return []path{t.doubt(e, p)}
	}
	for _, last := range t.get(ends, other.ID) {
		joined := t.advance(p, digest.Event{Kind: digest.Join, Other: last.history})
		joined.values = t.domain.Meet(t.view(joined), t.domain.Project(last.values, t.shared))
		after = append(after, t.yield(e, joined, 0))
	}
	return after
}

// isTrusted reports whether histories say when l is held, and nobody gives it up in the name of another.
func (t step) isTrusted(l *cfg.Lock) bool {
	return t.digests.KeepsLocks() && !t.doubts.locks[l.ID].misused
}

// acquire does not rely on a deadlock: a thread that takes a plain lock twice may go on.
func (t step) acquire(e *cfg.Edge, p path) (after []path) {
	a, kinds := e.Action, t.doubts.locks[e.Action.Lock.ID]
	if !t.isTrusted(a.Lock) {
		return []path{t.doubt(e, p)}
	}
	held, exclusive := p.history.Holds(a.Lock)
	counts := kinds.recursive || a.Reader && !exclusive
	if !held || counts {
		after = append(after, t.yield(e, t.advance(p, digest.Event{Kind: digest.Acquire, Lock: a.Lock, Reader: a.Reader}), 0))
	}
	if a.Try {
		after = append(after, t.yield(e, p, cfg.Busy))
	}
	if held && (!a.Try && !counts || kinds.checked && (a.Timed || !a.Try)) {
		after = append(after, t.doubt(e, p))
	}
	return after
}

func (t step) release(e *cfg.Edge, p path) []path {
	l := e.Action.Lock
	if held, _ := p.history.Holds(l); held {
		p = t.advance(p, digest.Event{Kind: digest.Release, Lock: l})
		t.publish(l, p)
		return []path{t.yield(e, p, 0)}
	}
	if t.isTrusted(l) {
		t.survey.misuse(l)
	}
	return []path{t.doubt(e, p)}
}

func (t step) enterOnce(e *cfg.Edge, p path) []path {
	l := e.Action.Lock
	if p.history.Passed(l) {
		return []path{t.yield(e, p, 0)}
	}
	after := []path{t.yield(e, t.advance(p, digest.Event{Kind: digest.EnterOnce, Lock: l}), 1)}
	for _, first := range t.get(releases, l.ID) {
		after = append(after, t.yield(e, t.advance(p, digest.Event{Kind: digest.PassOnce, Lock: l, Other: first.history}), 0))
	}
	return after
}

// mayBe reports whether a mutex whose kind has the given facts can be of kind k.
func mayBe(kind intset.Set, k cfg.LockKind) bool { return kind.Has(num.Of(int64(k))) }
