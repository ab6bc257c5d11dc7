package term

import "bicorn/logic/num"

// The constructors fold constants and drop neutral operands. They never flatten
// or distribute, so each takes time in the number of its operands alone.

// Add returns the sum of terms.
func Add(terms ...*Term) *Term {
	var sum num.Int
	args := make([]*Term, 0, len(terms))
	for _, t := range terms {
		if t.Op == OpAdd && len(t.Args) == 2 && t.Args[1].IsConst() {
			sum, t = sum.Add(t.Args[1].Val), t.Args[0]
		}
		if t.IsConst() {
			sum = sum.Add(t.Val)
		} else {
			args = append(args, t)
		}
	}
	if len(args) == 0 || !sum.IsZero() {
		args = append(args, Const(sum))
	}
	if len(args) == 1 {
		return args[0]
	}
	return node(OpAdd, Int, args...)
}

// Neg returns -a.
func Neg(a *Term) *Term { return Mul(Num(-1), a) }

// Sub returns a - b.
func Sub(a, b *Term) *Term { return Add(a, Neg(b)) }

// Mul returns a * b. A product of constants beyond [MaxBits] stays a product.
func Mul(a, b *Term) *Term {
	if b.IsConst() && !a.IsConst() {
		a, b = b, a
	}
	switch {
	case a.Is(0) || b.Is(1):
		return a
	case a.Is(1):
		return b
	case a.IsConst() && b.Op == OpMul && b.Args[0].IsConst():
		if v, err := Apply(OpMul, a.Val, b.Args[0].Val); err == nil {
			return Mul(Const(v), b.Args[1])
		}
	}
	return arithmetic(OpMul, a, b)
}

func arithmetic(op Op, a, b *Term) *Term {
	if a.IsConst() && b.IsConst() {
		if v, err := Apply(op, a.Val, b.Val); err == nil {
			return Const(v)
		}
	}
	return node(op, Int, a, b)
}

// Quo returns the truncating, total quotient.
func Quo(a, b *Term) *Term {
	switch {
	case b.Is(0):
		return b
	case b.Is(1):
		return a
	}
	return arithmetic(OpQuo, a, b)
}

// Rem returns the truncating, total remainder.
func Rem(a, b *Term) *Term {
	if b.Is(0) {
		return a
	}
	return arithmetic(OpRem, a, b)
}

// Div returns the Euclidean quotient.
func Div(a, b *Term) *Term {
	if b.Is(1) {
		return a
	}
	return arithmetic(OpDiv, a, b)
}

// Mod returns the Euclidean remainder.
func Mod(a, b *Term) *Term {
	if b.Is(1) {
		return Num(0)
	}
	return arithmetic(OpMod, a, b)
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
		return Truth(a.Val.Eq(b.Val))
	case a == b:
		return True
	case b == True:
		return a
	case b == False:
		return Not(a)
	case b.IsConst() && a.Op == OpIte && a.Args[1].IsConst() && a.Args[2].IsConst():
		return Ite(a.Args[0], Eq(a.Args[1], b), Eq(a.Args[2], b))
	}
	return node(OpEq, Bool, a, b)
}

// Ne returns a != b.
func Ne(a, b *Term) *Term { return Not(Eq(a, b)) }

// Le returns a <= b.
func Le(a, b *Term) *Term {
	if a == b || a.IsConst() && b.IsConst() {
		return Truth(!b.Val.Less(a.Val))
	}
	return node(OpLe, Bool, a, b)
}

// Lt returns a < b.
func Lt(a, b *Term) *Term {
	if a == b || a.IsConst() && b.IsConst() {
		return Truth(a.Val.Less(b.Val))
	}
	return node(OpLt, Bool, a, b)
}

// Ge returns a >= b.
func Ge(a, b *Term) *Term { return Le(b, a) }

// Gt returns a > b.
func Gt(a, b *Term) *Term { return Lt(b, a) }

// Not returns the negation of a.
func Not(a *Term) *Term {
	switch a.Op {
	case OpConst:
		return Truth(a == False)
	case OpNot:
		return a.Args[0]
	case OpLe:
		return Lt(a.Args[1], a.Args[0])
	case OpLt:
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
	args := make([]*Term, 0, len(terms))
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
	return node(op, Bool, args...)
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

// Make applies any operator but OpConst and OpVar.
func Make(op Op, args ...*Term) *Term {
	switch op {
	case OpAdd:
		return Add(args...)
	case OpMul:
		return Mul(args[0], args[1])
	case OpQuo:
		return Quo(args[0], args[1])
	case OpRem:
		return Rem(args[0], args[1])
	case OpDiv:
		return Div(args[0], args[1])
	case OpMod:
		return Mod(args[0], args[1])
	case OpIte:
		return Ite(args[0], args[1], args[2])
	case OpEq:
		return Eq(args[0], args[1])
	case OpLe:
		return Le(args[0], args[1])
	case OpLt:
		return Lt(args[0], args[1])
	case OpNot:
		return Not(args[0])
	case OpAnd:
		return And(args...)
	case OpOr:
		return Or(args...)
	}
	return arithmetic(op, args[0], args[1])
}
