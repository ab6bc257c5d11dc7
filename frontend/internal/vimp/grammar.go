// Package vimp reads VIMP and lowers it to the control-flow graph.
package vimp

import (
	"errors"
	"fmt"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"bicorn/internal/source"
)

// A File is a whole program.
type File struct {
	Globals []Name  `parser:"('global' @@ (',' @@)* ';')?"`
	Procs   []*Proc `parser:"@@*"`
	End     Here    `parser:"@@"`
}

// A Proc is a procedure.
type Proc struct {
	Name   Name   `parser:"'fun' @@"`
	Params []Name `parser:"'(' (@@ (',' @@)*)? ')'"`
	Body   Block  `parser:"@@"`
}

// A Block is statements between braces.
type Block struct {
	Pos   lexer.Position
	Stmts []*Stmt `parser:"'{' @@*"`
	End   Here    `parser:"@@ '}'"`
}

// A Stmt is a statement: exactly one of its forms is set.
type Stmt struct {
	Pos    lexer.Position
	Action *Action  `parser:"  @@ ';'"`
	If     *Guarded `parser:"| 'if' @@"`
	Else   []*Else  `parser:"  ('else' @@)*"`
	While  *Guarded `parser:"| 'while' @@"`
	Return bool     `parser:"| @'return'"`
	Value  *Operand `parser:"  @@? ';'"`
	Skip   bool     `parser:"| @'skip' ';'"`
}

// A Guarded is the condition and body of an if or a while.
type Guarded struct {
	Cond Operand `parser:"'(' @@ ')'"`
	Body Block   `parser:"@@"`
}

// An Else continues an if. The chain is flat, so that a long one is not deep.
type Else struct {
	Pos  lexer.Position
	If   *Guarded `parser:"  'if' @@"`
	Body *Block   `parser:"| @@"`
}

// A Name is an identifier.
type Name struct {
	Pos  lexer.Position
	Text string `parser:"@Ident"`
}

// Here is the position of the next token.
type Here struct{ Pos lexer.Position }

// Parse consumes nothing.
func (h *Here) Parse(lex *lexer.PeekingLexer) error {
	h.Pos = lex.Peek().Pos
	return nil
}

func at(p lexer.Position) source.Pos { return source.Pos{Line: p.Line, Column: p.Column} }

// Parse returns the syntax tree of f. A *source.Error has any further syntax errors behind it.
func Parse(f *source.File) (*File, error) {
	// With an LL(1) grammar and no lookahead, an error blames the first token that cannot follow.
	parser, err := participle.Build[File](participle.Lexer(tokens{}), participle.UseLookahead(0))
	if err != nil {
		return nil, err
	}
	scanner := newScanner(f)
	lex, err := lexer.Upgrade(scanner)
	if err != nil {
		return nil, inOrder(scanner.strays, []*source.Error{reword(f, err)})
	}
	start := lex.MakeCheckpoint()
	tree, err := parser.ParseFromLexer(lex)
	var faults []*source.Error
	if err != nil {
		lex.LoadCheckpoint(start)
		if faults, err = faultsFrom(reword(f, err), f, parser, lex); err != nil {
			return nil, err
		}
	}
	if err := inOrder(scanner.strays, faults); err != nil {
		return nil, err
	}
	return tree, nil
}

// reword turns an error of the parser into one that names no part of the grammar.
func reword(f *source.File, err error) *source.Error {
	if own, ok := errors.AsType[*source.Error](err); ok {
		own.File = f.Name
		return own
	}
	if e, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		return reword(f, syntaxError(&e.Unexpected, mismatch(&e.Unexpected, expectation(e.Message()))))
	}
	pos := source.Pos{Line: 1, Column: 1}
	if e, ok := errors.AsType[participle.Error](err); ok {
		pos = at(e.Position())
	}
	// The only other failure of this grammar is the parser's bound on repetitions.
	return reword(f, f.Rejectf(pos, "this list is longer than the limit of %d items", participle.MaxIterations))
}

func expectation(message string) string {
	_, expected, _ := strings.Cut(message, " (expected ")
	first, _, _ := strings.Cut(strings.TrimSuffix(expected, ")"), " ")
	switch first {
	case "":
		return "'fun'"
	case `"}"`:
		return "a statement or '}'"
	case "Name":
		return "a name"
	case "Block":
		return "'{'"
	case "Else":
		return "'{' or 'if'"
	case "Guarded":
		return "'('"
	case "Operand":
		return "an expression"
	}
	return strings.ReplaceAll(first, `"`, "'")
}

func mismatch(found *lexer.Token, expected string) string {
	if found.EOF() {
		return "expected " + expected + ", found the end of the file"
	}
	return fmt.Sprintf("expected %s, found '%.40s'", expected, found.Value)
}
