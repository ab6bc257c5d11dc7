package cpp

import (
	"slices"
	"strings"
)

// Expansion follows gcc, which decides what the standard leaves open. An expansion is a frame
// on a stack, and its macro is not expanded again until the frame is used up.

// A frame is a list of tokens that come before the rest of the file.
type frame struct {
	tokens []Token
	macro  *macro // nil for an argument or a directive, beyond which nothing is read
	at     *Token // stands for the end of such a frame
}

func (p *preprocessor) pop() {
	if m := p.frames[len(p.frames)-1].macro; m != nil {
		m.active = false
	}
	p.frames = p.frames[:len(p.frames)-1]
}

// top returns the frame that has the next token, or nil if the file has it.
func (p *preprocessor) top() *frame {
	for len(p.frames) > 0 {
		switch f := &p.frames[len(p.frames)-1]; {
		case len(f.tokens) > 0 && f.tokens[0].Kind == placemarker:
			p.spaced, f.tokens = p.spaced || f.tokens[0].Spaced, f.tokens[1:]
		case len(f.tokens) > 0 || f.macro == nil:
			return f
		default:
			p.pop()
		}
	}
	return nil
}

// next returns the next token, unexpanded.
func (p *preprocessor) next() (t Token) {
	switch f := p.top(); {
	case f == nil:
		t = p.read()
	case len(f.tokens) == 0:
		t = f.at.as(EOF, "")
		t.Spaced = false
	default:
		t, f.tokens = f.tokens[0], f.tokens[1:]
		if t.Kind == Identifier && !t.painted {
			m := p.macros[t.Text]
			t.painted = m != nil && m.active
		}
	}
	t.Spaced, p.spaced = t.Spaced || p.spaced, false
	return t
}

// opens reports whether a parenthesis comes next.
func (p *preprocessor) opens() bool {
	if f := p.top(); f != nil {
		return len(f.tokens) > 0 && f.tokens[0].Text == "("
	}
	return p.file().peek().Text == "("
}

// expanded returns the next token that is no use of a macro.
func (p *preprocessor) expanded() Token {
	for {
		if t := p.next(); !p.expand(&t) {
			return t
		}
	}
}

// expand pushes the expansion of the macro that t names, if it does. It replaces t if the macro is dynamic.
func (p *preprocessor) expand(t *Token) bool {
	if t.Kind != Identifier || t.painted {
		return false
	}
	m := p.macros[t.Text]
	if m == nil || m.functional && !p.opens() {
		return false
	}
	u := &use{macro: m, name: *t}
	if m.dynamic != nil {
		*t = m.dynamic(&u.name)
		return false
	}
	if m.functional {
		p.collect(u)
	}
	tokens := p.substitute(u, m.body)
	m.active, p.spaced = true, u.name.Spaced
	p.frames = append(p.frames, frame{tokens: tokens, macro: m})
	return true
}

// A use is a macro with its arguments.
type use struct {
	*macro
	name     Token
	args     [][]Token
	expanded [][]Token // nil where an argument has not been needed so
	omitted  bool      // there is no variable argument, not even an empty one
}

// An argument of up to usualArgument tokens is gathered on the stack.
const usualArgument = 16

func (p *preprocessor) collect(u *use) {
	outer := p.collecting
	p.collecting = true
	p.next()
	arg := make([]Token, 0, usualArgument)
	for depth := 0; depth >= 0; {
		t := p.next()
		if t.Kind == EOF {
			malformed(&u.name, "unterminated arguments of the macro %s", u.name.Text)
		}
		p.spend(1, &u.name)
		if depth += nesting(&t); depth < 0 || depth == 0 && t.Text == "," && (!u.variadic || len(u.args) < len(u.params)-1) {
			u.args, arg = append(u.args, slices.Clone(arg)), arg[:0]
		} else {
			t.Spaced = t.Spaced && len(arg) > 0
			arg = append(arg, t)
		}
		checkNesting(depth, &t)
	}
	p.collecting = outer
	if len(u.args) == 1 && len(u.args[0]) == 0 && (len(u.params) == 0 || u.variadic && len(u.params) == 1) {
		u.args = nil
	}
	if u.omitted = u.variadic && len(u.args) == len(u.params)-1; u.omitted {
		u.args = append(u.args, nil)
	}
	if len(u.args) != len(u.params) {
		reject(&u.name, "the macro %s takes %d arguments, not %d", u.name.Text, len(u.params), len(u.args))
	}
	u.expanded = make([][]Token, len(u.args))
}

// expandAll expands tokens in isolation. The result ends in a placemarker, which holds any white space at the end.
func (p *preprocessor) expandAll(tokens []Token, at *Token) []Token {
	p.depth++
	checkNesting(p.depth, at)
	spaced := p.spaced
	p.frames, p.spaced = append(p.frames, frame{tokens: tokens, at: at}), false
	out := make([]Token, 0, len(tokens)+1)
	for len(out) == 0 || out[len(out)-1].Kind != EOF {
		out = append(out, p.expanded())
	}
	out[len(out)-1].Kind = placemarker
	p.pop()
	p.spaced = spaced
	p.depth--
	return out
}

// expandLine is expandAll without the placemarker.
func (p *preprocessor) expandLine(tokens []Token, at *Token) []Token {
	out := p.expandAll(tokens, at)
	return out[:len(out)-1]
}

// argument returns argument i, expanded and without the placemarker unless that is all or holds a space.
func (p *preprocessor) argument(u *use, i int) []Token {
	if u.expanded[i] == nil {
		out := p.expandAll(u.args[i], &u.name)
		if n := len(out) - 1; n > 0 && !out[n].Spaced {
			out = out[:n]
		}
		u.expanded[i] = out
	}
	return u.expanded[i]
}

// substitute returns a macro's body with the arguments filled in and the operators applied.
func (p *preprocessor) substitute(u *use, body []item) []Token {
	size := len(body)
	for _, it := range body {
		if it.optional == nil && it.param >= 0 {
			size += len(u.args[it.param])
		}
	}
	out := make([]Token, 0, min(size, baseBudget))
	for i := range body {
		it, start := &body[i], len(out)
		switch {
		case it.optional != nil:
			if p.argument(u, len(u.args)-1)[0].Kind != placemarker {
				out = append(out, p.substitute(u, it.optional)...)
			}
		case it.param < 0:
			out = append(out, u.name.as(it.Kind, it.Text))
			out[start].Spaced = false
		case it.quoted || it.pasted || i+1 < len(body) && body[i+1].pasted:
			out = append(out, u.args[it.param]...)
		default:
			out = append(out, p.argument(u, it.param)...)
		}
		p.spend(1+len(out)-start, &u.name)
		if it.quoted {
			out = append(out[:start], p.made(&u.name, String, quote(out[start:])))
		} else if len(out) == start {
			out = append(out, Token{Kind: placemarker})
		}
		switch {
		case !it.pasted:
			out[start].Spaced = out[start].Spaced || it.Spaced
		case u.variadic && it.param == len(u.args)-1 && !it.quoted && out[start-1].Text == ",":
			// In gcc ", ## rest" pastes nothing, and drops the comma if there is no rest.
			if u.omitted {
				out[start-1] = Token{Kind: placemarker}
			}
		default:
			out[start-1] = p.paste(&out[start-1], &out[start])
			out = append(out[:start], out[start+1:]...)
		}
	}
	return out
}

// made returns a new token, whose text counts against the budget since it can double at each step.
func (p *preprocessor) made(at *Token, kind Kind, text string) Token {
	p.spend(len(text), at)
	t := at.as(kind, text)
	t.Spaced = false
	return t
}

func (p *preprocessor) paste(left, right *Token) Token {
	t := *left
	if left.Kind == placemarker {
		t = *right
	} else if text := left.Text + right.Text; right.Kind != placemarker {
		kind, n := scan(text)
		if n < len(text) {
			reject(left, "pasting %s and %s does not give one token", left.Describe(), right.Describe())
		}
		t = p.made(left, kind, text)
	}
	t.Spaced = left.Spaced
	return t
}

// Spell returns tokens as text, with one blank where there was white space.
func Spell(tokens []Token) string { return spell(tokens, func(t *Token) string { return t.Text }) }

func spell(tokens []Token, text func(*Token) string) string {
	var b strings.Builder
	spaced := false
	for i := range tokens {
		if spaced = spaced || tokens[i].Spaced; tokens[i].Kind == placemarker {
			continue
		}
		if spaced && b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(text(&tokens[i]))
		spaced = false
	}
	return b.String()
}

func escape(s string) string { return strings.ReplaceAll(strings.ReplaceAll(s, `\`, `\\`), `"`, `\"`) }

func quote(tokens []Token) string {
	text := spell(tokens, func(t *Token) string {
		if t.Kind == String || t.Kind == Character {
			return escape(t.Text)
		}
		return t.Text
	})
	if backslashes := len(text) - len(strings.TrimRight(text, `\`)); backslashes%2 == 1 {
		text = text[:len(text)-1] // it would escape the closing quote
	}
	return `"` + text + `"`
}
