package induct

import (
	"slices"

	"bicorn/internal/scc"
	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
	"bicorn/logic/unfold"
)

// A reading takes a predicate as the graph of a function, or else as a function to truth values.
type reading struct {
	pred   *chc.Pred
	output int        // the position of the result, or -1
	value  *term.Term // over the other parameters
	domain *term.Term // where some clause applies
}

func (r *reading) inputs(args []*term.Term) []*term.Term {
	if r.output < 0 {
		return args
	}
	return slices.Delete(slices.Clone(args), r.output, r.output+1)
}

func (r *reading) definition() *term.Term {
	if r.output < 0 {
		return r.value
	}
	return term.Eq(r.pred.Params[r.output], r.value)
}

// recover returns a model of the rules but those that derive a proposition, which it takes to be false.
// A predicate for which it finds no function is true.
func (t *theory) recover(system *chc.System) chc.Model {
	rules, model := system.ByHead(), chc.Model{}
	uses := func(p *chc.Pred) (preds []*chc.Pred) {
		for _, c := range rules[p] {
			for _, a := range c.Body {
				preds = append(preds, a.Pred)
			}
		}
		return preds
	}
	for _, group := range scc.Of(system.Preds, uses) {
		if len(group) == 1 && len(group[0].Params) == 0 {
			model[group[0]] = term.False
			continue
		}
		isRecursive := slices.ContainsFunc(uses(group[0]), func(p *chc.Pred) bool { return slices.Contains(group, p) })
		for _, readings := range t.candidates(group, rules, isRecursive) {
			if t.adopt(readings, rules, model) {
				break
			}
		}
	}
	return model
}

// candidates returns the ways to read a group of predicates. A function that is defined on more inputs comes
// first, as append comes before its inverse. The reading as relations comes last.
func (t *theory) candidates(group []*chc.Pred, rules map[*chc.Pred][]*chc.Clause, isRecursive bool) (all [][]*reading) {
	arity := len(slices.MinFunc(group, func(p, q *chc.Pred) int { return len(p.Params) - len(q.Params) }).Params)
	outputs := []func(*chc.Pred) int{func(p *chc.Pred) int { return len(p.Params) - 1 }}
	for i := range arity {
		if i < arity-1 || len(group) > 1 {
			outputs = append(outputs, func(*chc.Pred) int { return i })
		}
	}
	coverage := map[*reading]int{}
	for _, output := range outputs {
		if readings := t.read(group, rules, output, isRecursive); readings != nil {
			all, coverage[readings[0]] = append(all, readings), t.tester.count(readings[0].domain)
		}
	}
	slices.SortStableFunc(all, func(a, b []*reading) int { return coverage[b[0]] - coverage[a[0]] })
	all = slices.DeleteFunc(all, func(readings []*reading) bool { return len(readings[0].pred.Params) == 1 })
	if relations := t.read(group, rules, func(*chc.Pred) int { return -1 }, isRecursive); relations != nil {
		all = append(all, relations)
	}
	return all
}

// read returns the functions with the given results, or nil if the rules do not compute those by a recursion that descends.
func (t *theory) read(group []*chc.Pred, rules map[*chc.Pred][]*chc.Clause, output func(*chc.Pred) int, isRecursive bool) []*reading {
	defer func() {
		for _, p := range group {
			delete(t.readings, p)
		}
	}()
	for leader := 0; leader < len(group[0].Params) && t.ctx.Err() == nil; leader++ {
		var readings []*reading
		var functions []*term.Function
		for _, p := range group {
			r := &reading{pred: p, output: output(p)}
			f := &term.Function{Name: p.Name, Params: r.inputs(p.Params), Result: term.Bool}
			if leader >= len(f.Params) {
				return nil
			}
			if r.output >= 0 {
				f.Result = p.Params[r.output].Sort
			}
			f.Params = ledBy(f.Params, leader)
			r.value, t.readings[p] = f.Call(f.Params...), r
			readings, functions = append(readings, r), append(functions, f)
		}
		ends := term.True
		for i, r := range readings {
			if functions[i].Body, r.domain = t.compile(r, rules[r.pred], functions); functions[i].Body == nil {
				return nil
			}
			ends = term.And(ends, functions[i].Ends(func(f *term.Function) bool { return slices.Contains(functions, f) }))
		}
		if !isRecursive {
			readings[0].value = functions[0].Body
			return readings
		}
		if !passesOn(functions[0]) && t.prover.Solver.Valid(ends) {
			return readings
		}
	}
	return nil
}

// passesOn reports whether f gives its first argument unchanged to each call of itself, and so recurs on another.
func passesOn(f *term.Function) bool {
	calls := term.Collect(func(t *term.Term) bool { return t.Func == f }, f.Body)
	return calls != nil && !slices.ContainsFunc(calls, func(call *term.Term) bool { return call.Args[0] != f.Params[0] })
}

// ledBy returns params with datatypes first, and then with the one at a position in front.
func ledBy(params []*term.Term, leader int) []*term.Term {
	isDatatype := func(v *term.Term) bool { return v.Sort.Datatype() != nil }
	params = slices.Concat(
		slices.DeleteFunc(slices.Clone(params), func(v *term.Term) bool { return !isDatatype(v) }),
		slices.DeleteFunc(slices.Clone(params), isDatatype))
	return slices.Concat(params[leader:leader+1], params[:leader], params[leader+1:])
}

// adopt adds the readings of a group to model if they satisfy its rules, and as comparisons if those do as well.
func (t *theory) adopt(readings []*reading, rules map[*chc.Pred][]*chc.Clause, model chc.Model) bool {
	if plain := t.asComparison(readings[0]); len(readings) == 1 && plain != nil && t.adopt([]*reading{plain}, rules, model) {
		return true
	}
	for _, r := range readings {
		model[r.pred], t.readings[r.pred] = r.definition(), r
	}
	breaks := func(c *chc.Clause) bool {
		result, _ := unfold.Refute(t.prover.Solver, model.Violation(c), ruleEffort)
		return result != smt.Unsat
	}
	if !slices.ContainsFunc(readings, func(r *reading) bool { return slices.ContainsFunc(rules[r.pred], breaks) }) {
		return true
	}
	for _, r := range readings {
		delete(model, r.pred)
		delete(t.readings, r.pred)
	}
	return false
}

// asComparison returns a reading without recursion, if tests show that r only tells whether its two inputs are equal.
func (t *theory) asComparison(r *reading) *reading {
	inputs := r.inputs(r.pred.Params)
	if !r.value.IsCall() || len(inputs) != 2 || inputs[0].Sort != inputs[1].Sort {
		return nil
	}
	equal := term.Eq(inputs[0], inputs[1])
	same, apart := t.tester.constant(term.Binding{inputs[1]: inputs[0]}.Apply(r.value), term.True), t.tester.constant(r.value, term.Not(equal))
	if same == nil || apart == nil {
		return nil
	}
	return &reading{pred: r.pred, output: r.output, value: term.Ite(equal, same, apart)}
}
