package template

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A hash keeps no count of the bytes in its buffer, but computes it from their total, as in total / 8 % 64.
// So such a remainder counts as one more variable wherever its operand is live.

const (
	// maxRemainders bounds those of a point, and maxCongruences those of a cell.
	maxRemainders  = 4
	maxCongruences = 3
	// maxPaired is the most variables of which all differences are tried.
	maxPaired = 12
	// leastBlock is the least modulus that is taken for the size of a buffer.
	leastBlock = 8
)

// A remainder is a variable that stands for a term over another.
type remainder struct {
	*cfg.Var
	of      *cfg.Var
	meaning *term.Term
}

func (r remainder) modulus() num.Int { return r.meaning.Args[1].Val }

// remainders has all variables by ID, with the remainders after those of the program.
type remainders struct {
	byID []*cfg.Var
	all  []remainder
}

// newRemainders finds the remainders that are assigned, of counters and of their copies.
func newRemainders(p *cfg.Program, r ranks) remainders {
	found, sources, seen := remainders{byID: slices.Clip(p.Vars)}, map[*term.Term][]*term.Term{}, term.Set{}
	var values []*term.Term
	for _, n := range p.Nodes {
		for _, e := range n.Out {
			if e.Kind == cfg.Assign && e.Expr.Op == term.OpVar {
				sources[e.Var.Term] = append(sources[e.Var.Term], e.Expr)
			} else if e.Kind == cfg.Assign {
				values = append(values, e.Expr)
			}
		}
	}
	for _, t := range term.Collect(isRemainder, values...) {
		operand := term.Vars(t)
		if len(operand) != 1 {
			continue
		}
		for _, v := range append(operand, sources[operand[0]]...) {
			meaning := term.Binding{operand[0]: v}.Apply(t)
			if _, isNew := seen.Add(meaning); isNew && r.counts[v.Index] {
				id := len(found.byID)
				own := &cfg.Var{ID: id, Term: term.NewIndexedVar("remainder", term.Int, id), Range: &cfg.Range{Hi: t.Args[1].Val.Sub(one)}}
				found.byID, found.all = append(found.byID, own), append(found.all, remainder{own, p.VarOf(v), meaning})
			}
		}
	}
	return found
}

func isRemainder(t *term.Term) bool {
	return t.Op == term.OpMod && t.Args[1].IsConst() && !t.Args[1].Val.Less(num.Of(leastBlock)) && t.Args[1].Val.BitLen() <= maxBlockBits
}

// remainder returns the one that v is, if any.
func (m *remainders) remainder(v *cfg.Var) (remainder, bool) {
	if i := v.ID - (len(m.byID) - len(m.all)); i >= 0 {
		return m.all[i], true
	}
	return remainder{}, false
}

// with returns vars and then their remainders.
func (m *remainders) with(vars []*cfg.Var) []*cfg.Var {
	all := slices.Clip(vars)
	for _, r := range m.all {
		if len(all) < len(vars)+maxRemainders && slices.Contains(vars, r.of) {
			all = append(all, r.Var)
		}
	}
	return all
}

func (m *remainders) name(id int) *term.Term {
	if r, ok := m.remainder(m.byID[id]); ok {
		return r.meaning
	}
	return m.byID[id].Term
}

// eachRemainder hands those among vars to do, with the values of their terms in s.
func (a *analysis) eachRemainder(s *state, vars []*cfg.Var, do func(v *term.Term, value linear.Expr)) {
	for _, v := range slices.Backward(vars) {
		r, ok := a.remainder(v)
		if !ok {
			return
		}
		do(v.Term, (&step{memory: a.memory, fuel: stepFuel}).value(s, r.meaning))
	}
}

// refresh brings the remainders among vars up to date.
func (a *analysis) refresh(states []*state, vars []*cfg.Var) {
	for _, s := range states {
		a.eachRemainder(s, vars, s.set)
	}
}

// A congruence says that an expression is a multiple of a modulus.
type congruence struct {
	linear.Expr
	modulus num.Int
}

func (c congruence) formula(name func(int) *term.Term) *term.Term {
	parts := []*term.Term{term.Const(c.Const)}
	for _, t := range c.Summands {
		parts = append(parts, term.Mul(term.Const(t.Coeff), name(t.Var)))
	}
	return term.Eq(term.Mod(term.Add(parts...), term.Const(c.modulus)), term.Num(0))
}

func (a *analysis) isCongruent(s *state, c congruence) bool {
	_, rest := split(a.image(s, c.Expr), c.modulus)
	return isConstant(rest) && rest.Const.Rem(c.modulus).IsZero()
}

// findCongruences returns those between a remainder and a variable or a difference of two, as between a total and what is left of it.
func (j *joining) findCongruences() (found []congruence) {
	for _, v := range j.vars {
		r, ok := j.remainder(v)
		if !ok {
			continue
		}
		try := func(e linear.Expr) {
			c := congruence{e.Minus(linear.Var(v.ID)), r.modulus()}
			c.Const = j.image(j.states[0], c.Expr).Const.Neg().Mod(c.modulus)
			if !slices.ContainsFunc(j.states, func(s *state) bool { return !j.isCongruent(s, c) }) {
				found = append(found, c)
			}
		}
		var counters []linear.Expr
		for i, w := range j.vars {
			if _, isConstant := j.ranges[i].Constant(); !isConstant && w.ID < len(j.program.Vars) && w != r.of && len(counters) < maxTerms {
				counters = append(counters, linear.Var(w.ID))
				try(linear.Var(w.ID))
			}
		}
		if len(counters) > maxPaired {
			continue
		}
		for _, x := range counters {
			for _, y := range counters {
				if !equal(x, y) {
					try(x.Minus(y))
				}
			}
		}
	}
	return found
}

// link ties the remainders of c to their terms in s, and adds its congruences. It returns those that this needed.
func (a *analysis) link(s *state, c *cell) (needed []congruence) {
	a.eachRemainder(s, c.vars, func(v *term.Term, value linear.Expr) { s.equate(value.Minus(s.get(v))) })
	for _, g := range c.congruences {
		if len(needed) < maxCongruences && !a.isCongruent(s, g) {
			turns := s.fresh(anything)
			s.equate(a.image(s, g.Expr).Plus(g.modulus.Neg(), turns))
			s.turns, needed = append(s.turns, turns), append(needed, g)
		}
	}
	return needed
}

// round settles the multiples in congruences that can have only one whole value, which the simplex does not see.
func (s *state) round() bool {
	for _, e := range s.turns {
		if n, ok := s.rangeOf(e).Constant(); ok && !isConstant(s.resolve(e)) && !s.equate(e.Shift(n.Neg())) {
			return false
		}
	}
	return true
}
