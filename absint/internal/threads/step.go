package threads

import (
	"fmt"
	"slices"

	"bicorn/absint/internal/digest"
	"bicorn/absint/internal/domain"
	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// A step follows one edge on one path.
type step struct {
	*system
	env     environment
	routine *cfg.Proc    // with which the thread starts
	shared  []*term.Term // its footprint
	site    int          // tells its contributions from those of the other steps into the node
}

func (t step) emit(k kind, of int, h *digest.History, s state) {
	if s.values != nil {
		t.env.Emit(unknown{kind: k, of: of}, t.site, paths{{h, s}})
	}
}

func (t step) get(k kind, of int) paths { return t.env.Get(unknown{kind: k, of: of}) }

// follow returns the paths after e. Some may be empty.
func (t step) follow(e *cfg.Edge, p path) []path {
	switch g, isStore := t.program.Access(e); {
	case g != nil:
		t.survey.access(e, p.history)
		p.state = t.access(e, p, g, isStore)
	case e.Kind == cfg.Assume:
		p.state = t.assume(p.state, e.Expr, !e.Implicit)
	case e.Kind == cfg.Havoc:
		p.state = t.set(p.state, e.Var, t.anyValue(e.Var))
	case e.Kind == cfg.Call:
		return t.call(e, p)
	case e.Kind == cfg.Sync:
		return t.sync(e, p)
	default:
		p.state = t.assign(p.state, e.Var, e.Expr)
	}
	return []path{p}
}

func (t step) access(e *cfg.Edge, p path, g *cfg.Var, isStore bool) state {
	if isStore {
		after := t.assign(p.state, g, e.Expr)
		t.emit(stores, g.ID, p.history, state{values: t.valueOf(after.values, g.Term)})
		return after
	}
	others := t.interference(g.Term, p.history)
	if others == nil {
		return t.assign(p.state, e.Var, g.Term)
	}
	return t.set(p.state, e.Var, t.valueFor(t.domain.Join(t.valueOf(p.values, g.Term), others), e.Var.Term, g.Term))
}

// interference returns the values that other threads can store in g beside h, or nil.
func (t step) interference(g *term.Term, h *digest.History) (value domain.State) {
	for _, store := range t.get(stores, int(g.Index)) {
		if t.isParallel(store.history, h) {
			value = t.domain.Join(value, store.values)
		}
	}
	return value
}

// admit adds a value, which may be nil, to the copy of g.
func (t step) admit(s domain.State, g *term.Term, value domain.State) domain.State {
	if value == nil {
		return s
	}
	return t.replace(s, g, t.domain.Join(t.valueOf(s, g), value))
}

// advance returns the path after an event, which is empty if the digests do not admit it.
// It restores the invariant of the copies, and drops the facts that other threads can now break.
func (t step) advance(p path, e digest.Event) path {
	next := t.digests.Step(p.history, e)
	if t.digests.Size() > maxHistories {
		t.giveUp(fmt.Errorf("the threads have more than %d digests", maxHistories))
		next = nil
	}
	if next == nil || p.values == nil {
		return path{history: p.history}
	}
	if next == p.history {
		return p
	}
	var exposed []*term.Term
	for _, g := range t.shared {
		var missed domain.State
		isExposed := false
		for _, store := range t.get(stores, int(g.Index)) {
			if t.isParallel(store.history, next) {
				isExposed = true
			} else if t.isParallel(store.history, p.history) {
				missed = t.domain.Join(missed, t.left(store, g, e))
			}
		}
		if p.values = t.admit(p.values, g, missed); isExposed {
			exposed = append(exposed, g)
		}
	}
	p.facts = t.forget(p.facts, func(x *term.Term) bool { return slices.Contains(exposed, x) })
	return path{next, p.state}
}

// left returns those values of a store that can still be in g at an event. If the store was made under
// the lock that is now taken, its thread has given that up since, with the value in its copy.
func (t step) left(store path, g *term.Term, e digest.Event) domain.State {
	guarded := e.Kind == digest.PassOnce && store.history.Runs(e.Lock) && e.Other != nil
	if e.Kind == digest.Acquire {
		held, exclusive := store.history.Holds(e.Lock)
		guarded = exclusive || held && !e.Reader
	}
	if !guarded {
		return store.values
	}
	var published domain.State
	for _, release := range t.get(releases, e.Lock.ID) {
		if release.history.Thread == store.history.Thread {
			published = t.domain.Join(published, t.valueOf(release.values, g))
		}
	}
	return t.domain.Meet(store.values, published)
}

// globalPart returns what s says of globals alone.
func (t step) globalPart(s state) state {
	return state{t.domain.Project(s.values, t.globals), t.forget(s.facts, func(x *term.Term) bool { return t.program.VarOf(x).Proc != nil })}
}

// enter starts an activation, and returns the paths at its exit.
func (t step) enter(e *cfg.Edge, h *digest.History, s state) paths {
	if s.values == nil {
		return nil
	}
	callee := t.activate(activation{e.Callee, t.routine, e, h})
	t.emit(seed, callee, h, s)
	return t.env.Get(unknown{point, callee, e.Callee.Exit.ID})
}

func (t step) call(e *cfg.Edge, p path) (after []path) {
	entry := t.globalPart(p.state)
	for i, arg := range e.Args {
		entry.values = t.domain.Meet(entry.values, t.valueFor(p.values, e.Callee.Params[i].Term, arg))
	}
	locals := state{t.domain.Forget(p.values, t.globals), t.forget(p.facts, func(x *term.Term) bool { return t.program.VarOf(x).Proc == nil })}
	for _, exit := range t.enter(e, p.history, entry) {
		s := t.globalPart(exit.state)
		s.values = t.domain.Meet(locals.values, s.values)
		for _, one := range locals.facts {
			s.facts = s.facts.with(one)
		}
		if e.Var != nil {
			s = t.set(s, e.Var, t.valueFor(exit.values, e.Var.Term, e.Callee.Result.Term))
		}
		after = append(after, path{exit.history, s})
	}
	return after
}
