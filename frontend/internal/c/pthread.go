package c

import (
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

// A threadCall is how a function of the thread library is lowered.
type threadCall struct {
	arguments int
	lower     func(f *function, e *syntax.Expr) value
}

func threadCallOf(name string) (threadCall, bool) {
	c, ok := map[string]threadCall{
		"pthread_create": {4, (*function).create},
		"pthread_join":   {2, (*function).await},
		"pthread_detach": {1, (*function).detach},
		"pthread_exit":   {1, (*function).quit},
		"pthread_self":   {0, (*function).self},
		"pthread_equal":  {2, (*function).sameThread},
		"pthread_once":   {2, (*function).once},
		"pthread_yield":  {0, func(*function, *syntax.Expr) value { return integer(0) }},

		"pthread_attr_init":           {1, (*function).setAttribute},
		"pthread_attr_setdetachstate": {2, (*function).setAttribute},
		"pthread_attr_destroy":        {1, (*function).ignore},
		"pthread_mutexattr_init":      {1, (*function).setAttribute},
		"pthread_mutexattr_settype":   {2, (*function).setAttribute},
		"pthread_mutexattr_destroy":   {1, (*function).ignore},

		"pthread_mutex_init":    {2, (*function).initMutex},
		"pthread_mutex_destroy": {1, (*function).ignore},
		"pthread_mutex_lock":    {1, (*function).useLock},
		"pthread_mutex_trylock": {1, (*function).useLock},
		"pthread_mutex_unlock":  {1, (*function).useLock},

		"pthread_spin_init":    {2, (*function).initLock},
		"pthread_spin_destroy": {1, (*function).ignore},
		"pthread_spin_lock":    {1, (*function).useLock},
		"pthread_spin_trylock": {1, (*function).useLock},
		"pthread_spin_unlock":  {1, (*function).useLock},

		"pthread_rwlock_init":      {2, (*function).initLock},
		"pthread_rwlock_destroy":   {1, (*function).ignore},
		"pthread_rwlock_rdlock":    {1, (*function).useLock},
		"pthread_rwlock_wrlock":    {1, (*function).useLock},
		"pthread_rwlock_tryrdlock": {1, (*function).useLock},
		"pthread_rwlock_trywrlock": {1, (*function).useLock},
		"pthread_rwlock_unlock":    {1, (*function).useLock},

		"pthread_cond_init":      {2, (*function).ignore},
		"pthread_cond_destroy":   {1, (*function).ignore},
		"pthread_cond_signal":    {1, (*function).ignore},
		"pthread_cond_broadcast": {1, (*function).ignore},
		"pthread_cond_wait":      {2, (*function).waitForCondition},

		atomicBegin: {0, (*function).delimitSection},
		atomicEnd:   {0, (*function).delimitSection},
	}[name]
	return c, ok
}

// ordersThreads reports whether a function outside the thread library, which needs no pointer to a variable,
// synchronises or starts threads. To take it for one without effects could show a race that is none.
func ordersThreads(name string) bool {
	return slices.Contains([]string{"flockfile", "ftrylockfile", "funlockfile", "fork", "pause", "__goblint_assume_join"}, name) ||
		slices.ContainsFunc([]string{"sem_", "mtx_", "cnd_", "thrd_", "omp_"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// callsThreads lowers e, and reports true, if it is a call of the thread library that is understood. It refuses some others.
func (f *function) callsThreads(e *syntax.Expr) (value, bool) {
	// Whether a call such as putc_unlocked races depends on its stream, and the graph knows no streams.
	if f.Threads && e.Func.Body == nil && (ordersThreads(e.Func.Name) || strings.HasSuffix(e.Func.Name, "_unlocked")) {
		return f.refusef(e.Pos, "calls of %s are not supported with threads", e.Func.Name), true
	}
	if !isThreadCall(e.Func) && (e.Func.Body != nil || !f.Threads || !strings.HasPrefix(e.Func.Name, "__VERIFIER_atomic_")) {
		return value{}, false
	}
	c, ok := threadCallOf(e.Func.Name)
	switch {
	case !ok:
		return value{}, false
	case !f.Threads:
		return f.refusef(e.Pos, "threads are not supported here, only by the commands check and run: %s", e.Func.Name), true
	case len(e.Args) != c.arguments:
		return f.refusef(e.Pos, "%s takes %d arguments, not %d", e.Func.Name, c.arguments, len(e.Args)), true
	}
	return c.lower(f, e), true
}

// sync adds an edge for the call e.
func (f *function) sync(e *syntax.Expr, a cfg.Action, edge cfg.Edge) {
	edge.Kind, edge.Action, edge.Pos, edge.Text = cfg.Sync, &a, e.Pos, e.Brief()
	f.step(&edge)
}

// syncResult is sync for an operation with a result of type t.
func (f *function) syncResult(e *syntax.Expr, a cfg.Action, edge cfg.Edge, t syntax.Type) value {
	edge.Var = f.temporary(t)
	f.sync(e, a, edge)
	return held(edge.Var, t)
}

// uncast returns e without its casts to pointers.
func uncast(e *syntax.Expr) *syntax.Expr {
	for e.Op == syntax.Cast && e.Type.IsPointer() {
		e = e.Args[0]
	}
	return e
}

// addressed returns the x of an argument &x. It refuses any other argument, and returns nil.
func (f *function) addressed(e *syntax.Expr, i int) *syntax.Var {
	if arg := uncast(e.Args[i]); arg.Op == syntax.Address && arg.Var != nil {
		return arg.Var
	}
	f.refuseArgument(e, i, "the address of a variable")
	return nil
}

func (f *function) refuseArgument(e *syntax.Expr, i int, want string) value {
	return f.refuse(f.badArgument(e, i, want))
}

func (f *function) badArgument(e *syntax.Expr, i int, want string) error {
	return f.File.Rejectf(e.Args[i].Pos, "memory is not supported with threads: argument %d of %s must be %s, not %s", i+1, e.Func.Name, want, e.Args[i].Brief())
}

// routine returns the procedure that an argument names. It refuses any other argument, and returns nil.
func (f *function) routine(e *syntax.Expr, i int) *function {
	g := uncast(e.Args[i]).Func
	switch {
	case uncast(e.Args[i]).Op != syntax.Address || g == nil || g.Body == nil:
		f.refuseArgument(e, i, "a function that this file defines")
	case f.role(g) != defined || f.isAtomic(g) || slices.ContainsFunc(g.Params, func(p *syntax.Var) bool { return !p.Type.IsPointer() }):
		f.refusef(e.Args[i].Pos, "%s is not supported as the routine of %s", g.Name, e.Func.Name)
	default:
		return f.function(g)
	}
	return nil
}

// pass evaluates a pointer that the program hands to a thread, or back from one. Nothing may look at it, unless it is null.
func (f *function) pass(e *syntax.Expr) {
	if arg := uncast(e); arg.Op != syntax.Address || arg.Var == nil {
		f.effect(arg)
	}
}

func (f *function) threadType() syntax.Type {
	return syntax.TypeOf(f.unit.Target.Integer(ctype.Long, true))
}

// create stores the id after the thread has started, since POSIX promises no more.
func (f *function) create(e *syntax.Expr) value {
	target, callee := f.addressed(e, 0), f.routine(e, 2)
	if target == nil || callee == nil {
		return integer(0)
	}
	if target.Type.Bits < syntax.Int().Bits || target.InMemory() {
		return f.refuseArgument(e, 0, "the address of a pthread_t")
	}
	if f.pass(e.Args[3]); !e.Args[3].IsNull() {
		callee.unpassed = f.badArgument(e, 3, "null")
	}
	f.assumption("threads are created and locks are taken without failure")
	f.assumption("memory is sequentially consistent")
	callee.started = true
	detached := f.attribute(e, 1)
	id := f.syncResult(e, cfg.Action{Op: cfg.Spawn}, cfg.Edge{Callee: callee.proc}, f.threadType())
	f.put(f.variable(target), id.term, e.Args[0].Pos, "the new thread")
	if !detached.IsConst() {
		var joinable flow
		f.pending, joinable = f.fork(term.AsBool(detached), "detached")
		f.sync(e, cfg.Action{Op: cfg.Detach}, cfg.Edge{Expr: id.term})
		f.join(joinable)
	}
	return integer(0)
}

func (f *function) await(e *syntax.Expr) value {
	id := f.exact(f.value(e.Args[0]))
	if !e.Args[1].IsNull() {
		if v := f.addressed(e, 1); v != nil && (v.Used || !v.Type.IsPointer()) {
			f.refuseArgument(e, 1, "null or the address of a pointer that nothing reads")
		}
	}
	f.assumption("no thread is joined twice, or by one that it waits for")
	return f.syncResult(e, cfg.Action{Op: cfg.Join}, cfg.Edge{Expr: id.term}, syntax.Int())
}

func (f *function) detach(e *syntax.Expr) value {
	f.assumption("pthread_detach succeeds")
	f.sync(e, cfg.Action{Op: cfg.Detach}, cfg.Edge{Expr: f.exact(f.value(e.Args[0])).term})
	return integer(0)
}

func (f *function) quit(e *syntax.Expr) value {
	f.pass(e.Args[0])
	f.sync(e, cfg.Action{Op: cfg.Quit}, cfg.Edge{})
	f.halt()
	return integer(0)
}

func (f *function) self(e *syntax.Expr) value {
	return f.syncResult(e, cfg.Action{Op: cfg.Self}, cfg.Edge{}, f.threadType())
}

func (f *function) sameThread(e *syntax.Expr) value {
	ids := f.unsequenced(e, e.Args, func(i int) value { return f.value(e.Args[i]) })
	return truth(term.Eq(f.exact(ids[0]).term, f.exact(ids[1]).term))
}

func (f *function) once(e *syntax.Expr) value {
	control, callee := f.lock(e, 0, "once"), f.routine(e, 1)
	if control == nil || callee == nil {
		return integer(0)
	}
	first := f.syncResult(e, cfg.Action{Op: cfg.EnterOnce, Lock: control}, cfg.Edge{}, syntax.Int())
	var later flow
	f.pending, later = f.fork(f.holds(first), "first at "+control.Name)
	callee.calls = append(callee.calls, f.step(&cfg.Edge{Kind: cfg.Call, Callee: callee.proc, Pos: e.Pos, Text: callee.decl.Name + "()"}))
	f.sync(e, cfg.Action{Op: cfg.LeaveOnce, Lock: control}, cfg.Edge{})
	f.join(later)
	return integer(0)
}

func (f *function) delimitSection(e *syntax.Expr) value {
	f.markSection(map[string]cfg.Op{atomicBegin: cfg.Acquire, atomicEnd: cfg.Release}[e.Func.Name], e.Pos)
	return integer(0)
}

// ignore lowers a call that changes nothing which the graph knows.
func (f *function) ignore(e *syntax.Expr) value {
	for i, arg := range e.Args {
		if arg.Type.IsInteger() {
			f.effect(arg)
		} else if !arg.IsNull() {
			f.addressed(e, i)
		}
	}
	return integer(0)
}
