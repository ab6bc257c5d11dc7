package smtlib

import (
	"errors"
	"slices"
	"strconv"

	"bicorn/internal/source"
	"bicorn/logic/term"
)

func positionalName(i int) string { return "x" + strconv.Itoa(i) }

// Positional returns a term over vars as text in which they are called x0, x1 and so on.
func Positional(vars []*term.Term, t *term.Term) string {
	return Term(t, func(x *term.Term) string { return positionalName(slices.Index(vars, x)) })
}

// ReadPositional returns the formula that Positional has written. It must mention none of vars that is nil.
func ReadPositional(vars []*term.Term, text string) (*term.Term, error) {
	f := &source.File{Text: text}
	reader := NewReader(f)
	for i, x := range vars {
		if x != nil {
			reader.functions[positionalName(i)] = Constant(x)
		}
	}
	expressions, err := Parse(f)
	if err != nil || len(expressions) != 1 {
		return nil, errors.Join(errors.New("expected one formula"), err)
	}
	return reader.TermOf(term.Bool, expressions[0])
}
