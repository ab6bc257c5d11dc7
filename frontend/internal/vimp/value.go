package vimp

import (
	"bicorn/frontend/cfg"
	"bicorn/internal/source"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// maxOperationText bounds the text of a divisor check, or a chain of divisions would have a report of quadratic size.
const maxOperationText = 1000

// maxDivisorVars bounds the variables listed for a divisor, for the same reason.
const maxDivisorVars = 100

// variable returns the global or local of that name. A local exists from its first mention.
func (l *lowering) variable(name string, pos source.Pos) *cfg.Var {
	if g := l.globals[name]; g != nil {
		return g
	}
	v := l.locals[name]
	if v == nil {
		v = l.NewVar(l.proc, name, pos)
		v.Arbitrary = l.proc == l.Main
		l.locals[name] = v
	}
	return v
}

// evaluate returns the value and text of e, and checks its divisors at the current point.
func (l *lowering) evaluate(e *Expr) (*term.Term, string) {
	value := l.value(e)
	defer clear(l.divisors)
	p := printer{division: func(op *Expr, text string) {
		kind := cfg.DivisionDivisor
		if op.Text == "%" {
			kind = cfg.RemainderDivisor
		}
		if len(text) > maxOperationText {
			text = "…" + text[len(text)-maxOperationText:]
		}
		l.addCheck(kind, term.AsBool(l.divisors[op]), text, op.Y)
	}}
	p.expr(e, 0)
	return value, p.String()
}

// addCheck puts a check at the current point, with the variables of about.
func (l *lowering) addCheck(kind cfg.CheckKind, cond *term.Term, text string, about *Expr) {
	c := &cfg.Check{Kind: kind, Node: l.here, Pos: l.here.Pos, Cond: cond, Text: text}
	seen := map[string]bool{}
	var collect func(*Expr)
	collect = func(e *Expr) {
		if e == nil || kind.IsDivisor() && len(c.Vars) == maxDivisorVars {
			return
		}
		if e.isVariable() && !seen[e.Text] {
			seen[e.Text] = true
			c.Vars = append(c.Vars, l.variable(e.Text, e.Pos))
		}
		collect(e.X)
		collect(e.Y)
	}
	collect(about)
	l.AddCheck(c)
}

// value returns e as a term of whichever sort is natural for it.
func (l *lowering) value(e *Expr) *term.Term {
	switch {
	case e.Y != nil:
		x, y := l.value(e.X), l.value(e.Y)
		if e.Text == "/" || e.Text == "%" {
			l.divisors[e] = y
		}
		return binary(e.Text, x, y)
	case e.Text == "!":
		return term.Not(term.AsBool(l.value(e.X)))
	case e.Text == "-":
		return term.Neg(term.AsInt(l.value(e.X)))
	case e.isVariable():
		return l.variable(e.Text, e.Pos).Term
	case isLetter(e.Text[0]):
		return term.Truth(e.Text == "true")
	}
	literal, _ := num.Parse(e.Text)
	return term.Const(literal)
}

var arithmetic = map[string]func(a, b *term.Term) *term.Term{
	"+": func(a, b *term.Term) *term.Term { return term.Add(a, b) },
	"-": term.Sub, "*": term.Mul, "/": term.Quo, "%": term.Rem,
	"==": term.Eq, "!=": term.Ne, "<": term.Lt, "<=": term.Le, ">": term.Gt, ">=": term.Ge,
}

func binary(op string, a, b *term.Term) *term.Term {
	switch op {
	case "&&":
		return term.And(term.AsBool(a), term.AsBool(b))
	case "||":
		return term.Or(term.AsBool(a), term.AsBool(b))
	}
	return arithmetic[op](term.AsInt(a), term.AsInt(b))
}
