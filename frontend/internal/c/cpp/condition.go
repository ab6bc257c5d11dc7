package cpp

// A value is an intmax_t or a uintmax_t, which have 64 bits on every target.
type value struct {
	bits     uint64
	unsigned bool
}

func truth(holds bool) value { return value{bits: uint64(bit(holds))} }

// An evaluator computes the expression of an #if: C11 6.10.1.
type evaluator struct {
	*preprocessor
	token   Token
	nesting int
}

func (p *preprocessor) holds(directive *Token, line []Token) bool {
	p.frames = append(p.frames, frame{tokens: line, at: directive})
	e := &evaluator{preprocessor: p}
	e.advance()
	v := e.comma(true)
	if e.token.Kind != EOF {
		malformed(&e.token, "unexpected %s in #%s, expected an operator", e.token.Describe(), directive.Text)
	}
	p.pop()
	return v.bits != 0
}

// isDefined reports whether name is a macro, and warns if gcc would say otherwise.
func (p *preprocessor) isDefined(name *Token) bool {
	if p.macros[name.Text] == nil && p.Compiler.Omits(name.Text) {
		p.warn(name, "gcc defines %s and Bicorn does not, so they may read different code; define it with -D", name.Text)
	}
	return p.macros[name.Text] != nil
}

func (e *evaluator) advance() { e.token = e.expanded() }

func (e *evaluator) expect(text string) {
	if e.token.Text != text {
		malformed(&e.token, "unexpected %s in a condition, expected '%s'", e.token.Describe(), text)
	}
	e.advance()
}

// In each of these, live says whether the operand is evaluated.
func (e *evaluator) comma(live bool) value {
	v := e.choice(live)
	for e.token.Text == "," {
		e.advance()
		v = e.choice(live)
	}
	return v
}

func (e *evaluator) choice(live bool) value {
	cond := e.binary(1, live)
	if e.token.Text != "?" {
		return cond
	}
	defer e.nest()()
	e.advance()
	yes := e.comma(live && cond.bits != 0)
	e.expect(":")
	no := e.choice(live && cond.bits == 0)
	if cond.bits == 0 {
		yes.bits = no.bits
	}
	return value{yes.bits, yes.unsigned || no.unsigned}
}

func (e *evaluator) nest() func() {
	e.nesting++
	checkNesting(e.nesting, &e.token)
	return func() { e.nesting-- }
}

// Precedence returns how tightly a binary operator binds, from 1 for || on, or 0 for any other token.
func Precedence(operator string) int {
	switch operator {
	case "||":
		return 1
	case "&&":
		return 2
	case "|":
		return 3
	case "^":
		return 4
	case "&":
		return 5
	case "==", "!=":
		return 6
	case "<", "<=", ">", ">=":
		return 7
	case "<<", ">>":
		return 8
	case "+", "-":
		return 9
	case "*", "/", "%":
		return 10
	}
	return 0
}

func (e *evaluator) binary(least int, live bool) value {
	a := e.unary(live)
	for Precedence(e.token.Text) >= least {
		op := e.token
		e.advance()
		decided := op.Text == "&&" && a.bits == 0 || op.Text == "||" && a.bits != 0
		b := e.binary(Precedence(op.Text)+1, live && !decided)
		if (op.Text == "/" || op.Text == "%") && b.bits == 0 {
			if live {
				reject(&op, "division by zero in a condition")
			}
			continue // gcc gives it the type of the dividend
		}
		a = apply(op.Text, a, b)
	}
	return a
}

func apply(op string, a, b value) value {
	switch op {
	case "&&":
		return truth(a.bits != 0 && b.bits != 0)
	case "||":
		return truth(a.bits != 0 || b.bits != 0)
	case "<<", ">>":
		left := op == "<<"
		if !b.unsigned && int64(b.bits) < 0 {
			left, b.bits = !left, -b.bits
		}
		switch {
		case left:
			return value{a.bits << b.bits, a.unsigned}
		case a.unsigned:
			return value{a.bits >> b.bits, true}
		}
		return value{bits: uint64(int64(a.bits) >> b.bits)}
	}
	if a.unsigned || b.unsigned {
		return arithmetic(op, a.bits, b.bits, true)
	}
	return arithmetic(op, int64(a.bits), int64(b.bits), false)
}

func arithmetic[T int64 | uint64](op string, a, b T, unsigned bool) value {
	switch op {
	case "/":
		return value{uint64(a / b), unsigned}
	case "%":
		return value{uint64(a % b), unsigned}
	case "+", "-", "*", "&", "|", "^":
		return value{uint64(map[string]T{"+": a + b, "-": a - b, "*": a * b, "&": a & b, "|": a | b, "^": a ^ b}[op]), unsigned}
	}
	return truth(map[string]bool{"==": a == b, "!=": a != b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[op])
}

func (e *evaluator) unary(live bool) (v value) {
	t := e.token
	switch t.Text {
	case "defined":
		return e.defined(live)
	case "(":
		defer e.nest()()
		e.advance()
		v = e.comma(live)
		e.expect(")")
		return v
	case "+", "-", "~", "!":
		defer e.nest()()
		e.advance()
		v = e.unary(live)
		return map[string]value{"+": v, "-": {-v.bits, v.unsigned}, "~": {^v.bits, v.unsigned}, "!": truth(v.bits == 0)}[t.Text]
	}
	switch t.Kind {
	case Identifier:
		if live {
			e.isDefined(&t)
		}
	case Number:
		n, err := ParseInteger(t.Text)
		if err != nil {
			malformed(&t, "%v", err)
		}
		v = value{n.Value, n.Unsigned || int64(n.Value) < 0}
	case Character:
		c, prefix, err := ParseCharacter(t.Text, e.Compiler.UnsignedChar())
		if err != nil {
			malformed(&t, "%v", err)
		}
		v = value{uint64(c), prefix == "u" || prefix == "U"}
	default:
		malformed(&t, "unexpected %s in a condition, expected a value", t.Describe())
	}
	e.advance()
	return v
}

func (e *evaluator) defined(live bool) value {
	name := e.next()
	enclosed := name.Text == "("
	if enclosed {
		name = e.next()
	}
	if name.Kind != Identifier || enclosed && e.next().Text != ")" {
		malformed(&name, "expected the name of a macro after defined")
	}
	e.advance()
	return truth(live && e.isDefined(&name))
}
