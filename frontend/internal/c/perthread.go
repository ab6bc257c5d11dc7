package c

import (
	"fmt"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/internal/source"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A threadLocal is a variable in memory of which each thread allocates its own, as a copy of a template.
type threadLocal struct{ own, template *object }

// threadLocal returns the object that each thread has for the static site s, which becomes the template.
func (l *lowering) threadLocal(s *cfg.Site) *object {
	site := *s
	site.Storage, site.Named, site.ReadOnly = cfg.Stack, true, false
	holder := l.perThreadPointer("&"+s.Name, s.Pos)
	o := &object{site: l.NewSite(&site), number: holder.Object.Term, size: term.Num(s.Size), holder: holder}
	l.named[o.number], l.threadLocals = o, append(l.threadLocals, threadLocal{o, l.constantObject(s)})
	return o
}

func (l *lowering) perThreadPointer(name string, pos source.Pos) *cfg.Var {
	l.names[name]++
	v := l.NewVar(nil, numbered(name, l.names[name]), pos)
	l.shape(v, syntax.Pointer())
	for _, part := range pair(v) {
		part.Hidden, part.PerThread = true, true
	}
	return v
}

func (l *lowering) beginThreadLocals() (edges []*cfg.Edge) {
	for _, t := range l.threadLocals {
		o := t.own
		allocate := &cfg.Mem{Op: cfg.Allocate, Site: o.site, Length: o.size}
		edges = append(edges, &cfg.Edge{Kind: cfg.Memory, Var: o.holder, Mem: allocate, Text: "begin " + o.site.Name})
		if s := t.template.site; s.Data != nil || s.Contents != cfg.Zeros {
			fill := &cfg.Mem{Op: cfg.Copy, At: o.start(), Value: t.template.start(), Length: o.size}
			edges = append(edges, &cfg.Edge{Kind: cfg.Memory, Mem: fill, Text: o.site.Name + " := its initial value"})
		}
	}
	return edges
}

func (l *lowering) endThreadLocals() (edges []*cfg.Edge) {
	for _, t := range l.threadLocals {
		free := &cfg.Mem{Op: cfg.Free, At: t.own.start(), Site: t.own.site}
		edges = append(edges, &cfg.Edge{Kind: cfg.Memory, Mem: free, Text: "end " + t.own.site.Name})
	}
	return edges
}

// keys are those of pthread_key_create. Each has a variable in each thread.
// They count from 0, as with the GNU library. POSIX promises no numbers, so a proof needs a program that cannot see them.
type keys struct {
	uses   map[*syntax.Var]int // how often each variable is named, other than as the key of a call
	room   int                 // one for each call in the source
	count  *cfg.Var
	values []*cfg.Var
}

// survey counts what e itself does with keys.
func (k *keys) survey(e *syntax.Expr) {
	switch {
	case e.Var != nil:
		k.uses[e.Var]++
	case e.Op != syntax.Call || !isThreadCall(e.Func) || len(e.Args) == 0:
	case e.Func.Name == "pthread_key_create":
		k.room++
		k.uses[keyVariable(e.Args[0])]--
	case slices.Contains([]string{"pthread_key_delete", "pthread_getspecific", "pthread_setspecific"}, e.Func.Name):
		k.uses[variableAround(e.Args[0])]--
	}
}

// keyVariable returns the variable in which pthread_key_create puts a key, given its first argument. It is nil if that is not plain.
func keyVariable(where *syntax.Expr) *syntax.Var {
	if where.Op != syntax.Address {
		return nil
	}
	return variableAround(where.Target)
}

// isOpaque reports whether the program cannot see the number of a key that is put there.
func (k *keys) isOpaque(where *syntax.Expr) bool {
	return keyVariable(where) != nil && k.uses[keyVariable(where)] == 0
}

func (f *function) keyValues(e *syntax.Expr) []*cfg.Var {
	for len(f.keys.values) < f.keys.room {
		f.keys.values = append(f.keys.values, f.perThreadPointer(fmt.Sprint("the value of key ", len(f.keys.values)), e.Pos))
	}
	return f.keys.values
}

func (f *function) createKey(e *syntax.Expr) value {
	if !e.Args[1].IsNull() {
		return f.refuseArgument(e, 1, "null")
	}
	if f.keys.count == nil {
		f.keys.count = f.NewVar(nil, "the number of keys", e.Pos)
		f.keys.count.Hidden, f.keys.count.Atomic = true, true
	}
	if f.assumption("a thread-specific key is used only after it is created"); !f.keys.isOpaque(e.Args[0]) {
		f.check(cfg.Unsupported, e.Pos, term.False, "keys are supported only in a variable that goes to nothing but the functions of keys: "+e.Args[0].Brief(), e)
	}
	keep, end := f.keeper(uncast(e.Args[0]), "the new key"), f.atomically(e.Pos)
	key := f.load(f.keys.count, syntax.Int(), e.Pos)
	f.gap(e, term.Lt(key.term, term.Num(int64(f.keys.room))), "more keys are created than the source has calls of "+e.Func.Name)
	f.put(f.keys.count, term.Add(key.term, term.Num(1)), e.Pos, "one more")
	end()
	key.lo = num.Int{}
	keep(key)
	return integer(0)
}

func (f *function) getSpecific(e *syntax.Expr) value {
	key, result := f.exact(f.value(e.Args[0])), zero(syntax.Pointer())
	for i, v := range f.keyValues(e) {
		result = choose(term.Eq(key.term, term.Num(int64(i))), held(v, syntax.Pointer()), result)
	}
	return f.save(result, e.Brief())
}

func (f *function) setSpecific(e *syntax.Expr) value {
	given := f.save(f.valueAs(e.Args[1], f.voidPointer()), e.Args[1].Brief())
	key := f.exact(f.value(e.Args[0]))
	for i, v := range f.keyValues(e) {
		f.store(v, choose(term.Eq(key.term, term.Num(int64(i))), given, held(v, syntax.Pointer())), e.Args[1].Brief())
	}
	return integer(0)
}
