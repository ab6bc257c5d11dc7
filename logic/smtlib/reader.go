package smtlib

import (
	"fmt"
	"math"
	"strings"

	"bicorn/internal/source"
	"bicorn/logic/term"
)

// spareNodes is how much expanding definitions may add to the size of the text.
const spareNodes = 2_000_000

// A Function is a symbol that terms may apply, or mention if it has no parameters.
type Function struct {
	Params []term.Sort
	// Apply returns the term for well-sorted arguments at e.
	Apply func(e *Sexp, args []*term.Term) (*term.Term, error)

	number int // of the declarations before it
}

// Constant returns the function without parameters that stands for t.
func Constant(t *term.Term) Function {
	return Function{Apply: func(*Sexp, []*term.Term) (*term.Term, error) { return t, nil }}
}

// A Reader turns S-expressions into terms, and refuses by name the theories that those lack.
type Reader struct {
	File *source.File
	// Quantified, if set, is told each OpForall with the text that it comes from.
	Quantified func(e *Sexp, forall *term.Term)
	// Aliases gives symbols the meaning of closed terms, which are read at their first use.
	Aliases map[string]*Sexp

	*vocabulary
	functions  map[string]Function
	aliased    map[*Sexp]*term.Term
	locals     map[string][]*term.Term // the innermost binding of a name stands last
	sortParams map[string]term.Sort
	opened     []*term.Datatype // the instances whose fields are being read
	horizon    int              // the declarations that precede the text in hand
	binders    int              // the quantifiers and definitions around it
	budget     int
	depth      int
}

// NewReader returns a reader for expressions of f, with no symbol declared.
func NewReader(f *source.File) *Reader { return newReader(f, newVocabulary()) }

func newReader(f *source.File, v *vocabulary) *Reader {
	return &Reader{
		File:       f,
		vocabulary: v,
		functions:  map[string]Function{},
		aliased:    map[*Sexp]*term.Term{},
		locals:     map[string][]*term.Term{},
		horizon:    math.MaxInt,
		budget:     len(f.Text) + spareNodes,
	}
}

// Symbol returns the text of e, which must be a symbol.
func (r *Reader) Symbol(e *Sexp) (string, error) {
	if e.IsList() || !e.Quoted && strings.ContainsAny(e.Text[:1], `0123456789#":`) {
		return "", r.File.Syntaxf(e.Pos, "expected a symbol")
	}
	if strings.HasPrefix(e.Text, "-") && isNumeral(e.Text) {
		return "", r.File.Rejectf(e.Pos, "%.40q cannot be a name: Z3 reads it as a number", e.Text)
	}
	return e.Text, nil
}

// Declare gives a meaning to the symbol name, which must have none yet.
func (r *Reader) Declare(name *Sexp, f Function) error {
	text, err := r.Symbol(name)
	if err != nil {
		return err
	}
	if _, ok := r.functions[text]; ok {
		return r.File.Rejectf(name.Pos, "%q is already declared", text)
	}
	f.number = len(r.functions)
	r.functions[text] = f
	return nil
}

// Lookup returns the meaning of a declared symbol.
func (r *Reader) Lookup(name string) (Function, bool) {
	f, ok := r.functions[name]
	return f, ok
}

// Define declares name as a macro for body, which is read at each use with new arguments.
func (r *Reader) Define(name, params, sort, body *Sexp) error {
	vars, err := r.SortedVars(params)
	if err != nil {
		return err
	}
	result, err := r.Sort(sort)
	if err != nil {
		return err
	}
	sorts := make([]term.Sort, len(vars))
	for i, v := range vars {
		sorts[i] = v.Sort
	}
	type use struct {
		args  []*term.Term // kept, so that their addresses stay theirs
		value *term.Term
	}
	uses, open, horizon := map[string]use{}, false, len(r.functions)
	return r.Declare(name, Function{Params: sorts, Apply: func(e *Sexp, args []*term.Term) (*term.Term, error) {
		var key []byte
		for _, a := range args {
			key = fmt.Appendf(key, "%p", a)
		}
		if u, ok := uses[string(key)]; ok {
			return u.value, nil
		}
		if open {
			return nil, r.File.Rejectf(e.Pos, "the definition of %q is recursive", name.Text)
		}
		outer, outerHorizon := r.locals, r.horizon
		r.locals, r.horizon, open = map[string][]*term.Term{}, horizon, true
		defer func() { r.locals, r.horizon, open = outer, outerHorizon, false }()
		defer r.bind(params, args)()
		r.binders += len(args)
		defer func() { r.binders -= len(args) }()
		value, err := r.TermOf(result, body)
		if err == nil {
			uses[string(key)] = use{args, value}
		}
		return value, err
	}})
}

// SortedVars returns a new variable for each pair in a list such as ((x Int) (b Bool)).
func (r *Reader) SortedVars(e *Sexp) ([]*term.Term, error) {
	if err := r.checkPairs(e, "(name sort)"); err != nil {
		return nil, err
	}
	vars := make([]*term.Term, len(e.List))
	for i, pair := range e.List {
		sort, err := r.Sort(pair.List[1])
		if err != nil {
			return nil, err
		}
		vars[i] = term.NewVar(pair.List[0].Text, sort)
	}
	return vars, nil
}

func (r *Reader) checkPairs(e *Sexp, shape string) error {
	if !e.IsList() {
		return r.File.Syntaxf(e.Pos, "expected a list of %s", shape)
	}
	seen := make(map[string]bool, len(e.List))
	for _, pair := range e.List {
		if len(pair.List) != 2 {
			return r.File.Syntaxf(pair.Pos, "expected %s", shape)
		}
		name, err := r.Symbol(pair.List[0])
		if err != nil {
			return err
		}
		if seen[name] {
			return r.File.Rejectf(pair.Pos, "%q is bound twice in one list", name)
		}
		seen[name] = true
	}
	return nil
}

// bind gives values to the names in a list of pairs, until the function that it returns is called.
func (r *Reader) bind(pairs *Sexp, values []*term.Term) (unbind func()) {
	locals := r.locals
	for i, pair := range pairs.List {
		locals[pair.Head()] = append(locals[pair.Head()], values[i])
	}
	return func() {
		for _, pair := range pairs.List {
			locals[pair.Head()] = locals[pair.Head()][:len(locals[pair.Head()])-1]
		}
	}
}

// Spend counts n nodes made at e against the limit on what a file may expand to.
func (r *Reader) Spend(e *Sexp, n int) error {
	if r.budget -= n; r.budget < 0 {
		return r.File.Rejectf(e.Pos, "the file expands beyond the limit of %d added terms", spareNodes)
	}
	return nil
}
