package syntax

import (
	"slices"

	"modernc.org/cc/v4"

	"bicorn/logic/num"
)

// size converts a sizeof.
func (c *converter) size(n *cc.UnaryExpression) *Expr {
	v, ok := valueOf(n.Value())
	var family string
	if n.TypeName != nil {
		family = c.unsureSize(n.TypeName.Type())
		ok = ok && !c.sizeActs(n.TypeName.Type()) && c.sizeReads(n.TypeName.Type()) == nil
	} else if a := c.unevaluated(n.UnaryExpression); a.Type.IsInteger() && !hasError(a) {
		v, ok = num.Of(int64(a.Type.Bits+7)/8), true
	} else if slices.Contains([]Op{Unary, Binary, Choice, Comma, Compound}, a.Op) {
		family = "operands of unsure type"
	} else if a.Op != String {
		family = c.unsureSize(n.UnaryExpression.Type())
	}
	switch {
	case family != "":
		return c.refuseUnread(n.Token, family, n.Token.SrcStr())
	case !ok || v.Sign() < 0:
		return c.refuseUnread(n.Token, variableArrays, n.Token.SrcStr())
	}
	e := c.constant(n.Token, v, Type{Bits: c.files.options.LongBits(), Unsigned: true})
	e.Token = v.String()
	return e
}

// unsureSize names the family of t if the parser's size of it may not be the compiler's.
// That of a struct depends on attributes and on widths of fields, and the built-in headers have structs of their own.
func (c *converter) unsureSize(t cc.Type) string {
	switch t := t.Undecay().(type) {
	case *cc.ArrayType:
		if size := t.SizeExpression(); t.IsVLA() || size == nil || !c.confirms(size, size.Value()) {
			return "arrays of unsure or variable length"
		}
		return c.unsureSize(t.Elem())
	case *cc.FunctionType:
		return "sizes of functions"
	case aggregate:
		return structs
	case *cc.PointerType:
		if to, ok := t.Elem().(aggregate); ok {
			if tag := to.Tag(); tag.SrcStr() == argumentsTag {
				return "lists of arguments"
			}
		}
	}
	if typeOf(t).Other == resized {
		return resized
	}
	return ""
}

// An aggregate is a struct or a union.
type aggregate interface {
	NumFields() int
	FieldByIndex(int) *cc.Field
	LexicalScope() *cc.Scope
	Tag() cc.Token
}

// lengths returns the lengths of the arrays within t that a declaration in the function in hand may evaluate.
func (c *converter) lengths(t cc.Type) (list []cc.ExpressionNode) {
	seen := map[*cc.Field]bool{}
	for work := []cc.Type{t}; len(work) > 0 && c.fn != nil; work = work[1:] {
		switch t := work[0].Undecay().(type) {
		case *cc.PointerType:
			work = append(work, t.Elem())
		case *cc.FunctionType:
			work = append(work, t.Result())
		case *cc.ArrayType:
			if work = append(work, t.Elem()); t.SizeExpression() != nil && (t.IsVLA() || hasComma(t.SizeExpression())) {
				list = append(list, t.SizeExpression())
			}
		case aggregate:
			for i := 0; t.LexicalScope() != nil && t.LexicalScope().Parent != nil && i < t.NumFields(); i++ {
				if field := t.FieldByIndex(i); field != nil && !seen[field] {
					seen[field], work = true, append(work, field.Type())
				}
			}
		}
	}
	return list
}

// hasComma reports whether n has a comma, whose left operand the parser skips when it looks for a constant.
func hasComma(n cc.ExpressionNode) bool {
	return slices.ContainsFunc(cc.NodeTokens(n), func(t cc.Token) bool { return t.Ch == ',' })
}

// sizeActs reports whether t holds an array whose length has effects, which even a declaration that nothing uses has.
func (c *converter) sizeActs(t cc.Type) bool {
	return slices.ContainsFunc(c.lengths(t), func(size cc.ExpressionNode) bool { return c.expr(size).Traits&Effects != 0 })
}

// sizeReads returns the lengths within t that read static variables or can be undefined.
// Each is returned once, for the declaration that evaluates it.
func (c *converter) sizeReads(t cc.Type) (sizes []*Expr) {
	for _, size := range c.lengths(t) {
		if !c.sizes[size] {
			c.sizes[size] = true
			if e := c.expr(size); e.Traits&(ReadsState|Computes|Divides|Shifts) != 0 {
				sizes = append(sizes, e)
			}
		}
	}
	return sizes
}

// measure returns a statement for each of the sizeReads of t.
func (c *converter) measure(t cc.Type) (list []*Stmt) {
	for _, size := range c.sizeReads(t) {
		list = append(list, &Stmt{Kind: Measure, Pos: size.Pos, Expr: size})
	}
	return list
}

// specifiedLengths returns statements for the lengths in the specifiers of a declaration, which may be nil.
// The operand of a typeof is evaluated if it has such a length, so that is refused.
func (c *converter) specifiedLengths(s *cc.DeclarationSpecifiers) []*Stmt {
	if s == nil {
		return nil
	}
	if c.sizeActs(s.Type()) || usesTypeof(s) && c.lengths(s.Type()) != nil {
		return []*Stmt{c.refusedStmt(cc.NodeTokens(s)[0], variableArrays, s.Type().String())}
	}
	return c.measure(s.Type())
}
