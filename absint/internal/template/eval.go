package template

import (
	"slices"

	"bicorn/absint/internal/facts"
	"bicorn/frontend/cfg"
	"bicorn/logic/intset"
	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A result is the value that a state has given to an operation, so that equal operands give it again.
type result struct {
	op          term.Op
	a, b, value linear.Expr
}

func equal(a, b linear.Expr) bool {
	return a.Const.Eq(b.Const) && slices.EqualFunc(a.Summands, b.Summands, func(x, y linear.Summand) bool { return x.Var == y.Var && x.Coeff.Eq(y.Coeff) })
}

// stepFuel bounds the conditions that one step takes apart, since a DAG can have exponentially many.
const stepFuel = 600

// A memory is what the steps of one analysis keep.
type memory struct {
	landmarks
	bearing map[*term.Term]bool
	noted   map[*term.Term]int // how often a comparison has given landmarks
}

// A step evaluates the terms of one edge.
type step struct {
	*memory
	live []*cfg.Var // before the edge
	fuel int
}

// value returns that of the integer t. It may add symbols to s, and loses none of its runs.
func (x *step) value(s *state, t *term.Term) linear.Expr {
	switch {
	case t.IsConst():
		return constant(t.Val)
	case t.Op == term.OpVar:
		return s.get(t)
	case t.IsConversion():
		return s.fresh(facts.OfWord(t.Args[0].Sort.Width()))
	}
	if x.fuel--; x.fuel < 0 {
		return s.fresh(intset.Set{})
	}
	switch t.Op {
	case term.OpIte:
		return x.choice(s, t)
	case term.OpAdd:
		var sum linear.Expr
		for _, a := range t.Args {
			sum = sum.Plus(one, x.value(s, a))
		}
		return s.resolve(sum)
	}
	return x.apply(s, t.Op, x.value(s, t.Args[0]), x.value(s, t.Args[1]))
}

func (x *step) apply(s *state, op term.Op, a, b linear.Expr) linear.Expr {
	a, b = s.resolve(a), s.resolve(b)
	switch {
	case op == term.OpMul && isConstant(a) && a.Const.BitLen()+stride(b).BitLen() < facts.MaxBits:
		return scaled(a.Const, b)
	case op == term.OpMul && isConstant(b) && !isConstant(a):
		return x.apply(s, op, b, a)
	case op == term.OpQuo && s.entails(a) && s.entails(b.Shift(one.Neg())):
		op = term.OpDiv
	case op == term.OpRem && s.entails(a) && s.entails(b.Shift(one.Neg())):
		op = term.OpMod
	}
	for _, r := range s.results {
		if r.op == op && equal(s.resolve(r.a), a) && equal(s.resolve(r.b), b) {
			return s.resolve(r.value)
		}
	}
	var value linear.Expr
	switch isByConstant := isConstant(b) && b.Const.Sign() > 0; {
	case isByConstant && op == term.OpDiv:
		value = x.quotient(s, a, b.Const)
	case isByConstant && op == term.OpMod:
		value = x.remainder(s, a, b.Const)
	default:
		value = s.bounded(op, a, b)
	}
	if len(value.Summands) > 0 && !equal(value, a) {
		s.results = append(s.results, result{op, a, b, value})
	}
	return value
}

// bounded returns a new value for an operation, of which it knows the range and which operands it cannot exceed.
func (s *state) bounded(op term.Op, a, b linear.Expr) linear.Expr {
	value := s.fresh(facts.Apply(op, s.rangeOf(a), s.rangeOf(b)))
	divides := (op == term.OpDiv || op == term.OpMod) && s.entails(b.Shift(one.Neg()))
	if (divides || op == term.OpBitAnd) && s.entails(a) {
		s.require(a.Minus(value))
	}
	switch {
	case op == term.OpMod && divides:
		s.require(b.Minus(value).Shift(one.Neg()))
	case op == term.OpBitAnd && s.entails(b):
		s.require(b.Minus(value))
	}
	return value
}

// split returns whole and rest such that a is k*whole + rest, where k divides no coefficient of rest.
func split(a linear.Expr, k num.Int) (whole, rest linear.Expr) {
	rest.Const = a.Const
	for _, t := range a.Summands {
		if t.Coeff.Rem(k).IsZero() {
			whole.Summands = append(whole.Summands, linear.Summand{Var: t.Var, Coeff: t.Coeff.Quo(k)})
		} else {
			rest.Summands = append(rest.Summands, t)
		}
	}
	return whole, rest
}

func (x *step) quotient(s *state, a linear.Expr, k num.Int) linear.Expr {
	whole, rest := split(a, k)
	if q, ok := facts.Apply(term.OpDiv, s.rangeOf(rest), intset.Exactly(k)).Constant(); ok {
		return whole.Shift(q)
	}
	q := s.fresh(facts.Apply(term.OpDiv, s.rangeOf(a), intset.Exactly(k)).Bounds())
	if k.BitLen() > coeffBits || isConstant(q) {
		return q
	}
	s.confine(a.Plus(k.Neg(), q), intset.Between(num.Int{}, k.Sub(one)))
	// The simplex knows nothing of integers. So what counts the same blocks as q, or their bytes, is told how it compares with q.
	for _, v := range x.live {
		if other := s.get(v.Term); s.connects(other, q) {
			if blocks, odd := split(other, k); isConstant(odd) {
				other = blocks
			}
			if gap := s.rangeOf(other.Minus(q)); gap.HasLo && gap.HasHi && gap.Hi.Sub(gap.Lo).Is(0) {
				s.equate(other.Minus(q).Shift(gap.Lo.Neg()))
			}
		}
	}
	return s.resolve(q)
}

func (x *step) remainder(s *state, a linear.Expr, k num.Int) linear.Expr {
	inPeriod := func(e linear.Expr) (linear.Expr, bool) {
		q, ok := facts.Apply(term.OpDiv, s.rangeOf(e), intset.Exactly(k)).Constant()
		return e.Shift(q.Mul(k).Neg()), ok
	}
	if value, ok := inPeriod(a); ok {
		return value
	}
	// What has wrapped once may wrap back, as in i-- and then i++.
	unwrapped := a
	for _, r := range slices.Backward(s.results) {
		if r.op == term.OpMod && isConstant(r.b) && r.b.Const.Rem(k).IsZero() && len(r.value.Summands) == 1 && r.value.Summands[0].Coeff.Is(1) {
			if i := slices.IndexFunc(unwrapped.Summands, func(t linear.Summand) bool { return t.Var == r.value.Summands[0].Var }); i >= 0 {
				unwrapped = unwrapped.Plus(unwrapped.Summands[i].Coeff, r.a.Minus(r.value))
			}
		}
	}
	_, rest := split(s.resolve(unwrapped), k)
	if value, ok := inPeriod(rest); ok {
		return value
	}
	if k.BitLen() <= maxBlockBits {
		return s.resolve(a.Plus(k.Neg(), x.apply(s, term.OpDiv, a, constant(k))))
	}
	return s.bounded(term.OpMod, a, constant(k))
}

// maxBlockBits is the size from which a remainder is a wrap, whose quotient is of no interest.
const maxBlockBits = 8

// An arm is a value that a choice may have, in a state that knows why.
type arm struct {
	*state
	value linear.Expr
}

// choice returns a value for an if-then-else, and bounds it by all that bounds both of its arms.
func (x *step) choice(s *state, t *term.Term) linear.Expr {
	var arms []arm
	var missed []*term.Term
	for ; t.Op == term.OpIte && t.Args[2].Op == term.OpIte; t = t.Args[2] { // a table, whose conditions say little
		switch mayHold, mayFail := x.judge(s, t.Args[0]); {
		case !mayFail:
			return x.merge(s, append(arms, arm{s, x.value(s, t.Args[1])}))
		case mayHold:
			arms, missed = append(arms, arm{s, x.value(s, t.Args[1])}), append(missed, t.Args[0])
		}
		x.fuel += 2
	}
	switch mayHold, mayFail := x.judge(s, t.Args[0]); {
	case !mayHold && x.exhaust(s, missed):
		return x.merge(s, arms)
	case !mayFail || missed != nil && x.exhaust(s, append(missed, t.Args[0])):
		return x.merge(s, append(arms, arm{s, x.value(s, t.Args[1])}))
	case !mayHold:
		return x.merge(s, append(arms, arm{s, x.value(s, t.Args[2])}))
	}
	if !x.bears(t) {
		return x.merge(s, append(arms, arm{s, x.value(s, t.Args[1])}, arm{s, x.value(s, t.Args[2])}))
	}
	var outer []linear.Expr
	for _, a := range t.Args[1:] {
		if !a.IsConst() && a.Op != term.OpIte {
			outer = append(outer, x.value(s, a))
		}
	}
	for i, a := range t.Args[1:] {
		for _, within := range x.assume(s.clone(), t.Args[0], i == 0) {
			arms = append(arms, arm{within, x.value(within, a)})
		}
	}
	return x.merge(s, arms, outer...)
}

// exhaust reports whether one of a few conditions is known to hold, as when they list all values of an index.
func (x *step) exhaust(s *state, conds []*term.Term) bool {
	const few = 10
	return len(conds) > 1 && len(conds) <= few && len(x.assume(s.clone(), term.Or(conds...), false)) == 0
}

// bears reports whether the condition of a choice speaks of its arms.
func (m *memory) bears(t *term.Term) bool {
	does, ok := m.bearing[t]
	if !ok {
		does = len(term.Vars(t.Args[0]))+len(term.Vars(t.Args[1:]...)) > len(term.Vars(t))
		m.bearing[t] = does
	}
	return does
}

// merge returns a value of s that stands for any of the arms. It compares them with outer, and with the variables that they are connected to.
func (x *step) merge(s *state, arms []arm, outer ...linear.Expr) linear.Expr {
	if len(arms) == 1 && arms[0].state == s {
		return arms[0].value
	}
	gap := func(base linear.Expr) intset.Set {
		all := intset.Impossible()
		for _, a := range arms {
			all = facts.Join(all, a.rangeOf(a.value.Minus(base)))
		}
		return all
	}
	values := gap(linear.Expr{})
	if _, ok := values.Constant(); ok || values.IsEmpty() {
		return constant(values.Lo)
	}
	if values.HasLo && values.HasHi && values.Hi.Sub(values.Lo).Is(1) && !slices.ContainsFunc(arms, func(a arm) bool { return a.state != s }) {
		return s.fresh(values) // a flag
	}
	for _, v := range x.live {
		base := s.get(v.Term)
		if !isConstant(base) && slices.ContainsFunc(arms, func(a arm) bool { return a.knows(s, v.Term) && a.connects(a.value, base) }) {
			outer = append(outer, base)
		}
	}
	gaps := make([]intset.Set, len(outer))
	for i, base := range outer {
		gaps[i] = gap(base)
		if n, ok := gaps[i].Constant(); ok {
			return base.Shift(n)
		}
	}
	value := s.fresh(values)
	for i, base := range outer {
		s.confine(value.Minus(base), near(gaps[i]))
	}
	return value
}

// knows reports whether v has the value that it has in a state from which s was cloned.
func (s *state) knows(origin *state, v *term.Term) bool {
	return s.values.at(int(v.Index)) == origin.values.at(int(v.Index))
}

// near drops those bounds on a difference that are so large that they come from the ends of types.
func near(f intset.Set) intset.Set {
	f.HasLo, f.HasHi = f.HasLo && f.Lo.BitLen() <= gapBits, f.HasHi && f.Hi.BitLen() <= gapBits
	return f
}
