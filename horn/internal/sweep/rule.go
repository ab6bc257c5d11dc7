package sweep

import (
	"slices"

	"bicorn/horn/internal/logic"
	"bicorn/logic/chc"
	"bicorn/logic/instances"
	"bicorn/logic/term"
)

// maxSplits bounds the nested case distinctions that make rules of one clause.
const maxSplits = 4

// A rule is one case of a linear clause, as a function of the arguments of its body and of some inputs.
type rule struct {
	clause         *chc.Clause
	params, inputs []*term.Term
	guard          *term.Term
	next           []*term.Term
	values         term.Binding // of all variables of the clause
}

func (r *rule) isLoop() bool {
	return len(r.clause.Body) == 1 && !r.clause.IsQuery() && r.clause.Head.Pred == r.clause.Body[0].Pred
}

// readRules returns the rules that start at each predicate, with queries first and then loops.
func readRules(system *chc.System) (rules map[*chc.Pred][]*rule, hasLoop bool) {
	rules = map[*chc.Pred][]*rule{}
	for _, c := range system.Clauses {
		var from *chc.Pred
		whole := &rule{clause: c, guard: c.Constraint, values: term.Bind(c.Vars(), c.Vars())}
		if len(c.Body) > 1 {
			continue
		} else if len(c.Body) == 1 {
			from = c.Body[0].Pred
			whole.params = term.Copies(from.Params)
			whole.guard = term.And(whole.guard, term.AllEq(c.Body[0].Args, whole.params))
		}
		rules[from], hasLoop = append(rules[from], whole.cases(maxSplits)...), hasLoop || whole.isLoop()
	}
	for _, all := range rules {
		slices.SortStableFunc(all, func(a, b *rule) int { return a.rank() - b.rank() })
	}
	return rules, hasLoop
}

func (r *rule) rank() int {
	switch {
	case r.clause.IsQuery():
		return 0
	case r.isLoop():
		return 1
	}
	return 2
}

// cases splits r until its guard has no disjunction that defines an array, or a variable of the head.
func (r rule) cases(splits int) []*rule {
	n, params := logic.NewNormalizer(r.params...), logic.SetOf(r.params)
	guard, defined := n.Eliminate(r.guard, params)
	if guard == term.False {
		return nil
	}
	vars, substitute := r.clause.Vars(), defined.Substituter()
	values := term.Map(func(v *term.Term) *term.Term { return substitute(r.values[v]) }, vars)
	if r.guard, r.values = guard, term.Bind(vars, values); !r.clause.IsQuery() {
		r.next = term.Map(r.values.Substituter(), r.clause.Head.Args)
	}
	r.inputs = slices.DeleteFunc(term.Vars(append(values, guard)...), func(v *term.Term) bool { return params[v] })
	passed := logic.SetOf(term.Vars(r.next...))
	isOpen := func(v *term.Term) bool {
		return v.Op == term.OpVar && !params[v] && (passed[v] || instances.IsArray(v))
	}
	defines := func(t *term.Term) bool { return t.Op == term.OpEq && term.Collect(isOpen, t) != nil }
	for _, l := range term.Conjuncts(guard) {
		if splits > 0 && l.Op == term.OpOr && term.Collect(defines, l) != nil {
			one, other := r, r
			one.guard, other.guard = term.And(l.Args[0], guard), term.And(n.Not(l.Args[0]), guard)
			return append(one.cases(splits-1), other.cases(splits-1)...)
		}
	}
	return []*rule{&r}
}
