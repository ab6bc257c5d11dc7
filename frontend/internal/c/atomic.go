package c

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

// gcc's atomic functions, on which <stdatomic.h> rests, lower to atomic accesses. One that reads and writes does so in an atomic section.

func isAtomicCall(name string) bool {
	return strings.HasPrefix(name, "__atomic_") || strings.HasPrefix(name, "__sync_")
}

// sequential is __ATOMIC_SEQ_CST.
const sequential = 5

// initAtomic is what the built-in header makes of atomic_init, whose store is not atomic.
const initAtomic = "__atomic_init"

// An atomicCall takes a pointer, so many operands, and so many orders.
type atomicCall struct {
	operands, orders int
	lower            func(f *function, e *syntax.Expr, p place, args []value) value
}

var fetching = regexp.MustCompile(`^__(?:atomic|sync)_(fetch_(?:and_)?)?(add|sub|or|and|xor|nand)(?:_and)?(?:_fetch)?$`)

func atomicCallOf(name string) (c atomicCall, ok bool) {
	c, ok = map[string]atomicCall{
		"__atomic_load_n":              {0, 1, func(f *function, _ *syntax.Expr, p place, _ []value) value { return f.fetch(p, nil) }},
		"__atomic_store_n":             {1, 1, (*function).storeAtomic},
		initAtomic:                     {1, 0, (*function).storeAtomic},
		"__atomic_clear":               {0, 1, (*function).storeAtomic},
		"__sync_lock_release":          {0, 0, (*function).storeAtomic},
		"__atomic_exchange_n":          {1, 1, (*function).exchange},
		"__atomic_test_and_set":        {0, 1, (*function).exchange},
		"__sync_lock_test_and_set":     {1, 0, (*function).exchange},
		"__atomic_compare_exchange_n":  {3, 2, (*function).compareExchange},
		"__sync_bool_compare_and_swap": {2, 0, (*function).compareAndSwap},
		"__sync_val_compare_and_swap":  {2, 0, (*function).compareAndSwap},
	}[name]
	if fetching.MatchString(name) {
		c, ok = atomicCall{1, 0, (*function).modify}, true
		if strings.HasPrefix(name, "__atomic_") {
			c.orders = 1
		}
	}
	return c, ok
}

// callAtomic lowers a call of one of them, as if its order were sequential consistency. The graph notes a weaker one.
func (f *function) callAtomic(e *syntax.Expr) value {
	name := e.Func.Name
	if name == "__sync_synchronize" || strings.HasSuffix(name, "_fence") {
		return f.ignore(e)
	}
	c, ok := atomicCallOf(name)
	if !ok || len(e.Args) != 1+c.operands+c.orders || !e.Args[0].Type.IsPointer() {
		return f.refusef(e.Pos, "this call of %s is not supported", name)
	}
	isWeak := func(order *syntax.Expr) bool {
		return order.Uncast().Op != syntax.Const || !order.Uncast().Value.Is(sequential)
	}
	if strings.HasPrefix(name, "__sync_lock_") || slices.ContainsFunc(e.Args[1+c.operands:], isWeak) {
		f.WeakOrder = cmp.Or(f.WeakOrder, e.Pos)
	}
	args := f.unsequenced(e, e.Args, func(i int) value { return f.save(f.value(e.Args[i]), e.Args[i].Brief()) })
	p := f.pointee(f.quote(e.Args[0], args[0]))
	if p.atomic = name != initAtomic; name == "__atomic_clear" || name == "__atomic_test_and_set" {
		p.typ = f.unit.Target.Basic(ctype.Bool)
	}
	if t := syntax.TypeOf(p.typ); !t.IsInteger() && (!t.IsPointer() || fetching.MatchString(name)) {
		return f.refusef(e.Pos, "%s is not supported on the type %s", name, p.typ)
	}
	f.access(p, f.sizeOf(p.typ), name != "__atomic_load_n")
	p.inside = true
	return c.lower(f, e, p, args[1:1+c.operands])
}

// storeAtomic stores the operand, or 0 if there is none.
func (f *function) storeAtomic(e *syntax.Expr, p place, args []value) value {
	f.write(p, f.cast(e, append(args, integer(0))[0], syntax.TypeOf(p.typ)), e.Brief())
	return integer(0)
}

// exchange stores the operand, or 1 if there is none.
func (f *function) exchange(e *syntax.Expr, p place, args []value) value {
	defer f.atomically(e.Pos)()
	old := f.fetch(p, nil)
	f.storeAtomic(e, p, append(args, integer(1)))
	return old
}

// modify computes in an unsigned type, since these functions wrap.
func (f *function) modify(e *syntax.Expr, p place, args []value) value {
	defer f.atomically(e.Pos)()
	parts, t := fetching.FindStringSubmatch(e.Func.Name), syntax.TypeOf(p.typ)
	old, wide := f.fetch(p, nil), syntax.Type{Bits: max(t.Bits, syntax.Int().Bits), Unsigned: true}
	token := map[string]string{"add": "+", "sub": "-", "or": "|", "and": "&", "xor": "^", "nand": "&"}[parts[2]]
	operation := &syntax.Expr{Op: syntax.Binary, Token: token, Type: wide, Pos: e.Pos, Args: e.Args[:2]}
	result := f.operate(operation, f.convert(old, wide), f.cast(e, args[0], wide))
	if parts[2] == "nand" {
		result = f.unary(&syntax.Expr{Op: syntax.Unary, Token: "~", Type: wide, Pos: e.Pos, Args: e.Args[:1]}, result)
	}
	result = f.convert(result, t)
	if f.write(p, result, e.Brief()); parts[1] != "" {
		return old
	}
	return result
}

// swap stores desired if the place holds expected and may holds. It returns what the place held, and whether it stored.
func (f *function) swap(e *syntax.Expr, p place, expected, desired value, may *term.Term) (old value, swapped *term.Term) {
	t := syntax.TypeOf(p.typ)
	expected, desired = f.exact(f.cast(e, expected, t)), f.cast(e, desired, t)
	defer f.atomically(e.Pos)()
	old = f.exact(f.fetch(p, nil))
	swapped = term.And(may, term.Eq(old.term, expected.term), term.Eq(old.pointer().Object, expected.pointer().Object))
	var differs flow
	f.pending, differs = f.fork(swapped, p.e.Brief()+" is as expected")
	f.write(p, desired, e.Args[2].Brief())
	f.join(differs)
	return old, swapped
}

func (f *function) compareAndSwap(e *syntax.Expr, p place, args []value) value {
	old, swapped := f.swap(e, p, args[0], args[1], term.True)
	if strings.Contains(e.Func.Name, "_val_") {
		return old
	}
	return truth(swapped)
}

// compareExchange may fail for no reason if it is weak.
func (f *function) compareExchange(e *syntax.Expr, p place, args []value) value {
	expected, may := f.pointee(f.quote(e.Args[1], args[0])), term.Not(f.holds(args[2]))
	if expected.typ = p.typ; may != term.True {
		may = term.Or(may, term.Not(f.holds(f.callFails(e, nil))))
	}
	old, swapped := f.swap(e, p, f.fetch(expected, nil), args[1], may)
	var done flow
	done, f.pending = f.fork(swapped, e.Brief())
	f.write(expected, old, p.e.Brief())
	f.join(done)
	return truth(swapped)
}
