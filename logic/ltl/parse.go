package ltl

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"bicorn/internal/source"
	"bicorn/logic/term"
)

// maxTokens bounds the length of a formula, and with it the nesting.
const maxTokens = 1000

// A token is an atom, a word, an operator, or any other one character. G and F may be written together, as in GF.
var (
	token    = regexp.MustCompile(`^(?s:"[^"]*"|[\pL_][\pL\pN_]*|&&|\|\||->|.)`)
	prefixes = regexp.MustCompile(`^[GFX]+$`)
)

// levels has the infix operators, from those that bind least. All group to the right.
var levels = [][]Op{{Implies}, {Or}, {And}, {Until, Release}}

type parser struct {
	spec   *Spec
	text   string
	token  string // "" at the end
	at     int    // where it starts
	end    int    // of the token before it
	tokens int
	err    error
}

// Parse reads a formula that starts at a position of a file. It refuses one whose automaton would be too large.
func Parse(file string, start source.Pos, text string) (*Spec, error) {
	p := &parser{spec: &Spec{Span: source.Span{File: file, Start: start}}, text: text}
	p.next()
	first := p.pos()
	if p.spec.Formula = p.infix(0); p.token != "" {
		p.expected("U, R, &&, || or ->")
	}
	if p.err != nil {
		return nil, p.err
	}
	p.spec.Span = source.Span{File: file, Start: first, End: start.After(text[:p.end])}
	if _, err := Refuter(p.spec.Formula); err != nil {
		return nil, &source.Error{File: file, Pos: first, Message: err.Error()}
	}
	return p.spec, nil
}

func (p *parser) pos() source.Pos { return p.spec.Span.Start.After(p.text[:p.at]) }

// fail keeps the first fault, and ends the text.
func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = &source.Error{File: p.spec.Span.File, Pos: p.pos(), Syntax: true, Message: fmt.Sprintf(format, args...)}
	}
	p.token, p.at = "", len(p.text)
}

func (p *parser) expected(what string) {
	if p.token == "" {
		p.fail("expected %s, and the formula ends", what)
	} else {
		p.fail("expected %s, not %.40q", what, p.token)
	}
}

func (p *parser) next() {
	p.end = p.at + len(p.token)
	rest := strings.TrimLeftFunc(p.text[p.end:], unicode.IsSpace)
	if p.at, p.token = len(p.text)-len(rest), token.FindString(rest); prefixes.MatchString(p.token) {
		p.token = p.token[:1]
	}
	switch p.tokens++; {
	case p.tokens > maxTokens:
		p.fail("the formula is longer than the limit of %d atoms, operators and parentheses", maxTokens)
	case p.token == "X":
		p.fail("there is no operator X, since a step is no notion of the source; say what must happen with F or U")
	case p.token == `"`:
		p.fail("this atom has no closing double quote")
	}
}

// written gives f the text from start to the last token that was taken.
func (p *parser) written(start int, f *Formula) *Formula {
	f.Text = strings.Join(strings.Fields(p.text[start:max(start, p.end)]), " ")
	return f
}

func (p *parser) infix(level int) *Formula {
	if level == len(levels) {
		return p.operand()
	}
	start := p.at
	x := p.infix(level + 1)
	op := Op(p.token)
	if !slices.Contains(levels[level], op) {
		return x
	}
	p.next()
	return p.written(start, &Formula{Op: op, X: x, Y: p.infix(level)})
}

func (p *parser) operand() *Formula {
	start, f := p.at, &Formula{}
	switch word := p.token; {
	case slices.Contains([]Op{Not, Always, Eventually}, Op(word)):
		p.next()
		return p.written(start, &Formula{Op: Op(word), Y: p.operand()})
	case word == "(":
		p.next()
		if f = p.infix(0); p.token != ")" {
			p.expected("an operator or a closing parenthesis")
		}
		p.next()
		return f
	case word == "true" || word == "false":
		f.Cond = term.Truth(word == "true")
	case strings.HasPrefix(word, `"`):
		f.Cond = p.atom(word[1 : len(word)-1])
	default:
		p.expected("an atom in double quotes, G, F, ! or a parenthesis")
	}
	p.next()
	return p.written(start, f)
}

func (p *parser) atom(text string) *term.Term {
	atoms := &p.spec.Atoms
	if strings.TrimSpace(text) == "" {
		p.fail("this atom is empty")
	}
	if i := slices.IndexFunc(*atoms, func(a Atom) bool { return a.Text == text }); i >= 0 {
		return (*atoms)[i].Var
	}
	v := term.NewIndexedVar(text, term.Bool, len(*atoms))
	*atoms = append(*atoms, Atom{Text: text, Pos: p.pos().After(`"`), Var: v})
	return v
}
