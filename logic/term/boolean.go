package term

import (
	"slices"

	"bicorn/logic/num"
)

// Bool is the sort of truth values.
var Bool = intern(boolShape{})

// The operators of SMT-LIB's core.
const (
	OpIte      Op = firstBoolean + iota // condition, then, else; of any sort
	OpEq                                // two operands of any one sort
	OpNot                               // never of OpNot, nor of a comparison of numbers
	OpAnd                               // two or more operands
	OpOr                                // two or more operands
	OpDistinct                          // more than maxPairwise operands of any one sort
)

// maxPairwise is the most terms that Distinct compares in pairs, whose number grows with the square.
const maxPairwise = 32

func init() {
	define(map[Op]operator{
		OpIte:      {"ite", branches, choose, func(t Term) *Term { return Ite(t.Args[0], t.Args[1], t.Args[2]) }},
		OpEq:       {"=", alike(2, 2), equality, dyadic(Eq)},
		OpNot:      {"not", fixed(Bool, Bool), negation, func(t Term) *Term { return Not(t.Args[0]) }},
		OpAnd:      {"and", several(Bool), pairwise, variadic(And)},
		OpOr:       {"or", several(Bool), pairwise, variadic(Or)},
		OpDistinct: {"distinct", alike(2, countless), distinctness, nil},
	})
}

type boolShape struct{}

func (boolShape) String() string          { return "Bool" }
func (boolShape) theory() Theory          { return Bools }
func (boolShape) canonical(v Value) Value { return truth(v.IsTrue()) }
func (boolShape) size() int               { return 2 }
func (boolShape) nth(i int) Value         { return truth(i == 1) }

func truth(b bool) Value { return Value{Int: num.OfBool(b)} }

func branches(t Term) (Sort, bool) {
	if len(t.Args) != 3 {
		return Bool, false
	}
	return t.Args[1].Sort, t.Args[0].Sort == Bool && t.Args[1].Sort == t.Args[2].Sort
}

// alike is the signature of a relation on operands of any one sort.
func alike(least, most int) signature {
	return func(t Term) (Sort, bool) {
		return Bool, len(t.Args) >= least && len(t.Args) <= most && allOf(t.Args[0].Sort, t.Args)
	}
}

func choose(_ *Term, args []Value) (Value, error) {
	if args[0].IsTrue() {
		return args[1], nil
	}
	return args[2], nil
}

func equality(_ *Term, args []Value) (Value, error) { return truth(args[0].Eq(args[1])), nil }
func negation(_ *Term, args []Value) (Value, error) { return truth(!args[0].IsTrue()), nil }

func distinctness(_ *Term, args []Value) (Value, error) {
	sorted := slices.SortedFunc(slices.Values(args), Value.Compare)
	return truth(len(slices.CompactFunc(sorted, Value.Eq)) == len(args)), nil
}

// Ite returns a if c holds and else b.
func Ite(c, a, b *Term) *Term {
	switch {
	case c == True || Equal(a, b):
		return a
	case c == False:
		return b
	case a == True:
		return Or(c, b)
	case a == False:
		return And(Not(c), b)
	case b == True:
		return Implies(c, a)
	case b == False:
		return And(c, a)
	case a.Op == OpLambda || b.Op == OpLambda:
		k, x, y := elements(a, b)
		return Lambda(k, Ite(c, x, y))
	}
	return node(OpIte, a.Sort, c, a, b)
}

// Eq returns a == b, for two terms of one sort.
func Eq(a, b *Term) *Term {
	if a.IsConst() {
		a, b = b, a
	}
	switch {
	case a.IsConst():
		return Truth(a.Value().Eq(b.Value()))
	case a == b:
		return True
	case b == True:
		return a
	case b == False:
		return Not(a)
	case b.IsConst() && a.Op == OpIte && a.Args[1].IsConst() && a.Args[2].IsConst():
		return Ite(a.Args[0], Eq(a.Args[1], b), Eq(a.Args[2], b))
	case a.Op == OpConstruct && (b.Op == OpConstruct || b.IsConst()):
		return sameConstruction(a, b.Expand())
	case a.Op == OpLambda || b.Op == OpLambda:
		k, x, y := elements(a, b)
		return Forall([]*Term{k}, Eq(x, y))
	}
	return node(OpEq, Bool, a, b)
}

// Ne returns a != b.
func Ne(a, b *Term) *Term { return Not(Eq(a, b)) }

// Distinct returns the condition that no two of terms are equal.
func Distinct(terms ...*Term) *Term {
	if len(terms) > maxPairwise {
		return Make(OpDistinct, terms...)
	}
	var pairs []*Term
	for i, a := range terms {
		for _, b := range terms[:i] {
			pairs = append(pairs, Ne(b, a))
		}
	}
	return And(pairs...)
}

// Not returns the negation of a.
func Not(a *Term) *Term {
	switch a.Op {
	case OpConst:
		return Truth(a == False)
	case OpNot:
		return a.Args[0]
	case OpLe, OpRealLe:
		return Lt(a.Args[1], a.Args[0])
	case OpLt, OpRealLt:
		return Le(a.Args[1], a.Args[0])
	}
	return node(OpNot, Bool, a)
}

// And returns the conjunction of terms.
func And(terms ...*Term) *Term { return junction(OpAnd, True, terms) }

// Or returns the disjunction of terms.
func Or(terms ...*Term) *Term { return junction(OpOr, False, terms) }

// Implies returns !a || b.
func Implies(a, b *Term) *Term { return Or(Not(a), b) }

func junction(op Op, neutral *Term, terms []*Term) *Term {
	args := make([]*Term, 0, fewTerms) // on the stack, since often one is left or none
	for _, t := range terms {
		switch {
		case t == neutral || len(args) > 0 && t == args[len(args)-1]:
		case t.IsConst():
			return t
		default:
			args = append(args, t)
		}
	}
	switch len(args) {
	case 0:
		return neutral
	case 1:
		return args[0]
	}
	return node(op, Bool, slices.Clone(args)...)
}

// AsInt returns t as an integer: a Boolean becomes 0 or 1.
func AsInt(t *Term) *Term {
	if t.Sort == Int {
		return t
	}
	return Ite(t, Num(1), Num(0))
}

// AsBool returns t as a Boolean: an integer is true unless it is 0.
func AsBool(t *Term) *Term {
	if t.Sort == Bool {
		return t
	}
	return Ne(t, Num(0))
}

// AllEq returns the conjunction of a[i] == b[i].
func AllEq(a, b []*Term) *Term {
	each := make([]*Term, len(a))
	for i := range a {
		each[i] = Eq(a[i], b[i])
	}
	return And(each...)
}
