package smtlib

import (
	"math"
	"slices"
	"strings"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

// An operator is a symbol of SMT-LIB's theories, or one of Z3's additions to them, spelled with the operators of terms.
type operator struct {
	least, most int
	// operand returns the sort that the ith of args must have.
	operand func(args []*term.Term, i int) term.Sort
	build   func(args []*term.Term) *term.Term
	// width, if set, returns the width of the widest bit-vector that build makes, which is 0 if its indices are out of range.
	width func(args []*term.Term) int
}

const many = math.MaxInt

func all(sort term.Sort) func([]*term.Term, int) term.Sort {
	return func([]*term.Term, int) term.Sort { return sort }
}

var ints, bools, reals = all(term.Int), all(term.Bool), all(term.Real)

// alike asks for one sort. Integers among reals become reals, which each then passes on to the next.
func alike(args []*term.Term, i int) term.Sort {
	if i == 0 && args[0].Sort == term.Int && slices.ContainsFunc(args, func(a *term.Term) bool { return a.Sort == term.Real }) {
		return term.Real
	}
	return args[0].Sort
}

func numbers(args []*term.Term, i int) term.Sort {
	if alike(args, i) == term.Real {
		return term.Real
	}
	return term.Int
}

func branches(args []*term.Term, i int) term.Sort {
	if i == 0 {
		return term.Bool
	}
	return alike(args[1:], i-1)
}

// cells asks for an array, an index and an element.
func cells(args []*term.Term, i int) term.Sort {
	index, element, _ := args[0].Sort.Array()
	return [...]term.Sort{term.Array(index, element), index, element}[i]
}

var operators = map[string]operator{
	"true":     {0, 0, bools, func([]*term.Term) *term.Term { return term.True }, nil},
	"false":    {0, 0, bools, func([]*term.Term) *term.Term { return term.False }, nil},
	"not":      {1, 1, bools, made(term.OpNot), nil},
	"and":      {0, many, bools, made(term.OpAnd), nil},
	"or":       {0, many, bools, made(term.OpOr), nil},
	"=>":       {2, many, bools, implication, nil},
	"xor":      {1, many, bools, fold(term.Ne), nil},
	"=":        {2, many, alike, chain(term.Eq), nil},
	"distinct": {1, many, alike, func(a []*term.Term) *term.Term { return term.Distinct(a...) }, nil},
	"ite":      {3, 3, branches, made(term.OpIte), nil},

	"+":   {1, many, numbers, func(a []*term.Term) *term.Term { return term.Add(a...) }, nil},
	"-":   {1, many, numbers, difference, nil},
	"*":   {1, many, numbers, fold(term.Mul), nil},
	"abs": {1, 1, numbers, func(a []*term.Term) *term.Term { return withSign(a[0], a[0]) }, nil},
	"<=":  {2, many, numbers, chain(term.Le), nil},
	"<":   {2, many, numbers, chain(term.Lt), nil},
	">=":  {2, many, numbers, chain(term.Ge), nil},
	">":   {2, many, numbers, chain(term.Gt), nil},
	"div": {2, many, ints, fold(term.Div), nil},
	"mod": {2, 2, ints, fold(term.Mod), nil},
	// In Z3 rem takes the sign of the divisor.
	"rem":     {2, 2, ints, func(a []*term.Term) *term.Term { return withSign(a[1], term.Mod(a[0], a[1])) }, nil},
	"/":       {2, many, reals, fold(binary(term.OpRealDiv)), nil},
	"to_real": {1, 1, reals, func(a []*term.Term) *term.Term { return a[0] }, nil},
	"to_int":  {1, 1, reals, made(term.OpToInt), nil},
	"is_int":  {1, 1, reals, func(a []*term.Term) *term.Term { return term.Eq(term.ToReal(made(term.OpToInt)(a)), a[0]) }, nil},

	"select": {2, 2, cells, made(term.OpSelect), nil},
	"store":  {3, 3, cells, made(term.OpStore), nil},
}

// synonyms gives the usual name for the others that Z3 has for an operator.
var synonyms = map[string]string{
	"implies": "=>", "iff": "=", "if": "ite", "bv2int": "bv2nat", "ubv_to_int": "bv2nat", "int_to_bv": "int2bv", "nat2bv": "int2bv",
	"bvudiv_i": "bvudiv", "bvurem_i": "bvurem", "bvsdiv_i": "bvsdiv", "bvsrem_i": "bvsrem", "bvsmod_i": "bvsmod",
}

func usual(name string) string {
	if other, ok := synonyms[name]; ok {
		return other
	}
	return name
}

// operator returns the meaning of head, which "as" may have given a sort.
func (r *Reader) operator(head *Sexp, sort *term.Sort) (operator, bool) {
	switch l := head.List; {
	case len(l) == 3 && l[0].Is("_") && l[1].Is("divisible"):
		n, ok := num.Parse(l[2].Text)
		return operator{1, 1, ints, func(a []*term.Term) *term.Term {
			return term.Eq(term.Mod(a[0], term.Const(n)), term.Num(0))
		}, nil}, ok && n.Sign() > 0
	case len(l) > 2 && l[0].Is("_"):
		return indexedWordOperator(usual(l[1].Text), l[2:])
	case head.Is("const") && sort != nil:
		index, element, ok := sort.Array()
		return operator{1, 1, all(element), func(a []*term.Term) *term.Term { return term.ConstArray(index, a[0]) }, nil}, ok
	}
	op, ok := operators[usual(head.Text)]
	if !ok {
		op, ok = wordOperators[usual(head.Text)]
	}
	return op, ok
}

func made(op term.Op) func([]*term.Term) *term.Term {
	return func(args []*term.Term) *term.Term { return term.Make(op, args...) }
}

func binary(op term.Op) func(a, b *term.Term) *term.Term {
	return func(a, b *term.Term) *term.Term { return term.Make(op, a, b) }
}

func implication(a []*term.Term) *term.Term {
	return term.Or(append(term.Map(term.Not, a[:len(a)-1]), a[len(a)-1])...)
}

func difference(a []*term.Term) *term.Term {
	if len(a) == 1 {
		return term.Neg(a[0])
	}
	return term.Add(append(a[:1:1], term.Map(term.Neg, a[1:])...)...)
}

func withSign(sign, t *term.Term) *term.Term {
	return term.Ite(term.Le(term.Num(0), sign), t, term.Neg(t))
}

func fold(f func(a, b *term.Term) *term.Term) func([]*term.Term) *term.Term {
	return func(args []*term.Term) *term.Term {
		t := args[0]
		for _, a := range args[1:] {
			t = f(t, a)
		}
		return t
	}
}

func chain(f func(a, b *term.Term) *term.Term) func([]*term.Term) *term.Term {
	return func(args []*term.Term) *term.Term {
		links := make([]*term.Term, len(args)-1)
		for i := range links {
			links[i] = f(args[i], args[i+1])
		}
		return term.And(links...)
	}
}

// operate checks the operands of the operator at e and applies it.
func (r *Reader) operate(e *Sexp, op operator, args []*term.Term) (*term.Term, error) {
	if len(args) < op.least || len(args) > op.most {
		return nil, r.File.Rejectf(e.Pos, "%q cannot take %d arguments", leadingName(e), len(args))
	}
	if err := r.require(e, args, func(i int) term.Sort { return op.operand(args, i) }); err != nil {
		return nil, err
	}
	if op.width != nil {
		if err := r.checkWidth(e, op.width(args)); err != nil {
			return nil, err
		}
	}
	return op.build(args), nil
}

// leadingName returns the symbol that names a sort or an application, indexed or not.
func leadingName(e *Sexp) string {
	for len(e.List) > 0 {
		if head := e.List[0]; len(e.List) > 1 && (head.Is("_") || head.Is("as")) {
			e = e.List[1]
		} else {
			e = head
		}
	}
	return e.Text
}

// unknown refuses a sort or a symbol, by the name of its theory if it has one.
func (r *Reader) unknown(e *Sexp, what string) error {
	name := leadingName(e)
	if theory := theoryOf(name); theory != "" {
		return r.File.Rejectf(e.Pos, "%s are not supported (%.40s)", theory, name)
	}
	return r.File.Rejectf(e.Pos, "unknown %s %.80q", what, name)
}

const otherFloats = "some parts of floating-point arithmetic"

func theoryOf(name string) string {
	among := func(names string) bool { return slices.Contains(strings.Fields(names), name) }
	starts := func(prefixes string) bool {
		return slices.ContainsFunc(strings.Fields(prefixes), func(p string) bool { return strings.HasPrefix(name, p) })
	}
	switch {
	case among("String RegLan RegEx Seq") || starts(`str. re. seq. "`):
		return "strings and sequences"
	case among("FloatingPoint RoundingMode fp to_fp to_fp_unsigned") || starts("fp."):
		return otherFloats
	case among("Set union intersection setminus complement subset") || starts("set."):
		return "sets"
	case among("map default"):
		return "Z3's operators on whole arrays"
	case among("^ sin cos tan exp pi root-obj"):
		return "powers and transcendental functions"
	}
	return ""
}
