package syntax

import (
	"slices"
	"strings"

	"bicorn/frontend/internal/c/ctype"
)

// exposer returns a visitor that marks what has its address taken.
func (a *annotator) exposer() func(*Expr) {
	handles := map[*Expr]bool{}
	expose := func(e *Expr) {
		if v := holder(e); v != nil {
			v.Addressed = true
		}
	}
	return func(e *Expr) {
		switch {
		case e.Op == Call:
			for _, h := range e.handles() {
				handles[h] = true
			}
		case e.Op == Address && e.Func != nil && !e.Func.Addressed:
			e.Func.Addressed, a.addressed = true, append(a.addressed, e.Func)
		case e.Op == Address && !handles[e]:
			expose(e.Target)
		case e.Op == Decay:
			expose(e.Args[0])
		case a.threaded && e.Target != nil && e.Op != Address && e.Var != nil && e.Var.Static && !e.Var.PerThread && e.Type.IsPointer():
			expose(e.Target) // so that one step reads or writes both halves of it
		}
	}
}

// handles returns the arguments &x of a call of the thread library that only name x, which need not be in memory for that.
func (e *Expr) handles() (list []*Expr) {
	if e.Func.Body != nil || !strings.HasPrefix(e.Func.Name, "pthread_") {
		return nil
	}
	for i, arg := range e.Args {
		if arg = arg.Uncast(); arg.Op == Address && arg.Var != nil && e.onlyNames(i, arg.Var) {
			list = append(list, arg)
		}
	}
	return list
}

// onlyNames reports whether the argument i of e, which is &v, is a handle.
func (e *Expr) onlyNames(i int, v *Var) bool {
	switch family, _, _ := strings.Cut(strings.TrimPrefix(e.Func.Name, "pthread_"), "_"); {
	case family == "create":
		return i != 3 || e.Args[2].Uncast().Func != nil && e.Args[2].Uncast().Func.OnlyCasts(func(t *ctype.Type) bool { return t.Kind == ctype.Void })
	case family == "join":
		return !v.Static && v.Type.IsPointer()
	case i == 0 && slices.Contains([]string{"mutex", "rwlock", "spin", "once"}, family), i == 1 && strings.HasSuffix(e.Func.Name, "wait"):
		return v.Static && !v.PerThread && !v.Extern
	default:
		return i < 2 && slices.Contains([]string{"mutex", "rwlock", "cond", "key"}, family) || i == 0 && strings.HasSuffix(family, "attr")
	}
}

// OnlyCasts reports whether f names its parameters only to cast them to the types that to accepts.
func (f *Func) OnlyCasts(to func(*ctype.Type) bool) bool {
	uses := 0
	f.Body.Walk(func(e *Expr) {
		if slices.Contains(f.Params, e.Var) {
			uses++
		} else if e.Op == Cast && to(e.C) && e.Args[0].Op == Name && slices.Contains(f.Params, e.Args[0].Var) {
			uses--
		}
	})
	return uses == 0
}
