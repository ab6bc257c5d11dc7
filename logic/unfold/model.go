package unfold

import (
	"maps"
	"slices"

	"bicorn/logic/term"
)

// maxMatches bounds the ways in which one pattern matches. Small models make many terms equal by chance.
const maxMatches = 200

// A model is what the solver has made of the formulas so far.
type model struct {
	// value returns a term as a constant, or else as far as the model decides it.
	value func(*term.Term) *term.Term
	// calls holds those that the truth of the formulas depends on.
	calls []*term.Term
}

// newModel returns the model in which each of the unknowns is the constant at its position.
func newModel(unknowns, constants, formulas []*term.Term) *model {
	var points term.Set // the calls and unspecified fields at constants
	var values []*term.Term
	memo := map[*term.Term]*term.Term{}
	m := &model{}
	point := func(t *term.Term) *term.Term {
		if len(t.Args) == 0 {
			return t
		}
		return t.With(term.Map(m.value, t.Args)...)
	}
	m.value = func(t *term.Term) *term.Term {
		if memo[t] == nil {
			if memo[t] = point(t); points.Find(memo[t]) >= 0 {
				memo[t] = values[points.Find(memo[t])]
			}
		}
		return memo[t]
	}
	for i, t := range unknowns {
		if _, isNew := points.Add(point(t)); isNew {
			values = append(values, constants[i])
		}
		memo[t] = constants[i]
	}
	seen := map[*term.Term]bool{}
	for _, formula := range formulas {
		m.collect(formula, seen)
	}
	return m
}

// collect notes the calls that give t its value.
func (m *model) collect(t *term.Term, seen map[*term.Term]bool) {
	if seen[t] {
		return
	}
	seen[t] = true
	operands := t.Args
	switch v := m.value(t); {
	case t.Op == term.OpIte && m.value(t.Args[0]) == term.True:
		operands = t.Args[:2]
	case t.Op == term.OpIte && m.value(t.Args[0]) == term.False:
		operands = []*term.Term{t.Args[0], t.Args[2]}
	case t.Op == term.OpAnd && v == term.False, t.Op == term.OpOr && v == term.True:
		if i := slices.IndexFunc(t.Args, func(a *term.Term) bool { return m.value(a) == v }); i >= 0 {
			operands = t.Args[i : i+1]
		}
	}
	for _, a := range operands {
		m.collect(a, seen)
	}
	if t.IsCall() {
		m.calls = append(m.calls, t)
	}
}

// A match gives terms to variables, and has the greatest depth of the calls that it used.
type match struct {
	values term.Binding
	depth  int
}

type instance struct {
	at    []*term.Term
	depth int
}

// instances returns where the calls on one side of a law have the values of calls that matter.
// A variable that they leave open stands for itself, if it is one of own.
func (m *model) instances(law *term.Law, own []*term.Term, depth map[*term.Term]int) (found []instance) {
	for _, trigger := range triggers(law) {
		matches := []match{{values: term.Binding{}}}
		for _, pattern := range trigger {
			matches = m.matchCall(pattern, nil, matches, depth)
		}
		for _, one := range matches {
			isOpen := func(v *term.Term) bool { return one.values[v] == nil && !slices.Contains(own, v) }
			if !slices.ContainsFunc(law.Vars, isOpen) {
				found = append(found, instance{term.Map(one.values.Substituter(), law.Vars), one.depth})
			}
		}
	}
	return found
}

// triggers returns the outermost calls of a law, and those of each side of its equations.
func triggers(law *term.Law) (all [][]*term.Term) {
	var parts []*term.Term
	for _, d := range term.Disjuncts(law.Claim) {
		if d.Op == term.OpEq {
			parts = append(parts, d.Args...)
		}
	}
	for _, part := range append(parts, law.Claim) {
		calls := outermostCalls(part, map[*term.Term]bool{})
		covered := slices.ContainsFunc(all, func(t []*term.Term) bool { return len(term.Vars(t...)) == len(law.Vars) })
		if calls != nil && (part != law.Claim || !covered) {
			all = append(all, calls)
		}
	}
	return all
}

func outermostCalls(t *term.Term, seen map[*term.Term]bool) (calls []*term.Term) {
	if seen[t] {
		return nil
	}
	if seen[t] = true; t.IsCall() {
		return []*term.Term{t}
	}
	for _, a := range t.Args {
		calls = append(calls, outermostCalls(a, seen)...)
	}
	return calls
}

// matchCall extends each match so that pattern is a call that matters, with the given value unless that is nil.
func (m *model) matchCall(pattern, value *term.Term, matches []match, depth map[*term.Term]int) (longer []match) {
	for _, call := range m.calls {
		if call.Func != pattern.Func || value != nil && !term.Equal(m.value(call), value) || len(longer) >= maxMatches {
			continue
		}
		here := slices.Clone(matches)
		for i, a := range pattern.Args {
			here = m.match(a, call.Args[i], here, depth)
		}
		for _, one := range here {
			longer = append(longer, match{one.values, max(one.depth, depth[call])})
		}
	}
	return longer
}

// match extends each match so that pattern has the value of t. Arithmetic matches anything, and binds nothing.
func (m *model) match(pattern, t *term.Term, matches []match, depth map[*term.Term]int) (longer []match) {
	value := m.value(t)
	switch {
	case len(matches) == 0, pattern.IsConst() && !term.Equal(pattern, value):
		return nil
	case pattern.IsCall():
		return m.matchCall(pattern, value, matches, depth)
	case pattern.Op == term.OpConstruct:
		if term.MadeBy(value, int(pattern.Index)) != term.True {
			return nil
		}
		for i, field := range pattern.Args {
			matches = m.match(field, term.FieldOf(t, int(pattern.Index), i), matches, depth)
		}
		return matches
	case pattern.Op != term.OpVar:
		return matches
	}
	for _, one := range matches {
		if one.values[pattern] == nil {
			one.values = maps.Clone(one.values)
			one.values[pattern] = t
		}
		if term.Equal(m.value(one.values[pattern]), value) {
			longer = append(longer, one)
		}
	}
	return longer
}
