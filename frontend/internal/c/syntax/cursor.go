package syntax

import (
	"slices"
	"strings"

	"bicorn/frontend/internal/c/cpp"
)

// keywords gives the usual spelling of each keyword.
var keywords = func() map[string]string {
	all := map[string]string{"__alignof": "__alignof__", "__attribute": "__attribute__", "__thread": "_Thread_local",
		"__complex": "_Complex", "__complex__": "_Complex", "__real": "__real__", "__imag": "__imag__", "__int128__": "__int128"}
	for word := range strings.FieldsSeq(`auto break case char continue default do double else enum extern float for goto if int long
		register return short sizeof static struct switch typedef union unsigned void while _Alignas _Alignof _Atomic _Bool _Complex
		_Generic _Noreturn _Static_assert _Thread_local __alignof__ __attribute__ __auto_type __extension__ __int128 __label__ __real__ __imag__`) {
		all[word] = word
	}
	for word := range strings.FieldsSeq("asm const inline restrict signed typeof volatile") {
		all[word], all["__"+word], all["__"+word+"__"] = word, word, word
	}
	return all
}()

var digraphs = map[string]string{"<:": "[", ":>": "]", "<%": "{", "%>": "}"}

// A cursor is a place in a list of tokens that ends in EOF.
type cursor struct {
	tokens []cpp.Token
	index  int
	token  *cpp.Token // at index
	notes  []cpp.Note // that have not been passed
}

// newCursor marks the keywords among tokens, but for the plain words.
func newCursor(tokens []cpp.Token, notes []cpp.Note, plain ...string) cursor {
	for i := range tokens {
		switch t := &tokens[i]; {
		case t.Kind == cpp.Identifier && len(t.Text) > 1:
			if word, ok := keywords[t.Text]; ok && slices.Contains(plain, t.Text) {
				t.Text += "'" // the parser knows keywords by their text
			} else if ok {
				t.Kind, t.Text = cpp.Keyword, word
			}
		case t.Kind == cpp.Punctuator && len(t.Text) == 2 && digraphs[t.Text] != "":
			t.Text = digraphs[t.Text]
		}
	}
	return cursor{tokens: tokens, token: &tokens[0], notes: notes}
}

func (c *cursor) is(text string) bool { return c.token.Text == text }

// ahead returns the nth token after the one in hand.
func (c *cursor) ahead(n int) *cpp.Token { return &c.tokens[min(c.index+n, len(c.tokens)-1)] }

func (c *cursor) previous() *cpp.Token { return &c.tokens[max(c.index-1, 0)] }

// pollEvery is how many tokens lie between looks at the context.
const pollEvery = 1 << 12

// take returns the token in hand and moves on.
func (p *parser) take() *cpp.Token {
	t := p.token
	if len(p.notes) > 0 && p.notes[0].Before <= p.index {
		p.passNotes()
	}
	if t.Kind != cpp.EOF {
		p.index++
		p.token = &p.tokens[p.index]
	}
	if p.index%pollEvery == 0 && p.ctx.Err() != nil {
		p.faults = nil
		p.stop(p.ctx.Err())
	}
	return t
}

func (p *parser) accept(text string) bool {
	found := p.is(text)
	if found {
		p.take()
	}
	return found
}

func (p *parser) expect(text string) *cpp.Token {
	if !p.is(text) {
		p.unexpected("'" + text + "'")
	}
	return p.take()
}

func (p *parser) identifier() *cpp.Token {
	if p.token.Kind != cpp.Identifier {
		p.unexpected("a name")
	}
	return p.take()
}

// unexpected gives up at the token in hand.
func (p *parser) unexpected(wanted string) {
	t, before := p.token, p.previous()
	fault := t.Fault("unexpected " + t.Describe() + ", expected " + wanted)
	switch {
	case t.Kind == cpp.Other && strings.ContainsAny(t.Text, `"'`):
		fault.Message = "unterminated string or character constant"
	case t.Kind == cpp.Identifier && before.Kind == cpp.Identifier && !p.isTypeName(before):
		fault.Message += "; if " + before.Text + " is a type, its declaration is missing"
	}
	fault.Syntax = true
	panic(fault)
}

// skipParentheses passes a pair of them.
func (p *parser) skipParentheses() {
	p.expect("(")
	for depth := 1; depth > 0; p.take() {
		switch {
		case p.token.Kind == cpp.EOF:
			p.unexpected("')'")
		case p.is("("):
			depth++
		case p.is(")"):
			depth--
		}
	}
}

// skipFrom moves past the end of the declaration or statement that starts at an index, and has a fault at the token in hand.
func (c *cursor) skipFrom(start int) {
	i := start
	for depth, ended := 0, false; !ended && c.tokens[i].Kind != cpp.EOF; i++ {
		text := c.tokens[i].Text
		if text == "}" && depth == 0 && i > start {
			break
		}
		depth += map[string]int{"{": 1, "}": -1}[text]
		ended = i >= c.index && depth <= 0 && (text == ";" || text == "}")
	}
	c.index, c.token, c.notes = i, &c.tokens[i], nil
}
