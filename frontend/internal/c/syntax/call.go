package syntax

import (
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/contract"
	"bicorn/logic/num"
)

// call reads the arguments of a callee.
func (p *parser) call(callee *Expr) *Expr {
	opening, pointer := p.take(), p.value(callee)
	p.require(pointer.C.Kind == ctype.Pointer && pointer.C.Elem.Kind == ctype.Function, opening, pointer)
	t := pointer.C.Elem
	e := &Expr{Op: CallThrough, C: t.Elem, Target: pointer, at: opening}
	if pointer.Op == Address && pointer.Func != nil {
		e.Op, e.Func, e.Target = Call, pointer.Func, nil
	}
	if e.Op == Call && p.fn != nil && contract.KindOf(e.Func.Name) == cfg.Ensures {
		p.open()
		defer p.close()
		p.declareResult()
	}
	for more := !p.is(")"); more; more = p.accept(",") {
		arg := p.value(p.assignment())
		if i := len(e.Args); i < len(t.Params) && t.Params[i].Kind != ctype.Union && (e.Op != Call || e.Func.Declared) {
			p.assignable(t.Params[i], arg)
		}
		e.Args = append(e.Args, arg)
	}
	e.closing = p.expect(")")
	if e.Op == Call && !e.Func.Declared {
		e.C = p.genericResult(e)
	} else if t.Prototyped && (len(e.Args) < len(t.Params) || len(e.Args) > len(t.Params) && !t.Variadic) {
		rejectf(opening, "%s takes %d arguments, not %d", callee.Brief(), len(t.Params), len(e.Args))
	}
	return p.after(callee, e)
}

// declareResult puts the name result in the scope of a postcondition.
func (p *parser) declareResult() {
	if p.fn.Returned == nil {
		p.fn.Returned = &Var{Name: contract.Result, C: p.fn.C.Elem, Type: p.fn.Result, Pos: p.fn.Pos, Func: p.fn}
	}
	p.bind(symbol{name: contract.Result, meaning: variable, v: p.fn.Returned})
}

// genericResult returns the type of a call of an undeclared function. That of gcc's atomic ones depends on the first argument.
func (p *parser) genericResult(call *Expr) *ctype.Type {
	name := call.Func.Name
	has := func(part string) bool { return strings.Contains(name, part) }
	switch {
	case !strings.HasPrefix(name, "__atomic_") && !strings.HasPrefix(name, "__sync_"):
		return call.C
	case has("bool_") || has("compare_exchange") || has("lock_free") || name == "__atomic_test_and_set":
		return p.Basic(ctype.Bool)
	case (has("fetch") || has("load_n") || has("exchange_n") || has("val_") || has("lock_test")) && len(call.Args) > 0 && call.Args[0].C.Kind == ctype.Pointer:
		return call.Args[0].C.Elem.Unqualified()
	}
	return p.Basic(ctype.Void)
}

// isAssertFail reports whether e is a call of __assert_fail whose arguments need no evaluation.
func isAssertFail(e *Expr) bool {
	return e.Op == Call && e.Func.Name == "__assert_fail" && e.Func.Body == nil && len(e.Args) > 0 && e.Args[0].IsString() &&
		!slices.ContainsFunc(e.Args, func(a *Expr) bool { return !a.IsString() && a.Op != Const && !a.IsNull() })
}

// ExpandedAssert is the name of the function that stands for an expansion of the C library's assert macro.
const ExpandedAssert = "assert "

// expandedAssert recovers assert(cond) from its expansion, in which fail is called unless cond holds.
func (p *parser) expandedAssert(cond, fail *Expr) *Expr {
	e := p.assertion(ExpandedAssert, cond, fail.first)
	e.closing, e.last = fail.closing, fail.last
	return e
}

// assertion returns a call of a function of ours that takes a condition.
func (p *parser) assertion(name string, cond *Expr, first *cpp.Token) *Expr {
	f := p.implicit(name)
	f.C.Elem, f.Result, f.named = p.Basic(ctype.Void), Type{}, true
	return p.node(&Expr{Op: Call, C: f.C.Elem, Func: f, Args: []*Expr{cond}, closing: p.previous()}, first)
}

// builtIn reads the rest of one of gcc's forms that look like a name or a call and are neither, or returns nil.
func (p *parser) builtIn(name *cpp.Token) (e *Expr) {
	switch name.Text {
	case "__func__", "__FUNCTION__", "__PRETTY_FUNCTION__":
		text := "\x00"
		if p.fn != nil {
			text = p.fn.Name + text
		}
		return p.node(&Expr{Op: String, C: ctype.ArrayOf(p.Char().Qualified(ctype.Const), int64(len(text))), Token: "__func__", detail: []byte(text)}, name)
	case "__builtin_offsetof", "__builtin_va_arg", "__builtin_types_compatible_p", "__builtin_choose_expr", "__builtin_complex":
	case "__builtin_constant_p":
		// Of other expressions than constants, what gcc says depends on how far it optimises.
		saved := p.cursor
		if _, known := p.fold(p.enclosed()); known {
			return p.one(name)
		}
		p.index, p.token = saved.index, saved.token
		return nil
	default:
		return nil
	}
	p.expect("(")
	mark := len(p.measures)
	e = p.builtInOperands(name)
	e.last = p.expect(")")
	return p.measured(p.takeMeasures(mark), e)
}

func (p *parser) builtInOperands(name *cpp.Token) *Expr {
	nextType := func() *ctype.Type { p.expect(","); return p.typeName() }
	next := func() *Expr { p.expect(","); return p.assignment() }
	switch name.Text {
	case "__builtin_offsetof":
		return p.offset(name)
	case "__builtin_va_arg":
		list := p.value(p.assignment())
		return p.node(&Expr{Op: NextArgument, C: nextType().Unqualified(), Token: "va_arg(...)", Args: []*Expr{list}}, name)
	case "__builtin_types_compatible_p":
		a, b := p.typeName(), nextType()
		const all = ctype.Const | ctype.Volatile | ctype.Restrict
		return p.integer(num.OfBool(p.Compatible(a.Qualified(all), b.Qualified(all))), p.Basic(ctype.Int), name)
	case "__builtin_complex":
		args := []*Expr{p.assignment(), next()}
		p.require(args[0].C.IsFloat(), name, args[0])
		f := p.implicit(name.Text)
		f.named = true
		return p.node(&Expr{Op: Call, C: &ctype.Type{Kind: ctype.Complex, Elem: args[0].C.Unqualified()}, Func: f, Args: args}, name)
	}
	cond, yes, no := p.assignment(), next(), next()
	if p.constant(cond, "the condition of "+name.Text).IsZero() {
		return no
	}
	return yes
}

// offset reads the operands of an offsetof. It is a constant unless an index is none.
func (p *parser) offset(name *cpp.Token) *Expr {
	null := p.cast(name, p.PointerTo(p.typeName()), p.integer(num.Int{}, p.Basic(ctype.Int), name))
	e := p.selection(p.expect(","), p.node(p.deref(name, null), name), p.identifier())
	e.Token = "->"
	e = p.cast(name, p.SizeT(), p.address(name, p.postfix(e)))
	if v, known := p.fold(e); known {
		return p.integer(v, p.SizeT(), name)
	}
	return e
}

// generic reads a _Generic, and returns the expression that it selects.
func (p *parser) generic(keyword *cpp.Token) *Expr {
	p.expect("(")
	t := p.value(p.assignment()).C.Unqualified()
	var chosen, otherwise *Expr
	for p.accept(",") {
		slot := new(*Expr)
		if p.accept("default") {
			slot = &otherwise
		} else if p.Compatible(t, p.typeName()) {
			slot = &chosen
		}
		p.expect(":")
		*slot = p.assignment()
	}
	p.expect(")")
	if chosen == nil && otherwise == nil {
		rejectf(keyword, "the _Generic has no case for %s", t)
	} else if chosen == nil {
		return otherwise
	}
	return chosen
}
