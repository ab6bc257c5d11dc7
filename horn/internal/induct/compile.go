package induct

import (
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/lemma"
	"bicorn/logic/term"
)

// compile returns the function that the rules compute and where one of them applies, or nil if some rule
// leaves the result open. The last case has no condition, so the function is total.
func (t *theory) compile(r *reading, rules []*chc.Clause, group []*term.Function) (body, domain *term.Term) {
	var recursive, others [][2]*term.Term
	for _, c := range rules {
		guard, result := t.run(r, c)
		if result == nil || lemma.Needed(guard, result) {
			return nil, nil
		}
		if term.Collect(func(u *term.Term) bool { return slices.Contains(group, u.Func) }, guard, result) != nil {
			recursive = append(recursive, [2]*term.Term{guard, result})
		} else {
			others = append(others, [2]*term.Term{guard, result})
		}
	}
	if domain = term.False; r.output < 0 {
		body = term.False
	}
	for _, c := range slices.Backward(slices.Concat(recursive, others)) {
		if domain = term.Or(c[0], domain); body == nil {
			body = c[1]
		}
		body = term.Ite(c[0], c[1], body)
	}
	if body == nil {
		return nil, nil
	}
	return term.Share()(body), domain
}

// A run executes a clause as a case of a function: it gives its variables values over the inputs.
type run struct {
	values  term.Binding
	pending []*term.Term // conditions on variables that have none yet
	guards  []*term.Term
}

// run returns the condition under which c applies to the inputs, and the result or nil. It drops the conditions
// on variables that the inputs do not determine.
func (t *theory) run(r *reading, c *chc.Clause) (guard, result *term.Term) {
	c, _ = c.Fresh()
	x := t.execute(c, r.inputs(c.Head.Args), r.inputs(r.pred.Params))
	switch guard = term.And(x.guards...); {
	case r.output < 0:
		return guard, term.True
	case !x.knows(c.Head.Args[r.output]):
		return nil, nil
	}
	return guard, x.value(c.Head.Args[r.output])
}

// execute runs c from the values of some of its terms.
func (t *theory) execute(c *chc.Clause, patterns, inputs []*term.Term) *run {
	x := &run{values: term.Bind(term.Vars(inputs...), term.Vars(inputs...)), pending: term.Conjuncts(c.Constraint)}
	for i, pattern := range patterns {
		x.match(pattern, inputs[i])
	}
	atoms := slices.DeleteFunc(slices.Clone(c.Body), func(a chc.Atom) bool { return t.readings[a.Pred] == nil })
	for {
		x.settle()
		i := slices.IndexFunc(atoms, func(a chc.Atom) bool { return x.knows(t.readings[a.Pred].inputs(a.Args)...) })
		if i < 0 {
			return x
		}
		a, callee := atoms[i], t.readings[atoms[i].Pred]
		if atoms = slices.Delete(atoms, i, i+1); callee.output < 0 {
			x.guards = append(x.guards, x.value(a.Of(callee.value)))
		} else {
			x.match(a.Args[callee.output], x.value(a.Of(callee.value)))
		}
	}
}

func (x *run) knows(terms ...*term.Term) bool {
	return !slices.ContainsFunc(term.Vars(terms...), func(v *term.Term) bool { return x.values[v] == nil })
}

// value returns t over the inputs. A value that was taken apart and is put together again is that value.
func (x *run) value(t *term.Term) *term.Term {
	return term.Rewriter(func(u *term.Term) *term.Term {
		if u.Op != term.OpConstruct || u.Args[0].Op != term.OpField {
			return u
		}
		whole := u.Args[0].Args[0]
		for i, field := range u.Args {
			if whole.Sort != u.Sort || !term.Equal(field, term.FieldOf(whole, int(u.Index), i)) {
				return u
			}
		}
		return whole
	})(x.values.Apply(t))
}

// settle works off the pending conditions until none gives a further variable its value.
func (x *run) settle() {
	for before := -1; before != len(x.values); {
		before = len(x.values)
		pending := x.pending
		x.pending = nil
		for _, c := range pending {
			switch {
			case c.Op == term.OpEq && x.knows(c.Args[1]):
				x.match(c.Args[0], x.value(c.Args[1]))
			case c.Op == term.OpEq && x.knows(c.Args[0]):
				x.match(c.Args[1], x.value(c.Args[0]))
			case c.Op == term.OpNot && c.Args[0].Op == term.OpVar:
				x.match(c.Args[0], term.False)
			case c.Op == term.OpVar || x.knows(c):
				x.match(c, term.True)
			default:
				x.pending = append(x.pending, c)
			}
		}
	}
}

// match makes pattern equal a value over the inputs.
func (x *run) match(pattern, value *term.Term) {
	if value.IsConst() && x.knows(pattern) {
		pattern, value = value, x.value(pattern)
	}
	unknown := slices.DeleteFunc(term.Vars(pattern), func(v *term.Term) bool { return x.values[v] != nil })
	switch made := pattern.Expand(); {
	case made.Op == term.OpConstruct:
		x.guards = append(x.guards, term.MadeBy(value, int(made.Index)))
		for i, field := range made.Args {
			x.match(field, term.FieldOf(value, int(made.Index), i))
		}
	case len(unknown) == 0:
		x.guards = append(x.guards, term.Eq(value, x.value(pattern)))
	case pattern.Op == term.OpVar:
		x.values[pattern] = value
	case pattern.Sort != term.Int || len(unknown) > 1 || !x.solve(unknown[0], pattern, value):
		x.pending = append(x.pending, term.Eq(pattern, value))
	}
}

// solve gives v the value at which sum equals value, if its coefficient there is 1 or -1.
func (x *run) solve(v, sum, value *term.Term) bool {
	coefficient := term.Linearize(sum).Coeff(v)
	solution := term.Linearize(term.Sub(v, term.Mul(term.Const(coefficient), term.Sub(sum, value)))).Term()
	if !coefficient.Abs().Is(1) || !x.knows(solution) {
		return false
	}
	x.values[v] = x.value(solution)
	return true
}
