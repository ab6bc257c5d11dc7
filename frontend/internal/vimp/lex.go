package vimp

import (
	"io"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"bicorn/internal/source"
)

const (
	identToken lexer.TokenType = iota
	keywordToken
	numberToken
	symbolToken
)

// maxDigits bounds a literal, because converting one takes more than linear time.
const maxDigits = 100_000

// tokens is the lexer definition that the grammar is built with.
type tokens struct{}

func (tokens) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": lexer.EOF, "Ident": identToken}
}

func (tokens) Lex(name string, r io.Reader) (lexer.Lexer, error) {
	f, err := source.Read(name, r)
	if err != nil {
		return nil, err
	}
	return newScanner(f), nil
}

// A scanner splits text into tokens. It also limits nesting, before a parser can recurse on it.
type scanner struct {
	file     *source.File
	rest     string
	pos      source.Pos
	open     int             // parentheses and braces
	prefixes int             // the length of the current row of ! and -
	strays   []*source.Error // the first character on each line that starts no token
}

func newScanner(f *source.File) *scanner {
	return &scanner{file: f, rest: f.Text, pos: source.Pos{Line: 1, Column: 1}}
}

func (s *scanner) Next() (lexer.Token, error) {
	if err := s.skipBlanks(); err != nil {
		return lexer.Token{}, err
	}
	token := lexer.Token{Type: lexer.EOF, Pos: lexer.Position{Line: s.pos.Line, Column: s.pos.Column}}
	if s.rest == "" {
		return token, nil
	}
	kind, n := classify(s.rest)
	token.Type, token.Value = kind, s.rest[:n]
	if err := s.admit(token); err != nil {
		return token, err
	}
	s.rest = s.rest[n:]
	s.pos.Column += n
	return token, nil
}

// classify returns the type and length of the token that starts text. The length is 0 if none does.
func classify(text string) (lexer.TokenType, int) {
	n := 0
	for n < len(text) && (isDigit(text[n]) || isLetter(text[n]) && !isDigit(text[0])) {
		n++
	}
	switch text[:n] {
	case "":
	case "global", "fun", "if", "else", "while", "return", "skip", "true", "false":
		return keywordToken, n
	default:
		if isDigit(text[0]) {
			return numberToken, n
		}
		return identToken, n
	}
	switch text[:min(2, len(text))] {
	case "==", "!=", "<=", ">=", "&&", "||":
		return symbolToken, 2
	}
	if strings.IndexByte("(){},;=<>+-*/%!", text[0]) >= 0 {
		return symbolToken, 1
	}
	return symbolToken, 0
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }

func (s *scanner) admit(token lexer.Token) error {
	row := s.prefixes
	s.prefixes = 0
	switch token.Value {
	case "(", "{":
		if s.open++; s.open > source.MaxNesting {
			return s.file.Rejectf(s.pos, "blocks and parentheses are nested deeper than the nesting limit of %d", source.MaxNesting)
		}
	case ")", "}":
		s.open = max(s.open-1, 0)
	case "!", "-":
		if s.prefixes = row + 1; s.prefixes > source.MaxNesting {
			return s.file.Rejectf(s.pos, "unary operators are nested deeper than the nesting limit of %d", source.MaxNesting)
		}
	}
	if token.Type == numberToken && len(token.Value) > maxDigits {
		return s.file.Rejectf(s.pos, "this literal is longer than the limit of %d digits", maxDigits)
	}
	return nil
}

// noteStray records that no token starts here. It fails if there are enough such faults.
func (s *scanner) noteStray() error {
	switch n := len(s.strays); {
	case n == source.MaxFaults:
		return s.strayCharacter()
	case n == 0 || s.strays[n-1].Pos.Line < s.pos.Line:
		s.strays = append(s.strays, reword(s.file, s.strayCharacter()))
	}
	return nil
}

func (s *scanner) strayCharacter() error {
	switch r, size := utf8.DecodeRuneInString(s.rest); {
	case r == 0:
		return s.file.Syntaxf(s.pos, "unexpected NUL byte: save the file as UTF-8, or as UTF-16 with a byte-order mark")
	case r == utf8.RuneError && size == 1:
		return s.file.Syntaxf(s.pos, "unexpected byte 0x%02X: outside comments the file must be UTF-8", s.rest[0])
	case r >= utf8.RuneSelf:
		return s.file.Syntaxf(s.pos, "unexpected character %q (%U): outside comments VIMP is ASCII", r, r)
	default:
		return s.file.Syntaxf(s.pos, "unexpected character %q", r)
	}
}

// skipBlanks passes white space, comments and stray characters.
func (s *scanner) skipBlanks() error {
	for s.rest != "" {
		n := 1
		switch c := s.rest[0]; {
		case c == ' ' || '\t' <= c && c <= '\r':
		case strings.HasPrefix(s.rest, "//"):
			if n = strings.IndexByte(s.rest, '\n'); n < 0 {
				n = len(s.rest)
			}
		case strings.HasPrefix(s.rest, "/*"):
			if n = strings.Index(s.rest[2:], "*/") + len("/**/"); n < len("/**/") {
				return s.file.Syntaxf(s.pos, "this comment is never closed")
			}
		default:
			if _, length := classify(s.rest); length > 0 {
				return nil
			}
			if err := s.noteStray(); err != nil {
				return err
			}
			_, n = utf8.DecodeRuneInString(s.rest)
		}
		s.pos, s.rest = s.pos.After(s.rest[:n]), s.rest[n:]
	}
	return nil
}
