package cpp

import (
	"path"
	"strconv"
	"strings"
)

// defineDynamic defines the macros whose expansion is computed.
func (p *preprocessor) defineDynamic() {
	number := func(name string, value func(*Token) int) {
		p.macros[name] = &macro{dynamic: func(t *Token) Token { return t.as(Number, strconv.Itoa(value(t))) }}
	}
	text := func(name string, value func() string) {
		p.macros[name] = &macro{dynamic: func(t *Token) Token { return t.as(String, `"`+escape(value())+`"`) }}
	}
	number("__LINE__", func(t *Token) int { return int(t.start.line) + p.file().lineShift })
	number("__COUNTER__", func(*Token) int { p.counter++; return p.counter - 1 })
	number("__INCLUDE_LEVEL__", func(*Token) int { return len(p.files) - 1 })
	text("__FILE__", func() string { return p.file().presumedName })
	text("__FILE_NAME__", func() string { return path.Base(p.file().presumedName) })
	text("__BASE_FILE__", func() string { return p.main })
	// A verdict must not depend on the day, so these are what gcc gives when it cannot tell the time.
	text("__DATE__", func() string { return "??? ?? ????" })
	text("__TIME__", func() string { return "??:??:??" })
	text("__TIMESTAMP__", func() string { return "??? ??? ?? ??:??:?? ????" })

	number("__has_include", p.hasInclude)
	number("__has_include_next", p.hasInclude)
	number("__has_builtin", func(t *Token) int { return bit(p.Compiler.Builtin(p.word(t))) })
	number("__has_attribute", func(t *Token) int { return p.Compiler.Attribute(p.word(t), false) })
	number("__has_cpp_attribute", func(t *Token) int { return p.Compiler.Attribute(p.word(t), false) })
	number("__has_c_attribute", func(t *Token) int { return p.Compiler.Attribute(p.word(t), true) })
	p.macros["_Pragma"] = &macro{dynamic: func(t *Token) Token { return *t }} // for #ifdef; run obeys it
}

func bit(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// operand returns the unexpanded tokens in the parentheses after an operator such as __has_include.
func (p *preprocessor) operand(operator *Token) []Token {
	if !p.opens() {
		malformed(operator, "expected '(' after %s", operator.Text)
	}
	u := &use{macro: &macro{params: []string{"operand"}}, name: *operator}
	p.collect(u)
	return u.args[0]
}

func (p *preprocessor) word(operator *Token) string {
	return strings.ReplaceAll(Spell(p.expandLine(p.operand(operator), operator)), " ", "")
}

func (p *preprocessor) hasInclude(operator *Token) int {
	tokens := p.operand(operator)
	if len(tokens) > 0 && tokens[0].Text != "<" {
		tokens = p.expandLine(tokens, operator)
	}
	r := request{at: operator, next: operator.Text == "__has_include_next"}
	r.read(tokens)
	h, _ := p.find(r)
	if h == nil && len(p.SystemDirs) == 0 && p.Compiler.Omits("<"+r.name+">") {
		p.warn(operator, "<%s> is not built in, so it counts as absent, but gcc may find it; name its directory with -I", r.name)
	}
	return bit(h != nil)
}
