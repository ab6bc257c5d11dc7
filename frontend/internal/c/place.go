package c

import (
	"cmp"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A place is where an expression lies in memory.
type place struct {
	at     cfg.Pointer
	typ    *ctype.Type
	field  *ctype.Field // if it is a member
	inside bool         // it is known to lie within a live object
	atomic bool
	e      *syntax.Expr
	name   string // for the text of a store, if that of e will not do
}

// place lowers an lvalue in memory, or any expression whose value is a struct, a union or an array.
func (f *function) place(e *syntax.Expr) place { return f.placeUpTo(e, false) }

// placeUpTo is place. With end, e may be the element just past its array.
func (f *function) placeUpTo(e *syntax.Expr, end bool) place {
	p := place{typ: e.C, e: e, inside: true, atomic: f.Threads && e.C.Qualifiers&ctype.Atomic != 0}
	switch {
	case e.Err != nil:
		p.at = f.value(e).pointer()
	case e.Op == syntax.Name:
		p.at = f.object(e.Var).start()
	case e.Op == syntax.String:
		p.at, p.inside = f.literal(e.Bytes(), e.C.Elem, e.Brief(), e.Pos).start(), false
	case e.Op == syntax.Literal:
		o := f.object(e.Storage)
		if p.at = o.start(); !e.Storage.Static {
			f.initialise(o, e.C, e.Args[0])
		}
	case e.Op == syntax.Deref:
		p.at, p.inside = f.pointer(e.Args[0]), false
	case e.Op == syntax.Index:
		p.at, p.inside = f.element(e, end)
	case e.Op == syntax.Member:
		base := f.place(e.Args[0])
		p.at, p.field, p.inside = moved(base.at, term.Num(e.Field().Offset)), e.Field(), base.inside && e.C.IsComplete()
		p.atomic = p.atomic || base.atomic
	default:
		p.at = f.value(e).pointer()
	}
	return p
}

// element returns the place of an Index, and whether that is inside a live object.
func (f *function) element(e *syntax.Expr, end bool) (at cfg.Pointer, inside bool) {
	var array *syntax.Expr
	if e.Args[0].Op == syntax.Decay {
		array = e.Args[0].Args[0]
	}
	v := f.unsequenced(e, e.Args, func(i int) value {
		if i == 1 || array == nil {
			return f.value(e.Args[i])
		}
		base := f.place(array)
		inside = base.inside
		return pointerValue(base.at)
	})
	index := f.index(v[1])
	at = moved(v[0].pointer(), term.Mul(index.term, f.sizeOf(e.C)))
	if array == nil || isFlexible(array) {
		return at, false
	}
	past, length := num.OfBool(end), term.Num(array.C.Len)
	within := term.And(f.atLeast(index, num.Int{}), f.atMost(index, num.Of(array.C.Len-1).Add(past)))
	if array.C.Extent > 0 {
		length = f.length(array.C.Extent).Term
		within = term.And(f.atLeast(index, num.Int{}), term.Lt(index.term, term.Add(length, term.Const(past))))
	}
	f.demand(cfg.InBounds, e, within, &cfg.Mem{Op: cfg.Readable, Value: cfg.Pointer{Offset: index.term}, Length: length})
	return at, inside && !end && (within == term.True || f.checks(cfg.InBounds))
}

// isFlexible reports whether an array may be longer than its type says: as gcc's sanitizer has it,
// if it has no length, or ends a struct that is reached through a pointer and has the customary length 0 or 1.
func isFlexible(array *syntax.Expr) bool {
	if array.C.Extent > 0 || array.C.Len > 1 {
		return false
	}
	if array.C.Len < 1 || array.Op != syntax.Member {
		return array.C.Len < 1
	}
	record := array.Args[0]
	fields := record.C.Record.Fields
	return record.Op != syntax.Name && fields[len(fields)-1].Offset <= array.Field().Offset
}

// address returns &e.
func (f *function) address(e *syntax.Expr) value {
	switch {
	case e.Op == syntax.Function && e.Func.Optional:
		return f.ifLinked(e.Func.Name, e.Func.Pos, f.code(e.Func))
	case e.Op == syntax.Function:
		return pointerValue(f.code(e.Func).start())
	case e.Op == syntax.Name && e.Var.Optional:
		return f.ifLinked(e.Var.Name, e.Var.Pos, f.object(e.Var))
	}
	return pointerValue(f.placeUpTo(e, true).at)
}

// fetch returns the value at a place, which may go straight into target. That of a struct or a union is the place itself.
func (f *function) fetch(p place, target *cfg.Var) value {
	t, c := syntax.TypeOf(p.typ), cellOf(p.typ, p.field)
	if f.spot(p); c.Bits == 0 {
		if p.atomic {
			f.refusef(p.e.Pos, "reading all of an atomic struct is not supported: %s", p.e.Brief())
		}
		f.access(p, f.sizeOf(p.typ), false)
		f.senseParts(p.e, p.at, p.typ)
		return value{term: p.at.Offset, object: p.at.Object, typ: t}
	}
	if f.senses(p.typ) {
		return f.senseAt(p)
	}
	f.access(p, term.Num(c.Bytes()), false)
	f.demandInitialised(p, c)
	stored := t
	if t.IsBool() {
		stored, target = syntax.Type{Bits: uint(c.Bits), Unsigned: true}, nil
	}
	if target == nil {
		target = f.temporary(stored)
	}
	f.operateOn(p.e, target, &cfg.Mem{Op: cfg.Load, At: p.at, Cell: c, Atomic: p.atomic}, target.Name+" := "+p.e.Brief())
	if t.IsBool() && c.Bits > 1 {
		f.demandTruth(p.e, target)
	}
	return f.cast(p.e, held(target, stored), t)
}

// write stores v, which has the type of the place.
func (f *function) write(p place, v value, text string) {
	text = cmp.Or(p.name, p.e.Brief()) + " := " + text
	op := &cfg.Mem{Op: cfg.Store, At: p.at, Value: cfg.Pointer{Object: v.object, Offset: f.exact(v).term}, Cell: cellOf(p.typ, p.field), Atomic: p.atomic}
	length := term.Num(op.Cell.Bytes())
	if op.Cell.Bits == 0 {
		length = f.sizeOf(p.typ)
		op.Op, op.Length, op.Value = cfg.Copy, length, v.pointer()
	}
	f.spot(p)
	f.unlessRegister(p, func() {
		f.access(p, length, true)
		f.writeNeighbours(p)
		f.operateOn(p.e, nil, op, text)
	})
}

// assignPlace is assignment for a target in memory.
func (f *function) assignPlace(e *syntax.Expr) value {
	// gcc evaluates the target last, unless the other operand is just a call.
	operands, target := []*syntax.Expr{e.Args[0], e.Target}, 1
	if op := e.Args[0].Op; e.Token == "" && (op == syntax.Call || op == syntax.CallThrough) {
		operands, target = []*syntax.Expr{e.Target, e.Args[0]}, 0
	}
	defer f.watch(e, operands)()
	var p place
	values := f.unsequenced(e, operands, func(i int) value {
		switch {
		case i == target:
			p = f.place(e.Target)
			return pointerValue(p.at)
		case e.Token == "":
			return f.valueAs(e.Args[0], e.C)
		}
		return f.value(e.Args[0])
	})
	v, text := values[1-target], e.Args[0]
	p.at = values[target].pointer()
	old := v
	if e.Token != "" {
		if !p.inside && !f.senses(p.typ) { // what may be written may be read
			f.access(p, term.Num(cellOf(p.typ, p.field).Bytes()), true)
			p.inside = true
		}
		if p.atomic {
			defer f.atomically(e.Pos)()
		}
		old = f.fetch(p, nil)
		v, text = f.cast(e, f.operate(e, old, v), e.Type), &syntax.Expr{Op: syntax.Binary, Token: e.Token, Args: []*syntax.Expr{e.Target, text}}
	}
	if f.write(p, v, text.Brief()); e.Op == syntax.Postfix {
		return old
	}
	return v
}

// operateOn adds a Memory edge for e.
func (f *function) operateOn(e *syntax.Expr, result *cfg.Var, op *cfg.Mem, text string) {
	if f.quiet {
		f.impure = cmp.Or[error](f.impure, f.File.Rejectf(e.Pos, "%s must not look at memory here", e.Brief()))
		return
	}
	f.step(&cfg.Edge{Kind: cfg.Memory, Var: result, Mem: op, Pos: e.Pos, Text: text})
}

// ask returns the answer to a query about memory. It holds until the next such query.
func (f *function) ask(e *syntax.Expr, query *cfg.Mem) *term.Term {
	if f.answers[query.Op] == nil {
		f.answers[query.Op] = f.hidden(query.Op.String(), f.sizeType(), e.Pos)
	}
	answer := f.answers[query.Op]
	f.operateOn(e, answer, query, answer.Name+" := "+query.Op.String()+"("+e.Brief()+")")
	return answer.Term
}
