package c

import (
	"fmt"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// An entry other than main is called by code that is not there. Each pointer that it gets points to a new object
// of its type, unless its contract says more. The clauses of that are met in order, before the call.

// supplyPointer gives a parameter of the entry an object, unless a clause will.
func (f *function) supplyPointer(p *syntax.Var) {
	name := &syntax.Expr{Op: syntax.Name, Var: p, C: p.C, Type: p.Type, Pos: p.Pos, Token: p.Name}
	switch {
	case f.entry.Contract != nil && slices.ContainsFunc(f.entry.Contract.Clauses, func(c *syntax.Clause) bool { return c.Pointer != nil && c.Pointer.Var == p }):
	case p.Length > 0:
		f.assumption(fmt.Sprintf("%s points to %d %s of its own, with any contents", p.Name, p.Length, p.C.Elem.Unqualified()))
		f.store(f.local(p), f.fresh(name, p.C.Elem, term.Num(p.Length)), "an argument")
	default:
		_, object := f.foreignSize(p)
		f.assumption(p.Name + " points to " + object + ", with any contents")
		f.store(f.local(p), f.foreign(p), "an argument")
	}
}

// fresh returns a pointer to a new object with so many elements. A run ends if no object can have that many.
func (f *function) fresh(e *syntax.Expr, elem *ctype.Type, count *term.Term) value {
	size, result := term.Mul(count, term.Num(elem.Size())), f.temporary(syntax.Pointer())
	f.bound(term.Le(size, term.Num(f.unit.Target.MaxSize())))
	s := f.allocate(e, result, size, cfg.Foreign, cfg.Unknown)
	s.Name, s.Type = "*"+e.Brief(), f.layout(elem)
	return startOf(result)
}

// meetContract makes the arguments of the entry satisfy what it requires.
func (f *function) meetContract(contract *syntax.Contract) {
	for _, c := range contract.Clauses {
		if c.Cond != nil {
			text := c.Cond.String()
			f.assumption("what " + f.entry.Name + " requires holds when it starts: " + text)
			cond := f.assumeAt(cfg.Assumed, c.Cond, f.holds(f.unbounded(c.Cond)), text)
			f.step(&cfg.Edge{Kind: cfg.Assume, Expr: cond, Pos: c.Cond.Pos, Text: "assume(" + text + ")"})
			continue
		}
		f.assumption(f.entry.Name + " requires that " + describe(c, " of its own"))
		var done flow
		if c.Nullable {
			var some flow
			f.pending, some = f.fork(term.AsBool(f.chosen(c.Pointer, "whether "+c.Pointer.Brief()+" is null", 1)), c.Pointer.Brief()+" is null")
			f.setPointer(c.Pointer, zero(syntax.Pointer()), "NULL")
			done, f.pending = f.leave(), some
		}
		f.setPointer(c.Pointer, f.validObject(c), "an argument")
		f.join(done)
	}
}

// describe says what a clause asks of its pointer, with some words on the object.
func describe(c *syntax.Clause, whose string) string {
	what := "a string" + whose
	if c.Last != nil && c.Last.IsNull() {
		what = "a single " + c.Elem.Unqualified().String() + whose
	} else if c.Last != nil {
		what = fmt.Sprintf("elements 0 to %s of an array%s", c.Last, whose)
	}
	if c.Nullable {
		return c.Pointer.Brief() + " is null or points to " + what
	}
	return c.Pointer.Brief() + " points to " + what
}

// validObject returns a pointer to what a clause asks for, and to no more than that.
func (f *function) validObject(c *syntax.Clause) value {
	if c.Last != nil {
		count := term.Add(f.unbounded(c.Last).number(), term.Num(1))
		return f.fresh(c.Pointer, c.Elem, term.Ite(term.Lt(count, term.Num(0)), term.Num(0), count))
	}
	length := f.chosen(c.Pointer, "the length of "+c.Pointer.Brief(), f.unit.Target.MaxSize()/c.Elem.Size()-1)
	text := f.fresh(c.Pointer, c.Elem, term.Add(length, term.Num(1)))
	end := place{at: moved(text.pointer(), term.Mul(length, term.Num(c.Elem.Size()))), typ: c.Elem.Unqualified(), inside: true, e: c.Pointer, name: "its end"}
	f.write(end, zero(syntax.TypeOf(c.Elem)), "0")
	return text
}

// chosen returns an input from 0 to most.
func (f *function) chosen(e *syntax.Expr, what string, most int64) *term.Term {
	v := f.temporary(f.sizeType())
	v.Range = &cfg.Range{Hi: num.Of(most)}
	f.step(&cfg.Edge{Kind: cfg.Havoc, Var: v, Pos: e.Pos, Text: v.Name + " := " + what, Argument: true})
	return v.Term
}

func (f *function) setPointer(e *syntax.Expr, v value, text string) {
	if inMemory(e) {
		f.write(f.place(e), v, text)
	} else {
		f.store(f.local(e.Var), v, text)
	}
}

// unbounded returns the value of a term of a contract, whose arithmetic does not wrap.
func (f *function) unbounded(e *syntax.Expr) value {
	loaded := f.withLeavesLoaded(e)
	v, defined := f.unboundedly(func() value { return f.value(loaded) })
	f.bound(defined)
	return v
}

// withLeavesLoaded returns a copy of e in which each lvalue has been read.
func (f *function) withLeavesLoaded(e *syntax.Expr) *syntax.Expr {
	if e.IsLvalue() {
		return f.quote(e, f.value(e))
	}
	copied := *e
	copied.Args = nil
	for _, operand := range e.Args {
		copied.Args = append(copied.Args, f.withLeavesLoaded(operand))
	}
	return &copied
}
