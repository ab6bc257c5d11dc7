package c

import (
	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/property"
	"bicorn/logic/term"
)

// value lowers an expression whose result is used. The term holds until one of its variables is written.
func (f *function) value(e *syntax.Expr) value {
	f.floats = f.floats || e.Type.IsFloat()
	if e.Type.IsFloat() && f.decl.LooseFloats != "" {
		f.assumption("floating-point results are those of IEEE 754, as without " + f.decl.LooseFloats)
	}
	switch {
	case e.Err != nil:
		return f.skip(e, e.Err)
	case !e.Type.IsScalar() && !e.Type.IsRecord():
		return f.refusef(e.Pos, "%s has no value", e.Brief())
	case inMemory(e):
		return f.fetch(f.place(e), nil)
	}
	switch e.Op {
	case syntax.Const:
		return constant(e.Value, e.Type)
	case syntax.Float:
		return floatLiteral(e)
	case syntax.Known:
		if ok := f.provisos[e]; ok != nil {
			f.require(checked, e, ok)
		}
		return f.quoted[e]
	case syntax.Name:
		return f.readName(e)
	case syntax.Address:
		return f.address(e.Target)
	case syntax.Decay:
		return f.address(e.Args[0])
	case syntax.Unary:
		return typed(f.unary(e, f.value(e.Args[0])), e)
	case syntax.Binary:
		defer f.foldRounding(e)()
		operands := f.nullTest(e)
		var v [2]value
		f.lowerOperands(v[:], e, operands, func(i int) value { return f.value(operands[i]) })
		return typed(f.operate(e, v[0], v[1]), e)
	case syntax.Logical:
		return typed(f.logical(e), e)
	case syntax.Choice:
		return f.choice(e)
	case syntax.Default:
		first := f.quote(e.Args[0], f.save(f.value(e.Args[0]), e.Args[0].Brief()))
		return f.choice(&syntax.Expr{C: e.C, Type: e.Type, Args: []*syntax.Expr{first, first, e.Args[1]}})
	case syntax.Cast:
		return f.castExpr(e)
	case syntax.Call, syntax.CallThrough:
		return f.call(e, nil, true)
	case syntax.LabelAddress:
		return f.labelAddress(e)
	case syntax.NextArgument:
		return f.nextArgument(e)
	case syntax.SizeOf:
		for _, a := range e.Args {
			f.effect(a)
		}
		return anyOf(f.sizeOf(e.Of()), e.Type)
	case syntax.Comma, syntax.Compound:
		var v value
		f.sequence(e, func(last *syntax.Expr) { v = f.outlast(e, f.value(last)) })
		return v
	}
	return f.assignment(e, true)
}

// readName returns the value of a variable that is not in memory.
func (f *function) readName(e *syntax.Expr) (v value) {
	if f.isShared(e.Var) {
		v = f.load(f.variable(e.Var), e.Type, e.Pos)
	} else if !f.senses(e.C) {
		f.noteReading(e)
		v = f.read(e.Var)
	}
	if f.senses(e.C) {
		return f.sense(e, e.Type)
	}
	return v
}

// typed gives a truth value the type of e, since the int of a target may be narrower than [syntax.Int].
func typed(v value, e *syntax.Expr) value {
	if v.typ == syntax.Int() && e.Type.IsInteger() && e.Type.Bits < v.typ.Bits {
		v.typ = e.Type
	}
	return v
}

// inMemory reports whether the value of e is read from memory.
func inMemory(e *syntax.Expr) bool {
	return e.Op == syntax.Member || e.IsLvalue() && (e.Op != syntax.Name || e.Var.InMemory())
}

func (f *function) castExpr(e *syntax.Expr) value {
	if operand := e.Args[0]; e.Storage != nil && operand.C.Record != e.C.Record { // to a union, from the type of a member
		return f.keep(e, operand.C, f.value(operand))
	}
	return f.valueAs(e.Args[0], e.C)
}

// keep copies v, which has the type t, to the storage of e.
func (f *function) keep(e *syntax.Expr, t *ctype.Type, v value) value {
	at := f.object(e.Storage).start()
	f.write(place{at: at, typ: t, inside: true, e: e}, v, "its value")
	return value{term: at.Offset, object: at.Object, typ: e.Type}
}

// outlast returns the value v of the sequence e in a form that the end of its block does not change.
func (f *function) outlast(e *syntax.Expr, v value) value {
	switch {
	case e.Storage != nil:
		return f.keep(e, e.C, v)
	case e.Body != nil && f.named[v.object] != nil: // only a name shows that its object is alive
		pointer := f.temporary(v.typ)
		f.store(pointer, v, e.Brief())
		return held(pointer, v.typ)
	case e.Body != nil && (v.object != nil || f.tracks(cfg.NoneLost)):
		return f.save(v, e.Brief())
	}
	return v
}

// effect lowers an expression whose result is not used.
func (f *function) effect(e *syntax.Expr) {
	if e.Type.IsInteger() && !f.needsEdges(e) || e.Op == syntax.Name && f.isShared(e.Var) && e.Type.IsInteger() {
		if e.Op != syntax.Name || !f.checks(cfg.Initialised) {
			f.value(e)
		}
		return
	}
	if f.asks(property.NoDataRace) && inMemory(e) && e.Err == nil && (e.Type.IsScalar() || e.Type.IsRecord()) {
		f.readAll(e, f.value(e))
		return
	}
	switch e.Op {
	case syntax.String, syntax.Name:
	case syntax.Jump:
		f.jumpThrough(e)
	case syntax.Assign, syntax.Prefix, syntax.Postfix:
		f.assignment(e, false)
	case syntax.Call, syntax.CallThrough:
		f.call(e, nil, false)
	case syntax.Comma, syntax.Compound:
		f.sequence(e, f.effect)
	case syntax.Cast:
		if e.Type.IsInteger() && e.Args[0].Type.IsFloat() {
			f.value(e)
		} else {
			f.effect(e.Args[0])
		}
	case syntax.Choice:
		f.either(e.Args[0], func() { f.effect(e.Args[1]) }, func() { f.effect(e.Args[2]) })
	case syntax.Logical:
		first, second := func() { f.effect(e.Args[1]) }, func() {}
		if e.Token == "||" {
			first, second = second, first
		}
		f.either(e.Args[0], first, second)
	default:
		if e.Type.IsScalar() || e.Err != nil {
			f.value(e)
		} else if e.Op != syntax.Assembler {
			f.place(e)
		}
	}
}

// pure returns the value of an expression that no run evaluates, and the condition under which it is defined.
func (f *function) pure(e *syntax.Expr) (v value, defined *term.Term, err error) {
	if e.Traits&syntax.Effects != 0 {
		e.Walk(func(inner *syntax.Expr) {
			if err == nil && inner.Err != nil {
				err = inner.Err
			}
		})
		if err == nil {
			err = f.File.Rejectf(e.Pos, "%s must have no calls or assignments here", e.Brief())
		}
		return integer(0), term.True, err
	}
	return f.quietly(func() value { return f.value(e) })
}

// quietly is pure for whatever lower computes.
func (f *function) quietly(lower func() value) (v value, defined *term.Term, err error) {
	guards, when, quiet, impure := f.guards, f.when, f.quiet, f.impure
	f.guards, f.when, f.quiet, f.impure = nil, nil, true, nil
	v = lower()
	defined, err = allHold(f.guards...), f.impure
	f.guards, f.when, f.quiet, f.impure = guards, when, quiet, impure
	return v, defined, err
}

// sequence lowers a comma or a statement expression, and hands over the operand that gives its value.
func (f *function) sequence(e *syntax.Expr, finish func(last *syntax.Expr)) {
	outer := f.pos
	operands := func() {
		f.pos = outer
		for i, a := range e.Args {
			if i < len(e.Args)-1 {
				f.effect(a)
			} else {
				finish(a)
			}
		}
	}
	if e.Body == nil {
		operands()
		return
	}
	f.probe(e.Body, false)
	f.block(e.Body, operands)
}

// needsEdges reports whether e can add an edge or a check, or else only gives a term and guards.
func (f *function) needsEdges(e *syntax.Expr) bool {
	traits := syntax.Effects | syntax.Divides | syntax.Loads
	if f.checksOverflow() {
		traits |= syntax.Computes
	}
	if f.VolatileInput {
		traits |= syntax.Volatile
	}
	return (e.Traits&traits != 0 || f.loadsState(e)) && !f.quiet
}

// given lowers an operand that needs no edges and is evaluated only if cond holds.
func (f *function) given(cond *term.Term, e *syntax.Expr) value {
	f.when = append(f.when, cond)
	v := f.value(e)
	f.when = f.when[:len(f.when)-1]
	return v
}

func (f *function) logical(e *syntax.Expr) value {
	if f.needsEdges(e.Args[1]) {
		result := f.temporary(syntax.Int())
		f.either(e, func() { f.store(result, integer(1), "1") }, func() { f.store(result, integer(0), "0") })
		return truth(term.AsBool(result.Term))
	}
	a := f.holds(f.value(e.Args[0]))
	if e.Token == "&&" {
		return truth(term.And(a, f.holds(f.given(a, e.Args[1]))))
	}
	return truth(term.Or(a, f.holds(f.given(term.Not(a), e.Args[1]))))
}

func (f *function) choice(e *syntax.Expr) value {
	if a, b := e.Args[1], e.Args[2]; f.needsEdges(a) || f.needsEdges(b) {
		result := f.temporary(e.Type)
		f.either(e.Args[0], func() { f.assign(result, e.C, a) }, func() { f.assign(result, e.C, b) })
		return held(result, e.Type)
	}
	cond := f.holds(f.value(e.Args[0]))
	return choose(cond, f.cast(e, f.given(cond, e.Args[1]), e.Type), f.cast(e, f.given(term.Not(cond), e.Args[2]), e.Type))
}

// branch evaluates a condition, and returns the edges on which it holds and those on which it does not.
func (f *function) branch(e *syntax.Expr) (yes, no flow) {
	switch {
	case e.Op == syntax.Unary && e.Token == "!" && f.needsEdges(e):
		no, yes = f.branch(e.Args[0])
	case e.Op != syntax.Logical || !f.needsEdges(e.Args[1]):
		return f.fork(f.holds(f.value(e)), e.Brief())
	case e.Token == "&&":
		var early flow
		f.pending, early = f.branch(e.Args[0])
		yes, no = f.branch(e.Args[1])
		no = append(early, no...)
	default:
		var early flow
		early, f.pending = f.branch(e.Args[0])
		yes, no = f.branch(e.Args[1])
		yes = append(early, yes...)
	}
	return yes, no
}

// either lowers two alternatives behind a condition.
func (f *function) either(cond *syntax.Expr, then, otherwise func()) {
	yes, no := f.branch(cond)
	f.pending = yes
	then()
	done := f.leave()
	f.pending = no
	otherwise()
	f.join(done)
}

// assign gives target, which has the type t, the value of e.
func (f *function) assign(target *cfg.Var, t *ctype.Type, e *syntax.Expr) {
	var v value
	switch isDirect := e.Type == syntax.TypeOf(t) && e.Err == nil; {
	case isDirect && e.Op == syntax.Call && !e.Type.IsPointer():
		v = f.call(e, target, true)
	case isDirect && inMemory(e):
		v = f.fetch(f.place(e), target)
	default:
		f.store(target, f.valueAs(e, t), e.Brief())
		return
	}
	if v.term != target.Term || e.Type.IsRecord() {
		f.store(target, v, e.Brief())
	}
}

// assignment lowers =, the compound assignments, ++ and --.
func (f *function) assignment(e *syntax.Expr, used bool) value {
	if e.Err != nil {
		return f.value(e)
	}
	if inMemory(e.Target) {
		return f.assignPlace(e)
	}
	if writesLate(e.Args[0], e.Var) {
		return f.refusef(e.Pos, undefinedOrder, e.Var.Name, e.Brief())
	}
	if f.isShared(e.Var) {
		return f.sharedAssignment(e)
	}
	target := f.variable(e.Var)
	if e.Token == "" {
		f.assign(target, e.C, e.Args[0])
		return held(target, e.Type)
	}
	// A call in the operand comes before the read of the target: C11 6.5.16.2.
	operand := f.value(e.Args[0])
	old, result := f.readName(e.Target), held(target, e.Type)
	if e.Op == syntax.Postfix && f.senses(e.Target.C) {
		result = old
	} else if used && e.Op == syntax.Postfix {
		if e.Type.IsBool() || !e.Type.IsInteger() || !f.Math && (e.Type.Unsigned || f.decl.Wraps || e.Type != e.Type.Promoted(f.unit.Int())) {
			result = f.save(old, target.Name)
		} else if result.term = term.Sub(target.Term, term.Num(1)); e.Token == "-" {
			result.term = term.Add(target.Term, term.Num(1))
		}
	}
	written := syntax.Expr{Op: syntax.Binary, Token: e.Token, Args: []*syntax.Expr{{Op: syntax.Name, Token: target.Name}, e.Args[0]}}
	f.store(target, f.cast(e, f.operate(e, old, operand), e.Type), written.Brief())
	return result
}
