package smtlib

import (
	"math"
	"slices"
	"strings"

	"bicorn/logic/term"
)

// operands says which sorts an operator takes.
type operands uint8

const (
	ints operands = iota
	bools
	alike    // of one sort
	branches // a condition, then two of one sort
)

// An operator is a symbol of the theories Core and Ints, or one of Z3's additions to them.
type operator struct {
	operands    operands
	least, most int
	build       func(args []*term.Term) *term.Term
}

const many = math.MaxInt

func (r *Reader) operator(head *Sexp) (operator, bool) {
	if l := head.List; len(l) == 3 && l[0].Is("_") && l[1].Is("divisible") {
		n, ok := Constant(l[2])
		return operator{ints, 1, 1, func(a []*term.Term) *term.Term {
			return term.Eq(term.Mod(a[0], n), term.Num(0))
		}}, ok && n.Sort == term.Int && n.Val.Sign() > 0
	}
	switch head.Text {
	case "true", "false":
		return operator{bools, 0, 0, func([]*term.Term) *term.Term { return term.Truth(head.Text == "true") }}, true
	case "not":
		return operator{bools, 1, 1, func(a []*term.Term) *term.Term { return term.Not(a[0]) }}, true
	case "and":
		return operator{bools, 0, many, func(a []*term.Term) *term.Term { return term.And(a...) }}, true
	case "or":
		return operator{bools, 0, many, func(a []*term.Term) *term.Term { return term.Or(a...) }}, true
	case "=>", "implies":
		return operator{bools, 2, many, func(a []*term.Term) *term.Term {
			return term.Or(append(term.Map(term.Not, a[:len(a)-1]), a[len(a)-1])...)
		}}, true
	case "xor":
		return operator{bools, 1, many, fold(term.Ne)}, true
	case "=", "iff":
		return operator{alike, 2, many, chain(term.Eq)}, true
	case "distinct":
		return operator{alike, 1, many, distinct}, true
	case "ite", "if":
		return operator{branches, 3, 3, func(a []*term.Term) *term.Term { return term.Ite(a[0], a[1], a[2]) }}, true
	}
	return arithmetic(head.Text)
}

func arithmetic(name string) (operator, bool) {
	switch name {
	case "+":
		return operator{ints, 1, many, func(a []*term.Term) *term.Term { return term.Add(a...) }}, true
	case "-":
		return operator{ints, 1, many, func(a []*term.Term) *term.Term {
			if len(a) == 1 {
				return term.Neg(a[0])
			}
			return term.Add(append(a[:1:1], term.Map(term.Neg, a[1:])...)...)
		}}, true
	case "*":
		return operator{ints, 1, many, fold(term.Mul)}, true
	case "div":
		return operator{ints, 2, many, fold(term.Div)}, true
	case "mod":
		return operator{ints, 2, 2, fold(term.Mod)}, true
	case "rem": // in Z3 it takes the sign of the divisor
		return operator{ints, 2, 2, func(a []*term.Term) *term.Term { return withSign(a[1], term.Mod(a[0], a[1])) }}, true
	case "abs":
		return operator{ints, 1, 1, func(a []*term.Term) *term.Term { return withSign(a[0], a[0]) }}, true
	case "<=":
		return operator{ints, 2, many, chain(term.Le)}, true
	case "<":
		return operator{ints, 2, many, chain(term.Lt)}, true
	case ">=":
		return operator{ints, 2, many, chain(term.Ge)}, true
	case ">":
		return operator{ints, 2, many, chain(term.Gt)}, true
	}
	return operator{}, false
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

func distinct(args []*term.Term) *term.Term {
	var pairs []*term.Term
	for i, a := range args {
		for _, b := range args[:i] {
			pairs = append(pairs, term.Ne(b, a))
		}
	}
	return term.And(pairs...)
}

// operate checks the operands of the operator at e and applies it.
func (r *Reader) operate(e *Sexp, op operator, args []*term.Term) (*term.Term, error) {
	name := leadingName(e)
	if len(args) < op.least || len(args) > op.most {
		return nil, r.File.Rejectf(e.Pos, "%q cannot take %d arguments", name, len(args))
	}
	for i, a := range args {
		want := term.Bool
		switch {
		case op.operands == ints:
			want = term.Int
		case op.operands == alike:
			want = args[0].Sort
		case op.operands == branches && i > 0:
			want = args[1].Sort
		}
		if a.Sort != want {
			return nil, r.File.Rejectf(e.List[i+1].Pos, "argument %d of %q must be of sort %s, not %s", i+1, name, want, a.Sort)
		}
	}
	if name == "distinct" {
		if err := r.Spend(e, len(args)*len(args)/2); err != nil {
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
		return r.File.Rejectf(e.Pos, "%s are not supported (%.40s): only Int and Bool are", theory, name)
	}
	return r.File.Rejectf(e.Pos, "unknown %s %.80q", what, name)
}

func theoryOf(name string) string {
	among := func(names string) bool { return slices.Contains(strings.Fields(names), name) }
	starts := func(prefixes string) bool {
		return slices.ContainsFunc(strings.Fields(prefixes), func(p string) bool { return strings.HasPrefix(name, p) })
	}
	switch {
	case among("Array select store const lambda"):
		return "arrays"
	case among("Real / to_real to_int is_int") || strings.Contains(name, ".") && strings.Trim(name, "-0123456789") == ".":
		return "reals"
	case among("BitVec concat extract zero_extend sign_extend int2bv") || starts("bv #x #b"):
		return "bit-vectors"
	case among("String RegLan Seq") || starts(`str. re. seq. "`):
		return "strings"
	case among("FloatingPoint Float16 Float32 Float64 Float128 RoundingMode fp to_fp") || starts("fp."):
		return "floating-point numbers"
	case among("match is"):
		return "datatypes"
	}
	return ""
}
