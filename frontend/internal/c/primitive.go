package c

import (
	"cmp"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/library"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/property"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A primitive is a function of the C library that lowers straight to edges. The others are models: see model.go.
type primitive struct {
	params string // a letter for each: p for a pointer, n for a size_t, i for an int, ? for any type
	lower  func(f *function, e *syntax.Expr, args []value) value
}

// plainName returns the name of g without gcc's prefix for built-in functions.
func plainName(g *syntax.Func) string { return strings.TrimPrefix(g.Name, "__builtin_") }

func primitiveOf(g *syntax.Func) (p primitive, ok bool) {
	switch plainName(g) {
	case "malloc":
		p = primitive{"n", (*function).malloc}
	case "calloc":
		p = primitive{"nn", (*function).calloc}
	case "alloca":
		p = primitive{"n", (*function).alloca}
	case "free":
		p = primitive{"p", (*function).free}
	case "memcpy", "memmove":
		p = primitive{"ppn", (*function).memcpy}
	case "memset":
		p = primitive{"pin", (*function).memset}
	case "__bicorn_foreign":
		p = primitive{"n", (*function).foreignBlock}
	case "__bicorn_block_size":
		p = primitive{"p", (*function).blockSize}
	case "__bicorn_unknown":
		p = primitive{"pn", (*function).makeUnknown}
	case "__bicorn_require":
		p = primitive{"i", (*function).precondition}
	case "__bicorn_read":
		p = primitive{"pn", (*function).readBytes}
	case "__bicorn_await":
		p = primitive{"pi", (*function).awaitChange}
	case "__bicorn_fails":
		p = primitive{"", (*function).callFails}
	case "__bicorn_errno":
		p = primitive{"i", func(f *function, e *syntax.Expr, args []value) value { return f.setErrno(e, args[0]) }}
	case "__bicorn_unsupported":
		p = primitive{"", (*function).beyondModel}
	default:
		if overflowBuiltin.MatchString(g.Name) {
			p = primitive{"???", (*function).overflows}
		}
	}
	return p, p.lower != nil
}

// callPrimitive lowers e, given its arguments.
func (f *function) callPrimitive(e *syntax.Expr, args []value) value {
	p, _ := primitiveOf(e.Func)
	if len(args) != len(p.params) {
		return f.refusef(e.Pos, "%s takes %d arguments, not %d", e.Func.Name, len(p.params), len(args))
	}
	for i, letter := range p.params {
		if t, ok := map[rune]syntax.Type{'p': syntax.Pointer(), 'n': f.sizeType(), 'i': syntax.Int()}[letter]; ok {
			args[i] = f.exact(f.cast(e, args[i], t))
		}
	}
	return p.lower(f, e, args)
}

// allocate makes an object at a new site for the call e.
func (f *function) allocate(e *syntax.Expr, result *cfg.Var, size *term.Term, storage cfg.Storage, contents cfg.Contents) *cfg.Site {
	s := f.NewSite(&cfg.Site{Name: e.Brief(), Pos: e.Pos, Storage: storage, Contents: contents})
	if f.untyped[result.Object.Term] = s; f.caller != nil {
		s.Name, s.Pos = f.caller.Brief(), f.caller.Pos
	}
	f.operateOn(e, result, &cfg.Mem{Op: cfg.Allocate, Site: s, Length: size}, result.Name+" := "+e.Brief())
	return s
}

// startOf returns the pointer that an allocation has left in v.
func startOf(v *cfg.Var) value {
	return value{term: term.Num(0), object: v.Object.Term, typ: syntax.Pointer()}
}

func (f *function) malloc(e *syntax.Expr, args []value) value {
	return f.heapBlock(e, args[0], cfg.Uninitialised)
}

func (f *function) calloc(e *syntax.Expr, args []value) value {
	return f.heapBlock(e, product(args[0], args[1]), cfg.Zeros)
}

// heapBlock allocates one. Unless the property is one of SV-COMP's, an input may make that fail, and so does a size beyond ptrdiff_t.
func (f *function) heapBlock(e *syntax.Expr, size value, contents cfg.Contents) value {
	result := f.temporary(syntax.Pointer())
	if own := f.unit.Func("malloc"); f.caller != nil && own != nil && own.Body != nil && !own.Internal {
		f.unsupported(f.caller, f.File.Rejectf(f.caller.Pos, "a call of the library that allocates is not supported where the program defines malloc: %s", f.caller.Brief()))
	}
	if !f.allocationFails() {
		f.assumption("allocation succeeds")
		f.allocate(e, result, size.term, cfg.Heap, contents)
		return startOf(result)
	}
	succeeds, failed := f.fork(term.And(term.Eq(f.callFails(e, nil).term, term.Num(0)), f.atMost(size, ones(uint(f.PointerBits)-1))), e.Brief()+" succeeds")
	f.pending = succeeds
	f.allocate(e, result, size.term, cfg.Heap, contents)
	done := f.leave()
	f.pending = failed
	f.put(result.Object, term.Num(0), e.Pos, "NULL")
	f.setErrno(e, integer(errnoNoMemory))
	f.join(done)
	return startOf(result)
}

func (f *function) alloca(e *syntax.Expr, args []value) value {
	result := f.temporary(syntax.Pointer())
	f.allocas = append(f.allocas, f.allocate(e, result, args[0].term, cfg.Stack, cfg.Uninitialised))
	return startOf(result)
}

func (f *function) foreignBlock(e *syntax.Expr, args []value) value {
	result := f.temporary(syntax.Pointer())
	f.allocate(e, result, args[0].term, cfg.Foreign, cfg.Unknown)
	return startOf(result)
}

// demandBlock demands that p is null or may be freed.
func (f *function) demandBlock(e *syntax.Expr, p cfg.Pointer) {
	f.excludeStray(e, p)
	isBlock := term.False
	if f.named[p.Object] == nil && !p.Object.Is(0) {
		isBlock = term.AsBool(f.ask(e, &cfg.Mem{Op: cfg.IsBlock, At: cfg.Pointer{Object: p.Object}}))
	}
	ok := term.And(term.Eq(p.Offset, term.Num(0)), term.Or(term.Eq(p.Object, term.Num(0)), isBlock))
	f.demand(cfg.ValidFree, e, ok, &cfg.Mem{Op: cfg.Free, At: p})
}

func (f *function) free(e *syntax.Expr, args []value) value {
	f.demandBlock(e, args[0].pointer())
	f.operateOn(e, nil, &cfg.Mem{Op: cfg.Free, At: args[0].pointer()}, e.Brief())
	return integer(0)
}

func (f *function) blockSize(e *syntax.Expr, args []value) value {
	f.demandBlock(e, args[0].pointer())
	return f.save(anyOf(f.ask(e, &cfg.Mem{Op: cfg.Readable, At: cfg.Pointer{Object: args[0].object}}), f.sizeType()), e.Brief())
}

func (f *function) memcpy(e *syntax.Expr, args []value) value {
	to, from, length := args[0].pointer(), args[1].pointer(), args[2].term
	op := &cfg.Mem{Op: cfg.Copy, At: to, Value: from, Length: length}
	f.access(place{at: from, e: e}, length, false)
	f.access(place{at: to, e: e}, length, true)
	if plainName(e.Func) == "memcpy" {
		before := func(p, q cfg.Pointer) *term.Term { return term.Le(term.Add(p.Offset, length), q.Offset) }
		f.demand(cfg.NoOverlap, e, term.Or(term.Ne(to.Object, from.Object), before(to, from), before(from, to)), op)
	}
	f.operateOn(e, nil, op, e.Brief())
	return args[0]
}

func (f *function) memset(e *syntax.Expr, args []value) value {
	at, filler := args[0].pointer(), f.exact(f.convert(args[1], syntax.Type{Bits: 8, Unsigned: true}))
	f.access(place{at: at, e: e}, args[2].term, true)
	f.operateOn(e, nil, &cfg.Mem{Op: cfg.Fill, At: at, Value: cfg.Pointer{Offset: filler.term}, Length: args[2].term}, e.Brief())
	return args[0]
}

func (f *function) makeUnknown(e *syntax.Expr, args []value) value {
	f.access(place{at: args[0].pointer(), e: e}, args[1].term, true)
	f.operateOn(e, nil, &cfg.Mem{Op: cfg.Forget, At: args[0].pointer(), Length: args[1].term, Contents: cfg.Unknown}, e.Brief())
	return integer(0)
}

func (f *function) precondition(e *syntax.Expr, args []value) value {
	f.demand(cfg.Defined, e, term.AsBool(args[0].term), nil)
	return constant(num.Int{}, syntax.Int())
}

func (f *function) readBytes(e *syntax.Expr, args []value) value {
	if f.access(place{at: args[0].pointer(), e: e}, args[1].term, false); f.asks(property.NoDataRace) {
		f.readSpan(cmp.Or(f.caller, e), args[0].pointer(), args[1].term)
	}
	return integer(0)
}

// callFails takes an input that says whether the call e fails, or the one that its model stands for.
func (f *function) callFails(e *syntax.Expr, _ []value) value {
	fails := f.temporary(syntax.Bool())
	f.step(&cfg.Edge{Kind: cfg.Havoc, Var: fails, Pos: e.Pos, Text: fails.Name + " := whether " + cmp.Or(f.caller, e).Brief() + " fails", Fails: true})
	return held(fails, syntax.Bool())
}

// What errno may be set to, as errno.h and model.h have it.
const errnoNoMemory, errnoDomain, errnoAnyOrNone = 12, 33, -2

// setErrno sets errno, unless the number is 0 or the program never looks at it.
func (f *function) setErrno(e *syntax.Expr, number value) value {
	if g := f.unit.Func("__errno_location"); g != nil && f.role(g) == modelled && !f.quiet {
		f.runModel(e, library.Find("__bicorn_set_errno", f.unit.Target), []value{number}, nil, false)
	}
	return integer(0)
}

func (f *function) beyondModel(*syntax.Expr, []value) value {
	f.unsupported(f.caller, f.File.Rejectf(f.caller.Pos, "this use of the C library is not supported: %s", f.caller.Brief()))
	return integer(0)
}
