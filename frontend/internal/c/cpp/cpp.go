// Package cpp is the C preprocessor: C11 6.10, with the extensions of gcc's default dialect.
//
// It turns
//
//	#define twice(x) (2 * x)
//	int n = twice(3);
//
// into the tokens int n = ( 2 * 3 ) ; of which each knows its file, start and end. Pragmas and
// ACSL comments are set aside as notes, so that they never change how the tokens parse.
// A #line changes __LINE__ and __FILE__, and no position. Trigraphs and #assert are not read.
package cpp

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"bicorn/internal/source"
)

// Options says where headers are and what the compiler knows.
type Options struct {
	FS          fs.FS    // holds the user's headers, under their paths less a leading slash; nil for the disk
	NoFiles     bool     // #include reaches only BuiltIn
	QuoteDirs   []string // searched first, and only for "FILE"
	IncludeDirs []string // searched before BuiltIn
	SystemDirs  []string // searched after it
	OwnLibrary  bool     // BuiltIn is a whole C library; see [ErrOtherLibrary]
	BuiltIn     fs.FS    // holds the standard headers; may be nil
	Compiler    Compiler

	Before, After []*source.File // are read around the file
	Linked        bool           // the file is not the program's own, so positions name it
	Forced        *source.File   // is read just before it, as text of the user's; may be nil
}

// ErrOtherLibrary says that the file needs a header of the system's C library, which does not go with the built-in one.
var ErrOtherLibrary = errors.New("the file needs the C library of the system")

// A Compiler answers what a program may ask of the one that compiles it.
type Compiler interface {
	Builtin(name string) bool
	// Attribute returns the value of __has_attribute, or for standard that of __has_c_attribute.
	Attribute(name string, standard bool) int
	// Omits reports whether the real compiler has a macro or a <header> of this name, and we do not.
	Omits(name string) bool
	// Interior reports whether a header is an inner part of a C library.
	Interior(name string) bool
	UnsignedChar() bool
}

// Output is a preprocessed file.
type Output struct {
	Tokens   []Token // the last is EOF
	Notes    []Note  // in order
	Warnings []source.Warning
	Files    []*source.File // the user's headers that were read, by name
}

// A Note is a pragma or an ACSL comment.
type Note struct {
	Before int     // the index of the token that follows it
	At     Token   // the word pragma, or the whole comment
	Tokens []Token // what it says; in a comment, macros are expanded
	Pragma bool
}

// The preprocessor handles this many tokens, rescans included, plus some for each byte of a file that it has not read before.
const (
	baseBudget    = 3_000_000
	budgetPerByte = 20
	pollEvery     = 1 << 14 // tokens between looks at the context
)

type preprocessor struct {
	Options
	Output
	ctx context.Context

	macros   map[string]*macro
	pushed   map[string][]*macro // by #pragma push_macro
	frames   []frame
	files    []*file // the innermost is last
	headers  map[string]*header
	path     []string // the folders that #include searches
	main     string
	lastRead Token // from a file

	collecting bool // the arguments of a macro
	depth      int  // of arguments that are being expanded
	spaced     bool // an empty expansion had white space before it
	counter    int
	warned     map[source.Warning]bool

	spent, budget, nextPoll int
}

// An interruption unwinds the preprocessor, as a *source.Error does.
type interruption struct{ err error }

// Preprocess returns the tokens of f. An error is that of ctx, or a *source.Error.
func Preprocess(ctx context.Context, f *source.File, o Options) (out *Output, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *source.Error:
			err = r
		case interruption:
			err = r.err
		default:
			panic(r)
		}
	}()
	p := &preprocessor{
		Options: o, ctx: ctx, main: f.Name, budget: baseBudget,
		macros: map[string]*macro{}, pushed: map[string][]*macro{}, headers: map[string]*header{}, warned: map[source.Warning]bool{},
	}
	spare := spareTokens.Get().(*[]Token)
	p.Tokens = (*spare)[:0]
	p.path = slices.Concat(o.QuoteDirs, o.IncludeDirs, []string{builtInDir}, o.SystemDirs)
	p.defineDynamic()
	var unit *source.Elsewhere
	if o.Linked {
		unit = &source.Elsewhere{Unit: f.Name, Written: f}
	}
	top := source.Pos{Line: 1, Column: 1}
	for _, before := range o.Before {
		p.run(before, &Inclusion{Name: before.Name, BuiltIn: true, Library: true, Via: top, unit: unit})
	}
	if o.Forced != nil {
		p.run(o.Forced, &Inclusion{Name: o.Forced.Name, Via: top, unit: unit})
	}
	end := p.run(f, &Inclusion{Name: f.Name, unit: unit})
	for _, after := range o.After {
		end = p.run(after, &Inclusion{Name: after.Name, Via: top, unit: unit})
	}
	*spare, p.Tokens = p.Tokens, slices.Concat(p.Tokens, []Token{end})
	spareTokens.Put(spare)
	for _, name := range slices.Sorted(maps.Keys(p.headers)) {
		if h := p.headers[name]; h != nil && !h.builtIn {
			p.Files = append(p.Files, h.File)
		}
	}
	return &p.Output, nil
}

// spareTokens keeps the lists in which tokens are gathered, so that each unit of a project leaves no garbage as its own grows.
var spareTokens = sync.Pool{New: func() any { return new([]Token) }}

// run puts out the tokens of f, and returns its end.
func (p *preprocessor) run(f *source.File, in *Inclusion) Token {
	p.budget += budgetPerByte * len(f.Text)
	p.files = []*file{{lexer: newLexer(in, f.EndingLinesAtCR().Text), header: &header{File: f}, presumedName: f.Name}}
	var use Token // the name of the outermost macro that is being expanded
	for {
		t := p.next()
		fromFile := len(p.frames) == 0
		if fromFile {
			use = t
		}
		switch {
		case t.Kind == EOF:
			return t
		case p.expand(&t):
			continue
		case t.Text == "_Pragma":
			p.pragmaOperator(&t)
			continue
		case !fromFile:
			t.In, t.start, t.end = use.In, use.start, p.lastRead.end
		}
		p.Tokens = append(p.Tokens, t)
	}
}

// spend accounts for the work of n tokens.
func (p *preprocessor) spend(n int, at *Token) {
	if p.spent += n; p.spent < p.nextPoll {
		return
	}
	p.nextPoll = p.spent + pollEvery
	if err := p.ctx.Err(); err != nil {
		panic(interruption{err})
	}
	if p.spent > p.budget {
		reject(at, "macros or #include lines expand beyond the limit")
	}
}

// annotate sets aside the ACSL comments that l has passed.
func (p *preprocessor) annotate(l *lexer) {
	for _, comment := range l.annotations {
		note := Note{Before: len(p.Tokens), At: comment}
		if !p.collecting {
			note.Tokens = p.annotation(&comment)
		}
		p.Notes = append(p.Notes, note)
	}
	l.annotations = nil
}

// annotation returns the tokens within an ACSL comment, or nil if they cannot be read: it is only a comment to a compiler.
func (p *preprocessor) annotation(comment *Token) (tokens []Token) {
	counter := p.counter
	defer func() {
		p.counter = counter
		if r := recover(); r != nil {
			if _, ok := r.(*source.Error); !ok || p.spent > p.budget {
				panic(r)
			}
			for len(p.frames) > 0 {
				p.pop()
			}
			p.collecting, p.depth = false, 0
		}
	}()
	text := comment.Text[len("/*@"):]
	if comment.Text[1] == '*' {
		text = text[:len(text)-len("*/")]
	}
	l := newLexer(comment.In, strings.ReplaceAll(text, "..", " . . ")) // C would take the range 0..n for one number
	l.place = place{comment.start.line, comment.start.column + int32(len("/*@"))}
	var words []Token
	for l.peek().Kind != EOF {
		// An @ is a blank in ACSL, and the keyword assert is not the macro.
		if t := l.take(); t.Text != "@" {
			t.painted = t.Text == "assert" || len(words) > 0 && words[len(words)-1].Text == `\`
			words = append(words, t)
		}
	}
	return p.expandLine(words, comment)
}

func (p *preprocessor) warn(at *Token, format string, args ...any) {
	w := source.Warning{Span: at.Span(), Message: fmt.Sprintf(format, args...)}
	if !at.In.Library && !p.warned[w] {
		p.warned[w], p.Warnings = true, append(p.Warnings, w)
	}
}

// reject ends the reading of input that is ill-formed or over a limit.
func reject(at *Token, format string, args ...any) { panic(at.Fault(fmt.Sprintf(format, args...))) }

// malformed is reject for a syntax error.
func malformed(at *Token, format string, args ...any) {
	err := at.Fault(fmt.Sprintf(format, args...))
	err.Syntax = true
	panic(err)
}

func checkNesting(depth int, at *Token) {
	if depth > source.MaxNesting {
		reject(at, "the nesting is deeper than the limit of %d", source.MaxNesting)
	}
}
