package cpp

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A lexer cuts one text into tokens: phases 2 and 3 of C11 5.1.1.2. As in gcc's default dialect there are no trigraphs.
type lexer struct {
	in      *Inclusion
	text    string // with its lines spliced
	splices []int  // the offsets at which a line end was removed, from counted on
	offset  int

	counted int   // the offset up to which lines and columns are counted
	place   place // of counted

	ahead       Token
	hasAhead    bool
	annotations []Token // the ACSL comments before the last token that was cut
}

func newLexer(in *Inclusion, text string) *lexer {
	l := &lexer{in: in, place: place{1, 1}}
	var spliced strings.Builder
	kept := 0
	for i := 0; ; {
		n := strings.IndexByte(text[i:], '\\')
		if n < 0 {
			break
		}
		i += n + 1
		// Compilers splice the lines even if blanks follow the backslash.
		if rest := strings.TrimLeft(text[i:], " \t\f\v"); strings.HasPrefix(rest, "\n") {
			spliced.WriteString(text[kept : i-1])
			l.splices = append(l.splices, spliced.Len())
			i = len(text) - len(rest) + 1
			kept = i
		}
	}
	if l.text = text; kept > 0 {
		l.text = spliced.String() + text[kept:]
	}
	return l
}

// advance returns the place just past the text before offset.
func (l *lexer) advance(offset int) place {
	for ; l.counted < offset; l.counted++ {
		l.passSplices()
		if c := l.text[l.counted]; c == '\n' {
			l.place = place{l.place.line + 1, 1}
		} else if utf8.RuneStart(c) {
			l.place.column++
		}
	}
	return l.place
}

func (l *lexer) passSplices() {
	for len(l.splices) > 0 && l.splices[0] <= l.counted {
		l.place, l.splices = place{l.place.line + 1, 1}, l.splices[1:]
	}
}

// cut returns the next n bytes as a token.
func (l *lexer) cut(kind Kind, n int) Token {
	l.advance(l.offset)
	l.passSplices()
	t := Token{Kind: kind, Text: l.text[l.offset : l.offset+n], In: l.in, start: l.place}
	l.offset += n
	t.end = l.advance(l.offset)
	return t
}

func (l *lexer) peek() *Token {
	if !l.hasAhead {
		spaced, startsLine := l.skipSpace()
		l.ahead, l.hasAhead = l.cut(scan(l.text[l.offset:])), true
		l.ahead.Spaced, l.ahead.startsLine = spaced, startsLine || l.ahead.Kind == EOF
	}
	return &l.ahead
}

func (l *lexer) take() Token {
	t := *l.peek()
	l.hasAhead = false
	return t
}

// line returns the tokens that are left on the line.
func (l *lexer) line() (tokens []Token) {
	for !l.peek().startsLine {
		tokens = append(tokens, l.take())
	}
	return tokens
}

// headerName takes a <name>, within which quotes and comments mean nothing, if one comes next.
func (l *lexer) headerName() (string, bool) {
	line, _, _ := strings.Cut(l.text[l.offset:], "\n")
	rest, opens := strings.CutPrefix(strings.TrimLeft(line, " \t"), "<")
	name, after, closes := strings.Cut(rest, ">")
	if opens && closes {
		l.offset += len(line) - len(after)
	}
	return name, opens && closes
}

func (l *lexer) skipSpace() (spaced, startsLine bool) {
	for startsLine = l.offset == 0; l.offset < len(l.text); spaced = true {
		switch rest := l.text[l.offset:]; rest[0] {
		case '\n':
			startsLine = true
			l.offset++
		case ' ', '\t', '\f', '\v', 0:
			l.offset++
		case '/':
			n := l.comment(rest)
			if n == 0 {
				return spaced, startsLine
			}
			if strings.HasPrefix(rest[2:], "@") {
				l.annotations = append(l.annotations, l.cut(Other, n))
			} else {
				l.offset += n
			}
		default:
			return spaced, startsLine
		}
	}
	return spaced, startsLine
}

// comment returns the length of the comment with which rest starts, or 0.
func (l *lexer) comment(rest string) int {
	switch {
	case strings.HasPrefix(rest, "//"):
		line, _, _ := strings.Cut(rest, "\n")
		return len(line)
	case !strings.HasPrefix(rest, "/*"):
		return 0
	}
	n := strings.Index(rest[2:], "*/")
	if n < 0 {
		opening := l.cut(Other, 2)
		malformed(&opening, "unterminated comment")
	}
	return n + len("/**/")
}

// scan returns the kind and the length of the token with which s starts.
func scan(s string) (Kind, int) {
	switch {
	case s == "":
		return EOF, 0
	case isDigit(s[0]) || s[0] == '.' && len(s) > 1 && isDigit(s[1]):
		return Number, scanNumber(s)
	case s[0] == '"' || s[0] == '\'':
		return scanQuoted(s, 0)
	}
	if n := scanWord(s); n > 0 {
		word := s[:n]
		if n < len(s) && (s[n] == '"' || s[n] == '\'') && (word == "L" || word == "u" || word == "U" || word == "u8" && s[n] == '"') {
			return scanQuoted(s, n)
		}
		return Identifier, n
	}
	if n := scanPunctuator(s); n > 0 {
		return Punctuator, n
	}
	_, n := utf8.DecodeRuneInString(s)
	return Other, n
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func scanWord(s string) (n int) {
	for n < len(s) {
		if c := s[n]; 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || isDigit(c) || c == '$' {
			n++
		} else if c < utf8.RuneSelf {
			break
		} else if r, size := utf8.DecodeRuneInString(s[n:]); unicode.In(r, unicode.L, unicode.M, unicode.N) {
			n += size
		} else {
			break
		}
	}
	return n
}

func scanNumber(s string) (n int) {
	for {
		n += scanWord(s[n:])
		if n == len(s) || s[n] != '.' && (s[n] != '+' && s[n] != '-' || s[n-1]|0x20 != 'e' && s[n-1]|0x20 != 'p') {
			return n
		}
		n++
	}
}

func scanQuoted(s string, opening int) (Kind, int) {
	n := opening + 1
	for ; n < len(s) && s[n] != '\n'; n++ {
		switch {
		case s[n] == '\\' && n+1 < len(s):
			n++
		case s[n] != s[opening]:
		case s[n] == '"':
			return String, n + 1
		default:
			return Character, n + 1
		}
	}
	return Other, n
}

func scanPunctuator(s string) int {
	if strings.IndexByte("()[]{},;?~", s[0]) >= 0 {
		return 1
	}
	for n := min(len(s), len("%:%:")); n > 0; n-- {
		switch s[:n] {
		case "%:%:", "...", "<<=", ">>=", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
			"*=", "/=", "%=", "+=", "-=", "&=", "^=", "|=", "##", "<:", ":>", "<%", "%>", "%:",
			".", "&", "*", "+", "-", "!", "/", "%", "<", ">", "^", "|", ":", "=", "#":
			return n
		}
	}
	return 0
}
