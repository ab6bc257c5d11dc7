package smtlib

import (
	"slices"

	"bicorn/logic/term"
)

// TermOf reads a term of the given sort. As in Z3, an integer may stand for a real.
func (r *Reader) TermOf(sort term.Sort, e *Sexp) (*term.Term, error) {
	t, err := r.Term(e)
	if err != nil {
		return nil, err
	}
	if t = coerce(t, sort); t.Sort != sort {
		return nil, r.File.Rejectf(e.Pos, "expected a term of sort %s, not %s", sort, t.Sort)
	}
	return t, nil
}

func coerce(t *term.Term, sort term.Sort) *term.Term {
	if t.Sort == term.Int && sort == term.Real {
		return term.ToReal(t)
	}
	return t
}

// Term reads a term of any sort.
func (r *Reader) Term(e *Sexp) (*term.Term, error) {
	if err := r.Spend(e, 1); err != nil {
		return nil, err
	}
	if r.depth >= MaxNesting {
		return nil, r.File.Rejectf(e.Pos, "definitions are nested deeper than the limit of %d", MaxNesting)
	}
	r.depth++
	defer func() { r.depth-- }()
	if !e.IsList() {
		return r.token(e)
	}
	if len(e.List) == 0 {
		return nil, r.File.Syntaxf(e.Pos, "expected a term, not ()")
	}
	switch head := e.List[0]; {
	case head.Is("let"):
		return r.let(e)
	case head.Is("forall"), head.Is("exists"), head.Is("lambda"):
		return r.binder(e)
	case head.Is("match"):
		return r.match(e)
	case head.Is("!") && len(e.List) > 1:
		return r.annotated(e)
	case head.Is("_"):
		return r.indexedConstant(e)
	case head.Is("as"):
		return r.application(e, e, nil)
	}
	return r.application(e, e.List[0], e.List[1:])
}

func (r *Reader) token(e *Sexp) (*term.Term, error) {
	if t, err := r.literal(e); t != nil || err != nil {
		return t, err
	}
	if stack := r.locals[e.Text]; len(stack) > 0 {
		return stack[len(stack)-1], nil
	}
	alias := r.Aliases[e.Text]
	if alias == nil {
		return r.application(e, e, nil)
	}
	if t := r.aliased[alias]; t != nil {
		return t, nil
	}
	t, err := r.Term(alias)
	r.aliased[alias] = t
	return t, err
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
	defer r.bind(pairs, values)()
	return r.Term(e.List[2])
}

// annotated reads (! term attributes). A :named term outside all binders gets that name, unless it is taken.
func (r *Reader) annotated(e *Sexp) (*term.Term, error) {
	t, err := r.Term(e.List[1])
	at := slices.IndexFunc(e.List[:len(e.List)-1], func(a *Sexp) bool { return a.Is(":named") })
	if err == nil && at > 1 && r.binders == 0 {
		_ = r.Declare(e.List[at+1], Constant(t))
	}
	return t, err
}

func (r *Reader) binder(e *Sexp) (*term.Term, error) {
	if len(e.List) != 3 {
		return nil, r.File.Syntaxf(e.Pos, "expected (%s ((name sort) ...) term)", e.Head())
	}
	vars, err := r.SortedVars(e.List[1])
	if err != nil {
		return nil, err
	}
	defer r.bind(e.List[1], vars)()
	r.binders++
	defer func() { r.binders-- }()
	if e.Head() == "lambda" {
		body, err := r.Term(e.List[2])
		if err != nil {
			return nil, err
		}
		return r.table(e, vars, body)
	}
	body, err := r.TermOf(term.Bool, e.List[2])
	if err != nil {
		return nil, err
	}
	sign := func(t *term.Term) *term.Term { return t }
	if e.Head() == "exists" {
		sign = term.Not
	}
	forall := term.Forall(vars, sign(body))
	if r.Quantified != nil && forall.Op == term.OpForall {
		r.Quantified(e, forall)
	}
	return sign(forall), nil
}

// table returns a function as an array, if it only compares its one parameter with other terms. Z3 prints arrays so.
func (r *Reader) table(e *Sexp, params []*term.Term, body *term.Term) (*term.Term, error) {
	if len(params) == 1 {
		x := params[0]
		var indices []*term.Term
		elsewhere := term.Rewriter(func(t *term.Term) *term.Term {
			if i := slices.Index(t.Args, x); t.Op == term.OpEq && i >= 0 {
				indices = append(indices, t.Args[1-i])
				return term.False
			}
			return t
		})(body)
		if x.Sort == term.Bool {
			indices, elsewhere = []*term.Term{term.True}, term.Binding{x: term.False}.Apply(body)
		}
		if !slices.Contains(term.Vars(append(indices, elsewhere)...), x) {
			array := term.ConstArray(x.Sort, elsewhere)
			for _, i := range indices {
				array = term.Store(array, i, term.Binding{x: i}.Apply(body))
			}
			return array, r.Spend(e, len(indices)*term.Size(body))
		}
	}
	return nil, r.File.Rejectf(e.Pos, "a lambda is not supported, unless it is a finite table")
}

// application reads head applied to operands. The head is a symbol, (_ symbol indices) or (as symbol sort).
func (r *Reader) application(e, head *Sexp, operands []*Sexp) (*term.Term, error) {
	var want *term.Sort
	if head.Head() == "as" {
		if len(head.List) != 3 {
			return nil, r.File.Syntaxf(head.Pos, "expected (as symbol sort)")
		}
		sort, err := r.Sort(head.List[2])
		if err != nil {
			return nil, err
		}
		want, head = &sort, head.List[1]
	}
	apply := r.meaning(e, head, want)
	if apply == nil && len(operands) > 0 && theoryOf(leadingName(head)) == otherFloats {
		return r.floating(e, head, operands)
	}
	if apply == nil {
		return nil, r.unknown(e, "symbol")
	}
	args := make([]*term.Term, len(operands))
	for i, operand := range operands {
		var err error
		if args[i], err = r.Term(operand); err != nil {
			return nil, err
		}
	}
	t, err := apply(args)
	if err == nil && want != nil && t.Sort != *want {
		return nil, r.File.Rejectf(e.Pos, "%.80q is of sort %s here, not %s", leadingName(e), t.Sort, *want)
	}
	return t, err
}

// meaning returns how to apply head at e, or nil if it means nothing. A symbol may have several meanings, as in Z3.
func (r *Reader) meaning(e, head *Sexp, want *term.Sort) func(args []*term.Term) (*term.Term, error) {
	if stack := r.locals[head.Text]; !head.IsList() && len(stack) > 0 {
		return func(args []*term.Term) (*term.Term, error) {
			if len(args) > 0 || want == nil {
				return nil, r.File.Rejectf(e.Pos, "%.80q is a variable here, and takes no arguments", head.Text)
			}
			return stack[len(stack)-1], nil
		}
	}
	f, declared := r.functions[head.Text]
	op, builtin := r.operator(head, want)
	members := r.membersNamed(head)
	// A definition is read at its use, but an operator in it keeps the meaning that it had where it stands.
	if declared = declared && !head.IsList() && (!builtin || f.number < r.horizon); !declared && !builtin && members == nil {
		return nil
	}
	return func(args []*term.Term) (*term.Term, error) {
		if declared && slices.EqualFunc(args, f.Params, func(a *term.Term, s term.Sort) bool { return a.Sort == s }) {
			return f.Apply(e, args)
		}
		switch t, err := r.applyMember(e, members, want, args); {
		case t != nil || err != nil:
			return t, err
		case declared && (!builtin || len(args) == len(f.Params)):
			return r.call(e, f, args)
		case builtin:
			return r.operate(e, op, args)
		}
		return nil, r.File.Rejectf(e.Pos, "no datatype has a %.80q for these arguments; (as name sort) says which is meant", leadingName(e))
	}
}

func (r *Reader) call(e *Sexp, f Function, args []*term.Term) (*term.Term, error) {
	if len(args) != len(f.Params) {
		return nil, r.File.Rejectf(e.Pos, "%q takes %d arguments, not %d", leadingName(e), len(f.Params), len(args))
	}
	if err := r.require(e, args, func(i int) term.Sort { return f.Params[i] }); err != nil {
		return nil, err
	}
	return f.Apply(e, args)
}

// require brings each argument of the application e to its sort.
func (r *Reader) require(e *Sexp, args []*term.Term, sort func(i int) term.Sort) error {
	for i := range args {
		if args[i] = coerce(args[i], sort(i)); args[i].Sort != sort(i) {
			return r.File.Rejectf(e.List[i+1].Pos, "argument %d of %q must be of sort %s, not %s", i+1, leadingName(e), sort(i), args[i].Sort)
		}
	}
	return nil
}
