package c

import (
	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

// value lowers an expression whose result is used. The term holds until one of its variables is written.
func (f *function) value(e *syntax.Expr) value {
	switch {
	case e.Err != nil:
		return f.refuse(e.Err)
	case !e.Type.IsInteger():
		return f.refusef(e.Pos, "%s has no value", e.Brief())
	}
	switch e.Op {
	case syntax.Const:
		return constant(e.Value, e.Type)
	case syntax.Name:
		if f.isShared(e.Var) {
			return f.load(f.variable(e.Var), e.Type, e.Pos)
		}
		return f.read(e.Var)
	case syntax.Unary:
		return f.unary(e, f.value(e.Args[0]))
	case syntax.Binary:
		v := f.unsequenced(e, e.Args, func(i int) value { return f.value(e.Args[i]) })
		return f.operate(e, v[0], v[1])
	case syntax.Logical:
		return f.logical(e)
	case syntax.Choice:
		return f.choice(e)
	case syntax.Cast:
		return f.convert(f.value(e.Args[0]), e.Type)
	case syntax.Call:
		return f.call(e, nil, true)
	case syntax.Comma, syntax.Compound:
		var v value
		f.sequence(e, func(last *syntax.Expr) { v = f.value(last) })
		return v
	}
	return f.assignment(e, true)
}

// effect lowers an expression whose result is not used.
func (f *function) effect(e *syntax.Expr) {
	if e.Type.IsInteger() && (e.Op == syntax.Name || !f.needsEdges(e)) {
		f.value(e)
		return
	}
	switch e.Op {
	case syntax.String, syntax.Name:
	case syntax.Decay:
		f.effect(e.Args[0])
	case syntax.Assign, syntax.Prefix, syntax.Postfix:
		f.assignment(e, false)
	case syntax.Call:
		f.call(e, nil, false)
	case syntax.Comma, syntax.Compound:
		f.sequence(e, f.effect)
	case syntax.Cast:
		if e.Err != nil && !isInert(e) {
			f.refuse(e.Err)
		}
		f.effect(e.Args[0])
	case syntax.Choice:
		f.either(e.Args[0], func() { f.effect(e.Args[1]) }, func() { f.effect(e.Args[2]) })
	case syntax.Logical:
		first, second := func() { f.effect(e.Args[1]) }, func() {}
		if e.Token == "||" {
			first, second = second, first
		}
		f.either(e.Args[0], first, second)
	default:
		f.value(e)
	}
}

// pure returns the value of an expression that no run evaluates, and the condition under which it is defined.
func (f *function) pure(e *syntax.Expr) (v value, defined *term.Term, err error) {
	if e.Traits&syntax.Effects != 0 {
		e.Walk(func(inner *syntax.Expr) {
			if err == nil {
				err = inner.Err
			}
		})
		if err == nil {
			err = f.File.Rejectf(e.Pos, "%s must have no calls or assignments here", e.Brief())
		}
		return integer(0), term.True, err
	}
	guards, when, quiet := f.guards, f.when, f.quiet
	f.guards, f.when, f.quiet = nil, nil, true
	v = f.value(e)
	defined = allHold(f.guards...)
	f.guards, f.when, f.quiet = guards, when, quiet
	return v, defined, nil
}

// sequence lowers a comma or a statement expression, and hands over the operand that gives its value.
func (f *function) sequence(e *syntax.Expr, finish func(last *syntax.Expr)) {
	if outer := f.pos; e.Body != nil {
		f.statement(e.Body)
		f.pos = outer
	}
	for i, a := range e.Args {
		if i < len(e.Args)-1 {
			f.effect(a)
		} else {
			finish(a)
		}
	}
}

// needsEdges reports whether e can add an edge or a check, or else only gives a term and guards.
func (f *function) needsEdges(e *syntax.Expr) bool {
	traits := syntax.Effects | syntax.Divides
	if f.checksOverflow() {
		traits |= syntax.Computes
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
		f.either(e.Args[0], func() { f.assign(result, e.Type, a) }, func() { f.assign(result, e.Type, b) })
		return held(result, e.Type)
	}
	cond := f.holds(f.value(e.Args[0]))
	return choose(cond, f.convert(f.given(cond, e.Args[1]), e.Type), f.convert(f.given(term.Not(cond), e.Args[2]), e.Type))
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
func (f *function) assign(target *cfg.Var, t syntax.Type, e *syntax.Expr) {
	var v value
	if e.Op == syntax.Call && e.Type == t {
		if v = f.call(e, target, true); v.term == target.Term {
			return
		}
	} else {
		v = f.value(e)
	}
	f.store(target, f.convert(v, t), e.Brief())
}

// assignment lowers =, the compound assignments, ++ and --.
func (f *function) assignment(e *syntax.Expr, used bool) value {
	if e.Err != nil {
		return f.refuse(e.Err)
	}
	if writesLate(e.Args[0], e.Var) {
		return f.refusef(e.Pos, undefinedOrder, e.Var.Name, e.Brief())
	}
	if f.isShared(e.Var) {
		return f.sharedAssignment(e)
	}
	target := f.variable(e.Var)
	if e.Token == "" {
		f.assign(target, e.Type, e.Args[0])
		return held(target, e.Type)
	}
	// A call in the operand comes before the read of the target: C11 6.5.16.2.
	operand := f.value(e.Args[0])
	old, result := f.read(e.Var), held(target, e.Type)
	if used && e.Op == syntax.Postfix {
		if e.Type.IsBool() || !f.Math && (e.Type.Unsigned || e.Type != e.Type.Promoted()) {
			result = f.save(old, target.Name)
		} else if result.term = term.Sub(target.Term, term.Num(1)); e.Token == "-" {
			result.term = term.Add(target.Term, term.Num(1))
		}
	}
	written := syntax.Expr{Op: syntax.Binary, Token: e.Token, Args: []*syntax.Expr{{Op: syntax.Name, Token: target.Name}, e.Args[0]}}
	f.store(target, f.convert(f.operate(e, old, operand), e.Type), written.Brief())
	return result
}
