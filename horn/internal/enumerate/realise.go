package enumerate

import (
	"time"

	"bicorn/logic/chc"
	"bicorn/logic/lemma"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// The effort spent on one refutation.
const (
	maxSteps  = 5000
	queryTime = time.Second
)

// realise returns a derivation with the steps that led to f, or nil if no values fit them.
// It runs the steps symbolically, so the solver sees only what is left to chance.
func realise(solver *smt.Solver, f *fact) *chc.Derivation {
	if f.steps >= maxSteps {
		return nil
	}
	var constraints, open []*term.Term
	var run func(*fact) *chc.Derivation
	run = func(f *fact) *chc.Derivation {
		d := &chc.Derivation{Clause: f.clause, Values: term.Binding{}}
		for i, a := range f.clause.Body {
			d.Premises = append(d.Premises, run(f.premises[i]))
			for j, value := range d.Premises[i].Fact().Args {
				if isVar(a.Args[j]) && d.Values[a.Args[j]] == nil {
					d.Values[a.Args[j]] = value
				}
			}
		}
		for _, v := range f.clause.Vars() {
			if d.Values[v] == nil {
				d.Values[v] = term.NewVar(v.Name, v.Sort)
				open = append(open, d.Values[v])
			}
		}
		instance := f.clause.Map(d.Values.Substituter())
		for i, a := range instance.Body {
			constraints = append(constraints, term.AllEq(a.Args, d.Premises[i].Fact().Args))
		}
		constraints = append(constraints, instance.Constraint)
		return d
	}
	root := run(f)
	result, env := lemma.Solve(solver, term.And(constraints...), open...)
	if result != smt.Sat {
		return nil
	}
	ground := env.Binding().Substituter()
	for _, d := range root.Nodes() {
		for v, value := range d.Values {
			d.Values[v] = ground(value)
		}
	}
	return root
}
