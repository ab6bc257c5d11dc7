package symex

import (
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Query asks a solver whether a condition can hold with each symbol in its range.
type Query struct {
	Formula *term.Term
	// Vars has the variables of Formula that stand for symbols.
	Vars    []*term.Term
	symbols term.Binding
}

// Query returns the one for cond.
func (m *Machine) Query(cond *term.Term) Query {
	q, parts := Query{symbols: term.Binding{}, Vars: term.Vars(cond)}, []*term.Term{cond}
	for _, symbol := range q.Vars {
		q.symbols[symbol], parts = symbol, append(parts, m.Range(symbol).Contains(symbol))
	}
	q.Formula = term.And(parts...)
	return q
}

// Model returns the value of each symbol of the condition, given those of q.Vars.
func (q Query) Model(solution term.Env) term.Env {
	model, eval := term.Env{}, solution.Evaluator()
	for symbol, t := range q.symbols {
		model[symbol], _ = eval(t) // one without a value is 0, and a run that rests on that may not replay
	}
	return model
}

// Evaluator returns the values of terms under a model. A symbol that it lacks is as near to 0 as its range allows.
func (m *Machine) Evaluator(model term.Env) func(*term.Term) num.Int {
	substitute := term.Substituter(func(symbol *term.Term) *term.Term {
		value, r := model[symbol].Int, m.Range(symbol)
		if r != nil {
			value = num.Min(num.Max(value, r.Lo), r.Hi)
		}
		return term.Const(value)
	})
	return func(t *term.Term) num.Int { return substitute(t).Val }
}
