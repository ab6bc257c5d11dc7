package term

import (
	"fmt"
	"slices"
)

// An Op is the operator at the root of a term.
type Op uint8

// The leaves.
const (
	OpConst Op = iota // a [Value]
	OpVar             // Name, Index
)

// Each theory numbers its operators from here.
const (
	firstInteger   Op = 2
	firstBoolean   Op = 16
	firstFunction  Op = 24
	firstReal      Op = 32
	firstArray     Op = 48
	firstDatatype  Op = 56
	firstBitVector Op = 64
	firstFloat     Op = 128
)

// An operator is one row of the table.
type operator struct {
	name      string // in SMT-LIB
	signature signature
	// meaning computes t from the values of its operands. It does not keep args.
	meaning func(t *Term, args []Value) (Value, error)
	// fold returns a term that equals t, or nil if it knows no better way to build one. It may be nil itself.
	// It takes time in the number of operands alone: it never flattens or distributes.
	fold func(t Term) *Term
}

// A signature returns the sort of an application, and whether its operands and indices suit the operator.
// It reads t.Sort only if the operands do not determine it.
type signature func(t Term) (Sort, bool)

var operators [1 << 8]operator

func define(rows map[Op]operator) {
	for op, row := range rows {
		operators[op] = row
	}
}

// String returns the name of op in SMT-LIB.
func (op Op) String() string { return operators[op].name }

// Named returns the operators that SMT-LIB calls name.
func Named(name string) (ops []Op) {
	for op := range operators {
		if operators[op].name == name && name != "" {
			ops = append(ops, Op(op))
		}
	}
	return ops
}

// Accepts reports whether [Make] can apply op to args.
func (op Op) Accepts(args ...*Term) bool {
	_, ok := Term{Op: op, Args: args}.sort()
	return ok
}

func (t Term) sort() (Sort, bool) {
	if signature := operators[t.Op].signature; signature != nil {
		return signature(t)
	}
	return t.Sort, false
}

// IsWellSorted reports whether the root of t is formed as its constructor would form it.
func (t *Term) IsWellSorted() bool {
	switch t.Op {
	case OpVar:
		return len(t.Args) == 0
	case OpConst:
		return len(t.Args) == 0 && t.Value().Eq(t.Sort.shape().canonical(t.Value()))
	}
	sort, ok := t.sort()
	return ok && sort == t.Sort
}

// Make applies an operator that has no indices. It panics if op does not accept args.
func Make(op Op, args ...*Term) *Term { return Term{Op: op, Args: args}.build() }

// With applies the operator of t, with its indices, to other operands.
func (t *Term) With(args ...*Term) *Term {
	return Term{Op: t.Op, Field: t.Field, Index: t.Index, Sort: t.Sort, Func: t.Func, Args: args}.build()
}

// build checks and folds an application.
func (t Term) build() *Term {
	var ok bool
	if t.Sort, ok = t.sort(); !ok {
		panic(fmt.Sprintf("term: operator %d (%s) cannot take %v", t.Op, t.Op, t.Args))
	}
	row := &operators[t.Op]
	if row.fold != nil {
		if folded := row.fold(t); folded != nil {
			return folded
		}
	}
	made := t.sealed()
	if t.Func != nil || slices.ContainsFunc(t.Args, func(a *Term) bool { return !a.IsConst() }) {
		return made
	}
	values := make([]Value, len(t.Args))
	for i, a := range t.Args {
		values[i] = a.Value()
	}
	if v, err := row.meaning(made, values); err == nil {
		return Literal(t.Sort, v)
	}
	return made
}

// Compute returns the value of t, given those of its operands.
func (t *Term) Compute(args []Value) (Value, error) { return operators[t.Op].meaning(t, args) }

// Symbol returns the name of the operator, constructor, field or function at the root of t.
func (t *Term) Symbol() string {
	switch t.Op {
	case OpConstruct:
		return t.Constructor().Name
	case OpIs:
		return "is_" + t.Constructor().Name
	case OpField:
		return t.Constructor().Fields[t.Field].Name
	case OpCall:
		return t.Func.Name
	}
	return t.Op.String()
}

// fixed is the signature of an operator with these sorts.
func fixed(result Sort, operands ...Sort) signature {
	return func(t Term) (Sort, bool) {
		return result, slices.EqualFunc(t.Args, operands, func(a *Term, s Sort) bool { return a.Sort == s })
	}
}

// several is the signature of an operator that combines any number of operands in one sort.
func several(sort Sort) signature {
	return func(t Term) (Sort, bool) { return sort, allOf(sort, t.Args) }
}

func allOf(sort Sort, terms []*Term) bool {
	return !slices.ContainsFunc(terms, func(t *Term) bool { return t.Sort != sort })
}

func dyadic(f func(a, b *Term) *Term) func(Term) *Term {
	return func(t Term) *Term { return f(t.Args[0], t.Args[1]) }
}

func variadic(f func(...*Term) *Term) func(Term) *Term {
	return func(t Term) *Term { return f(t.Args...) }
}
