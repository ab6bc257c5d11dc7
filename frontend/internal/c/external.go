package c

import (
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/library"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// external lowers a call of a function of which nothing is known. It returns any value, and may write
// whatever it can reach through pointers to what is not const.
func (f *function) external(e *syntax.Expr, args []value, target *cfg.Var, used bool) value {
	name := e.Func.Name
	if soundsLikeCheck(name) {
		f.warnOnce(e.Pos, name+" has no body and is not known here, so it neither checks nor assumes anything; define it with assert or __VERIFIER_assume")
	}
	if name == "setlocale" {
		f.assumption(`the library keeps to the locale "C", whatever setlocale is given`)
	}
	f.demandStreams(e, args)
	for i, arg := range e.Args {
		t := arg.C
		if i < len(e.Func.Params) && e.Func.Params[i].Type.IsPointer() {
			t = e.Func.Params[i].C
		}
		if isPointerToFunction := t.Kind == ctype.Pointer && isFunction(t.Elem); !isPointerToFunction && f.handsCallback(e.Func, arg, t) {
			f.mayCallBack(e, f.File.Rejectf(arg.Pos, "function pointers are not supported within arguments of %s, which has no body: %s", name, arg.Brief()))
		}
		switch o := f.named[args[i].object]; {
		case args[i].object == nil || args[i].object.Is(0):
		case o != nil && o.site.Storage == cfg.Code || t.Kind == ctype.Pointer && t.Elem.Kind == ctype.Function:
			f.unsupported(e, f.File.Rejectf(arg.Pos, "function pointers are not supported as arguments of %s, which has no body: %s", name, arg.Brief()))
		case o != nil && o.isString || arg.Op == syntax.Name && isStream(arg.Var):
		case t.HasFields():
			f.scrambleFrom(e, arg, args[i].pointer(), t, constDepth)
		case f.mayHandOut(t.Elem):
			f.handOut(e, i, args[i], t.Elem)
		default:
			f.scramble(e, arg, args[i], t.Elem, constDepth)
		}
	}
	if !strings.HasSuffix(name, "rand") {
		f.setErrno(e, integer(errnoAnyOrNone))
	}
	return f.outside(e, external, target, used)
}

// mayHandOut reports whether a function without a body can give its caller an object through a pointer to a t.
func (f *function) mayHandOut(t *ctype.Type) bool {
	return t != nil && t.Kind == ctype.Pointer && !isConst(t) && t.Elem.Kind != ctype.Function && f.hasModels() && !f.Threads && !f.quiet
}

// handOut is scramble for the argument i of e, which points to a pointer of the type t. If that has no object, it gets what a result would be.
func (f *function) handOut(e *syntax.Expr, i int, p value, t *ctype.Type) {
	arg, old, step := e.Args[i], f.temporary(syntax.Pointer()), outsideStep{e, i, p.pointer()}
	valid, invalid := f.fork(f.hasRoom(e, cfg.Writable, p, t), arg.Brief()+" can be written")
	f.pending = valid
	f.operateOn(e, old, &cfg.Mem{Op: cfg.Load, At: p.pointer(), Cell: cellOf(t, nil)}, old.Name+" := the pointer at "+arg.Brief())
	f.scramble(e, arg, p, t, constDepth)
	unset, set := f.fork(term.Eq(old.Object.Term, term.Num(0)), old.Name+" has no object")
	f.pending = unset
	f.assumption(e.Func.Name + " leaves null or a new object with any contents at " + arg.Brief() + ", unless a pointer is set there")
	given := f.anyPointer(step, t)
	store := &cfg.Mem{Op: cfg.Store, At: p.pointer(), Value: given.pointer(), Cell: cellOf(t, nil)}
	f.stepOutside(&cfg.Edge{Kind: cfg.Memory, Mem: store, Pos: e.Pos, Text: "the pointer at " + arg.Brief() + " := what " + e.Func.Name + " gives"}, step)
	f.join(append(invalid, set...))
}

// hasRoom returns the condition that the t at p is Readable or Writable, as the query says.
func (f *function) hasRoom(e *syntax.Expr, query cfg.MemOp, p value, t *ctype.Type) *term.Term {
	size := f.ask(e, &cfg.Mem{Op: query, At: cfg.Pointer{Object: p.object}})
	return term.And(term.Le(term.Num(0), p.term), term.Le(term.Add(p.term, f.sizeOf(t)), size))
}

// demandStreams demands that the streams which the library is given are open, if accesses are checked.
func (f *function) demandStreams(e *syntax.Expr, args []value) {
	for i, arg := range e.Args {
		isFile := arg.C.Kind == ctype.Pointer && arg.C.Elem.String() == "struct _IO_FILE" && (arg.Op != syntax.Name || !isStream(arg.Var))
		if isFile && f.checks(cfg.ValidAccess) && library.TakesStream(e.Func.Name) {
			f.access(place{at: args[i].pointer(), e: e}, term.Num(1), false)
		}
	}
}

// constDepth is how many pointers to const are followed in search of others. It ends the search in a list.
const constDepth = 2

// scramble lets the call e write what it can reach through p, which comes from arg and points to a t.
func (f *function) scramble(e, arg *syntax.Expr, p value, t *ctype.Type, depth int) {
	if t == nil || !isConst(t) || depth == 0 && leadsToWritable(t, map[*ctype.Record]bool{}) {
		f.assumption(e.Func.Name + " may write whatever it can reach through " + arg.Brief() + ", and does so validly, but moves no pointer there")
		scramble := &cfg.Mem{Op: cfg.Scramble, At: cfg.Pointer{Object: p.object}}
		if f.quiet || depth < constDepth || arg.C.HasFields() {
			f.operateOn(e, nil, scramble, e.Brief())
		} else {
			f.stepOutside(&cfg.Edge{Kind: cfg.Memory, Mem: scramble, Pos: e.Pos, Text: e.Brief()}, outsideStep{e, slices.Index(e.Args, arg), p.pointer()})
		}
		return
	}
	if leadsToWritable(t, map[*ctype.Record]bool{}) {
		valid, invalid := f.fork(f.hasRoom(e, cfg.Readable, p, t), arg.Brief()+" can be read")
		f.pending = valid
		f.scrambleFrom(e, arg, p.pointer(), t, depth-1)
		f.join(invalid)
	}
}

// scrambleFrom is scramble for each pointer within the t at a place, which itself stays as it is.
func (f *function) scrambleFrom(e, arg *syntax.Expr, at cfg.Pointer, t *ctype.Type, depth int) {
	const longest = 8 // of the arrays that are taken element by element
	switch {
	case !leadsToWritable(t, map[*ctype.Record]bool{}):
	case t.Kind == ctype.Pointer:
		p := f.temporary(syntax.Pointer())
		f.operateOn(e, p, &cfg.Mem{Op: cfg.Load, At: at, Cell: cellOf(t, nil)}, p.Name+" := a pointer in "+arg.Brief())
		f.scramble(e, arg, held(p, syntax.Pointer()), t.Elem, depth)
	case t.HasFields():
		for _, field := range t.Record.Fields {
			f.scrambleFrom(e, arg, moved(at, term.Num(field.Offset)), field.Type, depth)
		}
	case t.Len < 1 || t.Len > longest:
		f.scramble(e, arg, pointerValue(at), nil, 0)
	default:
		for i := range t.Len {
			f.scrambleFrom(e, arg, moved(at, term.Num(i*t.Elem.Size())), t.Elem, depth)
		}
	}
}

// leadsToWritable reports whether pointers lead from a t to data that is not const.
func leadsToWritable(t *ctype.Type, seen map[*ctype.Record]bool) bool {
	switch {
	case t.Kind == ctype.Pointer && !isConst(t.Elem):
		return t.Elem.Kind != ctype.Function
	case t.Kind == ctype.Pointer || t.Kind == ctype.Array:
		return leadsToWritable(t.Elem, seen)
	case !t.HasFields() || seen[t.Record]:
		return false
	}
	seen[t.Record] = true
	return slices.ContainsFunc(t.Record.Fields, func(field *ctype.Field) bool { return leadsToWritable(field.Type, seen) })
}

// outside lowers what is left of a call whose only effect is an arbitrary result.
func (f *function) outside(e *syntax.Expr, r role, target *cfg.Var, used bool) value {
	f.touchLibrary(e)
	name := e.Func.Name
	within, says := f.resultRange(name)
	switch {
	case e.Type.IsPointer() && used:
		f.assumption(name + " is not defined: it returns null or a new object with any contents")
	case r == draws || f.caller != nil:
	case r == prints && !used:
		f.assumption(name + " only writes output")
	case e.Type.IsInteger() || used:
		f.assumption(name + " is not defined: it returns " + says + " and changes no variable")
	default:
		f.assumption(name + " is not defined: it returns and changes no variable")
	}
	switch {
	case !used && (!e.Type.IsInteger() || r == prints):
		f.stepOutside(&cfg.Edge{Pos: e.Pos, Text: e.Brief()}, outsideStep{call: e})
		return value{}
	case e.Type.IsPointer():
		return f.anyPointer(outsideStep{call: e}, e.C)
	case e.Type.IsRecord():
		at := f.storage(e, e.Func)
		f.operateOn(e, nil, &cfg.Mem{Op: cfg.Forget, At: at, Length: f.sizeOf(e.C), Contents: cfg.Unknown}, e.Brief())
		return value{term: at.Offset, object: at.Object, typ: e.Type}
	}
	t := e.Type
	if named, ok := f.unit.NondetType(name); ok && named.IsInteger() {
		t = named
	}
	if f.caller != nil {
		target = f.hidden("input", t, e.Pos)
	} else if target == nil || t != e.Type || within != nil || f.Math && f.Options.Formula != nil { // an atom must not see an input before its bound
		target = f.temporary(t)
	}
	if within != nil && t.IsInteger() && t.Holds(within.Lo) && t.Holds(within.Hi) {
		target.Range = within
	}
	input := &cfg.InputCall{Function: name, End: e.End()}
	f.stepOutside(&cfg.Edge{Kind: cfg.Havoc, Var: target, Pos: e.Pos, Text: target.Name + " := " + e.Brief(), Input: input}, outsideStep{call: e})
	f.bound(f.fitsSign(target, t))
	result := f.cast(e, held(target, t), e.Type)
	input.Result = f.exact(result).term
	return result
}

// anyPointer returns null for the input -1, and else a new object with so many bytes beyond one that a t points to.
func (f *function) anyPointer(step outsideStep, t *ctype.Type) value {
	e := step.call
	result, extra := f.temporary(syntax.Pointer()), f.temporary(syntax.Int())
	extra.Range = &cfg.Range{Lo: num.Of(-1), Hi: num.Of(f.openSize())}
	f.stepOutside(&cfg.Edge{Kind: cfg.Havoc, Var: extra, Pos: e.Pos, Text: extra.Name + " := the spare bytes of " + e.Brief() + ", or -1 for NULL"}, step)
	some, none := f.fork(term.Le(term.Num(0), extra.Term), e.Brief()+" != NULL")
	f.pending = some
	f.allocate(e, result, term.Add(extra.Term, f.sizeOf(t.Elem)), cfg.Foreign, cfg.Unknown).Type = f.layout(t.Elem)
	done := f.leave()
	f.pending = none
	f.put(result.Object, term.Num(0), e.Pos, "NULL")
	f.join(done)
	return startOf(result)
}

// resultRange returns what the C library promises of a result, if anything, and how the report says it.
func (l *lowering) resultRange(name string) (*cfg.Range, string) {
	switch strings.TrimSuffix(name, "_unlocked") {
	case "rand", "random":
		return &cfg.Range{Hi: ones(l.unit.Int().Bits - 1)}, "any value from 0 to RAND_MAX"
	case "getchar", "getc", "fgetc", "putchar", "putc", "fputc":
		return &cfg.Range{Lo: num.Of(-1), Hi: ones(8)}, "any byte or EOF"
	}
	return nil, "any value"
}

// fitsSign returns the condition that an unsigned input is not negative, where its range does not say so.
func (l *lowering) fitsSign(v *cfg.Var, t syntax.Type) *term.Term {
	if t.Unsigned && v.Range == nil {
		return term.Le(term.Num(0), v.Term)
	}
	return term.True
}

// dropScrambles takes out the writes of functions without a body, if the program does nothing else with memory.
func (l *lowering) dropScrambles() {
	if slices.ContainsFunc(l.queue, func(g *function) bool { return g.isGiven }) {
		return // they may reach a variable whose address a thread was given
	}
	var scrambles []*cfg.Edge
	for _, n := range l.Nodes {
		for _, e := range n.Out {
			if e.Kind == cfg.Memory && e.Mem.Op != cfg.Scramble {
				return
			} else if e.Kind == cfg.Memory {
				scrambles = append(scrambles, e)
			}
		}
	}
	for _, e := range scrambles {
		e.Kind, e.Mem = cfg.Skip, nil
	}
}
