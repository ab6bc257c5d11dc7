package smtlib

import (
	"bicorn/logic/ieee"
	"bicorn/logic/term"
)

// maxSortSize bounds the symbols that it takes to spell a sort.
const maxSortSize = 200

// A vocabulary holds the sorts that have names, and the constructors and fields of datatypes.
type vocabulary struct {
	sorts   map[string]*namedSort
	members map[string][]member
}

// A namedSort makes a sort of so many others.
type namedSort struct {
	arity    int
	implicit []*Sexp
	apply    func(r *Reader, e *Sexp, args []term.Sort) (term.Sort, error)
}

func plainSort(s term.Sort) *namedSort {
	return &namedSort{apply: func(*Reader, *Sexp, []term.Sort) (term.Sort, error) { return s, nil }}
}

func newVocabulary() *vocabulary {
	array := func(_ *Reader, _ *Sexp, args []term.Sort) (term.Sort, error) {
		return term.Array(args[0], args[1]), nil
	}
	return &vocabulary{
		sorts: map[string]*namedSort{
			"Int": plainSort(term.Int), "Bool": plainSort(term.Bool), "Real": plainSort(term.Real), "Array": {arity: 2, apply: array},
			"Float16": plainSort(term.Float(ieee.Half)), "Float32": plainSort(term.Float(ieee.Single)),
			"Float64": plainSort(term.Float(ieee.Double)), "Float128": plainSort(term.Float(ieee.Quad)),
		},
		members: map[string][]member{},
	}
}

func (r *Reader) declareSort(name *Sexp, s *namedSort) error {
	text, err := r.Symbol(name)
	if err != nil {
		return err
	}
	if r.sorts[text] != nil {
		return r.File.Rejectf(name.Pos, "the sort %q is already declared", text)
	}
	r.sorts[text] = s
	return nil
}

// DefineSort makes name another name for a sort, which may have parameters.
func (r *Reader) DefineSort(name, params, sort *Sexp) error {
	if !params.IsList() {
		return r.File.Syntaxf(params.Pos, "expected a list of parameters")
	}
	// Reading it once now shows that it mentions only earlier sorts.
	s, err := r.sortWith(params.List, make([]term.Sort, len(params.List)), sort)
	switch {
	case err != nil:
		return err
	case len(params.List) == 0:
		return r.declareSort(name, plainSort(s))
	}
	return r.declareSort(name, &namedSort{arity: len(params.List), apply: func(r *Reader, _ *Sexp, args []term.Sort) (term.Sort, error) {
		return r.sortWith(params.List, args, sort)
	}})
}

// sortWith reads a sort in which params stand for args.
func (r *Reader) sortWith(params []*Sexp, args []term.Sort, e *Sexp) (term.Sort, error) {
	outer := r.sortParams
	defer func() { r.sortParams = outer }()
	r.sortParams = make(map[string]term.Sort, len(params))
	for i, p := range params {
		r.sortParams[p.Text] = args[i]
	}
	return r.Sort(e)
}

// Sort reads a sort.
func (r *Reader) Sort(e *Sexp) (s term.Sort, err error) {
	if param, ok := r.sortParams[e.Text]; ok && !e.IsList() {
		return param, nil
	}
	if l := e.List; len(l) == 3 && l[0].Is("_") && l[1].Is("BitVec") {
		if err := r.checkWidth(e, index(l[2])); err != nil {
			return s, err
		}
		return term.BitVec(index(l[2])), nil
	}
	if l := e.List; len(l) == 4 && l[0].Is("_") && l[1].Is("FloatingPoint") {
		if f, ok := format(l[2:]); ok {
			return term.Float(f), nil
		}
	}
	name, operands := e, e.List
	if len(e.List) > 0 {
		name, operands = e.List[0], e.List[1:]
	}
	named := r.sorts[name.Text]
	if named == nil || name.IsList() {
		return s, r.unknown(e, "sort")
	}
	if err := r.Spend(e, 1); err != nil {
		return s, err
	}
	args, size := make([]term.Sort, len(operands)), 1
	for i, operand := range operands {
		if args[i], err = r.Sort(operand); err != nil {
			return s, err
		}
		if size += sortSize(args[i]); size > maxSortSize {
			return s, r.File.Rejectf(e.Pos, "this sort is nested beyond the limit of %d symbols", maxSortSize)
		}
	}
	if len(args) == 0 { // in Z3's older syntax a datatype passes its parameters on in silence
		for _, p := range named.implicit {
			if arg, ok := r.sortParams[p.Text]; ok {
				args = append(args, arg)
			}
		}
	}
	if len(args) != named.arity {
		return s, r.File.Rejectf(e.Pos, "the sort %q takes %d sorts, not %d", name.Text, named.arity, len(args))
	}
	return named.apply(r, e, args)
}

func sortSize(s term.Sort) int {
	parts, size := s.Components(), 1
	if d := s.Datatype(); d != nil {
		parts = d.Args
	}
	for _, part := range parts {
		size += sortSize(part)
	}
	return size
}
