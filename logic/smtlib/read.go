package smtlib

import (
	"fmt"
	"math"
	"strings"

	"bicorn/internal/source"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

const (
	// maxDigits bounds a numeral, whose conversion takes more than linear time.
	maxDigits = 100_000
	// spareNodes is how much expanding definitions may add to the size of the text.
	spareNodes = 2_000_000
)

// A Function is a symbol that terms may apply, or mention if it has no parameters.
type Function struct {
	Params []term.Sort
	// Apply returns the term for well-sorted arguments at e.
	Apply func(e *Sexp, args []*term.Term) (*term.Term, error)

	number int // of the declarations before it
}

// A Reader turns S-expressions into terms over Int and Bool, and refuses other theories by name.
type Reader struct {
	File *source.File
	// Quantifier returns the term that stands for the quantified formula e. If it is nil, quantifiers are refused.
	Quantifier func(e *Sexp, vars []*term.Term, body *term.Term) *term.Term

	functions map[string]Function
	sorts     map[string]term.Sort
	locals    map[string][]*term.Term // the innermost binding of a name stands last
	horizon   int                     // the declarations that precede the text in hand
	budget    int
	depth     int
}

// NewReader returns a reader for expressions of f, with no symbol declared.
func NewReader(f *source.File) *Reader {
	return &Reader{
		File:      f,
		functions: map[string]Function{},
		sorts:     map[string]term.Sort{"Int": term.Int, "Bool": term.Bool},
		locals:    map[string][]*term.Term{},
		horizon:   math.MaxInt,
		budget:    len(f.Text) + spareNodes,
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

// isNumeral reports whether text is digits, perhaps after the sign that Z3 allows.
func isNumeral(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	return digits != "" && strings.Trim(digits, "0123456789") == ""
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
		r.bind(params, args)
		value, err := r.TermOf(result, body)
		if err == nil {
			uses[string(key)] = use{args, value}
		}
		return value, err
	}})
}

// DefineSort makes name another name for a sort.
func (r *Reader) DefineSort(name, params, sort *Sexp) error {
	if !params.IsList() || len(params.List) > 0 {
		return r.File.Rejectf(params.Pos, "sorts with parameters are not supported")
	}
	s, err := r.Sort(sort)
	if _, known := r.sorts[name.Text]; known {
		return r.File.Rejectf(name.Pos, "the sort %q is already declared", name.Text)
	}
	r.sorts[name.Text] = s
	return err
}

// Sort reads a sort.
func (r *Reader) Sort(e *Sexp) (term.Sort, error) {
	if s, ok := r.sorts[e.Text]; ok && !e.IsList() {
		return s, nil
	}
	return term.Int, r.unknown(e, "sort")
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

func (r *Reader) bind(pairs *Sexp, values []*term.Term) {
	for i, pair := range pairs.List {
		r.locals[pair.Head()] = append(r.locals[pair.Head()], values[i])
	}
}

func (r *Reader) unbind(pairs *Sexp) {
	for _, pair := range pairs.List {
		stack := r.locals[pair.Head()]
		r.locals[pair.Head()] = stack[:len(stack)-1]
	}
}

// TermOf reads a term of the given sort.
func (r *Reader) TermOf(sort term.Sort, e *Sexp) (*term.Term, error) {
	t, err := r.Term(e)
	if err == nil && t.Sort != sort {
		return nil, r.File.Rejectf(e.Pos, "expected a term of sort %s, not %s", sort, t.Sort)
	}
	return t, err
}

// Term reads a term of either sort.
func (r *Reader) Term(e *Sexp) (*term.Term, error) {
	if err := r.Spend(e, 1); err != nil {
		return nil, err
	}
	if !e.IsList() {
		return r.token(e)
	}
	if len(e.List) == 0 {
		return nil, r.File.Syntaxf(e.Pos, "expected a term, not ()")
	}
	if r.depth >= MaxNesting {
		return nil, r.File.Rejectf(e.Pos, "definitions are nested deeper than the limit of %d", MaxNesting)
	}
	r.depth++
	defer func() { r.depth-- }()
	switch head := e.List[0]; {
	case head.Is("let"):
		return r.let(e)
	case head.Is("forall"), head.Is("exists"):
		return r.quantified(e)
	case head.Is("!") && len(e.List) > 1:
		return r.Term(e.List[1])
	}
	return r.application(e, e.List[0], e.List[1:])
}

// Spend counts n nodes made at e against the limit on what a file may expand to.
func (r *Reader) Spend(e *Sexp, n int) error {
	if r.budget -= n; r.budget < 0 {
		return r.File.Rejectf(e.Pos, "the file expands beyond the limit of %d added terms", spareNodes)
	}
	return nil
}

func (r *Reader) token(e *Sexp) (*term.Term, error) {
	if stack := r.locals[e.Text]; len(stack) > 0 && (e.Quoted || e.Text[0] < '0' || e.Text[0] > '9') {
		return stack[len(stack)-1], nil
	}
	if !e.Quoted && isNumeral(e.Text) {
		if len(strings.TrimPrefix(e.Text, "-")) > maxDigits {
			return nil, r.File.Rejectf(e.Pos, "this numeral is longer than the limit of %d digits", maxDigits)
		}
		v, _ := num.Parse(e.Text)
		return term.Const(v), nil
	}
	return r.application(e, e, nil)
}

func (r *Reader) let(e *Sexp) (*term.Term, error) {
	if len(e.List) != 3 {
		return nil, r.File.Syntaxf(e.Pos, "expected (let ((name term) ...) term)")
	}
	pairs := e.List[1]
	if err := r.checkPairs(pairs, "(name term)"); err != nil {
		return nil, err
	}
	values := make([]*term.Term, len(pairs.List))
	for i, pair := range pairs.List {
		var err error
		if values[i], err = r.Term(pair.List[1]); err != nil {
			return nil, err
		}
	}
	r.bind(pairs, values)
	defer r.unbind(pairs)
	return r.Term(e.List[2])
}

func (r *Reader) quantified(e *Sexp) (*term.Term, error) {
	if len(e.List) != 3 {
		return nil, r.File.Syntaxf(e.Pos, "expected (%s ((name sort) ...) formula)", e.Head())
	}
	if r.Quantifier == nil {
		return nil, r.File.Rejectf(e.Pos, "a quantifier is not supported here")
	}
	vars, err := r.SortedVars(e.List[1])
	if err != nil {
		return nil, err
	}
	r.bind(e.List[1], vars)
	defer r.unbind(e.List[1])
	body, err := r.TermOf(term.Bool, e.List[2])
	if err != nil {
		return nil, err
	}
	return r.Quantifier(e, vars, body), nil
}

func (r *Reader) application(e, head *Sexp, operands []*Sexp) (*term.Term, error) {
	if e != head && !head.IsList() && len(r.locals[head.Text]) > 0 {
		return nil, r.File.Rejectf(e.Pos, "%.80q is a variable here, and takes no arguments", head.Text)
	}
	f, declared := r.functions[head.Text]
	op, builtin := r.operator(head)
	// A definition is read at its use, but an operator in it keeps the meaning that it had where it stands.
	declared = declared && !head.IsList() && (!builtin || f.number < r.horizon)
	if !declared && !builtin {
		return nil, r.unknown(e, "symbol")
	}
	args := make([]*term.Term, len(operands))
	for i, operand := range operands {
		var err error
		if args[i], err = r.Term(operand); err != nil {
			return nil, err
		}
	}
	if !declared || builtin && len(args) != len(f.Params) {
		return r.operate(e, op, args)
	}
	if len(args) != len(f.Params) {
		return nil, r.File.Rejectf(e.Pos, "%q takes %d arguments, not %d", head.Text, len(f.Params), len(args))
	}
	for i, a := range args {
		if a.Sort != f.Params[i] {
			return nil, r.File.Rejectf(operands[i].Pos, "argument %d of %q must be of sort %s, not %s", i+1, head.Text, f.Params[i], a.Sort)
		}
	}
	return f.Apply(e, args)
}
