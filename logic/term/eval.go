package term

import (
	"errors"
	"fmt"

	"bicorn/logic/num"
)

// MaxBits bounds the size of a computed product. Only multiplication can make
// numbers outgrow the text and the number of steps that produce them.
const MaxBits = 1 << 16

// The reasons for which a term has no value.
var (
	ErrTooLarge    = fmt.Errorf("an integer grew beyond the limit of %d bits", MaxBits)
	ErrUnspecified = errors.New("SMT-LIB leaves div and mod by zero unspecified")
	ErrUnbound     = errors.New("a variable has no value")
)

// Apply computes an operator of two operands.
func Apply(op Op, a, b num.Int) (num.Int, error) {
	switch op {
	case OpAdd:
		return a.Add(b), nil
	case OpMul:
		if la, lb := a.BitLen(), b.BitLen(); la+lb > MaxBits && min(la, lb) > 1 {
			return num.Int{}, ErrTooLarge
		}
		return a.Mul(b), nil
	case OpQuo:
		return a.Quo(b), nil
	case OpRem:
		return a.Rem(b), nil
	case OpDiv, OpMod:
		if b.IsZero() {
			return num.Int{}, ErrUnspecified
		}
		if op == OpDiv {
			return a.Div(b), nil
		}
		return a.Mod(b), nil
	case OpBitAnd, OpAnd:
		return a.And(b), nil
	case OpBitOr, OpOr:
		return a.Or(b), nil
	case OpBitXor:
		return a.Xor(b), nil
	case OpEq:
		return num.OfBool(a.Eq(b)), nil
	case OpLe:
		return num.OfBool(!b.Less(a)), nil
	case OpLt:
		return num.OfBool(a.Less(b)), nil
	}
	panic(fmt.Sprintf("term: operator %d does not take two operands", op))
}

// An Env gives variables their values.
type Env map[*Term]num.Int

// Eval returns the value of t. It does not evaluate the branch of an OpIte that
// is not taken, nor operands after the one that decides an OpAnd or OpOr.
func (env Env) Eval(t *Term) (num.Int, error) { return env.Evaluator()(t) }

// Holds reports whether the Boolean t has a value and is true.
func (env Env) Holds(t *Term) bool {
	v, err := env.Eval(t)
	return err == nil && !v.IsZero()
}

// Evaluator returns Eval with a memory of subterms, for many terms under an env that does not change.
func (env Env) Evaluator() func(*Term) (num.Int, error) {
	memo := map[*Term]num.Int{}
	var eval func(*Term) (num.Int, error)
	eval = func(t *Term) (num.Int, error) {
		switch t.Op {
		case OpConst:
			return t.Val, nil
		case OpVar:
			v, ok := env[t]
			if !ok {
				return v, fmt.Errorf("%w: %s", ErrUnbound, t.Name)
			}
			return v, nil
		}
		if v, ok := memo[t]; ok {
			return v, nil
		}
		v, err := evalRoot(t, eval)
		if err == nil {
			memo[t] = v
		}
		return v, err
	}
	return eval
}

func evalRoot(t *Term, eval func(*Term) (num.Int, error)) (num.Int, error) {
	v, err := eval(t.Args[0])
	switch {
	case err != nil:
		return v, err
	case t.Op == OpNot:
		return num.OfBool(v.IsZero()), nil
	case t.Op == OpIte && v.IsZero():
		return eval(t.Args[2])
	case t.Op == OpIte:
		return eval(t.Args[1])
	}
	for _, arg := range t.Args[1:] {
		if t.Op == OpAnd && v.IsZero() || t.Op == OpOr && !v.IsZero() {
			break
		}
		w, err := eval(arg)
		if err != nil {
			return w, err
		}
		if v, err = Apply(t.Op, v, w); err != nil {
			return v, err
		}
	}
	return v, nil
}

// Binding returns env as a substitution of constants.
func (env Env) Binding() Binding {
	b := make(Binding, len(env))
	for v, value := range env {
		b[v] = Value(v.Sort, value)
	}
	return b
}
