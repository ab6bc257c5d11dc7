package interp

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// These bound the calls that one thread has in progress, and the threads of a run.
const (
	maxFrames  = 1 << 16
	maxThreads = 1 << 16
)

// fetch copies the variables that r reads from a thread into the cells of the machine.
func (w *World) fetch(t *thread, r *routine) {
	m := w.machine
	for _, id := range r.vars {
		m.cells[id] = *w.cell(t, m.program.Vars[id])
	}
	if w.eager != nil {
		w.watchIDs(r)
	}
}

// Failing returns the checks at the point of a thread that are false.
func (w *World) Failing(number int) (failing []*cfg.Check) {
	t, m := w.threads[number-1], w.machine
	if len(t.node.Checks) == 0 {
		return nil
	}
	r := &m.block(t.node).checks
	if w.fetch(t, r); w.doubts(m.execute(r)) {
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
	switch ok = !w.doubts(err) && e != nil; {
	case !ok:
	case e.Kind == cfg.Call:
		return e, w.enter(t, e, operands)
	case e.Kind == cfg.Havoc:
		value, ok = input, e.Var.Range.Has(input)
	case e.Kind == cfg.Memory:
		if !w.operate(t, e, operands) {
			return nil, false
		}
		w.release(number)
		t.node = e.To
		return e, true
	case e.Kind == cfg.Sync:
		value, ok = w.sync(number, e, w.values(operands))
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
		return !w.doubts(ErrStack)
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

// storesID reports whether e stores the id of a new thread where others can read it.
func storesID(e *cfg.Edge, id *cfg.Var) bool {
	if e.Kind == cfg.Memory {
		return e.Mem.Op == cfg.Store && slices.Contains(term.Vars(e.Mem.Value.Offset), id.Term)
	}
	return e.Kind == cfg.Assign && e.Var.IsShared()
}

// release starts the thread, if any, whose id the given one is storing.
func (w *World) release(parent int) {
	for i, t := range w.threads {
		if t.parent == parent {
			w.change(i + 1).parent = 0
		}
	}
}
