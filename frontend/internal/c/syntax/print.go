package syntax

import (
	"strings"

	"bicorn/frontend/internal/c/cpp"
)

// String returns e in C syntax, after macro expansion and with only the parentheses that it needs.
func (e *Expr) String() string { return e.print(4096) }

// Brief is String for messages and labels: it leaves out what goes beyond a line.
func (e *Expr) Brief() string { return e.print(120) }

func (e *Expr) print(limit int) string {
	p := printer{limit: limit}
	p.expr(e, 0, 0)
	if p.Len() > limit {
		return strings.ToValidUTF8(p.String()[:limit], "") + "..."
	}
	return p.String()
}

type printer struct {
	strings.Builder
	limit int
}

const (
	precComma = iota + 1
	precAssign
	precChoice
	precUnary   = 14
	precPostfix = 15
)

func precedence(e *Expr) int {
	switch e.Op {
	case Comma:
		return precComma
	case Assign:
		return precAssign
	case Choice, Default:
		return precChoice
	case Unary, Prefix, Cast, Deref, Address, Component:
		return precUnary
	case Binary, Logical:
		return precChoice + cpp.Precedence(e.Token)
	case Decay:
		return precedence(e.Args[0])
	}
	return precPostfix
}

func (p *printer) expr(e *Expr, context, depth int) {
	if p.Len() > p.limit {
		return
	}
	if depth > p.limit/4 {
		p.WriteString("...")
		return
	}
	prec := precedence(e)
	if prec < context {
		p.WriteByte('(')
		defer p.WriteByte(')')
	}
	operand := func(before string, i, context int) {
		p.WriteString(before)
		p.expr(e.Args[i], context, depth+1)
	}
	switch e.Op {
	case Unary:
		if inner := e.Args[0]; inner.Token == e.Token && (e.Token == "-" || e.Token == "+") {
			prec++ // two signs in a row would read as one operator
		}
		operand(e.Token, 0, prec)
	case Binary, Logical:
		operand("", 0, prec)
		operand(" "+e.Token+" ", 1, prec+1)
	case Choice:
		operand("", 0, prec+1)
		operand(" ? ", 1, precAssign)
		operand(" : ", 2, prec)
	case Default:
		operand("", 0, prec+1)
		operand(" ?: ", 1, prec)
	case Assign:
		p.expr(e.Target, precUnary, depth+1)
		operand(" "+e.Token+"= ", 0, prec)
	case Prefix:
		p.WriteString(e.Token + e.Token)
		p.expr(e.Target, prec, depth+1)
	case Postfix:
		p.expr(e.Target, prec, depth+1)
		p.WriteString(e.Token + e.Token)
	case Address:
		p.WriteString(e.Token)
		p.expr(e.Target, prec, depth+1)
	case Deref, Component:
		operand(e.Token, 0, prec)
	case Decay:
		operand("", 0, prec)
	case Index:
		operand("", 0, prec)
		operand("[", 1, 0)
		p.WriteByte(']')
	case Member:
		base := e.Args[0]
		if e.Token == "->" {
			base = base.Args[0]
		}
		p.expr(base, prec, depth+1)
		p.WriteString(e.Token + e.Field().Name)
	case CallThrough:
		p.expr(e.Target, prec, depth+1)
		p.WriteByte('(')
		p.list(e.Args, depth)
		p.WriteByte(')')
	case Cast:
		switch {
		case e.Type.IsPointer() && e.IsNull():
			p.WriteString("NULL")
		case e.Type.IsInteger():
			operand("("+e.Type.String()+")", 0, prec)
		default:
			operand("("+e.C.String()+")", 0, prec)
		}
	case Comma:
		p.list(e.Args, depth)
	case Call:
		p.WriteString(strings.TrimSpace(e.Func.Name) + "(")
		p.list(e.Args, depth)
		p.WriteByte(')')
	case Compound:
		p.WriteString("({...})")
	default:
		p.WriteString(e.Token)
	}
}

func (p *printer) list(args []*Expr, depth int) {
	for i, a := range args {
		if i > 0 {
			p.WriteString(", ")
		}
		p.expr(a, precAssign, depth+1)
	}
}
