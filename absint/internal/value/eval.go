package value

import (
	"bicorn/absint/internal/facts"
	"bicorn/absint/internal/varmap"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

const (
	// stepFuel bounds the subterms that one step looks at case by case. A DAG can have
	// exponentially many cases; those past the bound refine nothing.
	stepFuel = 20000
	// smallTerm is the size up to which a term is cheaper to walk as a tree than to memoise.
	smallTerm = 32
	// fewSummands are as many as nearly every sum has.
	fewSummands = 8
)

// A step is one operation of the domain.
type step[V any] struct {
	*environments[V]
	fuel int
}

func (d *environments[V]) step() *step[V] { return &step[V]{d, stepFuel} }

func (s *step[V]) spend() bool {
	s.fuel--
	return s.fuel >= 0
}

// facts returns an evaluator that rounds no intermediate result.
func (s *step[V]) facts(env varmap.Map[V]) evaluator[V, intset.Set] {
	return evaluator[V, intset.Set]{step: s, env: env, scalars: s.exact, load: s.toFacts}
}

// An evaluator computes terms in one environment, with results of type R.
type evaluator[V, R any] struct {
	step    *step[V]
	env     varmap.Map[V]
	scalars Scalars[R]
	load    func(V) R
	visits  int
	memo    map[*term.Term]R
}

func (e *evaluator[V, R]) of(f intset.Set) (r R) {
	r, _ = e.scalars.Refine(r, f)
	return r
}

// eval returns the value of the integer t, and false if it finds that the environment is empty.
func (e *evaluator[V, R]) eval(t *term.Term) (R, bool) {
	switch t.Op {
	case term.OpConst:
		return e.of(intset.Exactly(t.Val)), true
	case term.OpVar:
		return e.load(get(e.env, t)), true
	}
	if r, ok := e.memo[t]; ok {
		return r, true
	}
	e.step.spend()
	if e.visits++; e.visits == smallTerm {
		e.memo = map[*term.Term]R{}
	}
	r, ok := e.operation(t)
	if ok && e.memo != nil {
		e.memo[t] = r
	}
	return r, ok
}

func (e *evaluator[V, R]) operation(t *term.Term) (R, bool) {
	switch {
	case t.Op == term.OpIte:
		return e.choice(t)
	case t.IsConversion():
		return e.of(facts.OfWord(t.Args[0].Sort.Width())), true
	case isLinear(t):
		return e.sum(linearize(t, nil))
	}
	a, okA := e.eval(t.Args[0])
	b, okB := e.eval(t.Args[1])
	if !okA || !okB {
		return a, false
	}
	r := e.scalars.Apply(t.Op, a, b)
	if t.Op == term.OpMul && term.Equal(t.Args[0], t.Args[1]) {
		return e.scalars.Refine(r, intset.AtLeast(num.Int{}))
	}
	return r, true
}

func (e *evaluator[V, R]) summand(s term.Summand) (R, bool) {
	r, ok := e.eval(s.Atom)
	if ok && !s.Coeff.Is(1) {
		r = e.scalars.Apply(term.OpMul, e.of(intset.Exactly(s.Coeff)), r)
	}
	return r, ok
}

func (e *evaluator[V, R]) sum(l term.Linear) (R, bool) {
	total := e.of(intset.Exactly(l.Const))
	for i, s := range l.Summands {
		r, ok := e.summand(s)
		if !ok {
			return r, false
		}
		if i > 0 || !l.Const.IsZero() {
			r = e.scalars.Apply(term.OpAdd, total, r)
		}
		total = r
	}
	return total, true
}

// choice evaluates each branch under its condition, which makes min and max exact.
func (e *evaluator[V, R]) choice(t *term.Term) (result R, reachable bool) {
	for i, branch := range t.Args[1:] {
		env, ok := e.step.assume(e.env, t.Args[0], i == 0)
		if !ok {
			continue
		}
		within := e
		if env != e.env {
			within = &evaluator[V, R]{step: e.step, env: env, scalars: e.scalars, load: e.load}
		}
		if r, ok := within.eval(branch); ok && reachable {
			result = e.scalars.Join(result, r)
		} else if ok {
			result, reachable = r, true
		}
	}
	return result, reachable
}

func isLinear(t *term.Term) bool { return t.Op == term.OpAdd || t.Op == term.OpMul && !t.IsNonlinear() }

// linearize returns a - b, or a if b is nil, as a linear form. Small terms need no memory beyond the result.
func linearize(a, b *term.Term) term.Linear {
	sum := smallSum{budget: smallTerm}
	if sum.add(num.Of(1), a); b != nil {
		sum.add(num.Of(-1), b)
	}
	switch {
	case sum.budget >= 0:
		return term.Linear{Summands: append([]term.Summand(nil), sum.summands[:sum.length]...), Const: sum.constant}
	case b != nil:
		a = term.Sub(a, b)
	}
	return term.Linearize(a)
}

// A smallSum is a linear form that fits on the stack.
type smallSum struct {
	summands       [fewSummands]term.Summand
	length, budget int
	constant       num.Int
}

// add adds weight*t, unless the budget or the room runs out. Then the budget is negative.
func (s *smallSum) add(weight num.Int, t *term.Term) {
	switch s.budget--; {
	case s.budget < 0:
	case t.IsConst():
		s.constant = s.constant.Add(weight.Mul(t.Val))
	case t.Op == term.OpAdd:
		for _, a := range t.Args {
			s.add(weight, a)
		}
	case isLinear(t):
		s.add(weight.Mul(t.Args[0].Val), t.Args[1])
	default:
		for i, own := range s.summands[:s.length] {
			if !term.Equal(own.Atom, t) {
				continue
			}
			if s.summands[i].Coeff = own.Coeff.Add(weight); s.summands[i].Coeff.IsZero() {
				s.length = i + copy(s.summands[i:], s.summands[i+1:s.length])
			}
			return
		}
		if s.length == len(s.summands) {
			s.budget = -1
			return
		}
		s.summands[s.length] = term.Summand{Coeff: weight, Atom: t}
		s.length++
	}
}
