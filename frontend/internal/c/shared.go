package c

import (
	"maps"
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/property"
	"bicorn/internal/source"
	"bicorn/logic/term"
)

// With threads, each read of a static variable is an edge of its own that loads a temporary,
// and each write an edge that stores a term over locals.

// threading is what the lowering of a program with threads keeps.
type threading struct {
	locks        map[*syntax.Var]*cfg.Lock
	families     map[*syntax.Var]string // of the calls that use each lock
	attributes   map[*syntax.Var]*cfg.Var
	library      map[string]*cfg.Var // the hidden states of the C library
	section      *cfg.Lock
	unshareable  []remark
	spawns       []spawning
	quits        []*cfg.Edge
	threadLocals []threadLocal
	keys         keys
	collects     bool // some join asks for the result of its thread
}

// decideThreads makes the graph one with threads if it may be, and if a race is in question or the entry can call for them.
func (l *lowering) decideThreads(entry *syntax.Func) {
	if !l.AllowThreads {
		return
	}
	l.Threads = l.asks(property.NoDataRace)
	for g := range l.summary(entry).calls {
		l.Threads = l.Threads || isThreadCall(g)
	}
	l.threading = threading{
		locks: map[*syntax.Var]*cfg.Lock{}, families: map[*syntax.Var]string{},
		attributes: map[*syntax.Var]*cfg.Var{}, library: map[string]*cfg.Var{},
	}
	if l.Threads { // which have other models
		clear(l.learnt)
		maps.DeleteFunc(l.roles, func(g *syntax.Func, _ role) bool { return g.Body == nil })
		l.surveyThreads()
	}
}

// surveyThreads finds what the lowering of one call must know of the others.
func (l *lowering) surveyThreads() {
	l.keys.uses = map[*syntax.Var]int{}
	visit := func(e *syntax.Expr) {
		switch l.keys.survey(e); {
		case e.Op == syntax.Initial:
			l.ErrorChecks = l.ErrorChecks || mayCheckErrors(e)
		case e.Op != syntax.Call || !isThreadCall(e.Func):
		case e.Func.Name == "pthread_join" && len(e.Args) == 2:
			l.collects = l.collects || wantsResult(e)
		}
	}
	for _, v := range l.unit.Globals {
		v.Init.Walk(visit)
	}
	for _, g := range l.unit.Funcs {
		g.Body.Walk(visit)
	}
}

func isThreadCall(g *syntax.Func) bool { return g.Body == nil && strings.HasPrefix(g.Name, "pthread_") }

// checkThreads returns an error unless the finished graph keeps the rules for threads.
func (l *lowering) checkThreads() error {
	if !l.Threads {
		return nil
	}
	for _, v := range l.unit.Globals {
		if l.locks[v] != nil && l.globals[v] != nil {
			return l.File.Rejectf(v.Pos, "%s is used both as a lock and as an integer, which is not supported", v.Name)
		}
	}
	return l.CheckAccesses()
}

// shareMemory completes a finished graph with threads that use memory, or returns why it cannot.
// A thread that is handed a pointer, by its creator or by one that it joins, counts as that.
func (l *lowering) shareMemory() error {
	for _, g := range l.queue {
		isRead := func(v *cfg.Var) bool { return l.IsLive(g.proc.Entry, v) }
		l.UsesMemory = l.UsesMemory || g.isGiven && slices.ContainsFunc(g.proc.Params, isRead)
	}
	l.UsesMemory = l.UsesMemory || l.collects || slices.ContainsFunc(l.Locks, func(lock *cfg.Lock) bool { return lock.InMemory })
	if !l.Threads || !l.UsesMemory {
		return nil
	}
	for _, r := range l.unshareable {
		if r.node.Is(cfg.Reachable) {
			return r.err
		}
	}
	for _, g := range l.queue {
		for _, s := range g.allocas {
			return l.File.Rejectf(s.Pos, "alloca is not supported with threads")
		}
	}
	return nil
}

// nameMemory gives a program with threads the variable that stands for its memory, if it accesses any.
func (l *lowering) nameMemory() {
	if !l.Threads {
		return
	}
	for _, n := range l.Nodes {
		if len(n.Out) == 1 && n.Out[0].Kind == cfg.Memory && n.Out[0].Mem.IsAccess() && reaches(n) {
			l.AllMemory = l.NewVar(nil, "memory", n.Out[0].Pos)
			l.AllMemory.Hidden = true
			return
		}
	}
}

// refuseSharing refuses e if threads turn out to use memory.
func (f *function) refuseSharing(e *syntax.Expr, what string) {
	if f.Threads {
		err := f.File.Rejectf(e.Pos, "%s are not supported with threads: %s", what, e.Brief())
		f.unshareable = append(f.unshareable, remark{node: f.node(), err: err})
	}
}

// isShared reports whether the accesses to v are edges of their own.
func (f *function) isShared(v *syntax.Var) bool {
	return f.Threads && !f.quiet && v.Static && !v.PerThread && !v.InMemory() && !isFixed(v)
}

// loadsState reports whether e reads a static variable in a program with threads.
func (f *function) loadsState(e *syntax.Expr) bool {
	return f.Threads && e.Traits&syntax.ReadsState != 0
}

// load reads a global at pos.
func (f *function) load(g *cfg.Var, t syntax.Type, pos source.Pos) value {
	copied := f.temporary(t)
	f.step(&cfg.Edge{Kind: cfg.Assign, Var: copied, Expr: g.Term, Pos: pos, Text: "read " + g.Name})
	return held(copied, t)
}

// readAll reads v, the value of e, if it is a struct or a union and that may race. Nothing else would, since its copy is not used.
func (f *function) readAll(e *syntax.Expr, v value) value {
	if f.asks(property.NoDataRace) && e.Type.IsRecord() && e.C.IsComplete() {
		f.readSpan(e, v.pointer(), f.sizeOf(e.C))
	}
	return v
}

// readSpan reads bytes whose values are of no use, so that the read can race.
func (f *function) readSpan(e *syntax.Expr, from cfg.Pointer, size *term.Term) {
	copied := f.temporary(syntax.Pointer())
	site, at := f.allocate(e, copied, size, cfg.Stack, cfg.Uninitialised), startOf(copied).pointer()
	f.operateOn(e, nil, &cfg.Mem{Op: cfg.Copy, At: at, Value: from, Length: size}, "read "+e.Brief())
	f.operateOn(e, nil, &cfg.Mem{Op: cfg.Free, At: at, Site: site}, "end its copy")
}

// writeNeighbours rewrites the bit-fields that are one location with p, so that a store to p races with an access to any.
func (f *function) writeNeighbours(p place) {
	if p.field == nil || !f.asks(property.NoDataRace) || p.field.Before+p.field.After == 0 {
		return
	}
	at, length := moved(p.at, term.Num(-p.field.Before)), p.field.Before+cellOf(p.typ, p.field).Bytes()+p.field.After
	f.operateOn(p.e, nil, &cfg.Mem{Op: cfg.Copy, At: at, Value: at, Length: term.Num(length)}, "rewrite the bit-fields around "+p.e.Brief())
}

// put writes a variable at pos.
func (f *function) put(v *cfg.Var, x *term.Term, pos source.Pos, text string) {
	f.step(&cfg.Edge{Kind: cfg.Assign, Var: v, Expr: x, Pos: pos, Text: v.Name + " := " + text})
}

// sharedAssignment is assignment for a shared variable. On an atomic one, a compound assignment is indivisible.
func (f *function) sharedAssignment(e *syntax.Expr) value {
	target, v := f.variable(e.Var), f.value(e.Args[0])
	text, old := e.Args[0], v
	if e.Token != "" {
		if target.Atomic {
			defer f.atomically(e.Pos)()
		}
		old = f.readName(e.Target)
		v = f.operate(e, old, v)
		text = &syntax.Expr{Op: syntax.Binary, Token: e.Token, Args: []*syntax.Expr{{Op: syntax.Name, Token: target.Name}, text}}
	}
	v = f.exact(f.cast(e, v, e.Type))
	if f.put(target, v.term, e.Pos, text.Brief()); e.Op == syntax.Postfix {
		return old
	}
	return v
}

// atomically begins an atomic section, and returns what ends it.
func (f *function) atomically(pos source.Pos) (end func()) {
	f.markSection(cfg.Acquire, pos)
	return func() { f.markSection(cfg.Release, pos) }
}

func (f *function) markSection(op cfg.Op, pos source.Pos) {
	if f.section == nil {
		f.section = f.NewLock("atomic section", pos, cfg.Section)
	}
	text := map[cfg.Op]string{cfg.Acquire: "begin", cfg.Release: "end"}[op] + " atomic section"
	f.step(&cfg.Edge{Kind: cfg.Sync, Action: &cfg.Action{Op: op, Lock: f.section}, Pos: pos, Text: text})
}

const (
	atomicBegin = "__VERIFIER_atomic_begin"
	atomicEnd   = "__VERIFIER_atomic_end"
)

// isAtomic reports whether the body of g is an atomic section, as SV-COMP has it.
func (l *lowering) isAtomic(g *syntax.Func) bool {
	return l.Threads && strings.HasPrefix(g.Name, "__VERIFIER_atomic_") && g.Name != atomicBegin && g.Name != atomicEnd
}

func isAtomicObject(e *syntax.Expr) bool {
	return e != nil && e.C != nil && e.C.Qualifiers&ctype.Atomic != 0
}

// interferes reports whether one operand can synchronise, wait or end the run, so that
// it matters on which side of it another operand makes its shared accesses, its writes and its checks.
func (l *lowering) interferes(a, b *accesses) bool {
	acts := func(x *accesses) bool {
		for g := range x.calls {
			if r := l.role(g); r != draws && r != prints && r != absolute && r != computed && r != identity {
				return true
			}
		}
		return x.loops
	}
	touches := func(x *accesses) bool {
		for v := range x.reads {
			if v.Static && v.Written {
				return true
			}
		}
		return acts(x) || x.atomics || len(x.writes) > 0 || l.canFail(x)
	}
	return l.Threads && (a.atomics && b.atomics || acts(a) && touches(b) || acts(b) && touches(a))
}
