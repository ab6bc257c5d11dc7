package c

import (
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

// lock returns the lock whose address is an argument of e, for the family of calls pthread_FAMILY.
// It refuses any other argument, and returns nil.
func (f *function) lock(e *syntax.Expr, i int, family string) *cfg.Lock {
	v := f.addressed(e, i)
	if v == nil {
		return nil
	}
	kind, known := initialKind(v, family)
	switch pos := e.Args[i].Pos; {
	case !v.Static || v.PerThread || v.Extern:
		f.refusef(pos, "locks that are local or defined elsewhere are not supported: %s", v.Name)
	case !known || v.Addressed:
		f.refusef(pos, "the initial value of the lock %s is not supported", v.Name)
	case f.locks[v] == nil:
		f.locks[v], f.families[v] = f.NewLock(v.Name, v.Pos, kind), family
		return f.locks[v]
	case f.families[v] != family:
		f.refusef(pos, "%s is used as two kinds of lock, which is not supported", v.Name)
	default:
		return f.locks[v]
	}
	return nil
}

// initialKind reads the initialiser of a lock. It is all zeros, but for the kind of a mutex, which is
// the only field in the built-in header, and the fourth or fifth in the GNU C library.
func initialKind(v *syntax.Var, family string) (kind cfg.LockKind, known bool) {
	kind = map[string]cfg.LockKind{"rwlock": cfg.ReadWrite, "once": cfg.Once}[family]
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

// useLock lowers a call pthread_FAMILY_VERB that takes a lock or gives it up.
func (f *function) useLock(e *syntax.Expr) value {
	words := strings.Split(e.Func.Name, "_")
	family, verb := words[1], words[2]
	a := cfg.Action{Op: cfg.Acquire, Lock: f.lock(e, 0, family), Try: strings.HasPrefix(verb, "try"), Reader: strings.HasSuffix(verb, "rdlock")}
	if a.Lock == nil {
		return integer(0)
	}
	if verb == "unlock" {
		a.Op = cfg.Release
	}
	return f.syncResult(e, a, cfg.Edge{}, syntax.Int())
}

const initAssumption = "no lock is initialised while it is held"

func (f *function) initLock(e *syntax.Expr) value {
	f.assumption(initAssumption)
	return f.ignore(e)
}

func (f *function) initMutex(e *syntax.Expr) value {
	if mutex := f.lock(e, 0, "mutex"); mutex != nil {
		f.assumption(initAssumption)
		f.sync(e, cfg.Action{Op: cfg.Reset, Lock: mutex}, cfg.Edge{Expr: f.attribute(e, 1)})
	}
	return integer(0)
}

// waitForCondition gives up the mutex and takes it again. That is exact, because a wait may end without a signal.
// If the mutex knows that the thread does not hold it, the call fails and does not take it.
func (f *function) waitForCondition(e *syntax.Expr) value {
	if condition, mutex := f.addressed(e, 0), f.lock(e, 1, "mutex"); condition != nil && mutex != nil {
		failure := f.syncResult(e, cfg.Action{Op: cfg.Release, Lock: mutex}, cfg.Edge{}, syntax.Int())
		var failed flow
		failed, f.pending = f.fork(f.holds(failure), mutex.Name+" is not held")
		f.sync(e, cfg.Action{Op: cfg.Acquire, Lock: mutex}, cfg.Edge{})
		f.join(failed)
		return failure
	}
	return integer(0)
}

// attributeVar returns the integer that stands for the attribute object whose address is an argument, or nil.
// It holds the one attribute that matters: the kind of a mutex, or whether a thread is detached.
func (f *function) attributeVar(e *syntax.Expr, i int) *cfg.Var {
	v := f.addressed(e, i)
	switch {
	case v == nil || f.attributes[v] != nil:
	case v.Extern || v.Used || v.Init != nil || v.Type.IsInteger() || slices.Contains(f.decl.Params, v):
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
	if !e.Args[i].IsNull() {
		if v := f.attributeVar(e, i); v != nil {
			return f.load(v, syntax.Int(), e.Args[i].Pos).term
		}
	}
	return term.Num(0)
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
	if v != nil {
		f.put(v, setting.term, e.Pos, setting.term.String())
	}
	return integer(0)
}
