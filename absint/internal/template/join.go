package template

import (
	"slices"

	"bicorn/absint/internal/facts"
	"bicorn/frontend/cfg"
	"bicorn/logic/intset"
	"bicorn/logic/linear"
	"bicorn/logic/num"
)

const (
	// gapBits is the size of the largest difference that is worth a row.
	gapBits = 24
	// maxTerms bounds the variables of a cell whose differences are looked at, and maxSteps the other terms.
	maxTerms = 48
	maxSteps = 6
	// After so many widenings of a cell no difference may grow without a landmark, and then none is new and no landmark counts.
	patientRounds = 1
	guidedRounds  = 20
)

// A joining finds the cell for some states.
type joining struct {
	*analysis
	states []*state
	// prev, if set, is the cell to widen. Its start is the first of the states.
	prev *cell
	*cell
}

// A measure is a template with its value in each state and its bounds there, from above and from below.
type measure struct {
	template linear.Expr
	values   []linear.Expr
	most     [][2]limit
	joined   [2]limit
}

// join returns a cell over vars that holds the states and old, unless that is nil. They may be rounds of a loop if it repeats.
func (a *analysis) join(vars []*cfg.Var, old *cell, states []*state, repeats, widens bool) *cell {
	j := joining{analysis: a, states: states, cell: &cell{vars: vars}}
	if old != nil {
		j.states, j.steps, j.growths, j.widenings = append([]*state{old.start}, states...), old.steps, old.growths+1, old.widenings
	}
	if widens {
		j.prev = old
		j.widenings++
	}
	terms := j.findEquations()
	var templates []linear.Expr
	if j.isFinal() {
		for _, row := range old.rows {
			templates = append(templates, row.Neg())
		}
		for _, e := range old.equations {
			if !isConstant(e) {
				templates = append(templates, e, e.Neg())
			}
		}
	} else {
		j.compare(terms)
		if templates = j.endsWithin(); repeats {
			templates = append(templates, j.rates(terms)...)
		}
		for _, s := range j.states {
			for _, form := range formsOver(s, vars) {
				if t := form.Summands; len(t) > 2 || !t[0].Coeff.Add(t[1].Coeff).IsZero() {
					templates = append(templates, form)
				}
			}
		}
	}
	j.bound(templates)
	if !j.isFinal() {
		j.congruences = j.findCongruences()
	}
	// The simplest and tightest rows come first, so that few others are needed.
	slices.SortStableFunc(j.rows, func(x, y linear.Expr) int {
		if len(x.Summands) != len(y.Summands) {
			return len(x.Summands) - len(y.Summands)
		}
		return x.Const.Abs().Cmp(y.Const.Abs())
	})
	j.start = newState()
	j.start.origin = j.cell
	j.rows = a.enter(j.start, j.cell)
	j.congruences = a.link(j.start, j.cell)
	return j.cell
}

func (j *joining) isFinal() bool {
	return j.prev != nil && (j.widenings > guidedRounds || j.isHurried())
}

func (j *joining) measure(template linear.Expr) (m measure, values intset.Set) {
	m, values = measure{template: template}, intset.Impossible()
	n := len(j.states)
	m.values, m.most = make([]linear.Expr, 0, n), make([][2]limit, 0, n)
	both := [2][]limit{make([]limit, 0, n), make([]limit, 0, n)}
	for _, s := range j.states {
		value := j.image(s, template)
		f := s.rangeOf(value)
		if n, ok := f.Constant(); ok {
			value = constant(n)
		}
		most := [2]limit{{f.Hi, f.HasHi}, {f.Lo.Neg(), f.HasLo}}
		m.values, m.most, values = append(m.values, value), append(m.most, most), facts.Join(values, f)
		both[0], both[1] = append(both[0], most[0]), append(both[1], most[1])
	}
	m.joined = [2]limit{j.settle(template, both[0], true), j.settle(template.Neg(), both[1], true)}
	values.Hi, values.HasHi, values.Lo, values.HasLo = m.joined[0].n, m.joined[0].finite, m.joined[1].n.Neg(), m.joined[1].finite
	return m, intset.Set{}.Meet(values)
}

// settle returns the bound of a template, given that in each state.
func (j *joining) settle(template linear.Expr, each []limit, isRange bool) limit {
	most := each[0]
	for _, other := range each[1:] {
		most = looser(most, other)
	}
	switch {
	case j.prev == nil || !each[0].below(most):
		return most
	case j.isFinal():
		return j.rangeEnd(template, most)
	case j.widenings <= patientRounds && !isRange:
		return most
	}
	widened := j.widen(template, each[0], most)
	if end := j.rangeEnd(template, most); end.below(widened) {
		return end
	}
	return widened
}

// rangeEnd returns the end of the type of a variable, if that bounds the template.
func (j *joining) rangeEnd(template linear.Expr, most limit) limit {
	r := j.byID[template.Summands[0].Var].Range
	if r == nil || len(template.Summands) > 1 {
		return none
	}
	end := limit{r.Hi, true}
	if template.Summands[0].Coeff.Sign() < 0 {
		end.n = r.Lo.Neg()
	}
	if end.below(most) {
		return none
	}
	return end
}

// findEquations gives each variable its range and its equation (Karr, 1976). It returns the terms whose differences are of interest.
func (j *joining) findEquations() (terms []measure) {
	p := span{}
	for _, v := range j.vars {
		first := j.states[0].get(v.Term)
		if isConstant(first) && !slices.ContainsFunc(j.states, func(s *state) bool { return !equal(s.get(v.Term), first) }) {
			j.ranges, j.equations = append(j.ranges, intset.Exactly(first.Const)), append(j.equations, linear.Expr{})
			continue
		}
		m, values := j.measure(linear.Var(v.ID))
		var equation linear.Expr
		if _, ok := values.Constant(); !ok {
			// The vector of a variable has its values in all states side by side, with their distances from the first.
			vector, place := constant(m.values[0].Const), 0
			for i, value := range m.values {
				if distance := value.Const.Sub(vector.Const); !distance.IsZero() {
					vector.Summands = append(vector.Summands, linear.Summand{Var: place, Coeff: distance})
				}
				for _, t := range value.Summands {
					vector.Summands = append(vector.Summands, linear.Summand{Var: place + 1 + t.Var, Coeff: t.Coeff})
				}
				place += 1 + len(j.states[i].symbols)
			}
			equation = p.add(v, vector)
			isCopy := len(equation.Summands) == 2 && equation.Summands[0].Coeff.Add(equation.Summands[1].Coeff).IsZero()
			if !isCopy && !j.ranks.isLabel(v) && len(terms) < maxTerms {
				terms = append(terms, m)
			}
		}
		j.ranges, j.equations = append(j.ranges, values), append(j.equations, equation)
	}
	for _, e := range j.steps {
		m, _ := j.measure(e)
		terms = append(terms, m)
		j.addRow(e, m.joined[0])
		j.addRow(e.Neg(), m.joined[1])
	}
	return terms
}

func (j *joining) addRow(template linear.Expr, most limit) {
	if most.finite && (most.n.BitLen() <= gapBits || isRate(template)) {
		j.rows = append(j.rows, template.Neg().Shift(most.n))
	}
}

// compare bounds the difference of each two terms, where their own bounds do not.
func (j *joining) compare(terms []measure) {
	each := make([]limit, len(j.states))
	for x, a := range terms {
		for y, b := range terms {
			implied, ok := a.joined[0].plus(b.joined[1]), x != y
			for i := 0; ok && i < len(each); i++ {
				if each[i] = a.most[i][0].plus(b.most[i][1]); j.states[i].connects(a.values[i], b.values[i]) {
					each[i] = j.states[i].upper(a.values[i].Minus(b.values[i]))
				}
				ok = each[i].below(implied) && (each[i].n.Sign() < 0 || each[i].n.BitLen() <= gapBits)
			}
			if template := a.template.Minus(b.template); ok && !isConstant(template) {
				if most := j.settle(template, each, false); most.below(implied) {
					j.addRow(template, most)
				}
			}
		}
	}
}

// bound adds a row for each of the templates that all states bound.
func (j *joining) bound(templates []linear.Expr) {
	seen, each := map[string]bool{}, make([]limit, len(j.states))
	for _, t := range templates {
		t.Const = num.Int{}
		c := linear.Constraint{Expr: t, Test: linear.NonNegative()}.Normal()
		ok := !seen[c.Key()] && (!isSteep(c.Expr) || isRate(c.Expr))
		seen[c.Key()] = true
		for i := 0; ok && i < len(each); i++ {
			each[i] = j.states[i].upper(j.image(j.states[i], c.Expr))
			ok = each[i].finite
		}
		if ok {
			j.addRow(c.Expr, j.settle(c.Expr, each, false))
		}
	}
}

// noteSteps adds to c the combinations of two variables that cancel what a round from c to s has added to them.
func (c *cell) noteSteps(s *state) {
	var moved []linear.Summand
	for _, v := range c.vars {
		if by := s.resolve(s.get(v.Term).Minus(c.start.get(v.Term))); isConstant(by) && !by.Const.IsZero() && by.Const.BitLen() < coeffBits {
			moved = append(moved, linear.Summand{Var: v.ID, Coeff: by.Const})
		}
	}
	for i, a := range moved {
		for _, b := range moved[:i] {
			e := linear.Constraint{Expr: scaled(b.Coeff, linear.Var(a.Var)).Plus(a.Coeff.Neg(), linear.Var(b.Var))}.Normal().Expr
			if len(c.steps) < maxSteps && !slices.ContainsFunc(c.steps, func(other linear.Expr) bool { return equal(e, other) }) {
				c.steps = append(slices.Clip(c.steps), e)
			}
		}
	}
}
