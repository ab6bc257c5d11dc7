package syntax

import (
	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/logic/num"
)

// node completes e, which starts at first and ends with the last token that was taken.
func (p *parser) node(e *Expr, first *cpp.Token) *Expr {
	e.Type, e.Pos, e.first, e.last = TypeOf(e.C), first.Pos(), first, p.previous()
	if e.at == nil {
		e.at = first
	}
	if e.Target != nil {
		e.height = e.Target.height + 1
	}
	for _, a := range e.Args {
		e.height = max(e.height, a.height+1)
	}
	p.checkDepth(int(e.height))
	return e
}

// after is node for an expression that starts with an operand.
func (p *parser) after(operand, e *Expr) *Expr {
	p.node(e, operand.first).Pos = operand.Pos
	return e
}

func (p *parser) integer(v num.Int, t *ctype.Type, first *cpp.Token) *Expr {
	return p.node(&Expr{Op: Const, C: t, Value: v, Token: v.String()}, first)
}

func (p *parser) expression() *Expr {
	first := p.assignment()
	if !p.is(",") {
		return first
	}
	e := &Expr{Op: Comma}
	for ; p.accept(","); first = p.assignment() {
		e.Args = append(e.Args, p.discarded(first))
	}
	last := p.value(first)
	e.Args, e.C = append(e.Args, last), last.C.Unqualified()
	return p.after(e.Args[0], e)
}

func (p *parser) assignment() *Expr {
	target := p.conditional()
	switch p.token.Text {
	case "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=":
		p.nest()
		op := p.take()
		e := p.assign(Assign, target, op, op.Text[:len(op.Text)-1], p.assignment())
		p.depth--
		return e
	}
	return target
}

func (p *parser) conditional() *Expr {
	cond := p.binary(1)
	if !p.is("?") {
		return cond
	}
	p.nest()
	var yes *Expr
	op := p.take()
	if !p.is(":") {
		yes = p.expression()
	}
	p.expect(":")
	e := p.choice(op, cond, yes, p.conditional())
	p.depth--
	return e
}

// binary reads the operators that bind at least as tightly as the given precedence.
func (p *parser) binary(least int) *Expr {
	e := p.unary()
	for {
		precedence := cpp.Precedence(p.token.Text)
		if precedence < least {
			return e
		}
		op := p.take()
		e = p.operate(op, op.Text, e, p.binary(precedence+1))
	}
}

// unary reads a cast expression.
func (p *parser) unary() (e *Expr) {
	p.nest()
	switch t := p.token; t.Text {
	case "++", "--":
		p.take()
		e = p.node(p.assign(Prefix, p.unary(), t, t.Text[:1], p.one(t)), t)
	case "+", "-", "~", "!":
		e = p.sign(p.take(), p.unary())
	case "*":
		e = p.node(p.deref(p.take(), p.unary()), t)
	case "&":
		e = p.address(p.take(), p.unary())
	case "&&":
		p.take()
		e = p.node(&Expr{Op: LabelAddress, C: p.PointerTo(p.Basic(ctype.Void)), Token: "&&" + p.exposeLabel(p.identifier())}, t)
	case "sizeof", "_Alignof", "__alignof__":
		e = p.measurement(p.take())
	case "__real__", "__imag__":
		p.take()
		a := p.unary()
		p.require(a.C.IsArithmetic(), t, a)
		e = p.node(&Expr{Op: Component, C: a.C.Real(), Token: t.Text + " ", Args: []*Expr{a}}, t)
	case "__extension__":
		p.take()
		e = p.unary()
	default:
		if p.startsCast() {
			e = p.castOrLiteral()
		} else {
			e = p.postfix(p.primary())
		}
	}
	p.depth--
	return e
}

func (p *parser) startsCast() bool { return p.is("(") && p.startsType(p.ahead(1)) }

func (p *parser) one(at *cpp.Token) *Expr { return p.integer(num.Of(1), p.Basic(ctype.Int), at) }

func (p *parser) castOrLiteral() *Expr {
	first, mark := p.token, len(p.measures)
	t := p.enclosedType()
	measures := p.takeMeasures(mark)
	if p.is("{") {
		return p.measured(measures, p.postfix(p.literal(t, first)))
	}
	return p.measured(measures, p.cast(first, t, p.unary()))
}

// measured returns e, after the statements for the lengths in its type name if there are any.
func (p *parser) measured(measures []*Stmt, e *Expr) *Expr {
	if measures == nil {
		return e
	}
	e = p.value(e)
	return p.after(e, &Expr{Op: Compound, C: e.C.Unqualified(), Body: &Stmt{Pos: e.Pos, End: e.Pos, List: measures}, Args: []*Expr{e}})
}

func (p *parser) literal(t *ctype.Type, first *cpp.Token) *Expr {
	init := p.initialiser(t, first, nil)
	if t.Kind == ctype.Array {
		t = init.C
	}
	p.literals++
	return p.node(&Expr{Op: Literal, C: t, Token: "(...){...}", Args: []*Expr{init}}, first)
}

// measurement reads the operand of a sizeof or an alignof.
func (p *parser) measurement(op *cpp.Token) *Expr {
	var t *ctype.Type
	var operand *Expr
	first, mark := p.token, len(p.measures)
	if !p.startsCast() {
		operand = p.unary()
	} else if t = p.enclosedType(); p.is("{") {
		operand = p.postfix(p.literal(t, first))
	}
	measures := p.takeMeasures(mark)
	if operand != nil {
		if t = operand.C; operand.Op == Member && operand.Field().BitField {
			rejectf(op, "%s cannot be applied to a bit-field", op.Text)
		}
	}
	if !t.IsComplete() && t.Kind != ctype.Void && t.Kind != ctype.Function && (op.Text == "sizeof" || t.Kind != ctype.Array) {
		rejectf(op, "%s cannot be applied to the incomplete type %s", op.Text, t)
	}
	n := t.PreferredAlign()
	switch {
	case op.Text == "sizeof" && t.IsVariable():
		e := &Expr{Op: SizeOf, C: p.SizeT(), Token: op.Text, detail: t}
		if operand != nil {
			e.Args = []*Expr{p.value(operand)}
		}
		return p.measured(measures, p.node(e, op))
	case op.Text == "sizeof":
		n = t.Size()
	case operand == nil && op.Text == "_Alignof":
		n = t.Align()
	case operand != nil && operand.Op == Member:
		n = operand.Field().Align
	case operand != nil && operand.Op == Name && operand.Var.Align > 0:
		n = operand.Var.Align
	}
	return p.integer(num.Of(n), p.SizeT(), op)
}

func (p *parser) postfix(e *Expr) *Expr {
	for {
		switch op := p.token; op.Text {
		case "[":
			p.take()
			index := p.expression()
			p.expect("]")
			e = p.element(op, e, index)
		case "(":
			e = p.call(e)
		case ".":
			p.take()
			e = p.selection(op, e, p.identifier())
		case "->":
			p.take()
			e = p.selection(op, p.after(e, p.deref(op, e)), p.identifier())
		case "++", "--":
			p.take()
			e = p.assign(Postfix, e, op, op.Text[:1], p.one(op))
		default:
			return e
		}
	}
}

func (p *parser) primary() *Expr {
	t := p.token
	switch {
	case t.Kind == cpp.Identifier:
		return p.name(p.take())
	case t.Kind == cpp.Number:
		return p.number(p.take())
	case t.Kind == cpp.Character:
		return p.character(p.take())
	case t.Kind == cpp.String:
		return p.stringLiteral()
	case p.accept("_Generic"):
		return p.generic(t)
	case !p.accept("("):
		p.unexpected("an expression")
	case p.is("{"):
		return p.statementExpression(t)
	}
	e := p.expression()
	if closing := p.expect(")"); e.Op != Call && e.Op != Function { // a call keeps the position of its name, where checks are reported
		e.Pos, e.first, e.last = t.Pos(), t, closing
	}
	return e
}

func (p *parser) statementExpression(first *cpp.Token) *Expr {
	if p.fn == nil {
		rejectf(first, "a statement expression must be in a function")
	}
	p.open()
	e := &Expr{Op: Compound, C: p.Basic(ctype.Void), Body: p.block(true)}
	p.close()
	if k := len(e.Body.List) - 1; k >= 0 {
		last := &e.Body.List[k]
		for (*last).Kind == Label {
			last = &(*last).Body
		}
		if (*last).Kind == Evaluate {
			e.Args = []*Expr{p.value((*last).Expr)}
			if e.C, *last = e.Args[0].C.Unqualified(), (&Stmt{}); last == &e.Body.List[k] {
				e.Body.List = e.Body.List[:k]
			}
		}
	}
	p.expect(")")
	return p.node(e, first)
}

func (p *parser) name(t *cpp.Token) *Expr {
	sym := p.lookUp(t.Text)
	if sym == nil {
		if e := p.builtIn(t); e != nil {
			return e
		}
		if p.token.Kind == cpp.Identifier {
			p.unexpected("an operator")
		}
		if old := p.linked[t.Text]; !p.is("(") && (old == nil || old.f == nil) {
			rejectf(t, "undefined: %s", t.Text)
		}
		sym = &symbol{meaning: function, f: p.implicit(t.Text)}
	}
	e := &Expr{Token: t.Text}
	switch sym.meaning {
	case variable:
		e.Op, e.Var, e.C = Name, sym.v, sym.v.C
	case function:
		e.Op, e.Func, e.C, sym.f.named = Function, sym.f, sym.f.C, true
	case enumerator:
		e.Op, e.Value, e.C = Const, sym.value, sym.typ
	default:
		rejectf(t, "%s is a type, where an expression must stand", t.Text)
	}
	return p.node(e, t)
}
