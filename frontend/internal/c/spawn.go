package c

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

// A spawning is an edge that starts a thread, with the function that the source names.
type spawning struct {
	edge    *cfg.Edge
	routine *function
}

// routines evaluates an argument that points to a function, which will get so many arguments.
// It returns what lowers a choice among the functions that this may be.
func (f *function) routines(e *syntax.Expr, i, arguments int) (each func(lower func(*function))) {
	fits := func(g *syntax.Func) bool {
		return g.Body != nil && f.role(g) == defined && !f.isAtomic(g) && len(g.Params) <= arguments && !g.Result.IsRecord() && !readsList(g) &&
			!slices.ContainsFunc(g.Params, func(p *syntax.Var) bool { return !p.Type.IsPointer() })
	}
	if arg := uncast(e.Args[i]); arg.Op == syntax.Address && arg.Func != nil {
		switch {
		case arg.Func.Body == nil:
			f.refuseArgument(e, i, "a function that this file defines")
		case !fits(arg.Func):
			f.refusef(arg.Pos, "%s is not supported as the routine of %s", arg.Func.Name, e.Func.Name)
		default:
			return func(lower func(*function)) { lower(f.function(arg.Func)) }
		}
		return func(func(*function)) {}
	}
	target := f.save(f.valueAs(e.Args[i], f.voidPointer()), e.Args[i].Brief()).pointer()
	return func(lower func(*function)) {
		var done flow
		for _, g := range f.unit.Funcs {
			if g.Addressed && fits(g) {
				var others flow
				f.pending, others = f.fork(term.Eq(target.Object, f.code(g).number), e.Args[i].Brief()+" == "+g.Name)
				lower(f.function(g))
				done, f.pending = append(done, f.leave()...), others
			}
		}
		f.gap(e, term.False, e.Args[i].Brief()+" may be no function that is supported as the routine of "+e.Func.Name)
		f.pending = done
	}
}

// gap adds an Unsupported check, which a run gets past only if ok holds.
func (f *function) gap(e *syntax.Expr, ok *term.Term, text string) {
	f.check(cfg.Unsupported, e.Pos, ok, text, e)
	if ok == term.False {
		f.halt()
	} else {
		f.step(&cfg.Edge{Kind: cfg.Assume, Implicit: true, Expr: ok, Pos: e.Pos, Text: "[supported]"})
	}
}

// create stores the id after the thread has started, since POSIX promises no more.
func (f *function) create(e *syntax.Expr) value {
	where := uncast(e.Args[0])
	if !where.Type.IsPointer() || syntax.TypeOf(where.C.Elem).Bits < syntax.Int().Bits {
		return f.refuseArgument(e, 0, "the address of a pthread_t")
	}
	arg, each := f.threadArgument(e), f.routines(e, 2, 1)
	keep, detached := f.keeper(where, "the new thread"), f.attribute(e, 1)
	f.assumption("threads are created and locks are taken without failure")
	f.assumption("memory is sequentially consistent")
	each(func(callee *function) {
		id := f.temporary(f.threadType())
		edge := &cfg.Edge{Kind: cfg.Sync, Action: &cfg.Action{Op: cfg.Spawn}, Var: id, Callee: callee.proc, Pos: e.Pos, Text: e.Brief()}
		if callee.started = true; len(callee.proc.Params) > 0 && arg.term != nil {
			edge.Args, callee.isGiven = []*term.Term{arg.term, arg.object}, true
		}
		f.spawns = append(f.spawns, spawning{f.step(edge), callee})
		if keep(held(id, f.threadType())); !detached.IsConst() {
			var joinable flow
			f.pending, joinable = f.fork(term.AsBool(detached), "detached")
			f.sync(e, cfg.Action{Op: cfg.Detach}, cfg.Edge{Expr: id.Term})
			f.join(joinable)
		}
	})
	return integer(0)
}

// threadArgument evaluates the last argument of pthread_create. It has no term if it is null or of no use.
// A number that the routine only turns back into one is not looked up in memory.
func (f *function) threadArgument(e *syntax.Expr) value {
	arg, routine := e.Args[3], uncast(e.Args[2]).Func
	isNumber := func(t *ctype.Type) bool {
		return t.Kind == ctype.Void || syntax.TypeOf(t).IsInteger() && !syntax.TypeOf(t).IsBool()
	}
	switch {
	case arg.IsNull() || routine != nil && !slices.ContainsFunc(routine.Params, f.isPassed):
		f.pass(arg)
		return value{}
	case routine != nil && uncast(arg).Type.IsInteger() && routine.OnlyCasts(isNumber):
		number := f.save(f.exact(f.convert(f.value(uncast(arg)), f.sizeType())), arg.Brief())
		return value{term: number.term, object: term.Num(0), typ: syntax.Pointer()}
	}
	return f.save(f.valueAs(arg, f.voidPointer()), arg.Brief())
}

// wantsResult reports whether a call of pthread_join stores a result that something may read.
func wantsResult(e *syntax.Expr) bool {
	v := handle(e.Args[1])
	return !e.Args[1].IsNull() && (v == nil || v.Used)
}

func (f *function) await(e *syntax.Expr) value {
	id := f.exact(f.value(e.Args[0]))
	f.assumption("no thread is joined twice, or by one that it waits for")
	if !wantsResult(e) {
		return f.syncResult(e, cfg.Action{Op: cfg.Join}, cfg.Edge{Expr: id.term}, syntax.Int())
	}
	id, where := f.save(id, e.Args[0].Brief()), e.Args[1]
	if handle(where) == nil {
		where = f.quote(where, f.save(f.valueAs(where, f.voidPointer()), where.Brief()))
		where.C = f.unit.Target.PointerTo(f.voidPointer())
	}
	failure := f.syncResult(e, cfg.Action{Op: cfg.Join}, cfg.Edge{Expr: id.term}, syntax.Int())
	var unwanted flow
	if where.Op == syntax.Known {
		unwanted, f.pending = f.fork(isNull(f.pointer(where)), where.Brief()+" == NULL")
	}
	keep := f.keeper(where, "the result of the thread")
	keep(f.syncResult(e, cfg.Action{Op: cfg.Collect}, cfg.Edge{Expr: id.term}, syntax.Pointer()))
	f.join(unwanted)
	return failure
}

func (f *function) quit(e *syntax.Expr) value {
	edge := &cfg.Edge{Kind: cfg.Sync, Action: &cfg.Action{Op: cfg.Quit}, Pos: e.Pos, Text: e.Brief()}
	if f.collects {
		result := f.valueAs(e.Args[0], f.voidPointer()).pointer()
		edge.Args = []*term.Term{result.Offset, result.Object}
	} else {
		f.pass(e.Args[0])
	}
	f.quits = append(f.quits, f.step(edge))
	f.halt()
	return integer(0)
}

// completeThreads has each thread begin and end its thread-local objects, and leave its result, if there is a need.
func (l *lowering) completeThreads() {
	if !l.collects && l.threadLocals == nil {
		return
	}
	starters := map[*function]*cfg.Proc{}
	for _, s := range l.spawns {
		if starters[s.routine] == nil {
			starters[s.routine] = l.starter(s.routine)
		}
		s.edge.Callee = starters[s.routine]
	}
	last := l.Main.Entry.Out[0]
	for _, e := range l.beginThreadLocals() {
		last = l.insertAfter(last, e)
	}
	for _, quit := range l.quits {
		for _, e := range l.endThreadLocals() {
			e.Pos = quit.Pos
			l.insertBefore(quit, e)
		}
	}
}

// starter returns a procedure that is all the life of a thread, around a call of its routine.
func (l *lowering) starter(routine *function) *cfg.Proc {
	g := routine.decl
	f := l.enqueue(&syntax.Func{Name: g.Name + ".start", Pos: g.Pos}, l.NewProc(g.Name+".start", g.Pos))
	f.proc.Exit.Pos = g.Body.End
	call := &cfg.Edge{Kind: cfg.Call, Callee: routine.proc, Text: g.Name + "()"}
	if len(routine.proc.Params) > 0 {
		f.proc.Params = pair(f.hidden("argument", syntax.Pointer(), g.Pos))
		call.Args = cfg.Terms(f.proc.Params)
	}
	f.steps(append(l.beginThreadLocals(), call))
	f.pos = g.Body.End
	quit := &cfg.Edge{Kind: cfg.Sync, Action: &cfg.Action{Op: cfg.Quit}, Text: "end"}
	if routine.proc.Result != nil && l.collects {
		call.Var = f.temporary(f.sizeType())
		if quit.Args = []*term.Term{call.Var.Term, term.Num(0)}; g.Result.IsPointer() {
			quit.Args[1] = routine.resultObject().Term
		}
	}
	l.quits = append(l.quits, f.step(quit))
	f.halt()
	return f.proc
}
