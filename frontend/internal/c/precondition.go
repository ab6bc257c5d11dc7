package c

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

// What a function requires is an assertion at each call within the program. Like any ACSL assertion it is a comment:
// the run goes on whatever it says, so it reads only such memory as can be read, and is false if it needs any other.

// A binding gives the parameters of a contract their values at one call.
type binding map[*syntax.Var]value

// checkContract adds a check for each clause that the callee of e requires, unless that call is the one which starts the run.
func (f *function) checkContract(e *syntax.Expr, args []value) {
	contract := e.Func.Contract
	if contract == nil || !f.asks("") || f.quiet || f.proc == f.Main && e.Func == f.entry || len(args) < len(contract.Params) {
		return
	}
	for _, word := range contract.Unchecked {
		f.warnOnce(e.Pos, "the ACSL predicate "+word+" is ignored at calls of "+e.Func.Name)
	}
	given := binding{}
	for i, p := range contract.Params {
		if given[p] = args[i]; p.Type.IsScalar() {
			given[p] = f.cast(e, args[i], p.Type)
		}
	}
	for _, c := range contract.Clauses {
		var ok *term.Term
		var text string
		switch looksAtMemory := c.Cond == nil || c.Cond.Traits&syntax.Loads != 0; {
		case looksAtMemory && (f.Threads || f.Math):
			f.warnOnce(e.Pos, "what "+e.Func.Name+" requires of memory is ignored at its calls, with threads or unbounded integers")
			continue
		case c.Cond != nil:
			v, defined := f.stated(c.Cond, given)
			ok, text = term.And(defined, f.holds(v)), c.Cond.String()
		default:
			ok, text = f.validity(c, given), "that "+describe(c, "")
		}
		f.check(cfg.Assertion, e.Pos, ok, e.Func.Name+" requires "+text, e)
		f.step(&cfg.Edge{Pos: e.Pos, Text: "skip"})
	}
}

// validity returns the condition that a clause about a pointer holds.
func (f *function) validity(c *syntax.Clause, given binding) *term.Term {
	p, defined := f.stated(c.Pointer, given)
	var valid *term.Term
	query := cfg.Writable
	if c.ReadOnly {
		query = cfg.Readable
	}
	if c.Last == nil {
		valid = f.isString(c, p, query)
	} else {
		last, hasLast := f.stated(c.Last, given)
		size := f.ask(c.Pointer, &cfg.Mem{Op: query, At: cfg.Pointer{Object: p.object}})
		end := term.Add(p.term, term.Mul(term.Add(last.number(), term.Num(1)), term.Num(c.Elem.Size())))
		valid = term.And(hasLast, term.Or(term.Lt(last.number(), term.Num(0)), term.And(term.Le(term.Num(0), p.term), term.Le(end, size))))
	}
	if c.Nullable {
		valid = term.Or(isNull(p.pointer()), valid)
	}
	return term.And(defined, valid)
}

// isString walks from p to a zero, and returns the condition that all the way is Readable or Writable, as the query says.
func (f *function) isString(c *syntax.Clause, p value, query cfg.MemOp) *term.Term {
	elem, name := c.Elem.Unqualified(), c.Pointer.Brief()
	if o := f.named[p.object]; o != nil && o.isString && query == cfg.Readable && elem.Size() == 1 {
		return term.And(term.Le(term.Num(0), p.term), term.Lt(p.term, o.size))
	}
	cursor := f.temporary(syntax.Pointer())
	at := held(cursor, syntax.Pointer())
	f.store(cursor, p, name)
	head := f.node()
	fits := f.hasRoom(c.Pointer, query, at, elem)
	var outside, ended flow
	f.pending, outside = f.fork(fits, name+" goes on")
	character := f.fetch(place{at: at.pointer(), typ: elem, inside: true, e: c.Pointer}, nil)
	f.pending, ended = f.fork(f.holds(character), name+" has not ended")
	f.put(cursor, term.Add(cursor.Term, term.Num(elem.Size())), c.Pointer.Pos, "the next character")
	f.jump(head)
	f.pending = slices.Concat(outside, ended)
	return fits
}

// stated returns the value of a term of a contract, whose arithmetic does not wrap, and the condition that it has one.
func (f *function) stated(e *syntax.Expr, given binding) (v value, defined *term.Term) {
	bound := f.substitute(e, given)
	return f.unboundedly(func() value { return f.value(bound) })
}

// unboundedly is quietly with arithmetic that does not wrap.
func (f *function) unboundedly(lower func() value) (v value, defined *term.Term) {
	defer func(math bool) { f.Math = math }(f.Math)
	f.Math = true
	v, defined, err := f.quietly(lower)
	if err != nil {
		return f.refuse(err), term.True
	}
	return v, defined
}

// substitute returns a copy of e in which each parameter has its value, and each scalar in memory has been read if it can be.
func (f *function) substitute(e *syntax.Expr, given binding) *syntax.Expr {
	if e.Op == syntax.Name {
		return f.quote(e, given[e.Var])
	}
	copied := *e
	copied.Args = slices.Clone(e.Args)
	for i, operand := range e.Args {
		copied.Args[i] = f.substitute(operand, given)
	}
	if !inMemory(e) || !e.Type.IsScalar() {
		return &copied
	}
	var p place
	_, defined := f.unboundedly(func() value {
		p = f.place(&copied)
		return integer(0)
	})
	result, isRead := f.temporary(e.Type), f.temporary(syntax.Int())
	f.store(result, zero(e.Type), "0")
	f.store(isRead, truth(term.And(defined, f.hasRoom(e, cfg.Readable, pointerValue(p.at), e.C))), "whether "+e.Brief()+" can be read")
	var unreadable flow
	f.pending, unreadable = f.fork(term.AsBool(isRead.Term), isRead.Name)
	p.inside = true
	f.store(result, f.fetch(p, nil), e.Brief())
	f.join(unreadable)
	quoted := f.quote(e, held(result, e.Type))
	f.provisos[quoted] = term.AsBool(isRead.Term)
	return quoted
}
