package template

import (
	"math"
	"slices"

	"bicorn/absint/internal/template/simplex"
	"bicorn/logic/intset"
	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// The simplex gets only numbers of so many bits, with which float64 is exact enough. Larger ones serve bounds alone.
const (
	coeffBits = 13
	boundBits = 34
)

var (
	one      = num.Of(1)
	anything intset.Set
)

// A state is what holds on one path: each variable is a linear function of symbols, and those satisfy inequalities.
// Its methods change it. One that reports false has found that no run takes the path.
type state struct {
	values  values
	symbols []symbol
	rows    []linear.Expr // none is negative
	steep   []linear.Expr // likewise, but the simplex lacks them
	turns   []linear.Expr // the multiples in congruences
	results []result
	origin  *cell // from whose start it has its first symbols

	tableau *simplex.Tableau
	shares  bool // the tableau with another state, so that it may be asked but not told
}

type symbol struct {
	bounds intset.Set
	solved *linear.Expr // what it has been found to equal
	column int32        // in the tableau, from 1
	parent int32        // in a forest with a tree for the symbols that rows connect
}

func newState() *state { return &state{tableau: &simplex.Tableau{}} }

func (s *state) clone() *state {
	s.shares, s.rows, s.steep, s.results = true, slices.Clip(s.rows), slices.Clip(s.steep), slices.Clip(s.results)
	c := *s
	c.values, c.symbols = slices.Clone(s.values), slices.Clone(s.symbols)
	return &c
}

func constant(n num.Int) linear.Expr { return linear.Expr{Const: n} }

func isConstant(e linear.Expr) bool { return len(e.Summands) == 0 }

func scaled(k num.Int, e linear.Expr) linear.Expr { return linear.Expr{}.Plus(k, e) }

// stride returns the greatest number by whose multiples all values of e differ.
func stride(e linear.Expr) (g num.Int) {
	for _, t := range e.Summands {
		g = num.GCD(g, t.Coeff)
	}
	return g
}

// fresh returns any member of a set that is not empty.
func (s *state) fresh(f intset.Set) linear.Expr {
	residue, modulus := f.Class()
	if modulus.IsZero() {
		return constant(residue)
	}
	f.Lo, f.Hi = f.Lo.Sub(residue).Neg().Div(modulus).Neg(), f.Hi.Sub(residue).Div(modulus)
	s.symbols = append(s.symbols, symbol{bounds: f.Bounds(), parent: int32(len(s.symbols))})
	return scaled(modulus, linear.Var(len(s.symbols)-1)).Shift(residue)
}

func (s *state) set(v *term.Term, e linear.Expr) { s.values.put(int(v.Index), e) }

func (s *state) get(v *term.Term) linear.Expr {
	if e := s.values.at(int(v.Index)); e != nil {
		return s.resolve(*e)
	}
	e := s.fresh(intset.Set{})
	s.set(v, e)
	return e
}

func (s *state) resolve(e linear.Expr) linear.Expr {
	for i := 0; i < len(e.Summands); i++ {
		if value := s.symbols[e.Summands[i].Var].solved; value != nil {
			e, i = e.Substitute(e.Summands[i], *value), -1
		}
	}
	return e
}

func (s *state) root(v int) int {
	for int(s.symbols[v].parent) != v {
		v = int(s.symbols[v].parent)
	}
	return v
}

// connects reports whether a bound on a - b may be tighter than the bounds on each imply.
func (s *state) connects(a, b linear.Expr) bool {
	return slices.ContainsFunc(a.Summands, func(x linear.Summand) bool {
		return slices.ContainsFunc(b.Summands, func(y linear.Summand) bool { return s.root(x.Var) == s.root(y.Var) })
	})
}

// A limit is an upper bound, or none.
type limit struct {
	n      num.Int
	finite bool
}

var none limit

func (a limit) below(b limit) bool { return a.finite && (!b.finite || a.n.Less(b.n)) }
func (a limit) plus(b limit) limit { return limit{a.n.Add(b.n), a.finite && b.finite} }

func looser(a, b limit) limit {
	if a.below(b) {
		return b
	}
	return a
}

// most returns the greatest value of a summand by the bounds of its symbol.
func (s *state) most(t linear.Summand) limit {
	b := &s.symbols[t.Var].bounds
	if t.Coeff.Sign() > 0 {
		return limit{t.Coeff.Mul(b.Hi), b.HasHi}
	}
	return limit{t.Coeff.Mul(b.Lo), b.HasLo}
}

// upper returns a bound on e.
func (s *state) upper(e linear.Expr) limit {
	return s.extreme(s.resolve(e), one)
}

// maximum returns a bound on sign times the resolved e, by the simplex.
func (s *state) maximum(e linear.Expr, sign num.Int) limit {
	var buffer [8]simplex.Term
	sum, apart, together, step := buffer[:0], limit{sign.Mul(e.Const), true}, limit{finite: true}, num.Int{}
	for _, t := range e.Summands {
		t.Coeff = sign.Mul(t.Coeff)
		if column := s.symbols[t.Var].column; column > 0 && t.Coeff.BitLen() <= coeffBits {
			sum, together, step = append(sum, simplex.Term{Var: int(column) - 1, Coeff: approximate(t.Coeff)}), together.plus(s.most(t)), num.GCD(step, t.Coeff)
		} else {
			apart = apart.plus(s.most(t))
		}
	}
	if len(sum) > 0 && apart.finite {
		enough := together.approximate()
		if most := s.tableau.Max(sum, enough); most < enough && math.Abs(most) < 1<<(boundBits+coeffBits) {
			together = limit{num.Of(int64(math.Floor(most + simplex.Slack))).Div(step).Mul(step), true}
		}
	}
	return apart.plus(together)
}

func approximate(n num.Int) float64 {
	small, _ := n.Int64()
	return float64(small)
}

// approximate gives up a bound that is too large for the simplex.
func (a limit) approximate() float64 {
	if !a.finite || a.n.BitLen() > boundBits {
		return math.Inf(1)
	}
	return approximate(a.n)
}

// rangeOf returns the values of e.
func (s *state) rangeOf(e linear.Expr) intset.Set {
	if e = s.resolve(e); isConstant(e) {
		return intset.Exactly(e.Const)
	}
	hi, lo := s.extreme(e, one), s.extreme(e, one.Neg())
	if f := (intset.Set{Lo: lo.n.Neg(), HasLo: lo.finite, Hi: hi.n, HasHi: hi.finite}).Meet(intset.Congruent(e.Const, stride(e))); !f.IsEmpty() {
		return f
	}
	return intset.Exactly(hi.n) // there are no integers on this path, so any value will do
}

// entails reports whether e is known not to be negative.
func (s *state) entails(e linear.Expr) bool {
	e = s.resolve(e)
	most := limit{e.Const.Neg(), true}
	for _, t := range e.Summands {
		most = most.plus(s.most(linear.Summand{Var: t.Var, Coeff: t.Coeff.Neg()}))
	}
	return most.below(limit{one, true}) || s.extreme(e, one.Neg()).below(limit{one, true})
}

// require keeps the runs in which e is not negative.
func (s *state) require(e linear.Expr) bool {
	if s.entails(e) {
		return true
	}
	e = linear.Constraint{Expr: s.resolve(e), Test: linear.NonNegative()}.Normal().Expr
	most := s.upper(e)
	if most.below(limit{finite: true}) {
		return false
	}
	if len(e.Summands) > 1 && e.Const.BitLen() <= boundBits && !isSteep(e) {
		s.addRow(e)
	}
	for i, t := range e.Summands {
		rest := limit{e.Const, true}
		for j, other := range e.Summands {
			if j != i {
				rest = rest.plus(s.most(other))
			}
		}
		if rest.finite && !s.tighten(t, rest.n) {
			return false
		}
	}
	if most.finite && most.n.IsZero() {
		s.solve(s.resolve(e))
	}
	return s.shares || s.tableau.Repair()
}

func (s *state) own() *simplex.Tableau {
	if s.shares {
		s.tableau, s.shares = s.tableau.Clone(), false
	}
	return s.tableau
}

func approximateBounds(b intset.Set) (lo, hi float64) {
	return -limit{b.Lo.Neg(), b.HasLo}.approximate(), limit{b.Hi, b.HasHi}.approximate()
}

func (s *state) addRow(e linear.Expr) {
	sum := make([]simplex.Term, len(e.Summands))
	for i, t := range e.Summands {
		x := &s.symbols[t.Var]
		if x.column == 0 {
			x.column = 1 + int32(s.own().NewVar(approximateBounds(x.bounds)))
		}
		sum[i] = simplex.Term{Var: int(x.column) - 1, Coeff: approximate(t.Coeff)}
		s.symbols[s.root(t.Var)].parent = int32(s.root(e.Summands[0].Var))
	}
	s.own().Require(sum, -approximate(e.Const))
	s.rows = append(s.rows, e)
}

// tighten bounds a symbol so that its summand and rest are not negative together.
func (s *state) tighten(t linear.Summand, rest num.Int) bool {
	x, want := &s.symbols[t.Var], intset.AtMost(rest.Div(t.Coeff.Abs()))
	if t.Coeff.Sign() > 0 {
		want = intset.AtLeast(want.Hi.Neg())
	}
	if x.bounds.Leq(want) {
		return true
	}
	if x.bounds = x.bounds.Meet(want); x.bounds.IsEmpty() {
		return false
	}
	if n, ok := x.bounds.Constant(); ok {
		x.solved = new(constant(n))
	}
	if x.column > 0 {
		lo, hi := approximateBounds(x.bounds)
		s.own().Bound(int(x.column)-1, lo, hi)
	}
	return true
}

// solve notes that e is 0, by giving its latest symbol a value if that is whole.
func (s *state) solve(e linear.Expr) {
	for _, t := range slices.Backward(e.Summands) {
		if t.Coeff.Abs().Is(1) {
			s.tie(e)
			s.tie(e.Neg())
			s.symbols[t.Var].solved = new(linear.Var(t.Var).Plus(t.Coeff.Neg(), e))
			return
		}
	}
}

// tie adds the row for half of an equation, which may so far hold of integers only. Without it a symbol that is solved would lose its bounds.
func (s *state) tie(e linear.Expr) {
	if len(e.Summands) > 1 && e.Const.BitLen() <= boundBits && !isSteep(e) && !slices.ContainsFunc(s.rows, func(row linear.Expr) bool { return equal(row, e) }) {
		s.addRow(e)
		s.tableau.Repair()
	}
}

// equate keeps the runs in which e is 0.
func (s *state) equate(e linear.Expr) bool {
	if e = s.resolve(e); !e.Const.Rem(stride(e)).IsZero() || !s.require(e) || !s.require(e.Neg()) {
		return false
	}
	s.solve(linear.Constraint{Expr: s.resolve(e)}.Normal().Expr)
	return true
}

// confine tells s that e is within the bounds of a set.
func (s *state) confine(e linear.Expr, f intset.Set) {
	if f.HasLo {
		s.require(e.Shift(f.Lo.Neg()))
	}
	if f.HasHi {
		s.require(e.Neg().Shift(f.Hi))
	}
}
