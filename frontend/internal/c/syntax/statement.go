package syntax

import (
	"slices"

	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/logic/num"
)

// block reads a compound statement in the scope that is open. If its last statement gives a value, no assertion may follow that.
func (p *parser) block(valued bool) *Stmt {
	s := &Stmt{Pos: p.expect("{").Pos()}
	for !p.is("}") {
		if p.token.Kind == cpp.EOF {
			p.unexpected("'}'")
		}
		p.attempt(func() {
			s.List = append(s.List, p.assertions()...)
			if p.localLabels() {
				return
			}
			for p.accept("__extension__") {
			}
			if p.declares() {
				s.List = append(s.List, p.declaration()...)
			} else {
				s.List = append(s.List, p.statement())
			}
		})
	}
	if !valued {
		s.List = append(s.List, p.assertions()...)
	}
	s.End = p.take().Pos()
	return closeScope(s)
}

// declares reports whether a declaration comes next, which may be one of attributes alone.
func (p *parser) declares() bool {
	return p.startsDeclaration(p.token) && p.ahead(1).Text != ":" || p.is("[")
}

// closeScope ends the scope of the variables that a block declares.
func closeScope(block *Stmt) *Stmt {
	for _, s := range block.List {
		if s.Kind == Declare && s.Var.Func != nil {
			s.Var.End = block.End
		}
	}
	return block
}

func (p *parser) localLabels() bool {
	if !p.accept("__label__") {
		return false
	}
	for more := true; more; more = p.accept(",") {
		p.bind(symbol{name: labelPrefix + p.identifier().Text, meaning: localLabel, value: num.Of(int64(p.index))})
	}
	p.expect(";")
	return true
}

// label returns the name of a label within its function, and notes the use.
func (p *parser) label(t *cpp.Token) string {
	name := t.Text
	if local := p.visible[labelPrefix+name]; local != nil {
		name += "." + local.value.String()
	}
	if p.fn == nil {
		rejectf(t, "the label %s is outside a function", t.Text)
	}
	if _, known := p.labels[name]; !known {
		p.labels[name] = t
	}
	return name
}

// exposeLabel is label for one that something other than a goto may lead to.
func (p *parser) exposeLabel(t *cpp.Token) string {
	name := p.label(t)
	if !slices.Contains(p.fn.Labels, name) {
		p.fn.Labels = append(p.fn.Labels, name)
	}
	return name
}

// inner reads a statement that is part of another, with any assertions before it.
func (p *parser) inner() *Stmt {
	return p.implicitBlock(func() *Stmt { return p.asserted(p.statement) })
}

// implicitBlock reads a statement that is a block even without braces (C11 6.8.4 and 6.8.5). Its compound literals end with it.
func (p *parser) implicitBlock(read func() *Stmt) *Stmt {
	p.open()
	before := p.literals
	s := read()
	if p.close(); p.literals == before || s.Kind == Block {
		return s
	}
	return &Stmt{Pos: s.Pos, End: p.previous().Pos(), List: []*Stmt{s}}
}

func (p *parser) asserted(read func() *Stmt) *Stmt {
	if list := p.assertions(); list != nil {
		s := read()
		return &Stmt{Pos: list[0].Pos, End: p.previous().Pos(), List: append(list, s)}
	}
	return read()
}

func (p *parser) statement() (s *Stmt) {
	p.nest()
	t := p.token
	switch t.Text {
	case "{":
		p.open()
		s = p.block(false)
		p.close()
	case "if", "switch", "while", "do", "for":
		s = p.implicitBlock(func() *Stmt { return p.structured(p.take()) })
	case "goto", "continue", "break", "return":
		s = p.jump(p.take())
		p.expect(";")
	case "asm":
		s = evaluate(p.assembler())
	default:
		if t.Text == "case" || t.Text == "default" || t.Kind == cpp.Identifier && p.ahead(1).Text == ":" {
			s = p.labeled(p.take())
			break
		}
		p.attributes(&attributes{})
		if p.is(";") {
			s = &Stmt{Pos: t.Pos(), End: t.Pos()}
		} else {
			s = evaluate(p.discarded(p.expression()))
		}
		p.expect(";")
	}
	p.depth--
	return s
}

func evaluate(e *Expr) *Stmt { return &Stmt{Kind: Evaluate, Pos: e.Pos, Expr: e} }

func (p *parser) labeled(t *cpp.Token) *Stmt {
	s := &Stmt{Kind: Case, Pos: t.Pos()}
	switch {
	case t.Kind == cpp.Identifier:
		s.Kind, s.Name, p.fn.HasLabels = Label, p.label(t), true
		if p.labels[s.Name] == nil {
			rejectf(t, "the label %s is defined twice", t.Text)
		}
		p.labels[s.Name] = nil
	case p.cases == nil:
		rejectf(t, "%s is outside a switch", t.Text)
	case t.Text == "case":
		if s.Expr = p.integral(p.conditional()); p.accept("...") {
			s.Step = p.integral(p.conditional())
		}
	case slices.ContainsFunc(*p.cases, func(c *Stmt) bool { return c.Expr == nil }):
		rejectf(t, "the switch has two defaults")
	}
	if s.Kind == Case {
		*p.cases = append(*p.cases, s)
	}
	p.expect(":")
	s.Body = p.asserted(func() *Stmt {
		if p.attributes(&attributes{}); p.is("}") || p.declares() {
			return &Stmt{}
		}
		return p.statement()
	})
	return s
}

func (p *parser) enclosed() *Expr {
	p.expect("(")
	e := p.expression()
	p.expect(")")
	return e
}

func (p *parser) structured(keyword *cpp.Token) *Stmt {
	s := &Stmt{Pos: keyword.Pos()}
	switch keyword.Text {
	case "if":
		s.Kind, s.Expr, s.Body, s.Else = If, p.scalar(p.enclosed()), p.inner(), &Stmt{}
		if p.accept("else") {
			s.Else = p.inner()
		}
		if s.Body.Kind == Block && len(s.Body.List) == 0 && s.Else.Kind == Evaluate && isAssertFail(s.Else.Expr) {
			return evaluate(p.expandedAssert(s.Expr, s.Else.Expr))
		}
	case "switch":
		s.Kind, s.Expr = Switch, p.integral(p.enclosed())
		outer := p.cases
		p.cases = &s.List
		s.Body = p.inner()
		p.cases = outer
	case "while":
		s.Kind, s.Expr, s.Body = While, p.scalar(p.enclosed()), p.inner()
	case "do":
		s.Kind, s.Body = Do, p.inner()
		p.expect("while")
		s.Expr = p.scalar(p.enclosed())
		p.expect(";")
	default:
		return p.forLoop(s)
	}
	return s
}

func (p *parser) forLoop(s *Stmt) *Stmt {
	var first []*Stmt
	if p.expect("("); p.declares() {
		first = p.declaration()
	} else if !p.accept(";") {
		first = []*Stmt{evaluate(p.discarded(p.expression()))}
		p.expect(";")
	}
	for _, d := range first {
		if d.Kind == Declare {
			d.Var.Start = s.Pos
		}
	}
	if !p.is(";") {
		s.Expr = p.scalar(p.expression())
	}
	if p.expect(";"); !p.is(")") {
		s.Step = p.discarded(p.expression())
	}
	p.expect(")")
	if s.Kind, s.Body = While, p.inner(); first == nil {
		return s
	}
	return closeScope(&Stmt{Pos: s.Pos, End: p.previous().Pos(), List: append(first, s)})
}

func (p *parser) jump(keyword *cpp.Token) *Stmt {
	s := &Stmt{Pos: keyword.Pos()}
	switch keyword.Text {
	case "goto":
		if p.accept("*") {
			return evaluate(p.node(&Expr{Op: Jump, C: p.Basic(ctype.Void), Token: "goto *", Args: []*Expr{p.scalar(p.expression())}}, keyword))
		}
		s.Kind, s.Name = Goto, p.label(p.identifier())
	case "continue":
		s.Kind = Continue
	case "break":
		s.Kind = Break
	default:
		if s.Kind = Return; p.is(";") {
			break
		}
		if s.Expr = p.value(p.expression()); p.fn.C.Elem.Kind != ctype.Void {
			s.Expr = p.assignable(p.fn.C.Elem, s.Expr)
		}
	}
	return s
}

// assembler reads an asm statement. Its operands are in the order of the source, and outputs stay lvalues.
func (p *parser) assembler() *Expr {
	keyword := p.take()
	for p.is("volatile") || p.is("inline") || p.is("goto") {
		p.take()
	}
	p.expect("(")
	e := &Expr{Op: Assembler, C: p.Basic(ctype.Void), Token: "asm", detail: p.stringLiteral().Bytes()}
	for !p.accept(")") {
		switch {
		case p.accept(":") || p.accept(","):
		case p.accept("["):
			p.identifier()
			p.expect("]")
		case p.token.Kind == cpp.Identifier:
			p.exposeLabel(p.take())
		default:
			if p.stringLiteral(); p.is("(") {
				e.Args = append(e.Args, p.value(p.enclosed()))
			}
		}
	}
	p.node(e, keyword)
	p.expect(";")
	return e
}
