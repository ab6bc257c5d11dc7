package cpp

import "bicorn/internal/source"

// A Kind is a class of tokens.
type Kind uint8

// The kinds of token.
const (
	EOF Kind = iota
	Identifier
	Number // anything that starts like a number: C11 6.4.8
	Character
	String
	Punctuator
	Other   // a stray character, or an unclosed quote with the rest of its line
	Keyword // an identifier that the parser has recognised; the preprocessor knows none

	placemarker // stands for an empty argument, and never leaves the package
)

// A Token is a preprocessing token. One that a macro made lies where that macro is used.
type Token struct {
	Text       string
	In         *Inclusion
	start, end place
	Kind       Kind
	Spaced     bool // white space precedes it
	startsLine bool
	painted    bool // it named a macro within that macro's expansion, and is never expanded
}

// A place is a source.Pos in half the space.
type place struct{ line, column int32 }

func (p place) pos() source.Pos { return source.Pos{Line: int(p.line), Column: int(p.column)} }

// An Inclusion is one reading of a file.
type Inclusion struct {
	Name    string
	BuiltIn bool       // the text is ours and not the user's
	Library bool       // it is ours, or a part of the system's C library
	Via     source.Pos // of the #include in the main file that led here; zero for the main file

	text    *source.File
	unit    *source.Elsewhere           // nil in the program's own file
	origins map[place]*source.Elsewhere // so that equal positions in a header compare equal
}

// Pos returns the position that stands for t in the main file.
func (t *Token) Pos() source.Pos {
	in, pos := t.In, t.start.pos()
	if pos.Elsewhere = in.unit; in.Via.Line == 0 {
		return pos
	}
	at := source.Pos{Line: in.Via.Line, Column: in.Via.Column, Elsewhere: in.unit}
	if in.text == nil || in.BuiltIn {
		return at
	}
	if in.origins == nil {
		in.origins = map[place]*source.Elsewhere{}
	}
	if in.origins[t.start] == nil {
		in.origins[t.start] = &source.Elsewhere{Unit: at.UnitOr(""), Header: source.Origin{File: in.Name, Line: pos.Line, Column: pos.Column}, Written: in.text}
	}
	at.Elsewhere = in.origins[t.start]
	return at
}

// Span returns where t is written.
func (t *Token) Span() source.Span {
	return source.Span{File: t.In.Name, Start: t.start.pos(), End: t.end.pos()}
}

// Through returns the span from t to last, or that of t if last is in another file.
func (t *Token) Through(last *Token) source.Span {
	span := t.Span()
	if last.In == t.In && last.end.pos().Compare(span.End) > 0 {
		span.End = last.end.pos()
	}
	return span
}

// Fault returns an error at t.
func (t *Token) Fault(message string) *source.Error {
	return &source.Error{File: t.In.Name, Pos: t.start.pos(), End: t.end.pos(), Message: message}
}

// Describe names t for a message.
func (t *Token) Describe() string {
	const most = 40
	switch text := []rune(t.Text); {
	case t.Kind == EOF:
		return "end of input"
	case len(text) > most:
		return "'" + string(text[:most]) + "...'"
	default:
		return "'" + string(text) + "'"
	}
}

func (t *Token) isHash() bool { return t.Text == "#" || t.Text == "%:" }

func (t *Token) isPaste() bool { return t.Text == "##" || t.Text == "%:%:" }

// as returns a token in the place of t.
func (t *Token) as(kind Kind, text string) Token {
	return Token{Kind: kind, Text: text, In: t.In, start: t.start, end: t.end, Spaced: t.Spaced}
}
