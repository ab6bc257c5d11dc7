package termination

import (
	"slices"

	"bicorn/bridge/internal/termination/ranking"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/lemma"
	"bicorn/logic/term"
)

// maxTests bounds the tests at one point.
const maxTests = 14

// tests holds the comparisons that split the states at each point.
type tests map[*chc.Pred][]*term.Term

// add enters the comparisons of formula that speak of the state alone. An equation splits three ways.
func (ts tests) add(point *chc.Pred, formula *term.Term) {
	for _, atom := range term.Collect((*term.Term).IsComparison, formula) {
		if lemma.Needed(atom) || !kernel.IsOver(point.Params, atom) {
			continue
		}
		gap := term.Sub(atom.Args[0], atom.Args[1])
		if atom.Op != term.OpLt {
			ts.addBound(point, gap)
		}
		if atom.Op != term.OpLe {
			ts.addBound(point, term.Add(gap, term.Num(1)))
		}
	}
}

// addBound enters the test gap <= 0, unless it or its negation is there.
func (ts tests) addBound(point *chc.Pred, gap *term.Term) {
	form := ranking.Rounded(term.Linearize(gap))
	if len(form.Summands) == 0 || len(ts[point]) == maxTests {
		return
	}
	slices.SortStableFunc(form.Summands, func(a, b term.Summand) int {
		return slices.Index(point.Params, a.Atom) - slices.Index(point.Params, b.Atom)
	})
	test := form.Compare(term.OpLe)
	if form.Summands[0].Coeff.Sign() < 0 {
		test = opposite(test)
	}
	if !slices.ContainsFunc(ts[point], func(old *term.Term) bool { return term.Equal(old, test) }) {
		ts[point] = append(ts[point], test)
	}
}

// opposite returns the negation of a test, as a test.
func opposite(test *term.Term) *term.Term {
	return term.Linearize(term.Add(term.Neg(test.Args[0]), test.Args[1], term.Num(1))).Compare(term.OpLe)
}

func (ts tests) size() (n int) {
	for _, at := range ts {
		n += len(at)
	}
	return n
}

// guards returns the conditions in the steps of c.
func guards(c *task) tests {
	ts := tests{}
	for _, step := range c.Steps() {
		lift := term.Bind(step.Body[0].Args, kernel.Origin(step).Params).Substituter()
		for _, t := range append(c.steered(*step.Head), step.Constraint) {
			ts.add(kernel.Origin(step), lift(t))
		}
	}
	return ts
}

// earlier returns the tests of p, and what they ask of the state one edge before.
func (p *partition) earlier() tests {
	ts, pointOf := tests{}, map[*ranking.Node]*chc.Pred{}
	for _, c := range p.cases {
		ts[c.point], pointOf[&c.Node] = slices.Clone(p.tests[c.point]), c.point
	}
	for _, e := range p.edges {
		at := term.Bind(e.To.Vars, e.After).Substituter()
		for _, test := range p.tests[pointOf[e.To]] {
			if lifted := e.Lift(at(test)); lifted != nil {
				ts.add(pointOf[e.From], lifted)
			}
		}
	}
	return ts
}

// withSigns returns the guards of c, and the signs of the variables that they depend on.
func withSigns(c *task) tests {
	ts := guards(c)
	for point, vars := range c.steering {
		for _, v := range vars {
			ts.add(point, term.Eq(v, term.Num(0)))
		}
	}
	return ts
}

// withFixedSigns is withSigns for the variables that no step changes.
func withFixedSigns(c *task) tests {
	ts, changed := guards(c), map[*term.Term]bool{}
	for _, step := range c.Steps() {
		before := term.Bind(kernel.Origin(step).Params, step.Body[0].Args)
		for i, v := range step.Head.Pred.Params {
			changed[v] = changed[v] || before[v] != step.Head.Args[i]
		}
	}
	for point, vars := range c.steering {
		for _, v := range vars {
			if !changed[v] {
				ts.add(point, term.Eq(v, term.Num(0)))
			}
		}
	}
	return ts
}

// withOrders returns the guards of c, and the order between the variables that they depend on.
func withOrders(c *task) tests {
	ts := guards(c)
	for point, vars := range c.steering {
		for i, v := range vars {
			for _, w := range vars[:i] {
				ts.add(point, term.Eq(w, v))
			}
		}
	}
	return ts
}
