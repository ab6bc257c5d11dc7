// Package smtlib reads and writes the text of SMT-LIB 2.6.
package smtlib

import (
	"strings"

	"bicorn/internal/source"
)

// MaxNesting bounds open parentheses. Solvers print one let per step of a proof, so it is generous.
const MaxNesting = 200_000

// A Sexp is a list, or a token if List is nil.
type Sexp struct {
	Pos    source.Pos
	Text   string // a token; without the bars of a quoted symbol, but with the quotes of a string
	Quoted bool   // the token stood between bars
	List   []*Sexp
}

// IsList reports whether e is a list, empty or not.
func (e *Sexp) IsList() bool { return e.List != nil }

// Is reports whether e is the given token, unquoted.
func (e *Sexp) Is(text string) bool { return e.List == nil && !e.Quoted && e.Text == text }

// Head returns the token that starts the list e, or "".
func (e *Sexp) Head() string {
	if len(e.List) == 0 {
		return ""
	}
	return e.List[0].Text
}

// Parse reads the S-expressions of f, as far as an (exit) among them.
func Parse(f *source.File) ([]*Sexp, error) {
	stack := []*Sexp{{}}
	pos := source.Pos{Line: 1, Column: 1}
	for rest := f.Text; rest != ""; {
		top, n := stack[len(stack)-1], 1
		switch c := rest[0]; c {
		case ' ', '\t', '\n', '\f':
		case '\r':
			pos, rest = pos.After("\n"), strings.TrimPrefix(rest[1:], "\n")
			continue
		case ';':
			n = lengthBefore(rest, "\r\n")
		case '(':
			if len(stack) > MaxNesting {
				return nil, f.Rejectf(pos, "parentheses are nested deeper than the limit of %d", MaxNesting)
			}
			list := &Sexp{Pos: pos, List: []*Sexp{}}
			top.List, stack = append(top.List, list), append(stack, list)
		case ')':
			if len(stack) == 1 {
				return nil, f.Syntaxf(pos, "this ')' closes nothing")
			}
			if stack = stack[:len(stack)-1]; len(stack) == 1 && len(top.List) == 1 && top.List[0].Is("exit") {
				return stack[0].List[:len(stack[0].List)-1], nil
			}
		case '|', '"':
			if n = quotedLength(rest); n < 0 {
				return nil, f.Syntaxf(pos, "this %c is never closed", c)
			}
			token := &Sexp{Pos: pos, Text: rest[:n]}
			if c == '|' {
				token.Text, token.Quoted = rest[1:n-1], true
			}
			top.List = append(top.List, token)
		default:
			n = lengthBefore(rest, " \t\r\n\f;()|\"")
			top.List = append(top.List, &Sexp{Pos: pos, Text: rest[:n]})
		}
		pos, rest = pos.After(rest[:n]), rest[n:]
	}
	if len(stack) > 1 {
		return nil, f.Syntaxf(stack[1].Pos, "this '(' is never closed")
	}
	return stack[0].List, nil
}

func lengthBefore(s, stops string) int {
	if i := strings.IndexAny(s, stops); i >= 0 {
		return i
	}
	return len(s)
}

// quotedLength returns the length of the string or quoted symbol that starts s, or -1.
// In a string, two quotes stand for one.
func quotedLength(s string) int {
	for n := 1; ; n++ {
		i := strings.IndexByte(s[n:], s[0])
		if i < 0 {
			return -1
		}
		if n += i + 1; s[0] == '|' || !strings.HasPrefix(s[n:], `"`) {
			return n
		}
	}
}
