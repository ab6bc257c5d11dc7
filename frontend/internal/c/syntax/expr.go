package syntax

import (
	"math/big"
	"strings"

	"modernc.org/cc/v4"

	"bicorn/logic/num"
)

// expr converts an expression, or returns nil for none.
func (c *converter) expr(node cc.ExpressionNode) *Expr {
	switch n := node.(type) {
	case nil:
		return nil
	case *cc.PrimaryExpression:
		return c.primary(n)
	case *cc.PostfixExpression:
		return c.postfix(n)
	case *cc.UnaryExpression:
		return c.unary(n)
	case *cc.CastExpression:
		return c.cast(n)
	case *cc.MultiplicativeExpression:
		return c.binary(n.MultiplicativeExpression, n.Token, n.CastExpression)
	case *cc.AdditiveExpression:
		return c.binary(n.AdditiveExpression, n.Token, n.MultiplicativeExpression)
	case *cc.ShiftExpression:
		return c.binary(n.ShiftExpression, n.Token, n.AdditiveExpression)
	case *cc.RelationalExpression:
		return c.binary(n.RelationalExpression, n.Token, n.ShiftExpression)
	case *cc.EqualityExpression:
		return c.binary(n.EqualityExpression, n.Token, n.RelationalExpression)
	case *cc.AndExpression:
		return c.binary(n.AndExpression, n.Token, n.EqualityExpression)
	case *cc.ExclusiveOrExpression:
		return c.binary(n.ExclusiveOrExpression, n.Token, n.AndExpression)
	case *cc.InclusiveOrExpression:
		return c.binary(n.InclusiveOrExpression, n.Token, n.ExclusiveOrExpression)
	case *cc.LogicalAndExpression:
		return c.binary(n.LogicalAndExpression, n.Token, n.InclusiveOrExpression)
	case *cc.LogicalOrExpression:
		return c.binary(n.LogicalOrExpression, n.Token, n.LogicalAndExpression)
	case *cc.ConditionalExpression:
		return c.choice(n)
	case *cc.AssignmentExpression:
		return c.assign(Assign, n.UnaryExpression, n.Token, strings.TrimSuffix(n.Token.SrcStr(), "="), c.expr(n.AssignmentExpression))
	case *cc.ConstantExpression:
		return c.expr(n.ConditionalExpression)
	}
	e := &Expr{Op: Comma}
	for l := node.(*cc.ExpressionList); l != nil; l = l.ExpressionList {
		e.Args = append(e.Args, c.expr(l.AssignmentExpression))
	}
	last := e.Args[len(e.Args)-1]
	e.Pos, e.Type, e.Err = e.Args[0].Pos, last.Type, last.Err
	return finish(e)
}

// unevaluated converts an expression whose variables do not count as used.
func (c *converter) unevaluated(node cc.ExpressionNode) *Expr {
	defer func(idle bool) { c.idle = idle }(c.idle)
	c.idle = true
	return c.expr(node)
}

func (c *converter) cast(n *cc.CastExpression) *Expr {
	t, operand := n.TypeName.Type(), c.expr
	if c.sizeActs(t) || c.sizeReads(t) != nil {
		return c.refuseUnread(n.Token, variableArrays, "(...)")
	}
	if name, ok := n.CastExpression.(*cc.PrimaryExpression); ok && name.Case == cc.PrimaryExpressionIdent && t.Kind() == cc.Void {
		operand = c.unevaluated
	}
	return c.typed(n.Token, &Expr{Op: Cast, Type: typeOf(t), Pos: c.pos(n.Token), Args: []*Expr{operand(n.CastExpression)}})
}

// finish gives e the traits of its operands.
func finish(e *Expr) *Expr {
	for _, a := range e.Args {
		e.Traits |= a.Traits
	}
	if e.Err != nil {
		e.Traits |= Effects
	}
	return e
}

// typed finishes e, with an error at t if its type is not supported.
func (c *converter) typed(t cc.Token, e *Expr) *Expr {
	if e.Type.Other != "" {
		e.Err = c.errorf(t, "%s are not supported: %s", e.Type.Other, e.Brief())
	}
	return finish(e)
}

// refuse returns an expression of the named family. It counts as an int, so that its error is the one reported.
func (c *converter) refuse(t cc.Token, family, text string, operands ...*Expr) *Expr {
	e := &Expr{Op: Refused, Type: Int(), Pos: c.pos(t), Token: text, Args: operands}
	e.Err = c.errorf(t, "%s are not supported: %s", family, e.Brief())
	return finish(e)
}

// refuseUnread is refuse for an expression whose parts are not converted, and so may have any effect.
func (c *converter) refuseUnread(t cc.Token, family, text string) *Expr {
	e := c.refuse(t, family, text)
	e.Body = &Stmt{}
	return e
}

func (c *converter) constant(t cc.Token, v num.Int, typ Type) *Expr {
	return &Expr{Op: Const, Type: typ, Pos: c.pos(t), Token: t.SrcStr(), Value: v}
}

func parseDigits(digits string) (num.Int, bool) {
	v, ok := new(big.Int).SetString(digits, 0)
	if !ok || v.BitLen() > 64 {
		return num.Int{}, false
	}
	return num.OfBig(v), true
}

func valueOf(v cc.Value) (num.Int, bool) {
	switch v := v.(type) {
	case cc.Int64Value:
		return num.Of(int64(v)), true
	case cc.UInt64Value:
		return num.OfBig(new(big.Int).SetUint64(uint64(v))), true
	}
	return num.Int{}, false
}

func (c *converter) primary(n *cc.PrimaryExpression) *Expr {
	switch n.Case {
	case cc.PrimaryExpressionIdent:
		return c.name(n)
	case cc.PrimaryExpressionInt:
		if v, t, ok := literal(n.Token.SrcStr(), c.files.options.LongBits()); ok {
			return c.constant(n.Token, v, t)
		}
		return c.refuse(n.Token, "constants of this form", n.Token.SrcStr())
	case cc.PrimaryExpressionChar, cc.PrimaryExpressionLChar:
		return c.character(n)
	case cc.PrimaryExpressionString, cc.PrimaryExpressionLString:
		return c.text(n.Token)
	case cc.PrimaryExpressionExpr:
		e := c.expr(n.ExpressionList)
		if e.Op != Call { // a call keeps the position of its name, where checks are reported
			e.Pos = c.pos(n.Token)
		}
		return e
	case cc.PrimaryExpressionStmt:
		e := &Expr{Op: Compound, Pos: c.pos(n.Token), Body: c.block(n.CompoundStatement), Traits: Effects}
		if k := len(e.Body.List) - 1; k >= 0 && e.Body.List[k].Kind == Evaluate {
			last := e.Body.List[k].Expr
			e.Body.List, e.Args, e.Type, e.Err = e.Body.List[:k], []*Expr{last}, last.Type, last.Err
		}
		return finish(e)
	case cc.PrimaryExpressionGeneric:
		// The choice would rest on the parser's types, which for enums are not the compiler's.
		return c.refuseUnread(n.GenericSelection.Token, "generic selections", "_Generic(...)")
	}
	return c.refuse(n.Token, floats, n.Token.SrcStr())
}

func (c *converter) text(t cc.Token) *Expr {
	return c.typed(t, &Expr{Op: String, Type: Type{Other: "strings"}, Pos: c.pos(t), Token: t.SrcStr()})
}

func (c *converter) character(n *cc.PrimaryExpression) *Expr {
	text := n.Token.SrcStr()
	v, ok := valueOf(n.Value())
	if n.Case == cc.PrimaryExpressionChar {
		if ok = ok && (len(text) == 3 || text[1] == '\\' && text[2] != 'u' && text[2] != 'U') && v.BitLen() <= 8; ok && num.Of(127).Less(v) {
			v = v.Sub(num.Of(256)) // char is signed
		}
	}
	if !ok {
		return c.refuse(n.Token, "constants of several characters", text)
	}
	return c.constant(n.Token, v, typeOf(n.Type()).Promoted())
}

func (c *converter) name(n *cc.PrimaryExpression) *Expr {
	e := &Expr{Op: Name, Pos: c.pos(n.Token), Token: n.Token.SrcStr()}
	switch d := n.ResolvedTo().(type) {
	case *cc.Enumerator:
		if v, ok := valueOf(d.Value()); ok && Int().Holds(v) {
			return c.constant(n.Token, v, Int())
		} else if ok {
			return c.constant(n.Token, v, typeOf(d.Type()))
		}
	case *cc.Declarator:
		switch {
		case e.Token == "__func__":
			return c.text(n.Token)
		case d.Type().Kind() == cc.Function && !d.IsParam():
			e.Op, e.Func, e.Type = Address, c.function(e.Token), Type{Other: "function pointers"}
			return c.typed(n.Token, e)
		}
		e.Var = c.variable(d)
		if e.Type, e.Var.Used = e.Var.Type, e.Var.Used || !c.idle; e.Var.Static && c.fn != nil {
			e.Traits, c.fn.Reads = ReadsState, append(c.fn.Reads, e.Var)
		}
		return c.typed(n.Token, e)
	}
	return c.refuse(n.Token, "names of this kind", e.Token)
}

func (c *converter) postfix(n *cc.PostfixExpression) *Expr {
	switch n.Case {
	case cc.PostfixExpressionCall:
		return c.call(n)
	case cc.PostfixExpressionInc, cc.PostfixExpressionDec:
		return c.assign(Postfix, n.PostfixExpression, n.Token, n.Token.SrcStr()[:1], one())
	case cc.PostfixExpressionComplit:
		return c.refuseUnread(n.Token, "compound literals", "(...){...}")
	}
	base := c.expr(n.PostfixExpression)
	if n.Case == cc.PostfixExpressionIndex {
		index := c.expr(n.ExpressionList)
		return startAt(base, c.refuse(n.Token, arrays, base.Brief()+"["+index.Brief()+"]", base, index))
	}
	return startAt(base, c.refuse(n.Token, structs, base.Brief()+n.Token.SrcStr()+n.Token2.SrcStr(), base))
}

func startAt(first, e *Expr) *Expr {
	e.Pos = first.Pos
	return e
}

func one() *Expr { return &Expr{Op: Const, Type: Int(), Token: "1", Value: num.Of(1)} }

func (c *converter) call(n *cc.PostfixExpression) *Expr {
	callee := c.expr(n.PostfixExpression)
	e := &Expr{Op: Call, Func: callee.Func, Pos: callee.Pos, End: c.pos(n.Token2), Traits: Effects}
	for l := n.ArgumentExpressionList; l != nil; l = l.ArgumentExpressionList {
		e.Args = append(e.Args, c.expr(l.AssignmentExpression))
	}
	f := e.Func
	if callee.Op != Address || f == nil {
		return startAt(callee, c.refuseUnread(n.Token, "function pointers", callee.Brief()+"(...)"))
	}
	if len(e.Args) < len(f.Params) || len(e.Args) > len(f.Params) && !f.Variadic {
		c.failf(n.Token, "%s takes %d arguments, not %d", f.Name, len(f.Params), len(e.Args))
	}
	if e.Type = f.Result; c.fn != nil {
		c.fn.Calls = append(c.fn.Calls, f)
		c.noteRoutines(e)
	}
	return c.typed(n.Token, e)
}

func (c *converter) unary(n *cc.UnaryExpression) *Expr {
	switch n.Case {
	case cc.UnaryExpressionInc, cc.UnaryExpressionDec:
		e := c.assign(Prefix, n.UnaryExpression, n.Token, n.Token.SrcStr()[:1], one())
		e.Pos = c.pos(n.Token)
		return e
	case cc.UnaryExpressionSizeofExpr, cc.UnaryExpressionSizeofType:
		return c.size(n)
	case cc.UnaryExpressionAlignofExpr, cc.UnaryExpressionAlignofType:
		return c.refuse(n.Token, "alignments", n.Token.SrcStr())
	case cc.UnaryExpressionLabelAddr:
		return c.refuse(n.Token, pointers, "&&"+n.Token2.SrcStr())
	case cc.UnaryExpressionImag, cc.UnaryExpressionReal:
		return c.refuseUnread(n.Token, floats, n.Token.SrcStr())
	}
	a := c.expr(n.CastExpression)
	e := &Expr{Op: Unary, Type: Int(), Pos: c.pos(n.Token), Token: n.Token.SrcStr(), Args: []*Expr{a}}
	switch {
	case e.Token == "&" && (a.Op == Name || a.Op == Address && a.Var == nil):
		if a.Var != nil {
			a.Var.Written = true
		}
		return c.typed(n.Token, &Expr{Op: Address, Type: Type{Other: pointers}, Pos: e.Pos, Token: "&" + a.Token, Var: a.Var, Func: a.Func})
	case e.Token == "&" || e.Token == "*":
		return c.refuse(n.Token, pointers, e.Brief(), a)
	case e.Token != "!":
		e.Type, e.Traits = Common(a.Type, Int()), Computes
	}
	return finish(e)
}

func (c *converter) binary(left cc.ExpressionNode, op cc.Token, right cc.ExpressionNode) *Expr {
	a, b := c.expr(left), c.expr(right)
	e := &Expr{Op: Binary, Type: Int(), Pos: a.Pos, Token: op.SrcStr(), Args: []*Expr{a, b}}
	switch e.Token {
	case "&&", "||":
		e.Op = Logical
	case "<", "<=", ">", ">=", "==", "!=":
	default:
		e.Type = ResultType(e.Token, a.Type, b.Type)
		e.Traits = operatorTraits(e.Token, e.Type, b)
	}
	return finish(e)
}

// ResultType returns the type of an arithmetic, bit or shift operation.
func ResultType(op string, a, b Type) Type {
	if op == "<<" || op == ">>" {
		b = Int()
	}
	return Common(Common(a, Int()), b)
}

func operatorTraits(op string, t Type, right *Expr) Traits {
	var traits Traits
	if !t.Unsigned {
		traits = Computes
	}
	switch {
	case right.Op == Const && right.Value.Sign() > 0:
	case op == "/" || op == "%":
		traits |= Divides
	case op == "<<" || op == ">>":
		traits |= Shifts
	}
	return traits
}

func (c *converter) choice(n *cc.ConditionalExpression) *Expr {
	cond, a, b := c.expr(n.LogicalOrExpression), c.expr(n.ExpressionList), c.expr(n.ConditionalExpression)
	switch {
	case a == nil && (cond.Op == Name && !cond.Var.Static || cond.Op == Const): // another thread could change a static one between two reads
		a = cond
	case a == nil:
		return c.refuse(n.Token, "conditionals without a middle operand", "?:", cond, b)
	case a.IsNull() && isAssertFail(b) && c.fn != nil:
		return c.assertion(cond, b)
	}
	e := &Expr{Op: Choice, Pos: cond.Pos, Args: []*Expr{cond, a, b}}
	switch {
	case a.Type.Other != "":
		e.Type, e.Err = a.Type, a.Err
	case b.Type.Other != "":
		e.Type, e.Err = b.Type, b.Err
	case a.Type.IsInteger() && b.Type.IsInteger():
		e.Type = Common(a.Type, b.Type)
	}
	return finish(e)
}

func (c *converter) assign(op Op, left cc.ExpressionNode, t cc.Token, operator string, value *Expr) *Expr {
	target := c.expr(left)
	if target.Op == Name {
		if target.Var.Written = true; target.Var.Static && c.fn != nil {
			c.fn.Writes = append(c.fn.Writes, target.Var)
		}
	} else if target.Err == nil {
		c.failf(t, "cannot assign to %s", target.Brief())
	}
	if target.Op != Name || target.Err != nil {
		return &Expr{Op: Refused, Type: Int(), Pos: target.Pos, Token: target.Brief(), Body: &Stmt{}, Err: target.Err, Traits: Effects}
	}
	e := &Expr{Op: op, Type: target.Type, Pos: target.Pos, Token: operator, Var: target.Var, Args: []*Expr{value}, Traits: Effects | target.Traits}
	if operator != "" {
		e.Traits |= operatorTraits(operator, ResultType(operator, target.Type, value.Type), value) & Computes
	}
	return finish(e)
}
