package interp

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/num"
)

// These bound the calls that one thread has in progress, and the threads of a run.
const (
	maxFrames  = 1 << 16
	maxThreads = 1 << 16
)

// The ids of threads are distinct and otherwise arbitrary, and no proof may take more for granted. A run gives them as
// the GNU C library does: addresses that fall by whole pages. They are small enough for a pthread_t that is an int.
const (
	idBase   = 0x77d9a740
	idStride = 0x1000
)

func idOf(number int) num.Int { return num.Of(idBase - idStride*int64(number)) }

// fetch copies the variables that r reads from a thread into the cells of the machine.
func (w *World) fetch(t *thread, r *routine) {
	m := w.machine
	for _, id := range r.vars {
		m.cells[id] = *w.cell(t, m.program.Vars[id])
	}
}

// Failing returns the checks at the point of a thread that are false.
func (w *World) Failing(number int) (failing []*cfg.Check) {
	t, m := w.threads[number-1], w.machine
	if len(t.node.Checks) == 0 {
		return nil
	}
	r := &m.block(t.node).checks
	if w.fetch(t, r); m.execute(r) != nil {
		return nil
	}
	for i, c := range t.node.Checks {
		if m.cells[r.results[i]].IsZero() {
			failing = append(failing, c)
		}
	}
	return failing
}

// Step has a thread make one step, which uses input if it is a Havoc. It reports false, and changes nothing,
// if the thread cannot. The edge is a Call also for the return from it, and nil for the end of the thread.
func (w *World) Step(number int, input num.Int) (taken *cfg.Edge, ok bool) {
	t, m := w.threads[number-1], w.machine
	if t.ended || t.parent != 0 || w.section != 0 && w.section != number || t.node == m.program.Main.Exit {
		return nil, false
	}
	if t = w.change(number); t.node == t.node.Proc.Exit {
		return w.leave(t), true
	}
	b := m.block(t.node)
	for i := range b.edges {
		w.fetch(t, &b.edges[i])
	}
	m.node = t.node
	e, operands, err := m.enabled(b)
	var value num.Int
	if len(operands) > 0 {
		value = m.cells[operands[0]]
	}
	switch ok = err == nil && e != nil; {
	case !ok:
	case e.Kind == cfg.Call:
		return e, w.enter(t, e, operands)
	case e.Kind == cfg.Havoc:
		value, ok = input, e.Var.Range.Has(input)
	case e.Kind == cfg.Sync:
		value, ok = w.sync(number, e, value)
	case e.Kind == cfg.Assign && e.Var.IsShared():
		w.release(number)
	}
	if !ok {
		return nil, false
	}
	if t.node = e.To; e.Var != nil {
		*w.cell(t, e.Var) = value
	}
	return e, true
}

func (w *World) enter(t *thread, call *cfg.Edge, args []cell) bool {
	if len(t.frames) >= maxFrames {
		return false
	}
	locals := initialValues(call.Callee.Locals)
	for i, param := range call.Callee.Params {
		locals[param.Slot] = w.machine.cells[args[i]]
	}
	t.frames, t.node = append(t.frames, frame{call, locals}), call.Callee.Entry
	return true
}

func (w *World) leave(t *thread) *cfg.Edge {
	done := *t.top()
	if done.call == nil {
		w.end(t)
		return nil
	}
	t.frames, t.node = t.frames[:len(t.frames)-1], done.call.To
	if t.top().locals = slices.Clone(t.top().locals); done.call.Var != nil {
		*w.cell(t, done.call.Var) = done.locals[done.call.Callee.Result.Slot]
	}
	return done.call
}

// end leaves the locks of a thread held, but not an atomic section.
func (w *World) end(t *thread) {
	t.ended, w.section = true, 0
	for i, l := range w.locks {
		if l.kind == cfg.Section {
			w.locks[i] = lock{kind: l.kind}
		}
	}
}

// release starts the thread, if any, whose id the given one is storing.
func (w *World) release(parent int) {
	for i, t := range w.threads {
		if t.parent == parent {
			w.change(i + 1).parent = 0
		}
	}
}

// sync carries out the action of e and returns its result, unless the thread must wait or the action is undefined.
func (w *World) sync(number int, e *cfg.Edge, operand num.Int) (result num.Int, ok bool) {
	switch a := e.Action; a.Op {
	case cfg.Spawn:
		if len(w.threads) >= maxThreads {
			return result, false
		}
		child := w.spawn(e.Callee)
		if next := e.To.Out; len(next) == 1 && next[0].Kind == cfg.Assign && next[0].Var.IsShared() {
			child.parent = number
		}
		return idOf(len(w.threads)), true
	case cfg.Join, cfg.Detach:
		return result, w.reclaim(operand, a.Op == cfg.Join)
	case cfg.Quit:
		w.end(w.threads[number-1])
		return result, true
	case cfg.Self:
		return idOf(number), true
	default:
		code, ok := w.useLock(number, a, operand)
		if l := w.locks[a.Lock.ID]; ok && l.kind == cfg.Section {
			w.section = l.holder
		}
		return num.Of(code), ok
	}
}

// reclaim joins or detaches a thread.
func (w *World) reclaim(id num.Int, waits bool) bool {
	number, small := num.Of(idBase).Sub(id).Div(num.Of(idStride)).Int64()
	if !small || number < 1 || number > int64(len(w.threads)) || !id.Eq(idOf(int(number))) {
		return false
	}
	if t := w.threads[number-1]; t.detached || waits && !t.ended {
		return false
	}
	w.change(int(number)).detached = true
	return true
}

func (w *World) useLock(number int, a *cfg.Action, operand num.Int) (result int64, ok bool) {
	l := &w.locks[a.Lock.ID]
	switch a.Op {
	case cfg.Acquire:
		return w.acquire(number, a)
	case cfg.Release:
		return w.giveUp(number, a.Lock.ID)
	case cfg.Reset:
		kind, _ := operand.Int64()
		if ok = l.holder == 0; ok {
			l.kind = cfg.LockKind(kind)
		}
		return 0, ok
	case cfg.LeaveOnce:
		l.holder, l.done = 0, true
		return 0, true
	}
	if l.holder != 0 || l.done {
		return 0, l.done
	}
	l.holder = number
	return 1, true
}

func (w *World) acquire(number int, a *cfg.Action) (result int64, ok bool) {
	l, t := &w.locks[a.Lock.ID], w.threads[number-1]
	switch {
	case l.holder == 0 && a.Reader:
		at, _ := slices.BinarySearch(t.reads, a.Lock.ID)
		t.reads = slices.Insert(t.reads, at, a.Lock.ID)
		l.readers++
	case l.holder == 0 && l.readers == 0, l.holder == number && (l.kind == cfg.Recursive || l.kind == cfg.Section):
		l.holder = number
		l.depth++
	case a.Try:
		return cfg.Busy, true
	default:
		return cfg.Deadlock, l.holder == number && l.kind == cfg.Checked
	}
	return 0, true
}

func (w *World) giveUp(number, id int) (result int64, ok bool) {
	l, t := &w.locks[id], w.threads[number-1]
	switch at, reads := slices.BinarySearch(t.reads, id); {
	case reads:
		t.reads = slices.Delete(t.reads, at, at+1)
		l.readers--
	case l.holder != number:
		return cfg.NotOwner, l.kind == cfg.Recursive || l.kind == cfg.Checked
	default:
		if l.depth--; l.depth == 0 {
			l.holder = 0
		}
	}
	return 0, true
}
