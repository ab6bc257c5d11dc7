package term

import (
	"errors"
	"fmt"

	"bicorn/logic/num"
)

// MaxBits bounds the size of a computed product. Only multiplication can make
// numbers outgrow the text and the number of steps that produce them.
const MaxBits = 1 << 16

// MaxCalls bounds the work on one value of a recursive function, which may be exponential or endless.
const MaxCalls = 1000

// The reasons for which a term has no value.
var (
	ErrTooLarge    = fmt.Errorf("an integer grew beyond the limit of %d bits", MaxBits)
	ErrTooLong     = fmt.Errorf("a recursion went beyond the limit of %d calls", MaxCalls)
	ErrUnspecified = errors.New("SMT-LIB leaves a division by zero, and a field of another constructor, unspecified")
	ErrUnbound     = errors.New("a variable has no value")
	ErrQuantified  = errors.New("a quantified formula cannot be evaluated")
)

// An Env gives variables their values.
type Env map[*Term]Value

// Set gives v an integer, a Boolean or a bit-vector.
func (env Env) Set(v *Term, n num.Int) { env[v] = Value{Int: n} }

// Literal returns the value of v as a constant.
func (env Env) Literal(v *Term) *Term { return Literal(v.Sort, env[v]) }

// Eval returns the value of t. It does not evaluate the branch of an OpIte that
// is not taken, nor operands after the one that decides an OpAnd or OpOr.
func (env Env) Eval(t *Term) (Value, error) { return env.Evaluator()(t) }

// Holds reports whether the Boolean t has a value and is true.
func (env Env) Holds(t *Term) bool {
	v, err := env.Eval(t)
	return err == nil && v.IsTrue()
}

// Evaluator returns Eval with a memory of subterms, for many terms under an env that does not change.
func (env Env) Evaluator() func(*Term) (Value, error) {
	return (&evaluator{env: env, memo: map[*Term]Value{}}).eval
}

// IntEvaluator is Evaluator for integer, Boolean and bit-vector terms.
func (env Env) IntEvaluator() func(*Term) (num.Int, error) {
	eval := env.Evaluator()
	return func(t *Term) (num.Int, error) {
		v, err := eval(t)
		return v.Int, err
	}
}

type evaluator struct {
	env      Env
	memo     map[*Term]Value
	operands []Value // a stack
	calls    *int    // within a recursive function, those so far
}

func (e *evaluator) eval(t *Term) (Value, error) {
	switch t.Op {
	case OpConst:
		return t.Value(), nil
	case OpVar:
		v, ok := e.env[t]
		if !ok {
			return v, fmt.Errorf("%w: %s", ErrUnbound, t.Name)
		}
		return v, nil
	}
	if v, ok := e.memo[t]; ok {
		return v, nil
	}
	v, err := e.application(t)
	if err == nil {
		e.memo[t] = v
	}
	return v, err
}

func (e *evaluator) application(t *Term) (Value, error) {
	base := len(e.operands)
	defer func() { e.operands = e.operands[:base] }()
	for _, arg := range t.Args {
		v, err := e.eval(arg)
		switch {
		case err != nil, t.Op == OpAnd && !v.IsTrue(), t.Op == OpOr && v.IsTrue():
			return v, err
		case t.Op == OpIte && v.IsTrue():
			return e.eval(t.Args[1])
		case t.Op == OpIte:
			return e.eval(t.Args[2])
		}
		e.operands = append(e.operands, v)
	}
	if t.Op == OpCall && e.calls != nil {
		return unfold(t.Func, e.operands[base:], e.calls)
	}
	return t.Compute(e.operands[base:])
}

// Binding returns env as a substitution of constants.
func (env Env) Binding() Binding {
	b := make(Binding, len(env))
	for v := range env {
		b[v] = env.Literal(v)
	}
	return b
}
