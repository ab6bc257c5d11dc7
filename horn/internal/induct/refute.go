package induct

import (
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// The search for a counterexample.
const (
	testRounds = 20 // of [tests] each, since a query may have conditions that few values meet
	maxSteps   = 10_000
)

// counterexample returns values at which a law is false, or nil.
func (t *tester) counterexample(law *term.Law, rounds int) term.Binding {
	for range rounds {
		vars := term.Copies(law.Vars) // which meet new tests
		if test := slices.Index(t.results(term.Bind(law.Vars, vars).Apply(law.Claim)), term.False); test >= 0 {
			return term.Bind(law.Vars, term.Map(func(v *term.Term) *term.Term { return term.Literal(v.Sort, t.sample(v)[test]) }, vars))
		}
	}
	return nil
}

// A replay turns the computation of functions into a derivation.
type replay struct {
	*theory
	system *chc.System
	rules  map[*chc.Pred][]*chc.Clause
	steps  int
}

// refutation derives false by way of c, whose variables have the given values over constants. It returns nil if the
// functions only seem to break c, because they are defined where the rules are not.
func (t *theory) refutation(system *chc.System, c *chc.Clause, value func(*term.Term) *term.Term) *chc.Derivation {
	r := &replay{theory: t, system: system, rules: system.ByHead()}
	d := r.step(c, value)
	for range system.Preds {
		if d == nil || d.Clause.IsQuery() {
			break
		}
		d = r.use(d)
	}
	if d != nil && d.Clause.IsQuery() {
		return d
	}
	return nil
}

// use applies a clause that needs nothing but the proposition that d derives.
func (r *replay) use(d *chc.Derivation) *chc.Derivation {
	for _, c := range r.system.Clauses {
		if len(c.Body) == 1 && c.Body[0].Pred == d.Clause.Head.Pred && c.Constraint == term.True && len(c.Vars()) == 0 {
			return &chc.Derivation{Clause: c, Premises: []*chc.Derivation{d}}
		}
	}
	return nil
}

// step applies c, and derives its premises. A variable that value leaves open is zero.
func (r *replay) step(c *chc.Clause, value func(*term.Term) *term.Term) *chc.Derivation {
	d := &chc.Derivation{Clause: c, Values: term.Binding{}}
	zeroed := term.Substituter(func(v *term.Term) *term.Term { return term.Zero(v.Sort) })
	eval := term.Env{}.Evaluator()
	for _, v := range c.Vars() {
		constant, err := eval(zeroed(value(v)))
		if err != nil {
			return nil
		}
		d.Values[v] = term.Literal(v.Sort, constant)
	}
	instance := c.Map(d.Values.Substituter())
	if r.steps++; instance.Constraint != term.True || r.steps > maxSteps || r.ctx.Err() != nil {
		return nil
	}
	for _, a := range instance.Body {
		premise := r.derive(a)
		if premise == nil {
			return nil
		}
		d.Premises = append(d.Premises, premise)
	}
	return d
}

// derive returns a derivation of a ground fact, or nil.
func (r *replay) derive(fact chc.Atom) *chc.Derivation {
	for _, c := range r.rules[fact.Pred] {
		x := r.execute(c, c.Head.Args, fact.Args)
		if !(term.Env{}).Holds(term.And(x.guards...)) {
			continue
		}
		if d := r.step(c, x.values.Apply); d != nil && term.AllEq(d.Fact().Args, fact.Args) == term.True {
			return d
		}
	}
	return nil
}
