package vimp

import (
	"errors"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"bicorn/internal/source"
)

// A recovery reads on after a syntax error, by procedures and statements, only to find further ones.
type recovery struct {
	file   *source.File
	lex    *lexer.PeekingLexer
	procs  *participle.Parser[Proc]
	stmts  *participle.Parser[Stmt]
	faults []*source.Error
	open   int // the braces that the procedure in hand has not closed
}

// faultsFrom returns the fault at which a parser has stopped, and those that follow it in the tokens of lex.
func faultsFrom(first *source.Error, f *source.File, parser *participle.Parser[File], lex *lexer.PeekingLexer) ([]*source.Error, error) {
	procs, noProcs := participle.ParserForProduction[Proc](parser)
	stmts, noStmts := participle.ParserForProduction[Stmt](parser)
	if err := errors.Join(noProcs, noStmts); err != nil {
		return nil, err
	}
	r := &recovery{file: f, lex: lex, procs: procs, stmts: stmts}
	r.pass(first)
	for !lex.Peek().EOF() && len(r.faults) < source.MaxFaults && r.faults[len(r.faults)-1].Syntax {
		r.piece()
	}
	if end := lex.Peek(); end.EOF() && r.open > 0 && r.faults[len(r.faults)-1].Pos != at(end.Pos) {
		r.faults = append(r.faults, reword(f, syntaxError(end, mismatch(end, "'}'"))))
	}
	return r.faults, nil
}

// piece reads a procedure, a statement, or a token that belongs to one whose start had a fault.
func (r *recovery) piece() {
	var err error
	start := r.lex.MakeCheckpoint()
	switch r.lex.Peek().Value {
	case "{", "}", "else":
		r.skip()
	case "fun":
		r.open = 0
		_, err = r.procs.ParseFromLexer(r.lex, participle.AllowTrailing(true))
	default:
		_, err = r.stmts.ParseFromLexer(r.lex, participle.AllowTrailing(true))
	}
	if err == nil {
		return
	}
	fault := reword(r.file, err)
	if r.lex.LoadCheckpoint(start); r.lex.Peek().Value == "fun" {
		r.skip()
	} else if next := r.lex.Peek(); fault.Pos == at(next.Pos) {
		fault.Message = mismatch(next, "a statement or '}'")
	}
	r.pass(fault)
}

// pass records a fault, and moves to where a statement or a procedure is likely to start after it.
func (r *recovery) pass(fault *source.Error) {
	if n := len(r.faults); n == 0 || r.faults[n-1].Pos != fault.Pos {
		r.faults = append(r.faults, fault)
	}
	line := fault.Pos.Line
	for !r.lex.Peek().EOF() && at(r.lex.Peek().Pos).Compare(fault.Pos) < 0 {
		line = r.skip().Pos.Line
	}
	if line < fault.Pos.Line && strings.HasPrefix(fault.Message, "expected ';'") {
		return
	}
	for !r.lex.Peek().EOF() && r.lex.Peek().Value != "fun" {
		if text := r.skip().Value; text == ";" || text == "{" || text == "}" {
			return
		}
	}
}

func (r *recovery) skip() *lexer.Token {
	t := r.lex.Next()
	r.open += map[string]int{"{": 1, "}": -1}[t.Value]
	return t
}

// inOrder returns the faults of the scanner and the parser as one error. A stray character explains all else on its line.
func inOrder(strays, faults []*source.Error) error {
	faults = slices.DeleteFunc(faults, func(fault *source.Error) bool {
		return slices.ContainsFunc(strays, func(stray *source.Error) bool { return stray.Pos.Line == fault.Pos.Line })
	})
	faults = append(faults, strays...)
	slices.SortFunc(faults, func(a, b *source.Error) int { return a.Pos.Compare(b.Pos) })
	return source.Chain(faults[:min(len(faults), source.MaxFaults)])
}
