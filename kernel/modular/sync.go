package modular

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// The values of a LockState.
var free, taken, complete = zero, term.Num(1), term.Num(2)

// sync takes a Sync edge in each way that it can go.
func (w *walk) sync(m *step, e *cfg.Edge) {
	switch t := m.self(); e.Action.Op {
	case cfg.Spawn:
		w.spawn(m, e)
	case cfg.Join:
		w.join(m, e)
		return
	case cfg.Detach:
		for _, other := range m.threads {
			if flag := (Slot{Kind: Detached}); w.detaches {
				other.store[flag], m.last, m.wrote = term.Ite(term.Eq(other.id(), w.eval(m, e.Expr)), term.Num(1), other.store[flag]), true, true
			}
		}
	case cfg.Quit:
		w.arrive(m, nil)
		return
	case cfg.Self:
		m.set(e.Var, t.id())
	case cfg.Collect:
		m.setAny(e)
	case cfg.Reset, cfg.Await:
	case cfg.Acquire, cfg.EnterOnce:
		w.acquire(m, e)
		return
	case cfg.Release, cfg.LeaveOnce:
		w.release(m, e)
		return
	default:
		w.giveUp(m, e.Text+" has no clauses")
		return
	}
	w.arrive(m, e.To)
}

func (w *walk) spawn(m *step, e *cfg.Edge) {
	t, child := m.self(), w.newThread(m.state, e, e.Callee)
	for i, arg := range e.Args {
		child.store[child.slot(e.Callee.Params[i])] = w.eval(m, arg)
	}
	for _, slot := range w.noteSlots() {
		child.store[slot] = t.store[slot]
	}
	m.set(e.Var, child.id())
	if m.last = true; !w.Children || w.detaches {
		return
	}
	if !slices.Contains(t.Children, e) {
		t.Children = append(slices.Clip(t.Children), e)
	}
	t.store[Slot{Kind: Child, Index: slices.Index(t.Children, e)}] = child.id()
}

// join waits for a thread that is joinable and runs. Given any other id it may fail at once.
func (w *walk) join(m *step, e *cfg.Edge) {
	t, id := m.self(), w.eval(m, e.Expr)
	for _, other := range m.threads {
		if differs := term.Ne(other.id(), id); other != t && other.Node != nil && w.detaches {
			m.assume(term.Or(differs, term.Ne(other.store[Slot{Kind: Detached}], zero)))
		} else if other != t && other.Node != nil {
			m.assume(differs)
		}
	}
	m.last = true
	for i := 0; i < len(t.Children) && !t.inSection(); i++ {
		isChild := term.Eq(id, t.store[Slot{Kind: Child, Index: i}])
		known := m.fork(isChild)
		known.joined, known.child = t.Children[i], id
		known.self().Children = remove(known.self(), Child, t.Children, i)
		known.set(e.Var, zero)
		w.arrive(known, e.To)
		m.assume(term.Not(isChild))
	}
	m.setAny(e)
	w.arrive(m, e.To)
}

// remove returns a list of t without its element i, and moves the slots of the later ones down.
func remove[T any](t *thread, kind Kind, list []T, i int) []T {
	for k := i; k < len(list); k++ {
		for _, isObject := range []bool{false, true} {
			at := Slot{Kind: kind, Index: k, IsObject: isObject}
			if t.store[at] = t.store[Slot{Kind: kind, Index: k + 1, IsObject: isObject}]; t.store[at] == nil {
				delete(t.store, at)
			}
		}
	}
	return slices.Delete(slices.Clone(list), i, i+1)
}

// address returns that of the lock of e, or null if it is not in memory.
func (w *walk) address(m *step, e *cfg.Edge) cfg.Pointer {
	if !e.Action.Lock.InMemory {
		return null
	}
	return cfg.Pointer{Offset: w.eval(m, e.Args[0]), Object: w.eval(m, e.Args[1])}
}

// holds returns the condition that the hold i of t is of the lock l, which lies at a place.
func (t *thread) holds(i int, l *cfg.Lock, at cfg.Pointer) *term.Term {
	if held := t.Held[i].Lock; !held.InMemory || !l.InMemory {
		return term.Truth(held == l)
	}
	return same(t.pointer(Slot{Kind: HeldAt, Index: i}), at)
}

func same(p, q cfg.Pointer) *term.Term {
	return term.And(term.Eq(p.Object, q.Object), term.Eq(p.Offset, q.Offset))
}

// change has a tracked lock go from one state to another.
func (m *step) change(l *cfg.Lock, from, to *term.Term) {
	if slot := (Slot{Kind: LockState, Index: l.ID}); m.shared[slot] != nil {
		if from != nil {
			m.assume(term.Eq(m.shared[slot], from))
		}
		if from != to {
			m.shared[slot], m.wrote = to, true
		}
	}
}

func (w *walk) finish(m *step, e *cfg.Edge, result int64) {
	m.set(e.Var, term.Num(result))
	w.arrive(m, e.To)
}

// acquire takes each lock for a recursive one too, so that no proof rests on a deadlock of a thread with itself.
func (w *walk) acquire(m *step, e *cfg.Edge) {
	t, a, at, again := m.self(), e.Action, w.address(m, e), term.False
	excludes := term.False // itself: it holds the lock, and not just as one more reader
	for i, h := range t.Held {
		if again = term.Or(again, t.holds(i, a.Lock, at)); !h.Reader || !a.Reader {
			excludes = term.Or(excludes, t.holds(i, a.Lock, at))
		}
	}
	if m.last = true; a.Try {
		w.finish(m.fork(term.True), e, cfg.Busy)
	}
	if refuses := a.Lock.Kind == cfg.ReadWrite || w.Program.ErrorChecks && a.Lock.Kind != cfg.Section; refuses && a.Op == cfg.Acquire && (a.Timed || !a.Try) {
		w.finish(m.fork(excludes), e, cfg.Deadlock)
	}
	for _, other := range m.threads {
		for i, h := range other.Held {
			if other != t && (!h.Reader || !a.Reader) {
				m.assume(term.Not(other.holds(i, a.Lock, at)))
			}
		}
	}
	result := int64(0)
	if a.Op == cfg.EnterOnce {
		later := m.fork(term.True)
		later.change(a.Lock, complete, complete)
		w.finish(later, e, 0)
		result = 1
	}
	switch {
	case len(t.Held) >= maxHolds:
		w.giveUp(m, "a thread may hold too many locks")
		return
	case again != term.False:
	case a.Reader:
		m.change(a.Lock, free, free)
	default:
		m.change(a.Lock, free, taken)
	}
	t.setPointer(Slot{Kind: HeldAt, Index: len(t.Held)}, at)
	t.Held = append(slices.Clip(t.Held), Hold{a.Lock, a.Reader})
	w.finish(m, e, result)
}

func (w *walk) release(m *step, e *cfg.Edge) {
	t, l, at := m.self(), e.Action.Lock, w.address(m, e)
	m.last = true
	for i := range slices.Backward(t.Held) {
		isIt := t.holds(i, l, at)
		done := m.fork(isIt)
		done.self().Held = remove(done.self(), HeldAt, t.Held, i)
		switch {
		case e.Action.Op == cfg.LeaveOnce:
			done.change(l, nil, complete)
		case !t.Held[i].Reader && !slices.Contains(done.self().Held, Hold{Lock: l}):
			done.change(l, nil, free)
		}
		w.finish(done, e, 0)
		m.assume(term.Not(isIt))
	}
	w.giveUp(m, "a thread may unlock "+l.Name+" without holding it")
}
