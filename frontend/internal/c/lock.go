package c

import (
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/property"
	"bicorn/logic/term"
)

// A lockRef is a lock as a call names it.
type lockRef struct {
	*cfg.Lock
	at cfg.Pointer // if it is in memory
}

func (l lockRef) action(op cfg.Op) cfg.Action { return cfg.Action{Op: op, Lock: l.Lock} }

func (l lockRef) edge() cfg.Edge {
	if l.InMemory {
		return cfg.Edge{Args: []*term.Term{l.at.Offset, l.at.Object}}
	}
	return cfg.Edge{}
}

// lock returns the lock to which an argument of e points, for the family of calls pthread_FAMILY.
// A static one that only such calls name stays out of memory.
func (f *function) lock(e *syntax.Expr, i int, family string) lockRef {
	arg, v := e.Args[i], handle(e.Args[i])
	if v == nil || v.Used && v.InMemory() {
		return f.lockInMemory(arg, family)
	}
	kind, known := initialKind(v, family)
	switch {
	case !known:
		f.refusef(arg.Pos, "the initial value of the lock %s is not supported", v.Name)
	case f.locks[v] != nil && f.families[v] != family:
		f.refusef(arg.Pos, "%s is used as two kinds of lock, which is not supported", v.Name)
	}
	if f.locks[v] == nil {
		f.locks[v], f.families[v] = f.NewLock(v.Name, v.Pos, kind), family
		f.ErrorChecks = f.ErrorChecks || kind == cfg.Checked
	}
	return lockRef{Lock: f.locks[v]}
}

func (f *function) lockInMemory(arg *syntax.Expr, family string) lockRef {
	p := f.pointee(arg)
	f.access(p, term.Num(1), true)
	l := f.NewLock(p.e.Brief(), arg.Pos, familyKinds[family])
	if l.InMemory = true; family == "mutex" {
		l.KindAt = int64(f.threadType().Bits+2*syntax.Int().Bits) / 8 // in the built-in header, and in the GNU C library
	}
	f.markUse(p)
	return lockRef{l, p.at}
}

// markUse writes a lock or a condition in memory atomically, so that a call on it races with a copy, a fill or a free.
func (f *function) markUse(p place) {
	if f.asks(property.NoDataRace) {
		use := &cfg.Mem{Op: cfg.Fill, At: p.at, Value: cfg.Pointer{Offset: term.Num(0)}, Length: term.Num(1), Atomic: true}
		f.operateOn(p.e, nil, use, "use "+p.e.Brief())
	}
}

// useCondition evaluates the first argument of a call on a condition.
func (f *function) useCondition(e *syntax.Expr) value {
	if v := handle(e.Args[0]); !f.asks(property.NoDataRace) || !e.Args[0].Type.IsPointer() || v != nil && (!v.Used || !v.InMemory()) {
		f.pass(e.Args[0])
	} else {
		p := f.pointee(e.Args[0])
		f.access(p, term.Num(1), true)
		f.markUse(p)
	}
	return integer(0)
}

var familyKinds = map[string]cfg.LockKind{"rwlock": cfg.ReadWrite, "once": cfg.Once}

// mayCheckErrors reports whether an initialiser may give a mutex within it the kind Checked.
func mayCheckErrors(init *syntax.Expr) bool {
	for i, part := range init.Parts() {
		if kind := init.Args[i].Uncast(); part.Field != nil && part.Field.Name == "__kind" && (kind.Op != syntax.Const || kind.Value.Is(int64(cfg.Checked))) {
			return true
		}
	}
	return false
}

// initialKind reads the initialiser of a lock. It is all zeros, but for the kind of a mutex, which is
// the only field in the built-in header, and the fourth or fifth in the GNU C library.
func initialKind(v *syntax.Var, family string) (kind cfg.LockKind, known bool) {
	kind = familyKinds[family]
	if v.Init == nil {
		return kind, true
	}
	fields := []*syntax.Expr{v.Init}
	if !v.Type.IsInteger() {
		fields = v.Init.Args
	}
	for i, field := range fields {
		isKind := family == "mutex" && (len(fields) == 1 || i == 3 || i == 4) && field.Op == syntax.Const
		switch {
		case field.IsNull():
		case isKind && field.Value.Is(int64(cfg.Recursive)):
			kind = cfg.Recursive
		case isKind && field.Value.Is(int64(cfg.Checked)):
			kind = cfg.Checked
		default:
			return kind, false
		}
	}
	return kind, true
}

// timedOut is the error of a call whose time is up, numbered as on Linux.
const timedOut = 110

// useLock lowers a call pthread_FAMILY_VERB that takes a lock or gives it up. A timed one is a try, since any time may pass.
func (f *function) useLock(e *syntax.Expr) value {
	words := strings.Split(e.Func.Name, "_")
	family, verb := words[1], words[2]
	l, isTimed := f.lock(e, 0, family), strings.HasPrefix(verb, "timed")
	a := cfg.Action{Op: cfg.Acquire, Lock: l.Lock, Try: isTimed || strings.HasPrefix(verb, "try"), Timed: isTimed, Reader: strings.HasSuffix(verb, "rdlock")}
	if verb == "unlock" {
		a.Op = cfg.Release
	}
	if !isTimed {
		return f.syncResult(e, a, l.edge(), syntax.Int())
	}
	f.readDeadline(e.Args[1])
	result := f.syncResult(e, a, l.edge(), syntax.Int())
	return choose(term.Eq(result.term, term.Num(cfg.Busy)), integer(timedOut), result)
}

// readDeadline evaluates the pointer to the time of a timed call, and reads that time if it may race.
func (f *function) readDeadline(arg *syntax.Expr) {
	v := handle(arg)
	if !f.asks(property.NoDataRace) || arg.IsNull() || !arg.Type.IsPointer() || !arg.C.Elem.IsComplete() || v != nil && (!v.Static || !v.Used) {
		f.pass(arg)
		return
	}
	p := f.pointee(arg)
	f.access(p, f.sizeOf(p.typ), false)
	f.readSpan(p.e, p.at, f.sizeOf(p.typ))
}

const initAssumption = "no lock is initialised while it is held"

func (f *function) initLock(e *syntax.Expr) value {
	f.assumption(initAssumption)
	return f.ignore(e)
}

func (f *function) initMutex(e *syntax.Expr) value {
	f.assumption(initAssumption)
	mutex, kind := f.lock(e, 0, "mutex"), f.attribute(e, 1)
	if mutex.InMemory {
		p := f.intAt(moved(mutex.at, term.Num(mutex.KindAt)), e)
		p.name = "the kind of " + mutex.Name
		f.write(p, anyOf(kind, syntax.Int()), kind.String())
	} else {
		f.sync(e, mutex.action(cfg.Reset), cfg.Edge{Expr: kind})
	}
	return integer(0)
}

// intAt returns the place of an int within an object of the thread library.
func (f *function) intAt(at cfg.Pointer, e *syntax.Expr) place {
	return place{at: at, typ: f.unit.Target.Basic(ctype.Int), e: e}
}

// waitForCondition gives up the mutex and takes it again. That is exact, because a wait may end without a signal.
// If the mutex knows that the thread does not hold it, the call fails and does not take it.
func (f *function) waitForCondition(e *syntax.Expr) value {
	f.useCondition(e)
	mutex, late := f.lock(e, 1, "mutex"), integer(0)
	if len(e.Args) > 2 {
		f.readDeadline(e.Args[2])
		late = choose(f.holds(f.callFails(e, nil)), integer(timedOut), late)
	}
	failure := f.syncResult(e, mutex.action(cfg.Release), mutex.edge(), syntax.Int())
	var failed flow
	failed, f.pending = f.fork(f.holds(failure), mutex.Name+" is not held")
	f.sync(e, mutex.action(cfg.Acquire), mutex.edge())
	f.join(failed)
	return choose(f.holds(failure), failure, late)
}

// attributeVar returns the integer that stands for the attribute object whose address is an argument, or nil if that is in memory.
// It holds the one attribute that matters: the kind of a mutex, or whether a thread is detached.
func (f *function) attributeVar(e *syntax.Expr, i int) *cfg.Var {
	v := handle(e.Args[i])
	switch {
	case v == nil || v.Used && v.InMemory() || f.attributes[v] != nil:
	case v.Extern || v.Init != nil || v.Type.IsInteger() || slices.Contains(f.decl.Params, v):
		f.refusef(e.Args[i].Pos, "the attributes in %s are not known", v.Name)
	case v.Static:
		f.names[v.Name]++
		g := f.NewVar(nil, numbered(v.Name, f.names[v.Name]), v.Pos)
		g.Hidden, g.PerThread, f.attributes[v] = true, v.PerThread, g
	default:
		f.attributes[v] = f.hidden(v.Name, syntax.Int(), v.Pos)
	}
	return f.attributes[v]
}

// attribute returns the value of an argument that is null or the address of an attribute object.
func (f *function) attribute(e *syntax.Expr, i int) *term.Term {
	arg := e.Args[i]
	if arg.IsNull() {
		return term.Num(0)
	}
	if v := f.attributeVar(e, i); v != nil {
		return f.load(v, syntax.Int(), arg.Pos).term
	}
	result, p := f.temporary(syntax.Int()), f.pointee(arg)
	f.put(result, term.Num(0), arg.Pos, "0")
	none, some := f.fork(isNull(p.at), arg.Brief()+" == NULL")
	f.pending = some
	f.fetch(f.intAt(p.at, p.e), result)
	f.join(none)
	return result.Term
}

// setAttribute lowers a call that initialises an attribute object, or sets it to its second argument.
func (f *function) setAttribute(e *syntax.Expr) value {
	v, setting := f.attributeVar(e, 0), integer(0)
	if len(e.Args) > 1 {
		setting, _ = f.fold(e.Args[1], syntax.Int())
	}
	if n, _ := setting.lo.Int64(); n < 0 || n > int64(cfg.Checked) {
		return f.refusef(e.Pos, "this attribute is not supported: %s", e.Brief())
	}
	f.ErrorChecks = f.ErrorChecks || setting.term.Is(int64(cfg.Checked))
	if v != nil {
		f.put(v, setting.term, e.Pos, setting.term.String())
	} else if p := f.pointee(e.Args[0]); e.Args[0].Type.IsPointer() {
		f.write(f.intAt(p.at, p.e), setting, setting.term.String())
	}
	return integer(0)
}
