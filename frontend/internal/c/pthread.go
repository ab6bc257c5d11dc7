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

		"pthread_key_create":  {2, (*function).createKey},
		"pthread_key_delete":  {1, (*function).ignore},
		"pthread_getspecific": {1, (*function).getSpecific},
		"pthread_setspecific": {2, (*function).setSpecific},

		"pthread_attr_setstacksize":   {2, (*function).ignore},
		"pthread_attr_setscope":       {2, (*function).ignore},
		"pthread_attr_init":           {1, (*function).setAttribute},
		"pthread_attr_setdetachstate": {2, (*function).setAttribute},
		"pthread_attr_destroy":        {1, (*function).ignore},
		"pthread_mutexattr_init":      {1, (*function).setAttribute},
		"pthread_mutexattr_settype":   {2, (*function).setAttribute},
		"pthread_mutexattr_destroy":   {1, (*function).ignore},

		"pthread_mutex_init":      {2, (*function).initMutex},
		"pthread_mutex_destroy":   {1, (*function).ignore},
		"pthread_mutex_lock":      {1, (*function).useLock},
		"pthread_mutex_trylock":   {1, (*function).useLock},
		"pthread_mutex_timedlock": {2, (*function).useLock},
		"pthread_mutex_unlock":    {1, (*function).useLock},

		"pthread_spin_init":    {2, (*function).initLock},
		"pthread_spin_destroy": {1, (*function).ignore},
		"pthread_spin_lock":    {1, (*function).useLock},
		"pthread_spin_trylock": {1, (*function).useLock},
		"pthread_spin_unlock":  {1, (*function).useLock},

		"pthread_rwlock_init":        {2, (*function).initLock},
		"pthread_rwlock_destroy":     {1, (*function).ignore},
		"pthread_rwlock_rdlock":      {1, (*function).useLock},
		"pthread_rwlock_wrlock":      {1, (*function).useLock},
		"pthread_rwlock_tryrdlock":   {1, (*function).useLock},
		"pthread_rwlock_trywrlock":   {1, (*function).useLock},
		"pthread_rwlock_timedrdlock": {2, (*function).useLock},
		"pthread_rwlock_timedwrlock": {2, (*function).useLock},
		"pthread_rwlock_unlock":      {1, (*function).useLock},

		"pthread_cond_init":      {2, (*function).ignore},
		"pthread_cond_destroy":   {1, (*function).ignore},
		"pthread_cond_signal":    {1, (*function).useCondition},
		"pthread_cond_broadcast": {1, (*function).useCondition},
		"pthread_cond_wait":      {2, (*function).waitForCondition},
		"pthread_cond_timedwait": {3, (*function).waitForCondition},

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
	if f.Threads && e.Func.Body == nil && isAtomicCall(e.Func.Name) {
		return f.callAtomic(e), true
	}
	// Whether a call such as putc_unlocked races depends on its stream, and the graph knows no streams.
	if f.Threads && f.definition(e.Func).Body == nil && (ordersThreads(e.Func.Name) || strings.HasSuffix(e.Func.Name, "_unlocked")) {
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

// handle returns the x of an argument &x if no other pointer can lead to x, and else nil.
func handle(arg *syntax.Expr) *syntax.Var {
	if arg = uncast(arg); arg.Op == syntax.Address && arg.Var != nil && !arg.Var.Addressed {
		return arg.Var
	}
	return nil
}

func (f *function) refuseArgument(e *syntax.Expr, i int, want string) value {
	return f.refusef(e.Args[i].Pos, "argument %d of %s is not supported: it must be %s, not %s", i+1, e.Func.Name, want, e.Args[i].Brief())
}

// pass evaluates an argument that nothing looks at.
func (f *function) pass(e *syntax.Expr) {
	if arg := uncast(e); arg.Op != syntax.Address || arg.Var == nil {
		f.effect(arg)
	}
}

func (f *function) threadType() syntax.Type {
	return syntax.TypeOf(f.unit.Target.Integer(ctype.Long, true))
}

// keeper evaluates where a call puts a scalar, and returns what stores it there in one step.
func (f *function) keeper(where *syntax.Expr, text string) func(value) {
	if v := handle(where); v != nil && !v.InMemory() {
		return func(x value) {
			if target := f.variable(v); target.Object != nil {
				f.store(target, x, text)
			} else {
				f.put(target, x.term, where.Pos, text)
			}
		}
	}
	p := f.pointee(where)
	f.access(p, f.sizeOf(p.typ), true)
	p.inside = true
	return func(x value) { f.write(p, f.cast(where, x, syntax.TypeOf(p.typ)), text) }
}

// pointee evaluates a pointer, and returns the place that it points to.
func (f *function) pointee(e *syntax.Expr) place {
	name := &syntax.Expr{Op: syntax.Known, Pos: e.Pos, Token: "*" + e.Brief()}
	if e.Op == syntax.Address {
		name = e.Target
	}
	return place{at: f.save(f.value(e), e.Brief()).pointer(), typ: e.C.Elem, e: name}
}

func (f *function) detach(e *syntax.Expr) value {
	f.assumption("pthread_detach succeeds")
	f.sync(e, cfg.Action{Op: cfg.Detach}, cfg.Edge{Expr: f.exact(f.value(e.Args[0])).term})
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
	control, each := f.lock(e, 0, "once"), f.routines(e, 1, 0)
	first := f.syncResult(e, control.action(cfg.EnterOnce), control.edge(), syntax.Int())
	var later flow
	f.pending, later = f.fork(f.holds(first), "first at "+control.Name)
	each(func(callee *function) {
		for g := range f.summary(callee.decl).calls {
			if g.Name == "pthread_exit" { // after which another thread would run the routine again
				f.check(cfg.Unsupported, e.Pos, term.False, callee.decl.Name+" may end its thread within pthread_once, which is not supported", e)
			}
		}
		callee.calls = append(callee.calls, f.step(&cfg.Edge{Kind: cfg.Call, Callee: callee.proc, Pos: e.Pos, Text: callee.decl.Name + "()"}))
	})
	f.sync(e, control.action(cfg.LeaveOnce), control.edge())
	f.join(later)
	return integer(0)
}

func (f *function) delimitSection(e *syntax.Expr) value {
	f.markSection(map[string]cfg.Op{atomicBegin: cfg.Acquire, atomicEnd: cfg.Release}[e.Func.Name], e.Pos)
	return integer(0)
}

// ignore lowers a call that changes nothing which the graph knows.
func (f *function) ignore(e *syntax.Expr) value {
	for _, arg := range e.Args {
		f.pass(arg)
	}
	return integer(0)
}

// awaitChange lowers __bicorn_await.
func (f *function) awaitChange(e *syntax.Expr, args []value) value {
	f.sync(e, cfg.Action{Op: cfg.Await}, cfg.Edge{Args: []*term.Term{args[0].term, args[0].object, args[1].term}})
	return integer(0)
}
